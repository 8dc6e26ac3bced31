//! Why was this not reported? The assumptions that verdicts rest on, and what was never read.

use rustc_hash::FxHashSet;

use super::Waits;
use crate::events::{self, NeedId};
use crate::verdicts::NeedStatus;
use crate::{Assumption, AssumptionKind, Attempts, BlindSpot, Locate, Location, Span};

impl Waits<'_> {
    /// One for each phase, resource and kind of assumption, in the order of the phases.
    pub fn assumptions(self, locate: Locate<'_>) -> Vec<Assumption> {
        let graph = self.graph;
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for (id, assumption) in self.assumed_of_needs() {
            let need = graph.need(id);
            if seen.insert((need.phase, need.resource, assumption.kind)) {
                let span = assumption.span.or(need.span);
                found.push((
                    need.phase,
                    Some(graph.resource(need.resource)),
                    events::Assumption { span, ..assumption },
                ));
            }
        }
        found.extend(
            graph
                .doubts
                .iter()
                .map(|(phase, doubt)| (*phase, None, doubt.clone())),
        );
        found.sort_by_key(|&(phase, resource, _)| (phase, resource));
        found
            .into_iter()
            .map(|(phase, resource, assumption)| Assumption {
                kind: assumption.kind,
                phase: graph.phase(phase).id.clone(),
                need: resource.map(ToString::to_string),
                reason: assumption.reason.to_string(),
                location: locate(assumption.span, phase),
            })
            .collect()
    }

    fn assumed_of_needs(self) -> Vec<(NeedId, events::Assumption)> {
        let graph = self.graph;
        let mut assumed = Vec::new();
        let mut in_order = Vec::new();
        let mut reported = FxHashSet::default();
        for (id, need) in graph.need_ids().zip(graph.needs()) {
            let supply = &graph.resources[need.resource.index()];
            assumed.extend(
                supply
                    .grant
                    .as_ref()
                    .or(supply.guess.as_ref())
                    .map(|it| (id, it.clone())),
            );
            if self.outcome(id).is_some() {
                reported.insert((need.phase, need.resource));
            } else if self.status(id) == NeedStatus::Safe && need.attempts() == Attempts::InOrder {
                in_order.push(id);
            }
        }
        // An excuse counts only where it is all that stands between a need and a finding.
        in_order.retain(|&id| !reported.contains(&(graph.need(id).phase, graph.need(id).resource)));
        let enforced = self.verdicts().provided_first(graph, &in_order);
        for (id, _) in in_order
            .into_iter()
            .zip(enforced)
            .filter(|&(_, is_enforced)| !is_enforced)
        {
            let need = graph.need(id);
            let by_policy = || {
                events::Assumption::new(
                    AssumptionKind::Excused,
                    need.retry_policy.to_string(),
                    Span::NONE,
                )
            };
            assumed.push((id, need.excuse.clone().unwrap_or_else(by_policy)));
        }
        assumed
    }

    /// One for each phase and reason, in that order.
    pub fn blind_spots(self, locate: Locate<'_>) -> Vec<BlindSpot> {
        let mut unread: Vec<_> = self.graph.unread.iter().collect();
        unread.sort_by_key(|it| (it.phase, &it.reason));
        unread.dedup_by_key(|it| (it.phase, &it.reason));
        unread
            .into_iter()
            .map(|it| BlindSpot {
                phase: self.graph.phase(it.phase).id.clone(),
                reason: it.reason.clone(),
                location: locate(it.span, it.phase).unwrap_or_else(|| Location::new(".", 1, 1)),
            })
            .collect()
    }
}
