//! The parts of a resource: known, a pattern or unknown.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// What stands in a name for a run of characters that only the running cluster knows.
const UNKNOWN_RUN: &str = "**";

/// SOPS writes a value as `ENC[AES256_GCM,data:…,type:str]`.
const CIPHERTEXT_START: &str = "ENC[AES256_GCM,";

/// A group, kind, namespace or name in a [`Resource`](crate::Resource).
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(SmolStr);

impl Name {
    pub(super) fn new(text: &str) -> Name {
        Name(text.into())
    }

    /// As reports write it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it holds a `*`, which stands for any run of characters.
    pub fn is_pattern(&self) -> bool {
        self.0.contains('*')
    }

    /// Whether part of it is a variable that wavegraph has no value for.
    pub fn is_unknown(&self) -> bool {
        holds_variable(&self.0) || self.0.contains(UNKNOWN_RUN)
    }

    /// The name with `**` in place of its variables, so that it matches all that it could become.
    pub(super) fn as_pattern(&self) -> Name {
        let text = self.as_str();
        let variable = text.find(['$', '{', '<']);
        let open = variable
            .into_iter()
            .chain(text.find(CIPHERTEXT_START))
            .min();
        match (open, text.rfind(['}', '>', ']'])) {
            (Some(open), Some(close)) if open < close => {
                let (before, after) = (&text[..open], &text[close + 1..]);
                Name::new(&format!("{before}{UNKNOWN_RUN}{after}"))
            }
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

/// Whether `text` still holds a `${variable}`, a `{{ template }}`, a `<placeholder>` or ciphertext.
pub fn holds_variable(text: &str) -> bool {
    text.contains("${") || text.contains("{{") || text.contains('<') || holds_ciphertext(text)
}

/// Whether `text` holds a value that SOPS encrypted.
pub fn holds_ciphertext(text: &str) -> bool {
    text.contains(CIPHERTEXT_START)
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let Some(mut rest) = text
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last))
    else {
        return false;
    };
    // Taking each piece at its first occurrence leaves the most text for the pieces after it.
    for piece in middle.split('*') {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    true
}
