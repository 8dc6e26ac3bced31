//! What a kustomization has gathered so far.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Form, Node, Span, Value};

use super::config::Config;
use super::limits::Growth;
use super::resource::{Resource, describe};

#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    pub(super) resources: Vec<Resource>,
    /// The contents of `configurations` files, which pass from bases to their overlays.
    pub(super) configurations: Vec<Node>,
    /// The entries of `vars`, likewise.
    pub(super) variables: Vec<Node>,
    /// Everything but objects.
    pub(super) notes: Rendered,
    /// Keys that a mapping has twice. They do harm only if they reach the output.
    pub(super) repeated_keys: Vec<Span>,
    pub(super) growth: Growth,
    has_stand_ins: bool,
}

impl Build {
    pub(super) fn config(&self) -> Arc<Config> {
        Config::with(&self.configurations)
    }

    pub(super) fn report(&mut self, problem: Problem) {
        self.notes.problems.push(problem);
    }

    /// Keeps the problem of a step that failed, so that the next one can run.
    pub(super) fn attempt<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    /// Runs one of several steps that do not depend on each other's success.
    pub(super) fn each(&mut self, step: impl FnOnce(&mut Build) -> Result<(), Problem>) {
        let result = step(self);
        self.attempt(result);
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

    /// Takes in another renderer's result.
    pub(super) fn add_rendered(
        &mut self,
        mut rendered: Rendered,
        make: impl Fn(Object) -> Resource,
    ) {
        self.has_stand_ins |= !rendered.remotes.is_empty();
        std::mem::take(&mut rendered.objects)
            .into_iter()
            .for_each(|object| self.add(make(object)));
        self.notes.absorb(rendered);
    }

    pub(super) fn add_base(&mut self, base: Build) {
        self.resources.extend(base.resources);
        base.configurations
            .into_iter()
            .for_each(|file| self.add_configuration(file));
        self.variables.extend(base.variables);
        self.repeated_keys.extend(base.repeated_keys);
        self.notes.absorb(base.notes);
        self.has_stand_ins |= base.has_stand_ins;
    }

    pub(super) fn add_configuration(&mut self, file: Node) {
        if !self.configurations.contains(&file) {
            self.configurations.push(file);
        }
    }

    /// Keeps the first of objects that have one id, and refuses the others.
    pub(super) fn drop_duplicates(&mut self) {
        if self.resources.len() < 2 {
            return;
        }
        let mut seen = FxHashSet::default();
        let problems = &mut self.notes.problems;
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
            problems.push(Problem::refused(message, resource.object.name_span()));
            false
        });
    }

    pub(super) fn finish(self) -> Rendered {
        let mut rendered = self.notes;
        let is_local = |object: &Object| {
            object
                .annotation("config.kubernetes.io/local-config")
                .text()
                .is_some_and(|flag| flag != "false")
        };
        let objects = self.resources.into_iter().map(|resource| resource.object);
        rendered.objects = objects
            .filter(|object| !is_local(object))
            .map(with_text_annotations)
            .collect();
        if !self.repeated_keys.is_empty() {
            let repeated = self
                .repeated_keys
                .into_iter()
                .map(|key| {
                    (
                        Span {
                            end: key.start,
                            ..key
                        },
                        key,
                    )
                })
                .collect();
            rendered
                .objects
                .iter()
                .for_each(|it| refuse_repeats(&it.node, &repeated, &mut rendered.problems));
        }
        let mut seen = FxHashSet::default();
        rendered
            .problems
            .retain(|problem| seen.insert((problem.span, problem.message.clone())));
        rendered
    }
}

/// Kustomize rewrites annotations as strings, so one that lacks its quotes does no harm.
fn with_text_annotations(mut object: Object) -> Object {
    let annotations = object.metadata().field("annotations");
    if annotations
        .entries()
        .iter()
        .any(|pair| pair.value.as_str().is_none())
    {
        for pair in object
            .node
            .slot("metadata")
            .slot("annotations")
            .entries_mut()
            .into_iter()
            .flatten()
        {
            let form = if pair.value.form == Form::Plain {
                Form::Quoted
            } else {
                pair.value.form
            };
            pair.value = Node {
                value: Value::Str(pair.value.text().unwrap_or_default().into()),
                form,
                ..pair.value
            };
        }
    }
    object
}

/// `repeated` holds each key by its start. Annotations are rewritten, which heals them.
fn refuse_repeats(node: &Node, repeated: &FxHashMap<Span, Span>, problems: &mut Vec<Problem>) {
    for entry in node
        .entries()
        .iter()
        .filter(|entry| entry.key != "annotations")
    {
        let key = repeated.get(&Span {
            start: entry.key_start,
            end: entry.key_start,
            ..node.span
        });
        problems.extend(key.map(|&key| {
            Problem::refused("kustomize refuses a mapping that has this key twice", key)
        }));
        refuse_repeats(&entry.value, repeated, problems);
    }
    node.items()
        .iter()
        .for_each(|item| refuse_repeats(item, repeated, problems));
}
