//! Says what to read, and reads it.

mod command;
mod environments;
mod roots;
mod settings;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavegraph_graph::LoadError;
use wavegraph_source::git::GitTree;
use wavegraph_source::{DiskTree, MemoryTree, Sources, Tree, path};

use self::environments::{MissingRoots, Runs};
use super::Platform;
use crate::analysis::Analysis;
use crate::config::{self, Config};
use crate::engines::entry::reach;
use crate::report::text::unsearched;
use crate::{Error, edit};

#[derive(Clone, Debug)]
enum Origin {
    Directory(PathBuf),
    Memory(Arc<MemoryTree>),
}

/// Reads a repository into a [`Platform`]. Loading writes, runs and downloads nothing.
///
/// ```
/// use wavegraph_core::Loader;
///
/// let config = "{version: 1, phases: [{name: unseal-vault, needs: [Namespace/vault]}]}";
/// let platform = Loader::from_files([("wavegraph.yaml", config)]).load()?;
///
/// assert_eq!(platform.prerequisites()[0].need, "Namespace/vault");
/// # Ok::<(), wavegraph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    origin: Origin,
    revision: Option<String>,
    pub(super) since: Option<String>,
    roots: Vec<String>,
    pub(super) environments: Vec<String>,
    var_files: Vec<PathBuf>,
    variables: Vec<(String, String)>,
    workspace: Option<String>,
    config: Option<GivenConfig>,
    allowed: Vec<PathBuf>,
    catalog: Vec<String>,
    pub(super) cache: Option<PathBuf>,
}

/// A config that the caller gives in place of the repository's own.
#[derive(Clone, Debug)]
enum GivenConfig {
    File(PathBuf),
    Text(String),
}

impl Loader {
    /// Reads the repository in a directory.
    pub fn new(directory: impl Into<PathBuf>) -> Loader {
        Loader::of(Origin::Directory(directory.into()))
    }

    /// Reads files held in memory, each given as its path, with `/` between parts, and its content.
    pub fn from_files<P: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Loader {
        Loader::of(Origin::Memory(Arc::new(files.into_iter().collect())))
    }

    fn of(origin: Origin) -> Loader {
        Loader {
            origin,
            revision: None,
            since: None,
            roots: Vec::new(),
            environments: Vec::new(),
            var_files: Vec::new(),
            variables: Vec::new(),
            workspace: None,
            config: None,
            allowed: Vec::new(),
            catalog: Vec::new(),
            cache: None,
        }
    }

    /// Reads this Git revision in place of the work tree.
    pub fn revision(self, revision: impl Into<String>) -> Loader {
        Loader {
            revision: Some(revision.into()),
            ..self
        }
    }

    /// Keeps only the findings that this Git revision does not have, or has in a milder form, and
    /// adds one for each need whose provider is gone since then.
    pub fn since(self, revision: impl Into<String>) -> Loader {
        Loader {
            since: Some(revision.into()),
            ..self
        }
    }

    /// Names an entry point, from the top of the repository, in place of discovery and of the
    /// config's `roots`.
    pub fn root(mut self, path: impl Into<String>) -> Loader {
        self.roots.push(path.into());
        self
    }

    /// Reads only this environment, and any others that are named so. Without one, all are read.
    ///
    /// ```
    /// use wavegraph_core::Loader;
    ///
    /// let loader = Loader::from_files([
    ///     ("network/main.tf", r#"variable "size" {}"#),
    ///     ("network/envs/staging.tfvars", "size = 1"),
    ///     ("network/envs/production.tfvars", "size = 3"),
    /// ]);
    /// assert_eq!(loader.load()?.environments().len(), 2);
    /// assert_eq!(loader.environment("staging").load()?.environments()[0].name, "staging");
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn environment(mut self, name: impl Into<String>) -> Loader {
        let name = name.into();
        if !self.environments.contains(&name) {
            self.environments.push(name);
        }
        self
    }

    /// Gives each Terraform state this file of variables, in place of those that would be discovered.
    /// It is looked for from the top of the repository, then from the current directory, and then from
    /// each state's own.
    pub fn var_file(mut self, file: impl Into<PathBuf>) -> Loader {
        self.var_files.push(file.into());
        self
    }

