//! Evaluates a state as its first plan would: block by block, each after what it needs.
//!
//! This is abstract interpretation in one pass over `Outline::order`. A value that cannot be computed
//! is an `Unknown`, which records when Terraform would know it and which blocks it comes from. Each
//! instance of a module has a frame that holds its values.

mod computed;
mod deferral;
mod imports;
mod instances;

use std::sync::OnceLock;

use imports::{Imports, Keys};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_hcl::{Declaration, Evaluator, Expr, Kind, KnownAt, Origin, Value, conform};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span};

use super::frames::{Call, Frame, Names, Repetition};
use super::hazards::Races;
use super::outline::{ItemId, Outline};
use super::repetition::LateRepetition;
use super::{ABSENT_SOURCE, State};

/// What one instance takes from the evaluator's budget of steps, which bounds memory too.
const INSTANCE_COST: u64 = 16;

/// One instance of a resource, data source, provider or absent module.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    /// Its arguments, with each nested block as a list.
    pub(crate) settings: Value,
    /// False if it depends on a `count` or `for_each` that wavegraph cannot compute.
    pub(crate) is_certain: bool,
    /// For a data source: how sure it is that the plan leaves it unread.
    pub(crate) deferral: KnownAt,
    /// An `import` block adopts it, so it exists already.
    pub(crate) is_imported: bool,
}

/// What a `local-exec` provisioner runs.
#[derive(Debug)]
pub(crate) struct Command {
    pub(crate) item: ItemId,
    pub(crate) text: Value,
    pub(crate) directory: Value,
    pub(crate) span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Evaluated {
    /// By item.
    pub(crate) instances: Vec<Vec<Instance>>,
    /// The root module's outputs, as an object.
    pub(crate) outputs: Value,
    /// The outputs of the call that stands for a Terragrunt unit's absent source.
    pub(crate) absent_source: Option<Value>,
    pub(crate) commands: Vec<Command>,
    pub(super) late_repetitions: Vec<LateRepetition>,
    /// References that make an expression fail, where nothing catches that.
    pub(crate) failures: FxHashSet<Span>,
    /// The same and the calls that fail, each with its block. Those calls have no span.
    failed: FxHashSet<(ItemId, Span)>,
    pub(crate) problems: Vec<Problem>,
    /// They follow from the instances, and are found when first asked for.
    pub(super) races: OnceLock<Races>,
}

/// What a state is given from outside.
pub(crate) struct Given<'a> {
    /// Its number in origins.
    pub(crate) state: usize,
    pub(crate) variables: &'a FxHashMap<SmolStr, Value>,
    /// More variables are set somewhere unseen, so no default is sure to stand.
    pub(crate) has_other_variables: bool,
    pub(crate) workspace: Option<&'a str>,
    /// The outputs of the state that a data source of this type and settings reads.
    pub(crate) outputs_for: &'a dyn Fn(&str, &Value) -> Option<Value>,
}

pub(super) struct Run<'a> {
    pub(super) outline: &'a Outline,
    given: &'a Given<'a>,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) frames: Vec<Frame>,
    /// By module.
    frames_of: Vec<Vec<usize>>,
    workspace: Value,
    imports: &'a Imports,
    /// The instances that were taken to be adopted.
    adopted: Vec<(ItemId, Keys)>,
    /// The instances of data sources that find no object in their cluster, by item and number.
    missing: &'a FxHashSet<(ItemId, usize)>,
    /// By item, some resource that it depends on, however indirectly.
    upstream: Vec<Option<ItemId>>,
    pub(super) result: Evaluated,
}

pub(crate) fn evaluate(sources: &Sources, outline: &Outline, given: &Given) -> Evaluated {
    evaluate_without(sources, outline, given, &FxHashSet::default())
}

