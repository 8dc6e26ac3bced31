//! Proves, on the analysis of the written code, that each new state is stored apart from every other.

use wavegraph_hcl::Library;
use wavegraph_source::{Privacy, path};

use super::code::Code;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::terraform::{Identity, LinkKind, Runner, State, Terraform};

/// Refuses a state whose key is not in the repository: no other key could be shown to differ from it.
pub(super) fn require_told(library: &Library, old: &State) -> Result<(), Error> {
    let is_unit = matches!(old.runner, Runner::Terragrunt(_));
    let identities = Identity::all_of(library, old);
    // A key that is worked out at run time can still be given a suffix.
    if identities.iter().all(|it| it.has_key() || it.is_written) {
        return Ok(());
    }
    let advice = match old.backend.type_name.as_str() {
        _ if is_unit => "set it in a `remote_state` block",
        "cloud" => "name its workspace in the `cloud` block",
        _ => "write it in the `backend` block, or in a *.tfbackend file beside that",
    };
    let place = library
        .sources
        .locate(old.span())
        .map_or_else(String::new, |place| format!("{place}: "));
    Err(Error::Impossible(format!(
        "{place}the code does not tell the key of its backend, so a new state cannot be given its own; {advice}"
    )))
}

/// Each state of the split, with the stored states that it may work on.
fn identities<'a>(
    after: &'a Analysis,
    code: &Code,
) -> Result<Vec<(&'a State, Vec<Identity>)>, Error> {
    let library = Library::new(after.sources());
    let find = |directory: &String| {
        let state = after
            .engine::<Terraform>()
            .states
            .iter()
            .find(|state| state.directory == *directory);
        let state = state
            .filter(|state| state.is_read_in_full())
            .ok_or_else(|| {
                Error::Impossible(format!(
                    "{directory} could not be read as a state once it is written"
                ))
            })?;
        Ok((state, Identity::all_of(&library, state)))
    };
    code.directories.iter().map(find).collect()
}

/// Refuses unless the states of the split surely differ from each other.
pub(super) fn require_apart(after: &Analysis, code: &Code) -> Result<(), Error> {
    let states = identities(after, code)?;
    for (at, (state, own)) in states.iter().enumerate() {
        for (other, others) in &states[..at] {
            let Some(same) = own
                .iter()
                .find(|it| others.iter().any(|other| !it.differs_from_copy(other)))
            else {
                continue;
            };
            let advice = match state.runner {
                Runner::Terragrunt(_) => {
                    "make the key depend on the unit, as `path_relative_to_include()` does"
                }
                _ => "write the key as a plain string that names the state",
            };
            return Err(Error::Impossible(format!(
                "{} and {} might both work on {}, and one would destroy the other; {advice}",
                other.name(),
                state.name(),
                same.shown()
            )));
        }
    }
    Ok(())
}

/// Refuses a new key that another directory has or reads, or whose file exists.
pub(super) fn require_unused(
    before: &Analysis,
    after: &Analysis,
    code: &Code,
    home: usize,
) -> Result<(), Error> {
    let library = Library::new(before.sources());
    let existing = &before.engine::<Terraform>().states;
    let mut taken: Vec<(String, Identity)> = Vec::new();
    for state in existing {
        let own = Identity::all_of(&library, state);
        taken.extend(
            own.into_iter()
                .map(|it| (format!("belongs to {}", state.name()), it)),
        );
        let mut reads = state.links.iter().filter(|it| it.kind == LinkKind::Read);
        if reads.any(|link| link.target.is_none() || !link.is_certain()) {
            let read = Identity::read_by(state);
            taken.extend(
                read.into_iter()
                    .map(|it| (format!("is one that {} reads", state.name()), it)),
            );
        }
    }
    for (_, (state, own)) in identities(after, code)?
        .iter()
        .enumerate()
        .filter(|(level, _)| *level != home)
    {
        for new in own {
            let owner = taken
                .iter()
                .find(|(_, other)| new.may_be(other))
                .map(|(owner, _)| owner.as_str());
            let exists = new
                .file()
                .is_some_and(|file| before.sources().is_file(file));
            if let Some(reason) = owner.or(exists.then_some("exists already")) {
                return Err(Error::Impossible(format!(
                    "{} would get {}, which {reason}; give the new states other names with --name",
                    state.name(),
                    new.shown()
                )));
            }
        }
    }
    Ok(())
}

/// A local state holds secrets. If Git is kept from the old one's file, it is kept from the new ones too.
pub(super) fn keep_files_from_git(
    after: &Analysis,
    code: &mut Code,
    home: usize,
) -> Result<(), Error> {
    let sources = after.sources();
    let states = identities(after, code)?;
    let is_hidden = |file: &str| {
        matches!(
            sources.privacy(file),
            Some(Privacy::Ignored | Privacy::Filtered(_))
        )
    };
    for (_, (state, own)) in states
        .iter()
        .enumerate()
        .filter(|(level, _)| *level != home)
    {
        let (old_state, old) = &states[home];
        for (old, new) in old
            .iter()
            .filter_map(Identity::file)
            .zip(own.iter().filter_map(Identity::file))
        {
            let is_inside = path::join("", new).is_some_and(|it| it == new);
            for ending in ["", ".backup"] {
                if is_inside
                    && is_hidden(&format!("{old}{ending}"))
                    && !is_hidden(&format!("{new}{ending}"))
                {
                    code.output.ignore_in_git(&format!("{new}{ending}"));
                }
            }
        }
        let hides_workspaces = |state: &State| {
            is_hidden(&path::child(
                &state.directory,
                "terraform.tfstate.d/any/terraform.tfstate",
            ))
        };
        if state.backend.type_name == "local"
            && hides_workspaces(old_state)
            && !hides_workspaces(state)
        {
            code.output
                .ignore_in_git(&path::child(&state.directory, "terraform.tfstate.d"));
        }
    }
    Ok(())
}
