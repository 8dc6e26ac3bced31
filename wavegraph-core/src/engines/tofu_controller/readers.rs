//! Those who wait for an outputs Secret that is never written, or read a key that it never has.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{PhaseIndex, ResourceId};
use wavegraph_graph::{Resource, did_you_mean};
use wavegraph_source::manifest::pod_template;
use wavegraph_source::{Node, Span};

use super::outputs::{KnownSecret, Renaming, outputs_secret};
use super::{GROUP, dependencies_of, spec_of};
use crate::engines::flux::model::{HelmRelease, ObjectRef, Terraform, ValuesReference};
use crate::engines::flux::{HELM_GROUP, Units};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

type Secrets<'a> = FxHashMap<ResourceId, KnownSecret<'a>>;

pub(super) fn report(assembly: &mut Assembly, units: &Units, secrets: &Secrets<'_>) {
    report_dependants(assembly, units, secrets);
    report_needs(assembly, secrets);
    let phases = assembly.graph.phase_ids();
    let phase_made_of: FxHashMap<_, _> = phases
        .filter_map(|phase| Some((assembly.creator(phase)?, phase)))
        .collect();
    let mut diagnostics = Vec::new();
    for (id, placed) in assembly.objects() {
        let reader = phase_made_of.get(&id).copied().unwrap_or(placed.phase);
        diagnostics.extend(absent_keys(assembly, reader, placed, secrets));
    }
    assembly.diagnostics.extend(diagnostics);
}

/// See `checkDependencies` in `controllers/tf_controller.go`: the target's Secret must exist.
fn report_dependants(assembly: &mut Assembly, units: &Units, secrets: &Secrets<'_>) {
    let unwritten: FxHashMap<PhaseIndex, _> = secrets
        .values()
        .filter(|secret| secret.keys.is_empty())
        .map(|secret| (secret.writer.phase, secret))
        .collect();
    for unit in units.iter() {
        for entry in dependencies_of(unit) {
            if let Some(target) = units.named(unit.cluster, &entry)
                && let Some(secret) = unwritten.get(&target.phase)
            {
                let kind = DiagnosticKind::Missing;
                report_unwritten(assembly, kind, unit.phase, secret, entry.span);
            }
        }
    }
}

fn report_needs(assembly: &mut Assembly, secrets: &Secrets<'_>) {
    for id in assembly.graph.need_ids() {
        let need = assembly.graph.need(id);
        let Some(secret) = secrets.get(&need.resource).filter(|it| it.keys.is_empty()) else {
            continue;
        };
        let kind = match need.implied {
            true => DiagnosticKind::Dropped,
            false => DiagnosticKind::Missing,
        };
        let (phase, span) = (need.phase, need.span);
        let reason = "it is reported as never written, so its order does not matter";
        assembly.graph.excuse(id, reason, span);
        report_unwritten(assembly, kind, phase, secret, span);
    }
}

fn report_unwritten(
    assembly: &mut Assembly,
    kind: DiagnosticKind,
    reader: PhaseIndex,
    secret: &KnownSecret<'_>,
    span: Span,
) {
    let Some(reference) = outputs_secret(secret.writer) else {
        return;
    };
    let writer = secret.writer.name();
    let (cause, remedy) = match spec_of(secret.writer).destroys() {
        true => ("it has `destroy: true`", "remove `destroy` from"),
        false => (
            "its module has no outputs",
            "add an output to the module of",
        ),
    };
    let verb = match kind {
        DiagnosticKind::Dropped => "goes on without",
        _ => "waits for",
    };
    let message = format!(
        "{} {verb} {}, which {writer} never writes, since {cause}",
        assembly.graph.phase(reader).name,
        reference.resource()
    );
    let help = format!(
        "{remedy} {writer}, or remove its `writeOutputsToSecret` and whatever reads that Secret"
    );
    let diagnostic = Diagnostic::new(kind, reader, message, span).need(reference.resource());
    assembly.diagnostic(diagnostic.help(help));
}

