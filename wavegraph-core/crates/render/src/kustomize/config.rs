//! Which fields each transformer changes: kustomize's own tables, and what `configurations` adds.

use std::sync::{Arc, LazyLock};

use wavegraph_source::Node;

use super::fields::{FieldSpec, KindFilter, extend_specs};

/// A field that holds the name of another object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    pub(super) target: KindFilter,
    pub(super) field: FieldSpec,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Config {
    pub(super) name_prefix: Vec<FieldSpec>,
    pub(super) name_suffix: Vec<FieldSpec>,
    pub(super) namespace: Vec<FieldSpec>,
    pub(super) labels: Vec<FieldSpec>,
    pub(super) common_labels: Vec<FieldSpec>,
    pub(super) template_labels: Vec<FieldSpec>,
    pub(super) annotations: Vec<FieldSpec>,
    pub(super) images: Vec<FieldSpec>,
    pub(super) replicas: Vec<FieldSpec>,
    pub(super) variables: Vec<FieldSpec>,
    pub(super) references: Vec<Reference>,
}

impl Config {
    /// The built-in tables with these `configurations` files' entries.
    pub(super) fn with(files: &[Node]) -> Arc<Config> {
        static BUILT_IN: LazyLock<Arc<Config>> = LazyLock::new(|| Arc::new(built_in()));
        let mut config = BUILT_IN.clone();
        files
            .iter()
            .for_each(|file| Arc::make_mut(&mut config).add(file));
        config
    }

    fn add(&mut self, file: &Node) {
        for (key, specs) in [
            ("namePrefix", &mut self.name_prefix),
            ("nameSuffix", &mut self.name_suffix),
            ("namespace", &mut self.namespace),
            ("labels", &mut self.labels),
            ("commonLabels", &mut self.common_labels),
            ("templateLabels", &mut self.template_labels),
            ("commonAnnotations", &mut self.annotations),
            ("images", &mut self.images),
            ("replicas", &mut self.replicas),
            ("varReference", &mut self.variables),
        ] {
            extend_specs(specs, &FieldSpec::read_all(file.field(key)));
        }
        for target in file.field("nameReference").items() {
            for field in FieldSpec::read_all(target.field("fieldSpecs")) {
                let reference = Reference {
                    target: KindFilter::read(target),
                    field,
                };
                if !self.references.contains(&reference) {
                    self.references.push(reference);
                }
            }
        }
    }
}

/// Reads `Kind`, `group/Kind` or `group/version/Kind`. `*` is any kind.
fn kind_filter(text: &str) -> KindFilter {
    let (api, kind) = text.rsplit_once('/').unwrap_or(("", text));
    let (group, version) = api.split_once('/').unwrap_or((api, ""));
    KindFilter {
        group: group.into(),
        version: version.into(),
        kind: kind.trim_matches('*').into(),
    }
}

/// Each row pairs every one of some kinds with every one of some paths. `+` creates the field.
fn specs(rows: &[(&str, &str)]) -> Vec<FieldSpec> {
    let mut specs = Vec::new();
    for (kinds, paths) in rows {
        for kind in kinds.split_whitespace() {
            let spec = |path: &str| {
                FieldSpec::new(
                    kind_filter(kind),
                    path.trim_start_matches('+'),
                    path.starts_with('+'),
                )
            };
            specs.extend(paths.split_whitespace().map(spec));
        }
    }
    specs
}

/// `paths`, from the pod spec of each of `kinds`.
fn in_pods(kinds: &str, paths: &str) -> Vec<FieldSpec> {
    let mut specs = Vec::new();
    for kind in kinds.split_whitespace().map(kind_filter) {
        let pod = match kind.kind.as_str() {
            "Pod" => "spec",
            "PodTemplate" => "template/spec",
            "CronJob" => "spec/jobTemplate/spec/template/spec",
            _ => "spec/template/spec",
        };
        let spec = |path| FieldSpec::new(kind.clone(), &format!("{pod}/{path}"), false);
        specs.extend(paths.split_whitespace().map(spec));
    }
    specs
}

fn in_containers(kinds: &str, paths: &str) -> Vec<FieldSpec> {
    let in_both = |path| in_pods(kinds, &format!("containers/{path} initContainers/{path}"));
    paths.split_whitespace().flat_map(in_both).collect()
}

