//! `wavegraph.yaml`.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn configured(text: &str) -> Repo {
    Repo::new([("wavegraph.yaml", text)])
}

#[test]
fn a_bad_config_exits_2_with_its_line_and_what_to_try() {
    for (text, complaint) in [
        (
            "version: 1\npressent: []",
            "wavegraph.yaml:2: unknown key `pressent`; did you mean `present`?",
        ),
        ("present: []", "needs `version: 1`"),
        ("version: 2", "needs a newer wavegraph"),
        (
            "version: 1\nversions: {flux: latest}",
            "`latest` is not a version",
        ),
        (
            "version: 1\nroots: [{path: ../up}]",
            "wavegraph.yaml:2: the root ../up lies outside",
        ),
        (
            "version: 1\nroots: [{path: gone}]",
            "the root gone does not exist",
        ),
        (
            "version: 1\nphases:\n  - name: vault\n  - {name: unseal, after: [valut]}",
            "wavegraph.yaml:4: no phase is called `valut`; did you mean `vault`?",
        ),
        ("version: 1\nphases: [", "wavegraph.yaml:2:"),
    ] {
        configured(text)
            .wavegraph(&["check"])
            .exits(2)
            .says(complaint);
    }
}

#[test]
fn declared_phases_are_judged_and_planned_on_their_own() {
    let repo = configured(
        "version: 1\nphases:\n  - {name: dns, needs: [Secret/dns/key]}\n  - {name: vault, provides: [Secret/dns/key]}\n",
    );
    repo.check(&[]).clean();
    repo.report("plan", &[]).in_order(&["vault", "dns"]);

    repo.replace(
        "wavegraph.yaml",
        "name: vault,",
        "name: vault, after: [dns],",
    );
    assert_eq!(
        repo.check(&[]).only("blocked object-order dns").location(),
        "wavegraph.yaml:3"
    );
    repo.replace(
        "wavegraph.yaml",
        "needs: [Secret/dns/key]",
        "after: [vault]",
    )
    .check(&[])
    .has("blocked dependency-cycle");
}

#[test]
fn a_declared_phase_provides_for_an_engines_phases() {
    let repo = platform(&[("root", &[kite("red")])]);
    repo.write(
        "wavegraph.yaml",
        "{version: 1, phases: [{name: crds, kind: CrdSet, provides: [toys.example/Kite]}]}",
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
    repo.report("plan", &[]).in_order(&["crds", "root"]);
}

#[test]
fn the_repositorys_own_config_reaches_outside_only_with_leave() {
    let other = Repo::new([("user/all.yaml", kite("red"))]);
    let outside = other.path().to_str().unwrap();
    let repo = platform(&[("root", &[app("user").replace("team/infra", "team/other")])]);
    repo.write(
        "wavegraph.yaml",
        format!("{{version: 1, repos: {{'https://git.example/team/other': {outside:?}}}}}"),
    );
    repo.wavegraph(&["check"]).exits(2).says("--allow");
    assert_eq!(
        repo.check(&["--allow", outside]).prerequisites(),
        ["toys.example/Kite"]
    );
    assert_eq!(
        repo.check(&["--config", "wavegraph.yaml"]).prerequisites(),
        ["toys.example/Kite"]
    );
}

const DECLARES_DNS: &str = "{version: 1, phases: [{name: dns}]}";

#[test]
fn the_short_extension_is_read_too_but_never_beside_the_long_one() {
    let repo = Repo::new([("wavegraph.yml", DECLARES_DNS)]);
    assert_eq!(repo.check(&[]).phases(), ["dns"]);
    repo.write("wavegraph.yaml", DECLARES_DNS)
        .wavegraph(&["check"])
        .success()
        .says("not read: wavegraph.yml, since the config is wavegraph.yaml");
}

#[test]
fn a_config_under_another_name_stops_the_run_until_it_is_chosen() {
    for name in [".wavegraph.yaml", "Wave-Graph.yml", "wavegraph.yaml.txt"] {
        let repo = platform(&[("root", &[config_map("a")])]);
        repo.write("wavegraph.json", "{}").check(&[]).clean();
        repo.write(name, DECLARES_DNS)
            .wavegraph(&["check"])
            .exits(2)
            .says(&format!("{name} is not read"));
        repo.check(&["--config", name]).phase("dns");
    }
}

#[test]
fn a_config_need_not_suit_the_engines_parser() {
    let text = b"%YAML 1.2\n---\n# caf\xe9\n{version: 1, phases: [{name: \"a\\/b\"}]}";
    let repo = Repo::new([("wavegraph.yaml", text)]);
    assert_eq!(repo.check(&[]).phases(), ["a/b"]);
}
