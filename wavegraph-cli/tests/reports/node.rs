//! Runs the scripts of `tests/node`, which hold a browser, Mermaid and a schema validator.

use std::path::Path;

use wavegraph_testkit::{Output, Repo, skip, tools};

/// Runs `script` in `repo`, unless what it needs is not installed.
pub fn run(repo: &Repo, script: &str, arguments: &[&str]) -> Option<Output> {
    let [node, chromium] = tools(["node", "chromium"])?;
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/node");
    if !scripts.join("node_modules").is_dir() {
        return skip("the packages of tests/node are not installed");
    }
    let mut command = repo.command(&node);
    Some(Output::of(
        command
            .env("CHROMIUM", &chromium)
            .arg(scripts.join(script))
            .args(arguments),
    ))
}

/// The pieces of text that a reader of `content` would see, if its real consumer accepts it.
/// The file's extension names the format.
pub fn texts(file: &str, content: &str) -> Option<Vec<String>> {
    let output = run(
        &Repo::new([(file, content)]),
        "validate.js",
        &["--texts", file],
    )?
    .success();
    Some(serde_json::from_value(output.json()).expect("a list of texts"))
}
