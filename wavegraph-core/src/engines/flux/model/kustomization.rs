//! kustomize-controller's API.

use wavegraph_source::Node;

use super::{ObjectRef, Patch, RefField, UnitSpec};
use crate::engines::view::{FromNode, List, view};

view! {
    /// `KustomizationSpec` in kustomize-controller's `api/v1/kustomization_types.go`.
    Kustomization<'a> {
        interval: Option<&'a str> = "interval",
        /// See [`retry_interval`](Self::retry_interval) for the pause that is in effect.
        own_retry_interval: Option<&'a str> = "retryInterval",
        timeout: &'a str = "timeout",
        /// It deletes the objects that have left its source.
        prunes: bool = "prune",
        /// Ignored if the Kustomization waits for everything.
        health_checks: List<'a, ObjectRef<'a>> = "healthChecks",
        decryption: &'a Node = "decryption",
        post_build: PostBuild<'a> = "postBuild",
        name_prefix: &'a Node = "namePrefix",
        name_suffix: &'a Node = "nameSuffix",
        patches: &'a Node = "patches",
        images: &'a Node = "images",
        components: &'a Node = "components",
        ignores_missing_components: bool = "ignoreMissingComponents",
        /// Last seen in `api/v1beta2`.
        patches_strategic_merge: &'a Node = "patchesStrategicMerge",
        /// Last seen in `api/v1beta2`.
        patches_json_6902: &'a Node = "patchesJson6902",
    }
}

impl<'a> Kustomization<'a> {
    /// The [`RefField::path`] of the Secret that holds its decryption key.
    pub(crate) const DECRYPTION_KEY: &'static str = "decryption.secretRef";

    pub(crate) fn common(self) -> UnitSpec<'a> {
        UnitSpec::of(self.node)
    }

    /// The pause after a failure, which is `interval` by default, as in `GetRetryInterval`.
    pub(crate) fn retry_interval(self) -> Option<&'a str> {
        self.own_retry_interval().or(self.interval())
    }

    /// `MirrorPrune` is the default, as in `GetDeletionPolicy`.
    pub(crate) fn deletion_policy(self) -> DeletionPolicy {
        match self.node.field("deletionPolicy").str() {
            "" | "MirrorPrune" => DeletionPolicy::MirrorPrune,
            "Delete" | "WaitForTermination" => DeletionPolicy::Delete,
            "Orphan" => DeletionPolicy::Orphan,
            _ => DeletionPolicy::Unknown,
        }
    }

    /// Whether its objects are deleted with it; `None` if the policy is unknown. It follows
    /// `finalizerShouldDeleteResources` in `internal/controller/kustomization_controller.go`, but leaves
    /// `suspend` to the caller.
    pub(crate) fn deletes_its_objects(self) -> Option<bool> {
        match self.deletion_policy() {
            DeletionPolicy::MirrorPrune => Some(self.prunes()),
            DeletionPolicy::Delete => Some(true),
            DeletionPolicy::Orphan => Some(false),
            DeletionPolicy::Unknown => None,
        }
    }

    pub(crate) fn source_ref(self) -> RefField<'a> {
        RefField::at(self.node, "sourceRef", "GitRepository")
    }

    pub(crate) fn substitute_from(self) -> RefField<'a> {
        RefField::at(self.node, "postBuild.substituteFrom", "ConfigMap")
    }

    /// The fields that name what the controller reads before it applies anything.
    pub(crate) fn input_fields(self) -> [RefField<'a>; 5] {
        let [kube_config_secret, kube_config_map] = self.common().kube_config();
        [
            self.source_ref(),
            RefField::at(self.node, Self::DECRYPTION_KEY, "Secret"),
            self.substitute_from(),
            kube_config_secret,
            kube_config_map,
        ]
    }
}

/// What becomes of a Kustomization's objects when it is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeletionPolicy {
    /// They are deleted if it prunes.
    MirrorPrune,
    /// They are deleted, whether or not it waits until they are gone.
    Delete,
    Orphan,
    /// Any other text, such as a variable without a value.
    Unknown,
}

view! {
    /// `PostBuild` in kustomize-controller's `api/v1/kustomization_types.go`.
    PostBuild<'a> {
        /// Variables by name, which beat those of `substituteFrom`.
        substitute: &'a Node = "substitute",
        substitute_strategy: &'a str = "substituteStrategy",
    }
}

view! {
    /// An entry of `patchesJson6902` in kustomize-controller's `api/v1beta2/kustomization_types.go`.
    Json6902Patch<'a> {
        /// A list of operations, where Kustomize has them as text.
        operations: &'a Node = "patch",
    }
}

view! {
    /// A `kustomization.yaml`, which kustomize-controller builds.
    KustomizeFile<'a> {
        resources: &'a [Node] = "resources",
        patches: List<'a, Patch<'a>> = "patches",
    }
}
