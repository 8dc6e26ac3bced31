//! Installs a chart's CRDs from a Kustomization of their own, and leaves the chart where it is.

mod installer;
mod release;

use installer::Installer;
use serde_json::{Value as Json, json};
use wavegraph_graph::events::{Need, PhaseIndex};
use wavegraph_graph::{Outcome, PhaseKind, ResourceKind};
use wavegraph_render::catalog::{ChartQuery, CrdOptions, CrdSource};
use wavegraph_render::helm::ChartSource;
use wavegraph_source::{Node, path};

use super::companion::{Companion, Copying};
use super::written::{add_dependency, is_its_own, span_of};
use super::{needs_on_cycle, parent_of, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::edit::to_yaml;
use crate::engines::flux::{Flux, Unit};
use crate::fix::requests::Request;
use crate::fix::{Proposal, Round};

/// Tries each chart whose CRDs the fault, or its cycle, waits for.
pub(super) fn offer(round: &mut Round<'_, '_>, index: usize, fault: &Fault) -> bool {
    let analysis = round.analysis;
    let graph = analysis.graph();
    for &id in needs_on_cycle(analysis, fault).unwrap_or(&fault.need_ids) {
        let need = graph.need(id);
        if graph.resource(need.resource).kind() != ResourceKind::Api {
            continue;
        }
        for provider in graph.providers(need.resource) {
            if !needs_it_running(analysis, need, provider)
                && let Some(release) = unit_of(analysis, provider)
                && offer_for(round, index, fault, release)
            {
                return true;
            }
        }
    }
    false
}

fn offer_for<'a>(
    round: &mut Round<'a, '_>,
    index: usize,
    fault: &Fault,
    release: &'a Unit,
) -> bool {
    // A chart of CRDs alone has nothing to split.
    if release
        .objects
        .iter()
        .all(|&id| round.analysis.assembly.object(id).object.is_crd())
    {
        return false;
    }
    let is_asked = round.options.split_crds && release.kind == PhaseKind::HelmRelease;
    let request = Request::SplitCrds(release.name().to_owned());
    let Some(split) = Split::of(round.analysis, release, round.options.fresh) else {
        if is_asked {
            let reason = "the catalog knows no source that holds its CRDs alone";
            round.refusals.push((request, reason.to_owned()));
        }
        return false;
    };
    // For a need that is merely unordered, the split only prepares the `dependsOn` that fixes it.
    let fixed = match fault.outcome {
        Outcome::Blocked => vec![index],
        _ => Vec::new(),
    };
    match split.proposals() {
        Ok(proposals) => {
            for mut proposal in proposals {
                proposal.faults.clone_from(&fixed);
                if round.offer_once(proposal) {
                    return true;
                }
            }
        }
        Err(obstacle) => {
            let summary = format!(
                "install the CRDs of {} on their own, before it",
                release.name()
            );
            round.explain(fixed, summary, span_of(release), obstacle);
        }
    }
    if is_asked {
        round.refusals.push((request, round.last_obstacle.clone()));
    }
    false
}

/// The CRDs alone are no use to an object that also needs the chart's controller or webhook.
fn needs_it_running(analysis: &Analysis, need: &Need, chart: PhaseIndex) -> bool {
    let graph = analysis.graph();
    for other in analysis
        .needs_of(need.phase)
        .iter()
        .map(|&id| graph.need(id))
    {
        if other.object != need.object {
            continue;
        }
        let holds_it_back = match graph.resource(other.resource).kind() {
            ResourceKind::Webhook => true,
            // An object that no controller has picked up yet holds nothing back, unless it is awaited.
            ResourceKind::Controller => other
                .object
                .is_some_and(|id| analysis.assembly.object(id).placing.awaited),
            _ => false,
        };
        if holds_it_back && graph.providers(other.resource).contains(&chart) {
            return true;
        }
    }
    false
}

/// The settings that say how a Kustomization reaches its source and its cluster.
fn is_inherited(key: &str) -> bool {
    matches!(
        key,
        "interval"
            | "retryInterval"
            | "timeout"
            | "sourceRef"
            | "serviceAccountName"
            | "kubeConfig"
    )
}

struct Split<'a> {
    analysis: &'a Analysis,
    release: &'a Unit,
    /// The user's values, merged.
    values: Node,
    /// No cluster runs the release yet, so no CRD has to be kept or taken over.
    is_fresh: bool,
    options: CrdOptions,
}

