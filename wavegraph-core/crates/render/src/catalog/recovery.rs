//! What a person must have in hand to bring a platform up from nothing.

use serde::Deserialize;
use smol_str::SmolStr;
use wavegraph_source::manifest::Object;

use super::expression::Path;
use super::subject::Subject;
use super::teardown::is_among;
use super::{Catalog, files};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct RecoveryEntries {
    secrets: Vec<SecretEntry>,
    node_directories: Vec<SmolStr>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SecretEntry {
    /// Written `group/Kind`, and may hold `*`.
    kinds: Vec<SmolStr>,
    requires: Option<String>,
    /// Where the object names its store.
    store: Option<Path>,
    /// Where it names the entries that it reads from that store.
    #[serde(default)]
    keys: Vec<Path>,
}

/// What an operator needs from outside the repository to turn an object into a Secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SecretSource<'a> {
    /// Something to have in hand, such as a private key, in words for a runbook.
    pub requires: Option<&'a str>,
    /// The name of the secret store; empty if the object names none.
    pub store: &'a str,
    /// The entries that the store must hold.
    pub keys: Vec<&'a str>,
}

impl Catalog {
    /// Where the Secret that is made from an object gets its content, by the first entry for its kind.
    pub fn secret_source<'a>(&'a self, object: &'a Object) -> Option<SecretSource<'a>> {
        let entry = self
            .files_about(object.group())
            .flat_map(|file| &file.recovery.secrets)
            .find(|entry| is_among(&entry.kinds, object))?;
        let subject = Subject::new(&object.node, &[]);
        let mut stores = entry.store.iter().flat_map(|path| subject.strings(path));
        Some(SecretSource {
            requires: entry.requires.as_deref(),
            store: stores.next().unwrap_or_default(),
            keys: entry
                .keys
                .iter()
                .flat_map(|path| subject.strings(path))
                .collect(),
        })
    }

    /// The directories in which repositories keep what makes their machines into a cluster.
    pub fn node_directories(&self) -> impl Iterator<Item = &str> {
        self.own()
            .chain(files::kubernetes())
            .flat_map(|file| &file.recovery.node_directories)
            .map(SmolStr::as_str)
    }
}
