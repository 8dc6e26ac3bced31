//! The Secrets that register clusters and repositories with Argo CD.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

/// `LabelKeySecretType` in `common/common.go`.
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
const CLUSTER: &str = "cluster";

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
        clear_text(self.secret, "project").unwrap_or_default()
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
            "repository" => false,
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

    /// The project that the repository is scoped to. A template has none.
    pub(crate) fn project(self) -> Option<String> {
        if self.is_template {
            None
        } else {
            clear_text(self.secret, "project")
        }
    }

    pub(crate) fn has_credentials(self) -> bool {
        ["password", "sshPrivateKey", "githubAppPrivateKey"]
            .into_iter()
            .any(|key| clear_text(self.secret, key).is_some())
    }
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
