//! Why there are so many states, why each resource moves, and why a split cannot be made.

use serde::Serialize;
use wavegraph_graph::states::{Bounds, Obstacle};
use wavegraph_source::{Location, Sources};

use super::arrange::Arrangement;
use super::problem::Problem;
use super::steering::{Group, Steering};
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
    let (heading, edges) = match obstacle {
        Obstacle::Cycle(edges) => ("no order of states breaks this cycle:".to_owned(), edges),
        Obstacle::Pin(item, edges) => (
            format!(
                "{} cannot be in the state that it is pinned to",
                problem.layout.address(*item)
            ),
            edges,
        ),
    };
    let mut message = with_links(sources, problem, heading, edges);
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

pub(super) fn with_links(
    sources: &Sources,
    problem: &Problem,
    heading: String,
    edges: &[usize],
) -> String {
    let links = links(sources, problem, edges);
    links
        .iter()
        .fold(heading, |text, link| format!("{text}\n  {link}"))
}

pub(super) fn moves(sources: &Sources, arrangement: &Arrangement) -> Vec<SplitMove> {
    let steered = arrangement.steered_bounds();
    let move_of = |item: usize| {
        // What faults force is told before what only the options do.
        let mut edges = forcing_edges(arrangement, &arrangement.bounds, item);
        if let Some(bounds) = steered.as_ref().filter(|_| edges.is_empty()) {
            edges = forcing_edges(arrangement, bounds, item);
        }
        let chain = links(sources, &arrangement.problem, &edges);
        SplitMove {
            address: arrangement.layout().address(item),
            state: arrangement.levels[item],
            reason: reason_to_move(arrangement, item, &chain),
            chain,
        }
    };
    arrangement
        .layout()
        .placed()
        .filter(|&item| arrangement.levels[item] != arrangement.home)
        .map(move_of)
        .collect()
}

/// The edges that keep `item` out of the existing state, if any do.
fn forcing_edges(arrangement: &Arrangement, bounds: &Bounds, item: usize) -> Vec<usize> {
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
    let level = arrangement.levels[item];
    if arrangement.problem.is_pinned(item) {
        return "it is pinned".to_owned();
    }
    let steering = arrangement.steering.as_ref();
    let group = steering.and_then(|it| it.group(item).filter(|_| it.is_meant_for(level, item)));
    let own_link = if level > arrangement.home {
        chain.last()
    } else {
        chain.first()
    };
    match (group, own_link) {
        (Some(group), _) => group.reason(),
        (None, Some(link)) => link.to_string(),
        _ if arrangement.followers.contains(&item) => "it stays with what it serves".to_owned(),
        _ => "it goes with what it needs, or with what needs it".to_owned(),
    }
}

/// Notes on what the options asked for and references do not allow.
pub(super) fn compromises(sources: &Sources, arrangement: &Arrangement) -> Vec<String> {
    let Some(steering) = &arrangement.steering else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    for purpose in &steering.purposes {
        if purpose.offset == 0 && purpose.groups.len() > 1 {
            let names: Vec<&str> = purpose.groups.iter().map(Group::name).collect();
            notes.push(format!(
                "These need each other, so they share a state: {}.",
                names.join(", ")
            ));
        }
    }
    if arrangement.count() == 1 && notes.is_empty() {
        notes.push("The options find nothing to part from the rest.".to_owned());
    }
    let placed = arrangement.layout().placed();
    notes.extend(placed.filter_map(|item| stray_note(sources, arrangement, steering, item)));
    notes
}

/// A note if references keep `item` out of the state of its provider family.
fn stray_note(
    sources: &Sources,
    arrangement: &Arrangement,
    steering: &Steering,
    item: usize,
) -> Option<String> {
    let Arrangement {
        problem, levels, ..
    } = arrangement;
    let group @ Group::Family(family) = steering.group(item)? else {
        return None;
    };
    if arrangement.purpose(levels[item])?.groups.contains(group) {
        return None;
    }
    let family_level = (0..arrangement.count()).find(|&level| steering.is_meant_for(level, item));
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
