//! The names that kubectl takes for the kinds that are built in.

/// Each kind, with its API version and its short name.
const KINDS: [(&str, &str, &str); 27] = [
    ("APIService", "apiregistration.k8s.io/v1", ""),
    ("ClusterRole", "rbac.authorization.k8s.io/v1", ""),
    ("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", ""),
    ("ConfigMap", "v1", "cm"),
    ("CronJob", "batch/v1", "cj"),
    ("CustomResourceDefinition", "apiextensions.k8s.io/v1", "crd"),
    ("DaemonSet", "apps/v1", "ds"),
    ("Deployment", "apps/v1", "deploy"),
    ("Endpoints", "v1", "ep"),
    ("Ingress", "networking.k8s.io/v1", "ing"),
    ("Job", "batch/v1", ""),
    (
        "MutatingWebhookConfiguration",
        "admissionregistration.k8s.io/v1",
        "",
    ),
    ("Namespace", "v1", "ns"),
    ("Node", "v1", "no"),
    ("PersistentVolume", "v1", "pv"),
    ("PersistentVolumeClaim", "v1", "pvc"),
    ("Pod", "v1", "po"),
    ("PriorityClass", "scheduling.k8s.io/v1", "pc"),
    ("ResourceQuota", "v1", "quota"),
    ("Role", "rbac.authorization.k8s.io/v1", ""),
    ("RoleBinding", "rbac.authorization.k8s.io/v1", ""),
    ("Secret", "v1", ""),
    ("Service", "v1", "svc"),
    ("ServiceAccount", "v1", "sa"),
    ("StatefulSet", "apps/v1", "sts"),
    ("StorageClass", "storage.k8s.io/v1", "sc"),
    (
        "ValidatingWebhookConfiguration",
        "admissionregistration.k8s.io/v1",
        "",
    ),
];

/// The kind and the API version that `typed` names, such as `deploy` or `deployments.apps`.
pub(super) fn built_in(typed: &str) -> Option<(&'static str, &'static str)> {
    let typed = typed.to_lowercase();
    let (name, group) = typed.split_once('.').unwrap_or((&typed, ""));
    let spellings = [Some(name), name.strip_suffix('s'), name.strip_suffix("es")];
    let is_named = |(kind, version, short): &&(&str, &str, &str)| {
        let is_spelt =
            |name: &str| !name.is_empty() && (name == *short || name.eq_ignore_ascii_case(kind));
        version.starts_with(group.trim_start_matches("v1."))
            && spellings.into_iter().flatten().any(is_spelt)
    };
    KINDS
        .iter()
        .find(is_named)
        .map(|(kind, version, _)| (*kind, *version))
}

/// The kind as a manifest has it if it is built in, and else as it was typed.
pub(crate) fn kind_of(typed: &str) -> &str {
    built_in(typed).map_or(typed, |(kind, _)| kind)
}
