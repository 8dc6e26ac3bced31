//! How much of a repository its roots lead to.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use wavegraph_graph::text::counted;
use wavegraph_render::kustomize::is_kustomization_file;
use wavegraph_source::{SourceFile, Sources, path};

use super::names;
use crate::engines::{Assembly, Context};

/// With fewer files than this unreached, there is no platform that could have been missed.
const FEW_FILES: usize = 5;
/// How many of the directories with unreached files are named.
const MOST_DIRECTORIES: usize = 3;

/// The files that hold an object which a phase applies, or a phase itself.
pub(crate) fn reached_files(context: &Context, assembly: &Assembly) -> FxHashSet<String> {
    let objects = assembly.objects().map(|(_, placed)| placed.object.span());
    let phases = assembly.graph.phases().iter().map(|phase| phase.span);
    let mut seen = FxHashSet::default();
    let spans = objects.chain(phases).filter(|span| seen.insert(span.file));
    spans
        .filter_map(|span| Some(context.sources().file_of(span)?.path.clone()))
        .collect()
}

/// A sentence that says so, if most manifests are not among the `reached` files.
pub(crate) fn most_are_unreached(context: &Context, reached: &FxHashSet<String>) -> Option<String> {
    let mut manifests = context.sources().manifests_mentioning("apiVersion:");
    manifests.retain(|file| reached.contains(&file.path) || is_manifest(context, file));
    let mut by_directory: BTreeMap<&str, usize> = BTreeMap::new();
    for file in manifests.iter().filter(|it| !reached.contains(&it.path)) {
        let top = path::parent(&file.path).split('/').next();
        *by_directory.entry(top.unwrap_or_default()).or_default() += 1;
    }
    let unreached: usize = by_directory.values().sum();
    if unreached < FEW_FILES || unreached * 2 <= manifests.len() {
        return None;
    }
    let mut fullest: Vec<_> = by_directory.into_iter().collect();
    fullest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let places: Vec<String> = fullest
        .iter()
        .take(MOST_DIRECTORIES)
        .map(|(directory, count)| format!("{count} in {}", path::shown(directory)))
        .collect();
    Some(format!(
        "no root leads to {unreached} of the {} ({}), so they were not checked; \
         if they are part of the platform, name their entry point with --root",
        counted(manifests.len(), "manifest file"),
        places.join(", "),
    ))
}

/// Whether a file holds objects that would be applied as they stand.
fn is_manifest(context: &Context, file: &SourceFile) -> bool {
    let is_template = path::parent(&file.path)
        .split('/')
        .any(|part| part == "templates");
    !is_template
        && !is_kustomization_file(&file.path)
        && !names::is_example(&file.path)
        && !context.includes().is_patch(&file.path)
        && file.text.contains("\nmetadata:")
}

/// What to tell the owner of a repository that is written in Jsonnet, which is not evaluated.
pub(crate) fn jsonnet_advice(sources: &Sources) -> Option<String> {
    let files = sources.all_files().iter();
    let programs: Vec<&String> = files
        .filter(|file| path::extension(file) == "jsonnet" && !file.contains("vendor/"))
        .collect();
    // Tanka marks an environment with a spec.json, or keeps it below `environments`.
    let tanka = programs.iter().find(|file| {
        path::file_name(file) == "main.jsonnet"
            && (sources.is_file(&path::child(path::parent(file), "spec.json"))
                || file.split('/').any(|part| part == "environments"))
    });
    let command = match tanka {
        Some(main) => {
            let environment = path::shown(path::parent(main));
            format!("tk show --dangerous-allow-redirect {environment}")
        }
        None => {
            let outermost = programs.iter().min_by_key(|file| file.split('/').count())?;
            format!("jsonnet -y {outermost}")
        }
    };
    Some(format!(
        "Jsonnet is not evaluated; pipe its output in, as in `{command} | wavegraph check -`"
    ))
}
