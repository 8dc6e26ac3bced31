//! Finds the states of a repository and evaluates each after those that it reads.
//!
//! Evaluation is a topological sort in layers, and the states of one layer run in parallel. It takes
//! two passes: Terragrunt's dependencies are known beforehand, but which state a data source reads is
//! known only once the reader has been evaluated.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{Kind, Library, is_module_file};
use wavegraph_source::{Sources, path};

use super::addresses::Addresses;
use super::shared::is_for_show;
use super::state::{Evaluated, Runner, State};
use super::terragrunt::{self, Unit, is_cached};
use super::terramate::Stacks;
use super::{atmos, inputs, libraries, source};
use crate::engines::Context;
use crate::engines::entry::{self, Candidate, Evidence, Examples, SkippedRoot};

/// The directories that are states, each with what runs it.
type Roots = BTreeMap<String, Runner>;

/// Every state, by directory. One in `named` is a state even if something calls it.
pub(super) fn states(
    context: &Context,
    library: &Library,
    stacks: &Stacks,
    named: &[String],
    skipped: &mut Vec<SkippedRoot>,
) -> Vec<State> {
    let roots = roots(context, library, stacks, named, skipped);
    let mut states = evaluate_after_dependencies(context, library, roots);
    follow_reads(library, &mut states);
    let vouched = if context.config.names_roots() {
        named
    } else {
        &[]
    };
    doubt_collections(&mut states, vouched);
    stacks.blame(&mut states);
    states.iter_mut().for_each(State::note_refusal);
    states
}

/// The first pass: each unit gets the outputs of its Terragrunt dependencies.
fn evaluate_after_dependencies(context: &Context, library: &Library, roots: Roots) -> Vec<State> {
    let (directories, runners): (Vec<String>, Vec<_>) = roots.into_iter().unzip();
    let numbers: FxHashMap<&str, usize> = directories.iter().map(String::as_str).zip(0..).collect();
    let needs: Vec<Vec<usize>> = runners
        .iter()
        .map(|runner| dependencies_of(runner, &numbers))
        .collect();
    let mut states: Vec<Option<State>> = runners.iter().map(|_| None).collect();
    for round in Digraph::of_lists(&needs).rounds() {
        let outputs_of = |directory: &str| {
            states[*numbers.get(directory)?]
                .as_ref()
                .map(|state| state.applied_outputs().clone())
        };
        let evaluated: Vec<State> = round
            .into_par_iter()
            .map(|number| {
                let mut state = match &runners[number] {
                    Runner::Terragrunt(unit) => unit.state(context, library, number, &outputs_of),
                    Runner::Atmos(component) => component.state(context, library, number),
                    runner => plain_state(context, library, number, &directories[number], runner),
                };
                state.set_values(state.evaluate(library.sources, &|_, _| None));
                state
            })
            .collect();
        for state in evaluated {
            let number = state.number;
            states[number] = Some(state);
        }
    }
    states.into_iter().flatten().collect()
}

/// The numbers of the states that `runner` puts first.
fn dependencies_of(runner: &Runner, numbers: &FxHashMap<&str, usize>) -> Vec<usize> {
    runner
        .dependencies()
        .iter()
        .filter_map(|dependency| numbers.get(&*dependency.directory).copied())
        .collect()
}

fn plain_state(
    context: &Context,
    library: &Library,
    number: usize,
    directory: &str,
    runner: &Runner,
) -> State {
    let module = library.module(directory);
    let variables = inputs::of_plain_state(context, library, &module);
    let mut state = State::new(context, library, number, module, variables);
    state.runner = runner.clone();
    state
}

/// Doubts the faults of directories that nobody may run as they stand.
fn doubt_collections(states: &mut [State], named: &[String]) {
    let mut borrowed = FxHashSet::default();
    for state in &*states {
        let root = state.outline.root();
        let linked = root.files.iter().map(|file| path::parent(&file.path));
        borrowed.extend(linked.filter(|it| *it != root.directory).map(str::to_owned));
    }
    for state in states {
        if !matches!(state.runner, Runner::Plain) || named.contains(&state.directory) {
            continue;
        }
        if borrowed.contains(&state.directory) {
            state.doubt =
                Some("other states link to some of its files, so it may not be run itself");
        } else if is_for_show(&state.directory) {
            state.doubt = Some("its folder's name suggests that it is not run");
        }
    }
}

/// The second pass: evaluates again each state that reads another, now with that one's outputs.
fn follow_reads(library: &Library, states: &mut [State]) {
    let addresses = Addresses::of(states);
    let mut needs: Vec<Vec<usize>> = Vec::new();
    for state in &*states {
        let reads = addresses.reads(state);
        needs.push(reads.into_iter().filter_map(|read| read.target()).collect());
    }
    for mut readers in Digraph::of_lists(&needs).rounds() {
        readers.retain(|&number| !needs[number].is_empty());
        let evaluated: Vec<Evaluated> = readers
            .par_iter()
            .map(|&number| evaluate_reader(library.sources, &addresses, states, &states[number]))
            .collect();
        for (number, values) in readers.into_iter().zip(evaluated) {
            states[number].set_values(values);
        }
    }
}

