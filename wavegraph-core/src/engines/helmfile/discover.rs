//! Which helmfiles count, which cluster each installs into, and whether it runs before the engine.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::ClusterId;
use wavegraph_render::catalog::engine_charts;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Sources, path};

use super::state::State;
use super::usage::Commands;
use super::{contexts, load};
use crate::config::Root;
use crate::engines::entry::names;
use crate::engines::flux::HELM_GROUP;
use crate::engines::flux::model::{HelmRelease, InstanceChartValues};
use crate::engines::{Assembly, Context};

/// A helmfile that a person runs.
pub(super) struct Run {
    pub(super) state: State,
    /// None if it is left out of the analysis.
    pub(super) clusters: Vec<ClusterId>,
    /// The GitOps engine starts only after it.
    pub(super) starts_engine: bool,
}

fn is_helmfile(sources: &Sources, file: &str) -> bool {
    matches!(path::extension(file), "yaml" | "yml" | "gotmpl")
        && sources
            .file(file)
            .is_ok_and(|file| file.text.lines().any(opens_helmfile_list))
}

/// A helmfile may be a template that is no valid YAML, so it is recognized by its text.
fn opens_helmfile_list(line: &str) -> bool {
    line.starts_with("releases:") || line.starts_with("helmfiles:")
}

/// The helmfiles that a root names: itself, or those that helmfile would run in that directory.
pub(super) fn named_by(sources: &Sources, root: &Root) -> Vec<String> {
    let named = root.path.clone();
    let mut files = Vec::new();
    for directory in [&named, &path::child(&named, "helmfile.d")] {
        for entry in sources.list(directory).iter() {
            files.push(path::child(directory, &entry.name));
        }
    }
    files.retain(|file| is_called_helmfile(file));
    files.push(named);
    files.retain(|file| is_helmfile(sources, file));
    files
}

fn is_called_helmfile(file: &str) -> bool {
    [file, path::parent(file)]
        .iter()
        .any(|part| path::file_name(part).contains("helmfile"))
}

/// Whether helmfile runs all the files of this directory when it is told nothing else.
pub(super) fn is_default_directory(directory: &str) -> bool {
    path::file_name(directory) == "helmfile.d"
}

/// The directories whose files run at the same time, as `visitStatesWithContext` in helmfile's
/// `pkg/app/app.go` has them do. Files that scripts name one by one run in turn.
pub(super) fn parallel_directories<'a>(
    commands: &Commands,
    states: &[&'a State],
) -> FxHashSet<&'a str> {
    let mut by_directory: FxHashMap<&str, Vec<&State>> = FxHashMap::default();
    for state in states {
        by_directory
            .entry(path::parent(&state.file))
            .or_default()
            .push(state);
    }
    let takes_its_turn = |state: &&State| {
        let usage = commands.usage_of(&state.file);
        usage.is_sequential || usage.is_named_alone || state.is_for_crds()
    };
    by_directory.retain(|directory, states| {
        is_default_directory(directory) && states.len() > 1 && !states.iter().any(takes_its_turn)
    });
    by_directory.into_keys().collect()
}

/// The named helmfiles and those that start an engine; with no root named, every other one too.
pub(super) fn runs(context: &Context, assembly: &mut Assembly, named: Vec<State>) -> Vec<Run> {
    let found = unnamed_helmfiles(context, &named);
    let has_engine = !assembly.handovers.entry_points.is_empty();
    let flux_releases = if found.is_empty() {
        FxHashSet::default()
    } else {
        names_of_flux_releases(context.sources())
    };
    let named_count = named.len();
    let mut runs: Vec<_> = named
        .into_iter()
        .map(|state| Run::new(state, true))
        .collect();
    for state in found {
        let starts_engine = has_engine && is_bootstrap(assembly, &state, &flux_releases);
        runs.push(Run::new(state, starts_engine));
    }
    let bootstrap_directories: FxHashSet<String> = runs
        .iter()
        .filter(|run| run.starts_engine)
        .map(|run| path::parent(&run.state.file).to_owned())
        .collect();
    // A discovered set of Terraform's variables says nothing about helmfiles.
    let reads_all = context.config.roots.is_empty() && context.config.scope.discovered.is_empty();
    let is_read = |run: &Run| run.starts_engine || reads_all;
    let read: Vec<_> = runs
        .iter()
        .filter(|run| is_read(run))
        .map(|run| &run.state)
        .collect();
    let alone = contexts::cluster_without_engine(&read).to_owned();
    for (index, run) in runs.iter_mut().enumerate() {
        // A helmfile of CRDs beside one that starts the engine belongs to the same procedure.
        let directory = path::parent(&run.state.file);
        run.starts_engine |= run.state.is_for_crds() && bootstrap_directories.contains(directory);
        if is_read(run) {
            run.clusters = match has_engine {
                true => clusters(context, assembly, &run.state, index < named_count),
                false => vec![assembly.graph.cluster(&alone)],
            };
        }
    }
    runs.sort_by(|a, b| {
        let crds_first = b.state.is_for_crds().cmp(&a.state.is_for_crds());
        crds_first.then_with(|| a.state.file.cmp(&b.state.file))
    });
    runs
}

