//! The bootstrap's own commands, as steps.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const CREATE: &str = "kubectl create namespace orchard";
const HAND_OVER: &str = "flux bootstrap git --path=clusters/live";

fn deadlocked() -> Repo {
    let repo = Repo::empty();
    deadlocked_cluster(&repo, "live");
    repo
}

/// An Argo CD root whose Application `maker` installs the CRD of kites.
fn with_script(commands: &str) -> Repo {
    Repo::new([
        ("root.yaml", application("maker", "maker", 0).as_str()),
        ("maker/crd.yaml", KITE_CRD),
        ("seed/kite.yaml", KITE),
        ("up.sh", commands),
    ])
}

#[test]
fn what_any_kind_of_procedure_applies_first_counts() {
    let playbook = format!(
        "- hosts: localhost\n  tasks:\n    - kubernetes.core.k8s: {{kind: Namespace, name: '{{{{ item }}}}'}}\n      \
         loop: [orchard]\n    - command: {HAND_OVER}\n"
    );
    let procedures = [
        ("setup.sh", format!("{CREATE}\n{HAND_OVER}\n")),
        (
            "Makefile",
            format!("up: spaces\n\t{HAND_OVER}\nspaces:\n\t{CREATE}\n"),
        ),
        (
            "Taskfile.yml",
            format!("version: '3'\ntasks:\n  up:\n    cmds: ['{CREATE}', '{HAND_OVER}']\n"),
        ),
        ("justfile", format!("up:\n    {CREATE}\n    {HAND_OVER}\n")),
        (
            "README.md",
            format!("```sh\n{CREATE}\n```\nThen:\n```sh\n{HAND_OVER}\n```\n"),
        ),
        ("site.yml", playbook),
    ];
    for (file, text) in procedures {
        let repo = deadlocked();
        repo.write(file, text).check(&[]).clean();
        let first = &repo.report("plan", &[]).waves()[0];
        assert!(
            first.len() == 1 && first[0].starts_with(file),
            "{file}: {first:?}"
        );
    }
}

#[test]
fn a_comment_or_a_script_that_leads_to_no_root_counts_for_nothing() {
    for script in [
        format!("# {CREATE}\n{HAND_OVER}\n"),
        format!("{CREATE}\n"),
        format!("echo {CREATE}\n{HAND_OVER}\n"),
    ] {
        deadlocked()
            .write("bootstrap.sh", script)
            .check(&[])
            .has("blocked namespace-order shop");
    }
}

#[test]
fn the_config_names_the_procedures_or_none() {
    let repo = deadlocked();
    repo.write("a.sh", format!("{CREATE}\n"))
        .write("b.sh", format!("{CREATE}\n{HAND_OVER}\n"));
    repo.write("wavegraph.yaml", "{version: 1, bootstrap: []}")
        .check(&[])
        .has("blocked shop");
    repo.replace("wavegraph.yaml", "[]", "[a.sh]")
        .check(&[])
        .clean();
    repo.replace("wavegraph.yaml", "a.sh", "c.sh")
        .wavegraph(&["check"])
        .exits(2)
        .says("wavegraph.yaml:1: ")
        .says("c.sh");
}

#[test]
fn a_scripts_argument_takes_the_value_that_leads_to_each_root() {
    let repo = deadlocked();
    deadlocked_cluster(&repo, "trial");
    let script = format!(
        "if [ \"$1\" = live ]; then {CREATE}; fi\nflux bootstrap git --path=\"clusters/$1\"\n"
    );
    repo.write("up.sh", script);
    assert_eq!(verdicts(&repo, &[]), ["live comes-up", "trial blocked"]);
}

#[test]
fn a_command_that_needs_what_the_root_brings_is_blocked() {
    let commands = "kubectl apply -f seed/kite.yaml\nkubectl apply -f root.yaml\n";
    for start in ["set -e\n", ""] {
        let finding = with_script(&format!("{start}{commands}"))
            .check(&[])
            .only("blocked crd-order up.sh");
        assert_eq!(finding.location(), "seed/kite.yaml:3");
    }
    with_script(&commands.replacen('\n', " || true\n", 1))
        .check(&[])
        .clean();
}

