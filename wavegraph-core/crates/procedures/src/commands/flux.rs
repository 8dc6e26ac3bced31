//! `flux`.

use serde_json::{Value, json};
use wavegraph_source::path;

use super::imperative::{fill_secret, skeleton};
use super::{Arguments, Flags};
use crate::reader::Reader;
use crate::shell::{Shell, Status};
use crate::stream::Piece;
use crate::{Action, Apply, Content};

const FLUX: Flags = Flags {
    short: &[
        ('n', "namespace"),
        ('u', "username"),
        ('p', "password"),
        ('s', "silent"),
    ],
    switches: &[
        "allow-insecure-http",
        "create-target-namespace",
        "export",
        "force",
        "insecure",
        "insecure-skip-tls-verify",
        "network-policy",
        "personal",
        "pre",
        "private",
        "prune",
        "read-write-key",
        "reconcile",
        "recurse-submodules",
        "silent",
        "strict",
        "token-auth",
        "verbose",
        "wait",
        "watch-all-namespaces",
    ],
};

/// Where the value of each flag goes in an object's `spec`.
const SOURCE_FIELDS: [(&str, &str); 7] = [
    ("url", "url"),
    ("branch", "ref.branch"),
    ("tag", "ref.tag"),
    ("tag-semver", "ref.semver"),
    ("commit", "ref.commit"),
    ("secret-ref", "secretRef.name"),
    ("interval", "interval"),
];
const KUSTOMIZATION_FIELDS: [(&str, &str); 7] = [
    ("path", "path"),
    ("interval", "interval"),
    ("target-namespace", "targetNamespace"),
    ("service-account", "serviceAccountName"),
    ("decryption-provider", "decryption.provider"),
    ("decryption-secret", "decryption.secretRef.name"),
    ("kubeconfig-secret-ref", "kubeConfig.secretRef.name"),
];
const RELEASE_FIELDS: [(&str, &str); 5] = [
    ("chart", "chart.spec.chart"),
    ("chart-version", "chart.spec.version"),
    ("release-name", "releaseName"),
    ("target-namespace", "targetNamespace"),
    ("interval", "interval"),
];

impl Reader<'_> {
    pub(super) fn flux(&mut self, shell: &Shell, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &FLUX);
        let context = arguments.value("context");
        match arguments.command().as_slice() {
            ["install", ..] if arguments.has("export") => {
                let release = arguments
                    .value("version")
                    .map_or("latest/download".to_owned(), |version| {
                        format!("download/{version}")
                    });
                let url =
                    format!("https://github.com/fluxcd/flux2/releases/{release}/install.yaml");
                self.write(vec![Piece::manifests(Content::Url(url))]);
            }
            ["install", ..] => self.emit(Action::InstallFlux { path: None }, context),
            ["bootstrap", ..] => {
                // The path counts from the top of the repository, wherever the command runs.
                let written = arguments.value("path").unwrap_or_default();
                let written = path::within(crate::paths::TOP, written).unwrap_or(written);
                self.emit(
                    Action::InstallFlux {
                        path: path::join("", written),
                    },
                    context,
                );
            }
            ["create", operands @ ..] => {
                let piece = match object(operands, &arguments) {
                    Some(object) => self.made(&object),
                    None => Piece::Unknown("what it creates is not known".to_owned()),
                };
                match arguments.has("export") {
                    true => self.write(vec![piece]),
                    false => self.apply(vec![piece], &Apply::in_namespace(None), context),
                }
            }
            ["envsubst", ..] => {
                let stream = self.substitute_environment(shell);
                self.write(stream);
            }
            ["get", ..] => return self.finds_nothing(),
            _ => return None,
        }
        Some(Status::Success)
    }
}

fn object(operands: &[&str], arguments: &Arguments) -> Option<Value> {
    let (group, kind, fields, name): (_, _, &[_], _) = match *operands {
        ["source", "git", name, ..] => (
            "source.toolkit.fluxcd.io/v1",
            "GitRepository",
            &SOURCE_FIELDS,
            name,
        ),
        ["source", "oci", name, ..] => (
            "source.toolkit.fluxcd.io/v1",
            "OCIRepository",
            &SOURCE_FIELDS,
            name,
        ),
        ["source", "helm", name, ..] => (
            "source.toolkit.fluxcd.io/v1",
            "HelmRepository",
            &SOURCE_FIELDS,
            name,
        ),
        ["source", "bucket", name, ..] => (
            "source.toolkit.fluxcd.io/v1",
            "Bucket",
            &SOURCE_FIELDS,
            name,
        ),
        ["kustomization" | "ks", name, ..] => (
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            &KUSTOMIZATION_FIELDS,
            name,
        ),
        ["helmrelease" | "hr", name, ..] => (
            "helm.toolkit.fluxcd.io/v2",
            "HelmRelease",
            &RELEASE_FIELDS,
            name,
        ),
        ["secret", _, name, ..] => ("v1", "Secret", &[], name),
        _ => return None,
    };
    let mut object = skeleton(
        group,
        kind,
        name,
        arguments.value("namespace").or(Some("flux-system")),
    );
    fill_spec(&mut object, fields, arguments);
    match kind {
        "Secret" => fill_credentials(&mut object, operands[1], arguments),
        "Kustomization" => {
            object["spec"]["sourceRef"] = source(arguments.value("source")?);
            object["spec"]["prune"] = json!(arguments.has("prune"));
            object["spec"]["wait"] = json!(arguments.has("wait"));
        }
        "HelmRelease" => {
            object["spec"]["chart"]["spec"]["sourceRef"] = source(arguments.value("source")?)
        }
        _ => {}
    }
    if arguments.has("depends-on") {
        let names = arguments
            .values("depends-on")
            .into_iter()
            .flat_map(|list| list.split(','));
        object["spec"]["dependsOn"] = names.map(dependency).collect();
    }
    Some(object)
}

pub(super) fn fill_spec(object: &mut Value, fields: &[(&str, &str)], arguments: &Arguments) {
    for (flag, keys) in fields {
        if let Some(value) = arguments.value(flag) {
            *keys
                .split('.')
                .fold(&mut object["spec"], |parent, key| &mut parent[key]) = json!(value);
        }
    }
}

fn fill_credentials(object: &mut Value, variety: &str, arguments: &Arguments) {
    let (kind, keys): (_, &[_]) = match variety {
        "oci" => ("kubernetes.io/dockerconfigjson", &[".dockerconfigjson"]),
        "git" | "helm" if arguments.has("password") => ("Opaque", &["username", "password"]),
        "git" => ("Opaque", &["identity", "identity.pub", "known_hosts"]),
        _ => ("Opaque", &[crate::holes::UNKNOWN]),
    };
    fill_secret(object, kind, keys);
}

/// `[KIND/]NAME[.NAMESPACE]`.
fn source(written: &str) -> Value {
    let (kind, name) = written
        .split_once('/')
        .unwrap_or(("GitRepository", written));
    match name.rsplit_once('.') {
        Some((name, namespace)) => json!({"kind": kind, "name": name, "namespace": namespace}),
        None => json!({"kind": kind, "name": name}),
    }
}

/// `[NAMESPACE/]NAME`.
fn dependency(written: &str) -> Value {
    match written.split_once('/') {
        Some((namespace, name)) => json!({"name": name, "namespace": namespace}),
        None => json!({"name": written}),
    }
}
