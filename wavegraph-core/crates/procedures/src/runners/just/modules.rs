//! A justfile with what it imports, and its submodules.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_source::SourceFile;

use super::parse::{self, Justfile, Recipe, Token};
use crate::reader::Reader;
use crate::runners::directory_of;
use crate::{limits, paths};

const OTHER_SYSTEMS: [&str; 3] = ["windows", "macos", "openbsd"];

pub(super) struct Module {
    /// Empty, or ending in `::`.
    pub(super) prefix: String,
    /// Its own file comes first.
    pub(super) parts: Vec<(Arc<SourceFile>, Arc<Justfile>)>,
    pub(super) children: Vec<(String, Rc<Module>)>,
    /// The variables that have been worked out.
    pub(super) values: RefCell<FxHashMap<String, String>>,
}

/// A recipe, with where it is defined.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub(super) module: &'a Module,
    pub(super) file: &'a Arc<SourceFile>,
    pub(super) recipe: &'a Recipe,
}

impl Module {
    pub(super) fn load(reader: &mut Reader, file: &Arc<SourceFile>) -> Module {
        Module::load_below(reader, file, String::new(), &mut Vec::new())
    }

    fn load_below(
        reader: &mut Reader,
        file: &Arc<SourceFile>,
        prefix: String,
        parents: &mut Vec<String>,
    ) -> Module {
        let mut module = Module {
            prefix,
            parts: Vec::new(),
            children: Vec::new(),
            values: RefCell::default(),
        };
        let mut pending = vec![file.clone()];
        parents.push(file.path.clone());
        while let Some(file) = pending.pop() {
            if module.parts.iter().any(|(known, _)| known.id == file.id)
                || !reader.spend_text(file.text.len())
            {
                continue;
            }
            let justfile = reader
                .cache
                .justfiles
                .get(&file.path, || parse::parse(&file));
            pending.extend(
                justfile
                    .imports
                    .iter()
                    .rev()
                    .filter_map(|name| open(reader, &file, name)),
            );
            for (name, path) in &justfile.modules {
                let inner = module_file(reader, &file, name, path.as_deref());
                if let Some(inner) = inner.filter(|inner| {
                    !parents.contains(&inner.path) && parents.len() < limits::NESTING
                }) {
                    let prefix = format!("{}{name}::", module.prefix);
                    let child =
                        reader.nested(|reader| Module::load_below(reader, &inner, prefix, parents));
                    module
                        .children
                        .extend(child.map(|child| (name.clone(), Rc::new(child))));
                }
            }
            module.parts.push((file, justfile));
        }
        parents.pop();
        module
    }

    pub(super) fn recipes(&self) -> impl Iterator<Item = Found<'_>> {
        let all = self.parts.iter().flat_map(move |(file, justfile)| {
            justfile.recipes.iter().map(move |recipe| Found {
                module: self,
                file,
                recipe,
            })
        });
        all.filter(|found| {
            let has = |name: &&str| found.recipe.attribute(name).is_some();
            ["linux", "unix"].iter().any(has) || !OTHER_SYSTEMS.iter().any(has)
        })
    }

    pub(super) fn child(&self, name: &str) -> Option<&Module> {
        self.children
            .iter()
            .find(|(other, _)| other == name)
            .map(|(_, child)| &**child)
    }

    /// The recipe at `a::b`. A module stands for its first recipe.
    pub(super) fn find(&self, path: &str) -> Option<Found<'_>> {
        let mut aliases = self
            .parts
            .iter()
            .flat_map(|(_, justfile)| &justfile.aliases);
        let path = aliases
            .find(|(alias, _)| alias == path)
            .map_or(path, |(_, target)| target);
        let (first, rest) = path.split_once("::").unwrap_or((path, ""));
        match self.child(first) {
            Some(child) => child.find(rest),
            None if path.is_empty() => self
                .recipes()
                .next()
                .filter(|_| !self.is_on("default-list")),
            None => self.recipes().find(|found| found.recipe.name == path),
        }
    }

    pub(super) fn variables(
        &self,
    ) -> impl Iterator<Item = (&Arc<SourceFile>, &(String, Vec<Token>, bool))> {
        self.parts.iter().flat_map(|(file, justfile)| {
            justfile
                .variables
                .iter()
                .map(move |variable| (file, variable))
        })
    }

    pub(super) fn setting(&self, name: &str) -> Option<&[Token]> {
        let mut settings = self
            .parts
            .iter()
            .flat_map(|(_, justfile)| &justfile.settings);
        settings
            .find(|(other, _)| other == name)
            .map(|(_, value)| value.as_slice())
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.setting(name)
            .is_some_and(|value| !matches!(value, [Token::Name(word)] if word == "false"))
    }

    /// Where its recipes run.
    pub(super) fn directory(&self) -> String {
        let own = self
            .parts
            .first()
            .map_or_else(|| paths::TOP.to_owned(), |(file, _)| directory_of(file));
        match self.setting("working-directory") {
            Some([Token::Text(directory)]) => paths::join(&own, directory),
            _ => own,
        }
    }
}

fn open(reader: &Reader, beside: &SourceFile, name: &str) -> Option<Arc<SourceFile>> {
    reader
        .sources
        .file(&reader.resolve_file(&directory_of(beside), name)?)
        .ok()
}

fn module_file(
    reader: &Reader,
    parent: &SourceFile,
    name: &str,
    path: Option<&str>,
) -> Option<Arc<SourceFile>> {
    let directory = path.unwrap_or(name);
    let own = path.map_or_else(|| format!("{name}.just"), str::to_owned);
    let inside =
        ["mod.just", "justfile", "Justfile", ".justfile"].map(|file| format!("{directory}/{file}"));
    std::iter::once(own)
        .chain(inside)
        .find_map(|candidate| open(reader, parent, &candidate))
}
