//! The procedures that could be the way to a cluster's roots, and which is the best.

use wavegraph_procedures::{self as procedures, Command, Procedure, ProcedureKind};

use super::targets::Target;
use crate::engines::Context;
use crate::engines::entry::names;

/// A procedure that starts some of a cluster's roots, read with the values that make it do so.
pub(super) struct Way {
    pub(super) procedure: Procedure,
    pub(super) roots: Vec<usize>,
    /// How many commands it takes to start them all.
    pub(super) length: usize,
}

impl Way {
    pub(super) fn of(context: &Context, procedure: &Procedure, goals: &[&Target]) -> Option<Way> {
        let values_for = |command: &Command| goals.iter().find_map(|goal| goal.started_by(command));
        let mut values = procedure.commands.iter().find_map(values_for)?;
        let mut procedure = procedure.clone();
        if !values.is_empty() {
            values.extend(context.config.variables.clone());
            let again = procedures::read(context.sources(), &procedure.name, &values).ok()?;
            procedure = again.into_iter().find(|it| it.name == procedure.name)?;
        }
        let mut roots = Vec::new();
        let mut length = 0;
        for goal in goals {
            let mut commands = procedure.commands.iter();
            if let Some(first) = commands.position(|it| goal.started_by(it).is_some()) {
                roots.push(goal.number);
                length = length.max(first + 1);
            }
        }
        // What follows on a page is mostly about daily work, unless the program that it calls goes on.
        if procedure.kind == ProcedureKind::Readme {
            let mut later = procedure.commands[length..].iter();
            let own = later.position(|it| it.span.file == procedure.span.file);
            procedure
                .commands
                .truncate(own.map_or(usize::MAX, |own| length + own));
        }
        (!roots.is_empty()).then_some(Way {
            procedure,
            roots,
            length,
        })
    }
}

/// The fuller procedure ranks higher. Of two that are as full, a program says more than a page, and
/// the one with more to follow says more.
pub(super) fn rank(procedure: &Procedure, length: usize) -> impl Ord + use<> {
    (
        !names::is_example(&procedure.file) || procedure.kind == ProcedureKind::Readme,
        length,
        procedure.kind != ProcedureKind::Readme,
        procedure.commands.len(),
        std::cmp::Reverse((procedure.calls.len(), procedure.name.clone())),
    )
}
