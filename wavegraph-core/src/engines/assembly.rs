//! The graph under construction, with the objects behind it. All engines add to one assembly.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{
    Assumption, ClusterId, EventGraph, EventId, Events, GateKind, NeedId, NewPhase, ObjectId,
    PhaseIndex, Provision, ResourceId,
};
use wavegraph_source::Span;
use wavegraph_source::manifest::{Delivery, Object, ProblemKind, Remote, Rendered};

use super::deletion::Composites;
use super::entry::Roots;
use super::handover::Handovers;
use super::limits::NestingLimits;
use super::link::UnreadPackages;
use super::machines::Machines;
use super::{Diagnostic, DiagnosticKind, Placed, Placing, Step, StepId, StepRules};
use crate::config::{Config, Root};

/// An object that a cataloged chart would render with one more value on.
#[derive(Clone, Debug)]
pub(crate) struct SwitchedOff {
    pub(crate) phase: PhaseIndex,
    pub(crate) object: Object,
    pub(crate) value: String,
}

/// A hash of a cluster, kind, namespace and name. `find` weeds out the rare collisions.
type NameKey = u64;

fn name_key(cluster: ClusterId, kind: &str, namespace: &str, name: &str) -> NameKey {
    FxBuildHasher.hash_one((cluster, kind, namespace, name))
}

/// What to say of a need for which the usual words about order would be wrong.
pub(crate) struct Explanation {
    /// A sentence that starts with the phase's name, without a full stop.
    pub(crate) message: String,
    pub(crate) help: String,
}

/// A need that is judged in place of another, which an operator meets once this one is met.
#[derive(Clone, Copy)]
pub(crate) struct StandsFor {
    pub(crate) need: NeedId,
    /// It is for the very object of which the operator makes the other's resource.
    pub(crate) is_its_maker: bool,
}

#[derive(Default)]
pub(crate) struct Assembly {
    pub(crate) graph: EventGraph,
    pub(crate) handovers: Handovers,
    pub(crate) machines: Machines,
    pub(crate) roots: Roots,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// What `fetch` should bring.
    pub(crate) remotes: BTreeSet<Remote>,
    /// The remote content that each phase renders and that is not at hand.
    pub(crate) absent: Vec<(PhaseIndex, Remote)>,
    pub(crate) switched_off: Vec<SwitchedOff>,
    pub(crate) explanations: FxHashMap<NeedId, Explanation>,
    /// For a deletion need, by its index, how to have its provider held until the user is gone.
    pub(crate) hold_remedies: FxHashMap<usize, String>,
    /// Empty until the deletion needs are added.
    pub(crate) composites: Composites,
    /// The keys that are read of each Secret and ConfigMap, as far as they are named.
    pub(crate) keys_read: FxHashMap<ResourceId, BTreeSet<SmolStr>>,
    /// The guessed provisions that are all but certain, so that a fix may rest on them.
    pub(crate) inferred: FxHashSet<(ResourceId, EventId)>,
    /// The charts, manifests and operators whose content is not known, by cluster.
    pub(crate) unread_packages: UnreadPackages,
    pub(crate) stands_for: FxHashMap<NeedId, StandsFor>,
    /// The needs that are themselves a guess, each with its reason.
    pub(crate) guessed_needs: FxHashMap<NeedId, &'static str>,
    /// The phases that nobody is taken to run, each with the reason. Their faults are only advice.
    pub(crate) out_of_use: FxHashMap<PhaseIndex, String>,
    /// What Terraform makes each cluster with: the type of a resource, and its line.
    pub(crate) cluster_makers: FxHashMap<ClusterId, (String, Span)>,

    /// How many of the last phases are the config's own.
    pub(super) declared_count: usize,
    unclaimed_roots: Vec<Root>,
    pub(super) nesting_limits: NestingLimits,
    last_refused: Option<PhaseIndex>,
    creators: FxHashMap<PhaseIndex, ObjectId>,
    steps: Vec<Step>,
    pub(super) placed: Vec<Placed>,
    /// Each object is here twice: with its namespace, and with an empty one.
    by_name: FxHashMap<NameKey, Vec<ObjectId>>,
    /// The phases whose engine has no default namespace, each with where to name one.
    pub(super) without_default_namespace: FxHashMap<PhaseIndex, &'static str>,
}

impl Assembly {
    pub(crate) fn new(config: &Config) -> Assembly {
        Assembly {
            graph: EventGraph::with_id_prefix(config.scope.id_prefix.clone()),
            unclaimed_roots: config.roots.clone(),
            ..Assembly::default()
        }
    }

