//! What Helm cannot confirm: origins, options and limits. The language itself is compared with the
//! real tool in the command's tests.

use proptest::prelude::*;
use wavegraph_source::manifest::ProblemKind;
use wavegraph_source::{Sources, yaml};

use super::*;

fn data(text: &str) -> Node {
    yaml::parse(text, |_| Span::NONE).single().unwrap()
}

fn run(template: &str, options: &Options<'_>) -> std::result::Result<String, Problem> {
    render(template.into(), &data("{a: {b: 1}}"), options).map(|text| text.as_str().to_owned())
}

/// The file and text that `path` of the output points at, and whether it can be edited there.
fn origin(template: &str, path: &str) -> (String, bool) {
    let values =
        "wave: 10\nnotes: {wave: '7'}\nanchored: &a 1\nblock: \"a: b\"\nsnippet: 'x: {{ .wave }}'";
    let sources = Sources::in_memory([("template", template), ("values", values)]);
    let dot = sources.file("values").unwrap().yaml().single().unwrap();
    let text = render(
        Text::of_file(&sources.file("template").unwrap()),
        &dot,
        &Options::default(),
    )
    .unwrap();
    let node = text.yaml(Span::NONE).single().unwrap().at(path).clone();
    let file = sources.file_of(node.span).unwrap();
    (
        format!("{} {}", file.path, &file.text[node.span.range()]),
        !node.shared && node.form != Form::Synthetic,
    )
}

#[test]
fn a_value_that_passes_through_points_at_its_line() {
    for template in [
        "x: {{ .wave }}",
        "x: \"{{ .wave }}\"",
        "x: {{ .wave | default 0 | int | quote }}",
        "x: {{ printf \"%v\" .wave | trim | squote }}",
        "{{ define `w` }}\n{{ . }}\n{{ end }}x: {{ include `w` .wave | trim | quote }}",
        "{{ dict `x` .wave | toYaml | fromYaml | toJson }}",
        "{{ tpl .snippet . }}",
    ] {
        assert_eq!(
            origin(template, "x"),
            ("values 10".into(), true),
            "{template}"
        );
    }
    assert_eq!(
        origin("x:{{ toYaml .notes | nindent 2 }}", "x.wave"),
        ("values '7'".into(), true)
    );
}

#[test]
fn the_templates_own_text_points_at_itself() {
    assert_eq!(
        origin("a: {{ .wave }}\nx: '5'", "x"),
        ("template '5'".into(), true)
    );
}

#[test]
fn what_is_computed_or_used_twice_is_not_editable() {
    for (template, cause) in [
        ("x: {{ add .wave 1 }}", "template add .wave 1"),
        ("x: v{{ .wave }}", "template v"),
        ("x: {{ .anchored }}", "values 1"),
        (
            "x: {{ .notes.wave | printf `%s%s` `1` }}",
            "template .notes.wave | printf `%s%s` `1`",
        ),
        ("x:\n  {{ .block }}", "values \"a: b\""),
        (
            "{{ range list `x` `y` }}{{ . }}: '5'\n{{ end }}",
            "template '5'",
        ),
        (
            "{{ define `w` }}'5'{{ end }}x: {{ template `w` }}",
            "template '5'",
        ),
    ] {
        assert_eq!(origin(template, "x"), (cause.into(), false), "{template}");
    }
}

#[test]
fn missing_keys_follow_the_option() {
    let with = |missing_key, template| {
        run(
            template,
            &Options {
                missing_key,
                ..Options::default()
            },
        )
        .ok()
    };
    assert_eq!(
        with(MissingKey::Invalid, "{{ .x.y }}").as_deref(),
        Some(NO_VALUE)
    );
    assert_eq!(
        with(MissingKey::Zero, "{{ .x }}").as_deref(),
        Some(NO_VALUE)
    );
    assert_eq!(with(MissingKey::Zero, "{{ .x.y }}"), None);
    assert_eq!(with(MissingKey::Error, "{{ .x }}"), None);
}

#[test]
fn callers_choose_delimiters_and_add_functions() {
    let inputs = |_: &[Node]| Ok(data("{name: web}"));
    let options = Options {
        delimiters: ("<<", ">>"),
        functions: &[("inputs", &inputs)],
        ..Options::default()
    };
    assert_eq!(
        run("{{ a }} <<- inputs.name | upper >>", &options).unwrap(),
        "{{ a }}WEB"
    );
}

#[test]
fn an_unsupported_function_is_a_blind_spot_that_names_it() {
    let problem = run("{{ fromToml `a = 1` }}", &Options::default()).unwrap_err();
    assert_eq!(problem.kind, ProblemKind::Unread);
    assert!(
        problem.message.contains("`fromToml`"),
        "{}",
        problem.message
    );
}

#[test]
fn random_values_differ_from_each_other_but_not_between_runs() {
    let draw = || {
        run(
            "{{ randAlphaNum 9 }} {{ randAlphaNum 9 }} {{ now }}",
            &Options::default(),
        )
        .unwrap()
    };
    assert_eq!(draw(), draw());
    assert_ne!(draw()[..9], draw()[10..19]);
}

