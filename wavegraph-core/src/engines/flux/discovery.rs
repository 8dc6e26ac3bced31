//! Flux's candidates for entry points: what bootstrapping names, and the directories with
//! Kustomizations that no other Kustomization applies.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_render::kustomize;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Sources, path};

use super::model::Kustomization;
use super::roots::SYNC_FILE;
use super::{HOME_NAMESPACE, KUSTOMIZE_GROUP, is_kustomization, paths};
use crate::engines::Context;
use crate::engines::entry::{self, Candidate, Evidence, Examples, Includes, SkippedRoot, names};

/// A Flux Kustomization as a file has it, before any overlay.
struct Written {
    file: String,
    object: Object,
    /// Its path, if that is a directory of this repository.
    target: Option<String>,
}

impl Written {
    fn names_a_source(&self) -> bool {
        let source = Kustomization::of(self.object.spec()).source_ref();
        !source.node.is_null()
    }

    fn written_path(&self) -> Option<&str> {
        Kustomization::of(self.object.spec())
            .common()
            .path()
            .non_empty()
    }
}

struct Search<'a> {
    sources: &'a Sources,
    includes: &'a Includes,
    written: &'a [Written],
    /// For each path that Kustomizations apply, the files that hold those. The repository's top holds
    /// every file, so it does not count.
    appliers: BTreeMap<&'a str, Vec<&'a str>>,
    candidates: BTreeMap<String, Candidate>,
}

/// The paths at which Flux starts. `synced` are those that a FluxInstance, Terraform or a command names.
pub(super) fn entry_points(
    context: &Context,
    synced: &[String],
    skipped: &mut Vec<SkippedRoot>,
) -> Vec<String> {
    let sources = context.sources();
    let written = written_kustomizations(sources);
    let mut appliers: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for found in &written {
        if let Some(target) = found.target.as_deref().filter(|it| !it.is_empty()) {
            appliers.entry(target).or_default().push(&found.file);
        }
    }
    let mut search = Search {
        sources,
        includes: context.includes(),
        written: &written,
        appliers,
        candidates: BTreeMap::new(),
    };
    for path in synced {
        search.add(path, Evidence::Bootstrapped).is_started = true;
    }
    search.add_bootstrapped();
    search.add_self_applying();
    search.add_unapplied();
    let candidates = search.with_nesting();
    let roots = entry::choose(sources, &candidates, Examples::ReadIfAlone, skipped);
    roots.into_iter().map(|root| root.path.clone()).collect()
}

impl<'a> Search<'a> {
    fn add(&mut self, path: &str, evidence: Evidence) -> &mut Candidate {
        let candidate = self.candidates.entry(path.to_owned());
        let candidate = candidate.or_insert_with(|| Candidate::new(path, evidence));
        candidate.evidence = candidate.evidence.max(evidence);
        candidate
    }

