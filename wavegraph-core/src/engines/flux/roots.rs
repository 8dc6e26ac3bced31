//! Where Flux starts reading: one path for each cluster.

use std::collections::BTreeMap;

use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, Sources, Span, path};

use super::sources::Checkout;
use super::{HOME_NAMESPACE, OPERATOR_GROUP, build, ignore, is_kustomization, unreferenced};
use crate::config::Root;
use crate::engines::{Assembly, Context};

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) path: String,
    /// The spec of the FluxInstance that syncs the path, or null.
    pub(super) instance: Node,
    /// What the path holds, before any Kustomization's settings are applied.
    pub(super) rendered: Rendered,
}

/// A Flux Kustomization as a file has it, before any overlay.
pub(super) struct Written {
    pub(super) file: String,
    pub(super) object: Object,
    /// Its path, if that is a directory of this repository.
    pub(super) target: Option<String>,
}

pub(super) fn find(
    context: &Context,
    ignores: &ignore::Cache,
    assembly: &mut Assembly,
) -> Vec<Entry> {
    let sources = context.sources();
    let mut instances = instances(sources);
    let from_terraform = assembly
        .handovers
        .bootstrap_paths
        .iter()
        .map(|(path, _)| path);
    let synced: Vec<String> = instances.keys().chain(from_terraform).cloned().collect();
    let mut entry = |root: &Root| {
        let path = path::join("", &root.path).unwrap_or_default();
        Entry {
            instance: instances.remove(&path).unwrap_or_default(),
            rendered: render(context, ignores, &path, root),
            path,
        }
    };
    if context.config.roots.is_empty() {
        let paths = discover(sources, synced);
        return paths
            .into_iter()
            .map(|path| {
                entry(&Root {
                    path,
                    ..Root::default()
                })
            })
            .collect();
    }
    let mut entries = Vec::new();
    assembly.claim_roots(|root| {
        let found = entry(root);
        let is_mine = found.is_for_flux(sources);
        entries.extend(is_mine.then_some(found));
        is_mine
    });
    entries
}

