//! Installs a chart's CRDs from a Kustomization of their own, and leaves the chart where it is.

use serde_json::{Value as Json, json};

use super::companion::Companion;
use super::written::{add_dependency, is_its_own, span_of};
use super::{offer_once, parent_of, unit_of};
use crate::catalog::{ChartQuery, CrdOptions, CrdSource};
use crate::check::{Analysis, Fault};
use crate::edit::to_yaml;
use crate::engine::flux::Unit;
use crate::fix::{Proposal, Round};
use crate::graph::{Need, PhaseId, ResourceKind, Standing};
use crate::manifest::Delivery;
use crate::render::helm::ChartSource;
use crate::source::{Node, path};

const KEEP_POLICY: &str = "helm.sh/resource-policy";

/// Tries each chart whose CRDs the fault, or its loop, waits for.
pub(super) fn offer(round: &mut Round<'_>, index: usize, fault: &Fault) -> bool {
    let (analysis, graph) = (round.analysis, round.analysis.graph());
    let needs = match fault.need_ids.first().map(|&need| analysis.verdicts.standing(need)) {
        Some(Standing::Blocked(found)) => &analysis.verdicts.loops[found].needs,
        _ => &fault.need_ids,
    };
    let kinds = needs
        .iter()
        .map(|&id| graph.need(id))
        .filter(|need| graph.resource(need.resource).kind == ResourceKind::Api);
    let providers = kinds.flat_map(|need| {
        graph.providers(need.resource).into_iter().filter(|&chart| !needs_it_running(analysis, need, chart))
    });
    let releases = providers.filter_map(|phase| unit_of(analysis, phase));
    let is_fresh = round.options.fresh;
    releases.filter_map(|release| Split::of(analysis, release, is_fresh)).any(|split| {
        match split.proposal(index) {
            Ok(proposal) => offer_once(round, proposal),
            Err(obstacle) => {
                let summary = format!("install the CRDs of {} on their own, before it", split.release.name());
                round.explain(vec![index], summary, span_of(split.release), obstacle.to_owned());
                false
            }
        }
    })
}

/// The CRDs alone are no use to an object that also needs the chart's controller or webhook.
fn needs_it_running(analysis: &Analysis, need: &Need, chart: PhaseId) -> bool {
    let graph = analysis.graph();
    let others =
        graph.needs().iter().filter(|other| other.object == need.object && other.phase == need.phase);
    let mut running = others.filter(|other| {
        matches!(graph.resource(other.resource).kind, ResourceKind::Controller | ResourceKind::Webhook)
    });
    running.any(|other| {
        // A monitor that no controller has picked up yet holds nothing back.
        let is_refusal = graph.resource(other.resource).kind == ResourceKind::Webhook;
        let matters =
            is_refusal || other.object.is_some_and(|id| analysis.assembly.object(id).placing.awaited);
        matters && graph.providers(other.resource).contains(&chart)
    })
}

struct Split<'a> {
    analysis: &'a Analysis,
    release: &'a Unit,
    repository: &'a str,
    is_fresh: bool,
    options: CrdOptions,
}

