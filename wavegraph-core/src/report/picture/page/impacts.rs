//! The answer of `impact` for every phase, in little room.

use std::fmt::Write;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use wavegraph_graph::{Graph, PhaseId, PhaseKind, held_up_by};

/// The work grows with the square of the phases. Past this many, the page names the command instead.
const MOST_PHASES: usize = 5_000;

/// One for each phase of a graph, in its order.
#[derive(Serialize)]
pub(super) struct Impacts(Vec<Impact>);

/// Sets of phases are written by `runs`.
#[derive(Serialize)]
struct Impact {
    id: String,
    kind: PhaseKind,
    name: String,
    stuck: String,
    /// Each reason for which phases wait for this very one, and those phases.
    direct: Vec<(String, String)>,
}

impl Impacts {
    pub(super) fn of(graph: &Graph) -> Option<Impacts> {
        let ids = graph.phase_ids();
        if ids.len() > MOST_PHASES {
            return None;
        }
        // Lazy parts of the graph are worked out here, and not by threads that wait for each other.
        let first = ids.first().and_then(|&id| Impact::of(graph, id));
        let others = ids
            .par_iter()
            .skip(1)
            .filter_map(|&id| Impact::of(graph, id));
        let others: Vec<Impact> = others.collect();
        Some(Impacts(first.into_iter().chain(others).collect()))
    }
}

impl Impact {
    fn of(graph: &Graph, id: PhaseId) -> Option<Impact> {
        let phase = graph.get(id)?;
        let mut stuck = Vec::new();
        let mut direct: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (other, reason) in held_up_by(graph, id).ok()? {
            stuck.push(other);
            if let Some(reason) = reason {
                direct.entry(reason).or_default().push(other);
            }
        }
        Some(Impact {
            id: phase.id.clone(),
            kind: phase.kind,
            name: phase.name.clone(),
            stuck: runs(stuck),
            direct: Vec::from_iter(direct.into_iter().map(|(why, them)| (why, runs(them)))),
        })
    }
}

/// A set of indices as the lengths of its gaps and runs in turn: 2, 3, 4 and 9 are `2 3 4 1`.
fn runs(mut indices: Vec<usize>) -> String {
    indices.sort_unstable();
    let (mut text, mut end) = (String::new(), 0);
    for run in indices.chunk_by(|a, b| a + 1 == *b) {
        let space = if text.is_empty() { "" } else { " " };
        let _ = write!(text, "{space}{} {}", run[0] - end, run.len());
        end = run[0] + run.len();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::runs;

    #[test]
    fn a_set_is_written_as_gaps_and_runs() {
        assert_eq!(runs(vec![9, 3, 2, 4]), "2 3 4 1");
        assert_eq!(runs(Vec::new()), "");
    }
}
