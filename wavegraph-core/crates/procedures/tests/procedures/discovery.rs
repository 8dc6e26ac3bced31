use wavegraph_procedures::find;

use super::*;

#[test]
fn only_what_a_person_starts_is_found() {
    let (command, page) = ("kubectl create ns a", "```sh\nkubectl create ns a\n```");
    let sources = sources(&[
        (".github/scripts/ci.sh", command),
        ("Dockerfile", command),
        ("README.md", "```\nmake up\n```"),
        ("Makefile", "up:\n\tbin/up\nclean:\n\trm x"),
        ("bin/up", "#!/bin/sh\n. ./lib.sh\nspace"),
        ("lib.sh", "space() { kubectl create ns a; }"),
        ("chart/Chart.yaml", ""),
        ("chart/README.md", page),
        ("docs/install.md", page),
        ("docs/notes.md", page),
        ("unread.sh", "cilium install"),
    ]);
    let found = find(&sources, &Variables::new());
    assert_eq!(
        found
            .iter()
            .map(|found| found.name.as_str())
            .collect::<Vec<_>>(),
        ["Makefile:up", "README.md", "bin/up", "docs/install.md"]
    );
    assert_eq!(found[1].calls, ["Makefile:up", "bin/up", "lib.sh"]);
    assert_eq!(
        read(&sources, "docs/notes.md", &Variables::new()).unwrap()[0]
            .commands
            .len(),
        1
    );
}

#[test]
fn a_name_that_cannot_be_read_says_why() {
    let sources = sources(&[
        ("Makefile", "up:"),
        ("a.sh", ""),
        ("Taskfile.yml", "tasks:\n  a: [\n"),
        ("a.txt", ""),
    ]);
    let error = |name| read(&sources, name, &Variables::new()).unwrap_err();
    assert_eq!(error("Makefile:down"), "Makefile has no target `down`");
    assert_eq!(error("a.sh:up"), "a.sh has no targets");
    assert_eq!(error("../a.sh"), "../a.sh lies outside the repository");
    assert!(error("gone.sh").starts_with("gone.sh "));
    assert!(error("a.txt").starts_with("a.txt is no shell script"));
    assert!(error("Taskfile.yml").starts_with("Taskfile.yml:"));
}
