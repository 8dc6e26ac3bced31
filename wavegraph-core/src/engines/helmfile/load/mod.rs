//! Reads a helmfile, its bases and the helmfiles that it includes.
//!
//! It follows `load` in helmfile's `pkg/app/desired_state_file_loader.go`, and `loadBases` in
//! `pkg/state/create.go`.

mod layers;
mod paths;

use layers::{Layers, Lists, merge_values};
use rustc_hash::FxHashSet;
use wavegraph_gotemplate::{Series, Text};
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Span, path};

use super::keys;
use super::model::{ReleaseSpec, StateSpec, SubHelmfile};
use super::resolve::{self, Resolved, Surroundings};
use super::state::State;
use super::template::Scope;
use crate::engines::Context;
use crate::engines::flux::sources::soften;

/// The most files that one helmfile reads as bases and nested helmfiles, counting each time.
const MOST_FILES: usize = 5_000;
/// The most text in those files.
const MOST_MEGABYTES: usize = 16;
/// The most files between a helmfile and one that it includes.
const MOST_DEPTH: usize = 32;
/// The most releases of one helmfile and those that it includes.
const MOST_RELEASES: usize = 20_000;

/// `given` are state values that beat the files' own.
pub(super) fn helmfile(context: &Context, file: &str, given: &Node) -> State {
    let mut loader = Loader {
        context,
        series: &Series::default(),
        open: Vec::new(),
        files: FxHashSet::default(),
        reads: 0,
        bytes: 0,
        releases: 0,
    };
    let inclusion = Inclusion {
        given: given.clone(),
        inherited: Node::default(),
        environment: "default",
        span: Span::NONE,
    };
    let state = loader.state(file, &inclusion);
    State {
        files: loader.files,
        ..state
    }
}

/// What a helmfile gets from the one that includes it.
struct Inclusion<'a> {
    given: Node,
    /// The settings that it starts with.
    inherited: Node,
    environment: &'a str,
    span: Span,
}

struct Loader<'a> {
    context: &'a Context,
    series: &'a Series,
    /// The files that are being read, from the outermost one.
    open: Vec<String>,
    files: FxHashSet<String>,
    reads: usize,
    bytes: usize,
    releases: usize,
}

