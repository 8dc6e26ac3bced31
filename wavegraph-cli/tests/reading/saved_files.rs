//! However a file is saved, it means the same, and `fix` keeps its form.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

type Saving = fn(&str) -> Vec<u8>;

const SAVINGS: [(&str, Saving); 12] = [
    ("comments that touch", |text| {
        text.replace("}\n", "}# so\n").into()
    }),
    ("tabs in brackets", |text| {
        text.replace(": [", ": [\n\t").into()
    }),
    ("comments that touch separators", |text| {
        text.replace("---\n", "---#so\n").into()
    }),
    ("joined files with marks", |text| {
        text.replace("\n---\n", "\n---\n\u{feff}").into()
    }),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    }),
    ("UTF-16 BE", |text| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect()
    }),
    ("no final newline", |text| text.trim_end().into()),
    ("empty documents", |text| {
        format!("---\n# nothing\n---\n{text}---\n").into()
    }),
    ("odd indentation", |text| {
        text.replace("\n  ", "\n     ").into()
    }),
    ("duplicate keys", |text| {
        text.replace("\nkind:", "\nkind: Overridden\nkind:").into()
    }),
];

fn blocked() -> Repo {
    user_and_maker(1, 2, health_check(SOUND))
}

#[test]
fn every_saving_gives_the_same_fault_and_survives_its_fix() {
    let clean = blocked();
    clean.wavegraph(&["fix", "--write"]).success();
    for (name, save) in SAVINGS {
        let repo = blocked();
        for file in repo.snapshot().keys() {
            repo.write(file, save(&repo.read(file)));
        }
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked crd-order user"],
            "{name}"
        );
        repo.wavegraph(&["fix", "--write"]).success();
        for (file, bytes) in repo.snapshot() {
            assert!(bytes == save(&clean.read(&file)), "{name}: {file}");
        }
    }
}

#[test]
fn anchors_merge_keys_lists_and_json_are_read() {
    let repo = blocked();
    let list = "{kind: List, apiVersion: v1, base: &base {apiVersion: toys.example/v1, kind: Other}, items: [{<<: *base, kind: Kite}]}";
    assert_eq!(
        repo.write("user/all.yaml", list).check(&[]).faults(),
        ["blocked crd-order user"]
    );
    repo.write("user/all.yaml", "# only a comment").write(
        "user/天 空.json",
        "{\n\t\"apiVersion\": \"toys.example/v1\",\n\t\"kind\": \"Kite\"\n}",
    );
    assert_eq!(
        repo.check(&[]).only("blocked").location(),
        "user/天 空.json:3"
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_repository_only() {
    use std::os::unix::fs::symlink;
    let repo = blocked();
    std::fs::rename(repo.path().join("user"), repo.path().join("real")).unwrap();
    symlink("real", repo.path().join("user")).unwrap();
    assert_eq!(
        repo.check(&[]).only("blocked").location(),
        "real/all.yaml:3"
    );

    let outside = Repo::new([("secret.yaml", kite("red").replace("Kite", "Hidden"))]);
    symlink(
        outside.path().join("secret.yaml"),
        repo.path().join("real/out.yaml"),
    )
    .unwrap();
    symlink("loop.yaml", repo.path().join("maker/loop.yaml")).unwrap();
    repo.wavegraph(&["check", "-v"])
        .says("is a link that leaves the repository")
        .says("a loop of symbolic links")
        .never_says("Hidden");
}

#[test]
fn what_the_engines_parser_refuses_is_a_finding_at_its_line() {
    let repo = platform(&[("root", &[config_map("a") + "data:\n\t\n  b: c\n"])]);
    let finding = repo.check(&[]).only("blocked render-failure root");
    assert_eq!(finding.location(), "root/all.yaml:8");
}

#[test]
fn an_object_that_the_engine_would_drop_is_pointed_out() {
    let joined = config_map("a") + &kite("red").replace("---", "...");
    let repo = platform(&[("root", &[joined])]);
    repo.check(&[]).blind_in(&["root"]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("the engine drops what follows");
}

#[test]
fn each_reader_refuses_what_its_own_parser_does() {
    let repo = platform(&[("root", &[config_map("a") + "data:\n  80: b\n"])]);
    repo.check(&[]).clean();
    repo.write("root/a.json", "{\"kind\": \"List\",}")
        .check(&[])
        .has("blocked render-failure root");
    repo.write("root/kustomization.yaml", "resources: [all.yaml]");
    assert_eq!(
        repo.check(&[]).only("blocked render-failure").location(),
        "root/all.yaml:8"
    );
}
