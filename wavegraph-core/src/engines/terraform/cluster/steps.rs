//! A state's work in clusters as steps. References and `depends_on` are its gates.
//!
//! One pass over the items in topological order adds each item's steps after those of its needs.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, EventId, GateKind, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource, RetryPolicy};
use wavegraph_render::catalog::{Catalog, Waiter};
use wavegraph_render::helm::Release;
use wavegraph_source::Span;

use super::handover::Footprint;
use super::{Action, Located, Namespaces};
use crate::engines::helm_release::Install;
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::model::{
    FluxBootstrapGit, HelmRelease, KubernetesManifest, KubernetesResource,
};
use crate::engines::terraform::state::{ItemId, State};
use crate::engines::{Assembly, Placing, StepRules, retries};

/// The most earlier releases that a plan lists for one release. Checks still see all of them.
const MOST_SHOWN: usize = 64;

const ONE_ATTEMPT: &str =
    "Terraform makes one attempt, and no reference or depends_on orders the two";

pub(super) struct Steps<'a> {
    catalog: &'a Catalog,
    pub(super) assembly: &'a mut Assembly,
    pub(super) state: &'a State,
    phase: PhaseIndex,
    /// By item: when the steps that it has or waits for are done.
    pub(super) done: Vec<Option<EventId>>,
    /// By item: it waits for an unread manifest, or for a sleep or script that itself waits for a step.
    follows_pause: Vec<bool>,
    /// By item: its releases, or else the nearest that it waits for.
    pub(super) releases: Vec<Vec<PhaseIndex>>,
}

/// Adds the steps of `state`.
pub(super) fn add_steps(
    catalog: &Catalog,
    assembly: &mut Assembly,
    state: &State,
    actions: Vec<Located>,
    namespaces: &Namespaces,
) {
    let Some(phase) = state.phase.filter(|_| !actions.is_empty()) else {
        return;
    };
    let mut footprints = Vec::new();
    let mut by_item = FxHashMap::<ItemId, Vec<Located>>::default();
    for located in actions {
        footprints.push(Footprint::of(&located, namespaces));
        by_item
            .entry(located.action.item)
            .or_default()
            .push(located);
    }
    let count = state.outline.items.len();
    let mut steps = Steps {
        catalog,
        assembly,
        state,
        phase,
        done: vec![None; count],
        follows_pause: vec![false; count],
        releases: vec![Vec::new(); count],
    };
    for &item in &state.outline.order {
        steps.add_item(item, by_item.remove(&item).unwrap_or_default());
    }
    steps.hand_over(&footprints);
}

