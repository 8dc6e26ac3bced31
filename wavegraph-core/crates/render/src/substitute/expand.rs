//! The grammar of `${…}`, read and evaluated in one pass.

use super::operators::{LONGEST_TRIMMED, Operator};
use super::{Lookup, MOST_HANDLED, Variables, is_unknown, placeholder};

/// The deepest nesting of one expression in another.
const NESTING: usize = 64;
/// The most bytes by which substitution may lengthen one value.
pub(super) const GROWTH: usize = 1 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ExpandError {
    #[error("`${{` is not followed by a variable's name; write `$${{` to keep it")]
    Name,
    #[error("a `${{…}}` expression is not one that Flux knows; write `$${{` to keep it")]
    Syntax,
    #[error("expressions are nested more than {NESTING} deep, the limit")]
    TooDeep,
    #[error("a value grows by more than {} MiB, the limit", GROWTH >> 20)]
    TooLong,
    #[error("a pattern trims a value of more than {LONGEST_TRIMMED} bytes, the limit")]
    TooLongToTrim,
    #[error("it writes or searches more than {} MiB, the limit", MOST_HANDLED >> 20)]
    TooMuch,
}

impl ExpandError {
    /// Whether Flux itself would have gone on.
    pub(super) fn is_limit(&self) -> bool {
        !matches!(self, ExpandError::Name | ExpandError::Syntax)
    }
}

type Expansion = Result<String, ExpandError>;

pub(super) struct Expander<'a> {
    rest: &'a str,
    variables: &'a Variables,
    longest: usize,
    depth: usize,
    /// The most that `handled` may reach.
    allowance: usize,
    pub(super) handled: usize,
    pub(super) undefined: Vec<&'a str>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(text: &'a str, variables: &'a Variables, allowance: usize) -> Expander<'a> {
        Expander {
            rest: text,
            variables,
            longest: text.len() + GROWTH,
            depth: 0,
            allowance,
            handled: 0,
            undefined: Vec::new(),
        }
    }

    pub(super) fn run(&mut self) -> Expansion {
        let mut out = String::with_capacity(self.rest.len());
        loop {
            out.push_str(self.take_while(|character| character != '$'));
            if self.eat("${") {
                let value = self.expression()?;
                self.append(&mut out, &value)?;
            } else if self.eat("$$") || self.eat("$") {
                out.push('$');
            } else {
                return Ok(out);
            }
        }
    }

    fn append(&self, out: &mut String, text: &str) -> Result<(), ExpandError> {
        out.push_str(text);
        if out.len() > self.longest {
            Err(ExpandError::TooLong)
        } else {
            Ok(())
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self
            .rest
            .find(|character| !accept(character))
            .unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// What follows `${`, up to and including its closing brace.
    fn expression(&mut self) -> Expansion {
        self.depth += 1;
        if self.depth > NESTING {
            return Err(ExpandError::TooDeep);
        }
        let counts = self.eat("#");
        let name = self.take_while(|character| character.is_alphanumeric() || character == '_');
        if name.is_empty() {
            return Err(ExpandError::Name);
        }
        let is_placeholder = self.rest.starts_with("?}") && self.eat("?");
        let operator = if counts {
            Operator::Length
        } else {
            self.operator()
        };
        let arguments = self.arguments(operator)?;
        if !self.eat("}") {
            return Err(ExpandError::Syntax);
        }
        self.depth -= 1;
        if is_placeholder {
            Ok(placeholder(name))
        } else {
            self.evaluate(name, operator, &arguments)
        }
    }

    fn operator(&mut self) -> Operator {
        let found = Operator::SPELLINGS
            .iter()
            .find(|(token, _)| self.eat(token));
        found.map_or(Operator::Identity, |(_, operator)| *operator)
    }

    fn arguments(&mut self, operator: Operator) -> Result<Vec<String>, ExpandError> {
        let mut arguments = Vec::new();
        match operator {
            Operator::Identity | Operator::Length | Operator::Case { .. } => {}
            Operator::Default => {
                let mut joined = String::new();
                while !self.rest.starts_with('}') {
                    let part = self.argument(&['}'], false)?;
                    self.append(&mut joined, &part)?;
                }
                arguments.push(joined);
            }
            Operator::Trim { .. } => arguments.push(self.argument(&['}'], false)?),
            Operator::Slice => {
                arguments.push(self.argument(&[':', '}'], false)?);
                if !self.take_while(|character| character == ':').is_empty() {
                    arguments.push(self.argument(&['}'], false)?);
                }
            }
            Operator::Replace(_) => {
                arguments.push(self.argument(&['/'], true)?);
                if self.take_while(|character| character == '/').is_empty() {
                    return Err(ExpandError::Syntax);
                }
                if !self.rest.starts_with('}') {
                    arguments.push(self.argument(&['}'], true)?);
                }
            }
        }
        Ok(arguments)
    }

    /// One nested expression, or else text up to one of `stops`.
    fn argument(&mut self, stops: &[char], escapes: bool) -> Expansion {
        if self.eat("${") {
            return self.expression();
        }
        let mut text = String::new();
        while !self.rest.starts_with("${") && !self.rest.starts_with(stops) {
            if escapes
                && ["$$", "\\/", "\\\\"]
                    .iter()
                    .any(|pair| self.rest.starts_with(pair))
            {
                self.rest = &self.rest[1..];
            }
            let character = self.rest.chars().next().ok_or(ExpandError::Syntax)?;
            self.rest = &self.rest[character.len_utf8()..];
            text.push(character);
        }
        if text.is_empty() {
            Err(ExpandError::Syntax)
        } else {
            Ok(text)
        }
    }

    fn evaluate(&mut self, name: &'a str, operator: Operator, arguments: &[String]) -> Expansion {
        let value = match self.variables.lookup(name) {
            Lookup::Known(value) => value,
            Lookup::Unknown => return Ok(placeholder(name)),
            Lookup::Undefined if operator == Operator::Default => "",
            Lookup::Undefined => {
                self.undefined.push(name);
                ""
            }
        };
        let passes_through = matches!(operator, Operator::Identity | Operator::Default);
        if !passes_through
            && (is_unknown(value) || arguments.iter().any(|argument| is_unknown(argument)))
        {
            return Ok(placeholder(name));
        }
        if matches!(operator, Operator::Trim { .. }) && value.len() > LONGEST_TRIMMED {
            return Err(ExpandError::TooLongToTrim);
        }
        self.charge(operator.cost(value))?;
        let result = operator
            .apply(value, arguments)
            .ok_or(ExpandError::TooLong)?;
        self.charge(result.len().saturating_sub(value.len()))?;
        Ok(result)
    }

    fn charge(&mut self, bytes: usize) -> Result<(), ExpandError> {
        self.handled += bytes;
        if self.handled > self.allowance {
            Err(ExpandError::TooMuch)
        } else {
            Ok(())
        }
    }
}
