//! The inside of a word: quotes, escapes and expansions.

use std::ops::Range;

use super::parse::{Parser, children, unparsed};
use super::syntax::{Block, Parameter, Part, PartKind, Word};
use crate::{holes, limits};

/// Longer ones first.
const OPERATORS: [&str; 19] = [
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^",
    ",", ":",
];

pub(crate) fn is_name(text: &str) -> bool {
    name_length(text) == text.len() && text.starts_with(|first: char| !first.is_ascii_digit())
}

fn name_length(text: &str) -> usize {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.bytes().take_while(is_in_name).count()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    None,
    Double,
    Heredoc,
}

fn push_text(word: &mut Word, more: &str, is_quoted: bool) {
    match word.last_mut() {
        Some(Part {
            kind: PartKind::Text(text),
            is_quoted: was_quoted,
        }) if *was_quoted == is_quoted => {
            text.push_str(more);
        }
        _ => word.push(Part {
            kind: PartKind::Text(more.to_owned()),
            is_quoted,
        }),
    }
}

/// `text` with the backslash escapes of `printf` and `$'…'` replaced.
pub(super) fn unescape(text: &str) -> String {
    let pieces = text.split("\\\\");
    let pieces: Vec<_> = pieces
        .map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t"))
        .collect();
    pieces.join("\\")
}