#[test]
fn without_set_e_a_failure_does_no_harm_if_the_engine_applies_the_object_again() {
    let repo = with_script("kubectl apply -f seed/kite.yaml\nkubectl apply -f root.yaml\n");
    repo.write("maker/kite.yaml", KITE).check(&[]).clean();
    repo.write("up.sh", format!("set -eu\n{}", repo.read("up.sh")))
        .check(&[])
        .has("blocked up.sh");
}

#[test]
fn commands_need_each_other_in_their_order() {
    let (crd, kite) = (
        "kubectl apply -f maker/crd.yaml\n",
        "kubectl apply -f seed\n",
    );
    for start in ["set -e\n", ""] {
        let script =
            |first, then| with_script(&format!("{start}{first}{then}kubectl apply -f root.yaml\n"));
        script(crd, kite).check(&[]).clean();
        script(kite, crd).check(&[]).has("blocked crd-order up.sh");
    }
}

#[test]
fn a_root_before_the_installation_of_argo_cd_is_blocked() {
    let install = "helm install argocd argo-cd --repo https://argoproj.github.io/argo-helm -n argocd --create-namespace\n";
    let root = "kubectl apply -f root.yaml\n";
    let repo = with_script(&format!("set -e\n{root}{install}"));
    repo.check(&[]).has("blocked crd-order up.sh");
    repo.write("up.sh", format!("set -e\n{install}{root}"))
        .check(&[])
        .clean();
    repo.wavegraph(&["runbook"])
        .never_says("nothing here installs it first");
}

#[test]
fn a_wait_orders_what_follows_and_is_blocked_if_it_comes_too_early() {
    let wait = "kubectl wait --for=condition=Established crd/kites.toys.example\n";
    let (root, kite) = ("kubectl apply -f root.yaml\n", "kubectl apply -f seed\n");
    with_script(&format!("set -e\n{root}{kite}"))
        .check(&[])
        .has("race crd-order");
    with_script(&format!("set -e\n{root}{wait}{kite}"))
        .check(&[])
        .clean();
    with_script(&format!("set -e\n{wait}{root}"))
        .check(&[])
        .has("blocked dependency-cycle");
}

#[test]
fn what_cannot_be_evaluated_is_a_blind_spot_and_may_provide_anything() {
    let repo = with_script(
        "set -e\n./render | kubectl apply -f -\nkubectl apply -f seed\nkubectl apply -f root.yaml\n",
    );
    repo.check(&[]).blind_in(&["up.sh"]).clean();
    assert_eq!(verdicts(&repo, &[]), ["default likely"]);
}

#[test]
fn a_root_that_only_a_command_spells_out_is_read() {
    let create = format!(
        "argocd app create top --repo {URL} --path apps --dest-server https://kubernetes.default.svc --sync-policy auto\n"
    );
    let repo = Repo::new([
        ("up.sh", create),
        ("apps/maker.yaml", application("maker", "maker", 0)),
        ("maker/crd.yaml", KITE_CRD.to_owned()),
    ]);
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [["up.sh"], ["top"], ["maker"]]
    );
}

#[test]
fn an_applied_chart_that_is_unread_and_points_at_applications_is_a_root() {
    let repo = Repo::new([
        (
            "up.sh",
            "kustomize build --enable-helm start | kubectl apply -f -\n",
        ),
        (
            "start/kustomization.yaml",
            "helmCharts: [{name: list, repo: 'https://charts.example', valuesInline: {a: tenants}}]",
        ),
        ("tenants/shop.yaml", &application("shop", "shop", 0)),
        ("shop/all.yaml", &config_map("default")),
    ]);
    assert_eq!(repo.check(&[]).blind_spots(), ["start"]);
}

#[test]
fn a_script_that_applies_states_in_the_wrong_order_is_blocked() {
    let repo = Repo::txtar(
        r#"
-- network/main.tf --
output "id" { value = "a" }
-- cluster/main.tf --
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}
-- up.sh --
set -e
tofu -chdir=cluster apply
tofu -chdir=network apply
"#,
    );
    repo.check(&[]).has("blocked state-order cluster");
    repo.write(
        "up.sh",
        "set -e\ntofu -chdir=network apply\ntofu -chdir=cluster apply\n",
    )
    .check(&[])
    .clean();
}

