//! The files that a split makes, as they are gathered.

use std::collections::BTreeSet;

use wavegraph_source::{ReadError, SourceFile, Sources, path};

use super::align::aligned;
use crate::Error;
use crate::edit::{Changes, Splice, line_break, spliced};

pub(in crate::engines::terraform::split) struct Output<'a> {
    sources: &'a Sources,
    pub(in crate::engines::terraform::split) changes: Changes,
    /// What the user must know or do, as sentences.
    pub(in crate::engines::terraform::split) notes: BTreeSet<String>,
    /// It is only to be compared with the files that exist, so it may take their names.
    pub(super) is_draft: bool,
}

fn bytes_of(file: &SourceFile, text: &str) -> Result<Vec<u8>, Error> {
    file.encoding
        .encode(text)
        .ok_or_else(|| Error::Impossible(format!("{} holds bytes that are not text", file.path)))
}

pub(super) fn is_generated_by_terramate(file: &SourceFile) -> bool {
    file.text
        .lines()
        .next()
        .is_some_and(|first| first.contains("TERRAMATE: GENERATED AUTOMATICALLY"))
}

impl<'a> Output<'a> {
    pub(super) fn new(sources: &'a Sources) -> Output<'a> {
        Output {
            sources,
            changes: Changes::new(sources),
            notes: BTreeSet::new(),
            is_draft: false,
        }
    }

    /// Makes `target` from `file`. A file that was lined up as `tofu fmt` does stays so.
    pub(super) fn derive(
        &mut self,
        target: &str,
        file: &SourceFile,
        splices: Vec<Splice>,
        is_in_place: bool,
    ) -> Result<(), Error> {
        self.require_usable(file, !splices.is_empty(), is_in_place)?;
        let mut text = file.text.clone();
        if !splices.is_empty() {
            let newline = line_break(&file.text);
            let in_style = |it: Splice| Splice {
                text: it.text.replace("\r\n", "\n").replace('\n', newline),
                ..it
            };
            text = spliced(&file.text, splices.into_iter().map(in_style).collect());
            if text.ends_with(&newline.repeat(2)) {
                text = [text.trim_end(), newline].concat();
            }
            if aligned(&file.text) == file.text {
                text = aligned(&text);
            }
        }
        if is_in_place && text != file.text {
            self.require_own(target, file)?;
        }
        let before = is_in_place
            .then(|| bytes_of(file, &file.text))
            .transpose()?;
        self.changes
            .record(target.to_owned(), before, Some(bytes_of(file, &text)?));
        Ok(())
    }

    pub(super) fn delete(&mut self, target: &str, file: &SourceFile) -> Result<(), Error> {
        self.require_usable(file, true, true)?;
        self.require_own(target, file)?;
        self.changes
            .record(target.to_owned(), Some(bytes_of(file, &file.text)?), None);
        Ok(())
    }

    /// Every copy and every edit passes through here.
    fn require_usable(
        &self,
        file: &SourceFile,
        is_edited: bool,
        is_in_place: bool,
    ) -> Result<(), Error> {
        let name = &file.path;
        if let Some(privacy) = self.sources.privacy(name).filter(|_| !is_in_place) {
            return Err(Error::Impossible(format!(
                "a new state needs a copy of {name}, which {privacy}; \
                 keep its secrets in variables and the rest in an ordinary file, or move it away for the split"
            )));
        }
        if is_edited && is_generated_by_terramate(file) {
            return Err(Error::Impossible(format!(
                "{name} would have to change, and `terramate generate` would undo that; \
                 keep it as ordinary code for the split"
            )));
        }
        Ok(())
    }

    pub(super) fn note_changed_path(&mut self, place: &str) {
        self.notes.insert(format!(
            "A path in {place} is now written another way. If the provider stores it, the first plan shows that change."
        ));
    }

    /// Adds `file` to the `.gitignore` beside it.
    pub(in crate::engines::terraform::split) fn ignore_in_git(&mut self, file: &str) {
        let list = path::child(path::parent(file), ".gitignore");
        let before = self.sources.bytes(&list).ok();
        let written = self
            .changes
            .contents()
            .into_iter()
            .find(|(name, _)| *name == list);
        let mut bytes = written
            .map(|(_, bytes)| bytes)
            .or(before.clone())
            .unwrap_or_default();
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bytes.push(b'\n');
        }
        bytes.extend(format!("/{}\n", path::file_name(file).replace('[', "\\[")).bytes());
        self.changes.record(list, before, Some(bytes));
    }

    fn require_own(&self, target: &str, file: &SourceFile) -> Result<(), Error> {
        if file.path == target && path::top(target).is_empty() {
            return Ok(());
        }
        Err(Error::Impossible(format!(
            "{target} would have to change, but it is a link to {}, which others may use",
            file.path
        )))
    }

    /// Adds a file to `directory`, under `name` or the first numbered form of it that is free.
    pub(in crate::engines::terraform::split) fn create(
        &mut self,
        directory: &str,
        name: &str,
        text: String,
    ) -> String {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let numbered = (2..).map(|number| format!("{stem}_{number}.{extension}"));
        let mut candidates = std::iter::once(name.to_owned())
            .chain(numbered)
            .map(|name| path::child(directory, &name));
        let is_free = |file: &String| {
            (self.is_draft || self.sources.resolve(file) == Err(ReadError::Missing))
                && self.changes.paths().all(|it| it != file)
        };
        let file = candidates.find(is_free).unwrap_or_default();
        let text = if extension == "tf" {
            aligned(&text)
        } else {
            text
        };
        self.changes.record(file.clone(), None, Some(text.into()));
        file
    }
}
