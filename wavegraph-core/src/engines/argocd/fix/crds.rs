//! Gives an Application's CRDs an Application of their own.

use serde_json::json;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_render::catalog::{ChartQuery, CrdOptions, CrdSource};
use wavegraph_source::manifest::{Delivery, Object};
use wavegraph_source::{Node, Sources, path};

use super::annotations::{IGNORE_EXTRANEOUS, KEEP};
use super::offshoot::NewApplication;
use super::relocation::{beside, home, relocate};
use super::values::set_value;
use crate::analysis::Analysis;
use crate::fix::Proposal;

const TRACKED_BY_LABEL: &str = "this Argo CD tracks objects by a label that charts set on their CRDs too, so it \
    could prune them, and they cannot be annotated against that";

/// A chart that the catalog knows, as an Application uses it.
struct Chart<'a> {
    source: &'a Node,
    repository: String,
    /// The key of its values, if it is a dependency of a chart here.
    prefix: Option<String>,
    options: CrdOptions,
}

pub(super) fn split<'a>(
    analysis: &'a Analysis,
    phase: PhaseIndex,
    new: NewApplication<'a>,
) -> Proposal<'a> {
    let own = analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.phase == phase)
        .map(|(_, placed)| &placed.object);
    let crds: Vec<&Object> = own
        .filter(|object| object.is_crd() && object.delivery != Delivery::RunTime)
        .collect();
    let is_local =
        |crd: &&Object| crd.cataloged.is_none() && analysis.sources().is_local(crd.span());
    if !crds.iter().all(is_local) {
        let known = charts(analysis, new.origin, new.sources)
            .min_by_key(|chart| chart.options.source.is_err());
        return match known {
            Some(chart) => from_remote_chart(analysis.sources(), chart, &crds, &new),
            None => {
                new.by_hand("the catalog knows no source that holds these CRDs alone".to_owned())
            }
        };
    }
    match home(analysis, new.sources).filter(|_| {
        crds.iter()
            .all(|crd| crd.delivery == Delivery::CrdDirectory)
    }) {
        Some(_) if crds.iter().any(|crd| new.is_tracked(crd)) => {
            new.by_hand(TRACKED_BY_LABEL.to_owned())
        }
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
    let chart =
        move |source: &'a Node, [name, repository, version]: [&Node; 3], prefix: Option<&str>| {
            let inline = source.at("helm.valuesObject");
            let query = ChartQuery {
                name: name.non_empty()?,
                repository: repository.str(),
                version: &version.text()?,
                release: application.name(),
                namespace: application.spec().at("destination.namespace").str(),
                values: prefix.map_or(inline, |prefix| inline.field(prefix)),
                span: name.span,
            };
            let options = analysis.context.catalog().crd_options(&query)?;
            let repository = repository.str().trim_start_matches("oci://").to_owned();
            Some(Chart {
                source,
                repository,
                prefix: prefix.map(str::to_owned),
                options,
            })
        };
    let remote = sources.iter().filter_map(move |source| {
        chart(
            source,
            ["chart", "repoURL", "targetRevision"].map(|key| source.field(key)),
            None,
        )
    });
    let wrapped = home(analysis, sources)
        .into_iter()
        .flat_map(move |(source, directory)| {
            let file = analysis
                .sources()
                .file(&path::child(&directory, "Chart.yaml"))
                .ok();
            let documents = file.iter().flat_map(|file| &file.yaml().documents);
            let dependencies =
                documents.flat_map(|document| document.field("dependencies").items());
            let wrapped = dependencies.filter_map(|dependency| {
                let key = dependency
                    .field("alias")
                    .non_empty()
                    .or(dependency.field("name").non_empty());
                chart(
                    source,
                    ["name", "repository", "version"].map(|key| dependency.field(key)),
                    key,
                )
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
    let Chart {
        source,
        repository,
        prefix,
        options,
    } = chart;
    let (name, span) = (new.origin.name(), source.span);
    let keys = |dotted: &str| {
        prefix
            .iter()
            .cloned()
            .chain(dotted.split('.').map(str::to_owned))
            .collect::<Vec<_>>()
    };
    let mut proposal = Proposal::default();
    let crd_source = match &options.source {
        Ok(CrdSource::Chart { name, version }) => {
            proposal.notes.push(format!(
                "Before you merge, make sure that the chart's repository serves {name} {version}."
            ));
            json!({"repoURL": repository, "chart": name, "targetRevision": version})
        }
        Ok(CrdSource::Git {
            url,
            path,
            revision,
        }) => {
            proposal.notes.push(format!(
                "Before you merge, make sure that Argo CD can reach {url}."
            ));
            json!({"repoURL": url, "targetRevision": revision, "path": path})
        }
        Err(reason) => return new.by_hand(reason.clone()),
    };
    new.add_to(&mut proposal, crd_source);
    proposal.notes.push(format!(
        "From now on, upgrade {} together with {name}.",
        new.name
    ));
    for switch in options.switches.iter().map(|switch| keys(switch)) {
        let summary = format!("set {} to false in {name}", switch.join("."));
        proposal.act(summary, span, move |editor| {
            set_value(editor, sources, source, &switch, &json!(false))
        });
    }
    if options.switches.is_empty() {
        if !options.in_crd_directory {
            return new.by_hand("no value of the chart leaves its CRDs out".to_owned());
        }
        skip_crd_directory(&mut proposal, source, name);
    }
    let Some(crd) = crds.iter().find(|crd| new.is_tracked(crd)) else {
        return proposal;
    };
    let Some(annotations) = &options.annotations else {
        return new.by_hand(TRACKED_BY_LABEL.to_owned());
    };
    for flag in [KEEP, IGNORE_EXTRANEOUS] {
        if flag.is_on(crd) {
            proposal
                .protected_at
                .push(crd.annotation(flag.annotation).span);
        } else {
            let (mut keys, value) = (keys(annotations), json!(flag.added_to(crd)));
            keys.push(flag.annotation.to_owned());
            let summary = format!("give the CRDs of {name} the option {}", flag.entry);
            proposal.protect(summary, span, move |editor| {
                set_value(editor, sources, source, &keys, &value)
            });
        }
    }
    proposal
}

/// The new Application reads the chart's `crds/` as a plain directory.
fn from_local_chart<'a>(source: &'a Node, new: &NewApplication<'a>) -> Proposal<'a> {
    let mut proposal = Proposal::default();
    new.add_to(
        &mut proposal,
        beside(
            source,
            &format!("{}/crds", source.field("path").str().trim_end_matches('/')),
        ),
    );
    skip_crd_directory(&mut proposal, source, new.origin.name());
    proposal
}

fn skip_crd_directory<'a>(proposal: &mut Proposal<'a>, source: &'a Node, name: &str) {
    proposal.act(
        format!("set skipCrds in {name}"),
        source.span,
        move |editor| editor.set(source, &["helm", "skipCrds"], &json!(true)),
    );
}
