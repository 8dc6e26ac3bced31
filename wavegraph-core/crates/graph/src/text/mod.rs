//! Words that every report shares.

pub mod escape;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Location, Phase, Wait};

/// What to call each phase: its name, or its id if others share the name.
#[derive(Clone, Debug, Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn of(phases: &[Phase]) -> Names {
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for phase in phases {
            *uses.entry(&phase.name).or_default() += 1;
        }
        let unique = phases.iter().filter(|phase| uses[phase.name.as_str()] == 1);
        Names(
            unique
                .map(|phase| (phase.id.clone(), phase.name.clone()))
                .collect(),
        )
    }

    pub fn get(&self, id: &str) -> String {
        plain(self.0.get(id).map_or(id, String::as_str))
    }

    /// "shop needs Namespace/shop from base (apps/shop.yaml:4)".
    pub fn sentence(&self, wait: &Wait) -> String {
        let provider = match wait.need {
            Some(_) => format!(" from {}", self.get(&wait.to)),
            None => String::new(),
        };
        let place = place(wait.location.as_ref());
        format!(
            "{} {}{provider}{place}",
            self.get(&wait.from),
            plain(&wait.reason)
        )
    }
}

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

/// Indented JSON with a final line break.
pub fn pretty_json(report: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(report);
    json.expect("reports hold only strings, numbers and lists") + "\n"
}
