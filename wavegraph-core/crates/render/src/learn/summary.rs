//! Reducing a rendered object to what bears on order.

use serde_json::{Value as Json, json};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, pod_template};

use super::chart::{NAMESPACE, RELEASE};
use crate::catalog::format::ObjectSummary;
use crate::catalog::{Catalog, image_name, is_too_large_for_client_side_apply, plural_of};

/// Kubernetes' own kinds that other phases need, that need other phases, or that take time.
const TELLING_KINDS: [&str; 20] = [
    "APIService",
    "ClusterRole",
    "CronJob",
    "CustomResourceDefinition",
    "DaemonSet",
    "Deployment",
    "DeviceClass",
    "Ingress",
    "IngressClass",
    "Job",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PersistentVolumeClaim",
    "PriorityClass",
    "RuntimeClass",
    "Secret",
    "Service",
    "ServiceAccount",
    "StatefulSet",
    "StorageClass",
];

/// Kinds whose templates are not worth probing.
pub(super) const IDLE_KINDS: [&str; 8] = [
    "ClusterRoleBinding",
    "ConfigMap",
    "HorizontalPodAutoscaler",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "PodSecurityPolicy",
    "Role",
    "RoleBinding",
];

const ORDERING_ANNOTATIONS: [&str; 5] = [
    "argocd.argoproj.io/hook",
    "argocd.argoproj.io/sync-options",
    "argocd.argoproj.io/sync-wave",
    "helm.sh/hook-weight",
    "storageclass.kubernetes.io/is-default-class",
];

/// `None` for an object that does not bear on a first install's order.
pub(super) fn of(object: &Object, catalog: &Catalog) -> Option<ObjectSummary> {
    let kind = object.kind();
    let is_telling = TELLING_KINDS.contains(&kind) || kind == "ValidatingWebhookConfiguration";
    if object.name().is_empty() || !is_telling && catalog.is_built_in(object.group(), kind) {
        return None;
    }
    let mut summary = if object.is_crd() {
        crd(object)?
    } else {
        header(object, catalog)?
    };
    if let Some(hooks) = object.annotation("helm.sh/hook").non_empty() {
        let at_install: Vec<_> = hooks
            .split(',')
            .map(str::trim)
            .filter(|hook| hook.ends_with("-install"))
            .collect();
        if at_install.is_empty() || matches!(kind, "ClusterRole" | "ServiceAccount") {
            return None;
        }
        summary.insert("hook".into(), at_install.join(",").into());
    }
    insert(
        &mut summary,
        "annotations",
        pick(
            object.metadata().field("annotations"),
            &ORDERING_ANNOTATIONS,
        ),
    );
    if is_too_large_for_client_side_apply(object) {
        summary.insert("large".into(), true.into());
    }
    let spec = |keys: &[&str]| pick(object.spec(), keys);
    match (object.group(), kind) {
        ("", "Service") => {
            let mut kept = spec(&["type", "loadBalancerClass"]);
            insert(
                &mut kept,
                "selector",
                stable_labels(object.spec().field("selector")),
            );
            insert(&mut summary, "spec", kept);
        }
        ("", "PersistentVolumeClaim") => insert(&mut summary, "spec", spec(&["storageClassName"])),
        ("", "Namespace") => insert(
            &mut summary,
            "labels",
            stable_labels(object.metadata().field("labels")),
        ),
        ("networking.k8s.io", "Ingress") => {
            insert(&mut summary, "spec", spec(&["ingressClassName"]))
        }
        ("apiregistration.k8s.io", _) => {
            insert(&mut summary, "spec", spec(&["group", "version", "service"]))
        }
        ("cert-manager.io", "Certificate") => insert(&mut summary, "spec", spec(&["secretName"])),
        ("storage.k8s.io", _) => {
            summary.extend(pick(&object.node, &["provisioner", "volumeBindingMode"]))
        }
        ("admissionregistration.k8s.io", _) => {
            let webhooks = webhooks(object.node.field("webhooks").items());
            summary.insert(
                "webhooks".into(),
                Some(webhooks).filter(|kept| !kept.is_empty())?.into(),
            );
        }
        ("apps", _) => {
            let pod = pod_template(object)?;
            insert(
                &mut summary,
                "labels",
                stable_labels(pod.at("metadata.labels")),
            );
            let image = pod
                .at("spec.containers")
                .items()
                .first()?
                .field("image")
                .str();
            summary.insert("image".into(), image_name(image).into());
        }
        _ => {}
    }
    Some(summary)
}

fn header(object: &Object, catalog: &Catalog) -> Option<ObjectSummary> {
    let mut summary = ObjectSummary::new();
    let api_version = object.node.field("apiVersion").non_empty()?;
    summary.insert(
        "kind".into(),
        format!("{api_version}/{}", object.kind()).into(),
    );
    summary.insert("name".into(), without_hash(object.name()).into());
    let is_namespaced = catalog.is_namespaced(object.group(), object.kind()) != Some(false);
    if let Some(namespace) = object
        .namespace()
        .filter(|namespace| is_namespaced && *namespace != NAMESPACE)
    {
        summary.insert("namespace".into(), namespace.into());
    }
    Some(summary)
}

/// A name that ends in a hash of the values would make a new object of every setting.
fn without_hash(name: &str) -> &str {
    let is_hash = |end: &str| end.len() >= 8 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.rsplit_once('-')
        .filter(|(_, end)| is_hash(end))
        .map_or(name, |(start, _)| start)
}