impl Loader<'_> {
    fn state(&mut self, file: &str, inclusion: &Inclusion<'_>) -> State {
        let scope = Scope {
            context: self.context,
            directory: path::parent(file),
            series: self.series,
        };
        let source = self.context.sources().file(file);
        let span = source.map_or(inclusion.span, |file| file.head());
        let mut layers = Layers::new(scope, inclusion, span);
        let mut lists = Lists::default();
        let mut outcome = Rendered::default();
        let read = self.read(&mut layers, &mut lists, file, inclusion.span);
        outcome.problems.extend(read.err());
        lists.store(&mut layers.settings, span);
        let mut state = State {
            file: file.to_owned(),
            span,
            environment: layers.environment.clone(),
            settings: layers.settings.clone(),
            nested: Vec::new(),
            releases: Vec::new(),
            switched_off: Vec::new(),
            files: FxHashSet::default(),
            problems: Vec::new(),
        };
        let dot = layers.dot();
        let spec = StateSpec::of(&layers.settings);
        let surroundings = Surroundings {
            scope,
            state: spec,
            environment: spec.environment(&layers.environment),
            dot: &dot,
            encrypted: &layers.encrypted,
        };
        self.resolve_releases(&mut state, &surroundings);
        // A file of values may lie beside a helmfile and have a key `releases` too, but names no charts.
        if state.releases.iter().any(|it| !it.spec().chart().is_null()) {
            outcome.problems.extend(keys::refusal(spec));
        }
        if layers.is_templated {
            soften(&mut outcome, "it may be run with other values");
        }
        state.problems.extend(outcome.problems);
        self.open.push(file.to_owned());
        for entry in spec.helmfiles().iter() {
            if let Err(limit) = self.load_nested(&mut state, entry, &surroundings) {
                state.problems.push(limit);
                break;
            }
        }
        self.open.pop();
        state
    }

    fn resolve_releases(&mut self, state: &mut State, surroundings: &Surroundings<'_>) {
        let entries = surroundings.state.releases().node.items();
        self.releases += entries.len();
        if self.releases > MOST_RELEASES && !entries.is_empty() {
            let reason = format!("it lists more than {MOST_RELEASES} releases, the limit");
            state.problems.push(Problem::unread(reason, state.span));
            return;
        }
        for entry in entries {
            match resolve::release(surroundings, ReleaseSpec::of(entry)) {
                Resolved::Installed(release) => state.releases.push(*release),
                Resolved::SwitchedOff(entry) => state.switched_off.push(entry),
            }
        }
    }

    /// Loads what one entry of `helmfiles` names, as `ExpandedHelmfiles` in `pkg/state/state.go` does.
    /// The error is a limit that leaves the rest unread.
    fn load_nested(
        &mut self,
        state: &mut State,
        entry: SubHelmfile<'_>,
        outer: &Surroundings<'_>,
    ) -> Result<(), Problem> {
        let span = entry.path().span;
        let matches = paths::matching(outer.scope, entry.path().str());
        if matches.is_empty() {
            let reason = format!("the helmfile {} is not here", entry.path().str());
            state.problems.push(Problem::unread(reason, span));
        }
        let environment = state.environment.clone();
        let mut inclusion = Inclusion {
            given: Node::mapping::<&str>([], span),
            inherited: inherited_settings(entry, outer.state),
            environment: &environment,
            span,
        };
        merge_values(outer.scope, entry.values(), outer.dot, &mut inclusion.given);
        for found in matches {
            let mut together = Vec::new();
            let mut outcome = Ok(());
            for file in paths::helmfiles_at(self.context.sources(), found) {
                outcome = self.check_size(span);
                if outcome.is_err() {
                    break;
                }
                together.push(self.state(&file, &inclusion));
            }
            state.nested.push(together);
            outcome?;
        }
        Ok(())
    }

    fn check_size(&self, span: Span) -> Result<(), Problem> {
        let passed = if self.reads >= MOST_FILES {
            format!("{MOST_FILES} files")
        } else if self.bytes > MOST_MEGABYTES << 20 {
            format!("{MOST_MEGABYTES} MB of files")
        } else if self.releases > MOST_RELEASES {
            format!("{MOST_RELEASES} releases")
        } else {
            return Ok(());
        };
        let reason = format!("it includes more than {passed}, the limit");
        Err(Problem::unread(reason, span))
    }

    /// Merges each part of a helmfile or a base into `layers`, and its lists into `lists`.
    fn read(
        &mut self,
        layers: &mut Layers<'_>,
        lists: &mut Lists,
        file: &str,
        named_at: Span,
    ) -> Result<(), Problem> {
        self.check_size(named_at)?;
        self.reads += 1;
        if self.open.iter().any(|outer| outer == file) {
            return Err(Problem::unread(format!("{file} includes itself"), named_at));
        }
        if self.open.len() > MOST_DEPTH {
            let reason = format!("it includes files more than {MOST_DEPTH} deep, the limit");
            return Err(Problem::unread(reason, named_at));
        }
        let source = self
            .context
            .sources()
            .file(file)
            .map_err(|error| Problem::unreadable(file, &error, named_at))?;
        self.bytes += source.text.len();
        self.files.insert(file.to_owned());
        self.open.push(file.to_owned());
        let outcome = self.read_parts(layers, lists, &source);
        self.open.pop();
        outcome
    }

    fn read_parts(
        &mut self,
        layers: &mut Layers<'_>,
        lists: &mut Lists,
        source: &SourceFile,
    ) -> Result<(), Problem> {
        // Before version 1, helmfile took every file for a template.
        if path::extension(&source.path) == "gotmpl" || source.text.lines().any(has_template_action)
        {
            layers.is_templated = true;
            for part in parts(source) {
                let template = Text::of_file(source).slice(part);
                let text = layers.scope.render(template, &layers.dot())?;
                self.add_part(layers, lists, &text.yaml(source.head()).single()?)?;
            }
            return Ok(());
        }
        let parsed = source.yaml();
        if let Some(error) = &parsed.error {
            return Err(error.clone().into());
        }
        for document in &parsed.documents {
            self.add_part(layers, lists, document)?;
        }
        Ok(())
    }

    fn add_part(
        &mut self,
        layers: &mut Layers<'_>,
        earlier: &mut Lists,
        document: &Node,
    ) -> Result<(), Problem> {
        let mut lists = Lists::default();
        for base in StateSpec::of(document).bases() {
            let Some(file) = layers.scope.resolve(base.str()) else {
                let reason = format!("the base {} is outside the repository", base.str());
                return Err(Problem::unread(reason, base.span));
            };
            let mut of_base = Lists::default();
            self.read(layers, &mut of_base, &file, base.span)?;
            lists.append(of_base);
        }
        lists.append(Lists::of(document));
        earlier.replace_with(lists);
        layers.add(document);
        Ok(())
    }
}

/// What `inherits` passes on. An environment's values are not among it, so a template that uses them
/// is a blind spot.
fn inherited_settings(entry: SubHelmfile<'_>, outer: StateSpec<'_>) -> Node {
    let keys = entry
        .inherits()
        .strings()
        .filter(|key| *key != "environments");
    let settings = keys.filter_map(|key| Some((key, outer.node.get(key)?.clone())));
    Node::mapping(settings, entry.node.span)
}

/// Whether a line makes its file a template. Braces inside a quoted string do not, since they may be
/// a release's own template, which is filled in later.
fn has_template_action(line: &str) -> bool {
    line.trim_start().starts_with("{{") || line.contains(": {{") || line.contains("{{`")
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
