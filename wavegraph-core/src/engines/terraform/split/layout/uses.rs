//! The edges of a layout: what each item uses, and in which manner.

use std::collections::BTreeSet;

use wavegraph_hcl::{Declaration, Kind, Mention};

use super::{CALL_SETTINGS, Item, Layout, Manner, Role, Use};

impl Layout {
    /// Adds the uses that the references of `item` make.
    pub(super) fn link_mentions(&mut self, item: usize) {
        let scope = self.items[item].scope;
        let module = self.scopes[scope].module.clone();
        let declaration = &module.declarations[item - self.scopes[scope].first];
        let triggers = declaration
            .body
            .blocks_named("lifecycle")
            .find_map(|it| it.body.expr("replace_triggered_by"));
        for (index, mention) in &declaration.references {
            let target = self.scopes[scope].first + index;
            let span = mention.span;
            if declaration.kind == Kind::Other && matches!(mention.setting.as_str(), "from" | "to")
            {
                continue;
            }
            let user = self.user_of(item, mention);
            if mention.setting == "depends_on" {
                let awaited = Some(self.placed_in(target)).filter(|placed| !placed.is_empty());
                let awaited = awaited.unwrap_or_else(|| vec![target]).into_iter();
                self.uses[user].extend(awaited.map(|target| Use {
                    target,
                    manner: Manner::Order,
                    span,
                }));
                continue;
            }
            if triggers.is_some_and(|list| list.span.range().contains(&span.range().start)) {
                self.uses[target].push(Use {
                    target: user,
                    manner: Manner::Beside,
                    span,
                });
            }
            let sources = self
                .sources_of(target, self.attribute(scope, mention))
                .into_iter();
            self.uses[user].extend(sources.map(|target| Use {
                target,
                manner: Manner::Value(scope, mention.clone()),
                span,
            }));
        }
    }

    /// An opened call's argument belongs to the variable that it sets.
    fn user_of(&self, item: usize, mention: &Mention) -> usize {
        match self.items[item].role {
            Role::Opened(inner) if !CALL_SETTINGS.contains(&mention.setting.as_str()) => self
                .find(inner, Kind::Variable, &mention.setting)
                .unwrap_or(item),
            _ => item,
        }
    }

    /// An opened call's values come from its outputs.
    fn sources_of(&self, item: usize, attribute: Option<&str>) -> Vec<usize> {
        let Role::Opened(inner) = self.items[item].role else {
            return vec![item];
        };
        let is_read = |output: &Declaration| {
            output.kind == Kind::Output && attribute.is_none_or(|it| it == output.name)
        };
        let outputs: Vec<usize> = self
            .members(inner)
            .filter(|&member| is_read(self.declaration(member)))
            .collect();
        if outputs.is_empty() {
            vec![item]
        } else {
            outputs
        }
    }

    /// Adds the uses that `item` has without naming them: its module's call and its providers.
    pub(super) fn link_surroundings(&mut self, item: usize) {
        let Item {
            scope,
            role,
            ref inventory,
        } = self.items[item];
        let span = self.declaration(item).header;
        let mut uses: Vec<Use> = Vec::new();
        uses.extend(self.scopes[scope].call.map(|target| Use {
            target,
            manner: Manner::Beside,
            span,
        }));
        if !matches!(role, Role::Opened(_)) {
            let providers = inventory
                .providers
                .iter()
                .filter_map(|key| self.provider(scope, key));
            // An empty provider block declares an alias that the caller passes.
            let module = &self.scopes[scope].module;
            let declared = inventory
                .providers
                .iter()
                .filter_map(|(name, alias)| module.find(Kind::Provider, name, alias));
            let blocks: BTreeSet<usize> = providers
                .chain(declared.map(|it| self.scopes[scope].first + it))
                .collect();
            uses.extend(blocks.into_iter().map(|target| Use {
                target,
                manner: Manner::Beside,
                span,
            }));
        }
        if role == Role::Placed && !inventory.remote_calls.is_empty() {
            let blocks = self
                .scopes
                .iter()
                .flat_map(|any| any.module.of_kind(Kind::Provider));
            let names: BTreeSet<_> = blocks
                .map(|block| (block.type_name.clone(), Default::default()))
                .collect();
            let defaults = names.iter().filter_map(|key| self.provider(scope, key));
            uses.extend(defaults.map(|target| Use {
                target,
                manner: Manner::Perhaps,
                span,
            }));
        }
        self.uses[item].extend(uses);
    }
}
