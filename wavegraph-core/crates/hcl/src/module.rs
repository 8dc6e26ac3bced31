//! A directory of Terraform files as one module.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{SourceFile, Sources, Span, path};

use super::loading::{Loader, is_override, is_shadowed};
use super::parse::{self, Syntax};
use super::{Attribute, Block, Body, Mention, ModuleFile, is_module_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    Module,
    Variable,
    Local,
    Output,
    Provider,
    /// A `terraform` block.
    Settings,
    /// `moved`, `import`, `removed`, `check` and the like. `type_name` holds the keyword.
    Other,
}

/// A top-level block, or one attribute of a `locals` block, as a body whose only attribute is `value`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: Kind,
    /// A resource's type, or a provider's name. Empty for the other named kinds.
    pub type_name: SmolStr,
    /// For a provider, its alias or `""`.
    pub name: SmolStr,
    pub body: Body,
    pub span: Span,
    /// The keyword and labels.
    pub header: Span,
    /// An override file changes it, so `span` does not show all of it.
    pub is_overridden: bool,
    /// What it refers to in its module, each with the index of that declaration.
    pub references: Vec<(usize, Mention)>,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub directory: String,
    /// Its files, by name, with the overrides last.
    pub files: Vec<Arc<SourceFile>>,
    pub declarations: Vec<Declaration>,
    /// Why some of its blocks are missing from `declarations`, or not understood.
    pub problems: Vec<Problem>,
    /// What Terraform refuses in the files that were read, such as a name that is declared twice.
    pub faults: Vec<Problem>,
    names: FxHashMap<(Kind, SmolStr, SmolStr), usize>,
    /// The type of each provider that `required_providers` gives a source.
    provider_types: FxHashMap<SmolStr, SmolStr>,
}

/// The last part of the `source` of an entry of `required_providers`.
fn required_type(entry: &Attribute) -> Option<SmolStr> {
    let (_, source) = entry
        .value
        .pairs()
        .iter()
        .find(|(key, _)| key.as_str() == Some("source"))?;
    Some(path::file_name(source.as_str()?).into())
}

/// Not `tpl` or `tmpl`, which Terraform's own `templatefile` commonly renders for use elsewhere.
const TEMPLATE_EXTENSIONS: [&str; 5] = ["erb", "gotmpl", "j2", "jinja", "jinja2"];

/// A file such as `main.tf.jinja` is code that another tool has yet to render, unless `main.tf` is there.
fn unrendered_templates(
    sources: &Sources,
    directory: &str,
    code: &FxHashSet<String>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for entry in sources.list(directory).iter() {
        if let Some((rendered, extension)) = entry.name.rsplit_once('.')
            && TEMPLATE_EXTENSIONS.contains(&extension)
            && is_module_file(rendered)
            && !code.contains(rendered)
        {
            let template = path::child(directory, &entry.name);
            let span = sources.file(&template).map_or(Span::NONE, |it| it.head());
            let message = format!("the template {} is not rendered", sources.shown(&template));
            problems.push(Problem::unread(message, span));
        }
    }
    problems
}

impl Module {
    pub(super) fn read(sources: &Sources, directory: &str) -> Module {
        let mut module = Module {
            directory: directory.to_owned(),
            ..Module::default()
        };
        if let Err(unreadable) = sources.try_list(directory) {
            module
                .problems
                .push(unreadable.problem(sources, Span::NONE));
        }
        let mut names = Module::file_names(sources, directory);
        let siblings: FxHashSet<String> = names.iter().cloned().collect();
        module
            .problems
            .extend(unrendered_templates(sources, directory, &siblings));
        names.retain(|name| !is_shadowed(name, &siblings));
        names.sort_by_key(|name| is_override(name));
        let mut files = Vec::new();
        for name in names {
            let body = Module::file(sources, directory, &name).and_then(|file| {
                module.files.push(file.clone());
                parse::load(&file, Syntax::of(&name))
            });
            files.push((name, body));
        }
        Loader::new(sources, module, true).load(files)
    }

    /// The names of the Terraform files in `directory`.
    pub(super) fn file_names(sources: &Sources, directory: &str) -> Vec<String> {
        let entries = sources.list(directory);
        let names = entries.iter().map(|entry| entry.name.as_str());
        names
            .filter(|name| {
                is_module_file(name) && !sources.is_directory(&path::child(directory, name))
            })
            .map(str::to_owned)
            .collect()
    }

    /// A link that leads nowhere may lead to what a build or a submodule brings, so it is no fault.
    pub(super) fn file(
        sources: &Sources,
        directory: &str,
        name: &str,
    ) -> Result<Arc<SourceFile>, Problem> {
        let path = path::child(directory, name);
        sources.file(&path).map_err(|error| {
            Problem::unread(format!("{} {error}", sources.shown(&path)), Span::NONE)
        })
    }

    /// This module, but loaded from `files`, as a runner has put them together. Unless it `is_complete`,
    /// more files will lie beside them.
    pub fn with_files(
        &self,
        sources: &Sources,
        files: Vec<ModuleFile>,
        is_complete: bool,
    ) -> Module {
        let module = Module {
            directory: self.directory.clone(),
            files: self.files.clone(),
            ..Module::default()
        };
        Loader::new(sources, module, is_complete).load(files)
    }

