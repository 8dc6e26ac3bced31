//! Which roots a command starts.

use std::collections::BTreeSet;

use wavegraph_graph::events::ClusterId;
use wavegraph_procedures::{
    Action, Chart, Command, Content, HelmCall, Procedure, Values, Variables,
};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Sources, path};

use super::holes;
use crate::engines::entry::{ReadRoot, RootKind, names};
use crate::engines::handover::Handovers;
use crate::engines::{Assembly, Context};

/// Tells the other engines what a procedure starts, before they discover.
pub(super) fn announce(sources: &Sources, procedure: &Procedure, handovers: &mut Handovers) {
    for (number, command) in procedure.commands.iter().enumerate() {
        match &command.action {
            Action::InstallFlux { path: Some(path) } if sources.is_directory(path) => {
                handovers.bootstrap_paths.push((path.clone(), command.span));
            }
            Action::Helmfile(call) => {
                let mut later = procedure.commands[number + 1..].iter();
                if later
                    .any(|it| matches!(it.action, Action::Apply(_) | Action::InstallFlux { .. }))
                {
                    handovers.early_helmfiles.insert(call.path.clone());
                }
            }
            _ => {
                let paths = applied_paths(command).into_iter();
                let paths = paths.filter(|it| sources.resolve(it).is_ok());
                handovers.applied_paths.extend(paths.map(str::to_owned));
            }
        }
    }
}

fn contents(command: &Command) -> &[Content] {
    match &command.action {
        Action::Apply(apply) => &apply.content,
        _ => &[],
    }
}

fn helm_calls(command: &Command) -> impl Iterator<Item = &HelmCall> {
    let installed = match &command.action {
        Action::HelmInstall(call) => Some(call),
        _ => None,
    };
    let templated = contents(command)
        .iter()
        .filter_map(|content| match content {
            Content::Chart(call) => Some(call),
            _ => None,
        });
    installed.into_iter().chain(templated)
}

/// The files, directories and charts of the repository that a command applies whole.
fn applied_paths(command: &Command) -> Vec<&str> {
    if matches!(&command.action, Action::Apply(apply) if !apply.only_kinds.is_empty()) {
        return Vec::new();
    }
    let mut paths: Vec<&str> = contents(command).iter().filter_map(path_of).collect();
    if let Action::HelmInstall(call) = &command.action
        && let Chart::Directory(directory) = &call.chart
    {
        paths.push(directory);
    }
    paths
}

pub(super) fn path_of(content: &Content) -> Option<&str> {
    match content {
        Content::Path { path, .. } | Content::Kustomization(path) => Some(path),
        Content::Chart(HelmCall {
            chart: Chart::Directory(directory),
            ..
        }) => Some(directory),
        _ => None,
    }
}

fn value_files(command: &Command) -> impl Iterator<Item = &str> {
    let values = helm_calls(command).flat_map(|call| &call.values);
    values.filter_map(|values| match values {
        Values::File(file) => Some(file.as_str()),
        _ => None,
    })
}

/// The objects that a command spells out.
pub(super) fn written_objects(command: &Command) -> impl Iterator<Item = &Object> {
    contents(command).iter().flat_map(|content| match content {
        Content::Objects(objects) => objects.as_slice(),
        _ => &[],
    })
}

/// A root, with the paths by which a command would start it.
#[derive(Clone)]
pub(super) struct Target {
    /// Its place among the assembly's roots.
    pub(super) number: usize,
    pub(super) kind: RootKind,
    pub(super) path: String,
    /// The file that says where a GitOps engine starts, and all that includes or holds that file.
    holders: Vec<String>,
    /// The file of values that sets a chart's root apart from its others.
    values: Option<String>,
}

impl Target {
    pub(super) fn of(context: &Context, assembly: &Assembly, number: usize) -> Target {
        let ReadRoot {
            kind, root, phases, ..
        } = &assembly.roots.read[number];
        let sources = context.sources();
        let mut holders = vec![root.path.clone()];
        if *kind == RootKind::Helmfile {
            let above = path::ancestors(&root.path).skip(1);
            let levels = 1 + usize::from(root.path.contains("helmfile.d/"));
            holders.extend(above.take(levels).map(str::to_owned));
        }
        let declared = phases.first().map(|&it| assembly.graph.phase(it));
        let declared = declared.filter(|it| it.namespace.is_some());
        let file = match declared.and_then(|it| sources.file_of(it.span)) {
            Some(file) => Some(file.path.clone()),
            None => sources.is_file(&root.path).then(|| root.path.clone()),
        };
        if let Some(file) = file.filter(|_| *kind == RootKind::GitOps) {
            let around = context.includes().around([file.as_str()]);
            holders.extend(around.into_iter().map(str::to_owned));
            holders.push(path::parent(&file).to_owned());
        }
        let values = root.value_files.last();
        Target {
            number,
            kind: *kind,
            path: root.path.clone(),
            holders,
            values: values.and_then(|file| path::join(&root.path, file)),
        }
    }

