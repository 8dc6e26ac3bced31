//! The Terraform components of one stack, each with what it inherits.
//!
//! Follows `stack_processor_merge.go` and `stack_processor_process_stacks_helpers_inheritance.go` in
//! `internal/exec`, and `resolveStackName` there.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span, path};

use super::documents::Lists;
use super::manifests::Stack;
use super::project::{ENDINGS, Project};
use super::values;

/// The sections that a component takes from its stack and from the components that it inherits.
const SECTIONS: [&str; 9] = [
    "vars",
    "settings",
    "env",
    "dependencies",
    "depends_on",
    "providers",
    "backend",
    "backend_type",
    "metadata",
];
/// The variables that `name_pattern` and `settings.depends_on` tell stacks apart by.
pub(super) const CONTEXT: [&str; 4] = ["namespace", "tenant", "environment", "stage"];
/// How often one component inherits in all, and how deep.
const BASES: usize = 1_000;
const DEPTH: usize = 64;

/// One component in one stack: a state of its own.
pub(super) struct Instance<'a> {
    pub(super) project: &'a Project,
    pub(super) name: String,
    pub(super) stack: String,
    /// Its Terraform code, which need not be at hand.
    pub(super) directory: String,
    pub(super) span: Span,
    pub(super) is_abstract: bool,
    pub(super) is_enabled: bool,
    /// Its merged sections, as templates see them.
    pub(super) settings: Node,
    /// What could not be read, and may have set anything.
    pub(super) problems: Vec<Problem>,
}

impl Instance<'_> {
    pub(super) fn is_deployed(&self) -> bool {
        self.is_enabled && !self.is_abstract
    }
}

