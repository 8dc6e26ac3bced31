//! What a finding about a provider blames, and what it promises.

use wavegraph_testkit::Repo;

fn state(parts: &[&str]) -> Repo {
    Repo::new([("s/main.tf", parts.concat())])
}

const DATABASE: &str = r#"
resource "random_password" "root" {}
resource "aws_secretsmanager_secret_version" "root" {
  secret_string = random_password.root.result
}
resource "aws_rds_cluster" "books" {
  master_password = random_password.root.result
}
resource "aws_rds_cluster" "unrelated" {}
resource "mysql_database" "books" {}
"#;

#[test]
fn a_provider_blames_the_server_that_its_password_opens() {
    for password in [
        "aws_rds_cluster.books.master_password",
        "random_password.root.result",
        "aws_secretsmanager_secret_version.root.secret_string",
    ] {
        let provider = format!(
            "provider \"mysql\" {{\n endpoint = \"localhost\"\n password = {password}\n}}\n"
        );
        let report = state(&[DATABASE, &provider]).check(&[]);
        report.only("fragile provider-from-own-state aws_rds_cluster.books");
    }
}

#[test]
fn a_kubeconfig_stands_for_the_cluster_that_it_is_written_from() {
    state(&[
        "resource \"kind_cluster\" \"a\" {}\n",
        "resource \"local_file\" \"config\" {\n filename = \"config\"\n content = kind_cluster.a.kubeconfig\n}\n",
        "provider \"helm\" {\n kubernetes = { config_path = local_file.config.filename }\n}\n",
        "resource \"helm_release\" \"a\" {}\n",
    ])
    .check(&[])
    .only("fragile kind_cluster.a");
}

const NAMESPACE: &str =
    "resource \"kubernetes_namespace_v1\" \"a\" {\n metadata {\n name = \"a\"\n }\n}\n";
const MANIFEST: &str = "resource \"kubernetes_manifest\" \"a\" {\n manifest = { apiVersion = \"v1\", kind = \"Namespace\", metadata = { name = \"b\" } }\n}\n";

/// A Kubernetes provider that reads a cluster which is looked up with these settings.
fn looked_up(settings: &str) -> String {
    format!(
        "data \"aws_eks_cluster\" \"a\" {{\n {settings}\n}}\n\
         provider \"kubernetes\" {{\n host = data.aws_eks_cluster.a.endpoint\n}}\n"
    )
}

#[test]
fn a_pause_that_never_changes_is_a_fault_only_if_the_first_plan_fails() {
    let provider = looked_up("name = \"theirs\"\n depends_on = [terraform_data.wait]");
    let pause = |body: &str| format!("resource \"terraform_data\" \"wait\" {{\n {body}\n}}\n");
    state(&[&provider, &pause(""), NAMESPACE])
        .check(&[])
        .clean();
    state(&[&provider, &pause(""), MANIFEST])
        .check(&[])
        .has("blocked provider-from-own-state terraform_data.wait");
    state(&[
        &provider,
        &pause("triggers_replace = timestamp()"),
        NAMESPACE,
    ])
    .check(&[])
    .has("fragile terraform_data.wait");
    let cluster = "resource \"aws_eks_cluster\" \"a\" {\n name = \"theirs\"\n}\n";
    state(&[
        &provider,
        &pause("depends_on = [aws_eks_cluster.a]"),
        cluster,
        NAMESPACE,
    ])
    .check(&[])
    .has("fragile aws_eks_cluster.a");
}

fn module(name: &str, source: &str) -> String {
    format!("module \"{name}\" {{\n source = \"{source}\"\n}}\n")
}

#[test]
fn a_lookup_by_an_output_that_the_catalog_knows_as_computed_blocks_a_manifest() {
    let provider = looked_up("name = module.eks.cluster_id");
    let eks = module("eks", "terraform-aws-modules/eks/aws");
    state(&[&provider, &eks, MANIFEST])
        .check(&[])
        .has("blocked provider-from-own-state module.eks");
    state(&[
        &provider,
        &eks.replace("{\n", "{\n create = false\n"),
        MANIFEST,
    ])
    .check(&[])
    .blind_in(&["s"])
    .lacks("blocked");
}

#[test]
fn the_first_apply_is_promised_only_where_it_is_known() {
    const PROMISE: &str = "the first apply works";
    let provider = looked_up("name = module.eks.cluster_id");
    let known = module("eks", "terraform-aws-modules/eks/aws");
    let check =
        |parts: &[&str]| state(&[&provider, NAMESPACE, &parts.concat()]).wavegraph(&["check"]);
    check(&[&known]).says(PROMISE);

    let maybe = MANIFEST.replace("{\n", "{\n count = var.many\n") + "variable \"many\" {}\n";
    let kubectl = "provider \"kubectl\" {\n host = module.eks.cluster_endpoint\n}\nresource \"kubectl_manifest\" \"a\" {}\n";
    let late_count = "resource \"aws_route\" \"a\" {\n count = length(module.eks.cluster_arn)\n}\n";
    for (more, doubt) in [
        (
            &*module("extras", "acme/extras/aws"),
            "if module.extras, which is not at hand",
        ),
        (&maybe, "kubernetes_manifest.a may need the cluster"),
        (
            kubectl,
            "the kubectl provider does in the first plan is untested",
        ),
        (late_count, "a plan that replaces it fails"),
    ] {
        check(&[&known, more]).says(doubt).never_says(PROMISE);
    }
    check(&[&module("eks", "acme/cluster/aws"), MANIFEST])
        .says("kubernetes_manifest.a may need the cluster")
        .never_says(PROMISE);
}
