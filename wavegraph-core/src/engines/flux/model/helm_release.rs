//! helm-controller's API.

use wavegraph_source::Node;

use super::{HelmChart, RefField, UnitSpec};
use crate::engines::view::{FromNode, List, view};

view! {
    /// `HelmReleaseSpec` in helm-controller's `api/v2/helmrelease_types.go`.
    HelmRelease<'a> {
        /// The HelmChart that the controller creates, unless `chartRef` names one.
        chart: HelmChart<'a> = "chart"."spec",
        /// Unset means `[TARGET_NAMESPACE-]NAME`.
        release_name: Option<&'a str> = "releaseName",
        /// Where Helm keeps its record. Unset means the HelmRelease's own namespace.
        storage_namespace: &'a Node = "storageNamespace",
        install: InstallSettings<'a> = "install",
        /// `poller` or `legacy`. Unset leaves the choice to the controller's version of Helm.
        wait_strategy: Option<&'a str> = "waitStrategy"."name",
        /// `enabled`, `warn` or `disabled`, which is the default.
        drift_detection_mode: &'a str = "driftDetection"."mode",
        values: &'a Node = "values",
        post_renderers: List<'a, PostRenderer<'a>> = "postRenderers",
    }
}

impl<'a> HelmRelease<'a> {
    pub(crate) fn common(self) -> UnitSpec<'a> {
        UnitSpec::of(self.node)
    }

    pub(crate) fn chart_ref(self) -> RefField<'a> {
        RefField::at(self.node, "chartRef", "OCIRepository")
    }

    /// Each entry is a [`ValuesReference`] too.
    pub(crate) fn values_from(self) -> RefField<'a> {
        RefField::at(self.node, "valuesFrom", "ConfigMap")
    }

    /// The fields that name what the controller reads before it installs anything.
    pub(crate) fn input_fields(self) -> [RefField<'a>; 5] {
        let chart_source = RefField {
            path: "chart.spec.sourceRef",
            ..self.chart().source_ref()
        };
        let [kube_config_secret, kube_config_map] = self.common().kube_config();
        [
            chart_source,
            self.chart_ref(),
            self.values_from(),
            kube_config_secret,
            kube_config_map,
        ]
    }
}

view! {
    /// `Install` in helm-controller's `api/v2/helmrelease_types.go`.
    InstallSettings<'a> {
        creates_namespace: bool = "createNamespace",
        disables_hooks: bool = "disableHooks",
        disables_wait: bool = "disableWait",
        disables_wait_for_jobs: bool = "disableWaitForJobs",
        /// `RemediateOnFailure` or `RetryOnFailure`. Unset leaves the choice to a feature gate.
        strategy: Option<&'a str> = "strategy"."name",
    }
}

impl<'a> InstallSettings<'a> {
    /// The policy in `crds` beats the older `skipCRDs`.
    pub(crate) fn skips_crds(self) -> bool {
        match self.node.field("crds").non_empty() {
            Some(policy) => policy == "Skip",
            None => self.node.field("skipCRDs").is_true(),
        }
    }

    /// The pause of `RetryOnFailure`, with the default of `InstallStrategy.GetRetryInterval`.
    pub(crate) fn retry_interval(self) -> &'a str {
        let interval = self.node.at("strategy.retryInterval");
        interval.non_empty().unwrap_or("5m")
    }

    /// How often it uninstalls and tries again: never by default, and without limit if negative.
    pub(crate) fn remediation_retries(self) -> i64 {
        self.node.at("remediation.retries").as_int().unwrap_or(0)
    }
}

view! {
    /// `ValuesReference` in helm-controller's `api/v2beta2/reference_types.go`. `api/v2` takes the
    /// same type from a library.
    ValuesReference<'a> {
        /// Set if the key holds one value, which belongs at this path.
        target_path: Option<&'a str> = "targetPath",
    }
}

impl<'a> ValuesReference<'a> {
    pub(crate) fn values_key(self) -> &'a str {
        let key = self.node.field("valuesKey");
        key.non_empty().unwrap_or("values.yaml")
    }
}

view! {
    /// `PostRenderer` in helm-controller's `api/v2/helmrelease_types.go`.
    PostRenderer<'a> {
        /// Lists of patches and images, under the keys that `kustomization.yaml` has for them.
        kustomize: &'a Node = "kustomize",
    }
}
