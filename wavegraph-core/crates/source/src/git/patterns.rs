//! The patterns of one `.gitignore` or `.gitattributes` file.

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::path;

fn compile<'t>(lines: impl IntoIterator<Item = &'t str>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in lines {
        // To Git, a malformed pattern matches nothing.
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

pub(super) struct Ignores {
    directory: String,
    patterns: Gitignore,
}

impl Ignores {
    pub(super) fn parse(directory: &str, text: &str) -> Ignores {
        Ignores {
            directory: directory.to_owned(),
            patterns: compile(text.lines()),
        }
    }

    /// Whether this file ignores `path` itself, or `None` if it does not mention it.
    pub(super) fn verdict(&self, path: &str, is_directory: bool) -> Option<bool> {
        let inside = path::within(&self.directory, path).filter(|inside| !inside.is_empty())?;
        match self.patterns.matched(inside, is_directory) {
            Match::None => None,
            Match::Ignore(_) => Some(true),
            Match::Whitelist(_) => Some(false),
        }
    }
}

/// The lines of an attributes file that set or unset `filter`.
pub(super) struct Filters {
    directory: String,
    /// Each pattern with its filter, which is empty where it is unset.
    rules: Vec<(Gitignore, String)>,
}

impl Filters {
    /// `macros` gathers the `[attr]` lines, which later files may use too.
    pub(super) fn parse(
        directory: &str,
        text: &str,
        macros: &mut Vec<(String, String)>,
    ) -> Filters {
        let mut rules = Vec::new();
        for (pattern, attributes) in text.lines().filter_map(split_pattern) {
            let last = attributes
                .split_whitespace()
                .rev()
                .find_map(|word| filter_set_by(word, macros));
            let Some(filter) = last else { continue };
            match pattern.strip_prefix("[attr]") {
                Some(name) => macros.push((name.to_owned(), filter)),
                None => rules.push((compile([pattern]), filter)),
            }
        }
        Filters {
            directory: directory.to_owned(),
            rules,
        }
    }

    /// The filter of `file`, empty if this file unsets it, or `None` if it does not mention it.
    pub(super) fn verdict(&self, file: &str) -> Option<&str> {
        let inside = path::within(&self.directory, file)?;
        let last = self
            .rules
            .iter()
            .rfind(|(pattern, _)| pattern.matched(inside, false).is_ignore());
        last.map(|(_, filter)| filter.as_str())
    }
}

fn split_pattern(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => line.split_once([' ', '\t']),
    }
}

fn filter_set_by(attribute: &str, macros: &[(String, String)]) -> Option<String> {
    if matches!(attribute, "-filter" | "!filter") {
        return Some(String::new());
    }
    let by_macro = macros
        .iter()
        .rfind(|(name, _)| name == attribute)
        .map(|(_, filter)| filter.as_str());
    attribute
        .strip_prefix("filter=")
        .or(by_macro)
        .map(str::to_owned)
}
