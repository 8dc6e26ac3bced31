//! The tasks of a Taskfile and of those that it includes.

use std::rc::Rc;
use std::sync::Arc;

use wavegraph_source::{Node, SourceFile, Span};

use super::variables::Scope;
use crate::reader::{Reader, Site};
use crate::runners::directory_of;
use crate::{ProcedureKind, paths};

pub(super) struct Task {
    /// With its namespaces.
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) node: Node,
    pub(super) is_internal: bool,
    pub(super) runs_once: bool,
    pub(super) origin: Rc<Origin>,
}

/// A Taskfile, as one include brings it in.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) file: Arc<SourceFile>,
    /// Empty, or ending in a colon.
    pub(super) namespace: String,
    /// The namespace by its aliases.
    aliases: Vec<String>,
    pub(super) directory: String,
    /// The `vars` of the includes that lead here and of their Taskfiles, each with its file's directory.
    pub(super) variables: Vec<(Node, String)>,
    pub(super) environment: Vec<Node>,
    is_internal: bool,
    /// The files that lead here.
    parents: Vec<String>,
}

impl Task {
    pub(super) fn is_called(&self, name: &str) -> bool {
        let own = &self.name[self.origin.namespace.len()..];
        let is_own = |name: &str| {
            name == own
                || self
                    .node
                    .field("aliases")
                    .strings()
                    .any(|alias| alias == name)
        };
        std::iter::once(&self.origin.namespace)
            .chain(&self.origin.aliases)
            .any(|namespace| {
                let is_default = own == "default" && namespace.strip_suffix(':') == Some(name);
                is_default || name.strip_prefix(namespace.as_str()).is_some_and(is_own)
            })
    }

    /// What the `*` in its name stands for in `name`.
    pub(super) fn wildcard<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (head, tail) = self.name.split_once('*')?;
        name.strip_prefix(head)?.strip_suffix(tail)
    }
}

/// Also adds the Taskfile's own variables to `globals`.
pub(super) fn tasks(
    reader: &mut Reader,
    globals: &mut Scope,
    file: &Arc<SourceFile>,
) -> Vec<Rc<Task>> {
    let root = document(reader, file);
    globals.declare(reader, root.field("vars"));
    globals.set_environment(reader, &root);
    let origin = Origin {
        file: file.clone(),
        namespace: String::new(),
        aliases: Vec::new(),
        directory: directory_of(file),
        variables: Vec::new(),
        environment: Vec::new(),
        is_internal: false,
        parents: Vec::new(),
    };
    let mut tasks = Vec::new();
    collect(reader, globals, &root, Rc::new(origin), &mut tasks);
    tasks
}

fn document(reader: &mut Reader, file: &SourceFile) -> Node {
    file.yaml().single_in_any_dialect().unwrap_or_else(|error| {
        let outer = std::mem::replace(&mut reader.site, Site::Named(file.path.clone(), error.span));
        reader.unread(format!("`{}` is not valid YAML", file.path));
        reader.site = outer;
        Node::default()
    })
}

fn collect(
    reader: &mut Reader,
    globals: &Scope,
    root: &Node,
    origin: Rc<Origin>,
    tasks: &mut Vec<Rc<Task>>,
) {
    if !reader.spend(root.field("tasks").entries().len()) {
        return;
    }
    for entry in root.field("tasks").entries() {
        let start = entry.key_start as usize;
        tasks.push(Rc::new(Task {
            name: format!("{}{}", origin.namespace, entry.key),
            span: Span::new(origin.file.id, start..start + entry.key.len()),
            node: entry.value.clone(),
            is_internal: origin.is_internal || entry.value.field("internal").is_true(),
            runs_once: entry.value.get("run").unwrap_or(root.field("run")).str() == "once",
            origin: origin.clone(),
        }));
    }
    for entry in root.field("includes").entries() {
        reader.nested(|reader| {
            let mut inner = origin.including(reader, globals, &entry.key, &entry.value)?;
            let root = document(reader, &inner.file);
            inner
                .variables
                .push((root.field("vars").clone(), directory_of(&inner.file)));
            // A default in the included file sees what the include gives it, and a plain value gives way to it.
            inner.variables.push((
                entry.value.field("vars").clone(),
                directory_of(&origin.file),
            ));
            inner.environment.push(root.clone());
            collect(reader, globals, &root, Rc::new(inner), tasks);
            Some(())
        });
    }
}

impl Origin {
    fn including(
        &self,
        reader: &mut Reader,
        globals: &Scope,
        name: &str,
        include: &Node,
    ) -> Option<Origin> {
        let here = directory_of(&self.file);
        let named = globals.render(reader, include.get("taskfile").unwrap_or(include).str());
        let file = reader
            .runner_file(ProcedureKind::Task, &here, Some(&named))
            .ok()?;
        let mut inner = Origin {
            file,
            ..self.clone()
        };
        inner.parents.push(self.file.path.clone());
        if inner.parents.contains(&inner.file.path) {
            return None;
        }
        if !include.field("flatten").is_true() {
            inner.namespace = format!("{}{name}:", self.namespace);
            inner.aliases = include
                .field("aliases")
                .strings()
                .map(|alias| format!("{}{alias}:", self.namespace))
                .collect();
        }
        if let Some(directory) = include.field("dir").non_empty() {
            inner.directory = paths::join(&here, &globals.render(reader, directory));
        }
        inner.is_internal |= include.field("internal").is_true();
        inner.variables.push((include.field("vars").clone(), here));
        Some(inner)
    }
}
