//! Finds the Applications that nothing else in the repository applies.
//!
//! A *definer* is a file or chart that defines Applications. A *candidate* is what a person could
//! apply: a definer, or the outermost kustomization that includes one. Candidates form a directed
//! graph, in which an edge says that one's Applications apply the other. The entry points are the
//! sources of its condensation: one candidate from each strongly connected component that no edge enters.
//!
//! Edges come from the paths that Applications name, without rendering those, so this is quick but
//! rough. A candidate that turns out to be applied after all is dropped before it starts.

mod references;
mod targets;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use references::References;
use wavegraph_graph::digraph::Digraph;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::Object;
use wavegraph_source::{SourceFile, Sources, path};

use super::model::{ApplicationSetSpec, ApplicationSpec};
use super::{assumptions, by_hand, is_definition};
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

/// For each candidate, the candidates that its Applications apply.
type Applies<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// A stack of two groups of entry points. The engine pops a group, and renders all that follows from
/// it before it pops the next.
///
/// On top are those that apply other candidates. Below are those that seem to stand alone: they wait,
/// because rendering the first group may show that it applies them in a way that was not seen here.
pub(super) fn entry_points(context: &Context, has_other_engine: bool) -> Vec<Vec<Root>> {
    let sources = context.sources();
    let files = sources.manifests_mentioning("argoproj.io/v1alpha1");
    let definers: BTreeSet<String> = files
        .par_iter()
        .filter_map(|file| definer(sources, file))
        .collect();
    if definers.is_empty() {
        return Vec::new();
    }
    let references = References::new(context, &definers);
    let candidates = references.candidates();
    let mut applies: Applies<'_> = candidates
        .par_iter()
        .map(|candidate| {
            (
                candidate.as_str(),
                references.applied_by(candidate, &candidates),
            )
        })
        .collect();
    // If the repository holds nothing but examples, they are what the user wants checked.
    if has_other_engine
        || !applies
            .keys()
            .all(|candidate| is_sidelined(&references, candidate))
    {
        applies.retain(|candidate, _| !is_sidelined(&references, candidate));
    }

    let mut parents = Vec::new();
    let mut standalone = Vec::new();
    for candidate in applied_by_no_other(&applies, &references) {
        if applies[candidate].iter().any(|other| *other != candidate) {
            parents.extend(roots_at(context, candidate));
        } else if !references.is_left_out(candidate) {
            standalone.extend(roots_at(context, candidate));
        }
    }
    vec![standalone, parents]
}

fn is_sidelined(references: &References<'_>, candidate: &str) -> bool {
    // Below the top, `demo` may well be the name of an environment.
    let is_demo = matches!(candidate.split('/').next(), Some("demo" | "demos"));
    is_demo
        || candidate.split('/').any(|part| SIDELINED.contains(&part))
        || references.is_commented_out(candidate)
}

/// The candidates that no other applies. Of those that apply each other in a cycle, the one with the
/// fewest definers stands for all.
fn applied_by_no_other<'a>(applies: &Applies<'a>, references: &References<'_>) -> Vec<&'a str> {
    let candidates: Vec<_> = applies.keys().copied().collect();
    let mut edges = Vec::new();
    for (parent, children) in applies.values().enumerate() {
        for child in children {
            // A child that is not found has been sidelined.
            if let Ok(child) = candidates.binary_search(child) {
                edges.push((child, parent));
            }
        }
    }
    let parents = Digraph::new(candidates.len(), edges);
    let mut chosen = Vec::new();
    for component in parents.groups() {
        let mut to_parents = component.iter().flat_map(|&member| parents.edges(member));
        if to_parents.all(|(parent, _)| component.contains(&parent)) {
            let members = component.iter().map(|&member| candidates[member]);
            chosen.extend(
                members.min_by_key(|member| (references.definers_in(member).count(), *member)),
            );
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The root at `candidate`. A chart whose defaults are not enough has one for each of its values files.
fn roots_at(context: &Context, candidate: &str) -> Vec<Root> {
    let sources = context.sources();
    let plain = Root {
        path: candidate.into(),
        ..Root::default()
    };
    let needs_values = sources.is_file(&path::child(candidate, "Chart.yaml"))
        && (assumptions::unset_value(context, &plain).is_some()
            || !defines_something(context, &plain));
    if !needs_values {
        return vec![plain];
    }
    let mut roots = Vec::new();
    for entry in sources.list(candidate).iter() {
        if is_environment_values(&entry.name) {
            let root = Root {
                value_files: vec![entry.name.to_string()],
                ..plain.clone()
            };
            if defines_something(context, &root) {
                roots.push(root);
            }
        }
    }
    if roots.is_empty() { vec![plain] } else { roots }
}

/// Whether a chart's file is named like `values-production.yaml`.
fn is_environment_values(name: &str) -> bool {
    name.starts_with("values")
        && name != "values.yaml"
        && matches!(path::extension(name), "yaml" | "yml")
}

fn defines_something(context: &Context, root: &Root) -> bool {
    by_hand::render(context, root)
        .rendered
        .objects
        .iter()
        .any(is_definition)
}

/// The file itself if it defines an Application, or the chart whose template it is.
fn definer(sources: &Sources, file: &SourceFile) -> Option<String> {
    if let Some(chart) = chart_of_template(sources, &file.path) {
        // A template is not YAML yet, so only its text can be searched.
        return file
            .text
            .lines()
            .any(names_definition_kind)
            .then(|| chart.to_owned());
    }
    // An Application in a kustomization is a patch.
    if kustomize::file_in(sources, path::parent(&file.path)).as_ref() == Some(&file.path) {
        return None;
    }
    let parsed = file.yaml();
    // A file with a syntax error counts, so that the error is reported. Another tool's template does not.
    let is_broken = parsed.error.is_some()
        && file.text.contains("\nkind: Application")
        && !file.text.contains("{{");
    let mut objects = parsed.documents.iter().flat_map(Object::all_in);
    (is_broken || objects.any(|object| is_whole_definition(&object))).then(|| file.path.clone())
}

/// The chart in whose `templates` directory `file` lies.
fn chart_of_template<'a>(sources: &Sources, file: &'a str) -> Option<&'a str> {
    path::ancestors(file)
        .filter(|directory| path::file_name(directory) == "templates")
        .map(path::parent)
        .find(|chart| sources.is_file(&path::child(chart, "Chart.yaml")))
}

fn names_definition_kind(line: &str) -> bool {
    let Some(kind) = line.strip_prefix("kind:") else {
        return false;
    };
    matches!(
        kind.trim().trim_matches(['"', '\'']),
        "Application" | "ApplicationSet"
    )
}

/// Whether it has the field that Argo CD requires, and that a patch usually lacks.
fn is_whole_definition(object: &Object) -> bool {
    is_definition(object)
        && (ApplicationSpec::of_object(object).has_destination()
            || ApplicationSetSpec::of_object(object).has_generators())
}
