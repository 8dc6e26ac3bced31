use wavegraph_procedures::{Variables, read_program, read_shell};
use wavegraph_source::Span;

use super::*;

#[test]
fn what_is_not_known_stays_a_hole_until_the_user_sets_it() {
    let files = [(
        "up.sh",
        "C=${1:?}\nkubectl apply -f clusters/$C/${STAGE:-dev}/$REGION.yaml\nN=$(pick)\nkubectl create ns $N",
    )];
    assert_eq!(
        does(&files, "up.sh"),
        ["clusters/${1}/dev/${REGION}.yaml", "Namespace/${N}"]
    );
    let set = commands_with(
        &files,
        "up.sh",
        &[("1", "a"), ("STAGE", "b"), ("REGION", "c"), ("N", "d")],
    );
    assert_eq!(
        set.iter().map(line).collect::<Vec<_>>(),
        ["clusters/a/b/c.yaml", "Namespace/d"]
    );
}

#[test]
fn an_undecided_branch_is_conditional_and_ends_nothing() {
    let text = "if ping x; then kubectl create ns a; exit 0; else N=b; kubectl create ns $N; fi\nkubectl create ns $N-2
        if [ \"$X\" = 1 ]; then M=c; else M=d; fi; kubectl create ns $M";
    assert_eq!(
        script(text),
        [
            "?Namespace/a",
            "?Namespace/b",
            "Namespace/b-2",
            "Namespace/${M}"
        ]
    );
}

#[test]
fn a_guard_does_not_end_the_reading() {
    let text = "[ -f .env ] || { echo missing; exit 1; }\nif ! kubectl get secret a; then exit 2; fi\nmkdir x && kubectl create ns a\nexit\nkubectl create ns b";
    assert_eq!(script(text), ["Namespace/a"]);
}

#[test]
fn the_cluster_is_empty() {
    let text = "kubectl get ns a || kubectl create ns a
        kubectl get ns a || kubectl create ns again
        if ! kubectl get ns b >/dev/null 2>&1; then kubectl create ns b; fi
        kubectl get ns | grep -q c || kubectl create ns c
        [ -z \"$(helm list -q)\" ] && kubectl create ns d";
    assert_eq!(
        script(text),
        ["Namespace/a", "Namespace/b", "Namespace/c", "Namespace/d"]
    );
}

#[test]
fn a_dispatcher_is_read_in_all_its_branches() {
    let files = [(
        "up.sh",
        "case \"${1:-help}\" in\n a|x) kubectl create ns a;;\n b*) kubectl create ns b;;\n *) exit 1;;\nesac",
    )];
    assert_eq!(does(&files, "up.sh"), ["?Namespace/a", "?Namespace/b"]);
    assert_eq!(
        line(&commands_with(&files, "up.sh", &[("1", "bee")])[0]),
        "Namespace/b"
    );
}

#[test]
fn options_keep_their_defaults() {
    let text = "N=a\nwhile [ $# -gt 0 ]; do case $1 in -n) N=$2; shift;; esac; shift; done\nkubectl create ns $N";
    assert_eq!(script(text), ["Namespace/a"]);
}

#[test]
fn failures_that_are_expected_are_marked() {
    let text = "die() { echo no; exit 1; }
        kubectl create ns a || true
        kubectl create ns b || die
        until kubectl create ns c; do sleep 1; done
        for i in 1 2 3; do kubectl create ns d && break; sleep 1; done
        until kubectl get crd e; do sleep 1; done
        while kubectl get ns gone; do sleep 1; done";
    assert_eq!(
        script(text),
        [
            "~Namespace/a",
            "Namespace/b",
            "~Namespace/c",
            "~Namespace/d",
            "await CustomResourceDefinition/e"
        ]
    );
}

#[test]
fn content_flows_through_pipes_variables_and_files() {
    let text = r#"kustomize build apps | envsubst | kubectl apply -f -
        kubectl create ns a --dry-run=client -o yaml | kubectl apply -f -
        curl -sL https://x.example/a.yaml | kubectl apply -f-
        all=$(helmfile -f h.yaml template); echo "$all" | yq 'select(.kind == "Namespace")' | kubectl apply -f -
        kubectl apply -f <(sops -d ns.yaml)
        sops exec-file ns.yaml 'kubectl apply -f {}'
        f=$(mktemp); helm template x ./chart > "$f"; kubectl apply -f "$f"
        sed s/a/b/ ns.yaml | tee copy | kubectl apply -f -
        minijinja-cli all.j2 | op inject | kubectl apply -f -
        kubeseal < ns.yaml | kubectl apply -f -
        kubectl apply --dry-run=server -f ns.yaml"#;
    let template = "{% for name in ['p', 'q'] %}\n---\nkind: Namespace\nmetadata:\n  name: {{ name }}\n{% endfor %}";
    assert_eq!(
        does(
            &[("up.sh", text), ("ns.yaml", SPACE), ("all.j2", template)],
            "up.sh"
        ),
        [
            "kustomize apps",
            "Namespace/a",
            "https://x.example/a.yaml",
            "template h.yaml only Namespace",
            "ns.yaml",
            "ns.yaml",
            "template chart",
            "ns.yaml",
            "Namespace/p,Namespace/q",
            "unread: it reads the output of `kubeseal`"
        ]
    );
}

#[test]
fn heredocs_are_applied_in_every_position() {
    let body = "kind: Namespace\nmetadata: {name: $N}\nEOF";
    for head in [
        "kubectl apply -f - <<EOF",
        "cat <<EOF | kubectl apply -f -",
        "true && cat <<-EOF | tee x | kubectl apply -f - >/dev/null",
        "kubectl apply -f- <<EOF && echo ok",
        "cat >x.yaml <<EOF && kubectl apply -f x.yaml",
    ] {
        assert_eq!(
            script(&format!("{head}\n{body}\nkubectl create ns z")),
            ["Namespace/${N}", "Namespace/z"],
            "{head}"
        );
    }
}

#[test]
fn paths_count_from_the_top_or_else_from_the_script() {
    let text = r#"kubectl apply -f top.yaml -f near.yaml -f ../top.yaml -f "$(git rev-parse --show-toplevel)/x.yaml" -f /etc/y.yaml"#;
    assert_eq!(
        does(
            &[
                ("hack/up.sh", text),
                ("top.yaml", SPACE),
                ("hack/near.yaml", SPACE)
            ],
            "hack/up.sh"
        ),
        [
            "top.yaml + hack/near.yaml + top.yaml + x.yaml + unread: `/etc/y.yaml` lies outside the repository"
        ]
    );
}

#[test]
fn a_variable_that_is_named_for_the_top_is_the_top() {
    let files = [
        (
            "up.sh",
            "cd $REPO_ROOT\nkubectl apply -f apps/a.yaml -f $REPO_ROOT/apps/$APP.yaml",
        ),
        ("apps/a.yaml", SPACE),
    ];
    assert_eq!(does(&files, "up.sh"), ["apps/a.yaml + apps/${APP}.yaml"]);
}

#[test]
fn the_working_directory_is_the_one_that_has_what_is_wanted() {
    let files = [
        (
            "x/up.sh",
            "kubectl apply -k .\nhelm install a .\nterraform apply",
        ),
        ("x/kustomization.yaml", ""),
        ("x/Chart.yaml", ""),
        ("main.tf", ""),
    ];
    assert_eq!(
        does(&files, "x/up.sh"),
        ["kustomize x", "helm a x", "terraform "]
    );
}

#[test]
fn wrappers_run_their_command() {
    for wrapper in [
        "sudo -E kubectl",
        "env A=1 timeout 5m kubectl",
        "mise exec -- kubectl",
        "k3s kubectl",
        "$KUBECTL",
        "${K:-kubectl}",
        "$SUDO oc",
        "./bin/kubectl",
    ] {
        assert_eq!(
            script(&format!("{wrapper} create ns a")),
            ["Namespace/a"],
            "{wrapper}"
        );
    }
}

#[test]
fn what_cannot_be_followed_says_why() {
    let text = "# kubectl create ns no\necho kubectl create ns no\nkubectl delete ns no\n./gone.sh\ncurl https://x.example | sh\neval \"$X\"\ncilium install\nif then fi fi (";
    let lines = script(text);
    assert_eq!(
        lines[..4],
        [
            "unread: the script `gone.sh` is not in the repository",
            "unread: it runs a script that it downloads",
            "unread: it runs text that is not known",
            "unread: what `cilium install` installs is not known"
        ]
    );
    assert_eq!(lines[4], "unread: its syntax could not be read");
}

#[test]
fn a_command_is_shown_where_it_is_written_whatever_the_line_ends() {
    let library = "# é\nspace() {\n  cat <<EOF |\\\n kubectl apply -f -\nkind: Namespace\nmetadata: {name: a}\nEOF\n  kubectl create \\\n    ns \"$1\"\n}\n";
    for library in [
        library.to_owned(),
        format!("\u{feff}{}", library.replace('\n', "\r\n")),
    ] {
        let sources = sources(&[("up.sh", ". ./lib.sh\nspace b"), ("lib.sh", &library)]);
        let procedure = &read(&sources, "up.sh", &Variables::new()).unwrap()[0];
        assert_eq!(
            procedure.commands.iter().map(line).collect::<Vec<_>>(),
            ["Namespace/a", "Namespace/b"]
        );
        assert_eq!(procedure.commands[1].text, "kubectl create ns \"$1\"");
        assert_eq!(
            sources
                .locate(procedure.commands[1].span)
                .unwrap()
                .to_string(),
            "lib.sh:8"
        );
        assert_eq!(procedure.calls, ["lib.sh"]);
    }
}

#[test]
fn text_from_other_tools_may_hold_holes() {
    let sources = sources(&[("live/x.yaml", SPACE)]);
    let text = "kubectl apply -n ${var.space} -f \"${?}/${**}.yaml\" -f x.yaml";
    let commands = read_shell(&sources, text, "live", &Variables::new(), Span::NONE);
    assert_eq!(
        line(&commands[0]),
        "live/${?}/${**}.yaml + live/x.yaml in ${var.space}"
    );
    let words = ["bash", "-c", "kubectl apply -f x.yaml"].map(String::from);
    assert_eq!(
        line(&read_program(&sources, &words, "live", &Variables::new(), Span::NONE)[0]),
        "live/x.yaml"
    );
}

#[test]
fn only_a_script_without_set_e_leaves_its_commands_unchecked() {
    let unchecked = |text: &str| {
        let commands = crate::commands_with(&[("up.sh", text)], "up.sh", &[]);
        Vec::from_iter(commands.iter().map(|command| command.is_unchecked))
    };
    let create = "kubectl create namespace a\n";
    let script = format!("{create}set -euo pipefail\n{create}set +o errexit\n{create}");
    assert_eq!(unchecked(&script), [true, false, true]);
    assert_eq!(unchecked(&format!("#!/bin/sh -ex\n{create}")), [false]);
}

#[test]
fn a_sentence_may_hold_a_whole_apply_and_a_page_installs_tools_unremarked() {
    let page = "Never `kubectl apply` it. Run `oc apply -k seed` first.\n```sh\ncurl https://a.example/i.sh | sh\n```\n";
    assert_eq!(
        crate::does(&[("README.md", page)], "README.md"),
        ["kustomize seed"]
    );
}
