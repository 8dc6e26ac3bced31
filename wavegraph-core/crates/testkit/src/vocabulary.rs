//! The words by which a test may ask for findings.

use std::fs;
use std::sync::LazyLock;

use crate::repo::checkout;

pub(crate) const OUTCOMES: [&str; 7] = [
    "blocked", "race", "silent", "fragile", "heals", "manual", "advice",
];

/// The id of every rule. Each has a page in `docs/rules`, which another test keeps up to date.
pub(crate) fn rules() -> &'static [String] {
    static RULES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut rules = Vec::new();
        for page in fs::read_dir(checkout().join("docs/rules")).expect("the rules have pages") {
            let name = page.expect("the directory is readable").file_name();
            match name.to_string_lossy().strip_suffix(".md") {
                None | Some("README") => {}
                Some(rule) => rules.push(rule.to_owned()),
            }
        }
        rules
    });
    &RULES
}

/// Whether a word is written as `group/Kind`, `Kind/name` or a URL.
///
/// A report leaves out the needs that are met, so these can only be told by their form. The capital
/// of the kind tells them from a Terraform phase, which is named after its directory.
pub(crate) fn looks_like_a_need(word: &str) -> bool {
    let Some((first, rest)) = word.split_once('/') else {
        return false;
    };
    let is_api_kind = first.contains('.') && rest.starts_with(char::is_uppercase);
    first.starts_with(char::is_uppercase) || is_api_kind || word.contains("://")
}
