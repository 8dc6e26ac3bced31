//! Tokens, and reading those that have a name: anchors, aliases, tags and directives.

use std::borrow::Cow;
use std::ops::Range;

use super::cursor::Cursor;
use super::dialects::Oddity;
use super::fault::{Result, syntax};
use super::scanner::Oddities;
use crate::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    End,
    Directive,
    DocumentStart,
    DocumentEnd,
    /// This and the next two stand for changes of indentation, and have no text.
    BlockSequence,
    BlockMapping,
    BlockEnd,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Dash,
    Comma,
    /// A `?`, or the place before a key that has none.
    Key,
    Colon,
    Alias,
    Anchor,
    Tag,
    Scalar(Form),
}

pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) range: Range<usize>,
    /// A scalar's value, an anchor's name, or a tag as it is written.
    pub(super) text: Cow<'a, str>,
    /// How many brackets are open around it.
    pub(super) level: usize,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// The name after `&` or `*`.
pub(super) fn anchor_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let start = cursor.at;
    let sign = char::from(cursor.peek(0));
    cursor.at += 1;
    cursor.skip_while(is_name_byte);
    let name = cursor.since(start + 1);
    if name.is_empty() || !(cursor.ends_word(0) || b"?:,]}%@`".contains(&cursor.peek(0))) {
        let message = format!(
            "a value that starts with `{sign}` needs quotes, and an anchor's name has only letters, digits, `-` and `_`"
        );
        return Err(syntax(start, message));
    }
    Ok(name)
}

pub(super) fn tag<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let start = cursor.at;
    let is_verbatim = cursor.peek(1) == b'<';
    cursor.at += 1 + usize::from(is_verbatim);
    cursor.skip_while(|byte| is_name_byte(byte) || b";/?:@&=+$,.!~*'()[]%".contains(&byte));
    let is_closed = is_verbatim && cursor.peek(0) == b'>';
    cursor.at += usize::from(is_closed);
    let tag = cursor.since(start);
    let lacks_name = tag == "!<>" || tag == "!!" || tag_handle(tag) == Some(tag);
    if lacks_name || is_verbatim != is_closed || !cursor.ends_word(0) {
        return Err(syntax(start, "a value that starts with `!` needs quotes"));
    }
    Ok(tag)
}

/// The `!name!` that starts a tag, which only a `%TAG` directive can give a meaning.
pub(super) fn tag_handle(tag: &str) -> Option<&str> {
    let (name, _) = tag.strip_prefix('!')?.split_once('!')?;
    (!name.is_empty() && name.bytes().all(is_name_byte)).then(|| &tag[..name.len() + 2])
}

/// A line that starts with `%`.
pub(super) fn directive(cursor: &mut Cursor<'_>, oddities: &mut Oddities) -> Result<()> {
    let start = cursor.at;
    cursor.skip_to_line_end();
    let line = cursor.since(start);
    let mut words = line.split([' ', '\t', '#']).filter(|word| !word.is_empty());
    match (words.next(), words.next()) {
        (Some("%TAG"), Some(_)) | (Some("%YAML"), Some("1.1")) => {}
        (Some("%YAML"), Some(_)) => oddities.note(Oddity::OtherVersion, start),
        _ => return Err(syntax(start, "text that starts with `%` needs quotes")),
    }
    Ok(())
}
