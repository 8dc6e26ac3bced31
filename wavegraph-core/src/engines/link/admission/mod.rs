//! What the API server consults before it accepts an object: webhooks and admission policies.

mod backends;
mod gatekeepers;
mod matching;

use gatekeepers::{Effect, Gatekeeper};
use matching::Request;
use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventId, Need, ObjectId, Provision};
use wavegraph_source::manifest::{Delivery, pod_template};

use super::{Kinds, describe};
use crate::engines::{Assembly, Placed, retries};

pub(super) fn add(assembly: &mut Assembly, kinds: &Kinds) {
    let gatekeepers = gatekeepers::all(assembly);
    if gatekeepers.is_empty() {
        return;
    }
    let mut watching: FxHashMap<_, Vec<&Gatekeeper>> = FxHashMap::default();
    let mut caught = Vec::new();
    for (id, placed) in assembly.objects().filter(|(_, placed)| is_admitted(placed)) {
        let pods = pod_template(&placed.object)
            .filter(|_| placed.object.kind() != "Pod")
            .map(|pod| Request::for_pods(placed, pod));
        for request in pods.into_iter().chain([Request::for_object(placed)]) {
            let interested = watching
                .entry((placed.cluster, request.group, request.version, request.kind))
                .or_insert_with(|| {
                    let plural = if request.is_for_pods {
                        "pods".into()
                    } else {
                        kinds.plural(&placed.object)
                    };
                    let here = gatekeepers.iter().filter(|keeper| {
                        assembly.object(keeper.configuration).cluster == placed.cluster
                    });
                    here.filter(|keeper| request.is_covered_by(&keeper.settings, &plural))
                        .collect()
                });
            let mut catching: Vec<_> = interested
                .iter()
                .copied()
                .filter(|keeper| catches(assembly, keeper, id, &request))
                .collect();
            // Of one product's configurations, the first to be registered decides.
            catching.sort_by_key(|keeper| (&keeper.resource, keeper.configuration));
            catching.dedup_by_key(|keeper| &keeper.resource);
            caught.extend(
                catching
                    .into_iter()
                    .map(|keeper| (id, keeper, request.is_for_pods)),
            );
        }
    }
    for keeper in &gatekeepers {
        for &(provider, event) in &keeper.providers {
            let span = assembly.object(provider).object.name_span();
            let resource =
                assembly.resource(assembly.object(provider).cluster, keeper.resource.clone());
            assembly.graph.provide(
                resource,
                Provision {
                    event,
                    object: Some(provider),
                    span,
                },
            );
        }
    }
    for (id, keeper, is_for_pods) in caught {
        add_need(assembly, id, keeper, is_for_pods);
    }
}

fn is_admitted(placed: &Placed) -> bool {
    let object = &placed.object;
    object.delivery != Delivery::RunTime
        && !object.is_optional()
        && object.group() != gatekeepers::GROUP
}

fn catches(assembly: &Assembly, keeper: &Gatekeeper, id: ObjectId, request: &Request<'_>) -> bool {
    let (placed, configuration) = (assembly.object(id), assembly.object(keeper.configuration));
    let is_backend = keeper.providers.iter().any(|&(provider, _)| provider == id);
    let comes_first = placed.step == configuration.step
        && (id < keeper.configuration || assembly.step(placed.step).rules.atomic);
    let applies = match keeper.effect {
        // Controllers retry other pods for ever, and to say so of every workload would help nobody.
        Effect::Refuses => !comes_first && (is_backend || !request.is_for_pods),
        Effect::Mutates => request.kind == "Pod" && placed.phase != configuration.phase,
    };
    applies && request.is_selected_by(&keeper.settings, assembly)
}

fn add_need(assembly: &mut Assembly, id: ObjectId, keeper: &Gatekeeper, is_for_pods: bool) {
    let placed = assembly.object(id).clone();
    let resource = assembly.resource(placed.cluster, keeper.resource.clone());
    let (configuration, step) = (
        assembly.object(keeper.configuration),
        assembly.step(placed.step),
    );
    let armed_by: Option<EventId> = (keeper.effect == Effect::Refuses
        && configuration.step != placed.step)
        .then_some(configuration.exists);
    let retry_policy = match keeper.effect {
        Effect::Mutates => {
            retries::goes_on("pods that start first run without what the webhook injects")
        }
        Effect::Refuses if is_for_pods => {
            retries::in_order("its controller retries the pods for ever")
        }
        Effect::Refuses => step.rules.on_refusal.clone(),
    };
    let holds = if is_for_pods {
        placed.ready
    } else {
        placed.exists
    };
    let need = Need::new(
        placed.phase,
        resource,
        step.events.started,
        holds,
        retry_policy,
        placed.object.span(),
    );
    assembly.graph.insert_need(Need {
        armed_by,
        implied: keeper.is_webhook(),
        object: Some(id),
        ..need.by(describe(&placed))
    });
}
