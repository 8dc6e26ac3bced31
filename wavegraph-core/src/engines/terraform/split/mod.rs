//! Splitting a Terraform state: which resources go where, the code, and the migration.

mod arrange;
mod code;
mod company;
mod cuts;
mod environments;
mod explain;
mod faults;
mod inventory;
mod layout;
mod measures;
mod migration;
mod modules;
mod moves;
mod needs;
mod options;
mod outcome;
mod own_keys;
mod problem;
mod projection;
mod seams;
mod steering;
mod subject;
mod summary;
mod verify;

use std::collections::BTreeSet;

use arrange::Arrangement;
use code::{Code, UnitKeys};
pub(super) use code::{add_to_block, aligned, indent_at, quoted};
use cuts::Cutter;
pub use cuts::SplitCut;
use environments::Environments;
pub use explain::{SplitLink, SplitMove};
use layout::Layout;
use measures::Measures;
pub use measures::{BlastRadius, SplitCopy, SplitValue};
pub use options::{SplitBy, SplitOptions};
pub use outcome::{Split, SplitState};
use subject::Subject;
use wavegraph_graph::{Error, did_you_mean};
use wavegraph_hcl::Library;
use wavegraph_source::path;

use crate::analysis::Analysis;
use crate::engines::terraform::{Runner, State, Terraform};

/// Splits the state in `directory` as `analysis` has it, so that it holds in each of `all`.
pub(crate) fn split(
    all: &[Analysis],
    analysis: &Analysis,
    directory: &str,
    options: &SplitOptions,
) -> Result<Split, Error> {
    let state = find_state(analysis, directory)?;
    let library = Library::new(analysis.sources());
    let environments = Environments::new(all, analysis, &[state])?;
    let mut subject = Subject::of(
        &library,
        &environments,
        analysis.engine::<Terraform>(),
        state,
    )?;
    split_subject(analysis, &library, state, &mut subject, options).map_err(|error| match error {
        Error::Impossible(reason) => {
            Error::Impossible(format!("{} cannot be split: {reason}", state.name()))
        }
        other => other,
    })
}

fn split_subject(
    analysis: &Analysis,
    library: &Library,
    state: &State,
    subject: &mut Subject,
    options: &SplitOptions,
) -> Result<Split, Error> {
    let (arrangement, caveat) = arranged(library, subject, options)?;
    let subject = &*subject;
    let measures = Measures::of(library, subject, &arrangement, &options.names)?;
    let mut split = Split::new(analysis.sources(), &arrangement, measures);
    split.notes.extend(caveat);
    let cutter = Cutter {
        library,
        subject,
        options,
    };
    split.cuts = cutter.beside(&arrangement);
    if arrangement.count() == 1 {
        return Ok(split);
    }
    split.notes.extend(subject.way_without_a_split());
    own_keys::require_told(library, state)?;
    let (mut code, notes) = checked_code(analysis, library, subject, &arrangement, options)?;
    split.notes.extend(notes);
    if options.import_blocks {
        migration::blocks(&arrangement, &mut code);
    } else {
        split.script = Some(migration::script(subject, &arrangement, &mut code));
    }
    if matches!(state.runner, Runner::Terramate) {
        split.notes.push(
            "Make each new directory a Terramate stack that comes `after` those before it."
                .to_owned(),
        );
    }
    split.notes.extend(code.output.notes);
    split.changes = code.output.changes;
    Ok(split)
}

/// Blocks that are never on together can close a cycle in a trial. `subject` then loses what trials found,
/// and a note says so.
fn arranged(
    library: &Library,
    subject: &mut Subject,
    options: &SplitOptions,
) -> Result<(Arrangement, Option<String>), Error> {
    match Arrangement::choose(library, subject, options) {
        Err(Error::Impossible(reason)) if subject.constraints.iter().any(|it| it.is_supposed) => {
            subject.constraints.retain(|it| !it.is_supposed);
            let note = format!(
                "The split holds for the variables that the repository shows. With every block switched on, {reason}"
            );
            Ok((Arrangement::choose(library, subject, options)?, Some(note)))
        }
        other => Ok((other?, None)),
    }
}

