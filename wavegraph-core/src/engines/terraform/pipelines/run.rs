//! One run of a pipeline, as points that wait for each other.

use std::rc::Rc;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use wavegraph_graph::digraph::Digraph;
use wavegraph_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Service {
    GitHub,
    Atlantis,
}

pub(super) type PointId = usize;

/// The conditions that something runs under, as far as they cannot be decided.
pub(super) type Conditions = Vec<Arc<str>>;

#[derive(Default)]
pub(super) enum Work {
    #[default]
    Nothing,
    Apply(Apply),
    /// An apply in a directory that cannot be told.
    UnknownApply(Span),
    /// Something that is not followed, and so may apply any state.
    Unread,
}

pub(super) struct Apply {
    pub(super) state: usize,
    pub(super) span: Span,
    /// It has `-target`.
    pub(super) is_partial: bool,
    /// For the states of one command that finds them by itself: the point that it starts from.
    pub(super) batch: Option<PointId>,
    pub(super) conditions: Conditions,
}

#[derive(Default)]
struct Point {
    work: Work,
    /// The points that it waits for, each with the line that says so, if one does.
    after: Vec<(PointId, Span)>,
}

pub(crate) struct Run {
    pub(super) file: String,
    pub(crate) service: Service,
    points: Vec<Point>,
    /// Each point after all that it waits for.
    order: Vec<PointId>,
    /// For each point, the states that are applied before it, by their place in `applies`. One more bit
    /// stands for anything unknown.
    before: Vec<FixedBitSet>,
    /// The points that apply each state.
    applies: IndexMap<usize, Vec<PointId>>,
    /// It was too large to read to its end.
    pub(super) is_cut_short: bool,
}

/// What an apply waits for, with nothing but other work between the two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Earlier {
    State(usize),
    UnknownState,
}

pub(super) struct Wait {
    pub(super) later: usize,
    pub(super) earlier: Earlier,
    pub(super) span: Span,
}

/// How a run fails to apply a state after another.
pub(crate) struct Disorder {
    /// The other waits for it. Otherwise neither waits.
    pub(crate) is_reversed: bool,
    /// Where the state is applied, and where the other is.
    pub(crate) span: Span,
    pub(crate) other_span: Span,
}

impl Run {
    pub(super) fn new(file: &str, service: Service) -> Run {
        Run {
            file: file.to_owned(),
            service,
            points: Vec::new(),
            order: Vec::new(),
            before: Vec::new(),
            applies: IndexMap::new(),
            is_cut_short: false,
        }
    }

    pub(super) fn add(&mut self, work: Work, after: &[PointId]) -> PointId {
        let point = self.points.len();
        if let Work::Apply(apply) = &work {
            self.applies.entry(apply.state).or_default().push(point);
        }
        let after = after.iter().map(|&it| (it, Span::NONE)).collect();
        self.points.push(Point { work, after });
        point
    }

    pub(super) fn wait(&mut self, later: PointId, earlier: PointId, span: Span) {
        self.points[later].after.push((earlier, span));
    }

    /// `None` if it applies nothing, or if its points wait in a loop, so that it never ends.
    pub(super) fn finish(mut self) -> Option<Run> {
        if self.applies.is_empty() {
            return None;
        }
        let points = self.points.iter().enumerate();
        let edges = points.flat_map(|(id, point)| point.after.iter().map(move |it| (it.0, id)));
        self.order = Digraph::new(self.points.len(), edges).topological_order()?;
        let unknown = self.applies.len();
        self.before = vec![FixedBitSet::new(); self.points.len()];
        for &id in &self.order {
            let mut before = FixedBitSet::with_capacity(unknown + 1);
            for &(earlier, _) in &self.points[id].after {
                before.union_with(&self.before[earlier]);
                match &self.points[earlier].work {
                    Work::Nothing => {}
                    Work::Apply(apply) => before.extend(self.applies.get_index_of(&apply.state)),
                    Work::UnknownApply(_) | Work::Unread => before.insert(unknown),
                }
            }
            self.before[id] = before;
        }
        Some(self)
    }

