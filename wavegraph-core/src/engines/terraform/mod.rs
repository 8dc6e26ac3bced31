//! Terraform and OpenTofu, run by people, Terragrunt, Terramate or tofu-controller.

mod addresses;
mod cluster;
mod controller;
mod discover;
mod identity;
pub(crate) mod knowledge;
mod links;
mod phases;
mod program;
mod provisioners;
pub(super) mod rules;
mod runbook;
pub(crate) mod settings_files;
mod shared;
mod source;
pub(crate) mod split;
mod state;
mod terragrunt;
mod terramate;
mod units;

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
pub(crate) use identity::Identity;
pub(crate) use links::LinkKind;
pub(crate) use program::Program;
use rayon::prelude::*;
pub(crate) use runbook::contents;
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use state::{Cause, Hazard, ItemId, Runner, State};
pub(crate) use terragrunt::{Exclusion, Unit};
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{EventGraph, PhaseIndex};
use wavegraph_hcl::{Library, is_module_file};
use wavegraph_source::{Sources, path};

use super::handover::Pointer;
use super::{About, Assembly, Context, Engine, FoundRoot, Reader, Sourcing};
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
}

impl Terraform {
    /// The states that are judged, each with its phase.
    pub(crate) fn judged(&self) -> impl Iterator<Item = (PhaseIndex, &State)> {
        self.states
            .iter()
            .filter_map(|state| Some((state.phase?, state)))
    }

    /// The state that a phase runs.
    pub(crate) fn state(&self, phase: PhaseIndex) -> Option<&State> {
        self.by_phase
            .get(&phase)
            .map(|&number| &self.states[number])
    }

    /// With named roots: those named, those that work in a named engine's cluster, and all that they need.
    /// Files that Terragrunt copies into units are no state of their own.
    fn select(&self, context: &Context, in_gitops_cluster: impl Fn(usize) -> bool) -> FixedBitSet {
        let is_named = |state: &State| {
            let is_state = |root: &String| self.states.iter().any(|it| it.directory == *root);
            let covers = |root: &String| {
                *root == state.directory
                    || !is_state(root) && path::within(root, &state.directory).is_some()
            };
            self.named.iter().any(covers)
        };
        let units = self
            .states
            .iter()
            .filter(|state| matches!(state.runner, Runner::Terragrunt(_)));
        let copied: FxHashSet<_> = units
            .flat_map(|unit| &unit.outline.root().declarations)
            .map(|it| it.span.file)
            .collect();
        let is_fragment = |state: &State| {
            matches!(state.runner, Runner::Plain)
                && state
                    .outline
                    .root()
                    .files
                    .iter()
                    .all(|file| copied.contains(&file.id))
        };
        let is_wanted = |state: &&State| {
            let is_excluded =
                matches!(&state.runner, Runner::Terragrunt(unit) if unit.exclusion.from_apply);
            let is_found = context.config.roots.is_empty() && !is_fragment(state);
            if is_excluded {
                return self.named.contains(&state.directory);
            }
            is_found || is_named(state) || in_gitops_cluster(state.number)
        };
        let wanted = self
            .states
            .iter()
            .filter(is_wanted)
            .map(|state| state.number);
        Digraph::new(self.states.len(), links::edges(&self.states, |_| true)).reached_from(wanted)
    }
}

fn is_terraform_file(name: &str) -> bool {
    is_module_file(name) || name == terragrunt::FILE_NAME || name == terragrunt::STACK_FILE_NAME
}

/// The directory that a named root stands for, if it holds Terraform and no manifests of its own.
fn named_directory(sources: &Sources, root: &str) -> Option<String> {
    let root = path::join("", root)?;
    if sources.is_file(&root) {
        return is_terraform_file(path::file_name(&root)).then(|| path::parent(&root).to_owned());
    }
    let entries = sources.list(&root);
    let is_own = entries.iter().any(|entry| is_terraform_file(&entry.name));
    let has_manifests = entries
        .iter()
        .any(|entry| matches!(path::extension(&entry.name), "yaml" | "yml"));
    let holds_states = || {
        sources
            .walk(&root)
            .iter()
            .any(|file| is_terraform_file(path::file_name(file)))
    };
    (is_own || !has_manifests && holds_states()).then_some(root)
}

