//! How a split can be steered.

use std::str::FromStr;

use crate::Error;

/// How to split a state. States are numbered from 1, in the order that they are applied.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SplitOptions {
    /// What gets a state of its own, wherever references allow.
    pub by: Option<SplitBy>,
    /// The same as `by: Some(SplitBy::Provider)`, if `by` is not set.
    pub by_provider: bool,
    /// Split only for what stops a first apply, and not for what is fragile.
    pub blocked_only: bool,
    /// Globs, each with the name of the directory for the resources, module calls or files that it
    /// matches. `*` stands for any text, and the first glob that matches a block decides.
    pub moves: Vec<(String, String)>,
    /// Addresses of resources or module calls, each with the number of the state that it must be in.
    pub pins: Vec<(String, usize)>,
    /// Names for the directories of the new states that `moves` do not name, in order.
    pub names: Vec<String>,
    /// The state that keeps the directory and the backend. By default, the one that moves the least.
    pub keep: Option<usize>,
    /// Migrate with `import` and `removed` blocks instead of a script.
    pub import_blocks: bool,
}

impl SplitOptions {
    pub(super) fn seam(&self) -> Option<SplitBy> {
        self.by.or(self.by_provider.then_some(SplitBy::Provider))
    }
}

/// What gets a state of its own. It parses from `provider`, `module` and `file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitBy {
    /// Each family of providers.
    Provider,
    /// Each module call of the root module.
    Module,
    /// Each file of the root module.
    File,
}

impl SplitBy {
    pub(super) const ALL: [SplitBy; 3] = [SplitBy::Provider, SplitBy::Module, SplitBy::File];

    pub(super) fn word(self) -> &'static str {
        match self {
            SplitBy::Provider => "provider",
            SplitBy::Module => "module",
            SplitBy::File => "file",
        }
    }
}

impl FromStr for SplitBy {
    type Err = Error;

    fn from_str(word: &str) -> Result<SplitBy, Error> {
        let found = SplitBy::ALL.into_iter().find(|by| by.word() == word);
        found.ok_or_else(|| {
            Error::UnknownName(format!(
                "a state cannot be split by `{word}`; use provider, module or file"
            ))
        })
    }
}
