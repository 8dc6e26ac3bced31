//! Splits a template into text and the tokens of its actions.
//!
//! Follows Go's `src/text/template/parse/lex.go`.

use std::ops::Range;

use smol_str::SmolStr;
use wavegraph_source::Value as Scalar;
use wavegraph_source::yaml::plain_value;

use super::error::{Error, Result, refuse};

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// The right delimiter.
    Close,
    Word(&'a str),
    Variable(&'a str),
    Field(&'a str),
    Dot,
    Str(SmolStr),
    Int(i64),
    Float(f64),
    Declare,
    /// One of `=|(),`.
    Sign(char),
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    delimiters: (&'a str, &'a str),
    pub(super) at: usize,
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .unwrap_or(text.len())
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, delimiters: (&'a str, &'a str)) -> Scanner<'a> {
        Scanner {
            text,
            delimiters,
            at: 0,
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches(SPACE).len();
    }

    /// The text up to the next action, and whether there is one. If so, its left delimiter is passed.
    pub(super) fn text(&mut self) -> (Range<usize>, bool) {
        let start = self.at;
        let Some(length) =
            memchr::memmem::find(self.rest().as_bytes(), self.delimiters.0.as_bytes())
        else {
            self.at = self.text.len();
            return (start..self.at, false);
        };
        let mut text = &self.rest()[..length];
        self.at += length + self.delimiters.0.len();
        if self
            .rest()
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(SPACE))
        {
            self.at += 2;
            text = text.trim_end_matches(SPACE);
        }
        (start..start + text.len(), true)
    }

    /// Passes the action if it is a comment.
    pub(super) fn comment(&mut self) -> Result<bool> {
        let Some(inside) = self.rest().strip_prefix("/*") else {
            return Ok(false);
        };
        self.at += inside
            .find("*/")
            .ok_or_else(|| Error::refused("unclosed comment"))?
            + 4;
        if self.close() {
            Ok(true)
        } else {
            refuse("comment ends before closing delimiter")
        }
    }

    /// Passes the right delimiter if it is next, and after ` -}}` the white space that follows.
    fn close(&mut self) -> bool {
        let right = self.delimiters.1;
        let marked = self
            .rest()
            .strip_prefix(SPACE)
            .and_then(|rest| rest.strip_prefix('-'));
        if marked.is_some_and(|rest| rest.starts_with(right)) {
            self.at += 2 + right.len();
            self.skip_space();
        } else if self.rest().starts_with(right) {
            self.at += right.len();
        } else {
            return false;
        }
        true
    }

    /// A field that follows with no space between.
    pub(super) fn attached_field(&mut self) -> Option<&'a str> {
        let rest = self.rest().strip_prefix('.')?;
        let name = &rest[..word_length(rest)];
        if name.is_empty() {
            return None;
        }
        self.at += 1 + name.len();
        Some(name)
    }

    /// The next token of an action, and where it starts.
    pub(super) fn token(&mut self) -> Result<(Token<'a>, usize)> {
        loop {
            let start = self.at;
            if self.close() {
                return Ok((Token::Close, start));
            }
            match self.rest().chars().next() {
                None => return refuse("unclosed action"),
                Some(first) if SPACE.contains(&first) => self.at += 1,
                Some(first) => return Ok((self.token_from(first)?, start)),
            }
        }
    }

    fn token_from(&mut self, first: char) -> Result<Token<'a>> {
        let rest = self.rest();
        let after = &rest[first.len_utf8()..];
        let (token, length) = match first {
            ':' if after.starts_with('=') => (Token::Declare, 2),
            '=' | '|' | '(' | ')' | ',' => (Token::Sign(first), 1),
            '"' => {
                quoted(after, first).map(|(string, length)| (Token::Str(string.into()), length))?
            }
            '\'' => match quoted(after, first)? {
                (string, length) if string.chars().count() == 1 => (
                    Token::Int(string.chars().map(|letter| letter as i64).sum()),
                    length,
                ),
                _ => return refuse("malformed character constant"),
            },
            '`' => {
                let length = after
                    .find('`')
                    .ok_or_else(|| Error::refused("unterminated raw quoted string"))?;
                (
                    Token::Str(after[..length].replace('\r', "").into()),
                    length + 2,
                )
            }
            '$' => (
                Token::Variable(&rest[..=word_length(after)]),
                1 + word_length(after),
            ),
            '.' if !after.starts_with(|next: char| next.is_ascii_digit()) => {
                match word_length(after) {
                    0 => (Token::Dot, 1),
                    length => (Token::Field(&after[..length]), 1 + length),
                }
            }
            '.' | '+' | '-' | '0'..='9' => number(rest)?,
            _ => match word_length(rest) {
                0 => return refuse(format!("unexpected {first:?} in action")),
                length => (Token::Word(&rest[..length]), length),
            },
        };
        self.at += length;
        Ok(token)
    }

    /// Go needs a space, a pipe or a closing mark after an operand, so `.a-1` and `"a""b"` are errors.
    pub(super) fn end_operand(&self) -> Result<()> {
        match self.rest().chars().next() {
            Some(next)
                if !SPACE.contains(&next)
                    && !"|)".contains(next)
                    && !self.rest().starts_with(self.delimiters.1) =>
            {
                refuse(format!("bad character {next:?} after an operand"))
            }
            _ => Ok(()),
        }
    }
}

