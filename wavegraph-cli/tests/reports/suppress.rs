//! Suppressions in the config and in comments.

use wavegraph_testkit::Repo;

use crate::fixtures::late_crd;

const BLOCKED: [&str; 1] = ["blocked crd-order web"];

fn with_config(settings: &str) -> Repo {
    let repo = late_crd();
    repo.write("wavegraph.yaml", format!("version: 1\n{settings}\n"));
    repo
}

fn with_comment(file: &str, comment: &str) -> Repo {
    let repo = late_crd();
    repo.write(file, format!("{comment}\n{}", repo.read(file)));
    repo
}

#[test]
fn an_entry_suppresses_what_matches_all_of_its_keys() {
    for keys in [
        "phase: web",
        "phase: Application/argocd/web",
        "need: example.com/*",
    ] {
        let repo = with_config(&format!(
            "ignore: [{{rule: crd-order, {keys}, reason: the image has it}}]"
        ));
        repo.check(&[])
            .lacks("crd-order")
            .lacks("unused-suppression");
    }
    for keys in ["phase: docs", "phase: web, need: example.com/Gadget"] {
        let repo = with_config(&format!(
            "ignore: [{{rule: crd-order, {keys}, reason: the image has it}}]"
        ));
        let report = repo.check(&[]);
        assert_eq!(report.faults(), BLOCKED);
        assert_eq!(
            report.only("unused-suppression").location(),
            "wavegraph.yaml:2"
        );
    }
}

#[test]
fn an_entry_needs_a_reason_and_a_known_rule() {
    let check = |settings| with_config(settings).wavegraph(&["check"]).exits(2);
    check("ignore: [{rule: crd-order}]").says("reason");
    check("ignore: [{rule: crd-order, reason: ' '}]").says("reason");
    check("ignore: [{rule: crd-ordre, reason: a}]")
        .says("wavegraph.yaml:2")
        .says("did you mean `crd-order`");
    check("rules: {crd-ordre: deny}")
        .says("wavegraph.yaml:2")
        .says("did you mean `crd-order`");
}

#[test]
fn a_rule_can_be_ignored_or_denied_as_a_whole() {
    with_config("rules: {crd-order: ignore}")
        .wavegraph(&["check"])
        .success();
    let repo = with_config("rules: {crd-order: ignore, default-project: deny}");
    repo.wavegraph(&["check"]).success();
    repo.replace("apps/docs.yaml", "platform", "default")
        .wavegraph(&["check"])
        .exits(1);
}

#[test]
fn a_comment_works_on_the_object_and_on_its_phase() {
    for file in ["web/widget.yaml", "apps/web.yaml"] {
        let repo = with_comment(file, "# wavegraph: ignore[crd-order] the image has it");
        repo.check(&[])
            .lacks("crd-order")
            .lacks("unused-suppression");
    }
}

#[test]
fn a_comment_elsewhere_or_written_wrongly_is_reported_and_suppresses_nothing() {
    for (file, comment, cause) in [
        (
            "docs/site.yaml",
            "# wavegraph: ignore[crd-order] why",
            "matches no finding",
        ),
        (
            "web/widget.yaml",
            "# wavegraph: ignore[object-order] why",
            "matches no finding",
        ),
        (
            "web/widget.yaml",
            "# wavegraph: ignore[crd-order]",
            "gives no reason",
        ),
        (
            "web/widget.yaml",
            "# wavegraph: ignore why",
            "names no rule",
        ),
        (
            "web/widget.yaml",
            "# wavegraph: ignore[crd-ordre] why",
            "did you mean `crd-order`",
        ),
    ] {
        let repo = with_comment(file, comment);
        let report = repo.check(&[]);
        assert_eq!(report.faults(), BLOCKED);
        assert_eq!(
            report.only("unused-suppression").location(),
            format!("{file}:1")
        );
        repo.wavegraph(&["check", "--format", "json"]).says(cause);
    }
}

#[test]
fn nothing_is_called_unused_when_only_some_roots_are_read() {
    let repo = with_comment(
        "web/widget.yaml",
        "# wavegraph: ignore[crd-order] the image has it",
    );
    repo.check(&["--root", "apps/docs.yaml"])
        .lacks("unused-suppression");
    repo.check(&["--root", "root.yaml"]).lacks("crd-order");
}
