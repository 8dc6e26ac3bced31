//! Gives an Application's CRDs an Application of their own.

use serde_json::{Value as Json, json};

use super::annotations::{SYNC_OPTIONS, has_sync_option, with_sync_option};
use super::offshoot::NewApplication;
use super::relocation::{KEEP, beside, home, relocate};
use super::values::set_value;
use crate::catalog::{ChartQuery, CrdOptions, CrdSource};
use crate::check::Analysis;
use crate::fix::Proposal;
use crate::graph::PhaseId;
use crate::manifest::{Delivery, Object};
use crate::source::{Node, Sources, path};

/// A chart that the catalog knows, as an Application uses it.
struct Chart<'a> {
    source: &'a Node,
    repository: String,
    /// The key of its values, if it is a dependency of a chart here.
    prefix: Option<String>,
    options: CrdOptions,
}

pub(super) fn split<'a>(analysis: &'a Analysis, phase: PhaseId, new: NewApplication<'a>) -> Proposal<'a> {
    let own = analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.phase == phase)
        .map(|(_, placed)| &placed.object);
    let crds: Vec<&Object> =
        own.filter(|object| object.is_crd() && object.delivery != Delivery::RunTime).collect();
    let is_local = |crd: &&Object| crd.cataloged.is_none() && analysis.sources().is_local(crd.span());
    if !crds.iter().all(is_local) {
        return match charts(analysis, new.origin, new.sources).find(|chart| chart.options.source.is_some()) {
            Some(chart) => from_remote_chart(analysis.sources(), chart, &crds, &new),
            None => new.by_hand("the catalog knows no source that holds these CRDs alone".to_owned()),
        };
    }
    match home(analysis, new.sources)
        .filter(|_| crds.iter().all(|crd| crd.delivery == Delivery::CrdDirectory))
    {
        Some((source, _)) => from_local_chart(source, &new),
        None => relocate(analysis, crds, new),
    }
}

/// The Application's remote charts, and the dependencies of its local ones.
fn charts<'a>(
    analysis: &'a Analysis,
    application: &'a Object,
    sources: &'a [Node],
) -> impl Iterator<Item = Chart<'a>> {
    let chart = move |source: &'a Node, [name, repository, version]: [&Node; 3], prefix: Option<&str>| {
        let inline = source.at("helm.valuesObject");
        let query = ChartQuery {
            name: name.filled()?,
            repository: repository.str(),
            version: &version.text()?,
            release: application.name(),
            namespace: application.spec().at("destination.namespace").str(),
            values: prefix.map_or(inline, |prefix| inline.field(prefix)),
            span: name.span,
        };
        let options = analysis.context.catalog().crd_options(&query)?;
        let repository = repository.str().trim_start_matches("oci://").to_owned();
        Some(Chart { source, repository, prefix: prefix.map(str::to_owned), options })
    };
    let remote = sources.iter().filter_map(move |source| {
        chart(source, ["chart", "repoURL", "targetRevision"].map(|key| source.field(key)), None)
    });
    let wrapped = home(analysis, sources).into_iter().flat_map(move |(source, directory)| {
        let file = analysis.sources().file(&path::child(&directory, "Chart.yaml")).ok();
        let documents = file.iter().flat_map(|file| &file.yaml().documents);
        let dependencies = documents.flat_map(|document| document.field("dependencies").items());
        let wrapped = dependencies.filter_map(|dependency| {
            let key = dependency.field("alias").filled().or(dependency.field("name").filled());
            chart(source, ["name", "repository", "version"].map(|key| dependency.field(key)), key)
        });
        wrapped.collect::<Vec<_>>()
    });
    remote.chain(wrapped)
}

fn from_remote_chart<'a>(
    sources: &'a Sources,
    chart: Chart<'a>,
    crds: &[&Object],
    new: &NewApplication<'a>,
) -> Proposal<'a> {
    let Chart { source, repository, prefix, options } = chart;
    let (name, span) = (new.origin.name(), source.span);
    let keys =
        |dotted: &str| prefix.iter().cloned().chain(dotted.split('.').map(str::to_owned)).collect::<Vec<_>>();
    let mut proposal = Proposal::default();
    new.add_to(
        &mut proposal,
        match &options.source {
            Some(CrdSource::Chart { name, version }) => {
                json!({"repoURL": repository, "chart": name, "targetRevision": version})
            }
            Some(CrdSource::Git { url, path, revision }) => {
                json!({"repoURL": url, "targetRevision": revision, "path": path})
            }
            None => Json::Null,
        },
    );
    proposal.notes.push(format!("From now on, upgrade {} together with {name}.", new.name));
    for switch in options.switches.iter().map(|switch| keys(switch)) {
        let summary = format!("set {} to false in {name}", switch.join("."));
        proposal.act(summary, span, move |editor| set_value(editor, sources, source, &switch, &json!(false)));
    }
    if options.switches.is_empty() {
        if !options.in_crd_directory {
            return new.by_hand("no value of the chart leaves its CRDs out".to_owned());
        }
        skip_crd_directory(&mut proposal, source, name);
    }
    match (crds.iter().find(|crd| !has_sync_option(crd, KEEP)), &options.annotations) {
        (Some(crd), Some(annotations)) if new.origin_prunes() => {
            let (mut keys, value) = (keys(annotations), json!(with_sync_option(crd, KEEP)));
            keys.push(SYNC_OPTIONS.to_owned());
            let summary = format!("give the CRDs of {name} the option {KEEP}");
            proposal.protect(summary, span, move |editor| set_value(editor, sources, source, &keys, &value));
        }
        (Some(_), _) => stop_pruning(&mut proposal, new),
        (None, _) => {}
    }
    proposal
}

/// The new Application reads the chart's `crds/` as a plain directory.
fn from_local_chart<'a>(source: &'a Node, new: &NewApplication<'a>) -> Proposal<'a> {
    let mut proposal = Proposal::default();
    new.add_to(
        &mut proposal,
        beside(source, &format!("{}/crds", source.field("path").str().trim_end_matches('/'))),
    );
    skip_crd_directory(&mut proposal, source, new.origin.name());
    stop_pruning(&mut proposal, new);
    proposal
}

fn skip_crd_directory<'a>(proposal: &mut Proposal<'a>, source: &'a Node, name: &str) {
    proposal.act(format!("set skipCrds in {name}"), source.span, move |editor| {
        editor.set(source, &["helm", "skipCrds"], &json!(true))
    });
}

/// Protects CRDs that cannot be annotated.
fn stop_pruning<'a>(proposal: &mut Proposal<'a>, new: &NewApplication<'a>) {
    if new.origin_prunes() {
        let prune = new.origin.spec().at("syncPolicy.automated.prune");
        let summary =
            format!("stop {} from pruning, until {} has taken over its CRDs", new.origin.name(), new.name);
        proposal.protect(summary, prune.span, move |editor| editor.replace(prune, &json!(false)));
    }
}
