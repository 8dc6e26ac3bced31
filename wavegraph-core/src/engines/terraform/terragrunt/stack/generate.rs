//! What `terragrunt stack generate` would make of one stack file and those nested in it.
//!
//! Follows `generateComponent` in `pkg/config/stack.go` of gruntwork-io/terragrunt at v1.0.6.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use wavegraph_hcl::{Library, Value, resolve_path};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Span, path};

use super::copy::Copied;
use super::entries::{self, Entry, GENERATED_DIRECTORY};
use crate::engines::Context;
use crate::engines::terraform::terragrunt::dependencies::UnitDependency;
use crate::engines::terraform::terragrunt::files::{File, Reading};
use crate::engines::terraform::terragrunt::given::Given;
use crate::engines::terraform::terragrunt::{FILE_NAME, STACK_FILE_NAME, Unit, is_cached};

/// The most units and stacks that one stack file generates, and how deep stacks nest.
const COPIES: usize = 10_000;
const DEPTH: usize = 32;

pub(super) struct Generation<'a> {
    context: &'a Context,
    library: &'a Library<'a>,
    /// Where a person runs `terragrunt stack generate`.
    pub(super) top: &'a str,
    /// The directories that it copies.
    pub(super) templates: BTreeSet<String>,
    /// Where its nested stacks would lie.
    pub(super) nested: BTreeSet<String>,
    readable: Vec<Readable>,
    /// What stands for the units and stacks that cannot be read.
    unread: Vec<Unit>,
    copies: usize,
}

/// A unit whose template is at hand.
struct Readable {
    directory: String,
    copy: Arc<Copied>,
    added: Option<File>,
    header: Span,
    problems: Vec<Problem>,
}

