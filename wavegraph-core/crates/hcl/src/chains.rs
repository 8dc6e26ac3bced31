//! Evaluating chains of operators and of conditions, however long, without recursion along them.
//!
//! Follows `hclsyntax/expression_ops.go` and `hclsyntax/expression.go` of hashicorp/hcl.

use super::syntax::{BinaryOperator, Expr};
use super::{Evaluator, Failure, Outcome, Scope, Value, operators};

impl Evaluator<'_> {
    /// Cuts the chain at its loosest operators, and applies those from left to right.
    pub(super) fn chain(
        &mut self,
        operators: &[BinaryOperator],
        operands: &[Expr],
        scope: &dyn Scope,
    ) -> Outcome {
        let loosest = operators.iter().map(|it| it.precedence()).min();
        let mut left = Value::Null;
        let mut start = 0;
        for tighter in operators.split(|it| Some(it.precedence()) == loosest) {
            let piece = &operands[start..=start + tighter.len()];
            let before = start.checked_sub(1).map(|at| operators[at]);
            start += piece.len();
            if let (Some(BinaryOperator::And), Some(false))
            | (Some(BinaryOperator::Or), Some(true)) = (before, left.to_bool())
            {
                break;
            }
            let right = match piece {
                [only] => self.operand(only, scope)?,
                _ => self.deeper(piece[0].span, |this| this.chain(tighter, piece, scope))?,
            };
            left = match before {
                Some(operator) => operators::binary(operator, &left, &right)?,
                None => right,
            };
        }
        Ok(left)
    }

    pub(super) fn conditional(&mut self, parts: &[Expr], scope: &dyn Scope) -> Outcome {
        let mut undecided = Vec::new();
        let last = self.choose(parts, scope, &mut undecided);
        if undecided.is_empty() {
            return last;
        }
        // After an unknown condition, Terraform may never reach a failure.
        let mut result = last.unwrap_or_else(|Failure| Value::opaque());
        for (condition, chosen) in undecided.iter().rev() {
            self.spend(u64::from(result.size().weight) / 8, parts[0].span);
            result = operators::either(condition, chosen, &result);
        }
        Ok(result)
    }

    /// The result if no unknown condition holds. Those are added to `undecided`, each with its result.
    fn choose(
        &mut self,
        mut parts: &[Expr],
        scope: &dyn Scope,
        undecided: &mut Vec<(Value, Value)>,
    ) -> Outcome {
        while let [condition, chosen, rest @ ..] = parts {
            let condition = self.evaluate(condition, scope)?;
            match condition.to_bool() {
                Some(true) => return self.evaluate(chosen, scope),
                Some(false) => {}
                None if condition.is_known() => return Err(Failure),
                None => {
                    let chosen = self.operand(chosen, scope);
                    undecided.push((condition, chosen.unwrap_or_else(|Failure| Value::opaque())));
                }
            }
            parts = rest;
        }
        self.evaluate(parts.first().ok_or(Failure)?, scope)
    }
}
