//! tofu-controller: each Terraform object is a phase that reads variables and writes outputs.

mod deletion;
mod diagnostics;
mod module;
mod outputs;
mod readers;
pub(super) mod rules;
mod runbook;
mod state;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{Need, PhaseIndex};
use wavegraph_hcl::Library;
use wavegraph_source::Node;

use super::flux::model::Terraform;
use super::flux::sources::Reference;
use super::flux::{Unit, UnitIndex, Units, inputs};
use super::{About, Assembly, Context, Engine, Reader, Sourcing};
use crate::fix::Fixes;
use crate::runbook::Controller;

pub(crate) const GROUP: &str = "infra.contrib.fluxcd.io";

#[derive(Default)]
pub(crate) struct TofuController {
    pub(crate) units: Units,
    /// How many placed objects have been looked at.
    cursor: usize,
    /// Units whose source has not been placed yet.
    waiting: Vec<UnitIndex>,
    /// The outputs of each module that is sure to have no others.
    defined_outputs: FxHashMap<PhaseIndex, Vec<SmolStr>>,
}

fn spec_of(unit: &Unit) -> Terraform<'_> {
    Terraform::of(unit.spec())
}

fn source_of(unit: &Unit) -> Reference {
    unit.reference_in(spec_of(unit).source_ref())
}

/// The entries of its `dependsOn`.
fn dependencies_of(unit: &Unit) -> impl Iterator<Item = Reference> {
    let entries = unit.common().depends_on().iter();
    entries.map(|entry| unit.reference(entry.node, "Terraform"))
}

impl Engine for TofuController {
    fn about(&self) -> About {
        About {
            name: "tofu_controller",
            entry_point: None,
            rules: rules::ALL,
            order_help: None,
            race_help: None,
            config_keys: &[],
        }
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
        let due: Vec<UnitIndex> = self
            .waiting
            .extract_if(.., |index| {
                stalled || has_source(assembly, &self.units[*index])
            })
            .collect();
        if due.is_empty() {
            return false;
        }
        let library = Library::new(context.sources());
        for index in due {
            let unit = &mut self.units[index];
            let Some(checkout) = module::locate(context, assembly, unit) else {
                continue;
            };
            let defined = module::outputs(&library, unit, &checkout);
            let run = module::run(unit, &checkout, defined.as_deref());
            assembly.handovers.module_runs.push(run);
            self.defined_outputs
                .extend(defined.map(|names| (unit.phase, names)));
            unit.directory = Some(checkout.path);
        }
        true
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        if self.units.iter().next().is_none() {
            return;
        }
        self.units.add_dependencies(context, assembly);
        let confined = diagnostics::clusters_that_refuse_other_namespaces(assembly);
        for unit in self.units.iter() {
            inputs::add_needs(assembly, unit, &inputs::of(unit));

            add_runner_need(assembly, unit);
            outputs::provide_secret(assembly, unit);
            diagnostics::report_manual_approval(assembly, unit);
            diagnostics::refuse_empty_suffix(assembly, unit);
            diagnostics::refuse_no_attempts(assembly, unit);
            if confined.contains(&unit.cluster) {
                diagnostics::refuse_other_namespaces(assembly, unit);
            }
        }
    }

    fn linked(&mut self, _: &Context, assembly: &mut Assembly) {
        let secrets = outputs::known_secrets(assembly, &self.units, &self.defined_outputs);
        if !secrets.is_empty() {
            readers::report(assembly, &self.units, &secrets);
        }
    }
}

fn has_source(assembly: &Assembly, unit: &Unit) -> bool {
    source_of(unit).find(assembly, unit.cluster).is_some()
}

fn runner_account(unit: &Unit) -> Reference {
    let account = spec_of(unit).service_account_name();
    Reference {
        name: account.non_empty().unwrap_or("tf-runner").into(),
        span: unit.span_or_name(account),
        ..unit.reference(&Node::default(), "ServiceAccount")
    }
}

/// Terraform runs in a pod, which cannot start without its ServiceAccount.
fn add_runner_need(assembly: &mut Assembly, unit: &Unit) {
    let runner = runner_account(unit);
    if runner.is_unknown() {
        return;
    }
    let started = assembly.graph.events(unit.phase).started;
    let resource = assembly.resource(unit.cluster, runner.resource());
    let need = Need::new(
        unit.phase,
        resource,
        started,
        unit.prepared,
        unit.retry_policy(),
        runner.span,
    );
    assembly.graph.insert_need(need.by("its runner pod"));
}
