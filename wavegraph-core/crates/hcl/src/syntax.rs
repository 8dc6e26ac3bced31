//! The syntax tree. It is ours so that native HCL, JSON and generated text all become one thing.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_source::Span;

use super::Value;

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: SmolStr,
    pub value: Expr,
    /// From the name to the end of the value.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub keyword: SmolStr,
    pub labels: Vec<SmolStr>,
    pub body: Body,
    /// From the keyword to the closing brace.
    pub span: Span,
    /// The keyword and the labels.
    pub header: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    Template(Vec<Part>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Variable(SmolStr),
    /// Each step comes with the offset at which it ends.
    Traversal(Box<Expr>, Vec<(Step, u32)>),
    Call {
        name: SmolStr,
        arguments: Vec<Expr>,
        spreads_last: bool,
    },
    Unary(UnaryOperator, Box<Expr>),
    /// A whole chain, of any precedences: the operators, and the operands around them.
    Binary(Box<[BinaryOperator]>, Box<[Expr]>),
    /// `a ? b : c ? d : e` as written: each condition and its result, then the result if none holds.
    Conditional(Box<[Expr]>),
    For(Box<Comprehension>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Eq,
    NotEq,
    Less,
    LessEq,
    Greater,
    GreaterEq,
    Plus,
    Minus,
    Mul,
    Div,
    Mod,
}

impl BinaryOperator {
    /// A higher one binds tighter.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Eq | Self::NotEq => 2,
            Self::Less | Self::LessEq | Self::Greater | Self::GreaterEq => 3,
            Self::Plus | Self::Minus => 4,
            Self::Mul | Self::Div | Self::Mod => 5,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Step {
    Attribute(SmolStr),
    Index(Expr),
    /// `[*]`, which takes every later step with it.
    Splat,
    /// `.*`, which takes only attributes with it.
    AttributeSplat,
}

/// `for KEY, VALUE in COLLECTION`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub key: Option<SmolStr>,
    pub value: SmolStr,
    pub collection: Expr,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub over: Loop,
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    /// `...`: values with equal keys are gathered in a list.
    pub groups: bool,
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Interpolation(Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    pub fn expr(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// An attribute that is a plain string.
    pub fn literal(&self, name: &str) -> Option<&str> {
        self.expr(name)?.as_str()
    }

    pub fn blocks_named<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks
            .iter()
            .filter(move |block| block.keyword == keyword)
    }

    /// Lays an override on top: its attributes and nested blocks replace those of the same name.
    pub(crate) fn override_with(&mut self, over: &Body) {
        let attributes = over.attributes.iter().map(|it| it.name.as_str());
        let names: FxHashSet<&str> = attributes
            .chain(over.blocks.iter().map(|it| it.keyword.as_str()))
            .collect();
        let replaced = |name: &str| names.contains(name);
        self.attributes
            .retain(|attribute| !replaced(&attribute.name));
        self.blocks.retain(|block| !replaced(&block.keyword));
        self.attributes.extend(over.attributes.iter().cloned());
        self.blocks.extend(over.blocks.iter().cloned());
    }
}

impl Block {
    /// The label at `index`, or `""`.
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", SmolStr::as_str)
    }
}

impl Expr {
    pub fn literal(value: Value, span: Span) -> Expr {
        Expr {
            kind: ExprKind::Literal(value),
            span,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::Literal(value) = &self.kind {
            value.as_str()
        } else {
            None
        }
    }

    /// The items of a tuple written in place.
    pub(crate) fn items(&self) -> &[Expr] {
        if let ExprKind::Tuple(items) = &self.kind {
            items
        } else {
            &[]
        }
    }

    /// The pairs of an object written in place.
    pub fn pairs(&self) -> &[(Expr, Expr)] {
        if let ExprKind::Object(pairs) = &self.kind {
            pairs
        } else {
            &[]
        }
    }

    /// A name such as `aws.west`, quoted or not.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Variable(name) => Some(name.to_string()),
            ExprKind::Traversal(start, steps) => {
                let mut name = start.dotted_name()?;
                for (step, _) in steps {
                    let Step::Attribute(part) = step else { break };
                    name.extend([".", part]);
                }
                Some(name)
            }
            _ => self.as_str().map(str::to_owned),
        }
    }
}
