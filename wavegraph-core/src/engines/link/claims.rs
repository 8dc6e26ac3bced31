//! A claim whose class waits for a first consumer is bound only once a pod uses it.

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{Need, Provision};
use wavegraph_source::manifest::pod_template;

use super::describe;
use crate::engines::{Assembly, Placed, retries};

pub(super) fn add(assembly: &mut Assembly) {
    let is_class = |placed: &&Placed| placed.object.is("storage.k8s.io", "StorageClass");
    let mut waits = FxHashMap::default();
    for class in assembly.placed.iter().filter(is_class) {
        let is_late = class.object.node.field("volumeBindingMode").str() == "WaitForFirstConsumer";
        waits.insert((class.cluster, Some(class.object.name())), is_late);
        if class
            .object
            .annotation("storageclass.kubernetes.io/is-default-class")
            .str()
            == "true"
        {
            // With several defaults, the newest wins, and that could be any.
            *waits.entry((class.cluster, None)).or_insert(true) &= is_late;
        }
    }
    if !waits.values().any(|&is_late| is_late) {
        return;
    }
    let consumer_of = |placed: &Placed, claim: &str| {
        Resource::object("Pod", Some(&placed.namespace), &format!("{claim}-consumer"))
    };
    let (mut needs, mut provisions) = (Vec::new(), Vec::new());
    for (id, placed) in assembly.objects() {
        let (object, spec) = (&placed.object, placed.object.spec());
        if object.is("", "PersistentVolumeClaim") && spec.field("volumeName").non_empty().is_none()
        {
            let class = spec.field("storageClassName");
            if waits.get(&(placed.cluster, class.as_str())) == Some(&true) {
                needs.push((
                    id,
                    consumer_of(placed, object.name()),
                    class.span.or(object.span()),
                ));
            }
        }
        for volume in pod_template(object).map_or(&[][..], |pod| pod.at("spec.volumes").items()) {
            let claim = volume.at("persistentVolumeClaim.claimName");
            provisions.extend(
                claim
                    .non_empty()
                    .map(|name| (id, consumer_of(placed, name), claim.span)),
            );
        }
    }
    for (id, resource, span) in needs {
        let placed = assembly.object(id).clone();
        let (resource, attempt) = (
            assembly.resource(placed.cluster, resource),
            assembly.step(placed.step).events.started,
        );
        let need = Need::new(
            placed.phase,
            resource,
            attempt,
            placed.ready,
            retries::in_order("a claim waits for its first pod as long as it takes"),
            span,
        )
        .by(describe(&placed));
        assembly.graph.insert_need(Need {
            implied: true,
            object: Some(id),
            ..need
        });
    }
    for (id, resource, span) in provisions {
        let Placed {
            cluster, exists, ..
        } = *assembly.object(id);
        if let Some(resource) = assembly.graph.find_resource(Some(cluster), resource) {
            assembly.graph.provide(
                resource,
                Provision {
                    event: exists,
                    object: Some(id),
                    span,
                },
            );
        }
    }
}
