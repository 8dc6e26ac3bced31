//! Weighs the links against each other, so that only certain ones close a loop.

use rustc_hash::FxHashSet;
use wavegraph_graph::digraph::Digraph;

use super::{Evidence, Link, LinkKind, edges, state_name};
use crate::engines::terraform::state::State;
use crate::engines::{Context, declared};

pub(super) fn settle(context: &Context, states: &mut [State]) {
    let order = declared::order(context);
    let ordered: FxHashSet<&str> = order.iter().map(|it| state_name(&it.phase)).collect();
    // Whoever has written a state's `order` has answered what could only be guessed of it.
    for state in states.iter_mut() {
        if ordered.contains(state.name()) {
            state.links.retain(Link::is_by_name);
        }
    }
    for rank in DOUBTFUL {
        admit(states, rank);
    }
    narrow_unresolved(states);
}

/// Which of two links yields when they make a loop: the later one here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Certain,
    Written,
    Read,
    Named,
    Conditional,
    Guessed,
}

const DOUBTFUL: [Rank; 5] = [
    Rank::Written,
    Rank::Read,
    Rank::Named,
    Rank::Conditional,
    Rank::Guessed,
];

fn rank(link: &Link) -> Rank {
    match (&link.evidence, link.kind) {
        (Evidence::Certain, _) => Rank::Certain,
        (Evidence::Conditional, _) => Rank::Conditional,
        (Evidence::Likely, LinkKind::Read) => Rank::Read,
        (Evidence::Likely, LinkKind::Lookup | LinkKind::Login) => Rank::Named,
        (Evidence::Likely, _) => Rank::Written,
        _ => Rank::Guessed,
    }
}

/// Takes the target from each link of this rank that makes a loop with those that are as good or better.
fn admit(states: &mut [State], admitted: Rank) {
    let digraph = Digraph::new(states.len(), edges(states, |it| rank(it) <= admitted));
    let loops = digraph.components();
    for state in states {
        for link in state.links.iter_mut().filter(|it| rank(it) == admitted) {
            if let Some(target) = link.target.take_if(|it| loops[*it] == loops[state.number]) {
                link.evidence = Evidence::Contradicted(target);
            }
        }
    }
}

/// Uses the order that is known by now. What may come from the state itself or an earlier one needs no
/// link, and what only later states could make comes from outside.
fn narrow_unresolved(states: &mut [State]) {
    let pairs = edges(states, |_| true);
    let to_later = Digraph::new(states.len(), pairs.iter().map(|&(a, b)| (b, a)));
    let to_earlier = Digraph::new(states.len(), pairs);
    let configured = edges(states, |it| it.kind == LinkKind::Configured);
    let configured: FxHashSet<(usize, usize)> = configured.into_iter().collect();
    let is_open = |link: &Link| link.target.is_none() && !link.is_by_name();
    for state in states.iter_mut().filter(|it| it.links.iter().any(is_open)) {
        let number = state.number;
        let earlier = to_earlier.reached_from([number]);
        let later = to_later.reached_from([number]);
        state.links.retain_mut(|link| match &link.evidence {
            Evidence::Contradicted(target) => {
                !earlier[*target] && !configured.contains(&(*target, number))
            }
            Evidence::Unresolved(candidates) if !candidates.is_empty() => {
                if candidates.iter().any(|&it| earlier[it]) {
                    return false;
                }
                let left: Vec<usize> = candidates
                    .iter()
                    .copied()
                    .filter(|&it| !later[it])
                    .collect();
                let is_open = !left.is_empty();
                link.evidence = Evidence::Unresolved(left);
                is_open
            }
            _ => true,
        });
    }
}
