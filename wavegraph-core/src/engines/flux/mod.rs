//! Flux: Kustomizations, HelmReleases and ResourceSets, from each cluster's bootstrap path down.

mod artifacts;
mod bootstrap;
mod build;
mod by_hand;
mod chart;
mod data;
mod depends_on;
mod fix;
mod health;
mod ignore;
pub(crate) mod inputs;
mod installation;
mod kustomization;
pub(crate) mod model;
#[cfg(test)]
mod real_flux;
mod release;
mod resource_set;
mod root_sync;
mod roots;
mod runbook;
pub(crate) mod sources;
mod stages;
mod units;
mod unread_crds;
mod unreferenced;
mod values;
mod variables;

pub(crate) use bootstrap::FluxRoot;
use installation::Installation;
pub(crate) use kustomization::is_marked;
pub(crate) use runbook::request_reconciliation;
use rustc_hash::FxHashMap;
pub(crate) use stages::{PRUNE_KEY, is_kept, reports_health};
pub(crate) use units::{Unit, Units};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, path};

use super::handover::{EntryPoint, GitOps};
use super::{
    About, Assembly, Context, Engine, FoundRoot, NamedRelease, Reader, SourceUrl, Sourcing,
};
use crate::fix::Fixes;
use crate::runbook::Controller;

pub(crate) const KUSTOMIZE_GROUP: &str = "kustomize.toolkit.fluxcd.io";
pub(crate) const HELM_GROUP: &str = "helm.toolkit.fluxcd.io";
pub(crate) const OPERATOR_GROUP: &str = "fluxcd.controlplane.io";
const HOME_NAMESPACE: &str = "flux-system";

/// The kind of phase that Flux makes of an object.
pub(crate) fn phase_kind(object: &Object) -> Option<PhaseKind> {
    match object.kind() {
        "Kustomization" if object.group() == KUSTOMIZE_GROUP => Some(PhaseKind::Kustomization),
        "HelmRelease" if object.group() == HELM_GROUP => Some(PhaseKind::HelmRelease),
        "ResourceSet" if object.group() == OPERATOR_GROUP => Some(PhaseKind::ResourceSet),
        _ => None,
    }
}

/// The address that a source, or an instance of the operator, fetches from.
fn source_url(object: &Object) -> Option<&Node> {
    let spec = object.spec();
    match object.group() {
        "source.toolkit.fluxcd.io" => spec.get("url").or(spec.get("endpoint")),
        OPERATOR_GROUP => Some(spec.at("sync.url")),
        _ => None,
    }
}

fn is_kustomization(object: &Object) -> bool {
    object.is(KUSTOMIZE_GROUP, "Kustomization")
}

#[derive(Default)]
pub(crate) struct Flux {
    pub(crate) roots: Vec<FluxRoot>,
    pub(crate) units: Units,
    entries: Vec<(roots::Entry, ClusterId)>,
    installations: FxHashMap<ClusterId, Installation>,
    ignores: ignore::Cache,
    /// How many placed objects have been looked at.
    cursor: usize,
    /// Units that wait for a source or for settings to be placed.
    kustomizations: Vec<kustomization::Waiting>,
    releases: Vec<usize>,
    resource_sets: Vec<usize>,
}

impl Flux {
    pub(crate) fn installation(&self, context: &Context, cluster: ClusterId) -> Installation {
        self.installations
            .get(&cluster)
            .copied()
            .unwrap_or_else(|| Installation::configured(context))
    }

    /// Makes a phase of each Flux object placed since the last turn.
    fn admit(&mut self, assembly: &mut Assembly) -> bool {
        let mut admitted = false;
        for id in assembly.placed_since(&mut self.cursor) {
            let object = &assembly.object(id).object;
            if object.is(artifacts::GROUP, "ArtifactGenerator") {
                artifacts::generate(assembly, id);
                admitted = true;
            } else if let Some(kind) = phase_kind(object)
                && let Some(unit) = self.units.admit(assembly, id, kind)
            {
                match kind {
                    PhaseKind::Kustomization => {
                        self.kustomizations.push(kustomization::Waiting::new(unit))
                    }
                    PhaseKind::HelmRelease => self.releases.push(unit),
                    _ => self.resource_sets.push(unit),
                }
                admitted = true;
            }
        }
        admitted
    }
}

