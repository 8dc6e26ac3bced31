//! The states that `--by` and `--move` ask for.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use wavegraph_graph::states::{Grouping, STATE_PRICE, Stage};
use wavegraph_hcl::Kind;
use wavegraph_source::{Sources, path};

use super::moves::Matches;
use super::problem::Problem;
use super::{SplitBy, SplitOptions, explain};
use crate::Error;
use crate::engines::terraform::knowledge::KUBERNETES_FAMILY;

/// Items that should have a state of their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Group {
    Family(String),
    /// By the name of its call in the root module.
    Module(String),
    File(String),
    /// By the directory that the user names.
    Named(String),
}

impl Group {
    pub(super) fn name(&self) -> &str {
        match self {
            Group::Family(name) | Group::Module(name) | Group::File(name) | Group::Named(name) => {
                name
            }
        }
    }

    /// Why a member moves.
    pub(super) fn reason(&self) -> String {
        match self {
            Group::Family(name) => format!("it belongs to the {name} provider"),
            Group::Module(_) => "each module call gets a state".to_owned(),
            Group::File(name) => format!("it is written in {name}"),
            Group::Named(_) => "`--move` names it".to_owned(),
        }
    }
}

/// What one state is for.
#[derive(Clone, Debug, Default)]
pub(super) struct Purpose {
    /// The one that it is called after is first. There are none for what the options leave alone.
    pub(super) groups: Vec<Group>,
    /// Not 0 if a fault divides those groups, and this is an earlier or later part than the main one.
    pub(super) offset: isize,
}

pub(super) struct Steering {
    /// The group of each item.
    groups: Vec<Option<Group>>,
    /// The state that each item should be in.
    pub(super) levels: Vec<usize>,
    pub(super) purposes: Vec<Purpose>,
}

impl Steering {
    /// `None` if the options ask for no states.
    pub(super) fn new(
        sources: &Sources,
        problem: &Problem,
        options: &SplitOptions,
        named: Vec<Option<Group>>,
        followers: &[usize],
    ) -> Result<Option<Steering>, Error> {
        let by = options.seam();
        if by.is_none() && options.moves.is_empty() {
            return Ok(None);
        }
        let mut groups = vec![None; named.len()];
        for item in problem.layout.placed() {
            groups[item] = by.and_then(|by| group_of(sources, problem, item, by));
        }
        followers.iter().for_each(|&item| groups[item] = None);
        for (group, name) in groups.iter_mut().zip(named) {
            *group = name.or(group.take());
        }
        if by != Some(SplitBy::Provider) {
            return Steering::in_parts(sources, problem, groups, None, followers).map(Some);
        }
        // Scheduling gives fewer states. Parts are better where it puts much under another family's name.
        let scheduled = Steering::scheduled(problem, groups.clone());
        let owners = scheduled.purposes.iter().flat_map(|it| &it.groups);
        let first = owners.into_iter().find(|it| matches!(it, Group::Family(_)));
        let parts = Steering::in_parts(sources, problem, groups, first, followers)?;
        let is_better = !options.moves.is_empty() || parts.cost(problem) < scheduled.cost(problem);
        Ok(Some(if is_better { parts } else { scheduled }))
    }

    /// The group of each item that a move gives a new directory. One that names the old directory gives none.
    pub(super) fn named(
        problem: &Problem,
        options: &SplitOptions,
        matches: &Matches,
        directory: &str,
    ) -> Vec<Option<Group>> {
        let mut named = vec![None; problem.layout.items.len()];
        for item in problem.layout.placed() {
            let name = matches
                .of(&problem.layout, item)
                .map(|it| &options.moves[it].1);
            named[item] = name
                .filter(|&name| name != path::file_name(path::shown(directory)))
                .map(|name| Group::Named(name.clone()));
        }
        named
    }

