//! The graph's tables, and how readers fill them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;
use wavegraph_graph::Span;

use super::{
    ClusterId, EventId, Events, Gate, GateId, GateKind, Need, NeedId, NewPhase, Phase, PhaseId,
    Provision, Resource, ResourceId,
};

/// The cluster that an engine calls its own. Phase ids leave its name out.
pub(crate) const HOME_CLUSTER: &str = "in-cluster";

#[derive(Clone, Debug, Default)]
struct Supply {
    provisions: Vec<Provision>,
    /// It exists before anything here runs.
    granted: bool,
}

/// Phases, what they need and provide, and the order enforced between them.
///
/// ```
/// use wavegraph_core::{Graph, Outcome, PhaseKind};
///
/// let mut graph = Graph::new();
/// let issuers = graph.add_phase("issuers", PhaseKind::Application);
/// let operator = graph.add_phase("cert-manager", PhaseKind::HelmRelease);
/// graph.add_need(issuers, "cert-manager.io/ClusterIssuer")?;
/// graph.add_provision(operator, "cert-manager.io/ClusterIssuer")?;
/// graph.add_order(issuers, operator)?;
///
/// assert_eq!(graph.verdicts()[0].outcome, Outcome::Blocked);
/// # Ok::<(), wavegraph_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph {
    phases: Vec<Phase>,
    phases_by_id: FxHashMap<String, PhaseId>,
    event_phases: Vec<PhaseId>,
    gates: Vec<Gate>,
    needs: Vec<Need>,
    resources: IndexMap<(Option<ClusterId>, Resource), Supply, FxBuildHasher>,
    clusters: IndexSet<SmolStr, FxBuildHasher>,
}

impl Graph {
    /// Every phase, in the order added.
    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    /// The phase behind a typed id, unless the id is another graph's.
    pub fn get(&self, phase: PhaseId) -> Option<&Phase> {
        self.phases.get(phase.index())
    }

    /// The typed id of the phase with this [`Phase::id`].
    pub fn phase_id(&self, id: &str) -> Option<PhaseId> {
        self.phases_by_id.get(id).copied()
    }

    pub(crate) fn phase(&self, phase: PhaseId) -> &Phase {
        &self.phases[phase.index()]
    }

    pub(crate) fn phase_mut(&mut self, phase: PhaseId) -> &mut Phase {
        &mut self.phases[phase.index()]
    }

    pub(crate) fn phase_ids(&self) -> impl DoubleEndedIterator<Item = PhaseId> + use<> {
        (0..self.phases.len()).map(PhaseId::new)
    }

    /// `phase`, its parent, and so on up to a root.
    pub(crate) fn lineage(&self, phase: PhaseId) -> impl Iterator<Item = PhaseId> {
        std::iter::successors(Some(phase), |&child| self.phase(child).parent_id)
    }

    pub(crate) fn events(&self, phase: PhaseId) -> Events {
        self.phase(phase).events
    }

    pub(crate) fn insert_phase(&mut self, new: NewPhase) -> PhaseId {
        let phase = PhaseId::new(self.phases.len());
        let cluster = new
            .cluster
            .map(|cluster| self.cluster_name(cluster).to_owned());
        let mut id = match &new.namespace {
            Some(namespace) => format!("{}/{namespace}/{}", new.kind, new.name),
            None => format!("{}/{}", new.kind, new.name),
        };
        if let Some(cluster) = cluster.as_ref().filter(|name| *name != HOME_CLUSTER) {
            id = format!("{cluster}:{id}");
        }
        let plain = id.len();
        for copy in 2.. {
            if !self.phases_by_id.contains_key(&id) {
                break;
            }
            id = format!("{}#{copy}", &id[..plain]);
        }
        self.phases_by_id.insert(id.clone(), phase);
        let events = self.add_events(phase);
        self.phases.push(Phase {
            id,
            kind: new.kind,
            name: new.name,
            parent: new.parent.map(|parent| self.phase(parent).id.clone()),
            wave: new.wave,
            cluster,
            namespace: new.namespace,
            location: None,
            parent_id: new.parent,
            cluster_id: new.cluster,
            span: new.span,
            events,
        });
        phase
    }

    pub(crate) fn add_event(&mut self, phase: PhaseId) -> EventId {
        self.event_phases.push(phase);
        EventId::new(self.event_phases.len() - 1)
    }

    /// Three new events in order, tied to nothing else yet.
    pub(crate) fn add_events(&mut self, phase: PhaseId) -> Events {
        let [started, applied, ready] = [(); 3].map(|()| self.add_event(phase));
        self.follow(started, applied);
        self.follow(applied, ready);
        Events {
            started,
            applied,
            ready,
        }
    }

    pub(crate) fn event_count(&self) -> usize {
        self.event_phases.len()
    }

    pub(crate) fn phase_of(&self, event: EventId) -> PhaseId {
        self.event_phases[event.index()]
    }

    pub(crate) fn add_gate(
        &mut self,
        before: EventId,
        after: EventId,
        kind: GateKind,
        reason: impl Into<SmolStr>,
        span: Span,
    ) {
        self.gates.push(Gate {
            before,
            after,
            kind,
            reason: reason.into(),
            span,
        });
    }

