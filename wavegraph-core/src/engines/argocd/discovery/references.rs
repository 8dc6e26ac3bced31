//! Which files lead to which: kustomizations to their resources, and Applications to their paths.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use wavegraph_render::kustomize;
use wavegraph_source::{Sources, path};

use super::targets;
use crate::engines::Context;

/// For each path, the paths that it leads to.
type Edges = BTreeMap<String, Vec<String>>;

pub(super) struct References<'a> {
    context: &'a Context,
    /// The files and charts that define Applications.
    definers: &'a BTreeSet<String>,
    /// What each kustomization's directory lists, as resources or as patches.
    listed: Edges,
    /// The kustomizations that list each path.
    listed_by: Edges,
}

impl<'a> References<'a> {
    pub(super) fn new(context: &'a Context, definers: &'a BTreeSet<String>) -> References<'a> {
        let sources = context.sources();
        let listed: Edges = sources
            .all_files()
            .par_iter()
            .filter(|file| is_kustomization(file))
            .filter_map(|file| {
                Some((
                    path::parent(file).to_owned(),
                    paths_listed_in(sources, file)?,
                ))
            })
            .collect();
        let mut listed_by = Edges::new();
        for (directory, entries) in &listed {
            for entry in entries {
                listed_by
                    .entry(entry.clone())
                    .or_default()
                    .push(directory.clone());
            }
        }
        References {
            context,
            definers,
            listed,
            listed_by,
        }
    }

    /// What a person could apply: each definer, or the outermost kustomizations that include it.
    pub(super) fn candidates(&self) -> BTreeSet<String> {
        reachable(self.definers.iter().map(String::as_str), &self.listed_by)
            .into_iter()
            .filter(|reached| !self.listed_by.contains_key(*reached))
            .map(str::to_owned)
            .collect()
    }

    /// The definers that `candidate` is or includes.
    pub(super) fn definers_in<'c>(&'c self, candidate: &'c str) -> impl Iterator<Item = &'c str> {
        reachable([candidate], &self.listed)
            .into_iter()
            .filter(|reached| self.definers.contains(*reached))
    }

    /// The definers that a kustomization in `directory` includes; none without a kustomization.
    fn definers_of_kustomization<'c>(&'c self, directory: &'c str) -> BTreeSet<&'c str> {
        if self.listed.contains_key(directory) {
            self.definers_in(directory).collect()
        } else {
            BTreeSet::new()
        }
    }

    /// Whether `candidate` has been switched off: a kustomization above it includes other
    /// Applications, but not these.
    pub(super) fn is_left_out(&self, candidate: &str) -> bool {
        if self.context.sources().is_file(candidate) {
            let mut directories = path::ancestors(candidate).skip(1);
            return directories
                .any(|directory| !self.definers_of_kustomization(directory).is_empty());
        }
        // For a directory only its parent counts, since one further down is likely applied on its own.
        // If the two share a definer, the directory is an overlay of its parent.
        let above = self.definers_of_kustomization(path::parent(candidate));
        let own = self.definers_of_kustomization(candidate);
        !above.is_empty() && !own.is_empty() && above.is_disjoint(&own)
    }

    /// Whether a kustomization above `candidate` has been commented out as a whole.
    pub(super) fn is_commented_out(&self, candidate: &str) -> bool {
        let sources = self.context.sources();
        for directory in path::ancestors(candidate).skip(1) {
            if let Some(name) = kustomize::file_in(sources, directory)
                && let Ok(file) = sources.file(&name)
                && file.text.contains("resources:")
                && file.yaml().single().is_ok_and(|content| content.is_null())
            {
                return true;
            }
        }
        false
    }

    /// Those of `candidates` that the Applications of `candidate` apply.
    pub(super) fn applied_by<'c>(
        &self,
        candidate: &str,
        candidates: &'c BTreeSet<String>,
    ) -> BTreeSet<&'c str> {
        let sources = self.context.sources();
        let mut targets = Vec::new();
        for definer in self.definers_in(candidate) {
            targets.extend(targets::when_rendered(self.context, definer));
            targets.extend(targets::in_text(sources, definer));
        }
        // A kustomization may patch the paths of the Applications that it includes.
        if self.listed.contains_key(candidate) {
            targets.extend(targets::when_rendered(self.context, candidate));
        }
        targets
            .iter()
            .flat_map(|target| target.select(sources, candidates))
            .collect()
    }
}

fn is_kustomization(file: &str) -> bool {
    matches!(
        path::file_name(file),
        "kustomization.yaml" | "kustomization.yml" | "Kustomization"
    )
}

/// The resources and patches of a kustomization. `None` if it cannot be read, which is reported if
/// anything comes to build it.
fn paths_listed_in(sources: &Sources, file: &str) -> Option<Vec<String>> {
    let kustomization = sources.file(file).ok()?.yaml().single().ok()?;
    let mut entries = Vec::new();
    for key in ["resources", "bases", "components", "patchesStrategicMerge"] {
        entries.extend(kustomization.field(key).strings());
    }
    for patch in kustomization.field("patches").items() {
        entries.extend(patch.field("path").as_str());
    }
    let directory = path::parent(file);
    Some(
        entries
            .into_iter()
            .filter_map(|entry| path::join(directory, entry))
            .collect(),
    )
}

/// `starts` and everything that `edges` lead to from them, by depth-first search.
fn reachable<'a>(starts: impl IntoIterator<Item = &'a str>, edges: &'a Edges) -> BTreeSet<&'a str> {
    let mut stack: Vec<_> = starts.into_iter().collect();
    let mut reached = BTreeSet::new();
    while let Some(next) = stack.pop() {
        if reached.insert(next) {
            stack.extend(edges.get(next).into_iter().flatten().map(String::as_str));
        }
    }
    reached
}
