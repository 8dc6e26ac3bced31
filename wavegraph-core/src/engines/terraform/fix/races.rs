//! Which block of a state is too early for which, behind each of its races.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventId, ObjectId, PhaseIndex};

use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::terraform::phases::state_of;
use crate::engines::terraform::{ItemId, State, Terraform};

/// One block must wait for another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Late {
    pub(super) user: ItemId,
    pub(super) maker: ItemId,
}

/// The state that a fault lies in, and the waits inside it that would mend the fault.
pub(super) fn behind<'a>(analysis: &'a Analysis, fault: &Fault) -> Option<(&'a State, Vec<Late>)> {
    let graph = analysis.graph();
    let terraform = analysis.engine::<Terraform>();
    let phase = state_of(graph, fault.phase?)?;
    let state = terraform.state(phase)?;
    let item_of = |object, inner| {
        let is_inside = state_of(graph, inner) == Some(phase);
        is_inside.then(|| item_of(analysis, &terraform.items_started, object, inner))?
    };
    let mut all = Vec::new();
    if fault.need_ids.is_empty() {
        let is_it = |maker| fault.need.as_deref() == Some(&state.outline.address(maker));
        for race in state.races().open.iter().filter(|it| it.span == fault.span) {
            let (user, maker) = (race.user, race.maker);
            all.extend(is_it(maker).then_some(Late { user, maker }));
        }
    }
    for &id in &fault.need_ids {
        let need = graph.need(id);
        let Some(user) = item_of(need.object, need.phase) else {
            continue;
        };
        let provisions = graph.provisions(need.resource).iter();
        let mut makers = provisions.filter_map(|it| item_of(it.object, graph.phase_of(it.event)));
        let maker = makers.find(|&maker| maker != user);
        all.extend(maker.map(|maker| Late { user, maker }));
    }
    Some((state, all))
}

/// The block that is a release's phase, or that applies an object.
fn item_of(
    analysis: &Analysis,
    started: &FxHashMap<EventId, ItemId>,
    object: Option<ObjectId>,
    phase: PhaseIndex,
) -> Option<ItemId> {
    let of_release = started.get(&analysis.graph().events(phase).started);
    let of_object = || {
        let step = analysis
            .assembly
            .step(analysis.assembly.object(object?).step);
        started.get(&step.events.started)
    };
    of_release.or_else(of_object).copied()
}
