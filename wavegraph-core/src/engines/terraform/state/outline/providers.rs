//! Which `provider` block each item uses. Follows `internal/tofu/transform_provider.go` in OpenTofu.

use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Body, Expr, ExprKind, Kind, Value};

use super::{ItemId, Outline, ProviderUse};
use crate::engines::terraform::source::Absent;

impl Outline {
    pub(super) fn providers_of(&self, item: ItemId) -> Vec<ProviderUse> {
        if let Some(absent) = self.absent(item) {
            return self.providers_of_absent(item, absent);
        }
        let declaration = self.declaration(item);
        if !matches!(
            declaration.kind,
            Kind::Resource | Kind::Data | Kind::Ephemeral
        ) {
            return Vec::new();
        }
        let written = declaration
            .body
            .expr("provider")
            .and_then(Expr::dotted_name);
        let implied = declaration.type_name.split('_').next().unwrap_or_default();
        vec![self.provider(
            self.items[item].module,
            written.as_deref().unwrap_or(implied),
        )]
    }

    /// Those that the call passes, and the default one of each other provider that the module is known to use.
    fn providers_of_absent(&self, call: ItemId, absent: &Absent) -> Vec<ProviderUse> {
        let body = &self.declaration(call).body;
        let mut names: Vec<String> = passed_providers(body)
            .iter()
            .filter_map(|(_, in_caller)| in_caller.dotted_name())
            .collect();
        let known_uses = absent
            .known
            .iter()
            .flat_map(|known| &known.uses)
            .filter(|(_, inputs)| {
                inputs.is_empty() || inputs.iter().any(|input| turns_on(body, input))
            })
            .map(|(name, _)| name);
        for name in absent.provider.iter().chain(known_uses) {
            let is_listed = names
                .iter()
                .any(|listed| listed.split('.').next() == Some(name));
            if !is_listed {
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
        let own = holder
            .module
            .find(Kind::Provider, local, alias)
            .map(|offset| holder.items.start + offset);
        let block = match holder.call {
            // In a called module, a block without settings only stands in for the caller's.
            Some(call) if !own.is_some_and(|own| has_settings(&self.declaration(own).body)) => {
                self.inherited_block(call, name)
            }
            _ => own,
        };
        ProviderUse { type_name, block }
    }

    /// The block that `call` passes as `name`, or else the caller's own of that name.
    pub(crate) fn inherited_block(&self, call: ItemId, name: &str) -> Option<ItemId> {
        let passed = passed_providers(&self.declaration(call).body)
            .iter()
            .find(|(in_callee, _)| in_callee.dotted_name().as_deref() == Some(name))
            .and_then(|(_, in_caller)| in_caller.dotted_name());
        self.provider(self.items[call].module, passed.as_deref().unwrap_or(name))
            .block
    }
}

/// The entries of a call's `providers`: the name in the called module, and the name in the caller.
fn passed_providers(call: &Body) -> &[(Expr, Expr)] {
    call.expr("providers").map_or(&[], Expr::pairs)
}

/// Whether `call` gives an input that matches `pattern` anything but a plain `false`.
fn turns_on(call: &Body, pattern: &str) -> bool {
    call.attributes.iter().any(|input| {
        matches_pattern(pattern, &input.name)
            && !matches!(input.value.kind, ExprKind::Literal(Value::Bool(false)))
    })
}

fn has_settings(provider: &Body) -> bool {
    !provider.blocks.is_empty()
        || provider
            .attributes
            .iter()
            .any(|it| it.name != "alias" && it.name != "version")
}
