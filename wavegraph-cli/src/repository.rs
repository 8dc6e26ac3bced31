//! The arguments that say what to read.

use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use wavegraph_core::{Loader, Platform};

use crate::output::Failure;

/// A repository and how to read it.
#[derive(clap::Args)]
pub(crate) struct Repository {
    /// The repository, or `-` for manifests on standard input
    #[arg(default_value = ".")]
    pub(crate) path: PathBuf,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How to read a repository.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// Start from this file or directory of the repository instead of discovering entry points
    #[arg(long, value_name = "ENTRY")]
    root: Vec<String>,
    /// Read only this environment; `wavegraph check` lists them
    #[arg(long, value_name = "NAME")]
    env: Vec<String>,
    /// Give Terraform states this file of variables instead of discovering theirs
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    /// Set a Terraform variable, Flux substitution or environment variable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    var: Vec<(String, String)>,
    /// Set the workspace of Terraform states
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// Read this config instead of the repository's wavegraph.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Let the repository's own config name checkouts in this directory
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.into(), value.into())),
        _ => Err("write it as NAME=VALUE"),
    }
}

impl Reading {
    pub(crate) fn apply_to(&self, loader: Loader) -> Loader {
        let loader = self.root.iter().fold(loader, Loader::root);
        let loader = self.env.iter().fold(loader, Loader::environment);
        let loader = self.var_file.iter().fold(loader, Loader::var_file);
        let mut loader = self.workspace.iter().fold(loader, Loader::workspace);
        for (name, value) in &self.var {
            loader = loader.variable(name, value);
        }
        let loader = self.config.iter().fold(loader, Loader::config);
        self.allow.iter().fold(loader, Loader::allow)
    }
}

impl Repository {
    pub(crate) fn loader(&self) -> Result<Loader, Failure> {
        if self.path.as_os_str() != "-" {
            return Ok(self.reading.apply_to(Loader::new(&self.path)));
        }
        const NAME: &str = "stdin.yaml";
        let mut manifests = Vec::new();
        std::io::stdin()
            .read_to_end(&mut manifests)
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        Ok(self
            .reading
            .apply_to(Loader::from_files([(NAME, manifests)]).root(NAME)))
    }

    /// The process is about to end, and freeing a large platform piece by piece would only delay it.
    pub(crate) fn load(&self) -> Result<ManuallyDrop<Platform>, Failure> {
        Ok(ManuallyDrop::new(self.loader()?.load()?))
    }
}
