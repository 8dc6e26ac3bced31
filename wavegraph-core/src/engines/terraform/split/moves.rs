//! What `--move GLOB=NAME` matches.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavegraph_graph::{did_you_mean, matches_pattern};
use wavegraph_source::{Sources, path};

use super::layout::Layout;
use crate::Error;

/// For each resource or remote call that a glob matches, the index of the first such move.
pub(super) struct Matches(FxHashMap<String, usize>);

impl Matches {
    /// Every module of `layout` must be open.
    pub(super) fn new(
        sources: &Sources,
        layout: &Layout,
        moves: &[(String, String)],
    ) -> Result<Matches, Error> {
        let mut matches = FxHashMap::default();
        for (index, (glob, _)) in moves.iter().enumerate() {
            let is_for_files = matches!(path::extension(glob), "tf" | "tofu" | "json");
            let names_of = |item: usize| {
                let mut names: Vec<String> =
                    layout.lineage(item).map(|it| layout.address(it)).collect();
                names.extend(is_for_files.then(|| layout.file_of(sources, item)));
                names
            };
            let is_matched =
                |&item: &usize| names_of(item).iter().any(|it| matches_pattern(glob, it));
            let matched: Vec<usize> = layout.placed().filter(is_matched).collect();
            if matched.is_empty() {
                let known: BTreeSet<String> = layout.placed().flat_map(names_of).collect();
                let nearest = did_you_mean(glob, known.iter().map(String::as_str));
                return Err(Error::UnknownName(format!(
                    "`{glob}` matches no resource, module call or file of the state{nearest}"
                )));
            }
            for item in matched {
                matches.entry(layout.address(item)).or_insert(index);
            }
        }
        Ok(Matches(matches))
    }

    /// The move that takes a placed item, in any layout that opens the calls in [`Matches::divided`].
    pub(super) fn of(&self, layout: &Layout, item: usize) -> Option<usize> {
        let inventory = &layout.items[item].inventory;
        let first = inventory.resources.first();
        let own = first.or(inventory.remote_calls.first())?;
        self.0.get(&layout.qualified(item, own)).copied()
    }

    /// The calls of modules whose blocks do not all go to one place.
    pub(super) fn divided(&self, layout: &Layout, moves: &[(String, String)]) -> BTreeSet<String> {
        let name_of = |item| self.of(layout, item).map(|index| &moves[index].1);
        let is_divided = |&call: &usize| {
            let names: BTreeSet<_> = layout.placed_in(call).into_iter().map(name_of).collect();
            names.len() > 1
        };
        let calls = layout.scopes.iter().filter_map(|scope| scope.call);
        calls
            .filter(is_divided)
            .map(|it| layout.address(it))
            .collect()
    }
}
