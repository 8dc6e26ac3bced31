//! The strict edges of a problem: those of the state's faults, and those that a provider at fault implies.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::UnitOrder;
use wavegraph_hcl::Kind;
use wavegraph_source::Span;

use super::SplitOptions;
use super::layout::{Manner, Role};
use super::problem::Problem;
use super::subject::Subject;
use crate::engines::terraform::knowledge::PROVIDERS;

impl Problem {
    pub(super) fn add_constraints(&mut self, subject: &Subject, options: &SplitOptions) {
        let mut feeders = BTreeMap::new();
        let mut late_providers = BTreeMap::new();
        let mut served = FxHashSet::default();
        for constraint in subject
            .constraints
            .iter()
            .filter(|it| it.order != UnitOrder::Weak)
        {
            let ends =
                [&constraint.from, &constraint.to].map(|address| self.layout.holder_of(address));
            let [Some(from), Some(to)] = ends else {
                continue;
            };
            self.add_edge(
                from,
                to,
                constraint.order == UnitOrder::Strict || !options.blocked_only,
                &constraint.reason,
                constraint.span,
            );
            if options.blocked_only {
                continue;
            }
            // A provider that is at fault for one user cannot serve any other in that state either.
            for used in &self.layout.uses[to] {
                let provider = used.target;
                if self.layout.declaration(provider).kind != Kind::Provider {
                    continue;
                }
                let feeders = feeders
                    .entry(provider)
                    .or_insert_with(|| self.feeders_of(provider));
                if feeders.contains(&from) {
                    served.insert((to, provider));
                    late_providers
                        .entry((from, provider))
                        .or_insert(constraint.span);
                }
            }
        }
        // A setting that is known early still names a server or a login that has to exist.
        let providers: BTreeSet<usize> = late_providers.keys().map(|&(_, it)| it).collect();
        self.withhold(&providers, &served);
        self.join_late_families(&providers);
        for provider in providers {
            for (server, span) in self.servers_of(provider) {
                late_providers.entry((server, provider)).or_insert(span);
            }
        }
        for ((from, provider), span) in late_providers {
            self.add_edge(from, provider, true, "its settings come from it", span);
        }
    }

    /// Keeps the `late` providers, and so their logins, from remote modules that are known to do without
    /// them. `served` has each user with such a provider of its own.
    fn withhold(&mut self, late: &BTreeSet<usize>, served: &FxHashSet<(usize, usize)>) {
        let layout = &mut self.layout;
        for item in Vec::from_iter(layout.placed()) {
            let is_known = layout.declaration(item).body.expr("providers").is_some()
                || !layout.items[item].inventory.families.is_empty();
            layout.uses[item].retain(|used| {
                let is_idle = late.contains(&used.target) && !served.contains(&(item, used.target));
                !(is_known && is_idle && matches!(used.manner, Manner::Perhaps))
            });
        }
    }

    /// A whole module that also uses one of these `late` providers belongs with that provider's resources,
    /// since it cannot come earlier than they do.
    fn join_late_families(&mut self, late: &BTreeSet<usize>) {
        let layout = &mut self.layout;
        for item in Vec::from_iter(layout.placed()) {
            let used = layout.uses[item].iter().map(|it| it.target);
            let names = used.filter(|it| late.contains(it));
            let mut families =
                names.filter_map(|it| PROVIDERS.family(&layout.declaration(it).type_name));
            let own = &layout.items[item].inventory.families;
            if let Some(family) = families.find(|family| own.iter().any(|it| it == family)) {
                let family = SmolStr::from(family);
                layout.items[item].inventory.families.fill(family);
            }
        }
    }

    /// The placed items that the settings of `provider` are made from, each with the mention of it.
    fn servers_of(&self, provider: usize) -> Vec<(usize, Span)> {
        let mut servers = Vec::new();
        let mut pending = vec![provider];
        let mut seen = FxHashSet::default();
        while let Some(user) = pending.pop() {
            for used in &self.layout.uses[user] {
                let Manner::Value(_, mention) = &used.manner else {
                    continue;
                };
                let is_inert = PROVIDERS.inert.iter().any(|it| *it == mention.setting);
                // Of a table of values, most have nothing to do with the one that is taken.
                let is_table = matches!(mention.key(0), "local" | "var") && mention.steps.len() > 2;
                if is_table || (user == provider && is_inert) || !seen.insert(used.target) {
                    continue;
                }
                match self.layout.items[used.target].role {
                    Role::Placed => servers.push((used.target, used.span)),
                    _ => pending.push(used.target),
                }
            }
        }
        servers
    }
}
