//! Looking into the built-in catalog.

use wavegraph_graph::{Error, did_you_mean};
use wavegraph_render::catalog::Catalog;

/// The names of the built-in catalog's files, such as `charts/keda` and `kinds/cert-manager.io`.
pub fn catalog_names() -> Vec<String> {
    Catalog::built_in_files().map(|(name, _)| name).collect()
}

/// The text of a built-in catalog file. The part of its name before the `/` may be left out.
pub fn catalog_entry(name: &str) -> Result<&'static str, Error> {
    let short = |full: &str| {
        full.split_once('/')
            .map(|(_, short)| short.to_owned())
            .unwrap_or_default()
    };
    let found = Catalog::built_in_files().find(|(full, _)| full == name || short(full) == name);
    found.map(|(_, text)| text).ok_or_else(|| {
        let known: Vec<_> = catalog_names().iter().map(|full| short(full)).collect();
        let nearest = did_you_mean(name, known.iter().map(String::as_str));
        Error::UnknownName(format!("the catalog has no entry called `{name}`{nearest}"))
    })
}
