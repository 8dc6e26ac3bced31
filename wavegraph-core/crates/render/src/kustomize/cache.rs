//! Bases, each built once however many overlays use it.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::build::Build;
use super::limits::Usage;
use super::release::{Program, Release};

#[derive(Default)]
pub struct Cache {
    /// By who builds, and by directory.
    bases: RwLock<FxHashMap<(Program, String), Arc<Base>>>,
    installed: OnceLock<Option<Release>>,
}

pub(super) struct Base {
    pub(super) build: Build,
    /// What building it took, so that a limit is met at the same point with or without the cache.
    pub(super) usage: Usage,
    pub(super) depth: usize,
}

impl Cache {
    /// The release that the repository installs. `find` searches for it, unless that has been done.
    pub fn installed_release(&self, find: impl FnOnce() -> Option<Release>) -> Option<Release> {
        if let Some(&known) = self.installed.get() {
            return known;
        }
        // Not inside `get_or_init`: while a parallel search waits, its thread may come here again.
        let found = find();
        *self.installed.get_or_init(|| found)
    }

    pub(super) fn get(&self, program: Program, directory: &str) -> Option<Arc<Base>> {
        let bases = self.bases.read().unwrap_or_else(PoisonError::into_inner);
        bases.get(&(program, directory.to_owned())).cloned()
    }

    pub(super) fn insert(&self, directory: &str, base: Base) {
        let mut bases = self.bases.write().unwrap_or_else(PoisonError::into_inner);
        bases.insert((base.build.program, directory.to_owned()), Arc::new(base));
    }
}
