//! A state's code as a graph to divide: its items, the order between them, and the values they share.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::states::{Bounds, Division, Edge, SharedValue};
use wavegraph_hcl::Library;
use wavegraph_source::{Sources, Span};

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

impl Problem {
    /// `closed` holds the addresses of the calls of local modules that must stay whole.
    pub(super) fn new(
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
            problem.add_pin(address, *state)?;
        }
        Ok(problem)
    }

    /// The bounds with at least `count` states, or what stands in the way.
    pub(super) fn bounds(&self, sources: &Sources, count: usize) -> Result<Bounds, Error> {
        self.division
            .bounds(count)
            .map_err(|obstacle| explain::obstacle(sources, self, &obstacle))
    }

    /// Pins all that `address` stands for to `state`, which is numbered from 1.
    fn add_pin(&mut self, address: &str, state: usize) -> Result<(), Error> {
        if state > self.layout.items.len() {
            return Err(Error::Impossible(format!(
                "pinning {address} to state {state} leaves states empty"
            )));
        }
        let holder = self
            .layout
            .holder_of(address)
            .filter(|&item| self.has_address(item, address))
            .ok_or_else(|| unknown_address(&self.layout, address))?;
        for item in self.layout.placed_in(holder) {
            self.division.pins.push((item, state.saturating_sub(1)));
        }
        Ok(())
    }

    pub(super) fn is_pinned(&self, item: usize) -> bool {
        self.division.pins.iter().any(|&(pinned, _)| pinned == item)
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

    pub(super) fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        is_strict: bool,
        reason: &str,
        span: Span,
    ) {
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

    /// What `item` uses, directly or through copies.
    pub(super) fn feeders_of(&self, item: usize) -> BTreeSet<usize> {
        self.upstream(item)
            .into_iter()
            .flat_map(|user| &self.layout.uses[user])
            .map(|used| used.target)
            .collect()
    }

    /// `item`, and the copies that go wherever it goes: a breadth-first search that stops at placed items.
    fn upstream(&self, item: usize) -> Vec<usize> {
        let mut found = vec![item];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&user) = found.get(next) {
            next += 1;
            for used in &self.layout.uses[user] {
                let is_copy = self.layout.items[used.target].role != Role::Placed;
                if is_copy && !matches!(used.manner, Manner::Perhaps) && seen.insert(used.target) {
                    found.push(used.target);
                }
            }
        }
        found
    }

    /// Each attribute of a placed item, with the placed items that read it.
    pub(super) fn add_values(&mut self) {
        let mut readers: BTreeMap<(usize, Option<&str>), Vec<usize>> = BTreeMap::new();
        for consumer in self.layout.placed() {
            for used in self
                .upstream(consumer)
                .into_iter()
                .flat_map(|user| &self.layout.uses[user])
            {
                if let Manner::Value(scope, mention) = &used.manner
                    && self.layout.items[used.target].role == Role::Placed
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

/// What it costs to move `item`. Only placed items move; the others are copied.
fn weight(item: &Item) -> u64 {
    if item.role == Role::Placed {
        item.inventory.weight() as u64
    } else {
        0
    }
}

/// Of equally common names, the first in the alphabet.
pub(super) fn most_common<'a>(names: impl IntoIterator<Item = &'a SmolStr>) -> Option<&'a SmolStr> {
    let mut counts: BTreeMap<&SmolStr, usize> = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
        .map(|(name, _)| name)
}
