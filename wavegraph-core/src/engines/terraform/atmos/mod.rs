//! Atmos: the components that its stacks deploy, and in which order.
//!
//! The files cited in this directory are those of cloudposse/atmos at 0a1cb44, just after v1.226.1.

mod documents;
mod instances;
mod manifests;
mod order;
mod project;
mod references;
mod run;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use instances::Instance;
use manifests::Stack;
use order::Order;
use project::Project;
use rayon::prelude::*;
use run::Inputs;
use rustc_hash::FxHashSet;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span, path};

use super::terragrunt::UnitDependency;
use crate::engines::Context;

/// The instances of one directory of code that are judged as one state. One without instances stands
/// for a file that could not be read.
#[derive(Debug, Default)]
pub(crate) struct Component {
    /// The name of its state: `code`, or a path in it that tells one instance from the others.
    pub(super) directory: String,
    pub(crate) code: String,
    /// Where Atmos is run.
    pub(crate) top: String,
    /// Where the first instance is defined.
    pub(super) span: Span,
    /// Each after those that it needs.
    pub(crate) instances: Vec<Deployed>,
    pub(super) dependencies: Vec<UnitDependency>,
    /// What could not be read or followed, so that it may have to come later.
    pub(super) unresolved: Vec<Problem>,
    /// The stacks that deploy it, in any environment.
    stacks: BTreeSet<String>,
    /// By instance.
    inputs: Vec<Inputs>,
}

/// An instance, as Atmos's commands name it.
#[derive(Debug)]
pub(crate) struct Deployed {
    pub(crate) name: String,
    pub(crate) stack: String,
}

#[derive(Default)]
pub(super) struct Components {
    pub(super) deployed: Vec<Component>,
    /// The directories that stacks name only in abstract or disabled components.
    pub(super) idle: BTreeSet<String>,
}

pub(super) fn read<'a>(context: &Context, files: impl Iterator<Item = &'a String>) -> Components {
    let sources = context.sources();
    let mut unread = Vec::new();
    let mut projects: Vec<Project> = Vec::new();
    for file in files.filter(|it| project::is_settings_file(it)) {
        match Project::read(sources, file) {
            Ok(project) => {
                let is_new = |new: &Project| projects.iter().all(|it| it.stacks != new.stacks);
                let project = project.filter(is_new);
                projects.extend(project);
            }
            Err(problem) => unread.push(Component::unread(sources, file, vec![problem])),
        }
    }
    let instances = instances_of(sources, &projects, &mut unread);
    let mut deployed = group(&instances, context.config.scope.environment.as_deref());
    let is_all_read = unread.is_empty() && instances.iter().all(|it| it.problems.is_empty());
    let mut idle: BTreeSet<String> = instances
        .iter()
        .filter(|_| is_all_read)
        .map(|it| it.directory.clone())
        .collect();
    for component in &deployed {
        idle.remove(&component.code);
    }
    deployed.extend(unread);
    Components { deployed, idle }
}

/// The instances of every stack. `unread` gets the stacks whose problems no instance would show.
fn instances_of<'a>(
    sources: &'a Sources,
    projects: &'a [Project],
    unread: &mut Vec<Component>,
) -> Vec<Instance<'a>> {
    let manifests = projects
        .iter()
        .flat_map(|project| project.manifests.iter().map(move |file| (project, file)));
    let mut stacks: Vec<Stack> = Vec::from_iter(manifests)
        .into_par_iter()
        .map(|(project, file)| Stack::read(sources, project, file))
        .collect();
    manifests::drop_clashing_names(&mut stacks);
    let stacks: Vec<_> = stacks
        .into_par_iter()
        .map(|mut stack| (stack.file, stack.instances(sources), stack.problems))
        .collect();
    let mut all = Vec::new();
    let mut seen = FxHashSet::default();
    for (file, mut instances, problems) in stacks {
        if !problems.is_empty() && !instances.iter().any(Instance::is_deployed) {
            unread.push(Component::unread(sources, file, problems));
        }
        // Manifests of one stack may import the same component.
        instances.retain(|it| {
            let key = (&it.project.stacks, it.stack.clone(), it.name.clone());
            !it.is_deployed() || seen.insert(key) || !it.problems.is_empty()
        });
        all.extend(instances);
    }
    all
}

/// In an `environment` that is a stack, a state has only the instances which that stack has or needs.
fn group(instances: &[Instance], environment: Option<&str>) -> Vec<Component> {
    let order = Order::of(instances);
    let names = order.state_names(instances);
    let digraph = order.digraph();
    let in_stack = (0..instances.len()).filter(|&it| Some(&*instances[it].stack) == environment);
    let wanted = digraph.reached_from(in_stack);
    let mut members = BTreeMap::<&str, Vec<usize>>::new();
    for number in digraph.rounds().into_iter().flat_map(sorted) {
        if instances[number].is_deployed() {
            members.entry(&names[number]).or_default().push(number);
        }
    }
    let component = |(name, mut numbers): (&str, Vec<usize>)| {
        let stacks = numbers
            .iter()
            .map(|&it| instances[it].stack.clone())
            .collect();
        if numbers.iter().any(|&it| wanted[it]) {
            numbers.retain(|&it| wanted[it]);
        }
        let first = &instances[numbers[0]];
        let mut component = Component {
            directory: name.to_owned(),
            code: first.directory.clone(),
            top: first.project.top.clone(),
            span: first.span,
            dependencies: dependencies(&order, &names, &numbers),
            stacks,
            ..Component::default()
        };
        for number in numbers {
            component.add(&instances[number], &order.unresolved[number]);
        }
        let mut seen = FxHashSet::default();
        component
            .unresolved
            .retain(|it| seen.insert(it.message.clone()));
        component
    };
    members.into_par_iter().map(component).collect()
}

fn sorted(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers
}

/// The other states that the instances with these `numbers` come after. Only what holds for them all
/// is certain, since a loop through different instances of a state is none.
fn dependencies(order: &Order, names: &[String], numbers: &[usize]) -> Vec<UnitDependency> {
    let mut by_state = IndexMap::<&str, (Span, FxHashSet<usize>)>::new();
    for &number in numbers {
        for after in order.after[number]
            .iter()
            .filter(|it| names[it.earlier] != names[number])
        {
            let (_, sure) = by_state
                .entry(&names[after.earlier])
                .or_insert((after.span, FxHashSet::default()));
            sure.extend(after.is_certain.then_some(number));
        }
    }
    let dependency = |(name, (span, sure)): (&str, (Span, FxHashSet<usize>))| {
        let mut dependency = UnitDependency::likely(name.to_owned(), span);
        dependency.is_certain = sure.len() == numbers.len();
        dependency
    };
    by_state.into_iter().map(dependency).collect()
}

impl Component {
    fn unread(sources: &Sources, file: &str, unresolved: Vec<Problem>) -> Component {
        Component {
            directory: file.to_owned(),
            code: file.to_owned(),
            top: path::parent(file).to_owned(),
            span: sources.file(file).map_or(Span::NONE, |it| it.head()),
            unresolved,
            ..Component::default()
        }
    }

    fn add(&mut self, instance: &Instance, unresolved: &[Problem]) {
        self.instances.push(Deployed {
            name: instance.name.clone(),
            stack: instance.stack.clone(),
        });
        self.inputs.push(Inputs::of(instance));
        self.unresolved
            .extend(instance.problems.iter().chain(unresolved).cloned());
    }
}
