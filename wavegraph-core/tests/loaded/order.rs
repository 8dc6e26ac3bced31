//! What counts as a provider, and as order.

use wavegraph_core::{Outcome, Platform};

use crate::{ARGO_ROOT, FLUX_ROOT, kustomization, load, reader};

fn wave(platform: &Platform, name: &str) -> usize {
    let id = &platform
        .graph()
        .get(platform.find_phase(name).unwrap())
        .unwrap()
        .id;
    platform
        .plan()
        .waves
        .iter()
        .position(|wave| wave.contains(id))
        .unwrap()
}

#[test]
fn only_the_built_in_kind_meets_a_need_that_names_no_group() {
    for (api_version, is_provider) in [("v1", true), ("vault.example/v1", false)] {
        let secret = format!(
            "-- apps/secret.yaml --\n{{apiVersion: {api_version}, kind: Secret, metadata: {{name: login, namespace: default}}}}\n"
        );
        let platform = load(&[ARGO_ROOT, &reader("apps"), &secret]);
        let is_missing = platform
            .prerequisites()
            .iter()
            .any(|it| it.need == "Secret/default/login");
        assert_eq!(is_missing, !is_provider);
    }
}

#[test]
fn a_need_that_names_a_group_is_met_by_that_group_alone() {
    let files = "
-- apps/bucket.yaml --
{apiVersion: a.example/v1, kind: Bucket, metadata: {name: logs, namespace: default}}
-- wavegraph.yaml --
version: 1
present: [a.example/*]
phases: [{name: upload, needs: [Bucket.a.example/default/logs, Bucket.b.example/default/logs, Bucket/default/logs]}]
";
    let platform = load(&[ARGO_ROOT, files]);
    assert_eq!(
        platform.why("upload").unwrap().prerequisites,
        ["Bucket.b.example/default/logs"]
    );
}

#[test]
fn depending_on_a_parent_that_waits_is_depending_on_its_children() {
    for waits in [true, false] {
        let platform = load(&[
            FLUX_ROOT,
            &kustomization("top", "infra", &format!("wait: {waits}")),
            &kustomization("infra", "store", ""),
            &reader("store"),
            &kustomization("top", "shop", "dependsOn: [{name: infra}]"),
            &reader("shop"),
        ]);
        assert_eq!(wave(&platform, "store") < wave(&platform, "shop"), waits);
        let told = platform.why("shop").unwrap().to_string();
        assert_eq!(
            told.contains("it depends on infra, which waits for store"),
            waits,
            "{told}"
        );
    }
}

#[test]
fn a_state_whose_own_release_makes_its_namespace_waits_for_no_other() {
    let release = |name: &str| {
        format!(
            "-- {name}/main.tf --
provider \"helm\" {{ kubernetes = {{ config_path = \"~/.kube/config\" }} }}
provider \"kubernetes\" {{ config_path = \"~/.kube/config\" }}
resource \"helm_release\" \"main\" {{
  name = \"{name}-chart\"
  repository = \"https://charts.example\"
  chart = \"{name}\"
  namespace = \"tools\"
  create_namespace = true
}}
"
        )
    };
    let settings = "-- one/settings.tf --
resource \"kubernetes_config_map_v1\" \"settings\" {
  depends_on = [helm_release.main]
  metadata {
    name = \"settings\"
    namespace = \"tools\"
  }
}
";
    let platform = load(&[&release("one"), settings, &release("two")]);
    assert_eq!((wave(&platform, "one"), wave(&platform, "two")), (0, 0));
}

#[test]
fn a_remote_state_can_be_listed_or_declared_as_it_is_reported() {
    let state = "-- app/main.tf --
data \"terraform_remote_state\" \"net\" {
  backend = \"gcs\"
  config = { bucket = \"states\", prefix = \"net\" }
}
resource \"terraform_data\" \"a\" { input = data.terraform_remote_state.net.outputs.id }
";
    let need = load(&[state]).prerequisites()[0].need.clone();
    let is_blocked = |setting: &str| {
        let config = format!("-- wavegraph.yaml --\nversion: 1\ncomplete: true\n{setting}\n");
        load(&[state, &config])
            .findings()
            .iter()
            .any(|it| it.outcome == Outcome::Blocked)
    };
    assert!(is_blocked(""));
    assert!(!is_blocked(&format!("present: ['{need}']")));
    assert!(!is_blocked(&format!(
        "phases: [{{name: net, provides: ['{need}']}}]"
    )));
}
