//! The order in which a repository's own pipelines apply its states.

mod atlantis;
mod gates;
mod github;
mod run;

use rustc_hash::FxHashMap;
use wavegraph_source::{Node, Sources, path};

pub(crate) use run::{Disorder, Run, Service};

use super::links::{Evidence, Link};
use super::{LinkKind, Runner, State};
use crate::engines::Context;

#[derive(Default)]
pub(crate) struct Pipelines {
    /// Those that apply any state.
    pub(crate) runs: Vec<Run>,
}

impl Pipelines {
    pub(super) fn read(context: &Context, states: &[State]) -> Pipelines {
        if states.len() < 2 {
            return Pipelines::default();
        }
        let directories = Directories::of(states);
        let mut runs = github::runs(context, &directories);
        runs.extend(atlantis::run(context.sources(), &directories));
        Pipelines { runs }
    }

    /// Takes the target from each link that rests only on a name or a guess, where pipelines apply the two
    /// the other way round. People have seen those work.
    pub(super) fn overrule_guesses(&self, states: &mut [State]) {
        for state in states {
            let number = state.number;
            let is_later = |it: &mut usize| self.orders(number, *it) && !self.orders(*it, number);
            for link in state.links.iter_mut().filter(|link| is_guess(link)) {
                if let Some(target) = link.target.take_if(is_later) {
                    link.evidence = Evidence::Contradicted(target);
                }
            }
        }
    }

    /// Whether some pipeline applies the state `earlier` before `later`.
    pub(crate) fn orders(&self, earlier: usize, later: usize) -> bool {
        self.runs.iter().any(|run| run.orders(earlier, later))
    }
}

fn is_guess(link: &Link) -> bool {
    let is_namesake = matches!(link.kind, LinkKind::Lookup | LinkKind::Login);
    !link.is_certain() && (is_namesake || !link.is_by_name())
}

/// The states, by the directories that pipelines name.
struct Directories<'a> {
    states: &'a [State],
    numbers: FxHashMap<&'a str, usize>,
}

impl<'a> Directories<'a> {
    fn of(states: &'a [State]) -> Directories<'a> {
        let numbers = states.iter().map(|it| (it.directory.as_str(), it.number));
        Directories {
            states,
            numbers: numbers.collect(),
        }
    }

    fn state_in(&self, directory: &str) -> Option<usize> {
        self.numbers.get(directory).copied()
    }

    /// What `terragrunt run --all` applies from `directory`.
    fn units_below(&self, directory: &str) -> Vec<usize> {
        let mut units = Vec::new();
        for state in self.states {
            if matches!(&state.runner, Runner::Terragrunt(unit) if !unit.exclusion.from_apply)
                && path::within(directory, &state.directory).is_some()
            {
                units.push(state.number);
            }
        }
        units
    }
}

/// The YAML of a file, unless it is broken and so runs nothing.
fn document(sources: &Sources, file: &str) -> Option<Node> {
    let file = sources.file(file).ok()?;
    let parsed = file.yaml();
    let first = parsed.documents.first().cloned();
    first.filter(|_| parsed.error.is_none())
}

/// The other state whose outputs or resources `link` surely reads. A backend does not count: people
/// make that once, before any pipeline can run.
pub(crate) fn state_read_by(link: &Link) -> Option<usize> {
    let reads = matches!(link.kind, LinkKind::Read | LinkKind::Lookup);
    link.target.filter(|_| reads && link.is_certain())
}
