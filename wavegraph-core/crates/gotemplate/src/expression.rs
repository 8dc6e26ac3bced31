//! Evaluates pipelines: fields, methods and function calls.
//!
//! Follows Go's `src/text/template/exec.go`.

use smol_str::SmolStr;
use wavegraph_source::Node;

use super::error::{Error, ErrorKind, Result, refuse};
use super::functions::Function;
use super::machine::{Frame, Machine};
use super::syntax::{Operand, Pipeline, Term};
use super::text::Origin;
use super::value::{Data, Entries, Value};
use super::{HostFunction, MissingKey, limits};

/// What a command is applied to: the operands after it, then the value piped into it.
struct Arguments<'t> {
    written: &'t [Operand],
    piped: Option<Value>,
}

impl Arguments<'_> {
    const NONE: Self = Arguments {
        written: &[],
        piped: None,
    };

    fn len(&self) -> usize {
        self.written.len() + usize::from(self.piped.is_some())
    }
}

impl Machine<'_> {
    pub(super) fn pipeline(
        &mut self,
        frame: &mut Frame<'_>,
        pipeline: &Pipeline,
        dot: &Value,
    ) -> Result<Value> {
        let mut piped = None;
        for command in &pipeline.commands {
            let value = self.operand(
                frame,
                &command.head,
                Arguments {
                    written: &command.arguments,
                    piped,
                },
                dot,
            );
            piped = Some(value.map_err(|error| frame.source.blame(error, &pipeline.range))?);
        }
        let value = piped.unwrap_or_default();
        for &slot in &pipeline.targets {
            frame.variables[slot] = value.clone();
        }
        Ok(value)
    }

    fn operand(
        &mut self,
        frame: &mut Frame<'_>,
        operand: &Operand,
        arguments: Arguments<'_>,
        dot: &Value,
    ) -> Result<Value> {
        self.budget.step(1 + operand.fields.len() / 4)?;
        if operand.fields.is_empty() {
            return self.term(frame, &operand.term, arguments, dot);
        }
        let receiver = self.term(frame, &operand.term, Arguments::NONE, dot)?;
        let arguments = self.arguments(frame, arguments, dot)?;
        self.fields(receiver, &operand.fields, &arguments)
    }

    fn term(
        &mut self,
        frame: &mut Frame<'_>,
        term: &Term,
        arguments: Arguments<'_>,
        dot: &Value,
    ) -> Result<Value> {
        match term {
            Term::Function(name, function) => self.call(frame, name, *function, arguments, dot),
            _ if arguments.len() > 0 => {
                refuse("an argument is given to something that is not a function")
            }
            Term::Pipeline(pipeline) => {
                self.enter()?;
                let value = self.pipeline(frame, pipeline, dot);
                self.leave();
                value
            }
            _ => simple_term(frame, term, dot),
        }
    }

    fn arguments(
        &mut self,
        frame: &mut Frame<'_>,
        arguments: Arguments<'_>,
        dot: &Value,
    ) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(arguments.len());
        for operand in arguments.written {
            values.push(self.operand(frame, operand, Arguments::NONE, dot)?);
        }
        values.extend(arguments.piped);
        Ok(values)
    }

    fn fields(
        &mut self,
        mut value: Value,
        fields: &[SmolStr],
        arguments: &[Value],
    ) -> Result<Value> {
        let strict = self.options.missing_key == MissingKey::Error;
        for (index, name) in fields.iter().enumerate() {
            let arguments = if index + 1 == fields.len() {
                arguments
            } else {
                &[]
            };
            if value.is_guess {
                return Ok(Value {
                    is_guess: true,
                    ..Value::default()
                });
            }
            value = match &value.data {
                Data::Dict(_) if !arguments.is_empty() => {
                    return refuse(format!(".{name} is not a method but has arguments"));
                }
                Data::Dict(dict) => match dict.get(name) {
                    Some(found) => found,
                    // Helm's values have this one method.
                    None if name == "AsMap" => value,
                    None if strict => return refuse(format!("map has no entry for key {name:?}")),
                    None if self.options.missing_key == MissingKey::Invalid => {
                        return Ok(Value::default());
                    }
                    None => Value::default(),
                },
                Data::Object(object) => match object.member(name, arguments) {
                    Some(member) => {
                        self.budget
                            .step(if name == "Glob" { object.extent() } else { 0 })?;
                        self.pay_for_member(member?)?
                    }
                    None => return Err(Error::unsupported(format!("the field or method .{name}"))),
                },
                // In Go a field of a missing value is missing too, but a field of a nil that was
                // found in a map is an error.
                Data::Nil if index == 0 && !strict => return Ok(value),
                Data::Nil => {
                    return refuse(format!(
                        "nil pointer evaluating .{}",
                        fields[..=index].join(".")
                    ));
                }
                _ => {
                    let error = Error::refused(format!("a {} has no field .{name}", value.kind()));
                    return Err(self.doubts.excuse(error, &value));
                }
            };
        }
        Ok(value)
    }

    fn call(
        &mut self,
        frame: &mut Frame<'_>,
        name: &str,
        function: Option<&Function>,
        arguments: Arguments<'_>,
        dot: &Value,
    ) -> Result<Value> {
        if matches!(name, "and" | "or") && arguments.len() > 0 {
            return self.short_circuit(frame, name == "or", arguments, dot);
        }
        let written = arguments.written;
        let mut values = self.arguments(frame, arguments, dot)?;
        // A function that the caller supplies hides the built-in one.
        let supplied = self
            .options
            .functions
            .iter()
            .find(|(known, _)| *known == name);
        let result = if let Some((_, host)) = supplied {
            self.call_host(*host, &values)
        } else if let Some(function) = function {
            self.check_arguments(function, written, &mut values)
                .and_then(|()| (function.run)(self, &values))
        } else {
            Err(unknown_function(name))
        };
        let result = result
            .and_then(|value| self.pay_for(value))
            .map_err(|error| name_function(error, name));
        self.doubts.allow_for(name, function, &values, result)
    }

    /// `or` or `and`: stops at the first argument whose truth is `decisive`, and returns that
    /// argument.
    fn short_circuit(
        &mut self,
        frame: &mut Frame<'_>,
        decisive: bool,
        arguments: Arguments<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let mut value = Value::default();
        for operand in arguments.written {
            let earlier = value.origin.span;
            value = self.operand(frame, operand, Arguments::NONE, dot)?;
            if value.origin.span.is_none() && !decisive {
                value.origin = Origin::cause(earlier);
            }
            if self.doubts.truth(&value) == decisive {
                return Ok(value);
            }
        }
        Ok(arguments.piped.unwrap_or(value))
    }

    fn call_host(&mut self, host: HostFunction<'_>, values: &[Value]) -> Result<Value> {
        for value in values {
            value.measure(&mut self.budget, 0)?;
        }
        let nodes: Vec<Node> = values.iter().map(Value::to_node).collect();
        Ok(Value::of_node(&host(&nodes)?))
    }

    /// Checks the arguments against the function's parameters, as Go's reflection would.
    fn check_arguments(
        &mut self,
        function: &Function,
        written: &[Operand],
        values: &mut [Value],
    ) -> Result<()> {
        let (kinds, variadic) = match function.parameters.strip_suffix('*') {
            Some(kinds) => (kinds.as_bytes(), true),
            None => (function.parameters.as_bytes(), false),
        };
        let required = kinds.len() - usize::from(variadic);
        if values.len() < required || (values.len() > required && !variadic) {
            return refuse(format!(
                "wrong number of arguments: want {required}, got {}",
                values.len()
            ));
        }
        let mut walked = 0;
        for (index, value) in values.iter_mut().enumerate() {
            let is_field = written.get(index).is_some_and(|operand| {
                !operand.fields.is_empty() && matches!(operand.term, Term::Dot)
            });
            let kind = kinds[index.min(kinds.len() - 1)];
            if kind == b'b' {
                self.doubts.make_boolean(value);
            }
            match (kind, &value.data) {
                (b's' | b'a', Data::Str(text)) => walked += text.weight(),
                (b'a', _)
                | (b'b', Data::Bool(_))
                | (b'i', Data::Int(_) | Data::Long(_))
                | (b'd', Data::Dict(_)) => {}
                (b'v', _) => walked += value.measure(&mut self.budget, 0)?,
                (b'd', Data::Nil) if !is_field => *value = Entries::new().into(),
                (kind, _) => return wrong_type(kind, value),
            }
            limits::check_size(walked / 2)?;
        }
        self.budget.allocate(walked)
    }

    /// A method may have searched or read a chart's files to make its result.
    fn pay_for_member(&mut self, value: Value) -> Result<Value> {
        const STEPS_TO_SEARCH: usize = 500;
        if matches!(value.data, Data::Object(_) | Data::List(_)) {
            let size = value.measure(&mut self.budget, 0)?;
            self.budget.step(STEPS_TO_SEARCH)?;
            self.budget.allocate(size)?;
        }
        self.pay_for(value)
    }

    fn pay_for(&mut self, value: Value) -> Result<Value> {
        if let Data::Str(text) = &value.data {
            limits::check_size(text.weight())?;
            self.budget.allocate(text.weight())?;
        }
        Ok(value)
    }
}

