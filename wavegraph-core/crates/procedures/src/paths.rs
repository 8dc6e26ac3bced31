//! Paths as a script sees them, and where they lie in the repository.
//!
//! A script's paths are absolute. The repository lies at [`TOP`], and the directory that a person
//! starts from, which is not known, at [`START`].

use wavegraph_source::path;

use crate::reader::Reader;
use crate::{holes, limits, pattern};

pub(crate) const TOP: &str = "/repository";
pub(crate) const START: &str = "/working-directory";

/// Parts of the names that people give to a variable which holds the top of their checkout.
const TOP_NAMES: [&str; 5] = ["ROOT", "REPO", "WORKSPACE", "PROJECT_DIR", "BASE_DIR"];

/// A path of the repository, as a script sees it.
pub(crate) fn absolute(path: &str) -> String {
    join(TOP, path)
}

pub(crate) fn is_url(text: &str) -> bool {
    text.contains("://") || text.starts_with("github.com/") || text.starts_with("git@")
}

/// `word` as seen from `directory`, without `.`, and without `..` where its meaning is known.
pub(crate) fn join(directory: &str, word: &str) -> String {
    let base = if word.starts_with(['/', '~']) {
        ""
    } else {
        directory
    };
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(word.split('/')) {
        let can_climb =
            |last: &&str| *last != ".." && *last != &START[1..] && !holes::is_hole(last);
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(can_climb) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

pub(crate) fn dirname(word: &str) -> String {
    match word.trim_end_matches('/').rsplit_once('/') {
        _ if word == START || word.ends_with("/..") => format!("{word}/.."),
        Some(("", _)) => "/".to_owned(),
        Some((directory, _)) => directory.to_owned(),
        None if holes::has_hole(word) => holes::UNKNOWN.to_owned(),
        None => ".".to_owned(),
    }
}

pub(crate) fn basename(word: &str) -> String {
    match word {
        TOP | START => holes::UNKNOWN.to_owned(),
        _ => path::file_name(word.trim_end_matches('/')).to_owned(),
    }
}

impl Reader<'_> {
    /// Where `word` lies in the repository, or `None` if it lies outside.
    pub(crate) fn resolve(&self, directory: &str, word: &str) -> Option<String> {
        if directory.len() + word.len() > limits::SHORT_TEXT {
            return None;
        }
        let full = holes::plain(&join(directory, word));
        if let Some(found) = self.below_named_top(&full) {
            return Some(found);
        }
        if full.contains("/${HOME}") {
            return None;
        }
        if let Some(inside) = path::within(TOP, &full) {
            return path::join("", inside);
        }
        let inside = path::within(START, &full)?;
        let candidates = self
            .starts
            .iter()
            .filter_map(|start| path::join(start, inside));
        candidates.min_by_key(|candidate| self.missing_parts(candidate))
    }

    /// `${REPO_ROOT}/apps` is `apps`, if that exists.
    fn below_named_top(&self, full: &str) -> Option<String> {
        let is_top = |hole: &std::ops::Range<usize>| {
            let name = full[hole.clone()].to_uppercase();
            full[..hole.start].ends_with('/') && TOP_NAMES.iter().any(|part| name.contains(part))
        };
        let top = holes::ranges(full).filter(is_top).last()?;
        let found = path::join("", full[top.end..].strip_prefix('/')?)?;
        let known = path::ancestors(&found).find(|part| !holes::has_hole(part))?;
        (!known.is_empty() && self.exists(known)).then_some(found)
    }

    fn missing_parts(&self, candidate: &str) -> usize {
        let ancestors = path::ancestors(candidate).take(limits::NESTING);
        ancestors.take_while(|part| !self.exists(part)).count()
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        self.sources.resolve(path).is_ok()
    }

    pub(crate) fn resolve_file(&self, directory: &str, word: &str) -> Option<String> {
        self.resolve(directory, word)
            .filter(|found| self.sources.is_file(found))
    }

    pub(crate) fn resolve_directory(&self, directory: &str, word: &str) -> Option<String> {
        self.resolve(directory, word)
            .filter(|found| self.sources.is_directory(found))
    }

    /// The paths that `word` matches, spelt as it spells them, in order.
    pub(crate) fn glob(&mut self, directory: &str, word: &str) -> Vec<String> {
        let mut found = vec![String::new()];
        for piece in word.split_inclusive('/') {
            let part = piece.trim_end_matches('/');
            let slash = &piece[part.len()..];
            if !pattern::is_pattern(part) {
                found.iter_mut().for_each(|path| path.push_str(piece));
                continue;
            }
            let mut deeper = Vec::new();
            for parent in &found {
                let names = self.names_matching(directory, parent, part);
                deeper.extend(names.iter().map(|name| format!("{parent}{name}{slash}")));
            }
            found = self.bounded(deeper);
        }
        found.retain(|path| match path.ends_with('/') {
            true => self.resolve_directory(directory, path).is_some(),
            false => self
                .resolve(directory, path)
                .is_some_and(|path| self.exists(&path)),
        });
        found
    }

    fn names_matching(&mut self, directory: &str, parent: &str, part: &str) -> Vec<String> {
        let mut parents = Vec::from_iter(self.resolve(directory, parent));
        if join(directory, parent) == START {
            parents.clone_from(&self.starts);
        }
        for parent in parents {
            let entries = self.sources.list(&parent);
            if !self.spend(1 + entries.len() / 16) {
                break;
            }
            let names = entries.iter().map(|entry| entry.name.as_str());
            let shown = names.filter(|name| !name.starts_with('.') || part.starts_with('.'));
            let matching = shown.filter(|name| pattern::matches(part, name));
            let names: Vec<String> = matching.map(str::to_owned).collect();
            if !names.is_empty() {
                return names;
            }
        }
        Vec::new()
    }
}
