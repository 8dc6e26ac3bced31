//! What a plan does not know of the order of Terraform states.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use wavegraph_graph::text::{Names, counted, plain};
use wavegraph_graph::{Assumption, AssumptionKind, BlindSpot, PhaseKind, Plan};

use super::wrapped;

/// How many lines each list has at most.
const LISTED: usize = 8;

const SHARED_WAVE: &str = "States share a wave when no link between them was found, which does not show that there is none.\n\
    `order` in wavegraph.yaml corrects the plan.";

pub(crate) struct Doubts<'a> {
    pub(crate) assumptions: &'a [Assumption],
    /// The reasons of the blind spots that are links which lead to no known state.
    pub(crate) unresolved: FxHashSet<&'a str>,
}

impl Doubts<'_> {
    /// Paragraphs for the plan's text.
    pub(super) fn sections(&self, plan: &Plan, names: &Names) -> Vec<String> {
        let states = plan.phases.iter();
        let states = states.filter(|it| it.kind == PhaseKind::TerraformState);
        let states: FxHashSet<&String> = states.map(|it| &it.id).collect();
        if states.len() < 2 {
            return Vec::new();
        }
        let spots = plan.blind_spots.iter();
        let (unresolved, unread): (Vec<_>, Vec<_>) = spots
            .filter(|it| states.contains(&it.phase))
            .partition(|it| self.unresolved.contains(it.reason.as_str()));
        let mut guesses = Vec::new();
        for guess in self.assumptions {
            if guess.kind == AssumptionKind::GuessedProvider && states.contains(&guess.phase) {
                let need = plain(guess.need.as_deref().unwrap_or_default());
                let (state, reason) = (names.get(&guess.phase), plain(&guess.reason));
                guesses.push(format!("{state} needs {need}: {reason}"));
            }
        }
        let mut sections = Vec::new();
        sections.extend(list("Order that is guessed", guesses));
        let title = "Links that could not be resolved, so these states may belong later";
        sections.extend(list(title, by_reason(&unresolved, names)));
        let title = "Not read, so further links may be hidden";
        sections.extend(list(title, by_reason(&unread, names)));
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

/// A line for each reason, those that concern the most states first.
fn by_reason(spots: &[&BlindSpot], names: &Names) -> Vec<String> {
    let mut groups = IndexMap::<&str, Vec<&BlindSpot>>::new();
    for &spot in spots {
        groups.entry(&spot.reason).or_default().push(spot);
    }
    groups.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let line = |group: Vec<&BlindSpot>| {
        let first = group[0];
        let others = match group.len() - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other")),
        };
        let cause = plain(&format!("{} ({})", first.reason, first.location));
        format!("{}{others}: {cause}", names.get(&first.phase))
    };
    groups.into_values().map(line).collect()
}

fn list(title: &str, mut lines: Vec<String>) -> Option<String> {
    if lines.len() > LISTED {
        let more = lines.len() - LISTED;
        lines.truncate(LISTED);
        lines.push(format!("and {more} more; `wavegraph check -v` lists them"));
    }
    (!lines.is_empty()).then(|| format!("{title}:\n  {}", lines.join("\n  ")))
}
