//! Flux: Kustomizations, HelmReleases and ResourceSets, from each cluster's bootstrap path down.

mod absent;
mod accounts;
mod artifacts;
mod bootstrap;
mod build;
mod chart;
mod controllers;
mod data;
mod deletion;
mod depends_on;
mod discovery;
mod encryption;
mod fix;
mod health;
mod ignore;
mod inert;
pub(crate) mod inputs;
mod installation;
mod kustomization;
mod marks;
pub(crate) mod model;
mod own_source;
mod path_pattern;
mod paths;
#[cfg(test)]
mod real_flux;
mod release;
mod resource_set;
mod root_sync;
mod roots;
pub(crate) mod rules;
mod runbook;
pub(crate) mod sources;
mod stages;
mod templates;
mod units;
mod unread_crds;
mod unread_units;
mod values;
mod variables;

pub(crate) use bootstrap::FluxRoot;
use controllers::Controllers;
use installation::Installation;
pub(crate) use marks::is_marked;
use model::{FluxInstance, Source};
pub(crate) use runbook::request_reconciliation;
use rustc_hash::FxHashMap;
pub(crate) use stages::{PRUNE_KEY, is_kept, reports_health};
pub(crate) use units::{Unit, UnitIndex, Units};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, HOME_CLUSTER, ObjectId};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, path};

use super::entry::keep_own_roots;
use super::handover::{EntryPoint, GitOps};
use super::{About, Assembly, Context, Engine, NamedRelease, Reader, SourceUrl, Sourcing};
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

/// Whether this is a kind of unit. Charts are not expected to make those, so one that was not found
/// does not exist.
fn is_unit_kind(group: &str, kind: &str) -> bool {
    matches!(
        (group, kind),
        (KUSTOMIZE_GROUP, "Kustomization")
            | (HELM_GROUP, "HelmRelease")
            | (OPERATOR_GROUP, "ResourceSet")
    )
}

/// The address that a source, or an instance of the operator, fetches from.
fn source_url(object: &Object) -> Option<&Node> {
    let spec = object.spec();
    match object.group() {
        "source.toolkit.fluxcd.io" => Source::of(spec).address(),
        OPERATOR_GROUP => Some(FluxInstance::of(spec).sync().url_field()),
        _ => None,
    }
}

fn is_kustomization(object: &Object) -> bool {
    object.is(KUSTOMIZE_GROUP, "Kustomization")
}

/// The name of the cluster that `entry` starts: its directory's name, or its whole path if another
/// entry's directory has the same name.
fn cluster_name<'a>(entry: &'a roots::Entry, all: &[roots::Entry]) -> &'a str {
    if all.len() == 1 {
        return HOME_CLUSTER;
    }
    let name = path::file_name(&entry.path);
    let with_that_name = all
        .iter()
        .filter(|other| path::file_name(&other.path) == name);
    if with_that_name.count() == 1 {
        path::shown(name)
    } else {
        &entry.path
    }
}

/// An entry point that has been found, and has no phase yet.
struct PendingRoot {
    entry: roots::Entry,
    cluster: ClusterId,
}

#[derive(Default)]
pub(crate) struct Flux {
    pub(crate) roots: Vec<FluxRoot>,
    pub(crate) units: Units,
    pending_roots: Vec<PendingRoot>,
    installations: FxHashMap<ClusterId, Installation>,
    controllers: Controllers,
    ignores: ignore::Cache,
    shared_places: fix::SharedPlaces,
    /// The bytes that substitution has handled, in all Kustomizations together.
    substituted: usize,
    /// How many placed objects have been looked at.
    cursor: usize,
    /// Units that wait for a source or for settings to be placed.
    kustomizations: Vec<kustomization::Waiting>,
    releases: Vec<UnitIndex>,
    resource_sets: Vec<UnitIndex>,
    generators: Vec<ObjectId>,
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
                self.generators.push(id);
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