    /// A gate inside one phase that needs no explaining.
    pub(crate) fn follow(&mut self, before: EventId, after: EventId) {
        self.add_gate(
            before,
            after,
            GateKind::Inside,
            SmolStr::default(),
            Span::NONE,
        );
    }

    pub(crate) fn gates(&self) -> &[Gate] {
        &self.gates
    }

    pub(crate) fn gate(&self, gate: GateId) -> &Gate {
        &self.gates[gate.index()]
    }

    /// The cluster of this name, added if it is new.
    pub(crate) fn cluster(&mut self, name: &str) -> ClusterId {
        ClusterId::new(self.clusters.insert_full(name.into()).0)
    }

    pub(crate) fn cluster_name(&self, cluster: ClusterId) -> &str {
        &self.clusters[cluster.index()]
    }

    pub(crate) fn cluster_ids(&self) -> impl Iterator<Item = ClusterId> + use<> {
        (0..self.clusters.len()).map(ClusterId::new)
    }

    /// The id of `resource` in a cluster, or outside any, added if it is new.
    pub(crate) fn intern(&mut self, cluster: Option<ClusterId>, resource: Resource) -> ResourceId {
        let entry = self.resources.entry((cluster, resource));
        let id = ResourceId::new(entry.index());
        entry.or_default();
        id
    }

    pub(crate) fn find_resource(
        &self,
        cluster: Option<ClusterId>,
        resource: Resource,
    ) -> Option<ResourceId> {
        self.resources
            .get_index_of(&(cluster, resource))
            .map(ResourceId::new)
    }

    pub(crate) fn resource_ids(&self) -> impl ExactSizeIterator<Item = ResourceId> + use<> {
        (0..self.resources.len()).map(ResourceId::new)
    }

    pub(crate) fn resource(&self, resource: ResourceId) -> &Resource {
        &self.key(resource).1
    }

    pub(crate) fn cluster_of(&self, resource: ResourceId) -> Option<ClusterId> {
        self.key(resource).0
    }

    fn key(&self, resource: ResourceId) -> &(Option<ClusterId>, Resource) {
        self.resources
            .get_index(resource.index())
            .expect("resource ids come from this graph")
            .0
    }

    pub(crate) fn provide(&mut self, resource: ResourceId, provision: Provision) {
        let provisions = &mut self.resources[resource.index()].provisions;
        if provisions
            .last()
            .is_none_or(|last| last.event != provision.event)
        {
            provisions.push(provision);
        }
    }

    /// Takes back what `phase` was said to provide of `resource`.
    pub(crate) fn withdraw(&mut self, resource: ResourceId, phase: PhaseId) {
        let phases = &self.event_phases;
        self.resources[resource.index()]
            .provisions
            .retain(|given| phases[given.event.index()] != phase);
    }

    pub(crate) fn provisions(&self, resource: ResourceId) -> &[Provision] {
        &self.resources[resource.index()].provisions
    }

    /// The phases that provide `resource`, each once.
    pub(crate) fn providers(&self, resource: ResourceId) -> Vec<PhaseId> {
        let mut phases: Vec<_> = self
            .provisions(resource)
            .iter()
            .map(|given| self.phase_of(given.event))
            .collect();
        phases.sort_unstable();
        phases.dedup();
        phases
    }

    /// Says that `resource` exists before anything here runs.
    pub(crate) fn grant(&mut self, resource: ResourceId) {
        self.resources[resource.index()].granted = true;
    }

    pub(crate) fn is_granted(&self, resource: ResourceId) -> bool {
        self.resources[resource.index()].granted
    }

    /// Passes the provisions and grants of patterns on to the resources that they cover. A pattern
    /// outside any cluster covers every cluster.
    pub(crate) fn spread_patterns(&mut self) {
        let patterns: Vec<_> = self
            .resource_ids()
            .filter(|&id| self.resource(id).is_pattern())
            .collect();
        for pattern in patterns {
            let (cluster, supply) = (
                self.cluster_of(pattern),
                self.resources[pattern.index()].clone(),
            );
            let pattern = self.resource(pattern).clone();
            for ((scope, resource), covered) in &mut self.resources {
                if (cluster.is_none() || cluster == *scope)
                    && pattern.covers(resource)
                    && !resource.is_pattern()
                {
                    covered.granted |= supply.granted;
                    covered.provisions.extend(&supply.provisions);
                }
            }
        }
    }

    pub(crate) fn insert_need(&mut self, need: Need) -> NeedId {
        self.needs.push(need);
        NeedId::new(self.needs.len() - 1)
    }

    pub(crate) fn needs(&self) -> &[Need] {
        &self.needs
    }

    pub(crate) fn need_ids(&self) -> impl Iterator<Item = NeedId> + use<> {
        (0..self.needs.len()).map(NeedId::new)
    }

    pub(crate) fn need(&self, need: NeedId) -> &Need {
        &self.needs[need.index()]
    }

    pub(crate) fn need_mut(&mut self, need: NeedId) -> &mut Need {
        &mut self.needs[need.index()]
    }
}
