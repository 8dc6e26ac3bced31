//! Environments and their verdicts, and what was left out of them.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::Location;

use super::PrerequisiteClass;
use crate::analysis::{Analysis, Part};

/// Roots and the inputs that they run with. Each environment is judged on its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Environment {
    /// Its name in the config, or else that of its root's directory or its variables file.
    pub name: String,
    /// Whether it would come up from nothing.
    pub verdict: Readiness,
    /// The entry points that were read, from the top of the repository.
    pub roots: Vec<String>,
    /// The ids of its phases. A phase may be in several environments.
    pub phases: Vec<String>,
}

/// Whether an environment would come up from nothing, the gravest answer first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Readiness {
    /// It has a blocked finding.
    Blocked,
    /// It has a race or a silent finding.
    AtRisk,
    /// It has neither, but something was not read, or a prerequisite is suspect.
    Likely,
    /// It has neither, and all was read. It still takes its prerequisites.
    ComesUp,
}

impl Readiness {
    /// The verdict that a finding of this outcome brings, if it brings one.
    pub(crate) fn of(outcome: Outcome) -> Option<Readiness> {
        match outcome {
            Outcome::Blocked => Some(Readiness::Blocked),
            Outcome::Race | Outcome::Silent => Some(Readiness::AtRisk),
            _ => None,
        }
    }
}

impl fmt::Display for Readiness {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Readiness::Blocked => "blocked",
            Readiness::AtRisk => "at-risk",
            Readiness::Likely => "likely",
            Readiness::ComesUp => "comes-up",
        })
    }
}

/// Something that could be taken for an entry point, and was not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// A file or directory, from the top of the repository.
    pub path: String,
    /// Why it is no root.
    pub reason: String,
}

/// A sign that the repository was not read as its owner meant. It is no fault of the platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Warning {
    /// What is amiss, in one sentence.
    pub message: String,
    /// The line of the config that it concerns, if it concerns one.
    pub location: Option<Location>,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(out, "{location}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl Analysis {
    /// Its own environments as users see them. `is_whole` says that no part of the repository is
    /// thought to have been missed.
    pub(crate) fn describe_environments(&self, is_whole: bool) -> Vec<Environment> {
        let best = match is_whole {
            true => Readiness::ComesUp,
            false => Readiness::Likely,
        };
        let mut by_phase = vec![best; self.phases.len()];
        let mut worsen = |phase: PhaseIndex, verdict: Readiness| {
            by_phase[phase.index()] = verdict.min(by_phase[phase.index()]);
        };
        for spot in self.blind_spots() {
            if let Some(phase) = self.graph().phase_with_id(&spot.phase) {
                worsen(phase, Readiness::Likely);
            }
        }
        let suspects = self
            .prerequisites()
            .iter()
            .filter(|it| it.class == PrerequisiteClass::Suspect);
        for id in suspects.flat_map(|it| &it.phases) {
            if let Some(phase) = self.graph().phase_with_id(id) {
                worsen(phase, Readiness::Likely);
            }
        }
        for fault in &self.faults {
            if let (Some(phase), Some(verdict)) = (fault.phase, Readiness::of(fault.outcome)) {
                worsen(phase, verdict);
            }
        }
        let describe = |part: &Part| {
            let verdicts = part.phases.iter().map(|phase| by_phase[phase.index()]);
            let ids = part.phases.iter().map(|it| &self.phases[it.index()].id);
            Environment {
                name: part.name.clone(),
                verdict: verdicts.min().unwrap_or(Readiness::Likely),
                roots: self.root_paths(part),
                phases: ids.cloned().collect(),
            }
        };
        self.own_environments().map(describe).collect()
    }

    fn root_paths(&self, part: &Part) -> Vec<String> {
        let roots = part.roots.iter().map(|&it| &self.assembly.roots.read[it]);
        let paths: indexmap::IndexSet<String> = roots
            .map(|it| self.sources().shown(&it.root.path))
            .collect();
        paths.into_iter().collect()
    }
}
