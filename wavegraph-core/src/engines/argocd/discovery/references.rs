//! Which candidates lead to which, and which have been left out of the kustomizations around them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use wavegraph_source::path;

use super::targets;
use crate::engines::Context;
use crate::engines::entry::{Candidate, Evidence, Includes};

pub(super) struct References<'a> {
    context: &'a Context,
    includes: &'a Includes,
    /// The files and charts that define Applications.
    definers: &'a BTreeSet<String>,
    candidates: BTreeSet<String>,
}

impl<'a> References<'a> {
    pub(super) fn new(context: &'a Context, definers: &'a BTreeSet<String>) -> References<'a> {
        let includes = context.includes();
        let outermost = includes.outermost(definers.iter().map(String::as_str));
        References {
            context,
            includes,
            definers,
            candidates: outermost.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Sorted by path. `by_commands` are the paths that the repository's procedures apply.
    pub(super) fn candidates(&self, by_commands: &BTreeSet<String>) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = self
            .candidates
            .par_iter()
            .map(|path| Candidate {
                applies: self.applied_by(path),
                size: self.definers_in(path).count(),
                ..Candidate::new(path, Evidence::Unapplied)
            })
            .collect();
        let children = candidates.iter().flat_map(|it| {
            let others = it.applies.iter().filter(|child| **child != it.path);
            others.cloned()
        });
        let children: BTreeSet<String> = children.collect();
        for candidate in &mut candidates {
            if !by_commands.contains(&candidate.path) {
                candidate.retired = self.why_retired(candidate, &children);
            }
        }
        candidates
    }

    /// The definers that `candidate` is or includes.
    fn definers_in<'c>(&'c self, candidate: &'c str) -> impl Iterator<Item = &'c str> {
        let within = self.includes.within(candidate).into_iter();
        within.filter(|reached| self.definers.contains(*reached))
    }

    /// The definers that a kustomization in `directory` includes; none without a kustomization.
    fn definers_of_kustomization<'c>(&'c self, directory: &'c str) -> BTreeSet<&'c str> {
        if self.includes.is_kustomization(directory) {
            self.definers_in(directory).collect()
        } else {
            BTreeSet::new()
        }
    }

    /// `children` are the candidates that some other applies.
    fn why_retired(&self, candidate: &Candidate, children: &BTreeSet<String>) -> Option<String> {
        if Includes::is_commented_out(self.context.sources(), &candidate.path) {
            return Some("a kustomization above it is commented out".into());
        }
        let list = if candidate.applies.iter().any(|it| *it != candidate.path) {
            self.list_without_parent(candidate, children)
        } else if self.context.sources().is_file(&candidate.path) {
            let mut above = path::ancestors(&candidate.path).skip(1);
            above.find(|directory| !self.definers_of_kustomization(directory).is_empty())
        } else {
            self.list_without_directory(&candidate.path, children)
        };
        Some(format!(
            "the kustomization in {} includes other Applications, and leaves it out",
            path::shown(list?)
        ))
    }

    /// A root is often kept beside a kustomization, and applied after it. So a file with children is
    /// left out only of a list that something else applies, and that does not follow from the file.
    fn list_without_parent<'c>(
        &self,
        file: &'c Candidate,
        children: &BTreeSet<String>,
    ) -> Option<&'c str> {
        let list = path::parent(&file.path);
        let mut listed = self.definers_of_kustomization(list).into_iter();
        let tops = self.includes.outermost([list]);
        let is_left_out = self.context.sources().is_file(&file.path)
            && listed.any(|other| path::parent(other) == list)
            && (self.includes.is_included(list) || children.contains(list))
            && file.applies.iter().all(|it| !tops.contains(it.as_str()));
        is_left_out.then_some(list)
    }

    /// A directory further down than its list may be applied on its own, unless Applications apply its
    /// neighbours. If it shares a definer with the list, it is an overlay.
    fn list_without_directory<'c>(
        &self,
        directory: &'c str,
        children: &BTreeSet<String>,
    ) -> Option<&'c str> {
        let parent = path::parent(directory);
        let neighbours = format!("{parent}/");
        let next = children.range(neighbours.clone()..).next();
        let has_applied_neighbour = next.is_some_and(|child| child.starts_with(&neighbours));
        let levels = if has_applied_neighbour { usize::MAX } else { 1 };
        let own = self.definers_of_kustomization(directory);
        path::ancestors(parent).take(levels).find(|above| {
            let listed = self.definers_of_kustomization(above);
            !listed.is_empty() && !own.is_empty() && listed.is_disjoint(&own)
        })
    }

    /// The candidates that the Applications of `candidate` apply.
    fn applied_by(&self, candidate: &str) -> Vec<String> {
        let sources = self.context.sources();
        let mut targets = Vec::new();
        for definer in self.definers_in(candidate) {
            targets.extend(targets::when_rendered(self.context, definer));
            targets.extend(targets::in_text(sources, definer));
        }
        // A kustomization may patch the paths of the Applications that it includes.
        if self.includes.is_kustomization(candidate) {
            targets.extend(targets::when_rendered(self.context, candidate));
        }
        let selected: BTreeSet<&str> = targets
            .iter()
            .flat_map(|target| target.select(sources, &self.candidates))
            .collect();
        selected.into_iter().map(str::to_owned).collect()
    }
}