    /// Of declarations with one name, the first is the one that references mean.
    pub(super) fn push(&mut self, declaration: Declaration) {
        let key = (
            declaration.kind,
            declaration.type_name.clone(),
            declaration.name.clone(),
        );
        self.names.entry(key).or_insert(self.declarations.len());
        self.declarations.push(declaration);
    }

    /// Fills in what can only be worked out once every declaration is there.
    pub(super) fn linked(mut self) -> Module {
        self.provider_types = self.required_types();
        for index in 0..self.declarations.len() {
            self.declarations[index].references =
                self.references_in(&self.declarations[index].body);
        }
        self
    }

    fn required_types(&self) -> FxHashMap<SmolStr, SmolStr> {
        let mut types = FxHashMap::default();
        for settings in self.of_kind(Kind::Settings) {
            for list in settings.body.blocks_named("required_providers") {
                for entry in &list.body.attributes {
                    if let Some(provider_type) = required_type(entry) {
                        types.insert(entry.name.clone(), provider_type);
                    }
                }
            }
        }
        types
    }

    fn references_in(&self, body: &Body) -> Vec<(usize, Mention)> {
        let mut references = Vec::new();
        for mention in Mention::all_in(body) {
            if let Some((target, _)) =
                self.resolve(&[mention.key(0), mention.key(1), mention.key(2)])
            {
                references.push((target, mention));
            }
        }
        references
    }

    pub fn find(&self, kind: Kind, type_name: &str, name: &str) -> Option<usize> {
        self.names
            .get(&(kind, type_name.into(), name.into()))
            .copied()
    }

    /// The declaration that a reference starting with `names` means, and how many names that takes.
    pub fn resolve(&self, names: &[&str]) -> Option<(usize, usize)> {
        let (kind, type_name, name, taken) = match *names {
            ["var", name, ..] => (Kind::Variable, "", name, 2),
            ["local", name, ..] => (Kind::Local, "", name, 2),
            ["module", name, ..] => (Kind::Module, "", name, 2),
            ["data", type_name, name, ..] => (Kind::Data, type_name, name, 3),
            ["ephemeral", type_name, name, ..] => (Kind::Ephemeral, type_name, name, 3),
            [type_name, name, ..] => (Kind::Resource, type_name, name, 2),
            _ => return None,
        };
        Some((self.find(kind, type_name, name)?, taken))
    }

    pub fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Declaration> {
        self.declarations
            .iter()
            .filter(move |declaration| declaration.kind == kind)
    }

    /// The `backend` or `cloud` block in force.
    pub fn backend(&self) -> Option<&Block> {
        let blocks = self
            .of_kind(Kind::Settings)
            .flat_map(|settings| &settings.body.blocks);
        blocks
            .rev()
            .find(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
    }

    /// The type of the provider that this module calls `name`: the last part of its source.
    pub fn provider_type<'a>(&'a self, name: &'a str) -> &'a str {
        self.provider_types.get(name).map_or(name, SmolStr::as_str)
    }
}

impl Declaration {
    /// With an empty body.
    pub fn new(kind: Kind, type_name: &str, name: &str, span: Span, header: Span) -> Declaration {
        Declaration {
            kind,
            type_name: type_name.into(),
            name: name.into(),
            body: Body::default(),
            span,
            header,
            is_overridden: false,
            references: Vec::new(),
        }
    }

    pub(super) fn local(attribute: Attribute) -> Declaration {
        let mut local = Declaration::new(
            Kind::Local,
            "",
            &attribute.name,
            attribute.span,
            attribute.span,
        );
        local.body.attributes.push(Attribute {
            name: "value".into(),
            ..attribute
        });
        local
    }

    pub(super) fn block(block: Block) -> Declaration {
        let first = block.label(0);
        let second = block.label(1);
        let (kind, type_name, name) = match block.keyword.as_str() {
            "resource" => (Kind::Resource, first, second),
            "data" => (Kind::Data, first, second),
            "ephemeral" => (Kind::Ephemeral, first, second),
            "module" => (Kind::Module, "", first),
            "variable" => (Kind::Variable, "", first),
            "output" => (Kind::Output, "", first),
            "provider" => (
                Kind::Provider,
                first,
                block.body.literal("alias").unwrap_or_default(),
            ),
            "terraform" => (Kind::Settings, "", ""),
            keyword => (Kind::Other, keyword, first),
        };
        let declaration = Declaration::new(kind, type_name, name, block.span, block.header);
        Declaration {
            body: block.body,
            ..declaration
        }
    }

    /// How its own module refers to it.
    pub fn address(&self) -> String {
        let prefix = match self.kind {
            Kind::Resource | Kind::Other => "",
            Kind::Data => "data",
            Kind::Ephemeral => "ephemeral",
            Kind::Module => "module",
            Kind::Variable => "var",
            Kind::Local => "local",
            Kind::Output => "output",
            Kind::Provider => "provider",
            Kind::Settings => "terraform",
        };
        let parts = [prefix, &self.type_name, &self.name];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(".")
    }
}
