//! The graph as users get it: built by hand, loaded from a repository, or read from a saved file.

mod build;
mod completion;
mod deletion_needs;
mod held_up;
mod query;
mod renumber;
mod resource_query;
mod saved;
mod split;
mod verdicts;
mod walk;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub use build::PhaseSpec;
pub use deletion_needs::DeletionNeed;
pub use held_up::held_up_by;
use indexmap::IndexSet;
pub use renumber::{Minimize, RenumberOptions, Renumbering};
use rustc_hash::FxBuildHasher;
pub use split::{StateSplit, StateSplitOptions, Unit, UnitEdge, UnitOrder};
pub use verdicts::Verdict;
pub use walk::{Edge, EdgeKind, Need, Provision};

use crate::events::{EventGraph, PhaseIndex};
use crate::verdicts::Verdicts;
use crate::waits::Waits;
use crate::{Error, FileId, Location, Phase, Plan, RetryPolicy, Span, did_you_mean, plan};

/// A phase of one [`Graph`], and of the clones made of that graph since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PhaseId {
    index: PhaseIndex,
    /// Unique in the process, so that no other graph takes it for one of its own.
    serial: u64,
}

impl PhaseId {
    fn new(index: PhaseIndex) -> PhaseId {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        PhaseId { index, serial }
    }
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
    /// As it was built. In its spans, the file is an index into `locations`.
    events: EventGraph,
    locations: IndexSet<Location, FxBuildHasher>,
    phases: Vec<Phase>,
    ids: Vec<PhaseId>,
    /// For each phase that was added by hand, the policy of its needs. An engine's phases have none.
    by_hand: Vec<Option<RetryPolicy>>,
    /// `events` with what follows from them, unless nothing does. Every change forgets these two.
    completed: OnceLock<Option<EventGraph>>,
    verdicts: OnceLock<Verdicts>,
}

/// The graph that engines have built, with every span turned into a location.
pub fn graph_of(
    mut events: EventGraph,
    locate: impl Fn(Span, Option<PhaseIndex>) -> Option<Location>,
) -> Graph {
    let mut graph = Graph::default();
    events.map_spans(|span, phase| graph.span_of(locate(span, phase)));
    graph.events = events;
    for phase in graph.events.phase_ids() {
        graph.publish(phase, None);
    }
    graph
}

/// As [`graph_of`], for some phases of each of several graphs. `locate` also gets the graph's number.
pub fn union_of(
    parts: Vec<(EventGraph, Vec<PhaseIndex>)>,
    locate: impl Fn(usize, Span, Option<PhaseIndex>) -> Option<Location>,
) -> Graph {
    let mut graph = Graph::default();
    for (number, (mut events, kept)) in parts.into_iter().enumerate() {
        events.map_spans(|span, phase| graph.span_of(locate(number, span, phase)));
        graph.events.absorb(events, &kept);
    }
    for phase in graph.events.phase_ids() {
        graph.publish(phase, None);
    }
    graph
}

impl Graph {
    /// A graph without phases.
    pub fn new() -> Graph {
        Graph::default()
    }

    /// Every phase, in the order added.
    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    /// The typed id of each of [`Graph::phases`].
    pub fn phase_ids(&self) -> &[PhaseId] {
        &self.ids
    }

    /// The phase behind a typed id, unless the id is another graph's.
    pub fn get(&self, phase: PhaseId) -> Option<&Phase> {
        Some(&self.phases[self.index_of(phase).ok()?.index()])
    }

    /// The typed id of the phase with this [`Phase::id`].
    pub fn phase_id(&self, id: &str) -> Option<PhaseId> {
        self.events.phase_with_id(id).map(|phase| self.id(phase))
    }

