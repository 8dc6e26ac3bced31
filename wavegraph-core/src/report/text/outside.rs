//! What a verdict takes from outside the files: prerequisites, people, what is unread, and assumptions.

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::text::escape::one_line;
use wavegraph_graph::text::{counted, listed, place};
use wavegraph_graph::{Assumption, BlindSpot, Outcome};

use crate::check::{Prerequisite, PrerequisiteClass};
use crate::report::account::Account;
use crate::report::verdict::agreeing;

/// The most lines of one list, by default.
const MOST_LINES: usize = 6;

/// By default, what looks like a mistake has a line of its own, and so has all that a change brings.
pub(super) fn prerequisite_lines(account: &Account<'_>, verbose: bool) -> String {
    let mut shown = account.prerequisites.clone();
    shown.sort_by_key(|it| it.class);
    let is_compared = account.summary.since.is_some();
    let new = if is_compared { "new " } else { "" };
    let line = |it: &&Prerequisite| {
        let sentence = account.prerequisite_sentence(it);
        one_line(&format!("{new}prerequisite[{}]: {sentence}", it.class)) + "\n"
    };
    if verbose {
        return shown.iter().map(line).collect();
    }
    shown.retain(|it| is_compared || it.class == PrerequisiteClass::Suspect);
    let (count, mut hints) = (shown.len(), IndexSet::new());
    shown.retain(|it| it.hint.is_none() || hints.insert(&it.hint));
    shown.truncate(MOST_LINES);
    let mut text: String = shown.iter().map(line).collect();
    if count > shown.len() {
        let class = if is_compared { "" } else { "[suspect]" };
        text += &format!(
            "{new}prerequisite{class}: and {} more\n",
            count - shown.len()
        );
    }
    text
}

pub(super) fn blind_spot_lines(account: &Account<'_>, verbose: bool) -> String {
    let (new, most) = match (account.summary.since, verbose) {
        (None, false) => return String::new(),
        (None, true) => ("", usize::MAX),
        (Some(_), false) => ("new ", MOST_LINES),
        (Some(_), true) => ("new ", usize::MAX),
    };
    let line = |spot: &&BlindSpot| {
        let (name, reason) = (account.summary.name(&spot.phase), &spot.reason);
        one_line(&format!(
            "{new}blind spot: {name}: {reason} ({})",
            spot.location
        )) + "\n"
    };
    let mut text: String = account.blind_spots.iter().take(most).map(line).collect();
    if account.blind_spots.len() > most {
        text += &format!(
            "{new}blind spot: and {} more\n",
            account.blind_spots.len() - most
        );
    }
    text
}

/// What a cold start takes besides the repository, and what the verdict could not see, in a line each.
pub(super) fn digest(account: &Account<'_>) -> String {
    let lines = [in_hand(account), by_hand(account), unread(account)];
    lines
        .iter()
        .flatten()
        .map(|it| one_line(it) + "\n")
        .collect()
}

fn in_hand(account: &Account<'_>) -> Option<String> {
    let mut needed = account.prerequisites.clone();
    needed.retain(|it| it.class == PrerequisiteClass::InHand);
    let what = match needed.as_slice() {
        [] => return None,
        [only] => account.prerequisite_sentence(only),
        several => listed(several.iter().map(|it| &it.need)),
    };
    Some(format!("Have in hand: {what}."))
}

fn by_hand(account: &Account<'_>) -> Option<String> {
    let findings = account.summary.entries.iter().map(|entry| entry.finding);
    let manual = findings.filter(|it| it.outcome == Outcome::Manual);
    let phases: IndexSet<&str> = manual.filter_map(|it| it.phase.as_deref()).collect();
    let names = listed(phases.iter().map(|id| account.summary.name(id)));
    (!names.is_empty()).then(|| format!("Needs a person, for a sync or an approval: {names}."))
}

fn unread(account: &Account<'_>) -> Option<String> {
    let names = listed(
        account
            .blind_spots
            .iter()
            .map(|it| account.summary.name(&it.phase)),
    );
    let all = account.prerequisites.iter();
    let needs = match all
        .filter(|it| it.class == PrerequisiteClass::Unread)
        .count()
    {
        0 => String::new(),
        count => format!(
            " {} {} taken to come from what is unread.",
            counted(count, "need"),
            agreeing(count, "is", "are")
        ),
    };
    (!names.is_empty()).then(|| format!("Not read in full, so it may hide more: {names}.{needs}"))
}

/// One line for each reason and the line that it rests on, since many needs share one.
pub(super) fn assumption_lines(account: &Account<'_>, assumptions: &[Assumption]) -> String {
    let mut by_reason: IndexMap<_, Vec<&Assumption>> = IndexMap::new();
    for assumption in assumptions {
        by_reason
            .entry((&assumption.reason, &assumption.location))
            .or_default()
            .push(assumption);
    }
    let mut text = String::new();
    for ((reason, location), alike) in by_reason {
        let needs = listed(alike.iter().filter_map(|it| it.need.as_deref()));
        let mut subject = listed(alike.iter().map(|it| account.summary.name(&it.phase)));
        if !needs.is_empty() {
            subject = format!("{needs}, for {subject}");
        }
        let line = format!("assumed: {subject}: {reason}{}", place(location.as_ref()));
        text += &(one_line(&line) + "\n");
    }
    text
}