fn crd(object: &Object) -> Option<ObjectSummary> {
    let spec = object.spec();
    let kind = spec.at("names.kind").non_empty()?;
    let plural = spec.at("names.plural").str();
    let with = |flag: &'static str| {
        let versions = spec
            .field("versions")
            .items()
            .iter()
            .filter(move |version| version.field(flag).is_true());
        versions.map(|version| version.field("name").str())
    };
    let mut summary = ObjectSummary::new();
    summary.insert(
        "crd".into(),
        format!("{}/{kind}", spec.field("group").str()).into(),
    );
    summary.insert(
        "served".into(),
        with("served")
            .chain(
                spec.field("version")
                    .non_empty()
                    .filter(|_| with("served").next().is_none()),
            )
            .collect(),
    );
    if spec.field("scope").str() == "Cluster" {
        summary.insert("scope".into(), "Cluster".into());
    }
    if plural != plural_of(kind) {
        summary.insert("plural".into(), plural.into());
    }
    let service = pick(
        spec.at("conversion.webhook.clientConfig.service"),
        &["name", "namespace"],
    );
    if !service.is_empty() && with("served").count() > 1 {
        summary.insert("storage".into(), with("storage").next()?.into());
        summary.insert("conversion".into(), service.into());
    }
    Some(summary)
}

/// Webhooks that differ only in their rules become one. One that fails open holds nothing up.
fn webhooks(listed: &[Node]) -> Vec<ObjectSummary> {
    let mut joined: Vec<(ObjectSummary, Vec<ObjectSummary>)> = Vec::new();
    for settings in listed
        .iter()
        .filter(|settings| settings.field("failurePolicy").str() != "Ignore")
    {
        let mut head = pick(
            settings,
            &[
                "failurePolicy",
                "namespaceSelector",
                "objectSelector",
                "matchConditions",
            ],
        );
        let mut keys = vec!["operations", "apiGroups", "scope"];
        if settings.field("matchPolicy").str() == "Exact" {
            head.insert("matchPolicy".into(), "Exact".into());
            keys.push("apiVersions");
        }
        let service = pick(settings.at("clientConfig.service"), &["name", "namespace"]);
        head.insert("clientConfig".into(), json!({"service": service}));
        let place = joined
            .iter()
            .position(|(known, _)| *known == head)
            .unwrap_or_else(|| {
                joined.push((head, Vec::new()));
                joined.len() - 1
            });
        for rule in settings.field("rules").items() {
            add_rule(
                &mut joined[place].1,
                pick(rule, &keys),
                rule.field("resources"),
            );
        }
    }
    let finish = |(mut head, rules): (ObjectSummary, Vec<ObjectSummary>)| {
        head.insert("rules".into(), rules.into());
        head
    };
    joined.into_iter().map(finish).collect()
}

/// Rules that differ only in their resources become one too.
fn add_rule(rules: &mut Vec<ObjectSummary>, mut rule: ObjectSummary, resources: &Node) {
    let is_alike = |known: &&mut ObjectSummary| {
        known.len() == rule.len() + 1
            && rule
                .iter()
                .all(|(key, value)| known.get(key) == Some(value))
    };
    match rules
        .iter_mut()
        .find(is_alike)
        .and_then(|known| known.get_mut("resources")?.as_array_mut())
    {
        Some(known) => known.extend(resources.strings().map(Json::from)),
        None => {
            rule.insert("resources".into(), resources.strings().collect());
            rules.push(rule);
        }
    }
}

/// Labels but those that change with every version.
fn stable_labels(labels: &Node) -> ObjectSummary {
    let is_stable = |key: &&str| {
        !["chart", "version", "managed-by", "heritage"]
            .iter()
            .any(|end| key.ends_with(end))
    };
    pick(
        labels,
        &labels
            .entries()
            .iter()
            .map(|entry| entry.key.as_str())
            .filter(is_stable)
            .collect::<Vec<_>>(),
    )
}

fn pick(node: &Node, keys: &[&str]) -> ObjectSummary {
    let is_empty = |value: &Node| {
        value.text().is_none() && value.items().is_empty() && value.entries().is_empty()
    };
    let present = keys.iter().filter(|key| !is_empty(node.field(key)));
    present
        .map(|key| ((*key).to_owned(), json!(node.field(key))))
        .collect()
}

fn insert(summary: &mut ObjectSummary, key: &str, mapping: ObjectSummary) {
    if !mapping.is_empty() {
        summary.insert(key.into(), mapping.into());
    }
}

/// What tells a summary from the others of its template.
pub(super) fn identity(summary: &ObjectSummary) -> ObjectSummary {
    let keys = ["crd", "kind", "name", "namespace"];
    summary
        .iter()
        .filter(|(key, _)| keys.contains(&key.as_str()))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

/// The last part of a summary's `kind`.
pub(super) fn kind(summary: &ObjectSummary) -> &str {
    summary
        .get("kind")
        .and_then(Json::as_str)
        .and_then(|kind| kind.rsplit('/').next())
        .unwrap_or_default()
}

/// Turns the probe's release and namespace back into placeholders.
pub(super) fn generalize(value: &mut Json, chart: &str) {
    match value {
        Json::String(text) => {
            let full_name = format!("{RELEASE}-{chart}");
            *text = text
                .replace(&full_name, "${@fullname}")
                .replace(RELEASE, "${@release}")
                .replace(NAMESPACE, "${@namespace}");
        }
        Json::Array(items) => items.iter_mut().for_each(|item| generalize(item, chart)),
        Json::Object(pairs) => pairs.values_mut().for_each(|item| generalize(item, chart)),
        _ => {}
    }
}
