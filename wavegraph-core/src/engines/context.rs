//! What engines read.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use wavegraph_hcl::{Library, Parsed};
use wavegraph_procedures::{self as procedures, Command, Procedure, Variables};
use wavegraph_render::catalog::Catalog;
use wavegraph_render::repositories::Repositories;
use wavegraph_render::{Renderer, helm, kustomize};
use wavegraph_source::{Sources, Span};

use super::Volume;
use super::entry::Includes;
use crate::config::Config;

/// The text of a script, its directory and its variables.
type ScriptRun = (String, String, Variables);

/// The files, and what is worked out from them alone. All environments share one.
pub(crate) struct Shared {
    pub(crate) sources: Arc<Sources>,
    pub(crate) charts: Arc<helm::Cache>,
    /// These hold only where the top-level `repos` do, since a base may lie in another checkout.
    pub(crate) kustomizations: Arc<kustomize::Cache>,
    modules: Arc<Parsed>,
    includes: OnceLock<Includes>,
    /// As they are with no variables set.
    procedures: OnceLock<Arc<[Procedure]>>,
    scripts: Mutex<FxHashMap<ScriptRun, Arc<[Command]>>>,
}

impl Shared {
    pub(crate) fn new(sources: Sources) -> Arc<Shared> {
        Arc::new(Shared {
            sources: Arc::new(sources),
            charts: Arc::default(),
            kustomizations: Arc::default(),
            modules: Arc::default(),
            includes: OnceLock::new(),
            procedures: OnceLock::new(),
            scripts: Mutex::default(),
        })
    }
}

/// What the engines of one analysis read. It can be shared between threads.
pub(crate) struct Context {
    pub(crate) shared: Arc<Shared>,
    pub(crate) renderer: Renderer,
    pub(crate) config: Arc<Config>,
    pub(crate) repositories: Arc<Repositories>,
    pub(crate) volume: Volume,
}

impl Context {
    pub(crate) fn sources(&self) -> &Sources {
        &self.renderer.sources
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.renderer.catalog
    }

    pub(crate) fn library(&self) -> Library<'_> {
        Library::sharing(self.sources(), self.shared.modules.clone())
    }

    pub(crate) fn includes(&self) -> &Includes {
        once(&self.shared.includes, || Includes::read(self.sources()))
    }

    /// The environment variables that the user has set for commands.
    pub(crate) fn exported(&self) -> Variables {
        self.config.variables.clone().into_iter().collect()
    }

    /// The commands of a script that may stand in many places. Those that it spells out have no span.
    pub(crate) fn commands_of(
        &self,
        script: &str,
        directory: &str,
        variables: Variables,
    ) -> Arc<[Command]> {
        let scripts = || {
            self.shared
                .scripts
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let key = (script.to_owned(), directory.to_owned(), variables);
        if let Some(known) = scripts().get(&key) {
            return known.clone();
        }
        let read = procedures::read_shell(self.sources(), script, directory, &key.2, Span::NONE);
        scripts().entry(key).or_insert(read.into()).clone()
    }

    /// Those that the config names, or else all. The loader has refused a name that cannot be read.
    pub(crate) fn procedures(&self) -> Arc<[Procedure]> {
        let variables = self.exported();
        let find = || procedures::find(self.sources(), &variables).into();
        match &self.config.bootstrap {
            Some(names) => {
                let read = |name: &String| procedures::read(self.sources(), name, &variables);
                names.iter().flat_map(read).flatten().collect()
            }
            None if variables.is_empty() => once(&self.shared.procedures, find).clone(),
            None => find(),
        }
    }
}

/// Not `get_or_init` alone: while the parallel work waits, its thread may come here again.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
