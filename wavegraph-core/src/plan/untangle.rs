//! Makes the links between phases acyclic.
//!
//! Phases can need each other and still come up, since their steps interleave. Such a loop only loses
//! its weakest link. One that blocks gets the fewest remedies that break it, or is reported.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Digraph, Evidence, Link, RemedyKind, Why, smallest_cure};
use crate::graph::{
    Cause, GateKind, Graph, NeedStatus, ObjectId, PhaseId, PhaseKind, Provision, ResourceKind,
    WhenLate,
};

/// Steps spent on breaking a tangle's loops one by one. Past it, the rest are broken all at once.
const LOOP_BUDGET: usize = 2_000_000;

/// The most links in a tangle for which remedies are sought.
const LARGEST_CURABLE: usize = 5_000;

/// A phase that a remedy takes out of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offshoot {
    pub(super) kind: RemedyKind,
    pub(super) of: usize,
}

#[derive(Default)]
pub(super) struct Untangled {
    pub(super) links: Vec<Link>,
    /// The phases that follow the graph's own.
    pub(super) offshoots: Vec<Offshoot>,
    /// Loops that block and have no remedy. Each link's `then` is the next one's `first`.
    pub(super) cycles: Vec<Vec<Link>>,
    pub(super) is_heuristic: bool,
}

pub(super) fn untangle(graph: &Graph, evidence: &dyn Evidence, links: Vec<Link>) -> Untangled {
    let count = graph.phases().len();
    let component =
        Digraph::new(count, links.iter().map(|link| (link.first, link.then))).components();
    let mut result = Untangled::default();
    let mut tangles: BTreeMap<usize, Vec<Link>> = BTreeMap::new();
    for link in links {
        match component[link.first] == component[link.then] {
            true => tangles.entry(component[link.first]).or_default().push(link),
            false => result.links.push(link),
        }
    }
    let blocked = blocked_links(evidence);
    for links in tangles.into_values() {
        Tangle::new(graph, evidence, &blocked, links).resolve(&mut result);
    }
    result
}

fn blocked_links(evidence: &dyn Evidence) -> FxHashSet<Why> {
    let mut blocked = FxHashSet::default();
    for found in &evidence.verdicts().loops {
        blocked.extend(found.needs.iter().map(|&need| Why::Need(need)));
        if let Cause::Gate(gate) = found.cause {
            blocked.insert(Why::Gate(gate));
        }
    }
    blocked
}

/// How much a link deserves to stay, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Creation,
    Declared,
    /// The API server or Terraform refuses without it.
    Firm,
    /// Something is merely unready without it.
    Loose,
    /// Nothing waits for it.
    Optional,
}

struct Strand {
    link: Link,
    /// The link's ends, as numbered within the tangle.
    ends: (usize, usize),
    strength: Strength,
    blocks: bool,
    /// Any one of these removes the link.
    remedies: Vec<Offshoot>,
}

/// The links among phases that all reach each other.
struct Tangle<'a> {
    graph: &'a Graph,
    phases: usize,
    strands: Vec<Strand>,
}

