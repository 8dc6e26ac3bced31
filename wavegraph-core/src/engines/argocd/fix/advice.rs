//! The help of a finding, where Argo CD's fixes would do more than put two Applications in order.

use wavegraph_graph::Outcome;
use wavegraph_graph::events::{NeedId, Provision};

use super::annotations::{SKIP_DRY_RUN, title};
use super::constraints::{WaitKind, WaveConstraint};
use super::hierarchy::{Hierarchy, Orderability};
use crate::analysis::Analysis;
use crate::engines::argocd::{ArgoCd, HealthGate};

pub(super) fn advise(analysis: &Analysis, id: NeedId, given: &Provision) -> Option<String> {
    let graph = analysis.graph();
    let need = graph.need(id);
    let orderability = Hierarchy::of(analysis).orderability(id, given);
    if let Some(reason) = orderability.unfixable_reason() {
        return Some(reason.advice(analysis, need));
    }
    let Orderability::ByWaves { parent, constraint } = orderability else {
        return None;
    };
    let title = |id| title(&analysis.assembly.object(id).object);
    let (first, then) = (title(constraint.first), title(constraint.then));
    if constraint.needs_skip {
        let option = SKIP_DRY_RUN.entry;
        return Some(format!(
            "give {then} the sync option {option}, and a later wave than {first}"
        ));
    }
    let settings = analysis.engine::<ArgoCd>().settings.of(parent);
    if constraint.wait == WaitKind::UnderHealthCheck && !is_blocked(analysis, &constraint) {
        let waits = "so that waves wait for Applications";
        let also = match constraint.is_met() {
            true => String::new(),
            false => format!(", and give {then} a later wave than {first}"),
        };
        if settings.gate != HealthGate::Sound {
            return Some(format!(
                "give argocd-cm a health check that tests the sync status, {waits}{also}"
            ));
        }
        if settings.gate_is_late {
            return Some(format!("apply argocd-cm first, {waits}{also}"));
        }
    }
    // Between two Applications, the usual advice says as much.
    let is_own = need.phase == parent || constraint.wait == WaitKind::Always;
    (is_own && !constraint.is_met()).then(|| match constraint.strict {
        true => format!("give {first} an earlier wave than {then}"),
        false => format!("give {first} a wave no later than that of {then}"),
    })
}

fn is_blocked(analysis: &Analysis, constraint: &WaveConstraint) -> bool {
    analysis.waits().outcome(constraint.need) == Some(Outcome::Blocked)
}
