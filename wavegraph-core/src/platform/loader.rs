//! Says what to read, and reads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavegraph_render::catalog::Catalog;
use wavegraph_render::remote::Remotes;
use wavegraph_source::git::GitTree;
use wavegraph_source::{DiskTree, MemoryTree, Sources, Tree, path};

use super::Platform;
use crate::check::{Analysis, Inputs, since};
use crate::config::{self, Config, Root};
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
    config: Option<PathBuf>,
    allowed: Vec<PathBuf>,
    catalog: Vec<String>,
    pub(super) cache: Option<PathBuf>,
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
        let (roots, allowed, catalog) = Default::default();
        Loader {
            origin,
            revision: None,
            since: None,
            roots,
            config: None,
            allowed,
            catalog,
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

    /// Keeps only the findings that this Git revision does not have, or has in a milder form.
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

    /// Reads this config in place of the repository's `wavegraph.yaml`. It may name any checkout.
    pub fn config(self, file: impl Into<PathBuf>) -> Loader {
        Loader {
            config: Some(file.into()),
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
        let mut analysis = self.analyse()?;
        if analysis.graph().phases().is_empty() {
            return Err(Error::NothingFound(format!(
                "nothing to analyse in {}: found no Argo CD Application, Flux root, helmfile or Terraform state; \
                 name an entry point with --root, or declare phases in {}",
                self.shown(),
                config::FILE_NAME,
            )));
        }
        if let Some(revision) = &self.since
            && let Some(before) =
                self.at_revision(revision, |sources| self.analyse_earlier(sources, &analysis))?
        {
            since::keep_new(&mut analysis, &before);
        }
        Ok(Platform::new(analysis, self.clone()))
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

    pub(super) fn analyse(&self) -> Result<Analysis, Error> {
        let analyse = |sources: Sources| {
            edit::check_whole(&sources).map_err(|error| Error::Read(error.to_string()))?;
            let config = self.read_config(&sources)?;
            self.check_roots(&sources, &config)?;
            self.run(sources, config)
        };
        match (&self.revision, &self.origin) {
            (Some(revision), _) => self.at_revision(revision, analyse),
            (None, Origin::Directory(directory)) => {
                analyse(Sources::new(open_directory(directory)?))
            }
            (None, Origin::Memory(files)) => analyse(Sources::new(files.clone())),
        }
    }

    /// An earlier revision, read as far as possible as `now` was; nothing if it has none of the roots.
    fn analyse_earlier(
        &self,
        mut sources: Sources,
        now: &Analysis,
    ) -> Result<Option<Analysis>, Error> {
        let own = self
            .read_config(&sources)
            .ok()
            .filter(|config| !config.document.is_null());
        let mut config = match own {
            Some(config) => config,
            // The change that adds or mends the config does not introduce all that the config uncovers.
            None => {
                let file = self.config_file(now.sources())?;
                let today = file.and_then(|file| Some((now.sources().bytes(&file).ok()?, file)));
                sources = sources.with_edits(
                    today
                        .map(|(bytes, file)| (file, bytes))
                        .into_iter()
                        .collect(),
                );
                Config {
                    phases: Vec::new(),
                    ..self.read_config(&sources).unwrap_or_default()
                }
            }
        };
        let had_roots = !config.roots.is_empty();
        config
            .roots
            .retain(|root| sources.resolve(&root.path).is_ok());
        config.catalog.retain(|entry| {
            path::join("", entry).is_none_or(|entry| sources.resolve(&entry).is_ok())
        });
        if had_roots && config.roots.is_empty() {
            Ok(None)
        } else {
            self.run(sources, config).map(Some)
        }
    }

    fn run(&self, sources: Sources, config: Config) -> Result<Analysis, Error> {
        let checkout = |(url, directory): (&String, &String)| {
            Ok((url.clone(), self.open(&sources, directory)?))
        };
        let inputs = Inputs {
            checkouts: config
                .repos
                .iter()
                .map(checkout)
                .collect::<Result<_, Error>>()?,
            catalog: Arc::new(self.read_catalog(&sources, &config)?),
            remotes: Remotes::open(self.cache.clone()),
            config: Arc::new(config),
        };
        Analysis::run(sources, inputs)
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
        read: impl FnOnce(Sources) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let fail = |cause: &str| {
            Error::Read(format!(
                "cannot read {} at {revision}: {cause}",
                self.shown()
            ))
        };
        let directory = self
            .directory()
            .ok_or_else(|| fail("they are not in a Git work tree"))?;
        let tree =
            Arc::new(GitTree::open(directory, revision).map_err(|error| fail(&error.to_string()))?);
        let result = read(Sources::new(tree.clone()));
        // Otherwise a file that is only absent from the clone would pass for a fault.
        match tree.lost_file() {
            Some(file) => Err(fail(&format!(
                "this clone lacks {file}; clone without --filter"
            ))),
            None => result,
        }
    }

    fn config_file(&self, sources: &Sources) -> Result<Option<String>, Error> {
        match &self.config {
            Some(file) => self.mount_file(sources, file).map(Some),
            None => Ok(sources
                .resolve(config::FILE_NAME)
                .is_ok()
                .then(|| config::FILE_NAME.to_owned())),
        }
    }

    fn read_config(&self, sources: &Sources) -> Result<Config, Error> {
        let mut config = match self.config_file(sources)? {
            Some(file) => {
                let name = sources.shown(&file);
                let text = sources
                    .file(&file)
                    .map_err(|error| Error::Config(format!("{name} {error}")))?;
                Config::read(&text, &name)?
            }
            None => Config::default(),
        };
        if !self.roots.is_empty() {
            let named = |written: &String| {
                let outside =
                    || Error::Read(format!("the root {written} lies outside the repository"));
                let path = path::join("", &written.replace('\\', "/")).ok_or_else(outside)?;
                let configured = config.roots.iter().find(|root| root.path == path).cloned();
                Ok(configured.unwrap_or(Root {
                    path,
                    ..Root::default()
                }))
            };
            config.roots = self.roots.iter().map(named).collect::<Result<_, Error>>()?;
        }
        Ok(config)
    }

    fn check_roots(&self, sources: &Sources, config: &Config) -> Result<(), Error> {
        for root in &config.roots {
            sources.resolve(&root.path).map_err(|error| {
                Error::Read(format!(
                    "the root {} {error}; give it from the top of {}",
                    root.path,
                    self.shown()
                ))
            })?;
        }
        Ok(())
    }

    /// A file that the user named, as a path of `sources`.
    fn mount_file(&self, sources: &Sources, file: &Path) -> Result<String, Error> {
        let unreadable = |error| Error::Config(format!("cannot read {}: {error}", file.display()));
        let real = file.canonicalize().map_err(unreadable)?;
        let top = self
            .directory()
            .and_then(|directory| directory.canonicalize().ok());
        if let Some(inside) = top.and_then(|top| real.strip_prefix(top).ok()) {
            return Ok(inside
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"));
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let label = file
            .parent()
            .map(|parent| parent.to_string_lossy().replace('\\', "/"))
            .unwrap_or_default();
        let bytes = std::fs::read(file).map_err(unreadable)?;
        let tree: Arc<dyn Tree> = Arc::new([(&name, bytes)].into_iter().collect::<MemoryTree>());
        let top = sources.mount(&format!("{}/.", path::shown(&label)), || {
            Ok::<_, Error>(tree)
        })?;
        Ok(path::child(&top, &name))
    }

    /// A directory that the config names, as a path of `sources`.
    fn open(&self, sources: &Sources, written: &str) -> Result<String, Error> {
        if let Some(inside) = path::join("", written).filter(|_| Path::new(written).is_relative()) {
            return Ok(inside);
        }
        let base = self.directory().unwrap_or(Path::new("."));
        let real = base.join(written).canonicalize().ok();
        let covers = |allowed: &PathBuf| {
            allowed
                .canonicalize()
                .is_ok_and(|top| real.as_ref().is_some_and(|real| real.starts_with(top)))
        };
        if self.config.is_none() && !self.allowed.iter().any(covers) {
            return Err(Error::Config(format!(
                "{} names {written}, which lies outside the repository; if it exists and you trust it, pass --allow {written}",
                config::FILE_NAME,
            )));
        }
        sources.mount(written, || open_directory(&base.join(written)))
    }

    fn read_catalog(&self, sources: &Sources, config: &Config) -> Result<Catalog, Error> {
        let mut catalog = Catalog::built_in();
        for written in &config.catalog {
            let place = match path::extension(written) {
                "yaml" | "yml" => path::child(
                    &self.open(sources, path::parent(written))?,
                    path::file_name(written),
                ),
                _ => self.open(sources, written)?,
            };
            let mut files = if sources.is_directory(&place) {
                sources.walk(&place)
            } else {
                vec![place.clone()]
            };
            files.retain(|file| *file == place || matches!(path::extension(file), "yaml" | "yml"));
            for file in files {
                let name = sources.shown(&file);
                let entries = sources
                    .file(&file)
                    .map_err(|error| Error::Config(format!("the catalog {name} {error}")))?;
                catalog.extend(&name, &entries.text)?;
            }
        }
        for entries in &self.catalog {
            catalog.extend("the extra catalog", entries)?;
        }
        Ok(catalog)
    }
}

fn open_directory(directory: &Path) -> Result<Arc<dyn Tree>, Error> {
    match DiskTree::open(directory) {
        Ok(tree) => Ok(Arc::new(tree)),
        Err(error) => Err(Error::Read(format!(
            "cannot read {}: {error}; name a repository's directory",
            directory.display()
        ))),
    }
}
