//! What one shell process knows. It is copied for each subshell and each undecided branch.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::script::Script;
use super::syntax::Block;
use crate::{Variables, holes, limits};

/// A body, and the script that holds it.
type Function = (Rc<Script>, Arc<Block>);

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    Failure,
    /// An ordinary program: it is taken to succeed, unless the script asks whether it did.
    Presumed,
    Unknown,
}

impl Status {
    pub(crate) fn of(answer: Option<bool>) -> Status {
        match answer {
            Some(true) => Status::Success,
            Some(false) => Status::Failure,
            None => Status::Unknown,
        }
    }

    pub(crate) fn answer(self) -> Option<bool> {
        match self {
            Status::Success => Some(true),
            Status::Failure => Some(false),
            Status::Presumed | Status::Unknown => None,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Flow {
    #[default]
    Next,
    Continue,
    Break,
    Return,
    Exit,
    /// An exit that reports an error.
    Abort,
}

/// A scalar is an array with the one key `0`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Variable {
    pub(super) entries: Vec<(SmolStr, String)>,
    pub(super) is_exported: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Shell {
    pub(crate) directory: String,
    pub(super) variables: Rc<FxHashMap<SmolStr, Rc<Variable>>>,
    pub(super) functions: Rc<FxHashMap<SmolStr, Function>>,
    /// What the running function's local variables hide.
    pub(super) hidden: Vec<(SmolStr, Option<Rc<Variable>>)>,
    /// The last may be `holes::MORE_ARGUMENTS`.
    pub(crate) arguments: Rc<Vec<String>>,
    pub(super) shifted: usize,
    /// `$0`.
    pub(super) name: Rc<str>,
    /// What `pushd` has saved.
    pub(super) directories: Vec<String>,
    pub(super) flow: Flow,
    pub(super) last_status: Option<Status>,
    /// How the latest `$(…)` ended, which is how an assignment ends.
    pub(super) substitution_status: Option<Status>,
    /// An undecided branch has left the running function or script.
    pub(super) may_have_left: bool,
    pub(super) exports_all: bool,
    /// It runs a script that has not said `set -e`. Runners check each line themselves.
    pub(super) ignores_failures: bool,
    pub(super) is_in_loop: bool,
}

impl Shell {
    /// The shell that a person starts a procedure from.
    pub(crate) fn new(directory: String, variables: &Variables) -> Shell {
        let mut shell = Shell {
            directory,
            ..Shell::default()
        };
        let mut last_argument = 0;
        for (name, value) in variables {
            match name.parse::<usize>() {
                Ok(number) => last_argument = last_argument.max(number.min(limits::TURNS)),
                Err(_) => shell.export(name, value.clone()),
            }
        }
        let argument = |number: usize| {
            let name = number.to_string();
            variables
                .get(&name)
                .cloned()
                .unwrap_or_else(|| holes::named(&name))
        };
        let given = (1..=last_argument).map(argument);
        shell.arguments = Rc::new(given.chain([holes::MORE_ARGUMENTS.to_owned()]).collect());
        shell
    }

    /// A new process, which has only the exported variables.
    pub(crate) fn child(&self) -> Shell {
        let exported = self
            .variables
            .iter()
            .filter(|(_, variable)| variable.is_exported);
        Shell {
            directory: self.directory.clone(),
            variables: Rc::new(
                exported
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect(),
            ),
            ..Shell::default()
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.variables.get(name)?.entries.first()?;
        Some(value)
    }

    pub(crate) fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        let exported = self
            .variables
            .iter()
            .filter(|(_, variable)| variable.is_exported);
        exported.filter_map(|(name, _)| Some((name.as_str(), self.get(name)?)))
    }

    pub(super) fn variable_mut(&mut self, name: &str) -> &mut Variable {
        let variable = Rc::make_mut(&mut self.variables)
            .entry(name.into())
            .or_default();
        let variable = Rc::make_mut(variable);
        variable.is_exported |= self.exports_all;
        variable
    }

    pub(super) fn set(&mut self, name: &str, value: String) {
        self.variable_mut(name).entries = vec![("0".into(), value)];
    }

    pub(super) fn set_array(&mut self, name: &str, values: impl IntoIterator<Item = String>) {
        let keys = (0..).map(|index: usize| index.to_string().into());
        self.variable_mut(name).entries = keys.zip(values).collect();
    }

    pub(crate) fn export(&mut self, name: &str, value: String) {
        self.set(name, value);
        self.variable_mut(name).is_exported = true;
    }

    /// Gives `name` back what it held, which may be nothing.
    pub(super) fn restore(&mut self, name: SmolStr, variable: Option<Rc<Variable>>) {
        let variables = Rc::make_mut(&mut self.variables);
        match variable {
            Some(variable) => variables.insert(name, variable),
            None => variables.remove(&name),
        };
    }

    pub(super) fn saved(&self, name: &str) -> (SmolStr, Option<Rc<Variable>>) {
        (name.into(), self.variables.get(name).cloned())
    }

    pub(super) fn has_unknown_arguments(&self) -> bool {
        self.arguments
            .last()
            .is_some_and(|last| last == holes::MORE_ARGUMENTS)
    }

    /// `$1` and so on, or `None` if it is known not to be given.
    pub(super) fn argument(&self, number: usize) -> Option<String> {
        match self.arguments.get(number.checked_sub(1)?) {
            Some(argument) if argument != holes::MORE_ARGUMENTS => Some(argument.clone()),
            _ => self
                .has_unknown_arguments()
                .then(|| holes::named(&number.saturating_add(self.shifted).to_string())),
        }
    }

    /// Becomes what is true of both this shell and `other`, which took another branch.
    pub(super) fn merge(&mut self, other: &Shell) {
        self.may_have_left |= other.may_have_left;
        if !Rc::ptr_eq(&self.functions, &other.functions) {
            let functions = Rc::make_mut(&mut self.functions);
            for (name, function) in other.functions.iter() {
                functions
                    .entry(name.clone())
                    .or_insert_with(|| function.clone());
            }
        }
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        for (name, theirs) in other.variables.iter() {
            match self.variables.get(name) {
                Some(ours) if ours == theirs || is_unset(theirs) => {}
                Some(ours) if !is_unset(ours) => self.variable_mut(name).merge(name, theirs),
                _ => self.restore(name.clone(), Some(theirs.clone())),
            }
        }
    }

    /// Takes back each value that `before` had, as the default of an option that may not be given.
    pub(super) fn keep_defaults(&mut self, before: &Shell) {
        for (name, variable) in before.variables.iter() {
            if before.get(name).is_some_and(|value| !value.is_empty()) {
                self.restore(name.clone(), Some(variable.clone()));
            }
        }
        self.arguments = before.arguments.clone();
        self.shifted = before.shifted;
    }
}

fn is_unset(variable: &Variable) -> bool {
    match variable.entries.as_slice() {
        [(_, value)] => holes::is_unset(value),
        entries => entries.is_empty(),
    }
}

impl Variable {
    fn merge(&mut self, name: &str, other: &Variable) {
        self.is_exported |= other.is_exported;
        if other.entries.starts_with(&self.entries) {
            self.entries.clone_from(&other.entries);
        } else if !self.entries.starts_with(&other.entries) {
            self.entries = vec![("0".into(), holes::named(name))];
        }
    }
}
