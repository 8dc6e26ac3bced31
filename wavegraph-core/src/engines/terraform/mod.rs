//! Terraform and OpenTofu, run by people, Terragrunt, Terramate or tofu-controller.

mod addresses;
mod atmos;
mod cluster;
mod controller;
mod deletion;
mod disabled;
mod discover;
mod fix;
mod identity;
mod inputs;
pub(crate) mod knowledge;
mod libraries;
mod links;
mod model;
mod nearness;
mod phases;
mod pipelines;
mod program;
mod provisioners;
pub(super) mod rules;
mod runbook;
mod selection;
pub(crate) mod settings_files;
mod shared;
mod source;
pub(crate) mod split;
mod state;
mod terragrunt;
mod terramate;
mod units;
mod var_files;
mod wildcards;
mod workspaces;

use std::sync::OnceLock;

pub(crate) use identity::Identity;
pub(crate) use links::LinkKind;
pub(crate) use program::Program;
use rayon::prelude::*;
pub(crate) use runbook::{atlantis_config, contents, github_workflow};
use rustc_hash::FxHashMap;
use selection::named_directory;
pub(crate) use state::{Cause, Hazard, ItemId, Runner, State};
pub(crate) use terragrunt::{Exclusion, Unit};
use wavegraph_graph::events::{EventGraph, EventId, PhaseIndex};

use super::{About, Assembly, Context, Engine, Reader, Sourcing};
use crate::fix::Fixes;
use crate::runbook::Controller;

#[derive(Default)]
pub(crate) struct Terraform {
    /// By directory, then those that tofu-controller runs.
    pub(crate) states: Vec<State>,
    /// The number of each judged state, by its phase.
    by_phase: FxHashMap<PhaseIndex, usize>,
    command_words: OnceLock<runbook::Words>,
    /// The named roots that are Terraform's.
    named: Vec<String>,
    work: cluster::Work,
    optional: cluster::Optional,
    /// The block that each step and release is for, by the event with which that starts.
    items_started: FxHashMap<EventId, ItemId>,
    pipelines: pipelines::Pipelines,
}

impl Terraform {
    /// The states that are judged, each with its phase.
    pub(crate) fn judged(&self) -> impl Iterator<Item = (PhaseIndex, &State)> {
        self.states
            .iter()
            .filter_map(|state| Some((state.phase?, state)))
    }

    /// The judged states that load, and so would make a plan.
    pub(crate) fn loaded(&self) -> impl Iterator<Item = (PhaseIndex, &State)> {
        self.judged().filter(|(_, state)| !state.is_refused)
    }

    /// The state that a phase runs.
    pub(crate) fn state(&self, phase: PhaseIndex) -> Option<&State> {
        self.by_phase
            .get(&phase)
            .map(|&number| &self.states[number])
    }

    /// Adds the states that tofu-controller runs, which are known only once Flux has been read.
    fn add_controller_states(&mut self, context: &Context, assembly: &mut Assembly) {
        let library = context.library();
        let first = self.states.len();
        let runs = assembly.handovers.module_runs.clone();
        let states = runs
            .par_iter()
            .enumerate()
            .map(|(at, run)| controller::state(context, &library, first + at, run));
        self.states.par_extend(states);
        for (state, run) in self.states[first..].iter().zip(&runs) {
            controller::report(assembly, state, run);
        }
    }

    fn set_units(&self, graph: &mut EventGraph) {
        let judged: Vec<_> = self.judged().collect();
        let by_phase: Vec<_> = judged
            .into_par_iter()
            .map(|(phase, state)| (phase, units::of(state)))
            .collect();
        for (phase, units) in by_phase {
            graph.set_units(phase, units);
        }
    }
}

impl Engine for Terraform {
    fn about(&self) -> About {
        About {
            name: "terraform",
            entry_point: Some("Terraform state"),
            rules: rules::ALL,
            order_help: None,
            race_help: Some("refer to the block that provides it, or add that to `depends_on`"),
            config_keys: &[],
        }
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        Some(fix::FIXES)
    }

    fn controller(&self) -> Option<&dyn Controller> {
        None
    }
}

impl Reader for Terraform {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        let sources = context.sources();
        let library = context.library();
        let claimed = assembly.claim_roots(|root| named_directory(sources, &root.path).is_some());
        self.named = claimed
            .iter()
            .filter_map(|root| named_directory(sources, &root.path))
            .collect();
        let stacks = terramate::Stacks::read(&library);
        let mut skipped = Vec::new();
        self.states = discover::states(context, &library, &stacks, &self.named, &mut skipped);
        if context.config.roots.is_empty() {
            assembly.roots.skipped.extend(skipped);
        }
        links::link(context, &mut self.states, &stacks);
        self.pipelines = pipelines::Pipelines::read(context, &self.states);
        self.pipelines.overrule_guesses(&mut self.states);
        self.work = cluster::Work::of(context, &self.states);
        self.work.announce_paths(sources, assembly, &self.states);
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        let work = std::mem::take(&mut self.work);
        let matches = work.match_clusters(assembly);
        let selected = selection::select(context, &self.states, &self.named, |state| {
            work.reaches_gitops_cluster(state, &matches)
        });
        for number in selected.ones() {
            phases::add_phase(assembly, &mut self.states[number]);
        }
        inputs::record(context, assembly, &self.states);
        links::add_all(context.sources(), assembly, &self.states);
        (self.optional, self.items_started) =
            work.place(context, assembly, &mut self.states, matches);
    }

    fn advance(&mut self, _: &Context, _: &mut Assembly, _stalled: bool) -> bool {
        false
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        if assembly.objects().any(|(_, placed)| placed.object.is_crd()) {
            // The state that makes the cluster counts even where named roots leave it out.
            for state in &self.states {
                provisioners::grant_fetched_kinds(context, assembly, state);
            }
        }
        self.add_controller_states(context, assembly);
        self.by_phase = self
            .judged()
            .map(|(phase, state)| (phase, state.number))
            .collect();
        self.set_units(&mut assembly.graph);
        for (phase, state) in self.loaded() {
            state.record_unreported_races(assembly, phase);
        }
        disabled::record(assembly, &self.states, &self.named);
    }

    fn linked(&mut self, _: &Context, assembly: &mut Assembly) {
        if !self.states.is_empty() {
            phases::leave_order_to_people(&mut assembly.graph);
            self.optional.excuse(&mut assembly.graph);
            self.pipelines.add_gates(assembly, &self.states);
        }
    }
}
