//! Splitting a Terraform state: which resources go where, the code, and the migration.

mod arrange;
mod code;
mod explain;
mod inventory;
mod layout;
mod migration;
mod outcome;
mod own_keys;
mod problem;
mod projection;
mod subject;
mod verify;

use arrange::Arrangement;
use code::{Code, UnitKeys};
pub use explain::{SplitLink, SplitMove};
use layout::Layout;
pub use outcome::{Split, SplitState};
use subject::Subject;
use wavegraph_graph::{Error, did_you_mean};
use wavegraph_hcl::Library;
use wavegraph_source::path;

use crate::analysis::Analysis;
use crate::engines::terraform::{Runner, State, Terraform};

/// How to split a state. States are numbered from 1, in the order that they are applied.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SplitOptions {
    /// Also give each provider family a state of its own, wherever references allow.
    pub by_provider: bool,
    /// Split only for what stops a first apply, and not for what is fragile.
    pub blocked_only: bool,
    /// Addresses of resources or module calls, each with the number of the state that it must be in.
    pub pins: Vec<(String, usize)>,
    /// Names for the directories of the new states, in order.
    pub names: Vec<String>,
    /// The state that keeps the directory and the backend. By default, the one that moves the least.
    pub keep: Option<usize>,
    /// Migrate with `import` and `removed` blocks instead of a script.
    pub import_blocks: bool,
}

pub(crate) fn split(
    analysis: &Analysis,
    directory: &str,
    options: &SplitOptions,
) -> Result<Split, Error> {
    let sources = analysis.sources();
    let state = find_state(analysis, directory)?;
    let library = Library::new(sources);
    let subject = Subject::of(
        &library,
        analysis.graph(),
        analysis.engine::<Terraform>(),
        state,
    )?;
    split_subject(analysis, &library, state, &subject, options).map_err(|error| match error {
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
    subject: &Subject,
    options: &SplitOptions,
) -> Result<Split, Error> {
    let sources = analysis.sources();
    let arrangement = Arrangement::choose(library, subject, options)?;
    if arrangement.count() == 1 {
        return Ok(Split::new(
            sources,
            &arrangement,
            std::slice::from_ref(&subject.directory),
        ));
    }
    own_keys::require_told(library, state)?;
    let (mut code, notes) = checked_code(analysis, library, subject, &arrangement, options)?;
    let mut split = Split::new(sources, &arrangement, &code.directories);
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
    let real = path::join("", directory)
        .and_then(|it| analysis.sources().resolve(&it).ok())
        .map(|(real, _)| real);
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
pub(crate) fn proposals(analysis: &Analysis) -> Vec<String> {
    let library = Library::new(analysis.sources());
    let mut proposals = Vec::new();
    for (_, state) in analysis.engine::<Terraform>().judged() {
        // A state that cannot be split gets no proposal. Asking to split it gives the reason.
        if !state.hazards.is_empty()
            && let Ok(text) = proposal(analysis, &library, state)
        {
            proposals.push(text);
        }
    }
    proposals
}

fn proposal(analysis: &Analysis, library: &Library, state: &State) -> Result<String, Error> {
    let subject = Subject::of(
        library,
        analysis.graph(),
        analysis.engine::<Terraform>(),
        state,
    )?;
    let arrangement = Arrangement::choose(library, &subject, &SplitOptions::default())?;
    let directories = code::directories(library, &subject, &arrangement)?;
    let split = Split::new(analysis.sources(), &arrangement, &directories);
    let states: Vec<String> = split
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