/// The keys that `import` blocks name are known only at the end. If they leave out an instance that
/// was taken to be adopted, a second pass corrects that.
fn evaluate_without(
    sources: &Sources,
    outline: &Outline,
    given: &Given,
    missing: &FxHashSet<(ItemId, usize)>,
) -> Evaluated {
    let all = Imports::of_all(outline.imports().into_iter().map(|(_, resource)| resource));
    let mut first = pass(sources, outline, given, &all, missing);
    let named = first.evaluate_imports();
    if first
        .adopted
        .iter()
        .all(|(resource, keys)| named.has(*resource, keys))
    {
        return first.finish();
    }
    pass(sources, outline, given, &named, missing).finish()
}

impl State {
    pub(super) fn given<'a>(
        &'a self,
        outputs_for: &'a dyn Fn(&str, &Value) -> Option<Value>,
    ) -> Given<'a> {
        Given {
            state: self.number,
            variables: &self.variables.values,
            has_other_variables: self.variables.has_others,
            workspace: self.variables.workspace.as_deref(),
            outputs_for,
        }
    }

    /// What fails only if these instances of data sources find no object, by block.
    pub(crate) fn failures_without(
        &self,
        sources: &Sources,
        missing: &[(ItemId, usize)],
    ) -> Vec<(ItemId, Span)> {
        // Other states' outputs are then unknown, which makes nothing fail.
        let given = self.given(&|_, _| None);
        let missing = missing.iter().copied().collect();
        let failed = evaluate_without(sources, &self.outline, &given, &missing).failed;
        let mut new: Vec<_> = failed.difference(&self.values.failed).copied().collect();
        new.sort_by_key(|&(item, span)| (item, span.start));
        new
    }
}

fn pass<'a>(
    sources: &'a Sources,
    outline: &'a Outline,
    given: &'a Given<'a>,
    imports: &'a Imports,
    missing: &'a FxHashSet<(ItemId, usize)>,
) -> Run<'a> {
    let mut run = Run {
        upstream: deferral::upstream_resources(outline),
        outline,
        given,
        evaluator: Evaluator::new(sources, &outline.root().directory),
        frames: Vec::new(),
        frames_of: vec![Vec::new(); outline.modules.len()],
        workspace: given.workspace.map_or_else(Value::opaque, Value::text),
        imports,
        adopted: Vec::new(),
        missing,
        result: Evaluated {
            instances: vec![Vec::new(); outline.items.len()],
            ..Evaluated::default()
        },
    };
    run.add_frame(Frame {
        is_certain: true,
        ..Frame::default()
    });
    for &item in &outline.order {
        let module = outline.items[item].module;
        for at in 0..run.frames_of[module].len() {
            run.item(item, run.frames_of[module][at]);
        }
    }
    run
}

impl<'a> Run<'a> {
    fn finish(mut self) -> Evaluated {
        let outputs = self.inside(0, |_, names| names.outputs(&names.frames[0]));
        let call = self.outline.root().find(Kind::Module, "", ABSENT_SOURCE);
        let absent_source = call.and_then(|call| self.frames[0].values[call].clone());
        Evaluated {
            outputs,
            absent_source,
            problems: self.evaluator.problems,
            ..self.result
        }
    }

    fn add_frame(&mut self, mut frame: Frame) -> usize {
        frame.values = vec![None; self.outline.modules[frame.module].module.declarations.len()];
        self.frames_of[frame.module].push(self.frames.len());
        self.frames.push(frame);
        self.frames.len() - 1
    }