fn simple_term(frame: &Frame<'_>, term: &Term, dot: &Value) -> Result<Value> {
    Ok(match term {
        Term::Dot => dot.clone(),
        Term::Variable(slot) => frame.variables[*slot].clone(),
        Term::Bool(flag) => (*flag).into(),
        Term::Int(number) => Data::Int(*number).into(),
        Term::Float(number) => (*number).into(),
        Term::Str(string) => string.clone().into(),
        Term::Undefined(name) => return refuse(format!("undefined variable {name}")),
        Term::Nil | Term::Function(..) | Term::Pipeline(_) => Value::default(),
    })
}

fn wrong_type(kind: u8, value: &Value) -> Result<()> {
    let wanted = match kind {
        b's' => "string",
        b'b' => "bool",
        b'i' => "int",
        _ => "map",
    };
    let found = if value.is_nil() { "nil" } else { value.kind() };
    refuse(format!(
        "wrong type for value: expected {wanted}, got {found}"
    ))
}

pub(super) fn unknown_function(name: &str) -> Box<Error> {
    Error::unsupported(format!("the function `{name}`"))
}

/// Says which function failed, unless the fault lies in a template that it ran.
fn name_function(mut error: Box<Error>, name: &str) -> Box<Error> {
    if error.kind == ErrorKind::Refused
        && error.span.is_none()
        && error.place.is_none()
        && !error.message.starts_with('`')
    {
        error.message = format!("`{name}`: {}", error.message);
    }
    error
}
