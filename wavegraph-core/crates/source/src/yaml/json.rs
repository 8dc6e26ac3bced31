//! JSON that go-yaml refuses, as over `\/` or a leading tab. kubectl, Argo CD and Terraform give such
//! a file to a JSON parser.

use serde::de::IgnoredAny;

use super::builder::{Builder, Collection, Properties};
use super::cursor::Cursor;
use super::fault::Result;
use crate::Form;

/// Whether `text` is one or more JSON objects or arrays, and nothing else.
pub(super) fn is_json(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.trim_start().starts_with(['{', '[']) && values.all(|value| value.is_ok())
}

/// Reads text that `is_json` has accepted, so commas and colons can be passed over.
pub(super) fn read(text: &str, builder: &mut Builder<'_>) -> Result<()> {
    let is_between = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
    let mut cursor = Cursor::new(text, 0);
    loop {
        cursor.skip_while(is_between);
        let start = cursor.at;
        let first = cursor.peek(0);
        cursor.at += 1;
        let none = Properties::default();
        match first {
            0 => return Ok(()),
            b'{' => builder.open(Collection::Mapping, Form::Flow, none, start)?,
            b'[' => builder.open(Collection::Sequence, Form::Flow, none, start)?,
            b'}' | b']' => builder.close(Some(cursor.at))?,
            b'"' => {
                while cursor.peek(0) != b'"' {
                    cursor.at += 1 + usize::from(cursor.peek(0) == b'\\');
                }
                cursor.at += 1;
                // Half of a surrogate pair is no character, and Go reads it as this one.
                let string = serde_json::from_str(cursor.since(start))
                    .unwrap_or_else(|_| char::REPLACEMENT_CHARACTER.to_string());
                builder.scalar(&string, Form::Quoted, none, start..cursor.at)?;
            }
            _ => {
                cursor.skip_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
                builder.scalar(cursor.since(start), Form::Plain, none, start..cursor.at)?;
            }
        }
    }
}
