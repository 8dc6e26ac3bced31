//! What OpenTofu and Terragrunt refuse to load is one finding, and what they load is none.

use wavegraph_testkit::{Repo, Tofu, tool};

const MARKER: &str = "resource \"terraform_data\" \"marker\" {}\n";
const BACKEND: &str = "terraform {\n  backend \"local\" {}\n}\n";
const VARIABLE: &str = "variable \"size\" {\n  default = 1\n}\n";

/// Blocks that a module may hold only once.
const SINGLES: [&str; 8] = [
    MARKER,
    BACKEND,
    VARIABLE,
    "output \"size\" { value = 1 }\n",
    "locals { size = 1 }\n",
    "provider \"terraform\" {}\n",
    "provider \"terraform\" { alias = \"other\" }\n",
    "terraform {\n  required_providers {}\n}\n",
];

/// Requires one finding at `refused_at`, or else none and no blind spot.
#[track_caller]
fn assert_verdict(repo: &Repo, refused_at: Option<&str>) {
    let report = repo.check(&[]);
    let Some(place) = refused_at else {
        report.clean();
        return;
    };
    assert_eq!(report.faults().len(), 1, "{:?}", report.faults());
    let location = report.only("blocked render-failure").location();
    assert!(location.starts_with(place), "{location} is not {place}");
}

#[track_caller]
fn agrees_with_tofu(files: &[(&str, &[u8])], refused_at: Option<&str>) {
    let repo = Repo::new(files.iter().copied());
    assert_verdict(&repo, refused_at);
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    let has_values = files.iter().any(|(name, _)| name.contains(".tfvars"));
    let command = if has_values { "plan" } else { "validate" };
    tofu.run("", &[command]).exits(refused_at.is_some().into());
}

#[test]
fn a_block_is_declared_once_unless_an_override_repeats_it() {
    for block in SINGLES.map(str::as_bytes) {
        agrees_with_tofu(&[("a.tf", block), ("b.tf", block)], Some("b.tf:"));
        agrees_with_tofu(&[("a.tf", block), ("b_override.tf", block)], None);
    }
    let marker = MARKER.as_bytes();
    agrees_with_tofu(&[("override.tf", marker)], Some("override.tf:1"));
    let ignored = ["a.tf", "a.tofu", ".a.tf", "a.tf~", "#a.tf#", "a.tf.orig"];
    agrees_with_tofu(&ignored.map(|name| (name, marker)), None);
    let aliases = [SINGLES[5], SINGLES[6]].concat();
    agrees_with_tofu(&[("a.tf", aliases.as_bytes())], None);
}

#[test]
fn a_copied_file_is_one_finding_and_its_state_is_not_judged_further() {
    let text =
        "resource \"a_b\" \"c\" {}\nresource \"a_b\" \"d\" {\n count = length(a_b.c.id)\n}\n";
    let repo = Repo::new([
        ("live/main.tf", "module \"m\" { source = \"../m\" }\n"),
        ("m/main.tf", text),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["blocked plan-time-need live"]);
    repo.write("m/old.tf", text);
    assert_verdict(&repo, Some("m/old.tf:1"));
    repo.wavegraph(&["check"])
        .says("a_b.c is declared twice, here and at m/main.tf:1");
}

#[test]
fn a_folder_of_alternatives_is_only_a_blind_spot() {
    let repo = Repo::new([("examples/a.tf", MARKER), ("examples/b.tf", MARKER)]);
    repo.check(&[]).blind_in(&["examples"]).clean();
    repo.check(&["--root", "examples"]).has("render-failure");
}

#[test]
fn files_are_read_as_tofu_reads_them() {
    let utf16: Vec<u8> = "\u{feff}locals {}\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let refused: [(&str, &[u8], &str); 14] = [
        ("a.tf", &utf16, "a.tf:1"),
        ("a.tf", b"locals {\n a = \"caf\xe9 \"\n}\n", "a.tf:2"),
        ("a.tf", b"locals {\n a = 1\n a = 2\n}\n", "a.tf:3"),
        ("a.tf", b"locals {\n a = \"x\\.y\"\n}\n", "a.tf:2"),
        ("a.tf", b"locals {\n a = <<E \nx\nE\n}\n", "a.tf:2"),
        ("a.tf", b"locals {\n a = 1 }\n", "a.tf:2"),
        ("a.tf", b"\nlocals {\n a = 1\n", "a.tf:2"),
        ("a.tf", b"size = 1\n", "a.tf:1"),
        ("a.tf", b"resource \"terraform_data\" {}\n", "a.tf:1"),
        ("a.tf", b"variables \"a\" {}\n", "a.tf:1"),
        ("a.tf", b"output \"a\" {}\n", "a.tf:1"),
        ("a.tf.json", b"\xef\xbb\xbf{}", "a.tf.json:1"),
        ("a.tf.json", b"{\n\"locals\": {},\n}", "a.tf.json:3"),
        (
            "a.tf.json",
            b"{\"locals\": {\"a\": 1,\n\"a\": 2}}",
            "a.tf.json:2",
        ),
    ];
    for (name, bytes, place) in refused {
        agrees_with_tofu(&[(name, bytes)], Some(place));
    }
    let accepted: [(&str, &[u8]); 4] = [
        (
            "a.tf",
            b"\xef\xbb\xbflocals {\r\n\ta = <<-E\r\n\tx\r\n\tE \r\n}",
        ),
        (
            "a.tf",
            b"# caf\xe9\nlocals {\n a = <<E\nE\n b = { k = 1, k = 2 }\n}\n",
        ),
        (
            "a.tf",
            b"locals {\n a = {\nfor k,\nv in {} :\nk\n=> v\n...\n}\n}\n",
        ),
        (
            "a.tf.json",
            b"[{\t\"locals\": {\"a\": \"\\ud83d\"}, \"locals\": {\"b\": 1}, \"//\": 1}]",
        ),
    ];
    for file in accepted {
        agrees_with_tofu(&[file], None);
    }
}

