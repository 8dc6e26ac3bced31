//! Finds a cycle, renumbers waves and splits a state, on phases that no file describes. It needs none of
//! the readers.

use wavegraph_core::{
    Error, Graph, PhaseKind, PhaseSpec, RenumberOptions, Resource, StateSplitOptions, UnitOrder,
};

fn main() -> Result<(), Error> {
    let mut graph = Graph::new();
    let cluster = graph.add_phase("cluster", PhaseKind::TerraformState);
    let root = graph.add_phase("root", PhaseKind::Application);
    graph.add_order(cluster, root)?;

    // The issuers are in an earlier wave than the chart that defines their kind.
    let child = |name, wave| {
        PhaseSpec::new(name, PhaseKind::Application)
            .parent(root)
            .wave(wave)
    };
    let issuers = graph.insert_phase(child("issuers", 1))?;
    let operator = graph.insert_phase(child("cert-manager", 2))?;
    let kind = Resource::api("cert-manager.io", "ClusterIssuer");
    graph.need(issuers, kind.clone())?;
    graph.provide(operator, kind)?;

    // The state plans a manifest against the cluster that it has yet to make.
    for address in [
        "aws_vpc.main",
        "aws_eks_cluster.main",
        "kubernetes_manifest.root",
    ] {
        graph.add_unit(cluster, address)?;
    }
    graph.add_unit_edge(
        cluster,
        "aws_vpc.main",
        "aws_eks_cluster.main",
        UnitOrder::Weak,
    )?;
    graph.add_unit_edge(
        cluster,
        "aws_eks_cluster.main",
        "kubernetes_manifest.root",
        UnitOrder::Strict,
    )?;

    for verdict in graph.verdicts() {
        println!("{}: {}", verdict.outcome, verdict.reason);
    }

    let mut options = RenumberOptions::default();
    options.pins.insert(operator, 2);
    let renumbering = graph.renumber(&options)?;
    for id in &renumbering.changed {
        if let Some(phase) = graph.get(*id) {
            println!("move {} to wave {}", phase.name, renumbering.waves[id]);
        }
    }

    let split = graph.split_state(cluster, &StateSplitOptions::default())?;
    for (number, addresses) in (1..).zip(split.states) {
        println!("state {number}: {}", addresses.join(", "));
    }
    Ok(())
}
