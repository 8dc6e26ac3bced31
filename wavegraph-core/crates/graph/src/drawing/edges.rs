//! One edge for each pair of phases, and which edges others imply.

use std::collections::BTreeMap;

use super::{Card, Edge, EdgeKind};
use crate::digraph::Digraph;
use crate::waits::Link;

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
        links.for_each(|(link, kind)| edges.add(link.ends(), kind));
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
        let mut edges = Vec::new();
        for ((from, to), tie) in self.0.into_iter().filter(|((from, to), _)| from != to) {
            edges.push(Edge {
                from: cards[from].id.clone(),
                to: cards[to].id.clone(),
                kind: tie.kind,
                cycle: tie.cycle,
                critical: tie.critical,
                implied: false,
                ends: (from, to),
            });
        }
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
    let implied = earlier.implied_edges(|phase| cards[phase].column, SEARCH_BUDGET);
    for edge in edges.iter_mut() {
        edge.implied = false;
    }
    for index in implied {
        let edge = &mut edges[index];
        edge.implied = !edge.stands_out() && edge.kind != EdgeKind::Unenforced;
    }
}
