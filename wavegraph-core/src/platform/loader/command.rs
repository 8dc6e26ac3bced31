//! A loader as a command line, so that a report can name a command which reads the same platform.

use std::path::Path;

use super::{GivenConfig, Loader};
use crate::runbook::shell::{Shell, sh};

impl Loader {
    /// `words` of wavegraph's own, such as "wavegraph fix", and then the arguments that say what to read.
    pub(in crate::platform) fn command(&self, words: &str) -> String {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut arguments = Vec::new();
        if let Some(directory) = self.directory().map(text).filter(|it| it != ".") {
            arguments.push(match directory.starts_with('-') {
                true => Shell::path(&directory),
                false => sh!("{}", directory),
            });
        }
        arguments.extend(self.roots.iter().map(|it| sh!("--root={}", it)));
        arguments.extend(self.environments.iter().map(|it| sh!("--env={}", it)));
        arguments.extend(
            self.var_files
                .iter()
                .map(|it| sh!("--var-file={}", text(it))),
        );
        // A value may be a secret, and reports get posted.
        arguments.extend(
            self.variables
                .iter()
                .map(|(name, _)| sh!("--var={}=VALUE", name)),
        );
        arguments.extend(self.workspace.iter().map(|it| sh!("--workspace={}", it)));
        if let Some(GivenConfig::File(file)) = &self.config {
            arguments.push(sh!("--config={}", text(file)));
        }
        arguments.extend(self.allowed.iter().map(|it| sh!("--allow={}", text(it))));
        let mut line = words.to_owned();
        line.extend(arguments.iter().map(|argument| format!(" {argument}")));
        line
    }
}
