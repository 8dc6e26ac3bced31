//! How much one repository may make of itself. A few lines can define phases without end.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{EventGraph, PhaseIndex};
use wavegraph_source::Span;
use wavegraph_source::manifest::{Problem, Rendered};

/// The most phases in one analysis.
pub(super) const PHASES: usize = 50_000;
/// The most phases between a root and a leaf.
const NESTING: usize = 32;
/// The most phases that apply the same path as two of their ancestors.
const COPIES: usize = 500;
/// The most objects that phases render in one analysis.
const OBJECTS: usize = 500_000;

/// Decides whether a phase may create another.
#[derive(Default)]
pub(crate) struct NestingLimits {
    paths: FxHashMap<PhaseIndex, SmolStr>,
    copies: usize,
}

impl NestingLimits {
    /// Why `parent` may not create a phase that applies `path`, which may be empty.
    pub(super) fn refusal(
        &mut self,
        graph: &EventGraph,
        parent: PhaseIndex,
        path: &str,
    ) -> Option<String> {
        let repeats = graph
            .lineage(parent)
            .filter(|phase| self.paths.get(phase).is_some_and(|own| own == path));
        let is_copy = !path.is_empty() && repeats.count() >= 2;
        self.copies += usize::from(is_copy);
        if graph.phases().len() >= PHASES {
            Some(format!("there are more than {PHASES} phases, the limit"))
        } else if graph.lineage(parent).nth(NESTING).is_some() {
            Some(format!(
                "it creates phases more than {NESTING} deep, the limit"
            ))
        } else if is_copy && self.copies > COPIES {
            Some(format!(
                "phases create more than {COPIES} renamed copies of themselves, the limit"
            ))
        } else {
            None
        }
    }

    pub(super) fn record(&mut self, phase: PhaseIndex, path: &str) {
        self.paths.insert(phase, path.into());
    }
}

/// Counts objects as threads render them.
///
/// Which render passes the limit is a matter of timing, but which turn of the engines does is not. So the
/// analysis stops there and is made again, with every render from that turn on as a blind spot.
#[derive(Default)]
pub(crate) struct Volume {
    objects: AtomicUsize,
    turn: AtomicUsize,
    /// The turn in which the first analysis passed the limit.
    closes_at: Option<usize>,
}

impl Volume {
    pub(crate) fn is_spent(&self) -> bool {
        self.closes_at.is_none() && self.objects.load(Ordering::Relaxed) > OBJECTS
    }

    pub(crate) fn start_turn(&self) {
        self.turn.fetch_add(1, Ordering::Relaxed);
    }

    /// What to analyse again with, if this analysis has passed the limit.
    pub(crate) fn for_second_analysis(&self) -> Option<Volume> {
        self.is_spent().then(|| Volume {
            closes_at: Some(self.turn.load(Ordering::Relaxed)),
            ..Volume::default()
        })
    }

    /// Renders, unless the limit has been passed.
    pub(super) fn render(&self, render: impl FnOnce() -> Rendered) -> Rendered {
        let is_closed = self
            .closes_at
            .is_some_and(|turn| turn <= self.turn.load(Ordering::Relaxed));
        if is_closed || self.is_spent() {
            let reason = format!(
                "the repository renders more than {OBJECTS} objects, the limit; check one cluster at a time with --root"
            );
            return Rendered::failed(Problem::unread(reason, Span::NONE));
        }
        let rendered = render();
        self.objects
            .fetch_add(rendered.objects.len(), Ordering::Relaxed);
        rendered
    }
}
