//! What `catalog/terraform/links.yaml` says.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::engines::terraform::knowledge::table;

pub(super) static LINKS: LazyLock<Links> = LazyLock::new(|| {
    table(include_str!(
        "../../../../crates/render/catalog/terraform/links.yaml"
    ))
});

#[derive(Deserialize)]
pub(super) struct Links {
    pub(super) finds: IndexMap<String, String>,
    pub(super) names: Vec<String>,
    pub(super) ids: Vec<String>,
    pub(super) logins: Vec<Login>,
    pub(super) workspaces: Workspaces,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Login {
    pub(super) settings: Vec<String>,
    #[serde(rename = "type")]
    pub(super) type_name: String,
    pub(super) name: String,
    #[serde(default)]
    pub(super) given: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Workspaces {
    #[serde(rename = "type")]
    pub(super) type_name: String,
    pub(super) modules: Vec<String>,
    pub(super) names: Vec<String>,
    pub(super) tags: Vec<String>,
    pub(super) directories: Vec<String>,
}
