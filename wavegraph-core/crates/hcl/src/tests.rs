use proptest::prelude::*;
use serde_json::json;
use wavegraph_source::Sources;
use wavegraph_source::manifest::ProblemKind;
use wavegraph_testkit::{Repo, tool};

use super::{Kind, Library};
use crate::standalone::{evaluate, parse};

/// Every operator, template form and function that is evaluated here.
const EXPRESSIONS: &[&str] = &[
    r#"[1 + 2 * 3, 7 % 4, 7 / 2, -(1), !true, 1 < 2 && 2 >= 2, "1" == 1, true ? "a" : "b"]"#,
    r#"[10 - 2 - 3, 2 * 3 % 4 + 1 < 4 == true && !false || false, 8 / 2 / 2, - -1, 1.5e2, false ? 1 : false ? 2 : 3]"#,
    r#"[{ null = 1, true : 2, a-b = 3 }, "\u00e9\t\"\\", "$$${1} %%{ $ %", "", contains(range(100), 99), contains(range(100), "9")]"#,
    r#"[regexall("[\\w-]+", "né-a"), replace("a/b", "/", "-"), regex("^\\w{1,200}\\\\d", "ab\\d")]"#,
    r#"{ a = 1, "a" = 2, a = 3, (lower("B")) = 4 }"#,
    r#"["a${1}b", "${[1]}", "$${x}", "%{ if false }a%{ else }b%{ endif }", "a ${~ "b" ~} c"]"#,
    r#"[[for i, v in ["a", "b"] : "${i}${v}" if v != "a"], {for v in ["ab", "ac"] : substr(v, 0, 1) => v...}]"#,
    r#"[[{ a = [1] }, { a = [2] }][*].a[0], [{ a = [1] }, { a = [2] }].*.a[0], null[*], "a"[*], [1, 2].1]"#,
    "<<-EOT\n    apiVersion: v1\n  # less indented\n\n    kind: ${upper(\"a\")}\n    EOT",
    "<<-EOT\n    apiVersion: v1\n# at the margin\n    kind: A\n  EOT",
    "<<-EOT\n  %{ for v in [1, 2] ~}\n  - ${v}\n  %{ endfor ~}\n  end\n  EOT",
    "<<EOT\n  %{~ if true ~}\n  a\\n $${b}\n  %{~ endif }\nEOT",
    r#"[try({}.a, 1), can([][0]), coalesce(null, "", "a"), coalescelist([], [1]), one([]), one(["a"])]"#,
    r#"[lookup({ a = 1 }, "b", 2), element([1, 2], 3), length("név"), index(["a", "b"], "b"), contains([1], 2)]"#,
    r#"[merge({ a = 1 }, null, { a = 2, b = 3 }), merge([{ a = 1 }, { b = 2 }]...), zipmap(["a"], [1])]"#,
    r#"[keys({ b = 1, a = 2 }), values({ b = 1, a = 2 }), toset(["b", "a", "b"]), reverse([1, 2])]"#,
    r#"[flatten([[1], [[2]], 3]), concat([1], [2]), slice([1, 2, 3], 1, 2), chunklist([1, 2, 3], 2)]"#,
    r#"[compact(["a", "", null]), distinct([2, 1, 2]), sort(["b", "10", "9"]), setproduct(["a", "b"], ["c"])]"#,
    r#"[setunion(["a"], ["b"]), setintersection(["a", "b"], ["b"]), setsubtract(["a", "b"], ["b"])]"#,
    r#"[range(3), range(1, 7, 3), range(3, 1), min(2, 1), max(2, 1), sum([1, 2]), ceil(1.2), floor(1.8), abs(-1)]"#,
    r#"[alltrue([]), alltrue([true, false]), anytrue([false, true]), tobool("true"), tonumber("2"), tostring(2)]"#,
    r#"[format("%s-%02d%%", "a", 7), formatlist("%s.%s", ["a", "b"], "c"), join(",", ["a", "b"]), split(",", "a,,b")]"#,
    r#"[trim("--a-", "-"), trimprefix("ab", "a"), trimsuffix("ab", "b"), trimspace(" a "), chomp("a\n"), indent(2, "a\nb")]"#,
    r#"[replace("a.b", ".", "-"), replace("a1b", "/([0-9])/", "<$1>"), substr("hello", -3, 2), substr("hello", 1, -1)]"#,
    r#"[regex("[0-9]+", "a12"), regex("(a)(b)", "ab"), regex("(?P<n>b)", "ab"), regexall("a", "aa")]"#,
    r#"[startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b"), basename("a/b.c"), dirname("a/b.c")]"#,
    r#"[base64decode(base64encode("név")), jsonencode({ b = [1], a = null }), jsondecode("{\"a\": [1.5]}")]"#,
    r#"[yamldecode("a: [b, 1]"), yamldecode(yamlencode({ a = "b" })), nonsensitive(sensitive("a"))]"#,
];

