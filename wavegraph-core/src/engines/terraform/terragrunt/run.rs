//! What a unit runs: its module with generated files, its inputs, and its backend.

use std::sync::Arc;

use indexmap::IndexMap;
use wavegraph_hcl::{
    Attribute, Block, Body, Expr, ExprKind, Library, Mention, Module, Value, parse, resolve_path,
};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::files::{File, Reading};
use super::model::{Generate, RemoteState};
use super::{Unit, UnitDependency};
use crate::engines::Context;
use crate::engines::terraform::state::{
    ABSENT_SOURCE, Backend, Runner, State, Variables, body_value,
};

struct Run<'a> {
    unit: &'a Unit,
    reading: Reading<'a>,
    files: Vec<File>,
    problems: Vec<Problem>,
    /// A generated file may set variables.
    generates_variables: bool,
}

impl Unit {
    /// The unit's state, given the outputs of the unit in some directory.
    pub(in crate::engines::terraform) fn state(
        self: &Arc<Unit>,
        context: &Context,
        library: &Library,
        number: usize,
        outputs_of: &dyn Fn(&str) -> Option<Value>,
    ) -> State {
        let dependency = |it: &UnitDependency| {
            let outputs = outputs_of(&it.directory).unwrap_or_else(Value::opaque);
            let outputs = if it.has_mocks && outputs.is_object() {
                outputs.opened()
            } else {
                outputs
            };
            (
                it.label.clone(),
                Value::object([("outputs", outputs)]).opened(),
            )
        };
        let dependencies = Value::object(self.dependencies.iter().map(dependency)).opened();
        let mut files = self.files.clone();
        files
            .iter_mut()
            .for_each(|file| file.names.push(("dependency", dependencies.clone())));
        let mut run = Run {
            unit: self,
            reading: Reading::new(library, &self.directory),
            files,
            problems: self.problems.clone(),
            generates_variables: false,
        };
        let generated = run.generated();
        let variables = run.variables();
        let root = run.module(&variables, generated);
        let mut state = State::new(context, library, number, root, variables);
        state.directory = self.directory.clone();
        state.runner = Runner::Terragrunt(self.clone());
        state.backend = run.backend().unwrap_or(state.backend);
        state.problems = run.problems;
        state
    }

    /// The outputs that its inputs cannot do without, each with its dependency.
    pub(in crate::engines::terraform) fn required_outputs(
        &self,
    ) -> Vec<(&UnitDependency, Mention)> {
        let inputs = self.files.last().and_then(|own| own.body.expr("inputs"));
        let mut open = Vec::from_iter(inputs);
        let mut values = Vec::new();
        while let Some(value) = open.pop() {
            match &value.kind {
                ExprKind::Tuple(items) => open.extend(items.iter().rev()),
                ExprKind::Object(pairs) => open.extend(pairs.iter().rev().map(|(_, value)| value)),
                _ => values.extend(Mention::of(value)),
            }
        }
        let values = values.into_iter();
        let reads = values.filter(|it| {
            it.key(0) == "dependency" && it.key(2) == "outputs" && !it.key(3).is_empty()
        });
        let source = |it: &Mention| {
            self.dependencies
                .iter()
                .find(|found| found.label == it.key(1) && !found.has_mocks)
        };
        reads
            .filter_map(|mention| Some((source(&mention)?, mention)))
            .collect()
    }
}

