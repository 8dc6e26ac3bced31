//! Plans phases that no file describes. It needs none of the readers.

use wavegraph_core::{Error, Graph, PhaseKind};

fn main() -> Result<(), Error> {
    let mut graph = Graph::new();
    let cluster = graph.add_phase("cluster", PhaseKind::TerraformState);
    let operator = graph.add_phase("cert-manager", PhaseKind::HelmRelease);
    let issuers = graph.add_phase("issuers", PhaseKind::Application);

    graph.add_order(cluster, operator)?;
    graph.add_provision(operator, "cert-manager.io/ClusterIssuer")?;
    graph.add_need(issuers, "cert-manager.io/ClusterIssuer")?;

    for (number, wave) in (1..).zip(graph.plan().waves) {
        println!("wave {number}: {}", wave.join(", "));
    }
    Ok(())
}
