//! One helmfile, with its bases and its environment's values merged in.

use rayon::prelude::*;
use wavegraph_gotemplate::Text;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Span, path};

use super::release::{self, ReleaseSpec};
use super::template::Scope;
use crate::engines::Context;
use crate::engines::flux::sources::soften;

/// The most files that one helmfile reads as bases and nested helmfiles.
const MOST_FILES: usize = 200;

#[derive(Debug, Default)]
pub(super) struct State {
    pub(super) file: String,
    pub(super) span: Span,
    pub(super) environment: String,
    pub(super) settings: Node,
    /// The helmfiles that it runs, in order, before its own releases.
    pub(super) nested: Vec<State>,
    pub(super) releases: Vec<ReleaseSpec>,
    pub(super) problems: Vec<Problem>,
}

impl State {
    /// `given` are state values that beat the files' own.
    pub(super) fn load(context: &Context, file: &str, given: &Node) -> State {
        Loader {
            context,
            budget: MOST_FILES,
        }
        .state(file, given, "default", Span::NONE)
    }

    /// Its releases and those of the helmfiles that it includes.
    pub(super) fn all_releases(&self) -> Vec<&ReleaseSpec> {
        self.nested
            .iter()
            .flat_map(State::all_releases)
            .chain(&self.releases)
            .collect()
    }

    pub(super) fn includes(&self, file: &str) -> bool {
        self.nested
            .iter()
            .any(|inner| inner.file == file || inner.includes(file))
    }

    /// People pipe `helmfile template` into kubectl to get only the CRDs.
    pub(super) fn is_for_crds(&self) -> bool {
        let defaults = self.settings.field("helmDefaults");
        let mut arguments = defaults
            .field("args")
            .strings()
            .chain(defaults.field("postRendererArgs").strings());
        arguments.any(|argument| {
            argument == "--include-crds" || argument.contains("CustomResourceDefinition")
        })
    }

    /// Whether a person runs this helmfile before `other`, which is later in the order of discovery.
    pub(super) fn runs_before(&self, other: &State) -> bool {
        let directory = path::parent(&self.file);
        (self.is_for_crds() && !other.is_for_crds())
            || (path::file_name(directory) == "helmfile.d"
                && directory == path::parent(&other.file))
    }
}

struct Loader<'a> {
    context: &'a Context,
    budget: usize,
}

/// A helmfile as far as it has been read. Each part sees the values of those before it.
struct Layers<'a> {
    scope: Scope<'a>,
    given: &'a Node,
    settings: Node,
    environment: String,
    values: Node,
    problems: Vec<Problem>,
    is_templated: bool,
}

