//! The answer of `impact` for every phase, in little room.

use std::fmt::Write;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use wavegraph_graph::{Graph, Phase, PhaseId, PhaseKind, held_up_by};

// The work grows with the square of the phases. Past either limit, the page names the command instead.
const MOST_PHASES: usize = 5_000;
/// The most phases that all answers together list.
const MOST_LISTED: usize = 1_500_000;
/// How many phases are asked about at once. It is fixed, so that the limit falls in the same place on any machine.
const BATCH: usize = 64;

/// One for each phase of a graph, in its order.
#[derive(Serialize)]
pub(super) struct Impacts(Vec<Entry>);

#[derive(Serialize)]
struct Entry {
    id: String,
    kind: PhaseKind,
    name: String,
    /// None past a limit.
    impact: Option<Impact>,
}

/// Sets of phases are written by `runs`.
#[derive(Serialize)]
struct Impact {
    stuck: String,
    /// Each reason for which phases wait for this very one, and those phases.
    direct: Vec<(String, String)>,
    #[serde(skip)]
    count: usize,
}

impl Impacts {
    pub(super) fn of(graph: &Graph) -> Impacts {
        Impacts::within(graph, MOST_LISTED)
    }

    fn within(graph: &Graph, most_listed: usize) -> Impacts {
        let mut impacts = Vec::new();
        if let ids @ [first, others @ ..] = graph.phase_ids()
            && ids.len() <= MOST_PHASES
        {
            // This works out the lazy parts of the graph, which threads would wait for each other to do.
            impacts.push(Impact::of(graph, *first));
            let mut listed = 0;
            for batch in others.chunks(BATCH) {
                let answers = batch.par_iter().map(|&id| Impact::of(graph, id));
                let answers: Vec<Option<Impact>> = answers.collect();
                listed += answers.iter().flatten().map(|it| it.count).sum::<usize>();
                impacts.extend(answers);
                if listed > most_listed {
                    break;
                }
            }
        }
        let mut impacts = impacts.into_iter();
        let entry = |phase: &Phase| Entry {
            id: phase.id.clone(),
            kind: phase.kind,
            name: phase.name.clone(),
            impact: impacts.next().flatten(),
        };
        Impacts(graph.phases().iter().map(entry).collect())
    }
}

impl Impact {
    fn of(graph: &Graph, id: PhaseId) -> Option<Impact> {
        let mut stuck = Vec::new();
        let mut direct: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (other, reason) in held_up_by(graph, id).ok()? {
            stuck.push(other);
            if let Some(reason) = reason {
                direct.entry(reason).or_default().push(other);
            }
        }
        Some(Impact {
            count: stuck.len(),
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
    use super::*;
    use crate::Loader;

    #[test]
    fn past_the_limit_phases_have_no_answer_rather_than_an_empty_one() {
        let link = |it: usize| format!("{{name: p{}, after: [p{it}]}}", it + 1);
        let chain = Vec::from_iter((0..99).map(link)).join(", ");
        let config = format!("{{version: 1, phases: [{{name: p0}}, {chain}]}}");
        let platform = Loader::from_files([("wavegraph.yaml", config)]).load();
        let Impacts(entries) = Impacts::within(platform.unwrap().graph(), 10);
        let answered = entries.iter().filter(|entry| entry.impact.is_some());
        assert_eq!((answered.count(), entries.len()), (1 + BATCH, 100));
    }

    #[test]
    fn a_set_is_written_as_gaps_and_runs() {
        assert_eq!(runs(vec![9, 3, 2, 4]), "2 3 4 1");
        assert_eq!(runs(Vec::new()), "");
    }
}
