//! tofu-controller: each Terraform object is a phase that reads variables and writes outputs.

pub(super) mod rules;
mod runbook;

use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventGraph, Need};
use wavegraph_source::{Node, Span};

use super::flux::sources::{self, Located, Reference};
use super::flux::{HELM_GROUP, Unit, Units, inputs};
use super::handover::ModuleRun;
use super::{
    About, Assembly, Context, Diagnostic, DiagnosticKind, Engine, FoundRoot, Reader, Sourcing,
};
use crate::config::Release;
use crate::fix::Fixes;
use crate::runbook::Controller;

pub(crate) const GROUP: &str = "infra.contrib.fluxcd.io";

#[derive(Default)]
pub(crate) struct TofuController {
    pub(crate) units: Units,
    cursor: usize,
    /// Units whose source has not been placed yet.
    waiting: Vec<usize>,
}

/// The name of the Secret, in the object's namespace, that holds its state. There is none with another
/// backend, or where no state can be stored.
pub(crate) fn state_secret(unit: &Unit) -> Option<String> {
    let workspace = unit
        .spec()
        .field("workspace")
        .non_empty()
        .unwrap_or("default");
    state_suffix(unit)
        .filter(|suffix| !suffix.is_empty())
        .map(|suffix| format!("tfstate-{workspace}-{suffix}"))
}

/// The `secret_suffix` of the Kubernetes backend that the controller writes. Only an object with no
/// `backendConfig` at all gets its own name.
fn state_suffix(unit: &Unit) -> Option<&str> {
    let (spec, backend) = (unit.spec(), unit.spec().field("backendConfig"));
    let is_elsewhere = backend.field("disable").is_true()
        || backend.field("customConfiguration").non_empty().is_some()
        || !spec.field("cloud").is_null();
    let suffix = if backend.is_null() {
        unit.name()
    } else {
        backend.field("secretSuffix").str()
    };
    (!is_elsewhere).then_some(suffix)
}

/// The Secret that it writes its outputs to.
pub(crate) fn outputs_secret(unit: &Unit) -> Option<Reference> {
    Some(unit.reference(unit.spec().field("writeOutputsToSecret"), "Secret"))
        .filter(|secret| !secret.is_unknown())
}

fn source_of(unit: &Unit) -> Reference {
    unit.reference(unit.spec().field("sourceRef"), "GitRepository")
}

impl Engine for TofuController {
    fn about(&self) -> About {
        About {
            name: "tofu_controller",
            entry_point: None,
            rules: rules::ALL,
        }
    }

    fn found_roots(&self, _: &EventGraph) -> Vec<FoundRoot<'_>> {
        Vec::new()
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        // Its objects have Flux's `dependsOn`, which Flux's fixes write.
        None
    }

    fn controller(&self) -> Option<&dyn Controller> {
        Some(self)
    }
}

impl Reader for TofuController {
    fn discover(&mut self, _: &Context, _: &mut Assembly) {}

