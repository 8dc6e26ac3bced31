//! Flux's post-build substitution.
//!
//! A value that only the cluster knows is never guessed: `${NAME?}` stands in its place, and survives
//! any later substitution.

mod expand;
mod operators;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use expand::Expander;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::holds_ciphertext;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Form, Node, Span, Value, yaml};

/// The most bytes that substitution writes or searches for one Kustomization.
const MOST_HANDLED: usize = 32 << 20;
const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// Whether `text` still holds a variable or ciphertext, and so cannot be compared with anything.
pub fn is_unknown(text: &str) -> bool {
    text.contains("${") || holds_ciphertext(text)
}

/// The text that stands for the unknown value of `name`.
pub fn placeholder(name: &str) -> String {
    format!("${{{name}?}}")
}

/// The variables of one Kustomization. Later definitions win.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    /// `None` is a variable that exists, with a value that is encrypted or made elsewhere.
    values: FxHashMap<SmolStr, Option<SmolStr>>,
    /// Some source could not be read, so any name may be defined.
    open: bool,
}

enum Lookup<'a> {
    Known(&'a str),
    Unknown,
    Undefined,
}

impl Variables {
    pub fn define(&mut self, name: &str, value: Option<&str>) {
        self.values
            .insert(name.into(), value.map(|text| text.replace('\n', "").into()));
    }

    /// Takes the values that could not be read from `known`, where it has them.
    pub fn fill_unknown<'a>(&mut self, known: impl Fn(&str) -> Option<&'a str>) {
        for (name, value) in self
            .values
            .iter_mut()
            .filter(|(_, value)| value.as_deref().is_none_or(is_unknown))
        {
            *value = known(name).map(SmolStr::from).or(value.take());
        }
    }

    /// Records a source whose names cannot be read.
    pub fn open(&mut self) {
        self.open = true;
    }

    /// Whether there is certainly no variable, in which case Flux leaves even defaults alone.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.open
    }

    /// A name that makes Flux refuse the whole build, whether it is used or not.
    pub fn invalid_name(&self) -> Option<&str> {
        let is_valid = |name: &str| {
            !name.starts_with(|first: char| first.is_ascii_digit())
                && name
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        self.values
            .keys()
            .map(SmolStr::as_str)
            .filter(|name| !is_unknown(name) && !is_valid(name))
            .min()
    }

    fn lookup(&self, name: &str) -> Lookup<'_> {
        match self.values.get(name) {
            Some(Some(value)) => Lookup::Known(value),
            None if !self.open => Lookup::Undefined,
            _ => Lookup::Unknown,
        }
    }
}

/// What went wrong while substituting.
#[derive(Debug, Default)]
pub struct Substituted {
    /// Expressions that Flux cannot parse, and results that are not YAML.
    pub problems: Vec<Problem>,
    /// Each use of a variable that has neither a value nor a default. It became empty.
    pub undefined: Vec<(SmolStr, Span)>,
    /// The bytes that were written or searched.
    pub handled: usize,
}

/// Substitutes in every object that does not opt out.
pub fn substitute(objects: &mut [Object], variables: &Variables) -> Substituted {
    let mut pass = Pass {
        variables,
        outcome: Substituted::default(),
    };
    for object in objects {
        let opts_out = [object.label(OPT_OUT), object.annotation(OPT_OUT)]
            .map(Node::str)
            .contains(&"disabled");
        if !opts_out && let Some(changed) = pass.node(&object.node) {
            object.node = changed;
        }
    }
    pass.outcome
}

/// `text` with its variables replaced, or `None` if Flux could not parse it.
pub(crate) fn substitute_text(text: &str, variables: &Variables) -> Option<String> {
    Expander::new(text, variables, MOST_HANDLED).run().ok()
}

struct Pass<'a> {
    variables: &'a Variables,
    outcome: Substituted,
}

impl Pass<'_> {
    /// The changed node, or `None` where nothing changes, so that untouched values stay shared.
    fn node(&mut self, node: &Node) -> Option<Node> {
        let mut changed = Cow::Borrowed(node);
        if let Some(text) = node.as_str() {
            let expanded = self.text(text, node.span)?;
            return Some(self.retyped(text, expanded, node.span));
        }
        for (index, item) in node.items().iter().enumerate() {
            if let Some(item) = self.node(item) {
                changed.to_mut().items_mut()?[index] = item;
            }
        }
        for (index, entry) in node.entries().iter().enumerate() {
            if let Some(key) = self.text(&entry.key, entry.value.span) {
                changed.to_mut().entries_mut()?[index].key = key.into();
            }
            if let Some(value) = self.node(&entry.value) {
                changed.to_mut().entries_mut()?[index].value = value;
            }
        }
        if let Cow::Owned(changed) = changed {
            Some(changed)
        } else {
            None
        }
    }

    fn text(&mut self, text: &str, span: Span) -> Option<String> {
        memchr::memchr(b'$', text.as_bytes())?;
        // The text that passed the limit has reported it.
        let allowance = MOST_HANDLED.checked_sub(self.outcome.handled)?;
        let mut expander = Expander::new(text, self.variables, allowance);
        let expansion = expander.run();
        self.outcome.handled += expander.handled;
        match expansion {
            Ok(expanded) => {
                let undefined = expander.undefined.into_iter();
                self.outcome
                    .undefined
                    .extend(undefined.map(|name| (name.into(), span)));
                (expanded != text).then_some(expanded)
            }
            Err(error) => {
                self.outcome.problems.push(if error.is_limit() {
                    Problem::unread(format!("substitution stops: {error}"), span)
                } else {
                    Problem::refused(format!("substitution fails: {error}"), span)
                });
                None
            }
        }
    }

    /// Flux substitutes in YAML that it wrote itself, with quotes only where YAML needs them. So
    /// `"${PORT}"` becomes a number, whatever quotes the file had.
    fn retyped(&mut self, original: &str, expanded: String, span: Span) -> Node {
        if !is_written_plain(original) || is_unknown(&expanded) {
            return Node::string(expanded, span);
        }
        if is_written_plain(&expanded) {
            return Node {
                form: Form::Plain,
                shared: true,
                ..Node::new(yaml::plain_value(&expanded), span)
            };
        }
        match yaml::parse_computed(&format!("value: {expanded}"), |_| (span, false)).single() {
            Ok(document) => document
                .get("value")
                .cloned()
                .unwrap_or_else(|| Node::new(Value::Null, span)),
            Err(_) => {
                let message = "substitution fails: the value is not valid YAML once its variables are replaced";
                self.outcome.problems.push(Problem::refused(message, span));
                Node::string(expanded, span)
            }
        }
    }
}

/// Whether Go's YAML writer leaves this string without quotes.
fn is_written_plain(text: &str) -> bool {
    let needs_quotes = text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["- ", "? ", "---", "..."]
            .iter()
            .any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(|character: char| character.is_control() || character > '\u{ffff}');
    !needs_quotes
}
