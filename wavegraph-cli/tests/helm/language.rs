//! The template language and its functions give what the real Helm gives. Each line of a fixture
//! is one template.

use wavegraph_render::standalone::helm::{Charts, Request};
use wavegraph_testkit::Repo;

use crate::compare::{Helm, differences, leaves};

const REQUEST: Request<'_> = Request {
    chart: "",
    name: "demo",
    namespace: "apps",
    values: &[],
    set: &[],
    served: None,
};

fn chart() -> Repo {
    Repo::new([
        (
            "Chart.yaml",
            "{apiVersion: v2, name: demo, version: 1.0.0, appVersion: '2.0'}",
        ),
        ("values.yaml", include_str!("fixtures/values.yaml")),
        (
            "templates/_shared.tpl",
            r#"{{ define "shared" }}shared {{ . }}{{ end }}"#,
        ),
        ("files/a.txt", "one\ntwo\n"),
        ("files/deep/b.txt", "three"),
    ])
}

#[test]
fn templates_render_as_with_helm() {
    let Some(helm) = Helm::find() else { return };
    let repo = chart();
    let lines: Vec<&str> = include_str!("fixtures/rendered.txt").lines().collect();
    for (line, template) in (1..).zip(&lines) {
        repo.write(
            format!("templates/_{line}"),
            format!("{{{{ $v := .Values }}}}{template}"),
        );
        let included = format!(r#"{{{{ include "demo/templates/_{line}" . | toJson }}}}"#);
        let object = format!(
            "{{apiVersion: v1, kind: Line, metadata: {{name: '{line}'}}, text: {included} }}"
        );
        repo.write(format!("templates/{line}.yaml"), object);
    }
    let theirs = helm.theirs(repo.path(), &REQUEST).unwrap();
    let ours = helm.ours(&Charts::on_disk(repo.path()).unwrap(), &REQUEST);
    assert_eq!((ours.refused, ours.unread), (vec![], vec![]));
    assert_eq!(theirs.len(), lines.len());
    let found = differences(&leaves(&ours.objects), &leaves(&theirs));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn what_helm_refuses_is_refused_at_its_line() {
    let Some(helm) = Helm::find() else { return };
    let repo = chart();
    for template in include_str!("fixtures/refused.txt").lines() {
        repo.write("templates/a.yaml", format!("# first\n# {template}"));
        assert!(
            helm.theirs(repo.path(), &REQUEST).is_err(),
            "Helm accepts {template}"
        );
        let refused = helm
            .ours(&Charts::on_disk(repo.path()).unwrap(), &REQUEST)
            .refused;
        assert!(
            matches!(&refused[..], [only] if only.starts_with("templates/a.yaml:2: ")),
            "{template}: {refused:?}"
        );
    }
}
