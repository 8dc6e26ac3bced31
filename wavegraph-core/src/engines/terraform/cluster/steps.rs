//! A state's work in clusters as steps. References and `depends_on` are its gates.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, EventId, GateKind, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource, RetryPolicy};
use wavegraph_render::catalog::{Catalog, Waiter};
use wavegraph_render::helm::Release;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Span;

use super::Action;
use crate::engines::handover::Prestep;
use crate::engines::helm_release::Install;
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::{ItemId, State};
use crate::engines::{Assembly, Placing, StepRules, retries};

/// The most releases that a plan shows one to wait for. Verdicts know of all.
const MOST_SHOWN: usize = 64;

const ONE_ATTEMPT: &str =
    "Terraform makes one attempt, and no reference or depends_on orders the two";

struct Steps<'a> {
    catalog: &'a Catalog,
    assembly: &'a mut Assembly,
    state: &'a State,
    phase: PhaseIndex,
    /// By item: when the steps that it has or waits for are done.
    done: Vec<Option<EventId>>,
    /// By item: it waits for an unread manifest, or for a sleep or script that itself waits for a step.
    follows_pause: Vec<bool>,
    /// By item: its releases, or else the nearest that it waits for.
    releases: Vec<Vec<PhaseIndex>>,
}

/// Adds the steps of `state`, whose `actions` each come with their cluster. `namespaces` are those
/// that are there without a GitOps engine.
pub(super) fn add_steps(
    catalog: &Catalog,
    assembly: &mut Assembly,
    state: &State,
    actions: Vec<(Action, ClusterId)>,
    namespaces: &FxHashSet<(ClusterId, String)>,
) {
    let Some(phase) = state.phase.filter(|_| !actions.is_empty()) else {
        return;
    };
    let placed: Vec<_> = actions
        .iter()
        .map(|(it, cluster)| (it.item, *cluster, it.starts.is_some()))
        .collect();
    let is_stranded = |(action, cluster): &&(Action, ClusterId)| {
        let mut used = action
            .rendered
            .objects
            .iter()
            .filter_map(|object| object.namespace());
        used.any(|name| !is_unknown(name) && !namespaces.contains(&(*cluster, name.to_owned())))
    };
    let stranded: Vec<_> = actions
        .iter()
        .filter(is_stranded)
        .map(|(action, _)| action.item)
        .collect();
    let mut by_item = FxHashMap::<ItemId, Vec<_>>::default();
    actions
        .into_iter()
        .for_each(|action| by_item.entry(action.0.item).or_default().push(action));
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
        let needs = state.outline.items[item]
            .needs
            .iter()
            .filter_map(|need| steps.done[need.on]);
        let before = steps.join(needs.collect());
        let is_pause = before.is_some()
            && RESOURCES
                .pauses
                .iter()
                .any(|it| *it == state.outline.declaration(item).type_name);
        let is_unread = |(action, _): &(Action, _)| {
            action.release.is_none()
                && action.rendered.objects.is_empty()
                && !action.rendered.problems.is_empty()
        };
        steps.follows_pause[item] = is_pause
            || by_item
                .get(&item)
                .is_some_and(|own| own.iter().any(is_unread))
            || state.outline.items[item]
                .needs
                .iter()
                .any(|need| steps.follows_pause[need.on]);
        let own = by_item.remove(&item).unwrap_or_default().into_iter();
        let ends = own
            .map(|(action, cluster)| steps.add(action, cluster, before))
            .collect();
        steps.done[item] = steps.join(ends).or(before);
        steps.declare_order(item);
    }
    steps.hand_over(&placed, &stranded);
}

