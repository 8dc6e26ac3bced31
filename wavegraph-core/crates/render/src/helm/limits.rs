//! How much one release may make of itself. `docs/helm.md` lists these limits.

use std::cell::Cell;

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span};

/// The deepest nesting of subcharts.
pub(super) const DEPTH: usize = 16;
/// The most charts in one release, counting each alias.
pub(super) const CHARTS: usize = 1000;
/// The most keys in a path that `import-values` writes to.
pub(super) const IMPORT_DEPTH: usize = 32;
/// The most renders of one release to follow its tests for APIs.
pub(super) const PASSES: usize = 32;
/// What all renders of one release may use together, as a multiple of what one may.
pub(super) const EFFORT: f64 = 3.0;

pub(super) fn too_many_charts(span: Span) -> Problem {
    let message = format!(
        "subcharts nest deeper than {DEPTH} levels or number more than {CHARTS}, the limit"
    );
    Problem::unread(message, span)
}

/// A count that must stay within a limit.
pub(super) struct Allowance {
    used: Cell<usize>,
    limit: usize,
    /// What it means to pass the limit.
    excess: String,
}

impl Allowance {
    fn new(limit: usize, excess: String) -> Allowance {
        Allowance {
            used: Cell::new(0),
            limit,
            excess,
        }
    }

    fn counting(limit: usize, subject: &str, unit: &str) -> Allowance {
        Allowance::new(limit, format!("{subject} more than {limit} {unit}"))
    }

    fn of_mebibytes(limit: usize, subject: &str) -> Allowance {
        Allowance::new(limit << 20, format!("{subject} more than {limit} MiB"))
    }

    pub(super) fn unpacked_bytes() -> Allowance {
        Allowance::of_mebibytes(128, "the archives of the chart and its subcharts unpack to")
    }

    pub(super) fn template_words() -> Allowance {
        Allowance::counting(2_000_000, "the chart's templates hold", "words")
    }

    pub(super) fn files() -> Allowance {
        Allowance::counting(
            100_000,
            "with each use of a subchart, the chart has",
            "files",
        )
    }

    pub(super) fn merged_values() -> Allowance {
        Allowance::counting(
            4_000_000,
            "merging the values of the subcharts takes",
            "steps",
        )
    }

    pub(super) fn output_bytes() -> Allowance {
        Allowance::of_mebibytes(64, "the chart's templates write")
    }

    pub(super) fn output_documents() -> Allowance {
        Allowance::counting(100_000, "the chart renders", "documents")
    }

    pub(super) fn output_values() -> Allowance {
        Allowance::counting(4_000_000, "what the chart renders holds", "values")
    }

    /// The problem has no span.
    pub(super) fn spend(&self, amount: usize) -> Result<(), Problem> {
        self.used.set(self.used.get().saturating_add(amount));
        if self.used.get() > self.limit {
            return Err(Problem::unread(
                format!("{}, the limit", self.excess),
                Span::NONE,
            ));
        }
        Ok(())
    }

    /// Counts the values in `node`. Shared parts can make it endless in effect, so this stops at the limit.
    pub(super) fn spend_on(&self, node: &Node) -> Result<(), Problem> {
        self.spend(1)?;
        node.children().try_for_each(|child| self.spend_on(child))
    }
}
