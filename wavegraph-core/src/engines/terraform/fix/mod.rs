//! Remedies in Terraform's terms: `depends_on` inside a state, and between states what their runner reads.
//! Order is only ever added.

mod depends_on;
mod lists;
mod races;
mod runners;

use crate::fix::{Fixes, Round};

pub(super) const FIXES: Fixes = Fixes {
    orders: &[],
    advise: |_, _, _| None,
    propose,
    add_holdups: |_, _| {},
    remove_own_edits: |_, _| {},
    makes_phase_of: |_| false,
    is_ready_early: |_, _| false,
};

fn propose(round: &mut Round<'_, '_>) {
    runners::offer_all(round);
    depends_on::offer_all(round);
}
