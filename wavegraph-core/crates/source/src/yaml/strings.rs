//! The text of a scalar in each of its styles, as `scannerc.go` of go-yaml reads it.
//!
//! `least` is the first column that lies inside the block around the scalar.

use std::borrow::Cow;
use std::ops::Range;

use super::cursor::{BREAK_STARTS, ByteSet, Cursor};
use super::dialects::Oddity;
use super::fault::{Result, syntax};
use super::scanner::{Oddities, TAB_INDENTS};

const PLAIN_STOPS: ByteSet = BREAK_STARTS.and(b" \t:");
const BRACKETED_STOPS: ByteSet = PLAIN_STOPS.and(b",?[]{}");
const SINGLE_QUOTED_STOPS: ByteSet = BREAK_STARTS.and(b"'");
const DOUBLE_QUOTED_STOPS: ByteSet = BREAK_STARTS.and(b"\"\\");

pub(super) struct Scalar<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) range: Range<usize>,
}

/// A scalar without quotes. The cursor ends up past the white space that follows it.
pub(super) fn plain<'a>(
    cursor: &mut Cursor<'a>,
    least: usize,
    in_brackets: bool,
    oddities: &mut Oddities,
) -> Result<Scalar<'a>> {
    let start = cursor.at;
    let mut end = plain_line(cursor, in_brackets, oddities);
    let mut text = Cow::Borrowed(&cursor.text[start..end]);
    while cursor.break_length(0) > 0 {
        while cursor.take_break().is_some() {
            cursor.skip_spaces();
            if cursor.peek(0) == b'\t' && cursor.column() < least {
                return Err(syntax(cursor.at, TAB_INDENTS));
            }
            cursor.skip_blanks();
        }
        let has_left_block = !in_brackets && cursor.column() < least;
        if has_left_block || cursor.is_at_marker() || cursor.peek(0) == b'#' {
            break;
        }
        let next = cursor.at;
        let next_end = plain_line(cursor, in_brackets, oddities);
        if next_end == next {
            break;
        }
        fold(&mut Cursor::new(cursor.text, end), text.to_mut());
        text.to_mut().push_str(&cursor.text[next..next_end]);
        end = next_end;
    }
    Ok(Scalar {
        text,
        range: start..end,
    })
}

/// Passes as much of this line as belongs to a plain scalar, and returns where its last word ends.
fn plain_line(cursor: &mut Cursor<'_>, in_brackets: bool, oddities: &mut Oddities) -> usize {
    let stops = if in_brackets {
        &BRACKETED_STOPS
    } else {
        &PLAIN_STOPS
    };
    let mut end = cursor.at;
    loop {
        let from = cursor.at;
        cursor.skip_to(stops);
        if cursor.at > from {
            end = cursor.at;
        }
        match cursor.peek(0) {
            b' ' | b'\t' => {
                cursor.skip_blanks();
                if cursor.peek(0) == b'#' {
                    return end;
                }
                continue;
            }
            b':' if !cursor.ends_word(1) => {}
            b'?' => oddities.note(Oddity::QuestionMarkInBrackets, cursor.at),
            0xc2 | 0xe2 if cursor.break_length(0) == 0 => {}
            _ => return end,
        }
        cursor.at += 1;
        end = cursor.at;
    }
}

/// Passes the white space between two lines of a value. One line break is a space, and each further one
/// is itself.
fn fold(cursor: &mut Cursor<'_>, text: &mut String) {
    cursor.skip_blanks();
    let first = cursor.take_break();
    text.extend(first.filter(|&first| first != '\n'));
    let length = text.len();
    keep_breaks(cursor, text);
    if first == Some('\n') && text.len() == length {
        text.push(' ');
    }
}

fn keep_breaks(cursor: &mut Cursor<'_>, text: &mut String) {
    cursor.skip_blanks();
    while let Some(line_break) = cursor.take_break() {
        text.push(line_break);
        cursor.skip_blanks();
    }
}

/// A scalar in quotes of either kind. Its later lines may have any indentation.
pub(super) fn quoted<'a>(cursor: &mut Cursor<'a>, oddities: &mut Oddities) -> Result<Scalar<'a>> {
    let start = cursor.at;
    let quote = cursor.peek(0);
    let stops = if quote == b'"' {
        &DOUBLE_QUOTED_STOPS
    } else {
        &SINGLE_QUOTED_STOPS
    };
    cursor.at += 1;
    let mut text = String::new();
    // The text from here to the cursor means itself, and is not in `text` yet.
    let mut pending = cursor.at;
    loop {
        if cursor.is_at_marker() || cursor.peek(0) == 0 {
            return Err(syntax(start, "this quote is never closed"));
        }
        cursor.skip_to(stops);
        match cursor.peek(0) {
            b'\'' if cursor.peek(1) == b'\'' => {
                cursor.at += 1;
                text.push_str(cursor.since(pending));
                cursor.at += 1;
            }
            b'\'' | b'"' => break,
            b'\\' => {
                text.push_str(cursor.since(pending));
                escape(cursor, &mut text, oddities)?;
            }
            0 => continue,
            _ if cursor.break_length(0) > 0 => {
                text.push_str(cursor.since(pending).trim_end_matches([' ', '\t']));
                fold(cursor, &mut text);
            }
            _ => {
                cursor.at += 1;
                continue;
            }
        }
        pending = cursor.at;
    }
    let rest = cursor.since(pending);
    cursor.at += 1;
    Ok(Scalar {
        text: if text.is_empty() {
            Cow::Borrowed(rest)
        } else {
            Cow::Owned(text + rest)
        },
        range: start..cursor.at,
    })
}

