//! A state's declarations as one graph, with some of its local modules opened so that they can be divided.

mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_hcl::{Declaration, Kind, Library, Mention, Module};
use wavegraph_source::{Sources, Span, path};

use super::inventory::{Inventory, ProviderKey, callee, configured, passed_providers};
use crate::Error;

/// The arguments of a module call that are not the module's variables.
pub(super) const CALL_SETTINGS: [&str; 6] = [
    "source",
    "version",
    "count",
    "for_each",
    "depends_on",
    "providers",
];

/// The root module, or one call of a module that is opened.
pub(super) struct Scope {
    pub(super) module: Arc<Module>,
    /// What its addresses start with, such as `module.a.`.
    pub(super) prefix: String,
    pub(super) call: Option<usize>,
    /// Its first item. The others follow in the order of its declarations.
    first: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It manages something, so it is in exactly one state.
    Placed,
    /// It is copied to every state that needs it.
    Copied,
    /// A call whose module is this scope.
    Opened(usize),
}

pub(super) struct Item {
    pub(super) scope: usize,
    pub(super) role: Role,
    pub(super) inventory: Inventory,
}

#[derive(Clone, Debug)]
pub(super) enum Manner {
    /// Through a mention, which is written in this scope.
    Value(usize, Mention),
    /// Through `depends_on`.
    Order,
    /// The user cannot be in a state without it: its provider, its call, or what triggers its replacement.
    Beside,
    /// A provider that a remote module may inherit. It sets no order.
    Perhaps,
}

#[derive(Clone, Debug)]
pub(super) struct Use {
    pub(super) target: usize,
    pub(super) manner: Manner,
    pub(super) span: Span,
}

pub(super) struct Layout {
    /// The root is first, and each comes after its caller's.
    pub(super) scopes: Vec<Scope>,
    pub(super) items: Vec<Item>,
    /// What each item uses.
    pub(super) uses: Vec<Vec<Use>>,
    by_address: FxHashMap<String, usize>,
}

impl Layout {
    /// Opens every local module that manages something, except the calls in `closed`.
    pub(super) fn new(
        library: &Library,
        root: Arc<Module>,
        closed: &BTreeSet<String>,
    ) -> Result<Layout, Error> {
        let scopes = vec![Scope {
            module: root,
            prefix: String::new(),
            call: None,
            first: 0,
        }];
        let mut layout = Layout {
            scopes,
            items: Vec::new(),
            uses: Vec::new(),
            by_address: FxHashMap::default(),
        };
        let mut scope = 0;
        while scope < layout.scopes.len() {
            layout.add_items(library, scope, closed)?;
            scope += 1;
        }
        layout.uses = vec![Vec::new(); layout.items.len()];
        for item in 0..layout.items.len() {
            layout.link_mentions(item);
            layout.link_surroundings(item);
        }
        Ok(layout)
    }

    fn add_items(
        &mut self,
        library: &Library,
        scope: usize,
        closed: &BTreeSet<String>,
    ) -> Result<(), Error> {
        self.scopes[scope].first = self.items.len();
        let module = self.scopes[scope].module.clone();
        if let Some(problem) = module.problems.first().or(module.faults.first()) {
            let place = library
                .sources
                .locate(problem.span)
                .map_or_else(String::new, |place| format!("{place}: "));
            return Err(Error::Impossible(format!(
                "the code cannot all be read: {place}{}",
                problem.message
            )));
        }
        for declaration in &module.declarations {
            let address = [self.scopes[scope].prefix.as_str(), &declaration.address()].concat();
            let inventory = Inventory::of(library, &module, declaration)?;
            let role = match callee(library, &module, declaration) {
                _ if inventory.weight() == 0 => Role::Copied,
                Some(module) if !closed.contains(&address) => {
                    self.scopes.push(Scope {
                        module,
                        prefix: format!("{address}."),
                        call: Some(self.items.len()),
                        first: 0,
                    });
                    Role::Opened(self.scopes.len() - 1)
                }
                _ => Role::Placed,
            };
            self.by_address.insert(address, self.items.len());
            self.items.push(Item {
                scope,
                role,
                inventory,
            });
        }
        Ok(())
    }