impl Loader<'_> {
    fn state(&mut self, file: &str, given: &Node, environment: &str, named_at: Span) -> State {
        let scope = Scope {
            context: self.context,
            directory: path::parent(file),
        };
        let span = self
            .context
            .sources()
            .file(file)
            .map_or(named_at, |file| file.head());
        let empty = Node::mapping::<&str>([], span);
        let values = if given.is_mapping() {
            given.clone()
        } else {
            empty.clone()
        };
        let mut layers = Layers {
            scope,
            given,
            settings: empty,
            environment: environment.into(),
            values,
            problems: Vec::new(),
            is_templated: false,
        };
        if let Err(problem) = self.read(&mut layers, file, named_at) {
            layers.problems.push(problem);
        }
        let dot = layers.dot();
        let Layers {
            settings,
            environment,
            problems,
            is_templated,
            ..
        } = layers;
        let mut outcome = Rendered {
            problems,
            ..Rendered::default()
        };
        if is_templated {
            soften(&mut outcome, "it may be run with other values");
        }
        let mut state = State {
            file: file.to_owned(),
            span,
            environment,
            settings,
            problems: outcome.problems,
            ..State::default()
        };
        state.releases = state
            .settings
            .field("releases")
            .items()
            .par_iter()
            .filter_map(|entry| release::read(scope, &state.settings, entry, &dot))
            .collect();
        for entry in state.settings.field("helmfiles").items() {
            let name = entry.get("path").unwrap_or(entry);
            let files = matching(scope, name.str());
            if files.is_empty() {
                state.problems.push(Problem::unread(
                    format!("the helmfile {} is not here", name.str()),
                    name.span,
                ));
            }
            for inner in files.iter().filter(|inner| *inner != file) {
                let mut given = Node::mapping::<&str>([], name.span);
                merge_values(scope, entry.field("values"), &dot, &mut given);
                state
                    .nested
                    .push(self.state(inner, &given, &state.environment, name.span));
                if self.budget == 0 {
                    return state;
                }
            }
        }
        state
    }

    fn read(&mut self, layers: &mut Layers<'_>, file: &str, named_at: Span) -> Result<(), Problem> {
        let too_many = || {
            Problem::unread(
                format!("it includes more than {MOST_FILES} files, the limit"),
                named_at,
            )
        };
        self.budget = self.budget.checked_sub(1).ok_or_else(too_many)?;
        let source = self
            .context
            .sources()
            .file(file)
            .map_err(|error| Problem::unreadable(file, &error, named_at))?;
        // Before version 1, helmfile took every file for a template.
        let is_template = path::extension(file) == "gotmpl"
            || source.text.lines().any(|line| {
                line.trim_start().starts_with("{{") || line.contains(": {{") || line.contains("{{`")
            });
        if !is_template {
            source.yaml().single()?;
            return source
                .yaml()
                .documents
                .iter()
                .try_for_each(|document| self.layer(layers, document));
        }
        layers.is_templated = true;
        for part in parts(&source) {
            let text = layers
                .scope
                .render(Text::of_file(&source).slice(part), &layers.dot())?;
            self.layer(layers, &text.yaml(source.head()).single()?)?;
        }
        Ok(())
    }

    fn layer(&mut self, layers: &mut Layers<'_>, document: &Node) -> Result<(), Problem> {
        for base in document.field("bases").items() {
            let outside = || {
                Problem::unread(
                    format!("the base {} is outside the repository", base.str()),
                    base.span,
                )
            };
            self.read(
                layers,
                &layers.scope.resolve(base.str()).ok_or_else(outside)?,
                base.span,
            )?;
        }
        for entry in document.entries() {
            let slot = layers.settings.slot(&entry.key);
            match slot.items_mut().filter(|_| {
                matches!(
                    entry.key.as_str(),
                    "releases" | "repositories" | "helmfiles"
                )
            }) {
                Some(items) => items.extend_from_slice(entry.value.items()),
                None => slot.merge(&entry.value),
            }
        }
        if !document.field("environments").is_null() || !document.field("values").is_null() {
            layers.load_values();
        }
        Ok(())
    }
}

impl Layers<'_> {
    /// The including helmfile's environment is read, or else `default`, or else the first.
    fn load_values(&mut self) {
        let environments = self.settings.field("environments");
        let names = [self.environment.as_str(), "default"].into_iter().chain(
            environments
                .entries()
                .first()
                .map(|first| first.key.as_str()),
        );
        let defined = names
            .into_iter()
            .find(|name| environments.get(name).is_some());
        self.environment = defined.unwrap_or(&self.environment).to_owned();
        let dot = self.dot();
        for list in [
            self.settings.field("values"),
            environments.field(&self.environment).field("values"),
        ] {
            merge_values(self.scope, list, &dot, &mut self.values);
        }
        if self.given.is_mapping() {
            self.values.merge(self.given);
        }
    }

    fn dot(&self) -> Node {
        let (values, span) = (&self.values, self.values.span);
        let environment = Node::mapping(
            [
                ("Name", Node::string(&self.environment, span)),
                ("Values", values.clone()),
            ],
            span,
        );
        let fields = [
            ("Values", values.clone()),
            ("StateValues", values.clone()),
            ("Environment", environment),
            ("Namespace", Node::string("", span)),
        ];
        Node::mapping(fields, span)
    }
}

/// A file that cannot be read only matters once a template asks for one of its values.
fn merge_values(scope: Scope<'_>, list: &Node, dot: &Node, values: &mut Node) {
    for entry in list.items() {
        let layer = if entry.is_mapping() {
            entry.clone()
        } else {
            scope.values_file(entry, dot).unwrap_or_default()
        };
        if layer.is_mapping() {
            values.merge(&layer);
        }
    }
}

/// The ranges between `---` lines, which are rendered one after another.
fn parts(file: &SourceFile) -> Vec<std::ops::Range<usize>> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for line in file.text.split_inclusive('\n') {
        if line.trim_end() == "---" {
            parts.push(start..end);
            start = end + line.len();
        }
        end += line.len();
    }
    parts.push(start..end);
    parts
}

fn matching(scope: Scope<'_>, pattern: &str) -> Vec<String> {
    let (sources, Some(pattern)) = (scope.context.sources(), scope.resolve(pattern)) else {
        return Vec::new();
    };
    let Ok(glob) = globset::GlobBuilder::new(&pattern)
        .literal_separator(true)
        .build()
    else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    sources
        .files_with_ignored()
        .into_iter()
        .filter(|file| glob.is_match(file))
        .collect()
}