impl Run {
    fn new(state: State, starts_engine: bool) -> Run {
        Run {
            state,
            clusters: Vec::new(),
            starts_engine,
        }
    }
}

/// The helmfiles that no root names, without those that another one includes.
fn unnamed_helmfiles(context: &Context, named: &[State]) -> Vec<State> {
    let sources = context.sources();
    let named_files: FxHashSet<_> = named.iter().map(|state| &state.file).collect();
    let mut found = Vec::new();
    for file in sources.all_files() {
        if is_called_helmfile(file) && !named_files.contains(file) && is_helmfile(sources, file) {
            found.push(load::helmfile(context, file, &Node::default()));
        }
    }
    let by_file: FxHashMap<_, _> = found.iter().map(|state| (&state.file, state)).collect();
    let mut included = FxHashSet::default();
    for outer in named.iter().chain(&found) {
        for inner in outer.files.iter().filter_map(|file| by_file.get(file)) {
            // Two that include each other both stay, or neither would be read.
            if !inner.files.contains(&outer.file) {
                included.insert(inner.file.clone());
            }
        }
    }
    found.retain(|state| !included.contains(&state.file));
    found
}

/// Whether a procedure runs it early, its path says so, or it installs a GitOps engine or a release
/// that Flux later adopts.
fn is_bootstrap(assembly: &Assembly, state: &State, flux_releases: &FxHashSet<String>) -> bool {
    let levels = 2 + usize::from(is_default_directory(path::parent(&state.file)));
    let mut names = path::ancestors(&state.file).take(levels);
    names.any(|name| assembly.handovers.early_helmfiles.contains(name))
        || state.file.contains("bootstrap")
        || state.all_releases().iter().any(|release| {
            engine_charts().contains_key(release.chart_name())
                || flux_releases.contains(release.name())
        })
}

fn names_of_flux_releases(sources: &Sources) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for file in sources.parsed_manifests_mentioning(HELM_GROUP) {
        for document in &file.yaml().documents {
            let object = Object::new(document.clone());
            if object.kind() == "HelmRelease" {
                let name = HelmRelease::of(object.spec()).release_name();
                names.insert(name.unwrap_or(object.name()).to_owned());
            }
        }
    }
    names
}

/// The cluster whose path it syncs, or else those whose entry points share the most names with it.
fn clusters(
    context: &Context,
    assembly: &Assembly,
    state: &State,
    is_named: bool,
) -> Vec<ClusterId> {
    let entries = &assembly.handovers.entry_points;

    if !is_named
        && let Some(synced) = synced_path(state)
        && context.sources().is_directory(&synced)
    {
        let syncing = entries.iter().filter(|entry| entry.path == synced);
        return syncing.map(|entry| entry.cluster).collect();
    }
    let roots = entries.iter().map(|it| (it.path.as_str(), it.cluster));
    names::nearest_clusters(roots, &state.file)
}

/// The path that it gives the flux-instance chart to sync. The last layer of values wins.
fn synced_path(state: &State) -> Option<String> {
    let releases = state.all_releases().into_iter();
    releases
        .flat_map(|release| &release.values)
        .rev()
        .find_map(|values| {
            let sync = InstanceChartValues::of(values).instance().sync();
            path::join("", sync.path().non_empty()?)
        })
}
