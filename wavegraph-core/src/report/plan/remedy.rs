//! What `fix` does about one cause, in a sentence.

use super::steps::{Told, told_once};
use super::{counted, plain};
use crate::fix::{FixStep, Preview};

/// How many steps a sentence names.
const NAMED: usize = 2;

/// Its texts are plain, and have no capital or full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// `command` prints a diff.
    Written {
        /// "wavegraph fix --only 1".
        command: String,
        /// "move op from wave 5 to 1, in 30 files".
        steps: String,
        /// Some of the cause's findings stay.
        is_partial: bool,
    },
    /// `fix` prints no diff, because of `obstacle`.
    ByHand { obstacle: String },
    /// `fix` has nothing to say about it, or it would take too long to find out.
    Unknown,
}

impl Remedy {
    pub(crate) fn of(cause: usize, preview: Preview) -> Remedy {
        match preview {
            Preview::Writes { steps, is_partial } => Remedy::Written {
                command: format!("wavegraph fix --only {cause}"),
                steps: sentence(&steps),
                is_partial,
            },
            Preview::Leaves(steps) => match steps.iter().find_map(|step| step.obstacle.as_ref()) {
                Some(obstacle) => Remedy::ByHand {
                    obstacle: plain(obstacle),
                },
                None => Remedy::Unknown,
            },
            Preview::Unknown => Remedy::Unknown,
        }
    }
}

fn sentence(steps: &[FixStep]) -> String {
    let told = told_once(steps.iter().filter(|step| !step.is_protection));
    let mut clauses = Vec::from_iter(told.iter().take(NAMED).map(Told::clause));
    if told.len() > NAMED {
        clauses.push(format!("and {}", counted(told.len() - NAMED, "more step")));
    }
    let text = clauses.join("; ");
    match steps.iter().any(|step| step.is_protection) {
        true => format!("{text}, in two runs"),
        false => text,
    }
}
