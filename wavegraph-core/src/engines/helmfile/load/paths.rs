//! The files that an entry of `helmfiles` names.

use wavegraph_source::{Sources, path};

use crate::engines::helmfile::template::Scope;

/// The files and directories that a pattern names, as Go's `filepath.Glob` finds them. One that is
/// malformed or leaves the repository names none, which the caller reports.
pub(super) fn matching(scope: Scope<'_>, pattern: &str) -> Vec<String> {
    let sources = scope.context.sources();
    let Some(pattern) = scope.resolve(pattern) else {
        return Vec::new();
    };
    let top = path::top(&pattern);
    let mut found = vec![top.to_owned()];
    for part in pattern[top.len()..].split('/').filter(|it| !it.is_empty()) {
        let directories = std::mem::take(&mut found);
        if !part.contains(['*', '?', '[']) {
            found.extend(directories.iter().map(|it| path::child(it, part)));
            continue;
        }
        let Ok(glob) = globset::Glob::new(part) else {
            return Vec::new();
        };
        let glob = glob.compile_matcher();
        for directory in directories.iter().filter(|it| sources.is_directory(it)) {
            found.extend(entries(sources, directory, |name| glob.is_match(name)));
        }
    }
    found.retain(|at| !helmfiles_at(sources, at.clone()).is_empty());
    found
}

/// A file itself, or a directory's helmfiles: see `findDesiredStateFiles` in `pkg/app/app.go`.
pub(super) fn helmfiles_at(sources: &Sources, at: String) -> Vec<String> {
    if sources.is_directory(&at) {
        let is_yaml = |name: &str| matches!(path::extension(name), "yaml" | "yml");
        entries(sources, &at, |name| {
            is_yaml(name.trim_end_matches(".gotmpl"))
        })
    } else if sources.is_file(&at) {
        vec![at]
    } else {
        Vec::new()
    }
}

fn entries(sources: &Sources, directory: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let listed = sources.list(directory);
    let wanted = listed.iter().filter(|entry| is_wanted(&entry.name));
    let mut paths: Vec<_> = wanted.map(|it| path::child(directory, &it.name)).collect();
    paths.sort_unstable();
    paths
}
