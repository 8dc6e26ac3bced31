//! `fix --all` gives waves to a repository that has none, or says what it takes.

use wavegraph_testkit::Repo;

use crate::platform::{
    add_child, add_manifests, application, directory, fix, gated, ungated, waves,
};

fn without_wave(manifest: &str) -> String {
    let is_kept = |line: &&str| !line.contains("annotations:") && !line.contains("sync-wave");
    manifest.split_inclusive('\n').filter(is_kept).collect()
}

/// `orders` needs `queues`, which needs `stores`.
fn unordered(repo: Repo) -> Repo {
    add_child(&repo, "stores", 0, &["Store"], &[]);
    add_child(&repo, "queues", 0, &["Queue"], &["Store"]);
    add_child(&repo, "orders", 0, &[], &["Queue"]);
    for name in ["stores", "queues", "orders"] {
        let file = format!("apps/{name}.yaml");
        repo.write(&file, without_wave(&repo.read(&file)));
    }
    repo
}

#[test]
fn one_command_writes_the_waves_and_the_health_check() {
    let repo = unordered(ungated());
    fix(&repo, &["--all"]).says("add a health check");
    let [stores, queues, orders] = waves(&repo, ["stores", "queues", "orders"]);
    assert!(stores < queues && queues < orders);
}

#[test]
fn without_argocd_cm_it_says_to_commit_that() {
    let repo = unordered(ungated());
    let settings = repo.read("apps/argocd-cm.yaml");
    repo.remove("apps/argocd-cm.yaml");
    let refused = repo.wavegraph(&["fix", "--all"]);
    assert_eq!(refused.says("commit the live one").stdout, "");
    fix(repo.write("apps/argocd-cm.yaml", settings), &["--all"]);
}

#[test]
fn all_that_stands_in_the_way_is_named_at_once() {
    let repo = unordered(ungated());
    let reader = |secret| {
        format!(
            "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {secret}}}\n\
             spec: {{template: {{spec: {{containers: [{{name: a, image: a, envFrom: [{{secretRef: {{name: {secret}}}}}]}}]}}}}}}\n"
        )
    };
    repo.write("manifests/stores/pods.yaml", reader("one") + &reader("two"));
    repo.write("manifests/orders/pods.yaml", reader("three"));
    repo.wavegraph(&["fix", "--all"])
        .says("would then wait for Secret/default/one")
        .says("also not provided: Secret/default/two");
    let present = "version: 1\npresent: [Secret/default/one, Secret/default/two]\n";
    fix(repo.write("wavegraph.yaml", present), &["--all"]);
}

#[test]
fn applications_from_one_template_first_need_a_value_each() {
    let repo = gated();
    add_manifests(&repo, "queues", &["Queue"], &[]);
    add_manifests(&repo, "orders", &[], &["Queue"]);
    let each = application("{{ .name }}", 7, &directory("manifests/{{ .name }}"));
    let template =
        |body: &str| format!("{{{{- range .Values.apps }}}}\n---\n{body}{{{{- end }}}}\n");
    let settings = repo.read("apps/argocd-cm.yaml");
    repo.remove("apps/argocd-cm.yaml")
        .write("apps/templates/argocd-cm.yaml", settings)
        .write(
            "apps/Chart.yaml",
            "apiVersion: v2\nname: apps\nversion: 1.0.0\n",
        )
        .write(
            "apps/values.yaml",
            "apps:\n  - name: queues\n  - name: orders\n",
        )
        .write("apps/templates/apps.yaml", template(&without_wave(&each)));
    let refused = repo.wavegraph(&["fix", "--all"]);
    assert_eq!(
        refused
            .says("one template or patch sets the wave of both")
            .stdout,
        ""
    );

    let with_value = each.replace("\"7\"", "{{ .wave | quote }}");
    let values = "apps:\n  - name: queues\n    wave: 0\n  - name: orders\n    wave: 0\n";
    repo.write("apps/templates/apps.yaml", template(&with_value));
    fix(repo.write("apps/values.yaml", values), &["--all"]);
    let [queues, orders] = waves(&repo, ["queues", "orders"]);
    assert!(queues < orders);
}
