//! What one state cannot do in one run: blocks that need others of the same state applied first.

mod first_apply;
mod knowledge;
mod lookups;
mod providers;
mod races;
mod servers;

use indexmap::IndexSet;
pub(super) use knowledge::HAZARDS;
pub(crate) use races::{Race, Races};
use smol_str::SmolStr;
use wavegraph_hcl::{KnownAt, Origin};
use wavegraph_source::Span;

use super::State;
use super::outline::ItemId;

/// `users` cannot be planned safely until `makers` are applied: a strict edge of a split.
#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub(crate) cause: Cause,
    /// Managed items, clusters and other servers first.
    pub(crate) makers: Vec<ItemId>,
    /// Resources, data sources or module calls, those that fail the first plan first.
    pub(crate) users: Vec<ItemId>,
    /// Where the unknown value is used.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// A provider's setting is unknown. The first `blocked` users fail the first plan; the rest are fragile.
    Provider {
        block: ItemId,
        setting: SmolStr,
        blocked: usize,
        is_tested: bool,
    },
    /// `kubernetes_manifest` needs this API kind while planning.
    Kind(SmolStr),
    /// `count`, `for_each` or `enabled` is unknown.
    Repetition(&'static str),
    /// A data source looks up, while planning, what the state has yet to make.
    Lookup,
    /// The same, of an object in a cluster. The data source comes back empty, and a use of it fails.
    EmptyLookup,
}

impl Hazard {
    /// The users that fail the first plan.
    pub(crate) fn blocked_users(&self) -> &[ItemId] {
        if let Cause::Provider { blocked, .. } = self.cause {
            &self.users[..blocked]
        } else {
            &self.users
        }
    }
}

impl State {
    /// Every hazard but `Cause::Kind` and `Cause::EmptyLookup`, which take rendering.
    pub(super) fn find_hazards(&self) -> Vec<Hazard> {
        let mut hazards = self.provider_hazards();
        hazards.extend(self.repetition_hazards());
        hazards.extend(self.lookup_hazards());
        hazards.retain(|hazard| !hazard.makers.is_empty());
        hazards
    }

    /// Whether what a lookup needs is in turn made from that lookup, so that no order or split helps.
    pub(crate) fn is_circular(&self, hazard: &Hazard) -> bool {
        matches!(hazard.cause, Cause::Lookup | Cause::EmptyLookup)
            && self.outline.waits_for(hazard.makers[0], hazard.users[0])
    }

    /// One for each block whose number of instances is known only after apply.
    fn repetition_hazards(&self) -> Vec<Hazard> {
        let mut repetitions: Vec<_> = self.values.late_repetitions.iter().collect();
        repetitions.sort_by_key(|late| late.item);
        repetitions.dedup_by_key(|late| late.item);
        let mut hazards = Vec::new();
        for late in repetitions {
            let origins = late
                .origins
                .iter()
                .filter(|origin| origin.known_at == KnownAt::Apply);
            hazards.push(Hazard {
                cause: Cause::Repetition(late.setting),
                makers: self.makers(origins),
                users: vec![late.item],
                span: late.span,
            });
        }
        hazards
    }

    /// The managed items behind `origins`, clusters first.
    fn makers<'a>(&self, origins: impl Iterator<Item = &'a Origin>) -> Vec<ItemId> {
        let makers: IndexSet<ItemId> = origins
            .filter(|origin| origin.state == self.number && origin.known_at > KnownAt::Plan)
            .flat_map(|origin| self.outline.managed_in(origin.item))
            .filter(|&item| !self.values.instances[item].is_empty())
            .collect();
        let mut makers = Vec::from_iter(makers);
        makers.sort_by_key(|&item| !self.makes_cluster(item));
        makers
    }
}
