//! What a `kubectl apply` outside any engine puts on the cluster. A phase that manages the same
//! objects only adopts them.

use rustc_hash::FxHashSet;
use wavegraph_render::kustomize;
use wavegraph_source::{Sources, Span, path};

use super::{Assembly, Context};
use crate::graph::{Provision, ResourceId};

/// The kustomizations and manifests that the words of a command name.
pub(super) fn named_paths(
    sources: &Sources,
    command: &str,
    resolve: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    let named = command
        .split(['|', '&', ';', '\n'])
        .flat_map(operands)
        .filter_map(resolve);
    named.filter(|at| is_appliable(sources, at)).collect()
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

/// What phases provide from the files that applying `paths` reads. A kustomization need not
/// include all that lies below it, so it is built.
pub(super) fn resources(
    context: &Context,
    assembly: &Assembly,
    mut paths: Vec<String>,
) -> Vec<ResourceId> {
    paths.sort_unstable();
    paths.dedup();
    let render = |at: &String| match kustomize::file_in(context.sources(), at) {
        Some(_) => kustomize::build(&context.renderer, at, Span::NONE),
        None => context.renderer.manifest_file(at, Span::NONE),
    };
    let spans = paths
        .iter()
        .flat_map(|at| render(at).objects)
        .map(|object| object.span());
    let files: FxHashSet<_> = spans
        .filter(|&span| span != Span::NONE)
        .map(|span| span.file)
        .collect();
    if files.is_empty() {
        return Vec::new();
    }
    let is_applied = |given: &Provision| {
        given
            .object
            .is_some_and(|id| files.contains(&assembly.object(id).object.span().file))
    };
    assembly
        .graph
        .resource_ids()
        .filter(|&id| assembly.graph.provisions(id).iter().any(is_applied))
        .collect()
}
