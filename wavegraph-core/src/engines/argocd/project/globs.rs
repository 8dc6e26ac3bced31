//! The patterns in projects and in Argo CD's lists of namespaces.

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::engines::argocd::pattern::LENGTH_LIMIT;
use crate::engines::argocd::source::is_placeholder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `Match` in `util/glob/glob.go`, which uses gobwas/glob.
    Name,
    /// The same with `/` as a separator, which only `**` crosses.
    Url,
    /// Go's `filepath.Match`. It has no braces, and negates a class with `^`.
    Kind,
    /// A regular expression.
    Expression,
}

enum Compiled {
    Regex(Regex),
    /// Argo CD cannot compile it either, and then it matches nothing.
    Invalid,
    Unknown,
}

/// Every object is matched against the same few patterns, so each is compiled once.
///
/// An answer is `None` if it depends on a value that is not known.
#[derive(Default)]
pub(in crate::engines::argocd) struct Globs {
    /// One map for each `Syntax`.
    compiled: [FxHashMap<String, Compiled>; 4],
    /// Set whenever an answer is `None` because of `LENGTH_LIMIT`.
    pub(super) has_passed_limit: bool,
}

impl Globs {
    /// Whether `pattern` matches itself and nothing else.
    pub(in crate::engines::argocd) fn is_plain_name(pattern: &str) -> bool {
        !has_operators(pattern) && !is_placeholder(pattern) && !pattern.starts_with(['!', '/'])
    }

    /// `MatchStringInList` in `util/glob/list.go`, in which `/…/` is a regular expression.
    pub(in crate::engines::argocd) fn lists_namespace<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a str>,
        namespace: &str,
    ) -> Option<bool> {
        any(patterns.into_iter().map(|pattern| {
            match pattern
                .strip_prefix('/')
                .and_then(|rest| rest.strip_suffix('/'))
            {
                Some(expression) => {
                    self.matches_compiled(Syntax::Expression, expression, namespace)
                }
                None => self.matches(Syntax::Name, pattern, namespace),
            }
        }))
    }

    /// `globMatch` in `pkg/apis/application/v1alpha1/app_project_types.go`, with a leading `!` that negates.
    pub(super) fn matches_negatable(&mut self, pattern: &str, text: &str) -> Option<bool> {
        match pattern.strip_prefix('!') {
            Some(denied) => self
                .matches(Syntax::Name, denied, text)
                .map(|matches| !matches),
            None => self.matches(Syntax::Name, pattern, text),
        }
    }

    pub(super) fn matches(&mut self, syntax: Syntax, pattern: &str, text: &str) -> Option<bool> {
        if pattern == "*" && syntax != Syntax::Url {
            Some(true)
        } else if pattern.is_empty() {
            Some(text.is_empty())
        } else if is_placeholder(pattern) || is_placeholder(text) {
            None
        } else if has_operators(pattern) {
            self.matches_compiled(syntax, pattern, text)
        } else {
            Some(pattern == text)
        }
    }

    fn matches_compiled(&mut self, syntax: Syntax, pattern: &str, text: &str) -> Option<bool> {
        if pattern.len() > LENGTH_LIMIT {
            self.has_passed_limit = true;
            return None;
        }
        let compiled = &mut self.compiled[syntax as usize];
        // `entry` would allocate the key on every call.
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.into(), compile(syntax, pattern));
        }
        match &compiled[pattern] {
            Compiled::Regex(regex) => Some(regex.is_match(text)),
            Compiled::Invalid => Some(false),
            Compiled::Unknown => None,
        }
    }
}

/// True if one is, and false if all are.
pub(super) fn any(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return Some(true),
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

/// False if one is, and true if all are.
pub(super) fn all(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let opposites = answers
        .into_iter()
        .map(|answer| answer.map(|is_true| !is_true));
    any(opposites).map(|has_false| !has_false)
}

fn has_operators(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{', '\\'])
}

fn compile(syntax: Syntax, pattern: &str) -> Compiled {
    let expression = match syntax {
        Syntax::Expression => Some(pattern.to_owned()),
        _ => translate(syntax, pattern),
    };
    match expression {
        // Argo CD's regular expressions can look ahead, which these cannot.
        Some(expression) => Regex::new(&expression).map_or(Compiled::Unknown, Compiled::Regex),
        None => Compiled::Invalid,
    }
}

/// A glob as a regular expression, unless it is malformed.
fn translate(syntax: Syntax, glob: &str) -> Option<String> {
    let one = if syntax == Syntax::Name { "." } else { "[^/]" };
    let has_braces = syntax != Syntax::Kind;
    let mut expression = String::from("(?s)^");
    let mut open_braces = 0;
    let mut letters = glob.chars();
    while let Some(letter) = letters.next() {
        let rest = letters.as_str();
        match letter {
            '/' if syntax == Syntax::Url && rest.starts_with("**/") => {
                letters = rest["**/".len()..].chars();
                expression.push_str("/(?:.*/)?");
            }
            '*' if syntax == Syntax::Url && rest.starts_with('*') => {
                letters.next();
                expression.push_str(".*");
            }
            '*' => expression.extend([one, "*"]),
            '?' => expression.push_str(one),
            '[' => {
                let (class, after) = rest.split_once(']')?;
                letters = after.chars();
                expression.push_str(&translate_class(syntax, class)?);
            }
            '{' if has_braces => {
                open_braces += 1;
                expression.push_str("(?:");
            }
            ',' if open_braces > 0 => expression.push('|'),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                expression.push(')');
            }
            '\\' => expression.push_str(&literal(letters.next()?)),
            _ => expression.push_str(&literal(letter)),
        }
    }
    Some(expression + &")".repeat(open_braces) + "$")
}

/// In gobwas/glob a class is one range or a list of letters. Go's may mix them.
fn translate_class(syntax: Syntax, class: &str) -> Option<String> {
    let negated = class.strip_prefix(if syntax == Syntax::Kind { '^' } else { '!' });
    let letters: Vec<char> = negated.unwrap_or(class).chars().collect();
    let is_range = letters.get(1) == Some(&'-');
    if letters.is_empty() || (syntax != Syntax::Kind && is_range && letters.len() != 3) {
        return None;
    }
    let mut expression = String::from(if negated.is_some() { "[^" } else { "[" });
    for letter in letters {
        if letter == '-' && (is_range || syntax == Syntax::Kind) {
            expression.push('-');
        } else {
            expression.push_str(&literal(letter));
        }
    }
    Some(expression + "]")
}

fn literal(letter: char) -> String {
    regex::escape(letter.encode_utf8(&mut [0; 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers are those of gobwas/glob 0.2.3 and of Go's `filepath.Match`.
    #[test]
    fn names_and_kinds_have_different_globs() {
        let mut globs = Globs::default();
        for (pattern, as_name, as_kind) in [
            ("{a,{b,c}}x", true, false),
            ("{c,}x", true, false),
            ("{cx", true, false),
            ("[^a]x", false, true),
            ("[!a]x", true, false),
            ("[a-cx]x", false, true),
            ("[abc]x", true, true),
            ("[a-c][x-z]", true, true),
            ("\\cx", true, true),
            ("c[x", false, false),
            ("cx}", false, false),
        ] {
            assert_eq!(
                globs.matches(Syntax::Name, pattern, "cx"),
                Some(as_name),
                "{pattern}"
            );
            assert_eq!(
                globs.matches(Syntax::Kind, pattern, "cx"),
                Some(as_kind),
                "{pattern}"
            );
        }
    }
}
