//! Moves objects' documents to a directory that a new Application reads.

use serde_json::json;
use wavegraph_graph::plan::name_suffix;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Sources, path};

use super::annotations::{IGNORE_EXTRANEOUS, KEEP, title};
use super::new_application::NewApplication;
use crate::analysis::Analysis;
use crate::engines::argocd::model::Source;
use crate::fix::Proposal;

pub(super) fn relocate<'a>(
    analysis: &'a Analysis,
    objects: Vec<&'a Object>,
    new: NewApplication<'a>,
) -> Proposal<'a> {
    let sources = analysis.sources();
    let Some(LocalSource { source, directory }) = local_source(analysis, &new.sources) else {
        return new.by_hand("the Application reads no directory of this repository".to_owned());
    };
    let mut proposal = Proposal::default();
    let target = format!("{directory}{}", name_suffix(new.kind));
    if directory.is_empty() || sources.resolve(&target).is_ok() {
        return new.by_hand(format!(
            "there is no free place for them beside {}",
            path::shown(&directory)
        ));
    }
    for object in objects {
        let Some((document, file_name)) = document_of(sources, object) else {
            return new.by_hand(format!(
                "{} is not written out as it is applied, so it cannot simply be moved",
                title(object)
            ));
        };
        if new.is_tracked(object) {
            if new.fails_on_shared_objects() {
                let obstacle =
                    "with FailOnSharedResource=true, the new Application could not take them over";
                return new.by_hand(obstacle.to_owned());
            }
            protect(&mut proposal, object);
        }
        let file = path::child(&target, &file_name);
        proposal.act(
            format!("move {} to {file}", title(object)),
            object.span(),
            move |editor| {
                let text = editor.take_document(&document)?;
                editor.add_document(&file, &text)
            },
        );
    }
    let new_path = format!(
        "{}{}",
        source.path().str().trim_end_matches('/'),
        name_suffix(new.kind)
    );
    new.add_to(&mut proposal, beside(source, &new_path));
    proposal
}

/// Until the new Application has synced, the old one sees an object that it no longer lists. It must
/// neither delete it nor be OutOfSync for it, which would keep a gated parent from reaching the new one.
fn protect<'a>(proposal: &mut Proposal<'a>, object: &'a Object) {
    for flag in [KEEP, IGNORE_EXTRANEOUS] {
        if flag.is_on(object) {
            proposal
                .protected_at
                .push(object.annotation(flag.annotation).span);
        } else {
            let summary = format!("give {} the option {}", title(object), flag.entry);
            proposal.protect(summary, object.span(), move |editor| {
                flag.add(editor, object)
            });
        }
    }
    proposal.notes.push(format!(
        "Once the move has synced, {} and {} can be removed from the moved objects.",
        KEEP.entry, IGNORE_EXTRANEOUS.entry
    ));
}

/// A source that is a directory of this repository.
pub(super) struct LocalSource<'a> {
    pub(super) source: Source<'a>,
    pub(super) directory: String,
}

/// The first of the sources that is a directory here.
pub(super) fn local_source<'a>(
    analysis: &Analysis,
    sources: &[Source<'a>],
) -> Option<LocalSource<'a>> {
    sources.iter().find_map(|&source| {
        let top = analysis
            .context
            .repositories
            .checkout(source.repo_url().str())?;
        let directory = path::join(&top, source.path().non_empty()?)?;
        Some(LocalSource { source, directory })
    })
}

/// A source for another path of the same repository and revision.
pub(super) fn beside(source: Source<'_>, path: &str) -> serde_json::Value {
    let revision = source.target_revision().text().unwrap_or("HEAD".into());
    json!({"repoURL": source.repo_url(), "targetRevision": revision, "path": path})
}

/// The document that spells the object out, and its file's name, unless rendering changed more than
/// its namespace.
fn document_of(sources: &Sources, object: &Object) -> Option<(Node, String)> {
    let file = sources.file_of(object.span())?;
    let document = file
        .yaml()
        .documents
        .iter()
        .find(|document| document.field("kind").span == object.span())?;
    (without_namespace(document) == without_namespace(&object.node))
        .then(|| (document.clone(), path::file_name(&file.path).to_owned()))
}

fn without_namespace(object: &Node) -> Node {
    let mut copy = object.clone();
    copy.slot("metadata").remove("namespace");
    copy
}
