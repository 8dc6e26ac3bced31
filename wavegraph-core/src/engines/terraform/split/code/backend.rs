//! Where each new state is stored.

use std::sync::Arc;

use wavegraph_hcl::{Attribute, Block, Body, Library};
use wavegraph_source::{Sources, Span, path};

use super::keys::{NewKey, changes_with_key};
use super::places::Places;
use super::text::add_to_block;
use crate::edit::Splice;
use crate::engines::terraform::knowledge::{BackendType, RESOURCES};
use crate::engines::terraform::split::subject::Subject;

pub(super) struct Backend<'a> {
    pub(super) sources: &'a Sources,
    pub(super) places: &'a Places,
    pub(super) home: usize,
    pub(super) block: Option<&'a Block>,
    pub(super) kind: &'a str,
    pub(super) files: Vec<SettingsFile>,
}

/// A file for `init -backend-config`.
pub(super) struct SettingsFile {
    pub(super) path: String,
    /// `None` if it cannot be read.
    pub(super) body: Option<Arc<Body>>,
    pub(super) is_private: bool,
}

/// How much of the backend's settings the repository tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Completion {
    /// The block is all, with the only file of settings if there is one.
    Fixed,
    /// Each file of settings makes a state of its own.
    ByFile,
    /// People pass more to `init` than can be read or copied.
    Open,
}

pub(super) fn text_at(sources: &Sources, span: Span) -> String {
    sources
        .file_of(span)
        .and_then(|file| file.text.get(span.range()).map(str::to_owned))
        .unwrap_or_default()
}

/// The settings of a block or file that are not left empty for `init`, with those of `workspaces`.
pub(super) fn given_settings(body: &Body) -> impl Iterator<Item = &Attribute> {
    let nested = body
        .blocks_named("workspaces")
        .flat_map(|block| &block.body.attributes);
    body.attributes
        .iter()
        .chain(nested)
        .filter(|setting| setting.value.as_str() != Some(""))
}

impl<'a> Backend<'a> {
    pub(super) fn of(
        library: &Library<'a>,
        subject: &'a Subject,
        places: &'a Places,
        home: usize,
    ) -> Self {
        let sources = library.sources;
        let read = |file: &String| SettingsFile {
            path: file.clone(),
            body: library.file(file, Span::NONE).ok(),
            is_private: sources.privacy(file).is_some(),
        };
        let files = subject.backend_files.iter().map(read).collect();
        Backend {
            sources,
            places,
            home,
            block: subject.module.backend(),
            kind: &subject.backend_kind,
            files,
        }
    }

