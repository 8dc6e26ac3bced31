//! The faults that the order rules share: a need whose provider is not enforced to come first.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use wavegraph_graph::events::{Need, NeedId, PhaseIndex, Provision};
use wavegraph_graph::verdicts::{Cycle, NeedStatus};
use wavegraph_graph::{Outcome, Resource, ResourceKind};

use super::Fault;
use super::remedy::Late;
use crate::analysis::Analysis;

/// How one rule speaks of its resources.
pub(super) struct Wording {
    pub(super) kinds: &'static [ResourceKind],
    /// What a provider does: "installs that CRD".
    pub(super) provides: &'static str,
    /// How to mend a phase that waits for itself.
    pub(super) help_inside: &'static str,
}

/// One fault for each phase and resource of the rule's kinds. Needs of objects that a chart may
/// leave out are the `omissions`; they have a rule of their own.
pub(super) fn faults(analysis: &Analysis, wording: &Wording, omissions: bool) -> Vec<Fault> {
    let graph = analysis.graph();
    let mut grouped: IndexMap<_, Vec<(Outcome, NeedId)>, FxBuildHasher> = IndexMap::default();
    for id in graph.need_ids() {
        let need = graph.need(id);
        let resource = graph.resource(need.resource);
        if !wording.kinds.contains(&resource.kind()) {
            continue;
        }
        let Some(outcome) = analysis.waits().outcome(id) else {
            continue;
        };
        let is_optional = need
            .object
            .is_some_and(|object| analysis.assembly.object(object).object.is_optional());
        // A missed webhook is silent too, but leaves nothing out.
        let is_dropped = outcome == Outcome::Silent && resource.kind() != ResourceKind::Webhook;
        let is_omission = is_optional || is_dropped;
        if is_omission == omissions {
            grouped
                .entry((need.phase, reported_resource(analysis, id)))
                .or_default()
                .push((outcome, id));
        }
    }
    let fault = |mut needs: Vec<(Outcome, NeedId)>| {
        needs.sort_unstable();
        Fault {
            need_ids: needs.iter().map(|&(_, id)| id).collect(),
            ..describe(analysis, wording, needs[0].0, needs[0].1)
        }
    };
    grouped.into_values().map(fault).collect()
}

/// The resource that a finding names: the need's own, or that of the need which it stands for.
fn reported_resource(analysis: &Analysis, id: NeedId) -> &Resource {
    let id = analysis.assembly.original_need(id);
    analysis
        .graph()
        .resource(analysis.graph().need(id).resource)
}

