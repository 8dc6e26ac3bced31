//! Loading a repository.

use std::path::PathBuf;

use pyo3::prelude::*;
use wavegraph_core::{self as core};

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
    environments: Vec<String>,
    var_files: Vec<PathBuf>,
    variables: Vec<(String, String)>,
    workspace: Option<String>,
    config: Option<PathBuf>,
    config_text: Option<String>,
    revision: Option<String>,
    since: Option<String>,
    allow: Vec<PathBuf>,
    catalog: Vec<String>,
    cache: Option<PathBuf>,
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Loader(core::Loader);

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
        for name in reading.environments {
            loader = loader.environment(name);
        }
        for file in reading.var_files {
            loader = loader.var_file(file);
        }
        for (name, value) in reading.variables {
            loader = loader.variable(name, value);
        }
        if let Some(name) = reading.workspace {
            loader = loader.workspace(name);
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
        if let Some(text) = reading.config_text {
            loader = loader.config_text(text);
        }
        Loader(loader)
    }

    fn load(&self, py: Python<'_>) -> PyResult<Platform> {
        let loader = self.0.clone();
        parallel(py, move || Ok(Platform(loader.try_load()?.into())))
    }

    fn fetch_and_load(&self, py: Python<'_>) -> PyResult<Platform> {
        let loader = self.0.clone();
        parallel(py, move || {
            let (platform, _) = loader.fetch_and_load(|_| {})?;
            Ok(Platform(platform.into()))
        })
    }

    fn fetch(&self, py: Python<'_>, refresh: bool) -> PyResult<String> {
        let loader = self.0.clone();
        let downloads = parallel(py, move || {
            if refresh {
                Ok(loader.refetch(|_| {})?)
            } else {
                Ok(loader.fetch(|_| {})?)
            }
        })?;
        json(&downloads)
    }
}
