//! What the user and the migration script must know of how the states are stored.

use wavegraph_source::path;

use super::Writer;
use super::backend::Completion;

pub(in crate::engines::terraform::split) struct Storage {
    /// Whether one configuration has a state for each workspace.
    pub(in crate::engines::terraform::split) has_workspaces: bool,
    /// The level of each reader, that of the state which it reads, and the name of its data source.
    pub(in crate::engines::terraform::split) reads: Vec<(usize, usize, String)>,
    pub(in crate::engines::terraform::split) reads_tfe_outputs: bool,
    /// Each file of backend settings, as `init` takes it in the old directory and in a new one.
    pub(in crate::engines::terraform::split) files: Vec<(String, String)>,
    /// Whether the only such file is always to be given.
    pub(in crate::engines::terraform::split) has_one_backend: bool,
    /// The variable that tells the readers which file was given.
    pub(in crate::engines::terraform::split) variable: Option<String>,
    /// The names of the settings that no two states may share.
    pub(in crate::engines::terraform::split) key_settings: Vec<String>,
}

impl Writer<'_> {
    /// Each level that reads an earlier one through a data source, with that one.
    fn reads(&self) -> impl Iterator<Item = (usize, usize)> {
        let readers = self
            .projections
            .iter()
            .enumerate()
            .filter(|_| self.subject.unit.is_none());
        readers
            .flat_map(|(reader, state)| state.after.iter().map(move |&earlier| (reader, earlier)))
    }

    pub(super) fn storage(&self) -> Storage {
        let backend = &self.backend;
        let home = self.arrangement.home;
        // The new directories are neighbours, so a path is the same from each.
        let new = usize::from(home == 0);
        let files = backend.files.iter().map(|it| {
            (
                backend.argument_for(it, home),
                backend.argument_for(it, new),
            )
        });
        let keys = backend
            .known()
            .into_iter()
            .flat_map(|known| known.keys.iter().chain(&known.follow_key));
        Storage {
            has_workspaces: backend.has_workspaces(),
            reads: self
                .reads()
                .map(|(reader, it)| (reader, it, self.places.identifier(it).to_owned()))
                .collect(),
            reads_tfe_outputs: self.reads_tfe_outputs(),
            files: files.collect(),
            has_one_backend: backend.files.len() == 1 && backend.completion() != Completion::ByFile,
            variable: self.backend_variable(),
            key_settings: keys
                .filter_map(|key| key.rsplit('.').next())
                .map(str::to_owned)
                .collect(),
        }
    }

    pub(super) fn storage_notes(&self) -> Vec<String> {
        let states = &self.places.states;
        let name = |level: usize| path::shown(&states[level]);
        let mut notes = Vec::new();
        for (reader, earlier) in self.reads() {
            match self.backend.completion() {
                Completion::Fixed => {}
                Completion::ByFile => notes.push(format!(
                    "In {}, set the variable `{}` to the file that `init -backend-config` is given there.",
                    name(reader),
                    self.backend_variable().unwrap_or_default()
                )),
                Completion::Open => notes.push(format!(
                    "Some backend settings are not in the code. In {}, set the variable `{}` to those that \
                     `init` is given in {}. Never pass two states the same key.",
                    name(reader),
                    self.settings_variable(earlier),
                    name(earlier)
                )),
            }
        }
        if matches!(self.backend.kind, "cloud" | "remote") {
            notes.push(
                "Give each new workspace the variables and credentials of the old one, and access to the states \
                 that it reads. The migration plans on this machine first, so it needs them here too."
                    .to_owned(),
            );
        }
        notes
    }
}
