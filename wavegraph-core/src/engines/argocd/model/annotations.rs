//! The annotations by which any object steers its sync. They follow
//! `gitops-engine/pkg/sync/common/types.go`, and for Helm's `gitops-engine/pkg/sync/hook/helm/`.

use wavegraph_graph::holds_variable;
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

pub(crate) const WAVE: &str = "argocd.argoproj.io/sync-wave";
pub(crate) const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";

/// `NewHookType`.
const SYNC_HOOKS: [&str; 5] = ["PreSync", "Sync", "PostSync", "SyncFail", "Skip"];
/// `controller/hook.go` runs these when the Application is deleted.
const DELETION_HOOKS: [&str; 2] = ["PreDelete", "PostDelete"];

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

    /// Whether it is left out of the comparison: as a hook, or because it is skipped.
    pub(crate) fn is_hook(self) -> bool {
        let helm_hook = self.object.annotation(HELM_HOOK);
        !self.object.annotation(HOOK).is_null()
            || (!helm_hook.is_null() && helm_hook.str() != "crd-install")
    }

    /// `Types` in `gitops-engine/pkg/sync/hook/hook.go`: Argo CD's own hooks, or else Helm's.
    pub(crate) fn hook_types(self) -> impl Iterator<Item = &'a str> {
        let mut own = self.object.annotation_entries(HOOK);
        let has_own = own.any(|hook| SYNC_HOOKS.contains(&hook));
        self.object
            .annotation_entries(if has_own { HOOK } else { HELM_HOOK })
            .filter(move |hook| SYNC_HOOKS.contains(hook) == has_own)
    }

    /// Argo CD's hook annotation, if it names none of the hooks that there are.
    pub(crate) fn misspelt_hook(self) -> Option<&'a Node> {
        let written = self.object.annotation(HOOK);
        let is_known = |hook| SYNC_HOOKS.contains(&hook) || DELETION_HOOKS.contains(&hook);
        let is_misspelt = written.as_str().is_some_and(|text| !holds_variable(text))
            && !self.object.annotation_entries(HOOK).any(is_known);
        is_misspelt.then_some(written)
    }

    /// The annotation that has a hook deleted once the sync has succeeded. Argo CD's policies and Helm's
    /// add up (`gitops-engine/pkg/sync/hook/delete_policy.go`).
    pub(crate) fn deletion_on_success(self) -> Option<&'a Node> {
        let policies = [
            ("argocd.argoproj.io/hook-delete-policy", "HookSucceeded"),
            ("helm.sh/hook-delete-policy", "hook-succeeded"),
        ];
        let (key, _) = policies.into_iter().find(|(key, policy)| {
            let mut written = self.object.annotation_entries(key);
            written.any(|entry| entry == *policy)
        })?;
        self.is_hook().then(|| self.object.annotation(key))
    }

    pub(crate) fn has_sync_option(self, option: &str) -> bool {
        self.object
            .annotation_entries(SYNC_OPTIONS)
            .any(|entry| entry == option)
    }

    /// Of an Application, the annotation that makes the controller leave it alone (`canProcessApp` in
    /// `controller/appcontroller.go`).
    pub(crate) fn skip_reconcile(self) -> Option<&'a Node> {
        let written = self.object.annotation("argocd.argoproj.io/skip-reconcile");
        matches!(written.str(), "1" | "t" | "T" | "true" | "True" | "TRUE").then_some(written)
    }

    /// Whether its kind is not looked up before the sync starts.
    pub(crate) fn skips_dry_run(self) -> bool {
        self.has_sync_option(SKIP_DRY_RUN)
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
