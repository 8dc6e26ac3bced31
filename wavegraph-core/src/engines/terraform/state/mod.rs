//! One Terraform state: its blocks, their values, and what it cannot do in one run.

mod backend;
mod documents;
mod evaluate;
mod frames;
mod hazards;
mod names;
mod outline;
mod refusal;
mod repetition;
mod settings;
mod trial;
mod variables;

use std::sync::{Arc, OnceLock};

pub(crate) use backend::Backend;
pub(super) use backend::{SETTINGS_DIRECTORIES, files_near, is_backend_file};
pub(crate) use evaluate::{Evaluated, Instance};
pub(crate) use hazards::{Cause, Hazard, Race};
use indexmap::IndexMap;
pub(crate) use names::Named;
pub(crate) use outline::{ItemId, Outline};
pub(super) use settings::{body_value, name_in_absent};
pub(crate) use variables::{Variables, is_automatic};
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::{Declaration, Kind, KnownAt, Library, Module, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span, path};

use super::atmos::Component;
use super::knowledge::{PROVIDERS, RESOURCES};
use super::links::Link;
use super::terragrunt::{Unit, UnitDependency};
use crate::engines::Context;

/// The name of the call that stands for a Terragrunt unit's source when that is absent.
pub(super) const ABSENT_SOURCE: &str = "source";

/// What runs Terraform for a state.
#[derive(Clone, Debug)]
pub(crate) enum Runner {
    /// A person, in its directory.
    Plain,
    Terragrunt(Arc<Unit>),
    Terramate,
    Atmos(Arc<Component>),
    /// tofu-controller.
    Controller,
}

impl Runner {
    /// The states that its own files put first.
    pub(super) fn dependencies(&self) -> &[UnitDependency] {
        match self {
            Runner::Terragrunt(unit) => &unit.dependencies,
            Runner::Atmos(component) => &component.dependencies,
            Runner::Plain | Runner::Terramate | Runner::Controller => &[],
        }
    }
}

#[derive(Debug)]
pub(crate) struct State {
    /// Its index in `Terraform::states`, and its number in origins.
    pub(crate) number: usize,
    /// Where it is applied. For a Terragrunt unit or an Atmos component, `outline.root()` may lie elsewhere.
    pub(crate) directory: String,
    pub(crate) runner: Runner,
    /// None if named roots leave it out.
    pub(crate) phase: Option<PhaseIndex>,
    pub(crate) outline: Outline,
    pub(crate) variables: Variables,
    pub(crate) backend: Backend,
    pub(crate) values: Evaluated,
    pub(crate) hazards: Vec<Hazard>,
    /// What it needs of other states, or of the world.
    pub(crate) links: Vec<Link>,
    /// Set if it must first be applied with local state: the resources that make its backend.
    pub(crate) bootstrap: Vec<Store>,
    /// What its runner's own files lack.
    pub(super) problems: Vec<Problem>,
    /// Why Terraform may be given other files than its root module has, so that their faults are not sure.
    pub(super) doubt: Option<&'static str>,
    /// Terraform or its runner would not load it.
    pub(super) is_refused: bool,
    /// Every block that may exist is taken to.
    is_trial: bool,
    applied_outputs: OnceLock<AppliedOutputs>,
    name: OnceLock<String>,
}

/// A state's outputs as later states see them: all known to Terraform by then.
#[derive(Clone, Debug)]
pub(super) struct AppliedOutputs {
    pub(super) exact: Value,
    /// With every other output unknown instead of absent.
    pub(super) opened: Value,
}

/// A resource that makes part of a backend.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub(crate) state: usize,
    pub(crate) item: ItemId,
    /// The backend's setting, such as `bucket`.
    pub(crate) setting: &'static str,
}

impl State {
    /// A state that has yet to be evaluated.
    pub(super) fn new(
        context: &Context,
        library: &Library,
        number: usize,
        root: Arc<Module>,
        mut variables: Variables,
    ) -> State {
        State {
            is_trial: variables.set_for_trial(context, &root.directory),
            number,
            directory: root.directory.clone(),
            runner: Runner::Plain,
            phase: None,
            backend: Backend::of(library, &root, &variables),
            outline: Outline::expand(context, library, root),
            variables,
            values: Evaluated::default(),
            hazards: Vec::new(),
            links: Vec::new(),
            bootstrap: Vec::new(),
            problems: Vec::new(),
            doubt: None,
            is_refused: false,
            applied_outputs: OnceLock::new(),
            name: OnceLock::new(),
        }
    }

