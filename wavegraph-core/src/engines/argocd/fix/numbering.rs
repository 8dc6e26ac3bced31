//! States one Application's waves as a system of difference constraints, which
//! [`wavegraph_graph::numbering`] solves.
//!
//! The system's items are the objects that matter, in the order of their ids, and after them the
//! Applications that are yet to be extracted.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::ObjectId;
use wavegraph_graph::numbering::{Constraint, Constraints, Cost, Item, Numbering, Unsatisfiable};

use super::annotations::wave_place;
use super::constraints::ConstraintIndex;
use super::extraction::ExtractedApplication;
use super::layout::{Addition, Conflict, Layout, Limits, Move};
use super::parent::{Gating, Parent};
use crate::engines::argocd::wave_of;

type Objects = IndexSet<ObjectId, FxBuildHasher>;

/// How the parent's constraints have been eased to resolve conflicts.
#[derive(Default)]
pub(super) struct Relaxations {
    /// Constraints of webhooks that are met the other way round.
    pub(super) reversed: FxHashSet<ConstraintIndex>,
    pub(super) given_up: IndexMap<ConstraintIndex, Conflict>,
}

pub(super) struct System {
    pub(super) items: Vec<Item>,
    pub(super) constraints: Vec<Constraint>,
    /// The parent's constraint behind each of the first `constraints`. The rest cannot be eased.
    origins: Vec<ConstraintIndex>,
}

impl System {
    pub(super) fn conflict(&self) -> Option<Conflict> {
        let Unsatisfiable(chain) = Constraints::new(&self.items, &self.constraints).err()?;
        Some(
            chain
                .into_iter()
                .filter_map(|link| self.origins.get(link).copied())
                .collect(),
        )
    }
}

/// Two objects whose waves are written in one place, so that they can only move together.
#[derive(Clone, Copy)]
struct Twins {
    object: ObjectId,
    twin: ObjectId,
}

/// The objects of one Application whose waves matter, as items of a system, or a part of them.
#[derive(Clone)]
pub(super) struct Items<'p, 'a> {
    pub(super) parent: &'p Parent<'a>,
    pub(super) objects: Objects,
    /// Those of the parent's constraints that are between these objects.
    pub(super) constraints: Vec<ConstraintIndex>,
    /// One for each of `objects`.
    items: Vec<Item>,
    twins: Vec<Twins>,
    /// Those of `objects` that share the last wave.
    last: Vec<ObjectId>,
}

impl<'p, 'a> Items<'p, 'a> {
    pub(super) fn of(parent: &'p Parent<'a>, limits: &Limits) -> Self {
        let mut objects = Objects::default();
        for constraint in &parent.constraints {
            objects.extend([constraint.first, constraint.then]);
        }
        objects.extend(parent.children.keys());
        objects.extend(parent.config_map);
        let twins = twins_of(parent, &objects);
        objects.extend(twins.iter().map(|twins| twins.object));
        objects.sort_unstable();

        let mut items = Vec::new();
        for &id in &objects {
            let is_fixed = parent.is_pinned(id) || limits.stuck.contains(&id);
            items.push(Item {
                // Items have 32 bits, so a wave beyond those counts as the default wave.
                wave: i32::try_from(wave_of(parent.object(id))).unwrap_or(0),
                cost: if is_fixed { Cost::Pinned } else { Cost::Edit },
            });
        }
        Items {
            parent,
            objects,
            constraints: (0..parent.constraints.len()).collect(),
            items,
            twins,
            last: limits.last.clone(),
        }
    }

