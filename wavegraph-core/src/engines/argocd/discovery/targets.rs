//! The paths that Applications and ApplicationSets point at, found without running any generator.

use std::collections::BTreeSet;

use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Sources, path};

use crate::config::Root;
use crate::engines::Context;
use crate::engines::argocd::model::{
    ApplicationSetSpec, ApplicationSpec, GitGenerator, ListGenerator,
};
use crate::engines::argocd::pattern::Pattern;
use crate::engines::argocd::{by_hand, is_definition};

/// A source's path, in which templates have become wildcards.
pub(super) struct Target {
    pattern: String,
    is_recursive: bool,
    /// The patterns that its generator excludes.
    excluded: Vec<String>,
}

impl Target {
    /// `None` for a path that starts with a template, and so could be anything, or that lies outside
    /// the repository.
    fn new(written: &str) -> Option<Target> {
        if written.starts_with("{{") || written.starts_with('/') {
            return None;
        }
        let pattern = match (written.find("{{"), written.rfind("}}")) {
            (Some(open), Some(close)) if open < close => {
                format!("{}*{}", &written[..open], &written[close + 2..])
            }
            _ => written.to_owned(),
        };
        Some(Target {
            pattern: path::join("", &pattern)?,
            is_recursive: false,
            excluded: Vec::new(),
        })
    }

    /// Those of `candidates` that an Application with this path applies.
    pub(super) fn select<'c>(
        &self,
        sources: &Sources,
        candidates: &'c BTreeSet<String>,
    ) -> Vec<&'c str> {
        let pattern = Pattern::loose(&self.pattern);
        let excluded: Vec<_> = self
            .excluded
            .iter()
            .map(|pattern| Pattern::by_part(pattern))
            .collect();
        // The set is sorted, so all that start like the pattern lie together.
        let prefix = self
            .pattern
            .split_once('*')
            .map_or(self.pattern.as_str(), |(prefix, _)| prefix);
        let nearby = candidates
            .range(prefix.to_owned()..)
            .take_while(|candidate| candidate.starts_with(prefix));
        let mut selected = Vec::new();
        for candidate in nearby {
            if excluded
                .iter()
                .any(|pattern| path::ancestors(candidate).any(|outer| pattern.matches(outer)))
            {
                continue;
            }
            // A path applies the candidate that it names, and the files directly in it.
            let levels = if self.is_recursive {
                usize::MAX
            } else if sources.is_file(candidate) {
                2
            } else {
                1
            };
            if path::ancestors(candidate)
                .take(levels)
                .any(|outer| pattern.matches(outer))
            {
                selected.push(candidate.as_str());
            }
        }
        selected
    }
}

/// The targets of the definitions that a file, kustomization or chart renders.
pub(super) fn when_rendered(context: &Context, path: &str) -> Vec<Target> {
    let objects = by_hand::render(context, &Root::at(path)).rendered.objects;
    objects
        .iter()
        .filter(|object| is_definition(object))
        .flat_map(|definition| of_definition(context, definition))
        .collect()
}

/// The paths in the text of a chart's files. The chart may need values to render at all, but its text
/// still shows where it points.
pub(super) fn in_text(sources: &Sources, chart: &str) -> Vec<Target> {
    let mut targets = Vec::new();
    for name in sources.walk(chart) {
        if matches!(path::extension(&name), "yaml" | "yml" | "tpl")
            && let Ok(file) = sources.file(&name)
        {
            targets.extend(file.text.lines().filter_map(in_line));
        }
    }
    targets
}

fn in_line(line: &str) -> Option<Target> {
    let path = line.trim_start_matches([' ', '-']).strip_prefix("path:");
    let written = path.or(line.trim_start().strip_prefix("chartPath:"))?;
    Target::new(written.trim().trim_matches(['"', '\'']))
        .filter(|target| !target.pattern.is_empty())
}

fn of_definition(context: &Context, definition: &Object) -> Vec<Target> {
    // The fields of the kind that it is not are simply empty.
    let application = ApplicationSpec::of_object(definition);
    let set = ApplicationSetSpec::of_object(definition);
    let mut targets = Vec::new();
    for source in application.sources().chain(set.template().spec().sources()) {
        if !source.names_chart()
            && let Some(target) = source.path().as_str().and_then(Target::new)
            && (!target.pattern.is_empty()
                || may_be_this_checkout(context, source.repo_url().str()))
        {
            targets.push(Target {
                is_recursive: source.directory().recurse(),
                ..target
            });
        }
    }
    // Any other path has been seen above, and then the generators only supply parameters.
    let mut sources = set.template().spec().sources();
    if sources.any(|source| source.path().str().contains("{{")) {
        let mut sources = set.template().spec().sources();
        let is_whole_path = sources.any(|source| source.path().str().starts_with("{{"));
        add_generated(set.written_generators(), is_whole_path, &mut targets);
    }
    targets
}

fn may_be_this_checkout(context: &Context, url: &str) -> bool {
    let repositories = &context.repositories;
    !repositories.knows_own_url() || repositories.checkout(url).as_deref() == Some("")
}

/// Adds the paths that generators in `node` would give a template. Every mapping at any depth is
/// tried as a Git and as a list generator, which finds them however they are nested.
/// A file's directory counts only if the template takes its `whole_path` from a parameter.
fn add_generated(node: &Node, whole_path: bool, targets: &mut Vec<Target>) {
    let git = GitGenerator::of(node);
    let files = git.files().all().filter(|_| whole_path);
    targets.extend(files.filter_map(|file| Target::new(path::parent(file))));
    for target in git.directories().included().filter_map(Target::new) {
        let excluded = git.directories().excluded().map(str::to_owned).collect();
        targets.push(Target { excluded, ..target });
    }
    for element in ListGenerator::of(node).elements() {
        // An element's keys are the author's own, and this is the usual one for a source's path.
        targets.extend(element.field("path").as_str().and_then(Target::new));
    }
    for child in node.children() {
        add_generated(child, whole_path, targets);
    }
}
