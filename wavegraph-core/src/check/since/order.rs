//! How a change moves phases in the order that the engines enforce.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::events::{GateKind, PhaseIndex};
use wavegraph_graph::text::listed;

use crate::analysis::Analysis;

/// What changed about some phases, in words such as "round 3, wave 1". None is a phase that is absent.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub(crate) before: Option<String>,
    pub(crate) now: Option<String>,
    /// Nothing about the phases themselves changed; they follow others.
    is_knock_on: bool,
}

#[derive(Default)]
pub(crate) struct Shifted {
    pub(crate) names: IndexSet<String>,
    pub(crate) environments: BTreeSet<String>,
}

/// The phases that the change itself moved come first.
#[derive(Default)]
pub(crate) struct OrderChange(pub(crate) IndexMap<Shift, Shifted>);

/// Where a phase stands.
struct Position<'a> {
    phase: PhaseIndex,
    round: usize,
    wave: Option<i64>,
    /// The names of the phases that it is declared to follow.
    after: BTreeSet<&'a str>,
}

impl OrderChange {
    pub(crate) fn add(&mut self, now: &Analysis, before: &Analysis) {
        let (new, old) = (positions(now), positions(before));
        for (id, position) in &new {
            if let Some(shift) = shift(old.get(id), Some(position)) {
                self.record(shift, now, position.phase);
            }
        }
        for (_, position) in old.iter().filter(|(id, _)| !new.contains_key(*id)) {
            if let Some(shift) = shift(Some(position), None) {
                self.record(shift, before, position.phase);
            }
        }
        self.0.sort_by_key(|shift, _| shift.is_knock_on);
    }

    fn record(&mut self, shift: Shift, analysis: &Analysis, phase: PhaseIndex) {
        let shifted = self.0.entry(shift).or_default();
        shifted.names.insert(analysis.spoken_name(phase));
        shifted
            .environments
            .extend(analysis.environments_of(Some(phase)));
    }
}

/// By the id of each phase.
fn positions(analysis: &Analysis) -> IndexMap<&str, Position<'_>> {
    let graph = analysis.graph();
    let rounds = analysis.waits().rounds(&analysis.waits().links());
    let mut after = vec![BTreeSet::new(); rounds.len()];
    for gate in graph
        .gates()
        .iter()
        .filter(|it| it.kind == GateKind::Declared)
    {
        let first = analysis.name(graph.phase_of(gate.before));
        after[graph.phase_of(gate.after).index()].insert(first);
    }
    let mut positions = IndexMap::new();
    for phase in analysis.own_phases() {
        let position = Position {
            phase,
            round: rounds[phase.index()] + 1,
            wave: graph.phase(phase).wave,
            after: std::mem::take(&mut after[phase.index()]),
        };
        positions.insert(graph.phase(phase).id.as_str(), position);
    }
    positions
}

/// Nothing if the phase stands where it stood.
fn shift(before: Option<&Position<'_>>, now: Option<&Position<'_>>) -> Option<Shift> {
    let shift = Shift {
        before: before.map(|it| it.described_beside(now)),
        now: now.map(|it| it.described_beside(before)),
        is_knock_on: before
            .zip(now)
            .is_some_and(|(was, is)| (was.wave, &was.after) == (is.wave, &is.after)),
    };
    (shift.before != shift.now).then_some(shift)
}

impl Position<'_> {
    /// Its round, and whatever else sets it apart from its position in the other revision.
    fn described_beside(&self, other: Option<&Position<'_>>) -> String {
        let mut text = format!("round {}", self.round);
        let Some(other) = other else {
            return text;
        };
        if self.wave != other.wave {
            text += &format!(", wave {}", self.wave.unwrap_or_default());
        }
        let own = listed(self.after.difference(&other.after));
        if !own.is_empty() {
            text += &format!(", after {own}");
        }
        text
    }
}
