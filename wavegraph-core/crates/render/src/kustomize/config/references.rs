//! The fields that kustomize knows to hold another object's name.
//!
//! Its counterpart is kustomize's `api/internal/konfig/builtinpluginconsts/namereference.go`.

use super::Reference;
use super::tables::{in_containers, in_pods, kind_filter, specs};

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

pub(super) fn references() -> Vec<Reference> {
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
