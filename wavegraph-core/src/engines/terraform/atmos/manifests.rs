//! A stack's manifest, merged with all that it imports.
//!
//! Follows `processYAMLConfigFileWithContextInternal` in `internal/exec/stack_processor_utils.go`.

use rustc_hash::FxHashSet;
use wavegraph_gotemplate::MissingKey;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, path};

use super::documents::{self, Lists};
use super::project::{ENDINGS, Project, files_matching};
use super::values;
use crate::engines::terraform::source;

/// The most imports of one stack, and how deep they nest.
const IMPORTS: usize = 10_000;
const DEPTH: usize = 64;

pub(super) struct Stack<'a> {
    sources: &'a Sources,
    pub(super) project: &'a Project,
    pub(super) file: &'a str,
    /// The `name` that the stack gives itself.
    pub(super) name: Option<String>,
    pub(super) lists: Lists,
    pub(super) merged: Node,
    /// What could not be read. It may have set anything.
    pub(super) problems: Vec<Problem>,
    /// The `overrides` of the manifests that are merged already. They hold for all later ones.
    imported_overrides: Node,
    /// The manifests being read, one from another.
    open: Vec<String>,
    imports: usize,
}

/// What a manifest gets from those that import it.
#[derive(Clone, Default)]
struct Inherited {
    context: Node,
    overrides: Node,
}

impl<'a> Stack<'a> {
    pub(super) fn read(sources: &'a Sources, project: &'a Project, file: &'a str) -> Stack<'a> {
        let lists = Lists::named(project.settings.at("settings.list_merge_strategy").str());
        let mut stack = Stack {
            sources,
            project,
            file,
            name: None,
            lists: lists.unwrap_or(Lists::Replace),
            merged: Node::default(),
            problems: Vec::new(),
            imported_overrides: Node::default(),
            open: Vec::new(),
            imports: 0,
        };
        stack.add(file, &Node::default(), Inherited::default());
        stack.name = stack.merged.field("name").non_empty().map(str::to_owned);
        stack
    }

    /// Merges in `file`, which the entry `import` names, after what it imports itself.
    fn add(&mut self, file: &str, import: &Node, mut inherited: Inherited) {
        let mut own = match self.document(file, import, &inherited.context) {
            Ok(own) => own,
            Err(problem) => return self.problems.push(problem),
        };
        let inline = [
            own.field("overrides"),
            own.at("terraform.overrides"),
            &inherited.overrides,
        ];
        inherited.overrides = self.layered(inline);
        let imports = own.remove("import").unwrap_or_default();
        if !imports.is_sequence() && !imports.is_null() {
            self.problems
                .push(Problem::unread("`import` is not a list", imports.span));
        }
        self.open.push(file.to_owned());
        for entry in imports.items() {
            let context = self.layered([entry.field("context"), &inherited.context]);
            for imported in self.files_of(entry, file, &context) {
                let onward = Inherited {
                    context: context.clone(),
                    overrides: inherited.overrides.clone(),
                };
                self.add(&imported, entry, onward);
            }
        }
        self.open.pop();
        self.imported_overrides = self.layered([&self.imported_overrides, &inherited.overrides]);
        if self.imported_overrides.is_mapping() && own.at("components.terraform").is_mapping() {
            let components = own.slot("components").slot("terraform").entries_mut();
            for entry in components
                .into_iter()
                .flatten()
                .filter(|it| it.value.is_mapping())
            {
                entry
                    .value
                    .set("overrides", self.imported_overrides.clone());
            }
        }
        self.lists.merge(&mut self.merged, &own);
    }

    /// Each of `layers` laid over those before it.
    pub(super) fn layered<'n>(&self, layers: impl IntoIterator<Item = &'n Node>) -> Node {
        let mut all = Node::default();
        for layer in layers {
            self.lists.merge(&mut all, layer);
        }
        all
    }

    fn document(&mut self, file: &str, import: &Node, context: &Node) -> Result<Node, Problem> {
        self.imports += 1;
        if self.open.len() >= DEPTH || self.open.iter().any(|it| it == file) {
            let message =
                format!("manifests import each other, or more than {DEPTH} deep, the limit");
            return Err(Problem::unread(message, import.span));
        }
        let text = self.sources.file(file).map_err(|error| {
            Problem::unread(format!("{} {error}", self.sources.shown(file)), import.span)
        })?;
        let is_template = (file.ends_with(".tmpl") || !context.entries().is_empty())
            && !import.field("skip_templates_processing").is_true();
        let missing_key = match import.field("ignore_missing_template_values").is_true() {
            true => MissingKey::Invalid,
            false => MissingKey::Error,
        };
        let own = documents::read(&text, is_template.then_some((context, missing_key)))?;
        if own.is_mapping() || own.is_null() {
            Ok(own)
        } else {
            Err(Problem::unread("this manifest is not a mapping", own.span))
        }
    }

    /// The files that an entry of `import` in `holder` names.
    fn files_of(&mut self, entry: &Node, holder: &str, context: &Node) -> Vec<String> {
        let written = entry.get("path").unwrap_or(entry);
        let mut unread = |message: String| {
            self.problems.push(Problem::unread(message, written.span));
            Vec::new()
        };
        if self.imports > IMPORTS {
            return unread(format!(
                "the stack has more than {IMPORTS} imports, the limit"
            ));
        }
        let Some(name) = values::rendered(written.str(), context).filter(|it| !it.is_empty())
        else {
            return unread("the path of an import is computed".into());
        };
        if name.contains(':') || name.starts_with("github.com/") {
            return unread(format!(
                "the remote import {} is not read",
                source::shown(&name)
            ));
        }
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let start = if is_relative {
            path::parent(holder)
        } else {
            &self.project.stacks
        };
        let endings = match path::extension(&name) {
            "yaml" | "yml" => &[".tmpl", ""][..],
            "tmpl" => &[""],
            _ => &ENDINGS,
        };
        let patterns = endings
            .iter()
            .filter_map(|it| path::join(start, &format!("{name}{it}")));
        let mut matches = patterns.map(|pattern| files_matching(self.sources, &pattern));
        match matches.find(|files| !files.is_empty()) {
            Some(files) => files,
            None if entry.field("skip_if_missing").is_true() => Vec::new(),
            // `atmos vendor pull` may bring it.
            None => unread(format!("the import {name} is not at hand")),
        }
    }
}

/// Takes a `name` away from manifests that would deploy one component twice under it. Releases that
/// know the key refuse that, so it is an older one, and the name a mere label in a file that they import.
pub(super) fn drop_clashing_names(stacks: &mut [Stack]) {
    let mut deployed = FxHashSet::default();
    let mut clashing = FxHashSet::default();
    for stack in &*stacks {
        let Some(name) = &stack.name else { continue };
        for entry in stack.merged.at("components.terraform").entries() {
            let is_abstract = entry.value.at("metadata.type").str() == "abstract";
            if !is_abstract && !deployed.insert((&stack.project.stacks, name, &entry.key)) {
                clashing.insert(name.clone());
            }
        }
    }
    for stack in stacks {
        stack.name.take_if(|name| clashing.contains(name));
    }
}
