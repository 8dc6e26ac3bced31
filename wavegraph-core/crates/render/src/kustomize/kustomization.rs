//! Finding and reading a directory's kustomization file.

use wavegraph_source::manifest::Problem;
use wavegraph_source::yaml::Parsed;
use wavegraph_source::{Entry, Node, Sources, Span, path};

use super::Release;
use super::directory::unless_submodule;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Whether Kustomize takes a file of this name for its directory's kustomization.
pub fn is_kustomization_file(file: &str) -> bool {
    FILE_NAMES.contains(&path::file_name(file))
}

fn files_in(sources: &Sources, directory: &str) -> impl Iterator<Item = String> {
    FILE_NAMES
        .into_iter()
        .map(|name| path::child(directory, name))
        .filter(|file| sources.is_file(file))
}

/// The kustomization file of a directory, if it has one.
///
/// A directory that cannot be listed may have one, and is taken to. The caller then goes on to `load`,
/// which reports the blind spot, and does not mistake it for a directory without manifests.
pub fn file_in(sources: &Sources, directory: &str) -> Option<String> {
    if sources.try_list(directory).is_err() {
        return Some(path::child(directory, FILE_NAMES[0]));
    }
    files_in(sources, directory).next()
}

/// The kustomization in `directory`, which is named at `reference`. An empty file is an empty mapping.
pub fn load(sources: &Sources, directory: &str, reference: Span) -> Result<Node, Problem> {
    if let Err(unreadable) = sources.try_list(directory) {
        return Err(unreadable.problem(sources, reference));
    }
    let refuse = |what| {
        Problem::refused(
            format!("{} has {what} kustomization file", sources.shown(directory)),
            reference,
        )
    };
    let file = match &files_in(sources, directory).collect::<Vec<_>>()[..] {
        [] => return Err(unless_submodule(sources, directory, refuse("no"))),
        [only] => sources
            .file(only)
            .map_err(|error| Problem::unreadable(only, &error, reference))?,
        _ => return Err(refuse("more than one")),
    };
    let kustomization = first_document(file.yaml())?;
    Ok(if kustomization.is_null() {
        Node::mapping::<&str>([], file.head())
    } else {
        kustomization
    })
}

/// Kustomize reads no further, so a fault in a later document does no harm.
fn first_document(parsed: &Parsed) -> Result<Node, Problem> {
    match (parsed.documents.first(), &parsed.error) {
        (Some(first), Some(error)) if error.span.start > first.span.end => Ok(first.clone()),
        _ => Ok(parsed.single()?),
    }
}

/// Refuses a kustomization that says nothing (`CheckEmpty` in `api/types/kustomization.go`). An empty
/// list says something, unless it is one that kustomize first appends to its newer form.
pub(super) fn check_filled(kustomization: &Node, release: Release) -> Result<(), Problem> {
    let is_unset = |entry: &Entry| match entry.key.as_str() {
        "apiVersion" | "kind" => true,
        _ if entry.value.is_null() => true,
        "namespace" | "namePrefix" | "nameSuffix" => entry.value.as_str() == Some(""),
        "bases" | "imageTags" | "helmChartInflationGenerator" => {
            entry.value.is_sequence() && entry.value.items().is_empty()
        }
        _ => false,
    };
    if release.refuses_empty_kustomization()
        && kustomization.is_mapping()
        && kustomization.entries().iter().all(is_unset)
    {
        return Err(Problem::refused(
            "the kustomization is empty",
            kustomization.span,
        ));
    }
    Ok(())
}

/// `validate` in `api/internal/builtins/SortOrderTransformer.go`. Only the outermost options count.
pub(super) fn check_sort_options(kustomization: &Node) -> Result<(), Problem> {
    let options = kustomization.field("sortOptions");
    let message = match options.field("order").str() {
        _ if options.is_null() => return Ok(()),
        "legacy" => return Ok(()),
        "fifo" if options.field("legacySortOptions").is_null() => return Ok(()),
        "fifo" => "`legacySortOptions` needs the order `legacy`",
        _ => "the `order` in `sortOptions` must be fifo or legacy",
    };
    Err(Problem::refused(message, options.span))
}

pub(super) fn is_component(kustomization: &Node) -> bool {
    kustomization.field("kind").str() == "Component"
}

pub(super) fn check_type(kustomization: &Node) -> Result<(), Problem> {
    let kind = kustomization.field("kind");
    let api_version = kustomization.field("apiVersion");
    let wanted = match kind.str() {
        "" | "Kustomization" => "kustomize.config.k8s.io/v1beta1",
        "Component" => "kustomize.config.k8s.io/v1alpha1",
        _ => {
            return Err(Problem::refused(
                "a kustomization's kind must be Kustomization or Component",
                kind.span,
            ));
        }
    };
    if api_version.non_empty().is_some_and(|given| given != wanted) {
        return Err(Problem::refused(
            format!("this kustomization's apiVersion must be {wanted}"),
            api_version.span,
        ));
    }
    Ok(())
}
