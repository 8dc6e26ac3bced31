//! Which cluster each `kubeContext` stands for.

use std::collections::BTreeSet;

use wavegraph_graph::events::{ClusterId, EventGraph};
use wavegraph_render::catalog::engine_charts;

use super::release::ResolvedRelease;
use super::state::State;

/// The contexts of the helmfiles that belong to one cluster.
pub(super) struct Contexts {
    cluster: ClusterId,
    /// The context that stands for that cluster, where others stand for clusters of their own.
    own: Option<String>,
}

impl Contexts {
    /// A release without a context goes to the current one. That is another cluster than a named
    /// context if one helmfile has both, and is otherwise taken to be the same.
    pub(super) fn of(
        graph: &EventGraph,
        cluster: ClusterId,
        has_engine: bool,
        states: &[&State],
    ) -> Contexts {
        let releases: Vec<_> = states.iter().flat_map(|it| it.all_releases()).collect();
        let used = contexts_of(&releases);
        let is_mixed = |state: &&State| contexts_of(&state.all_releases()).len() > 1;
        let named = used.iter().filter(|context| !context.is_empty());
        if named.count() < 2 && !states.iter().any(is_mixed) {
            return Contexts { cluster, own: None };
        }
        let installs_engine =
            |release: &&&ResolvedRelease| engine_charts().contains_key(release.chart_name());
        let name = graph.cluster_name(cluster);
        let own = match releases.iter().find(installs_engine) {
            Some(release) => release.context.as_str(),
            None if !has_engine => "",
            // With none named after the cluster, the current context comes first.
            None => {
                let named_after_it = used.iter().find(|context| context.ends_with(name));
                named_after_it.or(used.first()).copied().unwrap_or_default()
            }
        };
        let own = Some(own.to_owned());
        Contexts { cluster, own }
    }

    pub(super) fn home(&self) -> ClusterId {
        self.cluster
    }

    pub(super) fn cluster_of(&self, graph: &mut EventGraph, context: &str) -> ClusterId {
        match &self.own {
            Some(own) if own != context && context.is_empty() => graph.cluster("current-context"),
            Some(own) if own != context => graph.cluster(context),
            _ => self.cluster,
        }
    }
}

fn contexts_of<'a>(releases: &[&'a ResolvedRelease]) -> BTreeSet<&'a str> {
    releases.iter().map(|it| it.context.as_str()).collect()
}