    /// Evaluates it, given the outputs of the state that a data source of some type and settings reads.
    pub(super) fn evaluate(
        &self,
        sources: &Sources,
        outputs_for: &dyn Fn(&str, &Value) -> Option<Value>,
    ) -> Evaluated {
        evaluate::evaluate(sources, &self.outline, &self.given(outputs_for))
    }

    pub(super) fn set_values(&mut self, values: Evaluated) {
        self.values = values;
        if self.is_trial {
            self.values.take_all_to_exist();
        }
        self.hazards = self.find_hazards();
        self.applied_outputs.take();
    }

    pub(super) fn applied_outputs(&self) -> &AppliedOutputs {
        self.applied_outputs.get_or_init(|| {
            let mut outputs = self.values.outputs.clone();
            if let Runner::Terragrunt(unit) = &self.runner
                && !self.is_read_in_full()
            {
                let source = unit.source.as_ref().and(self.values.absent_source.as_ref());
                outputs = source.unwrap_or(&outputs).opened();
            }
            let exact = outputs.capped(KnownAt::Plan);
            AppliedOutputs {
                opened: exact.opened(),
                exact,
            }
        })
    }

    pub(crate) fn name(&self) -> &str {
        self.name.get_or_init(|| path::labelled(&self.directory))
    }

    /// Whether every block of its root module was read.
    pub(crate) fn is_read_in_full(&self) -> bool {
        let is_absent =
            matches!(&self.runner, Runner::Terragrunt(unit) if unit.absent_source().is_some());
        !is_absent && self.problems.is_empty() && self.outline.root().problems.is_empty()
    }

    /// The line that stands for the state.
    pub(crate) fn span(&self) -> Span {
        match &self.runner {
            Runner::Terragrunt(unit) => return unit.span,
            Runner::Atmos(component) => return component.span,
            _ => {}
        }
        let root = self.outline.root();
        let main = root
            .files
            .iter()
            .find(|file| path::file_name(&file.path).starts_with("main."));
        self.backend.span.or(main
            .or(root.files.first())
            .map_or(Span::NONE, |file| file.head()))
    }

    /// The managed items that have an instance, or may have.
    pub(crate) fn managed(&self) -> impl Iterator<Item = ItemId> {
        (0..self.outline.items.len())
            .filter(|&it| self.outline.is_managed(it) && !self.values.instances[it].is_empty())
    }

    pub(crate) fn makes_cluster(&self, item: ItemId) -> bool {
        let declaration = self.outline.declaration(item);
        let known = self.outline.absent(item).and_then(|absent| absent.known);
        known.is_some_and(|known| known.makes.keys().any(|made| RESOURCES.is_cluster(made)))
            || declaration.kind == Kind::Resource && RESOURCES.is_cluster(&declaration.type_name)
    }

    /// The provider families that manage something here, each with its items. Helpers are left out.
    pub(crate) fn families(&self) -> IndexMap<&str, Vec<ItemId>> {
        let mut families = IndexMap::<&str, Vec<ItemId>>::new();
        for item in self.managed() {
            let is_guess = self.outline.absent(item).is_some();
            let providers = self.outline.items[item]
                .providers
                .iter()
                .filter(|it| !is_guess || it.block.is_some());
            for family in providers.filter_map(|provider| PROVIDERS.family(&provider.type_name)) {
                families.entry(family).or_default().push(item);
            }
        }
        families
    }

    /// The root module's variables that nothing gives a value.
    pub(crate) fn unset_variables(&self) -> impl Iterator<Item = &Declaration> {
        let variables = self.outline.root().of_kind(Kind::Variable);
        variables.filter(|it| {
            it.body.attribute("default").is_none() && !self.variables.values.contains_key(&it.name)
        })
    }
}
