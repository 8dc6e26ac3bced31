mod key_order;
mod writing;

use std::fs;
use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use wavegraph_source::yaml::parse_embedded;
use wavegraph_source::{DiskTree, Encoding, Node, Sources, Span};

use super::{Changes, Declined, Editor, WriteError, to_yaml};

type Outcome = Result<(), Declined>;

fn edited_bytes(
    bytes: Vec<u8>,
    edit: impl Fn(&mut Editor, &[Node], &Sources) -> Outcome,
) -> Result<Vec<u8>, String> {
    let sources = Sources::in_memory([("a.yaml", bytes.clone())]);
    let mut editor = Editor::new(&sources);
    edit(
        &mut editor,
        &sources.file("a.yaml").unwrap().yaml().documents,
        &sources,
    )
    .map_err(|it| it.reason)?;
    Ok(editor
        .finish()
        .contents()
        .into_iter()
        .next()
        .map_or(bytes, |(_, after)| after))
}

#[track_caller]
fn edited(text: &str, edit: impl Fn(&mut Editor, &[Node]) -> Outcome) -> String {
    String::from_utf8(
        edited_bytes(text.into(), |editor, documents, _| edit(editor, documents)).unwrap(),
    )
    .unwrap()
}

fn set_wave(editor: &mut Editor, documents: &[Node]) -> Outcome {
    editor.set(
        documents.last().unwrap(),
        &["meta", "notes", "wave"],
        &json!("3"),
    )
}

#[test]
fn a_value_is_set_in_the_style_around_it() {
    for (before, after) in [
        (
            "meta:\n  a: b # c\n\n# d\nz: 1\n",
            "meta:\n  a: b # c\n  notes:\n    wave: \"3\"\n\n# d\nz: 1\n",
        ),
        (
            "meta:\n    a: b",
            "meta:\n    a: b\n    notes:\n        wave: \"3\"",
        ),
        (
            "meta:\r\n  a: b\r\n",
            "meta:\r\n  a: b\r\n  notes:\r\n    wave: \"3\"\r\n",
        ),
        (
            "meta:\n  notes:\n    wave: '1' # c\n",
            "meta:\n  notes:\n    wave: '3' # c\n",
        ),
        (
            "meta:\n  notes:\n    wave: 1\n",
            "meta:\n  notes:\n    wave: \"3\"\n",
        ),
        (
            "meta:\n  notes: # c\n  a: b\n",
            "meta:\n  notes: # c\n    wave: \"3\"\n  a: b\n",
        ),
        (
            "meta:\n  notes: {} # c\n",
            "meta:\n  notes: # c\n    wave: \"3\"\n",
        ),
        ("meta:\n  notes: ~\n", "meta:\n  notes:\n    wave: \"3\"\n"),
        ("meta: {a: b}\n", "meta: {a: b, notes: {wave: \"3\"}}\n"),
        ("meta: { notes: {} }\n", "meta: { notes: {wave: \"3\"} }\n"),
        (
            "{\n\t\"meta\": {\n\t\t\"a\": 1\n\t}\n}",
            "{\n\t\"meta\": {\n\t\t\"a\": 1,\n\t\t\"notes\": {\"wave\": \"3\"}\n\t}\n}",
        ),
        (
            "a: 1\n---\n---\nmeta:\n  é: |\n    x\n\nb: 2\n",
            "a: 1\n---\n---\nmeta:\n  é: |\n    x\n  notes:\n    wave: \"3\"\n\nb: 2\n",
        ),
        (
            "meta:\n  a: |\n    x",
            "meta:\n  notes:\n    wave: \"3\"\n  a: |\n    x",
        ),
        (
            "n: &n x\nmeta:\n  a: *n\n",
            "n: &n x\nmeta:\n  a: *n\n  notes:\n    wave: \"3\"\n",
        ),
    ] {
        assert_eq!(edited(before, set_wave), after);
    }
}

