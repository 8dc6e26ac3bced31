//! The directory of a kustomization, from which its paths resolve.

use std::sync::Arc;

use wavegraph_source::manifest::Problem;
use wavegraph_source::{GitUrl, Node, SourceFile, Sources, Span, path};

#[derive(Clone, Copy)]
pub(super) struct Directory<'a> {
    pub(super) sources: &'a Sources,
    /// With its links followed.
    pub(super) path: &'a str,
}

impl Directory<'_> {
    /// Where `relative` really leads, and whether that is a directory.
    pub(super) fn resolve(&self, relative: &str, span: Span) -> Result<(String, bool), Problem> {
        if relative.is_empty() {
            return Err(Problem::refused("this path is empty", span));
        }
        if relative.contains("://") {
            return Err(Problem::unread(
                format!("{} is remote", GitUrl::new(relative).without_credentials()),
                span,
            ));
        }
        let joined = path::join(self.path, relative).filter(|_| !relative.starts_with('/'));
        let joined = joined.ok_or_else(|| {
            Problem::unread(format!("{relative} lies outside the repository"), span)
        })?;
        self.sources.resolve(&joined).map_err(|error| {
            unless_submodule(
                self.sources,
                &joined,
                Problem::unreadable(&self.sources.shown(&joined), &error, span),
            )
        })
    }

    /// The file at a path that `resolve` gave.
    pub(super) fn open(&self, real: &str, span: Span) -> Result<Arc<SourceFile>, Problem> {
        self.sources
            .file(real)
            .map_err(|error| Problem::unreadable(&self.sources.shown(real), &error, span))
    }

    pub(super) fn file_at(&self, relative: &str, span: Span) -> Result<Arc<SourceFile>, Problem> {
        self.open(&self.resolve(relative, span)?.0, span)
    }

    /// The file that a string names.
    pub(super) fn file(&self, name: &Node) -> Result<Arc<SourceFile>, Problem> {
        self.file_at(name.str(), name.span)
    }

    /// The one document of the file that a string names.
    pub(super) fn document(&self, name: &Node) -> Result<Node, Problem> {
        Ok(self.file(name)?.yaml().single()?)
    }
}

/// What is missing from a Git submodule that is not checked out is unread, not wrong.
pub(super) fn unless_submodule(sources: &Sources, missing: &str, problem: Problem) -> Problem {
    match sources.absent_submodule(missing) {
        Some(module) => Problem::unread(
            format!(
                "the submodule {} is not checked out",
                sources.shown(&module)
            ),
            problem.span,
        ),
        None => problem,
    }
}
