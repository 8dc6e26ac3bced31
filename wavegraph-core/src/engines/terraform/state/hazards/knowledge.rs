//! The table in `catalog/terraform/hazards.yaml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::engines::terraform::knowledge::{RESOURCES, table};

pub(crate) static HAZARDS: LazyLock<Hazards> = LazyLock::new(|| {
    table(include_str!(
        "../../../../../crates/render/catalog/terraform/hazards.yaml"
    ))
});

#[derive(Deserialize)]
pub(crate) struct Hazards {
    pub(super) servers: Vec<String>,
    pub(crate) missing: Vec<String>,
    pub(super) scopes: Vec<String>,
    pub(super) types: IndexMap<String, Referent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Referent {
    name: Option<String>,
    pub(super) named_by: IndexMap<String, String>,
}

impl Hazards {
    /// The argument that holds the name of a resource of this type.
    pub(super) fn name_argument(&self, type_name: &str) -> Option<&str> {
        let own = self.types.get(type_name).and_then(|it| it.name.as_deref());
        own.or_else(|| Some(&RESOURCES.types.get(type_name)?.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_that_is_named_has_a_name() {
        for type_name in HAZARDS.types.keys() {
            assert!(HAZARDS.name_argument(type_name).is_some(), "{type_name}");
        }
    }
}