#[test]
fn an_item_lines_up_with_its_list() {
    for (before, after) in [
        (
            "l:\n- name: a # c\nz: 1\n",
            "l:\n- name: a # c\n- name: x\n  in: z\nz: 1\n",
        ),
        (
            "l:\n    -   name: a\n",
            "l:\n    -   name: a\n    -   name: x\n        in: z\n",
        ),
        ("l: [{name: a}]\n", "l: [{name: a}, {name: x, in: z}]\n"),
        ("l: []\n", "l:\n  - name: x\n    in: z\n"),
        ("k:\n- --flag\n", "k:\n- --flag\nl:\n- name: x\n  in: z\n"),
    ] {
        assert_eq!(
            edited(before, |it, all| it.append(
                &all[0],
                &["l"],
                &json!({"name": "x", "in": "z"})
            )),
            after
        );
    }
}

#[test]
fn edits_to_one_document_build_on_each_other() {
    let after = edited(
        "l:\n  - a\n  # about b\n  - b\n  - c\nm: {x: 1, y: 010}\nonly:\n  - z\n",
        |editor, all| {
            let items = all[0].field("l").items();
            editor.remove(&items[0])?;
            editor.replace(&items[2], &json!("C"))?;
            editor.remove(all[0].at("m.x"))?;
            editor.quote(all[0].at("m.y"))?;
            editor.remove(&all[0].field("only").items()[0])?;
            editor.append(&all[0], &["new"], &json!(1))?;
            editor.append(&all[0], &["new"], &json!(2))
        },
    );
    assert_eq!(
        after,
        "l:\n  # about b\n  - b\n  - C\nm: {y: \"010\"}\nnew:\n  - 1\n  - 2\nonly: []\n"
    );
}

#[test]
fn yaml_inside_a_block_is_edited_where_it_stands() {
    let text = "values: |\n  # keep\n  crds:\n    on: true\n\nafter: 1\n";
    let after = edited_bytes(text.into(), |editor, all, sources| {
        let values = parse_embedded(sources, all[0].field("values"))
            .single()
            .unwrap();
        editor.set(&values, &["crds", "on"], &json!(false))?;
        editor.set(&values, &["script"], &json!("a\n\nb\n"))
    });
    let expected =
        "values: |\n  # keep\n  crds:\n    on: false\n  script: |\n    a\n\n    b\n\nafter: 1\n";
    assert_eq!(String::from_utf8(after.unwrap()).unwrap(), expected);
}

#[test]
fn anchors_and_damaged_files_are_declined() {
    let reason = |text: &[u8]| {
        edited_bytes(text.into(), |editor, all, _| set_wave(editor, all)).unwrap_err()
    };
    assert!(reason(b"meta: &m\n  a: b\nother: *m\n").contains("anchor"));
    assert!(reason(b"w: &w '1'\nmeta:\n  notes:\n    wave: *w\n").contains("anchor"));
    assert!(reason(b"b: &b {notes: {}}\nmeta:\n  <<: *b\n").contains("anchor"));
    assert!(reason(b"# caf\xe9\nmeta: {}\n").contains("not text"));
}

#[test]
fn a_file_keeps_its_encoding() {
    for encoding in [
        Encoding::Utf8WithMark,
        Encoding::Utf16LittleEndian,
        Encoding::Utf16BigEndian,
    ] {
        let after = edited_bytes(
            encoding.encode("meta: {é: 波}").unwrap(),
            |editor, all, _| set_wave(editor, all),
        );
        assert_eq!(
            after.ok(),
            encoding.encode("meta: {é: 波, notes: {wave: \"3\"}}")
        );
    }
}

#[test]
fn a_document_moves_with_its_comments() {
    let sources = Sources::in_memory([
        ("a.yaml", "a: 1\n--- # why\n# b\nb: 2\n---\nc: 3"),
        ("b.yaml", "x: 1\r\n"),
    ]);
    let mut editor = Editor::new(&sources);
    let text = editor
        .take_document(&sources.file("a.yaml").unwrap().yaml().documents[1])
        .unwrap();
    editor.add_document("b.yaml", &text).unwrap();
    editor.add_document("new/c.yaml", &text).unwrap();
    assert!(editor.create("a.yaml", "").is_err() && editor.create("../x", "").is_err());
    let contents: Vec<_> = editor
        .finish()
        .contents()
        .into_iter()
        .map(|(_, it)| String::from_utf8(it).unwrap())
        .collect();
    assert_eq!(
        contents,
        [
            "a: 1\n---\nc: 3",
            "x: 1\r\n---\r\n# why\r\n# b\r\nb: 2\r\n",
            "# why\n# b\nb: 2\n"
        ]
    );
}

