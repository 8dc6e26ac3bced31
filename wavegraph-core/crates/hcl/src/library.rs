//! Parses each module and file once, however many states use it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{ReadError, SourceFile, Sources, Span, path};

use super::parse::{self, Syntax};
use super::{Body, Module, ModuleFile};

type Cache<T> = Mutex<FxHashMap<String, Arc<OnceLock<T>>>>;

/// The modules and other HCL files of a repository, parsed on demand.
pub struct Library<'a> {
    pub sources: &'a Sources,
    parsed: Arc<Parsed>,
}

/// What a library has parsed so far.
#[derive(Default)]
pub struct Parsed {
    modules: Cache<Arc<Module>>,
    files: Cache<Result<Arc<Body>, Problem>>,
    settings_files: Cache<Arc<[String]>>,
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
        Library::sharing(sources, Arc::default())
    }

    /// `parsed` must come from the same `sources`.
    pub fn sharing(sources: &'a Sources, parsed: Arc<Parsed>) -> Library<'a> {
        Library { sources, parsed }
    }

    pub fn module(&self, directory: &str) -> Arc<Module> {
        cached(&self.parsed.modules, directory, || {
            Arc::new(Module::read(self.sources, directory))
        })
    }

    /// The files of the module in `directory`, for `Module::with_files`.
    pub fn module_files(&self, directory: &str) -> Vec<ModuleFile> {
        let mut files = Vec::new();
        for name in Module::file_names(self.sources, directory) {
            let body =
                Module::file(self.sources, directory, &name).and_then(|file| self.parsed(&file));
            files.push((name, body.map(Arc::unwrap_or_clone)));
        }
        files
    }

    /// A file that is no part of a module, such as Terragrunt's. `span` is where it is named.
    pub fn file(&self, path: &str, span: Span) -> Result<Arc<Body>, Problem> {
        let error = match self.sources.file(path) {
            Ok(file) => return self.parsed(&file),
            Err(error) => error,
        };
        let message = format!("{} {error}", self.sources.shown(path));
        let is_listed = || {
            self.sources
                .list(path::parent(path))
                .iter()
                .any(|entry| entry.name == path::file_name(path))
        };
        Err(match error {
            // A link that leads nowhere may lead to what a build or a submodule brings.
            ReadError::Missing if !is_listed() => Problem::refused(message, span),
            _ => Problem::unread(message, span),
        })
    }

    fn parsed(&self, file: &SourceFile) -> Result<Arc<Body>, Problem> {
        cached(&self.parsed.files, &file.path, || {
            parse::load(file, Syntax::of(&file.path)).map(Arc::new)
        })
    }

    /// The files of settings that `find` lists for `directory`. Every state below it asks for them.
    pub fn settings_files(
        &self,
        directory: &str,
        find: impl FnOnce() -> Vec<String>,
    ) -> Arc<[String]> {
        cached(&self.parsed.settings_files, directory, || find().into())
    }
}
