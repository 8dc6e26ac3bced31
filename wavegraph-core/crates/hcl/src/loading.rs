//! Puts a module's files together, and finds what makes Terraform refuse them.
//!
//! Follows `module.go`, `module_merge.go` and `parser_config_dir.go` in OpenTofu's `internal/configs`.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Sources, Span};

use super::{Block, Body, Declaration, Kind, Module, nodes, schema};

/// A file of a module: its name, and its body or why it has none.
pub type ModuleFile = (String, Result<Body, Problem>);

/// The name of a file that Terraform or OpenTofu loads.
struct FileName<'a> {
    /// Without `.tf`, `.tofu` and `.json`.
    stem: &'a str,
    is_json: bool,
}

impl<'a> FileName<'a> {
    fn parse(name: &'a str) -> Option<FileName<'a>> {
        // What editors leave behind is hidden too, or has another ending.
        if name.starts_with('.') {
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

/// Whether a file of this name changes the blocks of the others.
pub fn is_override(name: &str) -> bool {
    FileName::parse(name)
        .is_some_and(|file| file.stem == "override" || file.stem.ends_with("_override"))
}

/// OpenTofu ignores `a.tf` if there is an `a.tofu`.
pub(crate) fn is_shadowed(name: &str, siblings: &FxHashSet<String>) -> bool {
    let Some(file) = FileName::parse(name) else {
        return false;
    };
    let suffix = if file.is_json { ".tofu.json" } else { ".tofu" };
    let twin = [file.stem, suffix].concat();
    twin != name && siblings.contains(&twin)
}

pub(crate) struct Loader<'a> {
    sources: &'a Sources,
    module: Module,
    /// No file of the module is missing, so an override without an original is a fault.
    is_complete: bool,
    /// Where each block stands that has no declaration of its own, and may occur only once.
    singles: FxHashMap<String, Span>,
    /// The file being added is an override.
    overrides: bool,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(sources: &'a Sources, module: Module, is_complete: bool) -> Loader<'a> {
        Loader {
            sources,
            module,
            is_complete,
            singles: FxHashMap::default(),
            overrides: false,
        }
    }

    pub(crate) fn load(mut self, mut files: Vec<ModuleFile>) -> Module {
        let names: FxHashSet<String> = files.iter().map(|(name, _)| name.clone()).collect();
        files.retain(|(name, _)| !is_shadowed(name, &names));
        files.sort_by_key(|(name, _)| is_override(name));
        for (name, body) in files {
            self.overrides = is_override(&name);
            if self.overrides {
                // Each override file may have a backend of its own.
                self.singles.clear();
            }
            match body {
                Ok(body) => self.add_body(body),
                Err(problem) => self.module.problems.push(problem),
            }
        }
        self.module.linked()
    }

    fn refuse(&mut self, message: String, span: Span) {
        self.module.faults.push(Problem::refused(message, span));
    }

    fn add_body(&mut self, body: Body) {
        if let Some(stray) = body.attributes.first() {
            self.refuse(
                format!("`{}` is set outside any block", stray.name),
                stray.span,
            );
        }
        for block in body.blocks {
            match schema::check(&block, self.overrides) {
                Ok(()) => self.add_singles(&block),
                Err(fault) if fault.kind == ProblemKind::Refused => self.module.faults.push(fault),
                Err(problem) => self.module.problems.push(problem),
            }
            if block.keyword == "locals" {
                for local in block.body.attributes {
                    self.declare(Declaration::local(local));
                }
            } else {
                self.declare(Declaration::block(block));
            }
        }
    }

    fn add_singles(&mut self, block: &Block) {
        if block.keyword == "check" {
            self.add_single(format!("check.{}", block.label(0)), block.header);
        }
        for inner in &block.body.blocks {
            let name = match (block.keyword.as_str(), inner.keyword.as_str()) {
                ("terraform", "backend" | "cloud") => "a backend".to_owned(),
                ("terraform", "encryption") => "encryption".to_owned(),
                ("terraform", "required_providers") if !self.overrides => {
                    "required_providers".to_owned()
                }
                ("terraform", "provider_meta") if !self.overrides => {
                    format!("provider_meta.{}", inner.label(0))
                }
                ("check", "data") => format!("data.{}.{}", inner.label(0), inner.label(1)),
                _ => continue,
            };
            if let Some(first) = self.module.find(Kind::Data, inner.label(0), inner.label(1)) {
                self.refuse_second(&name, self.module.declarations[first].header, inner.header);
            }
            self.add_single(name, inner.header);
        }
    }

    fn add_single(&mut self, name: String, span: Span) {
        match self.singles.get(&name) {
            Some(&first) => self.refuse_second(&name, first, span),
            None => _ = self.singles.insert(name, span),
        }
    }

    fn refuse_second(&mut self, name: &str, first: Span, second: Span) {
        let message = match self.sources.locate(first) {
            _ if first == second => format!("{name} is declared twice: its text is in two files"),
            Some(place) => format!("{name} is declared twice, here and at {place}"),
            None => format!("{name} is declared twice"),
        };
        self.refuse(message, second);
    }

    fn declare(&mut self, declaration: Declaration) {
        if matches!(declaration.kind, Kind::Settings | Kind::Other) || !has_sure_name(&declaration)
        {
            return self.module.push(declaration);
        }
        let Declaration {
            kind,
            type_name,
            name,
            header,
            ..
        } = &declaration;
        match (self.module.find(*kind, type_name, name), self.overrides) {
            (Some(first), true) => {
                let original = &mut self.module.declarations[first];
                original.body.override_with(&declaration.body);
                original.is_overridden = true;
            }
            (Some(first), false) => {
                let first = self.module.declarations[first].header;
                self.refuse_second(&declaration.address(), first, *header);
            }
            (None, true) => {
                let is_implied = *kind == Kind::Provider && name.is_empty();
                if self.is_complete && self.module.problems.is_empty() && !is_implied {
                    let address = declaration.address();
                    self.refuse(format!("there is no {address} to override"), *header);
                }
                self.module.push(declaration);
            }
            (None, false) => {
                if *kind == Kind::Data
                    && let Some(&in_check) = self.singles.get(&declaration.address())
                {
                    self.refuse_second(&declaration.address(), in_check, *header);
                }
                self.module.push(declaration);
            }
        }
    }
}

/// Generated text may compute a label or an alias from what is not known here.
fn has_sure_name(declaration: &Declaration) -> bool {
    let alias = declaration
        .body
        .expr("alias")
        .filter(|_| declaration.kind == Kind::Provider);
    alias.is_none_or(|alias| alias.as_str().is_some())
        && !declaration.type_name.contains(nodes::HOLE)
        && !declaration.name.contains(nodes::HOLE)
}
