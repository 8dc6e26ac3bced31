//! The list of engines. No other shared module names one.

use std::any::Any;
use std::ops::Index;

use wavegraph_graph::events::PhaseIndex;

use super::{Assembly, Engine, argocd, bootstrap, flux, helmfile, terraform, tofu_controller};
use crate::check::{Rule, rules};
use crate::fix::Fixes;

/// Engines take each turn in this order, so that what runs first in life is placed first here.
/// Argo CD stays last, since it claims every named root that is left.
const ENGINES: &[fn() -> Box<dyn Engine>] = &[
    new::<bootstrap::Bootstrap>,
    new::<terraform::Terraform>,
    new::<helmfile::Helmfile>,
    new::<flux::Flux>,
    new::<tofu_controller::TofuController>,
    #[cfg(test)]
    new::<super::toy::Toy>,
    new::<argocd::ArgoCd>,
];

fn new<E: Engine + Default>() -> Box<dyn Engine> {
    Box::new(E::default())
}

// The order is released, and mixes the rules of several engines, so it is spelt out.
impl Rule {
    /// Every rule.
    pub const ALL: &'static [Rule] = &[
        rules::crd_order::RULE,
        rules::namespace_order::RULE,
        rules::webhook_order::RULE,
        rules::object_order::RULE,
        rules::state_order::RULE,
        rules::dependency_cycle::RULE,
        rules::missing_provider::RULE,
        rules::render_failure::RULE,
        argocd::rules::project_denied::RULE,
        rules::inert_order::RULE,
        rules::dropped_resource::RULE,
        argocd::rules::shared_object::RULE,
        rules::self_managed::RULE,
        argocd::rules::default_project::RULE,
        rules::manual_step::RULE,
        terraform::rules::provider_from_own_state::RULE,
        terraform::rules::own_backend::RULE,
        terraform::rules::shared_state::RULE,
        terraform::rules::plan_time_need::RULE,
        rules::self_hosted_source::RULE,
        tofu_controller::rules::state_in_cluster::RULE,
        rules::teardown_order::RULE,
        terraform::rules::blast_radius::RULE,
        rules::unused_suppression::RULE,
        flux::rules::worker_starvation::RULE,
        rules::capability_order::RULE,
        terraform::rules::run_order::RULE,
        rules::removed_provider::RULE,
    ];
}

/// An engine's place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EngineId(usize);

/// Every engine with its records of one analysis, and which of them made each phase.
pub(crate) struct Engines {
    all: Vec<Box<dyn Engine>>,
    makers: Vec<Option<EngineId>>,
}

impl Engines {
    pub(crate) fn new() -> Engines {
        Engines {
            all: ENGINES.iter().map(|new| new()).collect(),
            makers: Vec::new(),
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = EngineId> + use<> {
        (0..self.all.len()).map(EngineId)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &dyn Engine> {
        self.all.iter().map(|engine| &**engine)
    }

    /// The fixes of the engines that have any, in the order in which they propose: the last engine first.
    pub(crate) fn fixes(&self) -> impl Iterator<Item = Fixes> {
        self.iter().rev().filter_map(|engine| engine.fixes())
    }

    /// The records of the engine of this type.
    pub(crate) fn get<E: Engine>(&self) -> &E {
        self.iter()
            .find_map(|engine| (engine as &dyn Any).downcast_ref())
            .expect("every engine is in the registry")
    }

    /// `None` for a phase that the config declares.
    pub(crate) fn maker_id(&self, phase: PhaseIndex) -> Option<EngineId> {
        self.makers.get(phase.index()).copied().flatten()
    }

    pub(crate) fn maker(&self, phase: PhaseIndex) -> Option<&dyn Engine> {
        self.maker_id(phase).map(|id| &self[id])
    }

    /// Lets one engine work on the assembly, and records it as the maker of the phases that appear.
    pub(crate) fn take_turn<T>(
        &mut self,
        id: EngineId,
        assembly: &mut Assembly,
        turn: impl FnOnce(&mut dyn Engine, &mut Assembly) -> T,
    ) -> T {
        let _span = tracing::debug_span!("engine", name = self[id].about().name).entered();
        self.makers.resize(assembly.graph.phases().len(), None);
        let result = turn(&mut *self.all[id.0], assembly);
        self.makers.resize(assembly.graph.phases().len(), Some(id));
        result
    }
}

impl Index<EngineId> for Engines {
    type Output = dyn Engine;

    fn index(&self, id: EngineId) -> &Self::Output {
        &*self.all[id.0]
    }
}
