//! A whole text to documents. The engines cut it at each `---`, and give go-yaml one part at a time.

use std::ops::Range;

use super::builder::{Builder, Locate};
use super::dialects::{Oddity, Reader};
use super::fault::{Result, check_characters, syntax};
use super::parser::{Parser, Place};
use super::scanner::Scanner;
use super::token::Kind;
use super::{Parsed, YamlErrorKind, json};

/// Where a text comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    File,
    /// A file whose invalid bytes were replaced.
    DamagedFile,
    /// A string, or a template's output. Unknown values may still stand in it as `{{ }}`.
    Text,
}

pub(super) fn read(text: &str, origin: Origin, locate: Locate<'_>) -> Parsed {
    let as_yaml = read_yaml(Builder::new(text, origin, locate));
    if as_yaml.is_whole() || as_yaml.passed_limit() || !json::is_json(text) {
        return as_yaml;
    }
    let mut builder = Builder::new(text, origin, locate);
    if let Some(error) = &as_yaml.error {
        let readers = [Reader::Kustomize, Reader::Values];
        builder.parsed.objections.add(&readers, error);
    }
    drop(as_yaml);
    if let Err(stop) = json::read(text, &mut builder) {
        builder.give_up(*stop);
    }
    builder.parsed
}

fn read_yaml(mut builder: Builder<'_>) -> Parsed {
    let text = builder.text;
    let mut has_directives = false;
    for part in parts(&mut builder) {
        let mut scanner = Scanner::new(text, part.clone());
        let mut parser = Parser {
            scanner: &mut scanner,
            builder: &mut builder,
            has_directives,
        };
        let result = check_characters(text, part.clone()).and_then(|()| parser.documents());
        has_directives = parser.has_directives;
        for (oddity, offset) in scanner.oddities.0 {
            builder.object_at(oddity, offset);
        }
        if let Err(mut stop) = result {
            let is_final = stop.kind == YamlErrorKind::Limit;
            stop.explain(text, part);
            builder.give_up(*stop);
            if is_final {
                break;
            }
        }
    }
    builder.parsed
}

/// The text between the lines that hold `---` and at most a comment. As a file can, each part may
/// start with a byte-order mark, which is left out.
fn parts(builder: &mut Builder<'_>) -> Vec<Range<usize>> {
    let text = builder.text;
    let later = memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1);
    let past_mark = |at: usize| text.len() - text[at..].trim_start_matches('\u{feff}').len();
    let mut parts = Vec::new();
    let mut start = past_mark(0);
    for line in text
        .starts_with("---")
        .then_some(0)
        .into_iter()
        .chain(later)
    {
        let end = text[line..]
            .find('\n')
            .map_or(text.len(), |end| line + end + 1);
        let rest = text[line + 3..end].trim();
        // Where lone carriage returns end the lines, what seems a comment may be the whole file.
        if rest.is_empty() || rest.starts_with('#') && !rest.contains('\r') {
            parts.push(start..line);
            start = past_mark(end);
        } else if line > start {
            builder.object_at(Oddity::TextAfterSeparator, line);
        }
    }
    parts.push(start..text.len());
    parts
}

impl Parser<'_, '_, '_> {
    /// Reads a part. It has more than one document only if text follows a `---` on its line.
    fn documents(&mut self) -> Result<()> {
        loop {
            self.document()?;
            if !self.has_next_document()? {
                return Ok(());
            }
        }
    }

    fn document(&mut self) -> Result<()> {
        let mut directive = None;
        while self.scanner.peek()?.kind == Kind::Directive {
            directive = Some(self.scanner.take()?.range.start);
            self.has_directives = true;
        }
        match (self.scanner.peek()?.kind, directive) {
            (Kind::DocumentStart, _) => drop(self.scanner.take()?),
            (Kind::End, Some(offset)) => self.builder.object_at(Oddity::Directive, offset),
            (_, Some(offset)) => return Err(syntax(offset, "`---` must follow a directive")),
            (_, None) => {}
        }
        self.builder.start_document();
        match self.scanner.peek()?.kind {
            Kind::End | Kind::DocumentStart | Kind::DocumentEnd | Kind::Directive => Ok(()),
            _ => self.value(Place::Block),
        }
    }

    /// The engines ask for one document of each part, so other text after it is lost without a word.
    fn has_next_document(&mut self) -> Result<bool> {
        let mut next = self.scanner.peek()?;
        while matches!(next.kind, Kind::DocumentEnd | Kind::Directive) {
            let passed = self.scanner.take()?;
            self.has_directives |= passed.kind == Kind::Directive;
            next = match self.scanner.peek() {
                Ok(next) => next,
                // go-yaml does not look this far, so it finds no fault.
                Err(stop) => {
                    self.builder.drop_from(stop.offset);
                    return Ok(false);
                }
            };
        }
        let starts_line = self.builder.text[..next.range.start].ends_with('\n');
        match next.kind {
            Kind::DocumentStart if starts_line => return Ok(true),
            Kind::End => {}
            _ => self.builder.drop_from(next.range.start),
        }
        Ok(false)
    }
}
