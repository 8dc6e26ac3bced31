//! Edits to a repository's files. YAML is addressed by the nodes that rendering gave, other text by its bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use wavegraph_source::{
    Encoding, Entry, Form, Node, Privacy, ReadError, SourceFile, Sources, Span, encrypted_with,
    path,
};

use super::draft::{Draft, after_marker, push_document};
use super::peers::keys_beside;
use super::splice::{Splice, line_break};
use super::yaml::{self, Operation, Route};
use super::{Changes, template};

/// An edit that would not be safe. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declined {
    /// A clause without a capital or a full stop.
    pub(crate) reason: String,
    pub(crate) span: Span,
}

fn declined(reason: impl Into<String>, span: Span) -> Declined {
    Declined {
        reason: reason.into(),
        span,
    }
}

const COMPUTED: &str = "the value is computed, not written out in a file";

/// Gathers edits. Nodes come from the unedited `Sources`, however many edits a file has had.
#[derive(Clone)]
pub(crate) struct Editor<'s> {
    sources: &'s Sources,
    drafts: BTreeMap<Arc<str>, Arc<Draft>>,
    created: BTreeMap<String, String>,
}

impl<'s> Editor<'s> {
    pub(crate) fn new(sources: &'s Sources) -> Editor<'s> {
        Editor {
            sources,
            drafts: BTreeMap::new(),
            created: BTreeMap::new(),
        }
    }

    /// Sets the value at `keys` below `node`: where it is written, or else by adding the missing keys.
    pub(crate) fn set(&mut self, node: &Node, keys: &[&str], value: &Json) -> Result<(), Declined> {
        let (holder, rest) = self.nearest_written(node, keys);
        match self.edit(holder, Operation::Set(rest, value)) {
            Err(declined) if declined.reason == COMPUTED => self.add_to_template(node, keys, value),
            other => other,
        }
    }

    pub(crate) fn replace(&mut self, node: &Node, value: &Json) -> Result<(), Declined> {
        self.edit(node, Operation::Set(&[], value))
    }

    /// Makes a string of a number or boolean, spelled as it is now.
    pub(crate) fn quote(&mut self, scalar: &Node) -> Result<(), Declined> {
        self.edit(scalar, Operation::Quote)
    }

    /// Adds to the list at `keys` below `node`, which is made if it is absent.
    pub(crate) fn append(
        &mut self,
        node: &Node,
        keys: &[&str],
        item: &Json,
    ) -> Result<(), Declined> {
        let (holder, rest) = self.nearest_written(node, keys);
        self.edit(holder, Operation::Append(rest, item))
    }

    /// Removes a list's item, or a value with its key.
    pub(crate) fn remove(&mut self, node: &Node) -> Result<(), Declined> {
        self.edit(node, Operation::Remove)
    }

    /// Changes bytes of the file that `span` lies in, which is not YAML. The ranges are those of the
    /// unedited file.
    pub(crate) fn splice(&mut self, span: Span, splices: Vec<Splice>) -> Result<(), Declined> {
        let file = self.sources.file_of(span);
        let file = file.ok_or_else(|| declined(COMPUTED, span))?;
        self.check_committed(&file.path, span)?;
        let draft = self.draft(file)?;
        let touches = |new: &Splice| {
            let mut made = draft.splices.iter().map(|old| &old.range);
            made.any(|old| old.start <= new.range.end && new.range.start <= old.end)
        };
        if splices.iter().any(touches) {
            return Err(declined("another edit changes the same text", span));
        }
        draft.splices.extend(splices);
        Ok(())
    }

    /// Removes the document whose top is `node`, and returns its text, comments included.
    pub(crate) fn take_document(&mut self, node: &Node) -> Result<String, Declined> {
        self.check_public(node.span)?;
        let (draft, piece) = self.document(node)?;
        let text = draft.text_of(piece);
        let text = after_marker(text).map_or(text, |rest| rest.trim_start_matches([' ', '\t']));
        let text = text.trim_start_matches(['\r', '\n', '\u{feff}']).to_owned();
        draft.pieces[piece].edited = Some(String::new());
        draft.pieces[piece].removed.push(Route::new());
        Ok(text)
    }

    /// Adds a document right after the one whose top is `node`.
    pub(crate) fn add_document_after(&mut self, node: &Node, text: &str) -> Result<(), Declined> {
        if let Some(file) = self.sources.file_of(node.span) {
            self.check_committed(&file.path, node.span)?;
        }
        let (draft, piece) = self.document(node)?;
        add_after(draft, piece, text)
    }

    /// Adds a document at the end of a file, which is made if it is absent.
    pub(crate) fn add_document(&mut self, file: &str, text: &str) -> Result<(), Declined> {
        if let Some(created) = self.created.get_mut(file) {
            let newline = line_break(created);
            push_document(created, text, newline);
            return Ok(());
        }
        match self.sources.file(file) {
            Ok(file) => {
                self.check_committed(&file.path, file.head())?;
                let draft = self.draft(file)?;
                add_after(draft, draft.pieces.len() - 1, text)
            }
            Err(_) => self.create(
                file,
                [text, if text.ends_with('\n') { "" } else { "\n" }].concat(),
            ),
        }
    }

    /// Adds a file that does not exist yet.
    pub(crate) fn create(&mut self, file: &str, text: impl Into<String>) -> Result<(), Declined> {
        if path::join("", file).as_deref() != Some(file) {
            return Err(declined(
                format!("{} is outside the repository", self.sources.shown(file)),
                Span::NONE,
            ));
        }
        if self.sources.resolve(file) != Err(ReadError::Missing) || self.created.contains_key(file)
        {
            return Err(declined(format!("{file} exists already"), Span::NONE));
        }
        self.check_committed(file, Span::NONE)?;
        self.created.insert(file.to_owned(), text.into());
        Ok(())
    }

    /// Deletes a file if its documents have all been taken and no comment is left. Says whether it did.
    pub(crate) fn remove_if_empty(&mut self, file: &str) -> bool {
        let is_blank = |draft: &Draft| {
            draft
                .text()
                .lines()
                .all(|line| matches!(line.trim(), "" | "---"))
        };
        let draft = self.drafts.get_mut(file).filter(|draft| is_blank(draft));
        draft
            .map(|draft| Arc::make_mut(draft).is_disposable = true)
            .is_some()
    }

    pub(crate) fn finish(self) -> Changes {
        let mut changes = Changes::new(self.sources);
        for draft in self.drafts.into_values() {
            let SourceFile {
                path,
                text,
                encoding,
                ..
            } = &*draft.file;
            let edited = draft.text();
            let is_removed =
                draft.is_disposable && draft.pieces.iter().all(|piece| piece.added.is_empty());
            changes.record(
                path.clone(),
                encoding.encode(text),
                encoding.encode(&edited).filter(|_| !is_removed),
            );
        }
        self.created
            .into_iter()
            .for_each(|(path, text)| changes.record(path, None, Some(text.into())));
        changes
    }

    /// Declines if the text at `span` must not be copied to another file, where Git would commit it.
    fn check_public(&self, span: Span) -> Result<(), Declined> {
        let Some(file) = self.sources.file_of(span) else {
            return Ok(());
        };
        let Some(privacy) = self.sources.privacy(&file.path) else {
            return Ok(());
        };
        let name = self.sources.shown(&file.path);
        Err(declined(
            format!("{name} {privacy}, so what it holds must not be copied to another file"),
            span,
        ))
    }

    fn check_committed(&self, file: &str, span: Span) -> Result<(), Declined> {
        if self.sources.is_ignored_by_git(file) {
            let reason = format!(
                "{file} {}, so what is added there would never reach the cluster",
                Privacy::Ignored
            );
            return Err(declined(reason, span));
        }
        Ok(())
    }

    /// The deepest node on the way to `keys` that a file here spells out, and the keys left from there.
    fn nearest_written<'n, 'k>(
        &self,
        node: &'n Node,
        keys: &'k [&'k str],
    ) -> (&'n Node, &'k [&'k str]) {
        let mut nearest = (node, keys);
        let mut current = node;
        for (depth, key) in keys.iter().enumerate() {
            let Some(inner) = current.get(key) else { break };
            let is_last = depth + 1 == keys.len();
            if is_last || (inner.form != Form::Synthetic && self.sources.is_local(inner.span)) {
                nearest = (inner, &keys[depth + 1..]);
            }
            current = inner;
        }
        nearest
    }

    /// Adds the missing `keys` to a mapping that a template writes, partly by its actions.
    fn add_to_template(
        &mut self,
        node: &Node,
        keys: &[&str],
        value: &Json,
    ) -> Result<(), Declined> {
        let span = self.nearest_written(node, keys).0.span;
        let computed = || declined(COMPUTED, span);
        let (holder, missing) = last_entry_towards(node, keys).ok_or_else(computed)?;
        // A key's place does not say in which file it is, and a value may come from another.
        let nodes = [&holder.value, node].into_iter().chain(node.children());
        let files = nodes.filter_map(|it| self.sources.file_of(it.span));
        for file in Vec::from_iter(files.filter(|file| file.text.contains("{{"))) {
            let opening = template::opening(&file.text, holder, missing[0]);
            if let Some(opening) = opening.map_err(|reason| declined(reason, span))? {
                let draft = self.draft(file)?;
                let piece = draft.gap_at(opening.offset).ok_or_else(computed)?;
                let lines = fill_gap(draft, piece, opening.column, missing, value);
                draft.pieces[piece].edited = Some(lines.map_err(|it| declined(it, span))?);
                return Ok(());
            }
        }
        Err(computed())
    }

    fn draft(&mut self, file: Arc<SourceFile>) -> Result<&mut Draft, Declined> {
        if !path::top(&file.path).is_empty() {
            return Err(declined(
                format!(
                    "{} is outside the repository",
                    self.sources.shown(&file.path)
                ),
                file.head(),
            ));
        }
        // The MAC of a SOPS file covers its plain values too, in all of its documents.
        if !self.drafts.contains_key(file.path.as_str())
            && let Some(tool) = encrypted_with(&file.text)
        {
            let reason = format!(
                "{} is encrypted with {tool}, and would not decrypt after an edit",
                file.path
            );
            return Err(declined(reason, file.head()));
        }
        if file.encoding == Encoding::Damaged {
            return Err(declined(
                format!(
                    "{} holds bytes that are not text, which an edit would lose",
                    file.path
                ),
                file.head(),
            ));
        }
        let draft = self
            .drafts
            .entry(file.path.as_str().into())
            .or_insert_with(|| Arc::new(Draft::new(file.clone())));
        if draft.file.id != file.id {
            return Err(declined(
                format!("{} has been edited since this value was read", file.path),
                file.head(),
            ));
        }
        Ok(Arc::make_mut(draft))
    }

    fn locate(&mut self, node: &Node) -> Result<(&mut Draft, usize, Route), Declined> {
        let file = self
            .sources
            .file_of(node.span)
            .filter(|_| node.form != Form::Synthetic);
        let draft = self.draft(file.ok_or_else(|| declined(COMPUTED, node.span))?)?;
        match draft.locate(node) {
            Some((piece, route)) => Ok((draft, piece, route)),
            None => Err(declined(COMPUTED, node.span)),
        }
    }

    fn document(&mut self, node: &Node) -> Result<(&mut Draft, usize), Declined> {
        let (draft, piece, route) = self.locate(node)?;
        let range = draft.pieces[piece].range.clone();
        let text = &draft.file.text;
        let is_cut = |at: usize| at == 0 || at == text.len() || after_marker(&text[at..]).is_some();
        if !route.is_empty() || !is_cut(range.start) || !is_cut(range.end) || is_json(draft) {
            return Err(declined(
                "the object is not a YAML document of its own",
                node.span,
            ));
        }
        Ok((draft, piece))
    }

    fn edit(&mut self, node: &Node, operation: Operation) -> Result<(), Declined> {
        let sources = self.sources;
        let (draft, piece, route) = self.locate(node)?;
        if node.shared {
            return Err(declined(yaml::SHARED, node.span));
        }
        let edited = yaml::edit(
            draft.text_of(piece),
            &route,
            operation,
            line_break(&draft.file.text),
            &|document, route, key| keys_beside(sources, &draft.file, document, route, key),
        );
        draft.pieces[piece].edited = Some(edited.map_err(|reason| declined(reason, node.span))?);
        if matches!(operation, Operation::Remove) {
            draft.pieces[piece].removed.push(route);
        }
        Ok(())
    }
}

/// The last entry on the way to `keys`, and the keys that are missing below it. Nothing if none is.
fn last_entry_towards<'n, 'k>(
    node: &'n Node,
    keys: &'k [&'k str],
) -> Option<(&'n Entry, &'k [&'k str])> {
    let (key, rest) = keys.split_first()?;
    let entry = node.entries().iter().find(|entry| entry.key == *key)?;
    match entry.value.get(rest.first()?) {
        Some(_) => last_entry_towards(&entry.value, rest),
        None => Some((entry, rest)),
    }
}

/// The lines of a piece that was added to a template, once they also set `keys`.
fn fill_gap(
    draft: &Draft,
    piece: usize,
    column: usize,
    keys: &[&str],
    value: &Json,
) -> Result<String, &'static str> {
    let newline = line_break(&draft.file.text);
    if let Some(lines) = &draft.pieces[piece].edited {
        let operation = Operation::Set(keys, value);
        return yaml::edit(lines, &[], operation, newline, &|_, _, _| None);
    }
    let document = yaml::to_yaml(&yaml::nested(keys, value));
    let indented = |line| format!("{:column$}{line}{newline}", "");
    Ok(document.lines().map(indented).collect())
}

fn is_json(draft: &Draft) -> bool {
    path::extension(&draft.file.path) == "json"
}

fn add_after(draft: &mut Draft, piece: usize, document: &str) -> Result<(), Declined> {
    let before = draft.text_of(piece);
    if is_json(draft)
        || !(before.ends_with('\n') || yaml::mean_the_same(before, &format!("{before}\n")))
    {
        return Err(declined(
            format!("a document cannot be added to {}", draft.file.path),
            draft.file.head(),
        ));
    }
    draft.pieces[piece].added.push(document.to_owned());
    Ok(())
}