impl<'a> Split<'a> {
    /// `None` unless the catalog knows the chart, and knows where its CRDs can be had alone.
    fn of(analysis: &'a Analysis, release: &'a Unit, is_fresh: bool) -> Option<Split<'a>> {
        let chart = release.release.as_ref()?;
        let ChartSource::Remote { repository, name, version } = &chart.chart else { return None };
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
        let options =
            analysis.context.catalog().crd_options(&query).filter(|options| options.source.is_some())?;
        Some(Split { analysis, release, repository, is_fresh, options })
    }

    fn proposal(&self, fault: usize) -> Result<Proposal<'a>, &'static str> {
        let owner = parent_of(self.analysis, self.release)
            .filter(|owner| is_its_own(self.analysis, owner, "dependsOn"));
        let owner = owner
            .ok_or("the Kustomization that applies the release cannot be given a dependsOn of its own")?;
        let mut proposal = Proposal::mending([fault]);
        let mut companion = Companion::of(self.analysis, owner, "crds")?;
        companion.document["spec"]["wait"] = json!(true);
        // Deleting a CRD deletes every object of its kind.
        companion.document["spec"]["prune"] = json!(false);
        let documents: Vec<_> = self.documents(owner).iter().map(to_yaml).collect();
        let file = path::child(&companion.directory, "crds.yaml");
        let summary = format!(
            "add the Kustomization {}, which installs the CRDs of {}",
            companion.name,
            self.release.name()
        );
        companion.add_to(&mut proposal, summary, &["crds.yaml".to_owned()]);
        proposal.act(format!("write {file}"), span_of(owner), move |editor| {
            editor.create(&file, documents.join("---\n"))
        });
        add_dependency(&mut proposal, owner, &companion.name, &owner.namespace);
        self.switch_off(&mut proposal)?;
        self.protect(&mut proposal)?;
        proposal.notes.push(format!(
            "From now on, upgrade the CRDs in {} together with {}.",
            companion.directory,
            self.release.name()
        ));
        Ok(proposal)
    }

    /// A source, and the object that installs the CRDs from it. Both live beside `owner`.
    fn documents(&self, owner: &Unit) -> Vec<Json> {
        let object = |api: &str, kind: &str, name: &str, spec: Json| json!({"apiVersion": api, "kind": kind, "metadata": {"name": name, "namespace": owner.namespace}, "spec": spec});
        let sources = "source.toolkit.fluxcd.io/v1";
        match &self.options.source {
            Some(CrdSource::Chart { name, version }) => {
                let mut repository = json!({"interval": "1h", "url": self.repository});
                if self.repository.starts_with("oci://") {
                    repository["type"] = json!("oci");
                }
                let chart = json!({"spec": {"chart": name, "version": version, "sourceRef": {"kind": "HelmRepository", "name": name}}});
                let api = self.release.object.api_version();
                vec![
                    object(sources, "HelmRepository", name, repository),
                    object(api, "HelmRelease", name, json!({"interval": "1h", "chart": chart})),
                ]
            }
            Some(CrdSource::Git { url, path, revision }) => {
                let name = &format!("{}-upstream-crds", self.release.name());
                let source = json!({"kind": "GitRepository", "name": name});
                let spec = json!({"interval": "1h", "path": format!("./{path}"), "prune": false, "wait": true, "sourceRef": source});
                let repository = json!({"interval": "1h", "url": url, "ref": {"tag": revision}});
                vec![
                    object(sources, "GitRepository", name, repository),
                    object(owner.object.api_version(), "Kustomization", name, spec),
                ]
            }
            None => Vec::new(),
        }
    }

    fn switch_off(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        let settings: Vec<(String, Json)> = match self.options.switches.as_slice() {
            [] if self.options.in_crd_directory => {
                ["install.crds", "upgrade.crds"].map(|key| (key.to_owned(), json!("Skip"))).into()
            }
            [] => return Err("the chart has no value that leaves its CRDs out"),
            switches => switches.iter().map(|switch| (format!("values.{switch}"), json!(false))).collect(),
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
                        &std::iter::once("spec").chain(dotted.split('.')).collect::<Vec<_>>(),
                        &value,
                    )
                },
            );
        }
        Ok(())
    }

    /// An upgrade deletes the templated CRDs that the chart no longer renders.
    fn protect(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        let mut objects = self.release.objects.iter().map(|&id| &self.analysis.assembly.object(id).object);
        if self.is_fresh
            || !objects.any(|crd| {
                crd.is_crd()
                    && crd.delivery == Delivery::Applied
                    && crd.annotation(KEEP_POLICY).str() != "keep"
            })
        {
            return Ok(());
        }
        let (dotted, last, value) = match (&self.options.keep, &self.options.annotations) {
            (Some(keep), _) => (keep.clone(), None, json!(true)),
            (None, Some(annotations)) => (annotations.clone(), Some(KEEP_POLICY), json!("keep")),
            (None, None) => {
                return Err("the chart cannot be told to keep its CRDs, so Helm would delete them");
            }
        };
        let release = self.release;
        proposal.protect(
            format!("have Helm keep the CRDs of {}", release.name()),
            span_of(release),
            move |editor| {
                let keys: Vec<_> =
                    ["spec", "values"].into_iter().chain(dotted.split('.')).chain(last).collect();
                editor.set(&release.object.node, &keys, &value)
            },
        );
        Ok(())
    }
}
