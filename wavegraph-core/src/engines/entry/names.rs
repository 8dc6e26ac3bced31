//! What the names of directories and files say, by common convention.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::{Sources, path};

use crate::config::Root;

/// Directories whose content is an illustration or out of use.
const EXAMPLES: [&str; 12] = [
    "archive",
    ".archive",
    "archived",
    "deprecated",
    "disabled",
    "doc",
    "docs",
    "example",
    "examples",
    "test",
    "testdata",
    "tests",
];

/// What several environments have in common.
const SHARED: [&str; 12] = [
    "all",
    "base",
    "bases",
    "common",
    "components",
    "default",
    "defaults",
    "global",
    "globals",
    "shared",
    "template",
    "templates",
];

/// Directories that hold one directory for each environment.
const LISTS: [&str; 5] = ["clusters", "env", "environments", "envs", "overlays"];

/// The usual names of environments.
const ENVIRONMENTS: [&str; 17] = [
    "acc",
    "dev",
    "development",
    "integration",
    "non-prod",
    "nonprod",
    "nonproduction",
    "prd",
    "preprod",
    "prod",
    "production",
    "qa",
    "sandbox",
    "stage",
    "staging",
    "stg",
    "uat",
];

/// The name of the environment that has no directory of its own.
const UNNAMED: &str = "default";

pub(crate) fn is_example(inner: &str) -> bool {
    let parts: Vec<&str> = inner.split('/').collect();
    // Below the top, `demo` may well be the name of an environment. So may anything in a list of them.
    matches!(parts[0], "demo" | "demos")
        || EXAMPLES.contains(&parts[0])
        || parts.windows(2).any(|pair| {
            EXAMPLES.contains(&pair[1]) && !(pair[1] == "test" && lists_environments(pair[0]))
        })
}

pub(crate) fn is_shared(name: &str) -> bool {
    SHARED.contains(&name.trim_start_matches(['_', '.']))
}

pub(crate) fn lists_environments(name: &str) -> bool {
    LISTS.contains(&name)
}

pub(crate) fn is_environment(name: &str) -> bool {
    ENVIRONMENTS.contains(&name)
}

/// The environment that a directory belongs to by its path, as `live/staging/network` does.
pub(crate) fn environment_in(directory: &str) -> Option<&str> {
    let parts: Vec<&str> = directory.split('/').collect();
    let listed = parts
        .windows(2)
        .find(|pair| lists_environments(pair[0]) && !is_shared(pair[1]));
    let usual = parts.iter().find(|part| is_environment(part));
    usual.or(listed.map(|pair| &pair[1])).copied()
}

/// The path that a root's environment is called after: its values file without what they all start and
/// end with, or else its directory.
pub(crate) fn namesake(sources: &Sources, root: &Root) -> String {
    let directory = match sources.is_file(&root.path) {
        true => path::parent(&root.path),
        false => &root.path,
    };
    let labelled = (!directory.is_empty()).then(|| path::labelled(directory));
    let directory = labelled.as_deref().unwrap_or(directory);
    let Some(file) = root.value_files.last() else {
        return directory.to_owned();
    };
    match stem(file)
        .trim_start_matches("values")
        .trim_matches(['-', '_', '.'])
    {
        "" => directory.to_owned(),
        own => path::child(directory, own),
    }
}

/// Roots that are files of one directory have the same namesake, so each adds its file's name to it.
pub(crate) fn tell_apart_by_file(sources: &Sources, namesakes: &mut [String], roots: &[&Root]) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for namesake in &*namesakes {
        *counts.entry(namesake.clone()).or_default() += 1;
    }
    for (namesake, root) in namesakes.iter_mut().zip(roots) {
        if counts[namesake] > 1 && sources.is_file(&root.path) {
            *namesake = path::child(namesake, stem(&root.path));
        }
    }
}

/// A file's name without its extension.
fn stem(file: &str) -> &str {
    let name = path::file_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether `name` could be that of the root's environment.
pub(crate) fn is_called(sources: &Sources, root: &Root, name: &str) -> bool {
    let namesake = namesake(sources, root);
    let start = namesake.strip_suffix(name);
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// The clusters whose roots, given by their paths, share the most names with the path of `file`.
pub(crate) fn nearest_clusters<'a>(
    roots: impl Iterator<Item = (&'a str, ClusterId)>,
    file: &str,
) -> Vec<ClusterId> {
    let mut shared =
        Vec::from_iter(roots.map(|(root, cluster)| (shared_names(root, file), cluster)));
    let most = shared.iter().map(|(count, _)| *count).max();
    shared.retain(|(count, _)| Some(*count) == most);
    let mut nearest = Vec::from_iter(shared.into_iter().map(|(_, cluster)| cluster));
    nearest.sort_unstable();
    nearest.dedup();
    nearest
}

/// How many parts of `path` are also parts of `other`, in any place.
fn shared_names(path: &str, other: &str) -> usize {
    path.split('/')
        .filter(|part| other.split('/').any(|own| own == *part))
        .count()
}

/// For each path, as many of its last parts as tell it from the others. A number alone says too little.
pub(crate) fn shortest_endings(paths: &[String]) -> Vec<String> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for ending in paths.iter().flat_map(|path| endings(path)) {
        *counts.entry(ending).or_default() += 1;
    }
    let mut names: Vec<String> = Vec::new();
    let mut repeats: FxHashMap<&str, usize> = FxHashMap::default();
    for path in paths {
        let is_telling = |it: &&str| counts[it] == 1 && it.contains(char::is_alphabetic);
        let name = match endings(path).find(is_telling).unwrap_or(path) {
            "" => UNNAMED,
            name => name,
        };
        let count = repeats.entry(name).or_default();
        *count += 1;
        names.push(match count {
            1 => name.to_owned(),
            _ => format!("{name}#{count}"),
        });
    }
    names
}

/// The last part of `path`, its last two parts, and so on.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let inner = path.rmatch_indices('/').filter(|(slash, _)| *slash > 0);
    inner.map(|(slash, _)| &path[slash + 1..]).chain([path])
}
