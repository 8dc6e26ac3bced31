//! The Kubernetes objects that hold Flux's settings.

use wavegraph_source::Node;

use crate::engines::view::{FromNode, List, view};

view! {
    /// What every object starts with, where [`Object`](wavegraph_source::manifest::Object) gives no span.
    ObjectHeader<'a> {
        api_version: &'a Node = "apiVersion",
        labels: &'a Node = "metadata"."labels",
        annotations: &'a Node = "metadata"."annotations",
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
