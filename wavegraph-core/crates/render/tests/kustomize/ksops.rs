//! KSOPS. Kustomize gets a stand-in for it, which prints its files without decrypting them.

use super::*;

const SECRET: &str = "ENC[AES256_GCM,data:eA==,type:str]";
const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{secret: {secretName: login}}]}}";

fn generator(body: &str) -> String {
    let function = "{config.kubernetes.io/function: 'exec: {path: ./print}'}";
    format!(
        "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {{name: all, annotations: {function}}}\n{body}"
    )
}

fn encrypted(annotations: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: login, annotations: {{{annotations}}}}}\ndata:\n  token: {SECRET}\n"
    )
}

fn built(body: &str, file: &str) -> Built {
    let files = [
        (
            "kustomization.yaml",
            "resources: [pod.yaml]\ngenerators: [ksops.yaml]",
        ),
        ("pod.yaml", POD),
        ("ksops.yaml", &generator(body)),
        ("login.yaml", file),
    ];
    build_in_memory(&files, "")
}

#[cfg(unix)]
#[test]
fn annotations_hash_and_merge_as_in_kustomize() {
    use std::os::unix::fs::PermissionsExt;

    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    let hashed = "kustomize.config.k8s.io/needs-hash: 'true'";
    let existing = "secretGenerator: [{name: login, literals: [user=me]}]";
    for (annotations, more) in [
        (hashed.to_owned(), "namePrefix: p-"),
        (
            "kustomize.config.k8s.io/needs-hash: 'false', owner: me".to_owned(),
            "",
        ),
        (
            "kustomize.config.k8s.io/behavior: merge".to_owned(),
            existing,
        ),
        (
            format!("kustomize.config.k8s.io/behavior: replace, {hashed}"),
            existing,
        ),
        ("kustomize.config.k8s.io/behavior: merge".to_owned(), ""),
        ("kustomize.config.k8s.io/needs-hash: maybe".to_owned(), ""),
        (String::new(), existing),
    ] {
        let repo = Repo::new([
            (
                "kustomization.yaml",
                format!("resources: [pod.yaml]\ngenerators: [ksops.yaml]\n{more}"),
            ),
            ("pod.yaml", POD.into()),
            ("ksops.yaml", generator("files: [login.yaml]")),
            ("login.yaml", encrypted(&annotations)),
            (
                "print",
                "#!/bin/sh\ncat > /dev/null\ncat login.yaml\n".into(),
            ),
        ]);
        fs::set_permissions(repo.path().join("print"), fs::Permissions::from_mode(0o755)).unwrap();
        let built = ours(repo.path(), "");
        let flags = ["--enable-alpha-plugins", "--enable-exec"];
        match theirs_with(&repo, &kustomize, repo.path(), &flags) {
            Ok(real) => assert_eq!(difference(&built, &real), None, "{annotations}"),
            Err(error) => assert_eq!(built.refused.len(), 1, "{annotations}: {error}"),
        }
    }
}

#[test]
fn a_secret_from_files_has_their_keys() {
    let body = "secretFrom:
  - metadata: {name: login, annotations: {kustomize.config.k8s.io/needs-hash: 'true'}}
    files: [login.yaml, other=login.yaml]
    binaryFiles: [raw=./login.yaml]
    envs: [login.yaml]";
    let built = built(
        body,
        &format!("#{SECRET}\nTOKEN={SECRET}\nsops_version=3.9.0\n"),
    );
    let [pod, secret] = &built.objects[..] else {
        panic!("{built:?}");
    };
    let keys = |field: &str| {
        let mut keys: Vec<_> = secret[field].as_object().unwrap().keys().cloned().collect();
        keys.sort();
        keys
    };
    assert_eq!(keys("stringData"), ["TOKEN", "login.yaml", "other"]);
    assert_eq!(keys("data"), ["raw"]);
    assert_ne!(secret["metadata"]["name"], "login");
    assert_eq!(
        pod["spec"]["volumes"][0]["secret"]["secretName"],
        secret["metadata"]["name"]
    );
}

#[test]
fn what_cannot_be_decrypted_is_refused_and_what_is_hidden_is_unread() {
    let counts = |body, file: &str| {
        let built = built(body, file);
        [built.objects.len(), built.refused.len(), built.unread.len()]
    };
    let (listed, file) = ("files: [login.yaml]", encrypted(""));
    assert_eq!(
        counts(listed, &format!("{file}sops: {{mac: m}}")),
        [2, 0, 0]
    );
    assert_eq!(counts("files: [gone.yaml]", &file), [1, 1, 0]);
    assert_eq!(counts("file: login.yaml", &file), [1, 1, 0]);
    assert_eq!(counts(listed, &file.replace(SECRET, "eA==")), [1, 1, 0]);
    assert_eq!(counts(listed, &file.replace("Secret", SECRET)), [1, 0, 1]);
    let unknown = encrypted(&format!("kustomize.config.k8s.io/behavior: '{SECRET}'"));
    assert_eq!(counts(listed, &unknown), [2, 0, 0]);
}
