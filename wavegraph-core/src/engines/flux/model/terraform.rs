//! tofu-controller's API.

use wavegraph_source::Node;

use super::{RefField, UnitSpec};
use crate::engines::view::{FromNode, List, view};

view! {
    /// `TerraformSpec` in tofu-controller's `api/v1alpha2/terraform_types.go`.
    Terraform<'a> {
        /// `ShouldRetry` counts the first attempt among these. Unset or negative means no limit.
        remediation_retries: Option<i64> = "remediation"."retries",
        /// `auto`, `disable`, or the id of the one plan that may be applied.
        approve_plan: &'a Node = "approvePlan",
        plan_only: &'a Node = "planOnly",
        /// It applies every plan without approval.
        force: &'a Node = "force",
        /// It destroys what it would otherwise apply.
        destroys: bool = "destroy",
        /// Without `retries` in it, that is 0.
        remediation: &'a Node = "remediation",
        /// Files that the runner adds, which may be part of the module.
        file_mappings: &'a [Node] = "fileMappings",
        destroys_on_deletion: bool = "destroyResourcesOnDeletion",
        backend_config: BackendConfig<'a> = "backendConfig",
        backend_configs_from: &'a Node = "backendConfigsFrom",
        /// Set if Terraform Cloud holds the state.
        cloud: &'a Node = "cloud",
        /// The account of the runner pod.
        service_account_name: &'a Node = "serviceAccountName",
        vars: List<'a, Variable<'a>> = "vars",
        vars_from: List<'a, VarsReference<'a>> = "varsFrom",
        outputs_secret: OutputsSecret<'a> = "writeOutputsToSecret",
    }
}

impl<'a> Terraform<'a> {
    pub(crate) fn common(self) -> UnitSpec<'a> {
        UnitSpec::of(self.node)
    }

    pub(crate) fn source_ref(self) -> RefField<'a> {
        RefField::at(self.node, "sourceRef", "GitRepository")
    }

    /// With the default of `WorkspaceName`.
    pub(crate) fn workspace(self) -> &'a str {
        self.node
            .field("workspace")
            .non_empty()
            .unwrap_or("default")
    }

    /// Whether it keeps a copy of each plan that `tfctl show plan` can print.
    pub(crate) fn stores_readable_plan(self) -> bool {
        matches!(self.node.field("storeReadablePlan").str(), "human" | "json")
    }

    /// Whether other objects or files may give it variables, besides those in `vars`.
    pub(crate) fn has_variables_elsewhere(self) -> bool {
        let keys = ["varsFrom", "tfVarsFiles", "fileMappings", "values"];
        keys.iter().any(|key| !self.node.field(key).is_null())
    }

    /// The pause after a failure, with the default of `GetRetryInterval`.
    pub(crate) fn retry_interval(self) -> &'a str {
        let interval = self.node.field("retryInterval");
        interval.non_empty().unwrap_or("15s")
    }

    /// The fields that name what the controller reads before it plans.
    pub(crate) fn input_fields(self) -> [RefField<'a>; 4] {
        [
            self.source_ref(),
            RefField::at(self.node, "varsFrom", "Secret"),
            RefField::at(self.node, "backendConfigsFrom", "Secret"),
            RefField::at(self.node, "readInputsFromSecrets", "Secret"),
        ]
    }
}

view! {
    /// `BackendConfigSpec` in the same file.
    BackendConfig<'a> {
        /// The module's own backend stands.
        is_disabled: bool = "disable",
        /// A backend block that replaces the controller's own.
        custom_configuration: Option<&'a str> = "customConfiguration",
        secret_suffix: &'a str = "secretSuffix",
    }
}

view! {
    /// `Variable` in the same file.
    Variable<'a> {
        name: &'a str = "name",
        value: &'a Node = "value",
        value_from: &'a Node = "valueFrom",
    }
}

view! {
    /// `WriteOutputsToSecretSpec` in the same file.
    OutputsSecret<'a> {
        name: &'a Node = "name",
        /// Each is `OUTPUT` or `OUTPUT:KEY`. Unset means all outputs.
        outputs: &'a [Node] = "outputs",
    }
}

view! {
    /// `VarsReference` in `api/v1alpha2/reference_types.go`.
    VarsReference<'a> {
        kind: &'a str = "kind",
        name: &'a str = "name",
        /// Each is `KEY` or `KEY:VARIABLE`. Unset means all keys.
        keys: &'a [Node] = "varsKeys",
    }
}

view! {
    /// The values of the controller's chart, as in `charts/tofu-controller/values.yaml`.
    TofuChartValues<'a> {
        allow_cross_namespace_refs: &'a Node = "allowCrossNamespaceRefs",
    }
}
