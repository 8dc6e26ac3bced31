//! The `ArgoCD` resource, from which the Argo CD operator and OpenShift GitOps make an installation.
//! It follows `api/v1beta1/argocd_types.go` in <https://github.com/argoproj-labs/argocd-operator>.

use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use crate::engines::argocd::GROUP;
use crate::engines::view::{FromNode, List, view};

view! {
    /// `ArgoCDSpec`.
    OperatorSpec<'a> {
        /// The image's tag or digest.
        version: &'a str = "version",
        source_namespaces: &'a Node = "sourceNamespaces",
        set_source_namespaces: &'a Node = "applicationSet"."sourceNamespaces",
        /// Like a container, it may have arguments and variables.
        controller: &'a Node = "controller",
        set_controller: &'a Node = "applicationSet",
        /// More keys for `argocd-cmd-params-cm`.
        command_parameters: &'a Node = "cmdParams",
        extra_config: &'a Node = "extraConfig",
        health_checks: List<'a, HealthCheck<'a>> = "resourceHealthChecks",
        resource_customizations: &'a Node = "resourceCustomizations",
        resource_tracking_method: &'a Node = "resourceTrackingMethod",
    }
}

view! {
    /// `ResourceHealthCheck`.
    HealthCheck<'a> {
        group: &'a str = "group",
        kind: &'a str = "kind",
        check: &'a Node = "check",
    }
}

impl<'a> OperatorSpec<'a> {
    pub(crate) fn of_object(object: &'a Object) -> Option<Self> {
        object.is(GROUP, "ArgoCD").then(|| Self::of(object.spec()))
    }

    /// The `data` of the `argocd-cm` that the operator writes. `extraConfig` wins.
    pub(crate) fn config(self) -> Node {
        let mut entries = vec![
            (
                "resource.customizations".to_owned(),
                self.resource_customizations().clone(),
            ),
            (
                "application.resourceTrackingMethod".to_owned(),
                self.resource_tracking_method().clone(),
            ),
        ];
        for check in self.health_checks().iter() {
            let kind = match check.group() {
                "" => check.kind().to_owned(),
                group => format!("{group}_{}", check.kind()),
            };
            entries.push((
                format!("resource.customizations.health.{kind}"),
                check.check().clone(),
            ));
        }
        let mut data = Node::mapping(entries, Span::NONE);
        for entry in self.extra_config().entries() {
            data.set(&entry.key, entry.value.clone());
        }
        data
    }
}
