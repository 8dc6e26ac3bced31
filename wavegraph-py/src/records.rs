//! A graph's results as the JSON that Python's records read. Each typed id becomes the phase's own id.

use serde_json::{Value, json};
use wavegraph_core::{
    Attempts, Edge, Graph, Need, PhaseId, Provision, Renumbering, Resource, RetryPolicy,
    StateSplit, Unit, UnitEdge, Verdict,
};

pub(crate) fn id(graph: &Graph, phase: PhaseId) -> &str {
    let phase = graph.get(phase);
    &phase.expect("a graph's results name its own phases").id
}

fn ids<'a>(graph: &'a Graph, phases: &[PhaseId]) -> Vec<&'a str> {
    phases.iter().map(|&phase| id(graph, phase)).collect()
}

pub(crate) fn resource(resource: &Resource) -> Value {
    let mut record = json!(resource);
    record["text"] = resource.to_string().into();
    record["is_pattern"] = resource.is_pattern().into();
    record["is_unknown"] = resource.is_unknown().into();
    record
}

fn retry_policy(policy: &RetryPolicy) -> Value {
    let attempts = match policy.attempts() {
        Attempts::Limited(count) => json!(count.max(1)),
        word => json!(word),
    };
    json!({
        "attempts": attempts,
        "interval_seconds": policy.interval().map(|time| time.as_secs_f64()),
        "timeout_seconds": policy.timeout().map(|time| time.as_secs_f64()),
        "starts_afresh": policy.starts_afresh(),
        "description": policy.to_string(),
    })
}

pub(crate) fn edge(graph: &Graph, edge: &Edge) -> Value {
    json!({
        "first": id(graph, edge.first),
        "then": id(graph, edge.then),
        "kind": edge.kind,
        "reason": edge.reason,
        "resource": edge.resource.as_ref().map(resource),
        "outcome": edge.outcome,
        "location": edge.location,
    })
}

pub(crate) fn need(graph: &Graph, need: &Need) -> Value {
    json!({
        "phase": id(graph, need.phase),
        "resource": resource(&need.resource),
        "providers": ids(graph, &need.providers),
        "is_prerequisite": need.is_prerequisite,
        "outcome": need.outcome,
        "retries": retry_policy(&need.retries),
        "user": need.user,
        "location": need.location,
    })
}

pub(crate) fn provision(graph: &Graph, provision: &Provision) -> Value {
    json!({
        "phase": id(graph, provision.phase),
        "resource": resource(&provision.resource),
        "location": provision.location,
    })
}

pub(crate) fn verdict(graph: &Graph, verdict: &Verdict) -> Value {
    json!({
        "outcome": verdict.outcome,
        "phase": id(graph, verdict.phase),
        "need": verdict.need,
        "cycle": ids(graph, &verdict.cycle),
        "waits": verdict.waits,
        "reason": verdict.reason,
        "location": verdict.location,
    })
}

pub(crate) fn renumbering(graph: &Graph, renumbering: &Renumbering) -> Value {
    let mut waves = serde_json::Map::new();
    for (&phase, &wave) in &renumbering.waves {
        waves.insert(id(graph, phase).to_owned(), wave.into());
    }
    json!({
        "waves": waves,
        "changed": ids(graph, &renumbering.changed),
        "is_best": renumbering.is_best,
    })
}

pub(crate) fn unit(unit: &Unit) -> Value {
    json!({"address": unit.address, "is_managed": unit.is_managed, "location": unit.location})
}

pub(crate) fn unit_edge(edge: &UnitEdge) -> Value {
    json!({
        "first": edge.first,
        "then": edge.then,
        "order": edge.order,
        "reason": edge.reason,
        "location": edge.location,
    })
}

pub(crate) fn state_split(split: &StateSplit) -> Value {
    let proof: Value = split.proof.iter().map(unit_edge).collect();
    json!({"states": split.states, "kept": split.kept, "proof": proof})
}
