//! The ConfigMaps that configure Argo CD.

use std::borrow::Cow;

use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Sources, yaml};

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
        /// Projects whose permissions other projects inherit.
        global_projects: Option<&'a str> = "globalProjects",
        /// YAML text with the overrides for all kinds: the older form of a key for each.
        resource_customizations: &'a Node = "resource.customizations",
    }
}

/// A custom health check.
pub(crate) struct HealthScript {
    /// `group/Kind`, or `Kind` alone in the core group. It may hold wildcards.
    pub(crate) kind: String,
    pub(crate) lua: Node,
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

    /// `GetResourceOverrides`. Those with a key of their own come first, since they win.
    pub(crate) fn health_scripts(self, sources: &Sources) -> Vec<HealthScript> {
        let mut scripts = Vec::new();
        for entry in self.node.entries() {
            if let Some(kind) = entry.key.strip_prefix("resource.customizations.health.") {
                // A ConfigMap's key cannot hold a `/`.
                scripts.push(HealthScript {
                    kind: kind.replace('_', "/"),
                    lua: entry.value.clone(),
                });
            }
        }
        // Argo CD gets no script out of text that is not YAML either.
        if let Ok(overrides) =
            yaml::parse_embedded(sources, self.resource_customizations()).single()
        {
            for entry in overrides.entries() {
                scripts.push(HealthScript {
                    kind: entry.key.to_string(),
                    lua: entry.value.field("health.lua").clone(),
                });
            }
        }
        scripts.retain(|script| script.lua.non_empty().is_some());
        scripts
    }
}

view! {
    /// The `data` of `argocd-cmd-params-cm`. It follows `docs/operator-manual/argocd-cmd-params-cm.yaml`.
    CommandParameters<'a> {
        progressive_syncs: &'a Node = "applicationsetcontroller.enable.progressive.syncs",
    }
}

impl<'a> CommandParameters<'a> {
    pub(crate) const NAME: &'static str = "argocd-cmd-params-cm";

    pub(crate) fn of_object(config_map: &'a Object) -> Self {
        Self::of(config_map.node.field("data"))
    }

    pub(crate) fn enables_progressive_syncs(self) -> bool {
        self.progressive_syncs().text().as_deref() == Some("true")
    }
}