    fn scheduled(problem: &Problem, groups: Vec<Option<Group>>) -> Steering {
        let mut list: IndexSet<&Group> = groups.iter().flatten().collect();
        // A module that also puts things into a cluster tends to need what the cluster's own state does.
        let installs = |item: &usize| {
            let families = &problem.layout.items[*item].inventory.families;
            families.iter().any(|it| it == KUBERNETES_FAMILY)
        };
        let installers = problem.layout.placed().filter(installs);
        let mut late: FxHashSet<&Group> = installers.filter_map(|it| groups[it].as_ref()).collect();
        late.retain(|group| group.name() != KUBERNETES_FAMILY);
        list.sort_by_key(|&group| (late.contains(group), group.name()));
        let (levels, owners) = problem.division.by_family(&numbered(&groups, &list));
        let purpose = |owner| Purpose {
            groups: Vec::from_iter(list.get_index(owner).map(|&it| it.clone())),
            offset: 0,
        };
        let purposes = owners.into_iter().map(purpose).collect();
        Steering {
            groups,
            levels,
            purposes,
        }
    }

    /// Members of the group `rest` are placed like items of no group: they give way to the others.
    fn in_parts(
        sources: &Sources,
        problem: &Problem,
        groups: Vec<Option<Group>>,
        rest: Option<&Group>,
        followers: &[usize],
    ) -> Result<Steering, Error> {
        let others = groups.iter().flatten().filter(|&it| Some(it) != rest);
        let list: IndexSet<&Group> = others.collect();
        let numbers = numbered(&groups, &list);
        let Grouping { levels, stages } = problem
            .division
            .by_group(&numbers, followers)
            .map_err(|obstacle| explain::obstacle(sources, problem, &obstacle))?;
        let mut weights = vec![0; list.len()];
        for (number, weight) in numbers.iter().zip(&problem.division.weights) {
            number.inspect(|&number| weights[number] += weight);
        }
        let is_named = |number: usize| matches!(list[number], Group::Named(_));
        let mut purposes = Vec::new();
        for Stage { mut groups, offset } in stages {
            groups.sort_by_key(|&it| std::cmp::Reverse((is_named(it), weights[it])));
            if let [one, other, ..] = groups[..]
                && is_named(other)
            {
                let edges = problem.division.cycle_of_groups(&numbers, one, other);
                let (one, other) = (list[one].name(), list[other].name());
                let heading = format!("{one} and {other} would need each other:");
                let message = explain::with_links(sources, problem, heading, &edges);
                return Err(Error::Impossible(message));
            }
            let mut groups: Vec<Group> = groups.iter().map(|&it| list[it].clone()).collect();
            groups.extend(rest.filter(|_| groups.is_empty()).cloned());
            purposes.push(Purpose { groups, offset });
        }
        Ok(Steering {
            groups,
            levels,
            purposes,
        })
    }

    /// The price of the states, and the weight that lies in one which is called after another group.
    fn cost(&self, problem: &Problem) -> u64 {
        let is_stray = |&item: &usize| {
            let owner = self.purposes[self.levels[item]].groups.first();
            self.group(item).is_some_and(|own| Some(own) != owner)
        };
        let strays = problem.layout.placed().filter(is_stray);
        let weight: u64 = strays.map(|item| problem.division.weights[item]).sum();
        weight + STATE_PRICE * self.purposes.len() as u64
    }

    pub(super) fn group(&self, item: usize) -> Option<&Group> {
        self.groups[item].as_ref()
    }

    /// Whether the state at `level` is the main one for the group of `item`, or for items of no group.
    pub(super) fn is_meant_for(&self, level: usize, item: usize) -> bool {
        self.purposes.get(level).is_some_and(|purpose| {
            let groups = &purpose.groups;
            purpose.offset == 0
                && self
                    .group(item)
                    .map_or(groups.is_empty(), |it| groups.contains(it))
        })
    }
}

fn numbered(groups: &[Option<Group>], list: &IndexSet<&Group>) -> Vec<Option<usize>> {
    let number = |group: &Option<Group>| list.get_index_of(&group.as_ref()?);
    groups.iter().map(number).collect()
}

fn group_of(sources: &Sources, problem: &Problem, item: usize, by: SplitBy) -> Option<Group> {
    let layout = &problem.layout;
    match by {
        SplitBy::Provider => Some(Group::Family(problem.family(item)?.to_string())),
        SplitBy::File => Some(Group::File(layout.file_of(sources, item))),
        SplitBy::Module => {
            let top = layout.declaration(layout.lineage(item).last()?);
            (top.kind == Kind::Module).then(|| Group::Module(top.name.to_string()))
        }
    }
}
