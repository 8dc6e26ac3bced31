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
    let mut tops = unapplied_tops(sources, written);
    // If any lie below `clusters/`, as Flux's guides have it, the others are examples or leftovers.
    let by_convention: BTreeSet<&str> = tops
        .iter()
        .filter_map(|top| cluster_directory(sources, top))
        .collect();
    if !by_convention.is_empty() {
        tops = by_convention.into_iter().map(str::to_owned).collect();
    }
    let mut roots = Vec::new();
    for top in &tops {
        let is_nested = path::ancestors(top)
            .skip(1)
            .any(|outer| tops.contains(outer));
        if !is_nested && !is_in_chart(sources, top) {
            roots.push(top.clone());
        }
    }
    roots
}

/// A depth-first search from each Flux Kustomization's file up through the kustomizations that include
/// it. It yields the directories where that ends, unless a Flux Kustomization applies one on the way.
fn unapplied_tops(sources: &Sources, written: &[Written]) -> BTreeSet<String> {
    let includers = includers(sources);
    let targets: FxHashSet<&str> = written
        .iter()
        .filter_map(|found| found.target.as_deref())
        .collect();
    let mut open: Vec<&str> = written
        .iter()
        .filter(|found| found.names_a_source())
        .map(|found| found.file.as_str())
        .collect();
    let mut seen = FxHashSet::default();
    let mut tops = BTreeSet::new();
    while let Some(inner) = open.pop() {
        let directory = if sources.is_file(inner) {
            path::parent(inner)
        } else {
            inner
        };
        let is_applied =
            path::ancestors(directory).any(|outer| !outer.is_empty() && targets.contains(outer));
        if !seen.insert(inner) || is_applied {
            continue;
        }
        if let Some(outer) = includers.get(inner) {
            open.extend(outer.iter().map(String::as_str));
            continue;
        }
        // A file that the kustomization beside it leaves out is switched off.
        let is_left_out = inner != directory && kustomize::file_in(sources, directory).is_some();
        if !is_left_out {
            tops.insert(directory.to_owned());
        }
    }
    tops
}

fn is_in_chart(sources: &Sources, directory: &str) -> bool {
    path::ancestors(directory).any(|outer| sources.is_file(&path::child(outer, "Chart.yaml")))
}

/// For each file or directory, the directories whose kustomization lists it.
fn includers(sources: &Sources) -> FxHashMap<String, Vec<String>> {
    let mut includers: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for name in sources.all_files() {
        if !path::file_name(name)
            .to_lowercase()
            .starts_with("kustomization")
        {
            continue;
        }
        // A kustomization that cannot be read is reported if a root turns out to build it.
        let Ok(file) = sources.file(name) else {
            continue;
        };
        let Ok(document) = file.yaml().single() else {
            continue;
        };
        let directory = path::parent(name);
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
    let clusters = path::ancestors(inner)
        .skip(1)
        .find(|outer| matches!(path::file_name(outer), "clusters" | "cluster"))?;
    path::ancestors(inner)
        .take_while(|outer| *outer != clusters)
        .filter(|outer| has_manifests(sources, outer))
        .last()
}

fn has_manifests(sources: &Sources, directory: &str) -> bool {
    let entries = sources.list(directory);
    entries
        .iter()
        .any(|entry| matches!(path::extension(&entry.name), "yaml" | "yml"))
}
