//! Which cluster each `kubeContext` stands for.

use std::collections::BTreeSet;

use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER};
use wavegraph_render::catalog::engine_charts;

use super::state::State;

/// The contexts of the helmfiles that belong to one cluster.
pub(super) struct Contexts {
    cluster: ClusterId,
    /// The context that stands for that cluster, where others stand for clusters of their own.
    own: Option<String>,
}

impl Contexts {
    pub(super) fn of(
        graph: &EventGraph,
        cluster: ClusterId,
        has_engine: bool,
        states: &[&State],
    ) -> Contexts {
        let Some(used) = separate_contexts(states) else {
            return Contexts { cluster, own: None };
        };
        let mut releases = states.iter().flat_map(|it| it.all_releases());
        let engine = releases.find(|release| engine_charts().contains_key(release.chart_name()));
        let own = match engine {
            _ if !has_engine => "",
            Some(release) => release.context.as_str(),
            // With none named after the cluster, the current context comes first.
            None => {
                let name = graph.cluster_name(cluster);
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

/// The cluster of helmfiles that start no engine. Where every release has a context that is a cluster
/// of its own, it is the first of those, since any other would stay empty.
pub(super) fn cluster_without_engine<'a>(states: &[&'a State]) -> &'a str {
    let first = separate_contexts(states).and_then(|used| used.first().copied());
    first
        .filter(|name| !name.is_empty())
        .unwrap_or(HOME_CLUSTER)
}

/// The contexts in use, if they are several clusters. The current context is another cluster than a
/// named one if one helmfile uses both, and is otherwise taken to be the same.
fn separate_contexts<'a>(states: &[&'a State]) -> Option<BTreeSet<&'a str>> {
    let mut used = BTreeSet::new();
    let mut is_mixed = false;
    for state in states {
        let releases = state.all_releases().into_iter();
        let own: BTreeSet<_> = releases.map(|it| it.context.as_str()).collect();
        is_mixed |= own.len() > 1;
        used.extend(own);
    }
    let named = used.iter().filter(|context| !context.is_empty()).count();
    (is_mixed || named > 1).then_some(used)
}
