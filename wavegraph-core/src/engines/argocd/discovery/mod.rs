//! Finds the Applications that nothing else in the repository applies.
//!
//! This follows references between files and renders only charts, so it is quick but rough. A
//! candidate that turns out to be applied after all is dropped before it starts.

mod references;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use references::References;
use wavegraph_graph::digraph::Digraph;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::Object;
use wavegraph_source::{SourceFile, Sources, path};

use super::{by_hand, doubts, is_definition};
use crate::config::Root;
use crate::engines::Context;

/// Directories whose Applications are illustrations or retired, and no platform's entry points.
const SIDELINED: [&str; 12] = [
    "archive",
    ".archive",
    "archived",
    "deprecated",
    "disabled",
    "doc",
    "docs",
    "example",
    "examples",
    "test",
    "testdata",
    "tests",
];

/// Entry points in two rounds, the first one last: those that lead to other Applications, then any
/// others that still stand alone.
pub(super) fn entry_points(context: &Context, has_other_engine: bool) -> Vec<Vec<Root>> {
    let sources = context.sources();
    let files = sources.manifests_mentioning("argoproj.io/v1alpha1");
    let holders: BTreeSet<String> = files
        .par_iter()
        .filter_map(|file| holder(sources, file))
        .collect();
    if holders.is_empty() {
        return Vec::new();
    }
    let references = References::new(context, &holders);
    let units = references.outermost();
    let mut reach: BTreeMap<&str, BTreeSet<&str>> = units
        .par_iter()
        .map(|unit| (unit.as_str(), references.applied_by(unit, &units)))
        .collect();
    let is_sidelined = |unit: &str| {
        // Further down, `demo` may well be an environment.
        unit.split('/').any(|part| SIDELINED.contains(&part))
            || matches!(unit.split('/').next(), Some("demo" | "demos"))
            || references.is_commented_out(unit)
    };
    if has_other_engine || !reach.keys().all(|unit| is_sidelined(unit)) {
        reach.retain(|unit, _| !is_sidelined(unit));
    }

    let mut alone = Vec::new();
    let mut leading = Vec::new();
    for unit in outermost(&reach, |unit| references.holders_in(unit).count()) {
        if reach[unit].iter().any(|other| *other != unit) {
            leading.extend(roots_at(context, unit));
        } else if !references.is_left_out(unit) {
            alone.extend(roots_at(context, unit));
        }
    }
    vec![alone, leading]
}

/// The units that no other leads to. Of units that lead to each other, the smallest stands for all.
fn outermost<'a>(
    reach: &BTreeMap<&'a str, BTreeSet<&'a str>>,
    size: impl Fn(&str) -> usize,
) -> Vec<&'a str> {
    let units: Vec<_> = reach.keys().copied().collect();
    let mut edges = Vec::new();
    for (from, applied) in reach.values().enumerate() {
        let known = applied
            .iter()
            .filter_map(|other| units.binary_search(other).ok());
        edges.extend(known.map(|to| (to, from)));
    }
    let applied_by = Digraph::new(units.len(), edges);
    let mut groups = applied_by.groups();
    groups.retain(|group| {
        group
            .iter()
            .flat_map(|&unit| applied_by.edges(unit))
            .all(|(other, _)| group.contains(&other))
    });
    let smallest = |group: Vec<usize>| {
        group
            .iter()
            .map(|&unit| units[unit])
            .min_by_key(|unit| (size(unit), *unit))
    };
    let mut chosen: Vec<_> = groups.into_iter().filter_map(smallest).collect();
    chosen.sort_unstable();
    chosen
}

/// The root at `unit`. A chart whose defaults are not enough has one for each of its values files.
fn roots_at(context: &Context, unit: &str) -> Vec<Root> {
    let with = |value_files| Root {
        path: unit.into(),
        value_files,
        ..Root::default()
    };
    let defines_something = |root: &Root| {
        by_hand::render(context, root)
            .2
            .objects
            .iter()
            .any(is_definition)
    };
    let is_chart = context.sources().is_file(&path::child(unit, "Chart.yaml"));
    let entries = context.sources().list(unit);
    let environments = entries.iter().filter(|entry| {
        entry.name.starts_with("values")
            && entry.name != "values.yaml"
            && matches!(path::extension(&entry.name), "yaml" | "yml")
    });
    let mut roots = Vec::new();
    let plain = with(Vec::new());
    if is_chart && (doubts::unset_value(context, &plain).is_some() || !defines_something(&plain)) {
        roots.extend(
            environments
                .map(|entry| with(vec![entry.name.to_string()]))
                .filter(defines_something),
        );
    }
    if roots.is_empty() { vec![plain] } else { roots }
}

/// The file itself if it defines an Application, or the chart whose template it is.
fn holder(sources: &Sources, file: &SourceFile) -> Option<String> {
    let is_templates = |directory: &&str| {
        path::file_name(directory) == "templates"
            && sources.is_file(&path::child(path::parent(directory), "Chart.yaml"))
    };
    if let Some(templates) = path::ancestors(&file.path).find(is_templates) {
        let names_kind = |line: &str| {
            line.strip_prefix("kind:").is_some_and(|kind| {
                matches!(
                    kind.trim().trim_matches(['"', '\'']),
                    "Application" | "ApplicationSet"
                )
            })
        };
        return file
            .text
            .lines()
            .any(names_kind)
            .then(|| path::parent(templates).to_owned());
    }
    let is_index =
        kustomize::file_in(sources, path::parent(&file.path)).as_ref() == Some(&file.path);
    let is_whole = |object: Object| {
        is_definition(&object)
            && object
                .spec()
                .entries()
                .iter()
                .any(|entry| matches!(entry.key.as_str(), "destination" | "generators"))
    };
    let parsed = file.yaml();
    let is_broken = parsed.error.is_some()
        && file.text.contains("\nkind: Application")
        && !file.text.contains("{{");
    (!is_index
        && (is_broken
            || parsed
                .documents
                .iter()
                .flat_map(Object::all_in)
                .any(is_whole)))
    .then(|| file.path.clone())
}