#[test]
fn only_a_file_with_nothing_left_is_removed() {
    let sources =
        Sources::in_memory([("a.yaml", "---\na: 1\n"), ("b.yaml", "# note\n---\nb: 1\n")]);
    let mut editor = Editor::new(&sources);
    let removed = ["a.yaml", "b.yaml"].map(|file| {
        editor
            .take_document(&sources.file(file).unwrap().yaml().documents[0])
            .unwrap();
        editor.remove_if_empty(file)
    });
    assert_eq!(removed, [true, false]);
    assert!(
        editor
            .finish()
            .diff()
            .starts_with("--- a/a.yaml\n+++ /dev/null\n")
    );
}

fn any_value() -> impl Strategy<Value = Json> {
    let text = prop_oneof![
        "[a-z]{1,3}",
        "[ -~é\n]{0,6}",
        "(yes|null|1e3|0x1|- a|a: b|a #b)"
    ];
    let leaf = prop_oneof![
        text.prop_map(Json::from),
        any::<i8>().prop_map(Json::from),
        Just(Json::Null)
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let mapping =
            prop::collection::btree_map("[a-c]", inner.clone(), 0..3).prop_map(|it| json!(it));
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Json::from),
            mapping
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn setting_a_key_changes_only_that_key(a in any_value(), b in any_value(), new in any_value(), key in "[a-c]", style in 0..4) {
        let mut document = json!({"top": {"a": a, "b": b}, "z": 1});
        let text = match style {
            0 => to_yaml(&document),
            1 => to_yaml(&document).replace('\n', "\r\n"),
            2 => format!("{document:#}"),
            _ => document.to_string(),
        };
        let after = edited(&text, |editor, all| editor.set(&all[0], &["top", &key], &new));
        document["top"][&key] = new;
        let read = wavegraph_source::yaml::parse(&after, |_| Span::NONE).single().unwrap();
        prop_assert_eq!(json!(read), document);
    }
}

#[test]
fn a_sops_file_is_never_edited() {
    let text =
        "plain: 1\n---\nkey: ENC[AES256_GCM,data:eA==]\nsops:\n  mac: ENC[AES256_GCM,data:eA==]\n";
    let sources = Sources::in_memory([("a.yaml", text)]);
    let plain = &sources.file("a.yaml").unwrap().yaml().documents[0].clone();
    let mut editor = Editor::new(&sources);
    for outcome in [
        editor.set(plain, &["wave"], &json!("1")),
        editor.add_document("a.yaml", "b: 1\n"),
        editor.add_document_after(plain, "b: 1\n"),
        editor.take_document(plain).map(drop),
    ] {
        assert!(
            outcome
                .unwrap_err()
                .reason
                .starts_with("a.yaml is encrypted with SOPS")
        );
    }
    assert!(editor.finish().is_empty());
}

#[test]
fn nothing_moves_out_of_a_private_file_or_into_an_ignored_one() {
    let sources = Sources::in_memory([
        (".gitignore", "local/\n"),
        (".gitattributes", "hidden.yaml filter=git-crypt\n"),
        ("hidden.yaml", "a: 1\n"),
        ("local/mine.yaml", "a: 1\n"),
    ]);
    let top = |file| sources.file(file).unwrap().yaml().documents[0].clone();
    let mut editor = Editor::new(&sources);
    assert!(
        editor
            .take_document(&top("hidden.yaml"))
            .unwrap_err()
            .reason
            .contains("`git-crypt`")
    );
    for outcome in [
        editor.take_document(&top("local/mine.yaml")).map(drop),
        editor.add_document("local/mine.yaml", "b: 1\n"),
        editor.add_document_after(&top("local/mine.yaml"), "b: 1\n"),
        editor.add_document("deep/local/new.yaml", "b: 1\n"),
    ] {
        assert!(outcome.unwrap_err().reason.contains("is ignored by Git"));
    }
    // Git encrypts the edited file as it did before.
    editor.set(&top("hidden.yaml"), &["a"], &json!(2)).unwrap();
    assert_eq!(editor.finish().paths().collect::<Vec<_>>(), ["hidden.yaml"]);
}
