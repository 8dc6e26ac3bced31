//! Resources, and where each comes from.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assumption, ClusterId, EventGraph, PhaseIndex, Provision, ResourceId};
use crate::{Resource, ResourceKind};

/// The most providers of one resource that a report lists. Thousands of phases may apply one namespace.
const PROVIDERS_LISTED: usize = 50;

#[derive(Clone, Debug, Default)]
pub(crate) struct Supply {
    pub(crate) provisions: Vec<Provision>,
    /// Why it exists before anything here runs.
    pub(crate) grant: Option<Assumption>,
    /// Why one of the provisions is believed.
    pub(crate) guess: Option<Assumption>,
}

impl Supply {
    /// Takes on what `other` has, each event once.
    fn absorb(&mut self, other: &Supply) {
        if self.grant.is_none() {
            self.grant.clone_from(&other.grant);
        }
        if !other.provisions.is_empty() {
            let known: FxHashSet<_> = self.provisions.iter().map(|given| given.event).collect();
            let new = other
                .provisions
                .iter()
                .filter(|given| !known.contains(&given.event));
            self.provisions.extend(new);
        }
    }
}

/// A state is the same from every cluster.
fn scope(cluster: Option<ClusterId>, resource: &Resource) -> Option<ClusterId> {
    cluster.filter(|_| resource.kind() != ResourceKind::State)
}

impl EventGraph {
    /// The id of `resource` in a cluster, or outside any, added if it is new.
    pub fn intern(&mut self, cluster: Option<ClusterId>, resource: Resource) -> ResourceId {
        let entry = self.resources.entry((scope(cluster, &resource), resource));
        let id = ResourceId::new(entry.index());
        entry.or_default();
        id
    }

    pub fn find_resource(
        &self,
        cluster: Option<ClusterId>,
        resource: Resource,
    ) -> Option<ResourceId> {
        let key = (scope(cluster, &resource), resource);
        self.resources.get_index_of(&key).map(ResourceId::new)
    }

    pub fn resource_ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = ResourceId> + ExactSizeIterator + use<> {
        (0..self.resources.len()).map(ResourceId::new)
    }

    pub fn resource(&self, resource: ResourceId) -> &Resource {
        &self.key(resource).1
    }

    pub fn cluster_of(&self, resource: ResourceId) -> Option<ClusterId> {
        self.key(resource).0
    }

    fn key(&self, resource: ResourceId) -> &(Option<ClusterId>, Resource) {
        self.resources
            .get_index(resource.index())
            .expect("resource ids come from this graph")
            .0
    }

    pub fn provide(&mut self, resource: ResourceId, provision: Provision) {
        let provisions = &mut self.resources[resource.index()].provisions;
        if provisions
            .last()
            .is_none_or(|last| last.event != provision.event)
        {
            provisions.push(provision);
        }
    }

    /// Takes back what `phase` was said to provide of `resource`.
    pub fn withdraw(&mut self, resource: ResourceId, phase: PhaseIndex) {
        let phases = &self.event_phases;
        self.resources[resource.index()]
            .provisions
            .retain(|given| phases[given.event.index()] != phase);
    }

    pub fn provisions(&self, resource: ResourceId) -> &[Provision] {
        &self.resources[resource.index()].provisions
    }

    /// The phases that provide `resource`, each once.
    pub fn providers(&self, resource: ResourceId) -> Vec<PhaseIndex> {
        let mut phases: Vec<_> = self
            .provisions(resource)
            .iter()
            .map(|given| self.phase_of(given.event))
            .collect();
        phases.sort_unstable();
        phases.dedup();
        phases
    }

    /// As `providers`, but no more than a report lists.
    pub fn listed_providers(&self, resource: ResourceId) -> Vec<PhaseIndex> {
        let mut phases = BTreeSet::new();
        for given in self.provisions(resource) {
            if phases.len() == PROVIDERS_LISTED {
                break;
            }
            phases.insert(self.phase_of(given.event));
        }
        phases.into_iter().collect()
    }

    pub(crate) fn has_patterns(&self) -> bool {
        self.resources
            .keys()
            .any(|(_, resource)| resource.is_pattern())
    }

    /// Passes the provisions and grants of patterns on to the resources that they cover. A pattern
    /// outside any cluster covers every cluster. Doing it again changes nothing.
    pub fn spread_patterns(&mut self) {
        let (patterns, plain): (Vec<_>, Vec<_>) = self
            .resource_ids()
            .partition(|&id| self.resource(id).is_pattern());
        if patterns.is_empty() {
            return;
        }
        // Sorted, so that all that starts like a pattern lies together.
        let mut by_cluster: FxHashMap<Option<ClusterId>, Vec<(String, ResourceId)>> =
            FxHashMap::default();
        for id in plain {
            let texts = by_cluster.entry(self.cluster_of(id)).or_default();
            texts.push((self.resource(id).to_string(), id));
        }
        by_cluster
            .values_mut()
            .for_each(|texts| texts.sort_unstable());
        for pattern in patterns {
            match self.cluster_of(pattern) {
                None => by_cluster
                    .values()
                    .for_each(|texts| self.spread(pattern, texts)),
                own => self.spread(pattern, by_cluster.get(&own).map_or(&[], Vec::as_slice)),
            }
        }
    }

    /// `sorted` are plain resources, each after its text.
    fn spread(&mut self, pattern: ResourceId, sorted: &[(String, ResourceId)]) {
        let supply = self.resources[pattern.index()].clone();
        let text = self.resource(pattern).to_string();
        let start = text
            .split_once('*')
            .map_or(text.as_str(), |(start, _)| start);
        let alike = &sorted[sorted.partition_point(|(other, _)| other.as_str() < start)..];
        for (other, id) in alike
            .iter()
            .take_while(|(other, _)| other.starts_with(start))
        {
            if self
                .resource(pattern)
                .covers_text(&text, self.resource(*id), other)
            {
                self.resources[id.index()].absorb(&supply);
            }
        }
    }

    /// Each resource of a cluster that is also known outside any, with the id that it has there.
    pub(crate) fn twins_outside_clusters(&self) -> Vec<(ResourceId, ResourceId)> {
        self.resource_ids()
            .filter(|&id| self.cluster_of(id).is_some())
            .filter_map(|id| Some((id, self.find_resource(None, self.resource(id).clone())?)))
            .collect()
    }

    /// Lets a phase without a cluster provide for every cluster, and use what any cluster provides.
    pub(crate) fn share_with_clusters(&mut self) {
        let twins = self.twins_outside_clusters();
        let before = self.resources.clone();
        for (inside, outside) in twins {
            self.resources[inside.index()].absorb(&before[outside.index()]);
            self.resources[outside.index()].absorb(&before[inside.index()]);
        }
    }
}