impl<'a> Tangle<'a> {
    fn new(
        graph: &'a Graph,
        evidence: &dyn Evidence,
        blocked: &FxHashSet<Why>,
        links: Vec<Link>,
    ) -> Tangle<'a> {
        let is_api = |link: &&Link| {
            let Why::Need(need) = link.why else {
                return false;
            };
            let need = graph.need(need);
            graph.resource(need.resource).kind == ResourceKind::Api
                && need.retry_policy.when_late != WhenLate::Drops
        };
        // Whoever uses a phase's API also needs its webhook and controller, so the CRD alone won't do.
        let api_users: FxHashSet<_> = links
            .iter()
            .filter(is_api)
            .map(|link| (link.first, link.then))
            .collect();
        let relied_on: FxHashSet<ObjectId> = links
            .iter()
            .flat_map(|link| provisions(graph, link))
            .filter_map(|given| given.object)
            .collect();
        let mut members = IndexSet::new();
        let strand = |link: Link| {
            let blocks = blocked.contains(&link.why)
                || matches!(link.why, Why::Need(need) if matches!(evidence.verdicts().status(need), NeedStatus::Blocked(_)));
            // A webhook's user can always come before its configuration instead.
            let may_lapse =
                matches!(link.why, Why::Need(need) if graph.need(need).armed_by.is_some());
            let is_firm = (blocks && !may_lapse) || api_users.contains(&(link.first, link.then));
            Strand {
                link,
                ends: (
                    members.insert_full(link.first).0,
                    members.insert_full(link.then).0,
                ),
                strength: strength(graph, link.why, is_firm),
                blocks,
                remedies: remedies(graph, evidence, &link, &relied_on),
            }
        };
        let mut strands: Vec<Strand> = links.into_iter().map(strand).collect();
        let is_unordered = |why| matches!(why, Why::Need(need) if evidence.verdicts().status(need) != NeedStatus::Safe);
        strands.sort_by_key(|strand| {
            (
                strand.strength,
                strand.blocks,
                is_unordered(strand.link.why),
            )
        });
        Tangle {
            graph,
            phases: members.len(),
            strands,
        }
    }

    fn resolve(self, result: &mut Untangled) {
        let wants_cure = self.strands.len() <= LARGEST_CURABLE
            && self.strands.iter().any(|strand| strand.blocks);
        let is_curable = |strand: &Strand| {
            wants_cure && strand.strength == Strength::Firm && !strand.remedies.is_empty()
        };
        let of = |strength| {
            self.strands
                .iter()
                .filter(move |strand| strand.strength == strength && !is_curable(strand))
        };
        let mut kept = Vec::new();
        for strength in [Strength::Creation, Strength::Declared, Strength::Firm] {
            self.admit(&mut kept, of(strength).collect(), result);
        }
        let curable: Vec<&Strand> = self
            .strands
            .iter()
            .filter(|strand| is_curable(strand))
            .collect();
        let cure = self.cure(&kept, &curable, result);
        let (cured, left): (Vec<&Strand>, _) = curable
            .into_iter()
            .partition(|strand| strand.is_cured_by(&cure));
        self.admit(&mut kept, left, result);
        for strength in [Strength::Loose, Strength::Optional] {
            self.admit(&mut kept, of(strength).collect(), result);
        }
        result.links.extend(kept.iter().map(|strand| strand.link));
        for offshoot in cure {
            self.branch(offshoot, &cured, result);
        }
    }

    /// Adds the candidates, less the weakest of each loop that they close, and reports the loops that block.
    fn admit<'s>(
        &self,
        kept: &mut Vec<&'s Strand>,
        mut candidates: Vec<&'s Strand>,
        result: &mut Untangled,
    ) {
        let mut budget = LOOP_BUDGET;
        loop {
            let all: Vec<&Strand> = candidates.iter().chain(kept.iter()).copied().collect();
            let digraph = self.digraph(&all);
            let component = digraph.components();
            let is_on_loop =
                |strand: &&Strand| component[strand.ends.0] == component[strand.ends.1];
            let Some(index) = candidates.iter().rposition(is_on_loop) else {
                break;
            };
            let weakest = candidates[index];
            let cycle = loop_through(weakest, &all, &digraph);
            if weakest.strength <= Strength::Firm && cycle.iter().any(|strand| strand.blocks) {
                result
                    .cycles
                    .push(cycle.iter().map(|strand| strand.link).collect());
            }
            budget = budget.saturating_sub(all.len());
            candidates.retain(|strand| {
                strand.ends != weakest.ends && (budget > 0 || !is_on_loop(strand))
            });
        }
        kept.extend(candidates);
    }

    fn digraph(&self, strands: &[&Strand]) -> Digraph {
        Digraph::new(self.phases, strands.iter().map(|strand| strand.ends))
    }

    /// The fewest remedies that leave no blocking link on a loop.
    fn cure(&self, kept: &[&Strand], curable: &[&Strand], result: &mut Untangled) -> Vec<Offshoot> {
        let cure = smallest_cure(|chosen: &[Offshoot]| {
            let left: Vec<&Strand> = curable
                .iter()
                .filter(|strand| !strand.is_cured_by(chosen))
                .chain(kept)
                .copied()
                .collect();
            let digraph = self.digraph(&left);
            let component = digraph.components();
            let closing = left.iter().find(|strand| {
                strand.blocks && component[strand.ends.0] == component[strand.ends.1]
            })?;
            let cycle = loop_through(closing, &left, &digraph);
            let mut options: Vec<Offshoot> = cycle
                .iter()
                .flat_map(|strand| &strand.remedies)
                .copied()
                .collect();
            options.sort_by_key(|option| option.kind);
            Some(options)
        });
        result.is_heuristic |= cure.as_ref().is_some_and(|cure| !cure.exact);
        cure.map(|cure| cure.remedies).unwrap_or_default()
    }

    /// Adds the phase that a remedy makes, with the links that it takes over.
    fn branch(&self, offshoot: Offshoot, cured: &[&Strand], result: &mut Untangled) {
        let new = self.graph.phases().len() + result.offshoots.len();
        result.offshoots.push(offshoot);
        let taken = cured
            .iter()
            .filter(|strand| strand.remedies.contains(&offshoot))
            .map(|strand| strand.link);
        match offshoot.kind {
            RemedyKind::SplitCrds => {
                result.links.push(Link {
                    first: new,
                    then: offshoot.of,
                    why: Why::Remedy,
                });
                result
                    .links
                    .extend(taken.map(|link| Link { first: new, ..link }));
            }
            RemedyKind::MoveResources => {
                result.links.push(Link {
                    first: offshoot.of,
                    then: new,
                    why: Why::Remedy,
                });
                result
                    .links
                    .extend(taken.map(|link| Link { then: new, ..link }));
            }
        }
    }
}

