//! A root module with its calls expanded: every block of a state, and what each depends on.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Declaration, ExprKind, Kind, Library, Mention, Module, Value, limits};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use crate::engines::Context;
use crate::engines::terraform::source::{self, Absent, COMPUTED};

/// The arguments of a module call that are not inputs.
const CALL_SETTINGS: [&str; 3] = ["count", "for_each", "depends_on"];

/// The index of a block in `Outline::items`.
pub(crate) type ItemId = usize;

/// The root module, or one call of a module.
#[derive(Debug)]
pub(crate) struct ModuleUse {
    /// What its blocks' addresses start with: `module.a.module.b.`.
    pub(crate) prefix: String,
    pub(crate) module: Arc<Module>,
    pub(crate) call: Option<ItemId>,
    /// Its own blocks, in the order of `Module::declarations`, then those of the modules that it calls.
    pub(crate) items: Range<ItemId>,
}

#[derive(Debug, Default)]
pub(crate) struct Item {
    /// An index into `Outline::modules`.
    pub(crate) module: usize,
    /// For a module call: the index of its module, or what is known without its files.
    pub(crate) callee: Option<Result<usize, Box<Absent>>>,
    /// One for a resource or data source; those that an absent module is known to use.
    pub(crate) providers: Vec<ProviderUse>,
    pub(crate) needs: Vec<Dependency>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProviderUse {
    /// The last part of the provider's source, such as `aws`.
    pub(crate) type_name: SmolStr,
    /// Its `provider` block, if it has one.
    pub(crate) block: Option<ItemId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependency {
    pub(crate) on: ItemId,
    pub(crate) span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The root module first.
    pub(crate) modules: Vec<ModuleUse>,
    pub(crate) items: Vec<Item>,
    /// Every item, after all that it needs.
    pub(crate) order: Vec<ItemId>,
    pub(crate) problems: Vec<Problem>,
}

impl Outline {
    pub(crate) fn expand(context: &Context, library: &Library, root: Arc<Module>) -> Outline {
        let mut outline = Outline::default();
        outline.add_module(context, library, root, String::new(), None);
        for id in 0..outline.items.len() {
            outline.items[id].providers = outline.providers_of(id);
            outline.items[id].needs = outline.needs_of(id);
        }
        outline.order = outline.digraph().groups().concat();
        outline
    }

    /// Edges from each item to those that it needs.
    pub(crate) fn digraph(&self) -> Digraph {
        let items = self.items.iter().enumerate();
        let edges = items.flat_map(|(id, item)| item.needs.iter().map(move |need| (id, need.on)));
        // The order of the edges decides where a loop is entered, as one through an absent module is.
        Digraph::new(self.items.len(), edges.rev())
    }

    pub(crate) fn root(&self) -> &Module {
        &self.modules[0].module
    }

    pub(crate) fn module_of(&self, item: ItemId) -> &ModuleUse {
        &self.modules[self.items[item].module]
    }

    pub(crate) fn declaration(&self, item: ItemId) -> &Declaration {
        let holder = self.module_of(item);
        &holder.module.declarations[item - holder.items.start]
    }

    /// Without instance keys.
    pub(crate) fn address(&self, item: ItemId) -> String {
        self.module_of(item).prefix.clone() + &self.declaration(item).address()
    }

    pub(crate) fn callee(&self, item: ItemId) -> Option<&ModuleUse> {
        Some(&self.modules[*self.items[item].callee.as_ref()?.as_ref().ok()?])
    }

    pub(crate) fn absent(&self, item: ItemId) -> Option<&Absent> {
        self.items[item]
            .callee
            .as_ref()?
            .as_ref()
            .err()
            .map(AsRef::as_ref)
    }

    /// Whether it makes something: a resource, or the call of an absent module.
    pub(crate) fn is_managed(&self, item: ItemId) -> bool {
        self.declaration(item).kind == Kind::Resource || self.absent(item).is_some()
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = ItemId> {
        (0..self.items.len()).filter(move |&item| self.declaration(item).kind == kind)
    }

    /// `item` if it is managed, or what is managed inside the module that it calls.
    pub(crate) fn managed_in(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        self.callee(item)
            .map_or(item..item + 1, |callee| callee.items.clone())
            .filter(|&it| self.is_managed(it))
    }

    /// The resources that `import` blocks adopt, which exist before the first plan.
    pub(super) fn imported(&self) -> FxHashSet<ItemId> {
        let imports = self
            .root()
            .of_kind(Kind::Other)
            .filter(|block| block.type_name == "import");
        let address = |to: Mention| {
            to.steps
                .into_iter()
                .filter(|it| it.is_name)
                .filter_map(|it| it.key)
                .collect::<Vec<_>>()
                .join(".")
        };
        let addresses: FxHashSet<String> = imports
            .filter_map(|block| Mention::of(block.body.expr("to")?))
            .map(address)
            .collect();
        self.of_kind(Kind::Resource)
            .filter(|&it| !addresses.is_empty() && addresses.contains(&self.address(it)))
            .collect()
    }

    /// The problems of every module, each once.
    pub(crate) fn all_problems(&self) -> Vec<Problem> {
        let mut seen = FxHashSet::default();
        let modules = self
            .modules
            .iter()
            .filter(|it| seen.insert(Arc::as_ptr(&it.module)));
        modules
            .flat_map(|it| &it.module.problems)
            .chain(&self.problems)
            .cloned()
            .collect()
    }

    fn add_module(
        &mut self,
        context: &Context,
        library: &Library,
        module: Arc<Module>,
        prefix: String,
        call: Option<ItemId>,
    ) -> usize {
        let (index, first) = (self.modules.len(), self.items.len());
        self.items.extend(module.declarations.iter().map(|_| Item {
            module: index,
            ..Item::default()
        }));
        self.modules.push(ModuleUse {
            prefix: prefix.clone(),
            module: module.clone(),
            call,
            items: first..first,
        });
        for (offset, declaration) in module.declarations.iter().enumerate() {
            if declaration.kind == Kind::Module {
                let (id, prefix) = (
                    first + offset,
                    format!("{prefix}module.{}.", declaration.name),
                );
                let callee = self.find_callee(context, id, &prefix);
                let callee = callee.map(|directory| {
                    self.add_module(
                        context,
                        library,
                        library.module(&directory),
                        prefix,
                        Some(id),
                    )
                });
                self.items[id].callee = Some(callee);
            }
        }
        self.modules[index].items.end = self.items.len();
        index
    }

    fn find_callee(
        &mut self,
        context: &Context,
        call: ItemId,
        prefix: &str,
    ) -> Result<String, Box<Absent>> {
        let (declaration, directory) = (
            self.declaration(call),
            &self.module_of(call).module.directory,
        );
        let written = declaration
            .body
            .literal("source")
            .filter(|source| !source.is_empty());
        let source = written.ok_or_else(|| Absent::named(COMPUTED))?;
        let found = source::locate(context, directory, source)
            .or_else(|absent| installed(context, &self.root().directory, prefix).ok_or(absent))?;
        let excess = if prefix.matches('.').count() > 2 * limits::CALL_DEPTH {
            format!(
                "module calls nest more than {} deep, the limit",
                limits::CALL_DEPTH
            )
        } else if self.items.len() > limits::BLOCKS {
            format!(
                "the state has more than {} blocks, the limit",
                limits::BLOCKS
            )
        } else {
            return Ok(found);
        };
        let (absent, span) = (Absent::named(source::shown(source)), declaration.header);
        if self.problems.is_empty() {
            self.problems.push(Problem::unread(excess, span));
        }
        Err(absent)
    }

    fn providers_of(&self, item: ItemId) -> Vec<ProviderUse> {
        let (declaration, holder) = (self.declaration(item), self.items[item].module);
        if let Some(absent) = self.absent(item) {
            return self.providers_of_absent(item, absent);
        }
        if !matches!(
            declaration.kind,
            Kind::Resource | Kind::Data | Kind::Ephemeral
        ) {
            return Vec::new();
        }
        let written = declaration
            .body
            .expr("provider")
            .and_then(|name| name.dotted_name());
        let implied = declaration.type_name.split('_').next().unwrap_or_default();
        vec![self.provider(holder, written.as_deref().unwrap_or(implied))]
    }

    fn providers_of_absent(&self, call: ItemId, absent: &Absent) -> Vec<ProviderUse> {
        let body = &self.declaration(call).body;
        let is_on = |input: &String| {
            let mut given = body
                .attributes
                .iter()
                .filter(|it| matches_pattern(input, &it.name));
            given.any(|it| !matches!(it.value.kind, ExprKind::Literal(Value::Bool(false))))
        };
        let known = absent.known.iter().flat_map(|known| &known.uses);
        let known = known.filter(|(_, inputs)| inputs.is_empty() || inputs.iter().any(is_on));
        let passed = body
            .expr("providers")
            .map_or(&[][..], |map| map.pairs())
            .iter();
        let mut names: Vec<String> = passed
            .filter_map(|(_, theirs)| theirs.dotted_name())
            .collect();
        for name in absent.provider.iter().chain(known.map(|(name, _)| name)) {
            if !names
                .iter()
                .any(|passed| passed.split('.').next() == Some(name))
            {
                names.push(name.clone());
            }
        }
        names
            .iter()
            .map(|name| self.provider(self.items[call].module, name))
            .collect()
    }

    /// The configuration that a name such as `aws.west` stands for in a module.
    fn provider(&self, module: usize, name: &str) -> ProviderUse {
        let holder = &self.modules[module];
        let (local, alias) = name.split_once('.').unwrap_or((name, ""));
        let type_name = holder.module.provider_type(local).into();
        let own = holder.module.find(Kind::Provider, local, alias);
        let Some(call) = holder.call else {
            return ProviderUse {
                type_name,
                block: own,
            };
        };
        // In a called module, a block without settings only stands in for the caller's.
        let is_configured = |at: &usize| {
            let body = &holder.module.declarations[*at].body;
            !body.blocks.is_empty()
                || body
                    .attributes
                    .iter()
                    .any(|it| it.name != "alias" && it.name != "version")
        };
        if let Some(own) = own.filter(is_configured) {
            return ProviderUse {
                type_name,
                block: Some(holder.items.start + own),
            };
        }
        let passed = self
            .declaration(call)
            .body
            .expr("providers")
            .map_or(&[][..], |map| map.pairs());
        let passed = passed
            .iter()
            .find(|(ours, _)| ours.dotted_name().as_deref() == Some(name));
        let theirs = passed.and_then(|(_, theirs)| theirs.dotted_name());
        ProviderUse {
            type_name,
            ..self.provider(self.items[call].module, theirs.as_deref().unwrap_or(name))
        }
    }

    fn needs_of(&self, item: ItemId) -> Vec<Dependency> {
        let (declaration, holder) = (self.declaration(item), self.module_of(item));
        let mut needs = Vec::new();
        match (declaration.kind, holder.call) {
            // A variable's own references are those of its validations.
            (Kind::Variable, Some(call)) => {
                self.add_references(call, |setting| declaration.name == setting, &mut needs)
            }
            (Kind::Variable, None) => {}
            _ if self.callee(item).is_some() => {
                self.add_references(item, |it| CALL_SETTINGS.contains(&it), &mut needs)
            }
            _ => self.add_references(item, |_| true, &mut needs),
        }
        let blocks = self.items[item]
            .providers
            .iter()
            .filter_map(|provider| provider.block);
        needs.extend(blocks.map(|on| Dependency {
            on,
            span: declaration.header,
        }));
        needs.extend(holder.call.map(|on| Dependency {
            on,
            span: self.declaration(on).header,
        }));
        needs.retain(|need| need.on != item);
        needs
    }

    fn add_references(
        &self,
        item: ItemId,
        counts: impl Fn(&str) -> bool,
        needs: &mut Vec<Dependency>,
    ) {
        let first = self.module_of(item).items.start;
        for (target, mention) in self
            .declaration(item)
            .references
            .iter()
            .filter(|(_, it)| counts(&it.setting))
        {
            let targets = self.targets(first + target, mention).into_iter();
            needs.extend(targets.map(|on| Dependency {
                on,
                span: mention.span,
            }));
        }
    }

    /// What a mention of `target` stands for: in a module at hand, the output named, or else all of it.
    pub(crate) fn targets(&self, target: ItemId, mention: &Mention) -> Vec<ItemId> {
        let Some(callee) = self.callee(target) else {
            return vec![target];
        };
        let name = mention
            .steps
            .iter()
            .skip(2)
            .find(|step| step.is_name)
            .and_then(|step| step.key.as_deref());
        let output = name.and_then(|name| callee.module.find(Kind::Output, "", name));
        let inside: Vec<ItemId> = match output {
            _ if mention.setting == "depends_on" => self.managed_in(target).collect(),
            Some(output) => vec![callee.items.start + output],
            None => {
                let own = callee.module.declarations.iter().zip(callee.items.clone());
                own.filter(|(it, _)| it.kind == Kind::Output)
                    .map(|(_, id)| id)
                    .collect()
            }
        };
        inside.into_iter().chain([target]).collect()
    }
}

/// Where `init` has put the module whose blocks start with `prefix`.
fn installed(context: &Context, root: &str, prefix: &str) -> Option<String> {
    let index = context
        .sources()
        .file(&path::child(root, ".terraform/modules/modules.json"))
        .ok()?;
    let key = prefix
        .split('.')
        .skip(1)
        .step_by(2)
        .collect::<Vec<_>>()
        .join(".");
    let modules = index.yaml().documents.first()?.field("Modules").items();
    let entry = modules
        .iter()
        .find(|entry| entry.field("Key").str() == key)?;
    path::join(root, entry.field("Dir").non_empty()?)
        .filter(|directory| context.sources().is_directory(directory))
}
