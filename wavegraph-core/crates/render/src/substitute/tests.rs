use proptest::prelude::*;
use serde_json::json;
use wavegraph_source::manifest::ProblemKind;

use super::*;

fn variables() -> Variables {
    let mut variables = Variables::default();
    for (name, value) in [
        ("APP", "wiki"),
        ("PORT", "80"),
        ("FILE", "a/b/c.tar.gz"),
        ("CRON", "*/5 * * * *"),
    ] {
        variables.define(name, Some(value));
    }
    variables.define("SEALED", None);
    variables
}

fn run(document: &str) -> (serde_json::Value, Substituted) {
    let node = yaml::parse(document, |_| Span::NONE).single().unwrap();
    let mut objects = [Object::new(node)];
    let outcome = substitute(&mut objects, &variables());
    (serde_json::to_value(&objects[0].node).unwrap(), outcome)
}

#[test]
fn expressions_follow_flux() {
    let table = [
        ("$APP $${APP} $$ ${APP}", "$APP ${APP} $ wiki"),
        (
            "${NONE:=a}${NONE:-b}${NONE=c}${APP:-d}${NONE:-${APP}-x}",
            "abcwikiwiki-x",
        ),
        (
            "${APP^} ${APP^^} ${#APP} ${APP:1} ${APP:1:2} ${APP:9}.",
            "Wiki WIKI 4 iki ik .",
        ),
        (
            "${FILE#*/} ${FILE##*/} ${FILE%.*} ${FILE%%.*}",
            "b/c.tar.gz c.tar.gz a/b/c.tar a/b/c",
        ),
        (
            "${APP/i/o} ${APP//i/} ${APP/#w/t} ${APP/%i/a} ${FILE//\\//-}",
            "woki wk tiki wika a-b-c.tar.gz",
        ),
    ];
    for (text, expected) in table {
        assert_eq!(
            substitute_text(text, &variables()).as_deref(),
            Some(expected),
            "{text}"
        );
    }
    for text in ["${APP-x}", "${a.b}", "${}", "${APP", "${APP/x}", "${APP:-x"] {
        assert_eq!(substitute_text(text, &variables()), None, "{text}");
    }
}

#[test]
fn unknown_values_stay_unknown_through_later_passes() {
    let once = substitute_text(
        "${SEALED:=x}.${NONE:-${SEALED}}.${APP:-${SEALED}}",
        &variables(),
    )
    .unwrap();
    assert_eq!(once, "${SEALED?}.${SEALED?}.wiki");
    assert_eq!(substitute_text(&once, &Variables::default()), Some(once));
}

#[test]
fn an_unread_source_may_define_any_name() {
    let mut variables = variables();
    variables.open();
    assert_eq!(
        substitute_text("${APP}-${ZONE:=a}", &variables).as_deref(),
        Some("wiki-${ZONE?}")
    );
}

#[test]
fn results_are_read_as_yaml_again() {
    let (value, outcome) =
        run("a: \"${PORT}\"\nb: ${NONE}\n${APP}: ${NONE:=[x]}\nd: \"n: ${PORT}\"");
    assert_eq!(
        value,
        json!({"a": 80, "b": null, "wiki": ["x"], "d": "n: 80"})
    );
    assert_eq!(outcome.undefined.len(), 1);
    assert_eq!(run("schedule: ${CRON}").1.problems.len(), 1);
}

#[test]
fn objects_can_opt_out() {
    let (value, outcome) = run(&format!(
        "metadata: {{labels: {{{OPT_OUT}: disabled}}}}\na: ${{a.b}}"
    ));
    assert_eq!(value["a"], "${a.b}");
    assert!(outcome.problems.is_empty());
}

#[test]
fn a_limit_is_a_blind_spot_that_names_it() {
    let mut variables = variables();
    variables.define("LONG", Some(&"x".repeat(900_000)));
    variables.define("LINE", Some(&"x".repeat(4_000)));
    let table = [
        (
            format!("a: {}x{}", "${N:-".repeat(100), "}".repeat(100)),
            "64 deep",
        ),
        (
            format!("a: {}x{}", "${APP//i/".repeat(40), "}".repeat(40)),
            "1 MiB",
        ),
        ("- '*${LONG}'\n".repeat(50), "32 MiB"),
        ("- ${#LONG}\n".repeat(50), "32 MiB"),
        ("- ${LINE#x}\n".repeat(50), "32 MiB"),
        ("a: ${LONG##*y}".to_owned(), "4096 bytes"),
    ];
    for (document, limit) in table {
        let node = yaml::parse(&document, |_| Span::NONE).single().unwrap();
        let problems = substitute(&mut [Object::new(node)], &variables).problems;
        assert_eq!(problems.len(), 1, "{limit}");
        assert_eq!(problems[0].kind, ProblemKind::Unread);
        assert!(
            problems[0]
                .message
                .ends_with(&format!("{limit}, the limit"))
        );
    }
}

proptest! {
    #[test]
    fn no_text_panics(text in r"(\$\{|APP|FILE|é|[$}:=#%/\\^,*\[0-9-]){0,12}") {
        let expanded = substitute_text(&text, &variables());
        prop_assert!(text.contains('$') || expanded == Some(text));
    }
}
