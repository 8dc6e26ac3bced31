//! What a plan does not know of the order of Terraform states.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use wavegraph_graph::text::{Names, counted, plain};
use wavegraph_graph::{Assumption, AssumptionKind, BlindSpot, Location, Plan};

use super::{section, shortened, wrapped};

const SHARED_WAVE: &str = "States share a wave when no link between them was found, which does not show that there is none.\n\
    `order` in wavegraph.yaml corrects the plan.";

#[derive(Default)]
pub(crate) struct Doubts<'a> {
    /// The ids of the states.
    pub(crate) states: FxHashSet<&'a String>,
    pub(crate) assumptions: &'a [Assumption],
    /// The reasons of the blind spots that are links which lead to no known state.
    pub(crate) unresolved: FxHashSet<&'a str>,
}

impl Doubts<'_> {
    /// Paragraphs for the plan's text.
    pub(super) fn sections(&self, plan: &Plan, names: &Names) -> Vec<String> {
        let states = &self.states;
        if states.len() < 2 {
            return Vec::new();
        }
        let guesses = self.assumptions.iter();
        let guesses = guesses.filter(|it| it.kind == AssumptionKind::GuessedProvider);
        let (unresolved, unread): (Vec<_>, Vec<_>) = plan
            .blind_spots
            .iter()
            .map(Doubt::of_blind_spot)
            .partition(|it| self.unresolved.contains(it.reason));
        let lists = [
            (
                "Order that is guessed",
                guesses.map(Doubt::of_guess).collect(),
            ),
            (
                "Links that could not be resolved, so these states may belong later",
                unresolved,
            ),
            ("Not read, so further links may be hidden", unread),
        ];
        let mut sections = Vec::new();
        for (title, mut doubts) in lists {
            doubts.retain(|it| states.contains(it.phase));
            doubts.sort_by_key(|it| it.phase);
            let lines = shortened(by_reason(doubts, names), "wavegraph check -v");
            sections.extend(section(title, lines));
        }
        if !plan.unlinked.is_empty() {
            let unlinked = wrapped("  ", plan.unlinked.iter().map(|id| names.get(id)));
            sections.push(format!(
                "These states are in wave 1 only because nothing is known of their order:\n{unlinked}"
            ));
        }
        let has_two = |wave: &Vec<String>| wave.iter().filter(|id| states.contains(id)).count() > 1;
        if plan.waves.iter().any(has_two) {
            sections.push(SHARED_WAVE.to_owned());
        }
        sections
    }
}

struct Doubt<'a> {
    phase: &'a String,
    reason: &'a str,
    location: Option<&'a Location>,
}

impl Doubt<'_> {
    fn of_blind_spot(spot: &BlindSpot) -> Doubt<'_> {
        Doubt {
            phase: &spot.phase,
            reason: &spot.reason,
            location: Some(&spot.location),
        }
    }

    fn of_guess(guess: &Assumption) -> Doubt<'_> {
        Doubt {
            phase: &guess.phase,
            reason: &guess.reason,
            location: guess.location.as_ref(),
        }
    }
}

/// A line for each reason, those that concern the most states first.
fn by_reason(doubts: Vec<Doubt>, names: &Names) -> Vec<String> {
    let mut groups = IndexMap::<&str, Vec<Doubt>>::new();
    for doubt in doubts {
        let group = groups.entry(doubt.reason).or_default();
        if group.last().is_none_or(|it| it.phase != doubt.phase) {
            group.push(doubt);
        }
    }
    groups.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let line = |group: Vec<Doubt>| {
        let first = &group[0];
        let others = match group.len() - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other")),
        };
        let place = first.location.map(|it| format!(" ({it})"));
        let cause = plain(&format!("{}{}", first.reason, place.unwrap_or_default()));
        format!("{}{others}: {cause}", names.get(first.phase))
    };
    groups.into_values().map(line).collect()
}
