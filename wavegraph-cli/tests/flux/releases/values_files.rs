//! `valuesFiles`.

use wavegraph_testkit::Repo;

use crate::fixture::*;

/// The chart applies to the namespace that its values spell.
fn with_chart_settings(settings: &str) -> Repo {
    let chart = format!("chart: ./charts/toys\n    {settings}");
    let repo = cluster(&[
        release("toys", "").replace("chart: ./charts/toys", &chart.replace('\n', "\n  "))
    ]);
    let place = "{{ .Values.site.town }}-{{ .Values.site.floor | default \"none\" }}/a";
    repo.chart("toys", &[config_map(place, "")])
        .write("charts/toys/values.yaml", "site: {town: own, floor: first}")
        .write("sites/north.yaml", "site: {town: north}")
        .write("sites/list.yaml", "[north]");
    repo
}

#[test]
fn they_replace_the_charts_defaults_unless_they_list_them() {
    for (settings, namespace) in [
        ("valuesFiles: []", "own-first"),
        ("valuesFiles: [./sites/north.yaml]", "north-none"),
        (
            "valuesFiles: [charts/toys/values.yaml, /sites/north.yaml]",
            "north-first",
        ),
        (
            "valuesFiles: [sites/north.yaml, gone.yaml]\n    ignoreMissingValuesFiles: true",
            "north-none",
        ),
    ] {
        let report = with_chart_settings(settings).check(&[]);
        assert_eq!(report.prerequisites(), [format!("Namespace/{namespace}")]);
        assert!(report.faults().is_empty());
    }
}

#[test]
fn one_that_cannot_be_merged_fails_the_chart() {
    for settings in [
        "valuesFiles: [values.yaml]",
        "valuesFiles: [sites/list.yaml]",
        "valuesFiles: [sites]\n    ignoreMissingValuesFiles: true",
    ] {
        let faults = with_chart_settings(settings).check(&[]).faults();
        assert_eq!(faults, ["blocked render-failure toys"], "{settings}");
    }
}

#[test]
fn one_whose_name_is_unknown_is_no_fault() {
    let repo = with_chart_settings("valuesFiles: ['sites/${SITE}.yaml']");
    assert!(repo.check(&[]).faults().is_empty());
    repo.wavegraph(&["check", "-v"])
        .says("without the values in sites/${SITE}.yaml");
}
