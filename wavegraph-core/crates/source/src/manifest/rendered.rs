//! The result of rendering: the objects that could be seen, and why others could not.

use super::Object;
use crate::yaml::{YamlError, YamlErrorKind};
use crate::{ReadError, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The engine itself would refuse this source: a `render-failure`.
    Refused,
    /// The engine would get this content, but wavegraph cannot: a blind spot.
    Unread,
}

/// Remote content that `wavegraph fetch` could bring into the cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Remote {
    /// `repository` is an HTTP or `oci://` URL without the chart's name; `version` may be a range.
    Chart {
        repository: String,
        name: String,
        version: String,
    },
    /// `revision` is a branch, tag or commit; empty for the default branch.
    Git { url: String, revision: String },
    /// One file, over HTTP.
    File { url: String },
    /// A Terraform module: a registry's `host/namespace/name/system` with a constraint, which is empty
    /// for the newest release; or the URL of an archive.
    Module { source: String, version: String },
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The cause, as a clause without a capital or a full stop.
    pub message: String,
    pub span: Span,
    /// The remote content that was not read, if that is the problem.
    pub remote: Option<Box<Remote>>,
}

impl Problem {
    pub fn refused(message: impl Into<String>, span: Span) -> Problem {
        Problem {
            kind: ProblemKind::Refused,
            message: message.into(),
            span,
            remote: None,
        }
    }

    pub fn unread(message: impl Into<String>, span: Span) -> Problem {
        Problem {
            kind: ProblemKind::Unread,
            message: message.into(),
            span,
            remote: None,
        }
    }

    pub fn for_want_of(self, remote: Remote) -> Problem {
        let remote = Some(Box::new(remote));
        Problem { remote, ..self }
    }

    /// `path`, named at `span`, could not be read. Only the repository's own faults are refusals.
    pub fn unreadable(path: &str, error: &ReadError, span: Span) -> Problem {
        let message = format!("{path} {error}");
        match error {
            ReadError::Missing | ReadError::Directory | ReadError::LinkLoop => {
                Problem::refused(message, span)
            }
            ReadError::Outside
            | ReadError::TooManyLinked
            | ReadError::TooLarge
            | ReadError::Locked
            | ReadError::LfsPointer
            | ReadError::Unreadable(_) => Problem::unread(message, span),
        }
    }
}

impl From<YamlError> for Problem {
    fn from(error: YamlError) -> Problem {
        let YamlError {
            message,
            span,
            kind,
        } = error;
        match kind {
            YamlErrorKind::Limit => {
                Problem::unread(format!("this YAML was not read: {message}"), span)
            }
            YamlErrorKind::Syntax | YamlErrorKind::Dialect => {
                Problem::refused(format!("invalid YAML: {message}"), span)
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub objects: Vec<Object>,
    pub problems: Vec<Problem>,
    /// Remote content that this render names and the cache lacks, whether or not the catalog stood in.
    pub remotes: Vec<Remote>,
    /// Objects that a cataloged chart would render with one more value on, and that value's path.
    pub switched_off: Vec<(Object, String)>,
}

impl Rendered {
    pub fn failed(problem: Problem) -> Rendered {
        Rendered {
            problems: vec![problem],
            ..Rendered::default()
        }
    }

    pub fn absorb(&mut self, other: Rendered) {
        self.objects.extend(other.objects);
        self.problems.extend(other.problems);
        self.remotes.extend(other.remotes);
        self.switched_off.extend(other.switched_off);
    }
}
