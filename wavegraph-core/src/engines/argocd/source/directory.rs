//! A directory of plain manifests.

use rayon::prelude::*;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, ReadError, Span, path};

use crate::engines::Context;
use crate::engines::argocd::pattern::Pattern;

pub(in crate::engines::argocd) fn render(
    context: &Context,
    directory: &str,
    options: &Node,
) -> Rendered {
    let sources = context.sources();
    let mut files = if options.field("recurse").is_true() {
        sources.walk(directory)
    } else {
        let entries = sources.list(directory);
        entries
            .iter()
            .map(|entry| path::child(directory, &entry.name))
            .collect()
    };
    let [include, exclude] =
        ["include", "exclude"].map(|key| options.field(key).non_empty().map(Pattern::loose));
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
    let renders: Vec<_> = files
        .par_iter()
        .with_min_len(32)
        .map(|file| render_file(context, file))
        .collect();
    renders
        .into_iter()
        .fold(Rendered::default(), |mut all, one| {
            all.absorb(one);
            all
        })
}

fn render_file(context: &Context, file: &str) -> Rendered {
    let shown = || context.sources().shown(file);
    let source = match context.sources().file(file) {
        Ok(source) => source,
        // Argo CD passes over a link that leads nowhere.
        Err(ReadError::Missing) => return Rendered::default(),
        Err(error) => return Rendered::failed(Problem::unreadable(&shown(), &error, Span::NONE)),
    };
    if source.text.contains("+argocd:skip-file-rendering") {
        return Rendered::default();
    }
    if path::extension(file) == "jsonnet" {
        return Rendered::failed(Problem::unread(
            format!("{} is Jsonnet, which wavegraph does not run", shown()),
            source.head(),
        ));
    }
    let parsed = source.yaml();
    let is_object = |object: &Object| !object.kind().is_empty() && !object.api_version().is_empty();
    let objects = parsed
        .documents
        .iter()
        .flat_map(Object::all_in)
        .filter(is_object);
    let mut rendered = Rendered {
        objects: objects.collect(),
        ..Rendered::default()
    };
    let kindless = parsed
        .documents
        .iter()
        .find(|document| document.field("kind").non_empty().is_none());
    let problem = parsed.error.clone().map(Problem::from).or_else(|| {
        Some(Problem::refused(
            "this document has no kind",
            kindless?.span,
        ))
    });
    if problem.is_some() {
        // Argo CD passes over a file that it cannot read, unless the file resembles a manifest.
        if !["apiVersion:", "kind:", "metadata:"]
            .iter()
            .all(|key| source.text.contains(key))
            && (path::extension(file) != "json" || parsed.error.is_none())
        {
            return Rendered::default();
        }
        rendered.problems.extend(problem);
    }
    rendered
        .problems
        .extend(Problem::of_lost_separator(&source));
    rendered
}
