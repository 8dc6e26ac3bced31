//! Values, spans and causes. `tests/real_parsers.rs` compares verdicts with the real tools.

use serde_json::json;

use super::*;

fn parsed(text: &str) -> Parsed {
    SourceFile::detached("a.yaml", text).yaml().clone()
}

#[test]
fn each_style_of_scalar_has_its_value() {
    for (text, value) in [
        ("k: a  b\n  c\n\n  d # e", "a  b c\nd"),
        ("k: a#b:c — é", "a#b:c — é"),
        ("k: 'it''s \n\n\tso'#c", "it's\nso"),
        ("k: \"a\\'\\x41\\u00e9\\ \\\n   b\nc\"", "a'Aé b c"),
        ("k: |\r\n  a\r\n   \tb\r\n\r\n", "a\n \tb\n"),
        ("k: |+1\n  a\n\n", " a\n\n"),
        ("k: >-\n\n  a\n  b\n\n  c\n   d\n", "\na b\nc\n d"),
        ("k: |\n  a", "a"),
        ("k: !local 12", "12"),
        ("{\"k\": \"\\/\\ud83d\\ude00\"}", "/😀"),
    ] {
        let document = parsed(text).single().unwrap();
        assert_eq!(document.field("k").str(), value, "{text:?}");
    }
}

#[test]
fn collections_aliases_and_merges_have_their_values() {
    let text = "a: &x {b: 1, c}\nd:\n- [-, e: f,\n\tg,]\n-\n? h\n: <<: *x\n  c: 2\ni: &y j\n*y: k";
    assert_eq!(
        json!(parsed(text).single().unwrap()),
        json!({
            "a": {"b": 1, "c": null},
            "d": [["-", {"e": "f"}, "g"], null],
            "h": {"b": 1, "c": 2},
            "i": "j",
            "j": "k",
        })
    );
}

#[test]
fn spans_hold_the_very_bytes_after_odd_text() {
    let text = "é: 'x'#c\r\n---#c\n\u{feff}k: &a [\n\t\"ü\", v ]\t# d\nl:\n- m n \n";
    let documents = parsed(text).documents;
    let written = |node: &Node| &text[node.span.range()];
    assert_eq!(written(documents[0].field("é")), "'x'");
    assert_eq!(written(documents[1].field("k")), "[\n\t\"ü\", v ]");
    assert_eq!(written(&documents[1].field("k").items()[0]), "\"ü\"");
    assert_eq!(written(documents[1].field("l")), "- m n");
}

#[test]
fn a_fault_has_its_line_and_its_cause() {
    for (text, line, cause) in [
        ("a:\n\t\n  b: c", 2, "a tab stands"),
        ("a: b\nc:d\ne: f", 2, "a space after the colon"),
        ("a: b\nc: d: e", 2, "holds `: ` in quotes"),
        ("a: b\nc: 'd\ne: f\n", 2, "never closed"),
        ("a: b\nc: [d,\n  e\n", 2, "no closing `]`"),
        ("a: b\nc: *.example", 2, "starts with `*` needs quotes"),
        ("a: \"C:\\Users\"", 1, "backslash"),
        ("a: b\n# \u{1b}[0m", 2, "U+001B"),
        (
            "a:\n  b:\u{a0}c\n  d: e",
            3,
            "the line above holds a no-break space",
        ),
        ("a: b\n<<<<<<< HEAD\nc: d\n=======\n", 2, "merge conflict"),
        ("a: b\nc: [d?e]", 2, "`?` needs quotes"),
        ("a: b\nc: {{ d }}", 2, "`{{` needs quotes"),
        ("a: b\n--- c: d\n", 2, "only a comment may follow"),
    ] {
        let file = SourceFile::detached("a.yaml", text);
        let error = file.yaml().error_for(Reader::Kustomize).expect(text);
        assert!(error.message.contains(cause), "{text:?}: {error}");
        assert_eq!(file.position(error.span.start).0, line, "{text:?}");
    }
}

#[test]
fn a_fault_spoils_only_its_own_document() {
    let all = parsed("a: 1\n---\nb: [\n---\nc: \u{7}\n---\nd: 4");
    assert_eq!(json!(all.documents), json!([{"a": 1}, {"d": 4}]));
}

#[test]
fn what_follows_the_end_of_a_document_is_dropped_and_no_fault() {
    for text in [
        "a: 1\n...\nb: 2",
        "  a: 1\nb: 2",
        "a: 1\r---\rb: 2",
        "a: 1\n...\n@",
    ] {
        let all = parsed(text);
        assert_eq!(json!(all.documents), json!([{"a": 1}]), "{text:?}");
        assert!(all.error.is_none() && all.dropped.is_some(), "{text:?}");
    }
}

#[test]
fn an_unknown_value_in_computed_text_is_no_fault() {
    assert!(parse("host: {{ name }}", |_| Span::NONE).merged().is_ok());
    assert!(parsed("host: {{ name }}").merged().is_err());
}

#[test]
fn aliases_of_a_long_string_count_by_its_length() {
    let text = format!("a: &a {}\nb: [{}]", "x".repeat(64_000), "*a,".repeat(1001));
    assert!(parsed(&text).passed_limit());
}

#[test]
fn json_is_refused_for_what_yaml_would_take() {
    let error = |text| SourceFile::detached("a.json", text).json_error();
    assert_eq!(error("{\n\"a\": 1,\n}").unwrap().span.start, 10);
    assert!(error("{\"a\": \"\\/\"}").is_none());
}
