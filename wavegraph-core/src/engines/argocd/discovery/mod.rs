//! Argo CD's candidates for entry points.
//!
//! A *definer* is a file or chart that defines Applications. A candidate is a definer, or the outermost
//! kustomization that includes one.
//!
//! What each applies comes from the paths that Applications name, without rendering those, so this is
//! quick but rough. A candidate that turns out to be applied after all is dropped before it starts.

mod references;
mod targets;

use std::collections::BTreeSet;

use rayon::prelude::*;
use references::References;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Object, ProblemKind};
use wavegraph_source::{Node, SourceFile, Sources, path};

use super::model::{ApplicationSetSpec, ApplicationSpec};
use super::{assumptions, by_hand, is_definition};
use crate::config::Root;
use crate::engines::entry::{self, Examples};
use crate::engines::{Assembly, Context};

/// A stack of two groups of entry points. The engine pops a group, and renders all that follows from
/// it before it pops the next.
///
/// On top are those that apply other candidates. Below are those that seem to stand alone: they wait,
/// because rendering the first group may show that it applies them in a way that was not seen here.
pub(super) fn entry_points(context: &Context, assembly: &mut Assembly) -> Vec<Vec<Root>> {
    let sources = context.sources();
    let files = sources.manifests_mentioning("argoproj.io/v1alpha1");
    let definers: BTreeSet<String> = files
        .par_iter()
        .filter_map(|file| definer(sources, file))
        .collect();
    let handovers = &assembly.handovers;
    let candidates = match definers.is_empty() {
        true => Vec::new(),
        false => References::new(context, &definers).candidates(&handovers.applied_paths),
    };
    let examples = match handovers.entry_points.is_empty() {
        true => Examples::ReadIfAlone,
        false => Examples::Skipped,
    };
    let mut parents = Vec::new();
    let mut standalone = Vec::new();
    for root in entry::choose(sources, &candidates, examples, &mut assembly.roots.skipped) {
        let group = match root.applies.iter().any(|other| *other != root.path) {
            true => &mut parents,
            false => &mut standalone,
        };
        group.extend(roots_at(context, &root.path));
    }
    if parents.is_empty() && examples != Examples::Skipped {
        let applied = handovers.applied_paths.iter().filter(|applied| {
            candidates.iter().all(|known| known.path != **applied)
                && may_hide_applications(context, applied, &definers)
        });
        parents.extend(applied.map(|path| Root::at(path)));
    }
    let mut groups = vec![standalone, parents];
    entry::keep_own_roots(context, handovers, &mut groups, |root| root);
    groups
}

/// Whether a directory inflates a chart that was not read, with values that point at Applications.
fn may_hide_applications(context: &Context, directory: &str, definers: &BTreeSet<String>) -> bool {
    let sources = context.sources();
    let is_chart = sources.is_file(&path::child(directory, "Chart.yaml"));
    if !is_chart && !context.includes().is_kustomization(directory) {
        return false;
    }
    let mut holders = context
        .includes()
        .around(definers.iter().map(String::as_str));
    holders.extend(definers.iter().map(|definer| path::parent(definer)));
    holders.remove("");
    let names_a_holder = |file: &String| {
        let Ok(file) = sources.file(file) else {
            return false;
        };
        let texts = file.yaml().documents.iter().flat_map(Node::strings_within);
        let mut paths = texts.filter_map(|text| path::join("", text));
        paths.any(|path| holders.contains(path.as_str()))
    };
    let mut files = sources.walk(directory);
    files.retain(|file| matches!(path::extension(file), "yaml" | "yml"));
    let points_at_applications = files.iter().any(names_a_holder);
    points_at_applications && {
        let rendered = by_hand::render(context, &Root::at(directory)).rendered;
        let mut problems = rendered.problems.iter();
        problems.any(|problem| problem.kind == ProblemKind::Unread)
    }
}

/// The root at `candidate`. A chart whose defaults are not enough has one for each of its values files.
fn roots_at(context: &Context, candidate: &str) -> Vec<Root> {
    let sources = context.sources();
    let plain = Root::at(candidate);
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
