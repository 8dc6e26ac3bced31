//! A step applies its objects kind by kind. Where an object is refused for want of a later one, a second
//! attempt succeeds. Without a second attempt, no timing helps.

use wavegraph_graph::events::{GateKind, Need, ObjectId, Provision};
use wavegraph_graph::{Attempts, ResourceKind};
use wavegraph_source::manifest::Delivery;

use super::describe;
use crate::engines::{Assembly, DiagnosticKind};

/// Gates each such provider on its user, which makes the need a cycle. Looks at the needs from `first_need` on.
pub(super) fn add_gates(assembly: &mut Assembly, first_need: usize) {
    // Whoever starts the first attempt can start a second.
    let by_hand = assembly.phases_with(DiagnosticKind::Manual);
    for id in assembly.graph.need_ids().skip(first_need) {
        let need = assembly.graph.need(id);
        let Some(user) = need.object.filter(|_| gets_one_chance(need)) else {
            continue;
        };
        let graph = &assembly.graph;
        let provisions = graph.provisions(need.resource);
        if need.holds != assembly.object(user).exists
            || by_hand.contains(&need.phase)
            || graph.resource(need.resource).kind() != ResourceKind::Object
            || graph.is_granted(need.resource)
            || !provisions
                .iter()
                .all(|given| comes_after(assembly, given, user))
        {
            continue;
        }
        let reason = format!(
            "applies {} first, by the order of kinds, and {}",
            describe(assembly.object(user)),
            need.retry_policy
        );
        let refused = need.holds;
        let provisions = provisions.to_vec();
        for given in provisions {
            assembly
                .graph
                .add_gate(refused, given.event, GateKind::Inside, &reason, given.span);
        }
    }
}

/// Attempts that each undo the one before are all first attempts.
fn gets_one_chance(need: &Need) -> bool {
    match need.attempts() {
        Attempts::Limited(..=1) => true,
        Attempts::Limited(_) | Attempts::Unlimited => need.retry_policy.starts_afresh(),
        _ => false,
    }
}

/// Whether the provision is an object that the user's own step applies later. Objects of one kind go in
/// at the same time.
fn comes_after(assembly: &Assembly, given: &Provision, user: ObjectId) -> bool {
    let Some(provider) = given.object.filter(|&provider| provider > user) else {
        return false;
    };
    let provider = assembly.object(provider);
    let user = assembly.object(user);
    provider.step == user.step
        && given.event == provider.exists
        && provider.exists != user.exists
        && provider.object.delivery != Delivery::RunTime
        && provider.object.kind() != user.object.kind()
}
