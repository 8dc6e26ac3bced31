//! A first config for a repository.

use super::Platform;
use crate::edit::Changes;
use crate::report::draft;
use crate::{Error, config};

impl Platform {
    /// A draft of `wavegraph.yaml`: environments, entry points, other repositories, unknown variables and
    /// prerequisites. What only a person can confirm is in comments.
    pub fn draft_config(&self) -> String {
        draft::render(&self.analyses, &self.prerequisites)
    }

    /// The change that adds [`draft_config`](Platform::draft_config) to a repository without a config.
    pub fn init(&self) -> Result<Changes, Error> {
        let sources = self.main().sources();
        if let Some(name) = config::file_in(sources) {
            return Err(Error::Impossible(format!(
                "{name} exists already; `wavegraph init` without --write prints what it leaves open"
            )));
        }
        let mut changes = Changes::new(sources);
        changes.record(
            config::FILE_NAME.into(),
            None,
            Some(self.draft_config().into()),
        );
        Ok(changes)
    }
}
