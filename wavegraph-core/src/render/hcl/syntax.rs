//! The syntax tree. It is ours so that native HCL, JSON and generated text all become one thing.

use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use smol_str::SmolStr;

use super::Value;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: SmolStr,
    pub(crate) value: Expr,
    /// From the name to the end of the value.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) keyword: SmolStr,
    pub(crate) labels: Vec<SmolStr>,
    pub(crate) body: Body,
    /// From the keyword to the closing brace.
    pub(crate) span: Span,
    /// The keyword and the labels.
    pub(crate) header: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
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
    Binary(BinaryOperator, Box<[Expr; 2]>),
    /// The condition, then its two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<Comprehension>),
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Attribute(SmolStr),
    Index(Expr),
    /// `[*]`, which takes every later step with it.
    Splat,
    /// `.*`, which takes only attributes with it.
    AttributeSplat,
}

/// `for KEY, VALUE in COLLECTION`.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) key: Option<SmolStr>,
    pub(crate) value: SmolStr,
    pub(crate) collection: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub(crate) over: Loop,
    pub(crate) key: Option<Expr>,
    pub(crate) value: Expr,
    pub(crate) condition: Option<Expr>,
    /// `...`: values with equal keys are gathered in a list.
    pub(crate) groups: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(String),
    Interpolation(Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Body {
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    pub(crate) fn expr(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// An attribute that is a plain string.
    pub(crate) fn literal(&self, name: &str) -> Option<&str> {
        self.expr(name)?.as_str()
    }

    pub(crate) fn blocks_named<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks
            .iter()
            .filter(move |block| block.keyword == keyword)
    }

    /// Lays an override on top: its attributes and nested blocks replace those of the same name.
    pub(crate) fn override_with(&mut self, over: &Body) {
        let replaced =
            |name: &str| over.attribute(name).is_some() || over.blocks_named(name).next().is_some();
        self.attributes
            .retain(|attribute| !replaced(&attribute.name));
        self.blocks.retain(|block| !replaced(&block.keyword));
        self.attributes.extend(over.attributes.iter().cloned());
        self.blocks.extend(over.blocks.iter().cloned());
    }
}

impl Block {
    /// The label at `index`, or `""`.
    pub(crate) fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", SmolStr::as_str)
    }
}

impl Expr {
    pub(crate) fn literal(value: Value, span: Span) -> Expr {
        Expr {
            kind: ExprKind::Literal(value),
            span,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let ExprKind::Literal(value) = &self.kind {
            value.as_str()
        } else {
            None
        }
    }

    /// The pairs of an object written in place.
    pub(crate) fn pairs(&self) -> &[(Expr, Expr)] {
        if let ExprKind::Object(pairs) = &self.kind {
            pairs
        } else {
            &[]
        }
    }

    /// A name such as `aws.west`, quoted or not.
    pub(crate) fn dotted_name(&self) -> Option<String> {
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
