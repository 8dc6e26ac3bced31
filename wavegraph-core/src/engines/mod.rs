//! Objects to phases, steps and gates. Each engine translates its own rules; none judges.

mod applied;
pub(crate) mod argocd;
mod assembly;
mod declared;
mod diagnostic;
pub(crate) mod flux;
pub(crate) mod handover;
pub(crate) mod helm_release;
pub(crate) mod helmfile;
mod limits;
mod link;
mod placement;
mod preinstalled;
pub(crate) mod retries;

pub(crate) mod terraform;
pub(crate) mod tofu_controller;

use std::sync::Arc;

pub(crate) use assembly::Assembly;
pub(crate) use diagnostic::{Diagnostic, DiagnosticKind};
pub(crate) use link::defined_kind;
pub(crate) use placement::{KindCheck, Placed, Placing, Step, StepId, StepRules};
use repositories::Repositories;
use wavegraph_graph::events::Unread;
use wavegraph_render::Renderer;
use wavegraph_render::catalog::Catalog;
pub(crate) use wavegraph_render::repositories;
use wavegraph_source::Sources;

use crate::Error;
use crate::config::Config;

/// What engines read. It can be shared between threads.
pub(crate) struct Context {
    pub(crate) renderer: Renderer,
    pub(crate) config: Arc<Config>,
    pub(crate) repositories: Arc<Repositories>,
    volume: limits::Volume,
}

impl Context {
    pub(crate) fn new(renderer: Renderer, config: Arc<Config>) -> Context {
        Context {
            repositories: renderer.repositories.clone(),
            renderer,
            config,
            volume: Default::default(),
        }
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.renderer.sources
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.renderer.catalog
    }
}

/// Engines take each turn in the order of `Engines::in_order`, so that what runs first in life is
/// placed first here.
pub(crate) trait Engine {
    /// Claims named roots, or finds entry points if none are named. Places nothing.
    fn discover(&mut self, _context: &Context, _assembly: &mut Assembly) {}

    /// Adds the phases that a person starts.
    fn start(&mut self, _context: &Context, _assembly: &mut Assembly) {}

    /// Makes phases of the objects placed since its last turn, by any engine, and says whether it
    /// did anything. `stalled` says that no engine could go on, so waiting for more is in vain.
    fn advance(&mut self, _context: &Context, _assembly: &mut Assembly, _stalled: bool) -> bool {
        false
    }

    /// Adds the gates and needs that take knowing every phase.
    fn finish(&mut self, _context: &Context, _assembly: &mut Assembly) {}

    /// Adjusts or inspects the needs and provisions that linking added.
    fn linked(&mut self, _context: &Context, _assembly: &mut Assembly) {}
}

/// Each engine's own records, for rules, fixes and runbooks.
#[derive(Default)]
pub(crate) struct Engines {
    pub(crate) terraform: terraform::Terraform,
    pub(crate) helmfile: helmfile::Helmfile,
    pub(crate) flux: flux::Flux,
    pub(crate) tofu_controller: tofu_controller::TofuController,
    pub(crate) argocd: argocd::ArgoCd,
}

impl Engines {
    fn in_order(&mut self) -> [&mut dyn Engine; 5] {
        [
            &mut self.terraform,
            &mut self.helmfile,
            &mut self.flux,
            &mut self.tofu_controller,
            &mut self.argocd,
        ]
    }
}

/// Reads everything that the entry points lead to.
pub(crate) fn assemble(context: &Context) -> Result<(Assembly, Engines), Error> {
    let mut assembly = Assembly::new(context.config.roots.clone());
    let mut engines = Engines::default();
    engines
        .in_order()
        .into_iter()
        .for_each(|engine| engine.discover(context, &mut assembly));
    engines
        .in_order()
        .into_iter()
        .for_each(|engine| engine.start(context, &mut assembly));
    loop {
        let mut moved = false;
        for engine in engines.in_order() {
            moved |= engine.advance(context, &mut assembly, false);
            context.volume.check()?;
        }
        // One engine at a time gives up waiting, since what it places may be what another awaits.
        if !moved
            && !engines
                .in_order()
                .into_iter()
                .any(|engine| engine.advance(context, &mut assembly, true))
        {
            break;
        }
    }
    context.volume.check()?;
    engines
        .in_order()
        .into_iter()
        .for_each(|engine| engine.finish(context, &mut assembly));
    declared::add_phases(context, &mut assembly)?;
    preinstalled::grant_kinds(context, &mut assembly);
    link::link(context, &mut assembly);
    preinstalled::grant_applied_before_handover(context, &mut assembly);
    if !context.config.phases.is_empty() {
        declared::excuse_early_provisions(context, &mut assembly.graph);
    }
    engines
        .in_order()
        .into_iter()
        .for_each(|engine| engine.linked(context, &mut assembly));
    for diagnostic in assembly
        .diagnostics
        .iter()
        .filter(|it| it.kind == DiagnosticKind::Unread)
    {
        assembly.graph.add_unread(Unread {
            phase: diagnostic.phase,
            reason: diagnostic.message.clone(),
            span: diagnostic.span,
        });
    }
    Ok((assembly, engines))
}
