//! Strings, heredocs and templates, with `~` and `<<-` applied as HCL applies them: line by line, and
//! in that order.
//!
//! Follows `hclsyntax/parser_template.go` and `hclsyntax/scan_string_lit.rl` of hashicorp/hcl.

use super::cursor::{LineBreaks, Parsed, Parser, leading_name};
use crate::nodes;
use crate::syntax::{Expr, ExprKind, Loop, Part};

/// What ends a template.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending<'a> {
    Quote,
    /// A line that holds only this word.
    Line(&'a str),
    EndOfText,
}

enum Token {
    Text(String),
    Interpolation(Expr),
    If(Expr),
    For(Loop),
    /// The end of a loop's body, or of either branch of a condition.
    End,
}

/// A directive that has yet to be ended.
#[derive(Clone, Copy)]
enum Open {
    If,
    Else,
    For,
}

#[derive(Default)]
struct Tokens {
    list: Vec<Token>,
    open: Vec<Open>,
    strips_next: bool,
}

impl Tokens {
    fn add_text(&mut self, mut text: String) {
        if std::mem::take(&mut self.strips_next) {
            text.drain(..text.len() - text.trim_start().len());
        }
        self.list.push(Token::Text(text));
    }

    fn strip_last(&mut self) {
        if let Some(Token::Text(before)) = self.list.last_mut() {
            before.truncate(before.trim_end().len());
        }
    }
}

