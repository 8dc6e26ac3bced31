//! Which states are judged: the wanted ones, and the transitive closure of what they need.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::is_module_file;
use wavegraph_source::{FileId, Sources, path};

use super::{Runner, State, links, terragrunt};
use crate::engines::Context;
use crate::engines::entry::names;

/// The numbers of the states to judge.
///
/// Without named roots every state is wanted. With them, the wanted ones are those `named` and
/// those that work in the cluster of a GitOps engine. A unit that Terragrunt excludes, or a
/// state of another environment, is wanted only if it is named itself.
pub(super) fn select(
    context: &Context,
    states: &[State],
    named: &[String],
    in_gitops_cluster: impl Fn(usize) -> bool,
) -> FixedBitSet {
    let copied = files_in_units(states);
    let directories: FxHashSet<&str> = states.iter().map(|it| it.directory.as_str()).collect();
    let named: FxHashSet<&str> = named.iter().map(String::as_str).collect();
    // An environment that no state is in, such as a cluster's, says nothing about them.
    let mut own = context.config.scope.environment.as_deref();
    own.take_if(|own| states.iter().all(|state| is_in(state, own) != Some(true)));
    let mut wanted = Vec::new();
    for state in states {
        let is_wanted = match &state.runner {
            Runner::Terragrunt(unit) if unit.exclusion.from_apply => {
                named.contains(state.directory.as_str())
            }
            _ if own.is_some_and(|own| is_in(state, own) == Some(false)) => {
                named.contains(state.directory.as_str())
            }
            _ => {
                context.config.roots.is_empty() && !is_fragment(state, &copied)
                    || is_covered(state, &named, &directories)
                    || in_gitops_cluster(state.number)
            }
        };
        if is_wanted {
            wanted.push(state.number);
        }
    }
    Digraph::new(states.len(), links::edges(states, |_| true)).reached_from(wanted)
}

/// Whether a state is in an environment, by its path or else by its variables. `None` if it is in all.
fn is_in(state: &State, environment: &str) -> Option<bool> {
    let variables = &state.variables;
    let has_its_values = variables.environment.as_deref() == Some(environment);
    match names::environment_in(&state.directory) {
        Some(name) if names::is_environment(name) => Some(
            name == environment || has_its_values && variables.environments.contains(environment),
        ),
        Some(name) => Some(name == environment || has_its_values),
        None if variables.environments.is_empty() && !has_its_values => None,
        None => Some(has_its_values),
    }
}

/// The files that the root modules of Terragrunt's units are made of.
fn files_in_units(states: &[State]) -> FxHashSet<FileId> {
    states
        .iter()
        .filter(|state| matches!(state.runner, Runner::Terragrunt(_)))
        .flat_map(|state| &state.outline.root().declarations)
        .map(|declaration| declaration.span.file)
        .collect()
}

/// A directory of files that Terragrunt copies into units is no state of its own.
fn is_fragment(state: &State, copied: &FxHashSet<FileId>) -> bool {
    let files = &state.outline.root().files;
    matches!(state.runner, Runner::Plain) && files.iter().all(|file| copied.contains(&file.id))
}

/// A root that is a state stands for that state alone, and any other for all the states below it.
fn is_covered(state: &State, named: &FxHashSet<&str>, states: &FxHashSet<&str>) -> bool {
    path::ancestors(&state.directory)
        .any(|root| named.contains(root) && (root == state.directory || !states.contains(root)))
}

/// The directory that a named root stands for, if it holds Terraform and no manifests of its own.
/// One that does not exist may be a state that is generated.
pub(super) fn named_directory(sources: &Sources, root: &str) -> Option<String> {
    let root = root.to_owned();
    if sources.resolve(&root).is_err() {
        return Some(root);
    }
    if sources.is_file(&root) {
        return is_terraform_file(&root).then(|| path::parent(&root).to_owned());
    }
    let entries = sources.list(&root);
    if entries.iter().any(|entry| is_terraform_file(&entry.name)) {
        return Some(root);
    }
    if entries
        .iter()
        .any(|entry| matches!(path::extension(&entry.name), "yaml" | "yml"))
    {
        return None;
    }
    let has_states_below = sources
        .walk(&root)
        .iter()
        .any(|file| is_terraform_file(file));
    has_states_below.then_some(root)
}

fn is_terraform_file(file: &str) -> bool {
    let name = path::file_name(file);
    is_module_file(name) || name == terragrunt::FILE_NAME || name == terragrunt::STACK_FILE_NAME
}