fn evaluate_reader(
    sources: &Sources,
    addresses: &Addresses,
    states: &[State],
    reader: &State,
) -> Evaluated {
    reader.evaluate(sources, &|data_type, settings| {
        let read = addresses.read(reader, data_type, settings)?;
        let outputs = states[read.target()?].applied_outputs();
        // An output that is missing here may be in the real target, or among the defaults.
        let is_complete = read.is_exact && settings.at("defaults").is_null();
        Some(if is_complete {
            outputs.exact.clone()
        } else {
            outputs.opened.clone()
        })
    })
}

fn roots(
    context: &Context,
    library: &Library,
    stacks: &Stacks,
    named: &[String],
    skipped: &mut Vec<SkippedRoot>,
) -> Roots {
    let named_files = files_of_named(library.sources, named);
    let files = library.sources.all_files().iter().chain(&named_files);
    let modules = directories_holding(files.clone(), is_module_file);
    let unit_directories = directories_holding(files.clone(), |name| name == terragrunt::FILE_NAME);
    let components = atmos::read(context, files.clone());
    let stack_directories = directories_holding(files, |name| name == terragrunt::STACK_FILE_NAME);

    let mut units = read_units(context, library, unit_directories);
    let templates = terragrunt::generate(
        context,
        library,
        &stack_directories,
        named,
        &mut units,
        skipped,
    );
    terragrunt::exclude_dependencies(&mut units);
    let sources = units.iter().filter_map(Unit::source_directory);
    let mut run_by_others: FxHashSet<String> = sources.map(str::to_owned).collect();
    run_by_others.extend(components.deployed.iter().map(|it| it.code.clone()));
    if !modules.is_empty() {
        run_by_others.extend(run_by_controller(context));
    }
    let in_units: FxHashSet<&str> = units.iter().map(|unit| unit.directory.as_str()).collect();
    let mut candidates: Vec<Candidate> = modules
        .par_iter()
        .map(|&directory| Candidate {
            is_started: named.iter().any(|it| it == directory)
                || run_by_others.contains(directory)
                || in_units.contains(directory)
                || stacks.has(directory),
            applies: called_from(context, library, directory),
            ..Candidate::new(directory, Evidence::Unapplied)
        })
        .collect();
    libraries::set_aside(library, &mut candidates);

    let mut roots = Roots::new();
    let chosen = entry::choose(library.sources, &candidates, Examples::Read, skipped);
    let by_people = chosen
        .into_iter()
        .map(|root| root.path.as_str())
        .filter(|root| !run_by_others.contains(*root) || named.iter().any(|it| it == root));
    for directory in by_people.chain(stacks.directories()) {
        if components.idle.contains(directory) && !named.iter().any(|it| it == directory) {
            skipped.push(SkippedRoot {
                path: directory.to_owned(),
                reason: "Atmos's stacks have it only as an abstract or disabled component".into(),
            });
        } else if stacks.has(directory) {
            roots.insert(directory.to_owned(), Runner::Terramate);
        } else {
            roots.insert(directory.to_owned(), Runner::Plain);
        }
    }
    let is_run = |directory: &String| !templates.cover(directory) || named.contains(directory);
    roots.retain(|directory, _| is_run(directory));
    for unit in units {
        if unit.is_stack || unit.generated_by.is_some() || is_run(&unit.directory) {
            roots.insert(unit.directory.clone(), Runner::Terragrunt(Arc::new(unit)));
        }
    }
    for component in components.deployed {
        if component.directory != component.code {
            roots.remove(&component.code);
        }
        roots.insert(
            component.directory.clone(),
            Runner::Atmos(Arc::new(component)),
        );
    }
    roots
}

/// The directories of the `files` whose name is wanted.
fn directories_holding<'a>(
    files: impl Iterator<Item = &'a String>,
    is_wanted: fn(&str) -> bool,
) -> BTreeSet<&'a str> {
    files
        .filter(|file| is_wanted(path::file_name(file)))
        .map(|file| path::parent(file))
        .collect()
}

/// The units in `directories`. A `terragrunt.hcl` that another includes is no unit.
fn read_units(context: &Context, library: &Library, directories: BTreeSet<&str>) -> Vec<Unit> {
    let mut units: Vec<Unit> = directories
        .into_par_iter()
        .map(|directory| Unit::read(context, library, directory))
        .collect();
    let included: FxHashSet<String> = units
        .iter()
        .flat_map(Unit::included)
        .map(str::to_owned)
        .collect();
    units.retain(|unit| !included.contains(&path::child(&unit.directory, terragrunt::FILE_NAME)));
    units
}

/// The files of the named roots in which discovery found nothing, such as those that Git ignores.
/// In another checkout, the states that a root reads may lie anywhere.
fn files_of_named(sources: &Sources, named: &[String]) -> Vec<String> {
    let mut files = Vec::new();
    let places = named.iter().map(|root| match path::top(root) {
        "" => root.as_str(),
        checkout => checkout,
    });
    for root in BTreeSet::from_iter(places) {
        let is_discovered = sources
            .all_files()
            .iter()
            .any(|file| path::within(root, file).is_some());
        if !is_discovered {
            files.extend(
                sources
                    .walk(root)
                    .into_iter()
                    .filter(|file| !is_cached(root, file)),
            );
        }
    }
    files
}

/// The other directories of the repository that the module in `directory` calls.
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
