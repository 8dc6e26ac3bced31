//! Files to objects that remember their lines. Rendering is a pure function of its inputs.

pub(crate) mod gotemplate;
pub(crate) mod hcl;
pub(crate) mod helm;
pub(crate) mod kustomize;
mod plain;
pub(crate) mod remote;
pub(crate) mod repositories;
pub(crate) mod substitute;

use std::sync::Arc;

use crate::catalog::Catalog;
use crate::source::Sources;

/// What every render of one analysis shares, between threads too.
pub(crate) struct Renderer {
    pub(crate) sources: Arc<Sources>,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) remotes: remote::Remotes,
    pub(crate) repositories: Arc<repositories::Repositories>,
    pub(crate) charts: helm::Cache,
    pub(crate) kustomizations: kustomize::Cache,
}

impl Renderer {
    pub(crate) fn new(
        sources: Arc<Sources>,
        catalog: Arc<Catalog>,
        remotes: remote::Remotes,
    ) -> Renderer {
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
    pub(crate) fn of(sources: Sources) -> Renderer {
        Renderer::new(
            Arc::new(sources),
            Arc::new(Catalog::built_in()),
            remote::Remotes::default(),
        )
    }
}