    fn applies_of(&self, state: usize) -> impl Iterator<Item = (PointId, &Apply)> {
        let points = self.applies.get(&state).into_iter().flatten();
        points.filter_map(|&id| match &self.points[id].work {
            Work::Apply(apply) => Some((id, apply)),
            _ => None,
        })
    }

    fn follows(&self, point: PointId, state: usize) -> bool {
        let place = self.applies.get_index_of(&state);
        place.is_some_and(|place| self.before[point].contains(place))
    }

    /// Whether `point` applies all of a state for the first time. Later applies, such as those of the next
    /// environment, say nothing about what the state needs.
    fn is_first(&self, point: PointId, apply: &Apply) -> bool {
        let first_whole = self.applies_of(apply.state).find(|(_, it)| !it.is_partial);
        !apply.is_partial
            && (!self.follows(point, apply.state) || first_whole.is_some_and(|it| it.0 == point))
    }

    /// The states that it applies, each with the first line that does.
    pub(super) fn states(&self) -> impl Iterator<Item = (usize, Span)> {
        let states = self.applies.keys();
        states.filter_map(|&state| Some((state, self.applies_of(state).next()?.1.span)))
    }

    /// What each state waits for. `None` if finding that takes more steps than `budget` has left.
    pub(super) fn waits(&self, budget: &mut usize) -> Option<Vec<Wait>> {
        // For each point, the last applies up to it, each with the last line that waits for it.
        let mut latest: Vec<Rc<IndexMap<Earlier, Span>>> = Vec::new();
        latest.resize_with(self.points.len(), Rc::default);
        let mut waits = Vec::new();
        for &id in &self.order {
            let point = &self.points[id];
            let mut awaited = match point.after.as_slice() {
                [(only, span)] if span.is_none() => latest[*only].clone(),
                several => {
                    let mut joined = IndexMap::new();
                    for &(earlier, span) in several {
                        *budget = budget.checked_sub(latest[earlier].len())?;
                        for (&what, &inner) in latest[earlier].iter() {
                            joined.entry(what).or_insert(span.or(inner));
                        }
                    }
                    Rc::new(joined)
                }
            };
            match &point.work {
                Work::Apply(apply) if self.is_first(id, apply) => {
                    *budget = budget.checked_sub(awaited.len())?;
                    waits.extend(awaited.iter().map(|(&earlier, span)| Wait {
                        later: apply.state,
                        earlier,
                        span: span.or(apply.span),
                    }));
                    awaited = Rc::new([(Earlier::State(apply.state), Span::NONE)].into());
                }
                Work::UnknownApply(span) => {
                    *budget = budget.checked_sub(awaited.len())?;
                    Rc::make_mut(&mut awaited).insert(Earlier::UnknownState, *span);
                }
                _ => {}
            }
            latest[id] = awaited;
        }
        Some(waits)
    }

    /// Whether it applies `earlier` before some apply of `later`.
    pub(super) fn orders(&self, earlier: usize, later: usize) -> bool {
        self.applies_of(later)
            .any(|(point, _)| self.follows(point, earlier))
    }

    /// How it surely fails to apply `state` after `needed`, if it applies both.
    pub(crate) fn disorder(&self, state: usize, needed: usize) -> Option<Disorder> {
        if self.is_cut_short || self.orders(needed, state) {
            return None;
        }
        let (point, apply) = self.applies_of(state).find(|(_, it)| !it.is_partial)?;
        if self.before[point].contains(self.applies.len()) {
            return None;
        }
        let mut others = self.applies_of(needed);
        let (other_point, other) = others.find(|(_, other)| apply.runs_with(other))?;
        Some(Disorder {
            is_reversed: self.follows(other_point, state),
            span: apply.span,
            other_span: other.span,
        })
    }
}

impl Apply {
    /// Whether one of the two never runs without the other, and their order is the pipeline's to set.
    fn runs_with(&self, other: &Apply) -> bool {
        let implies = |one: &Apply, next: &Apply| {
            let mut wanted = next.conditions.iter();
            wanted.all(|it| one.conditions.contains(it))
        };
        (self.batch.is_none() || self.batch != other.batch)
            && (implies(self, other) || implies(other, self))
    }
}
