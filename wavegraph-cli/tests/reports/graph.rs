//! What `wavegraph graph` draws.

use serde_json::{Value, json};
use wavegraph_testkit::Repo;

use crate::fixtures::{declared, late_crd};

struct Picture(Value);

impl Picture {
    fn of(repo: &Repo, arguments: &[&str]) -> Picture {
        Picture(
            repo.wavegraph(&[&["graph", "--format", "json"], arguments].concat())
                .success()
                .json(),
        )
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().expect("a list")
    }

    fn phase(&self, key: &str, value: &Value) -> &Value {
        self.list("phases")
            .iter()
            .find(|phase| phase[key] == *value)
            .expect("a known phase")
    }

    fn column(&self, name: &str) -> u64 {
        self.phase("name", &json!(name))["column"]
            .as_u64()
            .expect("a number")
    }

    /// Each as `from to kind`, and then its flags.
    fn edges(&self) -> Vec<String> {
        let describe = |edge: &Value| {
            let ends = ["from", "to"].map(|end| &self.phase("id", &edge[end])["name"]);
            let words = ends
                .into_iter()
                .chain([&edge["kind"]])
                .filter_map(Value::as_str);
            let flags = ["cycle", "critical", "implied"]
                .into_iter()
                .filter(|&flag| edge[flag] == true);
            words.chain(flags).collect::<Vec<_>>().join(" ")
        };
        self.list("edges").iter().map(describe).collect()
    }
}

#[test]
fn today_shows_the_cycle_that_the_plan_and_the_fix_undo() {
    let repo = late_crd();
    let today = Picture::of(&repo, &["--order", "today"]);
    assert!(
        today.column("web") < today.column("operator")
            && today.column("operator") < today.column("docs")
    );
    assert!(
        today
            .edges()
            .contains(&"operator web unenforced cycle".into()),
        "{:?}",
        today.edges()
    );
    assert!(
        today
            .edges()
            .contains(&"web operator enforced cycle".into()),
        "{:?}",
        today.edges()
    );
    assert_eq!(today.phase("name", &json!("web"))["verdict"], "blocked");

    let planned = Picture::of(&repo, &[]);
    assert_eq!(planned.column("web"), planned.column("operator") + 1);
    assert_eq!(planned.column("docs"), planned.column("operator"));

    let fixed = Picture::of(&repo, &["--order", "fixed"]);
    assert!(fixed.column("operator") < fixed.column("web"));
    assert!(
        fixed.edges().contains(&"operator web enforced".into()),
        "{:?}",
        fixed.edges()
    );
}

#[test]
fn waves_without_the_health_check_are_one_round() {
    let repo = late_crd();
    let today = Picture::of(repo.remove("apps/health.yaml"), &["--order", "today"]);
    assert_eq!(
        [today.column("web"), today.column("operator")],
        [today.column("docs"); 2]
    );
    assert!(
        today.edges().contains(&"operator web unenforced".into()),
        "{:?}",
        today.edges()
    );
}

#[test]
fn needs_and_provisions_carry_their_lines() {
    let picture = Picture::of(&late_crd(), &[]);
    let [web, operator] = ["web", "operator"].map(|name| picture.phase("name", &json!(name)));
    assert_eq!(web["needs"][0]["resource"], "example.com/Widget");
    assert_eq!(web["needs"][0]["providers"], json!([operator["id"]]));
    assert_eq!(web["needs"][0]["location"]["file"], "web/widget.yaml");
    assert_eq!(operator["provides"][0]["resource"], "example.com/Widget");
    assert_eq!(
        operator["provides"][0]["location"]["file"],
        "operator/crd.yaml"
    );
}

fn diamond() -> Repo {
    declared([
        json!({"name": "a", "provides": ["Namespace/x"]}),
        json!({"name": "b", "after": ["a"]}),
        json!({"name": "c", "after": ["a", "b"]}),
        json!({"name": "aside", "needs": ["Namespace/x"]}),
    ])
}

#[test]
fn an_edge_that_others_imply_is_kept_but_not_drawn() {
    let repo = diamond();
    let edges = [
        "a b enforced critical",
        "a c enforced implied",
        "a aside needed",
        "b c enforced critical",
    ];
    assert_eq!(Picture::of(&repo, &[]).edges(), edges);
    repo.wavegraph(&["graph", "--format", "dot"])
        .says("p1 -> p2")
        .never_says("p0 -> p2");
}

#[test]
fn around_keeps_only_what_comes_before_and_after() {
    let repo = diamond();
    let around = Picture::of(&repo, &["--around", "b"]);
    assert_eq!(
        around
            .list("phases")
            .iter()
            .map(|phase| &phase["name"])
            .collect::<Vec<_>>(),
        ["a", "b", "c"]
    );
    assert_eq!(
        Picture::of(&repo, &["--around", "aside"]).edges(),
        ["a aside needed"]
    );
    repo.wavegraph(&["graph", "--around", "asid"])
        .exits(2)
        .says("did you mean `aside`");
}

#[test]
fn a_cycle_without_a_remedy_is_drawn_in_every_order() {
    let repo = declared([
        json!({"name": "a", "after": ["b"]}),
        json!({"name": "b", "after": ["a"]}),
    ]);
    for order in ["planned", "today", "fixed"] {
        let picture = Picture::of(&repo, &["--order", order]);
        assert_eq!(
            picture
                .edges()
                .iter()
                .filter(|edge| edge.contains("cycle"))
                .count(),
            2,
            "{order}"
        );
        assert_ne!(picture.column("a"), picture.column("b"));
    }
}

#[test]
fn a_script_starts_first_although_it_applies_what_only_its_root_can_complete() {
    let repo = late_crd();
    let script =
        "#!/bin/sh\nkubectl apply -f web/widget.yaml || true\nkubectl apply -f root.yaml\n";
    repo.write("bootstrap.sh", script)
        .remove("apps/health.yaml");
    let today = Picture::of(&repo, &["--order", "today"]);
    assert_eq!([today.column("bootstrap.sh"), today.column("apps")], [1, 2]);
}
