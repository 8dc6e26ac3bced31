//! Turns the layouts for one Application into edits, and explains what none achieves.

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::events::ObjectId;

use super::annotations::{SKIP_DRY_RUN, set_wave, title, wave_place, wave_span};
use super::constraints::{ConstraintIndex, WaveConstraint};
use super::layout::{Addition, Layout, Limits, Move, Solution};
use super::parent::Parent;
use super::solver::solve;
use crate::edit::Editor;
use crate::engines::argocd::wave_of;
use crate::fix::requests::Request;
use crate::fix::{Proposal, Round};

/// How often waves are worked out anew around what proves not to be editable.
const ATTEMPTS: usize = 8;

const ONE_PLACE: &str = "one template or patch sets the wave of both; have it take each object's sync-wave from \
    a value of its own, write those values out as they are today, and run `wavegraph fix` again";

impl<'a> Parent<'a> {
    /// Proposals whose edits can be made, best first. What must be left to a person goes to `round`.
    pub(super) fn proposals(&self, round: &mut Round<'a, '_>) -> Vec<Proposal<'a>> {
        let mut limits = Limits::default();
        let ideal = solve(self, &limits, round.options);
        if let Some(limit) = ideal.passed_limit {
            self.explain_limit(limit, round);
            return Vec::new();
        }
        self.explain_shared_waves(round);
        self.explain_conflicts(&ideal, round);
        if round.options.split_crds {
            self.refuse_impossible_splits(&ideal, round);
        }
        let mut proposals = self.editable_proposals(&ideal, &mut limits);
        if !proposals.is_empty() {
            if !self.last.is_empty() {
                limits.last.clone_from(&self.last);
                let cautious = solve(self, &limits, round.options);
                let mut more = self.editable_proposals(&cautious, &mut limits);
                more.retain(|it| !it.faults.is_empty());
                proposals.extend(more);
            }
            return proposals;
        }
        for _ in 1..ATTEMPTS {
            let solution = solve(self, &limits, round.options);
            proposals = self.editable_proposals(&solution, &mut limits);
            if !proposals.is_empty() {
                break;
            }
        }
        // A person may be able to make the edits of the ideal layout.
        if let Some(layout) = ideal.layouts.first() {
            round.advise(self.proposal(layout, &ideal));
        }
        proposals
    }

    /// A proposal for each layout whose edits can all be made. Edits that cannot are added to `limits`.
    fn editable_proposals(&self, solution: &Solution, limits: &mut Limits) -> Vec<Proposal<'a>> {
        let sources = self.analysis.sources();
        let mut proposals = Vec::new();
        for layout in &solution.layouts {
            let mut editor = Editor::new(sources);
            let mut is_editable = true;
            for &Move { object, wave } in &layout.moves {
                if set_wave(&mut editor, sources, self.object(object), wave).is_err() {
                    limits.stuck.insert(object);
                    is_editable = false;
                }
            }
            for addition in &layout.additions {
                if self.obstacle_to(addition).is_some() {
                    limits.banned.insert(addition.application);
                    is_editable = false;
                }
            }
            if is_editable {
                proposals.push(self.proposal(layout, solution));
            }
        }
        proposals
    }

    fn obstacle_to(&self, addition: &Addition) -> Option<String> {
        addition
            .application
            .proposal(self, addition.wave)
            .obstacle(self.analysis.sources())
    }

    fn proposal(&self, layout: &Layout, solution: &Solution) -> Proposal<'a> {
        let sources = self.analysis.sources();
        let mut proposal = Proposal::default();
        let mut must_skip_dry_run = IndexSet::new();
        for (index, constraint) in self.constraints.iter().enumerate() {
            if let Some(fault) = constraint.fault
                && !solution.given_up.contains_key(&index)
            {
                proposal.faults.push(fault);
                if constraint.needs_skip && !self.extracts_user(layout, constraint) {
                    must_skip_dry_run.insert(constraint.then);
                }
            }
        }
        for &Move { object, wave } in &layout.moves {
            let object = self.object(object);
            let summary = format!(
                "move {} from wave {} to {wave}",
                title(object),
                wave_of(object)
            );
            proposal.act(summary, wave_span(object), move |editor| {
                set_wave(editor, sources, object, wave)
            });
        }
        for id in must_skip_dry_run {
            let object = self.object(id);
            let summary = format!("give {} the option {}", title(object), SKIP_DRY_RUN.entry);
            proposal.act(summary, object.span(), move |editor| {
                SKIP_DRY_RUN.add(editor, object)
            });
        }
        for addition in &layout.additions {
            proposal.absorb(addition.application.proposal(self, addition.wave));
        }
        if layout.has_fewest_waves {
            proposal.honours.push(Request::FewestWaves);
        }
        if !layout.exact {
            let name = self.analysis.name(self.phase);
            proposal.notes.push(format!(
                "The new waves in {name} work, but are not proven to be the least change."
            ));
        }
        proposal
    }

    fn extracts_user(&self, layout: &Layout, constraint: &WaveConstraint) -> bool {
        layout
            .additions
            .iter()
            .any(|addition| addition.application.takes_user(self, constraint))
    }

    fn refuse_impossible_splits(&self, solution: &Solution, round: &mut Round<'a, '_>) {
        let Some(best) = solution.layouts.first() else {
            return;
        };
        for addition in &best.additions {
            if addition.application.is_split()
                && let Some(reason) = self.obstacle_to(addition)
            {
                let name = self.object(addition.application.origin()).name();
                round
                    .refusals
                    .push((Request::SplitCrds(name.to_owned()), reason));
            }
        }
    }

    /// Objects whose wave is set in one place cannot be put in order until a person parts them.
    fn explain_shared_waves(&self, round: &mut Round<'a, '_>) {
        let place = |id| wave_place(self.object(id));
        let mut by_place: IndexMap<_, Vec<&WaveConstraint>> = IndexMap::new();
        for constraint in &self.constraints {
            let shared = place(constraint.then);
            // Waves that differ come from values already, however those are computed.
            let is_late = constraint.fault.is_some() && constraint.strict && constraint.gap == 0;
            if is_late
                && shared == place(constraint.first)
                && self.analysis.sources().is_local(shared)
            {
                by_place.entry(shared).or_default().push(constraint);
            }
        }
        for (shared, constraints) in by_place {
            let (first, then) = (constraints[0].first, constraints[0].then);
            round.explain(
                constraints.iter().filter_map(|it| it.fault).collect(),
                format!(
                    "give {} a later wave than {}",
                    self.title(then),
                    self.title(first)
                ),
                shared,
                ONE_PLACE.to_owned(),
            );
        }
    }

    fn explain_conflicts(&self, solution: &Solution, round: &mut Round<'a, '_>) {
        for (&index, conflict) in &solution.given_up {
            let constraint = &self.constraints[index];
            let Some(fault) = constraint.fault else {
                continue;
            };
            let summary = self.analysis.faults[fault].help.clone();
            let obstacle = format!("no waves will do: {}", self.describe(conflict));
            round.explain(
                vec![fault],
                summary,
                wave_span(self.object(constraint.then)),
                obstacle,
            );
        }
    }

    fn explain_limit(&self, limit: usize, round: &mut Round<'a, '_>) {
        let faults: IndexSet<_> = self.constraints.iter().filter_map(|it| it.fault).collect();
        let phase = self.analysis.graph().phase(self.phase);
        round.explain(
            faults.into_iter().collect(),
            format!("break the loops among the children of {}", phase.name),
            phase.span,
            format!("they have more than {limit} conflicts, the limit for so many needs"),
        );
    }

    /// The needs and the pins that make up a conflict.
    fn describe(&self, conflict: &[ConstraintIndex]) -> String {
        let graph = self.analysis.graph();
        let mut clauses = Vec::new();
        let mut objects = IndexSet::new();
        for &index in conflict {
            let WaveConstraint {
                first, then, need, ..
            } = self.constraints[index];
            let resource = graph.resource(graph.need(need).resource);
            clauses.push(format!(
                "{} needs {resource} from {}",
                self.title(then),
                self.title(first)
            ));
            objects.extend([first, then]);
        }
        for id in objects {
            if self.is_pinned(id) {
                clauses.push(format!(
                    "{} must stay in wave {}",
                    self.title(id),
                    wave_of(self.object(id))
                ));
            }
        }
        clauses.join("; ")
    }

    fn title(&self, id: ObjectId) -> String {
        title(self.object(id))
    }
}
