//! Finds the module that each Terraform object runs, and hands it to the Terraform engine.

use super::{outputs, source_of, spec_of};
use crate::engines::flux::sources::{self, Located};
use crate::engines::flux::{Unit, Units};
use crate::engines::handover::ModuleRun;
use crate::engines::{Assembly, Context};

/// Sets the unit's directory, or reports why it cannot be read.
pub(super) fn locate(context: &Context, assembly: &mut Assembly, unit: &mut Unit) {
    let source = source_of(unit);
    let path = spec_of(unit).common().path();
    match sources::locate(context, assembly, unit.cluster, &source, path.str()) {
        Located::Here(checkout) => unit.directory = Some(checkout.path),
        located => located.report(assembly, unit, &source, unit.span_or_name(path)),
    }
}

/// A run for each unit whose module has been found.
pub(super) fn runs(units: &Units) -> Vec<ModuleRun> {
    units
        .iter()
        .filter_map(|unit| run_of(units, unit))
        .collect()
}

fn run_of(units: &Units, unit: &Unit) -> Option<ModuleRun> {
    let directory = unit.directory.clone()?;
    let spec = spec_of(unit);
    let mut variables = Vec::new();
    let mut has_other_variables = spec.has_variables_elsewhere();
    for variable in spec.vars().iter() {
        if variable.value_from().is_null() {
            variables.push((variable.name().into(), variable.value().clone()));
        } else {
            has_other_variables = true;
        }
    }
    Some(ModuleRun {
        phase: unit.phase,
        directory,
        variables,
        has_other_variables,
        wanted_outputs: outputs::wanted_from(units, unit),
    })
}
