//! Data sources that read an object which their own state puts into the cluster.

use wavegraph_testkit::{Cluster, Repo, Tofu, private_network};

use crate::first_plan::agree;

const PROVIDERS: &str = "provider \"kubernetes\" {\n config_path = \"~/.kube/config\"\n}\n\
                         provider \"helm\" {\n kubernetes = { config_path = \"~/.kube/config\" }\n}\n";

const CHART: &str = "
    -- chart/Chart.yaml --
    {apiVersion: v2, name: door, version: 1.0.0}
    -- chart/templates/service.yaml --
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {ports: [{port: 80}]}}
";

fn block(header: &str, name: &str, more: &str) -> String {
    format!("{header} {{\n metadata {{\n name = \"{name}\"\n }}\n {more}\n}}\n")
}

/// A ConfigMap that takes `value` from a lookup of itself.
fn own_copy(value: &str) -> String {
    let data = format!("data = {{ key = {value} }}");
    PROVIDERS.to_owned()
        + &block(r#"data "kubernetes_config_map_v1" "live""#, "notes", "")
        + "locals {\n live = data.kubernetes_config_map_v1.live.data\n}\n"
        + &block(
            r#"resource "kubernetes_config_map_v1" "notes""#,
            "notes",
            &data,
        )
}

/// A release, and an output from a lookup of its Service.
fn charted(more: &str) -> String {
    PROVIDERS.to_owned()
        + "resource \"helm_release\" \"door\" {\n name = \"door\"\n chart = \"../chart\"\n}\n"
        + &block(r#"data "kubernetes_service_v1" "door""#, "door", more)
        + "output \"address\" {\n value = data.kubernetes_service_v1.door.spec[0].cluster_ip\n}\n"
}

#[test]
fn a_missing_object_blocks_exactly_when_something_reaches_into_it() {
    private_network(|| {
        let repo = Repo::txtar(CHART);
        let (Some(cluster), Some(tofu)) = (Cluster::start(), Tofu::offline(&repo)) else {
            return;
        };
        cluster.attach(&repo);
        let any_kind = block(
            r#"data "kubernetes_resource" "a""#,
            "notes",
            "api_version = \"v1\"\n kind = \"ConfigMap\"",
        )
        .replace("name =", "namespace = \"default\"\n name =");
        let cases = [
            ("attribute", own_copy("local.live.key"), Some("null value")),
            (
                "function",
                own_copy(r#"lookup(local.live, "key", "")"#),
                Some("must not be null"),
            ),
            ("tried", own_copy(r#"try(local.live.key, "")"#), None),
            (
                "tested",
                own_copy(r#"local.live == null ? "" : local.live.key"#),
                None,
            ),
            (
                "any-kind",
                own_copy(r#""a""#) + &any_kind,
                Some("null object"),
            ),
            ("charted", charted(""), Some("null value")),
            (
                "deferred",
                charted("depends_on = [helm_release.door]"),
                None,
            ),
        ];
        for (name, text, _) in &cases {
            repo.write(format!("{name}/main.tf"), text);
        }
        agree(&repo, &tofu, &cases.map(|(name, _, error)| (name, error)));
    });
}

#[test]
fn only_an_order_that_can_work_is_advised() {
    let repo = Repo::txtar(CHART);
    repo.write("s/main.tf", charted(""))
        .wavegraph(&["check"])
        .says("give the data source a depends_on");
    repo.write("s/main.tf", own_copy("local.live.key"))
        .wavegraph(&["check"])
        .says("no order works")
        .never_says("wavegraph split");
    repo.wavegraph(&["runbook"]).never_says("-target");
}

#[test]
fn an_object_of_another_name_or_cluster_is_not_the_states_own() {
    let text = own_copy("local.live.key");
    let other_name = text.replacen("\"notes\"", "\"theirs\"", 1);
    let other_cluster = text.replacen("\"live\" {", "\"live\" {\n provider = kubernetes.old", 1)
        + "provider \"kubernetes\" {\n alias = \"old\"\n host = \"https://old.example\"\n}\n";
    for text in [other_name, other_cluster] {
        Repo::new([("main.tf", text)]).check(&[]).clean();
    }
}
