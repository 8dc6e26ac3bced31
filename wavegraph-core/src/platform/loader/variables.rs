//! The variables, files of variables and workspace that the caller gives.

use std::path::Path;

use wavegraph_graph::Error;
use wavegraph_source::{Sources, path};

use super::Loader;
use crate::analysis::Analysis;
use crate::config::Config;

impl Loader {
    /// What to call the one environment that the caller's files or workspace make, unless it has a name.
    pub(super) fn environment_of_inputs(&self) -> Option<String> {
        if self.var_files.is_empty() && self.workspace.is_none() {
            return None;
        }
        let file = self.var_files.last().and_then(|file| file.file_name());
        let file = file.map(|name| name.to_string_lossy());
        let stem = file.and_then(|name| Some(name.split_once(".tfvars")?.0.to_owned()));
        let named = self.environments.first().or(self.workspace.as_ref());
        named.cloned().or(stem).or(Some("default".into()))
    }

    /// Lays the caller's inputs over the config's.
    pub(super) fn add_inputs(&self, sources: &Sources, config: &mut Config) {
        config.variables.extend(self.variables.iter().cloned());
        let scope = &mut config.scope;
        scope
            .terraform_variables
            .extend(self.variables.iter().cloned());
        scope.workspace = self.workspace.clone().or(scope.workspace.take());
        for file in &self.var_files {
            scope.var_files.push(self.pattern_of(sources, file));
        }
    }

    /// A `--var-file` as an entry of `varFiles`.
    fn pattern_of(&self, sources: &Sources, file: &Path) -> String {
        let written = file.to_string_lossy().replace('\\', "/");
        let inside = path::join("", &written).filter(|_| file.is_relative());
        match inside {
            Some(inside) if written.contains(['*', '{']) || sources.is_file(&inside) => inside,
            _ => self
                .mount_file(sources, file)
                .unwrap_or_else(|_| format!("{{state}}/{written}")),
        }
    }

    /// A file that the caller names must be there for some state.
    pub(super) fn check_var_files(&self, analyses: &[Analysis]) -> Result<(), Error> {
        for file in &self.var_files {
            let pattern = self.pattern_of(analyses[0].sources(), file);
            let mut used = analyses.iter().map(|it| &it.assembly.roots.used_patterns);
            if !used.any(|patterns| patterns.contains(&pattern)) {
                return Err(Error::Read(format!(
                    "no state that was read has the file of variables {}",
                    file.display()
                )));
            }
        }
        Ok(())
    }
}
