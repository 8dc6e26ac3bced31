//! What each object needs: its kind, its namespace, and what the catalog says.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{EventId, Need, ObjectId};
use wavegraph_graph::{Resource, ResourceKind, RetryPolicy};
use wavegraph_render::catalog::{Catalog, Facts, Moment};
use wavegraph_source::Span;
use wavegraph_source::manifest::Delivery;

use super::{Judged, Kinds, describe};
use crate::engines::{Assembly, Placed, Step, retries};

/// A need before its resource has an id.
struct Draft {
    resource: Resource,
    attempt: EventId,
    holds: EventId,
    retry_policy: RetryPolicy,
    implied: bool,
    span: Span,
}

pub(super) fn add(
    catalog: &Catalog,
    assembly: &mut Assembly,
    kinds: &Kinds,
    facts: &[Facts],
    judged: &Judged,
) {
    let mut seen = FxHashSet::default();
    for (index, facts) in facts.iter().enumerate() {
        let id = ObjectId::new(index);
        let placed = assembly.object(id);
        if !judged.includes(placed) {
            continue;
        }
        let Placed { phase, cluster, .. } = *placed;
        let user = describe(placed);
        let is_optional = placed.object.is_optional();
        for mut draft in drafts(catalog, kinds, placed, assembly.step(placed.step), facts) {
            if is_optional {
                // An object that may be left out holds nothing back.
                let omission = assembly.graph.add_event(phase);
                assembly.graph.follow(draft.attempt, omission);
                draft.holds = omission;
            }
            if draft.resource.is_unknown() || draft.resource.name().as_str().is_empty() {
                continue;
            }
            let is_api = draft.resource.kind() == ResourceKind::Api;
            let resource = assembly.resource(cluster, draft.resource);
            // Fixes move every object of a kind, so each keeps its own need.
            if is_api || seen.insert((draft.holds, resource)) {
                let need = Need::new(
                    phase,
                    resource,
                    draft.attempt,
                    draft.holds,
                    draft.retry_policy,
                    draft.span,
                );
                assembly.graph.insert_need(Need {
                    implied: draft.implied,
                    object: Some(id),
                    ..need.by(user.clone())
                });
            }
        }
    }
}

fn drafts(
    catalog: &Catalog,
    kinds: &Kinds,
    placed: &Placed,
    step: &Step,
    facts: &Facts,
) -> Vec<Draft> {
    let object = &placed.object;
    let rules = &step.rules;
    let draft = |resource, holds, retry_policy: &RetryPolicy, span: Span| Draft {
        resource,
        attempt: step.events.started,
        holds,
        retry_policy: retry_policy.clone(),
        implied: false,
        span: span.or(object.span()),
    };
    let refused = |resource, span| draft(resource, placed.exists, &rules.on_refusal, span);
    let checked = |resource, span| match &rules.kind_check {
        Some(check) => Draft {
            attempt: check.attempt,
            ..draft(resource, check.holds, &check.retry_policy, span)
        },
        None => refused(resource, span),
    };
    let mut drafts = Vec::new();
    if object.delivery == Delivery::RunTime {
        return drafts;
    }
    if let Some(guard) = &object.guard {
        let tested = checked(Resource::from_text(&guard.api), object.span());
        if object.is_optional() {
            return vec![Draft {
                retry_policy: rules.on_omission.clone(),
                implied: true,
                ..tested
            }];
        }
        drafts.push(tested);
    }
    if !catalog.is_built_in(object.group(), object.kind()) {
        let api = Resource::api(object.group(), object.kind());
        drafts.push(if placed.placing.unchecked {
            refused(api, object.span())
        } else {
            checked(api, object.span())
        });
    }
    // An object of unknown scope may ignore the namespace that its engine gives it.
    if !placed.namespace.is_empty()
        && (kinds.is_namespaced(catalog, object).is_some() || object.namespace().is_some())
    {
        drafts.push(refused(
            Resource::namespace(&placed.namespace),
            object.metadata().field("namespace").span,
        ));
    }
    let waits_for_ever = retries::unlimited("Kubernetes keeps trying");
    let unready = if placed.placing.awaited {
        &rules.on_unready
    } else {
        &waits_for_ever
    };
    for needed in facts
        .needs
        .iter()
        .filter(|needed| placed.placing.awaited || !needed.if_awaited)
    {
        let resource = needed.resource.clone();
        let draft = match needed.holds {
            Moment::Applied => refused(resource, needed.span),
            Moment::Ready => draft(resource, placed.ready, unready, needed.span),
        };
        drafts.push(Draft {
            implied: needed.implied,
            ..draft
        });
    }
    drafts
}
