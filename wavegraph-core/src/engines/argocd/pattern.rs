//! Argo CD's two kinds of glob: with and without `/` as a separator (`util/glob/glob.go`).

use globset::{GlobBuilder, GlobMatcher};
use wavegraph_source::Span;
use wavegraph_source::manifest::Problem;

/// A longer glob is not compiled, since that could take long or fail.
pub(super) const LENGTH_LIMIT: usize = 4096;

/// A blind spot at `span` if one of the patterns would match nothing only because of its length.
pub(super) fn check_lengths<'a>(
    patterns: impl IntoIterator<Item = &'a str>,
    span: Span,
) -> Result<(), Problem> {
    if patterns.into_iter().any(|it| it.len() > LENGTH_LIMIT) {
        let reason = format!("a pattern is longer than {LENGTH_LIMIT} bytes, the limit");
        return Err(Problem::unread(reason, span));
    }
    Ok(())
}

/// A pattern that does not compile matches nothing, as in Argo CD.
pub(super) struct Pattern(Matcher);

/// Most patterns are `*` or plain text, and need no compiled glob.
enum Matcher {
    Anything,
    Nothing,
    Text(String),
    Glob(GlobMatcher),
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
        match built {
            Ok(glob) if pattern.len() <= LENGTH_LIMIT => {
                Pattern(Matcher::Glob(glob.compile_matcher()))
            }
            _ => Pattern(Matcher::Nothing),
        }
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        match &self.0 {
            Matcher::Anything => true,
            Matcher::Text(exact) => exact == text,
            Matcher::Glob(glob) => glob.is_match(text),
            Matcher::Nothing => false,
        }
    }
}
