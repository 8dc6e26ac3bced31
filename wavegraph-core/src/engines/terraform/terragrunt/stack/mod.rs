//! Terragrunt stacks: the units that they generate, and the templates that nobody runs where they lie.

mod copy;
mod entries;
mod generate;

use std::collections::BTreeSet;

pub(super) use copy::Copied;
use generate::Generation;
use rayon::prelude::*;
use wavegraph_hcl::{Library, Mention};
use wavegraph_source::{Span, path};

use super::dependencies::UnitDependency;
use super::{FILE_NAME, STACK_FILE_NAME, Unit, VALUES_FILE};
use crate::engines::Context;
use crate::engines::entry::SkippedRoot;

/// The directories that stacks copy, or that can only run as a copy.
#[derive(Default)]
pub(in crate::engines::terraform) struct Templates(BTreeSet<String>);

impl Templates {
    /// Whether `directory` is a template or lies in one.
    pub(in crate::engines::terraform) fn cover(&self, directory: &str) -> bool {
        path::ancestors(directory).any(|above| self.0.contains(above))
    }
}

/// Adds to `units` what the stack files in `stacks` generate. One that is `named` is run even if it
/// is a template.
pub(in crate::engines::terraform) fn generate(
    context: &Context,
    library: &Library,
    stacks: &BTreeSet<&str>,
    named: &[String],
    units: &mut Vec<Unit>,
    skipped: &mut Vec<SkippedRoot>,
) -> Templates {
    let mut generations: Vec<Generation> = stacks
        .par_iter()
        .map(|stack| Generation::of(context, library, stack))
        .collect();
    let mut templates = Templates::default();
    let mut nested = BTreeSet::new();
    for generation in &generations {
        // Of stacks that hold each other, none may hide the rest.
        let is_in_loop = generation.templates.contains(generation.top);
        let others = generation.templates.iter().filter(|it| {
            path::within(it, generation.top).is_none()
                && !(is_in_loop && stacks.contains(it.as_str()))
        });
        templates.0.extend(others.cloned());
        nested.extend(
            generation
                .nested
                .iter()
                .filter(|it| *it != generation.top)
                .cloned(),
        );
    }
    for &stack in stacks {
        if !templates.cover(stack)
            && !nested.contains(stack)
            && lacks_values(library, stack, STACK_FILE_NAME)
        {
            templates.0.insert(stack.to_owned());
            skipped.push(SkippedRoot {
                path: stack.to_owned(),
                reason: "this stack reads `values`, and no stack here gives it any".into(),
            });
        }
    }
    generations.retain(|it| {
        !nested.contains(it.top)
            && (!templates.cover(it.top) || named.iter().any(|name| name == it.top))
    });
    let mut places = nested;
    places.extend(generations.iter().map(|it| it.top.to_owned()));
    let generated: Vec<Unit> = generations
        .into_iter()
        .flat_map(Generation::into_units)
        .collect();

    // What an earlier run has left in their places counts for less than the templates.
    let directories: BTreeSet<&str> = generated.iter().map(|it| it.directory.as_str()).collect();
    units.retain(|unit| !directories.contains(unit.directory.as_str()));
    let unusable = units
        .iter()
        .filter(|it| lacks_values(library, &it.directory, FILE_NAME));
    templates.0.extend(unusable.map(|it| it.directory.clone()));
    units.extend(generated);
    if !places.is_empty() {
        depend_through_stacks(units, &places);
    }
    templates
}

/// A file that reads `values` can only run where a stack has written them.
fn lacks_values(library: &Library, directory: &str, name: &str) -> bool {
    let Ok(body) = library.file(&path::child(directory, name), Span::NONE) else {
        return false;
    };
    Mention::all_in(&body)
        .into_iter()
        .any(|mention| mention.key(0) == "values")
        && !library
            .sources
            .is_file(&path::child(directory, VALUES_FILE))
}

/// The places that a dependency may name.
struct Targets<'a> {
    stacks: &'a BTreeSet<String>,
    units: BTreeSet<String>,
    generated: BTreeSet<String>,
    unread_stacks: BTreeSet<String>,
}

/// Makes each dependency on a stack one on its units, and keeps the guesses that name a unit.
fn depend_through_stacks(units: &mut [Unit], stacks: &BTreeSet<String>) {
    let directories = |is_wanted: fn(&Unit) -> bool| {
        let wanted = units.iter().filter(|it| is_wanted(it));
        wanted.map(|it| it.directory.clone()).collect()
    };
    let targets = Targets {
        stacks,
        units: directories(|it| !it.is_stack),
        generated: directories(|it| it.is_stack || it.generated_by.is_some()),
        unread_stacks: directories(|it| it.is_stack),
    };
    for unit in units {
        let mut dependencies = Vec::new();
        for written in std::mem::take(&mut unit.dependencies) {
            dependencies.extend(
                targets
                    .meant_by(&written, &unit.directory)
                    .unwrap_or_else(|| vec![written]),
            );
        }
        for guess in std::mem::take(&mut unit.guesses) {
            // A path such as `.` or `..` is far more often meant for files.
            if path::within(&guess.directory, &unit.directory).is_none() {
                let meant = targets
                    .meant_by(&guess, &unit.directory)
                    .unwrap_or_default();
                dependencies.extend(meant.into_iter().filter(|it| targets.has(&it.directory)));
            }
        }
        if unit.is_stack {
            // Running a stack as a whole runs the units that could be read too.
            let whole = UnitDependency::likely(unit.directory.clone(), unit.span);
            dependencies.extend(targets.members(&whole, &unit.directory));
        }
        unit.dependencies = dependencies;
    }
}

impl Targets<'_> {
    fn has(&self, directory: &str) -> bool {
        self.units.contains(directory) || self.unread_stacks.contains(directory)
    }

    /// What `written`, a dependency of the unit in `own`, comes to. None if it names nothing here.
    fn meant_by(&self, written: &UnitDependency, own: &str) -> Option<Vec<UnitDependency>> {
        let directory = &written.directory;
        if self.units.contains(directory) {
            return Some(vec![written.clone()]);
        }
        if self.stacks.contains(directory) {
            return Some(self.members(written, own));
        }
        let holder = path::ancestors(directory).find(|it| self.unread_stacks.contains(*it))?;
        let is_apart = path::within(holder, own).is_none();
        let meant = if is_apart { holder } else { directory };
        Some(vec![UnitDependency::likely(meant.to_owned(), written.span)])
    }

    /// One dependency for each unit of the stack that `whole` names, other than `own`.
    fn members(&self, whole: &UnitDependency, own: &str) -> Vec<UnitDependency> {
        let from_stack = self.generated.range(whole.directory.clone()..);
        from_stack
            .take_while(|it| it.starts_with(&whole.directory))
            .filter(|it| *it != own && path::within(&whole.directory, it).is_some())
            .map(|it| UnitDependency {
                is_certain: whole.is_certain && self.units.contains(it),
                ..UnitDependency::likely(it.clone(), whole.span)
            })
            .collect()
    }
}
