//! How a later state reads an earlier one.

use indexmap::IndexMap;
use wavegraph_hcl::{Body, Kind};
use wavegraph_source::{Span, path};

use super::Writer;
use super::backend::{Completion, SettingsFile};
use super::text::{escaped, quoted};
use crate::Error;

/// Each setting's name and source text.
type Settings = IndexMap<String, String>;

fn object(settings: &Settings, indent: &str) -> String {
    let line = |(name, value): (&String, &String)| format!("{indent}  {name} = {value}\n");
    let lines: String = settings.iter().map(line).collect();
    if lines.is_empty() {
        "{}".to_owned()
    } else {
        format!("{{\n{lines}{indent}}}")
    }
}

impl Writer<'_> {
    pub(super) fn reads_tfe_outputs(&self) -> bool {
        self.backend.kind == "cloud" && self.backend.completion() == Completion::Fixed
    }

    /// The variable that says which file of backend settings is in use, if the readers need one.
    pub(super) fn backend_variable(&self) -> Option<String> {
        (self.backend.completion() == Completion::ByFile)
            .then(|| self.free_variable("backend_file"))
    }

    fn free_variable(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.layout().find(0, Kind::Variable, &name).is_some() {
            name += "_shared";
        }
        name
    }

    /// The variable that completes the settings of the state at `level`.
    pub(super) fn settings_variable(&self, level: usize) -> String {
        self.free_variable(&format!("{}_state", self.places.identifier(level)))
    }

    /// The expression for the output `name` of the state at `level`.
    pub(super) fn read(&self, level: usize, name: &str) -> String {
        let state = self.places.identifier(level);
        if self.reads_tfe_outputs() {
            format!("nonsensitive(local.from_{state}.{name})")
        } else {
            format!("data.terraform_remote_state.{state}.outputs.{name}")
        }
    }

    /// The blocks with which the state at `reader` reads those before it.
    pub(super) fn readers(&self, reader: usize) -> Result<Vec<String>, Error> {
        let earlier = &self.projections[reader].after;
        let mut blocks = Vec::new();
        if let Some(name) = self.backend_variable().filter(|_| !earlier.is_empty()) {
            let description = "The file that `init -backend-config` was given here.";
            blocks.push(format!(
                "variable \"{name}\" {{\n  description = \"{description}\"\n  type = string\n}}\n"
            ));
        }
        for &level in earlier {
            blocks.push(match self.reads_tfe_outputs() {
                true => self.tfe_outputs(level),
                false => self.remote_state(level, reader)?,
            });
        }
        Ok(blocks)
    }

    /// The values pass through a local, which the migration overrides to plan on local copies.
    fn tfe_outputs(&self, level: usize) -> String {
        let state = self.places.identifier(level);
        let setting = |name: &str| {
            let mut all = self
                .backend
                .block
                .into_iter()
                .flat_map(|it| super::backend::given_settings(&it.body));
            all.find(|it| it.name == name)
                .map(|it| self.backend.source_of(it, level))
                .unwrap_or_default()
        };
        format!(
            "data \"tfe_outputs\" \"{state}\" {{\n  organization = {}\n  workspace = {}\n}}\n\n\
             locals {{\n  from_{state} = data.tfe_outputs.{state}.values\n}}\n",
            setting("organization"),
            setting("name"),
        )
    }

    fn remote_state(&self, level: usize, reader: usize) -> Result<String, Error> {
        let backend = &self.backend;
        let mut variable = String::new();
        let config = match backend.completion() {
            Completion::Fixed => {
                object(&self.settings(level, reader, backend.files.first())?, "  ")
            }
            Completion::ByFile => self.config_by_file(level, reader)?,
            Completion::Open => {
                let name = self.settings_variable(level);
                let state = path::shown(&self.places.states[level]);
                let description = quoted(&format!(
                    "The backend settings that `init` is given in {state}."
                ));
                let default = if backend.is_complete_with(None) {
                    "  default = {}\n"
                } else {
                    ""
                };
                variable = format!(
                    "variable \"{name}\" {{\n  description = {description}\n  type = any\n{default}}}\n\n"
                );
                format!(
                    "merge({}, var.{name})",
                    object(&self.settings(level, reader, None)?, "  ")
                )
            }
        };
        let state = self.places.identifier(level);
        let kind = quoted(if backend.kind == "cloud" {
            "remote"
        } else {
            backend.kind
        });
        let workspace = if backend.has_workspaces() {
            "  workspace = terraform.workspace\n"
        } else {
            ""
        };
        Ok(format!(
            "{variable}data \"terraform_remote_state\" \"{state}\" {{\n  backend = {kind}\n{workspace}\n  config = {config}\n}}\n"
        ))
    }

    /// A table of settings for each file, of which a variable chooses one.
    fn config_by_file(&self, level: usize, reader: usize) -> Result<String, Error> {
        let backend = &self.backend;
        let mut choices = Settings::new();
        if backend.is_complete_with(None) {
            choices.insert(
                quoted("none"),
                object(&self.settings(level, reader, None)?, "    "),
            );
        }
        for file in &backend.files {
            let settings = self.settings(level, reader, Some(file))?;
            choices.insert(
                quoted(&backend.argument_for(file, reader)),
                object(&settings, "    "),
            );
        }
        Ok(format!(
            "{}[var.{}]",
            object(&choices, "  "),
            self.backend_variable().unwrap_or_default()
        ))
    }

    /// The settings of the state at `level`, for use in the directory of `reader`.
    fn settings(
        &self,
        level: usize,
        reader: usize,
        file: Option<&SettingsFile>,
    ) -> Result<Settings, Error> {
        let backend = &self.backend;
        let mut settings = backend
            .block
            .map(|block| self.settings_in(&block.body, level))
            .unwrap_or_default();
        settings.extend(
            backend
                .added_key(level)
                .map(|(name, value)| (name.to_owned(), value)),
        );
        if let Some(body) = file.and_then(|file| file.body.as_ref()) {
            settings.extend(self.settings_in(body, level));
        }
        if backend.kind == "local" {
            for (name, default) in [
                ("path", "terraform.tfstate"),
                ("workspace_dir", "terraform.tfstate.d"),
            ] {
                let written = settings
                    .get(name)
                    .cloned()
                    .unwrap_or_else(|| quoted(default));
                let seen = self
                    .local_path(&written, level, &self.places.states[reader])
                    .ok_or_else(|| {
                        let reason = format!(
                            "the local backend's `{name}` is computed; write it as a plain string"
                        );
                        self.impossible(
                            backend.block.map_or(Span::NONE, |block| block.header),
                            &reason,
                        )
                    })?;
                settings.insert(name.to_owned(), seen);
            }
        }
        Ok(settings)
    }

    fn settings_in(&self, body: &Body, level: usize) -> Settings {
        let attributes = body
            .attributes
            .iter()
            .filter(|it| it.value.as_str() != Some(""));
        let plain = attributes.map(|it| (it.name.to_string(), self.backend.source_of(it, level)));
        let nested = body.blocks.iter().map(|block| {
            (
                block.keyword.to_string(),
                object(&self.settings_in(&block.body, level), "    "),
            )
        });
        plain.chain(nested).collect()
    }

    /// The source text of a path of the state at `level`, as it is written in `directory`.
    pub(super) fn local_path(&self, source: &str, level: usize, directory: &str) -> Option<String> {
        let written = source
            .strip_prefix('"')?
            .strip_suffix('"')
            .filter(|it| !it.starts_with("${"))?;
        if written.starts_with('/') {
            return Some(source.to_owned());
        }
        let state = escaped(&self.places.states[level]);
        let directory = escaped(directory);
        let seen = match path::join(&state, written) {
            Some(file) => path::relative(&directory, &file),
            None => format!("{}/{written}", path::relative(&directory, &state)),
        };
        Some(format!("\"{seen}\""))
    }
}
