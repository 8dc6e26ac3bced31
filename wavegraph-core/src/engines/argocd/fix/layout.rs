//! New waves for the objects of one Application, and new Applications where no waves will do.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Minimize;
use wavegraph_graph::events::ObjectId;
use wavegraph_graph::numbering::{
    Constraint, Constraints, Cost, Item, Lean, Numbering, Unsatisfiable,
};
use wavegraph_graph::plan::smallest_hitting_set;

use super::annotations::wave_span;
use super::demands::Demand;
use super::offshoot::Offshoot;
use super::parent::{Gating, Parent};
use crate::engines::argocd::wave_of;

/// What has turned out not to be editable.
#[derive(Default)]
pub(super) struct Limits {
    pub(super) stuck: FxHashSet<ObjectId>,
    pub(super) banned: FxHashSet<Offshoot>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// The objects whose wave changes.
    pub(super) moves: Vec<(ObjectId, i64)>,
    pub(super) offshoots: Vec<(Offshoot, i64)>,
    /// Whether nothing smaller would do.
    pub(super) exact: bool,
    /// It was made to use as few waves as possible.
    pub(super) has_fewest_waves: bool,
}

pub(super) struct Solution {
    /// The safest first.
    pub(super) layouts: Vec<Layout>,
    /// Demands that could not be met, by index, each with the demands that stand in its way.
    pub(super) given_up: IndexMap<usize, Vec<usize>>,
}

pub(super) struct Solver<'p, 'a> {
    parent: &'p Parent<'a>,
    limits: &'p Limits,
    objects: IndexSet<ObjectId>,
    items: Vec<Item>,
    /// Rules that hold whatever is remedied.
    standing_rules: Vec<Constraint>,
    /// Demands of webhooks that are met the other way round.
    reversed: FxHashSet<usize>,
    given_up: IndexMap<usize, Vec<usize>>,
}

impl<'p, 'a> Solver<'p, 'a> {
    pub(super) fn new(parent: &'p Parent<'a>, limits: &'p Limits) -> Solver<'p, 'a> {
        let object = |id: ObjectId| &parent.analysis.assembly.object(id).object;
        let mut objects: IndexSet<ObjectId> = parent
            .demands
            .iter()
            .flat_map(|demand| [demand.first, demand.then])
            .collect();
        objects.extend(parent.children.keys());
        objects.extend(parent.config_map);
        let mut sharers: FxHashMap<_, _> = FxHashMap::default();
        objects
            .iter()
            .for_each(|&id| _ = sharers.entry(wave_span(object(id))).or_insert(id));
        let twins = parent
            .objects
            .iter()
            .filter_map(|&id| Some((id, *sharers.get(&wave_span(object(id)))?)));
        let twins: Vec<_> = twins
            .filter(|&(id, twin)| id != twin && !parent.is_pinned(id) && !parent.is_pinned(twin))
            .collect();
        objects.extend(twins.iter().map(|&(id, _)| id));
        objects.sort_unstable();

        let item = |&id: &ObjectId| Item {
            wave: i32::try_from(wave_of(object(id))).unwrap_or_default(),
            cost: if parent.is_pinned(id) || limits.stuck.contains(&id) {
                Cost::Pinned
            } else {
                Cost::Edit
            },
        };
        let items = objects.iter().map(item).collect();
        let mut solver = Solver {
            parent,
            limits,
            objects,
            items,
            standing_rules: Vec::new(),
            reversed: FxHashSet::default(),
            given_up: IndexMap::new(),
        };
        for (id, twin) in twins {
            let (first, then) = (solver.index(id), solver.index(twin));
            if solver.items[first].wave == solver.items[then].wave {
                solver.standing_rules.extend([
                    Constraint {
                        first,
                        then,
                        strict: false,
                    },
                    Constraint {
                        first: then,
                        then: first,
                        strict: false,
                    },
                ]);
            }
        }
        solver
    }

    fn index(&self, object: ObjectId) -> usize {
        self.objects.get_index_of(&object).unwrap_or_default()
    }

