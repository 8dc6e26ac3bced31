//! Objects that must go before the rest of their phase, or before any phase.

use rustc_hash::FxHashMap;
use wavegraph_graph::ResourceKind;
use wavegraph_graph::events::{EventGraph, ObjectId, PhaseIndex};
use wavegraph_source::manifest::{Delivery, Object};

use super::protection;
use super::scope::Scope;
use crate::engines::Placed;
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::kubectl::{by_cluster, on_each};
use crate::runbook::shell::sh;
use crate::runbook::{Instruction, InstructionKind, RunbookStep, prose};

/// Whether a controller may have made a cloud load balancer for it.
fn is_entrance(object: &Object) -> bool {
    object.is("networking.k8s.io", "Ingress")
        || object.is("gateway.networking.k8s.io", "Gateway")
        || object.is("", "Service") && object.spec().field("type").str() == "LoadBalancer"
}

/// These go before every phase, so that it does not matter which one holds their controller or network.
pub(super) fn release_load_balancers(
    context: &RunbookContext<'_>,
    scope: &Scope<'_>,
) -> Vec<RunbookStep> {
    let entrances = context
        .analysis
        .assembly
        .objects()
        .filter(|(_, placed)| is_entrance(&placed.object));
    let mut steps = Vec::new();
    for (cluster, entrances) in
        by_cluster(entrances.map(|(id, placed)| (placed.cluster, (id, placed))))
    {
        let (staying, mut going): (Vec<_>, Vec<_>) = entrances
            .into_iter()
            .partition(|(id, _)| scope.must_stay(*id));
        // An ingress controller's own Service goes after the Ingresses that it serves.
        going.sort_by_key(|(_, placed)| placed.object.kind() == "Service");
        let delete = on_each(
            &sh!("delete --ignore-not-found"),
            going.into_iter().map(|(_, it)| Declaration::from(it)),
        );
        let mut instructions = vec![
            InstructionKind::Destroys.says("the cloud load balancers, addresses and DNS records that controllers made for what this step deletes."),
        ];
        if !delete.is_empty() {
            let text = "Delete these while those controllers run. No Terraform state knows of such a load balancer, \
                        and one that is left stops its network from being destroyed.";
            instructions.push(context.instruct(cluster, InstructionKind::Apply, text, delete));
        }
        if !staying.is_empty() {
            let names = staying.iter().map(|(_, it)| {
                format!("{}/{}/{}", it.object.kind(), it.namespace, it.object.name())
            });
            let text = format!(
                "the load balancers of {}, which the repository protects.",
                prose::names(names)
            );
            instructions.push(InstructionKind::Orphans.says(text));
        }
        let list = [
            sh!("kubectl get ingresses --all-namespaces"),
            sh!("kubectl get services --all-namespaces --field-selector=spec.type=LoadBalancer"),
        ];
        let text = "Charts and operators make more. Delete the others that these list.";
        instructions.push(context.instruct(cluster, InstructionKind::Note, text, list));
        steps.push(context.step(
            format!(
                "Release the load balancers of {}",
                context.cluster_name(cluster)
            ),
            &[],
            instructions,
        ));
    }
    steps
}

/// The objects that each phase's step deletes before the phase itself.
pub(super) struct EarlyDeletions<'a> {
    context: &'a RunbookContext<'a>,
    custom_resources: Vec<Vec<ObjectId>>,
    callbacks: Vec<Vec<ObjectId>>,
}

