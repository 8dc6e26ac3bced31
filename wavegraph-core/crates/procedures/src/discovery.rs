//! Finds the files that hold procedures.

use std::sync::Arc;

use rayon::prelude::*;

use wavegraph_source::{SourceFile, Sources, path};

use crate::cache::Cache;
use crate::procedure::{Entry, Search};
use crate::shell::is_shell_script;
use crate::{
    Action, Procedure, ProcedureKind, Variables, ansible, commands, prefilter, runners, talos,
};

/// Directories of CI systems, whose scripts nobody starts by hand.
const CI_DIRECTORIES: [&str; 6] = [
    ".github",
    ".gitlab",
    ".circleci",
    ".buildkite",
    ".forgejo",
    ".gitea",
];
/// A page or a file without an extension is opened only if its path holds one of these.
const PAGE_WORDS: [&str; 8] = [
    "bootstrap",
    "install",
    "setup",
    "set-up",
    "getting-started",
    "getting_started",
    "quickstart",
    "quick-start",
];
const SCRIPT_WORDS: [&str; 7] = [
    "bin/",
    "script",
    "hack/",
    "tools/",
    "bootstrap",
    "install",
    "deploy",
];

/// Every procedure that a person could start and that has a command which can be followed, in the order
/// of their files.
pub fn find(sources: &Sources, variables: &Variables) -> Vec<Procedure> {
    let search = Search {
        sources,
        variables,
        cache: Cache::default(),
    };
    let files: Vec<_> = sources
        .all_files()
        .par_iter()
        .filter_map(|name| candidate(sources, name))
        .collect();
    let files = prefilter::promising(files);
    let entries: Vec<Entry> = files
        .par_iter()
        .flat_map_iter(|(kind, file)| search.entries(*kind, file))
        .collect();
    let entries = runners::without_included(sources, entries);
    let is_followed = |command: &crate::Command| !matches!(command.action, Action::Unread { .. });
    let procedures = entries
        .par_iter()
        .filter(|entry| !entry.is_private)
        .map(|entry| search.read(entry));
    procedures
        .filter(|procedure| procedure.commands.iter().any(is_followed))
        .collect()
}

fn candidate(sources: &Sources, name: &str) -> Option<(ProcedureKind, Arc<SourceFile>)> {
    let is_manifest = matches!(path::extension(name), "yaml" | "yml");
    if !is_manifest && !is_worth_opening(sources, name)
        || name.split('/').any(|part| CI_DIRECTORIES.contains(&part))
    {
        return None;
    }
    // A link is read under the name of what it leads to.
    let file = sources.file(name).ok().filter(|file| file.path == name)?;
    Some((kind_of(&file)?, file))
}

fn is_worth_opening(sources: &Sources, name: &str) -> bool {
    let says = |words: &[&str]| {
        let name = name.to_lowercase();
        words.iter().any(|word| name.contains(word))
    };
    match path::extension(name) {
        _ if runners::kind_of(path::file_name(name)).is_some() => true,
        "sh" | "bash" | "zsh" => true,
        "md" if path::file_name(name).eq_ignore_ascii_case("readme.md") => {
            !sources.is_file(&path::child(path::parent(name), "Chart.yaml"))
        }
        "md" => says(&PAGE_WORDS),
        "j2" | "tftpl" | "tpl" | "tmpl" => {
            says(&["talos", "machine", "controlplane", "control-plane", "patch"])
        }
        "" => {
            (!name.contains('/') || says(&SCRIPT_WORDS))
                && !commands::is_tool(path::file_name(name))
        }
        _ => false,
    }
}

fn kind_of(file: &SourceFile) -> Option<ProcedureKind> {
    if let Some(kind) = runners::kind_of(path::file_name(&file.path)) {
        return Some(kind);
    }
    match path::extension(&file.path) {
        "md" | "markdown" | "mdx" => Some(ProcedureKind::Readme),
        "yaml" | "yml" if ansible::is_playbook(file) => Some(ProcedureKind::Playbook),
        "yaml" | "yml" | "j2" | "tftpl" | "tpl" | "tmpl" => {
            talos::is_machine_config(file).then_some(ProcedureKind::Talos)
        }
        _ => is_shell_script(&file.path, &file.text).then_some(ProcedureKind::Script),
    }
}

/// The procedures that `name` stands for: `FILE`, or `FILE:TARGET`. A task runner's file stands for all
/// its targets. The error says why it cannot be read.
pub fn read(
    sources: &Sources,
    name: &str,
    variables: &Variables,
) -> Result<Vec<Procedure>, String> {
    let (written, target) = match name.split_once(':') {
        Some((file, target)) if !sources.is_file(name) => (file, Some(target)),
        _ => (name, None),
    };
    let file =
        path::join("", written).ok_or_else(|| format!("{written} lies outside the repository"))?;
    let file = sources
        .file(&file)
        .map_err(|error| format!("{written} {error}"))?;
    let is_yaml = matches!(path::extension(&file.path), "yaml" | "yml");
    let kind = kind_of(&file).or_else(|| runners::kind_by_content(&file));
    if is_yaml
        && kind != Some(ProcedureKind::Talos)
        && let Some(error) = &file.yaml().error
    {
        let (line, _) = file.position(error.span.start);
        return Err(format!("{}:{line}: {error}", file.path));
    }
    let kind = kind.ok_or_else(|| {
        format!("{written} is no shell script, Makefile, Taskfile, justfile, Markdown page, playbook or Talos config")
    })?;
    let search = Search {
        sources,
        variables,
        cache: Cache::default(),
    };
    let mut entries = search.entries(kind, &file);
    match target {
        Some(_) if !runners::has_targets(kind) => return Err(format!("{written} has no targets")),
        Some(target) => {
            let target = runners::normal_target(kind, target);
            entries.retain(|entry| entry.target.as_ref() == Some(&target));
            if entries.is_empty() {
                return Err(format!("{written} has no target `{target}`"));
            }
        }
        None => entries.retain(|entry| !entry.is_private),
    }
    Ok(entries.par_iter().map(|entry| search.read(entry)).collect())
}
