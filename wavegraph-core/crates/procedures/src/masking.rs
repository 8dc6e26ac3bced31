//! Keeps secret values out of what is handed on.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

const MASK: &str = "…";
/// The most characters of a command that are shown.
const LENGTH: usize = 600;
/// A shell word. The end of a quotation may have been cut off.
const VALUE: &str = r#"(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\$\([^)]*\)|\{\{.*?\}\}|\\.|[^\s"'|;&])+"#;

const SECRET_WORDS: [&str; 8] = [
    "pass",
    "pwd",
    "token",
    "secret",
    "key",
    "credential",
    "auth",
    "private",
];
/// With these endings, a setting only says where a secret is.
const REFERENCES: [&str; 6] = ["name", "ref", "file", "path", "existingsecret", "enabled"];

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(--from-literal[= ] *)({VALUE})")));
static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(--[a-z-]*(?:password|token|secret)[= ] *| -[pu] +){VALUE}"
    ))
});
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"[A-Za-z0-9_.\]-]+="));
static WORD: LazyLock<Regex> = LazyLock::new(|| regex(&format!("^{VALUE}")));
static PRINTED: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"((?:echo|printf)(?: -[a-z]+)* |<<< *)({VALUE}(?: {VALUE})*)"
    ))
});
static CREDENTIALS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(://|[Bb]earer |[Aa]uthorization: [A-Za-z]+ )(?:[^/@ ]+(@)|([A-Za-z0-9_=+-]{16,}[\x22' ]))",
    )
});

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A command on one line, without secrets and without the bodies of its heredocs.
pub(crate) fn shown(command: &str) -> String {
    let mut text = one_line(command);
    if text.contains("--from-literal") {
        text = LITERAL.replace_all(&text, mask_literal).into_owned();
    }
    if ["password", "token", "-secret", " -p ", " -u "]
        .iter()
        .any(|part| text.contains(part))
    {
        text = FLAG
            .replace_all(&text, format!("${{1}}{MASK}"))
            .into_owned();
    }
    if ["echo", "printf", "<<<"]
        .iter()
        .any(|part| text.contains(part))
    {
        text = PRINTED.replace_all(&text, mask_printed).into_owned();
    }
    if text.contains('@') || text.contains("earer ") || text.contains("uthorization") {
        text = CREDENTIALS
            .replace_all(&text, format!("${{1}}{MASK}${{2}}"))
            .into_owned();
    }
    if text.contains('=') && has_secret_word(&text) {
        text = mask_assignments(&text);
    }
    text
}

fn one_line(command: &str) -> String {
    let mut words = Vec::new();
    for line in command.lines() {
        let line = line.trim_end();
        words.extend(line.trim_end_matches('\\').split_whitespace());
        let goes_on = line.ends_with(['\\', '|']);
        if !goes_on && line.replace("<<<", "").contains("<<") {
            break;
        }
    }
    let text = words.join(" ");
    match text.char_indices().nth(LENGTH) {
        Some((end, _)) => format!("{}{MASK}", &text[..end]),
        None => text,
    }
}

fn mask_literal(found: &Captures) -> String {
    let (key, _) = found[2].split_once('=').unwrap_or_default();
    format!("{}{}={MASK}", &found[1], key.trim_matches(['"', '\'']))
}

/// What is printed into a command is as good as a heredoc, unless it is one variable.
fn mask_printed(found: &Captures) -> String {
    let printed = found[2].trim_matches('"');
    match printed.starts_with('$') && !printed.contains(' ') {
        true => found[0].to_owned(),
        false => format!("{}{MASK}", &found[1]),
    }
}

fn has_secret_word(text: &str) -> bool {
    let text = text.to_lowercase();
    SECRET_WORDS.iter().any(|word| text.contains(word))
}

fn mask_assignments(text: &str) -> String {
    let mut masked = String::new();
    let mut rest = text;
    while let Some(found) = ASSIGNMENT.find(rest) {
        masked.push_str(&rest[..found.end()]);
        let name = found.as_str().trim_end_matches('=').to_lowercase();
        let before = rest[..found.start()].chars().next_back();
        rest = &rest[found.end()..];
        if !has_secret_word(&name) || REFERENCES.iter().any(|end| name.ends_with(end)) {
            continue;
        }
        let length = match before {
            Some(quote @ ('"' | '\'')) => rest.find(quote).unwrap_or(rest.len()),
            _ => WORD.find(rest).map_or(0, |value| value.end()),
        };
        masked.push_str(MASK);
        rest = &rest[length..];
    }
    masked + rest
}

/// The objects in a document. A Secret keeps its keys and loses their values.
pub(crate) fn objects_in(document: &Node) -> Vec<Object> {
    let mut objects = Object::all_in(document);
    for object in objects
        .iter_mut()
        .filter(|object| object.kind() == "Secret")
    {
        for field in ["data", "stringData"] {
            if let Some(data) = object.node.get_mut(field) {
                let blank = |entry: &wavegraph_source::Entry| {
                    (entry.key.clone(), Node::string("", entry.value.span))
                };
                *data = Node::mapping(data.entries().iter().map(blank), data.span);
            }
        }
    }
    objects
}
