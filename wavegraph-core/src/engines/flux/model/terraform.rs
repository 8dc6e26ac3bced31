//! tofu-controller's API, as far as it works like Flux's own.

use super::RefField;
use crate::engines::view::{FromNode, view};

view! {
    /// `TerraformSpec` in tofu-controller's `api/v1alpha2/terraform_types.go`.
    Terraform<'a> {
        /// `ShouldRetry` counts the first attempt among these. Unset or negative means no limit.
        remediation_retries: Option<i64> = "remediation"."retries",
    }
}

impl<'a> Terraform<'a> {
    /// The pause after a failure, with the default of `GetRetryInterval`.
    pub(crate) fn retry_interval(self) -> &'a str {
        let interval = self.node.field("retryInterval");
        interval.non_empty().unwrap_or("15s")
    }

    /// The fields that name what the controller reads before it plans.
    pub(crate) fn input_fields(self) -> [RefField<'a>; 3] {
        [
            RefField::at(self.node, "sourceRef", "GitRepository"),
            RefField::at(self.node, "varsFrom", "Secret"),
            RefField::at(self.node, "backendConfigsFrom", "Secret"),
        ]
    }
}
