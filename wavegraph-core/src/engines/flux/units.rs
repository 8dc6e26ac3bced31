//! The objects that a controller reconciles one by one, and the `dependsOn` between them.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{
    ClusterId, EventGraph, EventId, GateKind, Need, NewPhase, ObjectId, PhaseIndex,
};
use wavegraph_graph::{PhaseKind, Resource, RetryPolicy};
use wavegraph_render::helm::Release;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::sources::Reference;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, retries};

/// A Kustomization, HelmRelease, ResourceSet or Terraform object.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) phase: PhaseIndex,
    pub(crate) kind: PhaseKind,
    /// The cluster that holds the object, which a `kubeConfig` does not change.
    pub(crate) cluster: ClusterId,
    pub(crate) namespace: SmolStr,
    pub(crate) object: Object,
    /// It has its source, keys and settings, and can start to apply.
    pub(crate) prepared: EventId,
    /// The object where its parent placed it; none for a root.
    pub(crate) placed: Option<ObjectId>,
    /// The directory that it builds, if that could be read.
    pub(crate) directory: Option<String>,
    /// The chart that it installs, with its values.
    pub(crate) release: Option<Release>,
    /// What it applies.
    pub(crate) objects: Vec<ObjectId>,
    /// Content that was not read may declare more units.
    pub(super) may_hide_units: bool,
    /// A person applies it, with what it needs, to start Flux.
    pub(super) by_hand: bool,
}

