//! Files to objects that remember their lines. Rendering is a pure function of its inputs.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

pub mod catalog;
pub mod helm;
pub mod kustomize;
pub mod learn;
mod plain;
pub mod remote;
pub mod repositories;
pub mod standalone;
pub mod substitute;

use std::sync::Arc;

use wavegraph_source::Sources;

use crate::catalog::Catalog;

/// What every render of one analysis shares, between threads too.
pub struct Renderer {
    pub sources: Arc<Sources>,
    pub catalog: Arc<Catalog>,
    pub remotes: remote::Remotes,
    pub repositories: Arc<repositories::Repositories>,
    pub charts: Arc<helm::Cache>,
    pub kustomizations: Arc<kustomize::Cache>,
}

impl Renderer {
    pub fn new(sources: Arc<Sources>, catalog: Arc<Catalog>, remotes: remote::Remotes) -> Renderer {
        Renderer {
            sources,
            catalog,
            remotes,
            repositories: Arc::default(),
            charts: Default::default(),
            kustomizations: Default::default(),
        }
    }

    /// A renderer of these files alone, with the built-in catalog and no cache of remote content.
    pub fn of(sources: Sources) -> Renderer {
        Renderer::new(
            Arc::new(sources),
            Arc::new(Catalog::built_in()),
            remote::Remotes::default(),
        )
    }
}
