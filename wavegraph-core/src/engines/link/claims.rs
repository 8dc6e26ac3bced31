//! A claim whose class waits for a first consumer is bound only once a pod uses it.

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, Need, ObjectId, Provision};
use wavegraph_source::Span;
use wavegraph_source::manifest::pod_template;

use super::describe;
use super::model::{Claim, PodTemplate, StorageClass};
use crate::engines::{Assembly, Placed, retries};

/// A claim that waits for a pod, or a pod that mounts a claim.
struct Mention {
    object: ObjectId,
    consumer: Resource,
    span: Span,
}

pub(super) fn add(assembly: &mut Assembly) {
    let claims = waiting_claims(assembly);
    if claims.is_empty() {
        return;
    }
    for Mention {
        object,
        consumer,
        span,
    } in claims
    {
        let placed = assembly.object(object).clone();
        let resource = assembly.resource(placed.cluster, consumer);
        let attempt = assembly.step(placed.step).events.started;
        let policy = retries::in_order("a claim waits for its first pod as long as it takes");
        let need = Need::new(placed.phase, resource, attempt, placed.ready, policy, span);
        assembly.graph.insert_need(Need {
            implied: true,
            object: Some(object),
            ..need.by(describe(&placed))
        });
    }
    for Mention {
        object,
        consumer,
        span,
    } in mounts(assembly)
    {
        let Placed {
            cluster, exists, ..
        } = *assembly.object(object);
        if let Some(resource) = assembly.graph.find_resource(Some(cluster), consumer) {
            assembly.graph.provide(
                resource,
                Provision {
                    event: exists,
                    object: Some(object),
                    span,
                },
            );
        }
    }
}

/// The resource that stands for any pod that mounts `claim` in the namespace of `placed`.
fn consumer_of(placed: &Placed, claim: &str) -> Resource {
    Resource::object("Pod", Some(&placed.namespace), &format!("{claim}-consumer"))
}

/// Whether each class waits for a first consumer. `None` stands for the default class.
fn waiting_classes(assembly: &Assembly) -> FxHashMap<(ClusterId, Option<&str>), bool> {
    let mut waits = FxHashMap::default();
    for placed in assembly
        .placed
        .iter()
        .filter(|it| it.object.is("storage.k8s.io", "StorageClass"))
    {
        let class = StorageClass::of(&placed.object.node);
        let is_waiting = class.binding_mode() == "WaitForFirstConsumer";
        waits.insert((placed.cluster, Some(placed.object.name())), is_waiting);
        if class.is_default() == "true" {
            // With several defaults, the newest wins, and that could be any.
            *waits.entry((placed.cluster, None)).or_insert(true) &= is_waiting;
        }
    }
    waits
}

fn waiting_claims(assembly: &Assembly) -> Vec<Mention> {
    let waits = waiting_classes(assembly);
    let mut claims = Vec::new();
    for (id, placed) in assembly
        .objects()
        .filter(|(_, it)| it.object.is("", "PersistentVolumeClaim"))
    {
        let claim = Claim::of(placed.object.spec());
        if claim.volume_name().is_none()
            && waits.get(&(placed.cluster, claim.class().as_str())) == Some(&true)
        {
            claims.push(Mention {
                object: id,
                consumer: consumer_of(placed, placed.object.name()),
                span: claim.class().span.or(placed.object.span()),
            });
        }
    }
    claims
}

fn mounts(assembly: &Assembly) -> Vec<Mention> {
    let mut mounts = Vec::new();
    for (id, placed) in assembly.objects() {
        let pod = pod_template(&placed.object).map(PodTemplate::of);
        for volume in pod.into_iter().flat_map(|pod| pod.volumes().iter()) {
            if let Some(name) = volume.claim_name().non_empty() {
                mounts.push(Mention {
                    object: id,
                    consumer: consumer_of(placed, name),
                    span: volume.claim_name().span,
                });
            }
        }
    }
    mounts
}
