//! The charts that start a GitOps engine, and the API versions that Flux has dropped.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use smol_str::SmolStr;
use wavegraph_source::manifest::Object;

use super::{Catalog, Version};

static CHARTS: LazyLock<IndexMap<String, String>> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("../../catalog/engines.yaml"))
        .expect("a test parses the built-in list of engine charts")
});

/// Each chart that starts a GitOps engine, with that engine's name.
pub fn engine_charts() -> &'static IndexMap<String, String> {
    &CHARTS
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct RemovedApis {
    /// The first release of Flux that does not serve them.
    since_flux: Version,
    api_versions: Vec<SmolStr>,
}

/// The release of Flux that stopped serving the object's API version, if one has.
pub fn removed_from_flux(object: &Object) -> Option<Version> {
    Catalog::built_in()
        .files_about(object.group())
        .flat_map(|file| &file.removed_apis)
        .find(|removed| {
            removed
                .api_versions
                .iter()
                .any(|api| api == object.api_version())
        })
        .map(|removed| removed.since_flux)
}