impl<'a> Split<'a> {
    /// `None` unless the catalog knows the chart.
    fn of(analysis: &'a Analysis, release: &'a Unit, is_fresh: bool) -> Option<Split<'a>> {
        let chart = release.release.as_ref()?;
        let ChartSource::Remote {
            repository,
            name,
            version,
        } = &chart.chart
        else {
            return None;
        };
        let mut values = Node::default();
        for layer in &chart.values {
            values.merge(layer);
        }
        let query = ChartQuery {
            name,
            repository,
            version,
            release: &chart.name,
            namespace: &chart.namespace,
            values: &values,
            span: chart.span,
        };
        let options = analysis.context.catalog().crd_options(&query)?;
        Some(Split {
            analysis,
            release,
            values,
            is_fresh,
            options,
        })
    }

    /// The ways to make the split, to be tried in turn.
    fn proposals(&self) -> Result<Vec<Proposal<'a>>, String> {
        let crds = self.options.source.as_ref()?;
        let owner = parent_of(self.analysis, self.release)
            .filter(|owner| is_its_own(self.analysis, owner, "dependsOn"));
        let owner = owner.ok_or(
            "the Kustomization that applies the release cannot be given a dependsOn of its own",
        )?;
        let installation = self
            .analysis
            .engine::<Flux>()
            .installation(&self.analysis.context, self.release.cluster);
        if matches!(crds, CrdSource::Chart { .. })
            && !self.is_fresh
            && !installation.adopts_objects()
        {
            return Err(
                "before Flux 2.4, a new release cannot take over CRDs that exist already"
                    .to_owned(),
            );
        }
        let installer = Installer::of(self.analysis, self.release, owner)?;
        let mut proposals = Vec::new();
        for home in installer.homes() {
            let documents = installer.documents(crds, home)?;
            for copying in Copying::IN_TURN {
                let companion =
                    match Companion::of(self.analysis, owner, "crds", is_inherited, copying) {
                        Ok(companion) => companion,
                        // The copy as written has succeeded, and is still worth a trial.
                        Err(_) if copying == Copying::AsPatched => continue,
                        Err(obstacle) => return Err(obstacle.to_owned()),
                    };
                proposals.push(self.proposal(
                    owner,
                    companion,
                    &documents,
                    installer.namespace(home),
                )?);
            }
        }
        let caution = match crds {
            CrdSource::Chart { name, version } => {
                format!("the chart's repository serves {name} {version}")
            }
            CrdSource::Git { url, .. } => format!("the cluster can reach {url}"),
        };
        for proposal in &mut proposals {
            proposal.notes.push(format!(
                "Before you merge, make sure that {caution}: {} will wait for it.",
                owner.name()
            ));
        }
        Ok(proposals)
    }

    fn proposal(
        &self,
        owner: &'a Unit,
        mut companion: Companion<'a>,
        documents: &[Json],
        namespace: &str,
    ) -> Result<Proposal<'a>, &'static str> {
        let release = self.release.name();
        let mut proposal = Proposal::default();
        companion.document["spec"]["wait"] = json!(true);
        // Deleting a CRD deletes every object of its kind.
        companion.document["spec"]["prune"] = json!(false);
        let name = companion.name.clone();
        proposal.require(move |after| never_prunes(after, &name));
        let summary = format!(
            "add the Kustomization {}, which installs the CRDs of {release}",
            companion.name
        );
        companion.add_to(&mut proposal, summary, &["crds.yaml".to_owned()]);
        let file = path::child(&companion.directory, "crds.yaml");
        let text = documents
            .iter()
            .map(to_yaml)
            .collect::<Vec<_>>()
            .join("---\n");
        proposal.act(
            format!("write {file}, with its objects in {namespace}"),
            span_of(owner),
            move |editor| editor.create(&file, text.clone()),
        );
        add_dependency(
            &mut proposal,
            self.analysis,
            owner,
            &companion.name,
            &owner.namespace,
        );
        self.switch_off(&mut proposal)?;
        self.protect(&mut proposal)?;
        proposal
            .honours
            .push(Request::SplitCrds(release.to_owned()));
        proposal.notes.push(format!(
            "From now on, upgrade the CRDs in {} together with {release}.",
            companion.directory
        ));
        Ok(proposal)
    }
}

fn never_prunes(after: &Analysis, name: &str) -> Result<(), String> {
    let mut units = after.engine::<Flux>().units.called(name);
    if units.any(|unit| unit.kustomization().prunes()) {
        return Err(format!(
            "a patch would make {name} prune, and a deleted CRD takes all its objects along"
        ));
    }
    Ok(())
}
