//! `$((…))` and `((…))`, as far as counters need them.

use super::state::Shell;
use super::syntax::Word;
use crate::reader::Reader;
use crate::{holes, limits};

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];
const LONGEST: usize = limits::NESTING * 2;

impl Reader<'_> {
    pub(super) fn calculate(&mut self, shell: &mut Shell, word: &Word) -> Option<i64> {
        let text: String = self.text(shell, word).split_whitespace().collect();
        if text.len() > LONGEST {
            return None;
        }
        let mut text = text.as_str();
        while let Some(inner) = without_parentheses(text) {
            text = inner;
        }
        let Some((name, expression)) = as_assignment(text) else {
            return evaluate(shell, text);
        };
        let value = evaluate(shell, &expression);
        shell.set(
            name,
            value.map_or_else(|| holes::UNKNOWN.to_owned(), |value| value.to_string()),
        );
        value
    }
}

/// The variable that `text` changes, and its new value.
fn as_assignment(text: &str) -> Option<(&str, String)> {
    let (name, expression) = if text.contains("++") || text.contains("--") {
        let name = text.trim_matches(['+', '-']);
        (
            name,
            format!("{name}{}1", if text.contains('+') { '+' } else { '-' }),
        )
    } else {
        let (target, value) = text
            .split_once('=')
            .filter(|(_, value)| !value.starts_with('='))?;
        match target.strip_suffix(['+', '-', '*']) {
            Some(name) => (name, format!("{target}({value})")),
            None => (target, value.to_owned()),
        }
    };
    super::is_name(name).then_some((name, expression))
}

fn without_parentheses(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0;
    let stays_inside = inner.bytes().all(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth >= 0
    });
    stays_inside.then_some(inner)
}

fn evaluate(shell: &Shell, text: &str) -> Option<i64> {
    if let Some(inner) = without_parentheses(text) {
        return evaluate(shell, inner);
    }
    let Some((left, operator, right)) = LEVELS.iter().find_map(|level| last_operator(text, level))
    else {
        return text.parse().ok().or_else(|| shell.get(text)?.parse().ok());
    };
    let (left, right) = (evaluate(shell, left)?, evaluate(shell, right)?);
    let answer = match operator {
        "+" => return left.checked_add(right),
        "-" => return left.checked_sub(right),
        "*" => return left.checked_mul(right),
        "/" => return left.checked_div(right),
        "%" => return left.checked_rem(right),
        "||" => left != 0 || right != 0,
        "&&" => left != 0 && right != 0,
        "==" => left == right,
        "!=" => left != right,
        "<=" => left <= right,
        ">=" => left >= right,
        "<" => left < right,
        _ => left > right,
    };
    Some(answer.into())
}

/// `text` around the last of `operators` that lies outside parentheses.
fn last_operator<'a>(
    text: &'a str,
    operators: &[&'static str],
) -> Option<(&'a str, &'static str, &'a str)> {
    let mut depth = 0;
    text.char_indices().rev().find_map(|(at, character)| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        let operator = operators
            .iter()
            .find(|operator| text[at..].starts_with(**operator))?;
        (depth == 0 && at > 0).then(|| (&text[..at], *operator, &text[at + operator.len()..]))
    })
}
