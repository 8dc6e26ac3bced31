//! What a unit runs: its module with generated files, its inputs, and its backend.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_hcl::{
    Attribute, Block, Body, Expr, ExprKind, Library, Mention, Value, resolve_path,
};
use wavegraph_source::Span;

use super::files::{File, Reading};
use super::model::RemoteState;
use super::working_copy::WorkingCopy;
use super::{Unit, UnitDependency};
use crate::engines::Context;
use crate::engines::terraform::inputs;
use crate::engines::terraform::state::{
    ABSENT_SOURCE, AppliedOutputs, Backend, Runner, State, Variables,
};

struct Run<'a> {
    unit: &'a Unit,
    reading: Reading<'a>,
    files: Vec<File>,
}

impl Unit {
    /// The unit's state, given the outputs of the unit in some directory.
    pub(in crate::engines::terraform) fn state(
        self: &Arc<Unit>,
        context: &Context,
        library: &Library,
        number: usize,
        outputs_of: &dyn Fn(&str) -> Option<AppliedOutputs>,
    ) -> State {
        let dependency = |it: &UnitDependency| {
            let outputs = match outputs_of(&it.directory) {
                Some(outputs) if it.has_mocks => outputs.opened,
                Some(outputs) => outputs.exact,
                None => Value::opaque(),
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
        let run = Run {
            unit: self,
            reading: Reading::new(context, library, &self.directory, &self.given),
            files,
        };
        let mut copy = WorkingCopy::new(self, &run.reading, &run.files);
        let remote_state = run.remote_state();
        if let Some((settings, span)) = &remote_state {
            copy.add_remote_state(RemoteState(settings), *span);
        }
        let mut variables = run.variables(context);
        variables.has_others |= copy.generates_variables;
        let stand_in = match &self.source {
            Some((Err(absent), span)) => Some(absent_call(&absent.written, &variables, *span)),
            _ => None,
        };
        let module = copy.module(stand_in);
        let given = inputs::given_files(context, library, &module, &self.directory);
        variables.add_passed(library, given);
        variables.add_given(context, &module, &self.directory);
        let mut state = State::new(context, library, number, module, variables);
        state.directory = self.directory.clone();
        state.runner = Runner::Terragrunt(self.clone());
        if let Some(backend) = remote_state.and_then(|(settings, span)| backend_of(&settings, span))
        {
            state.backend = backend;
        }
        state.doubt = copy
            .is_in_doubt
            .then_some("which files Terragrunt generates is not known here");
        state.problems = [
            self.problems.clone(),
            copy.problems,
            run.reading.take_problems(),
        ]
        .concat();
        let mut seen = FxHashSet::default();
        state
            .problems
            .retain(|it| seen.insert((it.message.clone(), it.span)));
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
        let unmocked: FxHashMap<&str, &UnitDependency> = self
            .dependencies
            .iter()
            .filter(|it| !it.has_mocks)
            .map(|it| (it.label.as_str(), it))
            .collect();
        reads
            .filter_map(|mention| Some((*unmocked.get(mention.key(1))?, mention)))
            .collect()
    }
}

impl Run<'_> {
    fn variables(&self, context: &Context) -> Variables {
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
        // Terragrunt passes `inputs` as environment variables, unless the user has set those.
        variables.add_exported(context);
        variables.has_others |= !self.unit.problems.is_empty();
        if let Some(directory) = self.unit.source_directory() {
            variables.add_automatic(library, directory);
        }
        variables.add_automatic(library, &self.unit.home);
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
            .map(|file| self.reading.original(&file))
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

    /// The `remote_state` in force, and where it stands.
    fn remote_state(&self) -> Option<(Value, Span)> {
        self.files.iter().rev().find_map(|file| {
            let written = file
                .body
                .blocks_named("remote_state")
                .next()
                .map(|block| block.header);
            let span = written.or_else(|| Some(file.body.attribute("remote_state")?.span))?;
            let settings = self.reading.block(file, "remote_state");
            RemoteState(&settings).backend()?;
            Some((settings, span))
        })
    }
}

fn backend_of(settings: &Value, span: Span) -> Option<Backend> {
    let remote_state = RemoteState(settings);
    let backend = Backend::new(remote_state.backend()?, remote_state.config().clone(), span);
    Some(Backend {
        is_terragrunts: true,
        ..backend
    })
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
