//! What each object provides: itself, the kinds that it defines, and what the catalog says.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{Assumption, EventGraph, EventId, ObjectId, Provision};
use wavegraph_graph::{Name, Resource, ResourceKind, as_pattern};
use wavegraph_render::catalog::{Catalog, Facts, Moment};
use wavegraph_source::Span;

use super::kinds;
use super::model::Crd;
use crate::engines::{Assembly, Placed};

/// A provision before its resource has an id.
struct Offer {
    resource: Resource,
    event: EventId,
    span: Span,
}

pub(super) fn add(catalog: &Catalog, assembly: &mut Assembly, facts: &[Facts]) {
    let Assembly {
        graph,
        placed: objects,
        ..
    } = assembly;
    let needed = NeededKinds::of(graph);
    for (index, (placed, facts)) in objects.iter().zip(facts).enumerate() {
        let own = needed
            .names_of(catalog, placed)
            .into_iter()
            .map(|resource| Offer {
                resource,
                event: placed.exists,
                span: placed.object.name_span(),
            });
        for offer in own
            .chain(served_kinds(placed))
            .chain(cataloged(placed, facts))
        {
            provide(graph, placed, ObjectId::new(index), offer);
        }
    }
}

/// The kinds of which some object is needed. Most objects are needed by nothing, and would only make the
/// graph larger.
#[derive(Default)]
struct NeededKinds {
    /// Each as its group, if the need names one, and its kind.
    kinds: FxHashSet<(Option<Name>, Name)>,
}

impl NeededKinds {
    fn of(graph: &EventGraph) -> NeededKinds {
        let mut needed = NeededKinds::default();
        for id in graph.resource_ids() {
            if let Resource::Object { group, kind, .. } = graph.resource(id) {
                needed.kinds.insert((group.clone(), kind.clone()));
            }
        }
        needed
    }

    /// The resources that an object is, with and without its group.
    fn names_of(&self, catalog: &Catalog, placed: &Placed) -> Vec<Resource> {
        let object = &placed.object;
        if object.is("", "Namespace") {
            return vec![Resource::namespace(object.name())];
        }
        let namespace = Some(placed.namespace.as_str()).filter(|name| !name.is_empty());
        let mut names = Vec::new();
        for (group, _) in self.kinds.iter().filter(|(_, kind)| kind == object.kind()) {
            match group {
                // The kubelet reads only core Secrets, whatever a cloud controller calls its own kind.
                None if !catalog.is_namesake_of_built_in(object.group(), object.kind()) => {
                    names.push(Resource::object(object.kind(), namespace, object.name()));
                }
                Some(group) if group == object.group() => {
                    names.push(Resource::object(
                        &format!("{}.{group}", object.kind()),
                        namespace,
                        object.name(),
                    ));
                }
                _ => {}
            }
        }
        names
    }
}

/// What a CRD or an aggregated API makes the API server serve.
fn served_kinds(placed: &Placed) -> Option<Offer> {
    let object = &placed.object;
    if object.is_crd() {
        return Some(Offer {
            resource: kinds::defined_kind(object),
            event: placed.exists,
            span: Crd::of_object(object).kind().span.or(object.span()),
        });
    }
    if !object.is("apiregistration.k8s.io", "APIService") {
        return None;
    }
    Some(Offer {
        resource: Resource::api(object.spec().field("group").non_empty()?, "*"),
        event: placed.ready,
        span: object.name_span(),
    })
}

fn cataloged(placed: &Placed, facts: &Facts) -> impl Iterator<Item = Offer> {
    facts.provides.iter().map(|provided| Offer {
        resource: provided.resource.clone(),
        event: if provided.moment == Moment::Applied {
            placed.exists
        } else {
            placed.ready
        },
        span: provided.span.or(placed.object.span()),
    })
}

fn provide(graph: &mut EventGraph, placed: &Placed, object: ObjectId, offer: Offer) {
    let Offer {
        resource,
        event,
        span,
    } = offer;
    let cluster = Some(placed.cluster);
    if resource.is_unknown() {
        let pattern = as_pattern(&resource);
        if pattern.is_pattern() {
            // It may or may not be what others need, so their needs are not judged.
            let reason = format!("it may be {resource}, whose name is not known here");
            let pattern = graph.intern(cluster, pattern);
            graph.grant(pattern, Assumption::granted(reason, span));
        }
        return;
    }
    let id = if resource.kind() == ResourceKind::Object && !resource.is_pattern() {
        graph.find_resource(cluster, resource)
    } else {
        Some(graph.intern(cluster, resource))
    };
    if let Some(id) = id {
        graph.provide(
            id,
            Provision {
                event,
                object: Some(object),
                span,
            },
        );
    }
}
