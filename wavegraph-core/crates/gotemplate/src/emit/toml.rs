//! Helm's `toToml`.
//!
//! Follows Helm's `pkg/engine/funcs.go`.

use super::json::{JsonStyle, to_json};
use crate::value::{Data, Dict, Value};

pub(crate) fn to_toml(value: &Value) -> String {
    let mut out = String::new();
    match value.as_dict() {
        Some(dict) => table(&mut out, &[], dict),
        None => out = inline(value),
    }
    out
}

fn is_tables(value: &Value) -> bool {
    value
        .as_list()
        .is_some_and(|items| !items.is_empty() && items.iter().all(|item| item.as_dict().is_some()))
}

fn is_section(value: &Value) -> bool {
    value.as_dict().is_some() || is_tables(value)
}

fn table(out: &mut String, path: &[String], dict: &Dict) {
    let indent = "  ".repeat(path.len());
    let entries = dict.entries();
    for (name, value) in entries
        .iter()
        .filter(|(_, value)| !value.is_nil() && !is_section(value))
    {
        out.push_str(&format!("{indent}{} = {}\n", key(name), inline(value)));
    }
    for (name, value) in entries.iter().filter(|(_, value)| is_section(value)) {
        let path = [path, &[key(name)]].concat();
        let (open, close) = if is_tables(value) {
            ("[[", "]]")
        } else {
            ("[", "]")
        };
        for inner in value
            .as_list()
            .unwrap_or(std::slice::from_ref(value))
            .iter()
            .filter_map(Value::as_dict)
        {
            if !out.is_empty() && (path.len() == 1 || open == "[[") {
                out.push('\n');
            }
            out.push_str(&format!("{indent}{open}{}{close}\n", path.join(".")));
            table(out, &path, inner);
        }
    }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare {
        name.to_owned()
    } else {
        inline(&name.into())
    }
}

fn inline(value: &Value) -> String {
    match &value.data {
        Data::Str(_) => to_json(value, JsonStyle::Raw).as_str().to_owned(),
        Data::Float(_) if !value.to_string().contains(['.', 'e']) => format!("{value}.0"),
        Data::List(_) => format!(
            "[{}]",
            value
                .as_list()
                .unwrap_or_default()
                .iter()
                .map(inline)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Data::Dict(dict) => {
            let pairs: Vec<String> = dict
                .entries()
                .iter()
                .map(|(name, item)| format!("{} = {}", key(name), inline(item)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        _ => value.to_string(),
    }
}