    fn start(&mut self, _: &Context, _: &mut Assembly) {}

    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool {
        for id in assembly.placed_since(&mut self.cursor) {
            if assembly.object(id).object.is(GROUP, "Terraform") {
                self.waiting
                    .extend(self.units.admit(assembly, id, PhaseKind::Terraform));
            }
        }
        let has_source = |unit: &Unit| source_of(unit).find(assembly, unit.cluster).is_some();
        let due: Vec<_> = self
            .waiting
            .extract_if(.., |index| stalled || has_source(&self.units[*index]))
            .collect();
        for &index in &due {
            find_module(context, assembly, &mut self.units[index]);
        }
        if !due.is_empty() {
            assembly.handovers.module_runs = self
                .units
                .iter()
                .filter_map(|unit| self.module_run(unit))
                .collect();
        }
        !due.is_empty()
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        if self.units.iter().next().is_none() {
            return;
        }
        let is_unread = |diagnostic: &&Diagnostic| {
            matches!(
                diagnostic.kind,
                DiagnosticKind::Unread | DiagnosticKind::Refused
            )
        };
        let unread = assembly
            .diagnostics
            .iter()
            .filter(is_unread)
            .map(|diagnostic| assembly.graph.phase(diagnostic.phase));
        let in_doubt: Vec<_> = unread
            .filter(|phase| phase.kind == PhaseKind::Kustomization)
            .map(|phase| phase.cluster)
            .collect();
        let confined: Vec<_> = assembly
            .graph
            .cluster_ids()
            .filter(|&cluster| refuses_other_namespaces(assembly, cluster))
            .collect();
        for unit in self.units.iter() {
            inputs::add_needs(context, assembly, unit, &inputs::of(unit));
            self.units
                .add_dependencies(context, assembly, unit, |cluster, _| {
                    in_doubt.contains(&Some(cluster))
                });
            add_runner_and_outputs(assembly, unit);
            diagnostic_on_approval(assembly, unit);
            refuse_empty_suffix(assembly, unit);
            if confined.contains(&unit.cluster) {
                refuse_other_namespaces(assembly, unit);
            }
        }
    }

    fn linked(&mut self, _: &Context, _: &mut Assembly) {}
}

impl TofuController {
    fn module_run(&self, unit: &Unit) -> Option<ModuleRun> {
        let spec = unit.spec();
        let variable = |entry: &Node| {
            (
                entry.field("name").str().into(),
                entry.field("value").clone(),
            )
        };
        let (plain, computed): (Vec<_>, Vec<_>) = spec
            .field("vars")
            .items()
            .iter()
            .partition(|entry| entry.field("valueFrom").is_null());
        Some(ModuleRun {
            phase: unit.phase,
            directory: unit.directory.clone()?,
            variables: plain.into_iter().map(variable).collect(),
            has_other_variables: !computed.is_empty()
                || ["varsFrom", "tfVarsFiles", "fileMappings"]
                    .iter()
                    .any(|key| !spec.field(key).is_null()),
            wanted_outputs: self.wanted_outputs(unit),
        })
    }

    /// The outputs that others take from its Secret by name. A list of outputs may rename them.
    fn wanted_outputs(&self, writer: &Unit) -> Vec<(SmolStr, Span)> {
        let Some(secret) = outputs_secret(writer) else {
            return Vec::new();
        };
        let listed = writer.spec().at("writeOutputsToSecret.outputs").items();
        let readers = self.units.iter().filter(|reader| {
            listed.is_empty()
                && (reader.cluster, &reader.namespace) == (writer.cluster, &writer.namespace)
        });
        let entries = readers.flat_map(|reader| reader.spec().field("varsFrom").items());
        let entries = entries.filter(|entry| {
            entry.field("kind").str() == "Secret" && entry.field("name").str() == secret.name
        });
        let keys = entries
            .flat_map(|entry| entry.field("varsKeys").items())
            .chain(listed);
        keys.map(|key| {
            (
                key.str().split(':').next().unwrap_or_default().into(),
                key.span,
            )
        })
        .collect()
    }
}

fn find_module(context: &Context, assembly: &mut Assembly, unit: &mut Unit) {
    let source = source_of(unit);
    match sources::locate(
        context,
        assembly,
        unit.cluster,
        &source,
        unit.spec().field("path").str(),
    ) {
        Located::Here(checkout) => unit.directory = Some(checkout.path),
        located => located.report(assembly, unit, &source, unit.span_of("path")),
    }
}

