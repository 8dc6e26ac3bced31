//! Reads the procedures of one file.

use std::sync::Arc;

use wavegraph_source::{Node, SourceFile, Sources, Span, path};

use crate::cache::Cache;
use crate::reader::Reader;
use crate::shell::Shell;
use crate::{Procedure, ProcedureKind, Variables, paths, runners};

pub(crate) struct Search<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) variables: &'a Variables,
    pub(crate) cache: Cache,
}

/// A procedure that has not been read yet.
pub(crate) struct Entry {
    pub(crate) kind: ProcedureKind,
    pub(crate) file: Arc<SourceFile>,
    pub(crate) target: Option<String>,
    pub(crate) span: Span,
    /// Only other targets are meant to run it.
    pub(crate) is_private: bool,
}

impl Search<'_> {
    fn reader(&self, span: Span) -> Reader<'_> {
        Reader::new(self.sources, &self.cache, self.variables, span)
    }

    pub(crate) fn entries(&self, kind: ProcedureKind, file: &Arc<SourceFile>) -> Vec<Entry> {
        let entry = |target, span, is_private| Entry {
            kind,
            file: file.clone(),
            target,
            span,
            is_private,
        };
        if !runners::has_targets(kind) {
            return vec![entry(None, file.head(), false)];
        }
        let shell = Shell::new(paths::absolute(path::parent(&file.path)), self.variables);
        let targets = runners::targets(&mut self.reader(file.head()), &shell, kind, file);
        targets
            .into_iter()
            .map(|target| entry(Some(target.name), target.span, target.is_private))
            .collect()
    }

    pub(crate) fn read(&self, entry: &Entry) -> Procedure {
        let file = &entry.file;
        let directory = path::parent(&file.path);
        let mut reader = self.reader(entry.span);
        let mut shell = Shell::new(paths::START.to_owned(), self.variables);
        reader.starts.push(directory.to_owned());
        match (entry.kind, &entry.target) {
            (kind, Some(target)) => {
                shell.directory = paths::absolute(directory);
                runners::start(&mut reader, &shell, kind, file, target);
            }
            (ProcedureKind::Readme, _) => {
                reader.starts.reverse();
                reader.read_page(&shell, file);
            }
            (ProcedureKind::Playbook, _) => {
                reader.read_playbook(&shell, file, &Node::default(), None)
            }
            (ProcedureKind::Talos, _) => reader.read_machine_config(file),
            _ => _ = reader.run_file(&mut shell, file),
        }
        let name = match &entry.target {
            Some(target) => format!("{}:{target}", file.path),
            None => file.path.clone(),
        };
        reader.calls.retain(|called| *called != name);
        Procedure {
            kind: entry.kind,
            name,
            file: file.path.clone(),
            span: entry.span,
            commands: reader.commands,
            calls: reader.calls,
        }
    }
}
