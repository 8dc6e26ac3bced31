//! Data formats, encodings and digests.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::Digest;
use wavegraph_source::Span;

use super::{Function, function};
use crate::emit::{self, JsonStyle};
use crate::error::{Error, Result};
use crate::format::hex;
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
    function("b64dec", "s", |_, a| {
        Ok(
            match BASE64_STANDARD.decode(a[0].str().replace(['\r', '\n'], "")) {
                Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
                Err(_) => "illegal base64 data".into(),
            },
        )
    }),
    function("b32enc", "s", |_, a| {
        Ok(to_base_32(a[0].str().as_bytes()).into())
    }),
    function("b32dec", "s", |_, a| {
        Ok(from_base_32(a[0].str())
            .unwrap_or_else(|| "illegal base32 data".into())
            .into())
    }),
    function("sha1sum", "s", |_, a| {
        Ok(hex(&sha1::Sha1::digest(a[0].str())).into())
    }),
    function("sha256sum", "s", |_, a| {
        Ok(hex(&sha2::Sha256::digest(a[0].str())).into())
    }),
    function("sha512sum", "s", |_, a| {
        Ok(hex(&sha2::Sha512::digest(a[0].str())).into())
    }),
    function("adler32sum", "s", |_, a| {
        const MODULUS: u32 = 65521;
        let add = |(low, high), byte| {
            (
                (low + u32::from(byte)) % MODULUS,
                (high + low + u32::from(byte)) % MODULUS,
            )
        };
        let (low, high) = a[0].str().bytes().fold((1, 0), add);
        Ok((high << 16 | low).to_string().into())
    }),
    function("html", "v*", |_, a| Ok(escape(a, html_escape))),
    function("js", "v*", |_, a| Ok(escape(a, js_escape))),
];

/// A value, or why the text holds none. Helm hands that reason to the template as data.
type Read = std::result::Result<Value, String>;

fn read_yaml(machine: &mut Machine<'_>, string: &Value) -> Result<Read> {
    machine.budget.step(string.str().len() / 16)?;
    let parsed = string.text().yaml(Span::NONE);
    let value = parsed.single().map(|node| Value::of_node(&node));
    if let (Ok(value), true) = (&value, string.str().contains('*')) {
        value.measure(&mut machine.budget, 0)?;
    }
    Ok(value.map_err(|error| format!("error converting YAML to JSON: {}", error.message)))
}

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

const BASE_32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

fn to_base_32(bytes: &[u8]) -> String {
    let mut out = String::new();
    for group in bytes.chunks(5) {
        let bits = group
            .iter()
            .fold(0_u64, |bits, &byte| bits << 8 | u64::from(byte))
            << (8 * (5 - group.len()));
        let digit =
            |index: usize| char::from(BASE_32.as_bytes()[(bits >> (35 - 5 * index)) as usize & 31]);
        out.extend((0..8).map(|index| {
            if index * 5 < group.len() * 8 {
                digit(index)
            } else {
                '='
            }
        }));
    }
    out
}

fn from_base_32(text: &str) -> Option<String> {
    let (mut bytes, mut bits, mut held) = (Vec::new(), 0_usize, 0);
    for digit in text.trim_end_matches('=').chars() {
        (bits, held) = (bits << 5 | BASE_32.find(digit)?, held + 5);
        if held >= 8 {
            held -= 8;
            bytes.push((bits >> held) as u8);
        }
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn escape(values: &[Value], escape: fn(char) -> Option<String>) -> Value {
    let string: String = values.iter().map(Value::to_string).collect();
    string
        .chars()
        .map(|letter| escape(letter).unwrap_or_else(|| letter.into()))
        .collect::<String>()
        .into()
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