fn built_in() -> Config {
    let name = specs(&[("*", "metadata/name")]);
    let template_labels = specs(&[
        ("*", "+metadata/labels"),
        (
            "/v1/ReplicationController Deployment ReplicaSet DaemonSet",
            "+spec/template/metadata/labels",
        ),
        (
            "apps/StatefulSet batch/Job",
            "+spec/template/metadata/labels",
        ),
        (
            "apps/StatefulSet",
            "+spec/volumeClaimTemplates[]/metadata/labels",
        ),
        (
            "batch/CronJob",
            "+spec/jobTemplate/metadata/labels +spec/jobTemplate/spec/template/metadata/labels",
        ),
    ]);
    Config {
        name_prefix: name.clone(),
        name_suffix: name,
        namespace: specs(&[
            ("Namespace", "+metadata/name"),
            (
                "apiregistration.k8s.io/APIService",
                "+spec/service/namespace",
            ),
            (
                "apiextensions.k8s.io/CustomResourceDefinition",
                "spec/conversion/webhook/clientConfig/service/namespace",
            ),
        ]),
        labels: Vec::new(),
        common_labels: [selectors(), template_labels.clone()].concat(),
        template_labels,
        annotations: specs(&[
            ("*", "+metadata/annotations"),
            (
                "/v1/ReplicationController Deployment ReplicaSet",
                "+spec/template/metadata/annotations",
            ),
            (
                "DaemonSet StatefulSet batch/Job",
                "+spec/template/metadata/annotations",
            ),
            ("batch/CronJob", "+spec/jobTemplate/metadata/annotations"),
            (
                "batch/CronJob",
                "+spec/jobTemplate/spec/template/metadata/annotations",
            ),
        ]),
        images: specs(&[
            (
                "*",
                "spec/containers[]/image spec/initContainers[]/image spec/volumes[]/image/reference",
            ),
            (
                "*",
                "spec/template/spec/containers[]/image spec/template/spec/initContainers[]/image",
            ),
            ("*", "spec/template/spec/volumes[]/image/reference"),
        ]),
        replicas: specs(&[(
            "Deployment ReplicationController ReplicaSet StatefulSet",
            "+spec/replicas",
        )]),
        variables: variables(),
        references: references(),
    }
}

fn selectors() -> Vec<FieldSpec> {
    let mut selectors = specs(&[
        ("/v1/Service /v1/ReplicationController", "+spec/selector"),
        (
            "Deployment ReplicaSet DaemonSet apps/StatefulSet",
            "+spec/selector/matchLabels",
        ),
        (
            "batch/Job policy/PodDisruptionBudget",
            "spec/selector/matchLabels",
        ),
        (
            "batch/CronJob",
            "spec/jobTemplate/spec/selector/matchLabels",
        ),
        (
            "networking.k8s.io/NetworkPolicy",
            "spec/podSelector/matchLabels",
        ),
        (
            "networking.k8s.io/NetworkPolicy",
            "spec/ingress/from/podSelector/matchLabels",
        ),
        (
            "networking.k8s.io/NetworkPolicy",
            "spec/egress/to/podSelector/matchLabels",
        ),
    ]);
    let mut terms = vec!["topologySpreadConstraints".to_owned()];
    for affinity in ["podAffinity", "podAntiAffinity"] {
        terms.push(format!(
            "affinity/{affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm"
        ));
        terms.push(format!(
            "affinity/{affinity}/requiredDuringSchedulingIgnoredDuringExecution"
        ));
    }
    for term in terms {
        selectors.extend(in_pods(
            "apps/Deployment apps/StatefulSet",
            &format!("{term}/labelSelector/matchLabels"),
        ));
    }
    selectors
}

fn variables() -> Vec<FieldSpec> {
    const WORKLOADS: &str = "Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob";
    let others = specs(&[
        ("*", "metadata/labels metadata/annotations"),
        ("Deployment", "spec/template/metadata/annotations"),
        (
            "Ingress",
            "spec/rules/host spec/tls/hosts spec/tls/secretName",
        ),
        ("Service", "spec/ports/port spec/ports/targetPort"),
        ("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"),
        ("PersistentVolume", "spec/nfs/server"),
    ]);
    [
        in_containers(WORKLOADS, "args command env/value volumeMounts/mountPath"),
        in_pods(
            "Pod Deployment ReplicaSet DaemonSet Job",
            "volumes/nfs/server",
        ),
        others,
    ]
    .concat()
}

