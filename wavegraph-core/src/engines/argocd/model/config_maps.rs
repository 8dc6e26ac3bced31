//! The ConfigMaps that configure Argo CD.

use std::borrow::Cow;

use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::engines::view::{FromNode, view};

/// How the keys of `argocd-cm` start that change what a sync renders or waits for.
const SYNC_SETTINGS: [&str; 5] = [
    "resource.",
    "application.",
    "kustomize.",
    "helm.",
    "globalProjects",
];

view! {
    /// The `data` of `argocd-cm`. It follows `util/settings/settings.go`.
    ArgoCdConfig<'a> {
        /// How objects are marked as an Application's: `label`, `annotation` or `annotation+label`.
        resource_tracking_method: Option<&'a str> = "application.resourceTrackingMethod",
        /// YAML text with the projects whose permissions others inherit.
        global_projects: &'a Node = "globalProjects",
        impersonation: Option<Cow<'a, str>> = "application.sync.impersonation.enabled",
        impersonation_enforced: Option<Cow<'a, str>> = "application.sync.impersonation.enforced",
        /// YAML text with the overrides for all kinds: the older form of a key for each.
        resource_customizations: &'a Node = "resource.customizations",
    }
}

view! {
    /// `GlobalProjectSettings`.
    GlobalProject<'a> {
        name: &'a str = "projectName",
        /// The projects that inherit from it.
        selector: &'a Node = "labelSelector",
    }
}

impl<'a> ArgoCdConfig<'a> {
    pub(crate) const NAME: &'static str = "argocd-cm";

    pub(crate) fn of_object(config_map: &'a Object) -> Self {
        Self::of(config_map.node.field("data"))
    }

    /// Its settings that change what a sync renders or waits for, each with its text.
    pub(crate) fn sync_settings(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        self.node
            .entries()
            .iter()
            .filter(|entry| {
                SYNC_SETTINGS
                    .iter()
                    .any(|start| entry.key.starts_with(start))
            })
            .filter_map(|entry| Some((entry.key.as_str(), entry.value.text()?)))
    }

    /// Whether a sync runs as a service account that its project names.
    pub(crate) fn impersonates(self) -> bool {
        self.impersonation().as_deref() == Some("true")
    }

    /// Whether a sync fails if its project names none.
    pub(crate) fn enforces_impersonation(self) -> bool {
        self.impersonation_enforced().as_deref() != Some("false")
    }
}

view! {
    /// The `data` of `argocd-cmd-params-cm`. It follows `docs/operator-manual/argocd-cmd-params-cm.yaml`.
    CommandParameters<'a> {
        progressive_syncs: &'a Node = "applicationsetcontroller.enable.progressive.syncs",
        /// Patterns, with commas.
        application_namespaces: &'a str = "application.namespaces",
        set_namespaces: &'a str = "applicationsetcontroller.namespaces",
    }
}

impl<'a> CommandParameters<'a> {
    pub(crate) const NAME: &'static str = "argocd-cmd-params-cm";
    // Advice names these keys.
    pub(crate) const APPLICATION_NAMESPACES: &'static str = "application.namespaces";
    pub(crate) const SET_NAMESPACES: &'static str = "applicationsetcontroller.namespaces";

    pub(crate) fn of_object(config_map: &'a Object) -> Self {
        Self::of(config_map.node.field("data"))
    }

    pub(crate) fn enables_progressive_syncs(self) -> bool {
        self.progressive_syncs().text().as_deref() == Some("true")
    }
}
