//! helmfile: releases that a person installs, most often just before a GitOps engine starts.

mod contexts;
mod deletion;
mod diff;
mod discover;
mod install;
mod keys;
mod load;
mod model;
mod needs;
mod release;
mod resolve;
mod runbook;
mod state;
mod template;
mod usage;

use std::collections::BTreeMap;

use contexts::Contexts;
use discover::Run;
use install::Invocation;
use rustc_hash::FxHashMap;
use state::State;
use usage::{Commands, Usage};
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::{Node, path};

use super::entry::{ReadRoot, RootKind};
use super::handover::{GitOps, Pointer, Prestep};
use super::{About, Assembly, Context, Engine, Reader, Sourcing};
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
    /// Its `kubeContext`; empty for the current one.
    context: String,
    /// The cluster that its helmfile belongs to, which its context need not be.
    home: ClusterId,
    pub(crate) environment: String,
    usage: Usage,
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
    /// Each phase's place in `releases`.
    positions: FxHashMap<PhaseIndex, usize>,
    /// The places of the releases of each name.
    namesakes: FxHashMap<String, Vec<usize>>,
    named: Vec<State>,
    diffs: Vec<diff::Diff>,
}

impl Helmfile {
    /// Adds the phases of the helmfiles that belong to one cluster. Those of CRDs are first in `runs`.
    fn run_all(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        commands: &Commands,
        cluster: ClusterId,
        runs: &[&Run],
    ) {
        let states: Vec<_> = runs.iter().map(|run| &run.state).collect();
        let has_engine = !assembly.handovers.entry_points.is_empty();
        let contexts = Contexts::of(&assembly.graph, cluster, has_engine, &states);
        let mut crd_sets = Vec::new();
        let mut last_in: FxHashMap<&str, Vec<PhaseIndex>> = FxHashMap::default();
        let parallel = discover::parallel_directories(commands, &states);
        for Run {
            state,
            starts_engine,
            ..
        } in runs
        {
            let directory = path::parent(&state.file);
            let invocation = Invocation {
                file: &state.file,
                usage: commands.usage_of(&state.file),
                contexts: &contexts,
                is_parallel: parallel.contains(directory),
            };
            let mut after = last_in.get(directory).cloned().unwrap_or_default();
            if !state.is_for_crds() {
                after.extend(&crd_sets);
            }
            after.sort_unstable();
            after.dedup();
            let first_phase = assembly.graph.phases().len();
            let last = self.install(context, assembly, &invocation, state, &after);
            if state.is_for_crds() {
                crd_sets.extend(&last);
            }
            if discover::is_default_directory(directory) && !invocation.is_parallel {
                last_in.insert(directory, last);
            }
            if *starts_engine {
                hold_engines(assembly, cluster, first_phase);
            }
            let phases = assembly.graph.phase_ids().skip(first_phase).collect();
            assembly.roots.read.push(ReadRoot {
                cluster: (*starts_engine && has_engine).then_some(cluster),
                ..ReadRoot::new(RootKind::Helmfile, &state.file, phases)
            });
        }
    }
}

/// Has each cluster's GitOps engine start after its phases from `first_phase` on.
fn hold_engines(assembly: &mut Assembly, home: ClusterId, first_phase: usize) {
    for phase in &assembly.graph.phases()[first_phase..] {
        assembly.handovers.presteps.push(Prestep {
            cluster: phase.cluster.unwrap_or(home),
            event: phase.events.ready,
            span: phase.span,
            installs_engine: true,
        });
    }
}

impl Engine for Helmfile {
    fn about(&self) -> About {
        About {
            name: "helmfile",
            entry_point: Some("helmfile"),
            rules: &[],
            order_help: None,
            race_help: None,
            config_keys: &["versions.helm"],
        }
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
                    .map(|file| load::helmfile(context, file, &root.values)),
            );
        }
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        let runs = discover::runs(context, assembly, std::mem::take(&mut self.named));
        if runs.is_empty() {
            return;
        }
        let commands = Commands::find(context.sources());
        let mut by_cluster: BTreeMap<ClusterId, Vec<&Run>> = BTreeMap::new();
        for run in &runs {
            for &cluster in &run.clusters {
                by_cluster.entry(cluster).or_default().push(run);
            }
        }
        for (cluster, runs) in by_cluster {
            self.run_all(context, assembly, &commands, cluster, &runs);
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

    fn linked(&mut self, context: &Context, assembly: &mut Assembly) {
        diff::report(context, assembly, &self.diffs);
    }
}
