//! Flux's substitution, on plain text.

use crate::substitute::{Variables, substitute_text};

/// What `flux envsubst` gives for `text`, or `None` if it refuses it.
pub fn envsubst(text: &str, values: &[(&str, &str)]) -> Option<String> {
    let mut variables = Variables::default();
    for (name, value) in values {
        variables.define(name, Some(value));
    }
    substitute_text(text, &variables)
}
