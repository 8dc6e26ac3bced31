//! Why a call could not give a result. Faults in a repository are findings, never errors.

use std::fmt;

use crate::Location;

/// Why a call could not give a result. Each message says the cause and what to try.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The repository, a revision of it or a named root cannot be read.
    #[error("{0}")]
    Read(String),
    /// `wavegraph.yaml` or a catalog entry is wrong.
    #[error("{0}")]
    Config(String),
    /// The repository holds nothing that wavegraph reads.
    #[error("{0}")]
    NothingFound(String),
    /// No phase, rule, state or catalog entry has this name, or several do.
    #[error("{0}")]
    UnknownName(String),
    /// What was asked for cannot be done, such as a split that a cycle prevents.
    #[error("{0}")]
    Impossible(String),
    /// The cache of fetched content could not be written, or a killed write could not be undone.
    #[error("{0}")]
    Write(String),
    /// An argument or a saved graph makes no sense, such as a resource without a name.
    #[error("{0}")]
    Invalid(String),
}

/// An [`Error`] from reading something, with the line that causes it and the error underneath.
///
/// It reads as its [`kind`](LoadError::kind) does, and `?` turns it into that.
#[derive(Debug)]
pub struct LoadError {
    kind: Error,
    location: Option<Location>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl LoadError {
    /// What went wrong.
    pub fn kind(&self) -> &Error {
        &self.kind
    }

    /// The line that causes it, if one does.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The same error, caused by this line.
    pub fn at(self, location: impl Into<Option<Location>>) -> LoadError {
        LoadError {
            location: location.into(),
            ..self
        }
    }

    /// The same error, with the one from the system or a parser as its `source()`.
    pub fn caused_by(self, source: impl std::error::Error + Send + Sync + 'static) -> LoadError {
        LoadError {
            source: Some(Box::new(source)),
            ..self
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(out)
    }
}

impl std::error::Error for LoadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl From<Error> for LoadError {
    fn from(kind: Error) -> LoadError {
        LoadError {
            kind,
            location: None,
            source: None,
        }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Error {
        error.kind
    }
}

/// The end of a message that suggests the nearest of `known`, or nothing if none is near.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(typed, name), name));
    let nearest = scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
    nearest
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}
