//! Adds the health check without which waves only stagger Applications.
//!
//! It goes into an `argocd-cm` that the repository already manages. A new one would replace the live
//! ConfigMap, and with it every other setting.

use serde_json::json;
use wavegraph_graph::events::ObjectId;
use wavegraph_source::{Node, Span};

use super::values::set_value;
use crate::analysis::Analysis;
use crate::engines::argocd::{
    Application, ArgoCd, Effect, HEALTH_KEY, HealthGate, InstallationId, Settings, effect_of,
};
use crate::fix::Proposal;

const SCRIPT: &str = include_str!("health.lua");

const SUMMARY: &str = "add a health check to argocd-cm that holds a wave until its Applications are synced and healthy";

const CAUTION: &str = "The health check changes every later sync: an Application that is not healthy now holds \
    back the later waves of its parent. One that fails makes the parent's sync fail, so that a mending commit gets \
    in once the parent's retries are spent. One that stays Progressing holds the parent, and newer commits, until \
    you run `argocd app terminate-op` on the parent.";

const INSTALL_WITH_IT: &str = "On a new cluster the health check orders nothing until Argo CD has it, so install \
    Argo CD with the settings that it later manages itself (`wavegraph runbook` shows how).";

/// How many places are tried.
const PLACES: usize = 3;

/// One way to have the check in force.
pub(super) struct Place<'a> {
    pub(super) proposal: Proposal<'a>,
    /// The `argocd-cm` that must come before the Applications, unless it is there from the start.
    pub(super) config_map: Option<ObjectId>,
}

/// The places that may hold this Argo CD's settings, the likeliest first. Without any, the error says why.
pub(super) fn places(
    analysis: &Analysis,
    installation: InstallationId,
) -> Result<Vec<Place<'_>>, String> {
    let settings = &analysis.engine::<ArgoCd>().settings[installation];
    let mut found = if settings.gate == HealthGate::Sound {
        // The check is there, and only comes too late.
        vec![Place {
            proposal: Proposal::default(),
            config_map: settings.gate_from,
        }]
    } else if let Some(reason) = settings.reason_to_keep_script {
        return Err(format!(
            "your own health check is not replaced, since {reason}; it must wait until an Application is Synced and Healthy"
        ));
    } else {
        parents_can_recover(analysis, installation)?;
        places_for_the_script(analysis, installation)
    };
    found.retain(|place| place.proposal.obstacle(analysis.sources()).is_none());
    found.truncate(PLACES);
    if found.is_empty() {
        return Err(format!(
            "no file here that can be edited sets argocd-cm; commit the live one among the root's manifests and \
             run `wavegraph fix` again, or set its key {HEALTH_KEY} yourself"
        ));
    }
    let cluster = cluster_name(analysis, settings);
    for place in &mut found {
        place
            .proposal
            .require(move |after| is_in_force_throughout(after, cluster, &settings.namespace));
    }
    Ok(found)
}

/// A warning for when Argo CD gets the check only once it manages itself, too late for the first waves.
pub(super) fn note_on_installing(
    analysis: &Analysis,
    installation: InstallationId,
) -> Option<String> {
    let engine = analysis.engine::<ArgoCd>();
    let holders = engine.settings[installation].script_holders.iter();
    let earliest = holders
        .map(|&holder| effect(analysis, installation, holder))
        .min();
    matches!(earliest, Some(Effect::SelfManaged(_))).then(|| INSTALL_WITH_IT.to_owned())
}

/// Requires that the check is in force from the first wave on. A running cluster applies it to every
/// wave, so a trial in which it comes later would not show what happens there.
fn is_in_force_throughout(
    after: &Analysis,
    cluster: Option<&str>,
    namespace: &str,
) -> Result<(), String> {
    let mut all = after.engine::<ArgoCd>().settings.iter();
    let is_same = |settings: &Settings| {
        cluster_name(after, settings) == cluster && settings.namespace == namespace
    };
    let Some((installation, settings)) = all.find(|(_, settings)| is_same(settings)) else {
        return Ok(());
    };
    if settings.gate_is_late {
        return Err(
            "argocd-cm would not be applied before all the waves that it orders; \
            it belongs in the root's first wave, or in Argo CD's own installation"
                .to_owned(),
        );
    }
    // If the repository holds the first installation, that must have the check: it cannot be assumed.
    let shows_first_installation = settings
        .config_maps
        .iter()
        .any(|&(_, holder)| is_in_first_installation(after, installation, holder));
    let has_it_first = settings
        .script_holders
        .iter()
        .any(|&holder| is_in_first_installation(after, installation, holder));
    if shows_first_installation && !has_it_first && settings.gate_from.is_none() {
        return Err(
            "Argo CD is first installed with other settings, which need the check too".to_owned(),
        );
    }
    Ok(())
}

fn cluster_name<'a>(analysis: &'a Analysis, settings: &Settings) -> Option<&'a str> {
    settings
        .cluster
        .map(|cluster| analysis.graph().cluster_name(cluster))
}

fn effect(analysis: &Analysis, installation: InstallationId, holder: Option<ObjectId>) -> Effect {
    effect_of(
        analysis.sources(),
        &analysis.assembly,
        analysis.engine::<ArgoCd>(),
        installation,
        holder,
    )
}

