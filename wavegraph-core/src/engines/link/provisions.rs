//! What each object provides: itself, the kinds that it defines, and what the catalog says.

use rustc_hash::FxHashSet;
use wavegraph_render::catalog::{Facts, Moment};

use super::{is_unknown, kinds};
use crate::engines::Assembly;
use crate::graph::{Graph, ObjectId, Provision, Resource, ResourceKind};

pub(super) fn add(assembly: &mut Assembly, facts: &[Facts]) {
    let Assembly {
        graph,
        placed: objects,
        ..
    } = assembly;
    let needed = graph
        .resource_ids()
        .map(|id| graph.resource(id))
        .filter(|resource| resource.kind == ResourceKind::Object);
    let needed_kinds: FxHashSet<String> = needed
        .filter_map(|resource| Some(resource.text.split_once('/')?.0.into()))
        .collect();
    for (index, (placed, facts)) in objects.iter().zip(facts).enumerate() {
        let object = &placed.object;
        let mut provide = |resource: Resource, event, span| {
            let resource = if is_unknown(&resource.text) {
                as_pattern(resource)
            } else {
                resource
            };
            // Most objects are needed by nothing, and would only make the graph larger.
            let id = match resource.kind {
                ResourceKind::Object if !resource.is_pattern() => {
                    graph.find_resource(Some(placed.cluster), resource)
                }
                _ => Some(graph.intern(Some(placed.cluster), resource)),
            };
            match id {
                // It may or may not be what others need, so their needs are not judged.
                Some(id) if graph.resource(id).text.contains("**") => graph.grant(id),
                Some(id) => graph.provide(
                    id,
                    Provision {
                        event,
                        object: Some(ObjectId::new(index)),
                        span,
                    },
                ),
                None => {}
            }
        };
        if object.is("", "Namespace") || needed_kinds.contains(object.kind()) {
            let namespace = Some(placed.namespace.as_str()).filter(|name| !name.is_empty());
            provide(
                Resource::object(object.kind(), namespace, object.name()),
                placed.exists,
                object.name_span(),
            );
        }
        if object.is_crd() {
            provide(
                kinds::defined_kind(object),
                placed.exists,
                object.spec().at("names.kind").span.or(object.span()),
            );
        } else if object.is("apiregistration.k8s.io", "APIService")
            && object.spec().field("group").non_empty().is_some()
        {
            provide(
                Resource::api(object.spec().field("group").str(), "*"),
                placed.ready,
                object.name_span(),
            );
        }
        for provided in &facts.provides {
            let event = if provided.moment == Moment::Applied {
                placed.exists
            } else {
                placed.ready
            };
            provide(
                provided.resource.clone(),
                event,
                provided.span.or(object.span()),
            );
        }
    }
}

/// The resource with `**` for each part whose value is unknown.
fn as_pattern(resource: Resource) -> Resource {
    let known_ends = |part: &str| match (part.find(['$', '{', '<']), part.rfind(['}', '>'])) {
        (Some(open), Some(close)) if open < close => {
            format!("{}**{}", &part[..open], &part[close + 1..])
        }
        _ => part.to_owned(),
    };
    Resource::new(
        resource.kind,
        resource
            .text
            .split('/')
            .map(known_ends)
            .collect::<Vec<_>>()
            .join("/"),
    )
}

pub(super) fn grant_everywhere(graph: &mut Graph, resources: impl Iterator<Item = Resource>) {
    for resource in resources {
        let scopes: Vec<_> = if resource.is_pattern() {
            vec![None]
        } else {
            graph.cluster_ids().map(Some).chain([None]).collect()
        };
        for scope in scopes {
            let found = if resource.is_pattern() {
                Some(graph.intern(scope, resource.clone()))
            } else {
                graph.find_resource(scope, resource.clone())
            };
            found.into_iter().for_each(|id| graph.grant(id));
        }
    }
}
