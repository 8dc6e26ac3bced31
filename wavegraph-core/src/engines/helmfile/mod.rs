//! helmfile: releases that a person installs, most often just before a GitOps engine starts.

mod discover;
mod install;
mod model;
mod needs;
mod release;
mod resolve;
mod runbook;
mod state;
mod template;

use state::State;
use wavegraph_graph::events::{ClusterId, EventGraph, PhaseIndex};
use wavegraph_source::Node;

use super::handover::{GitOps, Pointer, Prestep};
use super::{About, Assembly, Context, Engine, FoundRoot, Reader, Sourcing};
use crate::fix::Fixes;
use crate::runbook::Controller;

/// One release of a helmfile.
#[derive(Clone, Debug)]
pub(crate) struct HelmfileRelease {
    pub(crate) phase: PhaseIndex,
    /// The helmfile that a person runs, which may only include the one that lists the release.
    pub(crate) file: String,
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) environment: String,
    /// The helmfile is only templated, for its CRDs.
    pub(crate) crds_only: bool,
    /// The release's entry, with its templates filled in and inherited.
    pub(crate) entry: Node,
}

impl HelmfileRelease {
    fn spec(&self) -> model::ReleaseSpec<'_> {
        model::ReleaseSpec::of(&self.entry)
    }

    /// Whether it installs one of the charts that tell Flux where to read.
    fn points_flux(&self) -> bool {
        [self.name.as_str(), self.spec().chart().str()]
            .iter()
            .any(|name| name.contains("flux-instance") || name.contains("flux2-sync"))
    }
}

#[derive(Default)]
pub(crate) struct Helmfile {
    pub(crate) releases: Vec<HelmfileRelease>,
    named: Vec<State>,
}

impl Engine for Helmfile {
    fn about(&self) -> About {
        About {
            name: "helmfile",
            entry_point: Some("helmfile"),
            rules: &[],
        }
    }

    fn found_roots(&self, _: &EventGraph) -> Vec<FoundRoot<'_>> {
        self.releases
            .iter()
            .map(|release| FoundRoot::at(&release.file))
            .collect()
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        None
    }

    fn controller(&self) -> Option<&dyn Controller> {
        None
    }
}

impl Reader for Helmfile {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        let sources = context.sources();
        for root in assembly.claim_roots(|root| !discover::named_by(sources, root).is_empty()) {
            let files = discover::named_by(sources, &root);
            self.named.extend(
                files
                    .iter()
                    .map(|file| State::load(context, file, &root.values)),
            );
        }
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        let mut earlier: Vec<(ClusterId, &State, Vec<PhaseIndex>)> = Vec::new();
        let runs = discover::runs(context, assembly, std::mem::take(&mut self.named));
        for run in &runs {
            for &cluster in &run.clusters {
                let follows = earlier
                    .iter()
                    .filter(|(at, state, _)| *at == cluster && state.runs_before(&run.state));
                let after: Vec<_> = follows.flat_map(|(_, _, phases)| phases).copied().collect();
                let phases = self.install(context, assembly, &run.state, cluster, &after);
                for &phase in phases.iter().filter(|_| run.starts_engine) {
                    let (event, span) = (
                        assembly.graph.events(phase).ready,
                        assembly.graph.phase(phase).span,
                    );
                    assembly.handovers.presteps.push(Prestep {
                        cluster,
                        event,
                        span,
                    });
                }
                earlier.push((cluster, &run.state, phases));
            }
        }
        for release in self.releases.iter().filter(|it| it.points_flux()) {
            let cluster = assembly.graph.phase(release.phase).cluster;
            assembly.handovers.pointers.push(Pointer {
                engine: GitOps::Flux,
                cluster,
            });
        }
    }

    fn advance(&mut self, _: &Context, _: &mut Assembly, _stalled: bool) -> bool {
        false
    }

    fn finish(&mut self, _: &Context, _: &mut Assembly) {}

    fn linked(&mut self, _: &Context, _: &mut Assembly) {}
}
