//! Which content that was not read could create a unit.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{ClusterId, EventGraph};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{ProblemKind, Rendered};
use wavegraph_source::{GitUrl, path};

use super::absent::Absent;
use super::sources::{Located, Reference};
use super::unread_crds::speaks_of_crds;
use super::{Unit, Units};
use crate::engines::Assembly;
use crate::engines::handover::UnreadCreator;

/// Whether the Kustomization may create units that are not among the objects that were read.
pub(super) fn may_hide_units(
    unit: &Unit,
    located: &Located,
    rendered: &Rendered,
    is_unread: bool,
) -> bool {
    let problems = &rendered.problems;
    if problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::Refused)
    {
        return true;
    }
    match located {
        // Each remote resource is one problem, and is not expected to hold units.
        Located::Here(checkout) if checkout.caveat.is_none() => {
            problems.len() > rendered.remotes.len()
        }
        Located::Here(_) => !problems.is_empty(),
        Located::Missing(_) | Located::LeftOut(_) => false,
        _ => is_unread && !holds_only_crds(unit) && !unit.installs_flux,
    }
}

/// Projects publish their CRDs in a directory of that name, with nothing else in it.
fn holds_only_crds(unit: &Unit) -> bool {
    [unit.common().path().str(), unit.name()]
        .into_iter()
        .any(speaks_of_crds)
}

/// Whether this is what Flux or its operator publishes to install itself: controllers and CRDs, but
/// no unit.
pub(super) fn is_install_artifact(located: &Located) -> bool {
    let Located::Remote { url, .. } = located else {
        return false;
    };
    let url = GitUrl::new(url);
    let repository = url.path().trim_end_matches('/').trim_end_matches(".git");
    matches!(
        path::file_name(repository),
        "flux-manifests" | "flux-operator-manifests"
    ) || repository.trim_start_matches('/') == "fluxcd/flux2"
}

/// Hands on the units that may hide others, for Flux's own `dependsOn` and for tofu-controller's.
pub(super) fn record(assembly: &mut Assembly, units: &Units) {
    let known = |text: &str| SmolStr::new(if is_unknown(text) { "" } else { text });
    for unit in units.iter().filter(|unit| unit.may_hide_units) {
        let spec = unit.kustomization();
        let creator = UnreadCreator {
            started: assembly.graph.events(unit.phase).started,
            cluster: unit.target_cluster(assembly),
            namespace: known(spec.common().target_namespace().str()),
            prefix: known(spec.name_prefix().str()),
            suffix: known(spec.name_suffix().str()),
        };
        assembly.handovers.unread_creators.push(creator);
    }
}

/// Unread creators by the cluster that they apply to and the namespace that they force, or an empty one.
#[derive(Default)]
pub(super) struct UnreadCreators(FxHashMap<(ClusterId, SmolStr), Vec<UnreadCreator>>);

impl UnreadCreators {
    pub(super) fn of(assembly: &Assembly) -> UnreadCreators {
        let mut creators = UnreadCreators::default();
        for creator in &assembly.handovers.unread_creators {
            let place = creators
                .0
                .entry((creator.cluster, creator.namespace.clone()));
            place.or_default().push(creator.clone());
        }
        creators
    }

    /// The start of each one whose objects could have the name and namespace that are wanted.
    fn candidates<'a>(&'a self, absent: &'a Absent<'_>) -> impl Iterator<Item = usize> {
        let Reference {
            namespace, name, ..
        } = &absent.wanted;
        [SmolStr::default(), namespace.clone()]
            .into_iter()
            .filter_map(|namespace| self.0.get(&(absent.cluster, namespace)))
            .flatten()
            .filter(|it| name.starts_with(it.prefix.as_str()) && name.ends_with(it.suffix.as_str()))
            .map(|it| it.started.index())
    }

    /// For each of `absent`, whether a candidate can start while all that waits for it is held.
    pub(super) fn hidden(&self, graph: &EventGraph, absent: &[Absent<'_>]) -> Vec<bool> {
        if self.0.is_empty() || absent.is_empty() {
            return vec![false; absent.len()];
        }
        let gates = graph.gates().iter();
        let gates = Digraph::new(
            graph.event_count(),
            gates.map(|gate| (gate.before.index(), gate.after.index())),
        );
        let mut held_by_target: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for it in absent {
            let held = held_by_target.entry((it.cluster, it.wanted.resource()));
            held.or_default().push(it.held(graph).index());
        }
        // Most candidates wait for nothing that is absent, which one search shows for them all.
        let behind_any = gates.reached_from(held_by_target.values().flatten().copied());
        let is_hidden = |it: &Absent<'_>, held: &[usize]| {
            if self.candidates(it).next().is_none() {
                return false;
            }
            if self.candidates(it).any(|start| !behind_any[start]) {
                return true;
            }
            let behind = gates.reached_from(held.iter().copied());
            self.candidates(it).any(|start| !behind[start])
        };
        let mut answers = FxHashMap::default();
        let mut hidden = Vec::new();
        for it in absent {
            let target = (it.cluster, it.wanted.resource());
            let held = &held_by_target[&target];
            hidden.push(*answers.entry(target).or_insert_with(|| is_hidden(it, held)));
        }
        hidden
    }
}