    fn inside<T>(&mut self, frame: usize, work: impl FnOnce(&mut Evaluator<'a>, &Names) -> T) -> T {
        let names = Names {
            outline: self.outline,
            frames: &self.frames,
            frame,
            workspace: &self.workspace,
        };
        work(&mut self.evaluator, &names)
    }

    pub(super) fn value(&mut self, frame: usize, expr: &Expr) -> Value {
        self.inside(frame, |evaluator, names| evaluator.value(expr, names))
    }

    fn item(&mut self, item: ItemId, frame: usize) {
        let declaration = self.outline.declaration(item);
        let value = match declaration.kind {
            Kind::Settings | Kind::Other => return,
            Kind::Variable => Some(self.variable(item, frame)),
            Kind::Local | Kind::Output => declaration
                .body
                .expr("value")
                .map(|value| self.value(frame, value)),
            Kind::Module if self.outline.callee(item).is_some() => {
                self.call(item, frame);
                None
            }
            _ => Some(self.block(item, frame)),
        };
        let holder = self.outline.module_of(item);
        self.frames[frame].values[item - holder.items.start] = value;
        if declaration.kind == Kind::Output
            && let Some(caller) = self.frames[frame].caller
            && let Some(call) = holder.call
            && let Some(call) = self.frames[caller].calls.get_mut(&call)
        {
            // The cached value of the call lacks this output.
            call.value.take();
            call.by_output.get_mut().remove(&declaration.name);
        }
        let failures = self.evaluator.failures.drain(..);
        for span in failures.filter(|_| self.frames[frame].is_certain) {
            self.result.failures.insert(span);
            self.result.failed.insert((item, span));
        }
    }

    /// Follows `internal/tofu/eval_variable.go` in OpenTofu.
    fn variable(&mut self, item: ItemId, frame: usize) -> Value {
        let declaration = self.outline.declaration(item);
        let value = self
            .passed_value(item, frame)
            .filter(|value| !value.is_null() || self.is_nullable(declaration))
            .or_else(|| self.constant(declaration, "default"))
            .unwrap_or_else(Value::opaque);
        match declaration.body.expr("type") {
            Some(constraint) => conform(&mut self.evaluator, value, constraint),
            None => value,
        }
    }

    /// What the module's call passes for a variable, or what a root module is given.
    fn passed_value(&mut self, variable: ItemId, frame: usize) -> Option<Value> {
        let outline = self.outline;
        let name = &outline.declaration(variable).name;
        let Some((call, caller)) = outline
            .module_of(variable)
            .call
            .zip(self.frames[frame].caller)
        else {
            let given = self.given.variables.get(name).cloned();
            return given.or_else(|| self.given.has_other_variables.then(Value::opaque));
        };
        let position = outline.module_of(variable).arguments.get(name)?.attribute;
        let argument = &outline.declaration(call).body.attributes[position].value;
        let binding = self.frames[frame].repeat.binding.clone();
        Some(self.inside(caller, |evaluator, names| {
            evaluator.with(binding, |it| it.value(argument, names))
        }))
    }

    fn is_nullable(&mut self, variable: &Declaration) -> bool {
        self.constant(variable, "nullable")
            .and_then(|it| it.to_bool())
            != Some(false)
    }

    /// A setting that may refer to nothing.
    fn constant(&mut self, declaration: &Declaration, name: &str) -> Option<Value> {
        Some(self.evaluator.value(declaration.body.expr(name)?, &()))
    }

    /// Adds a frame for each instance of a module call.
    fn call(&mut self, item: ItemId, caller: usize) {
        let Some(Ok(module)) = self.outline.items[item].callee else {
            return;
        };
        let size = INSTANCE_COST + self.outline.modules[module].module.declarations.len() as u64;
        let (repetition, repeats) = self.repeats(item, caller, size);
        let is_certain =
            self.frames[caller].is_certain && !matches!(repetition, Repetition::Unknown(_));
        let deferral = self.deferral(item, caller, |setting| setting == "depends_on");
        let mut frames = Vec::new();
        for repeat in repeats {
            frames.push(self.add_frame(Frame {
                module,
                caller: Some(caller),
                repeat,
                is_certain,
                deferral: deferral.clone(),
                ..Frame::default()
            }));
        }
        let call = Call {
            frames,
            repetition,
            value: Default::default(),
            by_output: Default::default(),
        };
        self.frames[caller].calls.insert(item, call);
    }

    fn origin(&self, item: ItemId, known_at: KnownAt) -> Origin {
        Origin {
            state: self.given.state,
            item,
            known_at,
        }
    }
}
