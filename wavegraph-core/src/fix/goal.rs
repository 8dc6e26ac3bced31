//! Which faults one run is to mend.

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;

use super::FixOptions;
use crate::analysis::Analysis;
use crate::check::{Fault, Finding};

/// The options of a run, and the findings that it is confined to.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'g> {
    pub(crate) options: &'g FixOptions,
    pub(crate) only: Option<&'g Selection>,
}

impl Goal<'_> {
    pub(super) fn wants(&self, analysis: &Analysis, fault: &Fault) -> bool {
        let Some(selection) = self.only else {
            return self.options.wants(fault.outcome);
        };
        // A chosen fault that an edit has made milder is followed as far as any fault would be.
        selection.outcomes_of(analysis, fault).any(|chosen| {
            fault.outcome == chosen || (fault.outcome > chosen && self.options.wants(fault.outcome))
        })
    }

    /// Whether the option `all` would add the fault, which heals.
    pub(super) fn may_widen_to(&self, fault: &Fault) -> bool {
        let only = &self.options.only;
        only.is_empty() || only.iter().any(|name| name == fault.rule)
    }
}

/// Some findings, known by what edits leave alone, so that each later analysis can tell them too.
#[derive(Default)]
pub(crate) struct Selection {
    /// By the id of the phase.
    chosen: FxHashMap<String, Vec<Chosen>>,
}

struct Chosen {
    rule: String,
    /// Its need, or else its message.
    subject: String,
    outcome: Outcome,
}

impl Selection {
    /// The outcomes that the fault was chosen with.
    fn outcomes_of(&self, analysis: &Analysis, fault: &Fault) -> impl Iterator<Item = Outcome> {
        let phase = fault.phase.map_or("", |it| &analysis.graph().phase(it).id);
        let subject = fault.need.as_ref().unwrap_or(&fault.message);
        let of_phase = self.chosen.get(phase).into_iter().flatten();
        of_phase
            .filter(move |it| it.rule == fault.rule && it.subject == *subject)
            .map(|it| it.outcome)
    }
}

impl<'f> FromIterator<&'f Finding> for Selection {
    fn from_iter<T: IntoIterator<Item = &'f Finding>>(findings: T) -> Selection {
        let mut selection = Selection::default();
        for finding in findings {
            let phase = finding.phase.clone().unwrap_or_default();
            selection.chosen.entry(phase).or_default().push(Chosen {
                rule: finding.rule.clone(),
                subject: finding.need.as_ref().unwrap_or(&finding.message).clone(),
                outcome: finding.outcome,
            });
        }
        selection
    }
}
