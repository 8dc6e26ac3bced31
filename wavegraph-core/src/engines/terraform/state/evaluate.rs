//! Evaluates a state as its first plan would: block by block, each after what it needs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_hcl::{Evaluator, Expr, Kind, KnownAt, Origin, Unknown, Value, conform};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span};

use super::frames::{Call, Frame, Names, Repetition};
use super::outline::{ItemId, Outline};
use super::repetition::LateRepetition;
use super::settings::{absent_outputs, settings, with_repeats};
use super::{ABSENT_SOURCE, documents};

/// The steps that one instance counts as, for what it takes to store.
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
}

/// What a `local-exec` provisioner runs.
#[derive(Debug)]
pub(crate) struct Command {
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
    pub(crate) problem: Option<Problem>,
}

/// What a state is given from outside.
pub(crate) struct Given<'a> {
    /// Its number in origins.
    pub(crate) state: usize,
    pub(crate) variables: &'a FxHashMap<SmolStr, Value>,
    /// More variables are set somewhere unseen, so no default is sure to stand.
    pub(crate) has_other_variables: bool,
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
    imported: FxHashSet<ItemId>,
    /// By item, some resource that it depends on, however indirectly.
    upstream: Vec<Option<ItemId>>,
    pub(super) result: Evaluated,
}

