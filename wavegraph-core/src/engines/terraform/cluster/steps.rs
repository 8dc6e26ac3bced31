//! A state's work in clusters as steps. References and `depends_on` are its gates.
//!
//! One pass over the items in topological order adds each item's steps after those of its needs.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, EventId, GateKind, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource, RetryPolicy};
use wavegraph_hcl::limits;
use wavegraph_render::catalog::{Catalog, Waiter};
use wavegraph_render::helm::Release;
use wavegraph_source::Span;

use super::handover::Footprint;
use super::{Action, Located, Namespaces, Optional};
use crate::engines::helm_release::Install;
use crate::engines::terraform::model::{
    FluxBootstrapGit, HelmRelease, KubernetesManifest, KubernetesResource,
};
use crate::engines::terraform::state::{ItemId, State};
use crate::engines::{Assembly, Placing, StepRules, retries};

const ONE_ATTEMPT: &str =
    "Terraform makes one attempt, and no reference or depends_on orders the two";

pub(super) struct Steps<'a> {
    catalog: &'a Catalog,
    pub(super) assembly: &'a mut Assembly,
    pub(super) state: &'a State,
    phase: PhaseIndex,
    optional: &'a mut Optional,
    /// By item: when the steps that it has or waits for are done.
    pub(super) done: Vec<Option<EventId>>,
    /// By item: it waits for an unread manifest, or for a sleep or script that itself waits for a step.
    follows_pause: Vec<bool>,
    /// By item: its releases, or else the nearest that it waits for.
    pub(super) releases: Vec<Rc<Vec<PhaseIndex>>>,
    /// How many pairs of releases have been ordered, or passed on to be.
    pairs: usize,
    waiting_for_kinds: FxHashSet<ItemId>,
    pub(super) starts: FxHashMap<ItemId, Vec<EventId>>,
}

/// When a state's items do their work in clusters. Empty for a state that does none.
#[derive(Default)]
pub(super) struct Progress {
    /// For the items that have steps: when each starts.
    pub(super) starts: FxHashMap<ItemId, Vec<EventId>>,
    /// By item: when the steps that it has or waits for are done.
    pub(super) done: Vec<Option<EventId>>,
}

/// Adds the steps of `state`.
pub(super) fn add_steps(
    catalog: &Catalog,
    assembly: &mut Assembly,
    state: &State,
    actions: Vec<Located>,
    namespaces: &Namespaces,
    optional: &mut Optional,
) -> Progress {
    let Some(phase) = state.phase.filter(|_| !actions.is_empty()) else {
        return Progress::default();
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
        optional,
        done: vec![None; count],
        follows_pause: vec![false; count],
        releases: std::iter::repeat_n(Rc::default(), count).collect(),
        pairs: 0,
        waiting_for_kinds: state.waiting_for_kinds(),
        starts: FxHashMap::default(),
    };
    for &item in &state.outline.order {
        steps.add_item(item, by_item.remove(&item).unwrap_or_default());
    }
    steps.hand_over(&footprints);
    Progress {
        starts: steps.starts,
        done: steps.done,
    }
}

impl Steps<'_> {
    /// Adds the `actions` of `item`. An item without any passes on the order of its needs.
    fn add_item(&mut self, item: ItemId, actions: Vec<Located>) {
        let outline = &self.state.outline;
        let needs = &outline.items[item].needs;
        let before = self.join(needs.iter().filter_map(|need| self.done[need.on]).collect());
        let is_pause = before.is_some() && self.state.is_pause(item);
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
        let mut seen = FxHashSet::default();
        let mut lists = Vec::new();
        for need in &self.state.outline.items[item].needs {
            let list = &self.releases[need.on];
            if !list.is_empty() && seen.insert(Rc::as_ptr(list)) {
                lists.push((list.clone(), need.span));
            }
        }
        let own = self.releases[item].clone();
        if let ([(only, _)], true) = (lists.as_slice(), own.is_empty()) {
            self.releases[item] = only.clone();
            return;
        }
        let count: usize = lists.iter().map(|(list, _)| list.len()).sum();
        if !self.count_pairs(count * own.len().max(1), item) {
            return;
        }
        let earlier: IndexMap<PhaseIndex, Span> = lists
            .iter()
            .flat_map(|(list, span)| list.iter().map(|it| (*it, *span)))
            .collect();
        if own.is_empty() {
            self.releases[item] = Rc::new(earlier.into_keys().collect());
            return;
        }
        let graph = &mut self.assembly.graph;
        for &later in own.iter() {
            for (&earlier, &span) in &earlier {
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

    /// Whether `more` pairs of releases may be ordered. Checks see the order of steps, and need none of them.
    fn count_pairs(&mut self, more: usize, item: ItemId) -> bool {
        let was_within = self.pairs <= limits::RELEASE_PAIRS;
        self.pairs = self.pairs.saturating_add(more);
        let is_within = self.pairs <= limits::RELEASE_PAIRS;
        if was_within && !is_within {
            let reason = format!(
                "the plan lacks the order of releases past {} pairs, the limit",
                limits::RELEASE_PAIRS
            );
            self.assembly.blind_spot(
                self.phase,
                reason,
                self.state.outline.declaration(item).header,
            );
        }
        is_within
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
        let first_event = self.assembly.graph.event_count();
        let is_certain = action.is_certain;
        let end = match action.release.take() {
            Some(release) => self.add_release(action, &release, cluster, before),
            None => self.add_objects(action, cluster, before),
        };
        if !is_certain {
            self.optional.add_since(&self.assembly.graph, first_event);
        }
        self.assembly.graph.follow(end, events.applied);
        end
    }

    fn add_objects(&mut self, action: Action, cluster: ClusterId, before: EventId) -> EventId {
        let declaration = self.state.outline.declaration(action.item);
        let is_reported = self.waiting_for_kinds.contains(&action.item);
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
        self.starts
            .entry(action.item)
            .or_default()
            .push(events.started);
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
        Rc::make_mut(&mut self.releases[action.item]).push(phase);
        // Terraform waits for a release, so what needs it follows an event of the state's own.
        let graph = &mut self.assembly.graph;
        let start = graph.add_event(self.phase);
        let end = graph.add_event(self.phase);
        let events = graph.events(phase);
        graph.follow(before, start);
        self.starts
            .entry(action.item)
            .or_default()
            .extend([start, events.started]);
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