impl<'a> Generation<'a> {
    pub(super) fn of(
        context: &'a Context,
        library: &'a Library<'a>,
        top: &'a str,
    ) -> Generation<'a> {
        let mut generation = Generation {
            context,
            library,
            top,
            templates: BTreeSet::new(),
            nested: BTreeSet::new(),
            readable: Vec::new(),
            unread: Vec::new(),
            copies: 0,
        };
        let file = library.sources.file(&path::child(top, STACK_FILE_NAME));
        let span = file.map_or(Span::NONE, |it| it.head());
        generation.expand(top, None, &[], span, Vec::new());
        generation
    }

    pub(super) fn into_units(self) -> Vec<Unit> {
        let read = |it: Readable| {
            let given = Given::of(self.library, &it.directory, Some(it.copy));
            let mut unit =
                Unit::read_with(self.context, self.library, &it.directory, given, it.added);
            unit.span = it.header;
            unit.problems.extend(it.problems);
            unit
        };
        let mut units: Vec<Unit> = self.readable.into_par_iter().map(read).collect();
        units.extend(self.unread);
        for unit in units
            .iter_mut()
            .filter(|it| !it.is_stack || it.directory != self.top)
        {
            unit.generated_by = Some(self.top.to_owned());
        }
        units
    }

    /// Adds all that the stack in `stack` generates. `problems` are those already known of it.
    fn expand(
        &mut self,
        stack: &str,
        copy: Option<Arc<Copied>>,
        injected: &[Entry],
        span: Span,
        mut problems: Vec<Problem>,
    ) {
        let given = Given::of(self.library, stack, copy);
        let reading = Reading::new(self.context, self.library, stack, &given);
        let entries = entries::read(&reading, injected, span).unwrap_or_else(|problem| {
            problems.push(problem);
            Vec::new()
        });
        let mut taken = FxHashSet::default();
        for entry in &entries {
            self.copies += 1;
            if self.copies > COPIES {
                let message =
                    format!("the stack generates more than {COPIES} units and stacks, the limit");
                problems.push(Problem::unread(message, entry.header));
                break;
            }
            match entry.place(stack) {
                Ok(place) if taken.insert((entry.is_stack, place.clone())) => {
                    self.add(&reading, entry, place)
                }
                Ok(place) => {
                    let message = format!(
                        "two blocks of the stack generate {}",
                        path::labelled(&place)
                    );
                    problems.push(Problem::refused(message, entry.header));
                }
                Err(problem) => {
                    problems.push(problem);
                    // Its source is a template all the same, and no state.
                    let template = self.locate(&reading, entry, &mut Vec::new());
                    self.templates.extend(template.ok());
                }
            }
        }
        problems.extend(reading.take_problems());
        if !problems.is_empty() {
            self.unread.push(Unit::unread(stack, true, span, problems));
        }
    }

    fn add(&mut self, reading: &Reading, entry: &Entry, place: String) {
        let mut problems = Vec::new();
        let template = match self.template(reading, entry, &place, &mut problems) {
            Ok(template) => template,
            Err(problem) => return self.add_unread(reading, entry, &place, problem),
        };
        let copy = Arc::new(Copied {
            place: place.clone(),
            template: template.clone(),
            values: entry.values.clone(),
            outer: reading.given.copy.clone(),
        });
        if template != place {
            self.templates.insert(template.clone());
        }
        if entry.is_stack {
            self.nested.insert(place.clone());
            return self.expand(&place, Some(copy), &entry.injected, entry.header, problems);
        }
        // Terragrunt also runs the units that lie deeper in what it has copied.
        for file in self.library.sources.walk(&template) {
            if path::file_name(&file) == FILE_NAME
                && !is_cached(&template, &file)
                && let Some(inside) = path::within(&template, path::parent(&file))
                && let Some(directory) = path::join(&place, inside)
            {
                self.readable.push(Readable {
                    added: entry.added.clone().filter(|_| directory == place),
                    directory,
                    copy: copy.clone(),
                    header: entry.header,
                    problems: problems.clone(),
                });
            }
        }
    }

    /// The directory that `entry` copies to `place`, if it can be read. `doubts` gets what is wrong even so.
    fn template(
        &self,
        reading: &Reading,
        entry: &Entry,
        place: &str,
        doubts: &mut Vec<Problem>,
    ) -> Result<String, Problem> {
        let sources = self.library.sources;
        let (label, span) = (&entry.label, entry.source.1);
        let wanted = if entry.is_stack {
            STACK_FILE_NAME
        } else {
            FILE_NAME
        };
        let template = match self.locate(reading, entry, doubts) {
            Ok(template) => template,
            // What an earlier run has generated is the next best thing.
            Err(it)
                if it.kind == ProblemKind::Unread
                    && sources.is_file(&path::child(place, wanted)) =>
            {
                place.to_owned()
            }
            Err(problem) => return Err(problem),
        };
        let outer = reading.given.copy.iter().flat_map(|it| it.chain());
        let outer: Vec<&str> = outer.map(|it| it.template.as_str()).collect();
        if entry.is_stack && (outer.len() >= DEPTH || outer.contains(&&*template)) {
            let message =
                format!("stacks hold each other, or nest more than {DEPTH} deep, the limit");
            return Err(Problem::unread(message, span));
        }
        if sources.is_file(&path::child(&template, wanted)) {
            return Ok(template);
        }
        let message = format!("the source of {label} holds no {wanted}");
        // A checkout of another repository may be at another revision.
        if entry.is_validated && path::top(&template) == path::top(place) {
            Err(Problem::refused(message, span))
        } else {
            Err(Problem::unread(message, span))
        }
    }

    fn locate(
        &self,
        reading: &Reading,
        entry: &Entry,
        doubts: &mut Vec<Problem>,
    ) -> Result<String, Problem> {
        let (label, (written, span)) = (&entry.label, &entry.source);
        let Some(written) = written.as_str() else {
            return Err(Problem::unread(
                format!("the source of {label} is computed"),
                *span,
            ));
        };
        let home = reading.original(reading.unit);
        let from_template = || reading.locate(self.context, &home, written);
        if entry.starts_at_template {
            return from_template().map_err(|absent| absent.problem(*span));
        }
        reading.locate(self.context, reading.unit, written).or_else(|absent| {
            let template = from_template().map_err(|_| absent.problem(*span))?;
            let message = format!(
                "the source of {label} was found from its stack's template, but Terragrunt starts at the copy in {}",
                path::labelled(reading.unit)
            );
            doubts.push(Problem::unread(message, *span));
            Ok(template)
        })
    }

    /// Without its template, only a path among its values tells what an entry depends on.
    fn add_unread(&mut self, reading: &Reading, entry: &Entry, place: &str, problem: Problem) {
        let mut unit = Unit::unread(place, entry.is_stack, entry.header, vec![problem]);
        let inner = format!("{place}/{GENERATED_DIRECTORY}/unit");
        let start = if entry.is_stack { &inner } else { place };
        let mut pending = vec![&entry.values];
        while let Some(value) = pending.pop() {
            pending.extend(value.items());
            pending.extend(value.entries().iter().map(|(_, inner)| inner));
            if let Value::Text(text, span) = value
                && text.starts_with(['.', '/'])
                && let Some(directory) = resolve_path(start, text)
            {
                unit.guesses
                    .push(UnitDependency::likely(directory, span.or(entry.header)));
            }
        }
        if let Some(added) = entry.added.as_ref().filter(|_| !entry.is_stack) {
            unit.add_dependencies(reading, std::slice::from_ref(added));
        }
        self.unread.push(unit);
    }
}
