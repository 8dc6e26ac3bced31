//! The engines, one directory each, and the [`Assembly`] that they build together.
//!
//! An engine turns objects into phases, steps and gates, and owns the rules, fixes and runbook commands
//! that concern it alone. [`Engine`] is all that the rest of the crate knows of it.

pub(crate) mod argocd;
pub(crate) mod flux;
pub(crate) mod helmfile;
pub(crate) mod terraform;
pub(crate) mod tofu_controller;
#[cfg(test)]
mod toy;

mod applied;
mod assembly;
pub(crate) mod declared;
mod diagnostic;
mod engine;
pub(crate) mod handover;
pub(crate) mod helm_release;
mod limits;
pub(crate) mod link;
mod placement;
pub(crate) mod preinstalled;
mod registry;
pub(crate) mod retries;
mod view;

use std::sync::Arc;

pub(crate) use assembly::{Assembly, Explanation};
pub(crate) use diagnostic::{Diagnostic, DiagnosticKind};
pub(crate) use engine::{About, Engine, FoundRoot, NamedRelease, Reader, SourceUrl, Sourcing};
pub(crate) use limits::Volume;
pub(crate) use link::defined_kind;
pub(crate) use placement::{KindCheck, Placed, Placing, Step, StepId, StepRules};
pub(crate) use registry::Engines;
use repositories::Repositories;
use wavegraph_render::Renderer;
use wavegraph_render::catalog::Catalog;
pub(crate) use wavegraph_render::repositories;
use wavegraph_source::Sources;

use crate::config::Config;

/// What engines read. It can be shared between threads.
pub(crate) struct Context {
    pub(crate) renderer: Renderer,
    pub(crate) config: Arc<Config>,
    pub(crate) repositories: Arc<Repositories>,
    pub(crate) volume: Volume,
}

impl Context {
    pub(crate) fn new(renderer: Renderer, config: Arc<Config>, volume: Volume) -> Context {
        Context {
            repositories: renderer.repositories.clone(),
            renderer,
            config,
            volume,
        }
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.renderer.sources
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.renderer.catalog
    }
}
