//! Parents that hold every worker while they wait for their children.

use wavegraph_testkit::Repo;

use crate::fixture::*;

/// A parent `pN` for each spec, which applies a child `cN`.
fn parents(specs: &[&str]) -> Repo {
    let named = |(at, spec): (usize, &&str)| kustomization(&format!("p{at}"), spec);
    let repo = cluster(&specs.iter().enumerate().map(named).collect::<Vec<_>>());
    for at in 0..specs.len() {
        let child = format!("c{at}");
        repo.app(&format!("p{at}"), &[kustomization(&child, "")])
            .app(&child, &[namespace(&child)]);
    }
    repo
}

const WAIT: &str = "wait: true";

fn checks(child: &str) -> String {
    format!(
        "healthChecks: [{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: {child}, namespace: flux-system}}]"
    )
}

#[test]
fn the_fourth_waiting_parent_takes_the_last_worker() {
    let checks_child = checks("c3");
    for fourth in [WAIT, &checks_child] {
        let report = parents(&[WAIT, WAIT, WAIT, fourth]).check(&[]);
        assert_eq!(report.faults(), ["heals worker-starvation p3"]);
    }
    for fourth in [
        "",
        "wait: true\ndependsOn: [{name: p0}]",
        "wait: true\nkubeConfig: {secretRef: {name: far}}",
    ] {
        let report = parents(&[WAIT, WAIT, WAIT, fourth]).check(&[]);
        assert!(report.find("heals").is_empty(), "{fourth}");
    }
}

#[test]
fn a_parent_of_plain_objects_or_of_another_shard_keeps_no_child_out() {
    let repo = parents(&[WAIT; 4]);
    let label = "name: p3\n  labels: {sharding.fluxcd.io/key: b}";
    repo.replace("clusters/home/sync.yaml", "name: p3", label)
        .check(&[])
        .lacks("heals");
    parents(&[WAIT; 4])
        .app("p3", &[release("toys", "")])
        .chart("toys", &[namespace("toys")])
        .check(&[])
        .lacks("heals");
}

#[test]
fn waiting_parents_add_up_through_the_levels() {
    let repo = parents(&[WAIT, WAIT]);
    for at in 0..2 {
        let leaf = format!("leaf{at}");
        repo.app(&format!("p{at}"), &[kustomization(&format!("c{at}"), WAIT)])
            .app(&format!("c{at}"), &[kustomization(&leaf, "")])
            .app(&leaf, &[namespace(&leaf)]);
    }
    assert_eq!(repo.check(&[]).faults(), ["heals worker-starvation c1"]);
}

#[test]
fn the_installation_says_how_many_workers_there_are() {
    for (controller, flag, starves) in [
        ("kustomize-controller", "--concurrent=5", false),
        ("kustomize-controller", "--concurrent=${COUNT}", false),
        ("kustomize-controller", "--concurrent-ssa=5", true),
        ("helm-controller", "--concurrent=5", true),
    ] {
        let repo = parents(&[WAIT; 4]);
        pass_flag(&repo, controller, flag);
        assert_eq!(
            !repo.check(&[]).faults().is_empty(),
            starves,
            "{controller} {flag}"
        );
    }
    let arguments = "template: {spec: {containers: [{name: manager, args: [--concurrent=8]}]}}";
    for installation in [
        object(
            "apps/v1",
            "Deployment",
            "flux-system/kustomize-controller",
            arguments,
        ),
        object(
            "fluxcd.controlplane.io/v1",
            "FluxInstance",
            "flux-system/flux",
            "cluster: {size: small}",
        ),
    ] {
        let repo = parents(&[WAIT; 4]);
        repo.write("clusters/home/flux.yaml", installation)
            .check(&[])
            .lacks("heals");
    }
}

#[test]
fn releases_that_wait_for_releases_lose_their_only_attempt() {
    let names = ["a", "b", "c", "d"];
    let repo = cluster(&names.map(|name| release(name, "")));
    for name in names {
        let inner = format!("{name}-inner");
        repo.chart(name, &[release(&inner, "")])
            .chart(&inner, &[namespace(&inner)]);
    }
    assert_eq!(repo.check(&[]).faults(), ["race worker-starvation d"]);
}

#[test]
fn fix_adds_no_check_that_would_take_the_last_worker() {
    for (third, gets_check) in [("", true), (WAIT, false)] {
        let repo = parents(&[WAIT, WAIT, third, ""]);
        // Two share the list that an edge to the child would go in, so only a check on it can order them.
        let users = kustomization("user", "") + &kustomization_of("other", "./apps/c0", "");
        let patch = "patches:\n  - target: {name: user|other}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/dependsOn\", \"value\": [{\"name\": \"p3\"}]}]'\n";
        repo.write("clusters/home/users/all.yaml", users)
            .write(
                "clusters/home/users/kustomization.yaml",
                format!("resources: [all.yaml]\n{patch}"),
            )
            .app("user", &[widget("top")])
            .app("c3", &[widget_crd()]);
        assert_eq!(repo.check(&[]).faults(), ["heals crd-order user"]);
        let output = repo.wavegraph(&["fix", "--all", "--write"]);
        assert_eq!(
            repo.read("clusters/home/sync.yaml")
                .contains("healthChecks"),
            gets_check
        );
        let left = repo.check(&[]).faults();
        assert_eq!(left.len(), usize::from(!gets_check), "{left:?}");
        if !gets_check {
            output.says("takes the last worker");
        }
    }
}
