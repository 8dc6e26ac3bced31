//! What fails under any engine, in any order of phases.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const FLUX_ROOT: &str = "
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {url: 'https://git.example/fleet.git'}
";
const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";

fn kustomization(name: &str, path: &str, more: &str) -> String {
    let rest =
        format!("  namespace: flux-system\nspec: {{interval: 5m, path: {path}, {SOURCE}, {more}}}");
    object(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        name,
        &rest,
    )
}

fn flux(declarations: &[String]) -> Repo {
    let sync = FLUX_ROOT.to_owned() + &kustomization("flux-system", "cluster", "");
    Repo::new([
        ("cluster/flux-system/gotk-sync.yaml", sync),
        ("cluster/all.yaml", declarations.concat()),
    ])
}

#[test]
fn argo_cd_has_no_default_namespace() {
    let check = |manifests: &[String]| {
        let repo = platform(&[("root", manifests)]);
        repo.replace(
            "bootstrap.yaml",
            "in-cluster, namespace: root",
            "in-cluster",
        );
        repo.check(&[])
    };
    let report = check(&[config_map("a"), config_map("b")]);
    assert_eq!(report.faults(), ["blocked render-failure root"]);
    assert!(
        report
            .only("render-failure")
            .message
            .contains("ConfigMap a and 1 other object")
    );
    check(&[crd(), kite("red")]).has("blocked render-failure root");
    check(&[with(config_map("a"), "namespace: default"), crd()]).clean();
    // Nothing says whether this kind lives in a namespace.
    check(&[kite("red")]).clean();
}

#[test]
fn a_flux_kustomization_has_no_default_namespace() {
    let check = |more| {
        flux(&[kustomization("shop", "shop", more)])
            .write("shop/all.yaml", config_map("a"))
            .check(&[])
    };
    assert_eq!(check("").faults(), ["blocked render-failure shop"]);
    check("targetNamespace: default").clean();
}

#[test]
fn an_object_that_comes_before_its_need_by_kind_takes_a_second_attempt() {
    let faults = |policy: &str| {
        let pod = object("v1", "Pod", "scout", "spec: {priorityClassName: high}");
        let class = object("scheduling.k8s.io/v1", "PriorityClass", "high", "");
        let repo = platform(&[("root", &[pod, class])]);
        repo.replace("bootstrap.yaml", "automated: {}", policy)
            .check(&[])
            .faults()
    };
    assert_eq!(
        faults("automated: {}, retry: {limit: 0}"),
        ["blocked object-order root"]
    );
    assert_eq!(
        faults("automated: {}, retry: {limit: 1}"),
        ["race object-order root"]
    );
    assert!(!faults("retry: {limit: 0}").contains(&"blocked object-order root".to_owned()));
}

/// The release `vault` holds the claim `spool`, of a class that waits for a first pod, and `others`.
fn release_with_claim(settings: &str, others: &str) -> Repo {
    let class = object(
        "storage.k8s.io/v1",
        "StorageClass",
        "lazy",
        "volumeBindingMode: WaitForFirstConsumer",
    );
    let spec = format!(
        "  namespace: flux-system\nspec: {{chart: {{spec: {{chart: ./vault, {SOURCE}}}}}, {settings}}}"
    );
    let claim = object(
        "v1",
        "PersistentVolumeClaim",
        "spool",
        "spec: {storageClassName: lazy}",
    );
    let repo = flux(&[
        class,
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "vault", &spec),
    ]);
    repo.write(
        "vault/Chart.yaml",
        "{apiVersion: v2, name: vault, version: 1.0.0}",
    )
    .write("vault/templates/all.yaml", claim + others);
    repo
}

#[test]
fn a_release_waits_in_vain_for_a_claim_that_no_pod_mounts_in_time() {
    let pod = "template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: spool}}]}}";
    let nightly = object(
        "batch/v1",
        "CronJob",
        "nightly",
        &format!("spec: {{jobTemplate: {{spec: {{{pod}}}}}}}"),
    );
    let server = object(
        "apps/v1",
        "Deployment",
        "server",
        &format!("spec: {{{pod}}}"),
    );
    for others in ["", &nightly] {
        assert_eq!(
            release_with_claim("", others).check(&[]).faults(),
            ["blocked missing-provider vault"]
        );
    }
    release_with_claim("", &(nightly + &server))
        .check(&[])
        .clean();
    release_with_claim("install: {disableWait: true}", "")
        .check(&[])
        .clean();
    let for_an_operator = object("toys.example/v1", "Kite", "red", "spec: {claim: spool}");
    release_with_claim("", &for_an_operator).check(&[]).clean();
}

#[test]
fn a_failed_build_is_one_finding_and_its_objects_need_nothing() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.check(&[]).has("blocked crd-order user");
    repo.write("user/a.yaml", config_map("a") + "data: [\n")
        .write("user/b.yaml", config_map("b") + "data: \"\n");
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure user"]);
    repo.wavegraph(&["check"])
        .says("user/a.yaml")
        .says("also at user/b.yaml");
}

#[test]
fn a_plan_puts_many_waiters_after_the_last_of_many_awaited_phases() {
    let mut declarations = vec![kustomization("base", "base", "wait: true")];
    let mut awaited = String::new();
    for number in 0..110 {
        declarations.push(kustomization(
            &format!("user-{number}"),
            "empty",
            "dependsOn: [{name: base}]",
        ));
        let order = if number == 60 {
            "dependsOn: [{name: part-7}]"
        } else {
            ""
        };
        awaited += &kustomization(&format!("part-{number}"), "empty", order);
    }
    let repo = flux(&declarations);
    repo.write("base/all.yaml", awaited)
        .write("empty/kustomization.yaml", "resources: []");
    let plan = repo.report("plan", &[]);
    plan.in_order(&["base", "part-7", "part-60", "user-0"]);
    assert_eq!(plan.waves().last().map(Vec::len), Some(110));
}