    /// Sets a Terraform variable, a Flux substitution and an environment variable of this name.
    pub fn variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Loader {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Sets the workspace of each Terraform state.
    pub fn workspace(self, name: impl Into<String>) -> Loader {
        Loader {
            workspace: Some(name.into()),
            ..self
        }
    }

    /// Reads this config in place of the repository's `wavegraph.yaml`. It may name any checkout.
    pub fn config(self, file: impl Into<PathBuf>) -> Loader {
        Loader {
            config: Some(GivenConfig::File(file.into())),
            ..self
        }
    }

    /// As [`config`](Loader::config), with the config's YAML or JSON itself. Locations in it name the
    /// file `<config>/wavegraph.yaml`.
    pub fn config_text(self, text: impl Into<String>) -> Loader {
        Loader {
            config: Some(GivenConfig::Text(text.into())),
            ..self
        }
    }

    /// Lets the repository's own config name checkouts and catalog entries in this directory.
    pub fn allow(mut self, directory: impl Into<PathBuf>) -> Loader {
        self.allowed.push(directory.into());
        self
    }

    /// Adds catalog entries, given as the text of a catalog file.
    pub fn catalog(mut self, entries: impl Into<String>) -> Loader {
        self.catalog.push(entries.into());
        self
    }

    /// Keeps fetched content in this directory in place of the user's cache.
    pub fn cache(self, directory: impl Into<PathBuf>) -> Loader {
        Loader {
            cache: Some(directory.into()),
            ..self
        }
    }

    /// Reads and judges the repository.
    pub fn load(&self) -> Result<Platform, Error> {
        self.try_load().map_err(Error::from)
    }

    /// As [`load`](Loader::load), with an error that also has the line at fault and its cause.
    ///
    /// ```
    /// use wavegraph_core::Loader;
    ///
    /// let loader = Loader::from_files([("wavegraph.yaml", "version: 1\ncomplete: maybe")]);
    /// let Err(error) = loader.try_load() else { panic!("`maybe` is no boolean") };
    /// assert_eq!(error.location().unwrap().to_string(), "wavegraph.yaml:2");
    /// ```
    pub fn try_load(&self) -> Result<Platform, LoadError> {
        let analyses = self.analyse()?;
        if analyses.iter().all(|it| it.graph().phases().is_empty()) {
            return Err(self.nothing_found(&analyses[0]).into());
        }
        self.check_var_files(&analyses)?;
        if let Some(revision) = &self.since {
            let earlier = |sources| self.analyse_earlier(sources, &analyses[0]);
            let before = self.at_revision(revision, earlier)?;
            return Platform::compared(analyses, before, self);
        }
        Ok(Platform::new(analyses, self.clone()))
    }

    fn nothing_found(&self, analysis: &Analysis) -> Error {
        let advice = reach::jsonnet_advice(analysis.sources()).unwrap_or_else(|| {
            let config = config::FILE_NAME;
            format!("name an entry point with --root, or declare phases in {config}")
        });
        Error::NothingFound(format!(
            "nothing to analyse in {}: found no {}; {advice}{}",
            self.shown(),
            entry_points(analysis),
            unsearched::lines(analysis.sources(), &[], false),
        ))
    }

    /// Undoes a write that was killed halfway, removes what it left, and returns the files put back.
    ///
    /// Until then, [`load`](Loader::load) refuses a repository whose files are part new and part old.
    /// This changes nothing if one of the written files has been edited since.
    pub fn restore(&self) -> Result<Vec<String>, Error> {
        let Some(directory) = self.directory() else {
            return Ok(Vec::new());
        };
        let tree = open_directory(directory)?;
        edit::restore(tree.directory().unwrap_or(directory))
            .map_err(|error| Error::Write(error.to_string()))
    }

    /// There is at least one.
    pub(super) fn analyse(&self) -> Result<Vec<Analysis>, LoadError> {
        if let Some(revision) = &self.revision {
            return self.at_revision(revision, |sources| self.analyse_sources(sources));
        }
        let tree = match &self.origin {
            Origin::Directory(directory) => open_directory(directory)?,
            Origin::Memory(files) => files.clone(),
        };
        self.analyse_sources(Sources::new(tree))
    }

    fn analyse_sources(&self, sources: Sources) -> Result<Vec<Analysis>, LoadError> {
        edit::check_whole(&sources)
            .map_err(|error| LoadError::from(Error::Read(error.to_string())).caused_by(error))?;
        if self.config.is_none() {
            config::check_name(&sources)?;
        }
        let config = self.read_config(&sources)?;
        settings::check_bootstrap(&sources, &config)?;
        Runs::new(self, sources, MissingRoots::Refused).analyse(&config)
    }

    /// An earlier revision, read as far as possible as `now` was; nothing if it has none of the roots.
    /// A fault in its config is no error, since nobody can mend the past.
    fn analyse_earlier(
        &self,
        mut sources: Sources,
        now: &Analysis,
    ) -> Result<Vec<Analysis>, LoadError> {
        let mut config = match self.read_config(&sources) {
            Ok(config) if !config.document.is_null() => config,
            // It is read with today's config, or a change that adds or mends the config would be
            // blamed for every old fault that the config uncovers.
            _ => {
                if let Some(file) = self.config_file(now.sources())?
                    && let Ok(today) = now.sources().bytes(&file)
                {
                    sources = sources.with_edits(vec![(file, today)]);
                }
                Config {
                    phases: Vec::new(),
                    ..self.read_config(&sources).unwrap_or_default()
                }
            }
        };
        config.catalog.retain(|entry| {
            path::join("", entry).is_none_or(|entry| sources.resolve(&entry).is_ok())
        });
        if let Some(procedures) = &mut config.bootstrap {
            procedures.retain(|name| sources.is_file(name.split(':').next().unwrap_or(name)));
        }
        match Runs::new(self, sources, MissingRoots::Dropped).analyse(&config) {
            // The environment is new.
            Err(error) if matches!(error.kind(), Error::UnknownName(_)) => Ok(Vec::new()),
            analyses => analyses,
        }
    }

    fn shown(&self) -> String {
        match &self.origin {
            Origin::Directory(directory) => directory.display().to_string(),
            Origin::Memory(_) => "the files given".into(),
        }
    }

    pub(super) fn directory(&self) -> Option<&Path> {
        if let Origin::Directory(directory) = &self.origin {
            Some(directory)
        } else {
            None
        }
    }

    fn at_revision<T>(
        &self,
        revision: &str,
        read: impl FnOnce(Sources) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let Some(directory) = self.directory() else {
            return Err(self.bad_revision(revision, "they are not in a Git work tree"));
        };
        let tree = GitTree::open(directory, revision).map_err(|error| {
            self.bad_revision(revision, &error.to_string())
                .caused_by(error)
        })?;
        let tree = Arc::new(tree);
        let result = read(Sources::new(tree.clone()));
        // Otherwise a file that is only absent from the clone would pass for a fault.
        if let Some(file) = tree.lost_file() {
            let cause = format!("this clone lacks {file}; clone without --filter");
            return Err(self.bad_revision(revision, &cause));
        }
        result
    }

    fn bad_revision(&self, revision: &str, cause: &str) -> LoadError {
        Error::Read(format!(
            "cannot read {} at {revision}: {cause}",
            self.shown()
        ))
        .into()
    }
}

/// What the engines start from, as in "a, b or c".
fn entry_points(analysis: &Analysis) -> String {
    let engines = analysis.engines.iter().rev();
    let mut names: Vec<_> = engines
        .filter_map(|engine| engine.about().entry_point)
        .collect();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

fn open_directory(directory: &Path) -> Result<Arc<dyn Tree>, LoadError> {
    match DiskTree::open(directory) {
        Ok(tree) => Ok(Arc::new(tree)),
        Err(error) => {
            let message = format!(
                "cannot read {}: {error}; name a repository's directory",
                directory.display()
            );
            Err(LoadError::from(Error::Read(message)).caused_by(error))
        }
    }
}