fn add_runner_and_outputs(assembly: &mut Assembly, unit: &Unit) {
    let events = assembly.graph.events(unit.phase);
    let account = unit
        .spec()
        .field("serviceAccountName")
        .non_empty()
        .unwrap_or("tf-runner");
    let runner = Reference {
        name: account.into(),
        span: unit.span_of("serviceAccountName"),
        ..unit.reference(&Node::default(), "ServiceAccount")
    };
    if !runner.is_unknown() {
        let resource = assembly.resource(unit.cluster, runner.resource());
        let need = Need::new(
            unit.phase,
            resource,
            events.started,
            unit.prepared,
            unit.retry_policy(),
            runner.span,
        );
        assembly.graph.insert_need(need.by("its runner pod"));
    }
    if let Some(secret) = outputs_secret(unit) {
        assembly.provide(unit.cluster, secret.resource(), events.ready, secret.span);
    }
}

fn diagnostic_on_approval(assembly: &mut Assembly, unit: &Unit) {
    let spec = unit.spec();
    let (cause, field) = match spec.field("approvePlan").str() {
        _ if spec.field("planOnly").is_true() => ("only plans", "planOnly"),
        _ if spec.field("force").is_true() => return,
        "auto" | "force" => return,
        "disable" => ("only detects drift", "approvePlan"),
        _ => (
            "plans, and then waits for a person to approve",
            "approvePlan",
        ),
    };
    let diagnostic = Diagnostic::new(
        DiagnosticKind::Manual,
        unit.phase,
        format!("{} {cause}", unit.name()),
        unit.span_of(field),
    );
    assembly.diagnostic(
        diagnostic.help("set `approvePlan` to the plan's id to apply it once, or to `auto`"),
    );
}

/// A Secret's name cannot end in a dash, so `init` fails. `backendConfigsFrom` may still give a suffix.
fn refuse_empty_suffix(assembly: &mut Assembly, unit: &Unit) {
    if state_suffix(unit) == Some("") && unit.spec().field("backendConfigsFrom").is_null() {
        let message = format!(
            "{} has a backendConfig without a secretSuffix, so the name of its state Secret is not valid",
            unit.name()
        );
        let diagnostic = Diagnostic::new(
            DiagnosticKind::Refused,
            unit.phase,
            message,
            unit.span_of("backendConfig"),
        );
        assembly.diagnostic(
            diagnostic.help(format!("set `backendConfig.secretSuffix: {}`", unit.name())),
        );
    }
}

/// The chart refuses by default from 0.16. A controller that was installed otherwise gets the benefit of the doubt.
fn refuses_other_namespaces(assembly: &Assembly, cluster: ClusterId) -> bool {
    let releases = assembly.objects().filter(|(_, placed)| {
        placed.cluster == cluster && placed.object.is(HELM_GROUP, "HelmRelease")
    });
    releases
        .map(|(_, placed)| placed.object.spec())
        .any(|spec| {
            let version = spec.at("chart.spec.version").str();
            let is_strict = !version.contains('-')
                && Release::parse(version).is_some_and(|release| release >= Release(0, 16));
            let allows = spec.at("values.allowCrossNamespaceRefs").as_bool();
            spec.at("chart.spec.chart").str() == "tofu-controller"
                && allows.map_or(is_strict && spec.field("valuesFrom").is_null(), |allows| {
                    !allows
                })
        })
}

fn refuse_other_namespaces(assembly: &mut Assembly, unit: &Unit) {
    let dependencies = unit
        .spec()
        .field("dependsOn")
        .items()
        .iter()
        .map(|entry| unit.reference(entry, "Terraform"));
    let mut references = std::iter::once(source_of(unit))
        .chain(dependencies)
        .filter(|reference| !reference.is_unknown());
    if let Some(foreign) = references.find(|reference| reference.namespace != unit.namespace) {
        let message = format!(
            "{} refers to {} in another namespace, which tofu-controller refuses",
            unit.name(),
            foreign.resource()
        );
        let diagnostic =
            Diagnostic::new(DiagnosticKind::Refused, unit.phase, message, foreign.span)
                .need(foreign.resource());
        assembly.diagnostic(diagnostic.help(
            "put both in one namespace, or set `allowCrossNamespaceRefs: true` in the controller's chart",
        ));
    }
}
