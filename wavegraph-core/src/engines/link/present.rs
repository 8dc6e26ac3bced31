//! What is there before anything runs: what every cluster starts with, and what the config lists.

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{Assumption, EventGraph};
use wavegraph_source::Span;

use crate::engines::Context;

pub(super) fn grant(context: &Context, graph: &mut EventGraph) {
    let mut present = Vec::new();
    for resource in context.catalog().initial_resources() {
        present.push((
            resource,
            Assumption::granted("every cluster starts with it", Span::NONE),
        ));
    }
    let config = &context.config;
    let written = config.document.field("present").items();
    for (index, text) in config.present.iter().enumerate() {
        let span = written.get(index).map_or(Span::NONE, |entry| entry.span);
        present.push((
            Resource::from_text(text),
            Assumption::granted("the config lists it under `present`", span),
        ));
    }
    if config.complete {
        graph.close_world();
    }

    // Resources are matched by their text, so that every need can be listed as it is reported.
    let mut by_text = FxHashMap::default();
    for (resource, assumption) in present {
        if resource.is_pattern() {
            let pattern = graph.intern(None, resource);
            graph.grant(pattern, assumption);
        } else {
            by_text.entry(resource.to_string()).or_insert(assumption);
        }
    }
    for id in graph.resource_ids() {
        if let Some(assumption) = by_text.get(&graph.resource(id).to_string()) {
            graph.grant(id, assumption.clone());
        }
    }
}
