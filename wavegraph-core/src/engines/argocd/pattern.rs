//! Argo CD's two kinds of glob.

use globset::{GlobBuilder, GlobMatcher};

/// A pattern that does not compile matches nothing.
pub(super) struct Pattern(Matcher);

enum Matcher {
    Anything,
    Text(String),
    Glob(Option<GlobMatcher>),
}

impl Pattern {
    /// `*` matches any text, `/` included.
    pub(super) fn loose(pattern: &str) -> Pattern {
        if pattern == "*" {
            Pattern(Matcher::Anything)
        } else {
            Pattern::new(&pattern.replace("**", "*"), false)
        }
    }

    /// `*` stays within one part of a path, and `**` does not.
    pub(super) fn by_part(pattern: &str) -> Pattern {
        Pattern::new(pattern, true)
    }

    fn new(pattern: &str, literal_separator: bool) -> Pattern {
        if !pattern.contains(['*', '?', '[', '{', '\\']) {
            return Pattern(Matcher::Text(pattern.into()));
        }
        let built = GlobBuilder::new(pattern)
            .literal_separator(literal_separator)
            .backslash_escape(true)
            .empty_alternates(true)
            .build();
        Pattern(Matcher::Glob(
            built
                .ok()
                .filter(|_| pattern.len() < 4096)
                .map(|glob| glob.compile_matcher()),
        ))
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        match &self.0 {
            Matcher::Anything => true,
            Matcher::Text(exact) => exact == text,
            Matcher::Glob(glob) => glob.as_ref().is_some_and(|glob| glob.is_match(text)),
        }
    }
}
