//! Analyses the code that a split would write, before anyone sees it.

use std::collections::BTreeSet;

use super::SplitOptions;
use super::code::Code;
use super::layout::Layout;
use crate::Error;
use crate::check::Analysis;
use crate::engine::terraform::Hazard;
use crate::manifest::Problem;
use crate::render::hcl::{Library, Mention, Module};
use crate::source::{Span, path};

/// Refuses code that does not parse or has lost something that it refers to. Returns notes on faults that remain.
pub(super) fn result(
    before: &Analysis,
    layout: &Layout,
    code: &Code,
    options: &SplitOptions,
) -> Result<Vec<String>, Error> {
    let after = before.with_edits(code.output.changes.contents())?;
    let library = Library::new(after.sources());
    let files =
        || code.output.changes.paths().filter(|file| matches!(path::extension(file), "tf" | "tofu" | "hcl"));
    for file in files() {
        let unsafe_edit = |problem: Problem| {
            Error::Impossible(format!("{file} cannot be rewritten safely ({})", problem.message))
        };
        library.file(file, Span::NONE).map_err(unsafe_edit)?;
    }
    for directory in files().map(path::parent).collect::<BTreeSet<_>>() {
        if let Some(address) = dangling(&library.module(directory), layout) {
            return Err(Error::Impossible(format!("{directory} would refer to {address} without having it")));
        }
    }
    let states =
        after.engines.terraform.states.iter().filter(|state| code.directories.contains(&state.directory));
    let is_meant = |hazard: &Hazard| !options.blocked_only || !hazard.blocked_users().is_empty();
    let faulty = states.filter(|state| state.hazards.iter().any(is_meant));
    Ok(faulty
        .map(|state| format!("{} shows a further fault once it is split. Split it in turn.", state.name()))
        .collect())
}

/// Something that `module` mentions and lacks, though a file of the old code declared it.
fn dangling(module: &Module, layout: &Layout) -> Option<String> {
    let mentions = module.declarations.iter().flat_map(|declaration| Mention::all_in(&declaration.body));
    mentions.filter(|mention| !matches!(mention.setting.as_str(), "from" | "to")).find_map(|mention| {
        let names = [mention.key(0), mention.key(1), mention.key(2)];
        let declared_in = |old: &Module| {
            let declaration = &old.declarations[old.resolve(&names)?.0];
            old.files.iter().any(|file| file.id == declaration.span.file).then(|| declaration.address())
        };
        layout
            .scopes
            .iter()
            .filter(|_| module.resolve(&names).is_none())
            .find_map(|scope| declared_in(&scope.module))
    })
}
