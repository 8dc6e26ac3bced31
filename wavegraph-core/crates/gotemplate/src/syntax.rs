//! A parsed template, with its variables and functions already looked up.
//!
//! Follows Go's `src/text/template/parse/node.go`.

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_source::Span;

use super::error::Error;
use super::functions::Function;
use super::text::Text;

/// The text that templates were parsed from.
pub struct Source {
    pub name: SmolStr,
    pub text: Text,
}

impl Source {
    pub(super) fn span(&self, range: &Range<usize>) -> Span {
        self.text.locate(range.clone()).span
    }

    /// Puts an error down to `range`, unless it already has a line.
    pub(super) fn blame(&self, mut error: Box<Error>, range: &Range<usize>) -> Box<Error> {
        if error.span.is_none() {
            error.span = self.span(range);
        }
        if error.span.is_none() && error.place.is_none() && !self.name.is_empty() {
            let before = &self.text.as_str().as_bytes()[..range.start];
            error.place = Some(format!(
                "{}:{}",
                self.name,
                memchr::memchr_iter(b'\n', before).count() + 1
            ));
        }
        error
    }
}

/// Everything in one text.
pub struct Program {
    pub main: Arc<Template>,
    pub definitions: Vec<(SmolStr, Arc<Template>)>,
    /// How many words it has, which is what it costs to parse and to keep.
    pub words: usize,
    /// Uses of functions that neither Go, Sprig nor Helm has.
    pub(super) unknown_functions: Vec<(SmolStr, Range<usize>)>,
}

pub struct Template {
    pub(super) source: Arc<Source>,
    pub(super) body: Vec<Statement>,
    /// How many variables it needs at once. Slot 0 is `$`.
    pub(super) slots: usize,
}

impl Template {
    /// An empty definition does not replace an earlier one.
    pub fn is_blank(&self) -> bool {
        self.body.iter().all(|statement| {
            matches!(statement, Statement::Text(range) if self.source.text.as_str()[range.clone()].trim().is_empty())
        })
    }
}

pub(super) enum Statement {
    Text(Range<usize>),
    Action(Pipeline),
    /// `if` and `with`: the first arm whose test holds is run.
    Choice {
        arms: Vec<Arm>,
        otherwise: Vec<Statement>,
    },
    Range {
        over: Pipeline,
        body: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Template {
        name: SmolStr,
        dot: Option<Pipeline>,
        range: Range<usize>,
    },
    Break,
    Continue,
}

pub(super) struct Arm {
    pub(super) test: Pipeline,
    pub(super) sets_dot: bool,
    pub(super) body: Vec<Statement>,
}

pub(super) struct Pipeline {
    /// The slots of the variables that receive its value.
    pub(super) targets: Vec<usize>,
    pub(super) commands: Vec<Command>,
    pub(super) range: Range<usize>,
}

pub(super) struct Command {
    pub(super) head: Operand,
    pub(super) arguments: Vec<Operand>,
}

/// A term and the fields that follow it.
pub(super) struct Operand {
    pub(super) term: Term,
    pub(super) fields: Vec<SmolStr>,
}

pub(super) enum Term {
    Dot,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(SmolStr),
    Variable(usize),
    /// A variable that is out of scope, which Go notices only when it gets there.
    Undefined(SmolStr),
    Function(SmolStr, Option<&'static Function>),
    Pipeline(Box<Pipeline>),
}
