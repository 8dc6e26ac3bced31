//! Moves the objects' documents to the new directory, with what overlays had added to them.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};
use wavegraph_render::kustomize;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::{Node, path};

use super::Move;
use crate::analysis::Analysis;
use crate::engines::Placed;
use crate::engines::flux::fix::written::{agrees, document_of};
use crate::engines::flux::model::{KustomizeFile, ObjectHeader};
use crate::fix::Proposal;

struct MovedObject<'a> {
    placed: &'a Placed,
    /// Its document, if an overlay gives it its namespace. That must then be written into it.
    without_namespace: Option<Node>,
}

impl<'a> Move<'a> {
    /// The `commonMetadata` that gives the objects what their overlays gave them; `None` unless one
    /// serves them all.
    pub(super) fn common_metadata(&self) -> Option<Map<String, Json>> {
        let mut objects = self.objects();
        let common = added_metadata(self.analysis, objects.next()?)?;
        for placed in objects {
            if added_metadata(self.analysis, placed)? != common {
                return None;
            }
        }
        Some(common)
    }

    /// Returns the names of the new files.
    pub(super) fn move_documents(
        &self,
        proposal: &mut Proposal<'a>,
        directory: &str,
    ) -> Vec<String> {
        let mut by_file: IndexMap<String, Vec<MovedObject<'a>>> = IndexMap::new();
        for placed in self.objects() {
            // `common_metadata` has turned down any object that no file holds.
            if let Some(file) = self.analysis.sources().file_of(placed.object.node.span) {
                by_file
                    .entry(file.path.clone())
                    .or_default()
                    .push(MovedObject {
                        placed,
                        without_namespace: document_without_namespace(self.analysis, placed),
                    });
            }
        }
        let mut names = IndexSet::new();
        for (file, objects) in by_file {
            names.insert(path::file_name(&file).to_owned());
            self.move_out_of(proposal, file, objects, directory);
        }
        names.into_iter().collect()
    }

    /// Moves some objects from `file` to a file of the same name in `directory`.
    fn move_out_of(
        &self,
        proposal: &mut Proposal<'a>,
        file: String,
        objects: Vec<MovedObject<'a>>,
        directory: &str,
    ) {
        let target = path::child(directory, path::file_name(&file));
        let listing = listing_of(self.analysis, &file);
        // A file that is listed from elsewhere has to stay, even if it is empty.
        let may_be_removed = self.is_scanned(&file) || listing.is_some();
        let first = &objects[0].placed.object;
        let others = match objects.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let summary = format!("move {} {}{others} to {target}", first.kind(), first.name());
        proposal.act(summary, first.span(), move |editor| {
            for moved in &objects {
                if let Some(document) = &moved.without_namespace {
                    editor.set(
                        document,
                        &["metadata", "namespace"],
                        &json!(moved.placed.namespace),
                    )?;
                }
                let text = editor.take_document(&moved.placed.object.node)?;
                editor.add_document(&target, &text)?;
            }
            let is_removed = may_be_removed && editor.remove_if_empty(&file);
            if is_removed && let Some(entry) = &listing {
                editor.remove(entry)?;
            }
            Ok(())
        });
    }

    /// Whether the file is applied only because it lies in a directory that has no kustomization.
    fn is_scanned(&self, file: &str) -> bool {
        let top = self.unit.directory.as_deref().unwrap_or("");
        let mut around = path::ancestors(file)
            .skip(1)
            .take_while(|outer| path::within(top, outer).is_some());
        path::within(top, file).is_some()
            && around.all(|outer| kustomize::file_in(self.analysis.sources(), outer).is_none())
    }
}

/// The entry for `file` in the kustomization beside it, unless it is the only one.
fn listing_of(analysis: &Analysis, file: &str) -> Option<Node> {
    let sources = analysis.sources();
    let directory = path::parent(file);
    // A kustomization that cannot be read is not edited. The emptied file then stays, which is safe.
    let index_file = sources
        .file(&kustomize::file_in(sources, directory)?)
        .ok()?;
    let index = index_file.yaml().single().ok()?;
    let entries = KustomizeFile::of(&index).resources();
    if entries.len() < 2 {
        return None;
    }
    let mut entries = entries.iter();
    entries
        .find(|entry| path::join(directory, entry.str()).as_deref() == Some(file))
        .cloned()
}

/// The object's document, if an overlay gives the object its namespace.
fn document_without_namespace(analysis: &Analysis, placed: &Placed) -> Option<Node> {
    if placed.namespace.is_empty() {
        return None;
    }
    let document = document_of(analysis, &placed.object)?;
    let unset = Node::default();
    let written = ObjectHeader::of(&document).namespace().unwrap_or(&unset);
    let rendered = ObjectHeader::of(&placed.object.node)
        .namespace()
        .unwrap_or(&unset);
    (!agrees(written, rendered)).then_some(document)
}

/// The `commonMetadata` that turns the object's document into the object, if that and a namespace
/// are all that it takes.
fn added_metadata(analysis: &Analysis, placed: &Placed) -> Option<Map<String, Json>> {
    let mut written = document_of(analysis, &placed.object)?;
    let rendered = ObjectHeader::of(&placed.object.node);
    if let Some(namespace) = rendered.namespace() {
        written.slot("metadata").set("namespace", namespace.clone());
    }
    let mut common = Map::new();
    for (section, entries) in rendered.labels_and_annotations() {
        for entry in entries.entries() {
            let own = written.field("metadata").field(section).field(&entry.key);
            if !agrees(own, &entry.value) {
                common.entry(section).or_insert(json!({}))[entry.key.as_str()] = json!(entry.value);
                written
                    .slot("metadata")
                    .slot(section)
                    .set(&entry.key, entry.value.clone());
            }
        }
    }
    (agrees(&written, rendered.node) && !is_unknown(&placed.namespace)).then_some(common)
}
