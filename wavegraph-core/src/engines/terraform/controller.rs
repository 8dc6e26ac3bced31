//! The modules that tofu-controller runs. Their faults are those of any state.

use wavegraph_hcl::{Library, Value, from_node};
use wavegraph_render::substitute::is_unknown;

use super::phases;
use super::state::{Runner, State, Variables};
use crate::engines::handover::ModuleRun;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

pub(super) fn state(context: &Context, library: &Library, number: usize, run: &ModuleRun) -> State {
    let mut variables = Variables {
        has_others: run.has_other_variables,
        ..Variables::default()
    };
    variables.add_automatic(library, &run.directory);
    for (name, node) in &run.variables {
        let value = if is_unknown(node.str()) {
            Value::opaque()
        } else {
            from_node(node, &[])
        };
        variables.values.insert(name.clone(), value);
    }
    let mut state = State::new(
        context,
        library,
        number,
        library.module(&run.directory),
        variables,
    );
    state.set_values(state.evaluate(library.sources, &|_, _| None));
    state.runner = Runner::Controller;
    state.phase = Some(run.phase);
    state.note_refusal();
    state
}

pub(super) fn report(assembly: &mut Assembly, state: &State, run: &ModuleRun) {
    phases::report_unread(assembly, state, run.phase);
    for variable in state
        .unset_variables()
        .filter(|_| !state.variables.has_others && !state.is_refused)
    {
        let message = format!(
            "{} gives no value to the variable {} of {}",
            assembly.graph.phase(run.phase).name,
            variable.name,
            state.name()
        );
        let diagnostic =
            Diagnostic::new(DiagnosticKind::Missing, run.phase, message, variable.header)
                .need(variable.address());
        assembly.diagnostic(
            diagnostic.help("set it in the object's `vars` or `varsFrom`, or give it a default"),
        );
    }
    for (output, span) in &run.wanted_outputs {
        super::links::report_if_undefined(assembly, run.phase, state, output, *span);
    }
}
