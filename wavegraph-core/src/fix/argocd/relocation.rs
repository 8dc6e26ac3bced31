//! Moves objects' documents to a directory that a new Application reads.

use serde_json::json;

use super::annotations::{add_sync_option, has_sync_option, title};
use super::offshoot::NewApplication;
use crate::check::Analysis;
use crate::fix::Proposal;
use crate::manifest::Object;
use crate::source::{Node, Sources, path};

pub(super) const KEEP: &str = "Prune=false";

pub(super) fn relocate<'a>(
    analysis: &'a Analysis,
    objects: Vec<&'a Object>,
    new: NewApplication<'a>,
) -> Proposal<'a> {
    let sources = analysis.sources();
    let Some((source, directory)) = home(analysis, new.sources) else {
        return new.by_hand("the Application reads no directory of this repository".to_owned());
    };
    let mut proposal = Proposal::default();
    let target = format!("{directory}{}", new.kind.suffix());
    if directory.is_empty() || sources.resolve(&target).is_ok() {
        return new.by_hand(format!("there is no free place for them beside {}", path::shown(&directory)));
    }
    for object in objects {
        let Some((document, file_name)) = document_of(sources, object) else {
            return new.by_hand(format!(
                "{} is not written out as it is applied, so it cannot simply be moved",
                title(object)
            ));
        };
        if new.origin_prunes() && !has_sync_option(object, KEEP) {
            let summary = format!("give {} the option {KEEP}", title(object));
            proposal.protect(summary, object.span(), move |editor| add_sync_option(editor, object, KEEP));
        }
        let file = path::child(&target, &file_name);
        proposal.act(format!("move {} to {file}", title(object)), object.span(), move |editor| {
            let text = editor.take_document(&document)?;
            editor.add_document(&file, &text)
        });
    }
    let new_path = format!("{}{}", source.field("path").str().trim_end_matches('/'), new.kind.suffix());
    new.add_to(&mut proposal, beside(source, &new_path));
    proposal
}

/// The Application's first source that is a directory here, and that directory.
pub(super) fn home<'a>(analysis: &Analysis, sources: &'a [Node]) -> Option<(&'a Node, String)> {
    sources.iter().find_map(|source| {
        let top = analysis.context.repositories.checkout(source.field("repoURL").str())?;
        Some((source, path::join(&top, source.field("path").filled()?)?))
    })
}

/// A source for another path of the same repository and revision.
pub(super) fn beside(source: &Node, path: &str) -> serde_json::Value {
    let revision = source.field("targetRevision").text().unwrap_or("HEAD".into());
    json!({"repoURL": source.field("repoURL"), "targetRevision": revision, "path": path})
}

/// The document that spells the object out, and its file's name, unless rendering changed more than
/// its namespace.
fn document_of(sources: &Sources, object: &Object) -> Option<(Node, String)> {
    let file = sources.file_of(object.span())?;
    let without_namespace = |node: &Node| {
        let mut node = node.clone();
        node.slot("metadata").remove("namespace");
        node
    };
    let document =
        file.yaml().documents.iter().find(|document| document.field("kind").span == object.span())?;
    (without_namespace(document) == without_namespace(&object.node))
        .then(|| (document.clone(), path::file_name(&file.path).to_owned()))
}
