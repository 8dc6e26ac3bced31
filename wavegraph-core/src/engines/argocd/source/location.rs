//! Finds the directory that a source names, or says why there is none.

use wavegraph_render::repositories::{is_main_line, normalize};
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Sources, path};

use super::{Render, SourceDiagnostic, is_placeholder};
use crate::engines::argocd::model::Source;
use crate::engines::{Context, DiagnosticKind};

/// `None` if there is no directory to render. Then `render` has the reason, or the catalog's objects.
pub(super) fn find_directory(
    context: &Context,
    source: Source<'_>,
    render: &mut Render,
) -> Option<String> {
    if source.is_reference_only() {
        return None;
    }
    let url = source.repo_url().str();
    let revision = source.revision();
    let top = match context.repositories.find(&context.renderer, url, &revision) {
        Ok(top) => top,
        Err(remote) => {
            render.rendered.absorb(from_catalog(context, source));
            if !is_placeholder(url) {
                render.rendered.remotes.push(remote);
            }
            return None;
        }
    };
    // An empty `top` is the checkout itself, of which only the work tree is read.
    let is_other_revision = top.is_empty() && !is_main_line(&revision);
    if is_other_revision {
        render.diagnostics.push(SourceDiagnostic {
            help: "",
            kind: DiagnosticKind::Note,
            message: format!("read from the work tree, not from {revision}"),
            span: source.target_revision().span,
        });
    }
    let sources = context.sources();
    if let Some(directory) = path::join(&top, &source.path().text().unwrap_or_default())
        && sources.absent_submodule(&directory).is_none()
        && sources.is_directory(&directory)
    {
        return Some(directory);
    }

    // The directory is not here. That is a fault only if Argo CD would not find it either.
    let written = source.path().str();
    let span = source.path().span.or(source.repo_url().span);
    let reason = if is_placeholder(written) {
        format!("its path {written} holds a placeholder")
    } else if is_in_absent_submodule(sources, &top, written) {
        format!("its path {written} is in a submodule that is not checked out")
    } else if is_other_revision {
        format!("its path {written} is not here, but may be at {revision}")
    } else {
        render.diagnostics.push(SourceDiagnostic {
            help: "",
            kind: DiagnosticKind::Missing,
            message: format!("reads the directory {written}, which does not exist"),
            span,
        });
        return None;
    };
    render.rendered.problems.push(Problem::unread(reason, span));
    None
}

/// What the catalog knows of a directory in another repository, or else a blind spot.
fn from_catalog(context: &Context, source: Source<'_>) -> Rendered {
    let url = source.repo_url();
    // The catalog lists such directories as a kustomization would refer to them.
    let address = format!(
        "{}//{}?ref={}",
        url.str(),
        source.path().str(),
        source.revision()
    );
    context
        .catalog()
        .manifest(&address, url.span)
        .unwrap_or_else(|| {
            let reason = format!("its source is another repository, {}", normalize(url.str()));
            Rendered::failed(Problem::unread(reason, url.span))
        })
}

fn is_in_absent_submodule(sources: &Sources, top: &str, written: &str) -> bool {
    path::join(top, written).is_some_and(|directory| sources.absent_submodule(&directory).is_some())
}
