//! The parser's place in the text, and the words and symbols there.
//!
//! Follows `hclsyntax/scan_tokens.rl` and `hclsyntax/peeker.go` of hashicorp/hcl.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{FileId, Span};

use crate::{Value, limits};

pub(super) type Parsed<T> = Result<T, Problem>;

static UNICODE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\p{ID_Start}_][\p{ID_Continue}-]*").expect("the pattern is valid")
});

#[derive(Clone, Copy)]
pub(super) enum Place {
    File(FileId),
    /// The text is in no file, so everything in it gets this span.
    Computed(Span),
}

/// What a line break is between two brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineBreaks {
    Separate,
    AreSpace,
}

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    place: Place,
    /// The unknown values that placeholders in the text stand for.
    pub(super) holes: &'a [Value],
    /// Each U+FFFD in the text stands for bytes that are not UTF-8.
    pub(super) is_damaged: bool,
    /// Where the unread text starts.
    pub(super) at: usize,
    /// Where the last word or symbol ended.
    pub(super) end: usize,
    line_breaks: LineBreaks,
    pub(super) depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, place: Place) -> Parser<'a> {
        Parser {
            text,
            place,
            holes: &[],
            is_damaged: false,
            at: 0,
            end: 0,
            line_breaks: LineBreaks::Separate,
            depth: 0,
        }
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        match self.place {
            Place::File(file) => Span::new(file, range),
            Place::Computed(span) => span,
        }
    }

    /// From `start` to the end of the last word or symbol.
    pub(super) fn span_from(&self, start: usize) -> Span {
        self.span(start..self.end)
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.at += length;
        self.end = self.at;
    }

    /// Passes spaces and comments, and returns the text after them.
    pub(super) fn peek(&mut self) -> &'a str {
        let joins_lines = self.line_breaks == LineBreaks::AreSpace;
        loop {
            let rest = self.rest();
            self.at += match rest.as_bytes() {
                [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => 1,
                [b'\n', ..] if joins_lines => 1,
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => length + 4,
                    None => return rest,
                },
                _ => return rest,
            };
        }
    }

    /// Where the next word or symbol starts.
    pub(super) fn next_start(&mut self) -> usize {
        self.peek();
        self.at
    }

    /// Takes `symbol` if it comes next.
    pub(super) fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.peek().starts_with(symbol);
        if is_next {
            self.advance(symbol.len());
        }
        is_next
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.take(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    pub(super) fn take_name(&mut self) -> Option<&'a str> {
        let name = leading_name(self.peek())?;
        self.advance(name.len());
        Some(name)
    }

    pub(super) fn name(&mut self) -> Parsed<&'a str> {
        self.take_name().ok_or_else(|| self.expected("a name"))
    }

    pub(super) fn take_keyword(&mut self, keyword: &str) -> bool {
        leading_name(self.peek()) == Some(keyword) && self.take(keyword)
    }

    /// Goes one level deeper, and returns what `leave` must restore.
    pub(super) fn enter(&mut self, line_breaks: LineBreaks) -> Parsed<LineBreaks> {
        self.descend()?;
        Ok(self.set_line_breaks(line_breaks))
    }

    pub(super) fn leave(&mut self, outer: LineBreaks) {
        self.depth -= 1;
        self.line_breaks = outer;
    }

    pub(super) fn set_line_breaks(&mut self, line_breaks: LineBreaks) -> LineBreaks {
        std::mem::replace(&mut self.line_breaks, line_breaks)
    }

    /// Counts a level of nesting, which whatever walks the tree pays for with stack.
    pub(super) fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::SYNTAX_DEPTH {
            return Err(too_deep(self.rest_of_line(self.at)));
        }
        Ok(())
    }

    /// The refusal of what comes next.
    pub(super) fn expected(&self, wanted: &str) -> Problem {
        let found = match self.rest().chars().next() {
            None => "the end of the file".to_owned(),
            Some('\n') => "the end of the line".to_owned(),
            Some(letter) if letter.is_ascii_punctuation() => format!("`{letter}`"),
            Some(letter) if letter.is_ascii_alphanumeric() => "more text".to_owned(),
            Some(letter) => format!("the character U+{:04X}", u32::from(letter)),
        };
        self.invalid(&format!("expected {wanted}, but found {found}"), self.at)
    }

    pub(super) fn invalid(&self, reason: &str, at: usize) -> Problem {
        Problem::refused(format!("invalid HCL: {reason}"), self.rest_of_line(at))
    }

    fn rest_of_line(&self, at: usize) -> Span {
        let length = self.text[at..].lines().next().map_or(0, str::len);
        self.span(at..at + length)
    }
}

pub(super) fn too_deep(span: Span) -> Problem {
    let message = format!(
        "brackets and blocks nest more than {} deep, the limit",
        limits::SYNTAX_DEPTH
    );
    Problem::unread(message, span)
}

/// The identifier that `text` starts with.
pub(super) fn leading_name(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    if bytes.first()?.is_ascii_digit() || bytes[0] == b'-' {
        return None;
    }
    let mut length = 0;
    while let Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-') = bytes.get(length) {
        length += 1;
    }
    if bytes.get(length).is_some_and(|byte| !byte.is_ascii()) {
        return UNICODE_NAME.find(text).map(|found| found.as_str());
    }
    (length > 0).then(|| &text[..length])
}

/// Whether all of `text` is an identifier.
pub(crate) fn is_name(text: &str) -> bool {
    leading_name(text) == Some(text)
}
