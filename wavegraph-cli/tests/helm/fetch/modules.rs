//! Terraform modules from a registry, an archive, Git and its submodules. Every host is the test's own.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use wavegraph_testkit::{Output, Repo, Tofu, private_network};

use super::start;
use crate::server::{Server, TOKEN};

const MODULE: &str = "acme/net/aws";

/// Code whose lookup shows up as a prerequisite once it has been read.
fn marker(name: &str) -> String {
    format!("data \"aws_s3_bucket\" \"marker\" {{ bucket = \"{name}\" }}\n")
}

fn call(source: &str, more: &str) -> String {
    format!("module \"m\" {{\n source = \"{source}\"\n {more}\n}}\n")
}

fn caller(source: &str, more: &str) -> Repo {
    Repo::new([("live/main.tf", call(source, more))])
}

fn registry_caller(server: &Server, more: &str) -> Repo {
    caller(&format!("{}/{MODULE}", server.host), more)
}

#[track_caller]
fn assert_reads(repo: &Repo, name: &str) {
    let report = repo.check(&[]);
    assert!(report.blind_spots().is_empty(), "{report:?}");
    assert_eq!(report.prerequisites(), [format!("aws_s3_bucket.{name}")]);
}

#[track_caller]
fn assert_fetches(repo: &Repo, name: &str) {
    assert!(!repo.check(&[]).blind_spots().is_empty());
    repo.wavegraph(&["fetch"]).success();
    assert_reads(repo, name);
}

/// Makes the server a registry whose service is at `/SERVICE/`, with these versions of the module.
fn list(server: &Server, service: &str, versions: &[&str]) {
    let versions: Vec<_> = versions
        .iter()
        .map(|it| serde_json::json!({"version": it}))
        .collect();
    server
        .files
        .write(
            ".well-known/terraform.json",
            format!(r#"{{"modules.v1": "/{service}/"}}"#),
        )
        .write(
            format!("{service}/{MODULE}/versions"),
            serde_json::json!({"modules": [{"versions": versions}]}).to_string(),
        );
}

/// Packs `files` as `NAME.tar.gz`.
fn pack(server: &Server, name: &str, files: &[(&str, &str)]) {
    for (file, text) in files {
        server.files.write(format!("{name}/{file}"), text);
    }
    server
        .files
        .run("tar", &["-czf", &format!("{name}.tar.gz"), "-C", name, "."])
        .success();
}

/// Lists one version, whose `download` answers with a header.
fn offer(server: &Server, service: &str, location: &str) {
    list(server, service, &["1.0.0"]);
    server.files.write(
        format!("{service}/{MODULE}/1.0.0/download.header"),
        location,
    );
}

/// Commits `files` to a repository of the server. Returns its URL and the commit.
fn push(
    server: &Server,
    name: &str,
    files: &[(&str, &str)],
    submodule: Option<(&str, &str)>,
) -> (String, String) {
    let git = |args: &[&str]| server.files.git(&[&["-C", name], args].concat()).success();
    for (file, text) in files {
        server.files.write(format!("{name}/{file}"), text);
    }
    git(&["init", "--quiet", "--initial-branch=main"]);
    git(&["add", "--all"]);
    if let Some((path, commit)) = submodule {
        git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{commit},{path}"),
        ]);
    }
    git(&["commit", "--quiet", "--message=Change"]);
    let commit = git(&["rev-parse", "HEAD"]).stdout.trim().to_owned();
    (format!("http://{}/{name}/.git", server.host), commit)
}

fn gitmodules(path: &str, url: &str) -> String {
    format!("[submodule \"a\"]\n\tpath = {path}\n\turl = {url}\n")
}

