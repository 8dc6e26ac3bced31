//! From each template's rules to one short list for all versions.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::summary;
use crate::catalog::Version;
use crate::catalog::format::{ObjectSummary, Rule};

/// Drops what only seemed to bear on order while each template was seen alone. Each rule has at most one
/// object.
pub(super) fn prune(rules: &mut Vec<Rule>) {
    // As JSON text, so that a name or a label can be looked for at any depth.
    let callers: Vec<_> = rules
        .iter()
        .flat_map(|rule| &rule.objects)
        .filter(|object| calls_a_service(object))
        .collect();
    let callers = json!(callers).to_string();
    let mut selectors = callers.clone();
    let mut has_cluster_role = false;
    rules.retain_mut(|rule| {
        let Some(summary) = rule.objects.first_mut() else {
            return true;
        };
        match summary::kind(summary) {
            // One is enough to show that the chart has cluster-scoped objects.
            "ClusterRole" => {
                let is_kept = rule.when.is_empty() && !has_cluster_role;
                has_cluster_role |= is_kept;
                is_kept
            }
            "Service" => prune_service(summary, &callers, &mut selectors),
            _ => true,
        }
    });
    // A label matters only if something selects by it.
    for summary in rules.iter_mut().flat_map(|rule| &mut rule.objects) {
        if let Some(Json::Object(labels)) = summary.get_mut("labels") {
            labels.retain(|key, _| selectors.contains(&format!("\"{key}\"")));
        }
        summary.retain(|_, value| value.as_object().is_none_or(|pairs| !pairs.is_empty()));
    }
}

fn calls_a_service(object: &ObjectSummary) -> bool {
    object.contains_key("webhooks")
        || object.contains_key("conversion")
        || summary::kind(object) == "APIService"
}

/// Returns whether the Service bears on order: the API server calls it, or it waits for a load balancer.
/// Only the fields for those are kept, and its selector is added to `selectors`.
fn prune_service(service: &mut ObjectSummary, callers: &str, selectors: &mut String) -> bool {
    let is_called = service
        .get("name")
        .is_some_and(|name| callers.contains(&format!("\"name\":{name}")));
    let Some(Json::Object(spec)) = service.get_mut("spec") else {
        return false;
    };
    let is_balanced = spec
        .get("type")
        .and_then(Json::as_str)
        .is_some_and(|text| text.contains("LoadBalancer"));
    spec.retain(|key, _| {
        if key == "selector" {
            is_called
        } else {
            is_balanced
        }
    });
    selectors.extend(spec.get("selector").map(Json::to_string));
    is_called || is_balanced
}

/// Joins the rules of several versions, oldest first, and groups objects by their conditions.
pub(super) fn across_versions(versions: &[(Version, Vec<Rule>)]) -> Vec<Rule> {
    let mut seen_in: IndexMap<String, (&Rule, Vec<usize>)> = IndexMap::new();
    for (index, (_, rules)) in versions.iter().enumerate() {
        for rule in rules {
            let (_, indices) = seen_in
                .entry(json!(rule).to_string())
                .or_insert((rule, Vec::new()));
            if indices.last() != Some(&index) {
                indices.push(index);
            }
        }
    }
    let mut groups: IndexMap<String, Rule> = IndexMap::new();
    for (rule, indices) in seen_in.into_values() {
        for run in indices.chunk_by(|a, b| a + 1 == *b) {
            let since = run
                .first()
                .filter(|&&first| first > 0)
                .map(|&first| versions[first].0);
            let until = run
                .last()
                .filter(|&&last| last + 1 < versions.len())
                .map(|&last| versions[last].0);
            let head = Rule {
                since,
                until,
                objects: Vec::new(),
                ..rule.clone()
            };
            groups
                .entry(json!(head).to_string())
                .or_insert(head)
                .objects
                .extend(rule.objects.iter().cloned());
        }
    }
    // A rule with more conditions overrides one with fewer, so it must follow.
    let mut rules: Vec<Rule> = groups.into_values().collect();
    rules.sort_by_cached_key(|rule| {
        (
            rule.when.len(),
            json!(rule.when).to_string(),
            rule.since,
            rule.until,
        )
    });
    rules
}
