//! Stopping an engine from putting back what a teardown deletes.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_graph::events::ClusterId;

use crate::runbook::context::RunbookContext;
use crate::runbook::kubectl::on_each;
use crate::runbook::{Hold, InstructionKind, RunbookStep};

/// Holds every phase of a cluster's engine, parents first.
pub(super) fn step(context: &RunbookContext<'_>, cluster: ClusterId) -> Option<RunbookStep> {
    let mut layers = BTreeMap::new();
    let mut remarks = BTreeSet::new();
    for phase in context.graph.phase_ids() {
        if let Some((controller, declared)) = context.controlled(phase)
            && declared.cluster == cluster
            && let Some(Hold { verb, remark }) = controller.hold(context, phase, declared)
        {
            let engine = context.analysis.engines.maker_id(phase);
            let layer = (
                context.graph.lineage(phase).count(),
                context.kind(phase),
                engine,
            );
            let (_, objects) = layers.entry(layer).or_insert((verb, Vec::new()));
            objects.push(declared);
            remarks.extend(remark.map(|remark| (engine, remark)));
        }
    }
    if layers.is_empty() {
        return None;
    }
    let mut commands: Vec<_> = context
        .controllers()
        .filter_map(|it| it.hold_installation(cluster))
        .collect();
    for (verb, objects) in layers.into_values() {
        commands.extend(on_each(&verb, objects));
    }
    let mut sentences = vec!["Stop the engine from putting back what you delete, parents first."];
    sentences.extend(remarks.into_iter().map(|(_, remark)| remark));
    let hold = context.instruct(
        cluster,
        InstructionKind::Apply,
        sentences.join(" "),
        commands,
    );
    let title = format!("Stop syncing {}", context.cluster_name(cluster));
    Some(context.step(title, &[], vec![hold]))
}
