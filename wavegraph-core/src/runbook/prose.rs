//! Lists in sentences.

use std::fmt::Display;

/// Names in backticks, as in "`a`, `b` and `c`".
pub(crate) fn names(names: impl IntoIterator<Item = impl Display>) -> String {
    first_names(names, usize::MAX)
}

/// Like [`names`], but those past the first `most` are only counted.
pub(crate) fn first_names(names: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if items.len().saturating_sub(1) > most {
        let rest = items.len() - most;
        items.truncate(most);
        items.push(format!("{rest} more"));
    }
    list(items)
}

/// "a, b and c".
pub(crate) fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// A clause as a sentence. Its first word may be a name, so its case stays.
pub(crate) fn sentence(clause: &str) -> String {
    format!("{}.", clause.trim_end_matches('.'))
}
