//! Why a template did not render.

use wavegraph_source::Span;
use wavegraph_source::manifest::{Problem, ProblemKind};

pub type Result<T> = std::result::Result<T, Box<Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Go would fail here too.
    Refused,
    /// Go would go on, but this evaluator cannot.
    Unsupported,
    /// One of the limits was passed.
    Limit,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Span,
    /// The template's name and line, for one that has no file to point at.
    pub place: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Box<Error> {
        Box::new(Error {
            kind,
            message,
            span: Span::NONE,
            place: None,
        })
    }

    pub fn refused(message: impl Into<String>) -> Box<Error> {
        Error::new(ErrorKind::Refused, message.into())
    }

    /// `what` completes "the template uses …".
    pub(crate) fn unsupported(what: impl AsRef<str>) -> Box<Error> {
        let message = format!(
            "the template uses {}, which wavegraph does not support",
            what.as_ref()
        );
        Error::new(ErrorKind::Unsupported, message)
    }

    /// `excess` completes "the template …".
    pub fn limit(excess: impl AsRef<str>) -> Box<Error> {
        Error::new(
            ErrorKind::Limit,
            format!("the template {}, the limit", excess.as_ref()),
        )
    }

    /// A refusal becomes a blind spot, since an unknown value may have caused it.
    pub fn doubted(mut self: Box<Error>) -> Box<Error> {
        if self.kind == ErrorKind::Refused {
            self.kind = ErrorKind::Unsupported;
            self.message = format!(
                "without a value that is not known here, the chart fails: {}",
                self.message
            );
        }
        self
    }

    /// The error as a problem, at `fallback` if it has no line of its own.
    pub fn problem(&self, fallback: Span) -> Problem {
        let message = match &self.place {
            Some(place) => format!("{} (in {place})", self.message),
            None => self.message.clone(),
        };
        match self.kind {
            ErrorKind::Refused => Problem::refused(message, self.span.or(fallback)),
            ErrorKind::Unsupported | ErrorKind::Limit => {
                Problem::unread(message, self.span.or(fallback))
            }
        }
    }
}

impl From<Problem> for Box<Error> {
    fn from(problem: Problem) -> Box<Error> {
        let kind = match problem.kind {
            ProblemKind::Refused => ErrorKind::Refused,
            ProblemKind::Unread => ErrorKind::Unsupported,
        };
        Box::new(Error {
            kind,
            message: problem.message,
            span: problem.span,
            place: None,
        })
    }
}

/// Fails as Go would.
pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::refused(message))
}
