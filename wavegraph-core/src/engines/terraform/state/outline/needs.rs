//! What each item depends on. Follows `internal/tofu/transform_reference.go` in OpenTofu.

use wavegraph_hcl::{Kind, Mention};

use super::{Dependency, ItemId, ModuleUse, Outline};

/// The arguments of a module call that are not inputs.
const CALL_SETTINGS: [&str; 3] = ["count", "for_each", "depends_on"];

impl Outline {
    /// What `item` refers to, then its provider blocks, then the call of its module.
    pub(super) fn needs_of(&self, item: ItemId) -> Vec<Dependency> {
        let declaration = self.declaration(item);
        let holder = self.module_of(item);
        let call = holder.call;
        let mut needs = match (declaration.kind, call) {
            // A variable needs what the call passes for it. Its own references are only in validations.
            (Kind::Variable, Some(call)) => {
                let passed = holder.arguments.get(&declaration.name);
                let all = &self.declaration(call).references;
                self.needs_from(
                    call,
                    passed
                        .iter()
                        .flat_map(|it| &it.references)
                        .map(|&at| &all[at]),
                )
            }
            (_, Some(call)) if holder.end == Some(item) => {
                let span = self.declaration(call).header;
                self.managed_in(call)
                    .map(|on| Dependency { on, span })
                    .collect()
            }
            (Kind::Variable, None) => Vec::new(),
            _ if self.callee(item).is_some() => {
                self.references(item, |setting| CALL_SETTINGS.contains(&setting))
            }
            _ => self.references(item, |_| true),
        };
        let providers = &self.items[item].providers;
        for block in providers.iter().filter_map(|provider| provider.block) {
            needs.push(Dependency {
                on: block,
                span: declaration.header,
            });
        }
        if let Some(call) = call {
            needs.push(Dependency {
                on: call,
                span: self.declaration(call).header,
            });
        }
        needs.retain(|need| need.on != item);
        needs
    }

    /// What the wanted settings of `item` refer to.
    fn references(&self, item: ItemId, is_wanted: impl Fn(&str) -> bool) -> Vec<Dependency> {
        let all = self.declaration(item).references.iter();
        self.needs_from(item, all.filter(|(_, mention)| is_wanted(&mention.setting)))
    }

    /// What some of the references of `item` stand for.
    fn needs_from<'a>(
        &self,
        item: ItemId,
        references: impl Iterator<Item = &'a (usize, Mention)>,
    ) -> Vec<Dependency> {
        let first = self.module_of(item).items.start;
        let mut needs = Vec::new();
        for (offset, mention) in references {
            for on in self.targets(first + offset, mention) {
                needs.push(Dependency {
                    on,
                    span: mention.span,
                });
            }
        }
        needs
    }

    /// The items that a mention of `target` stands for. If `target` calls a module whose files are
    /// here, these include its outputs, or for `depends_on` its end.
    fn targets(&self, target: ItemId, mention: &Mention) -> Vec<ItemId> {
        let Some(callee) = self.callee(target) else {
            return vec![target];
        };
        let mut targets = if mention.setting == "depends_on" {
            Vec::from_iter(callee.end)
        } else {
            mentioned_outputs(callee, mention)
        };
        targets.push(target);
        targets
    }
}

/// The output that `module.NAME.OUTPUT` names, or else all outputs.
fn mentioned_outputs(callee: &ModuleUse, mention: &Mention) -> Vec<ItemId> {
    if let Some(step) = mention.steps.iter().skip(2).find(|step| step.is_name)
        && let Some(name) = &step.key
        && let Some(offset) = callee.module.find(Kind::Output, "", name)
    {
        return vec![callee.items.start + offset];
    }
    callee
        .module
        .declarations
        .iter()
        .zip(callee.items.clone())
        .filter(|(declaration, _)| declaration.kind == Kind::Output)
        .map(|(_, item)| item)
        .collect()
}