impl Steps<'_> {
    /// Adds the `actions` of `item`. An item without any passes on the order of its needs.
    fn add_item(&mut self, item: ItemId, actions: Vec<Located>) {
        let outline = &self.state.outline;
        let needs = &outline.items[item].needs;
        let before = self.join(needs.iter().filter_map(|need| self.done[need.on]).collect());
        let is_pause = before.is_some()
            && RESOURCES
                .pauses
                .iter()
                .any(|it| *it == outline.declaration(item).type_name);
        self.follows_pause[item] = is_pause
            || actions.iter().any(|located| located.action.is_unread())
            || needs.iter().any(|need| self.follows_pause[need.on]);
        let mut ends = Vec::new();
        for Located { action, cluster } in actions {
            ends.push(self.add(action, cluster, before));
        }
        self.done[item] = self.join(ends).or(before);
        self.declare_order(item);
    }

    /// An event that follows all of `events`.
    pub(super) fn join(&mut self, mut events: Vec<EventId>) -> Option<EventId> {
        events.sort_unstable();
        events.dedup();
        if events.len() < 2 {
            return events.pop();
        }
        let joined = self.assembly.graph.add_event(self.phase);
        for event in events {
            self.assembly.graph.follow(event, joined);
        }
        Some(joined)
    }

    /// Adds gates between the phases of releases. Plans order phases, and do not see the gates between steps.
    fn declare_order(&mut self, item: ItemId) {
        let needs = self.state.outline.items[item].needs.iter();
        let earlier: IndexMap<PhaseIndex, Span> = needs
            .flat_map(|need| self.releases[need.on].iter().map(|it| (*it, need.span)))
            .collect();
        if self.releases[item].is_empty() {
            self.releases[item] = earlier.into_keys().take(MOST_SHOWN).collect();
            return;
        }
        let graph = &mut self.assembly.graph;
        for &later in &self.releases[item] {
            for (&earlier, &span) in earlier.iter().take(MOST_SHOWN) {
                let reason = format!("depends on {}", graph.phase(earlier).name);
                graph.add_gate(
                    graph.events(earlier).ready,
                    graph.events(later).started,
                    GateKind::Declared,
                    reason,
                    span,
                );
            }
        }
    }

    /// A late provider is a race, unless the resource may not exist or its author has allowed time.
    fn retry_policy(&self, action: &Action) -> RetryPolicy {
        if !action.is_certain {
            retries::in_order("the resource with this need may not be made at all")
        } else if self.follows_pause[action.item] {
            retries::in_order("it follows a pause, which is taken to be long enough")
        } else {
            retries::limited(1, ONE_ATTEMPT)
        }
    }

    /// Adds one instance after `before`, and returns when Terraform counts it as made.
    fn add(&mut self, mut action: Action, cluster: ClusterId, before: Option<EventId>) -> EventId {
        let events = self.assembly.graph.events(self.phase);
        let before = before.unwrap_or(events.started);
        let end = match action.release.take() {
            Some(release) => self.add_release(action, &release, cluster, before),
            None => self.add_objects(action, cluster, before),
        };
        self.assembly.graph.follow(end, events.applied);
        end
    }

    fn add_objects(&mut self, action: Action, cluster: ClusterId, before: EventId) -> EventId {
        let declaration = self.state.outline.declaration(action.item);
        let is_reported = self.state.waits_for_kind(action.item);
        let retry_policy = if is_reported {
            retries::in_order("the state cannot plan it at all, which is reported instead")
        } else {
            self.retry_policy(&action)
        };
        let (step, events) = self.assembly.add_step(StepRules {
            phase: self.phase,
            cluster,
            label: self.state.outline.address(action.item).into(),
            namespace: SmolStr::new_static("default"),
            atomic: true,
            kind_check: None,
            on_refusal: retry_policy.clone(),
            on_unready: retries::unlimited("Terraform waits for it, until its timeout"),
            on_omission: retry_policy,
        });
        self.assembly.graph.follow(before, events.started);
        if declaration.type_name == FluxBootstrapGit::TYPE {
            let namespace = FluxBootstrapGit(&action.settings).namespace();
            self.assembly.provide(
                cluster,
                Resource::namespace(namespace),
                events.applied,
                declaration.header,
            );
        }
        let waits = declaration.type_name != KubernetesManifest::TYPE
            && KubernetesResource(&action.settings).waits();
        for object in self.assembly.accept(self.phase, action.rendered) {
            let awaited =
                waits && action.is_certain && self.catalog.is_awaited(&object, Waiter::Helm3);
            self.assembly.place(
                step,
                object,
                Placing {
                    awaited,
                    ..Placing::default()
                },
            );
        }
        events.ready
    }

    fn add_release(
        &mut self,
        action: Action,
        release: &Release,
        cluster: ClusterId,
        before: EventId,
    ) -> EventId {
        let declaration = self.state.outline.declaration(action.item);
        let span = declaration.header;
        let phase = self.assembly.graph.insert_phase(NewPhase {
            kind: PhaseKind::HelmRelease,
            name: release.name.clone(),
            namespace: Some(release.namespace.clone()).filter(|it| !it.contains("${")),
            cluster: Some(cluster),
            parent: Some(self.phase),
            wave: None,
            span,
        });
        self.releases[action.item].push(phase);
        // Terraform waits for a release, so what needs it follows an event of the state's own.
        let graph = &mut self.assembly.graph;
        let start = graph.add_event(self.phase);
        let end = graph.add_event(self.phase);
        let events = graph.events(phase);
        graph.follow(before, start);
        graph.add_gate(
            start,
            events.started,
            GateKind::Creates,
            format!("is created by {}", self.state.name()),
            span,
        );
        graph.add_gate(
            events.ready,
            end,
            GateKind::Awaits,
            format!("waits for {}", release.name),
            span,
        );
        let resource = HelmRelease(&action.settings);
        let retry_policy = self.retry_policy(&action);
        let namespace_span = declaration
            .body
            .expr("namespace")
            .map_or(span, |it| it.span);
        let install = Install {
            helm_4: false,
            create_namespace: resource.may_create_namespace(),
            skip_crds: resource.skip_crds(),
            skip_hooks: resource.disable_webhooks(),
            wait: resource.wait() || resource.atomic(),
            wait_for_jobs: resource.wait_for_jobs(),
            on_early_failure: retry_policy.clone(),
            on_failure: retry_policy,
            ..Install::once(phase, cluster, &release.namespace, namespace_span)
        };
        let objects = self.assembly.accept(phase, action.rendered);
        install.run(self.catalog, self.assembly, objects);
        end
    }
}
