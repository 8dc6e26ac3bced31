//! Deriving a catalog entry from a real chart, by rendering each template with its values changed.
//!
//! The chart is a black box. `survey` lists the values that a template could read, `probe` finds those
//! that bring each object about, `marks` follows values into the objects, and `merge` joins the rules
//! of all templates and versions.

mod change;
mod chart;
mod marks;
mod merge;
mod probe;
mod summary;
mod survey;
mod write;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use wavegraph_graph::Error;
use wavegraph_source::read_text;

use self::chart::{Chart, Template};
use self::probe::Probe;
use self::survey::Survey;
use crate::catalog::Catalog;
use crate::catalog::format::{ChartEntry, Entries, FORMAT_VERSION, Rule};

/// A catalog entry that [`learn_chart`] derived.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedChart {
    /// The text of a catalog file.
    pub entry: String,
    /// Templates that could not be probed in full, each with the cause.
    pub warnings: Vec<String>,
}

impl LearnedChart {
    /// As [`learn_chart`], with the values in a file.
    pub fn from_files(versions: &[PathBuf], values: Option<&Path>) -> Result<LearnedChart, Error> {
        let Some(file) = values else {
            return learn_chart(versions, None);
        };
        let text = read_text(file)
            .map_err(|error| Error::Read(format!("cannot read {}: {error}", file.display())))?;
        learn_chart(versions, Some(&text))
    }
}

/// Derives one catalog entry from one or more versions of a chart, each a directory or an archive.
/// `values` is YAML with any values that the chart cannot render without.
pub fn learn_chart(versions: &[PathBuf], values: Option<&str>) -> Result<LearnedChart, Error> {
    let mut charts = versions
        .iter()
        .map(|path| Chart::open(path, values))
        .collect::<Result<Vec<_>, _>>()?;
    charts.sort_by_key(|chart| chart.version);
    let newest = charts
        .last()
        .ok_or_else(|| Error::Read("name a chart's directory or archive".into()))?;
    if let Some(other) = charts.iter().find(|chart| chart.name != newest.name) {
        return Err(Error::Impossible(format!(
            "{} and {} are different charts; learn each on its own",
            other.name, newest.name
        )));
    }
    if let Some([twice, _]) = charts.array_windows().find(|[a, b]| a.version == b.version) {
        return Err(Error::Impossible(format!(
            "version {} is named twice",
            twice.version
        )));
    }
    let mut warnings = Vec::new();
    let learned: Vec<_> = charts
        .iter()
        .map(|chart| (chart.version, rules_of(chart, &mut warnings)))
        .collect();
    let entry = ChartEntry {
        name: newest.name.as_str().into(),
        source: newest.source.clone(),
        checked: charts.iter().map(|chart| chart.version).collect(),
        rules: merge::across_versions(&learned),
        ..ChartEntry::default()
    };
    let mut file = json!(Entries {
        version: FORMAT_VERSION,
        charts: vec![entry],
        ..Entries::default()
    });
    summary::generalize(&mut file, &newest.name);
    Ok(LearnedChart {
        entry: write::document(&file),
        warnings,
    })
}

fn rules_of(chart: &Chart, warnings: &mut Vec<String>) -> Vec<Rule> {
    let catalog = Catalog::built_in();
    let survey = Survey::of(chart);
    let probe = |template: &Template| {
        let mut probe = Probe::new(chart, template, &catalog, survey.change_set(template));
        let found = probe.discover();
        let mut rules: Vec<Rule> = found
            .iter()
            .flat_map(|discovery| probe.trace(discovery))
            .collect();
        rules.extend(probe.passed_on());
        let warning = probe
            .shortfall(rules.is_empty())
            .map(|cause| format!("{} {}: {cause}", chart.version, template.path));
        (rules, warning)
    };
    let (rules, shortfalls): (Vec<_>, Vec<_>) = chart
        .templates
        .par_iter()
        .filter(|template| is_worth_probing(template))
        .map(probe)
        .unzip();
    let left_out = |name| {
        format!(
            "{}: the subchart {name} is absent or empty, so the entry lacks its objects",
            chart.version
        )
    };
    warnings.extend(chart.absent.iter().map(left_out));
    warnings.extend(shortfalls.into_iter().flatten());
    let mut rules = rules.concat();
    merge::prune(&mut rules);
    rules
}

fn is_worth_probing(template: &Template) -> bool {
    let kinds = survey::kinds_in(template);
    template.has_output
        && (kinds.is_empty() || kinds.iter().any(|kind| !summary::IDLE_KINDS.contains(kind)))
}
