use serde_json::json;
use wavegraph_procedures::Values;

use super::*;

fn commands(text: &str) -> Vec<Command> {
    commands_with(&[("up.sh", text), ("infra/main.tf", "")], "up.sh", &[])
}

#[test]
fn no_secret_value_is_kept() {
    let text = r#"kubectl create secret generic a --from-literal=user=hunter2 --from-literal "pin=hunter2 x" --from-file=keys/id
kubectl create secret docker-registry b --docker-password hunter2
GITHUB_TOKEN=hunter2 flux bootstrap github --path c
flux create secret git d --url=https://me:hunter2@x.example -p hunter2
echo 'kind: Secret
metadata: {name: e}
data: {k: hunter2}' | kubectl --token=hunter2 apply -f -
kubectl apply -f - <<EOF
kind: Secret
metadata: {name: f}
stringData: {k: hunter2}
EOF"#;
    let commands = commands(text);
    assert_eq!(commands.len(), 6);
    assert!(
        !format!("{commands:?}").contains("hunter2"),
        "{commands:#?}"
    );
    assert_eq!(
        object(&commands[0])["data"],
        json!({"user": "", "pin": "", "id": ""})
    );
    assert_eq!(commands[5].text, "kubectl apply -f - <<EOF");
    assert_eq!(
        self::commands("helm install a b/c --set db.password=hunter2 --set size=2")[0].text,
        "helm install a b/c --set db.password=… --set size=2"
    );
}

#[test]
fn waits_name_their_kinds() {
    let text = "kubectl -n a wait --for=condition=Available deploy/b deployments.apps/c
        kubectl wait --for=create crd d\nkubectl wait --for=delete ns/e\nkubectl rollout status sts f\nkubectl wait hr --all --for condition=Ready";
    assert_eq!(
        script(text),
        [
            "wait Deployment/b in a",
            "wait Deployment/c in a",
            "await CustomResourceDefinition/d",
            "wait StatefulSet/f",
            "wait hr/*"
        ]
    );
}

#[test]
fn the_context_and_the_project_carry_on() {
    let commands = commands(
        "kubectl config use-context a\noc new-project p\noc create sa s\nkubectl --context b create cm c",
    );
    assert_eq!(
        commands.iter().map(line).collect::<Vec<_>>(),
        ["Namespace/p", "ServiceAccount/s in p", "ConfigMap/c in p"]
    );
    assert_eq!(
        commands
            .iter()
            .map(|command| command.context.as_deref().unwrap())
            .collect::<Vec<_>>(),
        ["a", "a", "b"]
    );
}

#[test]
fn helm_finds_its_charts_and_values() {
    let commands = commands("helm repo add r https://r.example
        helm upgrade -i a r/one --version 1 -n x --create-namespace --atomic --set k=v -f v.yaml
        helm install b oci://o.example/charts/two:2\nhelm install c other/three\nhelm install d ./four\nhelm upgrade e r/one");
    assert_eq!(
        commands.iter().map(line).collect::<Vec<_>>(),
        [
            "helm a https://r.example#one@1 in x",
            "helm b oci://o.example/charts#two@2",
            "helm c #three@",
            "helm d four"
        ]
    );
    let Action::HelmInstall(call) = &commands[0].action else {
        panic!()
    };
    assert!(call.creates_namespace && call.waits && call.has_crds);
    assert!(
        matches!(&call.values[..], [Values::File(file), Values::Set { assignment, is_text: false }] if file == "v.yaml" && assignment == "k=v")
    );
}

#[test]
fn flux_and_argocd_make_objects_of_their_flags() {
    let commands = commands("flux create kustomization a --source=GitRepository/s --path=./p --prune --depends-on b
        argocd app create c --repo https://r.example --path q --dest-namespace n --sync-policy auto");
    assert_eq!(
        object(&commands[0])["spec"],
        json!({"path": "./p", "sourceRef": {"kind": "GitRepository", "name": "s"}, "prune": true, "wait": false, "dependsOn": [{"name": "b"}]})
    );
    let spec = &object(&commands[1])["spec"];
    assert_eq!(
        spec["source"],
        json!({"repoURL": "https://r.example", "path": "q"})
    );
    assert!(spec["syncPolicy"]["automated"].is_object());
}

#[test]
fn states_and_installers() {
    let commands = commands("tofu -chdir=infra apply -target=a\nterraform plan\nterraform apply -destroy\ncd infra\nterragrunt run --all apply
        flux install\nflux bootstrap git --path=./clusters/a\nhelmfile -q -f h.yaml sync");
    assert_eq!(
        commands.iter().map(line).collect::<Vec<_>>(),
        [
            "terraform infra",
            "terraform infra",
            "flux install",
            "flux clusters/a",
            "helmfile infra/h.yaml"
        ]
    );
    assert!(
        matches!(&commands[0].action, Action::Terraform(call) if call.is_partial && !call.is_recursive)
    );
    assert!(
        matches!(&commands[1].action, Action::Terraform(call) if !call.is_partial && call.is_recursive)
    );
}
