//! An object while it is being built, with the names that it has gone by.

use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::yaml::{Parsed, Reader};
use wavegraph_source::{Node, Span};

/// The namespace, for matching, of what has none. No real one is spelled like this.
pub(super) const CLUSTER: &str = "_non_namespaceable_";

/// What kustomize knows to be cluster-scoped. It puts every other kind, custom ones too, in a namespace.
fn is_cluster_scoped(object: &Object) -> bool {
    let kinds: &[&str] = match object.group() {
        "" => &["Namespace", "Node", "PersistentVolume", "ComponentStatus"],
        "admissionregistration.k8s.io" => &[
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
        ],
        "apiextensions.k8s.io" => &["CustomResourceDefinition"],
        "apiregistration.k8s.io" => &["APIService"],
        "certificates.k8s.io" => &["CertificateSigningRequest"],
        "flowcontrol.apiserver.k8s.io" if object.version() == "v1beta1" => {
            &["FlowSchema", "PriorityLevelConfiguration"]
        }
        "networking.k8s.io" => &["IngressClass"],
        "node.k8s.io" => &["RuntimeClass"],
        "policy" => &["PodSecurityPolicy"],
        "rbac.authorization.k8s.io" => &["ClusterRole", "ClusterRoleBinding"],
        "scheduling.k8s.io" => &["PriorityClass"],
        "storage.k8s.io" => &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
        _ => &[],
    };
    kinds.contains(&object.kind())
}

/// What tells objects of one API version apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id {
    pub(super) kind: SmolStr,
    pub(super) name: SmolStr,
    /// Never empty: an unset namespace is `default`.
    pub(super) namespace: SmolStr,
}

impl Id {
    pub(super) fn of(object: &Object) -> Id {
        let namespace = if is_cluster_scoped(object) {
            CLUSTER
        } else {
            object.namespace().unwrap_or("default")
        };
        let name = object.metadata().field("name").text().unwrap_or_default();
        Id {
            kind: object.kind().into(),
            name: name.into(),
            namespace: namespace.into(),
        }
    }

    pub(super) fn is_cluster_scoped(&self) -> bool {
        self.namespace == CLUSTER
    }
}

/// An object for people: `Kind namespace/name`.
pub(super) fn describe(object: &Object) -> String {
    match object.namespace() {
        Some(namespace) => format!("{} {namespace}/{}", object.kind(), object.name()),
        None => format!("{} {}", object.kind(), object.name()),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Resource {
    pub(super) object: Object,
    /// Oldest first. Patches and references may use any of them.
    pub(super) earlier_ids: Vec<Id>,
    pub(super) prefixes: Vec<SmolStr>,
    pub(super) suffixes: Vec<SmolStr>,
    /// The `vars` that take their value from it.
    pub(super) variables: Vec<SmolStr>,
    pub(super) needs_hash: bool,
    /// Helm has chosen its namespace, so `namespace:` passes it by.
    pub(super) from_chart: bool,
}

impl Resource {
    pub(super) fn new(object: Object) -> Resource {
        Resource {
            object,
            ..Resource::default()
        }
    }

    pub(super) fn id(&self) -> Id {
        Id::of(&self.object)
    }

    pub(super) fn original_id(&self) -> Id {
        self.earlier_ids
            .first()
            .cloned()
            .unwrap_or_else(|| self.id())
    }

    pub(super) fn any_id(&self, test: impl Fn(&Id) -> bool) -> bool {
        self.earlier_ids.iter().any(&test) || test(&self.id())
    }

    /// Whether it is, or was, the object that has this API version and id.
    pub(super) fn answers_to(&self, api_version: &str, id: &Id) -> bool {
        self.was_named(&id.name)
            && self.object.api_version() == api_version
            && self.any_id(|own| own == id)
    }

    /// Far quicker than comparing ids, and rules most objects out.
    fn was_named(&self, name: &str) -> bool {
        self.object
            .metadata()
            .field("name")
            .text()
            .unwrap_or_default()
            == name
            || self.earlier_ids.iter().any(|id| id.name == name)
    }

    /// How many values it takes to remember what has happened to it.
    pub(super) fn history_size(&self) -> usize {
        self.earlier_ids.len() + self.prefixes.len() + self.suffixes.len() + self.variables.len()
    }

    pub(super) fn remember_id(&mut self) {
        let id = self.id();
        if self.earlier_ids.last() != Some(&id) {
            self.earlier_ids.push(id);
        }
    }

    /// A catalog's stand-in lacks most fields, so failing to find one in it proves nothing.
    pub(super) fn is_stand_in(&self) -> bool {
        self.object.cataloged.is_some()
    }
}

/// The objects in a file of resources, and what kustomize refuses in it.
pub(super) fn read_objects(parsed: &Parsed) -> (Vec<Object>, Vec<Problem>) {
    let mut problems = Vec::from_iter(parsed.error_for(Reader::Kustomize).map(Problem::from));
    let is_empty = |document: &Node| document.is_mapping() && document.entries().is_empty();
    let documents = parsed
        .documents
        .iter()
        .filter(|document| !is_empty(document));
    let mut objects = Vec::new();
    for object in documents.flat_map(Object::all_in) {
        match lacking(&object) {
            Some(what) => problems.push(Problem::refused(
                format!("this document is not a Kubernetes object: it has no {what}"),
                object.span(),
            )),
            None => objects.push(object),
        }
    }
    (objects, problems)
}

fn lacking(object: &Object) -> Option<&'static str> {
    let is_named = object
        .metadata()
        .field("name")
        .text()
        .is_some_and(|name| !name.is_empty());
    if object.kind().is_empty() {
        Some("kind")
    } else {
        (!is_named && !object.kind().ends_with("List")).then_some("metadata.name")
    }
}

/// The key of `mapping`'s entry that starts at `start`.
pub(super) fn key_span(mapping: &Node, key: &str, start: u32) -> Span {
    let span = Span {
        start,
        end: start + key.len() as u32,
        ..mapping.span
    };
    if (mapping.span.start..mapping.span.end).contains(&start) {
        span
    } else {
        mapping.span
    }
}
