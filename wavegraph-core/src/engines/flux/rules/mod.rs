//! The rules that concern Flux alone.

pub(crate) mod worker_starvation;

use crate::check::Rule;

pub(super) const ALL: &[Rule] = &[worker_starvation::RULE];
