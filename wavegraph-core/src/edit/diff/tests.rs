//! In every text here, what must never be shown holds `hush`.

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use wavegraph_source::Sources;

use crate::edit::Changes;

const VARIABLES: &str =
    "variable \"pin\" {\n  sensitive = true\n}\nvariable \"zone\" {\n  sensitive = false\n}\n";

fn diff(path: &str, before: Option<&str>, after: Option<&str>) -> String {
    let others = [
        ("module/variables.tf", VARIABLES),
        (".gitignore", "local/\n"),
    ];
    let sources = Sources::in_memory(others.into_iter().chain(before.map(|text| (path, text))));
    let mut changes = Changes::new(&sources);
    changes.record(path.into(), before.map(Into::into), after.map(Into::into));
    changes.diff()
}

const WITH_SECRETS: [(&str, &str); 24] = [
    (
        "a.yaml",
        "data:\n  # was hush\n  a: hush # hush\n  b: |\n    hush\n\n    hush\nkind: Secret\ntype: shown\n",
    ),
    (
        "a.yaml",
        "\u{feff}kind: Secret\r\ntype: shown\r\nstringData: {a: hush,\r\n  b: hush}\r\n",
    ),
    (
        "a.yaml",
        "kind: List\nitems:\n- kind: ConfigMap\n  data: {a: shown}\n- kind: Secret\n  data:\n    a: hush\n",
    ),
    (
        "a.yaml",
        "kind: SecretList\nshown: 1\nitems:\n- data:\n    a: hush\n",
    ),
    (
        "a.yaml",
        "note: &it hush\nshown: 1\nkind: Secret\ndata:\n  a: *it\n",
    ),
    (
        "a.yaml",
        "kind: Secret\ndata:\n  a: hush\n---\nkind: ConfigMap\ndata:\n  a: shown\n",
    ),
    (
        "a.json",
        "{\n\"kind\": \"Secret\",\n\"type\": \"shown\",\n\"data\": {\n\"a\": \"hush\"\n}\n}",
    ),
    (
        "a.yaml",
        "kind: Secret\nname: {{ .shown }}\ndata:\n{{- if .a }}\n  a: {{ \"hush\" | b64enc }}\n{{- end }}\n",
    ),
    (
        "a.yaml",
        "secretGenerator:\n- name: shown\n  literals:\n  - a=hush\n",
    ),
    (
        "a.yaml",
        "patches:\n- target: {kind: Secret, name: shown}\n  patch: |\n    - op: add\n      path: /data/a\n      value: hush\n",
    ),
    (
        "a.yaml",
        "values: |\n  shown: 1\n  extra:\n  - kind: Secret\n    data:\n      a: hush\n",
    ),
    (
        "a.yaml",
        "shown: 1\nextra: \"kind: Secret\\ndata:\\n  a: hush\"\n",
    ),
    (
        "a.yaml",
        "user: shown\nadminPassword: hush\nprivateKey: |\n  hush\nurl: https://me:hush@git.example\n",
    ),
    (
        "a.yaml",
        "env:\n- {name: ZONE, value: shown}\n- name: DB_PASSWORD\n  value: hush\n",
    ),
    (
        "a.tf",
        "variable \"x\" {\n  description = \"shown\"\n  default = {\n    a = [\"hush\"]\n  }\n  sensitive = true\n}\n",
    ),
    (
        "a.tf.json",
        "{\"variable\": {\"x\": {\n\"description\": \"shown\",\n\"sensitive\": true,\n\"default\": \"hush\"}}}",
    ),
    (
        "a.tfvars",
        "zone = \"shown\"\n# pin = \"hush\"\npin = <<EOT\nhush\nEOT\n",
    ),
    (
        "a.auto.tfvars.json",
        "{\n\"zone\": \"shown\",\n\"pin\": [\n\"hush\"\n]\n}",
    ),
    (
        "terragrunt.hcl",
        "locals {\n  a = \"hush\"\n}\ninputs = {\n  zone = \"shown\"\n  pin = get_env(\"PIN\", local.a)\n}\n",
    ),
    (
        "a.tf",
        "terraform {\n  backend \"s3\" {\n    key = \"shown\"\n    secret_key = \"hush\"\n  }\n}\n",
    ),
    (
        "a.tf",
        "terraform {\n  encryption {\n    key_provider \"pbkdf2\" \"shown\" {\n      passphrase = \"hush\"\n    }\n  }\n}\n",
    ),
    (
        "a.tf",
        "resource \"kubernetes_secret\" \"shown\" {\n  data = {\n    a = \"hush\"\n  }\n}\nlocals {\n  b = sensitive(\"hush\")\n}\n",
    ),
    (
        "a.hcl",
        "generate \"shown\" {\n  contents = <<EOT\n  sas_token = \"hush\"\nEOT\n}\n",
    ),
    (
        "a.tf",
        "locals {\n  shown = <<EOT\nkind: Secret\ndata:\n  a: hush\nEOT\n}\n",
    ),
];

