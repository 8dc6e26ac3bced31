//! Hooks, waves and the dry run inside one Application.

mod health;
mod hooks;
mod refusals;

use crate::fixtures::*;

fn faults(manifests: &[String]) -> Vec<String> {
    platform(&[("root", manifests)]).check(&[]).faults()
}

#[test]
fn a_crd_and_a_namespace_move_ahead_of_their_first_user() {
    let namespace = in_wave(object("v1", "Namespace", "sky", ""), 4);
    assert!(
        faults(&[
            with(kite("red"), "namespace: sky"),
            in_wave(crd(), 3),
            namespace
        ])
        .is_empty()
    );
}

#[test]
fn a_pod_may_share_a_wave_with_its_config_but_not_precede_it() {
    let pod = workload("Deployment", "web", &reading("tuning"));
    assert!(faults(&[pod.clone(), config_map("tuning")]).is_empty());
    assert_eq!(
        faults(&[pod, in_wave(config_map("tuning"), 1)]),
        ["blocked object-order root"]
    );
}

#[test]
fn an_optional_reference_needs_nothing() {
    let pod = workload("Deployment", "web", &reading("tuning, optional: true"));
    assert!(faults(&[pod, in_wave(config_map("tuning"), 1)]).is_empty());
}

#[test]
fn hooks_run_before_every_wave() {
    let job = workload("Job", "migrate", &reading("tuning"));
    let early = in_wave(config_map("tuning"), -9);
    for hook in [
        "argocd.argoproj.io/hook: PreSync",
        "helm.sh/hook: 'post-install,pre-upgrade'",
    ] {
        let hooked = with(job.clone(), &format!("annotations: {{{hook}}}"));
        assert_eq!(
            faults(&[hooked, early.clone()]),
            ["blocked object-order root"],
            "{hook}"
        );
    }
    for hook in [
        "argocd.argoproj.io/hook: PostSync",
        "argocd.argoproj.io/hook: Skip",
        "helm.sh/hook: test",
    ] {
        let hooked = with(job.clone(), &format!("annotations: {{{hook}}}"));
        assert!(
            faults(&[hooked, in_wave(config_map("tuning"), 9)]).is_empty(),
            "{hook}"
        );
    }
}

#[test]
fn a_claim_that_waits_for_its_consumer_must_share_its_wave() {
    let class = object(
        "storage.k8s.io/v1",
        "StorageClass",
        "zonal",
        "volumeBindingMode: WaitForFirstConsumer",
    );
    let claim = object(
        "v1",
        "PersistentVolumeClaim",
        "data",
        "spec: {storageClassName: zonal}",
    );
    let volumes = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers:";
    let pod = workload("Deployment", "web", "").replace("containers:", volumes);
    assert!(faults(&[class.clone(), claim.clone(), pod.clone()]).is_empty());
    assert_eq!(
        faults(&[class, claim, in_wave(pod, 1)]),
        ["blocked object-order root"]
    );
}

#[test]
fn the_dry_run_refuses_a_kind_that_a_child_would_supply() {
    let repo = platform(&[
        ("root", &[app("maker"), in_wave(kite("red"), 1)]),
        ("maker", &[crd()]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order root"]);

    let skipping = "argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true, argocd.argoproj.io/sync-wave";
    repo.replace("root/all.yaml", "argocd.argoproj.io/sync-wave", skipping);
    assert_eq!(repo.check(&[]).faults(), ["race crd-order root"]);

    repo.write("root/settings.yaml", health_check(SOUND));
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn a_version_that_the_crd_does_not_serve_is_missing() {
    assert_eq!(
        faults(&[crd(), kite("red").replace("/v1", "/v1beta1")]),
        ["blocked missing-provider root"]
    );
}

#[test]
fn what_nothing_provides_is_a_prerequisite_unless_the_config_says_otherwise() {
    let repo = platform(&[("root", &[kite("red")])]);
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["toys.example/Kite"]
    );

    repo.write("wavegraph.yaml", "{version: 1, complete: true}");
    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order root"]);

    repo.write(
        "wavegraph.yaml",
        "{version: 1, complete: true, present: ['toys.example/*']}",
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
}

#[test]
fn a_custom_health_check_decides_whether_a_wave_waits() {
    let ingress = object(
        "networking.k8s.io/v1",
        "Ingress",
        "web",
        "spec: {ingressClassName: edge}",
    );
    let class = in_wave(
        object("networking.k8s.io/v1", "IngressClass", "edge", ""),
        1,
    );
    assert_eq!(
        faults(&[ingress.clone(), class.clone()]),
        ["blocked object-order root"]
    );
    let always = settings(
        "resource.customizations.health.networking.k8s.io_Ingress",
        "return {status = 'Healthy'}",
    );
    assert!(faults(&[ingress, class, always]).is_empty());
}