impl Engine for Terraform {
    fn about(&self) -> About {
        About {
            name: "terraform",
            entry_point: Some("Terraform state"),
            rules: rules::ALL,
        }
    }

    fn found_roots(&self, graph: &EventGraph) -> Vec<FoundRoot<'_>> {
        self.judged()
            .filter(|&(phase, _)| graph.phase(phase).parent.is_none())
            .map(|(_, state)| FoundRoot::at(&state.directory))
            .collect()
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        None
    }

    fn controller(&self) -> Option<&dyn Controller> {
        None
    }
}

impl Reader for Terraform {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        let (sources, library) = (context.sources(), Library::new(context.sources()));
        let claimed = assembly.claim_roots(|root| named_directory(sources, &root.path).is_some());
        self.named = claimed
            .iter()
            .filter_map(|root| named_directory(sources, &root.path))
            .collect();
        let stacks = terramate::Stacks::read(&library);
        self.states = discover::states(
            context,
            &library,
            &stacks,
            &self.named.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        links::link(&mut self.states, &stacks);
        self.work = self
            .states
            .par_iter()
            .map(|state| cluster::work(context, &self.states, state))
            .collect();
        for (state, actions) in self.states.iter().zip(&self.work) {
            for (action, _) in actions {
                let Some((engine, path)) = action.starts.clone() else {
                    continue;
                };
                let here = path
                    .as_ref()
                    .and_then(|it| path::join("", it))
                    .filter(|it| sources.is_directory(it));
                let span = state.outline.declaration(action.item).header;
                assembly
                    .handovers
                    .bootstrap_paths
                    .extend(here.map(|directory| (directory, span)));
                if path.is_some() {
                    assembly.handovers.pointers.push(Pointer {
                        engine,
                        cluster: None,
                    });
                }
            }
        }
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        let work = std::mem::take(&mut self.work);
        let matched = cluster::match_clusters(assembly, &work);
        let selected = self.select(context, |state| {
            work[state].iter().any(|(_, at)| matched[at].is_some())
        });
        for state in self
            .states
            .iter_mut()
            .filter(|state| selected[state.number])
        {
            phases::add_phase(assembly, state);
        }
        self.states
            .iter()
            .for_each(|state| phases::add_links(context.sources(), assembly, &self.states, state));
        cluster::place(context, assembly, &mut self.states, work, &matched);
    }

    fn advance(&mut self, _: &Context, _: &mut Assembly, _stalled: bool) -> bool {
        false
    }

    fn finish(&mut self, context: &Context, assembly: &mut Assembly) {
        let (library, first) = (Library::new(context.sources()), self.states.len());
        let runs = assembly.handovers.module_runs.clone();
        let states = runs
            .par_iter()
            .enumerate()
            .map(|(at, run)| controller::state(context, &library, first + at, run));
        self.states.par_extend(states);
        self.states[first..]
            .iter()
            .zip(&runs)
            .for_each(|(state, run)| controller::report(assembly, state, run));
        self.by_phase = self
            .judged()
            .map(|(phase, state)| (phase, state.number))
            .collect();
        let judged: Vec<_> = self.judged().collect();
        let units: Vec<_> = judged
            .par_iter()
            .map(|(_, state)| units::of(state))
            .collect();
        for ((phase, _), units) in judged.into_iter().zip(units) {
            assembly.graph.set_units(phase, units);
        }
    }

    fn linked(&mut self, context: &Context, assembly: &mut Assembly) {
        if !self.states.is_empty() {
            phases::leave_order_to_people(&mut assembly.graph);
            provisioners::grant_adopted(context, assembly, &self.states);
        }
    }
}
