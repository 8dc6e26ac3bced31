//! Roots that no file names, as when Terraform or a script bootstraps Flux.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_render::kustomize;
use wavegraph_source::{Sources, path};

use super::roots::Written;

/// The directories that apply a Flux Kustomization and that no Flux Kustomization applies.
pub(super) fn directories(sources: &Sources, written: &[Written]) -> Vec<String> {
    if written.is_empty() {
        return Vec::new();
    }
    let includers = includers(sources);
    let targets: FxHashSet<&str> = written
        .iter()
        .filter_map(|found| found.target.as_deref())
        .collect();
    let is_applied = |directory: &str| {
        path::ancestors(directory).any(|outer| !outer.is_empty() && targets.contains(outer))
    };
    let mut seen = FxHashSet::default();
    let mut open: Vec<&str> = written
        .iter()
        .filter(|found| !found.object.spec().field("sourceRef").is_null())
        .map(|found| found.file.as_str())
        .collect();
    let mut tops = BTreeSet::new();
    while let Some(inner) = open.pop() {
        let directory = if sources.is_file(inner) {
            path::parent(inner)
        } else {
            inner
        };
        match includers.get(inner) {
            _ if !seen.insert(inner) || is_applied(directory) => {}
            Some(outer) => open.extend(outer.iter().map(String::as_str)),
            // A file that the kustomization beside it leaves out is switched off.
            None if inner != directory && kustomize::file_in(sources, directory).is_some() => {}
            None => _ = tops.insert(directory),
        }
    }
    let by_convention: BTreeSet<&str> = tops
        .iter()
        .filter_map(|top| cluster_directory(sources, top))
        .collect();
    let tops = if by_convention.is_empty() {
        tops
    } else {
        by_convention
    };
    let is_outermost = |top: &&&str| {
        !path::ancestors(top)
            .skip(1)
            .any(|outer| tops.contains(outer))
    };
    let is_in_chart = |top: &str| {
        path::ancestors(top).any(|outer| sources.is_file(&path::child(outer, "Chart.yaml")))
    };
    tops.iter()
        .filter(is_outermost)
        .filter(|top| !is_in_chart(top))
        .map(|top| (*top).to_owned())
        .collect()
}

/// For each file or directory, the directories whose kustomization lists it.
fn includers(sources: &Sources) -> FxHashMap<String, Vec<String>> {
    let mut includers: FxHashMap<String, Vec<String>> = FxHashMap::default();
    let files = sources.all_files().iter().filter(|file| {
        path::file_name(file)
            .to_lowercase()
            .starts_with("kustomization")
    });
    for (name, file) in files.filter_map(|name| Some((name, sources.file(name).ok()?))) {
        let (directory, document) = (path::parent(name), file.yaml().single().unwrap_or_default());
        let listed = ["resources", "bases", "components"]
            .into_iter()
            .flat_map(|key| document.field(key).strings());
        for inner in listed.filter_map(|entry| path::join(directory, entry)) {
            includers
                .entry(inner)
                .or_default()
                .push(directory.to_owned());
        }
    }
    includers
}

/// The outermost directory below `clusters/` that holds manifests, on the way to `inner`.
fn cluster_directory<'a>(sources: &Sources, inner: &'a str) -> Option<&'a str> {
    let is_holder = |directory: &str| matches!(path::file_name(directory), "clusters" | "cluster");
    let holder = path::ancestors(inner)
        .skip(1)
        .find(|outer| is_holder(outer))?;
    let has_manifests = |directory: &&str| {
        sources
            .list(directory)
            .iter()
            .any(|entry| matches!(path::extension(&entry.name), "yaml" | "yml"))
    };
    path::ancestors(inner)
        .take_while(|outer| *outer != holder)
        .filter(has_manifests)
        .last()
}