#[test]
fn the_version_is_the_one_that_tofu_takes() {
    private_network(|| {
        let Some(server) = start() else { return };
        let versions = ["0.9.0", "1.2.0", "1.10.0", "1.2.5", "2.0.0", "2.1.0-rc.1"];
        list(&server, "v1", &versions);
        for version in versions {
            pack(&server, version, &[("main.tf", &marker(version))]);
            let location = format!(r#"{{"location": "/{version}.tar.gz"}}"#);
            server
                .files
                .write(format!("v1/{MODULE}/{version}/download"), location);
        }
        for (constraint, version) in [
            ("", "2.0.0"),
            ("1.2", "1.2.0"),
            ("~> 1.2", "1.10.0"),
            ("~> 1.2.0", "1.2.5"),
            ("~> 1", "2.0.0"),
            (">= 1.0, < 2, != 1.10.0", "1.2.5"),
            ("2.1.0-rc.1", "2.1.0-rc.1"),
        ] {
            let setting = if constraint.is_empty() {
                String::new()
            } else {
                format!("version = \"{constraint}\"")
            };
            let repo = registry_caller(&server, &setting);
            assert_fetches(&repo, version);
            let Some(tofu) = Tofu::offline(&repo) else {
                continue;
            };
            // OpenTofu discovers services only over HTTPS.
            let host = format!(
                "host \"{0}\" {{\n services = {{ \"modules.v1\" = \"http://{0}/v1/\" }}\n}}\n",
                server.host
            );
            repo.write(repo.home().join(".terraformrc"), host);
            tofu.run("live", &["get"])
                .success()
                .says(&format!("{MODULE} {version} for m"));
        }
    });
}

#[test]
fn a_registry_may_name_git_and_a_directory_and_the_module_may_name_more() {
    let Some(server) = start() else { return };
    pack(&server, "leaf", &[("top-1/main.tf", &marker("leaf"))]);
    let inner = call(
        &format!("http://{}/leaf.tar.gz//*?archive=tar.gz", server.host),
        "",
    );
    let (url, _) = push(&server, "code", &[("code/sub/main.tf", &inner)], None);
    server.files.git(&["-C", "code", "tag", "v1.0.0"]).success();
    push(
        &server,
        "code",
        &[("code/sub/main.tf", &marker("later"))],
        None,
    );
    offer(&server, "v1", &format!("git::{url}//code?ref=v1.0.0"));

    let repo = caller(
        &format!("{}/{MODULE}//sub", server.host),
        "version = \"~> 1.0\"",
    );
    repo.wavegraph(&["fetch", "--dry-run"])
        .says(&format!("{}/{MODULE}@~> 1.0", server.host));
    assert_eq!(server.requests(), 0);
    server.be_busy(1, 1);
    assert_fetches(&repo, "leaf");
    repo.wavegraph(&["fetch"]).says("Nothing to fetch");
    repo.wavegraph(&["fetch", "--refresh"])
        .success()
        .says("2 fetched");
    assert_reads(&repo, "leaf");
}

#[test]
fn a_zip_is_read_for_a_terragrunt_unit() {
    let Some(server) = start() else { return };
    push(&server, "code", &[("main.tf", &marker("zipped"))], None);
    server
        .files
        .git(&[
            "-C",
            "code",
            "archive",
            "--prefix=net-1/",
            "-o",
            "../net.zip",
            "HEAD",
        ])
        .success();
    offer(&server, "v1", "../../../../../net.zip//*");
    let unit = |host: &str| {
        let settings =
            format!("terraform {{ source = \"tfr://{host}/{MODULE}?version=1.0.0\" }}\n");
        Repo::new([("live/terragrunt.hcl", settings)])
    };
    assert_fetches(&unit(&server.host), "zipped");
    let default = format!("TG_TF_DEFAULT_REGISTRY_HOST={}", server.host);
    unit("")
        .wavegraph(&["fetch", "--dry-run", "--var", &default])
        .says(&format!("{}/{MODULE}@1.0.0", server.host));
}

#[test]
fn a_token_is_found_where_terraform_finds_it_and_goes_to_the_registry_alone() {
    let Some(server) = start() else { return };
    pack(&server, "net", &[("main.tf", &marker("guarded"))]);
    offer(&server, "guarded", "/net.tar.gz");
    let host = &server.host;
    let block = |host: &str| format!("credentials \"{host}\" {{\n token = \"{TOKEN}\"\n}}\n");
    let json = format!(r#"{{"credentials": {{"{host}": {{"token": "{TOKEN}"}}}}}}"#);
    let helper = "credentials_helper \"own\" { args = [\"--quiet\"] }\n".to_owned();
    for (file, text) in [
        (".terraformrc", block(host)),
        (".tofurc", block(host)),
        (".terraform.d/credentials.tfrc.json", json),
        (".terraformrc", helper),
    ] {
        let repo = registry_caller(&server, "");
        let program = repo
            .home()
            .join(".terraform.d/plugins/terraform-credentials-own");
        let script = format!(
            "#!/bin/sh\n[ \"$*\" = '--quiet get {host}' ] && echo '{{\"token\": \"{TOKEN}\"}}'\n"
        );
        repo.write(repo.home().join(file), text)
            .write(&program, script);
        fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
        assert_fetches(&repo, "guarded");
    }

    let repo = registry_caller(&server, "");
    repo.write(".terraformrc", block(host))
        .write(repo.home().join(".terraformrc"), block("127.0.0.1:1"));
    repo.wavegraph(&["fetch"])
        .exits(1)
        .says("403")
        .never_says(TOKEN);
    let mut fetch = repo.wavegraph_command();
    Output::of(
        fetch
            .arg("fetch")
            .env(format!("TF_TOKEN_{}", host.replace('.', "_")), TOKEN),
    )
    .success();
    assert_reads(&repo, "guarded");
}

#[test]
fn a_host_block_replaces_discovery_and_a_registry_may_ask_for_its_token_again() {
    let Some(server) = start() else { return };
    list(&server, "guarded", &["1.0.0"]);
    pack(&server, "guarded/net", &[("main.tf", &marker("direct"))]);
    let location = r#"{"location": "/guarded/net.tar.gz", "use_registry_credentials": true}"#;
    server
        .files
        .write(format!("guarded/{MODULE}/1.0.0/download"), location)
        .remove(".well-known/terraform.json");
    let repo = registry_caller(&server, "");
    let settings = format!(
        "credentials \"{0}\" {{ token = \"{TOKEN}\" }}\nhost \"{0}\" {{\n services = {{ \"modules.v1\" = \"http://{0}/guarded/\" }}\n}}\n",
        server.host
    );
    repo.write(repo.home().join(".terraformrc"), settings);
    assert_fetches(&repo, "direct");
}

#[test]
fn a_bad_answer_is_not_cached_and_its_cause_is_the_blind_spot() {
    let Some(server) = start() else { return };
    pack(&server, "net", &[("main.tf", "")]);
    server
        .files
        .write("portal.zip", "<html>Sign in</html>")
        .write("short.zip", "PK\u{3}\u{4}");
    let on_disk = format!("git::file://{}", server.files.path().display());
    for (location, setting, cause) in [
        (
            "/net.tar.gz",
            "version = \"~> 2.0\"",
            "no version that meets `~> 2.0`",
        ),
        (
            "/net.tar.gz",
            "version = \"latest\"",
            "is no version constraint",
        ),
        ("/net.tar.gz//none", "", "lacks the directory"),
        ("/portal.zip", "", "a web page"),
        ("/short.zip", "", "not a module's archive"),
        ("/gone.zip?signature=hush", "", "404"),
        (&on_disk, "", "not a plain address"),
        ("elsewhere", "", "neither in Git nor in an archive"),
    ] {
        offer(&server, "v1", location);
        let repo = registry_caller(&server, setting);
        repo.wavegraph(&["check", "--fetch", "-v"])
            .success()
            .says(cause)
            .never_says("hush");
        assert!(super::entries(&repo).is_empty());
    }
}

#[test]
fn a_submodule_of_the_checkout_is_read_at_its_commit() {
    let Some(server) = start() else { return };
    let (url, pinned) = push(
        &server,
        "tools",
        &[("net/main.tf", &marker("pinned"))],
        None,
    );
    push(
        &server,
        "tools",
        &[("net/main.tf", &marker("newest"))],
        None,
    );
    let repo = caller("../.shared/net", "");
    repo.write(".gitmodules", gitmodules(".shared", &url));
    assert_fetches(&repo, "newest");

    repo.commit("Add a state");
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{pinned},.shared"),
    ])
    .success();
    assert_fetches(&repo, "pinned");
}

