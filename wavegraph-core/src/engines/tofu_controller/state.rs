//! Where a Terraform object keeps its state.

use super::spec_of;
use crate::engines::flux::Unit;

/// The name of the Secret, in the object's namespace, that holds its state. There is none with another
/// backend, or where no state can be stored.
pub(super) fn state_secret(unit: &Unit) -> Option<String> {
    let suffix = state_suffix(unit).filter(|suffix| !suffix.is_empty())?;
    Some(format!("tfstate-{}-{suffix}", spec_of(unit).workspace()))
}

/// The `secret_suffix` of the Kubernetes backend that the controller writes; `None` with another
/// backend. The object's name stands in for it only if there is no `backendConfig` at all.
pub(super) fn state_suffix(unit: &Unit) -> Option<&str> {
    let spec = spec_of(unit);
    let backend = spec.backend_config();
    if backend.is_disabled() || backend.custom_configuration().is_some() || !spec.cloud().is_null()
    {
        None
    } else if backend.node.is_null() {
        Some(unit.name())
    } else {
        Some(backend.secret_suffix())
    }
}
