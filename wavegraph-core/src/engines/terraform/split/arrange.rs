//! Chooses the state of every declaration.
//!
//! This is layer assignment in a directed graph, which `wavegraph_graph::states` solves.

use std::collections::BTreeSet;

use wavegraph_graph::states::{Assignment, Bounds, Division};
use wavegraph_hcl::Library;
use wavegraph_source::Sources;

use super::layout::Layout;
use super::modules::Candidate;
use super::moves::Matches;
use super::problem::Problem;
use super::steering::{Group, Purpose, Steering};
use super::subject::Subject;
use super::{SplitBy, SplitOptions, explain};
use crate::Error;

pub(super) struct Arrangement {
    pub(super) problem: Problem,
    /// The bounds that references, faults and pins set.
    pub(super) bounds: Bounds,
    /// The state of each placed item, and the first state that any other can be in.
    pub(super) levels: Vec<usize>,
    /// The state that keeps the directory and the backend.
    pub(super) home: usize,
    pub(super) steering: Option<Steering>,
    /// The helpers that go where something else goes.
    pub(super) followers: Vec<usize>,
}

impl Arrangement {
    pub(super) fn choose(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
    ) -> Result<Arrangement, Error> {
        let whole = Arrangement::attempt(library, subject, options, BTreeSet::new());
        // A pin takes the whole module that it points into, which may leave nothing for another state.
        let around_pins: BTreeSet<String> = options
            .pins
            .iter()
            .flat_map(|(pin, _)| pin.match_indices('.').map(|(at, _)| pin[..at].to_owned()))
            .filter(|call| call.starts_with("module."))
            .collect();
        if whole.is_err() && !around_pins.is_empty() {
            return Arrangement::attempt(library, subject, options, around_pins).or(whole);
        }
        whole
    }

    /// `open` holds the addresses of calls whose modules may not stay whole.
    fn attempt(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
        mut open: BTreeSet<String>,
    ) -> Result<Arrangement, Error> {
        let sources = library.sources;
        let opened = Candidate::new(library, subject, options, &BTreeSet::new())?;
        let matches = Matches::new(sources, &opened.problem.layout, &options.moves)?;
        open.extend(matches.divided(&opened.problem.layout, &options.moves));
        let Candidate {
            mut problem,
            bounds,
        } = opened.least_divided(library, subject, options, &open);

        let named = Steering::named(&problem, options, &matches, &subject.directory);
        let mut is_chosen: Vec<bool> = named.iter().map(Option::is_some).collect();
        for &(item, _) in &problem.division.pins {
            is_chosen[item] = true;
        }
        problem.add_values();
        let bounds = problem.add_cluster_needs(subject, bounds);
        problem.add_company(subject, &bounds.earliest, |item| is_chosen[item]);
        let mut followers = problem.followers(options.seam() == Some(SplitBy::File));
        followers.retain(|&item| !is_chosen[item]);

        let steering = Steering::new(sources, &problem, options, named, &followers)?;
        let wanted = match &steering {
            Some(steering) => steering.purposes.len(),
            None => count_for_pins(sources, &problem, options)?,
        };
        let bounds = problem.bounds(sources, wanted)?;
        let keep = level_to_keep(options, bounds.count)?;
        let Assignment { levels, home } = match &steering {
            Some(steering) => steered(&problem, steering, &bounds, keep)?,
            None => problem.division.assign(&bounds, keep),
        };
        let levels = settled(sources, &problem, &levels, bounds.count, &followers)?;
        Ok(Arrangement {
            problem,
            bounds,
            levels,
            home,
            steering,
            followers,
        })
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.problem.layout
    }

    pub(super) fn count(&self) -> usize {
        self.bounds.count
    }

    pub(super) fn placed_at(&self, level: usize) -> impl Iterator<Item = usize> {
        self.layout()
            .placed()
            .filter(move |&item| self.levels[item] == level)
    }

    pub(super) fn purpose(&self, level: usize) -> Option<&Purpose> {
        self.steering.as_ref()?.purposes.get(level)
    }

    /// The bounds once all that is where the options want it is held there. They show why the rest moves.
    pub(super) fn steered_bounds(&self) -> Option<Bounds> {
        let steering = self.steering.as_ref()?;
        let mut division: Division = self.problem.division.clone();
        let placed = self.layout().placed().map(|it| (it, self.levels[it]));
        let held = placed.filter(|&(item, level)| steering.is_meant_for(level, item));
        division.pins.extend(held);
        division.bounds(self.count()).ok()
    }
}

/// How many states the pins ask for beyond their own numbers. Pins to the first state alone part
/// something from the rest, and so ask for two.
fn count_for_pins(
    sources: &Sources,
    problem: &Problem,
    options: &SplitOptions,
) -> Result<usize, Error> {
    if options.pins.is_empty() {
        return Ok(1);
    }
    if let Some(keep) = options.keep {
        return Ok(keep.min(problem.layout.items.len()));
    }
    let latest = problem.bounds(sources, 2)?.latest;
    Ok(1 + usize::from(problem.layout.placed().any(|item| latest[item] > 0)))
}

/// The option `keep`, numbered from 0.
fn level_to_keep(options: &SplitOptions, count: usize) -> Result<Option<usize>, Error> {
    match options.keep {
        None => Ok(None),
        Some(state) if (1..=count).contains(&state) => Ok(Some(state - 1)),
        Some(_) => Err(Error::UnknownName(format!(
            "the state to keep must be from 1 to {count}"
        ))),
    }
}

/// The nearest assignment to `steering` that the pins allow. Without `keep`, the home is the state of
/// what the options leave alone, or else the heaviest that the user has not named.
fn steered(
    problem: &Problem,
    steering: &Steering,
    bounds: &Bounds,
    keep: Option<usize>,
) -> Result<Assignment, Error> {
    let division = &problem.division;
    // The greater or the lesser of two valid assignments is valid too.
    let allowed =
        |(item, &level): (usize, &usize)| level.clamp(bounds.earliest[item], bounds.latest[item]);
    let levels: Vec<usize> = steering.levels.iter().enumerate().map(allowed).collect();
    let mut weights = vec![0; bounds.count];
    for item in problem.layout.placed() {
        weights[levels[item]] += division.weights[item];
    }
    let owner = |level: usize| steering.purposes.get(level).map(|it| it.groups.first());
    let best = (0..bounds.count)
        .rev()
        .filter(|&level| !matches!(owner(level), Some(Some(Group::Named(_)))))
        .max_by_key(|&level| (owner(level) == Some(None), weights[level]));
    let home = keep.or(best).ok_or_else(|| {
        Error::Impossible("the moves leave nothing in the old state; move less".to_owned())
    })?;
    Ok(Assignment { levels, home })
}

/// `levels` with each follower in its place, unless that empties a state, and all else as early as it can be.
fn settled(
    sources: &Sources,
    problem: &Problem,
    levels: &[usize],
    count: usize,
    followers: &[usize],
) -> Result<Vec<usize>, Error> {
    let division = &problem.division;
    let mut empty = 0;
    for followers in [followers, &[]] {
        let levels = division
            .settled(levels, count, followers)
            .map_err(|obstacle| explain::obstacle(sources, problem, &obstacle))?;
        match division.first_empty(&levels, count) {
            Some(level) => empty = level,
            None => return Ok(levels),
        }
    }
    Err(Error::Impossible(format!(
        "the pins leave state {} empty",
        empty + 1
    )))
}
