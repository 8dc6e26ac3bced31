//! Gives an Application's CRDs an Application of their own.

use serde_json::json;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_render::catalog::{ChartQuery, CrdOptions, CrdSource};
use wavegraph_source::manifest::{Delivery, Object};
use wavegraph_source::{Node, Sources, path};

use super::annotations::{IGNORE_EXTRANEOUS, KEEP};
use super::new_application::NewApplication;
use super::relocation::{LocalSource, beside, local_source, relocate};
use super::values::set_value;
use crate::analysis::Analysis;
use crate::engines::argocd::model::{ApplicationSpec, Source};
use crate::fix::Proposal;

const TRACKED_BY_LABEL: &str = "this Argo CD tracks objects by a label that charts set on their CRDs too, so it \
    could prune them, and they cannot be annotated against that";

/// A chart that the catalog knows, as an Application uses it.
struct Chart<'a> {
    source: Source<'a>,
    repository: String,
    /// The key of its values, if it is a dependency of a chart here.
    prefix: Option<String>,
    options: CrdOptions,
}

/// How a source, or a dependency in a `Chart.yaml`, names a chart.
struct ChartReference<'n> {
    name: &'n Node,
    repository: &'n Node,
    version: &'n Node,
    /// The key of its values, if it is a dependency.
    prefix: Option<&'n str>,
}

pub(super) fn split<'a>(
    analysis: &'a Analysis,
    phase: PhaseIndex,
    new: NewApplication<'a>,
) -> Proposal<'a> {
    let crds: Vec<&Object> = analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.phase == phase)
        .map(|(_, placed)| &placed.object)
        .filter(|object| object.is_crd() && object.delivery != Delivery::RunTime)
        .collect();
    let are_local = crds
        .iter()
        .all(|crd| crd.cataloged.is_none() && analysis.sources().is_local(crd.span()));
    if !are_local {
        // A chart whose CRDs can be had alone is preferred.
        let known = known_charts(analysis, &new)
            .into_iter()
            .min_by_key(|chart| chart.options.source.is_err());
        return match known {
            Some(chart) => from_remote_chart(analysis.sources(), chart, &crds, &new),
            None => {
                new.by_hand("the catalog knows no source that holds these CRDs alone".to_owned())
            }
        };
    }
    let are_in_crd_directory = crds
        .iter()
        .all(|crd| crd.delivery == Delivery::CrdDirectory);
    if are_in_crd_directory && let Some(local) = local_source(analysis, &new.sources) {
        if crds.iter().any(|crd| new.is_tracked(crd)) {
            return new.by_hand(TRACKED_BY_LABEL.to_owned());
        }
        return from_local_chart(local.source, &new);
    }
    relocate(analysis, crds, new)
}

/// Those that the catalog knows of the origin's remote charts, and of its local chart's dependencies.
fn known_charts<'a>(analysis: &Analysis, new: &NewApplication<'a>) -> Vec<Chart<'a>> {
    let mut charts = Vec::new();
    for &source in &new.sources {
        let reference = ChartReference {
            name: source.chart(),
            repository: source.repo_url(),
            version: source.target_revision(),
            prefix: None,
        };
        charts.extend(look_up(analysis, new.origin, source, &reference));
    }
    // A directory without this file is no chart, and has no dependencies.
    if let Some(LocalSource { source, directory }) = local_source(analysis, &new.sources)
        && let Ok(file) = analysis
            .sources()
            .file(&path::child(&directory, "Chart.yaml"))
    {
        for document in &file.yaml().documents {
            for dependency in document.field("dependencies").items() {
                let name = dependency.field("name");
                let reference = ChartReference {
                    name,
                    repository: dependency.field("repository"),
                    version: dependency.field("version"),
                    prefix: dependency.field("alias").non_empty().or(name.non_empty()),
                };
                charts.extend(look_up(analysis, new.origin, source, &reference));
            }
        }
    }
    charts
}

fn look_up<'a>(
    analysis: &Analysis,
    application: &Object,
    source: Source<'a>,
    reference: &ChartReference<'_>,
) -> Option<Chart<'a>> {
    let inline = source.helm().values_object();
    let query = ChartQuery {
        name: reference.name.non_empty()?,
        repository: reference.repository.str(),
        version: &reference.version.text()?,
        release: application.name(),
        namespace: ApplicationSpec::of_object(application)
            .destination()
            .namespace()
            .str(),
        values: reference
            .prefix
            .map_or(inline, |prefix| inline.field(prefix)),
        span: reference.name.span,
    };
    Some(Chart {
        source,
        repository: reference
            .repository
            .str()
            .trim_start_matches("oci://")
            .to_owned(),
        prefix: reference.prefix.map(str::to_owned),
        options: analysis.context.catalog().crd_options(&query)?,
    })
}

/// The keys that lead to a chart's value from the top of the Application's values.
fn value_keys(prefix: Option<&str>, dotted: &str) -> Vec<String> {
    prefix
        .into_iter()
        .chain(dotted.split('.'))
        .map(str::to_owned)
        .collect()
}

/// The new Application reads the CRDs from where the catalog says, and the chart leaves them out.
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
    let name = new.origin.name();
    let span = source.node.span;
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
    for switch in &options.switches {
        let switch = value_keys(prefix.as_deref(), switch);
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
            let value = json!(flag.added_to(crd));
            let mut keys = value_keys(prefix.as_deref(), annotations);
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
fn from_local_chart<'a>(source: Source<'a>, new: &NewApplication<'a>) -> Proposal<'a> {
    let mut proposal = Proposal::default();
    new.add_to(
        &mut proposal,
        beside(
            source,
            &format!("{}/crds", source.path().str().trim_end_matches('/')),
        ),
    );
    skip_crd_directory(&mut proposal, source, new.origin.name());
    proposal
}

fn skip_crd_directory<'a>(proposal: &mut Proposal<'a>, source: Source<'a>, name: &str) {
    proposal.act(
        format!("set skipCrds in {name}"),
        source.node.span,
        move |editor| editor.set(source.node, &["helm", "skipCrds"], &json!(true)),
    );
}
