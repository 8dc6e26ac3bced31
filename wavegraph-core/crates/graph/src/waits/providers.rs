//! Which of several providers a plan relies on.
//!
//! This is Kahn's topological sort, wave by wave, on an and-or graph: a phase goes once all its links are
//! met, and a resource is there once any provider has gone. Taking the provider that goes first gives the
//! fewest waves, and closes no cycle that another would avoid.

use super::{Link, Waits};
use crate::digraph::Digraph;
use crate::events::{NeedId, PhaseIndex};

/// For each resource with several `providers`, the one that can come up first. `choices` are the needs
/// for such resources, and `links` all other order.
pub(super) fn earliest_providers(
    waits: Waits<'_>,
    links: &[Link],
    choices: &[NeedId],
    providers: &[Vec<PhaseIndex>],
) -> Vec<Option<PhaseIndex>> {
    let graph = waits.graph;
    let count = graph.phases().len();
    let followers = Digraph::new(count, links.iter().map(Link::ends));
    // How many links and choices still hold each phase.
    let mut waiting = vec![0_usize; count];
    for link in links {
        waiting[link.then] += 1;
    }
    let mut consumers = vec![Vec::new(); providers.len()];
    for need in choices.iter().map(|&id| graph.need(id)) {
        consumers[need.resource.index()].push(need.phase.index());
        waiting[need.phase.index()] += 1;
    }
    let mut offers = vec![Vec::new(); count];
    for (resource, phases) in providers
        .iter()
        .enumerate()
        .filter(|(_, all)| all.len() > 1)
    {
        for phase in phases {
            offers[phase.index()].push(resource);
        }
    }

    let mut forced = None;
    let mut gone = 0;
    let mut earliest = vec![None; providers.len()];
    let mut wave: Vec<usize> = (0..count).filter(|&phase| waiting[phase] == 0).collect();
    loop {
        if wave.is_empty() {
            if gone == count {
                return earliest;
            }
            // Only cycles and what lies behind them are left, so one phase goes regardless.
            let forced = forced.get_or_insert_with(|| order_when_stuck(waits, &followers));
            let Some(stuck) = forced.find(|&phase| waiting[phase] > 0) else {
                return earliest;
            };
            waiting[stuck] = 0;
            wave.push(stuck);
        }
        gone += wave.len();
        wave.sort_by_key(|&phase| (graph.phases()[phase].wave.unwrap_or(0), phase));
        for phase in std::mem::take(&mut wave) {
            let mut released: Vec<usize> = followers.edges(phase).map(|(next, _)| next).collect();
            for &resource in &offers[phase] {
                if earliest[resource].is_none() {
                    earliest[resource] = Some(PhaseIndex::new(phase));
                    released.extend(&consumers[resource]);
                }
            }
            for next in released {
                if waiting[next] == 1 {
                    wave.push(next);
                }
                waiting[next] = waiting[next].saturating_sub(1);
            }
        }
    }
}

/// The order in which to let stuck phases go: those that the verdicts blame, so that a plan shows the
/// same cycles as a check, and then the others from upstream down.
fn order_when_stuck(waits: Waits<'_>, followers: &Digraph) -> impl Iterator<Item = usize> + use<> {
    let cycles = waits.verdicts().cycles.iter();
    let blamed: Vec<usize> = cycles.map(|cycle| cycle.phase.index()).collect();
    blamed
        .into_iter()
        .chain(followers.groups().into_iter().rev().flatten())
}
