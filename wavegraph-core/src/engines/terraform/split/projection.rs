//! What each state holds: its resources, copies of what they need, and reads of earlier states.

use std::collections::BTreeSet;

use wavegraph_hcl::{Kind, Mention};

use super::arrange::Arrangement;
use super::layout::{Manner, Role};

/// A mention whose value is made in an earlier state.
#[derive(Clone, Debug)]
pub(super) struct Crossing {
    pub(super) scope: usize,
    pub(super) mention: Mention,
    /// The level that makes the value.
    pub(super) from: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Projection {
    /// Whether it holds each item.
    pub(super) holds: Vec<bool>,
    pub(super) crossings: Vec<Crossing>,
    /// The earlier levels that must be applied first.
    pub(super) after: BTreeSet<usize>,
}

/// One for each level.
pub(super) fn project(arrangement: &Arrangement) -> Vec<Projection> {
    let layout = arrangement.layout();
    let items = 0..layout.items.len();
    let mut seeds = vec![Vec::new(); arrangement.count()];
    for item in items.clone() {
        own_levels(arrangement, item)
            .into_iter()
            .for_each(|level| seeds[level].push(item));
    }
    let needed = close_all(arrangement, seeds.clone());
    // What nothing needs stays as near to its old state as it can.
    for item in items.filter(|&item| !needed.iter().any(|state| state.holds[item])) {
        let earliest = arrangement.levels[item];
        let call = layout.scopes[layout.items[item].scope].call;
        let mut possible = (earliest..needed.len())
            .filter(|&level| call.is_none_or(|call| needed[level].holds[call]));
        let nearest = possible
            .clone()
            .find(|&level| level == arrangement.home)
            .or_else(|| possible.next());
        seeds[nearest.unwrap_or(earliest)].push(item);
    }
    close_all(arrangement, seeds)
}

/// The states that hold `item` whether or not anything there needs it.
fn own_levels(arrangement: &Arrangement, item: usize) -> BTreeSet<usize> {
    let layout = arrangement.layout();
    let declaration = layout.declaration(item);
    let scope = layout.items[item].scope;
    let levels_of = |holder| {
        layout
            .placed_in(holder)
            .into_iter()
            .map(|placed| arrangement.levels[placed])
            .collect()
    };
    let destination = declaration
        .references
        .iter()
        .find(|(_, mention)| mention.setting == "to")
        .and_then(|(_, to)| {
            let names: Vec<&str> = to
                .steps
                .iter()
                .filter(|step| step.is_name)
                .filter_map(|step| step.key.as_deref())
                .collect();
            layout.holder_of(&layout.qualified(item, &names.join(".")))
        });
    let is_generated = layout.scopes[scope]
        .module
        .files
        .iter()
        .all(|file| file.id != declaration.span.file);
    match (declaration.kind, layout.scopes[scope].call, destination) {
        _ if layout.items[item].role == Role::Placed => [arrangement.levels[item]].into(),
        (Kind::Other, _, Some(moved)) => {
            let levels: BTreeSet<usize> = levels_of(moved);
            levels
                .into_iter()
                .filter(|&level| level >= arrangement.levels[item])
                .collect()
        }
        // Terragrunt writes generated code into every unit, so each must have what that refers to.
        _ if is_generated => (0..arrangement.count()).collect(),
        (Kind::Settings, None, _) => (0..arrangement.count()).collect(),
        (Kind::Settings, Some(call), _) => levels_of(call),
        // Callers that pass a variable with `-var` would fail without it.
        (Kind::Variable, None, _) => [arrangement.home].into(),
        _ => BTreeSet::new(),
    }
}

/// The level that alone can work out `item`. Anything else is worked out again where it is needed.
fn site(arrangement: &Arrangement, item: usize) -> Option<usize> {
    let layout = arrangement.layout();
    let level = arrangement.levels[item];
    let is_beside_resources = || {
        let call = layout.scopes[layout.items[item].scope].call;
        call.is_some_and(|call| {
            layout
                .placed_in(call)
                .into_iter()
                .any(|placed| arrangement.levels[placed] == level)
        })
    };
    let is_output = layout.declaration(item).kind == Kind::Output;
    (layout.items[item].role == Role::Placed || (is_output && is_beside_resources()))
        .then_some(level)
}

/// Later states go first, since what they read must be in the earlier ones.
fn close_all(arrangement: &Arrangement, mut seeds: Vec<Vec<usize>>) -> Vec<Projection> {
    let mut projections: Vec<_> = (0..seeds.len())
        .rev()
        .map(|level| close(arrangement, level, &mut seeds))
        .collect();
    projections.reverse();
    for edge in arrangement
        .problem
        .division
        .edges
        .iter()
        .filter(|edge| edge.is_strict)
    {
        let from = arrangement.levels[edge.from];
        projections
            .iter_mut()
            .filter(|state| state.holds[edge.to])
            .for_each(|state| _ = state.after.insert(from));
    }
    projections
}

fn close(arrangement: &Arrangement, level: usize, seeds: &mut [Vec<usize>]) -> Projection {
    let layout = arrangement.layout();
    let mut state = Projection {
        holds: vec![false; layout.items.len()],
        ..Projection::default()
    };
    while let Some(user) = seeds[level].pop() {
        if std::mem::replace(&mut state.holds[user], true) {
            continue;
        }
        for used in layout.uses[user]
            .iter()
            .filter(|used| arrangement.levels[used.target] <= level)
        {
            let from = site(arrangement, used.target).unwrap_or(level);
            seeds[from].push(used.target);
            if from < level {
                state.after.insert(from);
                if let Manner::Value(scope, mention) = &used.manner {
                    state.crossings.push(Crossing {
                        scope: *scope,
                        mention: mention.clone(),
                        from,
                    });
                }
            }
        }
    }
    state
}
