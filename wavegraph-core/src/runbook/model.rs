//! A runbook as data.

use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::Phase;
use wavegraph_source::Location;

use super::shell::Shell;

const VERSION: u32 = 1;

/// The steps that bring a platform up from nothing, or take it down.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Runbook {
    /// The version of this format.
    pub version: u32,
    /// Whether the steps take the platform down.
    pub teardown: bool,
    /// Every phase. Each is in exactly one step.
    pub phases: Vec<Phase>,
    /// What would stop the steps, or could not be read.
    pub warnings: Vec<RunbookNote>,
    /// What must be in hand before the first step.
    pub prerequisites: Vec<RunbookNote>,
    /// What to save while the platform still runs.
    pub backups: Vec<Instruction>,
    /// The steps, in order.
    pub steps: Vec<RunbookStep>,
}

/// Something to know, or to have, before starting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunbookNote {
    /// What it is. Backticks enclose names.
    pub text: String,
    /// The ids of the phases that it concerns.
    pub phases: Vec<String>,
    /// The first line that shows it.
    pub location: Option<Location>,
}

/// One thing that a person does, or a set of phases that engines bring up together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunbookStep {
    /// Its place in the runbook, from 1.
    pub number: usize,
    /// Steps of the same stage can run in parallel. Stages count from 1.
    pub stage: usize,
    /// What it does.
    pub title: String,
    /// The ids of its phases.
    pub phases: Vec<String>,
    /// Whether it happens without anyone acting.
    pub automatic: bool,
    /// What to do, in order.
    pub instructions: Vec<Instruction>,
}

/// A sentence, and the commands that go with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Instruction {
    /// What sort of thing it asks for.
    pub kind: InstructionKind,
    /// What to do or know. Backticks enclose names.
    pub text: String,
    /// Lines of Bash, to run from the top of the repository.
    pub commands: Vec<String>,
}

/// What an [`Instruction`] asks for, and so what the script does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstructionKind {
    /// Changes nothing beyond this machine. The script runs it.
    Prepare,
    /// Changes a cluster or an account. The script asks first.
    Apply,
    /// Succeeds once something is done. The script repeats it until then.
    Await,
    /// Only a person can do it. The script waits for their word.
    ByHand,
    /// Something is known to fail at first. The script only shows it.
    Retry,
    /// Worth knowing. The script only shows it.
    Note,
    /// What a deletion destroys in the cloud.
    Destroys,
    /// What a deletion leaves behind, with nothing to manage it.
    Orphans,
}

impl Runbook {
    /// Numbers the steps of each stage. It has no notes yet.
    pub(super) fn new(teardown: bool, phases: &[Phase], stages: Vec<Vec<RunbookStep>>) -> Runbook {
        let stages = stages
            .into_iter()
            .filter(|steps| !steps.is_empty())
            .zip(1..);
        let staged =
            stages.flat_map(|(steps, stage)| steps.into_iter().map(move |step| (step, stage)));
        let steps = staged
            .zip(1..)
            .map(|((step, stage), number)| RunbookStep {
                number,
                stage,
                ..step
            })
            .collect();
        let (warnings, prerequisites, backups) = Default::default();
        Runbook {
            version: VERSION,
            teardown,
            phases: phases.to_vec(),
            warnings,
            prerequisites,
            backups,
            steps,
        }
    }

    /// The runbook as `wavegraph runbook --format json` prints it.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a runbook holds only text and numbers") + "\n"
    }
}

impl InstructionKind {
    pub(crate) fn says(self, text: impl Into<String>) -> Instruction {
        Instruction {
            kind: self,
            text: text.into(),
            commands: Vec::new(),
        }
    }
}

impl Instruction {
    pub(crate) fn run(mut self, commands: impl IntoIterator<Item = Shell>) -> Instruction {
        self.commands
            .extend(commands.into_iter().map(|command| command.to_string()));
        self
    }
}