    /// If `command` starts it, the values that its holes must have for that.
    pub(super) fn started_by(&self, command: &Command) -> Option<Variables> {
        let is_holder = |pattern: &str| self.holders.iter().find_map(|it| holes::bind(pattern, it));
        match (&command.action, self.kind) {
            (Action::Terraform(call), RootKind::State) if call.is_recursive => {
                path::ancestors(&self.path).find_map(|outer| holes::bind(&call.directory, outer))
            }
            (Action::Terraform(call), RootKind::State) => holes::bind(&call.directory, &self.path),
            (Action::Helmfile(call), RootKind::Helmfile) => is_holder(&call.path),
            (Action::Apply(apply), RootKind::Helmfile) => {
                apply.content.iter().find_map(|content| match content {
                    Content::Helmfile(call) => is_holder(&call.path),
                    _ => None,
                })
            }
            (Action::InstallFlux { path: Some(path) }, RootKind::GitOps) => {
                holes::bind(path, &self.path)
            }
            (_, RootKind::GitOps) => {
                let mut paths = applied_paths(command)
                    .into_iter()
                    .chain(value_files(command));
                let mut values = paths.find_map(is_holder).or_else(|| {
                    let mut written = written_objects(command);
                    written.find_map(|object| self.synced_by(object))
                })?;
                if let Some(own) = &self.values {
                    values.extend(value_files(command).find_map(|it| holes::bind(it, own))?);
                }
                Some(values)
            }
            _ => None,
        }
    }

    /// As `started_by`, for an object that has Flux sync the root's path.
    pub(super) fn synced_by(&self, object: &Object) -> Option<Variables> {
        let written = match object.kind() {
            "Kustomization" => object.spec().field("path"),
            "FluxInstance" => object.spec().at("sync.path"),
            _ => return None,
        };
        holes::bind(&path::join("", written.as_str()?)?, &self.path)
    }

    /// Whether this content is the root itself, which has a phase of its own.
    pub(super) fn is(&self, content: &Content) -> bool {
        matches!(content, Content::Helmfile(_)) && self.kind == RootKind::Helmfile
            || path_of(content).is_some_and(|it| holes::bind(it, &self.path).is_some())
    }
}

/// The roots that a procedure for `cluster` may start: its own, and the states.
pub(super) fn all_targets(
    context: &Context,
    assembly: &Assembly,
    cluster: Option<ClusterId>,
) -> Vec<Target> {
    let roots = assembly.roots.read.iter().enumerate();
    let own = roots.filter(|(_, root)| {
        root.kind != RootKind::Procedure && (root.cluster.is_none() || root.cluster == cluster)
    });
    own.map(|(number, _)| Target::of(context, assembly, number))
        .collect()
}

/// Whether starting it starts the cluster's engine.
pub(super) fn is_goal(assembly: &Assembly, target: &Target, cluster: ClusterId) -> bool {
    let root = &assembly.roots.read[target.number];
    let graph = &assembly.graph;
    root.cluster == Some(cluster)
        || assembly.handovers.presteps.iter().any(|prestep| {
            let mut lineage = graph.lineage(graph.phase_of(prestep.event));
            prestep.cluster == cluster && lineage.any(|phase| root.phases.contains(&phase))
        })
}

/// The clusters whose roots share the most names with the path of `file`.
pub(super) fn nearest_clusters(assembly: &Assembly, file: &str) -> Vec<ClusterId> {
    let read = assembly.roots.read.iter();
    let engines = read.filter(|it| it.kind == RootKind::GitOps);
    let roots = engines.filter_map(|it| Some((it.root.path.as_str(), it.cluster?)));
    names::nearest_clusters(roots, file)
}

pub(super) fn is_nearest(assembly: &Assembly, file: &str, cluster: ClusterId) -> bool {
    nearest_clusters(assembly, file).contains(&cluster)
}

/// The paths of the GitOps roots of other clusters than `cluster`.
pub(super) fn foreign_roots<'a>(
    context: &'a Context,
    assembly: &'a Assembly,
    cluster: ClusterId,
) -> BTreeSet<&'a str> {
    let read = assembly.roots.read.iter();
    let read = read.filter(|it| it.kind == RootKind::GitOps && it.cluster != Some(cluster));
    let paths = read
        .map(|it| &it.root.path)
        .chain(&context.config.scope.other_roots);
    paths.map(String::as_str).collect()
}

/// Whether `command` applies one of `roots`, or a part of one.
pub(super) fn applies_any(command: &Command, roots: &BTreeSet<&str>) -> bool {
    let mut paths = applied_paths(command);
    if let Action::InstallFlux { path: Some(path) } = &command.action {
        paths.push(path);
    }
    let mut places = paths.into_iter().flat_map(path::ancestors);
    places.any(|place| !place.is_empty() && roots.contains(place))
}
