//! What a kustomization has gathered so far.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span};

use super::config::Config;
use super::limits::{self, Budget, Cost};
use super::output::{is_local, refuse_repeats, with_text_annotations};
use super::release::Program;
use super::resource::{Resource, describe};

#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    pub(super) resources: Vec<Resource>,
    /// The contents of `configurations` files, which pass from bases to their overlays.
    pub(super) configurations: Vec<Node>,
    /// The entries of `vars`, likewise.
    pub(super) variables: Vec<Node>,
    /// What could not be read.
    pub(super) notes: Rendered,
    /// Where kustomize would stop. What else is wrong may only follow from that, and is not kept.
    refusal: Option<Problem>,
    /// Keys that a mapping has twice. They do harm only if they reach the output.
    pub(super) repeated_keys: Vec<Span>,
    pub(super) program: Program,
    /// That of the whole build, which a base borrows while it is built.
    pub(super) budget: Budget,
    has_stand_ins: bool,
}

/// The room that an object takes in each kustomization that it passes through, in values.
const OBJECT_SIZE: usize = 8;

impl Build {
    pub(super) fn new(program: Program) -> Build {
        Build {
            program,
            ..Build::default()
        }
    }

    /// Builds something apart from what is here, on the same budget.
    pub(super) fn apart(&mut self, fill: impl FnOnce(&mut Build)) -> Build {
        let mut inner = Build::new(self.program);
        std::mem::swap(&mut inner.budget, &mut self.budget);
        fill(&mut inner);
        std::mem::swap(&mut inner.budget, &mut self.budget);
        inner
    }

    pub(super) fn config(&mut self) -> Result<Arc<Config>, Problem> {
        // Each entry is compared with all before it.
        let lists = self.configurations.iter().flat_map(Node::children);
        let entries: usize = lists
            .flat_map(Node::items)
            .map(|entry| 1 + entry.field("fieldSpecs").items().len())
            .sum();
        if let Some(file) = self.configurations.last() {
            let steps = (entries + Config::BUILT_IN_ENTRIES).saturating_pow(2) / 16;
            self.budget.spend(Cost::Steps, steps, file.span)?;
        }
        Ok(Config::with(&self.configurations))
    }

    /// Pays for looking at every object, and at the names that it has had, `times` times.
    pub(super) fn scan(&mut self, times: usize, span: Span) -> Result<(), Problem> {
        let names: usize = self.resources.iter().map(|it| it.earlier_ids.len()).sum();
        let steps = (1 + self.resources.len() + names / 4).saturating_mul(times);
        self.budget.spend(Cost::Steps, steps, span)
    }

    pub(super) fn is_refused(&self) -> bool {
        self.refusal.is_some()
    }

    /// Past a limit the build is incomplete, so no problem counts.
    pub(super) fn report(&mut self, problem: Problem) {
        match problem.kind {
            _ if self.budget.is_spent() => {}
            ProblemKind::Unread => self.notes.problems.push(problem),
            ProblemKind::Refused => drop(self.refusal.get_or_insert(problem)),
        }
    }

    /// Keeps the problem of a step that failed, so that the next one can run.
    pub(super) fn attempt<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    /// Runs one of several steps that do not depend on each other's success.
    pub(super) fn each<T>(
        &mut self,
        step: impl FnOnce(&mut Build) -> Result<T, Problem>,
    ) -> Option<T> {
        if self.budget.is_spent() {
            return None;
        }
        let result = step(self);
        self.attempt(result)
    }

    /// Refuses a reference to an object that is not here, unless it could be among what was not read.
    pub(super) fn report_absent(&mut self, message: String, span: Span) {
        if self.notes.problems.is_empty() && !self.has_stand_ins {
            self.report(Problem::refused(message, span));
        }
    }

    pub(super) fn add(&mut self, resource: Resource) {
        self.has_stand_ins |= resource.is_stand_in();
        self.resources.push(resource);
    }

    /// Adds an object that the text at `span` brings in, and pays for it.
    pub(super) fn include(&mut self, resource: Resource, span: Span) -> Result<(), Problem> {
        self.budget
            .spend_on(Cost::Included, &resource.object.node, span)?;
        self.budget.spend(Cost::Written, OBJECT_SIZE, span)?;
        self.add(resource);
        self.check_count(span)
    }

    fn check_count(&mut self, span: Span) -> Result<(), Problem> {
        if self.resources.len() > limits::OBJECTS {
            let excess = format!("the build holds more than {} objects", limits::OBJECTS);
            return Err(self.budget.stop(&excess, span));
        }
        Ok(())
    }