impl Engine for Flux {
    fn about(&self) -> About {
        About {
            name: "flux",
            entry_point: Some("Flux root"),
            rules: &[],
        }
    }

    fn found_roots(&self, _: &EventGraph) -> Vec<FoundRoot<'_>> {
        self.roots
            .iter()
            .map(|root| FoundRoot::at(&root.path))
            .collect()
    }

    fn sourcing<'a>(&'a self, assembly: &'a Assembly) -> Option<Sourcing<'a>> {
        let (mut urls, mut releases) = (Vec::new(), Vec::new());
        for (_, placed) in assembly.objects() {
            if let Some(url) = source_url(&placed.object) {
                urls.push(SourceUrl {
                    phase: placed.phase,
                    cluster: placed.cluster,
                    url,
                });
            }
        }
        for unit in self
            .units
            .iter()
            .filter(|unit| unit.kind == PhaseKind::HelmRelease)
        {
            let target = unit.spec().field("targetNamespace").non_empty();
            releases.push(NamedRelease {
                phase: unit.phase,
                object: &unit.object,
                namespace: target.unwrap_or(&unit.namespace),
            });
        }
        Some(Sourcing { urls, releases })
    }

    fn fixes(&self) -> Option<Fixes> {
        Some(fix::FIXES)
    }

    fn controller(&self) -> Option<&dyn Controller> {
        Some(self)
    }
}

impl Reader for Flux {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        let entries = roots::find(context, &self.ignores, assembly);
        for entry in &entries {
            let short = path::file_name(&entry.path);
            let namesakes = entries
                .iter()
                .filter(|other| path::file_name(&other.path) == short)
                .count();
            let cluster = assembly.graph.cluster(match (entries.len(), namesakes) {
                (1, _) => HOME_CLUSTER,
                (_, 1) => path::shown(short),
                _ => &entry.path,
            });
            assembly.handovers.entry_points.push(EntryPoint {
                engine: GitOps::Flux,
                path: entry.path.clone(),
                cluster,
            });
            self.entries.push((entry.clone(), cluster));
        }
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        for (entry, cluster) in std::mem::take(&mut self.entries) {
            self.bootstrap(context, assembly, &entry, cluster);
        }
    }

    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool {
        // Releases go last, since any Kustomization may hold a source or values for them.
        self.admit(assembly)
            | (self.apply_kustomizations(context, assembly, stalled)
                || self.apply_resource_sets(context, assembly, stalled)
                || self.install_releases(context, assembly, stalled))
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        for root in &self.roots {
            assembly
                .handovers
                .hold_root(&mut assembly.graph, root.cluster, root.phase);
        }
        let unread: Vec<&Unit> = self
            .units
            .iter()
            .filter(|unit| unit.may_hide_units)
            .collect();
        let may_be_unread = |cluster, namespace: &str| {
            unread
                .iter()
                .any(|unit| unit.could_create(cluster, namespace))
        };
        for unit in self.units.iter() {
            inputs::add_needs(context, assembly, unit, &inputs::of(unit));
            match unit.kind {
                PhaseKind::ResourceSet => resource_set::wait_for_objects(context, assembly, unit),
                _ => self
                    .units
                    .add_dependencies(context, assembly, unit, may_be_unread),
            }
        }
        health::add_checks(context, assembly, &self.units, may_be_unread);
        for (cluster, installation) in self
            .roots
            .iter()
            .map(|root| (root.cluster, self.installation(context, root.cluster)))
        {
            installation.refuse_removed_versions(assembly, cluster);
        }
    }

    fn linked(&mut self, context: &Context, assembly: &mut Assembly) {
        if !self.roots.is_empty() {
            by_hand::grant(context, assembly, &self.roots);
            unread_crds::add_provisions(context, assembly, &self.units);
            release::bound_own_webhooks(&mut assembly.graph);
        }
    }
}
