//! Findings that one change would mend, taken together.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;

use super::{Reported, TextReport};
use crate::analysis::Analysis;
use crate::check::{Fault, Finding};

/// The most names in one list.
const MOST_NAMES: usize = 3;

/// Findings of one outcome that wait for the same providers, or that one line causes.
pub(super) struct Cause<'a> {
    pub(super) members: Vec<(&'a Fault, &'a Finding)>,
    pub(super) fails: bool,
    pub(super) analysis: &'a Analysis,
    /// The name of each phase, by its id.
    names: &'a FxHashMap<&'a str, &'a str>,
    /// Whether to say which environments have it.
    names_environments: bool,
}

impl Cause<'_> {
    pub(super) fn first(&self) -> &Fault {
        self.members[0].0
    }

    pub(super) fn outcome(&self) -> Outcome {
        self.first().outcome
    }

    /// What the other members add to the first.
    pub(super) fn others(&self) -> Vec<String> {
        let (first, its_finding) = self.members[0];
        let faults = || self.members.iter().map(|(fault, _)| *fault);
        let phases = listed(
            self.members
                .iter()
                .filter(|(_, finding)| finding.phase != its_finding.phase)
                .filter_map(|(_, finding)| self.names.get(finding.phase.as_deref()?).copied()),
        );
        let needs = listed(
            faults()
                .filter(|fault| fault.need != first.need)
                .filter_map(|fault| fault.need.as_deref()),
        );
        let findings = self.members.iter().filter(|_| self.names_environments);
        let environments = findings.flat_map(|(_, finding)| &finding.environments);
        let lines = [
            (phases, "the same goes for"),
            (needs, "and for"),
            (listed(environments.map(String::as_str)), "in"),
        ];
        lines
            .into_iter()
            .filter(|(names, _)| !names.is_empty())
            .map(|(names, start)| format!("{start} {names}"))
            .collect()
    }
}

pub(super) fn group<'a>(report: &'a TextReport<'a>) -> Vec<Cause<'a>> {
    let mut causes: IndexMap<_, Cause<'a>> = IndexMap::new();
    for reported in &report.findings {
        let &Reported {
            analysis,
            fault,
            finding,
            fails,
        } = reported;
        let is_shared = !fault.need_ids.is_empty() && !fault.providers.is_empty();
        // Each blocked phase has a loop of its own to show.
        let phase = fault.phase.filter(|_| fault.outcome == Outcome::Blocked);
        let own = (
            phase.filter(|_| is_shared || !fault.cycle.is_empty()),
            (!is_shared).then_some((fault.rule, &finding.location)),
        );
        // One line of a module can have the same fault inside each phase that uses it.
        let is_inside = own.0.is_none()
            && !is_shared
            && fault.phase.is_some_and(|phase| fault.providers == [phase]);
        // Phases are numbered within their analysis.
        let providers = (!is_inside).then_some((std::ptr::from_ref(analysis), &fault.providers));
        let key = (fault.outcome, fails, providers, own);
        causes
            .entry(key)
            .or_insert(Cause {
                members: Vec::new(),
                fails,
                analysis,
                names: &report.names,
                names_environments: report.environments.len() > 1,
            })
            .members
            .push((fault, finding));
    }
    causes.into_values().collect()
}

/// A label and a line for each provider or rule among `causes`, those with most findings first.
pub(super) fn fold(causes: &[&Cause<'_>]) -> Vec<(String, String)> {
    let mut alike: IndexMap<_, (&Analysis, Vec<(&Fault, &Finding)>)> = IndexMap::new();
    for cause in causes {
        let first = cause.first();
        let key = if first.need_ids.is_empty() {
            (first.rule, &[][..])
        } else {
            ("", first.providers.as_slice())
        };
        let entry = alike.entry((std::ptr::from_ref(cause.analysis), key));
        let (_, members) = entry.or_insert((cause.analysis, Vec::new()));
        members.extend(&cause.members);
    }
    alike.sort_by_cached_key(|_, (_, members)| std::cmp::Reverse(members.len()));
    alike
        .values()
        .map(|(analysis, members)| {
            (
                format!("{}[{}]", members[0].0.outcome, members[0].0.rule),
                line(analysis, members),
            )
        })
        .collect()
}

fn line(analysis: &Analysis, members: &[(&Fault, &Finding)]) -> String {
    let (first, finding) = members[0];
    if first.need_ids.is_empty() || first.providers.is_empty() {
        let more = if members.len() > 1 {
            format!(", and {} more", members.len() - 1)
        } else {
            String::new()
        };
        return format!("{} ({}){more}", first.message, finding.location);
    }
    let users: IndexSet<_> = members
        .iter()
        .filter_map(|(fault, _)| fault.phase)
        .collect();
    let who = if users.len() > 2 {
        format!("{} phases", users.len())
    } else {
        listed(users.iter().map(|&phase| analysis.name(phase)))
    };
    let providers: Vec<_> = first
        .providers
        .iter()
        .map(|&phase| analysis.name_beside(phase, users[0]))
        .collect();
    let provider = listed(providers.iter().map(String::as_str));
    let retry = first
        .notes
        .first()
        .map(|note| format!("; {note}"))
        .unwrap_or_default();
    if users.len() == 1 && first.providers.contains(&users[0]) {
        return format!("{}{retry}", first.message);
    }
    format!("{who} can start before {provider}{retry}")
}

/// "a, b, c and 4 more", naming each once.
pub(super) fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect::<IndexSet<_>>().into_iter().collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).into(),
        [most @ .., last] if most.len() <= MOST_NAMES => format!("{} and {last}", most.join(", ")),
        _ => format!(
            "{} and {} more",
            names[..MOST_NAMES].join(", "),
            names.len() - MOST_NAMES
        ),
    }
}
