//! One edge for each pair of phases, and which edges others imply.

use std::collections::BTreeMap;

use super::{Card, Edge, EdgeKind};
use crate::plan::{Digraph, Link};

/// Edges followed in all, past which the remaining implied edges are drawn like any other.
const SEARCH_BUDGET: usize = 20_000_000;

type Ends = (usize, usize);

#[derive(Clone, Copy)]
struct Tie {
    kind: EdgeKind,
    cycle: bool,
    critical: bool,
}

pub(super) struct Edges(BTreeMap<Ends, Tie>);

impl Edges {
    pub(super) fn new<'a>(links: impl Iterator<Item = (&'a Link, EdgeKind)>) -> Edges {
        let mut edges = Edges(BTreeMap::new());
        links.for_each(|(link, kind)| edges.add((link.first, link.then), kind));
        edges
    }

    pub(super) fn add(&mut self, ends: Ends, kind: EdgeKind) {
        let tie = self.tie(ends, kind);
        tie.kind = tie.kind.max(kind);
    }

    fn tie(&mut self, ends: Ends, kind: EdgeKind) -> &mut Tie {
        self.0.entry(ends).or_insert(Tie {
            kind,
            cycle: false,
            critical: false,
        })
    }

    /// `kind` counts only if the phases have no edge yet.
    pub(super) fn add_cycle(&mut self, ends: Ends, kind: EdgeKind) {
        self.tie(ends, kind).cycle = true;
    }

    pub(super) fn mark_cycle(&mut self, ends: Ends) {
        self.0.entry(ends).and_modify(|tie| tie.cycle = true);
    }

    pub(super) fn mark_critical(&mut self, ends: Ends) {
        self.0.entry(ends).and_modify(|tie| tie.critical = true);
    }

    pub(super) fn finish(self, cards: &[Card]) -> Vec<Edge> {
        let edge = |(
            ends,
            Tie {
                kind,
                cycle,
                critical,
            },
        ): (Ends, Tie)| {
            let (from, to) = (cards[ends.0].id.clone(), cards[ends.1].id.clone());
            Edge {
                from,
                to,
                kind,
                cycle,
                critical,
                implied: false,
                ends,
            }
        };
        let mut edges: Vec<Edge> = self
            .0
            .into_iter()
            .filter(|((from, to), _)| from != to)
            .map(edge)
            .collect();
        mark_implied(cards, &mut edges);
        edges
    }
}

/// Marks each ordinary edge whose phases a longer chain of order that holds joins too.
pub(super) fn mark_implied(cards: &[Card], edges: &mut [Edge]) {
    let is_sound = |edge: &Edge| {
        let (from, to) = (&cards[edge.ends.0], &cards[edge.ends.1]);
        from.column < to.column
            && (edge.kind != EdgeKind::Unenforced || to.parent.as_ref() == Some(&from.id))
    };
    let sound = edges.iter().enumerate().filter(|(_, edge)| is_sound(edge));
    let earlier = Digraph::with_indices(
        cards.len(),
        sound.map(|(index, edge)| (index, (edge.ends.1, edge.ends.0))),
    );
    let mut reached_from = vec![usize::MAX; cards.len()];
    let mut budget = SEARCH_BUDGET;
    for phase in 0..cards.len() {
        let mut open: Vec<usize> = earlier.edges(phase).map(|(from, _)| from).collect();
        let earliest = open
            .iter()
            .map(|&from| cards[from].column)
            .min()
            .unwrap_or(0);
        while let Some(reached) = open.pop().filter(|_| budget > 0) {
            for (from, _) in earlier.edges(reached) {
                budget = budget.saturating_sub(1);
                if cards[from].column >= earliest
                    && std::mem::replace(&mut reached_from[from], phase) != phase
                {
                    open.push(from);
                }
            }
        }
        for (from, index) in earlier.edges(phase) {
            let edge = &mut edges[index];
            edge.implied = reached_from[from] == phase
                && !edge.stands_out()
                && edge.kind != EdgeKind::Unenforced;
        }
    }
}
