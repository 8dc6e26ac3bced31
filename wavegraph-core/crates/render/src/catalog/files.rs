//! Reading catalog files. A built-in one is found by its name, and parsed when first used.

use std::sync::OnceLock;

use wavegraph_source::{Span, yaml};

use super::format::{Entries, FORMAT_VERSION, Rule};
use super::stand_in;

pub(super) struct File {
    pub(super) name: &'static str,
    pub(super) text: &'static str,
    json: &'static str,
    entries: OnceLock<Entries>,
}

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

impl File {
    const fn new(name: &'static str, text: &'static str, json: &'static str) -> File {
        File {
            name,
            text,
            json,
            entries: OnceLock::new(),
        }
    }

    /// A test holds that every built-in file is valid, and that its JSON says the same.
    pub(super) fn entries(&self) -> &Entries {
        self.entries
            .get_or_init(|| match serde_json::from_str(self.json) {
                Ok(entries) => entries,
                // No input can cause this, and going on without the file would give wrong verdicts.
                Err(error) => panic!(
                    "the built-in catalog file {} is invalid: {error}",
                    self.name
                ),
            })
    }
}

pub(super) fn find(section: &'static [File], name: &str) -> Option<&'static Entries> {
    section
        .binary_search_by(|file| file.name.cmp(name))
        .ok()
        .map(|index| section[index].entries())
}

/// Kubernetes' own kinds.
pub(super) fn kubernetes() -> Option<&'static Entries> {
    find(&KINDS, "kubernetes")
}

/// The kinds of any group that Argo CD has a health check for.
pub(super) fn argocd_health() -> Option<&'static Entries> {
    find(&KINDS, "argocd-health")
}

/// Each section's directory, and its files.
pub(super) fn sections() -> [(&'static str, &'static [File]); 4] {
    [
        ("charts", &CHARTS),
        ("kinds", &KINDS),
        ("manifests", &MANIFESTS),
        ("workloads", &WORKLOADS),
    ]
}

/// Parses and checks a file that anyone may have written.
pub(super) fn parse(text: &str) -> Result<Entries, String> {
    // This parser goes first because it limits nesting and the expansion of aliases.
    let document = yaml::parse(text, |range| Span {
        start: range.start as u32,
        ..Span::NONE
    })
    .single()
    .map_err(|error| {
        let line = 1 + text
            .bytes()
            .take(error.span.start as usize)
            .filter(|&byte| byte == b'\n')
            .count();
        format!("{} at line {line}", error.message)
    })?;
    if document.field("version").as_int() != Some(FORMAT_VERSION.into()) {
        return Err(format!(
            "it must say `version: {FORMAT_VERSION}`, the only format that this wavegraph reads"
        ));
    }
    let entries: Entries = serde_yaml::from_str(text).map_err(|error| error.to_string())?;
    let about_objects = (entries.kinds.iter().flat_map(|entry| &entry.rules))
        .chain(entries.workloads.iter().flat_map(|entry| &entry.rules))
        .chain(&entries.pod);
    let about_releases = (entries.charts.iter().flat_map(|entry| &entry.rules))
        .chain(entries.manifests.iter().flat_map(|entry| &entry.rules));
    let has_lists = |rule: &Rule| rule.needs.len() + rule.uses.len() + rule.provides.len() > 0;
    if about_releases.clone().any(has_lists) {
        return Err(
            "in a chart or manifest, `needs`, `uses` and `provides` belong to one of a rule's `objects`"
                .into(),
        );
    }
    about_objects
        .chain(about_releases)
        .flat_map(|rule| &rule.objects)
        .try_for_each(stand_in::validate)?;
    Ok(entries)
}
