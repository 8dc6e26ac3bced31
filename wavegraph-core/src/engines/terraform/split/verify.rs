//! Analyses the code that a split would write, before anyone sees it.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_hcl::{Library, Mention, Module};
use wavegraph_source::{Span, path};

use super::SplitOptions;
use super::code::Code;
use super::layout::Layout;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::terraform::{State, Terraform};

fn code_files<'a>(code: &'a Code) -> impl Iterator<Item = &'a str> {
    code.output.changes.paths().filter(|file| {
        matches!(
            path::extension(file),
            "tf" | "tofu" | "hcl" | "tfvars" | "tfbackend"
        )
    })
}

pub(super) fn parses(after: &Analysis, code: &Code) -> Result<(), Error> {
    let library = Library::new(after.sources());
    for file in code_files(code) {
        if let Err(problem) = library.file(file, Span::NONE) {
            return Err(Error::Impossible(format!(
                "{file} cannot be rewritten safely ({})",
                problem.message
            )));
        }
    }
    Ok(())
}

/// Refuses code that has lost something that it refers to, or that manages a resource twice.
/// Returns notes on faults that remain.
pub(super) fn result(
    after: &Analysis,
    layout: &Layout,
    code: &Code,
    options: &SplitOptions,
) -> Result<Vec<String>, Error> {
    let states: Vec<&State> = after
        .engine::<Terraform>()
        .states
        .iter()
        .filter(|state| code.directories.contains(&state.directory))
        .collect();
    let library = Library::new(after.sources());
    let directories: BTreeSet<&str> = code_files(code).map(path::parent).collect();
    for directory in directories {
        // A unit's directory may hold only a part of its root module, so states are checked below.
        if !code.directories.iter().any(|it| it == directory) {
            require_declared(&library.module(directory), layout)?;
        }
    }
    for state in &states {
        require_declared(state.outline.root(), layout)?;
    }
    require_one_owner(&states)?;

    let mut notes = Vec::new();
    for state in states {
        if has_fault(state, options) {
            notes.push(format!(
                "{} shows a further fault once it is split. Split it in turn.",
                state.name()
            ));
        }
    }
    for file in code.output.changes.paths() {
        if after.sources().is_ignored_by_git(file) {
            notes.push(format!(
                "Git ignores {file}. Commit it with `git add --force`."
            ));
        }
    }
    Ok(notes)
}

/// Whether `state` has a hazard of the kind that the split was asked to remove.
fn has_fault(state: &State, options: &SplitOptions) -> bool {
    state
        .hazards
        .iter()
        .any(|hazard| !options.blocked_only || !hazard.blocked_users().is_empty())
}

/// Refuses a resource that is in two states. That happens when Terragrunt generates it or copies it
/// over the module, since every copy of the unit then has it.
fn require_one_owner(states: &[&State]) -> Result<(), Error> {
    let mut owners = BTreeMap::new();
    for state in states {
        let outline = &state.outline;
        for item in (0..outline.items.len()).filter(|&item| outline.is_managed(item)) {
            let address = outline.address(item);
            if let Some(other) = owners.insert(address.clone(), state.name())
                && other != state.name()
            {
                return Err(Error::Impossible(format!(
                    "{address} would be in both {other} and {}; move it into the unit's module",
                    state.name()
                )));
            }
        }
    }
    Ok(())
}

/// Refuses a module that mentions something which it lacks and the old code declared.
fn require_declared(module: &Module, layout: &Layout) -> Result<(), Error> {
    let mentions = module
        .declarations
        .iter()
        .flat_map(|declaration| Mention::all_in(&declaration.body));
    for mention in mentions {
        // `moved`, `removed` and `import` blocks hold addresses, not references.
        let is_address = matches!(mention.setting.as_str(), "from" | "to");
        let names = [mention.key(0), mention.key(1), mention.key(2)];
        if is_address || module.resolve(&names).is_some() {
            continue;
        }
        if let Some(address) = layout
            .scopes
            .iter()
            .find_map(|old| declared_in(&old.module, &names))
        {
            let directory = path::shown(&module.directory);
            return Err(Error::Impossible(format!(
                "{directory} would refer to {address} without having it"
            )));
        }
    }
    Ok(())
}

/// The address of what `names` refers to, if one of the module's own files declares it.
fn declared_in(module: &Module, names: &[&str]) -> Option<String> {
    let (index, _) = module.resolve(names)?;
    let declaration = &module.declarations[index];
    let is_own = module
        .files
        .iter()
        .any(|file| file.id == declaration.span.file);
    is_own.then(|| declaration.address())
}
