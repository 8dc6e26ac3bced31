//! What a controller reads before it applies anything: sources, keys, variables and values.

use wavegraph_graph::events::{Assumption, Need};
use wavegraph_graph::{PhaseKind, RetryPolicy};
use wavegraph_source::{Node, Sources, path};

use super::sources::Reference;
use super::{Unit, data, seeds};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placed, retries};

pub(crate) struct Input {
    pub(crate) reference: Reference,
    /// The field that names it.
    pub(crate) field: &'static str,
    /// The controller goes on without it, and picks it up on a later pass.
    pub(crate) optional: bool,
}

/// Where each kind of unit names an object, and the kind that it names by default.
fn fields(kind: PhaseKind) -> &'static [(&'static str, &'static str)] {
    match kind {
        PhaseKind::Kustomization => &[
            ("sourceRef", "GitRepository"),
            ("decryption.secretRef", "Secret"),
            ("postBuild.substituteFrom", "ConfigMap"),
            ("kubeConfig.secretRef", "Secret"),
            ("kubeConfig.configMapRef", "ConfigMap"),
        ],
        PhaseKind::HelmRelease => &[
            ("chart.spec.sourceRef", "HelmRepository"),
            ("chartRef", "OCIRepository"),
            ("valuesFrom", "ConfigMap"),
            ("kubeConfig.secretRef", "Secret"),
            ("kubeConfig.configMapRef", "ConfigMap"),
        ],
        PhaseKind::ResourceSet => &[("inputsFrom", "ResourceSetInputProvider")],
        _ => &[
            ("sourceRef", "GitRepository"),
            ("varsFrom", "Secret"),
            ("backendConfigsFrom", "Secret"),
        ],
    }
}

pub(crate) fn of(unit: &Unit) -> Vec<Input> {
    let mut inputs = Vec::new();
    for &(field, kind) in fields(unit.kind) {
        let named = unit.spec().at(field);
        for entry in if named.is_mapping() {
            std::slice::from_ref(named)
        } else {
            named.items()
        } {
            inputs.push(Input {
                reference: unit.reference(entry, kind),
                field,
                optional: entry.field("optional").is_true(),
            });
        }
    }
    inputs.retain(|input| !input.reference.is_unknown());
    inputs
}

/// tofu-controller counts the first attempt among `remediation.retries`.
pub(super) fn terraform_retry_policy(spec: &Node) -> RetryPolicy {
    let interval = spec.field("retryInterval").non_empty().unwrap_or("15s");
    let policy = match spec.at("remediation.retries").as_int() {
        Some(attempts @ 0..) => retries::limited(
            attempts,
            format!("tofu-controller gives up after {attempts} attempts"),
        ),
        _ => retries::unlimited(format!("tofu-controller retries every {interval}")),
    };
    policy.every(retries::duration(interval))
}

pub(crate) fn add_needs(context: &Context, assembly: &mut Assembly, unit: &Unit, inputs: &[Input]) {
    let started = assembly.graph.events(unit.phase).started;
    for input in inputs {
        let Reference { span, .. } = input.reference;
        let resource = assembly.resource(unit.cluster, input.reference.resource());
        if !input.optional
            && !assembly.graph.is_granted(resource)
            && is_seeded_by_hand(context, assembly, unit, input)
        {
            let need = input.reference.resource();
            let message = format!(
                "{} needs {need} before it can apply it, so a person applies that first",
                unit.name()
            );
            let diagnostic = Diagnostic::new(DiagnosticKind::Manual, unit.phase, message, span);
            assembly.diagnostic(
                diagnostic
                    .need(need)
                    .help("keep that step in the bootstrap procedure"),
            );
            let reason = format!("a person applies it before {} can", unit.name());
            assembly
                .graph
                .grant(resource, Assumption::granted(reason, span));
        }
        let need = if input.optional {
            let picked_up = assembly.graph.add_event(unit.phase);
            assembly.graph.follow(started, picked_up);
            let retry_policy = match unit.kind {
                PhaseKind::Terraform => {
                    retries::goes_on("tofu-controller plans without the variables")
                }
                _ => retries::unlimited("Flux goes on without it, and picks it up on a later pass"),
            };
            Need {
                implied: true,
                ..Need::new(unit.phase, resource, started, picked_up, retry_policy, span)
            }
        } else {
            let retry_policy = if is_generated_beside(assembly, unit, input) {
                retries::in_order("its generator comes with it, and makes the artifact at once")
            } else {
                unit.retry_policy()
            };
            Need::new(
                unit.phase,
                resource,
                started,
                unit.prepared,
                retry_policy,
                span,
            )
        };
        assembly
            .graph
            .insert_need(need.by(format!("its {}", input.field)));
    }
}

/// An artifact whose generator comes with the unit follows at once, as any source's first fetch does.
fn is_generated_beside(assembly: &Assembly, unit: &Unit, input: &Input) -> bool {
    let artifact = input
        .reference
        .find(assembly, unit.cluster)
        .filter(|found| found.object.kind() == "ExternalArtifact");
    artifact.is_some_and(|found| {
        assembly
            .graph
            .lineage(unit.phase)
            .skip(1)
            .any(|ancestor| ancestor == found.phase)
    })
}

/// Whether the unit applies its own input, and it is plain that a person applies that first.
fn is_seeded_by_hand(context: &Context, assembly: &Assembly, unit: &Unit, input: &Input) -> bool {
    let Some(copy) = input.reference.find(assembly, unit.cluster) else {
        return false;
    };
    if assembly
        .graph
        .lineage(copy.phase)
        .all(|phase| phase != unit.phase)
    {
        return false;
    }
    let is_own_key = input.field == "decryption.secretRef" && data::is_encrypted(&copy.object);
    unit.by_hand || is_own_key || is_named_by_a_script(context.sources(), copy)
}

fn is_named_by_a_script(sources: &Sources, copy: &Placed) -> bool {
    let Some(file) = sources.file_of(copy.object.span()) else {
        return false;
    };
    seeds::scripts(sources).any(|script| script.text.contains(path::file_name(&file.path)))
}
