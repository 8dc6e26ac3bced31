//! Runs templates: their statements, and the state of one render.
//!
//! Follows Go's `src/text/template/exec.go`, and Helm's `pkg/engine/engine.go` for `include` and
//! `tpl`.

use std::ops::Range;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::Span;

use super::error::{Error, Result, refuse};
use super::limits::{self, Budget};
use super::syntax::{Arm, Pipeline, Program, Source, Statement, Template};
use super::text::{Origin, Output, Text};
use super::unknown::Doubts;
use super::value::{Data, Dict, Value};
use super::{NO_VALUE, Options, parse};

/// Templates by name.
#[derive(Clone, Default)]
pub struct Library(FxHashMap<SmolStr, Arc<Template>>);

impl Library {
    /// As in Go, a blank template does not replace one of the same name.
    pub fn add(&mut self, name: &SmolStr, template: &Arc<Template>) {
        if !self.0.contains_key(name) || !template.is_blank() {
            self.0.insert(name.clone(), template.clone());
        }
    }

    pub fn add_definitions(&mut self, program: &Program) {
        for (name, template) in &program.definitions {
            self.add(name, template);
        }
    }
}

/// One running template.
pub(super) struct Frame<'t> {
    pub(super) source: &'t Source,
    pub(super) variables: Vec<Value>,
    output: Output,
    /// The text being run may be run again, so editing it would change several places.
    repeats: bool,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

pub struct Machine<'a> {
    library: &'a Library,
    pub(super) options: &'a Options<'a>,
    /// What the strings now being run by `tpl` define.
    local_libraries: Vec<Library>,
    parsed_strings: FxHashMap<(SmolStr, Span), Rc<Program>>,
    pub(super) budget: Budget,
    depth: usize,
    /// Where the value of the innermost `if`, `with` or `range` is written. Output points here when
    /// its template has no file to point at.
    pub cause: Span,
    /// The dicts into which a collection was inserted. Only these can close a cycle of references.
    linked: Vec<Weak<Dict>>,
    /// How many random values have been drawn.
    pub(super) draws: u64,
    /// The regular expressions whose compilation has been counted against the budget.
    pub(super) patterns: FxHashSet<SmolStr>,
    /// A template has asked the cluster for an object, and was told that there is none.
    pub looked_up: bool,
    pub doubts: Doubts<'a>,
}

