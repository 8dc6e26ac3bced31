//! A block's arguments as one value, and what an absent module gives back.

use std::sync::Arc;

use indexmap::IndexMap;
use smol_str::SmolStr;
use wavegraph_hcl::{
    Block, Body, Declaration, Evaluator, Kind, KnownAt, Scope, Sketch, Unknown, Value,
    any_number_of,
};

use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::source::Absent;

/// What Terraform itself reads in a block, and does not pass on.
const META_ARGUMENTS: [&str; 8] = [
    "count",
    "for_each",
    "depends_on",
    "provider",
    "providers",
    "lifecycle",
    "provisioner",
    "connection",
];

/// `rest` stands for the attributes that are not set.
pub(super) fn settings(
    evaluator: &mut Evaluator,
    scope: &dyn Scope,
    declaration: &Declaration,
    rest: Option<&Arc<Unknown>>,
) -> Value {
    let is_meta = |name: &str| {
        META_ARGUMENTS.contains(&name) || declaration.kind == Kind::Module && name == "source"
    };
    object(evaluator, scope, &declaration.body, &is_meta, rest)
}

/// A body with no meta-arguments, such as a backend's.
pub(crate) fn body_value(evaluator: &mut Evaluator, scope: &dyn Scope, body: &Body) -> Value {
    object(evaluator, scope, body, &|_| false, None)
}

fn object(
    evaluator: &mut Evaluator,
    scope: &dyn Scope,
    body: &Body,
    skips: &dyn Fn(&str) -> bool,
    rest: Option<&Arc<Unknown>>,
) -> Value {
    let attributes = body
        .attributes
        .iter()
        .filter(|attribute| !skips(&attribute.name));
    let mut entries: Vec<(SmolStr, Value)> = attributes
        .map(|attribute| {
            (
                attribute.name.clone(),
                evaluator.value(&attribute.value, scope),
            )
        })
        .collect();
    let mut nested = IndexMap::<&str, Vec<Value>>::new();
    for block in body.blocks.iter().filter(|block| !skips(&block.keyword)) {
        if block.keyword == "dynamic" {
            nested
                .entry(block.label(0))
                .or_default()
                .extend(dynamic(evaluator, scope, block, rest));
        } else {
            nested.entry(&block.keyword).or_default().push(object(
                evaluator,
                scope,
                &block.body,
                &|_| false,
                rest,
            ));
        }
    }
    entries.extend(
        nested
            .into_iter()
            .map(|(name, blocks)| (name.into(), Value::list(blocks))),
    );
    Value::open_object(entries, rest.cloned())
}

fn dynamic(
    evaluator: &mut Evaluator,
    scope: &dyn Scope,
    block: &Block,
    rest: Option<&Arc<Unknown>>,
) -> Vec<Value> {
    let (Some(over), Some(content)) = (
        block.body.expr("for_each"),
        block.body.blocks_named("content").next(),
    ) else {
        return Vec::new();
    };
    let collection = evaluator.value(over, scope);
    if collection.as_unknown().is_some() {
        return vec![Unknown::holding([&collection]).part().into()];
    }
    let iterator = block
        .body
        .expr("iterator")
        .and_then(|name| name.dotted_name());
    let iterator = SmolStr::new(iterator.as_deref().unwrap_or(block.label(0)));
    let turns = evaluator
        .turns(&collection, over.span)
        .unwrap_or_default()
        .into_iter();
    let made = turns.map(|(key, value)| {
        let binding = (
            iterator.clone(),
            Value::object([("key", key), ("value", value)]),
        );
        evaluator.with([binding], |evaluator| {
            object(evaluator, scope, &content.body, &|_| false, rest)
        })
    });
    made.collect()
}

/// A resource's value: its settings, and the computed attributes that will repeat one of them.
pub(super) fn with_repeats(type_name: &str, settings: &Value, own: &Arc<Unknown>) -> Value {
    let Some(repeats) = RESOURCES.repeats.get(type_name) else {
        return settings.clone();
    };
    let repeats = repeats.iter().map(|(attribute, argument)| {
        (
            attribute.into(),
            Unknown::clone(own)
                .sketched(Sketch::Like(settings.at(argument).clone()))
                .into(),
        )
    });
    Value::open_object(
        repeats.chain(settings.entries().iter().cloned()).collect(),
        Some(own.clone()),
    )
}

/// The name that a known module gives the resource of type `made`.
pub(in crate::engines::terraform) fn name_in_absent<'a>(
    absent: &Absent,
    made: &str,
    inputs: &'a Value,
) -> Option<&'a Value> {
    absent
        .known?
        .makes
        .get(made)?
        .iter()
        .find_map(|input| inputs.get(input))
        .filter(|name| !name.is_null())
}

/// `own` is an unknown that comes from the call.
pub(super) fn absent_outputs(absent: &Absent, inputs: &Value, own: &Unknown) -> Value {
    let mut entries = Vec::new();
    let is_off = inputs.get("create").and_then(Value::to_bool) == Some(false);
    if let Some(known) = absent.known.filter(|_| !is_off) {
        let name = known
            .makes
            .keys()
            .find_map(|made| name_in_absent(absent, made, inputs));
        entries.extend(
            known
                .echoes
                .iter()
                .filter_map(|output| Some((output.into(), name?.clone()))),
        );
        entries.extend(
            known
                .computed
                .iter()
                .map(|output| match output.strip_suffix("[]") {
                    Some(list) => {
                        let elements = any_number_of(&Unknown::default(), own.clone().into());
                        let elements = elements.as_unknown().cloned().unwrap_or_default();
                        (
                            list.into(),
                            elements.holding_too(&own.clone().into()).into(),
                        )
                    }
                    None => (output.into(), own.clone().into()),
                }),
        );
    }
    Value::open_object(
        entries,
        Some(Arc::new(own.clone().capped(KnownAt::Possibly))),
    )
}
