//! Whether a first apply is known to get past a provider's unknown settings.

use wavegraph_hcl::{Kind, KnownAt};

use super::{Cause, Hazard};
use crate::engines::terraform::model::{KubernetesManifest, KubernetesProvider};
use crate::engines::terraform::state::{ItemId, State};

/// The one tested provider that can fail a first plan.
const KUBERNETES: &str = "kubernetes";

impl State {
    /// A block that may fail the first plan, although none of `hazards` surely does: a user that would
    /// ask the API server while planning, or a module that is not at hand and may hold one.
    pub(crate) fn doubtful_user(&self, hazards: &[&Hazard]) -> Option<ItemId> {
        for hazard in hazards {
            if let Cause::Provider { block, .. } = hazard.cause
                && self.provider_type(block) == KUBERNETES
                && let Some(&user) = hazard
                    .users
                    .iter()
                    .find(|&&it| self.may_need_host(it, block))
            {
                return Some(user);
            }
        }
        let makers: Vec<ItemId> = hazards.iter().flat_map(|it| it.makers.clone()).collect();
        self.managed()
            .find(|&call| self.may_inherit_provider_from(call, &makers))
    }

    fn may_need_host(&self, user: ItemId, block: ItemId) -> bool {
        let declaration = self.outline.declaration(user);
        let mut providers = self.values.instances[block].iter();
        match declaration.kind {
            Kind::Resource => {
                declaration.type_name == KubernetesManifest::TYPE
                    || providers.any(|it| KubernetesProvider(&it.settings).has_tls())
            }
            Kind::Module => true,
            _ => self.values.instances[user]
                .iter()
                .any(|it| it.deferral < KnownAt::Apply),
        }
    }

    /// Whether `call` is of a module that the catalog lacks, and could use a Kubernetes provider that
    /// `makers` configure without being handed it.
    fn may_inherit_provider_from(&self, call: ItemId, makers: &[ItemId]) -> bool {
        let outline = &self.outline;
        outline.absent(call).is_some_and(|it| it.known.is_none())
            && outline
                .inherited_block(call, KUBERNETES)
                .is_some_and(|block| {
                    let feeders: Vec<ItemId> = outline.upstream(block, |_| true).collect();
                    // What the provider is made from cannot use it.
                    !feeders.contains(&call) && makers.iter().any(|it| feeders.contains(it))
                })
    }
}
