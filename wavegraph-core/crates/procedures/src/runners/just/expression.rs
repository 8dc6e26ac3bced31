//! just's expressions.

use wavegraph_source::{SourceFile, path};

use super::modules::Module;
use super::parse::{self, Token};
use crate::reader::Reader;
use crate::runners::{directory_of, quote};
use crate::shell::Shell;
use crate::{holes, limits, paths};

/// Where an expression stands.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) root: &'a SourceFile,
    pub(super) module: &'a Module,
    pub(super) file: &'a SourceFile,
    /// The shell that just was started from.
    pub(super) shell: &'a Shell,
    pub(super) recipe: &'a str,
    pub(super) parameters: &'a [(String, String)],
}

pub(super) fn skip(tokens: &mut &[Token], symbol: &'static str) -> bool {
    let is_there = tokens.first() == Some(&Token::Symbol(symbol));
    *tokens = &tokens[usize::from(is_there)..];
    is_there
}

impl Scope<'_> {
    /// A line of a recipe, with the value of each `{{…}}`.
    pub(super) fn interpolate(self, reader: &mut Reader, mut rest: &str) -> String {
        let mut text = String::new();
        while let Some((before, after)) =
            rest.split_once("{{").filter(|_| text.len() <= limits::TEXT)
        {
            text.push_str(before);
            if let Some(after) = after.strip_prefix("{{") {
                text.push_str("{{");
                rest = after;
                continue;
            }
            rest = after;
            text.push_str(&self.evaluate(reader, &mut parse::tokens(&mut rest).as_slice()));
            rest = rest.strip_prefix("}}").unwrap_or(rest);
        }
        reader.afford(text + rest)
    }

    /// Takes one expression, and at least one token.
    pub(super) fn evaluate(self, reader: &mut Reader, tokens: &mut &[Token]) -> String {
        let value = reader.nested(|reader| {
            let mut value = self.operand(reader, tokens);
            while let [
                Token::Symbol(operator @ ("+" | "/" | "||" | "&&")),
                rest @ ..,
            ] = *tokens
            {
                *tokens = rest;
                let is_set = !value.is_empty() && !holes::is_unset(&value);
                value = match *operator {
                    "+" => value + &self.operand(reader, tokens),
                    "/" => value + "/" + &self.operand(reader, tokens),
                    _ if is_set == (*operator == "&&") => self.evaluate(reader, tokens),
                    _ => (self.evaluate(reader, tokens), value).1,
                };
                value = reader.afford(value);
            }
            value
        });
        value.unwrap_or_else(|| {
            *tokens = &[];
            holes::UNKNOWN.to_owned()
        })
    }

    fn operand(self, reader: &mut Reader, tokens: &mut &[Token]) -> String {
        match tokens.split_off_first() {
            Some(Token::Text(text)) => text.clone(),
            Some(Token::Command(command)) => self.output_of(reader, command, &[]),
            Some(Token::Symbol("/")) => format!("/{}", self.evaluate(reader, tokens)),
            Some(Token::Symbol("(")) => self.list(reader, tokens).concat(),
            Some(Token::Name(keyword)) if keyword == "if" => self.choose(reader, tokens),
            Some(Token::Name(name)) if skip(tokens, "(") => {
                let values = self.list(reader, tokens);
                let values: Vec<&str> = values.iter().map(String::as_str).collect();
                self.call(reader, name, &values)
                    .unwrap_or_else(|| holes::UNKNOWN.to_owned())
            }
            Some(Token::Name(name)) => self.variable(reader, name),
            _ => holes::UNKNOWN.to_owned(),
        }
    }

    /// Takes the expressions up to `)`.
    pub(super) fn list(self, reader: &mut Reader, tokens: &mut &[Token]) -> Vec<String> {
        let mut values = Vec::new();
        while !skip(tokens, ")") && !tokens.is_empty() {
            values.push(self.evaluate(reader, tokens));
            skip(tokens, ",");
        }
        values
    }

    fn choose(self, reader: &mut Reader, tokens: &mut &[Token]) -> String {
        let left = self.evaluate(reader, tokens);
        let operator = tokens.split_off_first().cloned();
        let right = self.evaluate(reader, tokens);
        let mut branch = |tokens: &mut &[Token]| {
            let is_braced = skip(tokens, "{");
            let value = self.evaluate(reader, tokens);
            _ = is_braced && skip(tokens, "}");
            value
        };
        let first = branch(tokens);
        tokens.split_off_first();
        let second = branch(tokens);
        match (operator, holes::are_equal(&left, &right)) {
            (Some(Token::Symbol("==")), Some(true)) | (Some(Token::Symbol("!=")), Some(false)) => {
                first
            }
            (Some(Token::Symbol("==" | "!=")), Some(_)) => second,
            _ => holes::UNKNOWN.to_owned(),
        }
    }

    pub(super) fn variable(self, reader: &mut Reader, name: &str) -> String {
        if let Some((_, value)) = self.parameters.iter().find(|(other, _)| other == name) {
            return value.clone();
        }
        if let Some(value) = reader
            .variables
            .get(name)
            .or(self.module.values.borrow().get(name))
        {
            return value.clone();
        }
        let Some((file, (_, expression, _))) = self
            .module
            .variables()
            .find(|(_, (other, ..))| other == name)
        else {
            return hole_for(name);
        };
        // A variable that needs itself finds this hole.
        self.module
            .values
            .borrow_mut()
            .insert(name.to_owned(), hole_for(name));
        let value = Scope {
            file,
            parameters: &[],
            ..self
        }
        .evaluate(reader, &mut expression.as_slice());
        let value = if reader.is_unknown_output(&value) {
            hole_for(name)
        } else {
            value
        };
        self.module
            .values
            .borrow_mut()
            .insert(name.to_owned(), value.clone());
        value
    }

    fn output_of(self, reader: &mut Reader, command: &str, arguments: &[&str]) -> String {
        let mut shell = self.shell.clone();
        shell.directory = self.module.directory();
        shell.arguments =
            std::rc::Rc::new(arguments.iter().map(|word| (*word).to_owned()).collect());
        reader.output_of(&shell, command)
    }

    fn call(self, reader: &mut Reader, name: &str, values: &[&str]) -> Option<String> {
        let name = name.strip_suffix("ectory").unwrap_or(name);
        let directory = self.module.directory();
        Some(match (name, values) {
            ("justfile_dir", []) => directory_of(self.root),
            ("justfile", []) => paths::absolute(&self.root.path),
            ("source_dir" | "module_dir", []) => directory_of(self.file),
            ("source_file" | "module_file", []) => paths::absolute(&self.file.path),
            ("invocation_dir", []) => self.shell.directory.clone(),
            ("home_dir", []) => holes::named("HOME"),
            ("just_executable", []) => "just".to_owned(),
            ("recipe_name", []) => self.recipe.to_owned(),
            ("os", []) => "linux".to_owned(),
            ("env" | "env_var" | "env_var_or_default", [name, default @ ..]) => {
                let value = self.shell.get(name).or(default.first().copied());
                value.map_or_else(|| hole_for(name), str::to_owned)
            }
            ("shell", [command, arguments @ ..]) => self.output_of(reader, command, arguments),
            ("require" | "which" | "clean", [text]) => (*text).to_owned(),
            ("quote", [text]) => quote(text),
            ("trim", [text]) => text.trim().to_owned(),
            ("join", _) => values.join("/"),
            ("absolute_path" | "canonicalize", [word]) => paths::join(&directory, word),
            ("parent_dir", [word]) => paths::dirname(word),
            ("file_name", [word]) => paths::basename(word),
            _ if values.iter().any(|value| holes::has_hole(value)) => return None,
            ("file_stem", [word]) => path::file_name(word)
                .rsplit_once('.')
                .map_or(path::file_name(word), |(stem, _)| stem)
                .to_owned(),
            ("path_exists", [word]) => reader
                .exists(&reader.resolve(&directory, word)?)
                .to_string(),
            ("lowercase", [text]) => text.to_lowercase(),
            ("uppercase", [text]) => text.to_uppercase(),
            ("replace", [text, from, to]) if reader.spend_text(text.len() * to.len()) => {
                text.replace(from, to)
            }
            _ => return None,
        })
    }
}

/// A shell would take the `-` of `${a-b}` for a default.
pub(super) fn hole_for(name: &str) -> String {
    holes::named(&name.replace('-', "_"))
}
