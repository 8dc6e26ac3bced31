//! A value that is not known here switches nothing on.

use wavegraph_testkit::Repo;

const RELEASE: &str = r#"
    -- main.tf --
    variable "on" {}
    variable "name" {}
    resource "helm_release" "shop" {
      name   = "shop"
      chart  = "./chart"
      values = [yamlencode({ name = var.name, extra = var.on })]
    }
    -- chart/Chart.yaml --
    apiVersion: v2
    name: shop
    version: 1.0.0
    -- chart/templates/all.yaml --
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: "{{ .Values.name }}-settings"
      namespace: always
    {{- if .Values.extra }}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: extra
      namespace: sometimes
    {{- end }}
"#;

#[test]
fn an_unknown_value_switches_no_object_of_a_chart_on() {
    let repo = Repo::txtar(RELEASE);
    let report = repo.check(&[]).blind_in(&["shop"]);
    assert_eq!(report.prerequisites(), ["Namespace/always"]);
    repo.write("terraform.tfvars", "on = true\n");
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["Namespace/always", "Namespace/sometimes"]
    );
}

#[test]
fn a_switch_stays_off_in_a_chart_that_requires_another_unknown_value() {
    let repo = Repo::txtar(RELEASE);
    repo.replace("main.tf", "extra", "enabled")
        .replace(
            "chart/templates/all.yaml",
            ".Values.extra",
            ".Values.enabled",
        )
        .replace(
            "chart/templates/all.yaml",
            ".Values.name",
            "required `a name` .Values.name",
        );
    let report = repo.check(&[]).blind_in(&["shop"]);
    assert_eq!(report.prerequisites(), ["Namespace/always"]);
}

#[test]
fn a_resource_that_may_not_exist_makes_no_fault_of_order() {
    let count = "count = var.on ? 1 : 0";
    for (of_maker, of_user) in [(count, ""), ("", count)] {
        let text = format!(
            "variable \"on\" {{}}\n\
             resource \"kubernetes_namespace\" \"a\" {{\n {of_maker}\n depends_on = [kubernetes_secret.a]\n metadata {{ name = \"shop\" }}\n}}\n\
             resource \"kubernetes_secret\" \"a\" {{\n {of_user}\n metadata {{\n name = \"a\"\n namespace = \"shop\"\n }}\n}}\n"
        );
        let repo = Repo::new([("main.tf", text)]);
        repo.check(&[]).clean();
        repo.write("terraform.tfvars", "on = true\n");
        repo.check(&[]).has("blocked namespace-order");
    }
}
