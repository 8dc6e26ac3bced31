//! Secrets found without parsing, as in templates, heredocs, scripts and comments.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use wavegraph_source::GitUrl;

use super::{Names, Ranges};
use crate::edit::{line_end, line_start};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The ends of names that hold a credential, those of Terraform's backends among them. Kubernetes'
/// `secretKey` and `existingSecret` only say where one is.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (password | passwd | passphrase | token | (client|_)secret | secret_(key|string|data)
            | (access|api|private|encryption|customer|account)[_-]?key(_pem)? | conn(ection)?_str(ing)?) $",
    )
});
/// A name, a colon or an equals sign, and the first character of a value.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx) (^ | [{,\#=] | -\x20 | // | export\x20) [\x20\t]*
            (?<key> ["']? (?<name>[\w.-]+) ["']?) (?<sign> [\x20\t]*=[\x20\t]* | :[\x20\t]+ | :)"#,
    )
});
static LOGIN_IN_URL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://[^/\s:@"']*:([^/\s@"'${]+)@"#));
/// A password with a `/` in it, or else a port and a path that holds `@`.
static LOGIN_WITH_SLASH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://[^/\s:@"']*:([^/\s@"'${]*/[^\s@"'${]*)@[\w.:-]*/?"#));
static SECRET_KIND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\bkind["']?\s*:\s*["']?Secret(List)?\b"#));
static DATA_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)(^|[\s{,])(?<key>["']?(?<name>data|stringData|literals)["']?\s*:)"#)
});

pub(super) fn names_a_credential(name: &str) -> bool {
    CREDENTIAL.is_match(name)
}

/// Whether a value is spelled out, and not a switch or a reference to one that is kept elsewhere.
pub(super) fn is_spelled_out(value: &str) -> bool {
    let value = value.trim().trim_start_matches(['"', '\'']);
    let word = value
        .split([' ', ',', '}', '"', '\''])
        .next()
        .unwrap_or_default();
    let is_reference = ["{{", "${", "$("]
        .iter()
        .any(|start| value.starts_with(start));
    !is_reference && !value.is_empty() && !matches!(word, "true" | "false" | "null" | "~")
}

/// Values that are written out under a credential's name, and passwords in URLs.
pub(super) fn credentials(text: &str) -> Ranges {
    let is_login = |found: &Captures| GitUrl::new(&format!("https{}", &found[0])).has_credentials();
    let logins = LOGIN_IN_URL
        .captures_iter(text)
        .chain(LOGIN_WITH_SLASH.captures_iter(text).filter(is_login))
        .filter_map(|found| Some(found.get(1)?.range()));
    values_named(text, names_a_credential)
        .chain(logins)
        .collect()
}

/// Values that are written out under one of `names`.
pub(super) fn assignments(text: &str, names: &Names) -> Ranges {
    values_named(text, |name| names.contains(name)).collect()
}

fn values_named(
    text: &str,
    is_secret: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let named = ASSIGNMENT
        .captures_iter(text)
        .filter(move |found| is_secret(&found["name"]));
    named.filter_map(|found| written_value(text, &found))
}

fn written_value(text: &str, assignment: &Captures) -> Option<Range<usize>> {
    let key = assignment.name("key")?;
    let sign = assignment.name("sign")?;
    let rest_of_line = sign.end()..line_end(text, sign.end());
    let value = &text[rest_of_line.clone()];
    let is_quoted = value.starts_with(['"', '\'']);
    let is_literal = match sign.as_str() {
        // An environment variable.
        "=" => !value.trim_start_matches('"').starts_with('$'),
        // A bare word after these is a reference in HCL, or the rest of a name such as an ARN.
        spaced if spaced == ":" || spaced.contains('=') => is_quoted,
        _ => !value.starts_with(['{', '[', '*', '#']),
    };
    if !is_literal || !is_spelled_out(value) {
        return None;
    }
    Some(if sign.as_str().starts_with(':') {
        value_of_key(text, key.start())
    } else {
        rest_of_line
    })
}

/// The data of Secrets and of secret generators, in YAML that does not parse.
pub(super) fn secret_manifests(text: &str) -> Ranges {
    let mut found = Ranges::new();
    let mut start = 0;
    for document in text.split_inclusive("\n---") {
        let is_secret = SECRET_KIND.is_match(document);
        let has_generator = document.contains("secretGenerator");
        for data in DATA_KEY.captures_iter(document) {
            let holds_secrets = match &data["name"] {
                "data" => is_secret,
                "literals" => has_generator || is_secret,
                _ => true,
            };
            let key = data
                .name("key")
                .map(|key| start + key.start())
                .filter(|_| holds_secrets);
            let is_new = |key: &usize| found.last().is_none_or(|last| last.end <= *key);
            found.extend(key.filter(is_new).map(|key| value_of_key(text, key)));
        }
        start += document.len();
    }
    found
}

/// What follows the colon of the YAML key that starts at `key`, by indentation, with the comments in it.
pub(super) fn value_of_key(text: &str, key: usize) -> Range<usize> {
    let key = text.floor_char_boundary(key);
    let column = key - line_start(text, key);
    let mut end = line_end(text, key);
    let start = text[key..end]
        .find(':')
        .map_or(key, |colon| key + colon + 1);
    let mut at = end;
    for line in text[end..].split_inclusive('\n') {
        at += line.len();
        let content = line.trim_start();
        let indentation = line.len() - content.len();
        if !content.is_empty()
            && (indentation > column || indentation == column && content.starts_with("- "))
        {
            end = at;
        } else if !content.is_empty() && !content.starts_with('#') && !content.starts_with("{{") {
            break;
        }
    }
    start..end
}
