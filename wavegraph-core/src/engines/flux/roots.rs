//! Where Flux starts reading: one path for each cluster.

use std::collections::BTreeMap;

use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Sources, Span, path};

use super::model::{FluxInstance, HelmRelease, InstanceChartValues, Kustomization, SyncSettings};
use super::sources::Checkout;
use super::{HOME_NAMESPACE, OPERATOR_GROUP, build, discovery, ignore, is_kustomization, paths};
use crate::config::Root;
use crate::engines::{Assembly, Context};

/// Where `flux bootstrap` writes the root's source and Kustomization, below the bootstrap path.
pub(super) const SYNC_FILE: &str = "flux-system/gotk-sync.yaml";

/// A path at which Flux starts.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) root: Root,
    pub(super) path: String,
    /// The spec of the FluxInstance that syncs the path, or null.
    pub(super) instance: Node,
    /// What the path holds, before any Kustomization's settings are applied.
    pub(super) rendered: Rendered,
}

/// The configured roots that are Flux's or, if none is configured, those that the files show.
pub(super) fn find(
    context: &Context,
    ignores: &ignore::Cache,
    assembly: &mut Assembly,
) -> Vec<Entry> {
    let sources = context.sources();
    let mut instances = instances(sources);
    let mut entries = Vec::new();
    if context.config.roots.is_empty() {
        let mut synced: Vec<String> = instances.keys().cloned().collect();
        let named = assembly.handovers.bootstrap_paths.iter();
        synced.extend(named.map(|(path, _)| path.clone()));
        for path in discovery::entry_points(context, &synced, &mut assembly.roots.skipped) {
            let root = Root::at(&path);
            entries.push(Entry::read(context, ignores, &mut instances, &root));
        }
        return entries;
    }
    assembly.claim_roots(|root| {
        let entry = Entry::read(context, ignores, &mut instances, root);
        let is_for_flux = entry.is_for_flux(sources);
        entries.extend(is_for_flux.then_some(entry));
        is_for_flux
    });
    entries
}

impl Entry {
    /// Renders a root, and takes its FluxInstance out of `instances`.
    fn read(
        context: &Context,
        ignores: &ignore::Cache,
        instances: &mut BTreeMap<String, Node>,
        root: &Root,
    ) -> Entry {
        let path = root.path.clone();
        Entry {
            root: root.clone(),
            instance: instances.remove(&path).unwrap_or_default(),
            rendered: render(context, ignores, &path, root),
            path,
        }
    }

    fn is_for_flux(&self, sources: &Sources) -> bool {
        let objects = &self.rendered.objects;
        if !self.instance.is_null()
            || objects.iter().any(is_kustomization)
            || sources.is_file(&path::child(&self.path, SYNC_FILE))
        {
            return true;
        }
        // Argo CD may apply Flux's other kinds too.
        if objects.iter().any(is_argo_application) {
            return false;
        }
        // What could not be rendered is judged by its text.
        objects
            .iter()
            .any(|object| object.group().contains("fluxcd."))
            || (!self.rendered.problems.is_empty() && mentions_flux(sources, &self.path))
    }
}

fn is_argo_application(object: &Object) -> bool {
    object.group() == "argoproj.io" && object.kind().starts_with("Application")
}

fn mentions_flux(sources: &Sources, directory: &str) -> bool {
    sources.walk(directory).iter().any(|file| {
        let file = sources.file(file);
        file.is_ok_and(|file| file.text.contains("toolkit.fluxcd.io/"))
    })
}

/// A line to stand for a directory: the top of its first manifest.
pub(super) fn first_line(sources: &Sources, directory: &str) -> Span {
    let mut files = sources
        .walk(directory)
        .into_iter()
        .chain([directory.to_owned()]);
    let first = files.find(|file| matches!(path::extension(file), "yaml" | "yml" | "json"));
    first
        .and_then(|file| sources.file(&file).ok())
        .map_or(Span::NONE, |file| file.head())
}

/// A root is a file, a chart, or a directory that is built as Flux would build it.
fn render(context: &Context, ignores: &ignore::Cache, path: &str, root: &Root) -> Rendered {
    let sources = context.sources();
    if !sources.is_directory(path) {
        return context.renderer.manifest_file(path, Span::NONE);
    }
    if let Ok(chart) = sources.file(&path::child(path, "Chart.yaml")) {
        return render_chart(context, path, &chart, root).unwrap_or_else(Rendered::failed);
    }
    let checkout = Checkout {
        path: path.to_owned(),
        ..Checkout::default()
    };
    let no_spec = Node::default();
    let span = first_line(sources, path);
    build::build(
        &context.renderer,
        ignores,
        &checkout,
        Kustomization::of(&no_spec),
        span,
    )
}

/// `chart` is the `Chart.yaml` in `directory`.
fn render_chart(
    context: &Context,
    directory: &str,
    chart: &SourceFile,
    root: &Root,
) -> Result<Rendered, Problem> {
    let mut values = Vec::new();
    for name in &root.value_files {
        let path = path::join(directory, name).unwrap_or_default();
        let file = context
            .sources()
            .file(&path)
            .map_err(|error| Problem::unreadable(&path, &error, chart.head()))?;
        values.push(file.yaml().single()?);
    }
    values.push(root.values.clone());
    values.retain(Node::is_mapping);
    let name = match chart.yaml().single() {
        Ok(metadata) => metadata.field("name").str().to_owned(),
        // Rendering reads the file again, and reports the error.
        Err(_) => String::new(),
    };
    let release = Release {
        chart: ChartSource::Local(directory.to_owned()),
        name,
        namespace: HOME_NAMESPACE.into(),
        values,
        span: chart.head(),
    };
    Ok(helm::render(&context.renderer, &release))
}

/// The directory that a FluxInstance in `file` syncs. A path in Git starts at the repository's top,
/// but an artifact may be packed from any directory around the file; the outermost that fits is taken.
fn synced_directory(sources: &Sources, file: &str, sync: SyncSettings<'_>) -> Option<String> {
    let inside = paths::clamped(sync.path().non_empty()?);
    let is_packed = sync.kind().is_some_and(|kind| kind != "GitRepository") && !inside.is_empty();
    let tops = path::ancestors(file).filter(|top| is_packed || top.is_empty());
    tops.filter_map(|top| path::join(top, &inside))
        .filter(|directory| sources.is_directory(directory))
        .last()
}

/// The spec of each FluxInstance, written out or as Helm values, by the directory that it syncs.
fn instances(sources: &Sources) -> BTreeMap<String, Node> {
    let mut found = BTreeMap::new();
    for file in sources.manifests_mentioning("sync:") {
        if !file.text.contains("instance:") && !file.text.contains("FluxInstance") {
            continue;
        }
        for document in &file.yaml().documents {
            for instance in possible_instances(&Object::new(document.clone())) {
                if let Some(directory) = synced_directory(sources, &file.path, instance.sync()) {
                    found
                        .entry(directory)
                        .or_insert_with(|| instance.node.clone());
                }
            }
        }
    }
    found
}

/// A document may be a FluxInstance, a file of values for its chart, or a HelmRelease of that chart.
fn possible_instances(document: &Object) -> [FluxInstance<'_>; 2] {
    let direct = if document.is(OPERATOR_GROUP, "FluxInstance") {
        FluxInstance::of(document.spec())
    } else {
        InstanceChartValues::of(&document.node).instance()
    };
    let release_values = HelmRelease::of(document.spec()).values();
    [direct, InstanceChartValues::of(release_values).instance()]
}
