//! What a `kubectl apply` outside any engine puts on the cluster. A phase that manages the same
//! objects only adopts them.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{Provision, ResourceId};
use wavegraph_render::kustomize;
use wavegraph_source::{Sources, Span, path};

use super::{Assembly, Context};

/// A kustomization or manifest, and the command that applies it.
pub(super) struct AppliedPath {
    pub(super) path: String,
    pub(super) command: Span,
}

/// The kustomizations and manifests that the words of a command name.
pub(super) fn named_paths(
    sources: &Sources,
    command: &str,
    span: Span,
    resolve: impl Fn(&str) -> Option<String>,
) -> Vec<AppliedPath> {
    let named = command
        .split(['|', '&', ';', '\n'])
        .flat_map(operands)
        .filter_map(resolve);
    named
        .filter(|at| is_appliable(sources, at))
        .map(|path| AppliedPath {
            path,
            command: span,
        })
        .collect()
}

/// The words that may be paths. A namespace often has the name of a directory, so not all are.
fn operands(command: &str) -> Vec<&str> {
    let words: Vec<_> = command
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'', '`']))
        .collect();
    let builds = words.contains(&"kustomize");
    let is_path =
        |pair: &&[&str]| builds || matches!(pair[0], "-f" | "-k" | "--filename" | "--kustomize");
    let attached = words.iter().filter_map(|word| {
        word.strip_prefix("--filename=")
            .or(word.strip_prefix("--kustomize="))
    });
    words
        .windows(2)
        .filter(is_path)
        .map(|pair| pair[1])
        .chain(attached)
        .collect()
}

pub(super) fn is_appliable(sources: &Sources, at: &str) -> bool {
    kustomize::file_in(sources, at).is_some()
        || matches!(path::extension(at), "yaml" | "yml") && sources.is_file(at)
}

/// What phases provide from the files that applying `paths` reads, each with the command that does so.
/// A kustomization need not include all that lies below it, so it is built.
pub(super) fn resources(
    context: &Context,
    assembly: &Assembly,
    mut paths: Vec<AppliedPath>,
) -> Vec<(ResourceId, Span)> {
    paths.sort_by(|a, b| a.path.cmp(&b.path));
    paths.dedup_by(|a, b| a.path == b.path);
    let mut commands = FxHashMap::default();
    for AppliedPath { path, command } in paths {
        let rendered = match kustomize::file_in(context.sources(), &path) {
            Some(_) => kustomize::build(&context.renderer, &path, Span::NONE),
            None => context.renderer.manifest_file(&path, Span::NONE),
        };
        for object in rendered
            .objects
            .iter()
            .filter(|object| !object.span().is_none())
        {
            commands.entry(object.span().file).or_insert(command);
        }
    }
    if commands.is_empty() {
        return Vec::new();
    }
    let command_of = |given: &Provision| {
        commands
            .get(&assembly.object(given.object?).object.span().file)
            .copied()
    };
    let graph = &assembly.graph;
    graph
        .resource_ids()
        .filter_map(|id| Some((id, graph.provisions(id).iter().find_map(command_of)?)))
        .collect()
}
