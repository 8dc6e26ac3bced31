//! What an engine notices that no need or gate can say. Rules turn diagnostics into findings.

use wavegraph_source::Span;

use crate::graph::PhaseId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DiagnosticKind {
    /// A blind spot.
    Unread,
    /// `render-failure`.
    Refused,
    /// `missing-provider`: a path, `dependsOn` target or served version that does not exist.
    Missing,
    /// `project-denied`.
    Denied,
    /// `manual-step`.
    Manual,
    /// `inert-order`.
    InertOrder,
    /// `self-managed`.
    SelfManaged,
    /// `dropped-resource`: success is reported, but something is left out or empty.
    Dropped,
    /// Worth a line with `-v`, such as an ignored branch.
    Note,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) kind: DiagnosticKind,
    pub(crate) phase: PhaseId,
    /// For a finding, a sentence that starts with the phase's name, without a full stop.
    /// For a blind spot or note, the cause alone.
    pub(crate) message: String,
    /// What to do about it; empty for the rule's usual advice.
    pub(crate) help: String,
    /// The resource concerned, as reports write it.
    pub(crate) need: Option<String>,
    pub(crate) span: Span,
}

impl Diagnostic {
    pub(crate) fn new(
        kind: DiagnosticKind,
        phase: PhaseId,
        message: impl Into<String>,
        span: Span,
    ) -> Diagnostic {
        Diagnostic {
            kind,
            phase,
            message: message.into(),
            help: String::new(),
            need: None,
            span,
        }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: help.into(),
            ..self
        }
    }

    pub(crate) fn need(self, need: impl ToString) -> Diagnostic {
        Diagnostic {
            need: Some(need.to_string()),
            ..self
        }
    }
}