fn escape(cursor: &mut Cursor<'_>, text: &mut String, oddities: &mut Oddities) -> Result<()> {
    let start = cursor.at;
    cursor.at += 1;
    if cursor.take_break().is_some() {
        keep_breaks(cursor, text);
        return Ok(());
    }
    let letter = cursor.peek(0);
    cursor.at += 1;
    let character = match letter {
        b' ' | b'\t' | b'"' | b'\'' | b'\\' => Some(char::from(letter)),
        b'/' => {
            oddities.note(Oddity::EscapedSlash, start);
            Some('/')
        }
        b'0' => Some('\0'),
        b'a' => Some('\x07'),
        b'b' => Some('\x08'),
        b't' => Some('\t'),
        b'n' => Some('\n'),
        b'v' => Some('\x0b'),
        b'f' => Some('\x0c'),
        b'r' => Some('\r'),
        b'e' => Some('\x1b'),
        b'N' => Some('\u{85}'),
        b'_' => Some('\u{a0}'),
        b'L' => Some('\u{2028}'),
        b'P' => Some('\u{2029}'),
        b'x' => character_code(cursor, 2),
        b'u' => character_code(cursor, 4),
        b'U' => character_code(cursor, 8),
        _ => None,
    };
    const UNKNOWN: &str =
        "this backslash starts no escape that YAML knows; double it, or use single quotes";
    text.push(character.ok_or_else(|| syntax(start, UNKNOWN))?);
    Ok(())
}

fn character_code(cursor: &mut Cursor<'_>, digits: usize) -> Option<char> {
    let mut code = 0;
    for _ in 0..digits {
        code = code << 4 | char::from(cursor.peek(0)).to_digit(16)?;
        cursor.at += 1;
    }
    char::from_u32(code)
}

/// A `|` or `>` scalar. Its range starts at its first text, past the header.
pub(super) fn block<'a>(cursor: &mut Cursor<'a>, least: usize) -> Result<Scalar<'a>> {
    let is_folded = cursor.peek(0) == b'>';
    let header = block_header(cursor)?;
    let mut breaks = String::new();
    let indent = match header.indent {
        Some(more) => least.saturating_sub(1) + more,
        None => empty_lines(cursor, usize::MAX, &mut breaks)?
            .max(least)
            .max(1),
    };
    empty_lines(cursor, indent, &mut breaks)?;
    let start = cursor.at;
    let mut text = String::new();
    let mut line_break = None;
    let mut was_indented = false;
    while cursor.column() == indent && cursor.peek(0) != 0 {
        let is_indented = matches!(cursor.peek(0), b' ' | b'\t');
        if !is_folded || was_indented || is_indented || line_break != Some('\n') {
            text.extend(line_break);
        } else if breaks.is_empty() {
            text.push(' ');
        }
        text.push_str(&breaks);
        breaks.clear();
        was_indented = is_indented;
        let line = cursor.at;
        cursor.skip_to_line_end();
        text.push_str(cursor.since(line));
        line_break = cursor.take_break();
        empty_lines(cursor, indent, &mut breaks)?;
    }
    if header.chomping != Some(b'-') {
        text.extend(line_break);
    }
    if header.chomping == Some(b'+') {
        text.push_str(&breaks);
    }
    Ok(Scalar {
        text: Cow::Owned(text),
        range: start..cursor.at,
    })
}

#[derive(Default)]
struct BlockHeader {
    chomping: Option<u8>,
    indent: Option<usize>,
}

fn block_header(cursor: &mut Cursor<'_>) -> Result<BlockHeader> {
    let start = cursor.at;
    let mut header = BlockHeader::default();
    loop {
        cursor.at += 1;
        match cursor.peek(0) {
            sign @ (b'+' | b'-') if header.chomping.is_none() => header.chomping = Some(sign),
            digit @ b'1'..=b'9' if header.indent.is_none() => {
                header.indent = Some(usize::from(digit - b'0'));
            }
            _ => break,
        }
    }
    cursor.skip_blanks();
    if cursor.peek(0) == b'#' {
        cursor.skip_to_line_end();
    }
    if !cursor.ends_line(0) {
        return Err(syntax(
            start,
            "text after `|` or `>` goes on the next line, and a value that starts with one needs quotes",
        ));
    }
    cursor.take_break();
    Ok(header)
}

/// Passes empty lines, and up to `indent` spaces of the next. Returns the deepest column that it reached.
fn empty_lines(cursor: &mut Cursor<'_>, indent: usize, breaks: &mut String) -> Result<usize> {
    let mut deepest = 0;
    loop {
        while cursor.peek(0) == b' ' && cursor.column() < indent {
            cursor.at += 1;
        }
        if cursor.peek(0) == b'\t' && cursor.column() < indent {
            return Err(syntax(cursor.at, TAB_INDENTS));
        }
        deepest = deepest.max(cursor.column());
        match cursor.take_break() {
            Some(line_break) => breaks.push(line_break),
            None => return Ok(deepest),
        }
    }
}
