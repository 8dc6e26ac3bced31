//! No input panics, hangs or overflows the stack of a test's thread.

use super::*;

fn ends_at_limit(name: &str, text: &str, limit: &str) {
    let lines = does(&[(name, text)], name);
    let is_noted = |line: &String| line.contains(limit) && line.ends_with("the limit");
    assert!(
        lines.iter().any(is_noted),
        "{:?} gave {:?}",
        text.get(..60),
        lines.last()
    );
}

#[test]
fn endless_scripts_end_at_a_limit() {
    ends_at_limit("a.sh", "f() { f a$1; }; f", "levels deep");
    assert_eq!(
        script("f() { ping x || f; }; f; for i in {1..99999}; do :; done; flux install"),
        ["flux install"]
    );
    ends_at_limit("a.sh", "./a.sh a$1", "levels deep");
    assert_eq!(
        script("[ $UID = 0 ] || sudo $0 \"$@\"\nflux install"),
        ["flux install"]
    );
    ends_at_limit("a.sh", ". ./a.sh", "levels deep");
    ends_at_limit("a.sh", "x='eval \"$x\"'; eval \"$x\"", "levels deep");
    ends_at_limit("a.sh", &format!("x=a\n{}", "x=$x$x\n".repeat(64)), "bytes");
    ends_at_limit(
        "a.sh",
        &format!("x=(a)\n{}", "x+=(\"${x[@]}\")\n".repeat(64)),
        "items",
    );
    ends_at_limit("a.sh", &format!("echo {}", "{a,b}".repeat(64)), "items");
    ends_at_limit(
        "a.sh",
        "i=0; while [ $i -ge 0 ]; do i=$((i+1)); done",
        "turns",
    );
    ends_at_limit(
        "a.sh",
        "for a in {1..999}; do for b in {1..999}; do :; done; done",
        "steps",
    );
    ends_at_limit(
        "a.sh",
        "for a in {1..999}; do for b in {1..9}; do flux install; done; done",
        "commands",
    );
    ends_at_limit("a.sh", &"#\n".repeat(600_000), "bytes");
}

#[test]
fn deep_text_ends_at_a_limit() {
    for (open, close) in [
        ("( ", " )"),
        ("echo $(", ")"),
        ("if a; then ", "; fi"),
        ("echo \"$(", ")\""),
    ] {
        ends_at_limit(
            "a.sh",
            &format!("{}a{}", open.repeat(3_000), close.repeat(3_000)),
            "levels deep",
        );
    }
    assert_eq!(
        script(&format!("{}flux install", "true && ".repeat(10_000))),
        ["flux install"]
    );
    script(&format!(
        "echo {}a{}",
        "${a:-".repeat(3_000),
        "}".repeat(3_000)
    ));
    script(&"cat <<A ".repeat(500));
    script("echo {\u{10ffff}..\u{10ffff}} \0 ${\u{10ffff}");
}

#[test]
fn endless_runners_end_at_a_limit() {
    ends_at_limit("Makefile", "a:\n\t$(MAKE) a", "levels deep");
    ends_at_limit("Makefile", "a: x-1\nx-%: x-%1\n\ttrue", "levels deep");
    ends_at_limit(
        "Makefile",
        &format!("X := a\nb:\n\ttrue\n{}", "X := $(X)$(X)\n".repeat(64)),
        "bytes",
    );
    ends_at_limit("Taskfile.yml", "tasks: {a: {deps: [a, a]}}", "levels deep");
    ends_at_limit("justfile", "a x='':  (a x + 'y')", "levels deep");
    ends_at_limit(
        "justfile",
        &format!("a:\n  {{{{ {} }}}}", "(".repeat(9_000)),
        "levels deep",
    );
    ends_at_limit("a.yml", "- import_playbook: a.yml", "levels deep");
    assert!(
        does(
            &[("Makefile", "X = $(X)$(X)\na: a\n\techo $(X)")],
            "Makefile"
        )
        .is_empty()
    );
}

#[test]
fn endless_templates_become_holes() {
    let doubling = "{% set s = s ~ s %}".repeat(64);
    for template in [
        "{{ a }}",
        "{{ 'x' * 999999999999 }}",
        &format!("{{% set s = 'x' %}}{doubling}{{{{ s }}}}"),
        &format!("{{{{ {}1 }}}}", "-".repeat(900)),
        &format!("{{{{ {}x }}}}", "not ".repeat(400)),
    ] {
        let playbook = format!(
            "- hosts: all\n  vars: {{a: '{{{{ a }}}}'}}\n  tasks:\n    - k8s: {{kind: Namespace, name: \"{template}\"}}"
        );
        assert!(
            does(&[("a.yml", &playbook)], "a.yml")[0].starts_with("Namespace/${"),
            "{template}"
        );
    }
}

#[test]
fn text_that_is_cut_or_scrambled_is_read() {
    let samples = [
        (
            "a.sh",
            "f() { local a=(é \"${1:-$(b `c`)}\"); cat <<-E | kubectl apply -f - <(x) 2>&1\n\tk: ${a[@]/é/$'\\n'} $((1+é))\n\tE\n}\ncase $1 in é|*) f;; esac; for x in {1..2}; do [[ -f $x ]] && f <<< é; done",
        ),
        (
            "Makefile",
            "define é\n$(1)\nendef\nifeq ($(é),é)\nA := $(call é,$(subst é,b,é))\nendif\né %.é: b ; é\n\t@-é $(A:é=b) \\\n\t$é $(basename é.é)\n",
        ),
        (
            "justfile",
            "a := if 'é' == \"\\é\" { `é` } else { '''é''' }\n[script('sh')]\nb *c=(a / 'é'): (b 'é') && b\n \u{a0}é {{ a + é }} {{{{\n\té\n",
        ),
        (
            "README.md",
            "> ```sh\n> $ kubectl apply -f <é> <<E\n> é\n> E\n> ```\n-\t```\n\tsh é.sh\r\n\t```",
        ),
        (
            "Taskfile.yml",
            "tasks:\n  \"é\": {cmds: ['é {{.A}} {{é}} }} {{', {for: é, task: b}]}\n  b: |\n    é\n",
        ),
    ];
    for (name, text) in samples {
        for (at, _) in text.char_indices() {
            let (head, tail) = text.split_at(at);
            for text in [
                head,
                tail,
                &format!("{tail}{head}"),
                &format!("{head}é{tail}"),
            ] {
                _ = read(&sources(&[(name, text)]), name, &Variables::new());
            }
        }
    }
}
