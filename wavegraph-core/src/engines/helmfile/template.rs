//! helmfile's templates. Files can be read; programs, secrets and the environment stay unknown.

use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options, Text};
use wavegraph_render::substitute::placeholder;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span, Value, path};

use crate::engines::Context;

type Answer = Result<Node, Problem>;

/// Where templates look for files.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) context: &'a Context,
    pub(super) directory: &'a str,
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
        let unread =
            |why: &str| Problem::unread(format!("the values file {} {why}", name.str()), name.span);
        let at = self
            .resolve(name.str())
            .ok_or_else(|| unread("is outside the repository"))?;
        let file = self
            .context
            .sources()
            .file(&at)
            .map_err(|error| unread(&error.to_string()))?;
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

    fn with_options<T>(&self, run: impl FnOnce(&Options<'_>) -> T) -> T {
        let sources = self.context.sources();
        let first = |arguments: &[Node]| arguments.first().cloned().unwrap_or_default();
        let exists = |arguments: &[Node], test: &dyn Fn(&str) -> bool| {
            Ok(Node::new(
                Value::Bool(
                    self.resolve(first(arguments).str())
                        .is_some_and(|at| test(&at)),
                ),
                Span::NONE,
            ))
        };
        let read_file = |arguments: &[Node]| {
            let name = first(arguments);
            let file = self
                .resolve(name.str())
                .and_then(|at| sources.file(&at).ok());
            let file = file.ok_or_else(|| {
                Problem::unread(format!("{} cannot be read", name.str()), name.span)
            })?;
            Ok(Node::string(&file.text, file.head()))
        };
        let environment = |arguments: &[Node]| {
            let name = first(arguments);
            let known = self.context.config.variables.get(name.str()).cloned();
            Ok(Node::string(
                known.unwrap_or_else(|| placeholder(name.str())),
                name.span,
            ))
        };
        let program = |arguments: &[Node]| {
            Err(Problem::unread(
                "a template runs a program, which wavegraph never does",
                first(arguments).span,
            ))
        };
        let functions: [(&str, HostFunction<'_>); 11] = [
            ("readFile", &read_file),
            ("isFile", &|arguments| {
                exists(arguments, &|at| sources.is_file(at))
            }),
            ("isDir", &|arguments| {
                exists(arguments, &|at| sources.is_directory(at))
            }),
            ("env", &environment),
            ("requiredEnv", &environment),
            ("exec", &program),
            ("envExec", &program),
            ("fetchSecretValue", &|arguments| {
                Ok(Node::string(placeholder("secret"), first(arguments).span))
            }),
            ("expandSecretRefs", &|arguments| Ok(first(arguments))),
            ("get", &get),
            ("getOrNil", &get),
        ];
        run(&Options {
            missing_key: MissingKey::Error,
            functions: &functions,
            ..Options::default()
        })
    }
}

/// `get PATH [DEFAULT] VALUES`, which is not Sprig's function of that name.
fn get(arguments: &[Node]) -> Answer {
    Ok(match arguments {
        [dotted, default, values] if values.at(dotted.str()).is_null() => default.clone(),
        [dotted, .., values] => values.at(dotted.str()).clone(),
        _ => Node::default(),
    })
}
