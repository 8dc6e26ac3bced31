//! Runbooks against real tools: OpenTofu, an imitation of S3, Flux's CRDs and a control plane.

use wavegraph_testkit::{Cluster, Moto, Output, Repo, Tofu, private_network, tool};

use crate::fixtures::*;
use crate::teardown::operator_and_application;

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
        (
            "charts/argo-cd/Chart.yaml",
            "{apiVersion: v2, name: argo-cd, version: 1.0.0}".into(),
        ),
        ("charts/argo-cd/templates/crd.yaml", APPLICATION_CRD.into()),
        ("root.yaml", application("root", "apps", "automated: {}")),
        ("apps/settings.yaml", SETTINGS.into()),
    ])
}

#[test]
fn a_script_brings_a_platform_up_across_an_interruption() {
    private_network(|| {
        let (Some(cluster), Some(moto)) = (Cluster::start(), Moto::start()) else {
            return;
        };
        let repo = platform(&moto);
        let Some(tofu) = Tofu::offline(&repo) else {
            return;
        };
        cluster.attach(&repo);
        moto.attach(&repo, &["admin", "state"]);
        let order = repo.report("runbook", &[]).waves();
        assert_eq!(
            order,
            [
                vec!["state"],
                vec!["names"],
                vec!["argo-cd", "cluster"],
                vec!["root"]
            ]
        );
        repo.write("recover.sh", page(&repo, &["--format=sh"]));
        let script = |args: &[&str], answers: &str| {
            let mut bash = repo.command("bash");
            Output::with_input(
                bash.env("AWS_EC2_METADATA_DISABLED", "true")
                    .arg("recover.sh")
                    .args(args),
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
            let healthy =
                r#"--patch={"status":{"sync":{"status":"Synced"},"health":{"status":"Healthy"}}}"#;
            while !resumed.is_finished()
                && cluster
                    .kubectl(&[&["patch", "--type=merge", healthy], &root[..]].concat())
                    .status
                    != 0
            {
                std::thread::sleep(std::time::Duration::from_millis(500));
            }
            resumed
                .join()
                .unwrap()
                .success()
                .never_says("Step 2")
                .says("Every step is done");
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
        tofu.run("state", &["state", "list"])
            .success()
            .says("aws_s3_bucket.state");
    });
}

#[test]
fn a_saved_state_secret_comes_back_and_never_replaces_a_newer_one() {
    private_network(|| {
        let Some(cluster) = Cluster::start() else {
            return;
        };
        let repo = tofu_controller();
        cluster.attach(&repo);
        let runbook = repo.report("runbook", &[]);
        let instructions = list(&step(&runbook, "Hand over")["instructions"]);
        let restore = instructions
            .iter()
            .find(|it| it["text"].as_str().unwrap().starts_with("Restore"))
            .unwrap();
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
        bash(
            &repo,
            &format!(
                "kubectl -n flux-system delete secrets --all; {}",
                create("dns", "new")
            ),
        )
        .success();
        bash(&repo, &restore).success();
        assert_eq!(bash(&repo, read).success().stdout, "old new ");
    });
}

#[test]
fn a_control_plane_accepts_every_command_of_a_teardown() {
    private_network(|| {
        let (Some(cluster), Some(flux)) = (Cluster::start(), tool("flux")) else {
            return;
        };
        let repo = operator_and_application();
        cluster.attach(&repo);
        cluster
            .apply(&repo.run(&flux, &["install", "--export"]).success().stdout)
            .success();
        let served = "kubectl wait --for=condition=Established --timeout=3m crds --all";
        bash(
            &repo,
            &format!("kubectl apply -f operator; {served}; kubectl apply -R -f cluster -f shop"),
        )
        .success();

        let runbook = repo.report("runbook", &["--teardown"]);
        for step in list(&runbook.json["steps"]) {
            bash(&repo, &commands(&step["instructions"], "")).success();
        }
        let kinds = "kustomizations,buckets.s3.aws.upbound.io,validatingwebhookconfigurations";
        let left = cluster
            .kubectl(&["get", "--all-namespaces", "--output=name", kinds])
            .success();
        assert_eq!(
            left.stdout,
            "kustomization.kustomize.toolkit.fluxcd.io/flux-system\n"
        );
        cluster.kubectl(&["get", "service/edge"]).exits(1);
    });
}

#[test]
fn a_lost_lock_table_is_made_again_and_a_held_lock_is_respected() {
    private_network(|| {
        let Some(moto) = Moto::start() else { return };
        let provider = format!(
            "provider \"aws\" {{\nprofile = \"admin\"\n{}}}\n",
            moto.provider_settings()
        );
        let locked = r#"
            terraform {
              backend "s3" {
                bucket         = "acme-state"
                key            = "locked"
                profile        = "admin"
                region         = "us-east-1"
                dynamodb_table = "acme-locks"
                use_path_style = true
              }
            }
            resource "aws_dynamodb_table" "locks" {
              name         = "acme-locks"
              billing_mode = "PAY_PER_REQUEST"
              hash_key     = "LockID"
              attribute {
                name = "LockID"
                type = "S"
              }
            }
            resource "terraform_data" "rest" {}
        "#;
        let bucket = "resource \"aws_s3_bucket\" \"state\" { bucket = \"acme-state\" }\n";
        let repo = Repo::new([
            ("locked/main.tf", provider.clone() + locked),
            ("survivor/main.tf", provider + bucket),
        ]);
        let Some(tofu) = Tofu::offline(&repo) else {
            return;
        };
        moto.attach(&repo, &["admin"]);
        tofu.apply("survivor").success();
        repo.remove("survivor/main.tf")
            .write("recover.sh", page(&repo, &["--format=sh"]));
        let script = || {
            bash(
                &repo,
                "AWS_EC2_METADATA_DISABLED=true bash recover.sh --yes",
            )
        };

        script().success().says("Every step is done");
        tofu.run("locked", &["state", "list"])
            .success()
            .says("aws_dynamodb_table.locks")
            .says("terraform_data.rest");

        // An apply that is killed leaves its lock behind.
        let killed = "resource \"terraform_data\" \"killed\" {\nprovisioner \"local-exec\" { command = \"kill -KILL $PPID\" }\n}\n";
        repo.write("locked/killed.tf", killed);
        bash(
            &repo,
            "AWS_EC2_METADATA_DISABLED=true tofu -chdir=locked apply -auto-approve || true",
        )
        .success();
        repo.remove("locked/killed.tf");
        script()
            .exits(1)
            .says("Error acquiring the state lock")
            .never_says("Apply complete");
    });
}

#[test]
fn an_application_keeps_its_other_finalizers_and_its_deletion_is_confirmed() {
    private_network(|| {
        let Some(cluster) = Cluster::start() else {
            return;
        };
        let repo = Repo::new([
            (
                "root.yaml",
                application("shop", "shop", "retry: {limit: 7}"),
            ),
            (
                "shop/all.yaml",
                claim(
                    "uploads",
                    "argocd.argoproj.io/sync-options: Delete=confirm",
                    "",
                ),
            ),
        ]);
        cluster.attach(&repo);
        cluster.apply(APPLICATION_CRD).success();
        let read = |path: &str| {
            let get = format!("kubectl get -n argocd application shop -o jsonpath='{{{path}}}'");
            bash(&repo, &get).success().stdout
        };
        bash(&repo, "kubectl create namespace argocd; kubectl wait --for=condition=Established --timeout=3m crds --all").success();
        for step in list(&repo.report("runbook", &[]).json["steps"]) {
            bash(&repo, &commands(&step["instructions"], "apply")).success();
        }
        assert_eq!(read(".operation.retry.limit"), "7");

        let removal = commands(
            &step(&repo.report("runbook", &["--teardown"]), "Remove")["instructions"],
            "",
        );
        bash(&repo, removal.lines().next().unwrap()).success();
        assert_eq!(
            read(".metadata.finalizers[*]"),
            "resources-finalizer.argocd.argoproj.io"
        );

        // Argo CD adds this one by itself, so no file shows it.
        let hook = "post-delete-finalizer.argocd.argoproj.io";
        bash(&repo, &format!(r#"kubectl patch -n argocd application shop --type=merge -p '{{"metadata":{{"finalizers":["{hook}"]}}}}'"#)).success();
        // The last command waits for a controller, and none runs here.
        bash(&repo, removal.rsplit_once('\n').unwrap().0).success();
        assert_eq!(
            read(".metadata.finalizers[*]"),
            format!("{hook} resources-finalizer.argocd.argoproj.io")
        );
        let deleted_at = read(".metadata.deletionTimestamp");
        assert!(!deleted_at.is_empty());
        assert_eq!(
            read(r".metadata.annotations.argocd\.argoproj\.io/deletion-approved"),
            deleted_at
        );
    });
}
