//! Runbooks against real tools: OpenTofu, an imitation of S3, Flux's CRDs and a control plane.

use wavegraph_testkit::{Cluster, Moto, Output, Repo, Tofu, private_network, tool};

use crate::fixtures::*;
use crate::teardown::operator_and_application;

const APPLICATION_CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: applications.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

/// A bucket that holds its own state, a state that names a namespace, one that makes it, and Argo CD's root.
fn platform(moto: &Moto) -> Repo {
    let backend = |key: &str| {
        format!(
            "bucket = \"acme-state\"\nkey = \"{key}\"\nprofile = \"state\"\nregion = \"us-east-1\"\nuse_path_style = true\n"
        )
    };
    let stored = |key: &str| format!("terraform {{\nbackend \"s3\" {{\n{}}}\n}}\n", backend(key));
    let bucket = format!(
        "terraform {{\nbackend \"s3\" {{}}\n}}\nprovider \"aws\" {{\nprofile = \"admin\"\n{}}}\n\
         resource \"aws_s3_bucket\" \"state\" {{ bucket = \"acme-state\" }}\n",
        moto.provider_settings()
    );
    let names = "resource \"terraform_data\" \"name\" { input = \"argocd\" }\noutput \"name\" { value = terraform_data.name.output }\n";
    let cluster = format!(
        "data \"terraform_remote_state\" \"names\" {{\nbackend = \"s3\"\nconfig = {{\n{}}}\n}}\n\
         provider \"kubernetes\" {{ config_path = \"~/.kube/config\" }}\n\
         resource \"kubernetes_namespace_v1\" \"engine\" {{\nmetadata {{ name = data.terraform_remote_state.names.outputs.name }}\n}}\n\
         resource \"helm_release\" \"argocd\" {{\nname = \"argo-cd\"\nchart = \"../charts/argo-cd\"\n\
         namespace = kubernetes_namespace_v1.engine.id\n}}\n\
         provider \"helm\" {{ kubernetes = {{ config_path = \"~/.kube/config\" }} }}\n",
        backend("names")
    );
    Repo::new([
        ("state/main.tf", bucket),
        ("state/s3.tfbackend", backend("state")),
        ("names/main.tf", stored("names") + names),
        ("cluster/main.tf", stored("cluster") + &cluster),
        ("charts/argo-cd/Chart.yaml", "{apiVersion: v2, name: argo-cd, version: 1.0.0}".into()),
        ("charts/argo-cd/templates/crd.yaml", APPLICATION_CRD.into()),
        ("root.yaml", application("root", "apps", "automated: {}")),
        ("apps/settings.yaml", SETTINGS.into()),
    ])
}

#[test]
fn a_script_brings_a_platform_up_across_an_interruption() {
    private_network(|| {
        let (Some(cluster), Some(moto)) = (Cluster::start(), Moto::start()) else { return };
        let repo = platform(&moto);
        let Some(tofu) = Tofu::offline(&repo) else { return };
        cluster.attach(&repo);
        moto.attach(&repo, &["admin", "state"]);
        let order = repo.report("runbook", &[]).waves();
        assert_eq!(order, [vec!["state"], vec!["names"], vec!["argo-cd", "cluster"], vec!["root"]]);
        repo.write("recover.sh", page(&repo, &["--format=sh"]));
        let script = |args: &[&str], answers: &str| {
            let mut bash = repo.command("bash");
            Output::with_input(
                bash.env("AWS_EC2_METADATA_DISABLED", "true").arg("recover.sh").args(args),
                answers,
            )
        };

        // The person agrees to the bucket and to two states, and then walks away.
        script(&[], "y\ny\ny\n").exits(1).says("--from 3");
        cluster.kubectl(&["get", "namespace/argocd"]).exits(1);
        // No Argo CD runs here, so the test reports the root healthy in its place.
        let root = ["--namespace=argocd", "application/root"];
        std::thread::scope(|scope| {
            let resumed = scope.spawn(|| script(&["--yes", "--from", "3", "--timeout", "120"], ""));
            let healthy = r#"--patch={"status":{"sync":{"status":"Synced"},"health":{"status":"Healthy"}}}"#;
            while !resumed.is_finished()
                && cluster.kubectl(&[&["patch", "--type=merge", healthy], &root[..]].concat()).status != 0
            {
                std::thread::sleep(std::time::Duration::from_millis(500));
            }
            resumed.join().unwrap().success().never_says("Step 2").says("Every step is done");
        });
        cluster.kubectl(&[&["get"], &root[..]].concat()).success();

        // The bucket's state is in the bucket alone, and a second run leaves it there.
        let left: Vec<_> = repo
            .snapshot()
            .into_keys()
            .filter(|file| file.contains("bootstrap") || file.ends_with(".tfplan"))
            .collect();
        assert_eq!(left, [""; 0]);
        script(&[], "y\n").exits(1).says("No changes");
        tofu.run("state", &["state", "list"]).success().says("aws_s3_bucket.state");
    });
}