#[test]
fn a_secret_is_masked_where_it_is_added_or_removed() {
    for (path, text) in WITH_SECRETS {
        for diff in [diff(path, None, Some(text)), diff(path, Some(text), None)] {
            assert!(!diff.contains("hush") && diff.contains("shown"), "{diff}");
            assert!(diff.starts_with(super::FOR_READING), "{diff}");
        }
    }
}

#[test]
fn a_secret_is_never_context() {
    for (path, text) in WITH_SECRETS {
        for (end, _) in text.match_indices('\n') {
            let spaced = format!("{}\n{}", &text[..=end], &text[end + 1..]);
            let diff = diff(path, Some(text), Some(&spaced));
            assert!(
                !diff.contains("hush") && !diff.contains("<hidden>"),
                "{diff}"
            );
        }
    }
}

#[test]
fn references_to_secrets_are_shown() {
    for (path, text) in [
        (
            "a.yaml",
            "kind: ExternalSecret\nspec:\n  data:\n  - secretKey: password\n    remoteRef: {key: db}\n",
        ),
        (
            "a.yaml",
            "automountServiceAccountToken: false\npassword: '{{ .password }}'\ntoken: ${TOKEN}\napiKey: \"\"\n",
        ),
        (
            "a.yaml",
            "existingSecret: db\ntoken:\n  secretRef: {name: a}\nimage: registry:5000/a@sha256:1\n",
        ),
        (
            "a.tf",
            "provider \"a\" {\n  token = data.b.c[0].token\n  password = var.on ? var.password : null\n}\n",
        ),
        (
            "terragrunt.hcl",
            "inputs = {\n  pin = dependency.a.outputs.pin\n  token = get_env(\"TOKEN\")\n}\n",
        ),
    ] {
        let diff = diff(path, None, Some(text));
        assert!(
            diff.starts_with("--- /dev/null") && !diff.contains("<hidden>"),
            "{diff}"
        );
    }
}

#[test]
fn values_that_do_not_parse_are_hidden_whole() {
    let broken = "pin = [[\n\"hush\" {{\n";
    assert!(!diff("a.tfvars", None, Some(broken)).contains("hush"));
    assert!(diff("policy.hcl", None, Some("path \"shown\" {{\n")).contains("shown"));
}

#[test]
fn nothing_of_a_private_file_is_shown() {
    let diff = diff(
        "local/a.yaml",
        Some("hush: 1\nhush2: 1\n"),
        Some("hush: 2\nhush2: 1\n"),
    );
    assert!(
        !diff.contains("hush") && diff.contains("# local/a.yaml is ignored by Git."),
        "{diff}"
    );
}

/// The file after each of the real tools has been given `diff`, or `None` where it refused.
fn applied(before: &str, diff: &str) -> [Option<String>; 2] {
    let zero = if diff.starts_with(super::NEEDS_AN_OPTION) {
        "--unidiff-zero"
    } else {
        "--verbose"
    };
    [
        vec!["git", "apply", zero],
        vec!["patch", "-p1", "--fuzz=0", "--batch", "--input"],
    ]
    .map(|command| {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("a.yaml"), before).unwrap();
        fs::write(directory.path().join("diff"), diff).unwrap();
        let mut tool = Command::new(command[0]);
        let output = tool
            .args(&command[1..])
            .arg("diff")
            .current_dir(&directory)
            .output()
            .unwrap();
        let after = fs::read_to_string(directory.path().join("a.yaml")).unwrap();
        assert!(
            output.status.success() || after == before,
            "{command:?} applied a part of {diff}"
        );
        output.status.success().then_some(after)
    })
}

#[test]
fn a_masked_diff_changes_nothing() {
    let before = format!("a: 1\n{}password: hush\n", "# filler\n".repeat(9));
    let after = before.replace("a: 1", "a: 2").replace("hush", "hush2");
    assert_eq!(
        applied(&before, &diff("a.yaml", Some(&before), Some(&after))),
        [None, None]
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn a_diff_without_its_secret_context_applies(fates in proptest::collection::vec(0..7, 1..24), is_ended: bool) {
        let mut before = String::new();
let mut after = String::new();
        for (number, fate) in fates.into_iter().enumerate() {
            let line = if fate < 2 { format!("n{number}_token: hush\n") } else { format!("n{number}: 1\n") };
            before.extend((fate != 2).then_some(line.as_str()));
            after.extend((fate != 3).then_some(line.as_str()));
        }
        let end = if is_ended { "end: 1\n" } else { "end: 1" };
        let before = before + end;
let after = after + end;
        let diff = diff("a.yaml", Some(&before), Some(&after));
        prop_assert!(!diff.contains("hush"));
        if before != after {
            prop_assert_eq!(applied(&before, &diff), [Some(after.clone()), Some(after)], "{}", diff);
        }
    }
}
