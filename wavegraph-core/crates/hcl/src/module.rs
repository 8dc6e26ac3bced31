//! A directory of Terraform files as one module.
//!
//! Follows OpenTofu's `internal/configs/parser_config_dir.go`, and its `module_merge.go` for
//! overrides.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{SourceFile, Sources, Span, path};

use super::{Attribute, Block, Body, Mention, parse};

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
    pub problems: Vec<Problem>,
    names: FxHashMap<(Kind, SmolStr, SmolStr), usize>,
    /// The type of each provider that `required_providers` gives a source.
    provider_types: FxHashMap<SmolStr, SmolStr>,
}

/// The name of a file that Terraform or OpenTofu loads.
struct FileName<'a> {
    /// Without `.tf`, `.tofu` and `.json`.
    stem: &'a str,
    is_json: bool,
}

impl<'a> FileName<'a> {
    fn parse(name: &'a str) -> Option<FileName<'a>> {
        // Hidden files and those that editors leave behind.
        if name.starts_with(['.', '#']) {
            return None;
        }
        let native = name.strip_suffix(".json").unwrap_or(name);
        let stem = native
            .strip_suffix(".tf")
            .or_else(|| native.strip_suffix(".tofu"))?;
        Some(FileName {
            stem,
            is_json: native.len() < name.len(),
        })
    }
}

/// Whether Terraform or OpenTofu loads a file of this name.
pub fn is_module_file(name: &str) -> bool {
    FileName::parse(name).is_some()
}

fn is_override(name: &str) -> bool {
    FileName::parse(name)
        .is_some_and(|file| file.stem == "override" || file.stem.ends_with("_override"))
}

/// OpenTofu ignores `a.tf` if there is an `a.tofu`. `siblings` are sorted.
fn is_shadowed(name: &str, siblings: &[&str]) -> bool {
    let Some(file) = FileName::parse(name) else {
        return false;
    };
    let suffix = if file.is_json { ".tofu.json" } else { ".tofu" };
    let twin = [file.stem, suffix].concat();
    twin != name && siblings.binary_search(&twin.as_str()).is_ok()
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

impl Module {
    pub(super) fn read(sources: &Sources, directory: &str) -> Module {
        let entries = sources.list(directory);
        let siblings: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        let mut names = siblings.clone();
        names.retain(|name| is_module_file(name) && !is_shadowed(name, &siblings));
        names.sort_by_key(|name| is_override(name));
        let mut module = Module {
            directory: directory.to_owned(),
            ..Module::default()
        };
        for name in names {
            let path = path::child(directory, name);
            match sources.file(&path) {
                Ok(file) => module.add_file(file, name),
                Err(_) if sources.is_directory(&path) => {}
                Err(error) => module
                    .problems
                    .push(Problem::unread(format!("{path} {error}"), Span::NONE)),
            }
        }
        module.linked()
    }

    fn add_file(&mut self, file: Arc<SourceFile>, name: &str) {
        let parsed = if name.ends_with(".json") {
            parse::json_body(&file)
        } else {
            parse::body(&file)
        };
        match parsed {
            Ok(body) => self.add(body, is_override(name)),
            Err(problem) => self.problems.push(problem),
        }
        self.files.push(file);
    }

    /// This module with more files, each under its name. One replaces a file of the same name.
    pub fn with_files(&self, files: Vec<(String, Body)>) -> Module {
        let mut replaced = Vec::new();
        for file in &self.files {
            if files
                .iter()
                .any(|(name, _)| name == path::file_name(&file.path))
            {
                replaced.push(file.id);
            }
        }
        let mut module = Module {
            directory: self.directory.clone(),
            files: self.files.clone(),
            problems: self.problems.clone(),
            ..Module::default()
        };
        for declaration in self
            .declarations
            .iter()
            .filter(|it| !replaced.contains(&it.span.file))
        {
            module.declare(declaration.clone(), false);
        }
        for (name, body) in files {
            module.add(body, is_override(&name));
        }
        module.linked()
    }

    fn add(&mut self, body: Body, overrides: bool) {
        for block in body.blocks {
            if block.keyword == "locals" {
                block
                    .body
                    .attributes
                    .into_iter()
                    .for_each(|local| self.declare(Declaration::local(local), overrides));
            } else {
                self.declare(Declaration::block(block), overrides);
            }
        }
    }

    fn declare(&mut self, declaration: Declaration, overrides: bool) {
        let key = (
            declaration.kind,
            declaration.type_name.clone(),
            declaration.name.clone(),
        );
        let first = *self.names.entry(key).or_insert(self.declarations.len());
        let merges = overrides && !matches!(declaration.kind, Kind::Settings | Kind::Other);
        match self.declarations.get_mut(first).filter(|_| merges) {
            Some(original) => {
                original.body.override_with(&declaration.body);
                original.is_overridden = true;
            }
            None => self.declarations.push(declaration),
        }
    }

    /// Fills in what can only be worked out once every declaration is there.
    fn linked(mut self) -> Module {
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
    fn new(kind: Kind, type_name: &str, name: &str, span: Span, header: Span) -> Declaration {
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

    fn local(attribute: Attribute) -> Declaration {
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

    fn block(block: Block) -> Declaration {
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