impl Parser<'_> {
    pub(super) fn bare_template(mut self) -> Parsed<Expr> {
        let tokens = self.tokens(Ending::EndOfText, 0)?;
        Ok(Expr {
            kind: self.template(tokens, 0),
            span: self.span_from(0),
        })
    }

    pub(super) fn quoted(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.advance(1);
        let tokens = self.tokens(Ending::Quote, start)?;
        Ok(self.template(tokens, start))
    }

    /// A block's label, which is no template.
    pub(super) fn quoted_label(&mut self) -> Parsed<String> {
        self.advance(1);
        let label = self.literal(Ending::Quote)?;
        if !self.take_ending(Ending::Quote) {
            return Err(self.expected("`\"`"));
        }
        Ok(label)
    }

    pub(super) fn heredoc(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
        let is_indented = line.starts_with("<<-");
        let after_mark = &line[if is_indented { 3 } else { 2 }..];
        let word = leading_name(after_mark)
            .filter(|word| matches!(&after_mark[word.len()..], "\n" | "\r\n"));
        let Some(word) = word else {
            let reason = "a heredoc starts with `<<`, a bare word and at once the end of the line";
            return Err(self.invalid(reason, start));
        };
        self.advance(line.len());
        let mut tokens = self.tokens(Ending::Line(word), start)?;
        if is_indented {
            dedent(&mut tokens);
        }
        Ok(self.template(tokens, start))
    }

    /// The tokens of the template that opened at `start`.
    fn tokens(&mut self, ending: Ending, start: usize) -> Parsed<Vec<Token>> {
        let mut tokens = Tokens::default();
        while !self.take_ending(ending) {
            match (self.rest().as_bytes(), ending) {
                ([b'$' | b'%', b'{', ..], _) => self.sequence(&mut tokens)?,
                ([] | [b'\r' | b'\n', ..], Ending::Quote) => {
                    return Err(self.invalid("this string does not end on its line", start));
                }
                ([], _) => {
                    let reason = "this heredoc lacks a whole line with only its closing word";
                    return Err(self.invalid(reason, start));
                }
                _ => tokens.add_text(self.literal(ending)?),
            }
        }
        if !tokens.open.is_empty() {
            return Err(self.invalid("this template lacks an `endif` or `endfor`", start));
        }
        Ok(tokens.list)
    }

    fn take_ending(&mut self, ending: Ending) -> bool {
        let rest = self.rest();
        let length = match ending {
            Ending::Quote if rest.starts_with('"') => 1,
            Ending::EndOfText if rest.is_empty() => 0,
            Ending::Line(word) if self.text[..self.at].ends_with('\n') => {
                match rest.split_once('\n') {
                    Some((line, _)) if line.trim() == word => line.trim_end_matches('\r').len(),
                    _ => return false,
                }
            }
            _ => return false,
        };
        self.advance(length);
        true
    }

    /// Text with its escapes undone, up to a sequence, a closing quote or the end of a line.
    fn literal(&mut self, ending: Ending) -> Parsed<String> {
        let start = self.at;
        let is_quoted = ending == Ending::Quote;
        let mut text = String::new();
        while !text.ends_with('\n') || is_quoted {
            let rest = self.rest();
            let (piece, length) = match rest.as_bytes() {
                [] | [b'$' | b'%', b'{', ..] => break,
                [b'"' | b'\r' | b'\n', ..] if is_quoted => break,
                [b'\\', ..] if is_quoted => {
                    text.push(self.escape()?);
                    continue;
                }
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => (&rest[1..3], 3),
                [b'\r', next, ..] if *next != b'\n' && ending != Ending::EndOfText => {
                    return Err(self.expected("text"));
                }
                [b'\n', ..] => ("\n", 1),
                [_, others @ ..] => {
                    let is_special =
                        |byte: &u8| matches!(byte, b'$' | b'%' | b'"' | b'\\' | b'\r' | b'\n');
                    let length = 1 + others.iter().position(is_special).unwrap_or(others.len());
                    (&rest[..length], length)
                }
            };
            text.push_str(piece);
            self.advance(length);
        }
        if self.is_damaged && self.text[start..self.at].contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.invalid("this text is not UTF-8", start));
        }
        Ok(text)
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let code = |length: usize| {
            let digits = rest.get(2..length).filter(|it| !it.starts_with('+'))?;
            Some((
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
                length,
            ))
        };
        let escaped = match rest.as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(b'"') => Some(('"', 2)),
            Some(b'\\') => Some(('\\', 2)),
            Some(b'u') => code(6),
            Some(b'U') => code(10),
            _ => None,
        };
        let Some((letter, length)) = escaped else {
            return Err(self.invalid("this is no escape; a backslash is written `\\\\`", self.at));
        };
        self.advance(length);
        Ok(letter)
    }

    /// `${…}` or `%{…}`.
    fn sequence(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let is_directive = self.rest().starts_with('%');
        self.advance(2);
        if self.rest().starts_with('~') {
            self.advance(1);
            tokens.strip_last();
        }
        let outer = self.enter(LineBreaks::AreSpace)?;
        if is_directive {
            self.directive(tokens)?;
        } else {
            tokens.list.push(Token::Interpolation(self.expression()?));
        }
        tokens.strips_next = self.take("~}");
        if !tokens.strips_next {
            self.expect("}")?;
        }
        self.leave(outer);
        Ok(())
    }

    fn directive(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let start = self.next_start();
        let (token, opened) = match self.name()? {
            "if" => (Token::If(self.expression()?), Open::If),
            "for" => (Token::For(self.loop_head()?), Open::For),
            keyword => return self.end_directive(keyword, tokens, start),
        };
        tokens.list.push(token);
        tokens.open.push(opened);
        self.descend()
    }

    fn end_directive(&mut self, keyword: &str, tokens: &mut Tokens, start: usize) -> Parsed<()> {
        tokens.list.push(Token::End);
        match (keyword, tokens.open.pop()) {
            ("else", Some(Open::If)) => {
                tokens.open.push(Open::Else);
                return Ok(());
            }
            // `nest` expects two branches, so a missing `else` becomes an empty one.
            ("endif", Some(Open::If)) => tokens.list.push(Token::End),
            ("endif", Some(Open::Else)) | ("endfor", Some(Open::For)) => {}
            _ => {
                let reason =
                    "this is no directive that can stand here; plain text is written `%%{`";
                return Err(self.invalid(reason, start));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn template(&self, tokens: Vec<Token>, start: usize) -> ExprKind {
        let span = self.span_from(start);
        let filled = |text: &str| nodes::fill_holes(text, span, self.holes);
        let mut parts = nest(&mut tokens.into_iter());
        match (parts.pop(), parts.is_empty()) {
            (None, _) => ExprKind::Literal(filled("")),
            (Some(Part::Text(text)), true) => ExprKind::Literal(filled(&text)),
            // A lone interpolation is its value, of any type.
            (Some(Part::Interpolation(inner)), true) => {
                ExprKind::Traversal(inner.into(), Vec::new())
            }
            (last, _) => {
                let parts = parts.into_iter().chain(last).map(|part| match part {
                    Part::Text(text) if text.contains(nodes::HOLE) => {
                        Part::Interpolation(Expr::literal(filled(&text), span))
                    }
                    other => other,
                });
                ExprKind::Template(parts.collect())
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
