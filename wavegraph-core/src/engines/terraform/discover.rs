//! Finds the states of a repository and evaluates each after those that it reads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{Kind, KnownAt, Library, Value, is_module_file};
use wavegraph_source::{Sources, path};

use super::addresses::Addresses;
use super::source;
use super::state::{Runner, State, Variables};
use super::terragrunt::{self, Templates, Unit};
use super::terramate::Stacks;
use crate::engines::Context;

/// Every state, by directory. One in `named` is a state even if something calls it.
pub(super) fn states(
    context: &Context,
    library: &Library,
    stacks: &Stacks,
    named: &[&str],
) -> Vec<State> {
    let (roots, units): (Vec<String>, Vec<_>) =
        roots(context, library, stacks, named).into_iter().unzip();
    let numbers: FxHashMap<&str, usize> = roots
        .iter()
        .enumerate()
        .map(|(at, it)| (it.as_str(), at))
        .collect();
    let needs: Vec<Vec<usize>> = units
        .iter()
        .map(|unit| {
            unit.iter()
                .flat_map(|it| &it.dependencies)
                .filter_map(|it| numbers.get(&*it.directory).copied())
                .collect()
        })
        .collect();
    let mut states: Vec<Option<State>> = roots.iter().map(|_| None).collect();
    for round in Digraph::of_lists(&needs).rounds() {
        let outputs_of = |directory: &str| {
            states[*numbers.get(directory)?]
                .as_ref()
                .map(applied_outputs)
        };
        let read = |&number: &usize| {
            let mut state = match &units[number] {
                Some(unit) => unit.state(context, library, number, &outputs_of),
                None => plain_state(context, library, number, &roots[number], stacks),
            };
            state.set_values(state.evaluate(library.sources, &|_, _| None));
            state
        };
        for state in round.par_iter().map(read).collect::<Vec<_>>() {
            let number = state.number;
            states[number] = Some(state);
        }
    }
    let mut states: Vec<State> = states.into_iter().flatten().collect();
    follow_reads(library, &mut states);
    states
}

fn plain_state(
    context: &Context,
    library: &Library,
    number: usize,
    directory: &str,
    stacks: &Stacks,
) -> State {
    let mut variables = Variables::default();
    variables.add_automatic(library, directory);
    variables.add_optional(library, directory);
    let state = State::new(
        context,
        library,
        number,
        library.module(directory),
        variables,
    );
    State {
        runner: if stacks.has(directory) {
            Runner::Terramate
        } else {
            Runner::Plain
        },
        ..state
    }
}

/// A state's outputs as later states see them: all known to Terraform by then.
fn applied_outputs(state: &State) -> Value {
    let mut outputs = state.values.outputs.clone();
    if let Runner::Terragrunt(unit) = &state.runner
        && !state.is_read_in_full()
    {
        let source = unit
            .source
            .as_ref()
            .and(state.values.absent_source.as_ref());
        outputs = source.unwrap_or(&outputs).opened();
    }
    outputs.capped(KnownAt::Plan)
}

/// Evaluates again each state that reads another, now with that one's outputs.
fn follow_reads(library: &Library, states: &mut [State]) {
    let addresses = Addresses::of(states);
    let targets = |state: &State| {
        addresses
            .reads(state)
            .into_iter()
            .filter_map(|read| read.target)
            .collect()
    };
    let needs: Vec<Vec<usize>> = states.iter().map(targets).collect();
    for round in Digraph::of_lists(&needs).rounds() {
        let again = |&number: &usize| {
            let state = &states[number];
            let outputs_for = |data_type: &str, settings: &Value| {
                let read = addresses.read(state, data_type, settings)?;
                let outputs = applied_outputs(&states[read.target?]);
                Some(if read.is_exact && settings.at("defaults").is_null() {
                    outputs
                } else {
                    outputs.opened()
                })
            };
            (number, state.evaluate(library.sources, &outputs_for))
        };
        let readers = round
            .par_iter()
            .filter(|&&number| !needs[number].is_empty());
        for (number, values) in readers.map(again).collect::<Vec<_>>() {
            states[number].set_values(values);
        }
    }
}

