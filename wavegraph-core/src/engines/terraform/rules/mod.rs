//! The rules that concern Terraform alone.

pub(crate) mod blast_radius;
pub(crate) mod own_backend;
pub(crate) mod plan_time_need;
pub(crate) mod provider_from_own_state;
pub(crate) mod shared_state;

use crate::check::Rule;

pub(super) const ALL: &[Rule] = &[
    provider_from_own_state::RULE,
    own_backend::RULE,
    shared_state::RULE,
    plan_time_need::RULE,
    blast_radius::RULE,
];
