//! The objects that a controller reconciles one by one, each of which is a phase.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{
    ClusterId, EventGraph, EventId, GateKind, NewPhase, ObjectId, PhaseIndex,
};
use wavegraph_graph::{PhaseKind, Resource, RetryPolicy, as_pattern};
use wavegraph_render::helm::Release;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::model::{Kustomization, RefField, Terraform, UnitSpec};
use super::phase_kind;
use super::sources::Reference;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed, retries};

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
    /// It applies Flux's own published manifests.
    pub(super) installs_flux: bool,
    /// It is a root whose `decryption` comes from a patch that `flux bootstrap` does not apply.
    pub(super) starts_without_decryption: bool,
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
        let events = graph.events(phase);
        let prepared = graph.add_event_after(phase, events.started);
        graph.follow(prepared, events.applied);

        Unit {
            phase,
            kind,
            cluster,
            namespace,
            object,
            prepared,
            placed: None,
            directory: None,
            release: None,
            objects: Vec::new(),
            may_hide_units: false,
            installs_flux: false,
            starts_without_decryption: false,
            by_hand: false,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.object.name()
    }

    pub(crate) fn spec(&self) -> &Node {
        self.object.spec()
    }

    pub(crate) fn common(&self) -> UnitSpec<'_> {
        UnitSpec::of(self.spec())
    }

    /// Its spec as a Kustomization's. In a unit of another kind, the fields that it lacks read as unset.
    pub(crate) fn kustomization(&self) -> Kustomization<'_> {
        Kustomization::of(self.spec())
    }

    pub(crate) fn is_suspended(&self) -> bool {
        self.common().suspend().is_true()
    }

    /// The line of a field, or of the unit's name if the field is not written.
    pub(crate) fn span_or_name(&self, field: &Node) -> Span {
        field.span.or(self.object.name_span())
    }

    /// A reference from this unit, by default to a `kind` in its own namespace.
    pub(crate) fn reference(&self, node: &Node, kind: &str) -> Reference {
        Reference::new(node, kind, &self.namespace, self.object.name_span())
    }

    /// The reference that one of its fields holds.
    pub(crate) fn reference_in(&self, field: RefField<'_>) -> Reference {
        self.reference(field.node, field.default_kind)
    }

    /// What its controller does when something that it reads is missing.
    pub(crate) fn retry_policy(&self) -> RetryPolicy {
        match self.kind {
            PhaseKind::Kustomization => kustomization_retry_policy(self.kustomization()),
            PhaseKind::Terraform => terraform_retry_policy(Terraform::of(self.spec())),
            _ => retries::unlimited("Flux retries, up to 15 minutes apart, until that is there")
                .every(retries::duration("15m")),
        }
    }

    /// The cluster that it applies to. Another cluster goes by the name of the object that holds its
    /// kubeconfig.
    pub(super) fn target_cluster(&self, assembly: &mut Assembly) -> ClusterId {
        let holders = self.common().kube_config();
        match holders
            .iter()
            .find_map(|holder| holder.target().name().non_empty())
        {
            Some(name) => assembly.graph.cluster(name),
            None => self.cluster,
        }
    }

    /// The namespace that a HelmRelease installs into.
    pub(super) fn release_namespace(&self) -> &str {
        let target = self.common().target_namespace();
        target.non_empty().unwrap_or(&self.namespace)
    }
}

fn kustomization_retry_policy(spec: Kustomization<'_>) -> RetryPolicy {
    let policy = match spec.retry_interval() {
        Some(interval) => retries::every("Flux retries", interval),
        None => retries::unlimited("Flux retries at every interval until that is there"),
    };
    policy.within(retries::duration(spec.timeout()))
}

fn terraform_retry_policy(spec: Terraform<'_>) -> RetryPolicy {
    let interval = spec.retry_interval();
    let policy = match spec.remediation_retries() {
        Some(attempts @ 0..) => retries::limited(
            attempts,
            format!("tofu-controller gives up after {attempts} attempts"),
        ),
        _ => retries::every("tofu-controller retries", interval),
    };
    policy.every(retries::duration(interval))
}

/// A unit's place in the [`Units`] that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitIndex(usize);

#[derive(Debug, Default)]
pub(crate) struct Units {
    all: Vec<Unit>,
    by_name: FxHashMap<(ClusterId, Resource), UnitIndex>,
    by_phase: FxHashMap<PhaseIndex, UnitIndex>,
    by_bare_name: FxHashMap<SmolStr, Vec<UnitIndex>>,
    /// Empty until `index_directories`.
    by_directory: FxHashMap<String, Vec<UnitIndex>>,
    /// What the units whose name or namespace is unknown may be called.
    patterns: Vec<(ClusterId, Resource)>,
}

impl std::ops::Index<UnitIndex> for Units {
    type Output = Unit;

    fn index(&self, index: UnitIndex) -> &Unit {
        &self.all[index.0]
    }
}

impl std::ops::IndexMut<UnitIndex> for Units {
    fn index_mut(&mut self, index: UnitIndex) -> &mut Unit {
        &mut self.all[index.0]
    }
}

