//! The annotations by which any object steers its sync. They follow
//! `gitops-engine/pkg/sync/common/types.go`, and for Helm's `gitops-engine/pkg/sync/hook/helm/`.

use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

pub(crate) const WAVE: &str = "argocd.argoproj.io/sync-wave";
pub(crate) const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";

/// A sync option that both an object and a whole Application may have.
pub(super) const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

/// How the sync option starts that says whether objects are deleted with their Application.
pub(super) const DELETE: &str = "Delete=";

#[derive(Clone, Copy)]
pub(crate) struct Annotations<'a> {
    object: &'a Object,
}

impl<'a> Annotations<'a> {
    pub(crate) fn of(object: &'a Object) -> Self {
        Self { object }
    }

    pub(crate) fn written_wave(self) -> &'a Node {
        self.object.annotation(WAVE)
    }

    /// `Wave` in `gitops-engine/pkg/sync/syncwaves/waves.go`: Helm's hook weight counts if the wave
    /// is no number. An object with neither is in wave 0.
    pub(crate) fn wave(self) -> Option<i64> {
        integer(self.written_wave())
            .or_else(|| integer(self.object.annotation("helm.sh/hook-weight")))
    }

    /// Whether it has a wave or a hook that only Argo CD understands.
    pub(crate) fn is_for_argo_cd(self) -> bool {
        !self.written_wave().is_null() || !self.object.annotation(HOOK).is_null()
    }

    pub(crate) fn is_hook(self) -> bool {
        !self.object.annotation(HOOK).is_null() || !self.object.annotation(HELM_HOOK).is_null()
    }

    /// `Types` in `gitops-engine/pkg/sync/hook/hook.go`: Argo CD's own hooks, or else Helm's.
    pub(crate) fn hook_types(self) -> impl Iterator<Item = &'a str> {
        let has_own = self.object.annotation_entries(HOOK).next().is_some();
        self.object
            .annotation_entries(if has_own { HOOK } else { HELM_HOOK })
    }

    /// Whether its kind is not looked up before the sync starts.
    pub(crate) fn skips_dry_run(self) -> bool {
        self.object
            .annotation_entries(SYNC_OPTIONS)
            .any(|option| option == SKIP_DRY_RUN)
    }

    /// The value of its own sync option `Delete`: `false` or `confirm`.
    pub(crate) fn delete_option(self) -> Option<&'a str> {
        self.object
            .annotation_entries(SYNC_OPTIONS)
            .find_map(|option| option.strip_prefix(DELETE))
    }

    /// `AnnotationIgnoreHealthCheck` in `common/common.go`.
    pub(crate) fn ignores_health_check(self) -> bool {
        self.object
            .annotation("argocd.argoproj.io/ignore-healthcheck")
            .str()
            == "true"
    }
}

/// A whole number, quoted or not.
fn integer(node: &Node) -> Option<i64> {
    node.as_int().or_else(|| node.as_str()?.parse().ok())
}
