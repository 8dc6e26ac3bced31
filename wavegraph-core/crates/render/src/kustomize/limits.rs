//! How far one build may go. A few lines can double its size at each level.

use wavegraph_source::limits::NESTING;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span};

/// The longest chain of kustomizations that include one another.
pub(super) const DEPTH: usize = 64;
/// The most objects in one build.
pub(super) const OBJECTS: usize = 250_000;
/// This much text counts as one value.
const BYTES_IN_A_VALUE: usize = 32;

/// What a build uses up. A base counts as often as it is included.
#[derive(Clone, Copy)]
pub(super) enum Cost {
    Kustomizations,
    /// Values in the objects that are read. They are shared, but whoever gets them walks each copy.
    Included,
    /// Values that are made or copied. This bounds memory.
    Written,
    /// Looks at an object or a value. This bounds time.
    Steps,
}

impl Cost {
    const ALL: [Cost; 4] = [
        Cost::Kustomizations,
        Cost::Included,
        Cost::Written,
        Cost::Steps,
    ];

    fn limit(self) -> usize {
        match self {
            Cost::Kustomizations => 50_000,
            Cost::Included => 10_000_000,
            Cost::Written => 5_000_000,
            Cost::Steps => 100_000_000,
        }
    }

    fn excess(self) -> String {
        let limit = self.limit();
        match self {
            Cost::Kustomizations => format!("the build includes more than {limit} kustomizations"),
            Cost::Included => format!("the build's objects hold more than {limit} values"),
            Cost::Written => format!("the build writes more than {limit} values"),
            Cost::Steps => format!("the build takes more than {limit} steps"),
        }
    }
}

/// An amount of each [`Cost`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage([usize; Cost::ALL.len()]);

/// What a whole build has used so far. Once it has passed a limit, everything more is refused.
#[derive(Clone, Debug, Default)]
pub(super) struct Budget {
    used: Usage,
    excess: Option<Problem>,
}

impl Budget {
    /// The blind spot for the limit that was passed, if one was.
    pub(super) fn excess(&self) -> Option<&Problem> {
        self.excess.as_ref()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.excess.is_some()
    }

    /// Ends the build. `excess` says which limit the text at `span` passes.
    pub(super) fn stop(&mut self, excess: &str, span: Span) -> Problem {
        self.excess
            .get_or_insert_with(|| Problem::unread(format!("{excess}, the limit"), span))
            .clone()
    }

    pub(super) fn spend(&mut self, cost: Cost, amount: usize, span: Span) -> Result<(), Problem> {
        let used = &mut self.used.0[cost as usize];
        *used = used.saturating_add(amount);
        if *used > cost.limit() || self.is_spent() {
            return Err(self.stop(&cost.excess(), span));
        }
        Ok(())
    }

    pub(super) fn spend_on_text(
        &mut self,
        cost: Cost,
        bytes: usize,
        span: Span,
    ) -> Result<(), Problem> {
        self.spend(cost, 1 + bytes / BYTES_IN_A_VALUE, span)
    }

    /// Spends one for each value in `node`.
    pub(super) fn spend_on(&mut self, cost: Cost, node: &Node, span: Span) -> Result<(), Problem> {
        self.spend_at_depth(cost, node, 0, span)
    }

    /// Allows `value` to be written `depth` levels down.
    pub(super) fn write(&mut self, value: &Node, depth: usize, span: Span) -> Result<(), Problem> {
        self.spend_at_depth(Cost::Written, value, depth, span)
    }

    fn spend_at_depth(
        &mut self,
        cost: Cost,
        node: &Node,
        depth: usize,
        span: Span,
    ) -> Result<(), Problem> {
        self.nest(depth, span)?;
        self.spend_on_text(cost, node.str().len(), span)?;
        node.children()
            .try_for_each(|child| self.spend_at_depth(cost, child, depth + 1, span))
    }

    /// Allows a value `depth` levels down.
    pub(super) fn nest(&mut self, depth: usize, span: Span) -> Result<(), Problem> {
        if depth > NESTING as usize {
            return Err(self.stop(
                &format!("this nests values deeper than {NESTING} levels"),
                span,
            ));
        }
        Ok(())
    }

    pub(super) fn used(&self) -> Usage {
        self.used
    }

    pub(super) fn used_since(&self, earlier: Usage) -> Usage {
        Usage(Cost::ALL.map(|cost| self.used.0[cost as usize] - earlier.0[cost as usize]))
    }

    /// Spends all of `usage` if that passes no limit, and otherwise nothing.
    pub(super) fn try_spend(&mut self, usage: Usage) -> bool {
        let sum = Cost::ALL.map(|cost| self.used.0[cost as usize] + usage.0[cost as usize]);
        let fits = Cost::ALL
            .iter()
            .all(|&cost| sum[cost as usize] <= cost.limit());
        if fits {
            self.used = Usage(sum);
        }
        fits
    }
}