    /// The directories whose build would read `file`: those above it or above a kustomization that
    /// includes it.
    fn readers_of(&self, file: &'a str) -> BTreeSet<&'a str> {
        let around = self.includes.around([file]).into_iter();
        let above = around.flat_map(path::ancestors);
        above.filter(|directory| !directory.is_empty()).collect()
    }

    /// The files with a Kustomization that applies `file`.
    fn appliers_of(&self, file: &'a str) -> impl Iterator<Item = &'a str> {
        let readers = self.readers_of(file).into_iter();
        let appliers = readers.filter_map(|directory| self.appliers.get(directory));
        appliers.flatten().copied()
    }

    /// For each [`SYNC_FILE`], the path that it names, or else the clusters that include it.
    fn add_bootstrapped(&mut self) {
        for file in self.sources.all_files() {
            let around = path::parent(path::parent(file));
            if !file.ends_with(SYNC_FILE) || path::child(around, SYNC_FILE) != *file {
                continue;
            }
            let own = self.written.iter().find(|found| found.file == *file);
            if let Some(target) = own.and_then(|found| found.target.as_deref()) {
                self.add(target, Evidence::Bootstrapped);
                continue;
            }
            let mut users = self.includes.outermost([file.as_str()]);
            users.retain(|user| path::within(around, user).is_none() && *user != around);
            for user in &users {
                let cluster = match path::file_name(user) {
                    HOME_NAMESPACE => path::parent(user),
                    _ => user,
                };
                self.add(cluster, Evidence::Bootstrapped);
            }
            if users.is_empty() {
                // A running Flux would have failed on such a path at once.
                let gone = own.and_then(Written::written_path);
                let gone = gone.filter(|path| !path.contains("${"));
                let candidate = self.add(around, Evidence::Bootstrapped);
                candidate.is_started &= gone.is_none();
                candidate.retired = gone.map(|gone| {
                    format!("its gotk-sync.yaml names {gone}, which does not exist, so it is taken for a leftover")
                });
            }
        }
    }

    /// The paths of the Kustomizations that have the root's usual name or apply their own definition,
    /// unless one from outside applies them.
    fn add_self_applying(&mut self) {
        for found in self.written {
            let Some(target) = found.target.as_deref() else {
                continue;
            };
            let is_read_by_it = |file| self.readers_of(file).contains(target);
            let applies_itself = is_read_by_it(&found.file);
            let has_usual_name = found.object.name() == HOME_NAMESPACE;
            let may_be_root = has_usual_name
                || applies_itself
                    && found.object.namespace() == Some(HOME_NAMESPACE)
                    && found.names_a_source();
            if !may_be_root {
                continue;
            }
            // A patch only says which path its overlay syncs, wherever the patch is kept.
            let is_overlay = has_usual_name && applies_itself && !found.names_a_source();
            if is_overlay || self.appliers_of(&found.file).all(is_read_by_it) {
                let evidence = match has_usual_name {
                    true => Evidence::Bootstrapped,
                    false => Evidence::AppliesItself,
                };
                self.add(target, evidence);
            }
        }
    }

    /// The outermost directories that hold or include a Kustomization, and that none applies.
    fn add_unapplied(&mut self) {
        let definers = self.written.iter().filter(|found| found.names_a_source());
        let mut open: Vec<&str> = definers.map(|found| found.file.as_str()).collect();
        open.dedup();
        open.retain(|file| !self.is_applied(file));
        for top in self.includes.outermost(open) {
            let is_file = self.sources.is_file(top);
            let directory = if is_file { path::parent(top) } else { top };
            if self.is_applied(top) || self.is_in_chart(directory) {
                continue;
            }
            if is_file && kustomize::file_in(self.sources, directory).is_some() {
                let reason = "the kustomization beside it leaves it out";
                self.add(top, Evidence::Unapplied).retired = Some(reason.into());
            } else if let Some(cluster) = self.cluster_directory(directory) {
                self.add(cluster, Evidence::Placed);
            } else {
                self.add(directory, Evidence::Unapplied);
            }
        }
    }

    fn is_applied(&self, inner: &str) -> bool {
        path::ancestors(inner).any(|outer| self.appliers.contains_key(outer))
    }

    fn is_in_chart(&self, directory: &str) -> bool {
        let mut above = path::ancestors(directory);
        above.any(|outer| self.sources.is_file(&path::child(outer, "Chart.yaml")))
    }

    /// The outermost directory below `clusters/` that holds manifests, on the way to `inner`.
    fn cluster_directory(&self, inner: &'a str) -> Option<&'a str> {
        let clusters = path::ancestors(inner)
            .skip(1)
            .find(|outer| matches!(path::file_name(outer), "clusters" | "cluster"))?;
        path::ancestors(inner)
            .take_while(|outer| *outer != clusters)
            .filter(|outer| self.has_manifests(outer))
            .last()
    }

    fn has_manifests(&self, directory: &str) -> bool {
        let entries = self.sources.list(directory);
        let mut extensions = entries.iter().map(|entry| path::extension(&entry.name));
        extensions.any(|extension| matches!(extension, "yaml" | "yml"))
    }

    /// The candidates. Flux reads a directory with all below it, so each applies the less certain ones
    /// inside it.
    fn with_nesting(mut self) -> Vec<Candidate> {
        let mut nested = Vec::new();
        for inner in self.candidates.values() {
            for outer in path::ancestors(&inner.path).skip(1) {
                if let Some(outer) = self.candidates.get(outer)
                    && inner.evidence <= outer.evidence.min(Evidence::Placed)
                    && !names::is_example(&inner.path)
                {
                    nested.push((outer.path.clone(), inner.path.clone()));
                }
            }
        }
        for (outer, inner) in nested {
            self.add(&outer, Evidence::Unapplied).applies.push(inner);
        }
        self.candidates.into_values().collect()
    }
}

fn written_kustomizations(sources: &Sources) -> Vec<Written> {
    let mut written = Vec::new();
    for file in sources.parsed_manifests_mentioning(KUSTOMIZE_GROUP) {
        let objects = file.yaml().documents.iter().flat_map(Object::all_in);
        for object in objects.filter(is_kustomization) {
            let path = Kustomization::of(object.spec()).common().path();
            let target = path.non_empty().map(paths::clamped);
            written.push(Written {
                file: file.path.clone(),
                target: target.filter(|directory| sources.is_directory(directory)),
                object,
            });
        }
    }
    written
}
