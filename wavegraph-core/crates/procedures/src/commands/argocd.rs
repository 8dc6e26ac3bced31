//! `argocd`.

use serde_json::{Value, json};

use super::flux::fill_spec;
use super::imperative::skeleton;
use super::{Arguments, Flags};
use crate::Apply;
use crate::reader::Reader;
use crate::shell::Status;

const ARGOCD: Flags = Flags {
    short: &[
        ('f', "file"),
        ('N', "app-namespace"),
        ('d', "dest"),
        ('s', "src"),
        ('p', "parameter"),
    ],
    switches: &[
        "allow-empty",
        "auto-prune",
        "core",
        "directory-recurse",
        "grpc-web",
        "insecure",
        "plaintext",
        "port-forward",
        "self-heal",
        "set-finalizer",
        "upsert",
        "validate",
    ],
};

const APPLICATION_FIELDS: [(&str, &str); 9] = [
    ("project", "project"),
    ("repo", "source.repoURL"),
    ("path", "source.path"),
    ("revision", "source.targetRevision"),
    ("helm-chart", "source.chart"),
    ("release-name", "source.helm.releaseName"),
    ("dest-server", "destination.server"),
    ("dest-name", "destination.name"),
    ("dest-namespace", "destination.namespace"),
];

const VERSION: &str = "argoproj.io/v1alpha1";
/// Where Argo CD is installed unless someone chooses otherwise.
const NAMESPACE: &str = "argocd";

impl Reader<'_> {
    pub(super) fn argocd(&mut self, directory: &str, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &ARGOCD);
        let stream = match (arguments.command().as_slice(), arguments.value("file")) {
            (["app" | "proj", "create", ..], Some(file))
            | (["appset", "create", ..], Some(file)) => self.manifests_at(directory, file, false),
            (["appset", "create", file, ..], None) => self.manifests_at(directory, file, false),
            (["app", "create", name @ ..], None) => {
                let name = name.first().copied().or(arguments.value("name"))?;
                vec![self.made(&application(name, &arguments))]
            }
            (["proj", "create", name, ..], None) => vec![self.made(&project(name, &arguments))],
            (["app" | "proj", "get", ..], _) => return self.finds_nothing(),
            _ => return None,
        };
        let namespace = arguments.value("app-namespace").unwrap_or(NAMESPACE);
        self.apply(
            stream,
            &Apply::in_namespace(Some(namespace)),
            arguments.value("kube-context"),
        );
        Some(Status::Success)
    }
}

fn application(name: &str, arguments: &Arguments) -> Value {
    let (namespace, name) = name
        .split_once('/')
        .unwrap_or((arguments.value("app-namespace").unwrap_or(NAMESPACE), name));
    let mut object = skeleton(VERSION, "Application", name, Some(namespace));
    object["spec"]["project"] = json!("default");
    fill_spec(&mut object, &APPLICATION_FIELDS, arguments);
    let spec = &mut object["spec"];
    if matches!(
        arguments.value("sync-policy"),
        Some("auto" | "automated" | "automatic")
    ) {
        spec["syncPolicy"]["automated"] =
            json!({"prune": arguments.has("auto-prune"), "selfHeal": arguments.has("self-heal")});
    }
    if arguments.has("sync-option") {
        spec["syncPolicy"]["syncOptions"] = json!(arguments.values("sync-option"));
    }
    if arguments.has("directory-recurse") {
        spec["source"]["directory"]["recurse"] = json!(true);
    }
    if arguments.has("values") {
        spec["source"]["helm"]["valueFiles"] = json!(arguments.values("values"));
    }
    if arguments.has("helm-set") {
        let pairs = arguments
            .values("helm-set")
            .into_iter()
            .filter_map(|pair| pair.split_once('='));
        spec["source"]["helm"]["parameters"] = pairs
            .map(|(name, value)| json!({"name": name, "value": value}))
            .collect();
    }
    object
}

fn project(name: &str, arguments: &Arguments) -> Value {
    let mut object = skeleton(VERSION, "AppProject", name, Some(NAMESPACE));
    let pairs = arguments
        .values("dest")
        .into_iter()
        .filter_map(|pair| pair.split_once(','));
    let destinations: Value = pairs
        .map(|(server, namespace)| json!({"server": server, "namespace": namespace}))
        .collect();
    object["spec"] = json!({"sourceRepos": arguments.values("src"), "destinations": destinations});
    object
}
