//! Bases, each built once however many overlays use it.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::build::Build;
use super::limits::Usage;
use super::release::Program;

#[derive(Default)]
pub struct Cache {
    /// By who builds, and by directory.
    bases: RwLock<FxHashMap<(Program, String), Arc<Base>>>,
}

pub(super) struct Base {
    pub(super) build: Build,
    /// What building it took, so that a limit is met at the same point with or without the cache.
    pub(super) usage: Usage,
    pub(super) depth: usize,
}

impl Cache {
    pub(super) fn get(&self, program: Program, directory: &str) -> Option<Arc<Base>> {
        let bases = self.bases.read().unwrap_or_else(PoisonError::into_inner);
        bases.get(&(program, directory.to_owned())).cloned()
    }

    pub(super) fn insert(&self, directory: &str, base: Base) {
        let mut bases = self.bases.write().unwrap_or_else(PoisonError::into_inner);
        bases.insert((base.build.program, directory.to_owned()), Arc::new(base));
    }
}