impl Unit {
    pub(super) fn new(
        graph: &mut EventGraph,
        phase: PhaseIndex,
        kind: PhaseKind,
        cluster: ClusterId,
        namespace: SmolStr,
        object: Object,
    ) -> Unit {
        let (events, prepared) = (graph.events(phase), graph.add_event(phase));
        graph.follow(events.started, prepared);
        graph.follow(prepared, events.applied);
        let (placed, directory, objects) = (None, None, Vec::new());
        Unit {
            phase,
            kind,
            cluster,
            namespace,
            object,
            prepared,
            placed,
            directory,
            release: None,
            objects,
            may_hide_units: false,
            by_hand: false,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.object.name()
    }

    pub(crate) fn spec(&self) -> &Node {
        self.object.spec()
    }

    /// The line of a field of the spec, or else of the unit's name.
    pub(crate) fn span_of(&self, dotted: &str) -> Span {
        self.spec().at(dotted).span.or(self.object.name_span())
    }

    /// A reference from this unit, by default to a `kind` in its own namespace.
    pub(crate) fn reference(&self, node: &Node, kind: &str) -> Reference {
        Reference::new(node, kind, &self.namespace, self.object.name_span())
    }

    /// What its controller does when something that it reads is missing.
    pub(crate) fn retry_policy(&self) -> RetryPolicy {
        let spec = self.spec();
        match self.kind {
            PhaseKind::Kustomization => match spec
                .field("retryInterval")
                .non_empty()
                .or(spec.field("interval").non_empty())
            {
                Some(interval) => retries::unlimited(format!("Flux retries every {interval}"))
                    .every(retries::duration(interval)),
                None => retries::unlimited("Flux retries at every interval"),
            }
            .within(retries::duration(spec.field("timeout").str())),
            PhaseKind::Terraform => super::inputs::terraform_retry_policy(spec),
            _ => {
                retries::unlimited("Flux retries, up to 15m apart").every(retries::duration("15m"))
            }
        }
    }

    /// The cluster that it applies to.
    pub(super) fn target_cluster(&self, assembly: &mut Assembly) -> ClusterId {
        let kube_config = self.spec().field("kubeConfig");
        match kube_config
            .at("secretRef.name")
            .non_empty()
            .or(kube_config.at("configMapRef.name").non_empty())
        {
            Some(name) => assembly.graph.cluster(name),
            None => self.cluster,
        }
    }

    pub(super) fn could_create(&self, cluster: ClusterId, namespace: &str) -> bool {
        let forced = self
            .spec()
            .field("targetNamespace")
            .non_empty()
            .filter(|name| !is_unknown(name));
        self.cluster == cluster && forced.is_none_or(|forced| forced == namespace)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Units {
    all: Vec<Unit>,
    by_name: FxHashMap<(ClusterId, Resource), usize>,
    by_phase: FxHashMap<PhaseIndex, usize>,
}

impl std::ops::Index<usize> for Units {
    type Output = Unit;

    fn index(&self, index: usize) -> &Unit {
        &self.all[index]
    }
}

impl std::ops::IndexMut<usize> for Units {
    fn index_mut(&mut self, index: usize) -> &mut Unit {
        &mut self.all[index]
    }
}

impl Units {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.all.iter()
    }

    pub(crate) fn of(&self, phase: PhaseIndex) -> Option<&Unit> {
        self.by_phase.get(&phase).map(|&index| &self.all[index])
    }

    pub(crate) fn named(&self, cluster: ClusterId, reference: &Reference) -> Option<&Unit> {
        self.by_name
            .get(&(cluster, reference.resource()))
            .map(|&index| &self.all[index])
    }

    pub(super) fn insert(&mut self, unit: Unit) -> usize {
        let name = Resource::object(unit.object.kind(), Some(&unit.namespace), unit.name());
        self.by_name.insert((unit.cluster, name), self.all.len());
        self.by_phase.insert(unit.phase, self.all.len());
        self.all.push(unit);
        self.all.len() - 1
    }

    /// Makes a phase of a placed object, unless an earlier copy of it already is one.
    pub(crate) fn admit(
        &mut self,
        assembly: &mut Assembly,
        id: ObjectId,
        kind: PhaseKind,
    ) -> Option<usize> {
        let placed = assembly.object(id).clone();
        let span = placed.object.name_span();
        let name = Resource::object(
            placed.object.kind(),
            Some(&placed.namespace),
            placed.object.name(),
        );
        let await_phase = |assembly: &mut Assembly, phase| {
            let (ready, reason) = (
                assembly.graph.events(phase).ready,
                format!("waits for {}", placed.object.name()),
            );
            assembly
                .graph
                .add_gate(ready, placed.ready, GateKind::Awaits, reason, span);
        };
        if let Some(&first) = self.by_name.get(&(placed.cluster, name)) {
            // Flux never waits for the very object that it is reconciling.
            if assembly
                .graph
                .lineage(placed.phase)
                .all(|ancestor| ancestor != self.all[first].phase)
            {
                await_phase(assembly, self.all[first].phase);
            }
            return None;
        }
        let path = placed.object.spec().field("path").str();
        if !assembly.admits_child(placed.phase, path, span) {
            return None;
        }
        let new = NewPhase {
            kind,
            name: placed.object.name().to_owned(),
            namespace: Some(placed.namespace.to_string()).filter(|name| !name.is_empty()),
            cluster: Some(placed.cluster),
            span,
            ..NewPhase::default()
        };
        let phase = assembly.add_child(id, new);
        assembly.nesting_limits.record(phase, path);
        await_phase(assembly, phase);
        let unit = Unit {
            placed: Some(id),
            ..Unit::new(
                &mut assembly.graph,
                phase,
                kind,
                placed.cluster,
                placed.namespace,
                placed.object,
            )
        };
        if unit.spec().field("suspend").is_true() {
            let message = format!(
                "{} is suspended, so nothing happens until a person resumes it",
                unit.name()
            );
            let diagnostic = Diagnostic::new(
                DiagnosticKind::Manual,
                phase,
                message,
                unit.span_of("suspend"),
            );
            assembly
                .diagnostic(diagnostic.help("remove `suspend` once it should come up by itself"));
        }
        Some(self.insert(unit))
    }

    /// Gates a unit on its `dependsOn`, which can only name units of its own kind.
    pub(crate) fn add_dependencies(
        &self,
        context: &Context,
        assembly: &mut Assembly,
        unit: &Unit,
        may_be_unread: impl Fn(ClusterId, &str) -> bool,
    ) {
        let started = assembly.graph.events(unit.phase).started;
        for entry in unit.spec().field("dependsOn").items() {
            let wanted = Reference {
                kind: unit.object.kind().into(),
                ..unit.reference(entry, "")
            };
            if let Some(target) = self.named(unit.cluster, &wanted) {
                // An expression replaces the test for Ready, and may pass as soon as the target exists.
                let tests_status = entry
                    .field("readyExpr")
                    .non_empty()
                    .is_none_or(|test| test.contains("status"));
                let events = assembly.graph.events(target.phase);
                let exists = target
                    .placed
                    .map_or(events.started, |id| assembly.object(id).exists);
                let opens = if tests_status { events.ready } else { exists };
                let reason = format!("depends on {}", wanted.name);
                assembly
                    .graph
                    .add_gate(opens, started, GateKind::Declared, reason, wanted.span);
            } else if wanted.is_unknown() {
                let reason = format!(
                    "it depends on {}, whose name is not known here",
                    wanted.name
                );
                assembly.blind_spot(unit.phase, reason, wanted.span);
            } else if may_be_unread(unit.cluster, &wanted.namespace)
                || self.may_be_called(unit, &wanted)
                || is_present(context, &wanted)
            {
                let resource = assembly.resource(unit.cluster, wanted.resource());
                let need = Need::new(
                    unit.phase,
                    resource,
                    started,
                    started,
                    retries::in_order("Flux waits for what `dependsOn` names"),
                    wanted.span,
                );
                assembly.graph.insert_need(need.by("its dependsOn"));
            } else {
                let message = format!(
                    "{} depends on {}, which does not exist",
                    unit.name(),
                    wanted.resource()
                );
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, wanted.span);
                assembly.diagnostic(
                    diagnostic
                        .need(wanted.resource())
                        .help(self.advice(unit, &wanted)),
                );
            }
        }
    }

    /// Whether a unit whose name or namespace is unknown could be the one wanted.
    pub(super) fn may_be_called(&self, asker: &Unit, wanted: &Reference) -> bool {
        let could_be =
            |known: &str, name: &str| known == name || is_unknown(known) || known.is_empty();
        self.all.iter().any(|unit| {
            unit.cluster == asker.cluster
                && unit.object.kind() == wanted.kind
                && could_be(unit.name(), &wanted.name)
                && could_be(&unit.namespace, &wanted.namespace)
        })
    }

    fn advice(&self, unit: &Unit, wanted: &Reference) -> String {
        let neighbours = || {
            self.all
                .iter()
                .filter(|other| other.cluster == unit.cluster && other.phase != unit.phase)
        };
        let namesake = |same_kind| {
            neighbours()
                .find(|other| other.name() == wanted.name && (other.kind == unit.kind) == same_kind)
        };
        if let Some(other) = namesake(true) {
            format!(
                "{} is in another namespace: set `namespace: {}` on this entry",
                wanted.name, other.namespace
            )
        } else if let Some(other) = namesake(false) {
            format!(
                "{} is a {}, and a {kind} can only depend on a {kind}",
                wanted.name,
                other.kind,
                kind = unit.kind
            )
        } else {
            let names = neighbours()
                .filter(|other| other.kind == unit.kind)
                .map(Unit::name);
            format!(
                "it waits for ever; correct or remove the entry{}",
                wavegraph_graph::did_you_mean(&wanted.name, names)
            )
        }
    }
}

fn is_present(context: &Context, wanted: &Reference) -> bool {
    let spellings = [
        wanted.resource(),
        Resource::object(&wanted.kind, None, &wanted.name),
    ];
    context.config.present.iter().any(|text| {
        spellings
            .iter()
            .any(|name| Resource::from_text(text).covers(name))
    })
}
