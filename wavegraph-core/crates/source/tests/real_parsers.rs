//! Files as people save them get the verdict, and the value, that the real tools give.

use serde_json::json;
use wavegraph_source::Sources;
use wavegraph_source::yaml::Reader;
use wavegraph_testkit::{Repo, tool};

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

/// Each follows `HEAD`.
const ENDINGS: &[&str] = &[
    "k: [\n\t'v',\tw\n]",
    "k:\tv\t# c\n",
    "k: v\n   \t\nl: w",
    "k:\n\t\n  l: v",
    "k:\n\tl: v",
    "k: 'v'\n\t\n",
    "k:\n-\tv",
    "k: |\n  v\n\t\n  w",
    "k: |\n  v\n  \tw\n",
    "# c\n\t# d\nk: v",
    "k: 'v' # c\n\t# d\n",
    "k: \"v\"# c",
    "k:\n  l: \"v\nw\"\n  m: [x,\nz]",
    "k: \"\\'\\e\\_\"",
    "k: \"\\/\"",
    "k: \"\\d\"",
    "k: \"\\ud83d\\ude00\"",
    "k: [-, http://h:1/p]",
    "k: [http://h/p?q]",
    "k: [:v]",
    "k: @v",
    "k: {{ v }}",
    "k: {80: v}",
    "k: {~: v}",
    "k: .inf",
    "k: !!int v",
    "k: !other 12",
    "l: &x v\nk: {*x: w}",
    "k: &x.y v",
    "k: {<<: v}",
    "l: &x [{m: v}]\nk: {<<: *x}",
    "l: &x v\n---\nk: *x",
    "k: v # \u{1b}",
    "k: \u{92}",
    "\u{1a}",
    "k: v\rl: w\u{85}m: x",
    "k: v\u{2028}w",
    "k: v\u{a0}\u{feff}w",
    "\u{a0}\nk: v",
    "k: v\n...\nl: [",
    "k: v\n---# c\n",
    "k: v\n---\n\u{feff}# c\n",
    "k: v\n\u{feff}---\n",
];

/// What the readers of manifests take differently from Helm 3, which does not cut values at `---`.
const SEPARATORS: &[(&str, &str)] = &[("%YAML 1.1\n---\n", ""), ("", "--- ~\n")];

fn files() -> Vec<Vec<u8>> {
    let object = r#""apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}"#;
    let mut texts = Vec::from_iter(ENDINGS.iter().map(|ending| format!("{HEAD}{ending}\n")));
    texts.extend([
        format!("%YAML 1.2\n---\n{HEAD}"),
        format!("{{{object}, \"k\": \"\\/\\ud83d\\ude00\"}}"),
        format!("\t{{{object}, \"k\"\n: 1}}"),
        format!("{{{object}, \"k\": [1,],}}"),
    ]);
    let mut files = Vec::from_iter(texts.into_iter().map(String::into_bytes));
    files.push([HEAD.as_bytes(), b"k: v # caf\xe9\n"].concat());
    files
}

fn manifests() -> Vec<Vec<u8>> {
    let mut files = files();
    for (before, after) in SEPARATORS {
        files.push([before, HEAD, after].concat().into());
    }
    files
}

/// `command` prints the document of `file`, or fails.
fn compare(repo: &Repo, file: &str, contents: Vec<Vec<u8>>, reader: Reader, command: &[&str]) {
    let Some(program) = tool(command[0]) else {
        return;
    };
    let mut differences = Vec::new();
    for bytes in contents {
        let output = repo.write(file, &bytes).run(&program, &command[1..]);
        let real = (output.status == 0).then(|| output.yaml_documents()[0]["k"].clone());
        let source = Sources::in_memory([(file, bytes)]).file(file).unwrap();
        let parsed = source.yaml();
        let error = parsed.error_for(reader);
        let own = error
            .is_none()
            .then(|| json!(parsed.documents[0].field("k")));
        if own != real {
            let (text, stderr) = (&source.text, output.stderr);
            differences.push(format!(
                "{text:?}: {own:?} {error:?}, not {real:?} {stderr}"
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn resources_are_read_as_kustomize_reads_them() {
    let repo = Repo::new([("kustomization.yaml", "resources: [a.yaml]")]);
    compare(
        &repo,
        "a.yaml",
        manifests(),
        Reader::Kustomize,
        &["kustomize", "build"],
    );
}

#[test]
fn manifests_are_read_as_kubectl_reads_them() {
    let command = [
        "kubectl",
        "label",
        "--local",
        "--filename=a.yaml",
        "a=b",
        "--output=yaml",
    ];
    // Argo CD decodes with kubectl's library, and nothing fills in a template first.
    compare(
        &Repo::empty(),
        "a.yaml",
        manifests(),
        Reader::ArgoCd,
        &command,
    );
}

#[test]
fn values_are_read_as_helm_reads_them() {
    let repo = Repo::new([
        ("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
        ("templates/a.yaml", "k: {{ toJson .Values.k }}"),
    ]);
    compare(
        &repo,
        "values.yaml",
        files(),
        Reader::Values,
        &["helm", "template", "."],
    );
}
