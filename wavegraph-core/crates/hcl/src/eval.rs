//! Evaluating expressions. What names mean is up to a `Scope`.
//!
//! Follows `hclsyntax/expression.go` of hashicorp/hcl.

use std::rc::Rc;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{FileId, Sources, Span};

use super::loops::sample;
use super::syntax::{Expr, ExprKind, Step};
use super::{Value, functions, limits, operators};

/// An expression that Terraform could not evaluate either. `try` and `can` catch it.
#[derive(Clone, Copy, Debug)]
pub struct Failure;

pub type Outcome = Result<Value, Failure>;

pub trait Scope {
    /// The value that a reference starts with, given its leading names, and how many of them it took.
    fn lookup(&self, names: &[&str]) -> Option<(Value, usize)>;

    /// As `lookup`, for a reference that picks instances and then takes `attribute` of them. Their other
    /// attributes may be left out.
    fn lookup_for(&self, names: &[&str], _attribute: &str) -> Option<(Value, usize)> {
        self.lookup(names)
    }

    /// A function that only this scope has. Whatever it evaluates counts towards the effort.
    fn call(&self, _name: &str, _arguments: &[Value], _effort: &mut Effort) -> Option<Outcome> {
        None
    }
}

/// No names: for files of values.
impl Scope for () {
    fn lookup(&self, _: &[&str]) -> Option<(Value, usize)> {
        None
    }
}

/// How much of its limits an evaluation has used.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    steps: u64,
    most_steps: u64,
    depth: u32,
}

impl Effort {
    pub fn of_at_most(most_steps: u64) -> Effort {
        Effort {
            steps: 0,
            most_steps,
            depth: 0,
        }
    }
}

pub struct Evaluator<'a> {
    pub(super) sources: &'a Sources,
    /// Where relative file names start.
    pub(super) directory: &'a str,
    /// Names that loops, `each`, `count` and templates bind, innermost last.
    bindings: Vec<(SmolStr, Value)>,
    pub effort: Effort,
    /// The reference that failed last.
    failed: Span,
    /// The references whose failure nothing caught.
    pub failures: Vec<Span>,
    /// For each call of a costly function, its latest arguments and outcome.
    pub(super) last_calls: FxHashMap<(SmolStr, Span), (Vec<Value>, Outcome)>,
    pub(super) last_patterns: FxHashMap<Span, Rc<Regex>>,
    pub(super) templates: FxHashMap<FileId, Option<Rc<Expr>>>,
    /// The limits that were passed and the files that could not be read, each once.
    pub problems: Vec<Problem>,
    reported: FxHashSet<String>,
}

