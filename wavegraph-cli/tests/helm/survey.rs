//! Measures equality with `helm template` on other people's charts. See `docs/helm.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use wavegraph_render::standalone::helm::{Charts, Request};

use crate::compare::{Helm, differences, leaves};

/// The charts in and below `directory`, without their subcharts.
fn find_charts(directory: &Path, found: &mut Vec<PathBuf>) {
    if directory.join("Chart.yaml").is_file() {
        return found.push(directory.to_owned());
    }
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_charts(&entry.path(), found);
        }
    }
}

/// No values, and then each `values-*.yaml` and `ci/*.yaml` of the chart.
fn value_files(chart: &Path) -> Vec<Option<PathBuf>> {
    let files = |directory: &Path| {
        fs::read_dir(directory)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    let is_variant = |file: &PathBuf| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("values-"))
    };
    let all = files(chart)
        .filter(is_variant)
        .chain(files(&chart.join("ci")));
    let sorted: BTreeSet<_> = all
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "yaml")
        })
        .collect();
    std::iter::once(None)
        .chain(sorted.into_iter().map(Some))
        .collect()
}

/// What differs, apart from what also differs between two runs of Helm.
fn lasting_differences(
    ours: &[Value],
    theirs: &[Value],
    again: impl FnOnce() -> Vec<Value>,
) -> Vec<String> {
    let (mut ours, mut theirs) = (leaves(ours), leaves(theirs));
    if ours == theirs {
        return Vec::new();
    }
    std::thread::sleep(std::time::Duration::from_secs(1));
    let again = leaves(&again());
    let count = theirs.len();
    theirs.retain(|leaf| again.binary_search(leaf).is_ok());
    // As many leaves as Helm draws at random may be different, and no others.
    if ours.len() == count {
        ours.retain(|leaf| {
            theirs.binary_search(leaf).is_ok()
                || theirs
                    .binary_search_by_key(&&leaf.0, |leaf| &leaf.0)
                    .is_ok()
        });
    }
    differences(&ours, &theirs)
}

fn judge(
    helm: &Helm,
    top: &Path,
    charts: &Charts,
    request: &Request<'_>,
) -> (&'static str, Vec<String>) {
    let ours = helm.ours(charts, request);
    let problems = [ours.refused.clone(), ours.unread.clone()].concat();
    match helm.theirs(top, request) {
        Err(complaint) if problems.is_empty() => ("only helm refuses", vec![complaint]),
        Err(_) => ("both refuse", Vec::new()),
        Ok(_) if !ours.refused.is_empty() => ("only wavegraph refuses", problems),
        Ok(_) if !ours.unread.is_empty() => ("blind spot", problems),
        Ok(theirs) => {
            let found = lasting_differences(&ours.objects, &theirs, || {
                helm.theirs(top, request).unwrap_or_default()
            });
            (
                if found.is_empty() {
                    "equal"
                } else {
                    "different"
                },
                found,
            )
        }
    }
}

#[test]
#[ignore = "needs a folder of charts, named by WAVEGRAPH_CHARTS"]
fn other_peoples_charts_render_as_with_helm() {
    wavegraph_testkit::private_network(|| {
        let Some(helm) = Helm::find() else { return };
        let top = PathBuf::from(
            env::var_os("WAVEGRAPH_CHARTS").expect("WAVEGRAPH_CHARTS names a folder"),
        );
        let mut directories = Vec::new();
        find_charts(&top, &mut directories);
        directories.sort();
        let mut tally = BTreeMap::new();
        for directory in directories {
            let charts = Charts::on_disk(&top).expect("the folder can be read");
            let chart = directory
                .strip_prefix(&top)
                .expect("it was found there")
                .to_string_lossy();
            for file in value_files(&directory) {
                let values = file
                    .as_ref()
                    .and_then(|file| fs::read_to_string(file).ok())
                    .unwrap_or_default();
                let request = Request {
                    chart: &chart,
                    name: "survey",
                    namespace: "apps",
                    values: &[&values],
                    ..Request::default()
                };
                let (verdict, details) = judge(&helm, &top, &charts, &request);
                eprintln!(
                    "{verdict}: {}",
                    file.as_ref().unwrap_or(&directory).display()
                );
                details
                    .iter()
                    .take(6)
                    .for_each(|detail| eprintln!("    {:.400}", detail.trim()));
                *tally.entry(verdict).or_insert(0) += 1;
            }
        }
        eprintln!("{tally:?}");
        assert!(
            tally.contains_key("equal")
                && !tally.contains_key("different")
                && !tally.contains_key("only wavegraph refuses")
        );
    });
}
