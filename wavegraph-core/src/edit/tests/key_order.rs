use serde_json::json;
use wavegraph_source::Sources;

use super::edited;
use crate::edit::Editor;

#[track_caller]
fn with_key(text: &str, holder: &str, key: &str) -> String {
    edited(text, |editor, documents| {
        editor.set(documents.last().unwrap(), &[holder, key], &json!(0))
    })
}

/// In each text, `+` marks the line that is to be added.
#[track_caller]
fn holds(holder: &str, key: &str, texts: &[&str]) {
    for text in texts {
        for newline in ["\n", "\r\n"] {
            let old = text.split_inclusive('\n').filter(|it| !it.starts_with('+'));
            let before = String::from_iter(old).replace('\n', newline);
            let after = text.replace('+', "").replace('\n', newline);
            assert_eq!(with_key(&before, holder, key), after);
        }
    }
}

#[test]
fn a_sorted_mapping_stays_sorted() {
    let texts = [
        "m:\n  a: 1\n  b: 1\n+  k: 0\n  z: 1\n",
        "m:\n+  k: 0\n  x: 1\n  y: 1\n  z: 1\n",
        "m:\n  a: 1\n  b: 1\n  c: 1\n+  k: 0\n",
        "m:\n  b: 1\n  a: 1\n  c: 1\n+  k: 0\n  w: 1\n  x: 1\n  y: 1\n  z: 1\n",
        "m:\n  z: 1\n  a: 1\n  x: 1\n+  k: 0\n",
    ];
    holds("m", "k", &texts);
    assert_eq!(
        with_key("m: {a: 1, b: 1, z: 1}\n", "m", "k"),
        "m: {a: 1, b: 1, k: 0, z: 1}\n"
    );
}

#[test]
fn comments_stay_with_their_keys() {
    let texts = [
        "m:\n  a: 1\n  b: 1 # b\n+  k: 0\n  # z\n  # z\n  z: 1\n",
        "m: # m\n+  k: 0\n  # x\n  x: 1\n  y: 1\n  z: 1\n",
        "m:\n  a: 1\n  b:\n    - 1\n    # - 2\n+  k: 0\n\n# z\n  z: 1\n",
        "m:\n  a: 1\n  b: |\n    # text\n+  k: 0\n  z: 1\n",
        "m:\n  a:\n    - 1\n    # - 2\n+  k: 0\n# n\nn: 1\n",
    ];
    holds("m", "k", &texts);
}

#[test]
fn a_block_that_keeps_its_blank_lines_is_not_cut_short() {
    let before = "m:\n  a: 1\n  b: |+\n    text\n\n  z: 1\n";
    assert_eq!(with_key(before, "m", "k"), format!("{before}  k: 0\n"));
}

#[test]
fn other_mappings_follow_custom() {
    let texts = [
        "metadata:\n  name: a\n  namespace: b\n+  annotations: 0\n",
        "metadata:\n  name: a\n+  annotations: 0\n  finalizers: []\n",
    ];
    holds("metadata", "annotations", &texts);
    let spec = "spec:\n  path: a\n  interval: 1h\n+  retryInterval: 0\n  prune: true\n";
    holds("spec", "retryInterval", &[spec]);
}

#[test]
fn a_document_of_the_same_kind_goes_before_custom() {
    let peer = "kind: A\nspec:\n  path: a\n  dependsOn: []\n  interval: 1h\n";
    let own = "kind: A\nspec:\n  path: a\n+  dependsOn: 0\n  interval: 1h\n";
    holds("spec", "dependsOn", &[&format!("{peer}---\n{own}")]);

    let other_kind = "kind: B\nspec:\n  interval: 1h\n  dependsOn: []\n";
    let before = own.replace("+  dependsOn: 0\n", "");
    let files = [
        ("x/a.yaml", other_kind),
        ("x/b.yaml", &before),
        ("y/c.yaml", peer),
    ];
    let sources = Sources::in_memory(files);
    let mut editor = Editor::new(&sources);
    let file = sources.file("x/b.yaml").unwrap();
    let document = &file.yaml().documents[0];
    editor
        .set(document, &["spec", "dependsOn"], &json!(0))
        .unwrap();
    assert_eq!(
        editor.finish().contents()[0].1,
        own.replace('+', "").as_bytes()
    );
}
