//! A directory of plain manifests (`findManifests` in `reposerver/repository/repository.go`).

use rayon::prelude::*;
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::yaml::Reader;
use wavegraph_source::{Node, ReadError, Sources, Span, path};

use crate::engines::Context;
use crate::engines::argocd::model::DirectoryOptions;
use crate::engines::argocd::pattern::{Pattern, check_lengths};

/// Which files of a directory are read. By default, all that lie directly in it.
#[derive(Clone, Copy, Default)]
pub(in crate::engines::argocd) struct FileSelection<'a> {
    recurse: bool,
    include: Option<&'a str>,
    exclude: Option<&'a str>,
    span: Span,
}

impl<'a> From<DirectoryOptions<'a>> for FileSelection<'a> {
    fn from(options: DirectoryOptions<'a>) -> Self {
        FileSelection {
            recurse: options.recurse(),
            include: options.include(),
            exclude: options.exclude(),
            span: options.node.span,
        }
    }
}

impl FileSelection<'_> {
    pub(in crate::engines::argocd) fn recursive() -> Self {
        FileSelection {
            recurse: true,
            ..Self::default()
        }
    }

    fn files_in(self, sources: &Sources, directory: &str) -> Vec<String> {
        let mut files = if self.recurse {
            sources.walk(directory)
        } else {
            let entries = sources.list(directory);
            entries
                .iter()
                .map(|entry| path::child(directory, &entry.name))
                .collect()
        };
        let include = self.include.map(Pattern::loose);
        let exclude = self.exclude.map(Pattern::loose);
        files.retain(|file| {
            let relative = path::within(directory, file).unwrap_or(file);
            matches!(path::extension(file), "yaml" | "yml" | "json" | "jsonnet")
                && !exclude
                    .as_ref()
                    .is_some_and(|pattern| pattern.matches(relative))
                && include
                    .as_ref()
                    .is_none_or(|pattern| pattern.matches(relative))
                && !sources.is_directory(file)
        });
        files
    }
}

/// The objects in a directory that have an API version, as all that a cluster takes do.
pub(in crate::engines::argocd) fn render_manifests(
    context: &Context,
    directory: &str,
    selection: FileSelection<'_>,
) -> Rendered {
    let mut rendered = render(context, directory, selection);
    rendered
        .objects
        .retain(|object| !object.api_version().is_empty());
    rendered
}

/// Argo CD takes any document with a kind for an object.
pub(super) fn render(context: &Context, directory: &str, selection: FileSelection<'_>) -> Rendered {
    let sources = context.sources();
    let patterns = selection.include.into_iter().chain(selection.exclude);
    if let Err(problem) = check_lengths(patterns, selection.span) {
        return Rendered::failed(problem);
    }
    let files = selection.files_in(sources, directory);
    // Most manifests are too small to be worth a task each.
    let renders: Vec<_> = files
        .par_iter()
        .with_min_len(32)
        .map(|file| render_file(sources, file))
        .collect();
    let mut all = Rendered::default();
    for rendered in renders {
        all.absorb(rendered);
    }
    all
}

fn render_file(sources: &Sources, file: &str) -> Rendered {
    let source = match sources.file(file) {
        Ok(source) => source,
        // Argo CD passes over a link that leads nowhere.
        Err(ReadError::Missing) => return Rendered::default(),
        Err(error) => {
            return Rendered::failed(Problem::unreadable(
                &sources.shown(file),
                &error,
                Span::NONE,
            ));
        }
    };
    if source.text.contains("+argocd:skip-file-rendering") {
        return Rendered::default();
    }
    if path::extension(file) == "jsonnet" {
        let reason = format!(
            "{} is Jsonnet, which wavegraph does not run",
            sources.shown(file)
        );
        return Rendered::failed(Problem::unread(reason, source.head()));
    }
    let parsed = source.yaml();
    if path::extension(file) == "json"
        && let Some(problem) = source.json_error()
    {
        return Rendered::failed(problem);
    }
    let problem = match parsed.error_for(Reader::ArgoCd) {
        Some(error) => Some(Problem::from(error)),
        None => document_without_kind(&parsed.documents),
    };
    // Argo CD takes a file that it cannot decode for something other than a manifest, and passes over
    // it. It fails only if the file resembles a manifest.
    let is_refused = problem
        .as_ref()
        .is_some_and(|it| it.kind == ProblemKind::Refused);
    if is_refused && !resembles_manifest(&source.text) {
        return Rendered::default();
    }
    let objects = parsed.documents.iter().flat_map(Object::all_in);
    let mut rendered = Rendered {
        objects: objects.filter(|object| !object.kind().is_empty()).collect(),
        ..Rendered::default()
    };
    rendered.problems.extend(problem);
    rendered
        .problems
        .extend(Problem::of_lost_separator(&source));
    rendered
}

fn document_without_kind(documents: &[Node]) -> Option<Problem> {
    let document = documents
        .iter()
        .find(|document| document.field("kind").non_empty().is_none())?;
    Some(Problem::refused("this document has no kind", document.span))
}

fn resembles_manifest(text: &str) -> bool {
    ["apiVersion:", "kind:", "metadata:"]
        .iter()
        .all(|key| text.contains(key))
}
