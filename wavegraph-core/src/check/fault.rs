//! A finding as rules write it, with ids and spans.

use wavegraph_graph::Outcome;
use wavegraph_graph::events::{NeedId, PhaseIndex};
use wavegraph_graph::verdicts::Hop;
use wavegraph_source::{Location, Span};

use super::Confidence;
use super::since::Removal;
use crate::analysis::Analysis;
use crate::engines::Diagnostic;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Filled in from the rule that found it.
    pub(crate) rule: &'static str,
    pub(crate) outcome: Outcome,
    pub(crate) confidence: Confidence,
    /// The phase with the unmet need; none for a fault of the config.
    pub(crate) phase: Option<PhaseIndex>,
    /// One sentence without a full stop.
    pub(crate) message: String,
    pub(crate) need: Option<String>,
    /// The needs of the graph that it stands for, the one shown first.
    pub(crate) need_ids: Vec<NeedId>,
    pub(crate) providers: Vec<PhaseIndex>,
    pub(crate) span: Span,
    /// What to write under `span`. May be empty.
    pub(crate) label: String,
    /// Other places, each with its label.
    pub(crate) related: Vec<(Span, String)>,
    pub(crate) cycle: Vec<Hop>,
    /// What the engine would really do.
    pub(crate) notes: Vec<String>,
    /// How to mend it.
    pub(crate) help: String,
    /// A command other than `fix` that proposes the change, run at the top of the repository.
    pub(crate) command: Option<String>,
    /// The revision that the check is compared with has it too, so it is not reported.
    pub(crate) is_old: bool,
    /// What is gone since that revision, if that is the fault.
    pub(crate) removal: Option<Removal>,
}

impl Fault {
    pub(crate) fn new(
        outcome: Outcome,
        phase: impl Into<Option<PhaseIndex>>,
        message: impl Into<String>,
        span: Span,
    ) -> Fault {
        Fault {
            rule: "",
            outcome,
            confidence: Confidence::Certain,
            phase: phase.into(),
            message: message.into(),
            need: None,
            need_ids: Vec::new(),
            providers: Vec::new(),
            span,
            label: String::new(),
            related: Vec::new(),
            cycle: Vec::new(),
            notes: Vec::new(),
            help: String::new(),
            command: None,
            is_old: false,
            removal: None,
        }
    }

    pub(crate) fn of_diagnostic(
        diagnostic: &Diagnostic,
        outcome: Outcome,
        usual_help: &str,
    ) -> Fault {
        let help = if diagnostic.help.is_empty() {
            usual_help
        } else {
            &diagnostic.help
        };
        Fault {
            need: diagnostic.need.clone(),
            ..Fault::new(
                outcome,
                diagnostic.phase,
                &diagnostic.message,
                diagnostic.span,
            )
            .help(help)
        }
    }

    pub(crate) fn need(self, need: impl ToString) -> Fault {
        Fault {
            need: Some(need.to_string()),
            ..self
        }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Fault {
        Fault {
            label: label.into(),
            ..self
        }
    }

    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Fault {
        self.related.push((span, label.into()));
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Fault {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Fault {
        Fault {
            help: help.into(),
            ..self
        }
    }

    /// The waits of its loop, or else the other places in the repository that its rule points to.
    pub(crate) fn related_places(&self, analysis: &Analysis) -> Vec<(Location, String)> {
        let mut places = Vec::new();
        for hop in &self.cycle {
            let label = format!("{} {}", analysis.spoken_name(hop.from), hop.reason);
            places.push((analysis.location(hop.span, Some(hop.from)), label));
        }
        for (span, label) in self.related.iter().filter(|_| self.cycle.is_empty()) {
            if analysis.sources().is_local(*span) {
                places.push((analysis.location(*span, None), label.clone()));
            }
        }
        places
    }
}
