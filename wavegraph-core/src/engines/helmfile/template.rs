//! helmfile's templates. Files can be read; programs, secrets and the environment stay unknown.
//!
//! The functions are those of `createFuncMap` in helmfile's `pkg/tmpl/context_funcs.go`.

use std::fmt::Display;

use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options, Series, Text};
use wavegraph_graph::holds_ciphertext;
use wavegraph_render::substitute::placeholder;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span, Value, path};

use crate::engines::Context;

type Answer = Result<Node, Problem>;

/// Where templates look for files.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) context: &'a Context,
    pub(super) directory: &'a str,
    /// The renders of one helmfile and those that it includes.
    pub(super) series: &'a Series,
}

impl Scope<'_> {
    /// A path that starts with an environment variable is taken to start at the repository's top.
    pub(super) fn resolve(&self, name: &str) -> Option<String> {
        match name
            .strip_prefix("${")
            .and_then(|rest| rest.split_once("}/"))
        {
            Some((_, rest)) => path::join(path::top(self.directory), rest),
            None if name.starts_with('/') || name.contains("://") => None,
            None => path::join(self.directory, name),
        }
    }

    pub(super) fn render(&self, template: Text, dot: &Node) -> Result<Text, Problem> {
        self.with_options(|options| gotemplate::render(template, dot, options))
    }

    /// Fills in every string of `node`.
    pub(super) fn fill(&self, node: &Node, dot: &Node) -> Answer {
        if node.str().contains("{{") {
            return self.with_options(|options| gotemplate::render_string(node, dot, options));
        }
        let mut node = node.clone();
        for item in node.items_mut().into_iter().flatten() {
            *item = self.fill(item, dot)?;
        }
        for entry in node.entries_mut().into_iter().flatten() {
            entry.value = self.fill(&entry.value, dot)?;
        }
        Ok(node)
    }

    /// A file of values, which is a template if its name says so.
    pub(super) fn values_file(&self, name: &Node, dot: &Node) -> Answer {
        let Some(at) = self.resolve(name.str()) else {
            return Err(unread_values(name, "is outside the repository"));
        };
        let file = self
            .context
            .sources()
            .file(&at)
            .map_err(|error| unread_values(name, error))?;
        if path::extension(&at) != "gotmpl" {
            return Ok(file.yaml().single()?);
        }
        let beside = Scope {
            directory: path::parent(&at),
            ..*self
        };
        Ok(beside
            .render(Text::of_file(&file), dot)?
            .yaml(file.head())
            .single()?)
    }

    /// A file that helm-secrets decrypts. SOPS leaves its keys readable, and adds one of its own.
    pub(super) fn secrets_file(&self, name: &Node, dot: &Node) -> Answer {
        let mut values = self.values_file(name, dot)?;
        // SOPS keeps a file that it encrypts as a whole under `data`.
        let is_opaque = values.entries().len() == 2 && holds_ciphertext(values.field("data").str());
        if !values.is_mapping() || is_opaque {
            return Err(unread_values(name, "has no keys that can be read"));
        }
        values.remove("sops");
        Ok(values)
    }

    /// Calls `run` with helmfile's own functions, which borrow this scope.
    fn with_options<T>(&self, run: impl FnOnce(&Options<'_>) -> T) -> T {
        let functions: [(&str, HostFunction<'_>); 11] = [
            ("readFile", &|arguments| self.read_file(arguments)),
            ("isFile", &|arguments| {
                self.test_path(arguments, Sources::is_file)
            }),
            ("isDir", &|arguments| {
                self.test_path(arguments, Sources::is_directory)
            }),
            ("env", &|arguments| self.environment_variable(arguments)),
            ("requiredEnv", &|arguments| {
                self.environment_variable(arguments)
            }),
            ("exec", &refuse_program),
            ("envExec", &refuse_program),
            ("fetchSecretValue", &unknown_secret),
            ("expandSecretRefs", &|arguments| Ok(first(arguments))),
            ("get", &get),
            ("getOrNil", &get),
        ];
        run(&Options {
            missing_key: MissingKey::Error,
            functions: &functions,
            series: Some(self.series),
            ..Options::default()
        })
    }

    fn read_file(&self, arguments: &[Node]) -> Answer {
        let name = first(arguments);
        if let Some(at) = self.resolve(name.str())
            && let Ok(file) = self.context.sources().file(&at)
        {
            return Ok(Node::string(&file.text, file.head()));
        }
        let reason = format!("{} cannot be read", name.str());
        Err(Problem::unread(reason, name.span))
    }

    fn test_path(&self, arguments: &[Node], test: fn(&Sources, &str) -> bool) -> Answer {
        let at = self.resolve(first(arguments).str());
        let holds = at.is_some_and(|at| test(self.context.sources(), &at));
        Ok(Node::new(Value::Bool(holds), Span::NONE))
    }

    /// The value from wavegraph's config, or else an unknown one. The real environment is never read.
    fn environment_variable(&self, arguments: &[Node]) -> Answer {
        let name = first(arguments);
        let known = self.context.config.variables.get(name.str()).cloned();
        let value = known.unwrap_or_else(|| placeholder(name.str()));
        Ok(Node::string(value, name.span))
    }
}

fn unread_values(name: &Node, why: impl Display) -> Problem {
    Problem::unread(format!("the values file {} {why}", name.str()), name.span)
}

/// The first argument, or null.
fn first(arguments: &[Node]) -> Node {
    arguments.first().cloned().unwrap_or_default()
}

fn refuse_program(arguments: &[Node]) -> Answer {
    let reason = "a template runs a program, which wavegraph never does";
    Err(Problem::unread(reason, first(arguments).span))
}

fn unknown_secret(arguments: &[Node]) -> Answer {
    Ok(Node::string(placeholder("secret"), first(arguments).span))
}

/// `get PATH [DEFAULT] VALUES`, which is not Sprig's function of that name. See
/// `pkg/tmpl/get_or_nil.go`.
fn get(arguments: &[Node]) -> Answer {
    Ok(match arguments {
        [dotted, default, values] if values.at(dotted.str()).is_null() => default.clone(),
        [dotted, .., values] => values.at(dotted.str()).clone(),
        _ => Node::default(),
    })
}