impl<'a> Evaluator<'a> {
    pub fn new(sources: &'a Sources, directory: &'a str) -> Evaluator<'a> {
        Evaluator {
            sources,
            directory,
            bindings: Vec::new(),
            effort: Effort::of_at_most(limits::STEPS),
            failed: Span::NONE,
            failures: Vec::new(),
            last_calls: FxHashMap::default(),
            last_patterns: FxHashMap::default(),
            templates: FxHashMap::default(),
            problems: Vec::new(),
            reported: FxHashSet::default(),
        }
    }

    /// The value of `expr`; one that fails counts as unknown.
    pub fn value(&mut self, expr: &Expr, scope: &dyn Scope) -> Value {
        self.failed = Span::NONE;
        self.evaluate(expr, scope).unwrap_or_else(|Failure| {
            self.failures.push(self.failed);
            Value::opaque()
        })
    }

    /// The result of a function; one that fails counts as unknown.
    pub fn apply(&mut self, function: &str, arguments: &[Value]) -> Value {
        functions::apply(self, function, arguments, Span::NONE, &())
            .unwrap_or_else(|Failure| Value::opaque())
    }

    /// Runs `inside` with more names bound.
    pub fn with<T>(
        &mut self,
        names: impl IntoIterator<Item = (SmolStr, Value)>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.bindings.len();
        self.bindings.extend(names);
        let result = inside(self);
        self.bindings.truncate(before);
        result
    }

    /// Counts work against the limit, and says whether it may be done.
    pub fn spend(&mut self, steps: u64, span: Span) -> bool {
        let Effort {
            steps: before,
            most_steps,
            ..
        } = self.effort;
        self.effort.steps = before.saturating_add(steps);
        if before <= most_steps && self.effort.steps > most_steps {
            self.refuse(
                &format!("evaluation takes more than {most_steps} steps"),
                span,
            );
        }
        self.effort.steps <= most_steps
    }

    /// Counts the work of copying all of `value`, and says whether it may be done.
    pub fn spend_on(&mut self, value: &Value, span: Span) -> bool {
        self.spend(value.size().weight.into(), span)
    }

    pub(super) fn report(&mut self, problem: Problem) {
        if self.reported.insert(problem.message.clone()) {
            self.problems.push(problem);
        }
    }

    pub(super) fn refuse(&mut self, excess: &str, span: Span) -> Value {
        self.report(Problem::unread(format!("{excess}, the limit"), span));
        Value::opaque()
    }

    /// Runs `inside` one level deeper. Past the limit its result is unknown.
    pub(super) fn deeper(
        &mut self,
        span: Span,
        inside: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if self.effort.depth >= limits::EXPRESSION_DEPTH {
            return Ok(self.refuse_depth("expressions nest", limits::EXPRESSION_DEPTH, span));
        }
        self.effort.depth += 1;
        let outcome = inside(self);
        self.effort.depth -= 1;
        outcome
    }

    fn refuse_depth(&mut self, what: &str, limit: u32, span: Span) -> Value {
        self.refuse(&format!("{what} more than {limit} deep"), span)
    }

    /// Refuses a value of this weight, if it is too heavy.
    pub(super) fn too_heavy(&mut self, weight: u64, span: Span) -> Option<Value> {
        (weight > limits::VALUE_WEIGHT.into()).then(|| {
            self.refuse(
                &format!("a value has more than {} parts", limits::VALUE_WEIGHT),
                span,
            )
        })
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, scope: &dyn Scope) -> Outcome {
        let value = self.evaluate_to_pick(expr, scope)?;
        self.spend_on_search(&value, expr.span);
        Ok(value)
    }

    /// The user of a value that is partly unknown may have to search it for those parts.
    pub(super) fn spend_on_search(&mut self, value: &Value, span: Span) {
        if !value.is_known() {
            self.spend(u64::from(value.size().weight) / 64, span);
        }
    }

    /// As `evaluate`, for a user that only picks a member and so pays nothing for the value's size.
    pub(super) fn evaluate_to_pick(&mut self, expr: &Expr, scope: &dyn Scope) -> Outcome {
        if !self.spend(1, expr.span) {
            return Ok(Value::opaque());
        }
        let outcome = self.deeper(expr.span, |this| this.dispatch(expr, scope));
        if outcome.is_err()
            && matches!(&expr.kind, ExprKind::Traversal(_, steps) if !steps.is_empty())
        {
            self.failed = expr.span;
        }
        outcome.map(|value| self.within_limits(value, expr.span))
    }

    fn within_limits(&mut self, value: Value, span: Span) -> Value {
        let size = value.size();
        if u32::from(size.depth) > limits::VALUE_DEPTH {
            return self.refuse_depth("a value nests", limits::VALUE_DEPTH, span);
        }
        self.too_heavy(size.weight.into(), span).unwrap_or(value)
    }

    /// The value of an operand that the operation will go through, so its size counts as work.
    pub(super) fn operand(&mut self, expr: &Expr, scope: &dyn Scope) -> Outcome {
        let value = self.evaluate(expr, scope)?;
        self.spend(u64::from(value.size().weight) / 8, expr.span);
        Ok(value)
    }

    fn dispatch(&mut self, expr: &Expr, scope: &dyn Scope) -> Outcome {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Template(parts) => self.template(parts, expr.span, scope),
            ExprKind::Tuple(items) => Ok(Value::list(self.all(items, scope)?)),
            ExprKind::Object(pairs) => self.object(pairs, scope),
            ExprKind::Variable(name) => self.reference(name, &[], scope),
            ExprKind::Traversal(start, steps) => match &start.kind {
                ExprKind::Variable(name) => self.reference(name, steps, scope),
                _ => self
                    .evaluate(start, scope)
                    .and_then(|start| self.traverse(start, steps, scope)),
            },
            ExprKind::Call {
                name,
                arguments,
                spreads_last,
            } => functions::call(self, name, arguments, *spreads_last, expr.span, scope),
            ExprKind::Unary(operator, operand) => {
                operators::unary(*operator, &self.operand(operand, scope)?)
            }
            ExprKind::Binary(operators, operands) => self.chain(operators, operands, scope),
            ExprKind::Conditional(parts) => self.conditional(parts, scope),
            ExprKind::For(comprehension) => self.comprehension(comprehension, scope),
        }
    }

    pub(super) fn all(&mut self, exprs: &[Expr], scope: &dyn Scope) -> Result<Vec<Value>, Failure> {
        exprs
            .iter()
            .map(|expr| self.evaluate(expr, scope))
            .collect()
    }

    fn object(&mut self, pairs: &[(Expr, Expr)], scope: &dyn Scope) -> Outcome {
        let pairs = pairs
            .iter()
            .map(|(key, value)| Ok((self.evaluate(key, scope)?, self.evaluate(value, scope)?)));
        functions::keyed(pairs.collect::<Result<_, _>>()?)
    }

    fn reference(&mut self, root: &str, steps: &[(Step, u32)], scope: &dyn Scope) -> Outcome {
        if let Some((_, bound)) = self.bindings.iter().rev().find(|(name, _)| name == root) {
            return self.traverse(bound.clone(), steps, scope);
        }
        // The longest address has three names, as in `data.TYPE.NAME`.
        let mut names = [root; 3];
        let mut count = 1;
        for (step, _) in steps.iter().take(2) {
            let Step::Attribute(name) = step else { break };
            names[count] = name;
            count += 1;
        }
        let found = match steps {
            [
                (Step::Attribute(_), _),
                (Step::Index(_) | Step::Splat | Step::AttributeSplat, _),
                (Step::Attribute(attribute), _),
                ..,
            ] => scope.lookup_for(&names[..count], attribute),
            _ => scope.lookup(&names[..count]),
        };
        match found {
            Some((start, taken)) => self.traverse(start, &steps[taken - 1..], scope),
            // It may be declared in a file that could not be read.
            None => Ok(Value::opaque()),
        }
    }

    fn traverse(
        &mut self,
        mut value: Value,
        mut steps: &[(Step, u32)],
        scope: &dyn Scope,
    ) -> Outcome {
        while let Some(((step, _), rest)) = steps.split_first() {
            steps = rest;
            value = match step {
                Step::Attribute(name) => operators::attribute(&value, name)?,
                Step::Index(written) => match self.evaluate(written, scope)? {
                    key if key.is_known()
                        || self.spend(u64::from(value.size().weight) / 64, written.span) =>
                    {
                        operators::index(&value, &key)?
                    }
                    _ => Value::opaque(),
                },
                Step::Splat | Step::AttributeSplat => {
                    let (inner, after) = rest.split_at(splat_length(step, rest));
                    steps = after;
                    self.deeper(Span::NONE, |this| this.splat(&value, inner, scope))?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, value: &Value, steps: &[(Step, u32)], scope: &dyn Scope) -> Outcome {
        if let Some(unknown) = value.as_unknown() {
            let element = self
                .traverse(sample(unknown).1, steps, scope)
                .unwrap_or_else(|Failure| Value::opaque());
            return Ok(functions::any_number_of(unknown, element));
        }
        let items = if value.is_null() {
            &[]
        } else {
            value.as_items().unwrap_or(std::slice::from_ref(value))
        };
        if !self.spend(items.len() as u64, Span::NONE) {
            return Ok(Value::opaque());
        }
        let items = items
            .iter()
            .map(|item| self.traverse(item.clone(), steps, scope));
        Ok(Value::list(items.collect::<Result<Vec<_>, _>>()?))
    }
}

/// How many of the steps after a splat apply to each element: all of them after `[*]`, but only the
/// leading attributes after `.*`.
fn splat_length(splat: &Step, following: &[(Step, u32)]) -> usize {
    match splat {
        Step::Splat => following.len(),
        _ => following
            .iter()
            .take_while(|(step, _)| matches!(step, Step::Attribute(_)))
            .count(),
    }
}
