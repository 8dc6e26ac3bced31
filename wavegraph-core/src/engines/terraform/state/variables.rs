//! The values that files give a root module's variables.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::holds_ciphertext;
use wavegraph_hcl::{Body, Evaluator, ExprKind, Library, Mention, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::settings::body_value;

#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    pub(crate) values: FxHashMap<SmolStr, Value>,
    /// More are set somewhere unseen, so no default is sure to stand.
    pub(crate) has_others: bool,
    /// The files that it is given with `-var-file`, in order.
    pub(crate) passed_files: Vec<String>,
    /// Nobody has named those, so they were chosen by their names and places.
    pub(crate) are_files_guessed: bool,
    /// The variables that it is given with `-var`.
    pub(crate) passed_names: BTreeSet<SmolStr>,
    /// The files of several environments, among which nothing has chosen.
    pub(crate) optional_files: Vec<String>,
    /// The environments for which it has files or workspaces, and the one that its values are those of.
    pub(crate) environments: BTreeSet<String>,
    pub(crate) environment: Option<String>,
    pub(crate) workspace: Option<String>,
    pub(crate) problems: Vec<Problem>,
    /// The values that files compute, by name. Terraform refuses one that a variable takes.
    pub(crate) computed: Vec<(SmolStr, Problem)>,
}

/// Whether Terraform loads a file of this name by itself.
pub(crate) fn is_automatic(file: &str) -> bool {
    let name = path::file_name(file).trim_end_matches(".json");
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

impl Variables {
    /// Adds what Terraform loads by itself from `directory`.
    pub(crate) fn add_automatic(&mut self, library: &Library, directory: &str) {
        let entries = library.sources.list(directory);
        let mut names: Vec<_> = entries
            .iter()
            .map(|entry| &entry.name)
            .filter(|name| is_automatic(name))
            .collect();
        names.sort_by_key(|name| name.contains(".auto."));
        names
            .into_iter()
            .for_each(|name| self.add_loaded(library, &path::child(directory, name)));
    }

    /// Adds a file that Terraform surely loads.
    fn add_loaded(&mut self, library: &Library, file: &str) {
        match library.file(file, Span::NONE) {
            Ok(body) => {
                self.check(&body);
                self.add_file(library, file);
            }
            Err(problem) => {
                self.problems.push(problem);
                self.has_others = true;
            }
        }
    }

    /// Follows `addVarsFromFile` in `internal/command/meta_vars.go` of OpenTofu.
    fn check(&mut self, body: &Body) {
        if let Some(block) = body.blocks.first() {
            let message = format!("the value of {} needs an `=`", block.keyword);
            self.problems.push(Problem::refused(message, block.header));
        }
        let mentions = Mention::all_in(body)
            .into_iter()
            .map(|it| (it.setting, it.span));
        let calls = body
            .attributes
            .iter()
            .filter(|it| matches!(it.value.kind, ExprKind::Call { .. }));
        for (name, span) in mentions.chain(calls.map(|it| (it.name.clone(), it.value.span))) {
            let message = format!("a file of variables cannot compute {name}; text needs quotes");
            self.computed.push((name, Problem::refused(message, span)));
        }
    }

    /// Adds a file that some commands are given.
    pub(crate) fn add_file(&mut self, library: &Library, file: &str) {
        let values = self.read(library, file);
        self.values.extend(values.entries().iter().cloned());
    }

    /// Adds files that a person passes.
    pub(crate) fn add_passed(&mut self, library: &Library, files: Vec<String>) {
        for file in files {
            self.add_file(library, &file);
            self.passed_files.push(file);
        }
    }

    /// Adds the files of several environments. Only what they all agree on is known.
    pub(crate) fn add_agreed(&mut self, library: &Library, environments: Vec<Vec<String>>) {
        let mut choices = Vec::new();
        for files in &environments {
            let mut values = FxHashMap::default();
            for file in files {
                values.extend(self.read(library, file).entries().iter().cloned());
            }
            choices.push(Value::object(values));
        }
        self.add_common(&choices);
        self.optional_files = environments.concat();
    }

    /// Adds the values of which any one object of `choices` may be given. What differs is unknown.
    pub(crate) fn add_common(&mut self, choices: &[Value]) {
        let mut agreed = FxHashMap::<&SmolStr, (&Value, usize)>::default();
        for (name, value) in choices.iter().flat_map(Value::entries) {
            let (first, count) = agreed.entry(name).or_insert((value, 0));
            *count += usize::from(first.equals(value));
        }
        for (name, (value, count)) in agreed {
            self.values.insert(
                name.clone(),
                if count == choices.len() {
                    value.clone()
                } else {
                    Value::opaque()
                },
            );
        }
    }

    /// A file that Terraform would refuse is only a blind spot here, since it may never be given it.
    fn read(&mut self, library: &Library, file: &str) -> Value {
        let body = match library.file(file, Span::NONE) {
            Ok(body) => body,
            Err(problem) => {
                let message = format!("variables cannot be read: {}", problem.message);
                self.problems.push(Problem::unread(message, problem.span));
                self.has_others = true;
                return Value::Null;
            }
        };
        let mut evaluator = Evaluator::new(library.sources, path::parent(file));
        let values = body_value(&mut evaluator, &(), &body);
        self.problems.append(&mut evaluator.problems);
        without_ciphertext(&values)
    }
}

/// `value`, with what SOPS has encrypted unknown.
fn without_ciphertext(value: &Value) -> Value {
    match value {
        Value::Text(text, _) if holds_ciphertext(text) => Value::opaque(),
        Value::List(items, _) => Value::list(items.iter().map(without_ciphertext)),
        Value::Object(..) => Value::object(
            value
                .entries()
                .iter()
                .map(|(key, inner)| (key.clone(), without_ciphertext(inner))),
        ),
        _ => value.clone(),
    }
}