/// Writes the code, and analyses it again before anyone sees it. Also gives notes on faults that remain.
fn checked_code<'a>(
    before: &Analysis,
    library: &Library<'a>,
    subject: &Subject,
    arrangement: &Arrangement,
    options: &SplitOptions,
) -> Result<(Code<'a>, Vec<String>), Error> {
    let attempt = |unit_keys: UnitKeys| {
        let code = code::write(library, subject, arrangement, &options.names, unit_keys)?;
        let after = before.with_edits(code.output.changes.contents())?;
        verify::parses(&after, &code)?;
        Ok::<_, Error>((code, after))
    };
    let (mut code, mut after) = attempt(UnitKeys::Inherited)?;
    // Most units have a key that follows their path, and that is best left alone.
    if subject.unit.is_some() && own_keys::require_apart(&after, &code).is_err() {
        (code, after) = attempt(UnitKeys::Changed)?;
    }
    own_keys::require_apart(&after, &code)?;
    own_keys::require_unused(before, &after, &code, arrangement.home)?;
    own_keys::keep_files_from_git(&after, &mut code, arrangement.home)?;
    let notes = verify::result(&after, arrangement.layout(), &code, options)?;
    Ok((code, notes))
}

fn find_state<'a>(analysis: &'a Analysis, directory: &str) -> Result<&'a State, Error> {
    let states = &analysis.engine::<Terraform>().states;
    // A state that a tool generates need not exist yet.
    let real = path::join("", directory)
        .map(|it| analysis.sources().resolve(&it).map_or(it, |(real, _)| real));
    states
        .iter()
        .find(|state| Some(&state.directory) == real.as_ref())
        .ok_or_else(|| {
            let nearest = did_you_mean(directory, states.iter().map(State::name));
            Error::UnknownName(format!(
                "{directory} is not the directory of a Terraform state in this repository{nearest}"
            ))
        })
}

fn unknown_address(layout: &Layout, address: &str) -> Error {
    let known: Vec<String> = layout.placed().map(|item| layout.address(item)).collect();
    let nearest = did_you_mean(address, known.iter().map(String::as_str));
    Error::UnknownName(format!(
        "the state has no resource or module call `{address}`{nearest}"
    ))
}

/// For each state that cannot be applied safely in one run, the states that it would become.
pub(crate) fn proposals(all: &[Analysis]) -> Vec<String> {
    let mut proposals = Vec::new();
    let mut seen = BTreeSet::new();
    for analysis in all {
        let terraform = analysis.engine::<Terraform>();
        let mut states: Vec<&State> = terraform.judged().map(|(_, state)| state).collect();
        states.retain(|state| !state.hazards.is_empty() && seen.insert(&state.directory));
        let Ok(environments) = Environments::new(all, analysis, &states) else {
            continue;
        };
        let library = Library::new(analysis.sources());
        // A state that cannot be split gets no proposal. Asking to split it gives the reason.
        let propose = |state| proposal(&library, &environments, terraform, state).ok();
        proposals.extend(states.into_iter().filter_map(propose));
    }
    proposals
}

fn proposal(
    library: &Library,
    environments: &Environments,
    terraform: &Terraform,
    state: &State,
) -> Result<String, Error> {
    let mut subject = Subject::of(library, environments, terraform, state)?;
    let (arrangement, _) = arranged(library, &mut subject, &SplitOptions::default())?;
    let states: Vec<String> = Measures::of(library, &subject, &arrangement, &[])?
        .states
        .iter()
        .map(|it| format!("{} ({})", it.dir, it.contents()))
        .collect();
    Ok(format!(
        "`wavegraph split {}` would make it {}",
        state.name(),
        states.join(", then ")
    ))
}