fn describe(analysis: &Analysis, wording: &Wording, outcome: Outcome, id: NeedId) -> Fault {
    let graph = analysis.graph();
    let need = graph.need(id);
    let (name, resource) = (
        analysis.spoken_name(need.phase),
        graph.resource(need.resource),
    );
    let what = match resource {
        Resource::Api { kind, .. } => kind.to_string(),
        Resource::Webhook { service, .. } => format!("the webhook {service}"),
        _ => resource.to_string(),
    };
    let reported = reported_resource(analysis, id);
    let what = match analysis.assembly.stands_for.get(&id) {
        Some(stands_for) if stands_for.is_its_maker => reported.to_string(),
        Some(_) => format!("{reported}, and so {what}"),
        None => what,
    };
    let mut fault = Fault::new(outcome, need.phase, "", need.span)
        .need(reported)
        .label(use_label(analysis, need));
    fault.providers = graph.listed_providers(need.resource);
    let found = match analysis.verdicts().status(id) {
        NeedStatus::Blocked(found) => Some(&analysis.verdicts().cycles[found]),
        _ => None,
    };
    let on_loop = |given: &&Provision| {
        found.is_some_and(|found| graph.phase_of(given.event) == found.hops[0].to)
    };
    let provisions = graph.provisions(need.resource);
    let blocked_by = found.and_then(|_| provisions.iter().find(on_loop));
    let Some(given) = blocked_by.or(provisions.first()) else {
        fault.message = format!("{name} needs {resource}, which nothing provides");
        return fault
            .note("the config says `complete: true`, so nothing outside supplies it")
            .help("add it to the repository, or list it under `present` in wavegraph.yaml");
    };
    let provider = graph.phase_of(given.event);
    let other = analysis.spoken_name(provider);
    let is_inside = provider == need.phase;
    let from = as_own_child(analysis, provider, need.phase).unwrap_or_else(|| other.clone());
    fault.message = match found {
        Some(_) if is_inside => {
            format!("{name} needs {what} before the step of its own that provides it")
        }
        Some(found) => format!(
            "{name} needs {what} from {from}, {}",
            why_never(analysis, found, provider)
        ),
        None if outcome == Outcome::Silent => {
            format!("{name} goes on without {what} if it comes before {from}")
        }
        None if is_inside => {
            format!("{name} needs {what}, and does not wait for its own objects to provide it")
        }
        None => format!("{name} needs {what} from {from}, and nothing makes it wait"),
    };
    let provided_at = if analysis.is_at_hand(given.span) {
        given.span
    } else {
        graph.phase(provider).span
    };
    fault = fault.related(
        provided_at,
        format!(
            "{other} {}{}",
            wording.provides,
            wave_of(analysis, provider, need, given)
        ),
    );
    if let Some(found) = found {
        fault.cycle.clone_from(&found.hops);
    } else {
        fault = fault.note(need.retry_policy.to_string());
    }
    let objects = [need.object, given.object]
        .into_iter()
        .flatten()
        .map(|id| &analysis.assembly.object(id).object);
    if let Some(chart) = objects
        .filter(|object| object.assumed)
        .find_map(|object| object.cataloged.as_ref())
    {
        fault = fault.note(format!(
            "assumed from the nearest version of {chart} that the catalog has checked"
        ));
    }
    if let Some(explanation) = analysis.assembly.explanations.get(&id) {
        fault.message.clone_from(&explanation.message);
        return fault.help(&explanation.help);
    }
    let late = Late {
        id,
        need,
        given,
        outcome,
        cycle: found,
    };
    fault.help(late.remedy(analysis, wording.help_inside))
}

/// "its HelmRelease", if `user` creates `provider` under its own name.
fn as_own_child(analysis: &Analysis, provider: PhaseIndex, user: PhaseIndex) -> Option<String> {
    let child = analysis.graph().phase(provider);
    let is_namesake = child.parent == Some(user) && child.name == analysis.name(user);
    is_namesake.then(|| format!("its {}", child.kind))
}

fn why_never(analysis: &Analysis, found: &Cycle, provider: PhaseIndex) -> &'static str {
    if analysis
        .graph()
        .lineage(provider)
        .any(|ancestor| ancestor == found.phase)
    {
        "which it has yet to create"
    } else {
        "which in turn waits for it"
    }
}

fn use_label(analysis: &Analysis, need: &Need) -> String {
    let step = need.object.map(|object| {
        &analysis
            .assembly
            .step(analysis.assembly.object(object).step)
            .rules
            .label
    });
    match (need.user.as_str(), step.filter(|label| !label.is_empty())) {
        ("", _) => "needed here".into(),
        (user, Some(label)) => format!("needed by {user}, in {label}"),
        (user, None) => format!("needed by {user}"),
    }
}

/// When the provider acts, in the terms that set it apart from the consumer.
fn wave_of(analysis: &Analysis, provider: PhaseIndex, need: &Need, given: &Provision) -> String {
    let step = given.object.map(|object| {
        &analysis
            .assembly
            .step(analysis.assembly.object(object).step)
            .rules
            .label
    });
    match (
        step.filter(|label| !label.is_empty() && provider == need.phase),
        analysis.graph().phase(provider).wave,
    ) {
        (Some(label), _) => format!(", in {label}"),
        (None, Some(wave)) if provider != need.phase => format!(", in wave {wave}"),
        _ => String::new(),
    }
}
