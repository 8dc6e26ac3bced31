//! The clusters that each Argo CD knows, from its Secrets and the config.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER, ObjectId};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::Definition;
use crate::engines::Context;

pub(super) const OWN_SERVER: &str = "https://kubernetes.default.svc";
pub(super) const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

/// One key of a Secret, in clear.
pub(super) fn secret_field(secret: &Object, key: &str) -> Option<String> {
    let decoded = || {
        String::from_utf8(
            STANDARD
                .decode(secret.node.field("data").field(key).as_str()?.trim())
                .ok()?,
        )
        .ok()
    };
    secret
        .node
        .field("stringData")
        .field(key)
        .as_str()
        .map(str::to_owned)
        .or_else(decoded)
        .map(|text| text.trim().to_owned())
}

#[derive(Clone, Debug)]
pub(super) struct Known {
    pub(super) name: String,
    pub(super) server: String,
    /// The project that it is scoped to, if any.
    pub(super) project: String,
    /// Its `labels` and `annotations`.
    pub(super) metadata: Node,
    /// The Secret that registers it, unless it is there from the start.
    pub(super) secret: Option<ObjectId>,
}

impl Known {
    pub(super) fn own() -> Known {
        Known {
            name: HOME_CLUSTER.into(),
            server: OWN_SERVER.into(),
            project: String::new(),
            metadata: Node::default(),
            secret: None,
        }
    }

    pub(super) fn is_own(&self) -> bool {
        self.server
            .trim_end_matches(":443")
            .trim_end_matches(".cluster.local")
            == OWN_SERVER
    }
}

#[derive(Default)]
pub(super) struct Clusters {
    registered: Vec<(ClusterId, Known)>,
}

impl Clusters {
    pub(super) fn notice(&mut self, home: ClusterId, object: &Object, secret: Option<ObjectId>) {
        if object.kind() != "Secret" || object.label(SECRET_TYPE).str() != "cluster" {
            return;
        }
        let [name, server, project] =
            ["name", "server", "project"].map(|key| secret_field(object, key).unwrap_or_default());
        let known = Known {
            name,
            server: server.trim_end_matches('/').into(),
            project,
            metadata: object.metadata().clone(),
            secret,
        };
        if !self.registered.iter().any(|(other, seen)| {
            *other == home && seen.name == known.name && seen.server == known.server
        }) {
            self.registered.push((home, known));
        }
    }

    /// The config's clusters, then those of `home`'s Secrets that the config does not list.
    pub(super) fn of(&self, context: &Context, home: ClusterId) -> Vec<Known> {
        let written = context.config.document.field("clusters").items();
        let configured = context
            .config
            .clusters
            .iter()
            .zip(written)
            .map(|(cluster, node)| {
                let mut metadata = node.clone();
                metadata
                    .slot("labels")
                    .set(SECRET_TYPE, Node::string("cluster", Span::NONE));
                let server = if cluster.server.is_empty() && cluster.name == HOME_CLUSTER {
                    OWN_SERVER
                } else {
                    &cluster.server
                };
                Known {
                    name: cluster.name.clone(),
                    server: server.into(),
                    metadata,
                    ..Known::own()
                }
            });
        let is_new = |known: &Known| {
            context
                .config
                .clusters
                .iter()
                .all(|cluster| cluster.name != known.name)
        };
        let registered = self
            .registered
            .iter()
            .filter(|(other, known)| *other == home && is_new(known));
        configured
            .chain(registered.map(|(_, known)| known.clone()))
            .collect()
    }

    /// The cluster that an Application's `destination` names, if it is known.
    pub(super) fn find(
        &self,
        context: &Context,
        home: ClusterId,
        destination: &Node,
    ) -> Option<Known> {
        let (name, server) = (
            destination.field("name").str(),
            destination.field("server").str().trim_end_matches('/'),
        );
        let named = Known {
            server: if server.is_empty() && matches!(name, "" | HOME_CLUSTER) {
                OWN_SERVER
            } else {
                server
            }
            .into(),
            ..Known::own()
        };
        let is_meant = |known: &Known| {
            if server.is_empty() {
                known.name == name
            } else {
                known.server == server
            }
        };
        self.of(context, home)
            .into_iter()
            .find(is_meant)
            .or(Some(named).filter(Known::is_own))
    }

    /// Whether a Secret that is yet to be placed could change what `definition` means.
    pub(super) fn may_learn_more_for(&self, context: &Context, definition: &Definition) -> bool {
        let spec = definition.object.spec();
        match definition.object.kind() {
            "Application" => self
                .find(context, definition.home, spec.field("destination"))
                .is_none(),
            _ => super::application_set::lists_clusters(spec.field("generators")),
        }
    }

    pub(super) fn destination(
        &self,
        context: &Context,
        graph: &mut EventGraph,
        definition: &Definition,
    ) -> ClusterId {
        let destination = definition.object.spec().field("destination");
        let name = match self.find(context, definition.home, destination) {
            Some(known) if known.is_own() => return definition.home,
            Some(known) if !known.name.is_empty() => known.name,
            _ => label(destination).to_owned(),
        };
        match graph.cluster_name(definition.home) {
            HOME_CLUSTER => graph.cluster(&name),
            environment => graph.cluster(&format!("{environment}/{name}")),
        }
    }
}

/// What to call a destination that nothing describes.
pub(super) fn label(destination: &Node) -> &str {
    destination.field("name").non_empty().unwrap_or(
        destination
            .field("server")
            .str()
            .trim_start_matches("https://")
            .trim_end_matches('/'),
    )
}