impl<'a> EarlyDeletions<'a> {
    /// A custom resource goes with its own phase, unless its controller's goes sooner, as a child's does.
    /// `order` lists every phase, as the steps do.
    pub(super) fn new(
        context: &'a RunbookContext<'a>,
        scope: &Scope<'_>,
        order: &[PhaseIndex],
    ) -> EarlyDeletions<'a> {
        let graph = context.graph;
        let assembly = &context.analysis.assembly;
        let mut turn = vec![usize::MAX; graph.phases().len()];
        for (position, phase) in order
            .iter()
            .enumerate()
            .filter(|(_, phase)| scope.goes(**phase))
        {
            turn[phase.index()] = position;
        }
        let sooner = deleted_with_provider(graph, &turn);
        let mut custom_resources = vec![Vec::new(); graph.phases().len()];
        let mut callbacks = custom_resources.clone();
        // Last applied, first deleted: a later object may use an earlier one.
        for (id, placed) in assembly.objects().rev() {
            let is_in_foundation = scope.foundations.is_own(placed.phase);
            if is_callback(&placed.object) && !is_in_foundation && !scope.is_spared(placed.phase) {
                callbacks[placed.phase.index()].insert(0, id);
            }
            if !is_active(context, &placed.object) || scope.must_stay(id) {
                continue;
            }
            // Some engines wait for finalizers themselves, of the objects that they delete.
            let is_awaited =
                protection::fate(context, placed).is_awaited && !scope.is_protected(id);
            // What lies beside a network plugin most often configures it.
            let may_be_vital =
                is_in_foundation && context.catalog().content(&placed.object).is_none();
            let own = (!is_awaited && !may_be_vital).then_some(placed.phase);
            if let Some(phase) = sooner.get(&id).copied().or(own) {
                custom_resources[phase.index()].push(id);
            }
        }
        EarlyDeletions {
            context,
            custom_resources,
            callbacks,
        }
    }

    pub(super) fn custom_resources(&self, phase: PhaseIndex) -> &[ObjectId] {
        &self.custom_resources[phase.index()]
    }

    /// Deletes custom resources, then webhooks and aggregated APIs, while what serves them still runs.
    pub(super) fn delete(&self, phases: &[PhaseIndex]) -> Vec<Instruction> {
        let context = self.context;
        let chosen = |by_phase: &[Vec<ObjectId>]| -> Vec<&Placed> {
            let ids = phases.iter().flat_map(|phase| &by_phase[phase.index()]);
            ids.map(|&id| context.analysis.assembly.object(id))
                .collect()
        };
        let mut resources = chosen(&self.custom_resources);
        let callbacks = chosen(&self.callbacks);
        resources.sort_by_key(|placed| context.catalog().is_setting(&placed.object));
        let mut instructions = Vec::new();
        for (text, objects) in [
            (
                "Delete these while their controllers run, or their finalizers will never clear.",
                resources,
            ),
            (
                "Delete these before their backends, or they will stall other deletions.",
                callbacks,
            ),
        ] {
            for (cluster, objects) in by_cluster(
                objects
                    .into_iter()
                    .map(|it| (it.cluster, Declaration::from(it))),
            ) {
                let commands = on_each(&sh!("delete --ignore-not-found"), objects);
                let is_needed = !commands.is_empty();
                instructions
                    .extend(is_needed.then(|| {
                        context.instruct(cluster, InstructionKind::Apply, text, commands)
                    }));
            }
        }
        instructions
    }
}

/// The objects whose CRD or controller goes no later than their own phase, each with the first
/// such provider to go. `turn` is each phase's place in the teardown, or `usize::MAX` if it stays.
fn deleted_with_provider(graph: &EventGraph, turn: &[usize]) -> FxHashMap<ObjectId, PhaseIndex> {
    let mut first_provider = FxHashMap::default();
    let mut sooner = FxHashMap::default();
    for need in graph.needs() {
        let is_served = matches!(
            graph.resource(need.resource).kind(),
            ResourceKind::Api | ResourceKind::Controller
        );
        let Some(object) = need.object.filter(|_| is_served) else {
            continue;
        };
        let provider = *first_provider.entry(need.resource).or_insert_with(|| {
            let providers = graph.providers(need.resource).into_iter();
            providers.min_by_key(|phase| turn[phase.index()])
        });
        let so_far = *sooner.get(&object).unwrap_or(&need.phase);
        if let Some(provider) = provider
            && turn[provider.index()] <= turn[so_far.index()]
            && turn[provider.index()] != usize::MAX
        {
            sooner.insert(object, provider);
        }
    }
    sooner
}

/// Whether it is a custom resource that a controller may have to see go, and not an engine's own.
fn is_active(context: &RunbookContext<'_>, object: &Object) -> bool {
    let group = object.group();
    let is_engines = context
        .controllers()
        .any(|controller| controller.outlasts(group));
    let catalog = context.catalog();
    let is_left_alone = catalog.is_built_in(group, object.kind())
        || catalog.is_passive(object)
        || catalog.is_foundation(object);
    !is_left_alone && !is_engines && object.delivery != Delivery::RunTime
}

/// Whether it makes the API server call a Service: a webhook or an aggregated API.
fn is_callback(object: &Object) -> bool {
    object.kind().ends_with("WebhookConfiguration") || object.kind() == "APIService"
}