impl Units {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.all.iter()
    }

    pub(crate) fn of_kind(&self, kind: PhaseKind) -> impl Iterator<Item = &Unit> {
        self.iter().filter(move |unit| unit.kind == kind)
    }

    pub(crate) fn of(&self, phase: PhaseIndex) -> Option<&Unit> {
        self.by_phase.get(&phase).map(|&index| &self[index])
    }

    pub(crate) fn named(&self, cluster: ClusterId, reference: &Reference) -> Option<&Unit> {
        self.by_name
            .get(&(cluster, reference.resource()))
            .map(|&index| &self[index])
    }

    /// The units of this name, of any kind and in any namespace and cluster.
    pub(super) fn called(&self, name: &str) -> impl Iterator<Item = &Unit> {
        let found = self.by_bare_name.get(name);
        found.into_iter().flatten().map(|&index| &self[index])
    }

    /// The units that build this directory, in any cluster.
    pub(super) fn building(&self, directory: &str) -> impl Iterator<Item = &Unit> {
        let found = self.by_directory.get(directory);
        found.into_iter().flatten().map(|&index| &self[index])
    }

    /// To be called once all units are rendered.
    pub(super) fn index_directories(&mut self) {
        for (index, unit) in self.all.iter().enumerate() {
            if let Some(directory) = &unit.directory {
                let builders = self.by_directory.entry(directory.clone());
                builders.or_default().push(UnitIndex(index));
            }
        }
    }

    /// Whether a unit whose name or namespace is unknown could be the one wanted.
    pub(super) fn may_be_called(&self, cluster: ClusterId, wanted: &Reference) -> bool {
        let wanted = wanted.resource();
        let mut patterns = self.patterns.iter();
        patterns.any(|(own, pattern)| *own == cluster && pattern.covers(&wanted))
    }

    /// The HelmReleases that `unit` applies.
    pub(super) fn releases_of(&self, assembly: &Assembly, unit: &Unit) -> Vec<&Unit> {
        let mut releases = Vec::new();
        for placed in unit.objects.iter().map(|&id| assembly.object(id)) {
            let object = &placed.object;
            if phase_kind(object) == Some(PhaseKind::HelmRelease) {
                let name = Reference::new(
                    object.metadata(),
                    object.kind(),
                    &placed.namespace,
                    object.span(),
                );
                releases.extend(self.named(placed.cluster, &name));
            }
        }
        releases
    }

    pub(super) fn insert(&mut self, unit: Unit) -> UnitIndex {
        let name = Resource::object(unit.object.kind(), Some(&unit.namespace), unit.name());
        let index = UnitIndex(self.all.len());
        if [unit.name(), &unit.namespace]
            .into_iter()
            .any(|part| part.is_empty() || is_unknown(part))
        {
            let [name, namespace] =
                [unit.name(), &unit.namespace].map(|part| if part.is_empty() { "*" } else { part });
            let written = Resource::object(unit.object.kind(), Some(namespace), name);
            self.patterns.push((unit.cluster, as_pattern(&written)));
        }
        let namesakes = self.by_bare_name.entry(unit.name().into());
        namesakes.or_default().push(index);
        self.by_name.insert((unit.cluster, name), index);
        self.by_phase.insert(unit.phase, index);
        self.all.push(unit);
        index
    }

    /// Makes a phase of a placed object, unless an earlier copy of it already is one.
    pub(crate) fn admit(
        &mut self,
        assembly: &mut Assembly,
        id: ObjectId,
        kind: PhaseKind,
    ) -> Option<UnitIndex> {
        let placed = assembly.object(id).clone();
        let span = placed.object.name_span();
        let name = Resource::object(
            placed.object.kind(),
            Some(&placed.namespace),
            placed.object.name(),
        );
        if let Some(&first) = self.by_name.get(&(placed.cluster, name)) {
            let existing = self[first].phase;
            // Flux never waits for the very object that it is reconciling.
            let applies_itself = assembly
                .graph
                .lineage(placed.phase)
                .any(|phase| phase == existing);
            if !applies_itself {
                tie_readiness(assembly, &placed, existing);
            }
            return None;
        }
        let path = UnitSpec::of(placed.object.spec()).path().str();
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
        tie_readiness(assembly, &placed, phase);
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
        report_if_suspended(assembly, &unit);
        Some(self.insert(unit))
    }
}

/// A unit's object reports Ready only once the unit's phase is ready.
fn tie_readiness(assembly: &mut Assembly, placed: &Placed, phase: PhaseIndex) {
    let ready = assembly.graph.events(phase).ready;
    let reason = format!("waits for {}", placed.object.name());
    let span = placed.object.name_span();
    assembly
        .graph
        .add_gate(ready, placed.ready, GateKind::Awaits, reason, span);
}

fn report_if_suspended(assembly: &mut Assembly, unit: &Unit) {
    let suspend = unit.common().suspend();
    if !suspend.is_true() {
        return;
    }
    let message = format!(
        "{} is suspended, so nothing happens until a person resumes it",
        unit.name()
    );
    let span = unit.span_or_name(suspend);
    let diagnostic = Diagnostic::new(DiagnosticKind::Manual, unit.phase, message, span);
    assembly.diagnostic(diagnostic.help("remove `suspend` once it should come up by itself"));
}
