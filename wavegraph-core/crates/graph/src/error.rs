//! Why a call could not give a result. Faults in a repository are findings, never errors.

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