#[test]
fn talos_applies_its_manifests_before_the_engine_starts() {
    let repo = deadlocked();
    let patch = "cluster:\n  inlineManifests:\n    - name: spaces\n      contents: |\n        {apiVersion: v1, kind: Namespace, metadata: {name: orchard}}\n";
    repo.write("talos/cluster.yaml", patch).check(&[]).clean();
    repo.wavegraph(&["runbook"])
        .says("Talos applies the manifests")
        .says("flux install");
}

#[test]
fn the_runbook_quotes_each_command_without_its_secrets() {
    let repo = deadlocked();
    let secret = "kubectl -n orchard create secret generic login --from-literal=password=hunter2";
    repo.write("up.sh", format!("{CREATE}\n{secret}\n{HAND_OVER}\n"));
    for format in ["markdown", "sh", "json"] {
        repo.wavegraph(&["runbook", "--format", format])
            .says(CREATE)
            .says("up.sh:2")
            .never_says("hunter2");
    }
    repo.wavegraph(&["runbook", "--teardown"]).success();
}

#[test]
fn a_wait_for_all_pods_is_for_those_that_the_procedure_has_started() {
    let web = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: default}\n\
               spec: {template: {spec: {volumes: [{name: a, configMap: {name: prices}}]}}}\n";
    let script = |wait: &str| {
        let repo = with_script(&format!(
            "set -e\nkubectl apply -f web.yaml\n{wait}\nkubectl apply -f root.yaml\n"
        ));
        repo.write("web.yaml", web)
            .write("maker/prices.yaml", config_map("default"));
        repo.check(&[])
    };
    script("kubectl -n other wait --for=condition=Ready pods --all").lacks("blocked");
    script("kubectl wait --for=condition=Ready pods --all").has("blocked object-order up.sh");
}

#[test]
fn a_provisioner_is_a_step_of_its_state_or_in_json_a_blind_spot() {
    let command = "kubectl apply -f ../seed/kite.yaml";
    let code = format!(
        "resource \"terraform_data\" \"seed\" {{\n provisioner \"local-exec\" {{\n command = \"{command}\"\n }}\n}}\n"
    );
    let repo = Repo::new([("start/main.tf", code.as_str()), ("seed/kite.yaml", KITE)]);
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["toys.example/Kite"]
    );
    let json = serde_json::json!({"resource": {"terraform_data": {"seed": {"provisioner": [{"local-exec": {"command": command}}]}}}});
    repo.remove("start/main.tf")
        .write("start/main.tf.json", json.to_string());
    assert_eq!(repo.check(&[]).blind_spots(), ["start"]);
}

#[test]
fn a_well_known_manifest_that_a_state_fetches_brings_its_kinds() {
    let url = "https://raw.githubusercontent.com/prometheus-operator/prometheus-operator/v0.93.0/stripped-down-crds.yaml";
    let repo = Repo::copy_of("examples/platform");
    repo.write(
        "start/main.tf",
        format!("# {url}\ndata \"http\" \"crds\" {{\n url = \"other\"\n}}\n"),
    );
    repo.check(&[]).has("blocked cert-manager");
    repo.replace("start/main.tf", "other", url)
        .check(&[])
        .clean();
    repo.check(&["--root", "root.yaml"]).clean();
}

#[test]
fn the_commands_for_one_cluster_put_nothing_into_another() {
    let repo = Repo::empty();
    for name in ["east", "west"] {
        let root = application("root", "shop", 0) + &application(name, "shop", 0);
        repo.write(format!("{name}/root.yaml"), root);
    }
    repo.write("shop/all.yaml", config_map("default"));
    let install = "helm install argocd argo-cd --repo https://argoproj.github.io/argo-helm -n argocd --create-namespace\n";
    let east = format!("{install}kubectl apply -f east/root.yaml\n");
    repo.write("up.sh", &east);
    for args in [["--env", "west"], ["--root", "west/root.yaml"]] {
        assert_eq!(repo.check(&args).phases(), ["root", "west"]);
    }
    repo.write("up.sh", east + "kubectl apply -f west/root.yaml\n");
    assert_eq!(
        repo.check(&["--env", "west"]).phases(),
        ["root", "up.sh", "west"]
    );
}
