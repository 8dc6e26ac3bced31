//! A wave that a chart's template lacks is added to the template.

use wavegraph_testkit::Repo;

use crate::platform::{application, changed_lines, crd, directory, fix, gated};

const LABELS: &str = "  labels:\n    {{- include \"labels\" . | nindent 4 }}\n";

/// A chart whose Queue needs a CRD from the chart's own child, in the same wave.
fn chart_with(metadata: &str) -> Repo {
    let repo = gated();
    let parent = application("parent", 1, &directory("chart"));
    repo.write("apps/parent.yaml", parent)
        .write("operator/crd.yaml", crd("Queue"))
        .write(
            "chart/Chart.yaml",
            "apiVersion: v2\nname: parent\nversion: 1.0.0\n",
        )
        .write(
            "chart/templates/_helpers.tpl",
            "{{- define \"labels\" -}}\nteam: shop\n{{- end }}\n",
        )
        .write(
            "chart/templates/operator.yaml",
            application("operator", 0, &directory("operator")),
        )
        .write("wavegraph.yaml", "version: 1\npin: {operator: 0}\n")
        .write(TEMPLATE, format!("{HEAD}{metadata}spec:\n  size: 1\n"));
    repo
}

const TEMPLATE: &str = "chart/templates/queue.yaml";
const HEAD: &str = "apiVersion: example.com/v1\nkind: Queue\nmetadata:\n";
const NAME: &str = "  name: {{ .Release.Name }}-jobs\n";

#[test]
fn annotations_are_added_once_among_the_keys_that_are_always_written() {
    let added = "  annotations:\n    argocd.argoproj.io/sync-wave: \"1\"\n    \
        argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true\n";
    let optional = format!("  {{{{- if .Release.Name }}}}\n{LABELS}  {{{{- end }}}}\n");
    for rest in [LABELS, &optional] {
        for newline in ["\n", "\r\n"] {
            let repo = chart_with(&format!("{NAME}{rest}"));
            repo.write(TEMPLATE, repo.read(TEMPLATE).replace('\n', newline));
            fix(&repo, &[]);
            let expected = format!("{HEAD}{NAME}{added}{rest}spec:\n  size: 1\n");
            assert_eq!(repo.read(TEMPLATE), expected.replace('\n', newline));
        }
    }
}

#[test]
fn annotations_that_are_partly_computed_get_one_more() {
    let repo = chart_with(&format!(
        "{NAME}  annotations:\n    owner: {{{{ .Release.Name }}}}\n"
    ));
    let output = fix(&repo, &[]);
    assert!(
        changed_lines(&output)
            .iter()
            .all(|it| it.starts_with("+    argocd"))
    );
    assert_eq!(repo.read(TEMPLATE).matches("annotations:").count(), 1);
}

#[test]
fn not_where_other_values_could_write_the_key_again() {
    for rest in [
        "  {{- with .Values.notes }}\n  annotations: {{ toJson . }}\n  {{- end }}\n",
        "  {{- with .Values.more }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}\n",
    ] {
        let repo = chart_with(&format!("{NAME}{rest}"));
        let output = repo
            .wavegraph(&["fix"])
            .says("may write `annotations` itself");
        assert_eq!(output.stdout, "");
    }
}
