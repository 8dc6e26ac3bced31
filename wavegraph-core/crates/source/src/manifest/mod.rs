//! Kubernetes objects, and what came of trying to render some.

mod documents;
mod install_order;
mod object;
mod rendered;
mod selector;
mod workloads;

pub use install_order::install_rank;
pub use object::{Delivery, Guard, GuardMode, Object, RESOURCE_POLICY};
pub use rendered::{Problem, ProblemKind, Remote, Rendered};
pub use selector::selects;
pub use workloads::pod_template;
