//! Values that only the engine will know, such as `${VARIABLE}` or ciphertext.
//!
//! A template may print such a value like any other. But whatever it asks about one (is it set, is it
//! equal to this) has no answer here. The machine notes that it was asked, and can be told which answer
//! to give, so that the caller can run the template with each and see what depends on it.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_source::{Node, Span};

use super::error::{Error, ErrorKind, Result};
use super::functions::Function;
use super::text::Origin;
use super::value::{Data, Value};

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"\$\{(?:[^{}\n]|\{[^{}\n]*\})+\}",
        r"ENC\[AES256_GCM,[^\[\]\s]*\]",
        r"<[^<>$\[\n]+>",
        // Without a dot or a dollar sign at its start, this is no value for `tpl`.
        r"\{\{ *[A-Za-z_][A-Za-z0-9_.-]* *\}\}",
        r#"ref\+[a-z0-9]+://[^\s"'$]+"#,
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// The texts that stand for unknown values. Only those in the user's values count, since charts are
/// full of scripts and dashboards that look the same.
#[derive(Default)]
pub struct Unknowns(FxHashSet<SmolStr>);

impl Unknowns {
    /// Variables and ciphertext count anywhere. Angle brackets, braces and references to a secret
    /// store are ordinary text unless they are the whole value.
    pub fn within(values: &Node) -> Unknowns {
        let mut markers = FxHashSet::default();
        for text in values.strings_within() {
            if !text.contains(['{', '[', '<', '+']) {
                continue;
            }
            let found = MARKER.find_iter(text).map(|found| found.as_str());
            let meant = found.filter(|marker| marker.starts_with(['$', 'E']) || *marker == text);
            markers.extend(meant.map(SmolStr::from));
        }
        Unknowns(markers)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where the first unknown part of `text` starts.
    fn first_in(&self, text: &str) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let mut found = MARKER.find_iter(text);
        Some(found.find(|it| self.0.contains(it.as_str()))?.start())
    }

    /// Whether any of `text` is unknown.
    pub fn is_part_of(&self, text: &str) -> bool {
        self.first_in(text).is_some()
    }

    /// Whether nothing of `text` is known, so that it may be empty, or no string at all.
    pub fn is_all_of(&self, text: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        // This is asked at every `if`, so it must not search a long text.
        let is_marker = |part: &str| self.0.contains(part);
        is_marker(text) || (text.starts_with("${") && text.split_inclusive('}').all(is_marker))
    }
}

/// What one template has asked about unknown values.
#[derive(Default)]
pub struct Questions {
    /// Where the first value that it asked about is written.
    pub first: Option<Span>,
    /// It has printed something that was worked out from one.
    pub printed_guess: bool,
    /// The messages of the calls to `fail` and `required` that an assumed answer led to.
    pub failures: FxHashSet<String>,
}

/// How a machine treats unknown values.
#[derive(Default)]
pub struct Doubts<'a> {
    pub unknowns: Option<&'a Unknowns>,
    /// The answer to every question. Without one, the text that stands for a value is taken as it is.
    pub assumed: Option<bool>,
    pub questions: Questions,
}

/// Functions that look for one value in another. What they find in the known part is surely there.
const SEARCHES: &[&str] = &[
    "eq",
    "ne",
    "deepEqual",
    "has",
    "mustHas",
    "hasKey",
    "contains",
    "hasPrefix",
    "hasSuffix",
];
const OTHER_TESTS: &[&str] = &[
    "lt",
    "le",
    "gt",
    "ge",
    "regexMatch",
    "mustRegexMatch",
    "semverCompare",
];
/// Functions whose result is certain, given the answers so far. An unknown value counts as a string.
const CERTAIN: &[&str] = &[
    "include", "tpl", "default", "coalesce", "ternary", "required", "kindOf", "typeOf", "dig",
];