    /// The one phase with this id or name, or whose id ends so, as in `Kustomization/apps/web`.
    pub fn find_phase(&self, name: &str) -> Result<PhaseId, Error> {
        if let Some(phase) = self.phase_id(name) {
            return Ok(phase);
        }
        let all = self.phases.iter().zip(&self.ids);
        let meant: Vec<_> = all.filter(|(phase, _)| answers_to(phase, name)).collect();
        match meant.as_slice() {
            [(_, id)] => Ok(**id),
            [] => {
                let nearest =
                    did_you_mean(name, self.phases.iter().map(|phase| phase.name.as_str()));
                Err(Error::UnknownName(format!(
                    "no phase is called `{name}`{nearest}"
                )))
            }
            several => {
                let ids: Vec<_> = several.iter().map(|(phase, _)| phase.id.as_str()).collect();
                Err(Error::UnknownName(format!(
                    "several phases are called `{name}`; use one of {}",
                    ids.join(", ")
                )))
            }
        }
    }

    fn has_phase_called(&self, name: &str) -> bool {
        self.phase_id(name).is_some() || self.phases.iter().any(|phase| answers_to(phase, name))
    }

    /// Puts the phases in the fewest waves.
    ///
    /// ```
    /// use wavegraph_core::{Graph, PhaseKind};
    ///
    /// let mut graph = Graph::new();
    /// let issuers = graph.add_phase("issuers", PhaseKind::Application);
    /// let operator = graph.add_phase("cert-manager", PhaseKind::HelmRelease);
    /// graph.add_need(issuers, "cert-manager.io/ClusterIssuer")?;
    /// graph.add_provision(operator, "cert-manager.io/ClusterIssuer")?;
    ///
    /// assert_eq!(graph.plan().waves, [["HelmRelease/cert-manager"], ["Application/issuers"]]);
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn plan(&self) -> Plan {
        plan::describe(self.waits(), &self.phases, &self.locator())
    }

    fn id(&self, phase: PhaseIndex) -> PhaseId {
        self.ids[phase.index()]
    }

    fn index_of(&self, phase: PhaseId) -> Result<PhaseIndex, Error> {
        if self.ids.get(phase.index.index()) == Some(&phase) {
            Ok(phase.index)
        } else {
            Err(Error::UnknownName(
                "that phase belongs to another graph".into(),
            ))
        }
    }

    /// Gives the newest phase of `events` its description and its typed id.
    fn publish(&mut self, phase: PhaseIndex, by_hand: Option<RetryPolicy>) -> PhaseId {
        let described = self.events.describe(phase, &self.locator());
        self.phases.push(described);
        self.ids.push(PhaseId::new(phase));
        self.by_hand.push(by_hand);
        self.id(phase)
    }

    /// The events, for a change.
    fn events_mut(&mut self) -> &mut EventGraph {
        self.completed.take();
        self.verdicts.take();
        &mut self.events
    }

    fn waits(&self) -> Waits<'_> {
        let completed = self.completed.get_or_init(|| completion::complete(self));
        Waits::new(completed.as_ref().unwrap_or(&self.events), &self.verdicts)
    }

    fn span_of(&mut self, location: Option<Location>) -> Span {
        location.map_or(Span::NONE, |location| {
            span_at(self.locations.insert_full(location).0)
        })
    }

    /// Where `span` is, or else where `phase` is declared.
    fn locate(&self, span: Span, phase: PhaseIndex) -> Option<Location> {
        let span = span.or(self.events.phase(phase).span);
        self.locations.get_index(span.file.0 as usize).cloned()
    }

    fn locator(&self) -> impl Fn(Span, PhaseIndex) -> Option<Location> {
        |span, phase| self.locate(span, phase)
    }
}

/// The span that stands for one of a graph's locations.
fn span_at(location: usize) -> Span {
    Span::new(FileId(location as u32), 0..0)
}

fn answers_to(phase: &Phase, name: &str) -> bool {
    let is_id_without_cluster = phase
        .id
        .strip_suffix(name)
        .is_some_and(|start| start.ends_with(':'));
    phase.name == name
        || is_id_without_cluster
        || name.split_once('/') == Some((&phase.kind.to_string(), &phase.name))
}
