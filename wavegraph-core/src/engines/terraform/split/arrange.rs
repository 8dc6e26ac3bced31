//! Chooses the state of every declaration.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::states::{Assignment, Bounds, Division, Edge, SharedValue};
use wavegraph_hcl::{Kind, Library};
use wavegraph_source::Span;

use super::layout::{Item, Layout, Manner, Role};
use super::subject::Subject;
use super::{SplitOptions, explain, unknown_address};
use crate::Error;

/// Why an edge exists, as a clause about its later end.
#[derive(Clone, Debug)]
pub(super) struct Cause {
    pub(super) reason: SmolStr,
    pub(super) span: Span,
}

/// A layout as the planner sees it. Its nodes are the layout's items.
pub(super) struct Problem {
    pub(super) layout: Layout,
    pub(super) division: Division,
    /// One for each edge.
    pub(super) causes: Vec<Cause>,
}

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

impl Problem {
    fn new(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
        closed: &BTreeSet<String>,
    ) -> Result<Problem, Error> {
        let mut layout = Layout::new(library, subject.module.clone(), closed)?;
        for (call, family) in &subject.remote_families {
            if let Some(item) = layout
                .holder_of(call)
                .filter(|&item| layout.address(item) == *call)
            {
                layout.items[item].inventory.families = vec![family.clone()];
            }
        }
        let weight = |item: &Item| {
            if item.role == Role::Placed {
                item.inventory.weight() as u64
            } else {
                0
            }
        };
        let division = Division {
            weights: layout.items.iter().map(weight).collect(),
            ..Division::default()
        };
        let mut problem = Problem {
            layout,
            division,
            causes: Vec::new(),
        };
        problem.add_constraints(subject, options);
        problem.add_uses();
        for (address, state) in &options.pins {
            if *state > problem.layout.items.len() {
                return Err(Error::Impossible(format!(
                    "pinning {address} to state {state} leaves states empty"
                )));
            }
            let item = problem
                .layout
                .holder_of(address)
                .filter(|&item| problem.has_address(item, address));
            let placed = problem
                .layout
                .placed_in(item.ok_or_else(|| unknown_address(&problem.layout, address))?);
            problem.division.pins.extend(
                placed
                    .into_iter()
                    .map(|item| (item, state.saturating_sub(1))),
            );
        }
        Ok(problem)
    }

    fn has_address(&self, item: usize, address: &str) -> bool {
        let inventory = &self.layout.items[item].inventory;
        let is_meant = |own: &String| {
            let own = self.layout.qualified(item, own);
            own.strip_prefix(address)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        inventory
            .resources
            .iter()
            .chain(&inventory.remote_calls)
            .any(is_meant)
    }

    fn add_edge(&mut self, from: usize, to: usize, is_strict: bool, reason: &str, span: Span) {
        self.division.edges.push(Edge {
            from,
            to,
            is_strict,
        });
        self.causes.push(Cause {
            reason: reason.into(),
            span,
        });
    }

    fn add_uses(&mut self) {
        for user in 0..self.layout.items.len() {
            for used in self.layout.uses[user].clone() {
                let reason = match used.manner {
                    Manner::Value(..) => "it refers to it",
                    Manner::Order => "it has it in `depends_on`",
                    Manner::Beside => "it cannot do without it",
                    Manner::Perhaps => continue,
                };
                self.add_edge(used.target, user, false, reason, used.span);
            }
        }
    }

    fn add_constraints(&mut self, subject: &Subject, options: &SplitOptions) {
        let mut feeders = BTreeMap::new();
        let mut late_providers = BTreeMap::new();
        for constraint in &subject.constraints {
            let ends =
                [&constraint.from, &constraint.to].map(|address| self.layout.holder_of(address));
            let [Some(from), Some(to)] = ends else {
                continue;
            };
            self.add_edge(
                from,
                to,
                constraint.is_blocking || !options.blocked_only,
                &constraint.reason,
                constraint.span,
            );
            // A provider that is at fault for one user cannot serve any other in that state either.
            let used = self.layout.uses[to].iter().map(|used| used.target);
            for provider in used.filter(|&it| {
                self.layout.declaration(it).kind == Kind::Provider && !options.blocked_only
            }) {
                if feeders
                    .entry(provider)
                    .or_insert_with(|| self.feeders_of(provider))
                    .contains(&from)
                {
                    late_providers
                        .entry((from, provider))
                        .or_insert(constraint.span);
                }
            }
        }
        for ((from, provider), span) in late_providers {
            self.add_edge(from, provider, true, "its settings come from it", span);
        }
    }

    /// What `item` uses, directly or through copies.
    fn feeders_of(&self, item: usize) -> BTreeSet<usize> {
        self.upstream(item)
            .into_iter()
            .flat_map(|user| &self.layout.uses[user])
            .map(|used| used.target)
            .collect()
    }

    /// `item`, and the copies that go wherever it goes.
    fn upstream(&self, item: usize) -> Vec<usize> {
        let (mut found, mut seen) = (vec![item], FxHashSet::default());
        let mut next = 0;
        while let Some(&user) = found.get(next) {
            next += 1;
            let used = self.layout.uses[user]
                .iter()
                .filter(|used| !matches!(used.manner, Manner::Perhaps));
            let copies = used
                .map(|used| used.target)
                .filter(|&it| self.layout.items[it].role != Role::Placed);
            found.extend(copies.filter(|&copy| seen.insert(copy)));
        }
        found
    }

    /// Each attribute of a placed item, with the placed items that read it.
    fn add_values(&mut self) {
        let mut readers: BTreeMap<(usize, Option<&str>), Vec<usize>> = BTreeMap::new();
        for consumer in self.layout.placed() {
            for used in self
                .upstream(consumer)
                .into_iter()
                .flat_map(|user| &self.layout.uses[user])
            {
                if let (Manner::Value(scope, mention), Role::Placed) =
                    (&used.manner, self.layout.items[used.target].role)
                {
                    readers
                        .entry((used.target, self.layout.attribute(*scope, mention)))
                        .or_default()
                        .push(consumer);
                }
            }
        }
        let values = readers
            .into_iter()
            .map(|((producer, _), consumers)| SharedValue {
                producer,
                consumers,
            });
        self.division.values = values.collect();
    }

    /// The family that most of an item's resources have.
    pub(super) fn family(&self, item: usize) -> Option<&SmolStr> {
        let item = Some(&self.layout.items[item]).filter(|item| item.role == Role::Placed)?;
        most_common(&item.inventory.families)
    }
}

pub(super) fn most_common<'a>(names: impl IntoIterator<Item = &'a SmolStr>) -> Option<&'a SmolStr> {
    let mut counts: BTreeMap<&SmolStr, usize> = BTreeMap::new();
    names
        .into_iter()
        .for_each(|name| *counts.entry(name).or_default() += 1);
    counts
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
        .map(|(name, _)| name)
}

