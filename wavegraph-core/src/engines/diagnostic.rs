//! What an engine notices that no need or gate can say. Rules turn diagnostics into findings.

use wavegraph_graph::events::PhaseIndex;
use wavegraph_render::catalog::{Package, PackageForm};
use wavegraph_source::manifest::Remote;
use wavegraph_source::{Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DiagnosticKind {
    /// A blind spot.
    Unread,
    /// A blind spot that hides no content, but only which phase comes first.
    UnresolvedOrder,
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
    /// `webhook-order`: a webhook may refuse the pods of its own backend.
    OwnBackend,
    /// Worth a line with `-v`, such as an ignored branch.
    Note,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) kind: DiagnosticKind,
    pub(crate) phase: PhaseIndex,
    /// For a finding, a sentence that starts with the phase's name, without a full stop.
    /// For a blind spot or note, the cause alone.
    pub(crate) message: String,
    /// What to do about it; empty for the rule's usual advice.
    pub(crate) help: String,
    /// The resource concerned, as reports write it.
    pub(crate) need: Option<String>,
    /// For a blind spot, the address or name of what was not read, unless `span` itself holds that.
    pub(crate) content: Option<String>,
    /// For a blind spot, the chart or manifest that was not at hand.
    pub(crate) remote: Option<Box<Remote>>,
    /// It is about the render as a whole, which therefore gives no objects.
    pub(crate) fails_build: bool,
    pub(crate) span: Span,
}

impl Diagnostic {
    pub(crate) fn new(
        kind: DiagnosticKind,
        phase: PhaseIndex,
        message: impl Into<String>,
        span: Span,
    ) -> Diagnostic {
        Diagnostic {
            kind,
            phase,
            message: message.into(),
            help: String::new(),
            need: None,
            content: None,
            remote: None,
            fails_build: false,
            span,
        }
    }

    /// An engine may have turned such a refusal into a blind spot since.
    pub(crate) fn is_failed_build(&self) -> bool {
        self.fails_build && self.kind == DiagnosticKind::Refused
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: help.into(),
            ..self
        }
    }

    pub(crate) fn content(self, content: impl Into<String>) -> Diagnostic {
        Diagnostic {
            content: Some(content.into()),
            ..self
        }
    }

    /// What a blind spot hides, as the repository names it. Unlike the message, this may decide a verdict.
    pub(crate) fn unread_content(&self, sources: &Sources) -> String {
        let written = || {
            Some(
                sources
                    .file_of(self.span)?
                    .text
                    .get(self.span.range())?
                    .to_owned(),
            )
        };
        self.content.clone().or_else(written).unwrap_or_default()
    }

    /// The chart or manifest that a blind spot lacks, if it lacks one.
    pub(crate) fn package(&self) -> Option<Package> {
        match self.remote.as_deref()? {
            Remote::Chart {
                repository, name, ..
            } => Some(Package::new(PackageForm::Chart, name, repository)),
            Remote::Git { url, .. } | Remote::File { url } => Package::at(url),
            Remote::Module { .. } => None,
        }
    }

    pub(crate) fn need(self, need: impl ToString) -> Diagnostic {
        Diagnostic {
            need: Some(need.to_string()),
            ..self
        }
    }
}
