//! Tokens to values, by the grammar of `parserc.go` in go-yaml. The builder's limit on nesting
//! bounds the recursion.

use super::builder::{Builder, Collection, Properties};
use super::fault::{Result, syntax};
use super::scanner::Scanner;
use super::token::{Kind, tag_handle};
use crate::Form;

pub(super) struct Parser<'a, 'b, 'c> {
    pub(super) scanner: &'c mut Scanner<'a>,
    pub(super) builder: &'c mut Builder<'b>,
    /// A directive came before, so a tag's handle may have been declared.
    pub(super) has_directives: bool,
}

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Block,
    /// Here a list's dashes may stand in the column of the mapping's keys.
    BlockMapping,
    Brackets,
}

impl Parser<'_, '_, '_> {
    fn next_kind(&mut self) -> Result<Kind> {
        Ok(self.scanner.peek()?.kind)
    }

    fn next_start(&mut self) -> Result<usize> {
        Ok(self.scanner.peek()?.range.start)
    }

    pub(super) fn value(&mut self, place: Place) -> Result<()> {
        if self.next_kind()? == Kind::Alias {
            let alias = self.scanner.take()?;
            return self.builder.alias(&alias.text, alias.range);
        }
        let (properties, properties_end) = self.properties()?;
        let start = self.next_start()?;
        match self.next_kind()? {
            Kind::Scalar(form) => {
                let scalar = self.scanner.take()?;
                self.builder
                    .scalar(&scalar.text, form, properties, scalar.range)
            }
            Kind::BlockMapping if place != Place::Brackets => self.block_mapping(properties),
            Kind::BlockSequence if place != Place::Brackets => {
                self.scanner.take()?;
                self.block_sequence(properties, start)?;
                self.block_end("this line is not indented like the items of the list above it, or lacks its `-`")
            }
            Kind::Dash if place == Place::BlockMapping => self.block_sequence(properties, start),
            Kind::OpenBracket => self.brackets(Collection::Sequence, properties),
            Kind::OpenBrace => self.brackets(Collection::Mapping, properties),
            _ => match properties_end {
                Some(end) => self.builder.scalar("", Form::Plain, properties, end..end),
                None => Err(syntax(
                    start,
                    "a value is missing here, or starts with a sign that needs quotes",
                )),
            },
        }
    }

    /// The anchor and the tag before a value, and where they end if there are any.
    fn properties(&mut self) -> Result<(Properties, Option<usize>)> {
        let mut properties = Properties::default();
        let mut end = None;
        loop {
            let slot = match self.next_kind()? {
                Kind::Anchor if properties.anchor.is_none() => &mut properties.anchor,
                Kind::Tag if properties.tag.is_none() => &mut properties.tag,
                _ => return Ok((properties, end)),
            };
            let token = self.scanner.take()?;
            if !self.has_directives && tag_handle(&token.text).is_some() {
                return Err(syntax(
                    token.range.start,
                    "a value that starts with `!` needs quotes",
                ));
            }
            end = Some(token.range.end);
            *slot = Some(token.text.into());
        }
    }

    /// A value, or a null at `offset` if what follows is one of `ends`.
    fn value_unless(&mut self, ends: &[Kind], offset: usize, place: Place) -> Result<()> {
        if ends.contains(&self.next_kind()?) {
            self.builder.null(offset)
        } else {
            self.value(place)
        }
    }

    /// A key, unless it is left out, and then its value. The `Kind::Key` before it is next.
    fn pair(&mut self, ends: &[Kind], place: Place) -> Result<()> {
        let key = self.scanner.take()?;
        self.value_unless(ends, key.range.end, place)?;
        let offset = self.next_start()?;
        if self.next_kind()? != Kind::Colon {
            return self.builder.null(offset);
        }
        self.scanner.take()?;
        self.value_unless(ends, offset, place)
    }

    fn block_mapping(&mut self, properties: Properties) -> Result<()> {
        let start = self.scanner.take()?.range.start;
        self.builder
            .open(Collection::Mapping, Form::Block, properties, start)?;
        while self.next_kind()? == Kind::Key {
            self.pair(
                &[Kind::Key, Kind::Colon, Kind::BlockEnd],
                Place::BlockMapping,
            )?;
        }
        self.builder.close(None)?;
        self.block_end("a key was expected here: check the indentation, and that a value with quotes or brackets ends where they do")
    }

    fn block_sequence(&mut self, properties: Properties, start: usize) -> Result<()> {
        self.builder
            .open(Collection::Sequence, Form::Block, properties, start)?;
        while self.next_kind()? == Kind::Dash {
            let end = self.scanner.take()?.range.end;
            let ends = [Kind::Dash, Kind::Key, Kind::Colon, Kind::BlockEnd];
            self.value_unless(&ends, end, Place::Block)?;
        }
        self.builder.close(None)
    }

    fn block_end(&mut self, complaint: &'static str) -> Result<()> {
        let token = self.scanner.take()?;
        match token.kind {
            Kind::BlockEnd => Ok(()),
            _ => Err(syntax(token.range.start, complaint)),
        }
    }

    fn brackets(&mut self, collection: Collection, properties: Properties) -> Result<()> {
        let (closer, sign) = match collection {
            Collection::Sequence => (Kind::CloseBracket, ']'),
            Collection::Mapping => (Kind::CloseBrace, '}'),
        };
        let start = self.scanner.take()?.range.start;
        self.builder
            .open(collection, Form::Flow, properties, start)?;
        let mut needs_comma = false;
        loop {
            match self.next_kind()? {
                kind if kind == closer => {
                    let end = self.scanner.take()?.range.end;
                    return self.builder.close(Some(end));
                }
                Kind::End | Kind::DocumentStart | Kind::DocumentEnd => {
                    return Err(syntax(
                        start,
                        format!("this bracket has no closing `{sign}`"),
                    ));
                }
                Kind::Comma if needs_comma => drop(self.scanner.take()?),
                _ if needs_comma => {
                    let message = format!(
                        "a `,` or `{sign}` is missing before this, or a value with brackets in it needs quotes"
                    );
                    return Err(syntax(self.next_start()?, message));
                }
                _ => self.bracketed_entry(collection, closer)?,
            }
            needs_comma = !needs_comma;
        }
    }

    fn bracketed_entry(&mut self, collection: Collection, closer: Kind) -> Result<()> {
        let ends = [Kind::Colon, Kind::Comma, closer];
        let start = self.next_start()?;
        match (collection, self.next_kind()? == Kind::Key) {
            (Collection::Mapping, true) => self.pair(&ends, Place::Brackets),
            (Collection::Mapping, false) => {
                self.value(Place::Brackets)?;
                let offset = self.next_start()?;
                self.builder.null(offset)
            }
            // `[a: b]` is short for `[{a: b}]`.
            (Collection::Sequence, true) => {
                self.builder.open(
                    Collection::Mapping,
                    Form::Flow,
                    Properties::default(),
                    start,
                )?;
                self.pair(&ends, Place::Brackets)?;
                self.builder.close(None)
            }
            (Collection::Sequence, false) => self.value(Place::Brackets),
        }
    }
}
