//! Objects that SOPS encrypted.

use wavegraph_testkit::Repo;

use crate::fixture::*;

const TEXT: &str = "ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]";
const DECRYPTS: &str = "decryption: {provider: sops, secretRef: {name: age}}";
const REFUSED: [&str; 1] = ["blocked render-failure web"];
const GARBLED: [&str; 1] = ["silent dropped-resource web"];

/// A document with `fields`, in which `$` is ciphertext.
fn encrypted(api: &str, kind: &str, fields: &str) -> String {
    let fields = fields.replace('$', &format!("'{TEXT}'"));
    object(api, kind, "flux-system/login", "") + &format!("{fields}\nsops:\n  mac: {TEXT}\n")
}

fn applying(spec: &str, document: &str) -> Repo {
    let repo = cluster(&[kustomization("web", spec)]);
    repo.app("web", &[document.to_owned()]);
    repo
}

#[test]
fn without_decryption_ciphertext_goes_in_wherever_a_string_is_valid() {
    let count = format!("spec: {{replicas: '{}'}}", TEXT.replace("str", "int"));
    for (api, kind, fields, faults) in [
        ("v1", "Secret", "stringData: {a: $}", GARBLED),
        ("v1", "Secret", "data: {a: $}", REFUSED),
        ("v1", "ConfigMap", "data: {a: $}", GARBLED),
        ("apps/v1", "Deployment", &count, REFUSED),
        (
            "source.toolkit.fluxcd.io/v1",
            "HelmRepository",
            "spec: {url: $}",
            REFUSED,
        ),
    ] {
        let document = encrypted(api, kind, fields);
        assert_eq!(
            applying("", &document).check(&[]).faults(),
            faults,
            "{kind} {fields}"
        );
        let report = applying(DECRYPTS, &document).check(&[]);
        assert_eq!(report.clean().prerequisites(), ["Secret/flux-system/age"]);
    }
}

#[test]
fn ciphertext_that_is_meant_for_another_is_left_alone() {
    let mark = "metadata:\n  annotations: {kustomize.toolkit.fluxcd.io/decrypt: Disabled}\n";
    let opted_out = |fields| encrypted("v1", "Secret", fields).replace("metadata:\n", mark);
    for document in [
        opted_out("stringData: {a: $}"),
        encrypted("vault.example/v1", "SopsSecret", "spec: {a: $}"),
        config_map("default/notes", &format!("example: '{TEXT}'")),
    ] {
        applying("", &document).check(&[]).clean();
    }
    assert_eq!(
        applying(DECRYPTS, &opted_out("data: {a: $}"))
            .check(&[])
            .faults(),
        REFUSED
    );
}

#[test]
fn only_the_files_of_a_secret_generator_are_decrypted() {
    let faults = |spec: &str, generator: &str, input: &str| {
        let repo = cluster(&[kustomization("web", spec)]);
        let file = format!("{generator}: [{{name: login, namespace: default, {input}}}]\n");
        repo.write("apps/web/kustomization.yaml", file)
            .write("apps/web/a.env", format!("A={TEXT}\nsops_mac={TEXT}\n"))
            .write(
                "apps/web/a.enc.yaml",
                format!("a: {TEXT}\nsops:\n  mac: {TEXT}\n"),
            );
        repo.check(&[]).faults()
    };
    for input in ["envs: [a.env]", "files: [values.yaml=a.enc.yaml]"] {
        assert_eq!(faults("", "secretGenerator", input), GARBLED);
        assert!(faults(DECRYPTS, "secretGenerator", input).is_empty());
        assert_eq!(faults(DECRYPTS, "configMapGenerator", input), GARBLED);
    }
    assert!(faults("", "configMapGenerator", "files: [a.enc.yaml]").is_empty());
}