#[test]
fn every_limit_is_named() {
    let parentheses = format!("{{{{ {}1 }}}}", "(".repeat(10_000));
    for (template, limit) in [
        (
            "{{ regexMatch (repeat 10001 `a`) `a` }}",
            "more than 10000 characters",
        ),
        (parentheses.as_str(), "nests deeper than 100 levels"),
        (
            "{{ define `a` }}{{ include `a` . }}{{ end }}{{ include `a` . }}",
            "recurses deeper than 200",
        ),
        (
            "{{ define `a` }}{{ template `a` }}{{ end }}{{ template `a` }}",
            "recurses deeper than 200",
        ),
        (
            "{{ tpl `{{ tpl . . }}` `{{ tpl . . }}` }}",
            "recurses deeper than 200",
        ),
        ("{{ range 1000000000 }}{{ end }}", "more than 5000000 steps"),
        ("{{ repeat 1000000000 `ab` }}", "more than 32 MiB of text"),
        (
            "{{ $s := `ab` }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}",
            "more than 32 MiB of text",
        ),
        (
            "{{ range 99 }}{{ $_ := repeat 30000000 `a` }}{{ end }}",
            "more than 512 MiB of data",
        ),
        (
            "{{ $s := repeat 4000000 `1,` }}{{ fromYamlArray (printf `[%s]` $s) }}",
            "more than 512 MiB of data",
        ),
        ("{{ until 1000000000 }}", "more than 512 MiB of data"),
        (
            "{{ $_ := set . `self` . }}{{ toYaml . }}",
            "deeper than 255 levels",
        ),
        (
            "{{ $l := list }}{{ range 100000 }}{{ $l = list $l }}{{ end }}{{ $l }}",
            "deeper than 255 levels",
        ),
        (
            "{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ $l }}",
            "more than 32 MiB of text",
        ),
        ("{{ printf `%999999999d` 1 }}", "more than 1000 characters"),
    ] {
        let problem = run(template, &Options::default()).unwrap_err();
        assert_eq!(problem.kind, ProblemKind::Unread, "{limit}");
        assert!(
            problem.message.contains(limit),
            "{limit}: {}",
            problem.message
        );
    }
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 2000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_panics(template in r#"(\{\{-? ?| ?-?\}\}|if |else |end|range |with |define |[$.]a?| |:?=|[|(),"'`\\é\n]|/\*|\*/|[01x-]|print ){0,24}"#) {
        if let Ok(text) = render(Text::of_value(&template, Origin::default()), &Node::default(), &Options::default()) {
            text.yaml(Span::NONE);
        }
    }

    #[test]
    fn strings_survive_to_yaml(string in "[ a:#'\"\n\t\\\\é0.-]{0,120}") {
        let emitted = to_yaml(&Value::dict([("a", string.as_str().into()), ("b", true.into())]));
        let read = data(emitted.as_str());
        prop_assert_eq!(read.field("a").as_str(), Some(string.as_str()));
    }
}

#[test]
fn no_function_panics_on_odd_arguments() {
    let odd = [
        "nil",
        "-9223372036854775807",
        "3",
        "``",
        "`é波 %[9]*s\\`",
        "(list 1 nil)",
        ".",
    ];
    for name in functions::names() {
        let pairs = odd
            .iter()
            .flat_map(|a| odd.iter().map(move |b| format!("{a} {b}")));
        let triples = pairs
            .clone()
            .flat_map(|pair| odd[2..5].iter().map(move |last| format!("{pair} {last}")));
        for arguments in odd
            .iter()
            .map(|a| (*a).to_owned())
            .chain(pairs)
            .chain(triples)
        {
            if name != "until" && !(matches!(name, "seq" | "untilStep") && arguments.contains('-'))
            {
                let _ = run(
                    &format!("{{{{ {name} {arguments} }}}}"),
                    &Options::default(),
                );
            }
        }
    }
}

/// Helm gives the same, but goes on to name the byte at which decoding failed.
#[test]
fn base_32_is_decoded_as_leniently_as_in_go() {
    for (encoded, decoded) in [
        ("", ""),
        ("MFRGH===", "abc"),
        ("MFRGG====", "abc"),
        ("MFRG\nG===", "abc"),
        ("MFRGG", "illegal base32 data"),
        ("MFR=====", "illegal base32 data"),
        ("mfrgg===", "illegal base32 data"),
        ("ME======ME======", "illegal base32 data"),
    ] {
        let template = format!("{{{{ b32dec {encoded:?} }}}}");
        assert_eq!(
            run(&template, &Options::default()).unwrap(),
            decoded,
            "{template}"
        );
    }
}

#[test]
fn dates_are_held_within_the_years_1_to_9999() {
    for (seconds, date) in [
        (i64::MIN + 1, "0001-01-01 12AM Mon"),
        (-1, "1969-12-31 11PM Wed"),
        (253_402_300_799, "9999-12-31 11PM Fri"),
        (i64::MAX, "9999-12-31 11PM Fri"),
    ] {
        let template = format!("{{{{ date `2006-01-02 3PM Mon` {seconds} }}}}");
        assert_eq!(run(&template, &Options::default()).unwrap(), date);
    }
}

#[test]
fn a_certificate_that_is_not_base_64_is_refused() {
    let problem = run("{{ buildCustomCert `!` `YQ==` }}", &Options::default()).unwrap_err();
    assert!(
        problem
            .message
            .contains("unable to decode base64 certificate"),
        "{problem:?}"
    );
}