/// References outside pod specs: the target's kind, the kinds that refer to it, and their fields.
const PLAIN_REFERENCES: &[(&str, &str, &str)] = &[
    (
        "Deployment ReplicationController ReplicaSet StatefulSet",
        "HorizontalPodAutoscaler",
        "spec/scaleTargetRef/name",
    ),
    (
        "/v1/ConfigMap /v1/Secret",
        "Role ClusterRole",
        "rules/resourceNames",
    ),
    ("/v1/ConfigMap", "Node", "spec/configSource/configMap"),
    (
        "/v1/ConfigMap",
        "Ingress",
        r"metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap",
    ),
    (
        "/v1/Secret",
        "Ingress",
        r"spec/tls/secretName metadata/annotations/ingress.kubernetes.io\/auth-secret",
    ),
    (
        "/v1/Secret",
        "Ingress",
        r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret",
    ),
    (
        "/v1/Secret",
        "Ingress",
        r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret",
    ),
    ("/v1/Secret", "ServiceAccount", "imagePullSecrets/name"),
    (
        "/v1/Secret",
        "StorageClass",
        "parameters/secretName parameters/adminSecretName",
    ),
    (
        "/v1/Secret",
        "StorageClass",
        "parameters/userSecretName parameters/secretRef",
    ),
    (
        "/v1/Secret",
        "serving.knative.dev/v1/Service",
        "spec/template/spec/containers/env/valueFrom/secretKeyRef/name",
    ),
    (
        "/v1/Secret",
        "PersistentVolume",
        "spec/azureFile/secretName",
    ),
    ("/v1/Service", "apps/StatefulSet", "spec/serviceName"),
    (
        "/v1/Service",
        "Ingress",
        "spec/rules/http/paths/backend/serviceName spec/backend/serviceName",
    ),
    (
        "/v1/Service",
        "Ingress",
        "spec/rules/http/paths/backend/service/name spec/defaultBackend/service/name",
    ),
    (
        "/v1/Service",
        "apiregistration.k8s.io/APIService",
        "spec/service/name",
    ),
    (
        "/v1/Service",
        "ValidatingWebhookConfiguration MutatingWebhookConfiguration",
        "webhooks/clientConfig/service",
    ),
    (
        "rbac.authorization.k8s.io/Role",
        "RoleBinding",
        "roleRef/name",
    ),
    (
        "rbac.authorization.k8s.io/ClusterRole",
        "RoleBinding ClusterRoleBinding",
        "roleRef/name",
    ),
    (
        "/v1/ServiceAccount",
        "rbac.authorization.k8s.io/RoleBinding",
        "subjects",
    ),
    (
        "/v1/ServiceAccount",
        "rbac.authorization.k8s.io/ClusterRoleBinding",
        "subjects",
    ),
    (
        "/v1/PersistentVolume",
        "PersistentVolumeClaim",
        "spec/volumeName",
    ),
    ("/v1/PersistentVolume", "ClusterRole", "rules/resourceNames"),
    (
        "storage.k8s.io/v1/StorageClass",
        "PersistentVolume PersistentVolumeClaim",
        "spec/storageClassName",
    ),
    (
        "storage.k8s.io/v1/StorageClass",
        "StatefulSet",
        "spec/volumeClaimTemplates/spec/storageClassName",
    ),
    (
        "ValidatingAdmissionPolicy",
        "ValidatingAdmissionPolicyBinding",
        "spec/policyName",
    ),
];

fn references() -> Vec<Reference> {
    const READERS: &str =
        "/v1/Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob";
    const RUNNERS: &str = "Pod Deployment ReplicationController DaemonSet StatefulSet Job CronJob";
    let in_workloads = [
        (
            "/v1/ConfigMap",
            in_containers(
                READERS,
                "env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name",
            ),
        ),
        (
            "/v1/ConfigMap",
            in_pods(
                READERS,
                "volumes/configMap/name volumes/projected/sources/configMap/name",
            ),
        ),
        (
            "/v1/Secret",
            in_containers(
                READERS,
                "env/valueFrom/secretKeyRef/name envFrom/secretRef/name",
            ),
        ),
        (
            "/v1/Secret",
            in_pods(
                READERS,
                "volumes/secret/secretName volumes/projected/sources/secret/name",
            ),
        ),
        ("/v1/Secret", in_pods(READERS, "imagePullSecrets/name")),
        ("/v1/ServiceAccount", in_pods(RUNNERS, "serviceAccountName")),
        (
            "/v1/PersistentVolumeClaim",
            in_pods(RUNNERS, "volumes/persistentVolumeClaim/claimName"),
        ),
        (
            "scheduling.k8s.io/v1/PriorityClass",
            in_pods(RUNNERS, "priorityClassName"),
        ),
    ];
    let elsewhere = PLAIN_REFERENCES
        .iter()
        .map(|&(targets, kinds, paths)| (targets, specs(&[(kinds, paths)])));
    let mut references = Vec::new();
    for (targets, fields) in in_workloads.into_iter().chain(elsewhere) {
        for target in targets.split_whitespace().map(kind_filter) {
            references.extend(fields.iter().map(|field| Reference {
                target: target.clone(),
                field: field.clone(),
            }));
        }
    }
    references
}
