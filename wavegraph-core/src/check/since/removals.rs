//! Needs whose provider a change has removed.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{NeedId, PhaseIndex, Provision, ResourceId};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Attempts, BlindSpot, Location, Outcome, ResourceKind};

use super::spot_identity;
use crate::analysis::Analysis;
use crate::check::rules::removed_provider::RULE;
use crate::check::{Confidence, Fault};

/// What a change took away.
#[derive(Clone, Debug)]
pub(crate) struct Removal {
    /// The name of the phase that is gone, or that no longer provides.
    pub(crate) provider: String,
    /// Its line in the earlier revision.
    pub(crate) was_at: Location,
}

/// One fault for each phase of `now` and resource that only `before` provides.
pub(super) fn faults(now: &Analysis, before: &Analysis) -> Vec<Fault> {
    let graph = now.graph();
    let mut unmet: IndexMap<(PhaseIndex, ResourceId), Vec<NeedId>> = IndexMap::new();
    for id in graph.need_ids().filter(|&id| is_left_waiting(now, id)) {
        let need = graph.need(id);
        unmet
            .entry((need.phase, need.resource))
            .or_default()
            .push(id);
    }
    let revisions = Revisions::new(now, before);
    let faults = unmet.into_values().map(|needs| revisions.fault(needs));
    faults.flatten().collect()
}

fn is_left_waiting(analysis: &Analysis, id: NeedId) -> bool {
    let need = analysis.graph().need(id);
    // Without its controller a custom resource does nothing. Other implied needs are only read off names.
    let is_controller = analysis.graph().resource(need.resource).kind() == ResourceKind::Controller;
    analysis.verdicts().status(id) == NeedStatus::Unprovided
        && (!need.implied || is_controller)
        && need.attempts() != Attempts::GoesOn
        // In a closed world, another rule reports it.
        && analysis.waits().outcome(id).is_none()
}

struct Revisions<'a> {
    now: &'a Analysis,
    before: &'a Analysis,
    /// The resources of `before`, by the name of their cluster and their text.
    earlier: FxHashMap<(Option<&'a str>, String), ResourceId>,
    /// The phases of `now` that hide something which `before` did not.
    newly_unseen: FxHashSet<PhaseIndex>,
    /// The phases of `now` that cannot be built.
    failed: FxHashSet<PhaseIndex>,
}

impl<'a> Revisions<'a> {
    fn new(now: &'a Analysis, before: &'a Analysis) -> Revisions<'a> {
        let known = FxHashSet::from_iter(before.blind_spots().iter().map(spot_identity));
        let is_new = |spot: &BlindSpot| !known.contains(&spot_identity(spot));
        let mut newly_unseen = FxHashSet::default();
        for spot in now.blind_spots().into_iter().filter(is_new) {
            newly_unseen.extend(now.graph().phase_with_id(&spot.phase));
        }
        let resources = before.graph().resource_ids();
        Revisions {
            now,
            before,
            earlier: resources.map(|id| (address(before, id), id)).collect(),
            newly_unseen,
            failed: now.assembly.failed_builds(),
        }
    }

    /// `needs` are those of one phase for one resource.
    fn fault(&self, needs: Vec<NeedId>) -> Option<Fault> {
        let (now, before) = (self.now, self.before);
        let need = now.graph().need(needs[0]);
        let earlier = *self.earlier.get(&address(now, need.resource))?;
        let given = before.graph().provisions(earlier).first()?;
        let provider = before.graph().phase_of(given.event);
        if self.may_be_unseen(need.resource, provider) || self.is_reported_already(provider) {
            return None;
        }
        let (removal, is_gone) = self.removal(provider, given);
        let (name, resource) = (&removal.provider, now.graph().resource(need.resource));
        let (loss, remedy) = match is_gone {
            true => (format!("removes {name}, which provided it"), "put back"),
            false => (format!("keeps {name} from providing it"), "restore it in"),
        };
        let user = now.spoken_name(need.phase);
        let message = format!("{user} needs {resource}, and this change {loss}");
        let mut fault = Fault::new(Outcome::Blocked, need.phase, message, need.span)
            .need(resource)
            .label("needed here")
            .note("a cluster that runs may keep it, but nothing would make it on a cold start")
            .help(format!(
                "{remedy} {name}, or remove what needs it; if it now comes from outside, list it \
                 under `present` in wavegraph.yaml"
            ));
        if let Some(guess) = before.graph().guess(earlier) {
            fault.confidence = Confidence::Likely;
            fault = fault.note(format!("likely, not certain: {}", guess.reason));
        }
        Some(Fault {
            rule: RULE.id,
            need_ids: needs,
            removal: Some(removal),
            ..fault
        })
    }

    /// The outermost phase that went with `provider`, and true; or else `provider`, and false.
    fn removal(&self, provider: PhaseIndex, given: &Provision) -> (Removal, bool) {
        let graph = self.before.graph();
        let gone = self.gone_with(provider).last();
        let phase = gone.unwrap_or(provider);
        let span = gone.map_or(given.span, |it| graph.phase(it).span);
        let span = self.before.local_span(span, Some(phase));
        let removal = Removal {
            provider: graph.phase(phase).name.clone(),
            was_at: self.before.location(span, Some(phase)),
        };
        (removal, gone.is_some())
    }

    /// A phase of `before` and its creators, as far up as `now` lacks them.
    fn gone_with(&self, phase: PhaseIndex) -> impl Iterator<Item = PhaseIndex> {
        let lineage = self.before.graph().lineage(phase);
        lineage.take_while(|&it| self.successor(it).is_none())
    }

    /// The phases of `now` for a phase of `before` and its creators.
    fn remaining_of(&self, phase: PhaseIndex) -> impl Iterator<Item = PhaseIndex> {
        let lineage = self.before.graph().lineage(phase);
        lineage.filter_map(|it| self.successor(it))
    }

    fn successor(&self, earlier: PhaseIndex) -> Option<PhaseIndex> {
        let id = &self.before.graph().phase(earlier).id;
        self.now.graph().phase_with_id(id)
    }

    /// Whether the resource may still be made, in something that the change has put out of sight.
    fn may_be_unseen(&self, resource: ResourceId, provider: PhaseIndex) -> bool {
        let graph = self.now.graph();
        let is_beside =
            |&phase: &PhaseIndex| graph.phase(phase).cluster == graph.cluster_of(resource);
        let mut above = self.remaining_of(provider);
        self.newly_unseen.iter().any(is_beside) || above.any(|it| self.newly_unseen.contains(&it))
    }

    /// Whether another finding has the same cause: the provider or a creator of it can no longer be
    /// built, or something still names it as a dependency.
    fn is_reported_already(&self, provider: PhaseIndex) -> bool {
        let graph = self.before.graph();
        let mut above = self.remaining_of(provider);
        let gone = Vec::from_iter(self.gone_with(provider).map(|it| &graph.phase(it).id));
        let names_it = |fault: &Fault| {
            let need = fault
                .need
                .as_ref()
                .filter(|_| fault.outcome == Outcome::Blocked);
            need.is_some_and(|need| gone.iter().any(|id| id.ends_with(need)))
        };
        above.any(|it| self.failed.contains(&it)) || self.now.faults.iter().any(names_it)
    }
}

/// What identifies a resource in any revision.
fn address(analysis: &Analysis, id: ResourceId) -> (Option<&str>, String) {
    let graph = analysis.graph();
    let cluster = graph.cluster_of(id).map(|it| graph.cluster_name(it));
    (cluster, graph.resource(id).to_string())
}