fn is_in_first_installation(
    analysis: &Analysis,
    installation: InstallationId,
    holder: Option<ObjectId>,
) -> bool {
    effect(analysis, installation, holder) == Effect::Bootstrap
}

/// With the check, a child's bad commit fails its parent's sync. The parent must get over that.
fn parents_can_recover(analysis: &Analysis, installation: InstallationId) -> Result<(), String> {
    let engine = analysis.engine::<ArgoCd>();
    for &(object, child) in &engine.placements {
        let placed = analysis.assembly.object(object);
        let Some(parent) = engine
            .application(placed.phase)
            .filter(|parent| engine.settings.id_of(parent.phase) == installation)
        else {
            continue;
        };
        let name = analysis.name(parent.phase);
        if parent.phase == child {
            return Err(format!(
                "{name} applies itself, so with the check it could wait for itself"
            ));
        }
        if let Some(trouble) =
            trouble_with_retries(parent).filter(|_| engine.application(child).is_some())
        {
            return Err(format!("{name} {trouble}"));
        }
    }
    Ok(())
}

fn trouble_with_retries(parent: &Application) -> Option<&'static str> {
    let retry = parent.spec().sync_policy().retry();
    match retry.limit().unwrap_or(0) {
        ..0 if !retry.refresh() => Some(
            "retries without limit and without `retry.refresh`, so a child's bad commit would keep out the \
             one that mends it",
        ),
        0 if retry.node.is_mapping() && parent.is_automated() => Some(
            "never retries, so one moment of bad health in a child would end its sync for good",
        ),
        _ => None,
    }
}

fn places_for_the_script(analysis: &Analysis, installation: InstallationId) -> Vec<Place<'_>> {
    let engine = analysis.engine::<ArgoCd>();
    let sources = analysis.sources();
    let settings = &engine.settings[installation];

    // Values reach whichever `argocd-cm` the chart renders.
    let earliest = settings
        .config_maps
        .iter()
        .map(|&(_, id)| effect(analysis, installation, id))
        .min();
    let mut found = Vec::new();
    if !settings.script.is_null() && !settings.script_is_for_other_kinds {
        let summary = "replace the health check for Applications with one that also waits until they are synced";
        let mut proposal = Proposal::default();
        proposal.act(summary, settings.script.span, |editor| {
            editor.replace(&settings.script, &json!(SCRIPT))
        });
        found.push(place(
            proposal,
            settings.gate_from.map(Effect::OnceApplied).or(earliest),
        ));
    }
    for application in engine
        .applications
        .iter()
        .filter(|application| Some(application.destination) == settings.cluster)
    {
        for source in application
            .spec()
            .sources()
            .filter(|source| source.chart().str() == "argo-cd")
        {
            let keys = ["configs", "cm", HEALTH_KEY].map(str::to_owned);
            let mut proposal = Proposal::default();
            proposal.act(SUMMARY, source.node.span, move |editor| {
                set_value(editor, sources, source, &keys, &json!(SCRIPT))
            });
            found.push(place(
                proposal,
                Some(Effect::SelfManaged(application.phase)),
            ));
        }
    }
    for (config_map, id) in settings
        .config_maps
        .iter()
        .filter(|(map, _)| map.cataloged.is_none())
    {
        found.push(place(
            set_script(config_map.node.clone(), &["data", HEALTH_KEY]),
            Some(effect(analysis, installation, *id)),
        ));
    }
    if earliest.is_some() {
        for values in chart_values(analysis) {
            found.push(place(
                set_script(values, &["configs", "cm", HEALTH_KEY]),
                earliest,
            ));
        }
    }
    found
}

fn place(mut proposal: Proposal<'_>, effect: Option<Effect>) -> Place<'_> {
    proposal.notes.push(CAUTION.to_owned());
    if matches!(effect, Some(Effect::SelfManaged(_))) {
        proposal.notes.push(INSTALL_WITH_IT.to_owned());
    }
    let config_map = if let Some(Effect::OnceApplied(id)) = effect {
        Some(id)
    } else {
        None
    };
    Place {
        proposal,
        config_map,
    }
}

fn set_script<'a>(node: Node, keys: &'static [&'static str]) -> Proposal<'a> {
    let mut proposal = Proposal::default();
    let span = node.field(keys[0]).span.or(node.span);
    proposal.act(SUMMARY, span, move |editor| {
        editor.set(&node, keys, &json!(SCRIPT))
    });
    proposal
}

/// What looks like values for the argo-cd chart, however it is installed. A trial tells whether it is.
fn chart_values(analysis: &Analysis) -> Vec<Node> {
    let mut found = Vec::new();
    for file in analysis.sources().manifests_mentioning("configs:").iter() {
        let Some(top) = file.yaml().documents.first() else {
            continue;
        };
        // A chart that wraps it has its values under its name, or the usual alias.
        for values in [top, top.field("argo-cd"), top.field("argocd")] {
            let configs = values.field("configs");
            if ["cm", "params", "rbac"]
                .iter()
                .any(|key| configs.get(key).is_some())
            {
                found.push(values.clone());
            }
        }
    }
    found
}

pub(super) fn by_hand<'a>(obstacle: String) -> Proposal<'a> {
    Proposal::impossible(SUMMARY.to_owned(), Span::NONE, obstacle)
}
