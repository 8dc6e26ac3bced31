//! Chooses the state of every declaration.
//!
//! This is layer assignment in a directed graph, which `wavegraph_graph::states` solves. Around it, a
//! greedy search keeps each local module whole unless that would take more states.

use std::collections::BTreeSet;

use smol_str::SmolStr;
use wavegraph_graph::states::{Assignment, Bounds, Division};
use wavegraph_hcl::Library;
use wavegraph_source::Sources;

use super::layout::Layout;
use super::problem::Problem;
use super::subject::Subject;
use super::{SplitOptions, explain};
use crate::Error;

pub(super) struct Arrangement {
    pub(super) problem: Problem,
    pub(super) bounds: Bounds,
    /// The state of each placed item, and the first state that any other can be in.
    pub(super) levels: Vec<usize>,
    /// The state that keeps the directory and the backend.
    pub(super) home: usize,
    /// With `by_provider`, the family that each state is for.
    pub(super) owners: Vec<SmolStr>,
}

/// A problem that has a solution, with the range of states that each item can be in.
struct Candidate {
    problem: Problem,
    bounds: Bounds,
}

impl Candidate {
    /// `closed` holds the addresses of the calls of local modules that must stay whole.
    fn new(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
        closed: &BTreeSet<String>,
    ) -> Result<Candidate, Error> {
        let problem = Problem::new(library, subject, options, closed)?;
        let bounds = bounds_of(library.sources, &problem, &problem.division, 1)?;
        Ok(Candidate { problem, bounds })
    }

    /// The candidate in which a local module is divided only if keeping it whole would take more states.
    fn least_divided(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
    ) -> Result<Candidate, Error> {
        let mut closed = BTreeSet::new();
        let mut best = Candidate::new(library, subject, options, &closed)?;
        let count = best.bounds.count;
        let layout = &best.problem.layout;
        let calls: Vec<String> = layout
            .scopes
            .iter()
            .filter_map(|scope| Some(layout.address(scope.call?)))
            .collect();
        // From here on, an error only means that these modules cannot all stay whole.
        if let Ok(all_whole) =
            Candidate::new(library, subject, options, &calls.iter().cloned().collect())
            && all_whole.bounds.count == count
        {
            return Ok(all_whole);
        }
        for call in calls {
            if !best.divides(&call) {
                continue;
            }
            closed.insert(call.clone());
            match Candidate::new(library, subject, options, &closed) {
                Ok(better) if better.bounds.count == count => best = better,
                _ => {
                    closed.remove(&call);
                }
            }
        }
        Ok(best)
    }

    /// Whether the blocks of the module that `call` calls are placed one by one.
    fn divides(&self, call: &str) -> bool {
        self.problem
            .layout
            .scopes
            .iter()
            .any(|scope| scope.prefix.strip_suffix('.') == Some(call))
    }
}

/// The bounds of `division` with at least `count` states, or what stands in the way, in terms of `problem`.
fn bounds_of(
    sources: &Sources,
    problem: &Problem,
    division: &Division,
    count: usize,
) -> Result<Bounds, Error> {
    division
        .bounds(count)
        .map_err(|obstacle| explain::obstacle(sources, problem, &obstacle))
}

impl Arrangement {
    pub(super) fn choose(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
    ) -> Result<Arrangement, Error> {
        let sources = library.sources;
        let Candidate {
            mut problem,
            mut bounds,
        } = Candidate::least_divided(library, subject, options)?;
        problem.add_values();
        let by_family = options.by_provider.then(|| ByFamily::of(&problem));
        if let Some(by_family) = &by_family {
            bounds = bounds_of(sources, &problem, &problem.division, by_family.owners.len())?;
        }
        let keep = level_to_keep(options, bounds.count)?;
        let Assignment { levels, home } = match &by_family {
            Some(by_family) => by_family.assign(&problem, &bounds, keep),
            None => problem.division.assign(&bounds, keep),
        };
        require_no_empty_state(&levels, bounds.count)?;
        // With the placed items pinned, the bounds give the first state that each other item can be in.
        let settled = Division {
            pins: problem.layout.placed().map(|it| (it, levels[it])).collect(),
            ..problem.division.clone()
        };
        let levels = bounds_of(sources, &problem, &settled, bounds.count)?.earliest;
        Ok(Arrangement {
            problem,
            bounds,
            levels,
            home,
            owners: by_family.map_or_else(Vec::new, |it| it.owners),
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

fn require_no_empty_state(levels: &[usize], count: usize) -> Result<(), Error> {
    match (0..count).find(|level| !levels.contains(level)) {
        Some(empty) if count > 1 => Err(Error::Impossible(format!(
            "the pins leave state {} empty",
            empty + 1
        ))),
        _ => Ok(()),
    }
}

/// The division in which each provider family has a state of its own.
struct ByFamily {
    /// The state that each item should be in.
    levels: Vec<usize>,
    /// The family that each state is for.
    owners: Vec<SmolStr>,
}

impl ByFamily {
    fn of(problem: &Problem) -> ByFamily {
        let items = 0..problem.layout.items.len();
        let mut names: Vec<SmolStr> = items
            .clone()
            .filter_map(|item| problem.family(item).cloned())
            .collect();
        names.sort();
        names.dedup();
        let families: Vec<Option<usize>> = items
            .map(|item| names.binary_search(problem.family(item)?).ok())
            .collect();
        let (levels, owners) = problem.division.by_family(&families);
        let owners = owners
            .into_iter()
            .map(|owner| names.get(owner).cloned().unwrap_or_default())
            .collect();
        ByFamily { levels, owners }
    }

    /// The nearest assignment that `bounds` allow. Without `keep`, the heaviest state is the home.
    fn assign(&self, problem: &Problem, bounds: &Bounds, keep: Option<usize>) -> Assignment {
        let levels = problem.division.nearest(bounds, &self.levels);
        let heaviest = (0..bounds.count)
            .rev()
            .max_by_key(|&level| weight_at(problem, &levels, level));
        Assignment {
            home: keep.or(heaviest).unwrap_or(0),
            levels,
        }
    }
}

fn weight_at(problem: &Problem, levels: &[usize], level: usize) -> u64 {
    problem
        .layout
        .placed()
        .filter(|&item| levels[item] == level)
        .map(|item| problem.division.weights[item])
        .sum()
}
