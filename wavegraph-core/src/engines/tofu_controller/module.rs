//! Finds the module that each Terraform object runs, and hands it to the Terraform engine.

use smol_str::SmolStr;
use wavegraph_hcl::{Kind, Library};

use super::{outputs, source_of, spec_of};
use crate::engines::flux::Unit;
use crate::engines::flux::sources::{self, Checkout, Located};
use crate::engines::handover::ModuleRun;
use crate::engines::{Assembly, Context};

/// Finds the unit's directory, or reports why it cannot be read.
pub(super) fn locate(context: &Context, assembly: &mut Assembly, unit: &Unit) -> Option<Checkout> {
    let source = source_of(unit);
    let path = spec_of(unit).common().path();
    match sources::locate(context, assembly, unit.cluster, &source, path.str()) {
        Located::Here(checkout) => Some(checkout),
        located => {
            located.report(assembly, unit, &source, unit.span_or_name(path));
            None
        }
    }
}

/// The names of the module's outputs; `None` if the runner may see others.
pub(super) fn outputs(library: &Library, unit: &Unit, checkout: &Checkout) -> Option<Vec<SmolStr>> {
    let module = library.module(&checkout.path);
    let is_all_here = checkout.is_exact()
        && spec_of(unit).file_mappings().is_empty()
        && module.problems.is_empty()
        && !module.files.is_empty();
    let outputs = module.of_kind(Kind::Output);
    is_all_here.then(|| outputs.map(|output| output.name.clone()).collect())
}

/// `defined` are the module's outputs, if they are known.
pub(super) fn run(unit: &Unit, checkout: &Checkout, defined: Option<&[SmolStr]>) -> ModuleRun {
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
    // With no outputs at all, the controller does not look at the list.
    let wanted_outputs = match defined {
        Some([_, ..]) => outputs::listed(unit),
        _ => Vec::new(),
    };
    ModuleRun {
        phase: unit.phase,
        directory: checkout.path.clone(),
        variables,
        has_other_variables,
        wanted_outputs,
    }
}
