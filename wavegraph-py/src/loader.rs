//! Loading a repository.

use std::path::PathBuf;
use std::{fs, io};

use pyo3::prelude::*;
use tempfile::TempDir;
use wavegraph_core::{self as core, Error, LoadError};

use crate::calls::{json, parallel};
use crate::platform::Platform;

/// A directory, or the path and content of each file.
#[derive(FromPyObject)]
enum Origin {
    Directory(PathBuf),
    Files(Vec<(String, Vec<u8>)>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    roots: Vec<String>,
    config: Option<PathBuf>,
    config_text: Option<String>,
    revision: Option<String>,
    since: Option<String>,
    allow: Vec<PathBuf>,
    catalog: Vec<String>,
    cache: Option<PathBuf>,
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Loader {
    loader: core::Loader,
    config_text: Option<String>,
}

#[pymethods]
impl Loader {
    #[new]
    fn new(origin: Origin, reading: Reading) -> Loader {
        let mut loader = match origin {
            Origin::Directory(directory) => core::Loader::new(directory),
            Origin::Files(files) => core::Loader::from_files(files),
        };
        for root in reading.roots {
            loader = loader.root(root);
        }
        for directory in reading.allow {
            loader = loader.allow(directory);
        }
        for entries in reading.catalog {
            loader = loader.catalog(entries);
        }
        if let Some(file) = reading.config {
            loader = loader.config(file);
        }
        if let Some(revision) = reading.revision {
            loader = loader.revision(revision);
        }
        if let Some(revision) = reading.since {
            loader = loader.since(revision);
        }
        if let Some(directory) = reading.cache {
            loader = loader.cache(directory);
        }
        Loader {
            loader,
            config_text: reading.config_text,
        }
    }

    fn load(&self, py: Python<'_>) -> PyResult<Platform> {
        self.run(py, |loader| Ok(Platform(loader.try_load()?.into())))
    }

    fn fetch(&self, py: Python<'_>, refresh: bool) -> PyResult<String> {
        let downloads = self.run(py, move |loader| {
            if refresh {
                Ok(loader.refetch(|_| {})?)
            } else {
                Ok(loader.fetch(|_| {})?)
            }
        })?;
        json(&downloads)
    }
}

impl Loader {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(core::Loader) -> Result<T, LoadError> + Send + 'static,
    ) -> PyResult<T> {
        let loader = self.loader.clone();
        let config_text = self.config_text.clone();
        parallel(py, move || {
            let Some(text) = config_text else {
                return work(loader);
            };
            // The core takes a config only as a file. This one is removed when the work ends.
            let directory = TempDir::with_prefix("wavegraph-").map_err(unwritable)?;
            let file = directory.path().join("config");
            fs::write(&file, text).map_err(unwritable)?;
            work(loader.config(file))
        })
    }
}

fn unwritable(error: io::Error) -> LoadError {
    let message = format!("cannot put the config in a temporary file: {error}");
    LoadError::from(Error::Write(message)).caused_by(error)
}
