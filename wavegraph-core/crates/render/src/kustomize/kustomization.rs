//! Finding and reading a directory's kustomization file.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span, path};

use super::directory::unless_submodule;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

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
    let kustomization = file.yaml().single()?;
    Ok(if kustomization.is_null() {
        Node::mapping::<&str>([], file.head())
    } else {
        kustomization
    })
}

/// As `load`, but refuses one that says nothing, as kustomize does.
pub(super) fn load_filled(
    sources: &Sources,
    directory: &str,
    reference: Span,
) -> Result<Node, Problem> {
    let kustomization = load(sources, directory, reference)?;
    let mut settings = kustomization
        .entries()
        .iter()
        .filter(|entry| entry.key != "apiVersion" && entry.key != "kind");
    if kustomization.is_mapping() && settings.all(|entry| entry.value.is_null()) {
        return Err(Problem::refused(
            "the kustomization is empty",
            kustomization.span,
        ));
    }
    Ok(kustomization)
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
