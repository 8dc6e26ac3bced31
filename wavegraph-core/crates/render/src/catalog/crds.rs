//! How a chart's CRDs can be protected, switched off and installed on their own.

use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, RESOURCE_POLICY};

use super::expression::{Path, Test};
use super::format::{ChartEntry, CrdSettings, Route, Rule};
use super::subject::Subject;
use super::version::{Choice, Version};
use super::{Catalog, ChartQuery};

/// Values are dotted paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrdOptions {
    /// Setting all of these to false leaves the CRDs out. Empty if no values can.
    pub switches: Vec<String>,
    /// They all lie in `crds/`, which an engine can skip.
    pub in_crd_directory: bool,
    /// Setting this to true gives them Helm's keep policy.
    pub keep: Option<String>,
    /// The mapping that holds their annotations.
    pub annotations: Option<String>,
    /// The error says why the CRDs of this version cannot be had alone.
    pub source: Result<CrdSource, String>,
}

/// Where the same CRDs can be had alone. The catalog knows that content too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CrdSource {
    /// A chart in the same repository.
    Chart { name: String, version: String },
    Git {
        url: String,
        path: String,
        revision: String,
    },
}

impl Catalog {
    /// The ways to take a release's CRDs out of it, if the catalog knows the chart.
    pub fn crd_options(&self, query: &ChartQuery<'_>) -> Option<CrdOptions> {
        let entry = self.chart_entry(query)?;
        let rules = crd_rules(entry, query);
        Some(CrdOptions {
            switches: switches(&rules).unwrap_or_default(),
            in_crd_directory: !rules.is_empty()
                && rules
                    .iter()
                    .all(|rule| rule.delivery == Some(Route::CrdDirectory)),
            keep: entry.crds.keep.as_ref().map(Path::to_string),
            annotations: entry.crds.annotations.as_ref().map(Path::to_string),
            source: crd_source(entry, query.version),
        })
    }
}

/// The rules that give this release a CRD.
fn crd_rules<'a>(entry: &'a ChartEntry, query: &ChartQuery<'_>) -> Vec<&'a Rule> {
    let version = Choice::among(&entry.checked, query.version).nearest;
    let mut rules = Vec::new();
    for rule in entry.rules.iter().filter(|rule| rule.holds_for(version)) {
        if rule
            .objects
            .iter()
            .any(|summary| summary.contains_key("crd"))
        {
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
        paths
            .filter(|path| path.to_lowercase().contains("crd"))
            .collect::<Vec<_>>()
    };
    let mut open: Vec<Vec<String>> = rules.iter().map(stoppers).collect();
    let mut chosen = Vec::new();
    while let Some(first) = open.first() {
        let widest = first
            .iter()
            .max_by_key(|path| open.iter().filter(|paths| paths.contains(path)).count())?
            .clone();
        open.retain(|paths| !paths.contains(&widest));
        chosen.push(widest);
    }
    Some(chosen)
}

impl CrdSettings {
    /// Gives a stand-in the annotations that the values ask for, so that its protection shows.
    pub(super) fn annotate(&self, crd: &mut Object, values: Subject<'_>) {
        let value = |path: &Option<Path>| path.as_ref().and_then(|path| values.value(path));
        if let Some(annotations) =
            value(&self.annotations).filter(|annotations| annotations.is_mapping())
        {
            crd.node
                .slot("metadata")
                .slot("annotations")
                .merge(&annotations);
        }
        if value(&self.keep).map_or(self.kept_by_default, |keep| keep.is_true()) {
            let keep = Node::string("keep", crd.span());
            crd.node
                .slot("metadata")
                .slot("annotations")
                .set(RESOURCE_POLICY, keep);
        }
    }
}

/// Only CRDs that are known to belong to this very version will do: others may downgrade the live ones.
fn crd_source(entry: &ChartEntry, written: &str) -> Result<CrdSource, String> {
    let chart = &entry.name;
    let settings = &entry.crds;
    let unchecked = || format!("the catalog has not checked which CRDs go with {chart} {written}");
    let version = Version::exact(written).ok_or_else(|| {
        format!("{chart} is not pinned to one version, so its CRDs could fall behind it")
    });
    match (&settings.sibling, &settings.git) {
        (Some(sibling), _) if settings.sibling_versions.is_empty() => {
            version?;
            // A digest belongs to the chart itself.
            let version = written.split('@').next().unwrap_or(written).to_owned();
            Ok(CrdSource::Chart {
                name: sibling.to_string(),
                version,
            })
        }
        (Some(sibling), _) => {
            let version = version?;
            let newest_known = entry
                .checked
                .iter()
                .chain(settings.sibling_versions.keys())
                .max();
            let earlier = settings
                .sibling_versions
                .iter()
                .filter(|(from, _)| **from <= version);
            let (_, paired) = earlier
                .max()
                .filter(|_| Some(&version) <= newest_known)
                .ok_or_else(unchecked)?;
            Ok(CrdSource::Chart {
                name: sibling.to_string(),
                version: paired.to_string(),
            })
        }
        (None, Some(git)) => {
            let version = version?;
            if Some(version) < git.since {
                return Err(unchecked());
            }
            let revision = format!("{}{version}", git.tag_prefix);
            Ok(CrdSource::Git {
                url: git.url.clone(),
                path: git.path.clone(),
                revision,
            })
        }
        (None, None) => Err(format!(
            "the catalog knows no source that holds the CRDs of {chart} alone"
        )),
    }
}
