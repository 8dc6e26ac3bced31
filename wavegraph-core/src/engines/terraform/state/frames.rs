//! The values in each instance of each module, and what names mean there.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_hcl::{Kind, Scope, Unknown, Value, absolute_path, any_number_of};
use wavegraph_source::path;

use super::outline::{ItemId, Outline};

/// One instance of a block.
#[derive(Clone, Debug, Default)]
pub(super) struct Repeat {
    pub(super) key: Option<SmolStr>,
    /// `each` or `count`.
    pub(super) binding: Option<(SmolStr, Value)>,
}

/// How a block's instances make up its value.
#[derive(Clone, Debug)]
pub(super) enum Repetition {
    Once,
    Count,
    ForEach,
    /// The instances are not known, so one stands for them all.
    Unknown(Unknown),
}

impl Repetition {
    pub(super) fn gather(&self, mut instances: Vec<(Option<SmolStr>, Value)>) -> Value {
        match self {
            Repetition::Once => instances.pop().unwrap_or_default().1,
            Repetition::Count => Value::list(instances.into_iter().map(|(_, value)| value)),
            Repetition::ForEach => Value::object(
                instances
                    .into_iter()
                    .filter_map(|(key, it)| Some((key?, it))),
            ),
            Repetition::Unknown(shape) => {
                any_number_of(shape, instances.pop().unwrap_or_default().1)
            }
        }
    }
}

/// One instance of a module.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) module: usize,
    pub(super) caller: Option<usize>,
    pub(super) repeat: Repeat,
    /// Whether it surely exists.
    pub(super) is_certain: bool,
    /// What the `depends_on` of the calls above holds its data sources back for.
    pub(super) deferral: Unknown,
    /// By declaration.
    pub(super) values: Vec<Option<Value>>,
    pub(super) calls: FxHashMap<ItemId, Call>,
}

pub(super) struct Call {
    pub(super) repetition: Repetition,
    pub(super) frames: Vec<usize>,
    /// Made from the outputs evaluated so far, and emptied when another is.
    pub(super) value: OnceCell<Value>,
    /// As `value`, but with only one output, so that a module with many is not gathered again for each.
    pub(super) by_output: RefCell<FxHashMap<SmolStr, Value>>,
}

pub(super) struct Names<'a> {
    pub(super) outline: &'a Outline,
    pub(super) frames: &'a [Frame],
    pub(super) frame: usize,
    /// One value for all uses, so that two of them are seen to be the same.
    pub(super) workspace: &'a Value,
}

impl Names<'_> {
    /// The outputs of a module's instance.
    pub(super) fn outputs(&self, frame: &Frame) -> Value {
        let module = &self.outline.modules[frame.module].module;
        let outputs = module
            .declarations
            .iter()
            .zip(&frame.values)
            .filter(|(it, _)| it.kind == Kind::Output);
        let entries = outputs
            .map(|(it, value)| (it.name.clone(), value.clone().unwrap_or_else(Value::opaque)));
        Value::open_object(
            entries.collect(),
            (!module.problems.is_empty()).then(Default::default),
        )
    }

    /// The call of the module `name`, if its files are at hand.
    fn call_named(&self, name: &str) -> Option<&Call> {
        let frame = &self.frames[self.frame];
        let holder = &self.outline.modules[frame.module];
        frame
            .calls
            .get(&(holder.items.start + holder.module.find(Kind::Module, "", name)?))
    }

    /// The value of `call`, as if its module had no other output. None if it lacks that one too.
    fn with_only(&self, call: &Call, output: &str) -> Option<Value> {
        let module = &self.outline.modules[self.frames[*call.frames.first()?].module].module;
        let index = module.find(Kind::Output, "", output)?;
        let instance = |&frame: &usize| {
            let frame = &self.frames[frame];
            let value = frame.values[index].clone().unwrap_or_else(Value::opaque);
            (frame.repeat.key.clone(), Value::object([(output, value)]))
        };
        let mut by_output = call.by_output.borrow_mut();
        let value = by_output.entry(output.into()).or_insert_with(|| {
            call.repetition
                .gather(call.frames.iter().map(instance).collect())
        });
        Some(value.clone())
    }

    fn call_value(&self, call: &Call) -> Value {
        let instance = |&frame: &usize| {
            (
                self.frames[frame].repeat.key.clone(),
                self.outputs(&self.frames[frame]),
            )
        };
        call.value
            .get_or_init(|| {
                call.repetition
                    .gather(call.frames.iter().map(instance).collect())
            })
            .clone()
    }
}

impl Scope for Names<'_> {
    fn lookup_for(&self, names: &[&str], attribute: &str) -> Option<(Value, usize)> {
        if let ["module", name] = names
            && let Some(call) = self.call_named(name)
            && !matches!(call.repetition, Repetition::Once)
            && let Some(value) = self.with_only(call, attribute)
        {
            return Some((value, 2));
        }
        self.lookup(names)
    }

    fn lookup(&self, names: &[&str]) -> Option<(Value, usize)> {
        if let ["module", name, output] = names
            && let Some(call) = self.call_named(name)
            && matches!(call.repetition, Repetition::Once)
            && let Some(value) = self.with_only(call, output)
        {
            return Some((value, 2));
        }

        let frame = &self.frames[self.frame];
        let holder = &self.outline.modules[frame.module];
        let root = &self.outline.root().directory;
        let value = match names {
            ["path", "module", ..] if holder.module.directory.starts_with('/') => {
                Value::text(absolute_path(&holder.module.directory))
            }
            ["path", "module", ..] => Value::text(path::relative(root, &holder.module.directory)),
            ["path", "root", ..] => Value::text("."),
            ["path", "cwd", ..] => Value::text(absolute_path(root)),
            ["terraform" | "tofu", "workspace", ..] => self.workspace.clone(),
            _ => {
                let (index, taken) = holder.module.resolve(names)?;
                let call = frame.calls.get(&(holder.items.start + index));
                let value = call
                    .map(|call| self.call_value(call))
                    .or_else(|| frame.values[index].clone())?;
                return Some((value, taken));
            }
        };
        Some((value, 2))
    }
}
