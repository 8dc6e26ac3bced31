//! References, and the fields that several of Flux's kinds share.

use wavegraph_graph::holds_variable;
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::engines::view::{FromNode, List, view};

view! {
    /// The fields that mean the same in each kind of unit that has them. They are those of
    /// `KustomizationSpec` in kustomize-controller's `api/v1/kustomization_types.go`, and the specs
    /// of HelmRelease, ResourceSet and Terraform each repeat some.
    UnitSpec<'a> {
        /// The directory to build, from the top of the source. Unset means the top.
        path: &'a Node = "path",
        target_namespace: &'a Node = "targetNamespace",
        suspend: &'a Node = "suspend",
        depends_on: List<'a, Dependency<'a>> = "dependsOn",
        /// It is ready only when all that it applies is healthy.
        waits: bool = "wait",
        /// The same, with its span.
        wait: &'a Node = "wait",
        /// The account of its own namespace that it applies as.
        service_account_name: &'a Node = "serviceAccountName",
        health_check_exprs: List<'a, CustomHealthCheck<'a>> = "healthCheckExprs",
        common_labels: &'a Node = "commonMetadata"."labels",
        common_annotations: &'a Node = "commonMetadata"."annotations",
    }
}

impl<'a> UnitSpec<'a> {
    /// Whether it waits, or a value that is not known here decides that.
    pub(crate) fn may_wait(self) -> bool {
        self.waits() || holds_variable(self.wait().str())
    }

    /// The fields that are set among those that say as whom, and in which cluster, it applies.
    pub(crate) fn identity_fields(self) -> impl Iterator<Item = (&'static str, &'a Node)> {
        let keys = ["serviceAccountName", "kubeConfig"].into_iter();
        keys.filter_map(move |key| Some((key, self.node.get(key)?)))
    }

    /// The two ways to name another cluster to apply to.
    pub(crate) fn kube_config(self) -> [RefField<'a>; 2] {
        [
            RefField::at(self.node, "kubeConfig.secretRef", "Secret"),
            RefField::at(self.node, "kubeConfig.configMapRef", "ConfigMap"),
        ]
    }
}

view! {
    /// Any reference to an object, such as `CrossNamespaceSourceReference` in kustomize-controller's
    /// `api/v1/reference_types.go` or `SubstituteReference` in `api/v1/kustomization_types.go`.
    ObjectRef<'a> {
        api_version: Option<&'a str> = "apiVersion",
        kind: Option<&'a str> = "kind",
        /// Unset means the namespace of the object that refers.
        namespace: Option<&'a str> = "namespace",
        name: &'a Node = "name",
        is_optional: bool = "optional",
    }
}

view! {
    /// An entry of `dependsOn`, which is an [`ObjectRef`] too. It follows
    /// `Dependency` in flux-operator's `api/v1/resourceset_types.go`; the controllers'
    /// `DependencyReference` has no `kind` and no `ready`.
    Dependency<'a> {
        name: &'a Node = "name",
        namespace: &'a Node = "namespace",
        must_be_ready: bool = "ready",
        /// A CEL expression that replaces the test for the Ready condition.
        ready_expr: Option<&'a str> = "readyExpr",
    }
}

view! {
    /// An entry of `healthCheckExprs`, as in kustomize-controller's
    /// `config/crd/bases/kustomize.toolkit.fluxcd.io_kustomizations.yaml`.
    CustomHealthCheck<'a> {
        api_version: &'a str = "apiVersion",
        /// Unset means every kind of the group.
        kind: Option<&'a str> = "kind",
    }
}

impl CustomHealthCheck<'_> {
    pub(crate) fn covers(self, object: &Object) -> bool {
        self.kind().is_none_or(|kind| kind == object.kind())
            && self.api_version().split('/').next() == Some(object.group())
    }
}

/// A field that holds an [`ObjectRef`], or a list of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RefField<'a> {
    pub(crate) node: &'a Node,
    /// Its dotted path in the spec, by which messages name it.
    pub(crate) path: &'static str,
    /// The kind that is meant where the reference gives none.
    pub(crate) default_kind: &'static str,
}

impl<'a> RefField<'a> {
    pub(super) fn at(spec: &'a Node, path: &'static str, default_kind: &'static str) -> Self {
        RefField {
            node: spec.at(path),
            path,
            default_kind,
        }
    }

    pub(crate) fn target(self) -> ObjectRef<'a> {
        ObjectRef::of(self.node)
    }

    /// The entries of a list.
    pub(crate) fn items(self) -> impl Iterator<Item = RefField<'a>> {
        let items = self.node.items().iter();
        items.map(move |node| RefField { node, ..self })
    }

    /// The single reference, or each entry of a list.
    pub(crate) fn each(self) -> impl Iterator<Item = RefField<'a>> {
        let single = self.node.is_mapping().then_some(self);
        single.into_iter().chain(self.items())
    }
}

/// Whether the spec of a unit, a source or a chart uses a login, a key or an account of its own
/// namespace, or says which other namespaces may use it. The keys are those of `HelmReleaseSpec`, and
/// of the specs in source-controller's `api/v1/ocirepository_types.go` and `helmrepository_types.go`.
pub(crate) fn is_bound_to_namespace(spec: &Node) -> bool {
    const KEYS: [&str; 7] = [
        "secretRef",
        "certSecretRef",
        "proxySecretRef",
        "serviceAccountName",
        "verify",
        "kubeConfig",
        "accessFrom",
    ];
    KEYS.iter().any(|key| spec.get(key).is_some())
}
