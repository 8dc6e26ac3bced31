//! How many instances a block has, and whether the first plan can know that.
//!
//! Follows `eval_count.go` and `eval_for_each.go` in `internal/lang/evalchecks` of OpenTofu.

use smol_str::{SmolStr, ToSmolStr};
use wavegraph_hcl::{KnownAt, Origin, Unknown, Value};
use wavegraph_source::Span;

use super::evaluate::Run;
use super::frames::{Repeat, Repetition};
use super::outline::ItemId;

/// A `count` or `for_each` that the first plan cannot know.
#[derive(Clone, Debug)]
pub(super) struct LateRepetition {
    pub(super) item: ItemId,
    pub(super) setting: &'static str,
    pub(super) span: Span,
    pub(super) origins: Vec<Origin>,
}

impl Run<'_> {
    /// The instances that `count`, `for_each` or OpenTofu's `enabled` make. Each costs `size` steps.
    pub(super) fn repeats(
        &mut self,
        item: ItemId,
        frame: usize,
        size: u64,
    ) -> (Repetition, Vec<Repeat>) {
        let body = &self.outline.declaration(item).body;
        let enabled = body
            .blocks_named("lifecycle")
            .find_map(|lifecycle| lifecycle.body.expr("enabled"));
        let written = [
            ("count", body.expr("count")),
            ("for_each", body.expr("for_each")),
            ("enabled", enabled),
        ];
        let Some((setting, expr)) = written
            .into_iter()
            .find_map(|(name, expr)| Some((name, expr?)))
        else {
            let affordable = self.evaluator.spend(size, Span::NONE);
            return (
                Repetition::Once,
                vec![Repeat::default(); usize::from(affordable)],
            );
        };
        let value = self.value(frame, expr);
        let length = value
            .to_number()
            .map_or(value.items().len() + value.entries().len(), |it| {
                it as usize
            });
        if !self
            .evaluator
            .spend(size.saturating_mul(length.max(1) as u64), expr.span)
        {
            return (Repetition::Unknown(Unknown::default()), Vec::new());
        }
        if let Some(known) = known_repeats(setting, &value) {
            return known;
        }
        let keys = if value.as_items().is_some() {
            Unknown::needing([&value])
        } else {
            Unknown::needing([&value]).capped(value.shape())
        };
        if keys.shape == KnownAt::Apply && self.frames[frame].is_certain {
            let late = LateRepetition {
                item,
                setting,
                span: expr.span,
                origins: keys.origins.clone(),
            };
            self.result.late_repetitions.push(late);
        }
        let any = self
            .evaluator
            .turns(&value, expr.span)
            .ok()
            .filter(|_| value.as_unknown().is_some());
        let any = any
            .and_then(|mut turns| turns.pop())
            .map_or_else(Value::opaque, |(_, value)| value);
        let binding = match setting {
            "count" => count(Value::opaque()),
            _ => each(Value::opaque(), any.capped(KnownAt::Possibly)),
        };
        // What follows is judged as if the keys were known, so that one fault is reported once.
        (
            Repetition::Unknown(keys.capped(KnownAt::Plan)),
            vec![Repeat { key: None, binding }],
        )
    }
}

fn count(index: Value) -> Option<(SmolStr, Value)> {
    Some(("count".into(), Value::object([("index", index)])))
}

fn each(key: Value, value: Value) -> Option<(SmolStr, Value)> {
    Some((
        "each".into(),
        Value::object([("key", key), ("value", value)]),
    ))
}

fn known_repeats(setting: &str, value: &Value) -> Option<(Repetition, Vec<Repeat>)> {
    let keyed = |key: SmolStr, value: &Value| Repeat {
        binding: each(Value::text(key.clone()), value.clone()),
        key: Some(key),
    };
    let numbered = |index: usize| Repeat {
        key: Some(index.to_smolstr()),
        binding: count(Value::Number(index as f64)),
    };
    Some(match setting {
        "count" => (
            Repetition::Count,
            (0..value.to_number()? as usize).map(numbered).collect(),
        ),
        "enabled" => (
            Repetition::Once,
            vec![Repeat::default(); usize::from(value.to_bool()?)],
        ),
        _ if value.is_object() => (
            Repetition::ForEach,
            value
                .entries()
                .iter()
                .map(|(key, it)| keyed(key.clone(), it))
                .collect(),
        ),
        _ => {
            let repeats = value
                .as_items()?
                .iter()
                .map(|key| Some(keyed(key.to_text()?.into(), key)));
            (Repetition::ForEach, repeats.collect::<Option<_>>()?)
        }
    })
}
