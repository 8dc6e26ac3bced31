//! The files that a split makes, as they are gathered.

use std::collections::BTreeSet;

use super::align::aligned;
use crate::Error;
use crate::edit::{Changes, Splice, line_break, spliced};
use crate::source::{ReadError, SourceFile, Sources, path};

pub(in crate::split) struct Output<'a> {
    sources: &'a Sources,
    pub(in crate::split) changes: Changes,
    /// What the user must know or do, as sentences.
    pub(in crate::split) notes: BTreeSet<String>,
}

fn bytes_of(file: &SourceFile, text: &str) -> Result<Vec<u8>, Error> {
    file.encoding
        .encode(text)
        .ok_or_else(|| Error::Impossible(format!("{} holds bytes that are not text", file.path)))
}

impl<'a> Output<'a> {
    pub(super) fn new(sources: &'a Sources) -> Output<'a> {
        Output { sources, changes: Changes::new(sources), notes: BTreeSet::new() }
    }

    /// Makes `target` from `file`. A file that was lined up as `tofu fmt` does stays so.
    pub(super) fn derive(
        &mut self,
        target: &str,
        file: &SourceFile,
        splices: Vec<Splice>,
        is_in_place: bool,
    ) -> Result<(), Error> {
        let mut text = file.text.clone();
        if !splices.is_empty() {
            let newline = line_break(&file.text);
            let in_style =
                |it: Splice| Splice { text: it.text.replace("\r\n", "\n").replace('\n', newline), ..it };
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
        let before = is_in_place.then(|| bytes_of(file, &file.text)).transpose()?;
        self.changes.record(target.to_owned(), before, Some(bytes_of(file, &text)?));
        Ok(())
    }

    pub(super) fn delete(&mut self, target: &str, file: &SourceFile) -> Result<(), Error> {
        self.require_own(target, file)?;
        self.changes.record(target.to_owned(), Some(bytes_of(file, &file.text)?), None);
        Ok(())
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
    pub(in crate::split) fn create(&mut self, directory: &str, name: &str, text: String) -> String {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let numbered = (2..).map(|number| format!("{stem}_{number}.{extension}"));
        let mut candidates =
            std::iter::once(name.to_owned()).chain(numbered).map(|name| path::child(directory, &name));
        let is_free = |file: &String| {
            self.sources.resolve(file) == Err(ReadError::Missing) && self.changes.paths().all(|it| it != file)
        };
        let file = candidates.find(is_free).unwrap_or_default();
        let text = if extension == "tf" { aligned(&text) } else { text };
        self.changes.record(file.clone(), None, Some(text.into()));
        file
    }
}
