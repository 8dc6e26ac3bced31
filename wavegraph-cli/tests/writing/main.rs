//! `--write` under real signals, sent at each of its steps in turn, and what diffs show.

#![cfg(target_os = "linux")]

mod diffs;
#[expect(dead_code, reason = "the Argo CD tests use the rest")]
#[path = "../argocd/fixtures.rs"]
mod fixtures;
mod interrupted;
mod journals;
mod odd_names;

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use wavegraph_testkit::{Output, Repo};

const SIGKILL: i32 = 9;
const STAGING: &str = ".wavegraph-write";

const FIX: &[&str] = &["fix", "--fresh", "--write"];
const SPLIT: &[&str] = &["split", "infra", "--write"];

/// Three Applications, in each of which a ConfigMap comes a wave after the pod that reads it.
fn to_fix() -> Repo {
    use fixtures::*;
    let own = [
        workload("Deployment", "web", &reading("tuning")),
        in_wave(config_map("tuning"), 1),
    ];
    platform(&[
        ("root", &[app("a"), app("b"), app("c")]),
        ("a", &own),
        ("b", &own),
        ("c", &own),
    ])
}

fn to_split() -> Repo {
    Repo::txtar(
        r#"
-- infra/cluster.tf --
resource "aws_eks_cluster" "main" {
  name = "main"
}

resource "aws_vpc" "main" {
}
-- infra/inside.tf --
provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}

resource "kubernetes_manifest" "settings" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "a", namespace = "default" } }
}
"#,
    )
}

static SIGNAL_AT: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("signal_at.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/writing/signal_at.c");
    let mut compiler = std::process::Command::new("cc");
    Output::of(
        compiler
            .args(["-shared", "-fPIC", source, "-ldl", "-o"])
            .arg(&library),
    )
    .success();
    library
});

/// Runs wavegraph with a signal before its step number `step`. Says whether it had that many.
#[track_caller]
fn signalled(repo: &Repo, arguments: &[&str], signal: i32, step: u32) -> bool {
    let mut command = repo.wavegraph_command();
    command
        .env("LD_PRELOAD", &*SIGNAL_AT)
        .env("SIGNAL", signal.to_string())
        .env("STEP", step.to_string());
    let output = command.args(arguments).output().unwrap();
    assert!(
        output.status.success() || output.status.signal() == Some(signal),
        "{output:?}"
    );
    !output.status.success()
}

/// The files outside the staging directory that differ from those of `earlier`.
fn changed_since(earlier: &Repo, repo: &Repo) -> Vec<String> {
    let (before, now) = (earlier.snapshot(), repo.snapshot());
    let mut paths: Vec<_> = before.keys().chain(now.keys()).cloned().collect();
    paths.retain(|path| !path.starts_with(STAGING) && before.get(path) != now.get(path));
    paths.sort();
    paths.dedup();
    paths
}

/// A repository whose fix was killed just after it had first replaced a file.
fn half_fixed(prepare: impl Fn(&Repo)) -> Repo {
    let is_written = |step| {
        let repo = to_fix();
        prepare(&repo);
        assert!(signalled(&repo, FIX, SIGKILL, step));
        changed_since(&to_fix(), &repo)
            .iter()
            .any(|path| to_fix().snapshot().contains_key(path))
            .then_some(repo)
    };
    (1..).find_map(is_written).unwrap()
}
