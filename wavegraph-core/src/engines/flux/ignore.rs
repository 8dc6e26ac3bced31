//! The files that a source leaves out: Flux's own list, `.sourceignore` files and `spec.ignore`.

use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use wavegraph_source::{Sources, path};

/// The part of Flux's list that could be taken for manifests.
const NEVER_PACKED: [&str; 13] = [
    ".git",
    ".github",
    ".circleci",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
];

/// Compiled patterns, by their text.
#[derive(Default)]
pub(super) struct Cache(Mutex<FxHashMap<String, Arc<[Gitignore]>>>);

impl Cache {
    /// One matcher for each line: unlike Git, Flux lets the last line that matches a file or any of
    /// its directories decide, so `!/apps/prod` undoes `/*`.
    fn compile(&self, text: &str) -> Arc<[Gitignore]> {
        let matcher = |line| {
            GitignoreBuilder::new("")
                .add_line(None, line)
                .ok()?
                .build()
                .ok()
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || {
            text.lines()
                .filter_map(matcher)
                .filter(|line| !line.is_empty())
                .collect()
        };
        known.entry(text.to_owned()).or_insert_with(compile).clone()
    }
}

/// The patterns in force in one directory, each with the directory that it is relative to.
#[derive(Clone)]
pub(super) struct Ignored<'a> {
    sources: &'a Sources,
    cache: &'a Cache,
    files: Vec<(String, Arc<[Gitignore]>)>,
    spec: Option<(String, Arc<[Gitignore]>)>,
}

impl<'a> Ignored<'a> {
    pub(super) fn at(
        sources: &'a Sources,
        cache: &'a Cache,
        directory: &str,
        spec: &str,
    ) -> Ignored<'a> {
        let top = path::top(directory);
        let spec = (!spec.is_empty()).then(|| (top.to_owned(), cache.compile(spec)));
        let outside = Ignored {
            sources,
            cache,
            files: Vec::new(),
            spec,
        };
        path::ancestors(directory)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .fold(outside, Ignored::enter)
    }

    pub(super) fn enter(mut self, directory: &str) -> Ignored<'a> {
        if let Ok(file) = self.sources.file(&path::child(directory, ".sourceignore")) {
            self.files
                .push((directory.to_owned(), self.cache.compile(&file.text)));
        }
        self
    }

    /// Whether a pattern that the repository wrote leaves this file out.
    pub(super) fn excludes(&self, file: &str) -> bool {
        let verdict = |(directory, lines): &(String, Arc<[Gitignore]>)| {
            let inside = path::within(directory, file)?;
            let mut matches = lines
                .iter()
                .rev()
                .map(|line| line.matched_path_or_any_parents(inside, false));
            matches
                .find(|found| !found.is_none())
                .map(|found| found.is_ignore())
        };
        self.files
            .iter()
            .chain(&self.spec)
            .rev()
            .find_map(verdict)
            .unwrap_or(false)
    }

    pub(super) fn has_patterns(&self) -> bool {
        self.spec.is_some() || !self.files.is_empty()
    }
}

pub(super) fn is_never_packed(name: &str) -> bool {
    NEVER_PACKED.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_matching_line_decides() {
        let sources = Sources::in_memory([
            (".sourceignore", "/*\n!/apps/prod\n"),
            ("apps/prod/.sourceignore", "*.tmp.yaml"),
        ]);
        let cache = Cache::default();
        let ignored = Ignored::at(&sources, &cache, "apps/prod", "!keep.tmp.yaml");
        assert!(!ignored.excludes("apps/prod/a.yaml"));
        assert!(!ignored.excludes("apps/prod/keep.tmp.yaml"));
        assert!(ignored.excludes("apps/prod/a.tmp.yaml"));
        assert!(ignored.excludes("apps/base/a.yaml"));
    }
}
