//! Installs a chart's CRDs from a Kustomization of their own, and leaves the chart where it is.

use serde_json::{Value as Json, json};
use wavegraph_graph::events::{Need, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Outcome, PhaseKind, ResourceKind};
use wavegraph_render::catalog::{ChartQuery, CrdOptions, CrdSource};
use wavegraph_render::helm::ChartSource;
use wavegraph_source::manifest::{Delivery, RESOURCE_POLICY};
use wavegraph_source::{Node, path};

use super::companion::{Companion, Copying};
use super::crd_installer::Installer;
use super::written::{add_dependency, is_its_own, span_of};
use super::{offer_once, parent_of, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::edit::to_yaml;
use crate::engines::flux::{Flux, Unit};
use crate::fix::requests::Request;
use crate::fix::{Proposal, Round};

/// Tries each chart whose CRDs the fault, or its loop, waits for.
pub(super) fn offer(round: &mut Round<'_, '_>, index: usize, fault: &Fault) -> bool {
    let (analysis, graph) = (round.analysis, round.analysis.graph());
    let needs = match fault
        .need_ids
        .first()
        .map(|&need| analysis.verdicts().status(need))
    {
        Some(NeedStatus::Blocked(found)) => &analysis.verdicts().cycles[found].needs,
        _ => &fault.need_ids,
    };
    let kinds = needs
        .iter()
        .map(|&id| graph.need(id))
        .filter(|need| graph.resource(need.resource).kind() == ResourceKind::Api);
    let providers = kinds.flat_map(|need| {
        graph
            .providers(need.resource)
            .into_iter()
            .filter(|&chart| !needs_it_running(analysis, need, chart))
    });
    let releases: Vec<&Unit> = providers
        .filter_map(|phase| unit_of(analysis, phase))
        .collect();
    releases
        .into_iter()
        .any(|release| offer_for(round, index, fault, release))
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
            round.refusals.push((
                request,
                "the catalog knows no source that holds its CRDs alone".to_owned(),
            ));
        }
        return false;
    };
    // For a need that is merely unordered, the split only prepares the `dependsOn` that mends it.
    let mended = (fault.outcome == Outcome::Blocked).then_some(index);
    match split.proposals() {
        Ok(proposals) => {
            let mending = |proposal| Proposal {
                faults: Vec::from_iter(mended),
                ..proposal
            };
            if proposals
                .into_iter()
                .any(|proposal| offer_once(round, mending(proposal)))
            {
                return true;
            }
        }
        Err(obstacle) => {
            let summary = format!(
                "install the CRDs of {} on their own, before it",
                release.name()
            );
            round.explain(Vec::from_iter(mended), summary, span_of(release), obstacle);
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
    let others = graph
        .needs()
        .iter()
        .filter(|other| other.object == need.object && other.phase == need.phase);
    let mut running = others.filter(|other| {
        matches!(
            graph.resource(other.resource).kind(),
            ResourceKind::Controller | ResourceKind::Webhook
        )
    });
    running.any(|other| {
        // A monitor that no controller has picked up yet holds nothing back.
        let is_refusal = graph.resource(other.resource).kind() == ResourceKind::Webhook;
        let matters = is_refusal
            || other
                .object
                .is_some_and(|id| analysis.assembly.object(id).placing.awaited);
        matters && graph.providers(other.resource).contains(&chart)
    })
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
        chart.values.iter().for_each(|layer| values.merge(layer));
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
            let companions = Copying::IN_TURN
                .map(|copying| Companion::of(self.analysis, owner, "crds", is_inherited, copying));
            let [as_written, as_patched] = companions;
            for companion in std::iter::once(as_written?).chain(as_patched) {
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
        add_dependency(&mut proposal, owner, &companion.name, &owner.namespace);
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

    fn switch_off(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        let settings: Vec<(String, Json)> = match self.options.switches.as_slice() {
            [] if self.options.in_crd_directory => ["install.crds", "upgrade.crds"]
                .map(|key| (key.to_owned(), json!("Skip")))
                .into(),
            [] => return Err("the chart has no value that leaves its CRDs out"),
            switches => switches
                .iter()
                .map(|switch| (format!("values.{switch}"), json!(false)))
                .collect(),
        };
        for (dotted, value) in settings {
            if !is_its_own(self.analysis, self.release, &dotted) {
                return Err("a patch sets how CRDs are installed for several releases at once");
            }
            let release = self.release;
            proposal.act(
                format!("set {dotted} to {value} in {}", release.name()),
                span_of(release),
                move |editor| {
                    editor.set(
                        &release.object.node,
                        &std::iter::once("spec")
                            .chain(dotted.split('.'))
                            .collect::<Vec<_>>(),
                        &value,
                    )
                },
            );
        }
        Ok(())
    }

    /// An upgrade deletes the templated CRDs that the chart no longer renders.
    fn protect(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        let objects = self
            .release
            .objects
            .iter()
            .map(|&id| &self.analysis.assembly.object(id).object);
        let templated: Vec<_> = objects
            .filter(|crd| crd.is_crd() && crd.delivery == Delivery::Applied)
            .collect();
        if self.is_fresh || templated.is_empty() {
            return Ok(());
        }
        if self.release.spec().field("suspend").is_true() {
            return Err("the release is suspended, so no protection would reach its CRDs");
        }
        if templated
            .iter()
            .all(|crd| crd.annotation(RESOURCE_POLICY).str() == "keep")
        {
            // A chart that keeps its CRDs by default has done so since it was installed.
            let settings = [&self.options.keep, &self.options.annotations]
                .into_iter()
                .flatten();
            let given = settings
                .map(|dotted| self.values.at(dotted))
                .filter(|value| !value.is_null());
            proposal.protected_at.extend(given.map(|value| value.span));
            return Ok(());
        }
        let (dotted, last, value) = match (&self.options.keep, &self.options.annotations) {
            (Some(keep), _) => (keep.clone(), None, json!(true)),
            (None, Some(annotations)) => {
                (annotations.clone(), Some(RESOURCE_POLICY), json!("keep"))
            }
            (None, None) => {
                return Err("the chart cannot be told to keep its CRDs, so Helm would delete them");
            }
        };
        let release = self.release;
        proposal.protect(
            format!("have Helm keep the CRDs of {}", release.name()),
            span_of(release),
            move |editor| {
                let keys: Vec<_> = ["spec", "values"]
                    .into_iter()
                    .chain(dotted.split('.'))
                    .chain(last)
                    .collect();
                editor.set(&release.object.node, &keys, &value)
            },
        );
        Ok(())
    }
}

fn never_prunes(after: &Analysis, name: &str) -> Result<(), String> {
    let mut units = after.engine::<Flux>().units.iter();
    if units.any(|unit| unit.name() == name && unit.spec().field("prune").is_true()) {
        return Err(format!(
            "a patch would make {name} prune, and a deleted CRD takes all its objects along"
        ));
    }
    Ok(())
}
