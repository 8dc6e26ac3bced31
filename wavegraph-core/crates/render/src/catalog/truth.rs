//! Conditions on values that may be unknown: variables, ciphertext, and what Terraform has yet to compute.

use wavegraph_graph::holds_variable;
use wavegraph_source::{Node, Span};

use super::expression::{Condition, Path, Start, Step};
use super::format::Rule;
use super::subject::{Subject, passes};

#[derive(Clone, Copy)]
pub(super) enum Truth<'r> {
    /// With the value that meets it.
    Met(Span),
    Unmet,
    Unknown(UnknownValue<'r>),
}

/// A value that a rule reads, and that is not known here.
#[derive(Clone, Copy)]
pub(super) struct UnknownValue<'r> {
    pub(super) path: &'r Path,
    pub(super) span: Span,
}

impl<'a> Subject<'a> {
    /// Calls `then` for each value that `rule` is tried on. Unlike `apply`, this takes no unknown text
    /// for a true value.
    pub(super) fn decide<'r>(self, rule: &'r Rule, then: &mut dyn FnMut(Subject<'a>, Truth<'r>)) {
        self.items_of(rule, &mut |item, start| {
            let truth = match item.truth_of_all(&rule.when, &rule.unless) {
                Truth::Met(cause) => Truth::Met(cause.or(start)),
                other => other,
            };
            then(item, truth);
        });
    }

    /// Whether all of `when` are met and none of `unless`. One that is known to fail settles it.
    pub(super) fn truth_of_all<'r>(
        self,
        when: &'r [Condition],
        unless: &'r [Condition],
    ) -> Truth<'r> {
        let mut cause = Span::NONE;
        let mut unknown = None;
        for condition in when {
            match self.truth(condition) {
                Truth::Met(span) => cause = span.or(cause),
                Truth::Unmet => return Truth::Unmet,
                Truth::Unknown(value) => unknown = Some(value),
            }
        }
        for condition in unless {
            match self.truth(condition) {
                Truth::Met(_) => return Truth::Unmet,
                Truth::Unmet => {}
                Truth::Unknown(value) => unknown = Some(value),
            }
        }
        unknown.map_or(Truth::Met(cause), Truth::Unknown)
    }

    pub(super) fn truth(self, condition: &Condition) -> Truth<'_> {
        let path = &condition.path;
        let is_met = |value: &Node| !self.is_unknown(value) && passes(&condition.test, value);
        if let Some(value) = self.find(path, is_met) {
            return Truth::Met(value.span);
        }
        self.unknown_along(path)
            .map_or(Truth::Unmet, Truth::Unknown)
    }

    /// An unknown value at `path`, or in place of a section on the way there.
    pub(super) fn unknown_along(self, path: &Path) -> Option<UnknownValue<'_>> {
        if matches!(path.start, Start::Variable(_)) {
            return None;
        }
        let span = self.unknown_below(self.start_of(path), &path.steps)?;
        Some(UnknownValue { path, span })
    }

    fn unknown_below(self, value: &Node, steps: &[Step]) -> Option<Span> {
        if self.is_unknown(value) {
            return Some(value.span);
        }
        match steps.split_first()? {
            (Step::Key(key), rest) => self.unknown_below(value.get(key)?, rest),
            (Step::Each, rest) => value
                .children()
                .find_map(|child| self.unknown_below(child, rest)),
        }
    }

    /// Whether nothing at all is known of a value. `shop.${DOMAIN}` is at least some text.
    pub(super) fn is_unknown(self, value: &Node) -> bool {
        let text = value.str().trim();
        let is_one_token = [("${", "}"), ("{{", "}}"), ("<", ">"), ("ENC[", "]")]
            .iter()
            .any(|(open, close)| text.starts_with(open) && text.ends_with(close));
        is_one_token
            && self
                .untemplated(text)
                .is_none_or(|plain| holds_variable(&plain))
    }
}
