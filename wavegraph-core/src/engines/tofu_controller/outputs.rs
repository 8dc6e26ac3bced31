//! The Secret that a Terraform object writes its outputs to, and what others read from it.

use smol_str::SmolStr;
use wavegraph_source::{Node, Span};

use super::spec_of;
use crate::engines::Assembly;
use crate::engines::flux::sources::Reference;
use crate::engines::flux::{Unit, Units};

/// `None` if it writes none, or the name is unknown.
pub(super) fn outputs_secret(unit: &Unit) -> Option<Reference> {
    let secret = unit.reference(spec_of(unit).outputs_secret().node, "Secret");
    (!secret.is_unknown()).then_some(secret)
}

/// The Secret exists once the unit is ready.
pub(super) fn provide_secret(assembly: &mut Assembly, unit: &Unit) {
    if let Some(secret) = outputs_secret(unit) {
        let ready = assembly.graph.events(unit.phase).ready;
        assembly.provide(unit.cluster, secret.resource(), ready, secret.span);
    }
}

/// The outputs that the module of `writer` must have, each with the line that asks for it.
pub(super) fn wanted_from(units: &Units, writer: &Unit) -> Vec<(SmolStr, Span)> {
    let Some(secret) = outputs_secret(writer) else {
        return Vec::new();
    };
    // A list of outputs may rename them, and then the keys that others read are not the outputs' names.
    let listed = spec_of(writer).outputs_secret().outputs();
    if !listed.is_empty() {
        return listed.iter().map(name_before_renaming).collect();
    }
    let mut wanted = Vec::new();
    for reader in units.iter() {
        if reader.cluster != writer.cluster || reader.namespace != writer.namespace {
            continue;
        }
        for entry in spec_of(reader).vars_from().iter() {
            if entry.kind() == "Secret" && entry.name() == secret.name {
                wanted.extend(entry.keys().iter().map(name_before_renaming));
            }
        }
    }
    wanted
}

/// The `NAME` of `NAME:NEW_NAME`, and where it is written.
fn name_before_renaming(entry: &Node) -> (SmolStr, Span) {
    let text = entry.str();
    let name = text.split_once(':').map_or(text, |(name, _)| name);
    (name.into(), entry.span)
}
