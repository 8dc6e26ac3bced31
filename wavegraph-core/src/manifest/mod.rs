//! Kubernetes objects, and what came of trying to render some.

mod install_order;
mod object;
mod rendered;
mod selector;
mod workloads;

pub(crate) use install_order::install_rank;
pub(crate) use object::{Delivery, Guard, GuardMode, Object, RESOURCE_POLICY};
pub(crate) use rendered::{Problem, ProblemKind, Remote, Rendered};
pub(crate) use selector::selects;
pub(crate) use workloads::pod_template;
