//! Units that apply as a service account.

use crate::fixture::*;

const AS_ROBOT: &str = "serviceAccountName: robot";
const ROBOT: &str = "kind: ServiceAccount, name: robot, namespace: flux-system";

fn account() -> String {
    object("v1", "ServiceAccount", "flux-system/robot", "")
}

fn binding(name: &str, role: &str, subject: &str) -> String {
    object(
        "rbac.authorization.k8s.io/v1",
        "RoleBinding",
        &format!("flux-system/{name}"),
        "",
    ) + &format!("roleRef: {{kind: ClusterRole, name: {role}}}\nsubjects: [{{{subject}}}]\n")
}

#[test]
fn the_binding_must_come_first_and_the_account_need_not() {
    let bound = binding("robot-admin", "admin", ROBOT);
    let repo = cluster(&[kustomization("team", AS_ROBOT), account()]);
    repo.app("team", std::slice::from_ref(&bound));
    repo.check(&[])
        .only("blocked object-order team RoleBinding/flux-system/robot-admin");

    let repo = cluster(&[kustomization("team", AS_ROBOT), bound]);
    assert!(
        repo.app("team", &[account()])
            .check(&[])
            .clean()
            .prerequisites()
            .is_empty()
    );
}

#[test]
fn any_binding_that_lets_the_account_write_will_do() {
    let reader = object("rbac.authorization.k8s.io/v1", "ClusterRole", "reader", "")
        + "rules: [{verbs: [get, list]}]\n";
    for (role, subject, is_enough) in [
        ("admin", "kind: ServiceAccount, name: robot", true),
        (
            "admin",
            "kind: User, name: 'system:serviceaccount:flux-system:robot'",
            true,
        ),
        (
            "admin",
            "kind: Group, name: 'system:serviceaccounts:flux-system'",
            true,
        ),
        ("admin", "kind: ServiceAccount, name: '${WHO}'", true),
        (
            "admin",
            "kind: ServiceAccount, name: robot, namespace: default",
            false,
        ),
        ("view", ROBOT, false),
        ("reader", ROBOT, false),
    ] {
        let early = binding("early", role, subject);
        let repo = cluster(&[kustomization("team", AS_ROBOT), reader.clone(), early]);
        let report = repo
            .app("team", &[binding("own", "admin", ROBOT)])
            .check(&[]);
        assert_eq!(report.faults().is_empty(), is_enough, "{role} {subject}");
    }
}

#[test]
fn a_binding_from_a_sibling_heals_and_fix_orders_it() {
    let repo = cluster(&[kustomization("team", AS_ROBOT), kustomization("rights", "")]);
    repo.app("team", &[namespace("team")])
        .app("rights", &[binding("robot", "admin", ROBOT)]);
    assert_eq!(repo.check(&[]).faults(), ["heals object-order team"]);
    repo.wavegraph(&["fix", "--all", "--write"]).success();
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn rights_that_nothing_gives_are_a_prerequisite() {
    for (spec, beside, wanted) in [
        (
            AS_ROBOT,
            String::new(),
            &["ServiceAccount/flux-system/robot"][..],
        ),
        (AS_ROBOT, account(), &["RoleBinding/flux-system/robot"]),
        (
            "serviceAccountName: kustomize-controller",
            String::new(),
            &[],
        ),
        ("serviceAccountName: ${WHO}", String::new(), &[]),
    ] {
        let repo = cluster(&[kustomization("team", spec), beside]);
        let report = repo.app("team", &[namespace("team")]).check(&[]);
        assert_eq!(report.clean().prerequisites(), wanted, "{spec}");
    }
}

#[test]
fn releases_and_resource_sets_impersonate_too() {
    let bound = binding("robot", "admin", ROBOT);
    let repo = cluster(&[release("toys", AS_ROBOT)]);
    repo.chart("toys", std::slice::from_ref(&bound));
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order toys"]);

    let template = bound.replace('\n', "\n  ");
    let spec = format!("{AS_ROBOT}\nresourcesTemplate: |\n  {template}");
    let report = cluster(&[resource_set("set", &spec)]).check(&[]);
    assert_eq!(report.faults(), ["blocked object-order set"]);
}

#[test]
fn each_controller_has_its_own_default_account() {
    let repo = cluster(&[release("toys", "")]);
    repo.chart("toys", &[binding("robot", "admin", ROBOT)]);
    pass_flag(
        &repo,
        "kustomize-controller",
        "--default-service-account=robot",
    );
    repo.check(&[]).clean();
    pass_flag(
        &repo,
        "(kustomize|helm)-controller",
        "--default-service-account=robot",
    );
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order toys"]);
}

#[test]
fn a_multitenant_instance_sets_a_default_account() {
    let spec = "cluster: {multitenant: true}\nsync: {url: 'https://git.example/fleet', path: live}";
    let instance = object(
        "fluxcd.controlplane.io/v1",
        "FluxInstance",
        "flux-system/flux",
        spec,
    );
    let repo =
        wavegraph_testkit::Repo::new([("live/all.yaml", instance + &kustomization("team", ""))]);
    let report = repo.app("team", &[namespace("team")]).check(&[]);
    assert_eq!(
        report.clean().prerequisites(),
        ["RoleBinding/flux-system/default"]
    );
}