    /// Takes in another renderer's result.
    pub(super) fn add_rendered(
        &mut self,
        mut rendered: Rendered,
        span: Span,
        make: impl Fn(Object) -> Resource,
    ) -> Result<(), Problem> {
        self.has_stand_ins |= !rendered.remotes.is_empty();
        for problem in std::mem::take(&mut rendered.problems) {
            self.report(problem);
        }
        for object in std::mem::take(&mut rendered.objects) {
            self.include(make(object), span)?;
        }
        self.add_notes(rendered, span)
    }

    fn add_notes(&mut self, notes: Rendered, span: Span) -> Result<(), Problem> {
        let count = notes.problems.len() + notes.remotes.len() + notes.switched_off.len();
        self.notes.absorb(notes);
        self.budget.spend(Cost::Written, count * OBJECT_SIZE, span)
    }

    /// Takes the problems of something that was built apart, and returns its objects.
    pub(super) fn take_problems(
        &mut self,
        other: Build,
        span: Span,
    ) -> Result<Vec<Resource>, Problem> {
        self.refusal = self.refusal.take().or(other.refusal);
        self.add_notes(other.notes, span)?;
        Ok(other.resources)
    }

    pub(super) fn add_base(&mut self, mut base: Build, span: Span) -> Result<(), Problem> {
        let mut size = base.variables.len() + base.repeated_keys.len();
        for resource in &base.resources {
            size += OBJECT_SIZE + resource.history_size();
        }
        let configurations = std::mem::take(&mut base.configurations);
        self.variables.append(&mut base.variables);
        self.repeated_keys.append(&mut base.repeated_keys);
        self.has_stand_ins |= base.has_stand_ins;
        let resources = self.take_problems(base, span)?;
        self.budget.spend(Cost::Written, size, span)?;
        self.resources.extend(resources);
        for file in configurations {
            self.add_configuration(file, span)?;
        }
        self.check_count(span)
    }

    pub(super) fn add_configuration(&mut self, file: Node, span: Span) -> Result<(), Problem> {
        self.budget
            .spend(Cost::Steps, self.configurations.len(), span)?;
        self.budget.spend_on(Cost::Steps, &file, span)?;
        if !self.configurations.contains(&file) {
            self.configurations.push(file);
        }
        Ok(())
    }

    /// Kustomize looks for duplicates after each entry of `resources`. So one among the first `count`
    /// objects comes before the refusal of the entry after them.
    pub(super) fn prefer_duplicate_among(
        &mut self,
        count: usize,
        span: Span,
    ) -> Result<(), Problem> {
        let later_objects = self.resources.split_off(count);
        let later_refusal = self.refusal.take();
        let result = self.drop_duplicates(span);
        self.refusal = self.refusal.take().or(later_refusal);
        self.resources.extend(later_objects);
        result
    }

    /// Keeps the first of objects that have one id, and refuses the others.
    pub(super) fn drop_duplicates(&mut self, span: Span) -> Result<(), Problem> {
        if self.resources.len() < 2 {
            return Ok(());
        }
        self.scan(8, span)?;
        let mut seen = FxHashSet::default();
        let refusal = &mut self.refusal;
        let has_stand_ins = self.has_stand_ins;
        let mut stood_in = FxHashSet::default();
        self.resources.retain(|resource| {
            let key = (SmolStr::from(resource.object.api_version()), resource.id());
            if has_stand_ins && resource.is_stand_in() {
                stood_in.insert(key.clone());
            }
            // A stand-in may overstate what a chart holds, so it conflicts with nothing.
            if stood_in.contains(&key) || seen.insert(key) {
                return true;
            }
            let message = format!(
                "{} is in the kustomization twice",
                describe(&resource.object)
            );
            refusal.get_or_insert(Problem::refused(message, resource.object.name_span()));
            false
        });
        Ok(())
    }

    /// A build that has passed a limit gives no objects, since they are half made.
    pub(super) fn finish(self) -> Rendered {
        let mut rendered = self.notes;
        let mut seen = FxHashSet::default();
        rendered
            .problems
            .retain(|problem| seen.insert((problem.span, problem.message.clone())));
        let mut refusal = self.refusal;
        if let Some(excess) = self.budget.excess() {
            rendered.problems.push(excess.clone());
        } else {
            let objects = self.resources.into_iter().map(|resource| resource.object);
            rendered.objects = objects
                .filter(|object| !is_local(object))
                .map(with_text_annotations)
                .collect();
            refusal = refusal.or_else(|| refuse_repeats(&rendered.objects, &self.repeated_keys));
        }
        rendered.problems.splice(0..0, refusal);
        rendered
    }
}
