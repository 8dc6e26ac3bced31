//! just.

mod expression;
mod modules;
mod parse;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavegraph_source::{SourceFile, Span};

pub(crate) use parse::Justfile;

use super::Target;
use crate::reader::{Reader, Site};
use crate::shell::{Script, Shell, is_shell_script};
use crate::{ProcedureKind, holes, paths};
use expression::{Scope, hole_for, skip};
use modules::{Found, Module};
use parse::Token;

/// The flags with which just runs nothing.
const INQUIRIES: [&str; 11] = [
    "--list",
    "-l",
    "--summary",
    "--show",
    "--dump",
    "--fmt",
    "--evaluate",
    "--dry-run",
    "-n",
    "--version",
    "--choose",
];

/// One start of just.
struct Run<'a> {
    root: &'a SourceFile,
    shell: Shell,
    /// A recipe runs once for each list of arguments.
    done: FxHashSet<(String, Vec<String>)>,
}

pub(super) fn targets(reader: &mut Reader, file: &Arc<SourceFile>) -> Vec<Target> {
    let root = Module::load(reader, file);
    let mut targets = Vec::new();
    let mut pending = vec![&root];
    while let Some(module) = pending.pop() {
        targets.extend(module.recipes().map(|Found { recipe, .. }| Target {
            name: format!("{}{}", module.prefix, recipe.name),
            span: recipe.span,
            is_private: recipe.name.starts_with('_') || recipe.attribute("private").is_some(),
        }));
        pending.extend(module.children.iter().rev().map(|(_, child)| &**child));
    }
    targets
}

pub(super) fn call(reader: &mut Reader, shell: &Shell, mut words: &[String]) -> Result<(), String> {
    let mut named = None;
    let mut rest = Vec::new();
    while let [flag, more @ ..] = words
        && flag.starts_with('-')
    {
        words = more;
        match flag.as_str() {
            flag if INQUIRIES.contains(&flag) => return Ok(()),
            "-f" | "--justfile" => named = words.split_off_first().map(String::as_str),
            "-d" | "--working-directory" | "--shell" | "--color" => _ = words.split_off_first(),
            "--set" => rest.extend(words.split_off(..2).map(|pair| pair.join("="))),
            _ => named = flag.strip_prefix("--justfile=").or(named),
        }
    }
    rest.extend_from_slice(words);
    // `just DIRECTORY/RECIPE` looks for the justfile from there.
    let mut directory = shell.directory.clone();
    if let Some(first) = rest.first_mut().filter(|first| !first.contains('='))
        && let Some((inner, recipe)) = first.clone().rsplit_once('/')
    {
        (directory, *first) = (paths::join(&directory, inner), recipe.to_owned());
    }
    let file = reader.runner_file(ProcedureKind::Just, &directory, named)?;
    run(reader, &shell.child(), &file, &rest);
    Ok(())
}

/// `words` are assignments, and then recipes with their arguments.
pub(super) fn run(
    reader: &mut Reader,
    shell: &Shell,
    file: &Arc<SourceFile>,
    mut words: &[String],
) {
    let root = Module::load(reader, file);
    while let Some((name, value)) = words.first().and_then(|word| word.split_once('=')) {
        root.values
            .borrow_mut()
            .insert(name.to_owned(), value.to_owned());
        words = &words[1..];
    }
    let mut run = Run {
        root: file,
        shell: shell.clone(),
        done: FxHashSet::default(),
    };
    if root.is_on("dotenv-load") {
        reader.load_dotenv(&mut run.shell, &paths::join(&root.directory(), ".env"));
    }
    loop {
        let path = take_recipe(&root, &mut words);
        let Some(found) = root.find(&path) else {
            if !path.is_empty() && !path.ends_with("::") {
                reader.unread(format!(
                    "`{}` has no recipe `{}`",
                    file.path,
                    holes::plain(&path)
                ));
            }
            return;
        };
        let parameters = &found.recipe.parameters;
        let takes_all = parameters
            .last()
            .is_some_and(|last| last.repetition.is_some());
        let (arguments, rest) = words.split_at(if takes_all {
            words.len()
        } else {
            parameters.len().min(words.len())
        });
        run.start(reader, found, arguments);
        words = rest;
        if words.is_empty() {
            return;
        }
    }
}

/// Takes the words that name modules, and the one after them.
fn take_recipe(root: &Module, words: &mut &[String]) -> String {
    let (mut module, mut path) = (root, String::new());
    while let Some(word) = words.split_off_first() {
        path.push_str(word);
        let Some(child) = module.child(word) else {
            break;
        };
        path.push_str("::");
        module = child;
    }
    path
}

