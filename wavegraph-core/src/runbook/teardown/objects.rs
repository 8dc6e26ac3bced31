//! Objects that must go before the rest of their phase, or before any phase.

use rustc_hash::FxHashMap;

use crate::engine::{Placed, flux, tofu_controller};
use crate::graph::{PhaseId, PhaseKind, ResourceKind};
use crate::manifest::{Delivery, Object};
use crate::runbook::kubectl::{by_cluster, on_each};
use crate::runbook::shell::sh;
use crate::runbook::site::{Declaration, Site};
use crate::runbook::{Instruction, InstructionKind, RunbookStep};

/// Kinds that are only configuration, so no controller has to see them go.
const PASSIVE_GROUPS: [&str; 3] = ["monitoring.coreos.com", "gateway.networking.k8s.io", "argoproj.io"];
/// The endings of kinds that other custom resources use, as a managed resource does its ProviderConfig.
const SETTINGS: [&str; 5] = ["Config", "Class", "Store", "Issuer", "Provider"];

/// Whether a controller may have made a cloud load balancer for it.
fn is_entrance(object: &Object) -> bool {
    object.is("networking.k8s.io", "Ingress")
        || object.is("gateway.networking.k8s.io", "Gateway")
        || object.is("", "Service") && object.spec().field("type").str() == "LoadBalancer"
}

/// These go before every phase, so that it does not matter which one holds their controller or network.
pub(super) fn release_load_balancers(site: &Site<'_>) -> Vec<RunbookStep> {
    let entrances = site
        .analysis
        .assembly
        .objects()
        .map(|(_, placed)| placed)
        .filter(|placed| is_entrance(&placed.object));
    let step = |(cluster, mut entrances): (_, Vec<&Placed>)| {
        // An ingress controller's own Service goes after the Ingresses that it serves.
        entrances.sort_by_key(|placed| placed.object.kind() == "Service");
        let delete = on_each(&sh!("delete --ignore-not-found"), entrances.into_iter().map(Declaration::from));
        let others = [
            sh!("kubectl get ingresses --all-namespaces"),
            sh!("kubectl get services --all-namespaces --field-selector=spec.type=LoadBalancer"),
        ];
        let instructions = vec![
            InstructionKind::Destroys
                .says("the cloud load balancers, addresses and DNS records that controllers made for these."),
            site.instruct(
                cluster,
                InstructionKind::Apply,
                "Delete them while those controllers run. No Terraform state knows of such a load balancer, \
                 and one that is left stops its network from being destroyed.",
                delete,
            ),
            site.instruct(
                cluster,
                InstructionKind::Note,
                "Charts and operators make more. Delete all that these still list.",
                others,
            ),
        ];
        site.step(format!("Release the load balancers of {}", site.cluster_name(cluster)), &[], instructions)
    };
    by_cluster(entrances.map(|placed| (placed.cluster, placed))).into_iter().map(step).collect()
}

/// The objects that each phase's step deletes before the phase itself.
pub(super) struct Firsts<'a> {
    site: &'a Site<'a>,
    custom_resources: Vec<Vec<&'a Placed>>,
}

impl<'a> Firsts<'a> {
    /// A custom resource goes with its own phase, unless its controller's goes sooner, as a child's does.
    /// `going` lists the phases that are deleted, in order.
    pub(super) fn new(site: &'a Site<'a>, going: impl Iterator<Item = PhaseId>) -> Firsts<'a> {
        let (graph, assembly) = (site.graph, &site.analysis.assembly);
        let mut turn = vec![usize::MAX; graph.phases().len()];
        going.enumerate().for_each(|(position, phase)| turn[phase.index()] = position);
        let mut first_provider = FxHashMap::default();
        let mut sooner = FxHashMap::default();
        for need in graph.needs() {
            let is_served =
                matches!(graph.resource(need.resource).kind, ResourceKind::Api | ResourceKind::Controller);
            let Some(object) = need.object.filter(|_| is_served) else { continue };
            let earliest =
                || graph.providers(need.resource).into_iter().min_by_key(|phase| turn[phase.index()]);
            if let Some(provider) = *first_provider.entry(need.resource).or_insert_with(earliest)
                && turn[provider.index()] <= turn[sooner.get(&object).unwrap_or(&need.phase).index()]
                && turn[provider.index()] != usize::MAX
            {
                sooner.insert(object, provider);
            }
        }
        let mut custom_resources = vec![Vec::new(); graph.phases().len()];
        // What was applied last may use what came before.
        for (id, placed) in assembly.objects().rev().filter(|(_, placed)| is_active(site, &placed.object)) {
            // These engines wait for finalizers themselves.
            let is_awaited =
                matches!(site.kind(placed.phase), PhaseKind::Application | PhaseKind::TerraformState);
            if let Some(phase) = sooner.get(&id).copied().or((!is_awaited).then_some(placed.phase)) {
                custom_resources[phase.index()].push(placed);
            }
        }
        Firsts { site, custom_resources }
    }

    /// Deletes custom resources, then webhooks and aggregated APIs, while what serves them still runs.
    pub(super) fn delete(&self, phases: &[PhaseId]) -> Vec<Instruction> {
        let site = self.site;
        let mut resources: Vec<_> =
            phases.iter().flat_map(|phase| &self.custom_resources[phase.index()]).copied().collect();
        resources.sort_by_key(|placed| SETTINGS.iter().any(|ending| placed.object.kind().ends_with(ending)));
        let is_callback = |placed: &&Placed| {
            placed.object.kind().ends_with("WebhookConfiguration") || placed.object.kind() == "APIService"
        };
        let callbacks =
            phases.iter().flat_map(|&phase| site.objects(phase)).copied().filter(is_callback).collect();
        let mut instructions = Vec::new();
        for (text, objects) in [
            ("Delete these while their controllers run, or their finalizers will never clear.", resources),
            ("Delete these before their backends, or they will stall other deletions.", callbacks),
        ] {
            for (cluster, objects) in
                by_cluster(objects.into_iter().map(|it| (it.cluster, Declaration::from(it))))
            {
                let commands = on_each(&sh!("delete --ignore-not-found"), objects);
                let is_needed = !commands.is_empty();
                instructions.extend(
                    is_needed.then(|| site.instruct(cluster, InstructionKind::Apply, text, commands)),
                );
            }
        }
        instructions
    }
}

/// Whether it is a custom resource that a controller may have to see go, and not an engine's own.
fn is_active(site: &Site<'_>, object: &Object) -> bool {
    let group = object.group();
    let is_engines = group.ends_with("toolkit.fluxcd.io")
        || [flux::OPERATOR_GROUP, tofu_controller::GROUP].contains(&group);
    let is_built_in = site.analysis.context.catalog().is_built_in(group, object.kind());
    !is_built_in && !is_engines && !PASSIVE_GROUPS.contains(&group) && object.delivery != Delivery::RunTime
}
