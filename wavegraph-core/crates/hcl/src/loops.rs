//! Evaluating `for` expressions and templates.
//!
//! Follows `hclsyntax/expression.go` and `hclsyntax/expression_template.go` of hashicorp/hcl.

use std::collections::BTreeMap;

use smol_str::SmolStr;
use wavegraph_source::Span;

use super::syntax::{Comprehension, Loop, Part};
use super::{
    Evaluator, Failure, KnownAt, Outcome, Scope, Sketch, Unknown, Value, functions, operators,
};

/// One turn of a loop: its key and value.
type Turn = (Value, Value);

/// What the turns of a `for` expression have given so far.
#[derive(Default)]
struct Produced {
    /// Keys and values. The keys are null if the result is a list.
    pairs: Vec<(Value, Value)>,
    /// The unknown conditions and keys, on which the result's length and keys depend.
    deciders: Vec<Value>,
}

impl Evaluator<'_> {
    /// The keys and values of a collection. An unknown one gives one turn, which stands for any.
    pub fn turns(&mut self, collection: &Value, span: Span) -> Result<Vec<Turn>, Failure> {
        let count = collection.member_count();
        Ok(match collection {
            _ if !self.spend(count as u64, span) => Vec::new(),
            Value::List(items, _) => items
                .iter()
                .enumerate()
                .map(|(at, item)| (Value::Number(at as f64), item.clone()))
                .collect(),
            Value::Set(items, _) => items
                .iter()
                .map(|item| (item.clone(), item.clone()))
                .collect(),
            Value::Object(..) => collection
                .entries()
                .iter()
                .map(|(key, value)| (Value::text(key.clone()), value.clone()))
                .collect(),
            Value::Unknown(unknown, _) => vec![sample(unknown)],
            _ => return Err(Failure),
        })
    }

    fn in_turn<T>(
        &mut self,
        over: &Loop,
        (key, value): Turn,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let key_binding = over.key.clone().map(|name| (name, key));
        let value_binding = (over.value.clone(), value);
        self.with(key_binding.into_iter().chain([value_binding]), inside)
    }

    /// Evaluates one turn of a `for` expression, whose names are already bound.
    fn produce(
        &mut self,
        written: &Comprehension,
        scope: &dyn Scope,
        produced: &mut Produced,
    ) -> Result<(), Failure> {
        let condition = match &written.condition {
            Some(condition) => self.evaluate(condition, scope)?,
            None => Value::Bool(true),
        };
        if condition.to_bool() == Some(false) {
            return Ok(());
        }
        let key = match &written.key {
            Some(key) => self.evaluate(key, scope)?,
            None => Value::Null,
        };
        // An element that may be filtered out is not sure to delay the result.
        let sure = if condition.is_known() {
            KnownAt::Apply
        } else {
            KnownAt::Possibly
        };
        for decider in [condition, key.capped(sure)] {
            if !decider.is_known() {
                produced.deciders.push(decider);
            }
        }
        let value = self.evaluate(&written.value, scope)?;
        produced.pairs.push((key, value.capped(sure)));
        Ok(())
    }

    pub(super) fn comprehension(&mut self, written: &Comprehension, scope: &dyn Scope) -> Outcome {
        let collection = self.evaluate(&written.over.collection, scope)?;
        let mut produced = Produced::default();
        for turn in self.turns(&collection, written.over.collection.span)? {
            let outcome = self.in_turn(&written.over, turn, |this| {
                this.produce(written, scope, &mut produced)
            });
            // Once anything unknown decides which turns run, Terraform may never reach this failure.
            if collection.as_unknown().is_none() && produced.deciders.is_empty() {
                outcome?;
            }
        }
        if !self.spend(0, written.value.span) {
            // The loop was cut short, so what it has made is not all.
            return Ok(Value::opaque());
        }
        let Produced {
            mut pairs,
            deciders,
        } = produced;
        if let Some(unknown) = collection.as_unknown() {
            let mut shape = Unknown::needing(&deciders).capped(KnownAt::Probably);
            shape.absorb(&unknown.clone().capped(unknown.shape));
            shape.shape = shape.contents;
            return Ok(functions::any_number_of(
                &shape,
                pairs.pop().map_or_else(Value::opaque, |pair| pair.1),
            ));
        }
        if !deciders.is_empty() {
            let mut unknown = Unknown::needing(&deciders);
            unknown.absorb(&Unknown::holding(pairs.iter().map(|(_, value)| value)));
            return Ok(unknown.into());
        }
        gathered(written, pairs)
    }

    pub(super) fn template(&mut self, parts: &[Part], span: Span, scope: &dyn Scope) -> Outcome {
        let mut pieces = Vec::with_capacity(parts.len());
        self.write(parts, scope, &mut pieces)?;
        let weight = pieces
            .iter()
            .map(|piece| u64::from(piece.size().weight))
            .sum();
        self.spend(weight, span);
        self.too_heavy(weight, span)
            .map_or_else(|| operators::concatenate(&pieces, span), Ok)
    }

    /// Writes the body of a directive.
    fn write_nested(
        &mut self,
        parts: &[Part],
        scope: &dyn Scope,
        pieces: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        let written = self.deeper(Span::NONE, |this| {
            this.write(parts, scope, pieces).map(|()| Value::Null)
        })?;
        if !written.is_known() {
            pieces.push(written);
        }
        Ok(())
    }

    fn write(
        &mut self,
        parts: &[Part],
        scope: &dyn Scope,
        pieces: &mut Vec<Value>,
    ) -> Result<(), Failure> {
        for part in parts {
            match part {
                Part::Text(text) if self.spend(1 + text.len() as u64 / 16, Span::NONE) => {
                    pieces.push(Value::text(text))
                }
                Part::Text(_) => pieces.push(Value::opaque()),
                Part::Interpolation(expr) => pieces.push(self.evaluate(expr, scope)?),
                Part::If(condition, yes, no) => {
                    let condition = self.evaluate(condition, scope)?;
                    match condition.to_bool() {
                        Some(holds) => {
                            self.write_nested(if holds { yes } else { no }, scope, pieces)?
                        }
                        None => pieces.push(Unknown::needing([&condition]).into()),
                    }
                }
                Part::For(over, body) => match self.evaluate(&over.collection, scope)? {
                    unknown @ Value::Unknown(..) => {
                        pieces.push(Unknown::holding([&unknown]).part().into())
                    }
                    collection => {
                        for turn in self.turns(&collection, over.collection.span)? {
                            self.in_turn(over, turn, |this| {
                                this.write_nested(body, scope, pieces)
                            })?;
                        }
                    }
                },
            }
        }
        Ok(())
    }
}

/// A key and a value that stand for any in an unknown collection.
pub(super) fn sample(collection: &Unknown) -> Turn {
    let key = collection.part().capped(collection.shape).into();
    match &collection.sketch {
        Sketch::Each(element) => (key, operators::any_element(collection, element)),
        _ => (key, collection.part().into()),
    }
}

/// The result of a `for` expression whose conditions and keys are all known.
fn gathered(written: &Comprehension, pairs: Vec<Turn>) -> Outcome {
    if written.key.is_none() {
        return Ok(Value::list(pairs.into_iter().map(|(_, value)| value)));
    }
    if !written.groups {
        return functions::keyed(pairs);
    }
    let mut groups = BTreeMap::<SmolStr, Vec<Value>>::new();
    for (key, value) in pairs {
        groups
            .entry(key.to_text().ok_or(Failure)?.into())
            .or_default()
            .push(value);
    }
    Ok(Value::object(
        groups
            .into_iter()
            .map(|(key, values)| (key, Value::list(values))),
    ))
}
