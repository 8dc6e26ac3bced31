//! The fields that kustomize's transformers change by default.
//!
//! Its counterpart is kustomize's `api/internal/konfig/builtinpluginconsts/defaultconfig.go`.

use super::Config;
use super::references::references;
use crate::kustomize::fields::{FieldSpec, KindFilter};

/// Reads `Kind`, `group/Kind` or `group/version/Kind`. `*` is any kind.
pub(super) fn kind_filter(text: &str) -> KindFilter {
    let (api, kind) = text.rsplit_once('/').unwrap_or(("", text));
    let (group, version) = api.split_once('/').unwrap_or((api, ""));
    KindFilter {
        group: group.into(),
        version: version.into(),
        kind: kind.trim_matches('*').into(),
    }
}

/// Each row pairs every one of some kinds with every one of some paths. `+` creates the field.
pub(super) fn specs(rows: &[(&str, &str)]) -> Vec<FieldSpec> {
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
pub(super) fn in_pods(kinds: &str, paths: &str) -> Vec<FieldSpec> {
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

pub(super) fn in_containers(kinds: &str, paths: &str) -> Vec<FieldSpec> {
    let in_both = |path| in_pods(kinds, &format!("containers/{path} initContainers/{path}"));
    paths.split_whitespace().flat_map(in_both).collect()
}

pub(super) fn built_in() -> Config {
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