    /// The strongly connected components that hold a cycle. No extraction or reversal in one of them bears
    /// on another, so each is a small problem of its own.
    pub(super) fn tangles(&self) -> Vec<Items<'p, 'a>> {
        let free = Items {
            last: Vec::new(),
            ..self.clone()
        };
        let system = free.system(&[], &Relaxations::default());
        let ends = system.constraints.iter().map(|it| (it.first, it.then));
        let component = Digraph::new(self.items.len(), ends).components();
        let mut tangles = BTreeMap::new();
        for constraint in &system.constraints {
            if constraint.strict && component[constraint.first] == component[constraint.then] {
                tangles.entry(component[constraint.first]).or_insert(Items {
                    parent: self.parent,
                    objects: Objects::default(),
                    constraints: Vec::new(),
                    items: Vec::new(),
                    twins: Vec::new(),
                    last: Vec::new(),
                });
            }
        }
        for (index, &object) in self.objects.iter().enumerate() {
            if let Some(tangle) = tangles.get_mut(&component[index]) {
                tangle.objects.insert(object);
                tangle.items.push(self.items[index]);
            }
        }
        let shared = |one, other| {
            let number = component[self.index(one)];
            (number == component[self.index(other)]).then_some(number)
        };
        for &index in &self.constraints {
            let constraint = &self.parent.constraints[index];
            if let Some(tangle) =
                shared(constraint.first, constraint.then).and_then(|it| tangles.get_mut(&it))
            {
                tangle.constraints.push(index);
            }
        }
        for twins in &self.twins {
            if let Some(tangle) =
                shared(twins.object, twins.twin).and_then(|it| tangles.get_mut(&it))
            {
                tangle.twins.push(*twins);
            }
        }
        let mut tangles: Vec<_> = tangles.into_values().collect();
        tangles.sort_by_key(|tangle| tangle.objects[0]);
        tangles
    }

    pub(super) fn includes(&self, object: ObjectId) -> bool {
        self.objects.contains(&object)
    }

    pub(super) fn index(&self, object: ObjectId) -> usize {
        self.objects
            .get_index_of(&object)
            .expect("every object that a constraint names is an item")
    }

    pub(super) fn wave_today(&self, object: ObjectId) -> i64 {
        self.items[self.index(object)].wave.into()
    }

    /// How many distinct waves the objects have today.
    pub(super) fn wave_count(&self) -> usize {
        self.items
            .iter()
            .map(|item| item.wave)
            .collect::<FxHashSet<_>>()
            .len()
    }

    /// The system once the `extracted` Applications exist.
    pub(super) fn system(
        &self,
        extracted: &[ExtractedApplication],
        relaxations: &Relaxations,
    ) -> System {
        let mut items = self.items.clone();
        for application in extracted {
            items.push(Item {
                cost: Cost::Nothing,
                ..self.items[self.index(application.origin())]
            });
        }
        let first_new = self.items.len();
        let mut constraints = Vec::new();
        let mut origins = Vec::new();
        let mut inherited = Vec::new();
        let mut taken_from: FxHashMap<ObjectId, Vec<usize>> = FxHashMap::default();
        for (application, new) in extracted.iter().zip(first_new..) {
            taken_from
                .entry(application.origin())
                .or_default()
                .push(new);
        }
        for &index in &self.constraints {
            let wanted = &self.parent.constraints[index];
            if relaxations.given_up.contains_key(&index) {
                continue;
            }
            let mut constraint = Constraint {
                first: self.index(wanted.first),
                then: self.index(wanted.then),
                strict: wanted.strict,
            };
            let at_either_end = [wanted.first, wanted.then].map(|end| taken_from.get(&end));
            for &new in at_either_end.into_iter().flatten().flatten() {
                let application = &extracted[new - first_new];
                if application.takes_provider(self.parent, wanted) {
                    constraint.first = new;
                } else if application.takes_user(self.parent, wanted) {
                    constraint.then = new;
                } else if application.shares_need(self.parent, wanted) {
                    inherited.push(Constraint {
                        then: new,
                        ..constraint
                    });
                }
            }
            if relaxations.reversed.contains(&index) {
                constraint = before(constraint.then, constraint.first);
            }
            constraints.push(constraint);
            origins.push(index);
        }
        constraints.extend(self.constraints_of_twins());
        constraints.extend(inherited);
        for (application, new) in extracted.iter().zip(first_new..) {
            let origin = self.index(application.origin());
            constraints.push(match application {
                ExtractedApplication::Crds { .. } => before(new, origin),
                ExtractedApplication::Resources { .. } => before(origin, new),
            });
        }
        constraints.extend(self.constraints_of_config_map(items.len()));
        if let Some(anchor) = self.last.first().map(|&id| self.index(id)) {
            let others = (0..items.len()).filter(|&item| item != anchor);
            constraints.extend(others.map(|item| not_after(item, anchor)));
            constraints.extend(
                self.last[1..]
                    .iter()
                    .map(|&id| not_after(anchor, self.index(id))),
            );
        }
        System {
            items,
            constraints,
            origins,
        }
    }

