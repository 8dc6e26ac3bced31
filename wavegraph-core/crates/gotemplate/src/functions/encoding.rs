//! Data formats, encodings and digests.
//!
//! Follows Helm's `pkg/engine/funcs.go`, Sprig's `defaults.go`, `strings.go` and `crypto.go`, and
//! Go's `src/text/template/funcs.go`.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use data_encoding::{BASE32, BASE32_NOPAD, Encoding};
use faster_hex::hex_string;
use sha2::Digest;
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Entry, Span};

use super::{Function, function};
use crate::emit::{self, JsonStyle};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::value::{Entries, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("toYaml mustToYaml", "v", |_, a| {
        Ok(emit::to_yaml(&a[0]).into())
    }),
    function("toYamlPretty", "v", |_, a| {
        Ok(emit::to_pretty_yaml(&a[0]).into())
    }),
    function("toJson mustToJson", "v", |_, a| {
        Ok(emit::to_json(&a[0], JsonStyle::Compact).into())
    }),
    function("toRawJson mustToRawJson", "v", |_, a| {
        Ok(emit::to_json(&a[0], JsonStyle::Raw).into())
    }),
    function("toPrettyJson mustToPrettyJson", "v", |_, a| {
        Ok(emit::to_json(&a[0], JsonStyle::Indented).into())
    }),
    function("toToml mustToToml", "v", |_, a| {
        Ok(emit::to_toml(&a[0]).into())
    }),
    function("fromYaml", "s", |machine, a| {
        Ok(as_dict(read_yaml(machine, &a[0])?))
    }),
    function("fromYamlArray", "s", |machine, a| {
        Ok(as_list(read_yaml(machine, &a[0])?))
    }),
    function("fromJson", "s", |machine, a| {
        Ok(as_dict(read_json(machine, &a[0])?))
    }),
    function("fromJsonArray", "s", |machine, a| {
        Ok(as_list(read_json(machine, &a[0])?))
    }),
    function("mustFromJson", "s", |machine, a| {
        read_json(machine, &a[0])?.map_err(Error::refused)
    }),
    function("b64enc", "s", |_, a| {
        Ok(BASE64_STANDARD.encode(a[0].str()).into())
    }),
    // Sprig's decoders return the error's message as their result.
    function("b64dec", "s", |_, a| {
        Ok(from_base_64(a[0].str())
            .unwrap_or_else(|| "illegal base64 data".into())
            .into())
    }),
    function("b32enc", "s", |_, a| {
        Ok(BASE32.encode(a[0].str().as_bytes()).into())
    }),
    function("b32dec", "s", |_, a| {
        Ok(from_base_32(a[0].str())
            .unwrap_or_else(|| "illegal base32 data".into())
            .into())
    }),
    function("sha1sum", "s", |_, a| {
        Ok(hex_string(&sha1::Sha1::digest(a[0].str())).into())
    }),
    function("sha256sum", "s", |_, a| {
        Ok(hex_string(&sha2::Sha256::digest(a[0].str())).into())
    }),
    function("sha512sum", "s", |_, a| {
        Ok(hex_string(&sha2::Sha512::digest(a[0].str())).into())
    }),
    function("adler32sum", "s", |_, a| {
        Ok(adler2::adler32_slice(a[0].str().as_bytes())
            .to_string()
            .into())
    }),
    function("html", "v*", |machine, a| escape(machine, a, html_escape)),
    function("js", "v*", |machine, a| escape(machine, a, js_escape)),
];

/// A value, or why the text holds none. Helm hands that reason to the template as data.
type Read = std::result::Result<Value, String>;

