//! One sync: a dry run, then hooks and waves in turn.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use wavegraph_graph::events::{ClusterId, EventId, GateKind, ObjectId, PhaseIndex};
use wavegraph_graph::{Resource, RetryPolicy};
use wavegraph_source::manifest::{Delivery, Object, install_rank};
use wavegraph_source::{Node, Span};

use crate::engines::{Assembly, KindCheck, Placing, StepId, StepRules, defined_kind, retries};

pub(crate) const WAVE: &str = "argocd.argoproj.io/sync-wave";
pub(super) const HOOK: &str = "argocd.argoproj.io/hook";
pub(crate) const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    PreSync,
    Sync,
    PostSync,
}

#[derive(Clone, Debug)]
pub(crate) struct SyncStep {
    pub(crate) id: StepId,
    pub(crate) stage: Stage,
    pub(crate) wave: i64,
    objects: Range<usize>,
}

impl SyncStep {
    pub(crate) fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.objects.clone().map(ObjectId::new)
    }
}

fn number(node: &Node) -> Option<i64> {
    node.as_int().or_else(|| node.as_str()?.parse().ok())
}

pub(super) fn declared_wave(object: &Object) -> Option<i64> {
    number(object.annotation(WAVE)).or_else(|| number(object.annotation("helm.sh/hook-weight")))
}

pub(crate) fn wave_of(object: &Object) -> i64 {
    declared_wave(object).unwrap_or_default()
}

/// The first stage that applies `object`, or `None` if a first sync never does.
fn stage_of(object: &Object) -> Option<Stage> {
    let annotation = if object.annotation_entries(HOOK).next().is_some() {
        HOOK
    } else {
        "helm.sh/hook"
    };
    let stage = |hook| match hook {
        "PreSync" | "pre-install" | "pre-upgrade" => Some(Stage::PreSync),
        "Sync" | "crd-install" => Some(Stage::Sync),
        "PostSync" | "post-install" | "post-upgrade" => Some(Stage::PostSync),
        _ => None,
    };
    let mut hooks = object.annotation_entries(annotation).peekable();
    if hooks.peek().is_none() {
        Some(Stage::Sync)
    } else {
        hooks.filter_map(stage).min()
    }
}

/// An object with the moment that applies it.
struct Task {
    when: (Stage, i64),
    rank: usize,
    object: Object,
}

pub(super) struct Sync<'a> {
    pub(super) phase: PhaseIndex,
    pub(super) cluster: ClusterId,
    pub(super) start: EventId,
    pub(super) namespace: &'a Node,
    pub(super) create_namespace: Option<Span>,
    pub(super) skip_dry_run: bool,
    pub(super) retries: RetryPolicy,
    pub(super) self_heal: bool,
}

