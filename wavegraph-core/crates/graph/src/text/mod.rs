//! Words that every report shares.

pub mod escape;
mod names;

use indexmap::IndexSet;
pub use names::Names;
use serde::Serialize;

use crate::Location;

/// A repository's text without the control characters that could steer a terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// The end of a line that says where, or nothing.
pub fn place(location: Option<&Location>) -> String {
    location.map_or(String::new(), |location| plain(&format!(" ({location})")))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more", naming each once.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST_NAMES: usize = 3;
    let names = names.into_iter().map(|name| name.as_ref().to_owned());
    let names = Vec::from_iter(names.collect::<IndexSet<_>>());
    match names.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] if most.len() <= MOST_NAMES => format!("{} and {last}", most.join(", ")),
        _ => format!(
            "{} and {} more",
            names[..MOST_NAMES].join(", "),
            names.len() - MOST_NAMES
        ),
    }
}

/// `label`, then the names, wrapped under each other.
pub fn wrapped(label: &str, names: impl Iterator<Item = String>) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if label.len() + line.len() + name.len() + 3 <= WIDTH => {
                *line += &format!(", {name}")
            }
            _ => lines.push(name),
        }
    }
    format!(
        "{label}{}",
        lines.join(&format!(",\n{}", " ".repeat(label.len())))
    )
}

/// Indented JSON with a final line break.
pub fn pretty_json(report: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(report);
    json.expect("reports hold only strings, numbers and lists") + "\n"
}
