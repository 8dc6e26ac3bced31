//! What a resource or a whole module call manages, and which providers it takes from its caller.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_hcl::{Declaration, Kind, Library, Module};
use wavegraph_source::path;

use crate::Error;
use crate::engines::terraform::knowledge::PROVIDERS;

/// The deepest nesting of local module calls.
pub(super) const MODULE_DEPTH: usize = 32;
/// The most blocks in one call, with its local modules expanded.
pub(super) const BLOCKS: usize = 200_000;

/// A provider's local name, and its alias or `""`.
pub(super) type ProviderKey = (SmolStr, SmolStr);

#[derive(Clone, Debug, Default)]
pub(super) struct Inventory {
    /// Managed resource blocks, by their address in the module that holds the declaration.
    pub(super) resources: Vec<String>,
    /// Calls of modules whose source is not here.
    pub(super) remote_calls: Vec<String>,
    /// One for each resource or remote call that has a family.
    pub(super) families: Vec<SmolStr>,
    pub(super) providers: BTreeSet<ProviderKey>,
}

pub(super) fn provider_key(dotted: &str) -> ProviderKey {
    let (name, alias) = dotted.split_once('.').unwrap_or((dotted, ""));
    (name.into(), alias.into())
}

pub(super) fn provider_of(declaration: &Declaration) -> ProviderKey {
    let named = declaration
        .body
        .expr("provider")
        .and_then(|expr| expr.dotted_name());
    provider_key(
        named
            .as_deref()
            .unwrap_or_else(|| declaration.type_name.split('_').next().unwrap_or_default()),
    )
}

/// A call's `providers`: the name inside the module, and the name outside.
pub(super) fn passed_providers(
    call: &Declaration,
) -> impl Iterator<Item = (ProviderKey, ProviderKey)> {
    let pairs = call
        .body
        .expr("providers")
        .map_or(&[][..], |map| map.pairs());
    pairs.iter().filter_map(|(inner, outer)| {
        Some((
            provider_key(&inner.dotted_name()?),
            provider_key(&outer.dotted_name()?),
        ))
    })
}

/// A provider block that has settings of its own, and so does not stand for the caller's.
pub(super) fn configured(module: &Module, (name, alias): &ProviderKey) -> Option<usize> {
    module.find(Kind::Provider, name, alias).filter(|&index| {
        let body = &module.declarations[index].body;
        !body.blocks.is_empty()
            || body
                .attributes
                .iter()
                .any(|setting| setting.name != "alias")
    })
}

pub(super) fn local_source(call: &Declaration) -> Option<&str> {
    call.body
        .literal("source")
        .filter(|it| call.kind == Kind::Module && (it.starts_with("./") || it.starts_with("../")))
}

/// The module that `call` names, if it is in the repository.
pub(super) fn callee(
    library: &Library,
    caller: &Module,
    call: &Declaration,
) -> Option<Arc<Module>> {
    let (directory, _) = library
        .sources
        .resolve(&path::join(&caller.directory, local_source(call)?)?)
        .ok()?;
    Some(library.module(&directory))
}

impl Inventory {
    pub(super) fn of(
        library: &Library,
        module: &Module,
        declaration: &Declaration,
    ) -> Result<Inventory, Error> {
        Inventory::within(library, module, declaration, 0, &mut 0)
    }

    pub(super) fn weight(&self) -> usize {
        self.resources.len() + self.remote_calls.len()
    }

    fn within(
        library: &Library,
        module: &Module,
        declaration: &Declaration,
        depth: usize,
        blocks: &mut usize,
    ) -> Result<Inventory, Error> {
        *blocks += 1;
        if depth > MODULE_DEPTH || *blocks > BLOCKS {
            let limits = format!("{MODULE_DEPTH} levels or {BLOCKS} blocks, the limits");
            return Err(Error::Impossible(format!(
                "the modules around {} expand past {limits}",
                module.directory
            )));
        }
        let mut inventory = Inventory::default();
        match declaration.kind {
            Kind::Resource | Kind::Data | Kind::Ephemeral => {
                let provider = provider_of(declaration);
                if declaration.kind == Kind::Resource {
                    inventory.resources.push(declaration.address());
                    inventory.families.extend(
                        PROVIDERS
                            .family(module.provider_type(&provider.0))
                            .map(SmolStr::from),
                    );
                }
                inventory.providers.insert(provider);
            }
            Kind::Module => {
                inventory
                    .providers
                    .extend(passed_providers(declaration).map(|(_, outer)| outer));
                match callee(library, module, declaration) {
                    Some(inner) => {
                        for member in &inner.declarations {
                            inventory.add(
                                declaration,
                                &inner,
                                Inventory::within(library, &inner, member, depth + 1, blocks)?,
                            );
                        }
                    }
                    None => inventory.add_remote(declaration),
                }
            }
            _ => {}
        }
        Ok(inventory)
    }

    fn add(&mut self, call: &Declaration, inner: &Module, member: Inventory) {
        let qualified = |address: String| format!("module.{}.{address}", call.name);
        self.resources
            .extend(member.resources.into_iter().map(qualified));
        self.remote_calls
            .extend(member.remote_calls.into_iter().map(qualified));
        self.families.extend(member.families);
        let is_inherited = |key: &ProviderKey| {
            configured(inner, key).is_none()
                && passed_providers(call).all(|(passed, _)| passed != *key)
        };
        self.providers
            .extend(member.providers.into_iter().filter(is_inherited));
    }

    /// A registry module's address ends with its main provider.
    fn add_remote(&mut self, call: &Declaration) {
        self.remote_calls.push(call.address());
        let source = call.body.literal("source").unwrap_or_default();
        let package = source
            .split("//")
            .next()
            .filter(|package| !package.contains(':') && !package.starts_with("github.com"))
            .filter(|_| local_source(call).is_none());
        self.families.extend(
            package
                .and_then(|package| PROVIDERS.family(path::file_name(package)))
                .map(SmolStr::from),
        );
    }
}
