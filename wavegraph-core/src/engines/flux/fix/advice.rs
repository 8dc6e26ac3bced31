//! The help of a finding, where no `dependsOn` could put the user after its provider.

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{NeedId, Provision};

use super::edges::{may_depend_on, unit_and_ancestors};
use super::unit_of;
use crate::analysis::Analysis;
use crate::engines::flux::Unit;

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
    let can_wait_for = |target: &Unit| {
        let mut waiters = unit_and_ancestors(analysis, need.phase);
        let is_apart = |it: &Unit| !graph.is_within(provider, it.phase);
        waiters.any(|waiter| is_apart(waiter) && may_depend_on(waiter, target))
    };
    let targets = unit_and_ancestors(analysis, provider);
    let mut targets = targets.filter(|it| !graph.is_within(need.phase, it.phase));
    let is_unit = unit_of(analysis, provider).is_some();
    let is_beside = is_unit && !graph.is_within(need.phase, provider);
    (is_beside && !targets.any(can_wait_for)).then(|| {
        let other = analysis.name_beside(provider, need.phase);
        format!("apply {name} from a Kustomization of its own, which waits for {other}")
    })
}
