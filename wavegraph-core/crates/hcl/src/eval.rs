//! Evaluating expressions. What names mean is up to a `Scope`.
//!
//! Follows `hclsyntax/expression.go` of hashicorp/hcl.

use hcl_edit::expr::BinaryOperator;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Sources, Span};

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

    /// A function that only this scope has.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<Outcome> {
        None
    }
}

/// No names: for files of values.
impl Scope for () {
    fn lookup(&self, _: &[&str]) -> Option<(Value, usize)> {
        None
    }
}

pub struct Evaluator<'a> {
    pub(super) sources: &'a Sources,
    /// Where relative file names start.
    pub(super) directory: &'a str,
    /// Names that loops, `each`, `count` and templates bind, innermost last.
    bindings: Vec<(SmolStr, Value)>,
    steps: u64,
    most_steps: u64,
    /// The reference that failed last.
    failed: Span,
    /// The references whose failure nothing caught.
    pub failures: Vec<Span>,
    depth: u32,
    /// For each call of a costly function, its latest arguments and outcome.
    pub(super) last_calls: FxHashMap<(SmolStr, Span), (Vec<Value>, Outcome)>,
    /// The first limit that was reached.
    pub problem: Option<Problem>,
}

impl<'a> Evaluator<'a> {
    pub fn new(sources: &'a Sources, directory: &'a str) -> Evaluator<'a> {
        Evaluator {
            sources,
            directory,
            bindings: Vec::new(),
            steps: 0,
            most_steps: limits::STEPS,
            failed: Span::NONE,
            failures: Vec::new(),
            depth: 0,
            last_calls: FxHashMap::default(),
            problem: None,
        }
    }

    /// With fewer steps, for settings that are evaluated many times over.
    pub fn frugal(self) -> Evaluator<'a> {
        Evaluator {
            most_steps: limits::FRUGAL_STEPS,
            ..self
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
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.most_steps && self.problem.is_none() {
            self.refuse(
                &format!("evaluation takes more than {} steps", self.most_steps),
                span,
            );
        }
        self.steps <= self.most_steps
    }

    pub(super) fn refuse(&mut self, excess: &str, span: Span) -> Value {
        self.problem
            .get_or_insert_with(|| Problem::unread(format!("{excess}, the limit"), span));
        Value::opaque()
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
        if !self.spend(1, expr.span) {
            return Ok(Value::opaque());
        }
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Ok(self.refuse(
                &format!(
                    "expressions nest more than {} deep",
                    limits::EXPRESSION_DEPTH
                ),
                expr.span,
            ));
        }
        self.depth += 1;
        let outcome = self.dispatch(expr, scope);
        self.depth -= 1;
        if outcome.is_err()
            && matches!(&expr.kind, ExprKind::Traversal(_, steps) if !steps.is_empty())
        {
            self.failed = expr.span;
        }
        let value = outcome?;
        let size = value.size();
        if !value.is_known() {
            // Its user may have to search it for its unknown parts.
            self.spend(u64::from(size.weight) / 64, expr.span);
        }
        if u32::from(size.depth) > limits::VALUE_DEPTH {
            return Ok(self.refuse(
                &format!("a value nests more than {} deep", limits::VALUE_DEPTH),
                expr.span,
            ));
        }
        Ok(self
            .too_heavy(size.weight.into(), expr.span)
            .unwrap_or(value))
    }

    /// The value of an operand that the operation will go through, so its size counts as work.
    fn operand(&mut self, expr: &Expr, scope: &dyn Scope) -> Outcome {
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
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands, scope),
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
        match scope.lookup(&names[..count]) {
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
                    self.splat(&value, inner, scope)?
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

    fn binary(
        &mut self,
        operator: BinaryOperator,
        [left, right]: &[Expr; 2],
        scope: &dyn Scope,
    ) -> Outcome {
        let left = self.operand(left, scope)?;
        match (operator, left.to_bool()) {
            (BinaryOperator::And, Some(false)) | (BinaryOperator::Or, Some(true)) => Ok(left),
            _ => operators::binary(operator, &left, &self.operand(right, scope)?),
        }
    }

    fn conditional(&mut self, [condition, yes, no]: &[Expr; 3], scope: &dyn Scope) -> Outcome {
        let condition = self.evaluate(condition, scope)?;
        match condition.to_bool() {
            Some(holds) => self.evaluate(if holds { yes } else { no }, scope),
            None if condition.is_known() => Err(Failure),
            None => {
                let [yes, no] = [yes, no].map(|side| {
                    self.operand(side, scope)
                        .unwrap_or_else(|Failure| Value::opaque())
                });
                Ok(operators::either(&condition, &yes, &no))
            }
        }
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
