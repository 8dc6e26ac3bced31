//! Keeps what a module requires of providers, and what its call passes, in step with what a state holds.

use wavegraph_hcl::{Declaration, Expr, ExprKind, Kind};
use wavegraph_source::Span;

use super::module::ModuleCopy;
use super::text::{cut, stands_alone};
use crate::edit::Splice;
use crate::engines::terraform::split::inventory::{ProviderKey, passed_providers, provider_key};
use crate::engines::terraform::split::layout::Role;

impl ModuleCopy<'_> {
    /// Stops passing the providers whose blocks this state lacks.
    pub(super) fn passed_provider_splices(&self, text: &str, call: &Declaration) -> Vec<Splice> {
        let Some(map) = call.body.expr("providers") else {
            return Vec::new();
        };
        let mut kept = Vec::new();
        let mut gone = Vec::new();
        for (inside, outside) in map.pairs() {
            let is_here = outside
                .dotted_name()
                .is_none_or(|it| self.has_provider(self.scope, &provider_key(&it)));
            if is_here { &mut kept } else { &mut gone }.push(Span {
                end: outside.span.end,
                ..inside.span
            });
        }
        if gone.iter().all(|pair| stands_alone(text, &pair.range())) {
            return gone.into_iter().map(|pair| cut(text, pair)).collect();
        }
        let kept: Vec<&str> = kept.iter().map(|pair| &text[pair.range()]).collect();
        let written = if kept.is_empty() {
            "{}".to_owned()
        } else {
            format!("{{ {} }}", kept.join(", "))
        };
        vec![Splice::replace(map.span.range(), written)]
    }

    /// Whether this state has the provider block that `key` means in `scope`, or no block is needed.
    fn has_provider(&self, scope: usize, key: &ProviderKey) -> bool {
        self.writer
            .layout()
            .provider(scope, key)
            .is_none_or(|block| self.holds(block))
    }

    /// Whether a call in this state passes the provider `name` out of this module or one inside it, or into one.
    fn passes_provider(&self, name: &str) -> bool {
        let layout = self.writer.layout();
        let own = &layout.scopes[self.scope];
        let is_concerned = |item: usize| {
            own.call == Some(item)
                || layout.scopes[layout.items[item].scope]
                    .prefix
                    .starts_with(&own.prefix)
        };
        let mut calls =
            (0..layout.items.len()).filter(|&item| self.holds(item) && is_concerned(item));
        calls.any(|call| {
            passed_providers(layout.declaration(call)).any(|(inner, outer)| {
                (inner.0 == name || outer.0 == name)
                    && self.has_provider(layout.items[call].scope, &outer)
            })
        })
    }

    fn uses_provider(&self, name: &str) -> bool {
        let layout = self.writer.layout();
        let prefix = &layout.scopes[self.scope].prefix;
        let is_inside = |item: &usize| {
            self.holds(*item)
                && layout.scopes[layout.items[*item].scope]
                    .prefix
                    .starts_with(prefix)
        };
        (0..layout.items.len()).filter(is_inside).any(|item| {
            let held = &layout.items[item];
            let declaration = layout.declaration(item);
            let takes = !held.inventory.remote_calls.is_empty()
                || held.inventory.providers.iter().any(|key| key.0 == name);
            let text = super::backend::text_at(self.writer.library.sources, declaration.span);
            (takes && !matches!(held.role, Role::Opened(_)))
                || (declaration.kind == Kind::Provider && declaration.type_name == name)
                || text.contains(&format!("provider::{name}::"))
                || (declaration.type_name == "check" && text.contains(&format!("data \"{name}")))
        })
    }

    /// Drops the `required_providers` that nothing here uses, and the aliases that are no longer passed.
    /// The old state keeps its own, for migrating.
    pub(super) fn requirement_splices(&self, text: &str, settings: &Declaration) -> Vec<Splice> {
        if self.scope == 0
            && (self.level == self.writer.arrangement.home || self.writer.subject.unit.is_some())
        {
            return Vec::new();
        }
        let mut splices = Vec::new();
        for entry in settings
            .body
            .blocks_named("required_providers")
            .flat_map(|list| &list.body.attributes)
        {
            if !self.uses_provider(&entry.name) && !self.passes_provider(&entry.name) {
                splices.push(cut(text, entry.span));
                continue;
            }
            let aliases = entry
                .value
                .pairs()
                .iter()
                .find(|(name, _)| name.as_str() == Some("configuration_aliases"));
            let Some((
                _,
                list @ Expr {
                    kind: ExprKind::Tuple(aliases),
                    ..
                },
            )) = aliases
            else {
                continue;
            };
            let is_passed = |alias: &&Expr| {
                alias
                    .dotted_name()
                    .is_none_or(|name| self.has_provider(self.scope, &provider_key(&name)))
            };
            let kept: Vec<&str> = aliases
                .iter()
                .filter(is_passed)
                .map(|it| &text[it.span.range()])
                .collect();
            if kept.len() < aliases.len() {
                splices.push(Splice::replace(
                    list.span.range(),
                    format!("[{}]", kept.join(", ")),
                ));
            }
        }
        splices
    }
}