impl Sync<'_> {
    /// Places the objects, and gates the phase's `applied` and `ready` on them. Which of them a wave
    /// waits for is left to `health::await_objects`.
    pub(super) fn place(&self, assembly: &mut Assembly, objects: Vec<Object>) -> Vec<SyncStep> {
        let is_applied = |object: &&Object| object.is_crd() && object.delivery != Delivery::RunTime;
        let own_kinds: FxHashSet<_> = objects
            .iter()
            .filter(is_applied)
            .map(defined_kind)
            .collect();
        let (checked, whole) = (
            assembly.graph.add_event(self.phase),
            assembly.graph.events(self.phase),
        );
        assembly.graph.follow(self.start, checked);
        assembly.graph.follow(checked, whole.applied);
        if let (Some(span), Some(namespace)) = (self.create_namespace, self.namespace.non_empty()) {
            assembly.provide(self.cluster, Resource::namespace(namespace), checked, span);
        }

        let mut steps: Vec<SyncStep> = Vec::new();
        for Task {
            when: (stage, wave),
            object,
            ..
        } in self.tasks(objects)
        {
            if steps
                .last()
                .is_none_or(|last| (last.stage, last.wave) != (stage, wave))
            {
                let id = self.add_step(assembly, checked, steps.last(), stage, wave, &object);
                steps.push(SyncStep {
                    id,
                    stage,
                    wave,
                    objects: 0..0,
                });
            }
            let Some(step) = steps.last_mut() else {
                continue;
            };
            let skips = self.skip_dry_run
                || object
                    .annotation_entries(SYNC_OPTIONS)
                    .any(|option| option == "SkipDryRunOnMissingResource=true");
            let is_own = !own_kinds.is_empty()
                && own_kinds.contains(&Resource::api(object.group(), object.kind()));
            let placing = Placing {
                awaited: false,
                unchecked: skips || is_own,
            };
            let index = assembly.place(step.id, object, placing).index();
            step.objects = if step.objects.is_empty() {
                index
            } else {
                step.objects.start
            }..index + 1;
        }
        // An Application is Synced and Healthy before its PostSync hooks run.
        if let Some(last) = steps.iter().rfind(|step| step.stage != Stage::PostSync) {
            let events = assembly.step(last.id).events;
            assembly.graph.follow(events.applied, whole.applied);
            assembly.graph.follow(events.ready, whole.ready);
        }
        steps
    }

    fn add_step(
        &self,
        assembly: &mut Assembly,
        checked: EventId,
        previous: Option<&SyncStep>,
        stage: Stage,
        wave: i64,
        first: &Object,
    ) -> StepId {
        let label = match (stage, wave) {
            (Stage::Sync, 0) if previous.is_none() => SmolStr::default(),
            (Stage::Sync, _) => format_smolstr!("its wave {wave}"),
            (_, _) => format_smolstr!("its {stage:?} hooks"),
        };
        let on_omission = match self.self_heal {
            true => retries::unlimited(
                "the chart leaves it out at first, and selfHeal adds it once the API appears",
            ),
            false => retries::goes_on(
                "the chart leaves it out, and without selfHeal nothing adds it later",
            ),
        };
        let (id, events) = assembly.add_step(StepRules {
            phase: self.phase,
            cluster: self.cluster,
            label,
            namespace: self.namespace.str().into(),
            atomic: false,
            kind_check: Some(KindCheck {
                attempt: self.start,
                holds: checked,
                retry_policy: self.retries.clone(),
            }),
            on_refusal: self.retries.clone(),
            on_unready: retries::unlimited("Argo CD waits as long as it takes"),
            on_omission,
        });
        let Some(previous) = previous else {
            let reason = "looks up every object's kind before it applies any";
            assembly.graph.add_gate(
                checked,
                events.started,
                GateKind::Inside,
                reason,
                Span::NONE,
            );
            return id;
        };
        let (reason, span) = match (previous.stage, stage) {
            (Stage::PreSync, Stage::Sync) => (
                "applies ordinary objects only after its PreSync hooks".into(),
                first.span(),
            ),
            (Stage::PreSync | Stage::Sync, Stage::PostSync) => (
                "runs PostSync hooks only once all else is healthy".into(),
                first.span(),
            ),
            _ => (
                format_smolstr!("starts wave {wave} only once the earlier ones are healthy"),
                first.annotation(WAVE).span.or(first.span()),
            ),
        };
        let before = assembly.step(previous.id).events.ready;
        assembly
            .graph
            .add_gate(before, events.started, GateKind::Inside, reason, span);
        id
    }

    fn tasks(&self, objects: Vec<Object>) -> Vec<Task> {
        let task = |object: Object| {
            let rank = install_rank(object.kind())
                .filter(|_| object.kind() != "PriorityClass")
                .unwrap_or(usize::MAX);
            Some(Task {
                when: (stage_of(&object)?, wave_of(&object)),
                rank,
                object,
            })
        };
        let mut tasks: Vec<_> = objects.into_iter().filter_map(task).collect();
        self.bring_forward(&mut tasks);
        tasks.sort_by(|a, b| {
            (a.when, a.rank)
                .cmp(&(b.when, b.rank))
                .then_with(|| a.object.name().cmp(b.object.name()))
        });
        tasks
    }

    /// A Namespace or CRD that would come after its first user moves to that user's wave.
    fn bring_forward(&self, tasks: &mut [Task]) {
        let supplied = |object: &Object| match object.kind() {
            "Namespace" if object.group().is_empty() => Some(Resource::namespace(object.name())),
            _ => object.is_crd().then(|| defined_kind(object)),
        };
        let suppliers: FxHashMap<_, _> = tasks
            .iter()
            .enumerate()
            .filter_map(|(at, task)| Some((supplied(&task.object)?, at)))
            .collect();
        for user in (0..tasks.len()).filter(|_| !suppliers.is_empty()) {
            let object = &tasks[user].object;
            let namespace = Resource::namespace(object.namespace().unwrap_or(self.namespace.str()));
            for used in [namespace, Resource::api(object.group(), object.kind())] {
                if let Some(&supplier) = suppliers.get(&used) {
                    tasks[supplier].when = tasks[supplier].when.min(tasks[user].when);
                }
            }
        }
    }
}
