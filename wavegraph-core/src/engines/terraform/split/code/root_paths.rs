//! Modules that move whole, and read files from the root module's directory.

use std::collections::BTreeSet;
use std::sync::Arc;

use wavegraph_hcl::Library;
use wavegraph_source::{SourceFile, path};

use super::paths::{Relocation, Repointed};
use super::places::callers;
use super::{Output, Writer};
use crate::Error;
use crate::engines::terraform::split::inventory::callee;
use crate::engines::terraform::split::layout::Role;

/// Keeps `path.root`, `path.cwd` and relative paths in such modules pointing at the same files.
///
/// A module that only new states use is edited. For one that others use too, its files are copied.
pub(super) fn update(writer: &Writer, output: &mut Output) -> Result<(), Error> {
    let library = writer.library;
    let home = writer.arrangement.home;
    let used: Vec<BTreeSet<String>> = (0..writer.arrangement.count())
        .map(|it| whole_modules(writer, it))
        .collect();
    let mut shared = None;
    let mut edited = BTreeSet::new();
    for (level, directories) in used.iter().enumerate().filter(|(level, _)| *level != home) {
        let new_root = writer.places.modules[0][level]
            .as_deref()
            .unwrap_or_default();
        for directory in directories {
            let relocation = writer.relocation(directory, directory, level);
            for (file, repointed) in repointed_files(library, directory, &relocation) {
                let shared = shared.get_or_insert_with(|| shared_modules(writer, &used));
                if shared.contains(directory) {
                    copy_files(writer, &file, &repointed, new_root, output)?;
                } else if edited.insert(file.path.clone()) {
                    if repointed.changes_a_value {
                        output.note_changed_path(&file.path);
                    }
                    let target = path::child(directory, path::file_name(&file.path));
                    output.derive(&target, &file, repointed.splices, true)?;
                }
            }
        }
    }
    Ok(())
}

fn repointed_files(
    library: &Library,
    directory: &str,
    relocation: &Relocation,
) -> Vec<(Arc<SourceFile>, Repointed)> {
    let module = library.module(directory);
    let mut files = Vec::new();
    for file in module
        .files
        .iter()
        .filter(|file| path::extension(&file.path) != "json")
    {
        let mut repointed = Repointed::default();
        for declaration in module
            .declarations
            .iter()
            .filter(|it| it.span.file == file.id)
        {
            repointed.add(relocation.repoint(&file.text, &module, declaration));
        }
        if !repointed.splices.is_empty() {
            files.push((file.clone(), repointed));
        }
    }
    files
}

/// The directories of the undivided local modules that the state at `level` calls, at any depth.
fn whole_modules(writer: &Writer, level: usize) -> BTreeSet<String> {
    let layout = writer.layout();
    let is_whole = |&item: &usize| {
        writer.projections[level].holds[item] && !matches!(layout.items[item].role, Role::Opened(_))
    };
    let called = (0..layout.items.len()).filter(is_whole).filter_map(|item| {
        callee(
            writer.library,
            &layout.scopes[layout.items[item].scope].module,
            layout.declaration(item),
        )
    });
    with_callees(
        writer.library,
        called.map(|module| module.directory.clone()).collect(),
    )
}

fn with_callees(library: &Library, mut open: Vec<String>) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    while let Some(directory) = open.pop() {
        let module = library.module(&directory);
        if reached.insert(directory) {
            let called = module
                .declarations
                .iter()
                .filter_map(|call| callee(library, &module, call));
            open.extend(called.map(|inner| inner.directory.clone()));
        }
    }
    reached
}

/// The modules that the old state keeps using, or that anything outside it uses.
fn shared_modules(writer: &Writer, used: &[BTreeSet<String>]) -> BTreeSet<String> {
    let ours = with_callees(
        writer.library,
        vec![writer.subject.module.directory.clone()],
    );
    let callers = callers(writer.library);
    let is_used_outside = |directory: &&String| {
        writer.subject.other_roots.contains(*directory)
            || callers
                .get(*directory)
                .is_some_and(|all| all.iter().any(|caller| !ours.contains(caller)))
    };
    let entered = ours
        .iter()
        .filter(is_used_outside)
        .chain(&used[writer.arrangement.home]);
    with_callees(writer.library, entered.cloned().collect())
}

fn copy_files(
    writer: &Writer,
    user: &SourceFile,
    repointed: &Repointed,
    new_root: &str,
    output: &mut Output,
) -> Result<(), Error> {
    let sources = writer.library.sources;
    let old_root = &writer.subject.module.directory;
    for relative in &repointed.paths {
        let named = relative
            .as_ref()
            .and_then(|relative| path::join(old_root, relative));
        let found = named.and_then(|named| {
            Some((
                path::child(new_root, path::within(old_root, &named)?),
                sources.file(&named).ok()?,
            ))
        });
        let Some((target, file)) = found else {
            return Err(Error::Impossible(format!(
                "{} uses a path in the root module's directory, and other states call that module too; \
                 pass it the path as a variable",
                user.path
            )));
        };
        output.derive(&target, &file, Vec::new(), false)?;
        output.notes.insert(format!(
            "{target} is a copy of {}, since {} reads it from its root module. Keep the two alike.",
            file.path, user.path
        ));
    }
    Ok(())
}
