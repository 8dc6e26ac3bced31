//! The Secret that a Terraform object writes its outputs to, and the keys that it has.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{PhaseIndex, ResourceId};
use wavegraph_graph::holds_variable;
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

/// The outputs that `writeOutputsToSecret` asks for by name, each with its line.
pub(super) fn listed(writer: &Unit) -> Vec<(SmolStr, Span)> {
    let entries = spec_of(writer).outputs_secret().outputs().iter();
    let named = entries.map(|entry| (Renaming::of(entry.str()).from.into(), entry.span));
    named
        .filter(|(name, _): &(SmolStr, _)| !holds_variable(name))
        .collect()
}

/// `NAME`, or `NAME:NEW_NAME`.
pub(super) struct Renaming<'a> {
    pub(super) from: &'a str,
    to: &'a str,
}

impl Renaming<'_> {
    pub(super) fn of(text: &str) -> Renaming<'_> {
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        Renaming { from, to }
    }
}

/// An outputs Secret that nothing else provides, and whose keys are all known.
pub(super) struct KnownSecret<'a> {
    pub(super) writer: &'a Unit,
    /// None at all if it is never written.
    pub(super) keys: Vec<SmolStr>,
}

impl KnownSecret<'_> {
    pub(super) fn lacks(&self, key: &str) -> bool {
        // An output that is no string has its type under a second key.
        let key = key.strip_suffix("__type").unwrap_or(key);
        !holds_variable(key) && !self.keys.iter().any(|own| own == key)
    }
}

pub(super) fn known_secrets<'a>(
    assembly: &Assembly,
    units: &'a Units,
    defined_outputs: &FxHashMap<PhaseIndex, Vec<SmolStr>>,
) -> FxHashMap<ResourceId, KnownSecret<'a>> {
    let graph = &assembly.graph;
    let mut secrets = FxHashMap::default();
    for writer in units.iter() {
        if let Some(secret) = outputs_secret(writer)
            && let Some(id) = graph.find_resource(Some(writer.cluster), secret.resource())
            && !graph.is_granted(id)
            && graph.provisions(id).len() == 1
            && let Some(keys) = keys(writer, defined_outputs.get(&writer.phase))
        {
            secrets.insert(id, KnownSecret { writer, keys });
        }
    }
    secrets
}

/// Follows `processOutputs` in `controllers/tf_controller_outputs.go`.
fn keys(writer: &Unit, defined: Option<&Vec<SmolStr>>) -> Option<Vec<SmolStr>> {
    let spec = spec_of(writer);
    if spec.destroys() || defined.is_some_and(Vec::is_empty) {
        return Some(Vec::new());
    }
    let listed = spec.outputs_secret().outputs();
    if listed.is_empty() {
        return defined.cloned();
    }
    let key =
        |entry: &Node| (!holds_variable(entry.str())).then(|| Renaming::of(entry.str()).to.into());
    listed.iter().map(key).collect()
}
