//! Building a graph by hand.

use super::{Graph, PhaseId};
use crate::events::{Assumption, GateKind, Need, NewPhase, Provision};
use crate::{Error, Location, PhaseKind, Resource, RetryPolicy, Span};

/// A phase for [`Graph::insert_phase`].
///
/// ```
/// use wavegraph_core::{Attempts, Graph, PhaseKind, PhaseSpec, RetryPolicy};
///
/// let mut graph = Graph::new();
/// let root = graph.add_phase("root", PhaseKind::Application);
/// let shop = PhaseSpec::new("shop", PhaseKind::Application)
///     .parent(root)
///     .cluster("production")
///     .wave(2)
///     .retries(RetryPolicy::new(Attempts::Limited(6)));
/// let shop = graph.insert_phase(shop)?;
///
/// assert_eq!(graph.get(shop).unwrap().id, "production:Application/shop");
/// # Ok::<(), wavegraph_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PhaseSpec {
    name: String,
    kind: PhaseKind,
    parent: Option<PhaseId>,
    cluster: Option<String>,
    namespace: Option<String>,
    wave: Option<i64>,
    retries: RetryPolicy,
    location: Option<Location>,
}

impl PhaseSpec {
    /// A root phase outside any cluster, which people apply in a workable order.
    pub fn new(name: impl Into<String>, kind: PhaseKind) -> PhaseSpec {
        let name = name.into();
        PhaseSpec {
            name,
            kind,
            ..PhaseSpec::default()
        }
    }

    /// Sets the phase that creates it. It starts once that phase is ready.
    pub fn parent(mut self, parent: PhaseId) -> PhaseSpec {
        self.parent = Some(parent);
        self
    }

    /// Sets the cluster in which it needs and provides things. Without one it takes its parent's, and
    /// a phase with none at all reaches every cluster.
    pub fn cluster(mut self, cluster: impl Into<String>) -> PhaseSpec {
        self.cluster = Some(cluster.into());
        self
    }

    /// Sets the namespace of the object that declares it, which becomes part of its id.
    pub fn namespace(mut self, namespace: impl Into<String>) -> PhaseSpec {
        self.namespace = Some(namespace.into());
        self
    }

    /// Sets its wave. It starts once its siblings of earlier waves, and all that they create, are
    /// ready. Roots are siblings too, and a sibling without a wave is in wave 0.
    pub fn wave(mut self, wave: i64) -> PhaseSpec {
        self.wave = Some(wave);
        self
    }

    /// Sets what it does while something that it needs is missing.
    pub fn retries(mut self, retries: RetryPolicy) -> PhaseSpec {
        self.retries = retries;
        self
    }

    /// Sets where it is declared, which results then point at.
    pub fn location(mut self, location: Location) -> PhaseSpec {
        self.location = Some(location);
        self
    }
}

impl Graph {
    /// Adds a root phase. Names may repeat.
    pub fn add_phase(&mut self, name: impl Into<String>, kind: PhaseKind) -> PhaseId {
        let name = name.into();
        let phase = self.events_mut().insert_phase(NewPhase {
            kind,
            name,
            ..NewPhase::default()
        });
        self.publish(phase, Some(RetryPolicy::default()))
    }

    /// Adds a phase with a parent, a cluster, a wave or retries.
    pub fn insert_phase(&mut self, spec: PhaseSpec) -> Result<PhaseId, Error> {
        let parent = spec
            .parent
            .map(|parent| self.index_of(parent))
            .transpose()?;
        let span = self.span_of(spec.location);
        let events = self.events_mut();
        let cluster = match spec.cluster {
            Some(name) => Some(events.cluster(&name)),
            None => parent.and_then(|parent| events.phase(parent).cluster),
        };
        let phase = events.insert_phase(NewPhase {
            kind: spec.kind,
            name: spec.name,
            namespace: spec.namespace,
            cluster,
            parent,
            wave: spec.wave,
            span,
        });
        if let Some(parent) = parent {
            let reason = format!("is created by {}", events.phase(parent).name);
            events.add_gate(
                events.events(parent).ready,
                events.events(phase).started,
                GateKind::Creates,
                reason,
                span,
            );
        }
        Ok(self.publish(phase, Some(spec.retries)))
    }

    /// As [`Graph::need`], with the resource written `group/Kind`, `Kind/name` or `Kind/namespace/name`.
    pub fn add_need(&mut self, phase: PhaseId, resource: &str) -> Result<(), Error> {
        self.need(phase, Resource::from_text(resource))
    }

    /// As [`Graph::provide`], with the resource written as for [`Graph::add_need`].
    pub fn add_provision(&mut self, phase: PhaseId, resource: &str) -> Result<(), Error> {
        self.provide(phase, Resource::from_text(resource))
    }

    /// Says that `phase` cannot be applied without `resource`. What no phase provides is a prerequisite.
    pub fn need(&mut self, phase: PhaseId, resource: Resource) -> Result<(), Error> {
        let phase = self.index_of(phase)?;
        let resource = resource.checked()?;
        let policy = self.by_hand[phase.index()].clone().unwrap_or_default();
        let graph = self.events_mut();
        let resource = graph.intern(graph.phase(phase).cluster, resource);
        let events = graph.events(phase);
        graph.insert_need(Need::new(
            phase,
            resource,
            events.started,
            events.applied,
            policy,
            Span::NONE,
        ));
        Ok(())
    }

    /// Says that `resource`, or all that it covers as a pattern, exists once `phase` is ready.
    pub fn provide(&mut self, phase: PhaseId, resource: Resource) -> Result<(), Error> {
        let phase = self.index_of(phase)?;
        let resource = resource.checked()?;
        let graph = self.events_mut();
        let resource = graph.intern(graph.phase(phase).cluster, resource);
        let event = graph.events(phase).ready;
        graph.provide(
            resource,
            Provision {
                event,
                object: None,
                span: Span::NONE,
            },
        );
        Ok(())
    }

    /// Says that `resource`, or all that it covers as a pattern, exists in every cluster before anything
    /// runs. [`Graph::assumptions`] gives `reason` for each phase that needs it.
    pub fn grant(&mut self, resource: Resource, reason: &str) -> Result<(), Error> {
        let resource = resource.checked()?;
        let graph = self.events_mut();
        let resource = graph.intern(None, resource);
        graph.grant(resource, Assumption::granted(reason, Span::NONE));
        Ok(())
    }

    /// Says that `then` starts only once `first` is ready.
    pub fn add_order(&mut self, first: PhaseId, then: PhaseId) -> Result<(), Error> {
        let before = self.events.events(self.index_of(first)?).ready;
        let after = self.events.events(self.index_of(then)?).started;
        let reason = smol_str::SmolStr::new_static("is declared to come later");
        self.events_mut()
            .add_gate(before, after, GateKind::Declared, reason, Span::NONE);
        Ok(())
    }
}
