//! Which helmfiles count, which cluster each installs into, and whether it runs before the engine.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ClusterId, HOME_CLUSTER};
use wavegraph_source::{Node, Sources, path};

use super::state::State;
use crate::config::Root;
use crate::engines::flux::HELM_GROUP;
use crate::engines::{Assembly, Context};

/// The charts that install a GitOps engine.
const ENGINE_CHARTS: [&str; 5] = [
    "flux-operator",
    "flux-instance",
    "flux2",
    "flux2-sync",
    "argo-cd",
];

pub(super) struct Run {
    pub(super) state: State,
    pub(super) clusters: Vec<ClusterId>,
    /// The GitOps engine starts only after it.
    pub(super) starts_engine: bool,
}

fn is_helmfile(sources: &Sources, file: &str) -> bool {
    let has_list = |text: &str| {
        text.lines()
            .any(|line| line.starts_with("releases:") || line.starts_with("helmfiles:"))
    };
    matches!(path::extension(file), "yaml" | "yml" | "gotmpl")
        && sources.file(file).is_ok_and(|file| has_list(&file.text))
}

/// The helmfiles that a root names: itself, or those that helmfile would run in that directory.
pub(super) fn named_by(sources: &Sources, root: &Root) -> Vec<String> {
    let Some(named) = path::join("", &root.path) else {
        return Vec::new();
    };
    let in_directory = |directory: &str| {
        sources
            .list(directory)
            .iter()
            .map(|entry| path::child(directory, &entry.name))
            .collect::<Vec<_>>()
    };
    let nearby = [
        in_directory(&named),
        in_directory(&path::child(&named, "helmfile.d")),
    ]
    .concat();
    let candidates = nearby
        .into_iter()
        .filter(|file| is_called_helmfile(file))
        .chain([named]);
    candidates
        .filter(|file| is_helmfile(sources, file))
        .collect()
}

fn is_called_helmfile(file: &str) -> bool {
    [file, path::parent(file)]
        .iter()
        .any(|part| path::file_name(part).contains("helmfile"))
}

/// The named helmfiles and those that start an engine; with no root named, every other one too.
pub(super) fn runs(context: &Context, assembly: &mut Assembly, named: Vec<State>) -> Vec<Run> {
    let sources = context.sources();
    let files = sources
        .all_files()
        .iter()
        .filter(|file| is_called_helmfile(file) && named.iter().all(|state| state.file != **file));
    let files = files.filter(|file| is_helmfile(sources, file));
    let found: Vec<State> = files
        .map(|file| State::load(context, file, &Node::default()))
        .collect();
    let is_included: Vec<bool> = found
        .iter()
        .map(|inner| {
            named
                .iter()
                .chain(&found)
                .any(|outer| outer.includes(&inner.file) && !inner.includes(&outer.file))
        })
        .collect();
    let adopted = if found.is_empty() {
        FxHashSet::default()
    } else {
        names_of_flux_releases(sources)
    };
    let has_engine = !assembly.handovers.entry_points.is_empty();
    let mut runs: Vec<Run> = named
        .into_iter()
        .map(|state| Run {
            state,
            clusters: Vec::new(),
            starts_engine: true,
        })
        .collect();
    let named = runs.len();
    for (state, _) in found
        .into_iter()
        .zip(is_included)
        .filter(|(_, is_included)| !is_included)
    {
        let starts_engine = has_engine
            && state.all_releases().iter().any(|release| {
                ENGINE_CHARTS.contains(&release.chart_name()) || adopted.contains(release.name())
            });
        runs.push(Run {
            starts_engine: starts_engine || (has_engine && state.file.contains("bootstrap")),
            state,
            clusters: Vec::new(),
        });
    }
    let first: Vec<String> = runs
        .iter()
        .filter(|run| run.starts_engine)
        .map(|run| path::parent(&run.state.file).to_owned())
        .collect();
    for (index, run) in runs.iter_mut().enumerate() {
        run.starts_engine |= run.state.is_for_crds()
            && first
                .iter()
                .any(|directory| directory == path::parent(&run.state.file));
        if run.starts_engine || context.config.roots.is_empty() {
            run.clusters = clusters(context, assembly, &run.state, index < named);
        }
    }
    runs.sort_by(|a, b| {
        (!a.state.is_for_crds(), &a.state.file).cmp(&(!b.state.is_for_crds(), &b.state.file))
    });
    runs
}

fn names_of_flux_releases(sources: &Sources) -> FxHashSet<String> {
    let files = sources.parsed_manifests_mentioning(HELM_GROUP);
    let releases = files
        .iter()
        .flat_map(|file| &file.yaml().documents)
        .filter(|document| document.field("kind").str() == "HelmRelease");
    releases
        .map(|release| {
            release
                .at("spec.releaseName")
                .non_empty()
                .unwrap_or(release.at("metadata.name").str())
                .to_owned()
        })
        .collect()
}

/// The cluster whose path it syncs, or else those whose entry points share the most names with it.
fn clusters(
    context: &Context,
    assembly: &mut Assembly,
    state: &State,
    is_named: bool,
) -> Vec<ClusterId> {
    let entries = &assembly.handovers.entry_points;
    let layers = state
        .all_releases()
        .into_iter()
        .flat_map(|release| &release.values);
    let synced = layers
        .filter_map(|values| path::join("", values.at("instance.sync.path").non_empty()?))
        .next_back();
    if let Some(synced) = synced
        .filter(|synced| !is_named && context.sources().is_directory(synced) && !entries.is_empty())
    {
        return entries
            .iter()
            .filter(|entry| entry.path == synced)
            .map(|entry| entry.cluster)
            .collect();
    }
    let shared = |entry: &str| {
        entry
            .split('/')
            .filter(|part| state.file.split('/').any(|own| own == *part))
            .count()
    };
    let most = entries.iter().map(|entry| shared(&entry.path)).max();
    let mut nearest: Vec<_> = entries
        .iter()
        .filter(|entry| Some(shared(&entry.path)) == most)
        .map(|entry| entry.cluster)
        .collect();
    nearest.sort_unstable();
    nearest.dedup();
    if nearest.is_empty() {
        vec![assembly.graph.cluster(HOME_CLUSTER)]
    } else {
        nearest
    }
}