impl Steps<'_> {
    /// An event that follows all of `events`.
    fn join(&mut self, mut events: Vec<EventId>) -> Option<EventId> {
        events.sort_unstable();
        events.dedup();
        if events.len() < 2 {
            return events.pop();
        }
        let joined = self.assembly.graph.add_event(self.phase);
        events
            .into_iter()
            .for_each(|event| self.assembly.graph.follow(event, joined));
        Some(joined)
    }

    /// Says again, between phases, which releases wait for which, so that plans keep that order.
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
        if declaration.type_name == "flux_bootstrap_git" {
            let namespace = action
                .settings
                .at("namespace")
                .as_str()
                .unwrap_or("flux-system");
            self.assembly.provide(
                cluster,
                Resource::namespace(namespace),
                events.applied,
                declaration.header,
            );
        }
        let is_off = |name: &&str| action.settings.at(name).to_bool() == Some(false);
        let waits = declaration.type_name != "kubernetes_manifest"
            && ![
                "wait_for_rollout",
                "wait_for_completion",
                "wait_until_bound",
            ]
            .iter()
            .any(is_off);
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
        let [start, end] = [(); 2].map(|()| self.assembly.graph.add_event(self.phase));
        let (graph, name) = (&mut self.assembly.graph, self.state.name());
        let events = graph.events(phase);
        graph.follow(before, start);
        graph.add_gate(
            start,
            events.started,
            GateKind::Creates,
            format!("is created by {name}"),
            span,
        );
        graph.add_gate(
            events.ready,
            end,
            GateKind::Awaits,
            format!("waits for {}", release.name),
            span,
        );
        let flag = |name: &str, default: bool| match action.settings.at(name) {
            unknown if !unknown.is_known() => name == "create_namespace",
            known => known.to_bool().unwrap_or(default),
        };
        let retry_policy = self.retry_policy(&action);
        let namespace_span = declaration
            .body
            .expr("namespace")
            .map_or(span, |it| it.span);
        let install = Install {
            helm_4: false,
            create_namespace: flag("create_namespace", false),
            skip_crds: flag("skip_crds", false),
            skip_hooks: flag("disable_webhooks", false),
            wait: flag("wait", true) || flag("atomic", false),
            wait_for_jobs: flag("wait_for_jobs", false),
            on_early_failure: retry_policy.clone(),
            on_failure: retry_policy,
            ..Install::once(phase, cluster, &release.namespace, namespace_span)
        };
        let objects = self.assembly.accept(phase, action.rendered);
        install.run(self.catalog, self.assembly, objects);
        end
    }

    /// A GitOps engine starts after all that the state puts into its cluster, except what waits for the
    /// engine, or is `stranded` in a namespace that only the engine could make.
    fn hand_over(&mut self, placed: &[(ItemId, ClusterId, bool)], stranded: &[ItemId]) {
        let outline = &self.state.outline;
        let starters: Vec<_> = placed.iter().filter(|(_, _, starts)| *starts).collect();
        let mut follows = vec![false; outline.items.len()];
        starters.iter().for_each(|(item, ..)| follows[*item] = true);
        stranded.iter().for_each(|&item| follows[item] = true);
        for &item in &outline.order {
            follows[item] |= outline.items[item]
                .needs
                .iter()
                .any(|need| follows[need.on]);
        }
        let precedes = outline
            .digraph()
            .reached_from(starters.iter().map(|it| it.0));
        let mut started = Vec::new();
        for &&(starter, cluster, _) in &starters {
            if !started.contains(&cluster) {
                started.push(cluster);
                let first = placed
                    .iter()
                    .filter(|(item, at, _)| *at == cluster && (precedes[*item] || !follows[*item]));
                let first: IndexSet<ItemId> = first.map(|(item, ..)| *item).collect();
                let steps = self.join(first.iter().filter_map(|item| self.done[*item]).collect());
                let releases: IndexSet<_> = first
                    .iter()
                    .flat_map(|item| &self.releases[*item])
                    .collect();
                let events = steps.into_iter().chain(
                    releases
                        .into_iter()
                        .map(|it| self.assembly.graph.events(*it).ready),
                );
                let span = outline.declaration(starter).header;
                self.assembly
                    .handovers
                    .presteps
                    .extend(events.map(|event| Prestep {
                        cluster,
                        event,
                        span,
                    }));
            }
        }
    }
}
