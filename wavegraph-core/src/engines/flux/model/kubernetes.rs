//! The Kubernetes objects that hold Flux's settings.

use wavegraph_source::Node;

use crate::engines::view::{FromNode, List, view};

view! {
    /// What every object starts with, where [`Object`](wavegraph_source::manifest::Object) gives no span.
    ObjectHeader<'a> {
        api_version: &'a Node = "apiVersion",
        name: &'a str = "metadata"."name",
        spec: &'a Node = "spec",
        labels: &'a Node = "metadata"."labels",
        annotations: &'a Node = "metadata"."annotations",
    }
}

impl<'a> ObjectHeader<'a> {
    /// `None` unless the key is written.
    pub(crate) fn namespace(self) -> Option<&'a Node> {
        self.node.field("metadata").get("namespace")
    }

    /// The labels and the annotations, each with its key in `metadata`.
    pub(crate) fn labels_and_annotations(self) -> [(&'static str, &'a Node); 2] {
        [
            ("labels", self.labels()),
            ("annotations", self.annotations()),
        ]
    }
}

view! {
    /// A whole `ConfigMap` or `Secret` of Kubernetes' `core/v1`.
    DataHolder<'a> {
        /// Plain text in a ConfigMap, and base64 in a Secret.
        data: &'a Node = "data",
        string_data: &'a Node = "stringData",
        binary_data: &'a Node = "binaryData",
        /// SOPS adds this to any object that it encrypts. See `isSOPSEncryptedResource` in
        /// kustomize-controller's `internal/decryptor/decryptor.go`.
        sops_mac: &'a Node = "sops"."mac",
    }
}

view! {
    /// `DeploymentSpec` of Kubernetes' `apps/v1`.
    Deployment<'a> {
        containers: List<'a, Container<'a>> = "template"."spec"."containers",
    }
}

view! {
    /// `Container` of Kubernetes' `core/v1`.
    Container<'a> {
        args: &'a Node = "args",
    }
}

view! {
    /// `CustomResourceDefinitionSpec` of Kubernetes' `apiextensions/v1`.
    CrdSpec<'a> {
        scope: Option<&'a str> = "scope",
    }
}

view! {
    /// A whole `RoleBinding` or `ClusterRoleBinding` of Kubernetes' `rbac/v1`.
    Binding<'a> {
        role_kind: &'a str = "roleRef"."kind",
        role_name: &'a str = "roleRef"."name",
        subjects: List<'a, Subject<'a>> = "subjects",
    }
}

view! {
    /// `Subject` of Kubernetes' `rbac/v1`.
    Subject<'a> {
        /// `ServiceAccount`, `User` or `Group`.
        kind: &'a str = "kind",
        name: &'a str = "name",
        /// In a RoleBinding, unset means the binding's own.
        namespace: Option<&'a str> = "namespace",
    }
}

view! {
    /// A whole `Role` or `ClusterRole` of Kubernetes' `rbac/v1`.
    Role<'a> {
        rules: List<'a, PolicyRule<'a>> = "rules",
    }
}

view! {
    /// `PolicyRule` of Kubernetes' `rbac/v1`.
    PolicyRule<'a> {
        verbs: &'a Node = "verbs",
    }
}
