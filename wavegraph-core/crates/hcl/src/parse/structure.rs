//! Bodies, attributes and blocks. Follows `hclsyntax/parser.go` of hashicorp/hcl.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::cursor::{LineBreaks, Parsed, Parser};
use crate::syntax::{Attribute, Block, Body};

impl Parser<'_> {
    pub(super) fn file(mut self) -> Parsed<Body> {
        let body = self.body()?;
        if !self.peek().is_empty() {
            return Err(self.expected("an argument or a block"));
        }
        Ok(body)
    }

    /// Attributes and blocks, up to whatever starts neither.
    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body::default();
        let mut names = FxHashSet::default();
        loop {
            while self.take("\n") {}
            let start = self.next_start();
            let Some(name) = self.take_name() else {
                return Ok(body);
            };
            if !self.take("=") {
                body.blocks.push(self.block(name, start)?);
            } else if names.insert(name) {
                body.attributes.push(self.attribute(name, start)?);
            } else {
                return Err(self.invalid(&format!("`{name}` is set twice"), start));
            }
            if !self.take("\n") && !self.peek().is_empty() {
                return Err(self.expected("the end of the line"));
            }
        }
    }

    /// After its `=`.
    fn attribute(&mut self, name: &str, start: usize) -> Parsed<Attribute> {
        let value = self.expression()?;
        Ok(Attribute {
            name: name.into(),
            value,
            span: self.span_from(start),
        })
    }

    /// After its keyword.
    fn block(&mut self, keyword: &str, start: usize) -> Parsed<Block> {
        let labels = self.labels()?;
        let header = self.span_from(start);
        if !self.take("{") {
            return Err(self.expected(if labels.is_empty() {
                "`=` or `{`"
            } else {
                "`{`"
            }));
        }
        let outer = self.enter(LineBreaks::Separate)?;
        let body = self.block_body()?;
        if self.peek().is_empty() {
            return Err(self.invalid("this block has no closing `}`", start));
        }
        self.expect("}")?;
        self.leave(outer);
        Ok(Block {
            keyword: keyword.into(),
            labels,
            body,
            span: self.span_from(start),
            header,
        })
    }

    fn labels(&mut self) -> Parsed<Vec<SmolStr>> {
        let mut labels = Vec::new();
        loop {
            if self.peek().starts_with('"') {
                labels.push(self.quoted_label()?.into());
            } else if let Some(name) = self.take_name() {
                labels.push(name.into());
            } else {
                return Ok(labels);
            }
        }
    }

    /// A body that starts on the line of its `{` has one attribute, and ends on that line too.
    fn block_body(&mut self) -> Parsed<Body> {
        let start = self.next_start();
        let Some(name) = self.take_name() else {
            return self.body();
        };
        self.expect("=")?;
        Ok(Body {
            attributes: vec![self.attribute(name, start)?],
            blocks: Vec::new(),
        })
    }
}
