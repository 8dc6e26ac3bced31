//! Parses Go's template language by recursive descent, following Go's
//! `src/text/template/parse/parse.go`.
//!
//! It is written here because the `gotmpl` crate (0.6.1) does not give Helm's results: it trims
//! wrongly after a comment, and its maps are immutable, while charts change theirs with `set` and
//! `merge`.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::error::{Error, ErrorKind, Result, refuse};
use super::scan::{Scanner, Token};
use super::syntax::{Arm, Command, Operand, Pipeline, Program, Source, Statement, Template, Term};
use super::{functions, limits};

/// What ended a list of statements.
#[derive(PartialEq)]
enum Ending {
    Text,
    End,
    Else,
}

/// The variables of the template being parsed.
struct Scope<'a> {
    /// Those in scope, by slot.
    names: Vec<&'a str>,
    /// The slots of every name ever declared, innermost last.
    slots: FxHashMap<&'a str, Vec<usize>>,
    /// The most variables that were in scope at once, which is how many slots a run needs.
    slots_needed: usize,
    /// How many `range` bodies are open.
    loops: usize,
}

impl<'a> Scope<'a> {
    fn new() -> Scope<'a> {
        let mut scope = Scope {
            names: Vec::new(),
            slots: FxHashMap::default(),
            slots_needed: 0,
            loops: 0,
        };
        scope.declare("$");
        scope
    }

    fn declare(&mut self, name: &'a str) -> usize {
        self.slots.entry(name).or_default().push(self.names.len());
        self.names.push(name);
        self.slots_needed = self.slots_needed.max(self.names.len());
        self.names.len() - 1
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.slots.get(name)?.last().copied()
    }

    fn truncate(&mut self, length: usize) {
        for name in self.names.drain(length..) {
            self.slots.entry(name).or_default().pop();
        }
    }
}

/// The variables before `:=` or `=`.
struct Assignment<'a> {
    names: Vec<&'a str>,
    /// The sign is `:=`, so they are new.
    declares: bool,
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    scanner: Scanner<'a>,
    scope: Scope<'a>,
    depth: usize,
    words: usize,
    /// Where the latest token starts.
    token_start: usize,
    definitions: Vec<(SmolStr, Arc<Template>)>,
    unknown_functions: Vec<(SmolStr, Range<usize>)>,
}

pub fn parse(source: Source, delimiters: (&str, &str)) -> Result<Program> {
    let source = Arc::new(source);
    let text = source.text.as_str();
    let mut parser = Parser {
        source: &source,
        scanner: Scanner::new(text, delimiters),
        scope: Scope::new(),
        depth: 0,
        words: 0,
        token_start: 0,
        definitions: Vec::new(),
        unknown_functions: Vec::new(),
    };
    match parser.template(Ending::Text) {
        Ok(main) => Ok(Program {
            main,
            words: parser.words,
            definitions: parser.definitions,
            unknown_functions: parser.unknown_functions,
        }),
        Err(mut error) => {
            if error.kind == ErrorKind::Refused {
                error.message = format!("invalid template: {}", error.message);
            }
            let start = parser.token_start;
            let end = text[start..]
                .find(['\r', '\n'])
                .map_or(text.len(), |length| start + length);
            Err(source.blame(error, &(start..end)))
        }
    }
}

