//! How much one repository may make of itself. A few lines can define phases without end.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{EventGraph, PhaseIndex};
use wavegraph_source::manifest::Rendered;

use crate::Error;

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

/// Counts objects as threads render them. Which render passes the limit is a matter of timing, so
/// the whole analysis is refused.
#[derive(Default)]
pub(crate) struct Volume(AtomicUsize);

impl Volume {
    pub(super) fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed) > OBJECTS
    }

    /// Renders, unless the limit has been passed.
    pub(super) fn render(&self, render: impl FnOnce() -> Rendered) -> Rendered {
        let rendered = if self.is_spent() {
            Rendered::default()
        } else {
            render()
        };
        self.0.fetch_add(rendered.objects.len(), Ordering::Relaxed);
        rendered
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.is_spent() {
            let advice = "check one cluster at a time with --root";
            return Err(Error::Read(format!(
                "the repository renders more than {OBJECTS} objects, the limit; {advice}"
            )));
        }
        Ok(())
    }
}