#[test]
fn expressions_have_the_values_that_tofu_gives_them() {
    let Some(tofu) = tool("tofu") else { return };
    let outputs = EXPRESSIONS
        .iter()
        .enumerate()
        .map(|(at, it)| format!("output \"o{at}\" {{\n value = {it}\n}}\n"));
    let repo = Repo::new([("main.tf", outputs.collect::<String>())]);
    repo.run(&tofu, &["apply", "-auto-approve"]).success();
    let theirs = repo.run(&tofu, &["output", "-json"]).success().json();
    for (at, expression) in EXPRESSIONS.iter().enumerate() {
        assert_eq!(
            evaluate(expression),
            Ok(Some(theirs[format!("o{at}")]["value"].clone())),
            "{expression}"
        );
    }
}

#[test]
fn what_is_not_evaluated_here_is_unknown_even_inside_try() {
    for expression in [
        "timestamp()",
        r#"try(cidrsubnet("10.0.0.0/8", 8, 1), "other")"#,
        r#"file("/etc/hostname")"#,
        r#"file("../up")"#,
    ] {
        assert_eq!(evaluate(expression), Ok(None), "{expression}");
    }
    assert_eq!(
        evaluate("false && timestamp() == 1"),
        Ok(Some(json!(false)))
    );
}

#[test]
fn nested_chains_are_read_or_refused_without_backtracking() {
    let (open, close) = ("x && y && (".repeat(50), ")".repeat(50));
    assert_eq!(
        parse("main.tf", &format!("locals {{\n a = {open}z{close}\n}}\n")),
        Ok(1)
    );
    let message = parse("main.tf", &format!("a = {open}\"")).unwrap_err();
    assert_eq!(message, "invalid HCL: this string does not end on its line");
}

#[test]
fn runaway_expressions_stop_at_a_named_limit() {
    let wide = "[for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : 1])])]";
    let product = "setproduct(range(1000), range(1000), range(1000))";
    let padded = r#"indent(1000000000000, "a\nb")"#;
    let deep = (0..3).fold("1".to_owned(), |inner, _| {
        format!(
            "[for v in [{inner}] : {}v{}]",
            "[".repeat(40),
            "]".repeat(40)
        )
    });
    for (expression, limit) in [
        (wide, "steps"),
        (product, "parts"),
        (padded, "parts"),
        (r#"regex("(\\pL{1000}){9}", "a")"#, "regular expression"),
        (&deep, "deep"),
    ] {
        let message = evaluate(expression).unwrap_err();
        assert!(
            message.contains(limit) && message.ends_with("the limit"),
            "{message}"
        );
    }
}

#[test]
fn a_module_merges_json_overrides_and_tofu_files() {
    let sources = Sources::in_memory([
        ("a.tf", "locals {\n shadowed = 1\n}\n"),
        ("a.tofu", "variable \"name\" {\n default = \"first\"\n}\n"),
        (
            "b.tf.json",
            r#"{"resource": {"x_y": {"z": {"name": "${var.name}", "depends_on": ["x_y.w"]}, "w": {}}}}"#,
        ),
        (
            "a_override.tf",
            "variable \"name\" {\n default = \"last\"\n}\n",
        ),
        (".hidden.tf", "not HCL"),
    ]);
    let module = Library::new(&sources).module("");
    let addresses: Vec<_> = module.declarations.iter().map(|it| it.address()).collect();
    assert_eq!(addresses, ["var.name", "x_y.z", "x_y.w"]);
    assert_eq!(module.declarations[0].body.literal("default"), Some("last"));
    let targets: Vec<_> = module.declarations[1]
        .references
        .iter()
        .map(|(target, _)| *target)
        .collect();
    assert_eq!(targets, [0, 2]);
}

#[test]
fn references_have_the_spans_of_their_text() {
    let text = "variable \"a\" {}\noutput \"o\" {\n value = <<-EOT\n  név ${var.a[0].b} ${[for var in [(var.a)] : var.a]}\n EOT\n}\n";
    let sources = Sources::in_memory([("main.tf", text)]);
    let module = Library::new(&sources).module("");
    let references = &module.of_kind(Kind::Output).next().unwrap().references;
    assert_eq!(
        references
            .iter()
            .map(|(_, it)| &text[it.span.range()])
            .collect::<Vec<_>>(),
        ["var.a[0].b", "var.a"]
    );
}

#[test]
fn a_bad_file_has_its_line_and_hides_no_other() {
    let sources = Sources::in_memory([
        ("bad.tf", "\n\nlocals {\n a = = 1\n}\n"),
        ("good.tf", "locals {\n b = 1\n}\n"),
        ("jinja.tf", "{% if x %}\nlocals {}\n{% endif %}\n"),
    ]);
    let module = Library::new(&sources).module("");
    let problems: Vec<_> = module
        .problems
        .iter()
        .map(|it| (it.kind, sources.locate(it.span).unwrap().to_string()))
        .collect();
    assert_eq!(
        problems,
        [
            (ProblemKind::Refused, "bad.tf:4".to_owned()),
            (ProblemKind::Unread, "jinja.tf:1".to_owned())
        ]
    );
    assert_eq!(module.declarations.len(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn damaged_expressions_never_panic(expression in prop::sample::select(EXPRESSIONS), at: prop::sample::Index, patch in "[-0-9é\"$%{}~.,\\[\\]]{0,3}") {
        let mut characters: Vec<char> = expression.chars().collect();
        let at = at.index(characters.len());
        characters.splice(at..=at, patch.chars());
        let _any = evaluate(&characters.into_iter().collect::<String>());
    }
}
