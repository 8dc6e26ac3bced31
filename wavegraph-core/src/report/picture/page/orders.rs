//! The three orders of an analysis, divided among its environments.

use indexmap::IndexMap;
use serde::Serialize;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::{Order, Outcome, graph_of};

use super::changes::Changes;
use super::impacts::Impacts;
use crate::analysis::{Analysis, Part};
use crate::check::Fault;
use crate::check::causes::held_up;
use crate::fix::{Fix, FixStep};
use crate::report::picture::Picture;

pub(crate) struct Orders<'a> {
    today: Drawn<'a>,
    planned: Drawn<'a>,
    fixed: Option<Drawn<'a>>,
    fix: Fix,
}

struct Drawn<'a> {
    analysis: &'a Analysis,
    picture: Picture,
}

/// The orders of one environment.
#[derive(Serialize)]
pub(super) struct OwnOrders<'a> {
    today: View<'a>,
    planned: View<'a>,
    /// None if the fix changes nothing here.
    fixed: Option<View<'a>>,
    changes: Option<Changes>,
    /// These two are for every environment of the analysis.
    edits: &'a [FixStep],
    by_hand: &'a [FixStep],
    /// Whether the analysis has other environments.
    shares_edits: bool,
}

/// One order of one environment.
#[derive(Serialize)]
struct View<'a> {
    #[serde(flatten)]
    picture: Picture,
    /// The ids of each phase that waits behind a blocked one, and of that one.
    behind: Vec<(&'a str, &'a str)>,
}

impl<'a> Orders<'a> {
    /// `fixed` is what `fix` makes of `analysis`, if it changes anything.
    pub(crate) fn new(analysis: &'a Analysis, fix: Fix, fixed: Option<&'a Analysis>) -> Orders<'a> {
        Orders {
            today: Drawn::new(analysis, Order::Today),
            planned: Drawn::new(analysis, Order::Planned),
            fixed: fixed.map(|fixed| Drawn::new(fixed, Order::Fixed)),
            fix,
        }
    }

    pub(super) fn fixed_impacts(&self) -> Option<Impacts> {
        let fixed = self.fixed.as_ref()?.analysis;
        let graph = graph_of(fixed.graph().clone(), |span, it| fixed.locate(span, it));
        Some(Impacts::of(&graph))
    }

    /// None if the environment lacks the phase whose id is `centre`.
    pub(super) fn of_environment(&self, name: &str, centre: Option<&str>) -> Option<OwnOrders<'_>> {
        let today = self.today.view(name, centre)?;
        let fixed = self.fixed.as_ref().and_then(|it| it.view(name, centre));
        let changes = fixed
            .as_ref()
            .map(|fixed| Changes::between(&today.picture, &fixed.picture))
            .filter(|changes| !changes.is_empty());
        Some(OwnOrders {
            today,
            planned: self.planned.view(name, centre)?,
            fixed: fixed.filter(|_| changes.is_some()),
            changes,
            edits: &self.fix.steps,
            by_hand: &self.fix.by_hand,
            shares_edits: self.today.analysis.own_environments().count() > 1,
        })
    }
}

impl<'a> Drawn<'a> {
    fn new(analysis: &'a Analysis, order: Order) -> Drawn<'a> {
        let picture = Picture::of_analysis(analysis, order);
        Drawn { analysis, picture }
    }

    fn view(&self, environment: &str, centre: Option<&str>) -> Option<View<'a>> {
        let mut parts = self.analysis.environments().iter();
        let part = parts.find(|part| part.name == environment)?;
        let mut picture = self.picture.of_environment(part);
        if let Some(centre) = centre {
            picture = picture.around(centre);
            picture.drawing.phases.first()?;
        }
        let behind = behind_blocked(self.analysis, part);
        Some(View { picture, behind })
    }
}

/// By the same reckoning as the verdict's count of what is held up.
fn behind_blocked<'a>(analysis: &'a Analysis, part: &Part) -> Vec<(&'a str, &'a str)> {
    let mut blocked: IndexMap<PhaseIndex, Vec<&Fault>> = IndexMap::new();
    for fault in &analysis.faults {
        if let (Some(phase), Outcome::Blocked) = (fault.phase, fault.outcome)
            && part.phases.binary_search(&phase).is_ok()
        {
            blocked.entry(phase).or_default().push(fault);
        }
    }
    let held = held_up::phases(analysis, &Vec::from_iter(blocked.values().cloned()));
    let id = |phase: &PhaseIndex| analysis.phases[phase.index()].id.as_str();
    let mut behind = Vec::new();
    for phase in part.phases.iter().filter(|it| !blocked.contains_key(*it)) {
        let mut blockers = blocked.keys().zip(&held);
        if let Some((blocker, _)) = blockers.find(|(_, held)| held[phase.index()]) {
            behind.push((id(phase), id(blocker)));
        }
    }
    behind
}
