//! The Git generator: parameters from a repository's directories or files.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{EntryKind, Node, Sources, Span, path};

use super::template::{Dialect, normalized};
use crate::engines::argocd::pattern::Pattern;

/// Whether the generator matches anything in this checkout by more than wildcards alone.
pub(super) fn finds_something_here(sources: &Sources, settings: &Node) -> bool {
    let entries = settings
        .field("directories")
        .items()
        .iter()
        .chain(settings.field("files").items());
    let mut fixed_parts = entries.map(|entry| fixed_start(entry.field("path").str()));
    fixed_parts.any(|start| !start.is_empty() && sources.resolve(start).is_ok())
        || !directories(sources, "", settings).is_empty()
}

/// The parts of a pattern before the first with a wildcard or a template in it.
fn fixed_start(pattern: &str) -> &str {
    pattern
        .find(['*', '?', '[', '{'])
        .map_or(pattern, |wildcard| path::parent(&pattern[..=wildcard]))
}

pub(super) fn parameters(
    sources: &Sources,
    dialect: &Dialect,
    top: &str,
    settings: &Node,
) -> Result<Vec<Node>, Problem> {
    let prefix = settings.field("pathParamPrefix").non_empty();
    let mut all = Vec::new();
    for directory in directories(sources, top, settings) {
        all.push(path_parameters(
            dialect,
            prefix,
            &directory,
            None,
            settings.span,
        ));
    }
    for file in files(sources, top, settings) {
        let found = sources
            .file(&path::child(top, &file))
            .map_err(|error| Problem::unreadable(&file, &error, settings.span))?;
        let content = found.yaml().single()?;
        for item in if content.is_sequence() {
            content.items()
        } else {
            std::slice::from_ref(&content)
        } {
            let mut parameters = dialect.shape(item.clone());
            let place = path_parameters(
                dialect,
                prefix,
                path::shown(path::parent(&file)),
                Some(path::file_name(&file)),
                found.head(),
            );
            place
                .entries()
                .iter()
                .for_each(|entry| parameters.set(&entry.key, entry.value.clone()));
            all.push(parameters);
        }
    }
    Ok(all)
}

/// The patterns that include, and those that exclude.
fn patterns(entries: &Node) -> (Vec<&str>, Vec<&str>) {
    let with = |excludes| {
        entries
            .items()
            .iter()
            .filter(|entry| entry.field("exclude").is_true() == excludes)
            .map(|entry| entry.field("path").str())
            .collect()
    };
    (with(false), with(true))
}

fn directories(sources: &Sources, top: &str, settings: &Node) -> Vec<String> {
    let (included, excluded) = patterns(settings.field("directories"));
    let mut found = Vec::new();
    for pattern in included {
        let mut level = vec![String::new()];
        for part in pattern.split('/').map(Pattern::loose) {
            let inside = |directory: &String| {
                let entries = sources.list(&path::join(top, directory).unwrap_or_default());
                let shown = entries.iter().filter(|entry| {
                    entry.kind == EntryKind::Directory && !entry.name.starts_with('.')
                });
                shown
                    .filter(|entry| part.matches(&entry.name))
                    .map(|entry| path::child(directory, &entry.name))
                    .collect::<Vec<_>>()
            };
            level = level.iter().flat_map(inside).collect();
        }
        found.extend(level);
    }
    let excluded: Vec<_> = excluded
        .into_iter()
        .map(|pattern| Pattern::by_part(&pattern.replace("**", "*")))
        .collect();
    found.retain(|directory| !excluded.iter().any(|pattern| pattern.matches(directory)));
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether anything here switches on the globs in which `*` stays within one part of a path.
fn has_new_globbing(sources: &Sources) -> bool {
    const SWITCH: &str = "enable.new.git.file.globbing";
    let is_on = |line: &str| {
        line.contains(SWITCH) && line.contains("true") && !line.trim_start().starts_with('#')
    };
    sources
        .manifests_mentioning(SWITCH)
        .iter()
        .any(|file| file.text.lines().any(is_on))
}

/// By default these patterns are Git's pathspecs, so `*` crosses `/`.
fn files(sources: &Sources, top: &str, settings: &Node) -> Vec<String> {
    let (included, excluded) = patterns(settings.field("files"));
    let is_new = included.iter().any(|pattern| pattern.contains('*')) && has_new_globbing(sources);
    let matcher = |pattern: &str| {
        let pattern = pattern.trim_start_matches("./");
        let pattern = if is_new {
            Pattern::by_part(pattern)
        } else {
            Pattern::loose(pattern)
        };
        move |file: &str| pattern.matches(file)
    };
    let mut found = Vec::new();
    for pattern in included {
        let Some(start) = path::join(top, fixed_start(pattern)) else {
            continue;
        };
        let candidates = if sources.is_file(&start) {
            vec![start]
        } else {
            sources.walk(&start)
        };
        let matches = matcher(pattern);
        found.extend(
            candidates
                .iter()
                .filter_map(|file| path::within(top, file))
                .filter(|file| matches(file))
                .map(str::to_owned),
        );
    }
    let excluded: Vec<_> = excluded.into_iter().map(matcher).collect();
    found.retain(|file| !excluded.iter().any(|matches| matches(file)));
    found.sort_unstable();
    found.dedup();
    found
}

fn path_parameters(
    dialect: &Dialect,
    prefix: Option<&str>,
    directory: &str,
    file: Option<&str>,
    span: Span,
) -> Node {
    let text = |value: &str| Node::string(value, span);
    let mut named = Vec::new();
    for (key, name) in [
        ("basename", Some(path::file_name(directory))),
        ("filename", file),
    ] {
        named.extend(name.into_iter().flat_map(|name| {
            [
                (key.to_owned(), text(name)),
                (format!("{key}Normalized"), text(&normalized(name))),
            ]
        }));
    }
    let segments = directory.split('/').map(text);
    if dialect.is_go {
        named.extend([
            ("path".into(), text(directory)),
            ("segments".into(), Node::sequence(segments, span)),
        ]);
        let parameters = Node::mapping([("path", Node::mapping(named, span))], span);
        return prefix.into_iter().fold(parameters, |inner, prefix| {
            Node::mapping([(prefix, inner)], span)
        });
    }
    let stem = prefix.map_or("path".into(), |prefix| format!("{prefix}.path"));
    let indexed = segments
        .enumerate()
        .map(|(index, segment)| (format!("{stem}[{index}]"), segment));
    let dotted = named
        .into_iter()
        .map(|(key, value)| (format!("{stem}.{key}"), value));
    Node::mapping(
        dotted
            .chain(indexed)
            .chain([(stem.clone(), text(directory))]),
        span,
    )
}
