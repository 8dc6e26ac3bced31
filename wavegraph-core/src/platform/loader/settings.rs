//! Reads the config, and what it names: roots, other checkouts and catalog files.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use wavegraph_graph::{Error, LoadError, Location};
use wavegraph_render::catalog::Catalog;
use wavegraph_source::{MemoryTree, Node, ReadError, Sources, Tree, path};

use super::{GivenConfig, Loader, open_directory};
use crate::config::{self, Config};

impl Loader {
    /// The config's path in `sources`, if there is a config.
    pub(super) fn config_file(&self, sources: &Sources) -> Result<Option<String>, LoadError> {
        match &self.config {
            Some(GivenConfig::File(file)) => {
                self.mount_file(sources, file).map(Some).map_err(|error| {
                    let message = format!("cannot read {}: {error}", file.display());
                    LoadError::from(Error::Config(message)).caused_by(error)
                })
            }
            Some(GivenConfig::Text(text)) => {
                let tree: Arc<dyn Tree> = Arc::new(MemoryTree::from_iter([(
                    config::FILE_NAME,
                    text.as_bytes(),
                )]));
                let top = sources.mount("<config>", || Ok::<_, LoadError>(tree))?;
                Ok(Some(path::child(&top, config::FILE_NAME)))
            }
            None => Ok(config::file_in(sources).map(str::to_owned)),
        }
    }

    pub(super) fn read_config(&self, sources: &Sources) -> Result<Config, LoadError> {
        let mut config = Config::default();
        if let Some(file) = self.config_file(sources)? {
            let name = sources.shown(&file);
            let text = sources
                .file(&file)
                .map_err(|error| unreadable(&name, error))?;
            config = Config::read(&text, &name)?;
        }
        Ok(config)
    }

    /// Each URL of the config's `repos`, with its directory as a path of `sources`.
    pub(super) fn open_checkouts(
        &self,
        sources: &Sources,
        config: &Config,
    ) -> Result<Vec<(String, String)>, LoadError> {
        let mut checkouts = Vec::new();
        for (url, directory) in &config.repos {
            let written = config.document.field("repos").get(url);
            let top = self
                .open(sources, directory)
                .map_err(|error| error.at(locate(sources, written)))?;
            checkouts.push((url.clone(), top));
        }
        Ok(checkouts)
    }

    pub(super) fn read_catalog(
        &self,
        sources: &Sources,
        config: &Config,
    ) -> Result<Catalog, LoadError> {
        let mut catalog = Catalog::built_in();
        for place in &config.catalog {
            let mut listed = config.document.field("catalog").items().iter();
            let line = locate(sources, listed.find(|item| item.str() == place));
            let files = self
                .catalog_files(sources, place)
                .map_err(|error| error.at(line.clone()))?;
            for file in files {
                let name = sources.shown(&file);
                let entries = sources.file(&file).map_err(|error| {
                    unreadable(&format!("the catalog {name}"), error).at(line.clone())
                })?;
                catalog.extend(&name, &entries.text)?;
            }
        }
        for entries in &self.catalog {
            catalog.extend("the extra catalog", entries)?;
        }
        Ok(catalog)
    }

    /// The file that the config's `catalog` names, or the YAML files in the directory that it names.
    fn catalog_files(&self, sources: &Sources, written: &str) -> Result<Vec<String>, LoadError> {
        let place = if is_yaml(written) {
            let directory = self.open(sources, path::parent(written))?;
            path::child(&directory, path::file_name(written))
        } else {
            self.open(sources, written)?
        };
        if !sources.is_directory(&place) {
            return Ok(vec![place]);
        }
        let mut walk = sources.try_walk(&place);
        if let Some(directory) = walk.unreadable.pop() {
            let name = format!("the catalog {}", sources.shown(&directory.path));
            return Err(unreadable(&name, directory.error));
        }
        walk.files.retain(|file| is_yaml(file));
        Ok(walk.files)
    }

    /// A file that the user named, as a path of `sources`.
    pub(super) fn mount_file(&self, sources: &Sources, file: &Path) -> io::Result<String> {
        let real = file.canonicalize()?;
        // A file of the repository is read as one, so that a revision shows it as it was then.
        if let Some(directory) = self.directory()
            && let Ok(inside) = real.strip_prefix(directory.canonicalize()?)
        {
            return Ok(inside
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"));
        }
        // Any other gets a tree to itself, so that nothing beside it becomes readable.
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let holder = file
            .parent()
            .unwrap_or(Path::new(""))
            .to_string_lossy()
            .replace('\\', "/");
        let tree: Arc<dyn Tree> = Arc::new(MemoryTree::from_iter([(&name, fs::read(file)?)]));
        let top = sources.mount(&format!("{}/.", path::shown(&holder)), || {
            io::Result::Ok(tree)
        })?;
        Ok(path::child(&top, &name))
    }

    /// A directory that the config names, as a path of `sources`.
    fn open(&self, sources: &Sources, written: &str) -> Result<String, LoadError> {
        if let Some(inside) = path::join("", written).filter(|_| Path::new(written).is_relative()) {
            return Ok(inside);
        }
        let directory = self.directory().unwrap_or(Path::new(".")).join(written);
        // The repository's own config is untrusted; one that the caller named is not.
        if self.config.is_none() && !self.is_allowed(&directory) {
            return Err(Error::Config(format!(
                "{} names {written}, which lies outside the repository; if it exists and you trust it, pass --allow {written}",
                config::file_in(sources).unwrap_or(config::FILE_NAME),
            )).into());
        }
        sources.mount(written, || open_directory(&directory))
    }

    /// One that does not exist is refused like any other, so that a config cannot find out what does.
    fn is_allowed(&self, directory: &Path) -> bool {
        let Ok(real) = directory.canonicalize() else {
            return false;
        };
        self.allowed.iter().any(|allowed| {
            allowed
                .canonicalize()
                .is_ok_and(|top| real.starts_with(top))
        })
    }
}

/// Fails unless each procedure that the config names can be read.
pub(super) fn check_bootstrap(sources: &Sources, config: &Config) -> Result<(), LoadError> {
    let variables = config.variables.clone().into_iter().collect();
    for written in config.document.field("bootstrap").items() {
        if let Err(cause) = wavegraph_procedures::read(sources, written.str(), &variables) {
            let location = locate(sources, Some(written));
            let at = location.as_ref().map(|it| format!("{it}: "));
            let message = at.unwrap_or_default() + &cause;
            return Err(LoadError::from(Error::Config(message)).at(location));
        }
    }
    Ok(())
}

fn is_yaml(file: &str) -> bool {
    matches!(path::extension(file), "yaml" | "yml")
}

fn locate(sources: &Sources, written: Option<&Node>) -> Option<Location> {
    sources.locate(written?.span)
}

fn unreadable(name: &str, error: ReadError) -> LoadError {
    LoadError::from(Error::Config(format!("{name} {error}"))).caused_by(error)
}