impl Doubts<'_> {
    fn is_unknown(&self, value: &Value) -> bool {
        value.is_guess || self.unknowns.is_some_and(|it| it.is_all_of(value.str()))
    }

    fn is_partly_unknown(&self, value: &Value) -> bool {
        value.is_guess || self.unknowns.is_some_and(|it| it.is_part_of(value.str()))
    }

    fn answer(&mut self, about: &Value, as_written: bool) -> bool {
        self.questions.first.get_or_insert(about.origin.span);
        self.assumed.unwrap_or(as_written)
    }

    /// Whether `if` takes `value` as true.
    pub(super) fn truth(&mut self, value: &Value) -> bool {
        if self.is_unknown(value) {
            self.answer(value, value.is_true())
        } else {
            value.is_true()
        }
    }

    pub(super) fn note_printed(&mut self, value: &Value) {
        self.questions.printed_guess |= value.is_guess;
    }

    /// Makes an unknown value the boolean that it may turn out to be.
    pub(super) fn make_boolean(&mut self, value: &mut Value) {
        if self.is_unknown(value) {
            *value = Value::from(self.truth(value)).at(value.origin);
        }
    }

    /// A failure over an unknown value may not happen with the real one.
    pub(super) fn excuse(&self, error: Box<Error>, cause: &Value) -> Box<Error> {
        if self.is_partly_unknown(cause) {
            error.doubted()
        } else {
            error
        }
    }

    /// What a call gives, where `result` is what it gave for the arguments as they are written.
    pub(super) fn allow_for(
        &mut self,
        name: &str,
        function: Option<&Function>,
        arguments: &[Value],
        result: Result<Value>,
    ) -> Result<Value> {
        if self.unknowns.is_none_or(Unknowns::is_empty) {
            return result;
        }
        match &result {
            Err(error) if error.kind != ErrorKind::Refused => return result,
            // Going on shows which objects the answer leaves, although the chart would not accept it.
            Err(error) if self.assumed.is_some() && matches!(name, "fail" | "required") => {
                self.questions.failures.insert(error.message.clone());
                return Ok("".into());
            }
            // Only its message holds the unknown text.
            Err(_)
                if matches!(name, "fail" | "required")
                    && !arguments.iter().skip(1).any(|it| it.is_guess) =>
            {
                return result;
            }
            _ => {}
        }
        let searched = arguments.iter().filter(|_| SEARCHES.contains(&name));
        let items = searched.flat_map(|argument| argument.as_list().unwrap_or_default());
        let Some(unknown) = arguments
            .iter()
            .chain(items)
            .find(|it| self.is_partly_unknown(it))
        else {
            return result;
        };
        if SEARCHES.contains(&name) || OTHER_TESTS.contains(&name) {
            let outcome = self.test(name, arguments, unknown, result.ok());
            return Ok(Value::from(outcome).at(Origin::cause(unknown.origin.span)));
        }
        let mut value = result.map_err(Error::doubted)?;
        value.is_guess |= match &value.data {
            _ if CERTAIN.contains(&name) => false,
            Data::Bool(_) => false,
            Data::Str(_) => !self.is_partly_unknown(&value),
            // A collection that merely holds the value is known. One that is parsed from it is not.
            Data::List(_) | Data::Dict(_) => {
                function.is_some_and(Function::takes_only_scalars)
                    && arguments.iter().any(|argument| self.is_unknown(argument))
            }
            _ => true,
        };
        Ok(value)
    }

    /// `as_written` is `None` if the test failed, as when it compares the unknown text with a number.
    fn test(
        &mut self,
        name: &str,
        arguments: &[Value],
        unknown: &Value,
        as_written: Option<Value>,
    ) -> bool {
        let is_negated = name == "ne";
        let is_found = as_written.is_some_and(|outcome| outcome.is_true() != is_negated);
        let is_certain = match arguments {
            _ if arguments.iter().any(|argument| argument.is_guess) => false,
            _ if is_found => SEARCHES.contains(&name),
            [one, other] if matches!(name, "eq" | "ne") => {
                self.cannot_become(one, other) || self.cannot_become(other, one)
            }
            _ => false,
        };
        let is_found = if is_certain {
            is_found
        } else {
            self.answer(unknown, is_found)
        };
        is_found != is_negated
    }

    /// Whether the known part of `value` already tells it from the known text `other`.
    fn cannot_become(&self, value: &Value, other: &Value) -> bool {
        let start = self.unknowns.and_then(|it| it.first_in(value.str()));
        let (Some(start), Some(text)) = (start, other.as_str()) else {
            return false;
        };
        !self.is_unknown(value)
            && !self.is_partly_unknown(other)
            && (text.is_empty() || !text.starts_with(&value.str()[..start]))
    }
}
