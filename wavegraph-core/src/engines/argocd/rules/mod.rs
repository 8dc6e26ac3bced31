//! The rules that concern Argo CD alone.

pub(crate) mod default_project;
pub(crate) mod project_denied;
pub(crate) mod shared_object;

use crate::check::Rule;

pub(super) const ALL: &[Rule] = &[
    project_denied::RULE,
    shared_object::RULE,
    default_project::RULE,
];
