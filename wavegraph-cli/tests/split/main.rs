//! `wavegraph split`: the choice, the code, and the migration with the real tools.

mod choice;
mod code;
mod company;
mod copies;
mod cuts;
mod environments;
mod keys;
mod migration;
mod private;
mod script;
mod steering;
mod validity;

use wavegraph_testkit::Repo;

/// A cluster, and a provider that is configured from it.
const CLUSTER: &str = r#"
resource "aws_eks_cluster" "main" {
  name = "main"
}

provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}
"#;

/// A repository whose state `infra` has that cluster, and these files.
fn with_cluster(files: &str) -> Repo {
    let repo = Repo::txtar(files);
    repo.write("infra/cluster.tf", CLUSTER.trim_start());
    repo
}

/// Two resources that take two states, and no provider.
const TWO_STEPS: &str = r#"resource "terraform_data" "early" {}

resource "terraform_data" "late" {
  for_each = toset([terraform_data.early.id])
  input    = each.key
}
"#;

/// A repository whose state `infra` has those two, and these files.
fn two_steps(files: &str) -> Repo {
    let repo = if files.is_empty() {
        Repo::empty()
    } else {
        Repo::txtar(files)
    };
    repo.write("infra/main.tf", TWO_STEPS);
    repo
}

#[track_caller]
fn holds(repo: &Repo, file: &str, part: &str) {
    let text = repo.read(file);
    assert!(text.contains(part), "{file} lacks {part}:\n{text}");
}

/// Requires that `infra` is not split, for this reason, and that nothing is written.
#[track_caller]
fn refuses(repo: &Repo, reason: &str) {
    let before = repo.snapshot();
    repo.wavegraph(&["split", "infra", "--keep", "1", "--write"])
        .exits(2)
        .says(reason);
    assert_eq!(repo.snapshot(), before);
}

/// Each state of a split, as `dir: resource resource`.
#[track_caller]
fn states(repo: &Repo, options: &[&str]) -> Vec<String> {
    let split = repo
        .wavegraph(&[&["split", "infra", "--format", "json"], options].concat())
        .success()
        .json();
    let describe = |state: &serde_json::Value| {
        let resources = state["resources"]
            .as_array()
            .expect("a list")
            .iter()
            .filter_map(|it| it.as_str());
        format!(
            "{}: {}",
            state["dir"].as_str().unwrap_or_default(),
            resources.collect::<Vec<_>>().join(" ")
        )
    };
    split["states"]
        .as_array()
        .expect("a list")
        .iter()
        .map(describe)
        .collect()
}
