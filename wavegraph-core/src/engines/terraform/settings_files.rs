//! The files that people pass to a state with `-var-file` and `-backend-config`.

use wavegraph_hcl::{Kind, Library, is_module_file};
use wavegraph_source::{Sources, Span, path};

use super::knowledge::RESOURCES;
pub(crate) use super::state::is_automatic;
use super::state::{Runner, State, is_backend_file};

/// The files of backend settings that lie with the state, or else those above it that could complete its block.
pub(crate) fn backend_files(library: &Library, state: &State) -> Vec<String> {
    if !takes_backend_files(state) {
        return Vec::new();
    }
    let mut files = own_files(library.sources, &state.directory);
    files.retain(|file| holds_backend_settings(library, state, file) && !is_example(file));
    if files.is_empty() {
        files.clone_from(&state.backend.partial_files);
        files.retain(|file| holds_backend_settings(library, state, file));
    }
    files
}

/// The files of variables that lie with the state.
pub(crate) fn variable_files(library: &Library, state: &State) -> Vec<String> {
    let mut files = own_files(library.sources, &state.directory);
    files.retain(|file| file.ends_with(".tfvars") || file.ends_with(".tfvars.json"));
    files.retain(|file| {
        !takes_backend_files(state) || !holds_backend_settings(library, state, file)
    });
    files
}

fn takes_backend_files(state: &State) -> bool {
    !matches!(state.runner, Runner::Terragrunt(_)) && state.backend.span != Span::NONE
}

/// `backend.tfvars` may as well hold the variables of a service that is called the backend.
fn holds_backend_settings(library: &Library, state: &State, file: &str) -> bool {
    if is_automatic(file) || !(is_backend_file(file) || file.ends_with(".backend")) {
        return false;
    }
    let is_variable = |name: &str| {
        state
            .outline
            .root()
            .find(Kind::Variable, "", name)
            .is_some()
    };
    let is_setting = |name: &str| {
        let known = RESOURCES.backend(&state.backend.type_name);
        known.is_some_and(|known| known.is_key(name) || known.store_settings().any(|it| it == name))
    };
    match library.file(file, Span::NONE) {
        Ok(body) if file.ends_with(".tfvars") => body
            .attributes
            .iter()
            .any(|it| !is_variable(&it.name) || is_setting(&it.name)),
        _ => true,
    }
}

fn is_example(file: &str) -> bool {
    ["example", "sample", "template"]
        .iter()
        .any(|word| path::file_name(file).contains(word))
}

/// The files in `directory`, and in the folders below it that hold no Terraform code of their own.
fn own_files(sources: &Sources, directory: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in sources
        .list(directory)
        .iter()
        .filter(|entry| !entry.name.starts_with('.'))
    {
        let inner = path::child(directory, &entry.name);
        if !sources.is_directory(&inner) {
            files.push(inner);
            continue;
        }
        let below = sources.walk(&inner);
        let is_code = |name: &str| is_module_file(name) || name == super::terragrunt::FILE_NAME;
        if !below.iter().any(|file| is_code(path::file_name(file))) {
            files.extend(below);
        }
    }
    files
}