pub(crate) fn evaluate(sources: &Sources, outline: &Outline, given: &Given) -> Evaluated {
    let mut upstream = vec![None; outline.items.len()];
    for &item in &outline.order {
        let mut needed = outline.items[item].needs.iter().map(|it| it.on);
        upstream[item] = needed.find_map(|it| {
            if outline.is_managed(it) {
                Some(it)
            } else {
                upstream[it]
            }
        });
    }
    let mut run = Run {
        upstream,
        outline,
        given,
        evaluator: Evaluator::new(sources, &outline.root().directory),
        frames: Vec::new(),
        frames_of: vec![Vec::new(); outline.modules.len()],
        workspace: Value::opaque(),
        imported: outline.imported(),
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
    let outputs = run.inside(0, |_, names| names.outputs(&names.frames[0]));
    let call = outline.root().find(Kind::Module, "", ABSENT_SOURCE);
    let absent_source = call.and_then(|call| run.frames[0].values[call].clone());
    Evaluated {
        outputs,
        absent_source,
        problem: run.evaluator.problem,
        ..run.result
    }
}

impl<'a> Run<'a> {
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
            Kind::Settings | Kind::Other => None,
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
        if let (Kind::Output, Some(caller), Some(call)) =
            (declaration.kind, self.frames[frame].caller, holder.call)
        {
            self.frames[caller]
                .calls
                .entry(call)
                .and_modify(|call| drop(call.value.take()));
        }
        let failures = self.evaluator.failures.drain(..);
        self.result
            .failures
            .extend(failures.filter(|_| self.frames[frame].is_certain));
    }

    fn variable(&mut self, item: ItemId, frame: usize) -> Value {
        let declaration = self.outline.declaration(item);
        let passed = match self
            .outline
            .module_of(item)
            .call
            .zip(self.frames[frame].caller)
        {
            Some((call, caller)) => self
                .outline
                .declaration(call)
                .body
                .expr(&declaration.name)
                .map(|argument| {
                    let binding = self.frames[frame].repeat.binding.clone();
                    self.inside(caller, |evaluator, names| {
                        evaluator.with(binding, |it| it.value(argument, names))
                    })
                }),
            None => {
                let given = self.given.variables.get(&declaration.name).cloned();
                given.or_else(|| self.given.has_other_variables.then(Value::opaque))
            }
        };
        let mut setting = |name| {
            declaration
                .body
                .expr(name)
                .map(|expr| self.evaluator.value(expr, &()))
        };
        let passed = passed.filter(|it| {
            !it.is_null() || setting("nullable").and_then(|it| it.to_bool()) != Some(false)
        });
        let value = passed
            .or_else(|| setting("default"))
            .unwrap_or_else(Value::opaque);
        match declaration.body.expr("type") {
            Some(constraint) => conform(&mut self.evaluator, value, constraint),
            None => value,
        }
    }

    fn call(&mut self, item: ItemId, caller: usize) {
        let Some(Ok(module)) = self.outline.items[item].callee else {
            return;
        };
        let size = INSTANCE_COST + self.outline.modules[module].module.declarations.len() as u64;
        let (repetition, repeats) = self.repeats(item, caller, size);
        let is_certain =
            self.frames[caller].is_certain && !matches!(repetition, Repetition::Unknown(_));
        let deferral = self.deferral(item, caller, |setting| setting == "depends_on");
        let frames = repeats.into_iter().map(|repeat| {
            let deferral = deferral.clone();
            self.add_frame(Frame {
                module,
                caller: Some(caller),
                repeat,
                is_certain,
                deferral,
                ..Frame::default()
            })
        });
        let call = Call {
            frames: frames.collect(),
            repetition,
            value: Default::default(),
        };
        self.frames[caller].calls.insert(item, call);
    }

    /// The resources that the plan must leave `item` waiting for: those that its settings name directly.
    fn deferral(&self, item: ItemId, frame: usize, counts: impl Fn(&str) -> bool) -> Unknown {
        let (outline, mut deferral) = (self.outline, self.frames[frame].deferral.clone());
        let first = outline.module_of(item).items.start;
        for (target, mention) in outline
            .declaration(item)
            .references
            .iter()
            .filter(|(_, it)| counts(&it.setting))
        {
            let target = first + target;
            if mention.setting == "depends_on" || outline.declaration(target).kind == Kind::Resource
            {
                let lateness = outline
                    .managed_in(target)
                    .map(|it| self.pendency(it))
                    .max()
                    .unwrap_or_default();
                if lateness > KnownAt::Plan {
                    deferral.absorb(&Unknown::from_origin(self.origin(target, lateness)));
                }
            }
        }
        if let Some(maker) = self
            .indirectly_awaited(item)
            .filter(|_| deferral.contents == KnownAt::Plan)
        {
            deferral.absorb(&Unknown::from_origin(self.origin(maker, KnownAt::Probably)));
        }
        deferral
    }

    /// With a condition, or `depends_on` something other than a resource, all that lies behind counts.
    fn indirectly_awaited(&self, item: ItemId) -> Option<ItemId> {
        let outline = self.outline;
        let (declaration, first) = (
            outline.declaration(item),
            outline.module_of(item).items.start,
        );
        let has_conditions = declaration
            .body
            .blocks_named("lifecycle")
            .any(|it| !it.body.blocks.is_empty());
        let named = declaration
            .references
            .iter()
            .filter(|(_, it)| it.setting == "depends_on");
        named
            .map(|(target, _)| first + target)
            .filter(|&it| !matches!(outline.declaration(it).kind, Kind::Resource | Kind::Data))
            .flat_map(|it| {
                outline
                    .callee(it)
                    .map_or(it..it + 1, |callee| callee.items.clone())
            })
            .chain(has_conditions.then_some(item))
            .find_map(|it| self.upstream[it])
    }

    /// How sure it is that the first plan creates something for `item`.
    fn pendency(&self, item: ItemId) -> KnownAt {
        let is_unsure = self.imported.contains(&item)
            || self
                .outline
                .absent(item)
                .is_some_and(|absent| absent.known.is_none());
        let of = |it: &Instance| {
            if it.is_certain && !is_unsure {
                KnownAt::Apply
            } else {
                KnownAt::Probably
            }
        };
        self.result.instances[item]
            .iter()
            .map(of)
            .max()
            .unwrap_or_default()
    }

    fn origin(&self, item: ItemId, lateness: KnownAt) -> Origin {
        Origin {
            state: self.given.state,
            item,
            lateness,
        }
    }

    fn block(&mut self, item: ItemId, frame: usize) -> Value {
        let (repetition, repeats) = self.repeats(item, frame, INSTANCE_COST);
        let is_certain =
            self.frames[frame].is_certain && !matches!(repetition, Repetition::Unknown(_));
        let failures = self.evaluator.failures.len();
        let instances = repeats
            .into_iter()
            .map(|it| (it.key, self.instance(item, frame, it.binding, is_certain)));
        let value = repetition.gather(instances.collect());
        if !is_certain {
            self.evaluator.failures.truncate(failures);
        }
        value
    }

    fn instance(
        &mut self,
        item: ItemId,
        frame: usize,
        binding: Option<(SmolStr, Value)>,
        is_certain: bool,
    ) -> Value {
        let declaration = self.outline.declaration(item);
        // Only the built-in provider can promise that an attribute will not be null.
        let never_null = declaration.type_name == "terraform_data";
        let lateness = if self.imported.contains(&item) {
            KnownAt::Plan
        } else {
            KnownAt::Apply
        };
        let own = Arc::new(Unknown {
            never_null,
            ..Unknown::from_origin(self.origin(item, lateness))
        });
        let rest = (declaration.kind == Kind::Resource).then_some(&own);
        for block in declaration
            .body
            .blocks_named("provisioner")
            .filter(|it| it.body.expr("when").is_none())
        {
            let failures = self.evaluator.failures.len();
            let [text, directory] = ["command", "working_dir"].map(|name| {
                block
                    .body
                    .expr(name)
                    .map_or(Value::Null, |it| self.value(frame, it))
            });
            self.evaluator.failures.truncate(failures);
            let span = block
                .body
                .expr("command")
                .map_or(declaration.header, |it| it.span);
            self.result.commands.push(Command {
                text,
                directory,
                span,
            });
        }
        let settings = self.inside(frame, |evaluator, names| {
            evaluator.with(binding, |evaluator| {
                settings(evaluator, names, declaration, rest)
            })
        });
        let (value, deferral) = match (declaration.kind, self.outline.absent(item)) {
            (Kind::Data | Kind::Ephemeral, _) => self.data(item, frame, &settings),
            (_, Some(absent)) => (absent_outputs(absent, &settings, &own), KnownAt::Plan),
            _ => (
                with_repeats(&declaration.type_name, &settings, &own),
                KnownAt::Plan,
            ),
        };
        self.result.instances[item].push(Instance {
            settings,
            is_certain,
            deferral,
        });
        value
    }

    fn data(&mut self, item: ItemId, frame: usize, settings: &Value) -> (Value, KnownAt) {
        let mut rest = Unknown::from_origin(self.origin(item, KnownAt::Plan)).holding_too(settings);
        rest.absorb(&self.deferral(item, frame, |_| true));
        rest.shape = rest.contents;
        rest.is_whole = true;
        let deferral = rest.shape;
        let mut entries = settings.entries().to_vec();
        let type_name = &self.outline.declaration(item).type_name;
        if let Some(outputs) =
            (self.given.outputs_for)(type_name, settings).filter(|_| deferral == KnownAt::Plan)
        {
            entries.extend(
                ["outputs", "values", "nonsensitive_values"]
                    .map(|name| (name.into(), outputs.clone())),
            );
        }
        if deferral == KnownAt::Plan {
            entries.extend(
                documents::attributes(&mut self.evaluator, type_name, settings)
                    .into_iter()
                    .flatten(),
            );
        }
        (Value::open_object(entries, Some(Arc::new(rest))), deferral)
    }
}
