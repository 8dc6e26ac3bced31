//! Parses each module and file once, however many states use it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span};

use super::{Body, Module, parse};

type Cache<T> = Mutex<FxHashMap<String, Arc<OnceLock<T>>>>;

/// The modules and other HCL files of a repository, parsed on demand.
pub struct Library<'a> {
    pub sources: &'a Sources,
    modules: Cache<Arc<Module>>,
    files: Cache<Result<Arc<Body>, Problem>>,
}

/// The lock is released before `make` runs, so that threads only wait for the key that they need.
fn cached<T: Clone>(cache: &Cache<T>, key: &str, make: impl FnOnce() -> T) -> T {
    let cell = cache
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(key.to_owned())
        .or_default()
        .clone();
    cell.get_or_init(make).clone()
}

impl<'a> Library<'a> {
    pub fn new(sources: &'a Sources) -> Library<'a> {
        Library {
            sources,
            modules: Mutex::default(),
            files: Mutex::default(),
        }
    }

    pub fn module(&self, directory: &str) -> Arc<Module> {
        cached(&self.modules, directory, || {
            Arc::new(Module::read(self.sources, directory))
        })
    }

    /// A file that is no part of a module, such as Terragrunt's. `span` is where it is named.
    pub fn file(&self, path: &str, span: Span) -> Result<Arc<Body>, Problem> {
        let file = self
            .sources
            .file(path)
            .map_err(|error| Problem::unreadable(path, &error, span))?;
        cached(&self.files, &file.path, || parse::body(&file).map(Arc::new))
    }
}