#[test]
fn a_fetched_modules_submodule_is_fetched_when_it_is_called() {
    let Some(server) = start() else { return };
    let (_, pinned) = push(
        &server,
        "tools",
        &[("net/main.tf", &marker("pinned"))],
        None,
    );
    push(
        &server,
        "tools",
        &[("net/main.tf", &marker("newest"))],
        None,
    );
    let modules = gitmodules("vendor", "../../tools/.git");
    let files = [
        ("main.tf", &*call("./vendor/net", "")),
        (".gitmodules", &modules),
    ];
    let (url, _) = push(&server, "outer", &files, Some(("vendor", &pinned)));
    assert_fetches(&caller(&format!("git::{url}"), ""), "pinned");
    offer(&server, "v1", &format!("git::{url}"));
    assert_fetches(&registry_caller(&server, ""), "pinned");
}

#[test]
fn a_stacks_template_is_fetched_and_then_its_module() {
    let Some(server) = start() else { return };
    let (code, _) = push(&server, "code", &[("main.tf", &marker("stacked"))], None);
    let unit = "terraform { source = values.code }\n";
    let (catalog, _) = push(&server, "catalog", &[("net/terragrunt.hcl", unit)], None);
    let stack = format!(
        "unit \"a\" {{\n source = \"git::{catalog}//net?ref=main\"\n path = \"a\"\n values = {{ code = \"git::{code}\" }}\n}}\n"
    );
    assert_fetches(
        &Repo::new([("live/terragrunt.stack.hcl", stack)]),
        "stacked",
    );
}
