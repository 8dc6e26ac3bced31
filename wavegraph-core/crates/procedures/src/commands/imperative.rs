//! The objects of `kubectl create KIND NAME`.

use serde_json::{Map, Value, json};
use wavegraph_source::path;

use super::{Arguments, kinds};
use crate::holes;

pub(super) fn object(operands: &[&str], arguments: &Arguments) -> Option<Value> {
    let (kind, version) = kinds::built_in(operands.first()?)?;
    let has_variety = matches!(kind, "Secret" | "Service");
    let name = operands.get(1 + usize::from(has_variety))?;
    let namespace = arguments
        .value("namespace")
        .filter(|_| kind != "Namespace" && !kind.starts_with("Cluster"));
    let mut object = skeleton(version, kind, name, namespace);
    match (kind, operands[1]) {
        ("Secret", "tls") => fill_secret(&mut object, "kubernetes.io/tls", &["tls.crt", "tls.key"]),
        ("Secret", "docker-registry") => {
            fill_secret(
                &mut object,
                "kubernetes.io/dockerconfigjson",
                &[".dockerconfigjson"],
            );
        }
        ("Secret", _) => {
            object["type"] = json!(arguments.value("type").unwrap_or("Opaque"));
            object["data"] = data(arguments);
        }
        ("ConfigMap", _) => object["data"] = data(arguments),
        ("RoleBinding" | "ClusterRoleBinding", _) => fill_binding(&mut object, arguments),
        _ => {}
    }
    Some(object)
}

pub(super) fn skeleton(version: &str, kind: &str, name: &str, namespace: Option<&str>) -> Value {
    let mut object = json!({"apiVersion": version, "kind": kind, "metadata": {"name": name}});
    if let Some(namespace) = namespace {
        object["metadata"]["namespace"] = json!(namespace);
    }
    object
}

pub(super) fn fill_secret(object: &mut Value, kind: &str, keys: &[&str]) {
    object["type"] = json!(kind);
    object["data"] = keys.iter().map(|key| (*key, "")).collect();
}

/// Keys that cannot be known, such as those of an env file, are one hole.
fn data(arguments: &Arguments) -> Value {
    let mut data = Map::new();
    for (flag, value) in arguments.flags() {
        let (key, value) = match (flag, value.split_once('=')) {
            ("from-literal", Some(pair)) => pair,
            ("from-file", Some((key, _))) => (key, holes::UNKNOWN),
            ("from-file", None) if !value.ends_with('/') => {
                (path::file_name(value), holes::UNKNOWN)
            }
            ("from-literal" | "from-file" | "from-env-file", _) => (holes::UNKNOWN, holes::UNKNOWN),
            _ => continue,
        };
        data.insert(key.to_owned(), json!(value));
    }
    Value::Object(data)
}

fn fill_binding(object: &mut Value, arguments: &Arguments) {
    let (kind, name) = match arguments.value("role") {
        Some(role) => ("Role", Some(role)),
        None => ("ClusterRole", arguments.value("clusterrole")),
    };
    object["roleRef"] =
        json!({"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name});
    let accounts = arguments
        .values("serviceaccount")
        .into_iter()
        .filter_map(|account| account.split_once(':'));
    let subject =
        |(namespace, name)| json!({"kind": "ServiceAccount", "name": name, "namespace": namespace});
    object["subjects"] = accounts.map(subject).collect();
}
