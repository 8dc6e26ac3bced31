//! `wavegraph fix` where new waves are enough.

use wavegraph_testkit::{Repo, tool};

use crate::platform::{
    add_child, add_manifests, application, changed_lines, directory, fix, fix_blind_in, gated,
    waves,
};

fn late_queues() -> Repo {
    let repo = gated();
    add_child(&repo, "orders", 1, &[], &["Queue"]);
    add_child(&repo, "queues", 2, &["Queue"], &[]);
    repo
}

fn object(kind: &str, name: &str, wave: &str, rest: &str) -> String {
    let version = if kind == "Deployment" {
        "apps/v1"
    } else {
        "v1"
    };
    format!(
        "apiVersion: {version}\nkind: {kind}\nmetadata:\n  name: {name}\n  annotations:\n    argocd.argoproj.io/sync-wave: {wave}\n{rest}"
    )
}

fn deployment(wave: &str, volume: &str) -> String {
    let pod = format!(
        "{{containers: [{{name: main, image: shop, volumeMounts: [{{name: data, mountPath: /data}}]}}], volumes: [{{name: data, {volume}}}]}}"
    );
    object(
        "Deployment",
        "shop",
        wave,
        &format!("spec:\n  template:\n    spec: {pod}\n"),
    )
}

#[test]
fn nothing_is_written_without_being_asked() {
    let repo = late_queues();
    let before = repo.snapshot();
    repo.wavegraph(&["fix"])
        .success()
        .says("move orders from wave 1 to 3 (apps/orders.yaml:7)");
    repo.wavegraph(&["fix", "--check"]).exits(1);
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn only_the_number_changes_in_a_file_however_it_is_saved() {
    let repo = late_queues();
    let saved = format!(
        "\u{feff}{}",
        repo.read("apps/orders.yaml")
            .replace('"', "'")
            .replace('\n', "\r\n")
            .trim_end()
    );
    repo.write("apps/orders.yaml", &saved);
    fix(&repo, &[]);
    assert_eq!(repo.read("apps/orders.yaml"), saved.replace("'1'", "'3'"));
}

#[test]
fn one_provider_moves_rather_than_its_three_users() {
    let repo = late_queues();
    add_child(&repo, "billing", 1, &[], &["Queue"]);
    add_child(&repo, "mailer", 1, &[], &["Queue"]);
    fix(&repo, &[]);
    assert_eq!(
        waves(&repo, ["queues", "orders", "billing", "mailer"]),
        [0, 1, 1, 1]
    );
}

#[test]
fn order_that_holds_today_is_kept() {
    let repo = late_queues();
    add_child(&repo, "storage", 1, &["Volume"], &[]);
    add_manifests(&repo, "queues", &["Queue"], &["Volume"]);
    repo.write("wavegraph.yaml", "version: 1\npin: {orders: 1}\n");
    fix(&repo, &[]);
    assert_eq!(waves(&repo, ["storage", "queues", "orders"]), [-1, 0, 1]);
}

#[test]
fn the_fewest_waves_leave_an_unread_application_in_its_place() {
    let repo = late_queues();
    add_child(&repo, "docs", 7, &[], &[]);
    fix(&repo, &["--minimize", "waves"]);
    assert_eq!(waves(&repo, ["queues", "docs", "orders"]), [0, 0, 1]);

    let unknown =
        "    repoURL: https://charts.example\n    chart: mystery\n    targetRevision: 1.0.0\n";
    repo.write("apps/mystery.yaml", application("mystery", 20, unknown));
    add_child(&repo, "last", 30, &[], &[]);
    add_child(&repo, "docs", 7, &[], &[]);
    fix_blind_in(&repo, &["--minimize", "waves"], &["mystery"]);
    assert_eq!(
        waves(&repo, ["docs", "orders", "mystery", "last"]),
        [0, 1, 2, 3]
    );
}

#[test]
fn a_need_between_cousins_moves_their_parents() {
    let repo = gated();
    for (parent, wave, child) in [("shops", 1, "orders"), ("base", 2, "queues")] {
        repo.write(
            format!("apps/{parent}.yaml"),
            application(parent, wave, &directory(parent)),
        );
        repo.write(
            format!("{parent}/{child}.yaml"),
            application(child, 0, &directory(&format!("manifests/{child}"))),
        );
    }
    add_manifests(&repo, "orders", &[], &["Queue"]);
    add_manifests(&repo, "queues", &["Queue"], &[]);
    fix(&repo, &[]);
    assert_eq!(
        waves(&repo, ["base", "shops", "orders", "queues"]),
        [2, 3, 0, 0]
    );
}

#[test]
fn a_wave_that_a_patch_sets_is_changed_in_the_patch() {
    let repo = late_queues();
    repo.add(
        "-- apps/kustomization.yaml --
resources: [argocd-cm.yaml, orders.yaml, queues.yaml]
patches:
  - target: {name: orders}
    patch: |
      - op: replace
        path: /metadata/annotations/argocd.argoproj.io~1sync-wave
        value: \"0\"
",
    );
    assert_eq!(
        changed_lines(&fix(&repo, &[])),
        ["-        value: \"0\"", "+        value: \"3\""]
    );
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    repo.run(&kustomize, &["build", "apps"])
        .success()
        .says("sync-wave: \"3\"");
}

/// A root that is a chart, whose template gives each Application this wave.
fn templated(wave: &str) -> Repo {
    let repo = late_queues();
    let template =
        application("{{ $name }}", 0, &directory("manifests/{{ $name }}")).replace("\"0\"", wave);
    repo.write(
        "chart/templates/apps.yaml",
        format!("{{{{- range $name, $wave := .Values.waves }}}}\n---\n{template}{{{{- end }}}}\n"),
    );
    repo.write(
        "chart/templates/argocd-cm.yaml",
        repo.read("apps/argocd-cm.yaml"),
    );
    repo.write(
        "chart/Chart.yaml",
        "apiVersion: v2\nname: platform\nversion: 1.0.0\n",
    );
    repo.write("chart/values.yaml", "waves:\n  orders: 1\n  queues: 2\n");
    repo.replace("root.yaml", "path: apps", "path: chart");
    repo.remove("apps/orders.yaml")
        .remove("apps/queues.yaml")
        .remove("apps/argocd-cm.yaml");
    repo
}

#[test]
fn a_wave_from_a_charts_values_is_changed_there_and_stays_a_number() {
    let repo = templated("{{ $wave | quote }}");
    assert_eq!(
        changed_lines(&fix(&repo, &[])),
        ["-  orders: 1", "+  orders: 3"]
    );
    let Some(helm) = tool("helm") else { return };
    repo.run(&helm, &["template", "chart"])
        .success()
        .says("sync-wave: \"3\"");
}

#[test]
fn a_computed_wave_is_left_to_a_person() {
    let repo = templated("{{ mul $wave 10 | quote }}");
    let before = repo.snapshot();
    repo.wavegraph(&["fix", "--write"])
        .success()
        .says("To do by hand")
        .says("move orders from wave 10 to 21")
        .says("1 finding left");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn inside_an_application_a_late_config_map_moves_up_to_its_pod() {
    let repo = gated();
    add_child(&repo, "shop", 1, &[], &[]);
    repo.write(
        "manifests/shop/pod.yaml",
        deployment("\"1\"", "configMap: {name: prices}"),
    );
    repo.write(
        "manifests/shop/prices.yaml",
        object("ConfigMap", "prices", "\"4\"", ""),
    );
    fix(&repo, &[]).says("move ConfigMap prices from wave 4 to 1");
}

#[test]
fn a_claim_that_waits_for_its_pod_shares_its_wave() {
    let repo = gated();
    add_child(&repo, "shop", 1, &[], &[]);
    let class = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: zonal}\nvolumeBindingMode: WaitForFirstConsumer\n";
    repo.write("manifests/shop/class.yaml", class);
    repo.write(
        "manifests/shop/claim.yaml",
        object(
            "PersistentVolumeClaim",
            "data",
            "\"1\"",
            "spec: {storageClassName: zonal}\n",
        ),
    );
    repo.write(
        "manifests/shop/pod.yaml",
        deployment("\"5\"", "persistentVolumeClaim: {claimName: data}"),
    );
    fix(&repo, &[]).says("move PersistentVolumeClaim data from wave 1 to 5");
}

#[test]
fn an_unquoted_wave_is_quoted() {
    let repo = gated();
    add_child(&repo, "shop", 1, &[], &[]);
    repo.write(
        "manifests/shop/prices.yaml",
        object("ConfigMap", "prices", "-4", ""),
    );
    fix(&repo, &[]);
    assert_eq!(
        repo.read("manifests/shop/prices.yaml"),
        object("ConfigMap", "prices", "\"-4\"", "")
    );
}

#[test]
fn a_webhooks_user_that_it_needs_goes_before_it() {
    let repo = gated();
    add_child(&repo, "policy", 1, &[], &["Queue"]);
    add_child(&repo, "queues", 1, &["Queue"], &[]);
    repo.add(
        "-- manifests/policy/webhook.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: policy}
spec: {template: {metadata: {labels: {app: policy}}, spec: {containers: [{name: main, image: policy}]}}}
---
{apiVersion: v1, kind: Service, metadata: {name: policy}, spec: {selector: {app: policy}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
  - clientConfig: {service: {name: policy, namespace: default}}
    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
-- manifests/queues/secret.yaml --
{apiVersion: v1, kind: Secret, metadata: {name: brokers}}
",
    );
    repo.check(&[]).has("webhook-order queues");
    fix(&repo, &["--fresh"]).never_says("add the Application");
    assert_eq!(waves(&repo, ["queues", "policy"]), [1, 2]);
}

#[test]
fn a_hook_that_needs_an_ordinary_object_is_left_to_a_person() {
    let repo = gated();
    add_child(&repo, "shop", 1, &[], &[]);
    let hook = deployment(
        "\"0\"\n    argocd.argoproj.io/hook: PreSync",
        "configMap: {name: shop}",
    );
    repo.write("manifests/shop/hook.yaml", hook);
    repo.wavegraph(&["fix", "--check"])
        .success()
        .says("waves count only within a stage");
}
