//! The files that a source leaves out: by Flux's own list, `.sourceignore` files, `ignore` and
//! `sparseCheckout`.
//!
//! It follows the calls of `sourceignore` in source-controller's
//! `internal/controller/gitrepository_controller.go`.

use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use wavegraph_source::{EntryKind, Sources, path};

use super::paths::Sparse;
use super::sources::Checkout;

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
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = known.entry(text.to_owned());
        entry
            .or_insert_with(|| text.lines().filter_map(compile_line).collect())
            .clone()
    }
}

/// `None` for a blank line, a comment, or a malformed pattern, which matches nothing.
fn compile_line(line: &str) -> Option<Gitignore> {
    let matcher = GitignoreBuilder::new("")
        .add_line(None, line)
        .ok()?
        .build()
        .ok()?;
    (!matcher.is_empty()).then_some(matcher)
}

/// The lines of one `.sourceignore` file, or of a source's `ignore`.
#[derive(Clone)]
struct Patterns {
    /// The directory that they are relative to.
    directory: String,
    lines: Arc<[Gitignore]>,
}

impl Patterns {
    /// What the last line that matches says; `None` if none does.
    fn excludes(&self, file: &str, is_directory: bool) -> Option<bool> {
        let inside = path::within(&self.directory, file)?;
        self.lines.iter().rev().find_map(|line| {
            let found = line.matched_path_or_any_parents(inside, is_directory);
            (!found.is_none()).then(|| found.is_ignore())
        })
    }
}

/// The patterns in force in one directory.
#[derive(Clone)]
pub(super) struct Ignored<'a> {
    sources: &'a Sources,
    cache: &'a Cache,
    /// From the top down.
    files: Vec<Patterns>,
    /// The source's own, which beat those of every file.
    spec: Option<Patterns>,
    sparse: &'a Sparse,
}

impl<'a> Ignored<'a> {
    pub(super) fn of(
        sources: &'a Sources,
        cache: &'a Cache,
        checkout: &'a Checkout,
        directory: &str,
    ) -> Ignored<'a> {
        let spec = &checkout.ignore;
        let spec = (!spec.is_empty()).then(|| Patterns {
            directory: path::top(directory).to_owned(),
            lines: cache.compile(spec),
        });
        let outside = Ignored {
            sources,
            cache,
            files: Vec::new(),
            spec,
            sparse: &checkout.sparse,
        };
        let upwards: Vec<_> = path::ancestors(directory).collect();
        upwards.into_iter().rev().fold(outside, Ignored::enter)
    }

    pub(super) fn enter(mut self, directory: &str) -> Ignored<'a> {
        if let Ok(file) = self.sources.file(&path::child(directory, ".sourceignore")) {
            self.files.push(Patterns {
                directory: directory.to_owned(),
                lines: self.cache.compile(&file.text),
            });
        }
        self
    }

    /// Whether a pattern that the repository wrote leaves this file out.
    pub(super) fn excludes(&self, file: &str) -> bool {
        !self.sparse.keeps_file(file) || self.matches(file, false)
    }

    fn matches(&self, at: &str, is_directory: bool) -> bool {
        let mut all = self.files.iter().chain(&self.spec).rev();
        all.find_map(|patterns| patterns.excludes(at, is_directory))
            .unwrap_or(false)
    }

    /// Whether the source has the directory that was last entered. One that is ignored is still there
    /// if a later pattern takes back a file in it.
    pub(super) fn packs_directory(&self, directory: &str) -> bool {
        if !self.sparse.reaches(directory) {
            return false;
        }
        if directory == path::top(directory) || !self.matches(directory, true) {
            return true;
        }
        let mut open = vec![(directory.to_owned(), self.clone())];
        while let Some((directory, ignored)) = open.pop() {
            for entry in self.sources.list(&directory).iter() {
                let inner = path::child(&directory, &entry.name);
                if entry.kind == EntryKind::Directory {
                    let ignored = ignored.clone().enter(&inner);
                    open.push((inner, ignored));
                } else if !ignored.excludes(&inner) {
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn has_patterns(&self) -> bool {
        self.spec.is_some() || !self.files.is_empty() || !self.sparse.keeps_all()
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
        let checkout = Checkout {
            ignore: "!keep.tmp.yaml".into(),
            ..Checkout::default()
        };
        let ignored = Ignored::of(&sources, &cache, &checkout, "apps/prod");
        assert!(!ignored.excludes("apps/prod/a.yaml"));
        assert!(!ignored.excludes("apps/prod/keep.tmp.yaml"));
        assert!(ignored.excludes("apps/prod/a.tmp.yaml"));
        assert!(ignored.excludes("apps/base/a.yaml"));
    }
}