impl<'a> Parser<'a> {
    fn count_word(&mut self) -> Result<()> {
        self.words += 1;
        if self.words > limits::WORDS {
            return Err(Error::limit(format!(
                "has more than {} words",
                limits::WORDS
            )));
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Token<'a>> {
        self.count_word()?;
        let (token, start) = self.scanner.token()?;
        self.token_start = start;
        Ok(token)
    }

    fn accept(&mut self, wanted: &Token<'_>) -> bool {
        let mut ahead = self.scanner.clone();
        let found = ahead.token().is_ok_and(|(token, _)| token == *wanted);
        if found {
            self.scanner = ahead;
        }
        found
    }

    fn close(&mut self, keyword: &str) -> Result<()> {
        if self.next()? == Token::Close {
            Ok(())
        } else {
            refuse(format!("unexpected text after `{keyword}`"))
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::SYNTAX_DEPTH {
            return Err(Error::limit(format!(
                "nests deeper than {} levels",
                limits::SYNTAX_DEPTH
            )));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn template(&mut self, ending: Ending) -> Result<Arc<Template>> {
        let outer = std::mem::replace(&mut self.scope, Scope::new());
        let body = self.block_until(ending)?;
        let slots = std::mem::replace(&mut self.scope, outer).slots_needed;
        Ok(Arc::new(Template {
            source: self.source.clone(),
            body,
            slots,
        }))
    }

    fn block_until(&mut self, wanted: Ending) -> Result<Vec<Statement>> {
        match self.block()? {
            (body, ending) if ending == wanted => Ok(body),
            (_, Ending::Text) => refuse("a block has no `end`"),
            (_, Ending::End) => refuse("unexpected `end`"),
            (_, Ending::Else) => refuse("unexpected `else`"),
        }
    }

    fn block(&mut self) -> Result<(Vec<Statement>, Ending)> {
        let variables = self.scope.names.len();
        let opening = self.token_start;
        let mut body = Vec::new();
        let ending = self.nested(|parser| parser.statements(&mut body))?;
        self.scope.truncate(variables);
        if ending == Ending::Text {
            // If an `end` is missing, the error belongs at the start of the block.
            self.token_start = opening;
        }
        Ok((body, ending))
    }

    fn statements(&mut self, body: &mut Vec<Statement>) -> Result<Ending> {
        loop {
            let (text, has_action) = self.scanner.text();
            if !text.is_empty() {
                self.count_word()?;
                body.push(Statement::Text(text));
            }
            if !has_action {
                return Ok(Ending::Text);
            }
            self.token_start = self.scanner.at;
            if self.scanner.comment()? {
                continue;
            }
            let before = self.scanner.clone();
            match self.next()? {
                Token::Word("end") => return self.close("end").map(|()| Ending::End),
                Token::Word("else") => return Ok(Ending::Else),
                Token::Word("define") => self.definition()?,
                Token::Word(keyword @ ("if" | "with")) => body.push(self.choice(keyword)?),
                Token::Word("range") => body.push(self.range()?),
                Token::Word(keyword @ ("template" | "block")) => {
                    body.push(self.template_call(keyword)?)
                }
                Token::Word(keyword @ ("break" | "continue")) => body.push(self.jump(keyword)?),
                _ => {
                    self.scanner = before;
                    body.push(Statement::Action(self.pipeline(&Token::Close)?));
                }
            }
        }
    }

    fn jump(&mut self, keyword: &str) -> Result<Statement> {
        if self.scope.loops == 0 {
            return refuse(format!("`{keyword}` outside `range`"));
        }
        self.close(keyword)?;
        Ok(if keyword == "break" {
            Statement::Break
        } else {
            Statement::Continue
        })
    }

    fn template_name(&mut self) -> Result<SmolStr> {
        if let Token::Str(name) = self.next()? {
            Ok(name)
        } else {
            refuse("a template's name must be quoted")
        }
    }

    fn definition(&mut self) -> Result<()> {
        if self.depth > 1 {
            return refuse("`define` inside a block");
        }
        let name = self.template_name()?;
        self.close("define")?;
        let template = self.template(Ending::End)?;
        self.definitions.push((name, template));
        Ok(())
    }

    fn template_call(&mut self, keyword: &str) -> Result<Statement> {
        let name = self.template_name()?;
        let range = self.token_start..self.scanner.at;
        let dot = if self.accept(&Token::Close) {
            None
        } else {
            Some(self.pipeline(&Token::Close)?)
        };
        if keyword == "block" {
            let template = self.template(Ending::End)?;
            self.definitions.push((name.clone(), template));
        }
        Ok(Statement::Template { name, dot, range })
    }

    fn choice(&mut self, keyword: &str) -> Result<Statement> {
        let variables = self.scope.names.len();
        let mut arms = Vec::new();
        let otherwise = loop {
            let test = self.pipeline(&Token::Close)?;
            let (body, ending) = self.block()?;
            arms.push(Arm {
                test,
                sets_dot: keyword == "with",
                body,
            });
            if ending != Ending::Else || !self.accept(&Token::Word(keyword)) {
                break self.otherwise(ending, keyword)?;
            }
        };
        self.scope.truncate(variables);
        Ok(Statement::Choice { arms, otherwise })
    }

    fn range(&mut self) -> Result<Statement> {
        let variables = self.scope.names.len();
        let over = self.pipeline(&Token::Close)?;
        self.scope.loops += 1;
        let (body, ending) = self.block()?;
        self.scope.loops -= 1;
        let otherwise = self.otherwise(ending, "range")?;
        self.scope.truncate(variables);
        Ok(Statement::Range {
            over,
            body,
            otherwise,
        })
    }

    fn otherwise(&mut self, ending: Ending, keyword: &str) -> Result<Vec<Statement>> {
        match ending {
            Ending::Text => refuse(format!("`{keyword}` has no `end`")),
            Ending::End => Ok(Vec::new()),
            Ending::Else => self
                .close("else")
                .and_then(|()| self.block_until(Ending::End)),
        }
    }

    /// Reads `$a :=`, `$a =` or `$a, $b :=`, if the pipeline starts with one.
    fn assignment(&mut self) -> Option<Assignment<'a>> {
        let mut ahead = self.scanner.clone();
        let mut names = Vec::new();
        while let Ok((Token::Variable(name), _)) = ahead.token() {
            names.push(name);
            match ahead.token() {
                Ok((Token::Sign(','), _)) if names.len() == 1 => {}
                Ok((sign @ (Token::Declare | Token::Sign('=')), _)) => {
                    self.scanner = ahead;
                    return Some(Assignment {
                        names,
                        declares: sign == Token::Declare,
                    });
                }
                _ => break,
            }
        }
        None
    }

    fn pipeline(&mut self, closer: &Token<'_>) -> Result<Pipeline> {
        let assignment = self.assignment();
        let mut commands = Vec::new();
        let mut operands = Vec::new();
        let mut range = None::<Range<usize>>;
        loop {
            let token = self.next()?;
            if token != Token::Sign('|') && token != *closer {
                let start = range.map_or(self.token_start, |range| range.start);
                operands.push(self.operand(token)?);
                range = Some(start..self.scanner.at);
                continue;
            }
            let mut operands = operands.drain(..);
            match operands.next() {
                Some(head) => commands.push(Command {
                    head,
                    arguments: operands.collect(),
                }),
                None if token == *closer && !commands.is_empty() => {}
                None => return refuse("missing value for command"),
            }
            if token == *closer {
                break;
            }
        }
        commands.shrink_to_fit();
        let targets = match assignment {
            Some(assignment) => self.target_slots(assignment, &mut commands),
            None => Vec::new(),
        };
        Ok(Pipeline {
            targets,
            commands,
            range: range.unwrap_or_default(),
        })
    }

    /// The slots that a pipeline's result goes to. Go only notices an assignment to an undeclared
    /// variable when it runs, so in that case `commands` become one that fails then.
    fn target_slots(
        &mut self,
        assignment: Assignment<'a>,
        commands: &mut Vec<Command>,
    ) -> Vec<usize> {
        let mut slots = Vec::new();
        for name in assignment.names {
            if assignment.declares {
                slots.push(self.scope.declare(name));
            } else if let Some(slot) = self.scope.find(name) {
                slots.push(slot);
            } else {
                let head = Operand {
                    term: Term::Undefined(name.into()),
                    fields: Vec::new(),
                };
                *commands = vec![Command {
                    head,
                    arguments: Vec::new(),
                }];
                slots.push(self.scope.declare(name));
            }
        }
        slots
    }

    fn operand(&mut self, token: Token<'a>) -> Result<Operand> {
        let mut fields = Vec::new();
        let term = match token {
            Token::Dot => Term::Dot,
            Token::Field(name) => {
                fields.push(name.into());
                Term::Dot
            }
            Token::Str(string) => Term::Str(string),
            Token::Int(number) => Term::Int(number),
            Token::Float(number) => Term::Float(number),
            Token::Variable(name) => match self.scope.find(name) {
                Some(slot) => Term::Variable(slot),
                None if self.scope.slots.contains_key(name) => Term::Undefined(name.into()),
                None => return refuse(format!("undefined variable {name}")),
            },
            Token::Word("nil") => Term::Nil,
            Token::Word(word @ ("true" | "false")) => Term::Bool(word == "true"),
            Token::Word(
                word @ ("if" | "else" | "end" | "range" | "with" | "define" | "template" | "block"),
            ) => {
                return refuse(format!("unexpected `{word}` in a command"));
            }
            Token::Word(name) => self.function(name),
            Token::Sign('(') => Term::Pipeline(Box::new(
                self.nested(|parser| parser.pipeline(&Token::Sign(')')))?,
            )),
            Token::Close => return refuse("unclosed left parenthesis"),
            Token::Sign(sign) => return refuse(format!("unexpected {sign:?} in a command")),
            Token::Declare => return refuse("unexpected `:=` in a command"),
        };
        while let Some(field) = self.scanner.attached_field() {
            self.count_word()?;
            fields.push(field.into());
        }
        self.scanner.end_operand()?;
        Ok(Operand { term, fields })
    }

    fn function(&mut self, name: &str) -> Term {
        let function = functions::find(name);
        if function.is_none() && !functions::is_left_out(name) {
            self.unknown_functions
                .push((name.into(), self.token_start..self.scanner.at));
        }
        Term::Function(name.into(), function)
    }
}
