//! What Atmos runs for a component: its code, with the variables and the backend of its stacks.

use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_hcl::{Library, Value};
use wavegraph_source::manifest::Problem;

use super::instances::Instance;
use super::{Component, values};
use crate::engines::Context;
use crate::engines::terraform::inputs;
use crate::engines::terraform::state::{Backend, Runner, State, Variables};

/// What one instance gives Terraform.
#[derive(Debug)]
pub(super) struct Inputs {
    vars: Value,
    /// The type and the settings of the backend that Atmos writes.
    backend: Option<(SmolStr, Value)>,
    /// Nothing that could not be read can change them.
    is_complete: bool,
}

impl Inputs {
    pub(super) fn of(instance: &Instance) -> Inputs {
        let Instance {
            project, settings, ..
        } = instance;
        let dot = project
            .is_on("templates.settings.enabled")
            .then_some(settings);
        let is_complete = instance.problems.is_empty();
        let value = |node| {
            if is_complete {
                values::value(node, dot)
            } else {
                Value::opaque()
            }
        };
        let exported = settings.field("env").entries().iter();
        // Terraform reads these as expressions, and files of variables beat them.
        let exported =
            exported.filter_map(|it| Some((it.key.strip_prefix("TF_VAR_")?, Value::opaque())));
        let vars = settings.field("vars").entries().iter();
        let vars = vars.map(|it| (it.key.as_str(), value(&it.value)));
        let kind = settings.field("backend_type").non_empty();
        let kind =
            kind.filter(|_| project.is_on("components.terraform.auto_generate_backend_file"));
        Inputs {
            vars: Value::object(exported.chain(vars)),
            backend: kind.map(|kind| (kind.into(), value(settings.field("backend").field(kind)))),
            is_complete,
        }
    }
}

impl Component {
    pub(in crate::engines::terraform) fn state(
        self: &Arc<Component>,
        context: &Context,
        library: &Library,
        number: usize,
    ) -> State {
        let module = library.module(&self.code);
        let mut variables = Variables::default();
        variables.add_exported(context);
        variables.add_automatic(library, &self.code);
        variables.add_common(&Vec::from_iter(
            self.inputs.iter().map(|it| it.vars.clone()),
        ));
        variables.has_others |= self.inputs.iter().any(|it| !it.is_complete);
        variables.add_passed(
            library,
            inputs::given_files(context, library, &module, &self.code),
        );
        variables.add_given(context, &module, &self.code);
        variables.environments = self.stacks.clone();
        variables.environment = match self.stacks.len() {
            1 => self.stacks.first().cloned(),
            _ => context
                .config
                .scope
                .environment
                .clone()
                .filter(|it| self.stacks.contains(it)),
        };
        let is_absent = module.files.is_empty() && !self.instances.is_empty();
        let mut state = State::new(context, library, number, module, variables);
        state.directory = self.directory.clone();
        state.runner = Runner::Atmos(self.clone());
        if let Some(backend) = self.backend() {
            state.backend = backend;
        }
        if is_absent {
            let message = "the component's code is not at hand; `atmos vendor pull` may bring it";
            state.problems.push(Problem::unread(message, self.span));
        }
        state
    }

    /// The backend that Atmos writes, with the settings on which all instances agree.
    fn backend(&self) -> Option<Backend> {
        let (kind, _) = self.inputs.first()?.backend.as_ref()?;
        let mut choices = Vec::new();
        for inputs in &self.inputs {
            let own = inputs.backend.as_ref().filter(|it| it.0 == *kind);
            choices.push(own.map_or(Value::Null, |it| it.1.clone()));
        }
        let mut common = Variables::default();
        common.add_common(&choices);
        Some(Backend::new(kind, Value::object(common.values), self.span))
    }
}
