//! The rendering that an analysis did, so that a benchmark can have the usual tools repeat it.

use crate::Platform;
use crate::engine::argocd;
use crate::render::{helm, kustomize};
use crate::source::{Node, Span, path};

/// One run of `helm template`.
#[derive(Clone, Debug)]
pub struct Release {
    /// The chart's directory.
    pub chart: String,
    /// The release's name.
    pub name: String,
    /// The release's namespace.
    pub namespace: String,
    /// The user's values, as JSON.
    pub values: String,
}

/// The releases that Argo CD Applications make of the repository's own charts.
pub fn releases(platform: &Platform) -> Vec<Release> {
    let analysis = &platform.analysis;
    let applications = analysis.engines.argocd.applications.iter();
    let all = applications
        .flat_map(|application| argocd::local_releases(&analysis.context, &application.object));
    let flattened = |release: helm::Release| {
        let helm::ChartSource::Local(chart) = release.chart else {
            return None;
        };
        let mut values = Node::mapping::<&str>([], Span::NONE);
        release.values.iter().for_each(|layer| values.merge(layer));
        Some(Release {
            chart,
            name: release.name,
            namespace: release.namespace,
            values: serde_json::to_string(&values).ok()?,
        })
    };
    all.filter_map(flattened).collect()
}

/// The paths of Flux Kustomizations that have a kustomization file, each once.
pub fn kustomizations(platform: &Platform) -> Vec<String> {
    let objects = platform
        .analysis
        .assembly
        .objects()
        .map(|(_, placed)| &placed.object);
    let units = objects.filter(|object| object.is("kustomize.toolkit.fluxcd.io", "Kustomization"));
    let mut paths: Vec<_> = units
        .filter_map(|unit| path::join("", unit.spec().field("path").str()))
        .collect();
    paths.retain(|directory| kustomize::file_in(platform.analysis.sources(), directory).is_some());
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// How many objects the analysis placed.
pub fn objects(platform: &Platform) -> usize {
    platform.analysis.assembly.objects().count()
}
