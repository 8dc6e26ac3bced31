//! A root module with its calls expanded: every block of a state, and what each depends on.
//!
//! `Outline::order` is a topological order of the strongly connected components of the items' needs.
//! The items of one cycle come in the order in which the depth-first search meets them.

mod calls;
mod needs;
mod providers;
mod search;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{Declaration, Kind, Library, Mention, Module};
use wavegraph_source::Span;
use wavegraph_source::manifest::Problem;

use crate::engines::Context;
use crate::engines::terraform::source::Absent;

/// The index of a block in `Outline::items`.
pub(crate) type ItemId = usize;

/// What stands for the last item of an awaited module.
static END: LazyLock<Declaration> =
    LazyLock::new(|| Declaration::new(Kind::Other, "*", "", Span::NONE, Span::NONE));

/// The root module, or one call of a module.
#[derive(Debug)]
pub(crate) struct ModuleUse {
    /// What its blocks' addresses start with: `module.a.module.b.`.
    pub(crate) prefix: String,
    pub(crate) module: Arc<Module>,
    pub(crate) call: Option<ItemId>,
    /// Its own blocks, in the order of `Module::declarations`, then those of the modules that it calls.
    pub(crate) items: Range<ItemId>,
    /// If a `depends_on` names its call: a last item, which needs all that the module makes. Any number of
    /// blocks can then wait for the module with one need each.
    pub(crate) end: Option<ItemId>,
    /// The arguments of its call, by name.
    pub(crate) arguments: FxHashMap<SmolStr, Argument>,
}

#[derive(Debug)]
pub(crate) struct Argument {
    /// An index into the attributes of the call.
    pub(crate) attribute: usize,
    /// Indices into the references of the call.
    references: Vec<usize>,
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
        // Keep this order of edges. It decides which item of a cycle is evaluated first, and valid code
        // can have a cycle here, because each output of an absent module is taken to need every input.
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
        if holder.end == Some(item) {
            return &END;
        }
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
        self.inside(item).filter(|&it| self.is_managed(it))
    }

    /// The items of the module that `item` calls, or else `item` alone.
    pub(super) fn inside(&self, item: ItemId) -> Range<ItemId> {
        self.callee(item)
            .map_or(item..item + 1, |callee| callee.items.clone())
    }

    /// Each `import` block, with the resource of which it adopts some instances.
    pub(super) fn imports(&self) -> Vec<(ItemId, ItemId)> {
        let mut blocks = FxHashMap::<String, Vec<ItemId>>::default();
        for (block, declaration) in self.root().declarations.iter().enumerate() {
            if declaration.kind == Kind::Other
                && declaration.type_name == "import"
                && let Some(target) = declaration.body.expr("to").and_then(Mention::of)
            {
                blocks
                    .entry(without_instance_keys(target))
                    .or_default()
                    .push(block);
            }
        }
        let mut imports = Vec::new();
        for resource in self.of_kind(Kind::Resource).filter(|_| !blocks.is_empty()) {
            let own = blocks.get(&self.address(resource)).into_iter().flatten();
            imports.extend(own.map(|&block| (block, resource)));
        }
        imports
    }
}

/// `module.a.b.c` for `module.a[0].b.c["key"]`.
fn without_instance_keys(address: Mention) -> String {
    let names: Vec<_> = address
        .steps
        .into_iter()
        .filter(|step| step.is_name)
        .filter_map(|step| step.key)
        .collect();
    names.join(".")
}