fn read_yaml(machine: &mut Machine<'_>, string: &Value) -> Result<Read> {
    // Parsing is paid for first, by the signs that can each start a value.
    let signs = string
        .str()
        .bytes()
        .filter(|byte| b"\n,-[{".contains(byte))
        .count();
    machine.budget.step(signs.max(string.str().len() / 16))?;
    machine
        .budget
        .allocate(signs * (size_of::<Entry>() + size_of::<Value>()))?;
    let parsed = string.text().yaml(Span::NONE);
    if let Some(problem) = parsed.error.clone().map(Problem::from)
        && problem.kind == ProblemKind::Unread
    {
        return Err(problem.into());
    }
    let value = parsed.single().map(|node| Value::of_node(&node));
    // Aliases can make a short text stand for a huge value.
    if let Ok(value) = &value
        && string.str().contains('*')
    {
        value.measure(&mut machine.budget, 0)?;
    }
    Ok(value.map_err(|error| format!("error converting YAML to JSON: {}", error.message)))
}

/// JSON is YAML, and only the YAML reader keeps origins, so `serde_json` just checks the syntax.
fn read_json(machine: &mut Machine<'_>, string: &Value) -> Result<Read> {
    match serde_json::from_str::<serde::de::IgnoredAny>(string.str()) {
        Ok(_) => read_yaml(machine, string),
        Err(_) if string.str().trim().is_empty() => {
            Ok(Err("unexpected end of JSON input".to_owned()))
        }
        Err(error) => Ok(Err(error.to_string())),
    }
}

fn as_dict(read: Read) -> Value {
    match read {
        Ok(value) if value.as_dict().is_some() => value,
        Ok(value) if value.is_nil() => Entries::new().into(),
        Ok(value) => Value::dict([("Error", mismatch(&value, "map[string]interface {}").into())]),
        Err(reason) => Value::dict([("Error", reason.into())]),
    }
}

fn as_list(read: Read) -> Value {
    match read {
        Ok(value) if value.as_list().is_some() => value,
        Ok(value) if value.is_nil() => Vec::new().into(),
        Ok(value) => Value::list([mismatch(&value, "[]interface {}")]),
        Err(reason) => Value::list([reason]),
    }
}

/// Go's own words, since charts search them to tell a list from a map.
fn mismatch(value: &Value, wanted: &str) -> String {
    let found = match value.kind() {
        "slice" => "array",
        "map" => "object",
        "float64" => "number",
        kind => kind,
    };
    format!(
        "error unmarshaling JSON: while decoding JSON: json: cannot unmarshal {found} into Go value of type {wanted}"
    )
}

/// Go's decoder skips line breaks.
pub(super) fn from_base_64(text: &str) -> Option<String> {
    let bytes = BASE64_STANDARD
        .decode(text.replace(['\r', '\n'], ""))
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Go's decoder skips line breaks, needs padding but allows too much of it, and ignores the unused
/// bits of the last digit.
fn from_base_32(text: &str) -> Option<String> {
    static DECODER: LazyLock<Encoding> = LazyLock::new(|| {
        let mut specification = BASE32_NOPAD.specification();
        specification.check_trailing_bits = false;
        specification
            .encoding()
            .expect("the alphabet is the standard one")
    });
    let padded = text.replace(['\r', '\n'], "");
    let digits = padded.trim_end_matches('=');
    if padded.len() < digits.len().next_multiple_of(8) {
        return None;
    }
    let bytes = DECODER.decode(digits.as_bytes()).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn escape(
    machine: &mut Machine<'_>,
    values: &[Value],
    escape: fn(char) -> Option<String>,
) -> Result<Value> {
    let string: String = values.iter().map(Value::to_string).collect();
    machine.budget.letters(string.len())?;
    Ok(string
        .chars()
        .map(|letter| escape(letter).unwrap_or_else(|| letter.into()))
        .collect::<String>()
        .into())
}

fn html_escape(letter: char) -> Option<String> {
    match letter {
        '<' => Some("&lt;".into()),
        '>' => Some("&gt;".into()),
        '&' => Some("&amp;".into()),
        '"' | '\'' => Some(format!("&#{};", letter as u32)),
        _ => None,
    }
}

fn js_escape(letter: char) -> Option<String> {
    match letter {
        '\\' | '\'' | '"' => Some(format!("\\{letter}")),
        '<' | '>' | '&' | '=' | ..' ' => Some(format!("\\u{:04X}", letter as u32)),
        _ => None,
    }
}