/// The problem in which a local module is divided only if keeping it whole would take more states.
fn least_divided(
    library: &Library,
    subject: &Subject,
    options: &SplitOptions,
) -> Result<(Problem, Bounds), Error> {
    let mut closed = BTreeSet::new();
    let problem = Problem::new(library, subject, options, &closed)?;
    let bounds = problem
        .division
        .bounds(1)
        .map_err(|it| explain::obstacle(library.sources, &problem, &it))?;
    let calls: Vec<String> = problem
        .layout
        .scopes
        .iter()
        .filter_map(|it| Some(problem.layout.address(it.call?)))
        .collect();
    let count = bounds.count;
    let attempt = |closed: &BTreeSet<String>| {
        let problem = Problem::new(library, subject, options, closed).ok()?;
        let bounds = problem
            .division
            .bounds(1)
            .ok()
            .filter(|bounds| bounds.count == count)?;
        Some((problem, bounds))
    };
    if let Some(all_whole) = attempt(&calls.iter().cloned().collect()) {
        return Ok(all_whole);
    }
    let mut best = (problem, bounds);
    for call in calls {
        if best
            .0
            .layout
            .scopes
            .iter()
            .any(|scope| scope.prefix.strip_suffix('.') == Some(&call))
        {
            closed.insert(call.clone());
            match attempt(&closed) {
                Some(better) => best = better,
                None => drop(closed.remove(&call)),
            }
        }
    }
    Ok(best)
}

impl Arrangement {
    pub(super) fn choose(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
    ) -> Result<Arrangement, Error> {
        let (mut problem, mut bounds) = least_divided(library, subject, options)?;
        let refuse =
            |problem: &Problem, obstacle| explain::obstacle(library.sources, problem, &obstacle);
        problem.add_values();
        let wanted = options.by_provider.then(|| by_family(&problem));
        if let Some((_, owners)) = &wanted {
            bounds = problem
                .division
                .bounds(owners.len())
                .map_err(|it| refuse(&problem, it))?;
        }
        let keep = options.keep.map(|state| state.wrapping_sub(1));
        if keep.is_some_and(|state| state >= bounds.count) {
            return Err(Error::UnknownName(format!(
                "the state to keep must be from 1 to {}",
                bounds.count
            )));
        }
        let (Assignment { levels, home }, owners) = match wanted {
            None => (problem.division.assign(&bounds, keep), Vec::new()),
            Some((wanted, owners)) => {
                let levels = problem.division.nearest(&bounds, &wanted);
                let weight_of = |level| {
                    problem
                        .layout
                        .placed()
                        .filter(|&it| levels[it] == level)
                        .map(|it| problem.division.weights[it])
                        .sum::<u64>()
                };
                let home = keep.or_else(|| {
                    (0..bounds.count)
                        .rev()
                        .max_by_key(|&level| weight_of(level))
                });
                (
                    Assignment {
                        home: home.unwrap_or_default(),
                        levels,
                    },
                    owners,
                )
            }
        };
        let is_needed = |level| levels.contains(&level);
        if let Some(empty) = (0..bounds.count).find(|&level| bounds.count > 1 && !is_needed(level))
        {
            return Err(Error::Impossible(format!(
                "the pins leave state {} empty",
                empty + 1
            )));
        }
        let settled = Division {
            pins: problem.layout.placed().map(|it| (it, levels[it])).collect(),
            ..problem.division.clone()
        };
        let levels = settled
            .bounds(bounds.count)
            .map_err(|it| refuse(&problem, it))?
            .earliest;
        Ok(Arrangement {
            problem,
            bounds,
            levels,
            home,
            owners,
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

fn by_family(problem: &Problem) -> (Vec<usize>, Vec<SmolStr>) {
    let items = 0..problem.layout.items.len();
    let names: BTreeSet<&SmolStr> = items
        .clone()
        .filter_map(|item| problem.family(item))
        .collect();
    let names: Vec<&SmolStr> = names.into_iter().collect();
    let families: Vec<_> = items
        .map(|item| names.binary_search(&problem.family(item)?).ok())
        .collect();
    let (levels, owners) = problem.division.by_family(&families);
    (
        levels,
        owners
            .into_iter()
            .map(|owner| {
                names
                    .get(owner)
                    .map(|&name| name.clone())
                    .unwrap_or_default()
            })
            .collect(),
    )
}
