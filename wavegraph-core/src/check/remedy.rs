//! What to do about a provider that may come too late. A wait is advised only where it can end.

use wavegraph_graph::events::{GateKind, Need, NeedId, PhaseIndex, Provision};
use wavegraph_graph::verdicts::Cycle;
use wavegraph_graph::{Outcome, ResourceKind};

use super::swap;
use crate::analysis::Analysis;

pub(super) const EXEMPT_THE_BACKEND: &str =
    "exempt the backend's own pods, with the webhook's namespaceSelector or objectSelector";

const MOVE_A_PART: &str = "move what one of them needs to a phase of its own";

/// A need, and the provision that nothing puts before it.
pub(super) struct Late<'a> {
    pub(super) id: NeedId,
    pub(super) need: &'a Need,
    pub(super) given: &'a Provision,
    pub(super) outcome: Outcome,
    pub(super) cycle: Option<&'a Cycle>,
}

impl Late<'_> {
    /// `help_inside` is the rule's advice for a phase that needs something of its own.
    pub(super) fn remedy(&self, analysis: &Analysis, help_inside: &str) -> String {
        let graph = analysis.graph();
        let (user, provider) = (self.need.phase, graph.phase_of(self.given.event));
        let (name, other) = (analysis.name(user), analysis.name_beside(provider, user));
        let kind = graph.resource(self.need.resource).kind();
        if kind == ResourceKind::Webhook
            && self.need.object.is_some()
            && self.need.object == self.given.object
        {
            return EXEMPT_THE_BACKEND.into();
        }
        if kind == ResourceKind::State {
            return self.engines_own(analysis).unwrap_or(help_inside).into();
        }
        if self.is_looked_for_too_soon(analysis, provider) {
            return format!(
                "install it before {name} starts, since {other} comes only after {name}"
            );
        }
        if let Some(help) = self.inside_one_root(analysis, provider) {
            return help.into();
        }
        // What heals needs no remedy, and is too common to search for each.
        let obstacle = (self.outcome < Outcome::Heals && provider != user)
            .then(|| swap::obstacle(analysis, provider, user))
            .flatten();
        if let (Some(help), None) = (self.engines_own(analysis), obstacle) {
            return help.into();
        }
        let within = |inner, outer| graph.is_within(inner, outer);
        if !within(provider, user)
            && !within(user, provider)
            && let Some(help) = self.where_no_order_works(analysis, provider, obstacle)
        {
            return help;
        }
        if let Some(help) = self.as_fixes_would(analysis) {
            help
        } else if within(provider, user) {
            self.way_around_kind_check(analysis, provider)
                .unwrap_or(help_inside)
                .into()
        } else if within(user, provider) && self.cycle.is_none() {
            format!("provide it from a phase that {other} waits for, since {other} creates {name}")
        } else if within(user, provider) {
            format!("have {other} provide it before it creates {name}")
        } else if self.cycle.is_some() {
            format!("change the order so that {other} comes before {name}")
        } else {
            format!("make {name} wait for {other}")
        }
    }

    /// For two phases of which neither creates the other, if the provider cannot simply go first.
    fn where_no_order_works(
        &self,
        analysis: &Analysis,
        provider: PhaseIndex,
        obstacle: Option<&Need>,
    ) -> Option<String> {
        let user = self.need.phase;
        let (name, other) = (analysis.name(user), analysis.name_beside(provider, user));
        if self.cycle.is_some_and(|cycle| cycle.needs.len() > 1) {
            return Some(format!("no order works, so {MOVE_A_PART}"));
        }
        if let Some(obstacle) = obstacle {
            let why = swap::clause(analysis, obstacle, provider, user);
            return Some(format!("no order works, since {why}: {MOVE_A_PART}"));
        }
        let cycle = self.cycle?;
        if swap::crosses_handover(analysis, cycle) {
            Some(format!(
                "provide it before the engine starts, or leave what needs it to the engine, since {other} cannot run earlier"
            ))
        } else if swap::has_gate(analysis, cycle, GateKind::Declared) {
            // A declared wait may stand for a need that no file shows, so fixes and plans keep it.
            Some(format!(
                "change the order so that {other} comes before {name}; or, if {other} must wait for {name}, \
                 move the part that is needed, or what needs it, to a phase of its own"
            ))
        } else if [user, provider]
            .iter()
            .all(|&it| swap::is_pinned(analysis, it))
        {
            Some(format!("the waves of both are pinned, so {MOVE_A_PART}"))
        } else {
            None
        }
    }

    /// What the fixes of the user's engine would do, or leave to a person.
    fn as_fixes_would(&self, analysis: &Analysis) -> Option<String> {
        let fixes = analysis.engines.maker(self.need.phase)?.fixes()?;
        (fixes.advise)(analysis, self.id, self.given)
    }

    /// The one advice that the user's engine has for all its faults of order.
    fn engines_own(&self, analysis: &Analysis) -> Option<&'static str> {
        analysis.engines.maker(self.need.phase)?.about().order_help
    }

    fn inside_one_root(&self, analysis: &Analysis, provider: PhaseIndex) -> Option<&'static str> {
        let root = |phase| analysis.graph().lineage(phase).last();
        if self.outcome != Outcome::Race || root(provider) != root(self.need.phase) {
            return None;
        }
        let help = |phase| analysis.engines.maker(phase)?.about().race_help;
        help(provider).and(help(self.need.phase))
    }

    /// A controller that goes on without a kind closes no cycle, even if the kind's provider waits for it.
    fn is_looked_for_too_soon(&self, analysis: &Analysis, provider: PhaseIndex) -> bool {
        let is_controller = self
            .need
            .object
            .is_some_and(|it| analysis.assembly.object(it).ready == self.need.holds);
        self.outcome == Outcome::Silent
            && is_controller
            && !is_fixable(analysis, self.need.phase)
            && analysis
                .waits()
                .enforced_before(provider)
                .contains(&self.need.phase)
    }

    /// The engine's way to apply a kind that its own phase installs as it runs.
    fn way_around_kind_check(
        &self,
        analysis: &Analysis,
        provider: PhaseIndex,
    ) -> Option<&'static str> {
        let placed = analysis.assembly.object(self.need.object?);
        let check = analysis
            .assembly
            .step(placed.step)
            .rules
            .kind_check
            .as_ref()?;
        check
            .way_around
            .filter(|_| check.holds == self.need.holds && provider == self.need.phase)
    }
}

/// Whether some engine's fixes can order the phase, or one that creates it.
fn is_fixable(analysis: &Analysis, phase: PhaseIndex) -> bool {
    let graph = analysis.graph();
    analysis.engines.fixes().any(|fixes| {
        let is_ordered = |phase| fixes.orders.contains(&graph.phase(phase).kind);
        graph.lineage(phase).any(is_ordered)
    })
}