    /// Takes the named roots that are an engine's own. Argo CD, the last, takes all that are left.
    pub(crate) fn claim_roots(&mut self, mut is_mine: impl FnMut(&Root) -> bool) -> Vec<Root> {
        self.unclaimed_roots
            .extract_if(.., |root| is_mine(root))
            .collect()
    }

    /// Adds a phase that starts once `object` exists, with the phase that placed it as its parent.
    pub(crate) fn add_child(&mut self, object: ObjectId, new: NewPhase) -> PhaseIndex {
        let Placed {
            phase: parent,
            exists,
            ..
        } = *self.object(object);
        let reason = format!("is created by {}", self.graph.phase(parent).name);
        let span = new.span;
        let child = self.graph.insert_phase(NewPhase {
            parent: Some(parent),
            ..new
        });
        self.graph.add_gate(
            exists,
            self.graph.events(child).started,
            GateKind::Creates,
            reason,
            span,
        );
        self.creators.insert(child, object);
        child
    }

    /// Whether `parent` may create a phase that applies `path`. Past a limit it gets a blind spot.
    pub(super) fn admits_child(&mut self, parent: PhaseIndex, path: &str, span: Span) -> bool {
        let Some(reason) = self.nesting_limits.refusal(&self.graph, parent, path) else {
            return true;
        };
        if self.last_refused.replace(parent) != Some(parent) {
            self.blind_spot(parent, reason, span);
        }
        false
    }

    /// The object that a phase was made of, if another phase applies it.
    pub(crate) fn creator(&self, phase: PhaseIndex) -> Option<ObjectId> {
        self.creators.get(&phase).copied()
    }

    /// Adds a step that starts after its phase does. The engine orders it among the other steps,
    /// and says which of the phase's own events wait for it.
    pub(crate) fn add_step(&mut self, rules: StepRules) -> (StepId, Events) {
        let events = self.graph.add_events(rules.phase);
        self.graph
            .follow(self.graph.events(rules.phase).started, events.started);
        self.steps.push(Step { rules, events });
        (StepId(self.steps.len() - 1), events)
    }

    pub(crate) fn step(&self, step: StepId) -> &Step {
        &self.steps[step.0]
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter()
    }

    /// Puts an object in a step, after those already there.
    pub(crate) fn place(&mut self, step: StepId, object: Object, placing: Placing) -> ObjectId {
        let Step { rules, events } = &self.steps[step.0];
        let graph = &mut self.graph;
        let is_applied = object.delivery != Delivery::RunTime;
        let exists = if rules.atomic || !is_applied {
            events.applied
        } else {
            graph.add_event(rules.phase)
        };
        if exists != events.applied {
            graph.follow(events.started, exists);
            graph.follow(exists, events.applied);
        }
        let ready = graph.add_event_after(rules.phase, exists);
        if placing.awaited && is_applied {
            graph.follow(ready, events.ready);
        }
        let id = ObjectId::new(self.placed.len());

        let namespace = object
            .namespace()
            .map_or_else(|| rules.namespace.clone(), SmolStr::from);
        let StepRules { phase, cluster, .. } = *rules;
        let own = Some(namespace.as_str()).filter(|name| !name.is_empty());
        for namespace in own.into_iter().chain([""]) {
            let key = name_key(cluster, object.kind(), namespace, object.name());
            self.by_name.entry(key).or_default().push(id);
        }
        self.placed.push(Placed {
            object,
            phase,
            cluster,
            step,
            placing,
            namespace,
            exists,
            ready,
            maker: None,
        });
        id
    }

    /// Makes an object's step wait for it after all.
    pub(crate) fn await_object(&mut self, object: ObjectId) {
        let placed = &mut self.placed[object.index()];
        placed.placing.awaited = true;
        if placed.object.delivery != Delivery::RunTime {
            self.graph
                .follow(placed.ready, self.steps[placed.step.0].events.ready);
        }
    }

    pub(crate) fn object(&self, object: ObjectId) -> &Placed {
        &self.placed[object.index()]
    }

    pub(crate) fn object_count(&self) -> usize {
        self.placed.len()
    }

    pub(crate) fn objects(&self) -> impl DoubleEndedIterator<Item = (ObjectId, &Placed)> {
        self.placed
            .iter()
            .enumerate()
            .map(|(index, placed)| (ObjectId::new(index), placed))
    }

    /// The objects placed since `cursor`, which moves past them. An engine's cursor starts at 0.
    pub(crate) fn placed_since(
        &self,
        cursor: &mut usize,
    ) -> impl Iterator<Item = ObjectId> + use<> {
        (std::mem::replace(cursor, self.placed.len())..self.placed.len()).map(ObjectId::new)
    }

    /// The need that `id` is judged in place of, or else `id` itself.
    pub(crate) fn original_need(&self, id: NeedId) -> NeedId {
        self.stands_for.get(&id).map_or(id, |it| it.need)
    }