fn number(text: &str) -> Result<(Token<'static>, usize)> {
    let length = number_length(text.as_bytes());
    // YAML 1.1 writes numbers as Go does, but for hexadecimal fractions.
    match plain_value(&text[..length]) {
        Scalar::Int(whole) => Ok((Token::Int(whole), length)),
        Scalar::Float(real) => Ok((Token::Float(real), length)),
        _ => match hexadecimal_float(&text[..length]) {
            Some(real) => Ok((Token::Float(real), length)),
            None => refuse(format!("bad number syntax: {:?}", &text[..length])),
        },
    }
}

/// After the first byte, a sign is only part of a number if it follows an exponent's letter.
fn number_length(bytes: &[u8]) -> usize {
    for at in 1..bytes.len() {
        let continues = match bytes[at] {
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
        };
        if !continues {
            return at;
        }
    }
    bytes.len()
}

/// A number such as `0x1.8p3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (sign, digits) = text.split_once("0x")?;
    let (mantissa, exponent) = digits.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()? as f64;
    let size = mantissa * (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2();
    Some(if sign == "-" { -size } else { size })
}

/// Reads up to the closing `quote`, and returns the string and its length with both quotes.
fn quoted(text: &str, quote: char) -> Result<(String, usize)> {
    let mut bytes = Vec::new();
    let mut rest = text;
    loop {
        let stop = rest
            .find([quote, '\\', '\n'])
            .filter(|&stop| !rest[stop..].starts_with('\n'));
        let stop = stop.ok_or_else(|| Error::refused("unterminated quoted string"))?;
        bytes.extend(rest[..stop].bytes());
        if rest[stop..].starts_with(quote) {
            let length = text.len() - rest.len() + stop + 2;
            return Ok((String::from_utf8_lossy(&bytes).into_owned(), length));
        }
        rest = escape(&rest[stop + 1..], quote, &mut bytes)
            .ok_or_else(|| Error::refused("invalid escape in a string"))?;
    }
}

/// Adds the escape that `text` starts with, after its backslash, to `bytes`, and returns the rest.
/// `\x` and octal escapes give single bytes, several of which may make one character.
fn escape<'a>(text: &'a str, quote: char, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (byte, length) = match text.chars().next()? {
        'u' => return unicode_escape(&text[1..], 4, bytes),
        'U' => return unicode_escape(&text[1..], 8, bytes),
        'x' => (u8::from_str_radix(text.get(1..3)?, 16).ok()?, 3),
        '0'..='7' => (u8::from_str_radix(text.get(..3)?, 8).ok()?, 3),
        'a' => (0x07, 1),
        'b' => (0x08, 1),
        'f' => (0x0c, 1),
        'n' => (b'\n', 1),
        'r' => (b'\r', 1),
        't' => (b'\t', 1),
        'v' => (0x0b, 1),
        letter if letter == quote || letter == '\\' => (letter as u8, 1),
        _ => return None,
    };
    bytes.push(byte);
    text.get(length..)
}

fn unicode_escape<'a>(text: &'a str, digits: usize, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (code, rest) = text.split_at_checked(digits)?;
    let letter = char::from_u32(u32::from_str_radix(code, 16).ok()?)?;
    bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
    Some(rest)
}
