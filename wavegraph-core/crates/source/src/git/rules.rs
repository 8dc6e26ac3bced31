//! What Git would do with a path: ignore it, or pass it through a filter. No program is run.

use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::checkout::{self, Checkout};
use super::config::Submodule;
use super::index::Index;
use super::patterns::{Filters, Ignores};
use crate::path;

/// Gives the text of a file of the tree, which is empty if there is none.
pub(super) type ReadText<'a> = &'a dyn Fn(&str) -> String;

/// Git's rules for one tree of files. Its methods take paths from the top of that tree.
#[derive(Default)]
pub(crate) struct GitRules {
    checkout: Option<Checkout>,
    /// What the checkout ignores from outside the tree, weakest first.
    outer: Vec<Ignores>,
    /// The tree's own `.gitignore` files, by directory.
    inner: Mutex<FxHashMap<String, Arc<Ignores>>>,
    index: OnceLock<Index>,
    /// What `.gitmodules` lists.
    pub(super) submodules: OnceLock<Vec<Submodule>>,
}

impl GitRules {
    /// `directory` is where the tree lies on disk, if it does.
    pub(crate) fn new(directory: Option<&Path>) -> GitRules {
        // `Sources::git_remotes` is what records a `.git` that cannot be read.
        let Some(Ok(Some(checkout))) = directory.map(Checkout::around) else {
            return GitRules::default();
        };
        let users_own =
            ignore::gitignore::gitconfig_excludes_path().map(|file| checkout::read_patterns(&file));
        let mut files = vec![(String::new(), users_own.unwrap_or_default())];
        files.push((String::new(), checkout.info("exclude")));
        files.extend(checkout.files_above(".gitignore"));
        let outer = files
            .iter()
            .map(|(directory, text)| Ignores::parse(directory, text))
            .collect();
        let prefix = checkout.prefix.clone();
        let rules = GitRules {
            checkout: Some(checkout),
            outer,
            ..GitRules::default()
        };
        // A tree that the checkout around it ignores as a whole is no part of that checkout.
        let is_left_out = path::ancestors(&prefix).any(|holder| rules.outer_verdict(holder, true));
        if is_left_out && !rules.tracks(&prefix) {
            GitRules::default()
        } else {
            rules
        }
    }

    /// Whether `git add` would pass `path` over. What is tracked, or holds what is, is never ignored.
    pub(crate) fn ignores(&self, path: &str, is_directory: bool, read: ReadText) -> bool {
        let mut way = path::ancestors(path).filter(|step| !step.is_empty());
        way.any(|step| self.matches(step, is_directory || step != path, read))
            && !self.tracks(&self.in_checkout(path))
    }

    /// The filter that the attributes files give `file`.
    pub(crate) fn filter(&self, file: &str, read: ReadText) -> Option<String> {
        let mut files: Vec<_> = self
            .checkout
            .iter()
            .flat_map(|it| it.files_above(".gitattributes"))
            .collect();
        let holders: Vec<_> = path::ancestors(file).skip(1).collect();
        for holder in holders.into_iter().rev() {
            files.push((
                self.in_checkout(holder),
                read(&path::child(holder, ".gitattributes")),
            ));
        }
        files.extend(
            self.checkout
                .iter()
                .map(|checkout| (String::new(), checkout.info("attributes"))),
        );
        let mut macros = Vec::new();
        let mut filter = String::new();
        for (directory, text) in files {
            if let Some(set) =
                Filters::parse(&directory, &text, &mut macros).verdict(&self.in_checkout(file))
            {
                filter = set.to_owned();
            }
        }
        Some(filter).filter(|filter| !filter.is_empty())
    }

    /// A file that Git itself wrote, if the tree lies in a checkout.
    pub(crate) fn own_file(&self) -> Option<PathBuf> {
        self.checkout.as_ref().map(Checkout::head)
    }

    fn in_checkout(&self, path: &str) -> String {
        let prefix = self
            .checkout
            .as_ref()
            .map_or("", |checkout| &checkout.prefix);
        if path.is_empty() {
            prefix.to_owned()
        } else {
            path::child(prefix, path)
        }
    }

    /// Whether the patterns name `path` itself. The nearest file that mentions it decides.
    fn matches(&self, path: &str, is_directory: bool, read: ReadText) -> bool {
        let mut holders = path::ancestors(path).skip(1);
        let nearest =
            holders.find_map(|holder| self.ignores_in(holder, read).verdict(path, is_directory));
        nearest.unwrap_or_else(|| self.outer_verdict(&self.in_checkout(path), is_directory))
    }

    fn outer_verdict(&self, in_checkout: &str, is_directory: bool) -> bool {
        self.outer
            .iter()
            .rev()
            .find_map(|file| file.verdict(in_checkout, is_directory))
            .unwrap_or(false)
    }

    fn ignores_in(&self, directory: &str, read: ReadText) -> Arc<Ignores> {
        let parse = || {
            Arc::new(Ignores::parse(
                directory,
                &read(&path::child(directory, ".gitignore")),
            ))
        };
        let mut known = self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(directory.to_owned())
            .or_insert_with(parse)
            .clone()
    }

    /// The commit that the index records for the submodule at `path`.
    pub(super) fn commit_of(&self, path: &str) -> Option<&String> {
        let checkout = self.checkout.as_ref()?;
        let index = self.index.get_or_init(|| checkout.index());
        index.commits.get(&self.in_checkout(path))
    }

    /// The URL that those of submodules may be relative to.
    pub(super) fn origin(&self) -> Option<String> {
        let checkout = self.checkout.as_ref().filter(|it| it.prefix.is_empty())?;
        checkout.config().ok()?.origin()
    }

    /// Whether the index has this path, or a file in it.
    fn tracks(&self, in_checkout: &str) -> bool {
        let Some(checkout) = &self.checkout else {
            return false;
        };
        let tracked = &self.index.get_or_init(|| checkout.index()).files;
        let inside = path::child(in_checkout, "");
        let next = tracked
            .range::<str, _>((Bound::Included(inside.as_str()), Bound::Unbounded))
            .next();
        tracked.contains(in_checkout) || next.is_some_and(|file| file.starts_with(&inside))
    }
}
