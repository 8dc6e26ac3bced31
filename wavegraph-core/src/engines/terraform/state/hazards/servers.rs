//! The server behind a provider whose unknown settings come only from helpers, such as its password.
//!
//! A password alone is nothing to connect to. It is the server that must come before the provider's users.

use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Kind, Unknown, Value};

use super::HAZARDS;
use crate::engines::terraform::knowledge::{PROVIDERS, RESOURCES};
use crate::engines::terraform::state::{ItemId, State};

/// The settings whose change makes Terraform replace or update a pause.
const TRIGGERS: [&str; 3] = ["input", "triggers", "triggers_replace"];

impl State {
    /// Whether `item` makes something that providers connect to.
    pub(super) fn is_server(&self, item: ItemId) -> bool {
        let name = match self.outline.absent(item) {
            Some(absent) => absent.source.as_str(),
            None => self.outline.declaration(item).type_name.as_str(),
        };
        let is_listed = HAZARDS.servers.iter().any(|it| matches_pattern(it, name));
        self.outline.is_managed(item) && is_listed || self.makes_cluster(item)
    }

    /// Whether `item` is a resource of a provider that talks to no service.
    fn is_helper(&self, item: ItemId) -> bool {
        let provider = self.outline.items[item].providers.first();
        self.outline.declaration(item).kind == Kind::Resource
            && provider.is_some_and(|it| PROVIDERS.family(&it.type_name).is_none())
    }

    pub(crate) fn is_pause(&self, item: ItemId) -> bool {
        let declaration = self.outline.declaration(item);
        declaration.kind == Kind::Resource
            && RESOURCES
                .pauses
                .iter()
                .any(|it| *it == declaration.type_name)
    }

    /// Whether `item` is there only to be waited for: it does nothing, follows nothing and never changes.
    pub(super) fn is_idle(&self, item: ItemId) -> bool {
        let is_empty =
            |value: &Value| value.is_null() || value.is_object() && value.entries().is_empty();
        let has_trigger = |settings: &Value| TRIGGERS.iter().any(|it| !is_empty(settings.at(it)));
        let body = &self.outline.declaration(item).body;
        self.is_pause(item)
            && body.blocks_named("provisioner").next().is_none()
            && !self.values.instances[item]
                .iter()
                .any(|it| has_trigger(&it.settings))
            && self.outline.nearest_managed(item, |_| false).is_empty()
    }

    /// The `makers` of the settings of the provider `block`, with its servers first and its helpers last.
    pub(super) fn with_servers(&self, block: ItemId, mut makers: Vec<ItemId>) -> Vec<ItemId> {
        if !makers.iter().any(|&maker| self.is_server(maker)) {
            let mut helpers = makers.clone();
            helpers.retain(|&maker| self.is_helper(maker));
            for server in self.servers_of(block, &helpers) {
                if !makers.contains(&server) {
                    makers.push(server);
                }
            }
        }
        makers.sort_by_key(|&it| {
            (
                !self.makes_cluster(it),
                !self.is_server(it),
                self.is_helper(it),
            )
        });
        makers
    }

    fn servers_of(&self, block: ItemId, helpers: &[ItemId]) -> Vec<ItemId> {
        if helpers.is_empty() {
            return Vec::new();
        }
        let outline = &self.outline;
        // What the provider reads, and what its helpers are made from, such as a kubeconfig's cluster.
        let mut read = outline.nearest_managed(block, |item| self.is_helper(item));
        read.retain(|&item| !self.values.instances[item].is_empty());
        let is_given_helper = |item: &ItemId| self.takes_value_of(*item, helpers);
        let mut servers = read.clone();
        servers.retain(|&item| self.is_server(item));
        if servers.iter().any(is_given_helper) {
            servers.retain(is_given_helper);
        }
        if servers.is_empty() {
            let with_same_login = self
                .managed()
                .filter(|&it| self.is_server(it))
                .filter(is_given_helper);
            servers.extend(with_same_login.filter(|&it| !outline.waits_for(it, block)));
        }
        if servers.is_empty() {
            servers.extend(read.into_iter().filter(is_given_helper));
        }
        servers
    }

    fn takes_value_of(&self, item: ItemId, makers: &[ItemId]) -> bool {
        let settings = self.values.instances[item].iter().map(|it| &it.settings);
        let origins = Unknown::holding(settings).origins;
        origins
            .iter()
            .any(|it| it.state == self.number && makers.contains(&it.item))
    }
}
