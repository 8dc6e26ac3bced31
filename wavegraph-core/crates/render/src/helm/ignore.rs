//! `.helmignore`, whose rules are not Git's.
//!
//! Its counterpart is Helm's `pkg/ignore/rules.go`.

use globset::{GlobBuilder, GlobMatcher};
use wavegraph_source::path;

#[derive(Default)]
pub(super) struct Rules(Vec<Rule>);

struct Rule {
    pattern: Pattern,
    /// Helm then ignores everything that the pattern does *not* match.
    negated: bool,
    directories_only: bool,
    whole_path: bool,
}

/// Nearly every pattern is one of the first two, which need no compiling.
enum Pattern {
    Exact(String),
    Suffix(String),
    Glob(GlobMatcher),
}

impl Pattern {
    fn parse(text: &str) -> Option<Pattern> {
        let is_literal = |text: &str| !text.contains(['*', '?', '[', '\\']);
        Some(match text.strip_prefix('*') {
            Some(suffix) if is_literal(suffix) && !suffix.contains('/') => {
                Pattern::Suffix(suffix.to_owned())
            }
            _ if is_literal(text) => Pattern::Exact(text.to_owned()),
            _ => Pattern::Glob(
                GlobBuilder::new(text)
                    .literal_separator(true)
                    .build()
                    .ok()?
                    .compile_matcher(),
            ),
        })
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Pattern::Exact(exact) => text == exact,
            Pattern::Suffix(suffix) => text.ends_with(suffix) && !text.contains('/'),
            Pattern::Glob(glob) => glob.is_match(text),
        }
    }
}

impl Rules {
    pub(super) fn parse(text: &str) -> Rules {
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let rule = |line: &str| {
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches('/');
            Some(Rule {
                pattern: Pattern::parse(pattern.trim_start_matches('/'))?,
                negated: line.starts_with('!'),
                directories_only: line.ends_with('/'),
                whole_path: pattern.contains('/'),
            })
        };
        Rules(lines.filter_map(rule).collect())
    }

    /// Whether `file`, or a directory that holds it, is left out of the chart.
    pub(super) fn ignores(&self, file: &str) -> bool {
        file.starts_with("templates/.")
            || self.names(file, false)
            || self.ignores_directory(path::parent(file))
    }

    /// Whether `directory`, or one that holds it, is left out. The chart's top never is.
    pub(super) fn ignores_directory(&self, directory: &str) -> bool {
        path::ancestors(directory).any(|outer| !outer.is_empty() && self.names(outer, true))
    }

    fn names(&self, entry: &str, is_directory: bool) -> bool {
        self.0.iter().any(|rule| {
            let subject = if rule.whole_path {
                entry
            } else {
                path::file_name(entry)
            };
            rule.negated
                != ((is_directory || !rule.directories_only) && rule.pattern.matches(subject))
        })
    }
}