#[test]
fn an_encrypted_patch_needs_decryption_too() {
    for (spec, faults) in [("", &GARBLED[..]), (DECRYPTS, &[])] {
        let repo = applying(spec, &config_map("flux-system/login", "a: b"));
        repo.write(
            "apps/web/kustomization.yaml",
            "resources: [all.yaml]\npatches: [{path: patch.yaml}]\n",
        )
        .write(
            "apps/web/patch.yaml",
            encrypted("v1", "ConfigMap", "data: {a: $}"),
        );
        assert_eq!(repo.check(&[]).faults(), faults);
    }
}

#[test]
fn what_is_encrypted_as_a_whole_is_a_blind_spot() {
    let document = encrypted(TEXT, TEXT, "data: {a: $}");
    assert_eq!(applying("", &document).check(&[]).faults(), REFUSED);
    let repo = applying(DECRYPTS, &document);
    repo.check(&[]).blind_in(&["web"]).clean();
    repo.app("web", &[namespace("web")])
        .write(
            "apps/web/kustomization.yaml",
            "resources: [all.yaml]\npatches: [{path: patch.yaml}]\n",
        )
        .write("apps/web/patch.yaml", document);
    repo.check(&[]).blind_in(&["web"]).clean();
}

#[test]
fn the_encrypted_settings_of_a_child_are_unknown() {
    for setting in [
        "dependsOn: [{name: $}]",
        "patches: [{patch: $}]",
        "components: [$]",
    ] {
        let child = kustomization("child", &setting.replace('$', &format!("'{TEXT}'")));
        let repo = applying(DECRYPTS, &format!("{child}sops:\n  mac: {TEXT}\n"));
        repo.app("child", &[namespace("a")])
            .check(&[])
            .blind_in(&["child"])
            .clean();
    }
}

#[test]
fn a_root_has_only_the_decryption_that_bootstrap_applies() {
    let patch = "patches:\n  - patch: |\n      apiVersion: kustomize.toolkit.fluxcd.io/v1\n      kind: Kustomization\n      metadata: {name: flux-system, namespace: flux-system}\n      spec: {decryption: {provider: sops}}\n";
    for (field, is_inside, is_blocked) in [
        ("data", false, true),
        ("stringData", false, false),
        ("data", true, false),
    ] {
        let repo = cluster(&[encrypted("v1", "Secret", &format!("{field}: {{a: $}}"))]);
        let (inner, outer) = if is_inside { (patch, "") } else { ("", patch) };
        repo.write(
            "clusters/home/flux-system/kustomization.yaml",
            format!("resources: [gotk-sync.yaml]\n{inner}"),
        )
        .write(
            "clusters/home/kustomization.yaml",
            format!("resources: [flux-system, sync.yaml]\n{outer}"),
        );
        let wanted: &[&str] = if is_blocked {
            &["blocked render-failure flux-system"]
        } else {
            &[]
        };
        assert_eq!(repo.check(&[]).faults(), wanted, "{field} {is_inside}");
    }
}

#[test]
fn an_encrypted_variable_switches_nothing_on() {
    let secret = encrypted("v1", "Secret", "stringData: {TOYS: $}");
    let reads = "postBuild: {substituteFrom: [{kind: Secret, name: login}]}";
    let spec = "inputs: [{toys: '${TOYS}'}]\nresourcesTemplate: |\n  << if inputs.toys >>\n  {apiVersion: toys.example/v1, kind: Widget, metadata: {name: a}}\n  << end >>";
    let set = resource_set("set", spec);
    let mark =
        "metadata:\n  annotations: {kustomize.toolkit.fluxcd.io/reconcile: '${TOYS:=enabled}'}\n";
    let repo = applying(DECRYPTS, &(secret + &kustomization("child", reads)));
    repo.app("child", &[set, widget("b").replace("metadata:\n", mark)]);
    let report = repo.check(&[]).blind_in(&["child", "set"]);
    assert!(
        !report
            .clean()
            .prerequisites()
            .contains(&"toys.example/Widget".into())
    );
}
