//! Why there are so many states, why each resource moves, and why a split cannot be made.

use serde::Serialize;
use wavegraph_graph::states::Obstacle;
use wavegraph_source::{Location, Sources};

use super::arrange::{Arrangement, Problem};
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
    let link = |&index: &usize| {
        let (edge, cause) = (problem.division.edges[index], &problem.causes[index]);
        SplitLink {
            from: problem.layout.address(edge.from),
            to: problem.layout.address(edge.to),
            strict: edge.is_strict,
            reason: cause.reason.to_string(),
            location: sources.locate(cause.span),
        }
    };
    edges.iter().map(link).collect()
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
    links(sources, problem, edges)
        .iter()
        .for_each(|link| message += &format!("\n  {link}"));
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
    let Arrangement {
        problem,
        bounds,
        levels,
        home,
        owners,
    } = arrangement;
    let explain = |item: usize| {
        let edges = match item {
            _ if bounds.earliest[item] > *home => bounds.chain_to(&problem.division, item),
            _ if bounds.latest[item] < *home => bounds.chain_from(&problem.division, item),
            _ => Vec::new(),
        };
        let chain = links(sources, problem, &edges);
        let owner = owners
            .get(levels[item])
            .filter(|&owner| problem.family(item) == Some(owner));
        let reason = match (
            owner,
            if levels[item] > *home {
                chain.last()
            } else {
                chain.first()
            },
        ) {
            _ if problem
                .division
                .pins
                .iter()
                .any(|&(pinned, _)| pinned == item) =>
            {
                "it is pinned".to_owned()
            }
            (Some(family), _) => format!("it belongs to the {family} provider"),
            (None, Some(link)) => link.to_string(),
            (None, None) => "it goes with what it needs, or with what needs it".to_owned(),
        };
        SplitMove {
            address: problem.layout.address(item),
            state: levels[item],
            reason,
            chain,
        }
    };
    problem
        .layout
        .placed()
        .filter(|&item| levels[item] != *home)
        .map(explain)
        .collect()
}

/// With `by_provider`, what references keep out of its family's state.
pub(super) fn strays(sources: &Sources, arrangement: &Arrangement) -> Vec<String> {
    let Arrangement {
        problem,
        levels,
        owners,
        ..
    } = arrangement;
    let stray = |item: usize| {
        let family = problem.family(item).filter(|_| !owners.is_empty())?;
        let own = owners.iter().position(|owner| owner == family);
        let is_cause = |&edge: &usize| {
            let edge = problem.division.edges[edge];
            edge.to == item
                && own.is_none_or(|own| levels[edge.from] + usize::from(edge.is_strict) > own)
        };
        let cause = (0..problem.division.edges.len()).find(is_cause);
        let because = links(sources, problem, cause.as_slice())
            .pop()
            .map_or_else(String::new, |link| format!(", since {link}"));
        (own != Some(levels[item])).then(|| {
            format!(
                "{} is not in the {family} provider's own state{because}.",
                problem.layout.address(item)
            )
        })
    };
    problem.layout.placed().filter_map(stray).collect()
}
