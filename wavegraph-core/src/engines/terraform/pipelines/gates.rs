//! Puts the pipelines' order into the graph. It comes last, once every need is known, so that it can
//! give way wherever it would close a loop.

use indexmap::IndexMap;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{EventGraph, GateKind, PhaseIndex};
use wavegraph_source::Span;

use super::Pipelines;
use super::run::Earlier;
use crate::engines::Assembly;
use crate::engines::terraform::State;
use crate::engines::terraform::phases::state_of;

/// The most pairs of states that pipelines order in one analysis.
const MOST_PAIRS: usize = 250_000;
/// The most steps in sorting out the pairs that lie on loops. The rest of those are dropped.
const MOST_STEPS: usize = 5_000_000;

/// Two phases, the earlier first.
type Pair = (PhaseIndex, PhaseIndex);

impl Pipelines {
    pub(in crate::engines::terraform) fn add_gates(
        &self,
        assembly: &mut Assembly,
        states: &[State],
    ) {
        let pairs = self.pairs(assembly, states);
        if pairs.is_empty() {
            return;
        }
        let graph = &mut assembly.graph;
        for pair in without_loops(graph, pairs.keys().copied().collect()) {
            let (earlier, later) = pair;
            // A wait for `ready` itself would make the code's own dependencies look redundant, though
            // they hold for every run and a pipeline's order only for its own.
            let done = graph.add_event(earlier);
            graph.follow(graph.events(earlier).ready, done);
            let name = &graph.phase(earlier).name;
            let reason = format!("is applied after {name} by a pipeline");
            let started = graph.events(later).started;
            graph.add_gate(done, started, GateKind::Declared, reason, pairs[&pair]);
        }
    }

    /// The judged states that a pipeline orders, each with its line. The rest become blind spots.
    fn pairs(&self, assembly: &mut Assembly, states: &[State]) -> IndexMap<Pair, Span> {
        let mut pairs = IndexMap::new();
        let mut unknown = IndexMap::new();
        let mut budget = MOST_PAIRS;
        for run in &self.runs {
            let waits = run.waits(&mut budget);
            if waits.is_none() || run.is_cut_short {
                let reason = format!("{} is past the limit on a pipeline's size", run.file);
                let mut applied = run.states();
                let first = applied.find_map(|(state, span)| Some((states[state].phase?, span)));
                unknown.extend(first.map(|(phase, span)| ((phase, reason), span)));
            }
            for wait in waits.unwrap_or_default() {
                let Some(later) = states[wait.later].phase else {
                    continue;
                };
                match wait.earlier {
                    Earlier::State(earlier) => {
                        if let Some(earlier) = states[earlier].phase.filter(|it| *it != later) {
                            pairs.entry((earlier, later)).or_insert(wait.span);
                        }
                    }
                    Earlier::UnknownState => {
                        let reason =
                            "a pipeline applies it after a state whose directory is computed"
                                .to_owned();
                        unknown.entry((later, reason)).or_insert(wait.span);
                    }
                }
            }
        }
        for ((phase, reason), span) in unknown {
            assembly.unresolved_order(phase, reason, span);
        }
        pairs
    }
}

/// Every pair of phases of which the second may wait for the first. A release counts as its state.
fn possible_waits(graph: &EventGraph) -> Vec<(usize, usize)> {
    let whole = |phase| state_of(graph, phase).unwrap_or(phase).index();
    let mut edges = Vec::new();
    for gate in graph.gates() {
        let ends = [gate.before, gate.after].map(|event| whole(graph.phase_of(event)));
        edges.push((ends[0], ends[1]));
    }
    // Each resource is a node after the phases, so that its users and providers are not multiplied.
    let mut resources = IndexMap::new();
    for need in graph.needs() {
        let next = graph.phases().len() + resources.len();
        let node = *resources.entry(need.resource).or_insert(next);
        edges.push((node, whole(need.phase)));
    }
    for (resource, node) in resources {
        let providers = graph.providers(resource);
        edges.extend(providers.iter().map(|&provider| (whole(provider), node)));
    }
    edges.retain(|(first, then)| first != then);
    edges
}

/// The pairs that close no loop. Where pairs close one only together, those that come first stay.
fn without_loops(graph: &EventGraph, mut pairs: Vec<Pair>) -> Vec<Pair> {
    let waits = possible_waits(graph);
    let count = graph.phases().len() + graph.needs().len();
    let ends = |pair: &Pair| (pair.0.index(), pair.1.index());
    let all = waits.iter().copied().chain(pairs.iter().map(ends));
    let component = Digraph::new(count, all).components();
    let mut followers = vec![Vec::new(); count];
    for (first, then) in waits {
        if component[first] == component[then] {
            followers[first].push(then);
        }
    }
    let mut search = Search {
        followers,
        seen_in: vec![0; count],
        round: 0,
        steps: 0,
    };
    pairs.retain(|pair| {
        let (first, then) = ends(pair);
        component[first] != component[then] || search.add_unless_looping(first, then)
    });
    pairs
}

struct Search {
    followers: Vec<Vec<usize>>,
    /// The last round that reached each node.
    seen_in: Vec<usize>,
    round: usize,
    steps: usize,
}

impl Search {
    fn add_unless_looping(&mut self, first: usize, then: usize) -> bool {
        self.round += 1;
        let mut open = vec![then];
        while let Some(node) = open.pop() {
            self.steps += 1;
            if node == first || self.steps > MOST_STEPS {
                return false;
            }
            if std::mem::replace(&mut self.seen_in[node], self.round) != self.round {
                open.extend(&self.followers[node]);
            }
        }
        self.followers[first].push(then);
        true
    }
}