fn bash(repo: &Repo, commands: &str) -> Output {
    let mut bash = repo.command("bash");
    Output::of(
        bash.env("STATE_BACKUPS", repo.home().join("saved")).args(["-euo", "pipefail", "-c", commands]),
    )
}

#[test]
fn a_saved_state_secret_comes_back_and_never_replaces_a_newer_one() {
    private_network(|| {
        let Some(cluster) = Cluster::start() else { return };
        let repo = tofu_controller();
        cluster.attach(&repo);
        let runbook = repo.report("runbook", &[]);
        let instructions = list(&step(&runbook, "Hand over")["instructions"]);
        let restore =
            instructions.iter().find(|it| it["text"].as_str().unwrap().starts_with("Restore")).unwrap();
        let restore = commands(&[restore.clone()].into(), "");
        let create = |name: &str, state: &str| {
            format!(
                "kubectl -n flux-system create secret generic tfstate-default-{name} --from-literal=tfstate={state}"
            )
        };
        let read = "kubectl -n flux-system get secret tfstate-default-vpc tfstate-default-dns -o go-template='{{range .items}}{{.data.tfstate | base64decode}} {{end}}'";

        bash(
            &repo,
            &format!(
                "kubectl create namespace flux-system; {}; {}",
                create("vpc", "old"),
                create("dns", "old")
            ),
        )
        .success();
        bash(&repo, &commands(&runbook.json["backups"], "")).success();
        bash(&repo, &format!("kubectl -n flux-system delete secrets --all; {}", create("dns", "new")))
            .success();
        bash(&repo, &restore).success();
        assert_eq!(bash(&repo, read).success().stdout, "old new ");
    });
}

#[test]
fn a_control_plane_accepts_every_command_of_a_teardown() {
    private_network(|| {
        let (Some(cluster), Some(flux)) = (Cluster::start(), tool("flux")) else { return };
        let repo = operator_and_application();
        cluster.attach(&repo);
        cluster.apply(&repo.run(&flux, &["install", "--export"]).success().stdout).success();
        let served = "kubectl wait --for=condition=Established --timeout=3m crds --all";
        bash(&repo, &format!("kubectl apply -f operator; {served}; kubectl apply -R -f cluster -f shop"))
            .success();

        let runbook = repo.report("runbook", &["--teardown"]);
        for step in list(&runbook.json["steps"]) {
            bash(&repo, &commands(&step["instructions"], "")).success();
        }
        let kinds = "kustomizations,buckets.s3.aws.upbound.io,validatingwebhookconfigurations";
        let left = cluster.kubectl(&["get", "--all-namespaces", "--output=name", kinds]).success();
        assert_eq!(left.stdout, "kustomization.kustomize.toolkit.fluxcd.io/flux-system\n");
        cluster.kubectl(&["get", "service/edge"]).exits(1);
    });
}
