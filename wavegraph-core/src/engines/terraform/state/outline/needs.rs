//! What each item depends on. Follows `internal/tofu/transform_reference.go` in OpenTofu.

use wavegraph_hcl::{Kind, Mention};

use super::{Dependency, ItemId, ModuleUse, Outline};

/// The arguments of a module call that are not inputs.
const CALL_SETTINGS: [&str; 3] = ["count", "for_each", "depends_on"];

impl Outline {
    /// What `item` refers to, then its provider blocks, then the call of its module.
    pub(super) fn needs_of(&self, item: ItemId) -> Vec<Dependency> {
        let declaration = self.declaration(item);
        let call = self.module_of(item).call;
        let mut needs = match (declaration.kind, call) {
            // A variable needs what the call passes for it. Its own references are only in validations.
            (Kind::Variable, Some(call)) => {
                self.references(call, |setting| declaration.name == setting)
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
        let first = self.module_of(item).items.start;
        let mut needs = Vec::new();
        for (offset, mention) in &self.declaration(item).references {
            if is_wanted(&mention.setting) {
                for on in self.targets(first + offset, mention) {
                    needs.push(Dependency {
                        on,
                        span: mention.span,
                    });
                }
            }
        }
        needs
    }

    /// The items that a mention of `target` stands for. If `target` calls a module whose files are
    /// here, these include its outputs, or for `depends_on` its resources.
    pub(crate) fn targets(&self, target: ItemId, mention: &Mention) -> Vec<ItemId> {
        let Some(callee) = self.callee(target) else {
            return vec![target];
        };
        let mut targets = if mention.setting == "depends_on" {
            self.managed_in(target).collect()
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