    pub(super) fn known(&self) -> Option<&'static BackendType> {
        RESOURCES.backend(self.kind)
    }

    pub(super) fn new_key(&self, level: usize) -> NewKey<'a> {
        NewKey {
            kind: self.kind,
            places: self.places,
            home: self.home,
            level,
        }
    }

    pub(super) fn sets_key(&self, body: &Body) -> bool {
        given_settings(body).any(|it| self.known().is_some_and(|known| known.is_key(&it.name)))
    }

    pub(super) fn block_sets_key(&self) -> bool {
        self.block.is_some_and(|block| self.sets_key(&block.body))
    }

    /// Whether the block, with `file` if there is one, says which state it is.
    pub(super) fn is_complete_with(&self, file: Option<&SettingsFile>) -> bool {
        let Some(known) = self.known() else {
            return false;
        };
        let bodies = self
            .block
            .map(|block| &block.body)
            .into_iter()
            .chain(file.and_then(|it| it.body.as_deref()));
        let names: Vec<&str> = bodies
            .flat_map(given_settings)
            .map(|it| it.name.as_str())
            .collect();
        let has_store = known
            .required_settings()
            .iter()
            .all(|it| names.contains(&it.as_str()));
        let has_key = known.default_key.is_some() || names.iter().any(|name| known.is_key(name));
        has_store && has_key
    }

    pub(super) fn completion(&self) -> Completion {
        let is_usable = |file: &SettingsFile| {
            file.body.is_some() && !file.is_private && self.is_complete_with(Some(file))
        };
        match self.files.as_slice() {
            [] if self.is_complete_with(None) => Completion::Fixed,
            files if files.is_empty() || !files.iter().all(is_usable) => Completion::Open,
            [only] if !self.is_complete_with(None) || !self.chooses_state(only) => {
                Completion::Fixed
            }
            _ => Completion::ByFile,
        }
    }

    /// Whether `file` has a say in which state it is.
    fn chooses_state(&self, file: &SettingsFile) -> bool {
        let (Some(body), Some(known)) = (&file.body, self.known()) else {
            return true;
        };
        self.sets_key(body)
            || known
                .store_settings()
                .any(|name| body.attribute(name).is_some())
    }

    /// Whether `TF_WORKSPACE` or `workspace select` chooses among states under one configuration.
    pub(super) fn has_workspaces(&self) -> bool {
        let workspaces = self
            .block
            .and_then(|block| block.body.blocks_named("workspaces").next());
        self.known().is_none_or(|known| !known.no_workspaces)
            && workspaces.is_none_or(|block| block.body.attribute("name").is_none())
    }

    /// A setting's source text for the state at `level`.
    pub(super) fn source_of(&self, setting: &Attribute, level: usize) -> String {
        let source = text_at(self.sources, setting.value.span);
        let changes = level != self.home
            && changes_with_key(self.kind, &setting.name)
            && setting.value.as_str() != Some("");
        if changes {
            self.new_key(level).made_from(&source)
        } else {
            source
        }
    }

    /// What gives the settings in `body` the key of the state at `level`.
    pub(super) fn key_splices(&self, body: &Body, level: usize) -> Vec<Splice> {
        let keys =
            given_settings(body).filter(|setting| changes_with_key(self.kind, &setting.name));
        keys.map(|key| Splice::replace(key.value.span.range(), self.source_of(key, level)))
            .collect()
    }

    /// The setting that the block gains at `level`, where the old state goes by its backend's default key.
    ///
    /// A local state needs none, since its default lies in its own directory.
    pub(super) fn added_key(&self, level: usize) -> Option<(&'static str, String)> {
        let is_lacking = level != self.home && self.kind != "local" && !self.block_sets_key();
        self.new_key(level)
            .in_place_of_default()
            .filter(|_| is_lacking)
    }

    /// What gives the block a key of its own at `level`.
    pub(super) fn splices(&self, level: usize) -> Vec<(Span, Splice)> {
        let Some((block, file)) = self
            .block
            .and_then(|it| Some((it, self.sources.file_of(it.span)?)))
        else {
            return Vec::new();
        };
        let mut splices = self.key_splices(&block.body, level);
        if let Some((name, value)) = self.added_key(level) {
            match block.body.expr(name) {
                Some(empty) => splices.push(Splice::replace(empty.span.range(), value)),
                None => splices.extend(add_to_block(
                    &file.text,
                    block,
                    &[format!("{name} = {value}")],
                )),
            }
        }
        splices
            .into_iter()
            .map(|splice| (block.span, splice))
            .collect()
    }

    /// Where the state at `level` finds `file`. A private one is never copied, nor a shared one without a key.
    pub(super) fn file_for(&self, file: &SettingsFile, level: usize) -> String {
        let old = &self.places.states[self.home];
        let sets_key = file.body.as_ref().is_some_and(|body| self.sets_key(body));
        let is_own = path::within(old, &file.path).is_some();
        if level == self.home || file.is_private || file.body.is_none() || !(is_own || sets_key) {
            return file.path.clone();
        }
        let inside = path::ancestors(old).find_map(|above| path::within(above, &file.path));
        path::child(
            &self.places.states[level],
            inside.unwrap_or(path::file_name(&file.path)),
        )
    }

    /// The same, as `-backend-config` takes it in that state's directory.
    pub(super) fn argument_for(&self, file: &SettingsFile, level: usize) -> String {
        path::relative(&self.places.states[level], &self.file_for(file, level))
    }
}