    fn constraints_of_twins(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for twins in &self.twins {
            let one = self.index(twins.object);
            let other = self.index(twins.twin);
            if self.items[one].wave == self.items[other].wave {
                constraints.extend([not_after(one, other), not_after(other, one)]);
            }
        }
        constraints
    }

    /// The `argocd-cm` with the health check goes before the Applications that it orders, new ones
    /// included. A check that is there already keeps those that it orders today.
    fn constraints_of_config_map(&self, item_count: usize) -> Vec<Constraint> {
        let Some(first) = self
            .parent
            .config_map
            .and_then(|id| self.objects.get_index_of(&id))
        else {
            return Vec::new();
        };
        let strict = self.parent.gating == Gating::Coming;
        let new_applications = self.items.len()..item_count;
        (0..self.objects.len())
            .filter(|&item| self.parent.children.contains_key(&self.objects[item]))
            .filter(|&child| strict || self.items[first].wave <= self.items[child].wave)
            .chain(new_applications)
            .map(|then| Constraint {
                first,
                then,
                strict,
            })
            .collect()
    }

    /// What an unread Application needs and provides is unknown, so it keeps its place in the order.
    pub(super) fn constraints_of_unread(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for &object in &self.parent.unread {
            let unread = self.index(object);
            for (other, item) in self.items.iter().enumerate() {
                match item.wave.cmp(&self.items[unread].wave) {
                    Ordering::Less => constraints.push(before(other, unread)),
                    Ordering::Greater => constraints.push(before(unread, other)),
                    Ordering::Equal => {}
                }
            }
        }
        constraints
    }

    /// The changes that a solution of [`Self::system`] stands for.
    pub(super) fn layout(
        &self,
        extracted: &[ExtractedApplication],
        numbering: &Numbering,
    ) -> Layout {
        let (of_objects, of_extracted) = numbering.waves.split_at(self.items.len());
        let mut moves = Vec::new();
        for (&object, &wave) in self.objects.iter().zip(of_objects) {
            if wave != self.wave_today(object) {
                moves.push(Move { object, wave });
            }
        }
        let additions = extracted
            .iter()
            .zip(of_extracted)
            .map(|(&application, &wave)| Addition { application, wave })
            .collect();
        Layout {
            moves,
            additions,
            exact: numbering.exact,
            has_fewest_waves: false,
        }
    }
}

/// The parent's objects whose wave is written in the same place as that of one of `objects`.
fn twins_of(parent: &Parent, objects: &Objects) -> Vec<Twins> {
    let mut first_at = FxHashMap::default();
    for &id in objects {
        first_at.entry(wave_place(parent.object(id))).or_insert(id);
    }
    let mut twins = Vec::new();
    for &object in &parent.objects {
        if let Some(&twin) = first_at.get(&wave_place(parent.object(object)))
            && object != twin
            && !parent.is_pinned(object)
            && !parent.is_pinned(twin)
        {
            twins.push(Twins { object, twin });
        }
    }
    twins
}

pub(super) fn before(first: usize, then: usize) -> Constraint {
    Constraint {
        first,
        then,
        strict: true,
    }
}

fn not_after(first: usize, then: usize) -> Constraint {
    Constraint {
        first,
        then,
        strict: false,
    }
}