impl Run<'_> {
    fn start(&mut self, reader: &mut Reader, found: Found, arguments: &[String]) {
        let name = format!("{}{}", found.module.prefix, found.recipe.name);
        if !self.done.insert((name.clone(), arguments.to_vec())) {
            return;
        }
        reader.note_call(format!("{}:{name}", self.root.path));
        reader.spend(
            found
                .module
                .parts
                .iter()
                .map(|(_, part)| part.recipes.len() + part.variables.len())
                .sum::<usize>()
                / 32,
        );
        let outer = std::mem::replace(
            &mut reader.site,
            Site::Named(format!("just {name}"), found.recipe.span),
        );
        reader.nested(|reader| self.run_recipe(reader, found, arguments));
        reader.site = outer;
    }

    fn run_recipe(&mut self, reader: &mut Reader, found: Found, arguments: &[String]) {
        let shell = self.shell.clone();
        let Found {
            module,
            file,
            recipe,
        } = found;
        let scope = Scope {
            root: self.root,
            module,
            file,
            shell: &shell,
            recipe: &recipe.name,
            parameters: &[],
        };
        let parameters = bind(reader, scope, found, arguments);
        let scope = Scope {
            parameters: &parameters,
            ..scope
        };
        let mut dependencies = recipe.dependencies.as_slice();
        self.run_dependencies(reader, scope, &mut dependencies);
        if !recipe.body.is_empty() {
            let shell = environment(reader, scope, found, arguments);
            run_body(reader, scope, found, &shell);
        }
        self.run_dependencies(reader, scope, &mut dependencies);
    }

    /// Takes and runs the dependencies up to `&&`.
    fn run_dependencies(&mut self, reader: &mut Reader, scope: Scope, tokens: &mut &[Token]) {
        while !skip(tokens, "&&") && !tokens.is_empty() && reader.spend(1) {
            let has_arguments = skip(tokens, "(");
            let path = parse::take_path(tokens);
            let arguments = if has_arguments {
                scope.list(reader, tokens)
            } else {
                Vec::new()
            };
            match scope.module.find(&path) {
                Some(found) => self.start(reader, found, &arguments),
                None => reader.unread(format!("`{}` has no recipe `{path}`", scope.file.path)),
            }
        }
    }
}

fn bind(
    reader: &mut Reader,
    scope: Scope,
    found: Found,
    arguments: &[String],
) -> Vec<(String, String)> {
    let mut bound = Vec::new();
    for (index, parameter) in found.recipe.parameters.iter().enumerate() {
        let given = |name: &str| reader.variables.get(name).cloned();
        let value = match arguments.get(index) {
            Some(_) if parameter.repetition.is_some() => arguments[index..].join(" "),
            Some(argument) => argument.clone(),
            None => match given(&parameter.name).or_else(|| given(&(index + 1).to_string())) {
                Some(value) => value,
                None if !parameter.default.is_empty() => Scope {
                    parameters: &bound,
                    ..scope
                }
                .evaluate(reader, &mut parameter.default.as_slice()),
                None if parameter.repetition == Some("*") => String::new(),
                None => hole_for(&parameter.name),
            },
        };
        bound.push((parameter.name.clone(), value));
    }
    bound
}

fn environment(reader: &mut Reader, scope: Scope, found: Found, arguments: &[String]) -> Shell {
    let Found { module, recipe, .. } = found;
    let mut shell = scope.shell.clone();
    if recipe.attribute("no-cd").is_none() {
        shell.directory = paths::join(
            &module.directory(),
            recipe.attribute("working-directory").unwrap_or("."),
        );
    }
    let exports_all = module.is_on("export");
    let variables = module
        .variables()
        .map(|(_, (name, _, is_exported))| (name, *is_exported));
    let parameters = recipe
        .parameters
        .iter()
        .map(|parameter| (&parameter.name, parameter.is_exported));
    for (name, _) in variables
        .chain(parameters)
        .filter(|(_, is_exported)| exports_all || *is_exported)
    {
        shell.export(name, scope.variable(reader, name));
    }
    let defaults = scope
        .parameters
        .iter()
        .skip(arguments.len())
        .map(|(_, value)| value);
    shell.arguments = Rc::new(
        arguments
            .iter()
            .chain(defaults.filter(|value| !value.is_empty()))
            .cloned()
            .collect(),
    );
    shell
}

fn run_body(reader: &mut Reader, scope: Scope, found: Found, shell: &Shell) {
    let Found {
        module,
        file,
        recipe,
    } = found;
    let written = |span: &Span| &file.text[span.range()];
    let first = recipe.body.first().map_or("", written);
    let interpreter = recipe
        .attribute("script")
        .filter(|program| !program.is_empty())
        .map(|program| format!("#!{program}"));
    let interpreter = interpreter
        .as_deref()
        .or(first.starts_with("#!").then_some(first));
    if interpreter.is_some_and(|line| !is_shell_script("", line)) {
        if recipe
            .body
            .iter()
            .any(|span| written(span).contains("kubectl"))
        {
            reader.unread("the recipe is not a shell script");
        }
        return;
    }
    let is_script = interpreter.is_some()
        || recipe.attribute("script").is_some()
        || module.is_on("default-script") && recipe.attribute("shell").is_none();
    let goes_on = |span: &Span, _: &Span| is_script || written(span).ends_with('\\');
    for command in recipe.body.chunk_by(goes_on) {
        let mut lines = Vec::new();
        let mut ignores_errors = false;
        for mut line in command.iter().map(written) {
            if lines.is_empty() && !is_script {
                ignores_errors = line.trim_start_matches('@').starts_with('-');
                line = line.trim_start_matches(['@', '-']);
            }
            lines.push((scope.interpolate(reader, line), file.span_of(line)));
        }
        let mark = reader.mark();
        reader.run_script(
            &mut shell.clone(),
            Script::of_lines(reader.cache, file, lines),
        );
        if ignores_errors {
            reader.may_fail_since(mark);
        }
    }
}
