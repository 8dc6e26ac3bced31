//! Converts the syntax tree of `hcl-edit` into that of `crate::syntax`.

use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ForExpr, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{self, Structure};
use smol_str::SmolStr;
use wavegraph_source::{FileId, Span};

use super::template::Style;
use crate::syntax::{Attribute, Block, Body, Comprehension, Expr, ExprKind, Loop, Step};
use crate::{Value, nodes};

#[derive(Clone, Copy)]
pub(super) enum Place {
    File(FileId),
    /// The text is in no file, so everything in it gets this span.
    Computed(Span),
}

pub(super) struct Lowering<'a> {
    pub(super) text: &'a str,
    pub(super) place: Place,
    /// The unknown values that placeholders in the text stand for.
    pub(super) holes: &'a [Value],
}

impl Lowering<'_> {
    pub(super) fn span(&self, range: Option<Range<usize>>) -> Span {
        match self.place {
            Place::File(file) => range.map_or(Span::NONE, |range| Span::new(file, range)),
            Place::Computed(span) => span,
        }
    }

    pub(super) fn source(&self, range: Option<Range<usize>>) -> &str {
        range
            .and_then(|range| self.text.get(range))
            .unwrap_or_default()
    }

    pub(super) fn body(&self, body: &structure::Body) -> Body {
        let mut lowered = Body::default();
        for structure in body {
            match structure {
                Structure::Attribute(attribute) => {
                    let value = self.expr(&attribute.value);
                    let span = Span {
                        end: value.span.end,
                        ..self.span(attribute.key.span())
                    };
                    lowered.attributes.push(Attribute {
                        name: attribute.key.as_str().into(),
                        value,
                        span,
                    });
                }
                Structure::Block(block) => lowered.blocks.push(self.block(block)),
            }
        }
        lowered
    }

    fn block(&self, block: &structure::Block) -> Block {
        let keyword = self.span(block.ident.span());
        let last = block
            .labels
            .last()
            .map_or(keyword, |label| self.span(label.span()).or(keyword));
        Block {
            keyword: block.ident.as_str().into(),
            labels: block
                .labels
                .iter()
                .map(|label| label.as_str().into())
                .collect(),
            body: self.body(&block.body),
            span: self.span(block.span()),
            header: Span {
                end: last.end,
                ..keyword
            },
        }
    }

    pub(super) fn expr(&self, expression: &Expression) -> Expr {
        let span = self.span(expression.span());
        let kind = match expression {
            Expression::Null(_) => ExprKind::Literal(Value::Null),
            Expression::Bool(flag) => ExprKind::Literal(Value::Bool(*flag.value())),
            Expression::Number(number) => {
                ExprKind::Literal(Value::Number(number.value().as_f64().unwrap_or_default()))
            }
            Expression::String(text) => {
                ExprKind::Literal(nodes::fill_holes(text, span, self.holes))
            }
            Expression::Array(items) => {
                ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect())
            }
            Expression::Object(pairs) => ExprKind::Object(
                pairs
                    .iter()
                    .map(|(key, value)| (self.key(key), self.expr(value.expr())))
                    .collect(),
            ),
            Expression::StringTemplate(template) => {
                return self.template(template, Style::Quoted, span);
            }
            Expression::HeredocTemplate(heredoc) => {
                let is_indented = self.source(expression.span()).starts_with("<<-");
                let style = if is_indented {
                    Style::Indented
                } else {
                    Style::Lines
                };
                return self.template(&heredoc.template, style, span);
            }
            Expression::Parenthesis(inner) => match self.expr(inner.inner()) {
                // A reference keeps its own span, which an edit may replace.
                inner @ Expr {
                    kind: ExprKind::Traversal(..),
                    ..
                } => ExprKind::Traversal(inner.into(), vec![]),
                inner => inner.kind,
            },
            Expression::Variable(name) if name.starts_with(nodes::HOLE) => {
                ExprKind::Literal(nodes::fill_holes(name, span, self.holes))
            }
            Expression::Variable(name) => ExprKind::Variable(name.as_str().into()),
            Expression::Conditional(choice) => ExprKind::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr]
                    .map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) => return self.traversal(traversal, span),
            Expression::UnaryOp(unary) => {
                ExprKind::Unary(*unary.operator.value(), self.expr(&unary.expr).into())
            }
            Expression::BinaryOp(binary) => ExprKind::Binary(
                *binary.operator.value(),
                Box::new([self.expr(&binary.lhs_expr), self.expr(&binary.rhs_expr)]),
            ),
            Expression::ForExpr(comprehension) => self.comprehension(comprehension),
        };
        Expr { kind, span }
    }

    /// A plain key comes from the real text, since the parser may have seen it disguised.
    fn key(&self, key: &ObjectKey) -> Expr {
        let span = self.span(key.span());
        let written = self.source(key.span()).trim();
        match key {
            ObjectKey::Expression(Expression::String(_)) if !written.contains(['\\', '$', '%']) => {
                Expr::literal(
                    nodes::fill_holes(written.trim_matches('"'), span, self.holes),
                    span,
                )
            }
            ObjectKey::Expression(expression) => self.expr(expression),
            ObjectKey::Ident(_) => Expr::literal(Value::Text(written.into(), span), span),
        }
    }

    fn call(&self, call: &FuncCall) -> ExprKind {
        let parts = call.name.namespace.iter().chain([&call.name.name]);
        ExprKind::Call {
            name: parts
                .map(|part| part.as_str())
                .collect::<Vec<_>>()
                .join("::")
                .into(),
            arguments: call
                .args
                .iter()
                .map(|argument| self.expr(argument))
                .collect(),
            spreads_last: call.args.expand_final(),
        }
    }

    fn traversal(&self, traversal: &Traversal, span: Span) -> Expr {
        let steps = traversal.operators.iter().map(|operator| {
            let span = self.span(operator.span()).or(span);
            let step = match operator.value() {
                TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
                TraversalOperator::Index(index) => Step::Index(self.expr(index)),
                TraversalOperator::LegacyIndex(index) => {
                    Step::Index(Expr::literal(Value::Number(*index.value() as f64), span))
                }
                TraversalOperator::FullSplat(_) => Step::Splat,
                TraversalOperator::AttrSplat(_) => Step::AttributeSplat,
            };
            (step, span.end)
        });
        let steps: Vec<_> = steps.collect();
        let mut start = self.expr(&traversal.expr);
        start.span = start.span.or(span);
        let span = span.or(Span {
            end: steps.last().map_or(start.span.end, |last| last.1),
            ..start.span
        });
        Expr {
            kind: ExprKind::Traversal(start.into(), steps),
            span,
        }
    }

    fn comprehension(&self, written: &ForExpr) -> ExprKind {
        let over = Loop {
            key: written
                .intro
                .key_var
                .as_ref()
                .map(|name| SmolStr::new(name.as_str())),
            value: written.intro.value_var.as_str().into(),
            collection: self.expr(&written.intro.collection_expr),
        };
        ExprKind::For(Box::new(Comprehension {
            over,
            key: written.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&written.value_expr),
            condition: written
                .cond
                .as_ref()
                .map(|condition| self.expr(&condition.expr)),
            groups: written.grouping,
        }))
    }
}
