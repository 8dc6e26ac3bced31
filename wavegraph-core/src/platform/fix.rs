//! Mending a repository.

use super::Platform;
use crate::fix::{self, Fix, FixOptions};

impl Platform {
    /// The edits that mend what a change of order can. Each was analysed, and leaves nothing graver
    /// in any environment.
    pub fn fix(&self, options: &FixOptions) -> Fix {
        if self.loader.environments.is_empty() {
            return fix::run_all(&self.analyses, &[], options);
        }
        // The environments that were not asked for may share the files that are edited.
        let mut whole = self.loader.clone();
        whole.environments.clear();
        let mut fix = fix::run_all(&self.analyses, &[], options);
        if !fix.changes.is_empty() {
            match whole.analyse() {
                Ok(all) => fix = fix::run_all(&self.analyses, &all, options),
                Err(error) => fix.notes.push(format!(
                    "The other environments could not be checked, and may share the edited files: {error}"
                )),
            }
        }
        fix
    }
}
