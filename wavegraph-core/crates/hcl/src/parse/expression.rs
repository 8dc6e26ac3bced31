//! Expressions. Follows `hclsyntax/parser.go` of hashicorp/hcl.
//!
//! Chains of operators and of conditions stay flat, so their length costs no stack.

use smol_str::SmolStr;

use super::cursor::{LineBreaks, Parsed, Parser, leading_name};
use crate::syntax::{BinaryOperator, Comprehension, Expr, ExprKind, Loop, Step, UnaryOperator};
use crate::{Value, nodes};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.next_start();
        let first = self.operations()?;
        if self.peek().starts_with('?') {
            self.conditional(first, start)
        } else {
            Ok(first)
        }
    }

    fn made(&self, kind: ExprKind, start: usize) -> Expr {
        Expr {
            kind,
            span: self.span_from(start),
        }
    }

    fn conditional(&mut self, condition: Expr, start: usize) -> Parsed<Expr> {
        let mut parts = vec![condition];
        self.descend()?;
        while self.take("?") {
            parts.push(self.expression()?);
            self.expect(":")?;
            parts.push(self.operations()?);
        }
        self.depth -= 1;
        Ok(self.made(ExprKind::Conditional(parts.into()), start))
    }

    fn operations(&mut self) -> Parsed<Expr> {
        let start = self.next_start();
        let first = self.operand()?;
        match self.take_operator() {
            Some(operator) => self.chain(first, operator, start),
            None => Ok(first),
        }
    }

    fn chain(&mut self, first: Expr, operator: BinaryOperator, start: usize) -> Parsed<Expr> {
        let mut operators = vec![operator];
        let mut operands = vec![first, self.operand()?];
        while let Some(operator) = self.take_operator() {
            operators.push(operator);
            operands.push(self.operand()?);
        }
        Ok(self.made(ExprKind::Binary(operators.into(), operands.into()), start))
    }

    fn take_operator(&mut self) -> Option<BinaryOperator> {
        let (operator, length) = match self.peek().as_bytes() {
            [b'|', b'|', ..] => (BinaryOperator::Or, 2),
            [b'&', b'&', ..] => (BinaryOperator::And, 2),
            [b'=', b'=', ..] => (BinaryOperator::Eq, 2),
            [b'!', b'=', ..] => (BinaryOperator::NotEq, 2),
            [b'<', b'=', ..] => (BinaryOperator::LessEq, 2),
            [b'>', b'=', ..] => (BinaryOperator::GreaterEq, 2),
            [b'<', ..] => (BinaryOperator::Less, 1),
            [b'>', ..] => (BinaryOperator::Greater, 1),
            [b'+', ..] => (BinaryOperator::Plus, 1),
            [b'-', ..] => (BinaryOperator::Minus, 1),
            [b'*', ..] => (BinaryOperator::Mul, 1),
            [b'/', ..] => (BinaryOperator::Div, 1),
            [b'%', ..] => (BinaryOperator::Mod, 1),
            _ => return None,
        };
        self.advance(length);
        Some(operator)
    }

    /// A term and the steps after it.
    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.next_start();
        let kind = self.term()?;
        self.traversal(self.made(kind, start), start)
    }

    fn term(&mut self) -> Parsed<ExprKind> {
        match self.peek().as_bytes() {
            [b'"', ..] => self.quoted(),
            [b'<', b'<', ..] => self.heredoc(),
            [b'0'..=b'9', ..] => self.number(),
            [b'(', ..] => self.bracketed(")", Self::parenthesized),
            [b'[', ..] => self.bracketed("]", Self::tuple),
            [b'{', ..] => self.bracketed("}", Self::object),
            [b'-', ..] => self.unary(UnaryOperator::Neg),
            [b'!', ..] => self.unary(UnaryOperator::Not),
            _ => self.named(),
        }
    }

    /// What `inside` reads between the bracket that comes next and `close`.
    fn bracketed<T>(&mut self, close: &str, inside: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.advance(1);
        let outer = self.enter(LineBreaks::AreSpace)?;
        let read = inside(self)?;
        self.expect(close)?;
        self.leave(outer);
        Ok(read)
    }

    fn parenthesized(&mut self) -> Parsed<ExprKind> {
        let inner = self.expression()?;
        Ok(match inner.kind {
            // A reference keeps its own span, which an edit may replace.
            ExprKind::Traversal(..) => ExprKind::Traversal(inner.into(), Vec::new()),
            kind => kind,
        })
    }

    fn unary(&mut self, operator: UnaryOperator) -> Parsed<ExprKind> {
        self.advance(1);
        self.descend()?;
        let operand = self.operand()?;
        self.depth -= 1;
        Ok(match (operator, &operand.kind) {
            (UnaryOperator::Neg, ExprKind::Literal(Value::Number(number))) => {
                ExprKind::Literal(Value::Number(0.0 - number))
            }
            _ => ExprKind::Unary(operator, operand.into()),
        })
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        let written = leading_number(self.rest());
        let Ok(number) = written.parse() else {
            return Err(self.invalid("this is no number, so it needs quotes", self.at));
        };
        self.advance(written.len());
        Ok(ExprKind::Literal(Value::Number(number)))
    }

    /// A constant, a variable or a call.
    fn named(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        let Some(name) = self.take_name() else {
            return Err(self.expected("a value"));
        };
        if self.peek().starts_with('(') || self.peek().starts_with("::") {
            return self.call(name);
        }
        Ok(ExprKind::Literal(match name {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "null" => Value::Null,
            _ if name.starts_with(nodes::HOLE) => {
                nodes::fill_holes(name, self.span_from(start), self.holes)
            }
            _ => return Ok(ExprKind::Variable(name.into())),
        }))
    }

    fn call(&mut self, first_name: &str) -> Parsed<ExprKind> {
        let mut names = vec![first_name];
        while self.take("::") {
            names.push(self.name()?);
        }
        self.expect("(")?;
        let outer = self.enter(LineBreaks::AreSpace)?;
        let arguments = self.items(')')?;
        let spreads_last = self.take("...");
        self.expect(")")?;
        self.leave(outer);
        Ok(ExprKind::Call {
            name: names.join("::").into(),
            arguments,
            spreads_last,
        })
    }

    /// Expressions with commas between them, and perhaps after the last.
    fn items(&mut self, close: char) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.peek().starts_with(close) {
            items.push(self.expression()?);
            if !self.take(",") {
                break;
            }
        }
        Ok(items)
    }

    fn tuple(&mut self) -> Parsed<ExprKind> {
        if self.take_keyword("for") {
            self.comprehension(false)
        } else {
            self.items(']').map(ExprKind::Tuple)
        }
    }

    fn object(&mut self) -> Parsed<ExprKind> {
        if self.take_keyword("for") {
            return self.comprehension(true);
        }
        self.set_line_breaks(LineBreaks::Separate);
        let mut pairs = Vec::new();
        loop {
            while self.take("\n") {}
            if self.peek().starts_with('}') {
                break;
            }
            pairs.push((self.key()?, self.expression()?));
            if !self.take(",") && !self.take("\n") {
                break;
            }
        }
        pairs.shrink_to_fit();
        Ok(ExprKind::Object(pairs))
    }

    /// A key and the `=` or `:` after it. A bare name stands for itself.
    fn key(&mut self) -> Parsed<Expr> {
        let start = self.next_start();
        let mut key = self.expression()?;
        if let Some(name) = leading_name(&self.text[start..])
            && start + name.len() == self.end
        {
            key.kind = ExprKind::Literal(nodes::fill_holes(name, key.span, self.holes));
        }
        if !self.take(":") {
            self.expect("=")?;
        }
        Ok(key)
    }

    /// After its `for`.
    fn comprehension(&mut self, makes_object: bool) -> Parsed<ExprKind> {
        let over = self.loop_head()?;
        self.expect(":")?;
        let mut key = None;
        if makes_object {
            key = Some(self.expression()?);
            self.expect("=>")?;
        }
        let value = self.expression()?;
        let groups = makes_object && self.take("...");
        let mut condition = None;
        if self.take_keyword("if") {
            condition = Some(self.expression()?);
        }
        Ok(ExprKind::For(Box::new(Comprehension {
            over,
            key,
            value,
            condition,
            groups,
        })))
    }

    /// `KEY, VALUE in COLLECTION`.
    pub(super) fn loop_head(&mut self) -> Parsed<Loop> {
        let mut key = None;
        let mut value = SmolStr::new(self.name()?);
        if self.take(",") {
            key = Some(std::mem::replace(&mut value, self.name()?.into()));
        }
        if !self.take_keyword("in") {
            return Err(self.expected("`in`"));
        }
        Ok(Loop {
            key,
            value,
            collection: self.expression()?,
        })
    }

    fn traversal(&mut self, term: Expr, start: usize) -> Parsed<Expr> {
        let mut steps = Vec::new();
        let depth = self.depth;
        loop {
            let step = match self.peek().as_bytes() {
                [b'.', b'.', b'.', ..] => break,
                [b'.', ..] => self.dotted_step()?,
                [b'[', ..] => self.bracketed("]", Self::index)?,
                _ => break,
            };
            if matches!(step, Step::Splat) {
                // The steps after it are evaluated inside it.
                self.descend()?;
            }
            steps.push((step, self.span_from(start).end));
        }
        self.depth = depth;
        if steps.is_empty() {
            return Ok(term);
        }
        steps.shrink_to_fit();
        Ok(self.made(ExprKind::Traversal(term.into(), steps), start))
    }

    fn dotted_step(&mut self) -> Parsed<Step> {
        self.advance(1);
        if self.take("*") {
            return Ok(Step::AttributeSplat);
        }
        let start = self.next_start();
        if !self
            .rest()
            .starts_with(|first: char| first.is_ascii_digit())
        {
            return Ok(Step::Attribute(self.name()?.into()));
        }
        if leading_number(self.rest()).contains('.') {
            return Err(self.invalid("indexes that follow each other need brackets", start));
        }
        let index = self.number()?;
        Ok(Step::Index(self.made(index, start)))
    }

    fn index(&mut self) -> Parsed<Step> {
        if self.take("*") {
            Ok(Step::Splat)
        } else {
            self.expression().map(Step::Index)
        }
    }
}

/// The digits, dots and exponents that `text` starts with, without any dots at their end.
fn leading_number(text: &str) -> &str {
    let mut length = 0;
    loop {
        length += match text.as_bytes()[length..] {
            [b'0'..=b'9' | b'.', ..] => 1,
            [b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return text[..length].trim_end_matches('.'),
        };
    }
}