impl Strand {
    fn is_cured_by(&self, chosen: &[Offshoot]) -> bool {
        self.remedies.iter().any(|remedy| chosen.contains(remedy))
    }
}

/// A shortest loop that starts with `strand`, in the digraph of `all`.
fn loop_through<'s>(strand: &'s Strand, all: &[&'s Strand], digraph: &Digraph) -> Vec<&'s Strand> {
    let back = digraph
        .way(strand.ends.1, strand.ends.0, |_| true)
        .unwrap_or_default();
    [strand]
        .into_iter()
        .chain(back.into_iter().map(|edge| all[edge]))
        .collect()
}

fn strength(graph: &Graph, why: Why, is_firm: bool) -> Strength {
    match why {
        Why::Gate(gate) if graph.gate(gate).kind == GateKind::Creates => Strength::Creation,
        Why::Gate(_) | Why::Remedy => Strength::Declared,
        Why::Need(need) => match graph.resource(graph.need(need).resource).kind {
            _ if graph.need(need).retry_policy.when_late == WhenLate::Drops => Strength::Optional,
            _ if is_firm => Strength::Firm,
            ResourceKind::Api | ResourceKind::Namespace | ResourceKind::State => Strength::Firm,
            ResourceKind::Object | ResourceKind::Controller => Strength::Loose,
            ResourceKind::Webhook => Strength::Optional,
        },
    }
}

/// The provisions by which a link's first phase meets its need.
fn provisions<'g>(graph: &'g Graph, link: &Link) -> impl Iterator<Item = &'g Provision> + use<'g> {
    let all = if let Why::Need(need) = link.why {
        graph.provisions(graph.need(need).resource)
    } else {
        &[]
    };
    let first = link.first;
    all.iter()
        .filter(move |given| graph.phase_of(given.event).index() == first)
}

/// What would remove a link. Objects that the tangle has `relied_on` stay, or the loop would follow them.
fn remedies(
    graph: &Graph,
    evidence: &dyn Evidence,
    link: &Link,
    relied_on: &FxHashSet<ObjectId>,
) -> Vec<Offshoot> {
    let Why::Need(need) = link.why else {
        return Vec::new();
    };
    let (need, provider) = (graph.need(need), PhaseId::new(link.first));
    let kind = graph.resource(need.resource).kind;
    let can_split = kind == ResourceKind::Api
        && matches!(
            graph.phase(provider).kind,
            PhaseKind::Application | PhaseKind::HelmRelease | PhaseKind::Kustomization
        )
        && !graph
            .lineage(provider)
            .any(|ancestor| ancestor == need.phase)
        && provisions(graph, link).any(|given| evidence.can_split(given));
    let can_move = matches!(
        kind,
        ResourceKind::Api | ResourceKind::Webhook | ResourceKind::Controller
    ) && evidence.can_move(need)
        && need
            .object
            .is_some_and(|object| !relied_on.contains(&object));
    let split = can_split.then_some(Offshoot {
        kind: RemedyKind::SplitCrds,
        of: link.first,
    });
    split
        .into_iter()
        .chain(can_move.then_some(Offshoot {
            kind: RemedyKind::MoveResources,
            of: link.then,
        }))
        .collect()
}
