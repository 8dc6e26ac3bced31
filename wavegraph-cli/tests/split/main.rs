//! `wavegraph split`: the choice, the code, and the migration with the real tools.

mod choice;
mod code;
mod migration;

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

/// Each state of a split, as `dir: resource resource`.
#[track_caller]
fn states(repo: &Repo, options: &[&str]) -> Vec<String> {
    let split = repo.wavegraph(&[&["split", "infra", "--format", "json"], options].concat()).success().json();
    let describe = |state: &serde_json::Value| {
        let resources = state["resources"].as_array().expect("a list").iter().filter_map(|it| it.as_str());
        format!("{}: {}", state["dir"].as_str().unwrap_or_default(), resources.collect::<Vec<_>>().join(" "))
    };
    split["states"].as_array().expect("a list").iter().map(describe).collect()
}
