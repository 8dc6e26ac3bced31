//! Task runners: Make, Task and just.

mod just;
mod make;
mod task;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavegraph_source::{SourceFile, Span, path};

pub(crate) use just::Justfile;

use crate::procedure::Entry;
use crate::reader::Reader;
use crate::shell::{Script, Shell, Status};
use crate::{ProcedureKind, holes, paths};

pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) is_private: bool,
}

/// The names that each runner looks for, in its order.
fn file_names(kind: ProcedureKind) -> &'static [&'static str] {
    match kind {
        ProcedureKind::Make => &["GNUmakefile", "makefile", "Makefile"],
        ProcedureKind::Task => &[
            "Taskfile.yml",
            "taskfile.yml",
            "Taskfile.yaml",
            "taskfile.yaml",
            "Taskfile.dist.yml",
            "taskfile.dist.yml",
            "Taskfile.dist.yaml",
            "taskfile.dist.yaml",
        ],
        ProcedureKind::Just => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
        _ => &[],
    }
}

pub(crate) fn has_targets(kind: ProcedureKind) -> bool {
    !file_names(kind).is_empty()
}

pub(crate) fn kind_of(file_name: &str) -> Option<ProcedureKind> {
    let kinds = [
        ProcedureKind::Make,
        ProcedureKind::Task,
        ProcedureKind::Just,
    ];
    kinds
        .into_iter()
        .find(|kind| file_names(*kind).contains(&file_name))
}

/// The runner of a file that no runner would find by itself.
pub(crate) fn kind_by_content(file: &SourceFile) -> Option<ProcedureKind> {
    match path::extension(&file.path) {
        "just" => Some(ProcedureKind::Just),
        "mk" | "make" => Some(ProcedureKind::Make),
        "yaml" | "yml" => file
            .yaml()
            .documents
            .first()?
            .get("tasks")
            .map(|_| ProcedureKind::Task),
        _ => path::file_name(&file.path)
            .starts_with("Makefile")
            .then_some(ProcedureKind::Make),
    }
}

/// A target's name as `targets` spells it.
pub(crate) fn normal_target(kind: ProcedureKind, name: &str) -> String {
    match kind {
        ProcedureKind::Just => name.replace("::", ":").replace(' ', ":").replace(':', "::"),
        _ => name.to_owned(),
    }
}

/// Leaves out the Taskfiles and justfiles that are parts of one above them, since they need its variables.
pub(crate) fn without_included(
    sources: &wavegraph_source::Sources,
    mut entries: Vec<Entry>,
) -> Vec<Entry> {
    let included_by = |entry: &Entry| {
        let inner = sources
            .file_of(entry.span)
            .filter(|inner| inner.id != entry.file.id)?;
        path::within(path::parent(&entry.file.path), &inner.path)?;
        (entry.kind != ProcedureKind::Make).then_some(inner.id)
    };
    let included: FxHashSet<_> = entries.iter().filter_map(included_by).collect();
    entries.retain(|entry| !included.contains(&entry.file.id));
    entries
}

pub(crate) fn targets(
    reader: &mut Reader,
    shell: &Shell,
    kind: ProcedureKind,
    file: &Arc<SourceFile>,
) -> Vec<Target> {
    match kind {
        ProcedureKind::Make => make::targets(reader, shell, file),
        ProcedureKind::Task => task::targets(reader, shell, file),
        _ => just::targets(reader, file),
    }
}

/// Runs a target as a person would.
pub(crate) fn start(
    reader: &mut Reader,
    shell: &Shell,
    kind: ProcedureKind,
    file: &Arc<SourceFile>,
    target: &str,
) {
    let words = [target.to_owned()];
    match kind {
        ProcedureKind::Make => make::run(reader, shell, file, &words),
        ProcedureKind::Task => task::run(reader, shell, file, &words, holes::named("CLI_ARGS")),
        _ => just::run(reader, shell, file, &words),
    }
}

impl Reader<'_> {
    pub(crate) fn run_runner(
        &mut self,
        shell: &Shell,
        program: &str,
        words: &[String],
    ) -> Option<Status> {
        let result = match program {
            "make" | "gmake" => make::call(self, shell, words),
            "task" | "go-task" => task::call(self, shell, words),
            "just" => just::call(self, shell, words),
            "ansible-playbook" => self.call_playbooks(shell, words),
            _ => return None,
        };
        if let Err(reason) = result {
            self.unread(reason);
        }
        Some(Status::Presumed)
    }

    /// The file that a runner reads: `named`, or its own kind of file in or, unless it is Make, above `directory`.
    fn runner_file(
        &self,
        kind: ProcedureKind,
        directory: &str,
        named: Option<&str>,
    ) -> Result<Arc<SourceFile>, String> {
        let names = file_names(kind);
        let start = match named {
            Some(named) => self.locate(directory, named)?,
            None => self.directory_with(directory, |name| names.contains(&name))?,
        };
        if holes::has_hole(&start) {
            return Err(format!("the path `{start}` is not known"));
        }
        let levels = if named.is_some() || kind == ProcedureKind::Make {
            1
        } else {
            usize::MAX
        };
        let directories = path::ancestors(&start).take(levels);
        let candidates =
            directories.flat_map(|directory| names.iter().map(|name| path::child(directory, name)));
        let found = std::iter::once(start.clone())
            .chain(candidates)
            .find(|file| self.sources.is_file(file));
        let found = found
            .ok_or_else(|| format!("`{}` has no file for its task runner", path::shown(&start)))?;
        self.sources
            .file(&found)
            .map_err(|error| format!("{found} {error}"))
    }

    /// What a shell command prints, without the line breaks at its end.
    pub(crate) fn output_of(&mut self, shell: &Shell, command: &str) -> String {
        let script = Script::computed(self.cache, command, self.span());
        let outer = self.input.take();
        let (output, _) = self.capture(|reader| reader.run_script(&mut shell.clone(), script));
        self.input = outer;
        self.substituted(output)
    }

    /// The value of the variable `name`, or a hole of that name if it is only a program's output.
    fn named_value(&self, name: &str, value: String) -> String {
        match self.is_unknown_output(&value) {
            true => self.asked(name),
            false => value,
        }
    }

    /// Exports the variables of a dotenv file, if it is there, that are not set yet.
    fn load_dotenv(&mut self, shell: &mut Shell, name: &str) {
        let Some(Ok(file)) = self
            .resolve_file(&shell.directory, name)
            .map(|path| self.sources.file(&path))
        else {
            return;
        };
        self.spend_text(file.text.len());
        for (name, value) in file
            .text
            .lines()
            .filter_map(|line| line.trim_start_matches("export ").split_once('='))
        {
            if crate::shell::is_name(name) && shell.get(name).is_none() {
                shell.export(name, value.trim().trim_matches(['"', '\'']).to_owned());
            }
        }
    }
}

/// The directory of a file, as a script sees it.
fn directory_of(file: &SourceFile) -> String {
    paths::absolute(path::parent(&file.path))
}

/// `text` as one word of a shell, in which its holes are still holes.
pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
