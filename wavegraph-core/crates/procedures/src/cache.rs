//! What is parsed once and shared by all the procedures of one search.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::runners::Justfile;
use crate::shell::Block;

#[derive(Default)]
pub(crate) struct Cache {
    /// By their text.
    pub(crate) scripts: Memo<Block>,
    /// By their path.
    pub(crate) justfiles: Memo<Justfile>,
}

pub(crate) struct Memo<T>(Mutex<FxHashMap<String, Slot<T>>>);

type Slot<T> = Arc<OnceLock<Arc<T>>>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<T> Memo<T> {
    pub(crate) fn get(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = match slots.get(key) {
            Some(slot) => slot.clone(),
            None => slots.entry(key.to_owned()).or_default().clone(),
        };
        drop(slots);
        slot.get_or_init(|| Arc::new(make())).clone()
    }
}