    /// The items and rules once `offshoots` exist, and the demand behind each of the first rules.
    fn problem(&self, offshoots: &[Offshoot]) -> (Vec<Item>, Vec<Constraint>, Vec<usize>) {
        let mut items = self.items.clone();
        items.extend(offshoots.iter().map(|offshoot| Item {
            cost: Cost::Nothing,
            ..self.items[self.index(offshoot.of())]
        }));
        let numbered = || offshoots.iter().zip(self.items.len()..);
        let (mut rules, mut behind, mut extra) =
            (Vec::new(), Vec::new(), self.standing_rules.clone());
        for (index, demand) in self
            .parent
            .demands
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.given_up.contains_key(index))
        {
            let mut rule = Constraint {
                first: self.index(demand.first),
                then: self.index(demand.then),
                strict: demand.strict,
            };
            for (offshoot, new) in numbered() {
                if offshoot.provides(self.parent, demand) {
                    rule.first = new;
                } else if offshoot.uses(self.parent, demand) {
                    rule.then = new;
                } else if offshoot.shares(self.parent, demand) {
                    extra.push(Constraint { then: new, ..rule });
                }
            }
            if self.reversed.contains(&index) {
                rule = Constraint {
                    first: rule.then,
                    then: rule.first,
                    strict: true,
                };
            }
            rules.push(rule);
            behind.push(index);
        }
        extra.extend(numbered().map(|(offshoot, new)| {
            match (offshoot, self.index(offshoot.of())) {
                (Offshoot::Crds { .. }, then) => Constraint {
                    first: new,
                    then,
                    strict: true,
                },
                (Offshoot::Resources { .. }, first) => Constraint {
                    first,
                    then: new,
                    strict: true,
                },
            }
        }));
        rules.extend(extra);
        rules.extend(self.rules_of_the_config_map(items.len()));
        (items, rules, behind)
    }

    /// The `argocd-cm` with the health check goes before the Applications that it orders, new ones
    /// included. A check that is there already keeps those that it orders today.
    fn rules_of_the_config_map(&self, items: usize) -> Vec<Constraint> {
        let Some(first) = self.parent.config_map.map(|id| self.index(id)) else {
            return Vec::new();
        };
        let strict = self.parent.gating == Gating::Coming;
        let children = self.parent.children.keys().map(|&id| self.index(id));
        let ordered =
            children.filter(|&child| strict || self.items[first].wave <= self.items[child].wave);
        ordered
            .chain(self.items.len()..items)
            .map(|then| Constraint {
                first,
                then,
                strict,
            })
            .collect()
    }

    /// Demands that cannot all be met, even with `offshoots`.
    fn impasse(&self, offshoots: &[Offshoot]) -> Option<Vec<usize>> {
        let (items, rules, behind) = self.problem(offshoots);
        let Unsatisfiable(chain) = Constraints::new(&items, &rules).err()?;
        Some(
            chain
                .into_iter()
                .filter_map(|rule| behind.get(rule).copied())
                .collect(),
        )
    }

    fn remedies(&self, demand: &Demand) -> impl Iterator<Item = Offshoot> {
        Offshoot::for_demand(self.parent, demand)
            .filter(|offshoot| !self.limits.banned.contains(offshoot))
    }

    /// The demands, by index, between the same two objects as this one.
    fn alongside(&self, demand: usize) -> impl Iterator<Item = usize> + use<'p> {
        let (demands, ends) = (&self.parent.demands, |demand: &Demand| {
            (demand.first, demand.then)
        });
        (0..demands.len()).filter(move |&other| ends(&demands[other]) == ends(&demands[demand]))
    }

    /// A webhook's user may come before its configuration instead of after its backend. Turns one such
    /// demand of the chain round, and says whether there was any.
    fn reverse_one_of(&mut self, chain: &[usize]) -> bool {
        let graph = self.parent.analysis.graph();
        let may_turn = |demand: usize| {
            graph
                .need(self.parent.demands[demand].need)
                .armed_by
                .is_some()
                && !self.reversed.contains(&demand)
        };
        let found = chain
            .iter()
            .copied()
            .find(|&demand| may_turn(demand) && self.alongside(demand).all(may_turn));
        found
            .map(|demand| self.reversed.extend(self.alongside(demand)))
            .is_some()
    }

    /// Gives up the mildest demand of the chain that today's waves do not meet. There always is one.
    fn give_up_one_of(&mut self, chain: &[usize]) -> Option<()> {
        let demands = &self.parent.demands;
        let is_unmet =
            |demand: &usize| !demands[*demand].is_met() || self.reversed.contains(demand);
        let mildest = chain
            .iter()
            .copied()
            .filter(is_unmet)
            .max_by_key(|&demand| demands[demand].fault.unwrap_or(usize::MAX))?;
        let lost: Vec<usize> = self.alongside(mildest).filter(is_unmet).collect();
        self.given_up
            .extend(lost.into_iter().map(|demand| (demand, chain.to_vec())));
        Some(())
    }

    /// The fewest offshoots that leave no impasse. Demands that none can help are given up.
    fn cure(&mut self, split_crds: bool) -> Option<(Vec<Offshoot>, bool)> {
        let late = self
            .parent
            .demands
            .iter()
            .filter(|demand| split_crds && demand.fault.is_some() && !demand.is_met());
        let asked: IndexSet<Offshoot> = late
            .filter_map(|demand| Offshoot::split_for(self.parent, demand))
            .filter(|split| !self.limits.banned.contains(split))
            .collect();
        let with_asked =
            |chosen: &[Offshoot]| asked.iter().chain(chosen).copied().collect::<Vec<_>>();
        while self
            .impasse(&with_asked(&[]))
            .is_some_and(|chain| self.reverse_one_of(&chain))
        {}
        loop {
            let mut last = Vec::new();
            let cure = smallest_hitting_set(|chosen: &[Offshoot]| {
                let offshoots = with_asked(chosen);
                last = self.impasse(&offshoots)?;
                // A remedy for what is late today spares a change of waves.
                let mut chain: Vec<&Demand> = last
                    .iter()
                    .map(|&demand| &self.parent.demands[demand])
                    .collect();
                chain.sort_by_key(|demand| demand.is_met());
                let mut options: IndexSet<_> = chain
                    .into_iter()
                    .flat_map(|demand| self.remedies(demand))
                    .collect();
                options.sort_by_key(|option| !option.is_split());
                Some(
                    options
                        .into_iter()
                        .filter(|option| !offshoots.contains(option))
                        .collect(),
                )
            });
            if let Some(cure) = cure {
                return Some((with_asked(&cure.remedies), cure.exact));
            }
            if !self.reverse_one_of(&last) {
                self.give_up_one_of(&last)?;
            }
        }
    }

    /// What an unread Application needs and provides is unknown, so it keeps its place in the order.
    fn rules_of_the_unread(&self) -> Vec<Constraint> {
        let mut rules = Vec::new();
        for unread in self.parent.unread.iter().map(|&id| self.index(id)) {
            for other in 0..self.items.len() {
                match self.items[other].wave.cmp(&self.items[unread].wave) {
                    std::cmp::Ordering::Less => rules.push(Constraint {
                        first: other,
                        then: unread,
                        strict: true,
                    }),
                    std::cmp::Ordering::Greater => rules.push(Constraint {
                        first: unread,
                        then: other,
                        strict: true,
                    }),
                    std::cmp::Ordering::Equal => {}
                }
            }
        }
        rules
    }

    pub(super) fn solve(mut self, minimize: Minimize, split_crds: bool) -> Solution {
        let mut layouts = Vec::new();
        if let Some((offshoots, exact)) = self.cure(split_crds) {
            let (items, rules, _) = self.problem(&offshoots);
            let layout = |numbering: Numbering| {
                self.layout(
                    &offshoots,
                    Numbering {
                        exact: exact && numbering.exact,
                        ..numbering
                    },
                )
            };
            if let Ok(constraints) = Constraints::new(&items, &rules) {
                layouts.extend(
                    [Lean::Later, Lean::Earlier].map(|lean| layout(constraints.fewest_edits(lean))),
                );
                layouts.sort_by_key(|layout| self.risk(layout));
                layouts.dedup();
            }
            if minimize == Minimize::Waves {
                let rules = [rules, self.rules_of_the_unread()].concat();
                let fewest =
                    Constraints::new(&items, &rules).map(|constraints| constraints.fewest_waves());
                let is_better = |fewest: &Numbering| {
                    let today = distinct(self.items.iter().map(|item| item.wave.into()));
                    layouts.iter().any(|layout| !layout.moves.is_empty())
                        || distinct(fewest.waves.iter().copied()) < today
                };
                let fewest = fewest.ok().filter(is_better);
                layouts.splice(
                    0..0,
                    fewest.map(|fewest| Layout {
                        has_fewest_waves: true,
                        ..layout(fewest)
                    }),
                );
            }
        }
        Solution {
            layouts,
            given_up: self.given_up,
        }
    }

    fn layout(&self, offshoots: &[Offshoot], Numbering { waves, exact }: Numbering) -> Layout {
        let (old, new) = waves.split_at(self.items.len());
        let moves = self
            .objects
            .iter()
            .zip(&self.items)
            .zip(old)
            .filter(|&((_, item), &wave)| wave != i64::from(item.wave));
        Layout {
            moves: moves.map(|((&id, _), &wave)| (id, wave)).collect(),
            offshoots: offshoots.iter().copied().zip(new.iter().copied()).collect(),
            exact,
            has_fewest_waves: false,
        }
    }

    /// Whatever runs may have needs that no file shows, so moving it earlier is the greater risk.
    fn risk(&self, layout: &Layout) -> (usize, usize) {
        let running = layout.moves.iter().filter(|&&(id, _)| self.parent.runs(id));
        let earlier = running
            .clone()
            .filter(|&&(id, wave)| wave < self.items[self.index(id)].wave.into());
        (earlier.count(), running.count())
    }
}

fn distinct(waves: impl Iterator<Item = i64>) -> usize {
    waves.collect::<FxHashSet<_>>().len()
}
