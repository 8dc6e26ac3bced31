//! Which kustomization includes what.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use wavegraph_render::kustomize;
use wavegraph_source::{Sources, path};

/// For each path, the paths that it leads to.
type Edges = BTreeMap<String, Vec<String>>;

pub(crate) struct Includes {
    /// What each kustomization's directory lists, as resources or as patches.
    listed: Edges,
    /// The kustomizations that list each path.
    listed_by: Edges,
    patches: BTreeSet<String>,
}

/// The paths in one kustomization.
struct Listing {
    directory: String,
    resources: Vec<String>,
    patches: Vec<String>,
}

impl Includes {
    pub(crate) fn read(sources: &Sources) -> Includes {
        let files = sources.all_files().par_iter();
        let listings: Vec<Listing> = files
            .filter(|file| kustomize::is_kustomization_file(file))
            .filter_map(|file| Listing::read(sources, file))
            .collect();
        let mut includes = Includes {
            listed: Edges::new(),
            listed_by: Edges::new(),
            patches: BTreeSet::new(),
        };
        for mut listing in listings {
            includes.patches.extend(listing.patches.iter().cloned());
            listing.resources.append(&mut listing.patches);
            for entry in &listing.resources {
                let includers = includes.listed_by.entry(entry.clone()).or_default();
                includers.push(listing.directory.clone());
            }
            includes.listed.insert(listing.directory, listing.resources);
        }
        includes
    }

    /// Whether `directory` has a kustomization that can be read.
    pub(crate) fn is_kustomization(&self, directory: &str) -> bool {
        self.listed.contains_key(directory)
    }

    pub(crate) fn is_included(&self, path: &str) -> bool {
        self.listed_by.contains_key(path)
    }

    pub(crate) fn is_patch(&self, file: &str) -> bool {
        self.patches.contains(file)
    }

    /// `path`, and all that it includes at any depth.
    pub(crate) fn within<'a>(&'a self, path: &'a str) -> BTreeSet<&'a str> {
        reachable([path], &self.listed)
    }

    /// `paths`, and all that includes one of them at any depth.
    pub(crate) fn around<'a>(
        &'a self,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> BTreeSet<&'a str> {
        reachable(paths, &self.listed_by)
    }

    /// What a person could apply to get `paths`: each itself, or the outermost kustomizations that
    /// include it. So a base is never among them.
    pub(crate) fn outermost<'a>(
        &'a self,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> BTreeSet<&'a str> {
        let mut around = self.around(paths);
        around.retain(|path| !self.is_included(path));
        around
    }

    /// Whether a kustomization above `inner` has been commented out as a whole.
    pub(crate) fn is_commented_out(sources: &Sources, inner: &str) -> bool {
        for directory in path::ancestors(inner).skip(1) {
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
}

impl Listing {
    /// `None` if the kustomization cannot be read, which is reported if anything comes to build it.
    fn read(sources: &Sources, file: &str) -> Option<Listing> {
        let kustomization = sources.file(file).ok()?.yaml().single().ok()?;
        let directory = path::parent(file);
        let mut resources = Vec::new();
        for key in ["resources", "bases", "components"] {
            resources.extend(kustomization.field(key).strings());
        }
        let mut patches = Vec::from_iter(kustomization.field("patchesStrategicMerge").strings());
        for patch in kustomization.field("patches").items() {
            patches.extend(patch.field("path").as_str().or(patch.as_str()));
        }
        let resolve = |entries: Vec<&str>| {
            let entries = entries.into_iter();
            entries
                .filter_map(|entry| path::join(directory, entry))
                .collect()
        };
        Some(Listing {
            directory: directory.to_owned(),
            resources: resolve(resources),
            patches: resolve(patches),
        })
    }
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
