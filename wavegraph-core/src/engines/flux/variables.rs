//! The variables that a Kustomization's `postBuild` defines, and those that it lacks.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_render::substitute::Variables;
use wavegraph_source::Span;
use wavegraph_source::manifest::Object;

use super::installation::Installation;
use super::model::Kustomization;
use super::sources::Reference;
use super::{Unit, data};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

fn variable_holders(unit: &Unit) -> impl Iterator<Item = Reference> {
    let entries = Kustomization::of(unit.spec()).substitute_from().items();
    entries.map(|entry| unit.reference_in(entry))
}

/// The ConfigMaps and Secrets that it takes variables from, and that have not been placed.
pub(super) fn lacking_holders(assembly: &Assembly, unit: &Unit) -> impl Iterator<Item = Reference> {
    variable_holders(unit).filter(|holder| holder.find(assembly, unit.cluster).is_none())
}

pub(super) fn is_holder_among(names: &FxHashSet<SmolStr>, object: &Object) -> bool {
    matches!(object.kind(), "ConfigMap" | "Secret") && names.contains(object.name())
}

/// A Kustomization's variables, of which a later one replaces an earlier one. `unplaced` holds
/// ConfigMaps and Secrets that are built but not yet placed.
pub(super) fn of(
    context: &Context,
    assembly: &Assembly,
    unit: &Unit,
    unplaced: &[Object],
) -> Variables {
    let spec = Kustomization::of(unit.spec());
    let mut variables = Variables::default();
    // A root may have a `postBuild` that no file shows.
    if unit.placed.is_none() || !spec.post_build().node.is_null() {
        data::define_configured(&mut variables, context);
    }
    for wanted in variable_holders(unit) {
        let placed = wanted.find(assembly, unit.cluster);
        let holder = match placed {
            Some(placed) => Some(&placed.object),
            None => unplaced.iter().find(|object| wanted.names(object)),
        };
        // Terraform may compute keys that its files do not show.
        let is_computed = placed.is_some_and(|placed| {
            matches!(
                assembly.graph.phase(placed.phase).kind,
                PhaseKind::TerraformState | PhaseKind::Terraform
            )
        });
        if holder.is_none() || is_computed {
            variables.open();
        }
        if let Some(holder) = holder {
            data::define_from(&mut variables, holder);
        }
    }
    data::define_inline(&mut variables, spec);
    variables.fill_unknown(|name| context.config.variables.get(name).map(String::as_str));
    variables
}

/// `undefined` are the variables that were used without a value or a default.
pub(super) fn report_undefined(
    assembly: &mut Assembly,
    unit: &Unit,
    installation: Installation,
    undefined: &[(SmolStr, Span)],
) {
    let Some((first, span)) = undefined.first() else {
        return;
    };
    let others = undefined
        .iter()
        .map(|(name, _)| name)
        .filter(|name| *name != first)
        .collect::<FxHashSet<_>>()
        .len();
    let names = if others == 0 {
        format!("${{{first}}}")
    } else {
        format!("${{{first}}} and {others} more")
    };
    let (kind, effect) = if installation.strict_substitution {
        (DiagnosticKind::Refused, "refuses to build it")
    } else {
        (
            DiagnosticKind::Dropped,
            "leaves an empty string there (from 2.9 it fails instead)",
        )
    };
    let message = format!(
        "{} uses {names}, which nothing defines, so Flux {effect}",
        unit.name()
    );
    let help = format!(
        "define it, give it a default, or write `$${{{first}}}` if it is not meant for Flux"
    );
    assembly.diagnostic(Diagnostic::new(kind, unit.phase, message, *span).help(help));
}
