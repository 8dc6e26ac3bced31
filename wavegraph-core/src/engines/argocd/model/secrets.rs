//! The Secrets that register clusters and repositories with Argo CD.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use wavegraph_graph::holds_variable;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::CommandParameters;

/// `LabelKeySecretType` in `common/common.go`.
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
const CLUSTER: &str = "cluster";
const REPOSITORY: &str = "repository";
const PROJECT: &str = "project";

/// It follows `SecretToCluster` in `util/db/cluster.go`. A key that is not there reads as empty.
#[derive(Clone, Copy)]
pub(crate) struct ClusterSecret<'a> {
    secret: &'a Object,
}

impl<'a> ClusterSecret<'a> {
    pub(crate) fn of(object: &'a Object) -> Option<Self> {
        (secret_type(object)? == CLUSTER).then_some(Self { secret: object })
    }

    /// Gives `metadata` the label that every such Secret has, and that generators may select by.
    pub(crate) fn add_label(metadata: &mut Node) {
        metadata
            .slot("labels")
            .set(SECRET_TYPE, Node::string(CLUSTER, Span::NONE));
    }

    pub(crate) fn name(self) -> String {
        clear_text(self.secret, "name").unwrap_or_default()
    }

    /// The URL of the API server, without a final `/`.
    pub(crate) fn server(self) -> String {
        let server = clear_text(self.secret, "server").unwrap_or_default();
        server.trim_end_matches('/').to_owned()
    }

    /// The project that the cluster is scoped to.
    pub(crate) fn project(self) -> String {
        clear_text(self.secret, PROJECT).unwrap_or_default()
    }

    /// The namespaces that Argo CD is confined to there; empty for all.
    pub(crate) fn namespaces(self) -> Vec<String> {
        let list = clear_text(self.secret, "namespaces").unwrap_or_default();
        let names = list
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        names.map(str::to_owned).collect()
    }

    /// Whether `object` is or makes a cluster's Secret that may be scoped to a project, without showing which.
    pub(crate) fn may_hide_a_project(object: &Object) -> bool {
        let in_chart =
            chart_entries(object, "clusterCredentials").any(|entry| entry.get(PROJECT).is_some());
        in_chart || hides_a_project(object, CLUSTER)
    }
}

/// It follows `secretToRepository` and `secretToRepoCred` in `util/db/repository_secrets.go`.
#[derive(Clone, Copy)]
pub(crate) struct RepositorySecret<'a> {
    secret: &'a Object,
    /// A credential template, which serves every repository whose URL starts with its own.
    pub(crate) is_template: bool,
}

impl<'a> RepositorySecret<'a> {
    pub(crate) fn of(object: &'a Object) -> Option<Self> {
        let is_template = match secret_type(object)? {
            REPOSITORY => false,
            "repo-creds" => true,
            _ => return None,
        };
        Some(Self {
            secret: object,
            is_template,
        })
    }

    pub(crate) fn url(self) -> Option<String> {
        clear_text(self.secret, "url")
    }

    pub(crate) fn has_credentials(self) -> bool {
        ["password", "sshPrivateKey", "githubAppPrivateKey"]
            .into_iter()
            .any(|key| clear_text(self.secret, key).is_some())
    }
}

/// A repository that is scoped to a project, or may be. A field is `None` if it is not known.
pub(crate) struct ScopedRepository {
    pub(crate) project: Option<String>,
    pub(crate) url: Option<String>,
}

impl ScopedRepository {
    pub(crate) fn all_in(object: &Object) -> Vec<ScopedRepository> {
        let mut found = Vec::new();
        for entry in chart_entries(object, "repositories") {
            if let Some(project) = entry.field(PROJECT).non_empty() {
                let url = entry.field("url").non_empty().map(str::to_owned);
                found.push(ScopedRepository {
                    project: Some(project.into()),
                    url,
                });
            }
        }
        let secret = RepositorySecret::of(object).filter(|secret| !secret.is_template);
        let url = secret.and_then(RepositorySecret::url);
        if hides_a_project(object, REPOSITORY) {
            found.push(ScopedRepository { project: None, url });
        } else if let Some(project) = secret.and_then(|_| clear_text(object, PROJECT)) {
            found.push(ScopedRepository {
                project: Some(project),
                url,
            });
        }
        found
    }
}

/// The entries under `configs.KEY` in the values of the argo-cd chart, for one of its stand-ins.
fn chart_entries<'a>(object: &'a Object, key: &'a str) -> impl Iterator<Item = &'a Node> {
    let values = object
        .chart_values
        .iter()
        .filter(|_| object.name() == CommandParameters::NAME);
    values.flat_map(move |values| values.field("configs").field(key).children())
}

fn hides_a_project(object: &Object, of_type: &str) -> bool {
    if let Some(found) = secret_type(object) {
        let is_written = ["stringData", "data"]
            .iter()
            .any(|key| object.node.field(key).get(PROJECT).is_some());
        let is_empty = object.node.field("stringData").field(PROJECT).as_str() == Some("");
        return found == of_type
            && is_written
            && !is_empty
            && clear_text(object, PROJECT).is_none_or(|project| holds_variable(&project));
    }
    // SealedSecrets, ExternalSecrets and their like have the label and the keys in a template.
    object.kind().contains("Secret")
        && has_entry(&object.node, &|key, value| {
            key == SECRET_TYPE && value.str() == of_type
        })
        && has_entry(object.spec(), &|key, value| {
            key == PROJECT || key == "dataFrom" || value.str() == PROJECT
        })
}

/// Whether a mapping at any depth has such an entry.
fn has_entry(node: &Node, is_wanted: &impl Fn(&str, &Node) -> bool) -> bool {
    node.entries()
        .iter()
        .any(|entry| is_wanted(&entry.key, &entry.value))
        || node.children().any(|child| has_entry(child, is_wanted))
}

fn secret_type(object: &Object) -> Option<&str> {
    (object.kind() == "Secret").then(|| object.label(SECRET_TYPE).str())
}

/// One value of a Secret, unless it is empty. `stringData` wins over `data`, as in Kubernetes.
fn clear_text(secret: &Object, key: &str) -> Option<String> {
    let text = match secret.node.field("stringData").field(key).as_str() {
        Some(text) => text.trim().to_owned(),
        None => decode(secret.node.field("data").field(key).as_str()?)?
            .trim()
            .to_owned(),
    };
    (!text.is_empty()).then_some(text)
}

/// `None` for what is not text in base64. That is no error here: a repository often holds
/// ciphertext or a placeholder in its place, and then the value is not known.
fn decode(encoded: &str) -> Option<String> {
    let bytes = STANDARD.decode(encoded.trim()).ok()?;
    String::from_utf8(bytes).ok()
}
