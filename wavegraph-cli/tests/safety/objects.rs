//! The objects that random platforms are made of, and a cluster that they come up in.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use wavegraph_testkit::Repo;

/// How many phases a platform has below its root. Phase `n` may define `Kind{n}` and hold `secret-{n}`.
pub const PHASES: usize = 5;

/// Whether anyone supplies secrets, resumes what is suspended and syncs what is manual.
#[derive(Clone, Copy, PartialEq)]
pub enum People {
    Help,
    Absent,
}

/// What a pod reads.
#[derive(Clone, Copy, Debug)]
pub enum Reads {
    Nothing,
    SecretOf(usize),
    SecretOfAPerson,
}

pub fn reads() -> impl Strategy<Value = Reads> {
    prop_oneof![4 => Just(Reads::Nothing), 2 => (0..PHASES).prop_map(Reads::SecretOf), 1 => Just(Reads::SecretOfAPerson)]
}

pub fn some_phases() -> impl Strategy<Value = Vec<usize>> {
    prop::sample::subsequence((0..PHASES).collect::<Vec<_>>(), 0..2)
}

pub fn object(api: &str, kind: &str, name: &str, namespace: &str, spec: Value) -> Value {
    json!({"apiVersion": api, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec})
}

pub fn crd(number: usize) -> Value {
    let spec = json!({
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": format!("Kind{number}"), "plural": format!("kind{number}s")},
        "versions": [{"name": "v1", "served": true, "storage": true}],
    });
    let metadata = json!({"name": format!("kind{number}s.example.com")});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec})
}

pub fn resource(number: usize, name: &str, size: &str) -> Value {
    object(
        "example.com/v1",
        &format!("Kind{number}"),
        name,
        "default",
        json!({"size": size}),
    )
}

pub fn secret(number: usize) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": format!("secret-{number}"), "namespace": "default"}})
}

pub fn deployment(name: &str, reads: Reads) -> Value {
    let mut container = json!({"name": "main", "image": "registry.example/main"});
    match reads {
        Reads::Nothing => {}
        Reads::SecretOf(number) => {
            container["envFrom"] = json!([{"secretRef": {"name": format!("secret-{number}")}}])
        }
        Reads::SecretOfAPerson => {
            container["envFrom"] = json!([{"secretRef": {"name": format!("by-hand-{name}")}}])
        }
    }
    object(
        "apps/v1",
        "Deployment",
        name,
        "default",
        json!({"template": {"spec": {"containers": [container]}}}),
    )
}

pub fn to_yaml(objects: &[Value]) -> String {
    objects
        .iter()
        .map(|object| format!("---\n{}", serde_yaml::to_string(object).unwrap()))
        .collect()
}

pub fn parse(text: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(text)
        .map(|document| Value::deserialize(document).unwrap());
    documents.filter(|document| !document.is_null()).collect()
}

/// The text of the manifests that lie directly in a directory, as one stream.
pub fn text_in(repo: &Repo, directory: &str) -> String {
    let directory = repo.path().join(directory);
    let files = std::fs::read_dir(directory)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let manifests = files.filter(|file| file.is_file() && !file.ends_with("kustomization.yaml"));
    manifests
        .map(|file| format!("---\n{}\n", std::fs::read_to_string(file).unwrap()))
        .collect()
}

pub fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

pub fn title(object: &Value) -> String {
    format!("{}/{}", object["kind"].as_str().unwrap(), name(object))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// The objects that the API server has.
    pub objects: BTreeSet<String>,
    /// The Deployments whose pods run.
    pub running: BTreeSet<String>,
    /// The phases in which everything exists and runs.
    pub complete: BTreeSet<String>,
}

impl Cluster {
    /// Whether the API server knows the object's kind.
    pub fn accepts(&self, object: &Value) -> bool {
        let kind = object["kind"].as_str().unwrap().to_lowercase();
        object["apiVersion"] != "example.com/v1"
            || self
                .objects
                .contains(&format!("CustomResourceDefinition/{kind}s.example.com"))
    }

    /// Applies an object, and says whether it does its job.
    pub fn apply(&mut self, object: &Value, people: People) -> bool {
        self.objects.insert(title(object));
        if object["kind"] != "Deployment" {
            return true;
        }
        let secret = object["spec"]["template"]["spec"]["containers"][0]["envFrom"][0]["secretRef"]
            ["name"]
            .as_str();
        let runs = secret.is_none_or(|secret| {
            self.objects.contains(&format!("Secret/{secret}"))
                || (secret.starts_with("by-hand") && people == People::Help)
        });
        self.running.extend(runs.then(|| title(object)));
        runs
    }

    /// Applies every object, and says whether all do their job.
    pub fn apply_all(&mut self, objects: &[Value], people: People) -> bool {
        let unready = objects.iter().filter(|object| !self.apply(object, people));
        unready.count() == 0
    }
}
