//! Why text could not be read, in words for the person who saved it.

use std::ops::Range;

use crate::Span;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct YamlError {
    pub message: String,
    pub span: Span,
    pub kind: YamlErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YamlErrorKind {
    Syntax,
    /// Some parsers take it, though the engines' own does not. The document was read all the same.
    Dialect,
    /// One of wavegraph's own limits was passed. The text may be valid.
    Limit,
}

/// What ended the reading of a document.
pub(super) struct Stop {
    pub(super) message: String,
    pub(super) offset: usize,
    pub(super) kind: YamlErrorKind,
}

pub(super) type Result<T> = std::result::Result<T, Box<Stop>>;

/// A message never quotes the text, which may be a secret.
#[cold]
pub(super) fn syntax(offset: usize, message: impl Into<String>) -> Box<Stop> {
    Box::new(Stop {
        message: message.into(),
        offset,
        kind: YamlErrorKind::Syntax,
    })
}

#[cold]
pub(super) fn limit(offset: usize, message: String) -> Box<Stop> {
    Box::new(Stop {
        message,
        offset,
        kind: YamlErrorKind::Limit,
    })
}

/// Characters that come along with pasted text, and look like a space or like nothing.
const INVISIBLE: [(char, &str); 6] = [
    ('\u{a0}', "a no-break space"),
    ('\u{feff}', "a byte-order mark"),
    ('\u{200b}', "a zero-width space"),
    ('\u{85}', "a next-line character"),
    ('\u{2028}', "a line separator"),
    ('\u{2029}', "a paragraph separator"),
];

/// An invisible character in `text`, such as "a no-break space (U+00A0)".
pub(crate) fn invisible_character(text: &str) -> Option<String> {
    let (character, name) = INVISIBLE.iter().find(|(it, _)| text.contains(*it))?;
    Some(format!("{name} (U+{:04X})", u32::from(*character)))
}

impl Stop {
    /// Names the likely cause where the parser can only name the symptom. `part` of `text` was being read.
    pub(super) fn explain(&mut self, text: &str, part: Range<usize>) {
        if self.kind != YamlErrorKind::Syntax {
            return;
        }
        let document = &text[part.clone()];
        let mut conflicts = document.match_indices("<<<<<<< ").map(|(at, _)| at);
        if let Some(at) = conflicts.find(|&at| at == 0 || document[..at].ends_with('\n')) {
            self.offset = part.start + at;
            self.message = "a Git merge conflict is still marked here".into();
            return;
        }
        // A line that is not understood is often taken to go on in the next, where the fault shows.
        let at = text.floor_char_boundary(self.offset).max(part.start) - part.start;
        let line_start = |end: usize| document[..end].rfind('\n').map_or(0, |above| above + 1);
        let start = line_start(at);
        let end = document[at..].find('\n').map_or(part.len(), |end| at + end);
        let above = document[..start].trim_end_matches('\n').len();
        for (line, name) in [
            (start..end, "this line"),
            (line_start(above)..above, "the line above"),
        ] {
            if let Some(character) = invisible_character(&document[line]) {
                self.message += &format!("; {name} holds {character}, which does not show");
                return;
            }
        }
    }
}

/// Refuses what YAML never allows, not even in a comment (`readerc.go` of go-yaml).
pub(super) fn check_characters(text: &str, part: Range<usize>) -> Result<()> {
    const STRIDE: usize = 64;
    let may_start_one = |byte: u8| {
        (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')
            | (byte == 0x7f)
            | (byte == 0xc2)
            | (byte == 0xef)
    };
    for (index, bytes) in text.as_bytes()[part.clone()].chunks(STRIDE).enumerate() {
        // Without an early exit, the compiler tests many bytes at once.
        let mut is_suspect = false;
        for &byte in bytes {
            is_suspect |= may_start_one(byte);
        }
        if is_suspect {
            let start = part.start + index * STRIDE;
            check_each(text, start..start + bytes.len())?;
        }
    }
    Ok(())
}

fn check_each(text: &str, range: Range<usize>) -> Result<()> {
    let start = text.floor_char_boundary(range.start);
    for (at, character) in text[start..text.ceil_char_boundary(range.end)].char_indices() {
        let advice = match character {
            '\t' | '\n' | '\r' | '\u{85}' => continue,
            '\0' => "; if the file is UTF-16, save it as UTF-8",
            _ if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') => "",
            _ => continue,
        };
        let code = u32::from(character);
        return Err(syntax(
            start + at,
            format!("the control character U+{code:04X} is not allowed{advice}"),
        ));
    }
    Ok(())
}
