//! Expands module calls depth-first, so that the items below one call are contiguous.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_hcl::{Declaration, Kind, Library, Module, limits};
use wavegraph_source::manifest::Problem;
use wavegraph_source::path;

use super::{Argument, Item, ItemId, ModuleUse, Outline};
use crate::engines::Context;
use crate::engines::terraform::source::{self, Absent, COMPUTED};

impl Outline {
    /// Adds `module` and all that it calls, and returns its index in `modules`.
    pub(super) fn add_module(
        &mut self,
        context: &Context,
        library: &Library,
        module: Arc<Module>,
        prefix: String,
        call: Option<ItemId>,
    ) -> usize {
        let index = self.modules.len();
        let first = self.items.len();
        self.items.extend(module.declarations.iter().map(|_| Item {
            module: index,
            ..Item::default()
        }));
        self.modules.push(ModuleUse {
            prefix,
            module: module.clone(),
            call,
            items: first..first,
            end: None,
            arguments: call
                .map(|call| arguments_of(self.declaration(call)))
                .unwrap_or_default(),
        });
        let references = module.declarations.iter().flat_map(|it| &it.references);
        let awaited: FxHashSet<ItemId> = references
            .filter(|(_, mention)| mention.setting == "depends_on")
            .map(|(offset, _)| first + offset)
            .collect();
        for (item, declaration) in (first..).zip(&module.declarations) {
            if declaration.kind == Kind::Module {
                let callee = self.add_callee(context, library, item);
                if let Ok(callee) = callee
                    && awaited.contains(&item)
                {
                    self.add_end(callee);
                }
                self.items[item].callee = Some(callee);
            }
        }
        self.modules[index].items.end = self.items.len();
        index
    }

    /// Adds the end of the module that was expanded last.
    fn add_end(&mut self, module: usize) {
        self.modules[module].end = Some(self.items.len());
        self.modules[module].items.end += 1;
        self.items.push(Item {
            module,
            ..Item::default()
        });
    }

    fn add_callee(
        &mut self,
        context: &Context,
        library: &Library,
        call: ItemId,
    ) -> Result<usize, Box<Absent>> {
        let prefix = format!(
            "{}module.{}.",
            self.module_of(call).prefix,
            self.declaration(call).name
        );
        let directory = self.find_callee(context, call, &prefix)?;
        Ok(self.add_module(
            context,
            library,
            library.module(&directory),
            prefix,
            Some(call),
        ))
    }

    /// The directory of the module that `call` names. Beyond a limit, every module counts as absent.
    fn find_callee(
        &mut self,
        context: &Context,
        call: ItemId,
        prefix: &str,
    ) -> Result<String, Box<Absent>> {
        let declaration = self.declaration(call);
        let source = declaration
            .body
            .literal("source")
            .filter(|source| !source.is_empty())
            .ok_or_else(|| Absent::named(COMPUTED))?;
        let directory = &self.module_of(call).module.directory;
        let found = source::locate_call(context, directory, source, &declaration.body)
            .or_else(|absent| installed(context, &self.root().directory, prefix).ok_or(absent))?;
        let Some(message) = self.exceeded_limit(prefix) else {
            return Ok(found);
        };
        let mut absent = Absent::named(source::shown(source));
        absent.is_past_limit = true;
        let problem = Problem::unread(message, declaration.header);
        if self.problems.iter().all(|it| it.message != problem.message) {
            self.problems.push(problem);
        }
        Err(absent)
    }

    /// Why the module whose blocks start with `prefix` may not be added.
    fn exceeded_limit(&self, prefix: &str) -> Option<String> {
        // Each call adds `module.NAME.` to the prefix.
        if prefix.matches('.').count() > 2 * limits::CALL_DEPTH {
            Some(format!(
                "module calls nest more than {} deep, the limit",
                limits::CALL_DEPTH
            ))
        } else if self.items.len() > limits::BLOCKS {
            Some(format!(
                "the state has more than {} blocks, the limit",
                limits::BLOCKS
            ))
        } else {
            None
        }
    }
}

fn arguments_of(call: &Declaration) -> FxHashMap<SmolStr, Argument> {
    let mut arguments = FxHashMap::default();
    for (attribute, written) in call.body.attributes.iter().enumerate() {
        arguments.insert(
            written.name.clone(),
            Argument {
                attribute,
                references: Vec::new(),
            },
        );
    }
    for (reference, (_, mention)) in call.references.iter().enumerate() {
        if let Some(argument) = arguments.get_mut(&mention.setting) {
            argument.references.push(reference);
        }
    }
    arguments
}

/// Where `init` has put the module whose blocks start with `prefix`.
fn installed(context: &Context, root: &str, prefix: &str) -> Option<String> {
    let sources = context.sources();
    let index = sources
        .file(&path::child(root, ".terraform/modules/modules.json"))
        .ok()?;
    // The key of `module.a.module.b.` is `a.b`.
    let call_names: Vec<&str> = prefix.split('.').skip(1).step_by(2).collect();
    let key = call_names.join(".");
    let modules = index.yaml().documents.first()?.field("Modules").items();
    let entry = modules
        .iter()
        .find(|entry| entry.field("Key").str() == key)?;
    path::join(root, entry.field("Dir").non_empty()?)
        .filter(|directory| sources.is_directory(directory))
}
