//! Adds the health check without which waves only stagger Applications.
//!
//! It goes into an `argocd-cm` that the repository already manages. A new one would replace the live
//! ConfigMap, and with it every other setting.

use serde_json::json;

use super::values::set_value;
use crate::check::Analysis;
use crate::engine::argocd::HEALTH_KEY;
use crate::fix::Proposal;
use crate::graph::ClusterId;
use crate::source::{Node, Span};

const SCRIPT: &str = r#"local hs = {status = "Progressing", message = "Waiting for the Application to sync"}
local status = obj.status
if status ~= nil and status.health ~= nil and status.sync ~= nil and status.sync.status == "Synced" then
  hs.status = status.health.status
  hs.message = status.health.message or ""
end
return hs
"#;

const SUMMARY: &str =
    "add a health check to argocd-cm that holds a wave until its Applications are Synced and Healthy";

const CAUTION: &str = "The health check changes every later sync: an Application that is OutOfSync or unhealthy \
    now holds back the later waves of its parent.";

/// How many places are tried.
const PLACES: usize = 3;

/// A proposal for each place that may hold this Argo CD's settings, the likeliest first. Without
/// any, the error says why.
pub(super) fn proposals(analysis: &Analysis, home: ClusterId) -> Result<Vec<Proposal<'_>>, String> {
    let engine = &analysis.engines.argocd;
    let is_here = |phase| engine.application(phase).is_some_and(|application| application.home == home);
    let placements = engine.placements.iter().filter(|&&(_, child)| is_here(child));
    let mut children = placements.map(|&(object, child)| (analysis.assembly.object(object).phase, child));
    if let Some((own, _)) = children.clone().find(|(parent, child)| parent == child) {
        return Err(format!(
            "{} applies itself, so with the check it could wait for itself",
            analysis.name(own)
        ));
    }
    let mut found = places(analysis, home);
    found.retain(|proposal| proposal.can_be_made(analysis.sources()));
    found.truncate(PLACES);
    let manual =
        children.find(|&(_, child)| engine.application(child).is_some_and(|child| !child.is_automated()));
    for proposal in &mut found {
        proposal.notes.push(CAUTION.to_owned());
        proposal.notes.extend(manual.map(|(_, child)| {
            format!(
                "Waves will also wait for Applications that are synced by hand, such as {}.",
                analysis.name(child)
            )
        }));
    }
    if found.is_empty() {
        return Err(format!("no file here that can be edited sets argocd-cm; the key is {HEALTH_KEY}"));
    }
    Ok(found)
}

fn places(analysis: &Analysis, home: ClusterId) -> Vec<Proposal<'_>> {
    let (engine, sources) = (&analysis.engines.argocd, analysis.sources());
    let settings = &engine.settings[&home];
    let mut found = Vec::new();
    if !settings.script.is_null() {
        let summary = "make the health check for Applications also wait until they are Synced";
        let mut proposal = Proposal::default();
        proposal
            .act(summary, settings.script.span, |editor| editor.replace(&settings.script, &json!(SCRIPT)));
        found.push(proposal);
    }
    let installs = engine.applications.iter().filter(|application| application.destination == home);
    for source in installs
        .flat_map(|application| application.sources())
        .filter(|source| source.field("chart").str() == "argo-cd")
    {
        let keys = ["configs", "cm", HEALTH_KEY].map(str::to_owned);
        let mut proposal = Proposal::default();
        proposal.act(SUMMARY, source.span, move |editor| {
            set_value(editor, sources, source, &keys, &json!(SCRIPT))
        });
        found.push(proposal);
    }
    let set = |node: Node, [outer, inner]: [&'static str; 2]| {
        let keys: Vec<&str> = [outer, inner, HEALTH_KEY].into_iter().filter(|key| !key.is_empty()).collect();
        let mut proposal = Proposal::default();
        let span = node.field(outer).span.or(node.span);
        proposal.act(SUMMARY, span, move |editor| editor.set(&node, &keys, &json!(SCRIPT)));
        proposal
    };
    let written = settings.config_maps.iter().filter(|(map, _)| map.cataloged.is_none());
    found.extend(written.map(|(map, _)| set(map.node.clone(), ["data", ""])));
    if !settings.config_maps.is_empty() {
        found.extend(chart_values(analysis).into_iter().map(|values| set(values, ["configs", "cm"])));
    }
    found
}

/// What looks like values for the argo-cd chart, however it is installed. A trial tells whether it is.
fn chart_values(analysis: &Analysis) -> Vec<Node> {
    let files = analysis.sources().manifests_mentioning("configs:");
    let documents = files.iter().filter_map(|file| file.yaml().documents.first());
    let candidates = documents.flat_map(|values| [values, values.field("argo-cd"), values.field("argocd")]);
    let is_argo_cds = |values: &&Node| {
        ["cm", "params", "rbac"].iter().any(|key| values.field("configs").get(key).is_some())
    };
    candidates.filter(is_argo_cds).cloned().collect()
}

pub(super) fn by_hand<'a>(obstacle: String) -> Proposal<'a> {
    Proposal::impossible(SUMMARY.to_owned(), Span::NONE, obstacle)
}
