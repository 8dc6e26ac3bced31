//! Analyses the code that a split would write, before anyone sees it.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_hcl::{Library, Mention, Module};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::SplitOptions;
use super::code::Code;
use super::layout::Layout;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::terraform::{Hazard, State, Terraform};

fn code_files<'a>(code: &'a Code) -> impl Iterator<Item = &'a str> {
    let is_code = |file: &&str| {
        matches!(
            path::extension(file),
            "tf" | "tofu" | "hcl" | "tfvars" | "tfbackend"
        )
    };
    code.output.changes.paths().filter(is_code)
}

pub(super) fn parses(after: &Analysis, code: &Code) -> Result<(), Error> {
    let library = Library::new(after.sources());
    for file in code_files(code) {
        let unsafe_edit = |problem: Problem| {
            Error::Impossible(format!(
                "{file} cannot be rewritten safely ({})",
                problem.message
            ))
        };
        library.file(file, Span::NONE).map_err(unsafe_edit)?;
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
    let library = Library::new(after.sources());
    let all = after.engine::<Terraform>().states.iter();
    let states: Vec<&State> = all
        .filter(|state| code.directories.contains(&state.directory))
        .collect();
    let directories: BTreeSet<&str> = code_files(code).map(path::parent).collect();
    // A unit's directory may hold only a part of its root module.
    let is_state = |directory: &&str| code.directories.iter().any(|it| it == directory);
    let modules = directories
        .into_iter()
        .filter(|it| !is_state(it))
        .map(|it| library.module(it));
    for module in modules.chain(
        states
            .iter()
            .map(|state| state.outline.modules[0].module.clone()),
    ) {
        if let Some(address) = dangling(&module, layout) {
            let directory = path::shown(&module.directory);
            return Err(Error::Impossible(format!(
                "{directory} would refer to {address} without having it"
            )));
        }
    }
    require_one_owner(&states)?;
    let ignored = code
        .output
        .changes
        .paths()
        .filter(|file| after.sources().is_ignored_by_git(file));
    let ignored =
        ignored.map(|file| format!("Git ignores {file}. Commit it with `git add --force`."));
    let is_meant = |hazard: &Hazard| !options.blocked_only || !hazard.blocked_users().is_empty();
    let faulty = states
        .iter()
        .filter(|state| state.hazards.iter().any(is_meant));
    Ok(faulty
        .map(|state| {
            format!(
                "{} shows a further fault once it is split. Split it in turn.",
                state.name()
            )
        })
        .chain(ignored)
        .collect())
}

/// What Terragrunt generates, or lays over a module, is in every copy of the unit.
fn require_one_owner(states: &[&State]) -> Result<(), Error> {
    let mut owners = BTreeMap::new();
    for state in states {
        let outline = &state.outline;
        for address in (0..outline.items.len())
            .filter(|&it| outline.is_managed(it))
            .map(|it| outline.address(it))
        {
            if let Some(other) = owners
                .insert(address.clone(), state.name())
                .filter(|&it| it != state.name())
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

/// Something that `module` mentions and lacks, though a file of the old code declared it.
fn dangling(module: &Module, layout: &Layout) -> Option<String> {
    let mentions = module
        .declarations
        .iter()
        .flat_map(|declaration| Mention::all_in(&declaration.body));
    mentions
        .filter(|mention| !matches!(mention.setting.as_str(), "from" | "to"))
        .find_map(|mention| {
            let names = [mention.key(0), mention.key(1), mention.key(2)];
            let declared_in = |old: &Module| {
                let declaration = &old.declarations[old.resolve(&names)?.0];
                old.files
                    .iter()
                    .any(|file| file.id == declaration.span.file)
                    .then(|| declaration.address())
            };
            layout
                .scopes
                .iter()
                .filter(|_| module.resolve(&names).is_none())
                .find_map(|scope| declared_in(&scope.module))
        })
}