/// The directories that are states, each with its Terragrunt unit.
fn roots(
    context: &Context,
    library: &Library,
    stacks: &Stacks,
    named: &[&str],
) -> BTreeMap<String, Option<Arc<Unit>>> {
    let named_files = files_of_named(library.sources, named);
    let holding = |is_wanted: fn(&str) -> bool| -> BTreeSet<&str> {
        let files = library.sources.all_files().iter().chain(&named_files);
        let files = files.filter(|file| is_wanted(path::file_name(file)));
        files.map(|file| path::parent(file)).collect()
    };
    let modules = holding(is_module_file);
    let units = holding(|name| name == terragrunt::FILE_NAME);
    let mut units: Vec<Unit> = units
        .into_par_iter()
        .map(|it| Unit::read(context, library, it))
        .collect();
    let included: FxHashSet<String> = units
        .iter()
        .flat_map(Unit::included)
        .map(str::to_owned)
        .collect();
    units.retain(|unit| !included.contains(&path::child(&unit.directory, terragrunt::FILE_NAME)));
    terragrunt::exclude_dependencies(&mut units);
    let stack_directories = holding(|name| name == terragrunt::STACK_FILE_NAME);
    let templates = Templates::find(context, library, &stack_directories, &units);
    units.extend(
        stack_directories
            .into_iter()
            .map(|it| Unit::of_stack(library, it)),
    );

    let mut used: FxHashSet<String> = modules
        .par_iter()
        .flat_map_iter(|it| called_from(context, library, it))
        .collect();
    used.extend(units.iter().filter_map(|unit| unit.source.clone()?.0.ok()));
    used.extend(templates.modules.iter().cloned());
    if !modules.is_empty() {
        used.extend(run_by_controller(context));
    }
    let is_state = |it: &&str| !used.contains(*it) || named.contains(it) || stacks.has(it);
    let plain = modules
        .into_iter()
        .filter(is_state)
        .chain(stacks.directories())
        .map(|it| (it.to_owned(), None));
    let units = units
        .into_iter()
        .map(|unit| (unit.directory.clone(), Some(Arc::new(unit))));
    plain
        .chain(units)
        .filter(|(it, _)| !templates.cover(it) || named.contains(&it.as_str()))
        .collect()
}

/// The files of named roots that discovery passes over, as it does what Git ignores.
fn files_of_named(sources: &Sources, named: &[&str]) -> Vec<String> {
    let is_discovered = |root: &str| {
        sources
            .all_files()
            .iter()
            .any(|file| path::within(root, file).is_some())
    };
    let is_cached = |root: &str, file: &str| {
        path::within(root, file)
            .is_some_and(|inside| inside.split('/').any(|name| name.starts_with(".terra")))
    };
    let mut files = Vec::new();
    for root in named.iter().filter(|root| !is_discovered(root)) {
        files.extend(
            sources
                .walk(root)
                .into_iter()
                .filter(|file| !is_cached(root, file)),
        );
    }
    files
}

fn called_from(context: &Context, library: &Library, directory: &str) -> Vec<String> {
    let module = library.module(directory);
    let sources = module
        .of_kind(Kind::Module)
        .filter_map(|call| call.body.literal("source"));
    sources
        .filter_map(|it| source::locate(context, directory, it).ok())
        .filter(|it| it != directory)
        .collect()
}

/// The paths of the repository's tofu-controller objects.
fn run_by_controller(context: &Context) -> Vec<String> {
    let files = context
        .sources()
        .manifests_mentioning("infra.contrib.fluxcd.io/");
    let objects = files
        .iter()
        .flat_map(|file| &file.yaml().documents)
        .filter(|it| it.field("kind").str() == "Terraform");
    objects
        .filter_map(|object| path::join("", object.at("spec.path").str()))
        .collect()
}