impl Parser<'_> {
    pub(super) fn word(&mut self, mut range: Range<usize>) -> Word {
        self.scan(&mut range, Quoting::None, &[])
    }

    pub(super) fn quoted_word(&mut self, mut range: Range<usize>) -> Word {
        self.scan(&mut range, Quoting::Double, &[])
    }

    pub(super) fn heredoc_word(&mut self, mut range: Range<usize>) -> Word {
        self.scan(&mut range, Quoting::Heredoc, &[])
    }

    pub(super) fn words(&mut self, mut rest: Range<usize>) -> Vec<Word> {
        let mut words = Vec::new();
        while let Some(text) = self.text.get(rest.clone()).filter(|text| !text.is_empty()) {
            if text.starts_with([' ', '\t', '\n']) {
                rest.start += 1;
            } else if text.starts_with("\\\n") {
                rest.start += 2;
            } else if text.starts_with('#') {
                rest.start += text.find('\n').unwrap_or(text.len());
            } else {
                words.push(self.scan(&mut rest, Quoting::None, &[' ', '\t', '\n']));
            }
        }
        words
    }

    fn at(&self, rest: &Range<usize>) -> &str {
        self.text.get(rest.clone()).unwrap_or_default()
    }

    /// Reads up to one of `ends`, and leaves that in `rest`.
    fn scan(&mut self, rest: &mut Range<usize>, quoting: Quoting, ends: &[char]) -> Word {
        let mut word = Word::new();
        if self.depth >= limits::NESTING {
            let reason = format!(
                "it nests more than {} levels deep, the limit",
                limits::NESTING
            );
            let kind = PartKind::Output(unparsed(reason, rest.clone()));
            rest.start = rest.end;
            return vec![Part {
                kind,
                is_quoted: true,
            }];
        }
        self.depth += 1;
        while let Some(next) = self
            .at(rest)
            .chars()
            .next()
            .filter(|next| !ends.contains(next))
        {
            self.scan_part(&mut word, rest, next, quoting);
        }
        self.depth -= 1;
        word
    }

    fn scan_part(
        &mut self,
        word: &mut Word,
        rest: &mut Range<usize>,
        next: char,
        quoting: Quoting,
    ) {
        let is_quoted = quoting != Quoting::None;
        let text = self.text.get(rest.clone()).unwrap_or_default();
        if let Some(kind) = self.expansion(rest, is_quoted) {
            word.push(Part { kind, is_quoted });
            return;
        }
        rest.start += next.len_utf8();
        match next {
            '\\' => self.escape(word, rest, quoting),
            '\'' if !is_quoted => push_text(word, &self.take_until(rest, '\''), true),
            '$' if !is_quoted && text.starts_with("$'") => {
                rest.start += 1;
                push_text(word, &unescape(&self.take_until(rest, '\'')), true);
            }
            '"' if quoting != Quoting::Heredoc => {
                let inner = self.scan(rest, Quoting::Double, &['"']);
                self.skip(rest, "\"");
                if inner.is_empty() {
                    push_text(word, "", true);
                }
                word.extend(inner);
            }
            _ => push_text(word, &text[..next.len_utf8()], is_quoted),
        }
    }

    fn escape(&self, word: &mut Word, rest: &mut Range<usize>, quoting: Quoting) {
        let Some(escaped) = self.at(rest).chars().next() else {
            return;
        };
        rest.start += escaped.len_utf8();
        let is_special = match quoting {
            Quoting::None => true,
            Quoting::Double => "$`\\\"".contains(escaped),
            Quoting::Heredoc => "$`\\".contains(escaped),
        };
        match escaped {
            '\n' => {}
            _ if is_special => push_text(word, &escaped.to_string(), true),
            _ => push_text(word, &format!("\\{escaped}"), true),
        }
    }

    fn skip(&self, rest: &mut Range<usize>, text: &str) -> bool {
        let is_there = self.at(rest).starts_with(text);
        rest.start += if is_there { text.len() } else { 0 };
        is_there
    }

    /// The text before `end`, which is skipped too.
    fn take_until(&self, rest: &mut Range<usize>, end: char) -> String {
        let text = self.at(rest);
        let taken = text.split(end).next().unwrap_or_default();
        rest.start = rest.end.min(rest.start + taken.len() + 1);
        taken.to_owned()
    }

    fn expansion(&mut self, rest: &mut Range<usize>, is_quoted: bool) -> Option<PartKind> {
        let text = self.text.get(rest.clone())?;
        if text.starts_with("$((") && !self.substitutions.contains_key(&rest.start) {
            let inner = self.parenthesised(rest);
            return Some(PartKind::Arithmetic(self.quoted_word(inner)));
        }
        if text.starts_with("$(") || text.starts_with('`') {
            return Some(
                self.substitution(rest)
                    .map_or_else(unknown, PartKind::Output),
            );
        }
        if text.starts_with("<(") && !is_quoted {
            return Some(
                self.substitution(rest)
                    .map_or_else(unknown, PartKind::Process),
            );
        }
        if text.starts_with("${") {
            return Some(self.parameter(rest, is_quoted));
        }
        let after = text.strip_prefix('$')?;
        let length = match after.chars().next()? {
            '0'..='9' | '@' | '*' | '#' | '?' | '$' | '!' => 1,
            _ => Some(name_length(after)).filter(|length| *length > 0)?,
        };
        rest.start += 1 + length;
        let name = after[..length].to_owned();
        Some(PartKind::Parameter(Box::new(Parameter {
            name,
            ..Parameter::default()
        })))
    }

    /// Skips `$(…)`, and gives the range between its parentheses.
    fn parenthesised(&self, rest: &mut Range<usize>) -> Range<usize> {
        let mut depth = 0;
        let close = self.at(rest).bytes().skip(1).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        let inner = rest.start + 2..close.map_or(rest.end, |close| rest.start + 1 + close);
        rest.start = rest.end.min(inner.end + 1);
        inner
    }

    fn substitution(&mut self, rest: &mut Range<usize>) -> Option<Block> {
        if let Some(node) = self.substitutions.remove(&rest.start) {
            rest.start = self.range(node).end.clamp(rest.start + 1, rest.end);
            return Some(self.block(children(node)));
        }
        if self.skip(rest, "`") {
            self.take_until(rest, '`');
        } else {
            self.parenthesised(rest);
        }
        None
    }

    fn parameter(&mut self, rest: &mut Range<usize>, is_quoted: bool) -> PartKind {
        let start = rest.start;
        rest.start += 2;
        let mut parameter = Parameter::default();
        let text = self.at(rest);
        if text.starts_with(['#', '!']) && name_length(&text[1..]) > 0 {
            parameter.prefix = text.chars().next();
            rest.start += 1;
        }
        let text = self.at(rest);
        let is_special = text.starts_with(['@', '*', '#']);
        parameter.name = text[..if is_special { 1 } else { name_length(text) }].to_owned();
        rest.start += parameter.name.len();
        if self.skip(rest, "[") {
            parameter.index = Some(self.scan(rest, Quoting::None, &[']']));
            self.skip(rest, "]");
        }
        let operator = OPERATORS
            .into_iter()
            .find(|operator| self.at(rest).starts_with(operator));
        if let Some(operator) = operator.filter(|_| !parameter.name.is_empty()) {
            self.skip(rest, operator);
            self.operands(&mut parameter, operator, rest, is_quoted);
        }
        if !parameter.name.is_empty() && self.skip(rest, "}") {
            return PartKind::Parameter(Box::new(parameter));
        }
        // No shell takes this, so it is a hole that another reader has left, such as `${var.name}`.
        self.take_until(rest, '}');
        match self
            .text
            .get(start..rest.start)
            .filter(|text| holes::is_hole(text))
        {
            Some(hole) => PartKind::Text(hole.to_owned()),
            None => unknown(),
        }
    }

    fn operands(
        &mut self,
        parameter: &mut Parameter,
        operator: &'static str,
        rest: &mut Range<usize>,
        is_quoted: bool,
    ) {
        parameter.operator = operator;
        let is_value = operator.ends_with(['-', '=', '?', '+']);
        let quoting = if is_quoted && is_value {
            Quoting::Double
        } else {
            Quoting::None
        };
        let is_replacing = operator.starts_with('/');
        parameter.operand = self.scan(
            rest,
            quoting,
            if is_replacing { &['}', '/'] } else { &['}'] },
        );
        if self.skip(rest, "/") {
            parameter.replacement = self.scan(rest, quoting, &['}']);
        }
    }
}

fn unknown() -> PartKind {
    PartKind::Text(holes::UNKNOWN.to_owned())
}
