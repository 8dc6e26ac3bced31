//! The kustomize that Argo CD runs, and its options.

use super::*;

const OLD_PATCHES: &str = "patches: [all.yaml]";
const NEW_FIELD: &str = "sortOptions: {order: fifo}";

fn built(options: &str, more: &str) -> Repo {
    let repo = with_options(&format!("kustomize: {{{options}}}"));
    repo.write(
        "root/kustomization.yaml",
        format!("resources: [all.yaml]\n{more}"),
    )
    .write("root/all.yaml", config_map("plain"));
    repo
}

fn under(release: &str, more: &str) -> Repo {
    let repo = built("", more);
    repo.write(
        "wavegraph.yaml",
        format!("{{version: 1, versions: {{argocd: '{release}'}}}}"),
    );
    repo
}

#[test]
fn each_release_of_argo_cd_has_its_own_kustomize() {
    let absent_field = "replacements: [{source: {name: plain}, targets: [{select: {name: plain}, fieldPaths: [data.a]}]}]";
    let two_patches = r#"patches: [{patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}"}]"#;
    for (text, accepts, refuses) in [
        (OLD_PATCHES, "2.6", "2.7"),
        (absent_field, "2.6", "2.7"),
        (NEW_FIELD, "2.7", "2.6"),
        ("labels: [{pairs: {a: b}}]", "2.1", "2.0"),
        (two_patches, "2.9", "2.8"),
    ] {
        under(accepts, text).check(&[]).clean();
        under(refuses, text)
            .check(&[])
            .has("blocked render-failure root");
    }
}

#[test]
fn components_came_before_generators_until_kustomize_5_1() {
    let with = |release| {
        let repo = under(
            release,
            "components: [extra]\nconfigMapGenerator: [{name: made, behavior: merge}]",
        );
        repo.write(
            "root/extra/kustomization.yaml",
            "{kind: Component, configMapGenerator: [{name: made}]}",
        );
        repo.check(&[])
    };
    with("2.7").clean();
    with("2.8").has("blocked render-failure");
}

#[test]
fn a_source_may_name_another_kustomize() {
    built("", OLD_PATCHES)
        .wavegraph(&["check"])
        .exits(1)
        .says("`path:` before each file name");
    built("version: v4.5.7", OLD_PATCHES).check(&[]).clean();
    built("version: v4.5.7", NEW_FIELD)
        .check(&[])
        .has("blocked render-failure");
    for text in [OLD_PATCHES, NEW_FIELD] {
        built("version: house", text).check(&[]).clean();
    }
}

#[test]
fn the_installation_in_the_repository_excuses_a_refusal() {
    for installation in [
        "image: quay.io/argoproj/argocd:vVERSION",
        "images:\n- name: quay.io/argoproj/argocd\n  newTag: vVERSION",
        "resources: ['github.com/argoproj/argo-cd/manifests/base?ref=vVERSION']",
        "resources: ['https://raw.githubusercontent.com/argoproj/argo-cd/vVERSION/manifests/install.yaml']",
    ] {
        let at = |version| {
            let repo = built("", OLD_PATCHES);
            repo.write(
                "install/values.yaml",
                installation.replace("VERSION", version),
            );
            repo.check(&[])
        };
        at("2.4.12").clean();
        at("2.12.0").has("blocked render-failure");
    }
    under("2.4", NEW_FIELD)
        .write("install/values.yaml", "mountPath: /usr/local/bin/kustomize")
        .check(&[])
        .clean();
}

#[test]
fn a_label_that_the_kustomization_has_must_be_forced() {
    let with = |more: &str| {
        built(
            &format!("commonLabels: {{team: a}}, {more}"),
            "commonLabels: {team: b}",
        )
        .check(&[])
    };
    with("").has("blocked render-failure");
    with("forceCommonLabels: true").clean();
    with("labelWithoutSelector: true").clean();
}
