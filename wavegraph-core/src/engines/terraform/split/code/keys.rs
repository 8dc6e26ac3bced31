//! The text of a backend key for a new state, made from that of the old one.

use wavegraph_source::path;

use super::places::Places;
use super::text::{escaped, quoted};
use crate::engines::terraform::knowledge::{BackendType, RESOURCES};

/// Makes keys for one new state.
#[derive(Clone, Copy)]
pub(super) struct NewKey<'a> {
    /// The backend's type.
    pub(super) kind: &'a str,
    pub(super) places: &'a Places,
    pub(super) home: usize,
    pub(super) level: usize,
}

/// Whether a setting must differ between two states of one store.
pub(super) fn changes_with_key(kind: &str, setting: &str) -> bool {
    let follows = |known: &BackendType| known.follow_key.iter().any(|name| name == setting);
    RESOURCES
        .backend(kind)
        .is_some_and(|known| known.is_key(setting) || follows(known))
}

impl NewKey<'_> {
    /// What the new state adds to a key.
    pub(super) fn label(self) -> String {
        let label = escaped(&self.places.labels[self.level]);
        // This backend numbers the parts of a large state, and refuses a suffix that ends as they do.
        let ends_in_number = label
            .rsplit('-')
            .next()
            .is_some_and(|last| last.parse::<u64>().is_ok());
        if self.kind == "kubernetes" && ends_in_number {
            label + "-state"
        } else {
            label
        }
    }

    /// From the old key's source text: with the new directory in place of the old one, or else the label added.
    pub(super) fn made_from(self, source: &str) -> String {
        let Some(key) = source
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        else {
            return format!("\"${{{source}}}-{}\"", self.label());
        };
        let new = match self.kind {
            "http" => self.address(key),
            "kubernetes" => self.labelled(key),
            _ => self
                .with_new_directory(key)
                .unwrap_or_else(|| self.labelled(key)),
        };
        format!("\"{new}\"")
    }

    /// The setting and its value, where the old state goes by its backend's default.
    pub(super) fn in_place_of_default(self) -> Option<(&'static str, String)> {
        let known = RESOURCES.backend(self.kind)?;
        let value = match known.default_key.as_deref()? {
            "" => quoted(path::file_name(&self.places.states[self.level])),
            default => self.made_from(&quoted(default)),
        };
        Some((known.keys.first()?, value))
    }

    fn with_new_directory(self, key: &str) -> Option<String> {
        let [old, new] =
            [self.home, self.level].map(|it| escaped(path::file_name(&self.places.states[it])));
        let is_whole_part = |&at: &usize| {
            let after = &key[at + old.len()..];
            (at == 0 || key[..at].ends_with('/'))
                && (after.is_empty() || after.starts_with('/') || after == ".tfstate")
        };
        let at = key
            .rmatch_indices(&old)
            .map(|(at, _)| at)
            .find(is_whole_part)
            .filter(|_| !old.is_empty())?;
        Some(format!("{}{new}{}", &key[..at], &key[at + old.len()..]))
    }

    fn labelled(self, key: &str) -> String {
        let endings = [".tfstate", "/lock", "/unlock", "/", "-"];
        let (stem, ending) = endings
            .iter()
            .find_map(|end| Some((key.strip_suffix(end)?, *end)))
            .unwrap_or((key, ""));
        let separator = if stem.is_empty() { "" } else { "-" };
        format!("{stem}{separator}{}{ending}", self.label())
    }

    /// Only the end of a URL's path names the state. One without a path stays, and so is refused later.
    fn address(self, url: &str) -> String {
        let (place, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let after_scheme = place.split_once("://").map_or(place, |(_, rest)| rest);
        let has_path = after_scheme.trim_end_matches('/').contains('/');
        if has_path {
            self.labelled(place) + query
        } else {
            url.to_owned()
        }
    }
}