    /// Renders the waiting units of the first kind that has any due, and says whether there were any.
    ///
    /// This is scheduling by strict priority. What one kind applies may be a source or values for the
    /// next, so a later kind gets its turn only when the earlier ones have nothing left to do.
    fn render_due_units(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        if self.generate_artifacts(context, assembly, false) {
            return true;
        }
        if self.apply_kustomizations(context, assembly, stalled) {
            return true;
        }
        if self.apply_resource_sets(context, assembly, stalled) {
            return true;
        }
        if self.install_releases(context, assembly, stalled) {
            return true;
        }
        // A generator gives up last, since any of the others may yet place its source.
        stalled && self.generate_artifacts(context, assembly, true)
    }
}

impl Engine for Flux {
    fn about(&self) -> About {
        About {
            name: "flux",
            entry_point: Some("Flux root"),
            rules: rules::ALL,
            order_help: None,
            race_help: None,
            config_keys: &["versions.flux"],
        }
    }

    fn sourcing<'a>(&'a self, assembly: &'a Assembly) -> Option<Sourcing<'a>> {
        let mut urls = Vec::new();
        for (id, placed) in assembly.objects() {
            if let Some(url) = source_url(&placed.object) {
                urls.push(SourceUrl {
                    phase: placed.phase,
                    cluster: placed.cluster,
                    url,
                    holder: Some(id),
                });
            }
        }
        let mut releases = Vec::new();
        for unit in self.units.of_kind(PhaseKind::HelmRelease) {
            releases.push(NamedRelease {
                phase: unit.phase,
                object: &unit.object,
                namespace: unit.release_namespace(),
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
        // Clusters are named first, so that ids do not depend on which environment is read.
        let mut own = [Vec::from_iter(&entries)];
        if context.config.roots.is_empty() {
            keep_own_roots(context, &assembly.handovers, &mut own, |it| &it.root);
        }
        for &entry in &own[0] {
            let cluster = assembly.graph.cluster(cluster_name(entry, &entries));
            assembly.handovers.entry_points.push(EntryPoint {
                engine: GitOps::Flux,
                path: entry.path.clone(),
                cluster,
            });
            self.pending_roots.push(PendingRoot {
                entry: entry.clone(),
                cluster,
            });
        }
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        for PendingRoot { entry, cluster } in std::mem::take(&mut self.pending_roots) {
            self.bootstrap(context, assembly, &entry, cluster);
        }
    }

    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool {
        let has_admitted = self.admit(assembly);
        let has_rendered = self.render_due_units(context, assembly, stalled);
        has_admitted || has_rendered
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        self.units.index_directories();
        for root in &self.roots {
            assembly
                .handovers
                .hold_root(&mut assembly.graph, root.cluster, root.phase);
        }
        if self.units.iter().next().is_some() {
            self.controllers = Controllers::read(context, assembly, &self.roots, &self.units);
        }
        let mut absent = Vec::new();
        for unit in self.units.iter() {
            inputs::add_needs(assembly, unit, &inputs::with_includes(assembly, unit));
            absent.extend(match unit.kind {
                PhaseKind::ResourceSet => {
                    resource_set::wait_for_objects(context, assembly, &self.units, unit)
                }
                _ => self.units.gate_on_dependencies(assembly, unit),
            });
        }
        accounts::add_needs(
            context,
            assembly,
            &self.roots,
            &self.units,
            &self.controllers,
        );
        inert::report(assembly, &self.units);
        absent.extend(health::add_checks(context, assembly, &self.units));
        // What could create an absent unit depends on who waits for whom, so every gate comes first.
        unread_units::record(assembly, &self.units);
        absent::settle_all(context, assembly, &self.units, &absent);
        for root in &self.roots {
            let installation = self.installation(context, root.cluster);
            installation.refuse_removed_versions(assembly, root.cluster);
        }
    }

    fn linked(&mut self, context: &Context, assembly: &mut Assembly) {
        if !self.roots.is_empty() {
            unread_crds::add_provisions(context, assembly, &self.units);
            release::settle_retries(assembly);
        }
    }
}