impl Run<'_> {
    fn variables(&self) -> Variables {
        let library = self.reading.library;
        let mut variables = Variables::default();
        for file in &self.files {
            let inputs = self.reading.within(file, |evaluator, names| {
                let written = file.body.expr("inputs")?;
                // One input that fails must not hide the others.
                let pairs = written
                    .pairs()
                    .iter()
                    .map(|(key, it)| Some((key.as_str()?, evaluator.value(it, names))));
                let pairs = pairs
                    .collect::<Option<Vec<_>>>()
                    .filter(|pairs| !pairs.is_empty());
                Some(pairs.map_or_else(|| evaluator.value(written, names), Value::object))
            });
            let inputs = inputs.unwrap_or_default();
            variables.has_others |= inputs.as_unknown().is_some();
            variables
                .values
                .extend(inputs.likeness().entries().iter().cloned());
        }
        variables.has_others |= !self.unit.problems.is_empty() || self.generates_variables;
        if let Some(directory) = self.unit.source_directory() {
            variables.add_automatic(library, directory);
        }
        variables.add_automatic(library, &self.unit.directory);
        for file in &self.files {
            let blocks = file
                .body
                .blocks_named("terraform")
                .flat_map(|it| it.body.blocks_named("extra_arguments"));
            blocks.for_each(|block| self.add_arguments(file, &block.body, &mut variables));
        }
        variables
    }

    /// Adds the files that `extra_arguments` passes. Variables that it sets by name become unknown.
    fn add_arguments(&self, file: &File, block: &Body, variables: &mut Variables) {
        let library = self.reading.library;
        let [arguments, required, optional, environment] = [
            "arguments",
            "required_var_files",
            "optional_var_files",
            "env_vars",
        ]
        .map(|it| self.reading.setting(file, block, it));
        let names = [&arguments, &required, &optional]
            .into_iter()
            .flat_map(Value::items)
            .filter_map(Value::as_str);
        let files = names.filter_map(|name| {
            resolve_path(&self.unit.directory, name.trim_start_matches("-var-file="))
        });
        files
            .filter(|file| library.sources.is_file(file))
            .for_each(|file| variables.add_file(library, &file));

        let words: Vec<_> = arguments.items().iter().map(Value::pattern).collect();
        let pairs = words
            .windows(2)
            .filter(|it| it[0] == "-var")
            .map(|it| &*it[1]);
        let pairs = pairs.chain(words.iter().filter_map(|it| it.strip_prefix("-var=")));
        let exported = environment
            .entries()
            .iter()
            .filter_map(|(name, _)| name.strip_prefix("TF_VAR_"));
        let names = pairs.filter_map(|it| it.split('=').next()).chain(exported);
        variables
            .values
            .extend(names.map(|name| (name.into(), Value::opaque())));
    }

    fn module(&mut self, variables: &Variables, mut added: Vec<(String, Body)>) -> Arc<Module> {
        let library = self.reading.library;
        let own = library.module(&self.unit.directory);
        let base = match &self.unit.source {
            Some((Ok(directory), _)) if *directory != self.unit.directory => {
                // Terragrunt copies the unit's own files over those of its source.
                let parsed = own
                    .files
                    .iter()
                    .filter_map(|it| Some((it, library.file(&it.path, Span::NONE).ok()?)));
                added.splice(
                    ..0,
                    parsed.map(|(it, body)| {
                        (path::file_name(&it.path).to_owned(), Body::clone(&body))
                    }),
                );
                self.problems.extend(own.problems.iter().cloned());
                library.module(directory)
            }
            Some((Err(absent), span)) => {
                added.push((
                    String::new(),
                    absent_call(&absent.written, variables, *span),
                ));
                own
            }
            _ => own,
        };
        if added.is_empty() {
            base
        } else {
            Arc::new(base.with_files(added))
        }
    }

    /// The Terraform files that `generate` blocks write, by name.
    fn generated(&mut self) -> Vec<(String, Body)> {
        let blocks = self.files.iter().flat_map(|file| {
            file.body
                .blocks_named("generate")
                .map(move |it| (it.label(0), (file, it)))
        });
        for written in self
            .files
            .iter()
            .filter_map(|file| file.body.attribute("generate"))
        {
            self.problems.push(Problem::unread(
                "`generate` is read only as a block",
                written.span,
            ));
            self.generates_variables = true;
        }
        let mut generated = Vec::new();
        for (file, block) in blocks.collect::<IndexMap<_, _>>().into_values() {
            let settings = self.reading.within(file, |evaluator, names| {
                body_value(evaluator, names, &block.body)
            });
            let generate = Generate(&settings);
            let name = generate.path();
            if generate.disable() || generate.keeps_existing() && self.has_file(&name) {
                continue;
            }
            self.generates_variables |= name.contains(".tfvars");
            if name.ends_with(".tf.json") || name.ends_with(".tofu.json") {
                self.problems.push(Problem::unread(
                    format!("the generated {name} is not read"),
                    block.header,
                ));
            }
            if !matches!(path::extension(&name), "tf" | "tofu") {
                continue;
            }
            match self.parse_generated(generate.contents(), block.header) {
                Ok(body) => generated.push((name, body)),
                Err(problem) => self.problems.push(Problem::unread(
                    format!("the generated {name} is not known in full"),
                    problem.span,
                )),
            }
        }
        generated
    }

    /// Whether the unit or its source has a file of this name.
    fn has_file(&self, name: &str) -> bool {
        let sources = self.reading.library.sources;
        self.unit
            .source_directory()
            .into_iter()
            .chain([self.unit.directory.as_str()])
            .any(|directory| sources.is_file(&path::child(directory, name)))
    }

    /// Contents that are a copy of a whole file are read from that file, so that spans point into it.
    fn parse_generated(&self, contents: &Value, header: Span) -> Result<Body, Problem> {
        let library = self.reading.library;
        match library.sources.file_of(contents.span()) {
            Some(copied) if Some(&*copied.text) == contents.as_str() => library
                .file(&copied.path, header)
                .map(|body| Body::clone(&body)),
            _ => parse::generated(contents, header),
        }
    }

    fn backend(&self) -> Option<Backend> {
        self.files.iter().rev().find_map(|file| {
            let written = file
                .body
                .blocks_named("remote_state")
                .next()
                .map(|block| block.header);
            let span = written.or_else(|| Some(file.body.attribute("remote_state")?.span))?;
            let settings = self.reading.block(file, "remote_state");
            let remote_state = RemoteState(&settings);
            let backend =
                Backend::new(remote_state.backend()?, remote_state.config().clone(), span);
            Some(Backend {
                is_terragrunts: true,
                ..backend
            })
        })
    }
}

/// A call of `source` with the unit's inputs, so that an absent source is treated as any absent module.
fn absent_call(source: &str, variables: &Variables, span: Span) -> Body {
    let inputs = variables
        .values
        .iter()
        .filter(|(name, _)| !["source", "count", "for_each"].contains(&name.as_str()));
    let arguments = inputs
        .map(|(name, value)| (name.clone(), value.clone()))
        .chain([("source".into(), Value::text(source))]);
    let mut attributes: Vec<_> = arguments
        .map(|(name, value)| Attribute {
            name,
            value: Expr::literal(value, span),
            span,
        })
        .collect();
    attributes.sort_by(|a, b| a.name.cmp(&b.name));
    let body = Body {
        attributes,
        blocks: Vec::new(),
    };
    let call = Block {
        keyword: "module".into(),
        labels: vec![ABSENT_SOURCE.into()],
        body,
        span,
        header: span,
    };
    Body {
        attributes: Vec::new(),
        blocks: vec![call],
    }
}
