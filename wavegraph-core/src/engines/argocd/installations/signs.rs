//! What shows, as objects are placed, in which namespaces an Argo CD runs.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::manifest::Object;

use crate::engines::argocd::source::is_placeholder;
use crate::engines::argocd::{USUAL_NAMESPACE, settings};

/// Where the operator of OpenShift GitOps starts an Argo CD unasked.
pub(super) const OPENSHIFT_NAMESPACE: &str = "openshift-gitops";

#[derive(Default)]
pub(in crate::engines::argocd) struct Signs {
    installed: FxHashMap<ClusterId, IndexSet<SmolStr>>,
    /// The clusters in which Applications are only taken to go to the usual namespace.
    assumed: FxHashSet<ClusterId>,
}

impl Signs {
    pub(in crate::engines::argocd) fn notice(
        &mut self,
        cluster: ClusterId,
        namespace: &str,
        object: &Object,
    ) {
        if is_part_of_an_installation(object) && is_known(namespace) {
            self.installed
                .entry(cluster)
                .or_default()
                .insert(namespace.into());
        }
    }

    /// Says that a person chooses the namespace of some of `cluster`'s Applications.
    pub(in crate::engines::argocd) fn assume_usual_namespace(&mut self, cluster: ClusterId) {
        self.assumed.insert(cluster);
    }

    /// Whether an Argo CD is sure to run in each of two namespaces, so that neither reads the other's.
    pub(in crate::engines::argocd) fn are_apart(
        &self,
        cluster: ClusterId,
        one: &str,
        other: &str,
    ) -> bool {
        let has_own = |namespace| self.is_installed(cluster, namespace) || is_customary(namespace);
        one != other && !self.is_unclear(cluster) && has_own(one) && has_own(other)
    }

    pub(super) fn installed(&self, cluster: ClusterId) -> impl Iterator<Item = &SmolStr> {
        self.installed.get(&cluster).into_iter().flatten()
    }

    pub(super) fn is_installed(&self, cluster: ClusterId, namespace: &str) -> bool {
        self.installed
            .get(&cluster)
            .is_some_and(|installed| installed.contains(namespace))
    }

    /// Whether the usual namespace may stand for any other.
    pub(super) fn is_unclear(&self, cluster: ClusterId) -> bool {
        self.assumed.contains(&cluster) && !self.is_installed(cluster, USUAL_NAMESPACE)
    }
}

pub(in crate::engines::argocd) fn is_part_of_an_installation(object: &Object) -> bool {
    settings::is_setting(object)
        && (matches!(object.kind(), "ConfigMap" | "ArgoCD") || is_controller(object))
}

pub(in crate::engines::argocd) fn is_controller(object: &Object) -> bool {
    matches!(object.kind(), "StatefulSet" | "Deployment")
        && object.name().ends_with("application-controller")
}

pub(in crate::engines::argocd) fn is_known(namespace: &str) -> bool {
    !namespace.is_empty() && !is_placeholder(namespace)
}

pub(super) fn is_customary(namespace: &str) -> bool {
    namespace == USUAL_NAMESPACE || namespace == OPENSHIFT_NAMESPACE
}

/// Whether people would give this name to the namespace of an Argo CD.
pub(super) fn is_suggestive(namespace: &str) -> bool {
    namespace.contains("argo") || namespace.contains("gitops")
}
