//! States that a repository keeps, but marks as not to be applied.

use wavegraph_graph::digraph::Digraph;

use super::{State, links};
use crate::engines::Assembly;

/// How the name of a directory ends if it is switched off.
const MARKS: [&str; 2] = ["--", "disabled"];

/// Records the marked states that are neither `named` nor needed by one in use.
pub(super) fn record(assembly: &mut Assembly, states: &[State], named: &[String]) {
    let is_in_use = |state: &&State| mark_of(state).is_none() || named.contains(&state.directory);
    let in_use: Vec<usize> = states
        .iter()
        .filter(is_in_use)
        .map(|it| it.number)
        .collect();
    // A mark that every state has sets none apart.
    if in_use.len() == states.len() || in_use.is_empty() {
        return;
    }
    let needs = Digraph::new(states.len(), links::edges(states, |link| link.is_certain()));
    let needed = needs.reached_from(in_use);
    for state in states.iter().filter(|it| !needed.contains(it.number)) {
        if let Some((phase, mark)) = state.phase.zip(mark_of(state)) {
            let reason = format!(
                "a directory whose name ends in `{mark}` is taken to be switched off; name it with --root to have it judged"
            );
            assembly.out_of_use.insert(phase, reason);
        }
    }
}

fn mark_of(state: &State) -> Option<&'static str> {
    let mut names = state.directory.split('/');
    names.find_map(|name| MARKS.into_iter().find(|mark| name.ends_with(mark)))
}
