//! The public graph, used as an embedder would.

mod building;
mod renumbering;
mod saving;
mod splitting;

use wavegraph_core::{Graph, PhaseId, PhaseKind, PhaseSpec};

fn app(name: &str) -> PhaseSpec {
    PhaseSpec::new(name, PhaseKind::Application)
}

fn add(graph: &mut Graph, spec: PhaseSpec) -> PhaseId {
    graph.insert_phase(spec).unwrap()
}

/// `user` needs `resource`, and `provider` provides it.
fn supply(graph: &mut Graph, provider: PhaseId, user: PhaseId, resource: &str) {
    graph.add_provision(provider, resource).unwrap();
    graph.add_need(user, resource).unwrap();
}
