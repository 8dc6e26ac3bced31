//! Why there are so many states, why each resource moves, and why a split cannot be made.

use serde::Serialize;
use wavegraph_graph::states::Obstacle;
use wavegraph_source::{Location, Sources};

use super::arrange::Arrangement;
use super::problem::Problem;
use crate::Error;

/// One thing that has to come after another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitLink {
    /// The address of what comes first.
    pub from: String,
    /// The address of what needs it.
    pub to: String,
    /// Whether `from` must be in an earlier state. Otherwise the same one will do too.
    pub strict: bool,
    /// How `to` needs it.
    pub reason: String,
    /// Where that is written.
    pub location: Option<Location>,
}

/// A resource or module call that leaves the existing state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitMove {
    /// Its address, which stays the same.
    pub address: String,
    /// Its new state, as an index of the split's states.
    pub state: usize,
    /// Why it cannot stay.
    pub reason: String,
    /// The needs that force it out, in order. Empty if an option does.
    pub chain: Vec<SplitLink>,
}

impl std::fmt::Display for SplitLink {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let order = if self.strict {
            "needs a state after"
        } else {
            "follows"
        };
        write!(out, "{} {order} {}: {}", self.to, self.from, self.reason)?;
        self.location
            .iter()
            .try_for_each(|place| write!(out, " ({place})"))
    }
}

pub(super) fn links(sources: &Sources, problem: &Problem, edges: &[usize]) -> Vec<SplitLink> {
    edges
        .iter()
        .map(|&edge| link(sources, problem, edge))
        .collect()
}

fn link(sources: &Sources, problem: &Problem, index: usize) -> SplitLink {
    let edge = problem.division.edges[index];
    let cause = &problem.causes[index];
    SplitLink {
        from: problem.layout.address(edge.from),
        to: problem.layout.address(edge.to),
        strict: edge.is_strict,
        reason: cause.reason.to_string(),
        location: sources.locate(cause.span),
    }
}

pub(super) fn obstacle(sources: &Sources, problem: &Problem, obstacle: &Obstacle) -> Error {
    let (mut message, edges) = match obstacle {
        Obstacle::Cycle(edges) => ("no order of states breaks this cycle:".to_owned(), edges),
        Obstacle::Pin(item, edges) => (
            format!(
                "{} cannot be in the state that it is pinned to",
                problem.layout.address(*item)
            ),
            edges,
        ),
    };
    for link in links(sources, problem, edges) {
        message += &format!("\n  {link}");
    }
    let mut members = edges.iter().map(|&edge| problem.division.edges[edge].to);
    let remote =
        members.find(|&item| !problem.layout.items[item].inventory.remote_calls.is_empty());
    if let (Obstacle::Cycle(_), Some(call)) = (obstacle, remote) {
        message += &format!(
            "\n{} is remote, so each of its outputs is taken to need every input and resource. \
             Copy it into the repository, or switch its late part off with an input.",
            problem.layout.address(call)
        );
    }
    Error::Impossible(message)
}

pub(super) fn moves(sources: &Sources, arrangement: &Arrangement) -> Vec<SplitMove> {
    arrangement
        .layout()
        .placed()
        .filter(|&item| arrangement.levels[item] != arrangement.home)
        .map(|item| move_of(sources, arrangement, item))
        .collect()
}

fn move_of(sources: &Sources, arrangement: &Arrangement, item: usize) -> SplitMove {
    let chain = links(
        sources,
        &arrangement.problem,
        &forcing_edges(arrangement, item),
    );
    SplitMove {
        address: arrangement.layout().address(item),
        state: arrangement.levels[item],
        reason: reason_to_move(arrangement, item, &chain),
        chain,
    }
}

/// The edges that keep `item` out of the existing state, if any do.
fn forcing_edges(arrangement: &Arrangement, item: usize) -> Vec<usize> {
    let bounds = &arrangement.bounds;
    let division = &arrangement.problem.division;
    if bounds.earliest[item] > arrangement.home {
        bounds.chain_to(division, item)
    } else if bounds.latest[item] < arrangement.home {
        bounds.chain_from(division, item)
    } else {
        Vec::new()
    }
}

fn reason_to_move(arrangement: &Arrangement, item: usize, chain: &[SplitLink]) -> String {
    let problem = &arrangement.problem;
    let level = arrangement.levels[item];
    if problem.is_pinned(item) {
        return "it is pinned".to_owned();
    }
    if let Some(family) = arrangement.owners.get(level)
        && problem.family(item) == Some(family)
    {
        return format!("it belongs to the {family} provider");
    }
    let own_link = if level > arrangement.home {
        chain.last()
    } else {
        chain.first()
    };
    match own_link {
        Some(link) => link.to_string(),
        None => "it goes with what it needs, or with what needs it".to_owned(),
    }
}

/// With `by_provider`, a note on each item that references keep out of its family's state.
pub(super) fn strays(sources: &Sources, arrangement: &Arrangement) -> Vec<String> {
    if arrangement.owners.is_empty() {
        return Vec::new();
    }
    arrangement
        .layout()
        .placed()
        .filter_map(|item| stray_note(sources, arrangement, item))
        .collect()
}

fn stray_note(sources: &Sources, arrangement: &Arrangement, item: usize) -> Option<String> {
    let Arrangement {
        problem,
        levels,
        owners,
        ..
    } = arrangement;
    let family = problem.family(item)?;
    let family_level = owners.iter().position(|owner| owner == family);
    if family_level == Some(levels[item]) {
        return None;
    }
    let cause = problem.division.edges.iter().position(|edge| {
        edge.to == item
            && family_level
                .is_none_or(|level| levels[edge.from] + usize::from(edge.is_strict) > level)
    });
    let because = match cause {
        Some(edge) => format!(", since {}", link(sources, problem, edge)),
        None => String::new(),
    };
    Some(format!(
        "{} is not in the {family} provider's own state{because}.",
        problem.layout.address(item)
    ))
}
