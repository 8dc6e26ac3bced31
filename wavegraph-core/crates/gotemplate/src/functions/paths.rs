//! Paths and URLs.
//!
//! Follows Sprig's `url.go`, and the functions of Go's `path` that Sprig's `functions.go` lists.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Function, function};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("base osBase", "s", |_, a| Ok(base(a[0].str()).into())),
    function("dir osDir", "s", |_, a| {
        Ok(clean(&a[0].str()[..a[0].str().rfind('/').map_or(0, |slash| slash + 1)]).into())
    }),
    function("clean osClean", "s", |_, a| Ok(clean(a[0].str()).into())),
    function("isAbs osIsAbs", "s", |_, a| {
        Ok(a[0].str().starts_with('/').into())
    }),
    function("ext osExt", "s", |_, a| {
        let from_last_mark = a[0].str().rfind(['.', '/']).map(|at| &a[0].str()[at..]);
        Ok(from_last_mark
            .filter(|rest| rest.starts_with('.'))
            .unwrap_or_default()
            .into())
    }),
    function("urlParse", "s", |_, a| Ok(parse_url(a[0].str()))),
    function("urlJoin", "d", |_, a| Ok(join_url(&a[0]).into())),
    function("urlquery", "v*", |_, a| {
        Ok(escape_query(&a.iter().map(Value::to_string).collect::<String>()).into())
    }),
];

fn base(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit('/').next() {
        _ if path.is_empty() => ".",
        Some("") | None => "/",
        Some(name) => name,
    }
}

fn clean(path: &str) -> String {
    let rooted = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && (rooted || parts.last().is_some_and(|last| *last != "..")) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    match parts.join("/") {
        joined if rooted => format!("/{joined}"),
        joined if joined.is_empty() => ".".to_owned(),
        joined => joined,
    }
}

/// Go's `url.QueryEscape`, which writes a space as `+`.
fn escape_query(string: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~')
        .remove(b' ');
    utf8_percent_encode(string, ESCAPED)
        .to_string()
        .replace(' ', "+")
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

/// Splits as Go's `url.Parse` does, which takes relative references and normalises only the scheme.
fn parse_url(url: &str) -> Value {
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, rest) = url
        .split_once(':')
        .filter(|(scheme, _)| is_scheme(scheme))
        .unwrap_or(("", url));
    let (authority, path, opaque) = match rest.strip_prefix("//") {
        Some(rest) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (authority, path, "")
        }
        None if !scheme.is_empty() && !rest.starts_with('/') => ("", "", rest),
        None => ("", rest, ""),
    };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let without_port = host
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(host, |(name, _)| name);
    let parts = [
        ("scheme", &*scheme.to_lowercase()),
        ("host", host),
        ("hostname", without_port.trim_matches(['[', ']'])),
        ("path", path),
        ("query", query),
        ("opaque", opaque),
        ("fragment", fragment),
        ("userinfo", userinfo),
    ];
    Value::dict(parts.map(|(name, part)| (name, part.into())))
}

/// The part called `name` between its punctuation, or nothing if that part is missing or empty.
fn url_part(parts: &Value, before: &str, name: &str, after: &str) -> String {
    match parts.as_dict().and_then(|dict| dict.get(name)) {
        Some(part) if !part.str().is_empty() => [before, part.str(), after].concat(),
        _ => String::new(),
    }
}

fn join_url(parts: &Value) -> String {
    let scheme = url_part(parts, "", "scheme", ":");
    let authority = url_part(parts, "", "userinfo", "@") + &url_part(parts, "", "host", "");
    let path = url_part(parts, "", "path", "");
    let middle = match url_part(parts, "", "opaque", "") {
        opaque if !opaque.is_empty() => opaque,
        _ if authority.is_empty() && (scheme.is_empty() || path.is_empty()) => path,
        _ if path.is_empty() || path.starts_with('/') => format!("//{authority}{path}"),
        _ => format!("//{authority}/{path}"),
    };
    let query = url_part(parts, "?", "query", "");
    let fragment = url_part(parts, "#", "fragment", "");
    [scheme, middle, query, fragment].concat()
}