impl<'a> Stack<'a> {
    /// What belongs to no component is added to the stack's problems.
    pub(super) fn instances(&mut self, sources: &Sources) -> Vec<Instance<'a>> {
        let section = self.merged.at("components.terraform").clone();
        for holder in [self.merged.field("components"), &section] {
            if !holder.is_mapping() && !holder.is_null() {
                self.problems
                    .push(Problem::unread("the components are computed", holder.span));
            }
        }
        let entries = section.entries().iter();
        let by_name: FxHashMap<&str, &Node> =
            entries.map(|it| (it.key.as_str(), &it.value)).collect();
        let mut instances = Vec::new();
        for entry in section.entries() {
            match self.instance(sources, &entry.key, &entry.value, &by_name) {
                Ok(instance) => instances.push(instance),
                Err(problem) => self.problems.push(problem),
            }
        }
        for instance in &mut instances {
            instance.problems.extend_from_slice(&self.problems);
        }
        instances
    }

    fn instance(
        &self,
        sources: &Sources,
        name: &str,
        own: &Node,
        by_name: &FxHashMap<&str, &Node>,
    ) -> Result<Instance<'a>, Problem> {
        let mut lineage = Lineage {
            by_name,
            seen: FxHashSet::from_iter([name]),
            bases: Vec::new(),
            problems: Vec::new(),
        };
        lineage.add_bases_of(own, 0);
        let Lineage {
            bases,
            mut problems,
            ..
        } = lineage;
        let mut settings = self.sections(own, &bases);
        let unread = SECTIONS
            .iter()
            .map(|it| (*it, settings.field(it)))
            .chain([(name, own)]);
        for (key, node) in unread.filter(|it| it.0 != "backend_type" && it.1.as_str().is_some()) {
            problems.push(Problem::unread(format!("`{key}` is computed"), node.span));
        }
        settings.set("atmos_component", Node::string(name, own.span));
        let stack = self
            .name_of(&settings)
            .unwrap_or_else(|| self.file_stem().to_owned());
        for key in ["stack", "atmos_stack"] {
            settings.set(key, Node::string(stack.as_str(), own.span));
        }
        let code = self.code_of(sources, name, own, &bases, &settings);
        let directory = values::rendered(code, &settings)
            .filter(|it| !name.contains("{{") && !it.starts_with('!'))
            .and_then(|it| path::join(&self.project.components, &it))
            .ok_or_else(|| {
                Problem::unread(
                    format!("which code the component {name} runs is not known here"),
                    own.span,
                )
            })?;
        Ok(Instance {
            project: self.project,
            name: name.to_owned(),
            stack,
            directory,
            span: own.span,
            is_abstract: own.at("metadata.type").str() == "abstract",
            is_enabled: settings.at("metadata.enabled").as_bool() != Some(false),
            settings,
            problems,
        })
    }

    /// The stack's sections, then those of `bases`, its own, and its overrides.
    fn sections(&self, own: &Node, bases: &[&Node]) -> Node {
        let global = [&self.merged, self.merged.field("terraform")];
        let last = [own, own.field("overrides")];
        let layers = || global.iter().chain(bases).chain(&last);
        let chosen = layers()
            .rev()
            .find_map(|it| Lists::named(it.at("settings.list_merge_strategy").str()));
        let lists = chosen.unwrap_or(self.lists);
        let mut settings = Node::mapping::<&str>([], own.span);
        for layer in layers() {
            for key in SECTIONS {
                if let Some(section) = layer.get(key) {
                    lists.merge(settings.slot(key), section);
                }
            }
        }
        if self
            .project
            .settings
            .at("stacks.inherit.metadata")
            .as_bool()
            == Some(false)
        {
            settings.set("metadata", own.field("metadata").clone());
        }
        settings
    }

    /// The folder of its code. Older releases do not inherit `metadata`, so a folder of its own name wins over that.
    fn code_of<'n>(
        &self,
        sources: &Sources,
        name: &'n str,
        own: &'n Node,
        bases: &[&'n Node],
        settings: &'n Node,
    ) -> &'n str {
        let is_here = |name| {
            path::join(&self.project.components, name).is_some_and(|it| sources.is_directory(&it))
        };
        let of_base = |direct| {
            bases
                .iter()
                .find_map(|it| it.field("component").non_empty())
                .unwrap_or(direct)
        };
        own.at("metadata.component")
            .non_empty()
            .or_else(|| own.field("component").non_empty().map(of_base))
            .or_else(|| {
                settings
                    .at("metadata.component")
                    .non_empty()
                    .filter(|_| !is_here(name))
            })
            .unwrap_or(name)
    }

    /// The name of the stack that a component with these settings is in, unless it is that of the file.
    fn name_of(&self, settings: &Node) -> Option<String> {
        let naming = self.project.settings.field("stacks");
        if let Some(name) = &self.name {
            return Some(name.clone());
        }
        if let Some(template) = naming.field("name_template").non_empty() {
            return values::rendered(template, settings).filter(|it| !it.is_empty());
        }
        let mut parts = Vec::new();
        for token in naming.field("name_pattern").str().split('-') {
            if let Some(key) = CONTEXT.iter().find(|key| token == format!("{{{key}}}")) {
                parts.push(values::rendered(
                    settings.field("vars").field(key).non_empty()?,
                    settings,
                )?);
            }
        }
        (!parts.is_empty()).then(|| parts.join("-"))
    }

    fn file_stem(&self) -> &str {
        let inside = path::within(&self.project.stacks, self.file).unwrap_or(self.file);
        let stem = ENDINGS.iter().find_map(|it| inside.strip_suffix(it));
        stem.unwrap_or(inside)
    }
}

/// The components that one inherits from, the weakest first.
struct Lineage<'a> {
    by_name: &'a FxHashMap<&'a str, &'a Node>,
    /// Those on the way from the component to the one being read.
    seen: FxHashSet<&'a str>,
    bases: Vec<&'a Node>,
    problems: Vec<Problem>,
}

impl<'a> Lineage<'a> {
    fn add_bases_of(&mut self, component: &'a Node, depth: usize) {
        // The older `component` names a base only if one is called so, and else just the code.
        let older = component
            .get("component")
            .filter(|it| self.by_name.contains_key(it.str()));
        for written in older
            .into_iter()
            .chain(component.at("metadata.inherits").items())
        {
            let name = written.str();
            let Some(&base) = self.by_name.get(name) else {
                let message = format!("it inherits from {name}, which its stack does not define");
                self.problems.push(Problem::unread(message, written.span));
                continue;
            };
            if depth >= DEPTH || self.bases.len() >= BASES {
                let message =
                    format!("it inherits more than {BASES} times, or {DEPTH} deep, the limit");
                return self.problems.push(Problem::unread(message, written.span));
            }
            if self.seen.insert(name) {
                self.add_bases_of(base, depth + 1);
                self.bases.push(base);
                self.seen.remove(name);
            }
        }
    }
}