/// One key of a Secret that an object reads.
struct KeyRead<'a> {
    secret: &'a str,
    key: &'a str,
    span: Span,
    /// The reader gets an empty value if the key is absent, and does not fail.
    is_lenient: bool,
}

fn absent_keys(
    assembly: &Assembly,
    reader: PhaseIndex,
    placed: &Placed,
    secrets: &Secrets<'_>,
) -> Vec<Diagnostic> {
    let graph = &assembly.graph;
    let mut diagnostics = Vec::new();
    for read in keys_read(placed) {
        let resource = Resource::object("Secret", Some(&placed.namespace), read.secret);
        let id = graph.find_resource(Some(placed.cluster), resource.clone());
        let Some(secret) = id.and_then(|id| secrets.get(&id)) else {
            continue;
        };
        if secret.keys.is_empty() || !secret.lacks(read.key) {
            continue;
        }
        let (kind, consequence) = match read.is_lenient {
            true => (DiagnosticKind::Dropped, ", and gets an empty value"),
            false => (DiagnosticKind::Missing, ""),
        };

        let writer = secret.writer.name();
        let message = format!(
            "{} reads the key {} of {resource}, which {writer} never writes{consequence}",
            graph.phase(reader).name,
            read.key
        );
        let nearest = did_you_mean(read.key, secret.keys.iter().map(|key| key.as_str()));
        let help = format!("have {writer} write an output under that key, or correct it{nearest}");
        let diagnostic = Diagnostic::new(kind, reader, message, read.span);
        diagnostics.push(diagnostic.need(resource).help(help));
    }
    diagnostics
}

fn keys_read(placed: &Placed) -> Vec<KeyRead<'_>> {
    let object = &placed.object;
    if object.is(GROUP, "Terraform") {
        variables_read(Terraform::of(object.spec()))
    } else if object.is(HELM_GROUP, "HelmRelease") {
        values_read(HelmRelease::of(object.spec()))
    } else {
        pod_template(object).map_or_else(Vec::new, environment_read)
    }
}

/// See `GenerateVarsForTF` in `runner/server_generate_tf_vars.go`.
fn variables_read(spec: Terraform<'_>) -> Vec<KeyRead<'_>> {
    let mut reads = Vec::new();
    for entry in spec.vars_from().iter().filter(|it| it.kind() == "Secret") {
        reads.extend(entry.keys().iter().map(|key| KeyRead {
            secret: entry.name(),
            key: Renaming::of(key.str()).from,
            span: key.span,
            is_lenient: true,
        }));
    }
    reads
}

fn values_read(spec: HelmRelease<'_>) -> Vec<KeyRead<'_>> {
    let entries = spec.values_from().items();
    entries
        .filter(|entry| entry.target().kind() == Some("Secret") && !entry.target().is_optional())
        .map(|entry| KeyRead {
            secret: entry.target().name().str(),
            key: ValuesReference::of(entry.node).values_key(),
            span: entry.target().name().span,
            is_lenient: false,
        })
        .collect()
}

/// The kubelet starts no container whose `secretKeyRef` names an absent key.
fn environment_read(pod: &Node) -> Vec<KeyRead<'_>> {
    let lists = [pod.at("spec.initContainers"), pod.at("spec.containers")];
    let containers = lists.into_iter().flat_map(Node::items);
    let mut reads = Vec::new();
    for variable in containers.flat_map(|container| container.field("env").items()) {
        let selector = variable.at("valueFrom.secretKeyRef");
        let (secret, key) = (ObjectRef::of(selector), selector.field("key"));
        if key.non_empty().is_some() && !secret.is_optional() {
            reads.push(KeyRead {
                secret: secret.name().str(),
                key: key.str(),
                span: key.span,
                is_lenient: false,
            });
        }
    }
    reads
}
