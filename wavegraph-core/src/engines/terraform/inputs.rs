//! What a state is given from outside its code: files of variables, single variables and a workspace.

use globset::GlobBuilder;
use smol_str::SmolStr;
use wavegraph_hcl::{Kind, Library, Module, Value, from_node};
use wavegraph_source::{Node, Sources, Span, path};

use super::state::{State, Variables};
use super::var_files::{self, VarFiles};
use super::workspaces;
use crate::engines::entry::{ReadRoot, RootKind};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// The variables of a state that a person applies in the directory of `module`.
pub(super) fn of_plain_state(context: &Context, library: &Library, module: &Module) -> Variables {
    let directory = &module.directory;
    let mut variables = Variables::default();
    variables.add_exported(context);
    variables.add_automatic(library, directory);
    let found = VarFiles::find(library, module, &variables);
    let workspaces = workspaces::of(library.sources, module);
    variables.environments = found.by_environment.keys().cloned().collect();
    variables.environments.extend(workspaces.iter().cloned());

    let scope = &context.config.scope;
    let wanted = scope.environment.as_ref();
    let own = match variables.environments.len() {
        1 => variables.environments.first(),
        _ => wanted.filter(|name| variables.environments.contains(*name)),
    };
    variables.environment = own.cloned();
    let given = given_files(context, library, module, directory);
    if !given.is_empty() {
        variables.environment = wanted.cloned();
        variables.add_passed(library, given);
    } else {
        variables.add_passed(library, found.common);
        match &variables.environment {
            Some(own) => {
                let files = found.by_environment.get(own).cloned();
                variables.add_passed(library, files.unwrap_or_default());
            }
            None => variables.add_agreed(library, found.by_environment.into_values().collect()),
        }
        variables.are_files_guessed = !variables.passed_files.is_empty();
    }
    variables.workspace = variables.environment.clone();
    variables.workspace.take_if(|it| !workspaces.contains(it));
    variables.add_given(context, module, directory);
    variables
}

/// The files that the user names for the state in `directory`, as far as they set a variable of its `module`.
pub(super) fn given_files(
    context: &Context,
    library: &Library,
    module: &Module,
    directory: &str,
) -> Vec<String> {
    let mut files = Vec::new();
    for given in &context.config.scope.var_files {
        files.extend(expand(library.sources, given, directory));
    }
    files.retain(|file| var_files::may_set_any(library, file, module));
    files
}

/// The files that an entry of `varFiles` names for the state in `directory`.
fn expand(sources: &Sources, pattern: &str, directory: &str) -> Vec<String> {
    let filled = pattern.replace("{name}", path::file_name(directory));
    let place = match filled.strip_prefix("{state}") {
        Some(inside) => path::join(directory, inside),
        None if filled.starts_with('/') => Some(filled),
        None => path::join("", &filled.replace("{state}", directory)),
    };
    let Some(place) = place else {
        return Vec::new();
    };
    if sources.is_file(&place) {
        return vec![place];
    }
    let Some((start, _)) = place.split_once('*') else {
        return Vec::new();
    };
    let Ok(glob) = GlobBuilder::new(&place).literal_separator(true).build() else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let mut files = sources.walk(path::parent(start));
    files.retain(|file| {
        glob.is_match(file) && !var_files::is_for_neighbour(sources, file, directory)
    });
    var_files::sort_general_first(&mut files, directory);
    files
}

impl Variables {
    /// Adds the config's `TF_VAR_` variables, which every file beats.
    pub(super) fn add_exported(&mut self, context: &Context) {
        for (name, text) in &context.config.variables {
            if let Some(name) = name.strip_prefix("TF_VAR_") {
                self.set_text(name, text);
            }
        }
    }

    /// Adds the single variables and the workspace that the user gives, which beat all else.
    pub(super) fn add_given(&mut self, context: &Context, module: &Module, directory: &str) {
        let config = &context.config;
        for (name, text) in &config.scope.terraform_variables {
            if module.find(Kind::Variable, "", name).is_some() {
                self.set_text(name, text);
                self.passed_names.insert(name.into());
            }
        }
        let exported = config.variables.get("TF_WORKSPACE");
        if let Some(workspace) = config.scope.workspace.as_ref().or(exported) {
            self.workspace = Some(workspace.replace("{name}", path::file_name(directory)));
        }
    }

    /// Terraform reads the text of a list or an object as an expression. Only its JSON form is known here.
    fn set_text(&mut self, name: &str, text: &str) {
        let value = match serde_json::from_str(text) {
            _ if !text.starts_with(['[', '{']) => Value::text(text),
            Ok(json) => from_node(&Node::from_json(&json, Span::NONE), &[]),
            Err(_) => Value::opaque(),
        };
        self.values.insert(SmolStr::from(name), value);
    }
}

/// Puts on record each judged state as a root, which inputs it took, and which it could have taken.
pub(super) fn record(context: &Context, assembly: &mut Assembly, states: &[State]) {
    for state in states {
        let Some(phase) = state.phase else { continue };
        let variables = &state.variables;
        let roots = &mut assembly.roots;
        roots.read.push(ReadRoot {
            environment: variables.environment.clone(),
            var_files: variables.passed_files.clone(),
            workspace: variables.workspace.clone(),
            ..ReadRoot::new(RootKind::State, &state.directory, vec![phase])
        });
        if variables.environment.is_none() {
            let names = variables.environments.iter().cloned();
            roots.with_own_inputs.extend(names);
        }
        for pattern in &context.config.scope.var_files {
            if !roots.used_patterns.contains(pattern)
                && !expand(context.sources(), pattern, &state.directory).is_empty()
            {
                roots.used_patterns.insert(pattern.clone());
            }
        }
        let mut modules = state.outline.modules.iter();
        roots.uses_workspace |=
            state.backend.span != Span::NONE || modules.any(|it| workspaces::is_used(&it.module));
        if variables.are_files_guessed {
            let files: Vec<_> = variables
                .passed_files
                .iter()
                .map(|it| path::labelled(it))
                .collect();
            let message = format!("it is taken to be given {}", files.join(", "));
            let note = Diagnostic::new(DiagnosticKind::Note, phase, message, state.span());
            assembly.diagnostic(note);
        }
    }
}
