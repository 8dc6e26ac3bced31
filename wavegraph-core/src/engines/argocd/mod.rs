//! Argo CD: Applications, ApplicationSets and projects.

mod access;
mod application;
mod application_set;
mod assumptions;
mod by_hand;
mod clusters;
mod deletion;
mod discovery;
mod fix;
mod health;
mod in_force;
mod installations;
mod model;
mod own_names;
mod pattern;
mod phases;
mod project;
pub(super) mod rules;
mod runbook;
mod scripts;
mod settings;
mod shared;
mod source;
mod sync;

pub(crate) use application::Application;
pub(crate) use application_set::ApplicationSet;
pub(crate) use by_hand::{HandRoot, Rendering};
use clusters::Clusters;
pub(crate) use in_force::{Effect, effect_of};
pub(crate) use installations::{InstallationId, Installations};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
pub(crate) use scripts::HealthGate;
pub(crate) use settings::{HEALTH_KEY, Settings};
pub(crate) use shared::Sharing;
use smol_str::SmolStr;
pub(crate) use sync::{SYNC_OPTIONS, Stage, SyncStep, WAVE, wave_of};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, ObjectId, PhaseIndex};
use wavegraph_source::manifest::Object;

use super::{About, Assembly, Context, Engine, NamedRelease, Reader, SourceUrl, Sourcing};
use crate::config::Root;
use crate::fix::Fixes;
use crate::runbook::Controller;

const GROUP: &str = "argoproj.io";
/// Where Argo CD is installed unless a root says otherwise.
const USUAL_NAMESPACE: &str = "argocd";

/// An Application or ApplicationSet that has no phase yet.
struct Definition {
    object: Object,
    /// The cluster whose Argo CD reads it.
    home: ClusterId,
    namespace: SmolStr,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A file that a person applies; the index is into `ArgoCd::roots`.
    Root(usize),
    /// An object that another phase applies.
    Placed(ObjectId),
    /// The ApplicationSet of this phase.
    Generated(PhaseIndex),
}

pub(crate) fn is_definition(object: &Object) -> bool {
    matches!(object.kind(), "Application" | "ApplicationSet") && object.group() == GROUP
}

#[derive(Default)]
pub(crate) struct ArgoCd {
    pub(crate) applications: Vec<Application>,
    pub(crate) sets: Vec<ApplicationSet>,
    pub(crate) roots: Vec<HandRoot>,
    /// How each Argo CD is configured. Complete once the engine has finished.
    pub(crate) settings: Installations,
    /// Each placed Application or ApplicationSet, with its phase. Several may stand for one phase.
    pub(crate) placements: Vec<(ObjectId, PhaseIndex)>,
    /// The objects that several Applications apply, where a health check makes that matter.
    pub(crate) sharings: Vec<Sharing>,
    /// Entry points still to be started, the likeliest last.
    waiting_roots: Vec<Vec<Root>>,
    waiting: Vec<Definition>,
    /// Definitions that may depend on a cluster Secret that has not been placed yet.
    postponed: Vec<Definition>,
    phases: FxHashMap<(ClusterId, PhaseKind, SmolStr, SmolStr), PhaseIndex>,
    clusters: Clusters,
    /// Denials that wait for linking.
    forbidden_namespaces: Vec<project::ForbiddenNamespace>,
    cursor: usize,
    /// Worked out for the first finding or fix that needs them.
    links: OnceLock<fix::Links>,
}

impl Engine for ArgoCd {
    fn about(&self) -> About {
        About {
            name: "argocd",
            entry_point: Some("Argo CD Application"),
            rules: rules::ALL,
            order_help: None,
            race_help: None,
            config_keys: &["clusters", "versions.argocd"],
        }
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        let mut urls = Vec::new();
        let mut releases = Vec::new();
        for application in &self.applications {
            let phase = application.phase;
            for source in application.spec().sources() {
                urls.push(SourceUrl {
                    phase,
                    cluster: application.home,
                    url: source.repo_url(),
                    holder: None,
                });
            }
            releases.push(NamedRelease {
                phase,
                object: &application.object,
                namespace: application.spec().destination().namespace().str(),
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

impl Reader for ArgoCd {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        self.waiting_roots = match context.config.roots.as_slice() {
            [] => discovery::entry_points(context, assembly),
            _ => vec![assembly.claim_roots(|_| true)],
        };
        self.waiting_roots.retain(|roots| !roots.is_empty());
        assembly.handovers.has_waiting_roots = !self.waiting_roots.is_empty();
        by_hand::announce(
            assembly,
            self.waiting_roots.last().map_or(&[], Vec::as_slice),
        );
    }

    fn start(&mut self, _: &Context, _: &mut Assembly) {}

    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool {
        self.notice_placed(assembly);
        let mut definitions = std::mem::take(&mut self.waiting);
        if !stalled {
            let is_early =
                |definition: &mut Definition| self.clusters.may_learn_more_for(context, definition);
            self.postponed.extend(definitions.extract_if(.., is_early));
        } else if !self.postponed.is_empty() {
            definitions.append(&mut self.postponed);
        } else if let Some(roots) = self.waiting_roots.pop() {
            // Roots wait until here because Terraform or another root may turn out to apply them.
            self.start_roots(context, assembly, roots);
            assembly.handovers.has_waiting_roots = !self.waiting_roots.is_empty();
            return true;
        }
        let moved = !definitions.is_empty();
        self.add_phases(context, assembly, definitions);
        moved
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        self.hold_roots(assembly);
        self.settings = installations::locate(context, assembly, self);
        scripts::judge_all(assembly, self);
        in_force::time_gates(context, assembly, self);
        let mut generated: FxHashMap<PhaseIndex, Vec<&Application>> = FxHashMap::default();
        for application in &self.applications {
            if let Origin::Generated(set) = application.origin {
                generated.entry(set).or_default().push(application);
            }
        }
        for set in &self.sets {
            set.finish(
                assembly,
                self,
                generated.get(&set.phase).map_or(&[], Vec::as_slice),
            );
        }
        for application in &self.applications {
            health::await_objects(
                context.catalog(),
                assembly,
                &application.steps,
                self.settings.of(application.phase),
            );
        }
        health::gate_on_children(assembly, self);
        access::add_needs(context, assembly, self);
        installations::report_unwatched(assembly, self);
        installations::report_invalid_settings(assembly, self);
        scripts::report(assembly, self);
        self.forbidden_namespaces = project::report_denials(context, assembly, self);
        for application in &self.applications {
            application.diagnostic(assembly, self.settings.of(application.phase));
        }
        assumptions::soften_refusals(context, assembly, self, 0);
    }

    fn linked(&mut self, context: &Context, assembly: &mut Assembly) {
        let first_new = assembly.diagnostics.len();
        project::ForbiddenNamespace::report_all(
            assembly,
            std::mem::take(&mut self.forbidden_namespaces),
        );
        assumptions::soften_refusals(context, assembly, self, first_new);
        scripts::excuse_later_waves(assembly, self);
        health::bound_deadlines(assembly, self);
        application::leave_order_to_people(assembly, self);
        // These come after it, since no order that a person keeps can excuse them.
        sync::hooks::judge_deletions(assembly, self);
        sync::suspended::report(assembly, self);
        self.sharings = shared::find(assembly, self);
    }
}

impl ArgoCd {
    /// The Application behind a phase.
    pub(crate) fn application(&self, phase: PhaseIndex) -> Option<&Application> {
        self.applications
            .binary_search_by_key(&phase, |application| application.phase)
            .ok()
            .map(|at| &self.applications[at])
    }
}
