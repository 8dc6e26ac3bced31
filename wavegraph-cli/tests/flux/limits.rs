//! What would grow without end stops at a blind spot that names its limit.

use crate::fixture::*;

#[test]
fn a_kustomization_that_renames_itself_stops_at_the_limit() {
    let repo = cluster(&[kustomization("loop", "postBuild: {substitute: {N: x}}")]);
    repo.app(
        "loop",
        &[kustomization_of(
            "${N}",
            "./apps/loop",
            "postBuild:\n  substitute:\n    N: ${N}x",
        )],
    );
    repo.wavegraph(&["check", "--format", "json"])
        .says("more than 32 deep, the limit");
}

#[test]
fn kustomizations_that_multiply_stop_at_the_limit() {
    let copy = |letter| {
        let name = format!("${{N}}{letter}");
        kustomization_of(
            &name,
            "./apps/loop",
            &format!("postBuild:\n  substitute:\n    N: {name}"),
        )
    };
    let repo = cluster(&[kustomization("loop", "postBuild: {substitute: {N: x}}")]);
    repo.app("loop", &['a', 'b', 'c'].map(copy));
    repo.wavegraph(&["check", "--format", "json"])
        .says("more than 500 renamed copies");
}

#[test]
fn artifacts_are_followed_up_to_the_limit() {
    let chain = |length: usize| {
        let generator = |at: usize| {
            let source = match at {
                1 => "kind: GitRepository, name: flux-system".to_owned(),
                _ => format!("kind: ExternalArtifact, name: a{}", at - 1),
            };
            let spec = format!(
                "sources: [{{alias: s, {source}}}]\nartifacts: [{{name: a{at}, copy: [{{from: '@s/**', to: '@artifact/'}}]}}]"
            );
            object(
                "source.extensions.fluxcd.io/v1beta1",
                "ArtifactGenerator",
                &format!("flux-system/g{at}"),
                &spec,
            )
        };
        let web = kustomization(
            "web",
            &format!("sourceRef: {{kind: ExternalArtifact, name: a{length}}}"),
        );
        let repo = cluster(&[(1..=length).map(generator).collect(), web]);
        repo.app("web", &[widget("top")]);
        repo
    };
    assert!(
        chain(8)
            .check(&[])
            .prerequisites()
            .contains(&"toys.example/Widget".into())
    );
    chain(9)
        .wavegraph(&["check", "-v"])
        .success()
        .says("more than 8 deep, the limit");
}

#[test]
fn a_resource_set_with_too_many_inputs_is_not_rendered() {
    let spec = format!(
        "inputs: [{}]\nresources: [{}]",
        "{a: b},".repeat(100),
        "{kind: A},".repeat(101)
    );
    let repo = cluster(&[object(
        "fluxcd.controlplane.io/v1",
        "ResourceSet",
        "flux-system/many",
        &spec,
    )]);
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("more than 10000 templates, the limit");
}

#[test]
fn the_steps_of_a_resource_set_share_its_limit() {
    let step = format!("{{resources: [{}]}},", "{kind: A},".repeat(40));
    let spec = format!(
        "inputs: [{}]\nsteps: [{}]",
        "{a: b},".repeat(100),
        step.repeat(3)
    );
    cluster(&[resource_set("many", &spec)])
        .wavegraph(&["check", "-v"])
        .success()
        .says("more than 10000 templates, the limit");
}

#[test]
fn costly_templates_of_a_resource_set_share_a_limit() {
    let spec = format!(
        "inputs: [{}]\nresourcesTemplate: '<< range 8 >><< $_ := repeat 30000000 `a` >><< end >>'",
        "{a: b},".repeat(20)
    );
    cluster(&[resource_set("costly", &spec)])
        .wavegraph(&["check", "-v"])
        .success()
        .says("3 times the work that one may, the limit");
}

#[test]
fn a_path_pattern_stops_at_the_limit() {
    let artifacts: String = (0..101)
        .map(|at| format!("{{name: '{{app}}-{at}'}},"))
        .collect();
    let spec = format!("pathPattern: '@git/apps/{{app}}'\nartifacts: [{artifacts}]");
    let repo = cluster(&[artifact_generator(&spec)]);
    for at in 0..100 {
        repo.app(&format!("a{at}"), &[]);
    }
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("more than 10000 artifacts, the limit");
}

#[test]
fn substitution_stops_at_the_limit_for_all_kustomizations() {
    let reads = "postBuild: {substituteFrom: [{kind: ConfigMap, name: big}]}";
    let mut declared = vec![config_map(
        "flux-system/big",
        &format!("A: {}", "x".repeat(500_000)),
    )];
    declared.extend((0..17).map(|at| kustomization_of(&format!("k{at}"), "./apps/web", reads)));
    let repo = cluster(&declared);
    let lengths = format!("a: n{}", "${#A}".repeat(60));
    repo.app("web", &[config_map("default/sizes", &lengths)]);
    repo.check(&[]).blind_in(&["k16"]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("more than 256 MiB in all Kustomizations, the limit");
}
