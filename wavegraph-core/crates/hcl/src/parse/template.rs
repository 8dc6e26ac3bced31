//! Templates, with `~` and `<<-` applied as HCL applies them: line by line, and in that order.
//!
//! The parser's own dedenting can cut into the text, so lines come from the source.
//!
//! Follows `hclsyntax/parser_template.go` of hashicorp/hcl.

use hcl_edit::Span as _;
use hcl_edit::template::{Directive, Element, Strip};
use smol_str::SmolStr;
use wavegraph_source::Span;

use super::lower::Lowering;
use crate::nodes;
use crate::syntax::{Expr, ExprKind, Loop, Part};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Quoted,
    Lines,
    Indented,
}

enum Token {
    Text(String),
    Interpolation(Expr),
    If(Expr),
    For(Loop),
    /// The end of a loop's body, or of either branch of a condition.
    End,
}

#[derive(Default)]
struct Tokens {
    list: Vec<Token>,
    strips_next: bool,
}

impl Tokens {
    fn text(&mut self, text: &str) {
        let text = if std::mem::take(&mut self.strips_next) {
            text.trim_start()
        } else {
            text
        };
        self.list.push(Token::Text(text.to_owned()));
    }

    fn marker(&mut self, token: Token, strip: Strip) {
        if strip.strip_start()
            && let Some(Token::Text(before)) = self.list.last_mut()
        {
            before.truncate(before.trim_end().len());
        }
        self.strips_next = strip.strip_end();
        self.list.push(token);
    }
}

impl Lowering<'_> {
    pub(super) fn template(
        &self,
        template: &hcl_edit::template::Template,
        style: Style,
        span: Span,
    ) -> Expr {
        let mut tokens = Tokens::default();
        self.flatten(template, style, &mut tokens);
        if style == Style::Indented {
            dedent(&mut tokens.list);
        }
        let mut parts = nest(&mut tokens.list.into_iter());
        match (parts.pop(), parts.is_empty()) {
            (Some(Part::Text(text)), true) => {
                Expr::literal(nodes::fill_holes(&text, span, self.holes), span)
            }
            // A lone interpolation is its value, of any type.
            (Some(Part::Interpolation(inner)), true) => Expr {
                kind: ExprKind::Traversal(inner.into(), Vec::new()),
                span,
            },
            (last, _) => {
                let filled = parts.into_iter().chain(last).map(|part| match part {
                    Part::Text(text) if text.contains(nodes::HOLE) => Part::Interpolation(
                        Expr::literal(nodes::fill_holes(&text, span, self.holes), span),
                    ),
                    other => other,
                });
                Expr {
                    kind: ExprKind::Template(filled.collect()),
                    span,
                }
            }
        }
    }

    fn flatten(&self, template: &hcl_edit::template::Template, style: Style, tokens: &mut Tokens) {
        for element in template {
            match element {
                Element::Literal(text) if style == Style::Quoted => tokens.text(text),
                Element::Literal(text) => {
                    let written = self
                        .source(text.span())
                        .replace("$${", "${")
                        .replace("%%{", "%{");
                    written
                        .split_inclusive('\n')
                        .for_each(|line| tokens.text(line));
                }
                Element::Interpolation(inner) => {
                    tokens.marker(Token::Interpolation(self.expr(&inner.expr)), inner.strip);
                }
                Element::Directive(directive) => self.flatten_directive(directive, style, tokens),
            }
        }
    }

    fn flatten_directive(&self, directive: &Directive, style: Style, tokens: &mut Tokens) {
        match directive {
            Directive::If(choice) => {
                tokens.marker(
                    Token::If(self.expr(&choice.if_expr.cond_expr)),
                    choice.if_expr.strip,
                );
                self.flatten(&choice.if_expr.template, style, tokens);
                if let Some(otherwise) = &choice.else_expr {
                    tokens.marker(Token::End, otherwise.strip);
                    self.flatten(&otherwise.template, style, tokens);
                }
                tokens.marker(Token::End, choice.endif_expr.strip);
                // `nest` expects two branches, so a missing `else` becomes an empty one.
                if choice.else_expr.is_none() {
                    tokens.list.push(Token::End);
                }
            }
            Directive::For(repeat) => {
                let head = &repeat.for_expr;
                let over = Loop {
                    key: head
                        .key_var
                        .as_ref()
                        .map(|name| SmolStr::new(name.as_str())),
                    value: head.value_var.as_str().into(),
                    collection: self.expr(&head.collection_expr),
                };
                tokens.marker(Token::For(over), head.strip);
                self.flatten(&head.template, style, tokens);
                tokens.marker(Token::End, repeat.endfor_expr.strip);
            }
        }
    }
}

/// Removes the indentation that all lines but the blank ones share. A line that starts with `${` or
/// `%{` has none, and then nothing is removed.
fn dedent(tokens: &mut [Token]) {
    let mut lines = Vec::new();
    let mut starts_line = true;
    for token in tokens {
        let ends_line = matches!(token, Token::Text(text) if text.ends_with('\n'));
        match token {
            _ if !starts_line => {}
            Token::Text(text) if ends_line && text.trim().is_empty() => {}
            Token::Text(text) => lines.push(text),
            _ => return,
        }
        starts_line = ends_line;
    }
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = lines.iter().map(|line| indent(line)).min().unwrap_or(0);
    for line in lines {
        line.drain(..least);
    }
}

/// The parts up to the next `End`.
fn nest(tokens: &mut impl Iterator<Item = Token>) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(token) = tokens.next() {
        match (token, parts.last_mut()) {
            (Token::Text(more), Some(Part::Text(text))) => text.push_str(&more),
            (Token::Text(text), _) => parts.push(Part::Text(text)),
            (Token::Interpolation(value), _) => parts.push(Part::Interpolation(value)),
            (Token::If(condition), _) => {
                parts.push(Part::If(condition, nest(tokens), nest(tokens)))
            }
            (Token::For(over), _) => parts.push(Part::For(over, nest(tokens))),
            (Token::End, _) => break,
        }
    }
    parts
}
