//! What a fix should aim for.

use wavegraph_graph::{Minimize, Outcome};

/// What a fix should aim for. Start from the default and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// What to keep small when waves must change.
    pub minimize: Minimize,
    /// Install late CRDs early on their own, and leave their chart where it is.
    pub split_crds: bool,
    /// Also fix what heals by retrying.
    pub all: bool,
    /// No cluster runs yet, so objects may move without being protected first.
    pub fresh: bool,
    /// Let Argo CD retry without limit where no order can end a race. A sync that keeps failing can
    /// then keep out the commit that fixes it.
    pub unlimited_retries: bool,
    /// Leave the second half of every move under [`Fix::next_run`](super::Fix::next_run). For a check
    /// that must not ask for both halves in one merge.
    pub defer_moves: bool,
    /// Mend only these, if there are any. Each is the number of a [`Cause`](crate::Cause), which is mended
    /// even if it heals, or the id of a rule.
    pub only: Vec<String>,
}

impl FixOptions {
    pub(crate) fn wants(&self, outcome: Outcome) -> bool {
        outcome <= Outcome::Silent || (self.all && outcome == Outcome::Heals)
    }
}
