//! Webhooks and admission policies.

use crate::fixtures::*;

const GROUP: &str = "admissionregistration.k8s.io/v1";
const SERVICE: &str = "clientConfig: {service: {namespace: root, name: guard}}";

fn backend(wave: i32) -> String {
    object("v1", "Service", "guard", "spec: {selector: {app: guard}}")
        + &in_wave(workload("Deployment", "guard", ""), wave)
}

fn webhook(kind: &str, resource: &str, more: &str) -> String {
    let rule = format!(
        "{{operations: [CREATE], apiGroups: ['*'], apiVersions: ['*'], resources: [{resource}]}}"
    );
    object(
        GROUP,
        &format!("{kind}WebhookConfiguration"),
        "guard",
        &format!("webhooks:\n  - {{{SERVICE}, rules: [{rule}], {more}}}"),
    )
}

/// The faults with the configuration, the Kite and the backend in these waves.
fn faults([configuration, user, server]: [i32; 3], more: &str) -> Vec<String> {
    let manifests = [
        crd(),
        in_wave(webhook("Validating", "kites", more), configuration),
        in_wave(kite("red"), user),
        backend(server),
    ];
    platform(&[("root", &manifests)]).check(&[]).faults()
}

#[test]
fn a_webhook_counts_only_between_its_configuration_and_its_backend() {
    assert_eq!(faults([0, 1, 2], ""), ["blocked webhook-order root"]);
    assert_eq!(faults([0, 1, 1], ""), ["race webhook-order root"]);
    assert!(faults([0, 2, 1], "").is_empty());
    assert!(faults([1, 0, 2], "").is_empty());
}

#[test]
fn a_webhook_that_fails_open_or_exempts_the_object_is_no_need() {
    let exempting = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [root]}]}";
    for more in [
        "failurePolicy: Ignore",
        "objectSelector: {matchLabels: {checked: 'yes'}}",
        exempting,
    ] {
        assert!(faults([0, 1, 2], more).is_empty(), "{more}");
    }
}

#[test]
fn a_pod_webhook_that_comes_first_refuses_its_own_pods() {
    let faults = |wave| {
        platform(&[(
            "root",
            &[in_wave(webhook("Validating", "pods", ""), wave), backend(0)],
        )])
        .check(&[])
        .faults()
    };
    assert_eq!(faults(-1), ["blocked webhook-order root"]);
    assert_eq!(faults(0), ["race webhook-order root"]);
    assert!(faults(1).is_empty());
}

#[test]
fn a_pod_webhook_that_exempts_its_backend_starts_beside_it() {
    let exempting =
        "objectSelector: {matchExpressions: [{key: app, operator: NotIn, values: [guard]}]}";
    let manifests = [webhook("Validating", "pods", exempting), backend(0)];
    platform(&[("root", &manifests)]).check(&[]).clean();
}

#[test]
fn a_backend_that_is_nowhere_is_a_prerequisite_of_what_comes_after_its_webhook() {
    let prerequisites = |wave, more| {
        let manifests = [
            crd(),
            webhook("Validating", "kites", more),
            in_wave(kite("red"), wave),
        ];
        platform(&[("root", &manifests)])
            .check(&[])
            .clean()
            .prerequisites()
    };
    assert_eq!(prerequisites(1, ""), ["Webhook/root/guard"]);
    assert!(prerequisites(-1, "").is_empty());
    assert!(prerequisites(1, "failurePolicy: Ignore").is_empty());
}

#[test]
fn pods_that_ask_for_injection_and_come_first_go_without() {
    let mesh = webhook(
        "Mutating",
        "pods",
        "objectSelector: {matchLabels: {app: web}}",
    ) + &backend(0);
    let repo = platform(&[
        ("root", &[app("user"), app("mesh"), health_check(SOUND)]),
        ("user", &[workload("Deployment", "web", "")]),
        (
            "mesh",
            &[mesh.replace("namespace: root", "namespace: mesh")],
        ),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["silent webhook-order user"]);
    repo.write(
        "root/all.yaml",
        in_wave(app("user"), 1) + &app("mesh") + &health_check(SOUND),
    );
    repo.check(&[]).clean();
}

#[test]
fn only_a_version_that_is_not_stored_needs_conversion() {
    let converting = crd().replace(
        "versions: [",
        &format!("conversion: {{webhook: {{{SERVICE}}}}}, versions: [{{name: v2}}, "),
    );
    let faults = |version| {
        platform(&[(
            "root",
            &[
                converting.clone(),
                in_wave(kite("red").replace("v1", version), 1),
                backend(2),
            ],
        )])
        .check(&[])
        .faults()
    };
    assert_eq!(faults("v2"), ["blocked webhook-order root"]);
    assert!(faults("v1").is_empty());
}

#[test]
fn a_policy_that_denies_without_its_parameter_needs_it() {
    let rule =
        "{operations: [CREATE], apiGroups: [toys.example], apiVersions: [v1], resources: [kites]}";
    let policy = object(
        GROUP,
        "ValidatingAdmissionPolicy",
        "height",
        &format!(
            "spec: {{paramKind: {{kind: ConfigMap}}, matchConstraints: {{resourceRules: [{rule}]}}}}"
        ),
    );
    let binding = object(
        GROUP,
        "ValidatingAdmissionPolicyBinding",
        "height",
        "spec: {policyName: height, paramRef: {name: limits, namespace: root, parameterNotFoundAction: Deny}}",
    );
    let repo = platform(&[(
        "root",
        &[
            crd(),
            policy,
            binding,
            in_wave(kite("red"), 1),
            in_wave(config_map("limits"), 2),
        ],
    )]);
    repo.check(&[]).has("blocked ConfigMap/root/limits");
    repo.replace("root/all.yaml", "Deny", "Allow")
        .check(&[])
        .clean();
}
