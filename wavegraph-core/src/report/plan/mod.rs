//! Plans for people.

mod answers;
mod fix;

use std::collections::BTreeMap;

pub(crate) use answers::ANSWER_VERSION;
pub use answers::{Chain, Impact, Reasons};
use rustc_hash::FxHashMap;

use crate::check::BlindSpot;
use crate::graph::Phase;
use crate::plan::{Plan, Remedy, RemedyKind, Wait};

/// Where a list of names wraps.
const WIDTH: usize = 100;

/// What to call each phase: its name, or its id if others share the name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(BTreeMap<String, String>);

impl Names {
    pub(crate) fn of(phases: &[Phase]) -> Names {
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        phases
            .iter()
            .for_each(|phase| *uses.entry(&phase.name).or_default() += 1);
        let unique = phases.iter().filter(|phase| uses[phase.name.as_str()] == 1);
        Names(
            unique
                .map(|phase| (phase.id.clone(), phase.name.clone()))
                .collect(),
        )
    }

    fn get(&self, id: &str) -> String {
        plain(self.0.get(id).map_or(id, String::as_str))
    }

    fn sentence(&self, wait: &Wait) -> String {
        let (from, to, reason) = (
            self.get(&wait.from),
            self.get(&wait.to),
            plain(&wait.reason),
        );
        let source = if reason.starts_with("needs ") {
            format!(" from {to}")
        } else {
            String::new()
        };
        format!("{from} {reason}{source}{}", place(wait))
    }
}

/// A repository's text without the control characters that could steer a terminal.
fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn place(wait: &Wait) -> String {
    wait.location
        .as_ref()
        .map(|location| plain(&format!(" ({location})")))
        .unwrap_or_default()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `label`, then the names, wrapped under each other.
fn wrapped(label: &str, names: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if label.len() + line.len() + name.len() + 3 <= WIDTH => {
                *line += &format!(", {name}")
            }
            _ => lines.push(name),
        }
    }
    format!(
        "{label}{}",
        lines.join(&format!(",\n{}", " ".repeat(label.len())))
    )
}

fn remedy_sentence(names: &Names, remedy: &Remedy) -> String {
    let (phase, new_phase) = (names.get(&remedy.phase), names.get(&remedy.new_phase));
    match remedy.kind {
        RemedyKind::SplitCrds => format!("{new_phase} installs the CRDs of {phase} earlier"),
        RemedyKind::MoveResources => {
            format!("{new_phase} applies custom resources of {phase} later")
        }
    }
}

/// The plan, with `states` as a section on the Terraform states that should be split.
pub(crate) fn plan_text(plan: &Plan, blind_spots: &[BlindSpot], states: Vec<String>) -> String {
    let names = Names::of(&plan.phases);
    let digits = plan.waves.len().to_string().len();
    let wave = |(index, ids): (usize, &Vec<String>)| {
        wrapped(
            &format!("Wave {:>digits$}  ", index + 1),
            ids.iter().map(|id| names.get(id)),
        )
    };
    let mut sections = vec![
        plan.waves
            .iter()
            .enumerate()
            .map(wave)
            .collect::<Vec<_>>()
            .join("\n"),
    ];
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            sections.push(format!("{title}:\n  {}", lines.join("\n  ")));
        }
    };
    let sentences = |waits: &[Wait]| waits.iter().map(|wait| names.sentence(wait)).collect();
    section(
        "No plan has fewer waves, because of this chain",
        sentences(&plan.proof),
    );
    let caveat = if plan.remedies_are_fewest {
        ""
    } else {
        " (the search was cut short, so fewer may do)"
    };
    section(
        &format!("To break cycles, the plan adds phases{caveat}; see `wavegraph fix`"),
        plan.remedies
            .iter()
            .map(|remedy| remedy_sentence(&names, remedy))
            .collect(),
    );
    for cycle in &plan.cycles {
        section(
            "This cycle has no remedy, so the waves above cannot be followed",
            sentences(cycle),
        );
    }
    section(
        "States that should be split; see `wavegraph split`",
        states.iter().map(|line| plain(line)).collect(),
    );
    section(
        "Declared order that the rest already implies",
        sentences(&plan.redundant),
    );
    let unread = match blind_spots.len() {
        0 => String::new(),
        count => format!("; {} may hide further needs", counted(count, "blind spot")),
    };
    sections.push(format!(
        "{} in {}{unread}.\n",
        counted(plan.phases.len(), "phase"),
        counted(plan.waves.len(), "wave")
    ));
    sections.join("\n\n")
}

macro_rules! with_json {
    ($($report:ty),*) => {$(
        impl $report {
            /// As the command prints it with `--format json`.
            pub fn to_json(&self) -> String {
                super::json::pretty(self)
            }
        }
    )*};
}

with_json!(Plan, Reasons, Chain, Impact);