#[test]
fn variables_that_are_surely_loaded_must_be_plain_values() {
    for (name, text, is_refused) in [
        ("terraform.tfvars", "size = very-large\n", true),
        ("terraform.tfvars", "size = = 1\n", true),
        ("a.auto.tfvars", "size {}\n", true),
        ("terraform.tfvars.json", "{\"size\": 1, \"size\": 2}", true),
        ("terraform.tfvars", "unused = very-large\n", false),
        ("terraform.tfvars.json", "{\"size\": \"${\"}", false),
    ] {
        let files = [("a.tf", VARIABLE.as_bytes()), (name, text.as_bytes())];
        agrees_with_tofu(&files, is_refused.then_some(name));
    }
    for (name, text) in [
        ("prod.tfvars", "size = = 1\n"),
        ("terraform.tfvars", "$ANSIBLE_VAULT;1.1;AES256\n3132\n"),
        ("terraform.tfvars", "size = ${SIZE}\n"),
    ] {
        let repo = Repo::new([("a.tf", VARIABLE), (name, text)]);
        repo.check(&[]).blind_in(&["."]).clean();
    }
}

fn generate(name: &str, if_exists: &str, contents: &str) -> String {
    format!(
        "generate \"g\" {{\n path = \"{name}\"\n if_exists = \"{if_exists}\"\n contents = <<E\n{contents}E\n}}\n"
    )
}

#[test]
fn units_are_put_together_as_terragrunt_does() {
    let include = |strategy| {
        format!("include {{\n path = \"../root.hcl\"\n merge_strategy = \"{strategy}\"\n}}\n")
    };
    let remote_state = |name| {
        format!(
            "remote_state {{\n backend = \"local\"\n config = {{}}\n generate = {{ path = \"{name}\", if_exists = \"overwrite\" }}\n}}\n"
        )
    };
    let empty = generate("more.tf", "overwrite", "");
    for (text, is_refused) in [
        (generate("main.tf", "overwrite", MARKER), false),
        (generate("main.tf", "skip", "= =\n"), false),
        (generate("main.tf", "overwrite_terragrunt", MARKER), true),
        (generate("more.tf", "overwrite", MARKER), true),
        (generate("more.tf", "overwrite", "= =\n"), true),
        (include("deep") + &empty, false),
        (include("shallow") + &empty, true),
        (remote_state("main.tf"), false),
        ("input = {}\n".to_owned(), true),
        (remote_state("backend.tf"), true),
        ("locals {}\nlocals {}\n".to_owned(), true),
    ] {
        let repo = Repo::new([
            ("root.hcl", empty.clone()),
            ("unit/main.tf", [MARKER, BACKEND].concat()),
            ("unit/terragrunt.hcl", text),
        ]);
        assert_verdict(&repo, is_refused.then_some("unit/terragrunt.hcl:"));
        if let (Some(terragrunt), Some(_)) = (tool("terragrunt"), Tofu::offline(&repo)) {
            repo.run(&terragrunt, &["validate", "--working-dir", "unit"])
                .exits(is_refused.into());
        }
    }
}

#[test]
fn a_file_that_may_not_be_generated_clashes_with_nothing() {
    let block = generate("more.tf", "overwrite", MARKER)
        .replace(" path", " disable = get_env(\"OFF\")\n path");
    let repo = Repo::new([("main.tf", MARKER), ("terragrunt.hcl", &block)]);
    repo.check(&[]).blind_in(&["."]).clean();
}

#[test]
fn a_broken_file_that_terragrunt_reads_counts_unless_try_catches_it() {
    let unit = "locals {\n a = try(read_terragrunt_config(\"a.hcl\"), {})\n}\n";
    let repo = Repo::new([
        ("main.tf", MARKER),
        ("a.hcl", "\n= =\n"),
        ("terragrunt.hcl", unit),
    ]);
    assert_verdict(&repo, None);
    repo.replace("terragrunt.hcl", "try(", "merge(");
    assert_verdict(&repo, Some("a.hcl:2"));
}

#[test]
fn a_terramate_file_that_does_not_parse_is_a_finding() {
    let repo = Repo::new([("a/main.tf", MARKER), ("lib/text-1.0.tm", "proc f {} {}\n")]);
    assert_verdict(&repo, None);
    repo.remove("lib/text-1.0.tm")
        .write("a/stack.tm.hcl", "stack {\n after = [\n}\n");
    assert_verdict(&repo, Some("a/stack.tm.hcl:3"));
}

#[cfg(unix)]
#[test]
fn every_file_that_cannot_be_read_is_a_blind_spot() {
    let reads = "terraform {\n backend \"s3\" {}\n}\nlocals {\n a = file(\"a.txt\")\n}\n";
    let unit = "locals {\n a = read_terragrunt_config(\"a.hcl\")\n}\n";
    for name in [
        "b.tf",
        "terraform.tfvars",
        "a.auto.tfvars.json",
        "a.tfbackend",
        "a.txt",
        "a.hcl",
        "a.tm.hcl",
        "terragrunt.hcl",
    ] {
        let repo = Repo::new([("main.tf", reads)]);
        if name == "a.hcl" {
            repo.write("terragrunt.hcl", unit);
        }
        std::os::unix::fs::symlink("../elsewhere", repo.path().join(name)).unwrap();
        repo.check(&[]).blind_in(&["."]).clean();
    }
}