impl Entry {
    fn is_for_flux(&self, sources: &Sources) -> bool {
        let is_flux = |object: &Object| object.group().contains("fluxcd.");
        let is_argo = |object: &Object| {
            object.group() == "argoproj.io" && object.kind().starts_with("Application")
        };
        let mentions_flux = |file: &String| {
            sources
                .file(file)
                .is_ok_and(|file| file.text.contains("toolkit.fluxcd.io/"))
        };
        let objects = &self.rendered.objects;
        !self.instance.is_null()
            || objects.iter().any(is_kustomization)
            || (objects.iter().any(is_flux) && !objects.iter().any(is_argo))
            || sources.is_file(&path::child(&self.path, "flux-system/gotk-sync.yaml"))
            || (!self.rendered.problems.is_empty()
                && !objects.iter().any(is_argo)
                && sources.walk(&self.path).iter().any(mentions_flux))
    }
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

fn render(context: &Context, ignores: &ignore::Cache, path: &str, root: &Root) -> Rendered {
    let (renderer, sources) = (&context.renderer, context.sources());
    if !sources.is_directory(path) {
        return renderer.manifest_file(path, Span::NONE);
    }
    let Ok(chart) = sources.file(&path::child(path, "Chart.yaml")) else {
        let checkout = Checkout {
            path: path.to_owned(),
            ..Checkout::default()
        };
        return build::build(
            renderer,
            ignores,
            &checkout,
            &Node::default(),
            first_line(sources, path),
        );
    };
    let read = |name: &String| {
        let file = path::join(path, name).unwrap_or_default();
        let text = sources
            .file(&file)
            .map_err(|error| Problem::unreadable(&file, &error, chart.head()))?;
        text.yaml().single().map_err(Problem::from)
    };
    let values = root
        .value_files
        .iter()
        .map(read)
        .chain([Ok(root.values.clone())])
        .collect::<Result<Vec<_>, _>>();
    values.map_or_else(Rendered::failed, |mut values| {
        values.retain(Node::is_mapping);
        let name = chart
            .yaml()
            .single()
            .map(|document| document.field("name").str().to_owned())
            .unwrap_or_default();
        let chart_source = ChartSource::Local(path.to_owned());
        helm::render(
            renderer,
            &Release {
                chart: chart_source,
                name,
                namespace: HOME_NAMESPACE.into(),
                values,
                span: chart.head(),
            },
        )
    })
}

fn directory_named(sources: &Sources, node: &Node) -> Option<String> {
    path::join("", node.non_empty()?).filter(|directory| sources.is_directory(directory))
}

/// An artifact may be packed from any directory around the file that syncs it.
fn synced_directory(sources: &Sources, file: &str, sync: &Node) -> Option<String> {
    let inside = path::join("", sync.field("path").non_empty()?)?;
    let is_packed = !matches!(sync.field("kind").str(), "" | "GitRepository") && !inside.is_empty();
    let tops = path::ancestors(file).filter(|top| is_packed || top.is_empty());
    tops.filter_map(|top| path::join(top, &inside))
        .filter(|directory| sources.is_directory(directory))
        .last()
}

/// The spec of each FluxInstance, written out or as Helm values, by the directory that it syncs.
fn instances(sources: &Sources) -> BTreeMap<String, Node> {
    let mut found = BTreeMap::new();
    for file in sources
        .manifests_mentioning("sync:")
        .iter()
        .filter(|file| file.text.contains("instance:") || file.text.contains("FluxInstance"))
    {
        for document in &file.yaml().documents {
            let is_instance = Object::new(document.clone()).is(OPERATOR_GROUP, "FluxInstance");
            let specs = [
                document.field(if is_instance { "spec" } else { "instance" }),
                document.at("spec.values.instance"),
            ];
            for spec in specs {
                if let Some(directory) = synced_directory(sources, &file.path, spec.field("sync")) {
                    found.entry(directory).or_insert_with(|| spec.clone());
                }
            }
        }
    }
    found
}

fn discover(sources: &Sources, mut paths: Vec<String>) -> Vec<String> {
    let mut written = Vec::new();
    for file in sources.parsed_manifests_mentioning(super::KUSTOMIZE_GROUP) {
        for object in file
            .yaml()
            .documents
            .iter()
            .flat_map(Object::all_in)
            .filter(is_kustomization)
        {
            let target = directory_named(sources, object.spec().field("path"));
            written.push(Written {
                file: file.path.clone(),
                object,
                target,
            });
        }
    }
    let syncs = sources
        .all_files()
        .iter()
        .filter(|file| path::file_name(file) == "gotk-sync.yaml");
    for sync in syncs.filter(|sync| path::file_name(path::parent(sync)) == HOME_NAMESPACE) {
        let named = written
            .iter()
            .find(|found| found.file == *sync)
            .and_then(|found| found.target.clone());
        paths.push(named.unwrap_or_else(|| path::parent(path::parent(sync)).to_owned()));
    }
    let named_so = written
        .iter()
        .filter(|found| found.object.name() == HOME_NAMESPACE);
    paths.extend(named_so.filter_map(|found| found.target.clone()));
    if paths.is_empty() {
        paths.extend(
            written
                .iter()
                .filter(|found| manages_itself(found, &written))
                .filter_map(|found| found.target.clone()),
        );
    }
    if paths.is_empty() {
        paths = unreferenced::directories(sources, &written);
    }
    paths.sort();
    paths.dedup();
    paths
}

/// A root applies its own definition, and nothing outside it does.
fn manages_itself(candidate: &Written, all: &[Written]) -> bool {
    let Some(target) = &candidate.target else {
        return false;
    };

    let holds = |directory: &str, file: &str| {
        !directory.is_empty() && path::within(directory, file).is_some()
    };
    let applies_it = |other: &Written| {
        !holds(target, &other.file)
            && other
                .target
                .as_ref()
                .is_some_and(|outer| holds(outer, &candidate.file))
    };
    holds(target, &candidate.file)
        && candidate.object.namespace() == Some(HOME_NAMESPACE)
        && !candidate.object.spec().field("sourceRef").is_null()
        && !all.iter().any(applies_it)
}