    pub(super) fn declaration(&self, item: usize) -> &Declaration {
        let scope = &self.scopes[self.items[item].scope];
        &scope.module.declarations[item - scope.first]
    }

    pub(super) fn address(&self, item: usize) -> String {
        self.qualified(item, &self.declaration(item).address())
    }

    /// An address in the module that holds `item`, as the root module would write it.
    pub(super) fn qualified(&self, item: usize, address: &str) -> String {
        [&self.scopes[self.items[item].scope].prefix, address].concat()
    }

    /// `item`, and each call around it up to the one in the root module.
    pub(super) fn lineage(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&it| self.scopes[self.items[it].scope].call)
    }

    /// The name of the root module's file that holds `item`, or the call that leads to it.
    pub(super) fn file_of(&self, sources: &Sources, item: usize) -> String {
        let top = self.lineage(item).last().unwrap_or(item);
        let file = sources.file_of(self.declaration(top).span);
        file.map_or_else(String::new, |it| path::file_name(&it.path).to_owned())
    }

    pub(super) fn members(&self, scope: usize) -> std::ops::Range<usize> {
        let Scope { first, module, .. } = &self.scopes[scope];
        *first..first + module.declarations.len()
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&item| self.items[item].role == Role::Placed)
    }

    /// The item that is, or else holds, what has this address.
    pub(super) fn holder_of(&self, address: &str) -> Option<usize> {
        let ends = address
            .match_indices('.')
            .map(|(at, _)| at)
            .chain([address.len()]);
        ends.rev()
            .find_map(|end| self.by_address.get(&address[..end]).copied())
    }

    /// The placed items that `item` is, or holds.
    pub(super) fn placed_in(&self, item: usize) -> Vec<usize> {
        match self.items[item].role {
            Role::Placed => vec![item],
            Role::Copied => Vec::new(),
            Role::Opened(scope) => self
                .members(scope)
                .flat_map(|member| self.placed_in(member))
                .collect(),
        }
    }

    /// The item in `scope` that a mention starts with, and how many of its steps name it.
    pub(super) fn mentioned(&self, scope: usize, mention: &Mention) -> Option<(usize, usize)> {
        let (index, taken) =
            self.scopes[scope]
                .module
                .resolve(&[mention.key(0), mention.key(1), mention.key(2)])?;
        Some((self.scopes[scope].first + index, taken))
    }

    /// The one attribute or output that a mention reads, unless it takes the whole object.
    pub(super) fn attribute<'m>(&self, scope: usize, mention: &'m Mention) -> Option<&'m str> {
        let (item, taken) = self.mentioned(scope, mention)?;
        let skips = repetition(self.declaration(item)).is_some() || mention.key(taken).is_empty();
        let name = mention.key(taken + usize::from(skips));
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        (name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(is_name))
        .then_some(name)
    }

    /// The provider block that `key` means in `scope`.
    pub(super) fn provider(&self, scope: usize, key: &ProviderKey) -> Option<usize> {
        let Scope {
            module,
            call,
            first,
            ..
        } = &self.scopes[scope];
        let Some(call) = *call else {
            return module.find(Kind::Provider, &key.0, &key.1);
        };
        configured(module, key)
            .map(|index| first + index)
            .or_else(|| {
                let passed =
                    passed_providers(self.declaration(call)).find(|(inner, _)| inner == key);
                self.provider(
                    self.items[call].scope,
                    passed.as_ref().map_or(key, |(_, outer)| outer),
                )
            })
    }

    pub(super) fn find(&self, scope: usize, kind: Kind, name: &str) -> Option<usize> {
        Some(self.scopes[scope].first + self.scopes[scope].module.find(kind, "", name)?)
    }
}

/// `count` or `for_each`, if the block has one.
pub(super) fn repetition(declaration: &Declaration) -> Option<&'static str> {
    ["count", "for_each"]
        .into_iter()
        .find(|name| declaration.body.attribute(name).is_some())
}
