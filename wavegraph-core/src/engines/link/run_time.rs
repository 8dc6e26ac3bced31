//! Objects that no engine applies, because a running controller makes them.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::ObjectId;
use wavegraph_render::catalog::Facts;
use wavegraph_source::manifest::{Delivery, Object, pod_template};

use crate::engines::{Assembly, Placed};

/// A chart's run-time objects exist once its workload is ready, a Deployment for choice.
pub(super) fn tie_to_workloads(assembly: &mut Assembly) {
    let is_made = |placed: &Placed| placed.object.delivery == Delivery::RunTime;
    if !assembly.placed.iter().any(is_made) {
        return;
    }
    let mut workloads = FxHashMap::default();
    for placed in &assembly.placed {
        if !is_made(placed)
            && pod_template(&placed.object).is_some()
            && !matches!(placed.object.kind(), "Job" | "CronJob")
        {
            let candidate = (placed.object.kind() != "Deployment", placed.ready);
            for chart in [placed.object.cataloged.clone(), None] {
                let best = workloads.entry((placed.phase, chart)).or_insert(candidate);
                *best = candidate.min(*best);
            }
        }
    }
    for placed in assembly.placed.iter_mut().filter(|placed| is_made(placed)) {
        let found = [placed.object.cataloged.clone(), None]
            .into_iter()
            .find_map(|chart| workloads.get(&(placed.phase, chart)));
        if let Some(&(_, ready)) = found {
            (placed.exists, placed.ready) = (ready, ready);
        }
    }
}

/// Places what objects make once they are ready, and says whether there was any.
pub(super) fn add_made_objects(assembly: &mut Assembly, facts: &mut Vec<Facts>) -> bool {
    let before = facts.len();
    for (maker, own) in facts.iter_mut().enumerate() {
        for object in std::mem::take(&mut own.makes) {
            let maker = assembly.object(ObjectId::new(maker));
            let object = Object {
                delivery: Delivery::RunTime,
                ..object
            };
            let namespace = object
                .namespace()
                .map_or_else(|| maker.namespace.clone(), Into::into);
            let made = Placed {
                object,
                namespace,
                exists: maker.ready,
                ..maker.clone()
            };
            assembly.placed.push(made);
        }
    }
    facts.resize_with(assembly.placed.len(), Facts::default);
    facts.len() > before
}
