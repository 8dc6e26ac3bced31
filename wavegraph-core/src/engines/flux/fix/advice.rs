//! The help of a finding, where no `dependsOn` could put the user after its provider.

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{NeedId, PhaseIndex, Provision};

use super::edges::{may_depend_on, unit_and_ancestors};
use super::unit_of;
use crate::analysis::Analysis;

pub(super) fn advise(analysis: &Analysis, id: NeedId, given: &Provision) -> Option<String> {
    let graph = analysis.graph();
    let need = graph.need(id);
    let (user, provider) = (unit_of(analysis, need.phase)?, graph.phase_of(given.event));
    let name = user.name();
    if graph.is_within(provider, need.phase) {
        let can_move = user.kind == PhaseKind::Kustomization && provider != need.phase;
        return (can_move && need.object.is_some()).then(|| {
            format!("move what needs it to a new Kustomization, which depends on {name}")
        });
    }
    let is_beside = unit_of(analysis, provider).is_some() && !graph.is_within(need.phase, provider);
    (is_beside && !can_depend(analysis, need.phase, provider)).then(|| {
        let other = analysis.name_beside(provider, need.phase);
        format!("apply {name} from a Kustomization of its own, which waits for {other}")
    })
}

/// Whether Flux has a `dependsOn` between the two, or between units that each create just one of them.
pub(super) fn can_depend(analysis: &Analysis, user: PhaseIndex, provider: PhaseIndex) -> bool {
    let apart_from = |phase, other| {
        let lineage = unit_and_ancestors(analysis, phase);
        lineage.filter(move |it| !analysis.graph().is_within(other, it.phase))
    };
    apart_from(provider, user)
        .any(|target| apart_from(user, provider).any(|waiter| may_depend_on(waiter, target)))
}
