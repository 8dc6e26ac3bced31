//! Values files that helm-secrets decrypts.

use super::*;

const ENCRYPTED: &str = "kind: Plain
token: ENC[AES256_GCM,data:eA==,type:str]
sops: {mac: 'ENC[AES256_GCM,data:eQ==,type:str]'}";

/// A chart that fails without the value `token`, or with SOPS's own notes among its values.
fn guarded(options: &str) -> Repo {
    let repo = chart(options);
    let guard = r#"{{ $_ := required "no token" .Values.token }}{{ if .Values.sops }}{{ fail "notes" }}{{ end }}"#;
    repo.write("root/templates/guard.yaml", guard)
        .write("vault/root.yaml", ENCRYPTED);
    repo
}

#[test]
fn every_scheme_reads_the_file_in_the_checkout() {
    for start in [
        "",
        "secrets://",
        "secrets://?",
        "secrets://sops!",
        "secrets+age-import:///keys/age.txt?",
        "secrets+gpg-import://?/keys/key.asc?",
        "secrets+age-import-kubernetes://argocd/keys#age.txt?",
        "secrets+gpg-import-kubernetes://keys#key.asc?",
    ] {
        let repo = guarded(&format!(
            "valueFiles: ['{start}../vault/$ARGOCD_APP_NAME.yaml']"
        ));
        assert_eq!(
            repo.check(&[]).clean().prerequisites(),
            ["toys.example/Plain"],
            "{start}"
        );
    }
}

#[test]
fn a_file_parameter_has_a_value_that_is_not_known() {
    for path in [
        "secrets://../vault/root.yaml",
        "secrets+literal://vals!ref+vault://a#b",
    ] {
        guarded(&format!(
            "fileParameters: [{{name: token, path: '{path}'}}]"
        ))
        .check(&[])
        .clean();
    }
}

#[test]
fn a_missing_file_fails_unless_the_url_allows_it() {
    chart("valueFiles: ['secrets://gone.yaml']")
        .check(&[])
        .has("blocked render-failure");
    chart("valueFiles: ['secrets+age-import://file.yaml']")
        .check(&[])
        .has("blocked render-failure");
    chart("valueFiles: ['secrets://?gone.yaml']")
        .check(&[])
        .clean();
    for options in [
        "valueFiles: ['secrets://gone.yaml'], ignoreMissingValueFiles: true",
        "valueFiles: ['secrets:///mounted/values.yaml']",
        "valueFiles: ['secrets://https://vault.example/values.yaml']",
    ] {
        chart(options).check(&[]).blind_in(&["root"]).clean();
    }
}

#[test]
fn another_source_lends_its_file_only_to_a_plain_path() {
    let with = |entry: &str| {
        let repo = guarded(&format!("valueFiles: ['{entry}']"));
        repo.replace(
            "bootstrap.yaml",
            "source: {",
            &format!("sources: [{{repoURL: '{URL}', ref: own}}, {{"),
        )
        .replace("bootstrap.yaml", "']}}", "']}}]");
        repo
    };
    with("$own/vault/root.yaml").check(&[]).clean();
    with("secrets://$own/vault/root.yaml")
        .wavegraph(&["check"])
        .exits(1)
        .says("inside a URL");
}

#[test]
fn a_file_that_hides_its_keys_is_a_blind_spot() {
    let repo = guarded("valueFiles: ['secrets://all.enc']");
    repo.write(
        "root/all.enc",
        r#"{"data": "ENC[AES256_GCM,data:eA==,type:str]", "sops": {"mac": "m"}}"#,
    );
    repo.check(&[]).blind_in(&["root"]).clean();
}
