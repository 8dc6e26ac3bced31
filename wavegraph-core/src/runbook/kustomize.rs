//! The command line that builds a kustomization.

use rustc_hash::FxHashSet;
use wavegraph_render::kustomize;
use wavegraph_source::{Node, Sources, path};

use super::shell::{Shell, sh};

/// Prints the objects of the kustomization in `directory`.
pub(crate) fn build(sources: &Sources, directory: &str) -> Shell {
    let mut has_charts = false;
    let mut reads_outside = false;
    let mut pending = vec![directory.to_owned()];
    let mut seen = FxHashSet::default();
    while let Some(holder) = pending.pop() {
        let Some(settings) = read(sources, &holder).filter(|_| seen.insert(holder.clone())) else {
            continue;
        };
        has_charts |= ["helmCharts", "helmChartInflationGenerator"]
            .iter()
            .any(|key| !settings.field(key).is_null());
        reads_outside |= settings.at("helmGlobals.chartHome").str().starts_with("..");
        // A generator's file may have a key before it.
        let places = settings
            .strings_within()
            .into_iter()
            .filter_map(|text| path::join(&holder, text.rsplit('=').next()?));
        reads_outside |= places
            .into_iter()
            .any(|place| path::within(&holder, &place).is_none() && sources.is_file(&place));
        let parts = ["resources", "components", "bases"]
            .into_iter()
            .flat_map(|key| settings.field(key).strings());
        pending.extend(parts.filter_map(|part| path::join(&holder, part)));
    }
    // The Kustomize inside kubectl 1.34 cannot run Helm 4.
    let program = if has_charts {
        sh!("kustomize build --enable-helm")
    } else {
        sh!("kubectl kustomize")
    };
    program
        .with(reads_outside.then(|| sh!("--load-restrictor=LoadRestrictionsNone")))
        .with([Shell::path(directory)])
}

fn read(sources: &Sources, directory: &str) -> Option<Node> {
    sources
        .file(&kustomize::file_in(sources, directory)?)
        .ok()?
        .yaml()
        .single()
        .ok()
}