    /// The objects that have been placed in a cluster so far and that `resource` names.
    pub(crate) fn find_resource(&self, cluster: ClusterId, resource: &Resource) -> Vec<ObjectId> {
        let Resource::Object {
            kind,
            namespace,
            name,
            ..
        } = resource
        else {
            return Vec::new();
        };
        let namespace = namespace.as_ref().map(|it| it.as_str());
        self.find(cluster, kind.as_str(), namespace, name.as_str())
            .collect()
    }

    /// The objects of this kind, namespace and name that have been placed in a cluster so far.
    pub(crate) fn find(
        &self,
        cluster: ClusterId,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
    ) -> impl Iterator<Item = ObjectId> {
        let named = self
            .by_name
            .get(&name_key(
                cluster,
                kind,
                namespace.unwrap_or_default(),
                name,
            ))
            .into_iter()
            .flatten()
            .copied();
        named.filter(move |&id| {
            let placed = self.object(id);
            placed.cluster == cluster
                && placed.object.name() == name
                && placed.object.kind() == kind
                && namespace.is_none_or(|namespace| placed.namespace == namespace)
        })
    }

    /// The id of a resource in a cluster, for a `Need`.
    pub(crate) fn resource(&mut self, cluster: ClusterId, resource: Resource) -> ResourceId {
        self.graph.intern(Some(cluster), resource)
    }

    /// A provision that no placed object stands for, such as a namespace made by an option.
    pub(crate) fn provide(
        &mut self,
        cluster: ClusterId,
        resource: Resource,
        event: EventId,
        span: Span,
    ) {
        let resource = self.resource(cluster, resource);
        self.graph.provide(
            resource,
            Provision {
                event,
                object: None,
                span,
            },
        );
    }

    /// Says that a resource, or all that a pattern covers, exists before anything here runs.
    pub(crate) fn grant(&mut self, cluster: ClusterId, resource: Resource, assumption: Assumption) {
        let resource = self.resource(cluster, resource);
        self.graph.grant(resource, assumption);
    }

    pub(crate) fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn blind_spot(&mut self, phase: PhaseIndex, reason: impl Into<String>, span: Span) {
        self.diagnostic(Diagnostic::new(DiagnosticKind::Unread, phase, reason, span));
    }

    /// Says that `phase` may have to come after another, and that it cannot be told which.
    pub(crate) fn unresolved_order(&mut self, phase: PhaseIndex, reason: String, span: Span) {
        let kind = DiagnosticKind::UnresolvedOrder;
        self.diagnostic(Diagnostic::new(kind, phase, reason, span));
    }

    /// Says that the phase's engine refuses a namespaced object when neither it nor its step names a
    /// namespace. `help` says where to name one.
    pub(crate) fn require_namespaces(&mut self, phase: PhaseIndex, help: &'static str) {
        self.without_default_namespace.insert(phase, help);
    }

    /// The phases that have a diagnostic of this kind.
    pub(crate) fn phases_with(&self, kind: DiagnosticKind) -> FxHashSet<PhaseIndex> {
        let found = self.diagnostics.iter().filter(|it| it.kind == kind);
        found.map(|diagnostic| diagnostic.phase).collect()
    }

    /// The phases whose build fails. What was rendered of them may be far from what they will apply.
    pub(crate) fn failed_builds(&self) -> FxHashSet<PhaseIndex> {
        let found = self.diagnostics.iter().filter(|it| it.is_failed_build());
        found.map(|diagnostic| diagnostic.phase).collect()
    }

    /// Records everything about a render but its objects, which it returns.
    pub(crate) fn accept(&mut self, phase: PhaseIndex, rendered: Rendered) -> Vec<Object> {
        for problem in rendered.problems {
            match problem.kind {
                ProblemKind::Unread => self.diagnostic(Diagnostic {
                    remote: problem.remote,
                    ..Diagnostic::new(DiagnosticKind::Unread, phase, problem.message, problem.span)
                }),
                ProblemKind::Refused => {
                    let message = format!(
                        "{} cannot be rendered: {}",
                        self.graph.phase(phase).name,
                        problem.message
                    );
                    self.diagnostic(Diagnostic {
                        fails_build: true,
                        ..Diagnostic::new(DiagnosticKind::Refused, phase, message, problem.span)
                    });
                }
            }
        }
        self.absent.extend(
            rendered
                .remotes
                .iter()
                .map(|remote| (phase, remote.clone())),
        );
        self.remotes.extend(rendered.remotes);
        let switched_off = rendered.switched_off.into_iter();
        self.switched_off
            .extend(switched_off.map(|(object, value)| SwitchedOff {
                phase,
                object,
                value,
            }));
        rendered.objects
    }
}
