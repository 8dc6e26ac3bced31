//! Which phases a teardown deletes, and which objects it leaves because their owners ask for that.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ObjectId, PhaseIndex};

use super::foundations::Foundations;
use super::protection;
use super::sweep::Sweep;
use crate::runbook::Means;
use crate::runbook::context::RunbookContext;

pub(super) struct Scope<'a> {
    context: &'a RunbookContext<'a>,
    pub(super) foundations: Foundations,
    /// Phases whose own object, or that of an ancestor, is marked to stay.
    spared: FxHashSet<PhaseIndex>,
    /// What deleting the other phases takes, in no order.
    doomed: Sweep<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(context: &'a RunbookContext<'a>) -> Scope<'a> {
        let graph = context.graph;
        let assembly = &context.analysis.assembly;
        let foundations = Foundations::find(context);
        let is_marked = |phase: PhaseIndex| {
            let creator = assembly.creator(phase).map(|id| assembly.object(id));
            !foundations.is_kept(phase)
                && creator.is_some_and(|placed| protection::fate(context, placed).is_marked)
        };
        let spared = graph
            .phase_ids()
            .filter(|&phase| graph.lineage(phase).any(is_marked))
            .collect();
        let mut scope = Scope {
            context,
            foundations,
            spared,
            doomed: Sweep::new(context),
        };
        // A mark does not save a phase whose namespace goes, and that phase may take more namespaces.
        loop {
            for phase in graph.phase_ids() {
                if scope.goes(phase) {
                    scope.doomed.empty(phase, phase);
                }
            }
            let is_lost = |phase: PhaseIndex| match assembly.creator(phase) {
                Some(id) => scope.doomed.deletion(id).is_some(),
                None => graph
                    .phase(phase)
                    .parent
                    .is_some_and(|parent| !scope.spared.contains(&parent)),
            };
            let lost: FxHashSet<_> = scope
                .spared
                .iter()
                .copied()
                .filter(|&phase| is_lost(phase))
                .collect();
            if lost.is_empty() {
                return scope;
            }
            scope.spared.retain(|phase| !lost.contains(phase));
        }
    }

    /// Whether some step deletes what the phase applied.
    pub(super) fn goes(&self, phase: PhaseIndex) -> bool {
        match self.context.undoing(phase).means {
            Means::Nothing => false,
            Means::Command => !self.foundations.is_kept(phase) && !self.is_spared(phase),
            Means::AllOrNothing { is_destroyed, .. } => is_destroyed,
        }
    }

    /// The phase whose step deletes this one, most often itself.
    pub(super) fn deleted_with(&self, phase: PhaseIndex) -> PhaseIndex {
        match self.context.undoing(phase).means {
            Means::AllOrNothing { whole, .. } => whole,
            Means::Nothing | Means::Command => phase,
        }
    }

    pub(super) fn is_spared(&self, phase: PhaseIndex) -> bool {
        self.spared.contains(&phase)
    }

    /// Whether its owner wants the object to stay.
    pub(super) fn is_protected(&self, object: ObjectId) -> bool {
        let placed = self.context.analysis.assembly.object(object);
        let is_excluded = matches!(
            self.context.undoing(placed.phase).means,
            Means::AllOrNothing {
                is_destroyed: false,
                ..
            }
        );
        self.is_spared(placed.phase)
            || is_excluded
            || protection::is_protected(self.context, placed)
    }

    /// Whether it is protected, and neither its namespace nor its CRD takes it. No command may delete it.
    pub(super) fn must_stay(&self, object: ObjectId) -> bool {
        self.is_protected(object) && self.doomed.deletion(object).is_none()
    }
}
