//! One helmfile, with its bases and its environment's values merged in.
//!
//! It follows `load` in helmfile's `pkg/app/desired_state_file_loader.go`, and `loadBases` in
//! `pkg/state/create.go`.

use rayon::prelude::*;
use wavegraph_gotemplate::Text;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Span, path};

use super::model::{ReleaseSpec, StateSpec};
use super::release::ResolvedRelease;
use super::resolve;
use super::template::Scope;
use crate::engines::Context;
use crate::engines::flux::sources::soften;

/// The most files that one helmfile reads as bases and nested helmfiles.
const MOST_FILES: usize = 200;

#[derive(Debug)]
pub(super) struct State {
    pub(super) file: String,
    pub(super) span: Span,
    pub(super) environment: String,
    /// All of its parts and bases, merged.
    settings: Node,
    /// The helmfiles that it runs, in order, before its own releases.
    pub(super) nested: Vec<State>,
    pub(super) releases: Vec<ResolvedRelease>,
    pub(super) problems: Vec<Problem>,
}

impl State {
    /// `given` are state values that beat the files' own.
    pub(super) fn load(context: &Context, file: &str, given: &Node) -> State {
        Loader {
            context,
            files_left: MOST_FILES,
        }
        .state(file, given, "default", Span::NONE)
    }

    pub(super) fn spec(&self) -> StateSpec<'_> {
        StateSpec::of(&self.settings)
    }

    /// Its releases and those of the helmfiles that it includes.
    pub(super) fn all_releases(&self) -> Vec<&ResolvedRelease> {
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
        let defaults = self.spec().helm_defaults();
        let mut arguments = defaults
            .args()
            .strings()
            .chain(defaults.post_renderer_args().strings());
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
    /// How many more files may be read. It ends a cycle of bases or nested helmfiles.
    files_left: usize,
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
        let mut outcome = Rendered {
            problems: layers.problems,
            ..Rendered::default()
        };
        if layers.is_templated {
            soften(&mut outcome, "it may be run with other values");
        }
        let spec = StateSpec::of(&layers.settings);
        let releases = spec
            .releases()
            .node
            .items()
            .par_iter()
            .filter_map(|entry| resolve::release(scope, spec, ReleaseSpec::of(entry), &dot))
            .collect();
        let mut state = State {
            file: file.to_owned(),
            span,
            environment: layers.environment,
            settings: layers.settings,
            nested: Vec::new(),
            releases,
            problems: outcome.problems,
        };
        self.load_nested(&mut state, scope, &dot);
        state
    }

    /// Loads what `helmfiles` lists. See `ExpandedHelmfiles` in `pkg/state/state.go`.
    fn load_nested(&mut self, state: &mut State, scope: Scope<'_>, dot: &Node) {
        for entry in StateSpec::of(&state.settings).helmfiles().iter() {
            let pattern = entry.path();
            let files = matching(scope, pattern.str());
            if files.is_empty() {
                let reason = format!("the helmfile {} is not here", pattern.str());
                state.problems.push(Problem::unread(reason, pattern.span));
            }
            for file in files.iter().filter(|file| **file != state.file) {
                let mut given = Node::mapping::<&str>([], pattern.span);
                merge_values(scope, entry.values(), dot, &mut given);
                let nested = self.state(file, &given, &state.environment, pattern.span);
                state.nested.push(nested);
                if self.files_left == 0 {
                    return;
                }
            }
        }
    }

    /// Merges each part of a helmfile or a base into `layers`.
    fn read(&mut self, layers: &mut Layers<'_>, file: &str, named_at: Span) -> Result<(), Problem> {
        if self.files_left == 0 {
            let reason = format!("it includes more than {MOST_FILES} files, the limit");
            return Err(Problem::unread(reason, named_at));
        }
        self.files_left -= 1;
        let source = self
            .context
            .sources()
            .file(file)
            .map_err(|error| Problem::unreadable(file, &error, named_at))?;
        // Before version 1, helmfile took every file for a template.
        if path::extension(file) == "gotmpl" || source.text.lines().any(has_template_action) {
            layers.is_templated = true;
            for part in parts(&source) {
                let template = Text::of_file(&source).slice(part);
                let text = layers.scope.render(template, &layers.dot())?;
                self.add_part(layers, &text.yaml(source.head()).single()?)?;
            }
            return Ok(());
        }
        let parsed = source.yaml();
        if let Some(error) = &parsed.error {
            return Err(error.clone().into());
        }
        for document in &parsed.documents {
            self.add_part(layers, document)?;
        }
        Ok(())
    }

    fn add_part(&mut self, layers: &mut Layers<'_>, document: &Node) -> Result<(), Problem> {
        let part = StateSpec::of(document);
        for base in part.bases() {
            let Some(file) = layers.scope.resolve(base.str()) else {
                let reason = format!("the base {} is outside the repository", base.str());
                return Err(Problem::unread(reason, base.span));
            };
            self.read(layers, &file, base.span)?;
        }
        for entry in document.entries() {
            let adds_up = StateSpec::APPENDED_LISTS.contains(&entry.key.as_str());
            let slot = layers.settings.slot(&entry.key);
            match slot.items_mut() {
                Some(items) if adds_up => items.extend_from_slice(entry.value.items()),
                _ => slot.merge(&entry.value),
            }
        }
        if !part.environments().is_null() || !part.values().is_null() {
            layers.load_values();
        }
        Ok(())
    }
}

/// Whether a line makes its file a template. Braces inside a quoted string do not, since they may be
/// a release's own template, which is filled in later.
fn has_template_action(line: &str) -> bool {
    line.trim_start().starts_with("{{") || line.contains(": {{") || line.contains("{{`")
}

impl Layers<'_> {
    /// The including helmfile's environment is read, or else `default`, or else the first.
    fn load_values(&mut self) {
        let spec = StateSpec::of(&self.settings);
        let environments = spec.environments();
        if environments.get(&self.environment).is_none() {
            if environments.get("default").is_some() {
                self.environment = "default".to_owned();
            } else if let Some(first) = environments.entries().first() {
                self.environment = first.key.to_string();
            }
        }
        let dot = self.dot();
        for list in [spec.values(), spec.environment(&self.environment).values()] {
            merge_values(self.scope, list, &dot, &mut self.values);
        }
        if self.given.is_mapping() {
            self.values.merge(self.given);
        }
    }

    /// What templates see as `.`: `EnvironmentTemplateData` in `pkg/state/types.go`.
    fn dot(&self) -> Node {
        let values = &self.values;
        let span = values.span;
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

/// Merges a list of mappings and files into `values`. A file that cannot be read is passed over: it
/// only matters if a template asks for one of its values, and that template then fails.
fn merge_values(scope: Scope<'_>, list: &Node, dot: &Node, values: &mut Node) {
    for entry in list.items() {
        if entry.is_mapping() {
            values.merge(entry);
        } else if let Ok(layer) = scope.values_file(entry, dot)
            && layer.is_mapping()
        {
            values.merge(&layer);
        }
    }
}

/// The ranges between `---` lines, which are rendered one after another.
fn parts(file: &SourceFile) -> Vec<std::ops::Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = 0;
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

/// The files that a pattern names. One that is malformed or leaves the repository names none, which
/// the caller reports.
fn matching(scope: Scope<'_>, pattern: &str) -> Vec<String> {
    let sources = scope.context.sources();
    let Some(pattern) = scope.resolve(pattern) else {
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
