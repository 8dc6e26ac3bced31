//! An Application's `spec`. It follows `pkg/apis/application/v1alpha1/types.go`.

use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::Source;
use super::annotations::{DELETE, SKIP_DRY_RUN};
use crate::engines::view::{FromNode, List, view};

/// The project of an Application that names none. Argo CD creates it itself.
pub(crate) const DEFAULT_PROJECT: &str = "default";

view! {
    /// `ApplicationSpec`.
    ApplicationSpec<'a> {
        written_project: &'a Node = "project",
        destination: Destination<'a> = "destination",
        sync_policy: SyncPolicy<'a> = "syncPolicy",
        ignore_differences: List<'a, IgnoredDifference<'a>> = "ignoreDifferences",
    }
}

impl<'a> ApplicationSpec<'a> {
    pub(crate) fn of_object(application: &'a Object) -> Self {
        Self::of(application.spec())
    }

    /// `GetProject`.
    pub(crate) fn project(self) -> &'a str {
        self.written_project()
            .non_empty()
            .unwrap_or(DEFAULT_PROJECT)
    }

    /// Whether the key is written at all, even without a value.
    pub(crate) fn has_destination(self) -> bool {
        self.node.get("destination").is_some()
    }

    /// A hydrator wins over `sources`, and that over `source`, as in `GetSources`. The hydrator's
    /// `drySource` stands in for the branch that Argo CD would render it into.
    pub(crate) fn source_nodes(self) -> &'a [Node] {
        if let Some(dry_source) = self.node.field("sourceHydrator").get("drySource") {
            return std::slice::from_ref(dry_source);
        }
        match (self.node.field("sources").items(), self.node.get("source")) {
            ([], Some(single)) => std::slice::from_ref(single),
            (several, _) => several,
        }
    }

    pub(crate) fn sources(self) -> impl ExactSizeIterator<Item = Source<'a>> {
        self.source_nodes().iter().map(Source::of)
    }
}

view! {
    /// `ApplicationDestination`. In a project, each field is a pattern.
    Destination<'a> {
        /// The cluster's name.
        name: &'a str = "name",
        /// The URL of the cluster's API server.
        server: &'a str = "server",
        namespace: &'a Node = "namespace",
    }
}

view! {
    /// `ResourceIgnoreDifferences`.
    IgnoredDifference<'a> {
        kind: &'a str = "kind",
    }
}

view! {
    /// `SyncPolicy`.
    SyncPolicy<'a> {
        automated: Automated<'a> = "automated",
        sync_options: &'a [Node] = "syncOptions",
        retry: Retry<'a> = "retry",
    }
}

impl<'a> SyncPolicy<'a> {
    /// `IsAutomatedSyncEnabled`: an empty `automated` block is enough.
    pub(crate) fn is_automated(self) -> bool {
        self.automated().node.is_mapping() && self.automated().enabled().unwrap_or(true)
    }

    pub(crate) fn heals_itself(self) -> bool {
        self.is_automated() && self.automated().self_heal()
    }

    /// The sync option that has Argo CD create the destination's namespace.
    pub(crate) fn create_namespace(self) -> Option<&'a Node> {
        self.sync_option("CreateNamespace=true")
    }

    /// Whether no object's kind is looked up before the sync starts.
    pub(crate) fn skips_dry_run(self) -> bool {
        self.sync_option(SKIP_DRY_RUN).is_some()
    }

    /// Whether a sync fails on an object that another Application has applied.
    pub(crate) fn fails_on_shared_resource(self) -> bool {
        self.sync_option("FailOnSharedResource=true").is_some()
    }

    /// The sync option that keeps a sync from writing the fields in `ignoreDifferences`.
    pub(crate) fn respect_ignore_differences(self) -> Option<&'a Node> {
        self.sync_option("RespectIgnoreDifferences=true")
    }

    /// The value of the sync option `Delete`, for all of the Application's objects.
    pub(crate) fn delete_option(self) -> Option<&'a str> {
        self.option_texts()
            .find_map(|option| option.strip_prefix(DELETE))
    }

    pub(crate) fn has_option(self, option: &str) -> bool {
        self.sync_option(option).is_some()
    }

    pub(crate) fn option_texts(self) -> impl Iterator<Item = &'a str> {
        self.sync_options().iter().filter_map(Node::as_str)
    }

    fn sync_option(self, option: &str) -> Option<&'a Node> {
        self.sync_options()
            .iter()
            .find(|entry| entry.str() == option)
    }
}

view! {
    /// `SyncPolicyAutomated`.
    Automated<'a> {
        enabled: Option<bool> = "enabled",
        self_heal: bool = "selfHeal",
    }
}

view! {
    /// `RetryStrategy`.
    Retry<'a> {
        /// How often a failed sync is repeated. A negative number means for ever.
        limit: Option<i64> = "limit",
        backoff: Backoff<'a> = "backoff",
        /// Whether each retry takes the newest commit.
        refresh: bool = "refresh",
    }
}

impl<'a> Retry<'a> {
    /// The default is `DefaultSyncRetryMaxDuration` in `application_defaults.go`.
    pub(crate) fn longest_pause(self) -> &'a str {
        self.backoff().max_duration().unwrap_or("3m")
    }
}

view! {
    /// `Backoff`.
    Backoff<'a> {
        max_duration: Option<&'a str> = "maxDuration",
    }
}

view! {
    /// Kubernetes' `ObjectMeta`, of which `ApplicationSetTemplateMeta` is a part.
    ObjectMeta<'a> {
        name: &'a Node = "name",
        generate_name: &'a Node = "generateName",
        namespace: &'a Node = "namespace",
        finalizers: &'a Node = "finalizers",
        labels: &'a Node = "labels",
        annotations: &'a Node = "annotations",
    }
}

impl<'a> ObjectMeta<'a> {
    pub(crate) fn of_object(object: &'a Object) -> Self {
        Self::of(object.metadata())
    }
}
