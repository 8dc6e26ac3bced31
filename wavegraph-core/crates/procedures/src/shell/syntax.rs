//! The tree of a script. Ranges count bytes of its text.

use std::ops::Range;
use std::sync::Arc;

pub(crate) type Block = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
pub(crate) struct Statement(pub(super) Vec<Pipeline>);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Link {
    #[default]
    First,
    And,
    Or,
}

#[derive(Default)]
pub(super) struct Pipeline {
    pub(super) link: Link,
    pub(super) is_negated: bool,
    pub(super) stages: Vec<Stage>,
    pub(super) range: Range<usize>,
}

pub(super) struct Stage {
    pub(super) form: Form,
    pub(super) redirects: Vec<Redirect>,
}

pub(super) enum Form {
    /// A command, with the assignments before it or, for `export` and its like, after it.
    Simple(Vec<Assignment>, Vec<Word>),
    /// The words between `[[` and `]]`.
    Test(Vec<Word>),
    Arithmetic(Word),
    Group(Block),
    Subshell(Block),
    /// Each condition with its body. `else` has an empty condition.
    If(Vec<(Block, Block)>),
    Case(Word, Vec<(Vec<Word>, Block)>),
    For {
        name: String,
        /// `None` goes through the arguments.
        words: Option<Vec<Word>>,
        body: Block,
    },
    While(Loop),
    Function(String, Arc<Block>),
    /// The reason completes "is not followed, since …".
    Unparsed(String),
}

pub(super) struct Loop {
    pub(super) condition: Block,
    /// What follows each turn of a loop that counts.
    pub(super) step: Block,
    pub(super) body: Block,
    pub(super) is_until: bool,
    /// Its condition has a `!` or a `!=`.
    pub(super) is_negated: bool,
    /// Its condition looks at the script's arguments.
    pub(super) reads_options: bool,
}

pub(super) struct Assignment {
    pub(super) name: String,
    pub(super) index: Option<Word>,
    pub(super) is_appending: bool,
    pub(super) value: Assigned,
}

pub(super) enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
}

pub(super) enum Redirect {
    FromFile(Word),
    /// A heredoc or a here-string.
    FromText(Word),
    ToFile {
        target: Word,
        is_appending: bool,
    },
}

pub(super) type Word = Vec<Part>;

pub(super) struct Part {
    pub(super) kind: PartKind,
    pub(super) is_quoted: bool,
}

pub(super) enum PartKind {
    Text(String),
    Parameter(Box<Parameter>),
    /// `$(…)`.
    Output(Block),
    /// `<(…)`.
    Process(Block),
    Arithmetic(Word),
}

#[derive(Default)]
pub(super) struct Parameter {
    /// `#` or `!`.
    pub(super) prefix: Option<char>,
    pub(super) name: String,
    pub(super) index: Option<Word>,
    pub(super) operator: &'static str,
    pub(super) operand: Word,
    pub(super) replacement: Word,
}

/// The text of a word that starts with no expansion.
pub(super) fn literal(word: &Word) -> Option<&str> {
    match &word.first()?.kind {
        PartKind::Text(text) => Some(text),
        _ => None,
    }
}

impl Pipeline {
    /// The name of the command that it starts with.
    pub(super) fn program(&self) -> Option<&str> {
        match &self.stages.first()?.form {
            Form::Simple(_, words) => literal(words.first()?),
            _ => None,
        }
    }
}
