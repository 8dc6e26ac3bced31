//! The files that people would pass to a state with `-var-file`, and the environment of each.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;
use wavegraph_hcl::{Kind, Library, Module, is_module_file};
use wavegraph_source::{Sources, Span, path};

use super::state::{SETTINGS_DIRECTORIES, Variables, files_near, is_automatic, is_backend_file};
use crate::engines::entry::names;

#[derive(Default)]
pub(super) struct VarFiles {
    /// Those that every environment takes, the most general first.
    pub(super) common: Vec<String>,
    pub(super) by_environment: BTreeMap<String, Vec<String>>,
}

impl VarFiles {
    /// The files with the state. While a variable has no value, those of the directories above count
    /// too, if they give it one. `known` has what Terraform loads by itself.
    pub(super) fn find(library: &Library, module: &Module, known: &Variables) -> VarFiles {
        let directory = module.directory.as_str();
        let mut unset: BTreeSet<&SmolStr> = module
            .of_kind(Kind::Variable)
            .filter(|it| it.body.attribute("default").is_none())
            .map(|it| &it.name)
            .filter(|name| !known.values.contains_key(*name))
            .collect();
        let mut found = VarFiles::default();
        for holder in path::ancestors(directory) {
            let is_own = holder == directory;
            if !is_own && (unset.is_empty() || holds_code(library.sources, holder)) {
                continue;
            }
            let mut files = files_near(library, holder, is_tfvars);
            files.retain(|file| match is_own {
                true => !is_backend_file(file) && !is_loaded_anyway(file, holder),
                false => {
                    may_set_any(library, file, module)
                        && !is_for_neighbour(library.sources, file, directory)
                }
            });
            let count = unset.len();
            for name in files.iter().flat_map(|file| names_in(library, file)) {
                unset.remove(&name);
            }
            if is_own || unset.len() < count {
                sort_general_first(&mut files, directory);
                found.add_before(library, holder, files);
            }
        }
        found
    }

    /// A file is an environment's if its name is a usual one, or if it is an alternative to another: the
    /// two set the same variable.
    fn add_before(&mut self, library: &Library, holder: &str, files: Vec<String>) {
        let mut setters: BTreeMap<SmolStr, BTreeSet<&str>> = BTreeMap::new();
        for file in &files {
            let label = label(holder, file);
            for name in names_in(library, file) {
                if !names::is_shared(label) && !is_backend_file(file) {
                    setters.entry(name).or_default().insert(label);
                }
            }
        }
        let contested = setters.into_values().filter(|labels| labels.len() > 1);
        let alternatives: BTreeSet<&str> = contested.flatten().collect();
        for file in files.iter().rev() {
            let label = label(holder, file);
            let list = match alternatives.contains(label) || names::is_environment(label) {
                true => self.by_environment.entry(label.to_owned()).or_default(),
                false => &mut self.common,
            };
            list.insert(0, file.clone());
        }
    }
}

fn is_loaded_anyway(file: &str, directory: &str) -> bool {
    is_automatic(file) && path::parent(file) == directory
}

fn is_tfvars(file: &str) -> bool {
    file.ends_with(".tfvars") || file.ends_with(".tfvars.json")
}

fn stem(file: &str) -> &str {
    let name = path::file_name(file).trim_end_matches(".json");
    name.trim_end_matches(".tfvars").trim_end_matches(".auto")
}

/// What tells a file from its alternatives: its folder among the settings of `holder`, or else its name.
fn label<'a>(holder: &str, file: &'a str) -> &'a str {
    let mut folders = path::within(holder, path::parent(file))
        .unwrap_or_default()
        .split('/');
    if let Some(folder) = folders.find(|it| !it.is_empty() && !SETTINGS_DIRECTORIES.contains(it)) {
        return folder;
    }
    let own = stem(file).trim_start_matches("terraform");
    match own.trim_start_matches(['.', '-', '_']) {
        "" => stem(file),
        own => own,
    }
}

fn holds_code(sources: &Sources, directory: &str) -> bool {
    let entries = sources.list(directory);
    entries.iter().any(|entry| is_module_file(&entry.name))
}

/// Empty for a file that cannot be read, which is reported once it is used.
fn names_in(library: &Library, file: &str) -> Vec<SmolStr> {
    match library.file(file, Span::NONE) {
        Ok(body) => body.attributes.iter().map(|it| it.name.clone()).collect(),
        Err(_) => Vec::new(),
    }
}

/// Whether `file` sets a variable of `module`, or cannot be read.
pub(super) fn may_set_any(library: &Library, file: &str, module: &Module) -> bool {
    library.file(file, Span::NONE).map_or(true, |body| {
        let mut names = body.attributes.iter().map(|it| &it.name);
        names.any(|name| module.find(Kind::Variable, "", name).is_some())
    })
}

/// Whether a file among those of several states is called after another than the one in `directory`.
pub(super) fn is_for_neighbour(sources: &Sources, file: &str, directory: &str) -> bool {
    let namesake = path::child(path::parent(directory), stem(file));
    namesake != directory
        && path::within(directory, file).is_none()
        && holds_code(sources, &namesake)
}

/// Later files win, so one that is called after the state comes last.
pub(super) fn sort_general_first(files: &mut [String], directory: &str) {
    files.sort_by_key(|file| {
        let is_own = stem(file) == path::file_name(directory);
        (is_own, !names::is_shared(stem(file)))
    });
}