/// Dicts that hold themselves would otherwise never be freed.
impl Drop for Machine<'_> {
    fn drop(&mut self) {
        for dict in self.linked.iter().filter_map(Weak::upgrade) {
            let entries = std::mem::take(&mut *dict.entries_mut());
            drop(entries);
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(library: &'a Library, options: &'a Options<'a>) -> Machine<'a> {
        Machine {
            library,
            options,
            local_libraries: Vec::new(),
            parsed_strings: FxHashMap::default(),
            budget: Budget::default(),
            depth: 0,
            cause: Span::NONE,
            linked: Vec::new(),
            draws: 0,
            patterns: FxHashSet::default(),
            looked_up: false,
            doubts: Doubts::default(),
        }
    }

    /// How much of one render's limits it has used, where 1 is all.
    pub fn effort(&self) -> f64 {
        self.budget.share_used()
    }

    pub fn run(&mut self, template: &Template, dot: &Value) -> Result<Text> {
        self.budget.step(template.slots)?;
        let mut variables = vec![Value::default(); template.slots];
        variables[0] = dot.clone();
        let mut frame = Frame {
            source: &template.source,
            variables,
            output: Output::default(),
            repeats: self.depth > 0,
        };
        self.block(&mut frame, &template.body, dot)?;
        Ok(frame.output.finish())
    }

    pub(super) fn include(&mut self, name: &str, dot: &Value) -> Result<Text> {
        let found = self
            .local_libraries
            .iter()
            .rev()
            .chain([self.library])
            .find_map(|library| library.0.get(name));
        match found.cloned() {
            Some(template) => self.run(&template, dot),
            None => refuse(format!("no template {name:?} is defined")),
        }
    }

    /// Runs a string as a template.
    pub(super) fn interpret(&mut self, string: &Value, dot: &Value) -> Result<Value> {
        if !string.str().contains(self.options.delimiters.0) && !string.str().contains(NO_VALUE) {
            return Ok(string.clone());
        }
        let text = string.text();
        let key = (
            text.shared().clone(),
            text.locate(0..text.as_str().len()).span,
        );
        let program = match self.parsed_strings.get(&key) {
            Some(program) => program.clone(),
            None => {
                self.budget.step(text.as_str().len() / 64)?;
                let program = Rc::new(parse(
                    Source {
                        name: SmolStr::default(),
                        text,
                    },
                    self.options.delimiters,
                )?);
                self.budget.step(4 * program.words)?;
                self.parsed_strings.entry(key).or_insert(program).clone()
            }
        };
        let mut definitions = Library::default();
        self.budget.step(program.definitions.len())?;
        definitions.add_definitions(&program);
        self.local_libraries.push(definitions);
        let output = self.run(&program.main, dot);
        self.local_libraries.pop();
        Ok(output?.without(NO_VALUE).into())
    }

    /// Changes a dict in place.
    pub(super) fn insert(&mut self, dict: &Rc<Dict>, key: SmolStr, value: Value) {
        if value.is_collection() && !dict.linked.replace(true) {
            self.linked.push(Rc::downgrade(dict));
        }
        let replaced = dict.entries_mut().insert(key, value);
        drop(replaced);
    }

    pub(super) fn enter(&mut self) -> Result<()> {
        if self.depth >= limits::CALL_DEPTH {
            return Err(Error::limit(format!(
                "recurses deeper than {} levels",
                limits::CALL_DEPTH
            )));
        }
        self.depth += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    fn block(&mut self, frame: &mut Frame<'_>, body: &[Statement], dot: &Value) -> Result<Flow> {
        self.enter()?;
        let mut flow = Ok(Flow::Next);
        for statement in body {
            flow = self.statement(frame, statement, dot);
            if !matches!(flow, Ok(Flow::Next)) {
                break;
            }
        }
        self.leave();
        flow
    }

    fn statement(
        &mut self,
        frame: &mut Frame<'_>,
        statement: &Statement,
        dot: &Value,
    ) -> Result<Flow> {
        let (written, range) = match statement {
            Statement::Choice { arms, otherwise } => {
                return self.choice(frame, arms, otherwise, dot);
            }
            Statement::Range {
                over,
                body,
                otherwise,
            } => {
                return self.range(frame, over, body, otherwise, dot);
            }
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Text(range) => (self.copy(frame, range), range),
            Statement::Action(pipeline) => (self.action(frame, pipeline, dot), &pipeline.range),
            Statement::Template {
                name,
                dot: argument,
                range,
            } => (self.template(frame, name, argument.as_ref(), dot), range),
        };
        written
            .map(|()| Flow::Next)
            .map_err(|error| frame.source.blame(error, range))
    }

    fn write(&mut self, output: &mut Output, write: impl FnOnce(&mut Output)) -> Result<()> {
        let before = output.weight();
        write(output);
        self.budget.step(1)?;
        self.budget.allocate(output.weight() - before)?;
        limits::check_size(output.weight())
    }

    fn copy(&mut self, frame: &mut Frame<'_>, range: &Range<usize>) -> Result<()> {
        let text = &frame.source.text;
        let editable = !frame.repeats;
        let cause = self.cause;
        self.write(&mut frame.output, |output| {
            if text.is_marked() {
                output.push_slice(text, range.clone(), editable);
            } else {
                output.push_from(&text.as_str()[range.clone()], Origin::cause(cause));
            }
        })
    }

    fn action(&mut self, frame: &mut Frame<'_>, pipeline: &Pipeline, dot: &Value) -> Result<()> {
        let mut value = self.pipeline(frame, pipeline, dot)?;
        if !pipeline.targets.is_empty() {
            return Ok(());
        }
        if value.is_nil() {
            value = NO_VALUE.into();
        }
        self.doubts.note_printed(&value);
        value.measure(&mut self.budget, 0)?;
        let cause = frame.source.span(&pipeline.range).or(self.cause);
        self.write(&mut frame.output, |output| value.write(output, cause))
    }

    fn template(
        &mut self,
        frame: &mut Frame<'_>,
        name: &str,
        argument: Option<&Pipeline>,
        dot: &Value,
    ) -> Result<()> {
        let dot = argument
            .map(|pipeline| self.pipeline(frame, pipeline, dot))
            .transpose()?;
        let text = self.include(name, &dot.unwrap_or_default())?;
        self.write(&mut frame.output, |output| {
            output.push_slice(&text, 0..text.as_str().len(), true)
        })
    }

    fn choice(
        &mut self,
        frame: &mut Frame<'_>,
        arms: &[Arm],
        otherwise: &[Statement],
        dot: &Value,
    ) -> Result<Flow> {
        for arm in arms {
            let value = self.pipeline(frame, &arm.test, dot)?;
            if self.doubts.truth(&value) {
                let outer = self.cause;
                self.cause = value.origin.span.or(outer);
                let flow = self.block(frame, &arm.body, if arm.sets_dot { &value } else { dot });
                self.cause = outer;
                return flow;
            }
        }
        self.block(frame, otherwise, dot)
    }

    fn range(
        &mut self,
        frame: &mut Frame<'_>,
        over: &Pipeline,
        body: &[Statement],
        otherwise: &[Statement],
        dot: &Value,
    ) -> Result<Flow> {
        let collection = self.pipeline(frame, over, dot)?.plain();
        let turns = self.turns(&collection).map_err(|error| {
            frame
                .source
                .blame(self.doubts.excuse(error, &collection), &over.range)
        })?;
        if !self.doubts.truth(&collection) || turns.is_empty() {
            return self.block(frame, otherwise, dot);
        }
        let repeated = frame.repeats;
        let outer = self.cause;
        frame.repeats |= turns.len() > 1;
        let mut flow = Ok(Flow::Next);
        for (key, item) in turns {
            self.cause = item.origin.span.or(outer);
            // The last variable takes the item, and one before it takes the key.
            for (&slot, value) in over.targets.iter().rev().zip([item.clone(), key]) {
                frame.variables[slot] = value;
            }
            flow = self.block(frame, body, &item);
            if matches!(flow, Ok(Flow::Break) | Err(_)) {
                break;
            }
        }
        frame.repeats = repeated;
        self.cause = outer;
        flow.map(|_| Flow::Next)
    }

    fn pay_for_turns(&mut self, count: usize) -> Result<()> {
        self.budget.step(count)?;
        self.budget.allocate(count * size_of::<(Value, Value)>())
    }

    /// The key and item of each turn of a loop.
    fn turns(&mut self, collection: &Value) -> Result<Vec<(Value, Value)>> {
        if let Some(items) = collection.as_list() {
            self.pay_for_turns(items.len())?;
            return Ok(items
                .iter()
                .enumerate()
                .map(|(index, item)| (index.into(), item.clone()))
                .collect());
        }
        match &collection.data {
            Data::Nil => Ok(Vec::new()),
            Data::Dict(dict) => {
                self.pay_for_turns(dict.len())?;
                Ok(dict
                    .entries()
                    .iter()
                    .map(|(key, item)| (key.clone().into(), item.clone()))
                    .collect())
            }
            Data::Int(count) | Data::Long(count) => {
                let count = usize::try_from(*count).unwrap_or_default();
                self.pay_for_turns(count)?;
                Ok((0..count)
                    .map(|index| (index.into(), index.into()))
                    .collect())
            }
            _ => refuse(format!("range cannot iterate over a {}", collection.kind())),
        }
    }
}
