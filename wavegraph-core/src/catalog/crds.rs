//! How a chart's CRDs can be protected, switched off and installed on their own.

use super::expression::{Path, Test};
use super::format::{ChartEntry, CrdSettings, Route, Rule};
use super::subject::Subject;
use super::version::{Choice, Version};
use super::{Catalog, ChartQuery};
use crate::manifest::Object;
use crate::source::Node;

/// Values are dotted paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CrdOptions {
    /// Setting all of these to false leaves the CRDs out. Empty if no values can.
    pub(crate) switches: Vec<String>,
    /// They all lie in `crds/`, which an engine can skip.
    pub(crate) in_crd_directory: bool,
    /// Setting this to true gives them Helm's keep policy.
    pub(crate) keep: Option<String>,
    /// The mapping that holds their annotations.
    pub(crate) annotations: Option<String>,
    pub(crate) source: Option<CrdSource>,
}

/// Where the same CRDs can be had alone. The catalog knows that content too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CrdSource {
    /// A chart in the same repository.
    Chart {
        name: String,
        version: String,
    },
    Git {
        url: String,
        path: String,
        revision: String,
    },
}

impl Catalog {
    /// The ways to take a release's CRDs out of it, if the catalog knows the chart.
    pub(crate) fn crd_options(&self, query: &ChartQuery<'_>) -> Option<CrdOptions> {
        let entry = self.chart_entry(query)?;
        let rules = crd_rules(entry, query);
        Some(CrdOptions {
            switches: switches(&rules).unwrap_or_default(),
            in_crd_directory: !rules.is_empty()
                && rules.iter().all(|rule| rule.delivery == Some(Route::CrdDirectory)),
            keep: entry.crds.keep.as_ref().map(Path::to_string),
            annotations: entry.crds.annotations.as_ref().map(Path::to_string),
            source: entry.crds.source(query.version),
        })
    }
}

/// The rules that give this release a CRD.
fn crd_rules<'a>(entry: &'a ChartEntry, query: &ChartQuery<'_>) -> Vec<&'a Rule> {
    let version = Choice::among(&entry.checked, query.version).nearest;
    let mut rules = Vec::new();
    for rule in entry.rules.iter().filter(|rule| rule.holds_for(version)) {
        if rule.objects.iter().any(|sketch| sketch.contains_key("crd")) {
            Subject::new(query.values, &[]).apply(rule, &mut |_, _| rules.push(rule));
        }
    }
    rules
}

/// Few values that between them stop every rule. Only a value named after CRDs is trusted to leave
/// the rest of the chart alone.
fn switches(rules: &[&Rule]) -> Option<Vec<String>> {
    let stoppers = |rule: &&Rule| {
        let on = rule.when.iter().filter(|when| when.test == Test::On);
        let off = rule.unless.iter().filter(|unless| unless.test == Test::Off);
        let paths = on.chain(off).map(|condition| condition.path.to_string());
        paths.filter(|path| path.to_lowercase().contains("crd")).collect::<Vec<_>>()
    };
    let mut open: Vec<Vec<String>> = rules.iter().map(stoppers).collect();
    let mut chosen = Vec::new();
    while let Some(first) = open.first() {
        let widest =
            first.iter().max_by_key(|path| open.iter().filter(|paths| paths.contains(path)).count())?.clone();
        open.retain(|paths| !paths.contains(&widest));
        chosen.push(widest);
    }
    Some(chosen)
}

impl CrdSettings {
    /// Gives a stand-in the annotations that the values ask for, so that its protection shows.
    pub(super) fn annotate(&self, crd: &mut Object, values: Subject<'_>) {
        let value = |path: &Option<Path>| path.as_ref().and_then(|path| values.value(path));
        if let Some(annotations) = value(&self.annotations).filter(|annotations| annotations.is_mapping()) {
            crd.node.slot("metadata").slot("annotations").merge(&annotations);
        }
        if value(&self.keep).map_or(self.kept_by_default, |keep| keep.is_true()) {
            let keep = Node::string("keep", crd.span());
            crd.node.slot("metadata").slot("annotations").set("helm.sh/resource-policy", keep);
        }
    }

    fn source(&self, written: &str) -> Option<CrdSource> {
        let version = Version::exact(written);
        if let Some(name) = &self.sibling {
            let version = if self.sibling_versions.is_empty() {
                written.to_owned()
            } else {
                let earlier = self.sibling_versions.iter().filter(|(from, _)| Some(**from) <= version);
                earlier.max()?.1.to_string()
            };
            return Some(CrdSource::Chart { name: name.to_string(), version });
        }
        let git = self.git.as_ref().filter(|git| git.since <= version)?;
        let revision = format!("{}{}", git.tag_prefix, version?);
        Some(CrdSource::Git { url: git.url.clone(), path: git.path.clone(), revision })
    }
}
