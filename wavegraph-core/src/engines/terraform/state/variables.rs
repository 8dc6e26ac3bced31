//! The values that files give a root module's variables.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::holds_ciphertext;
use wavegraph_hcl::{Body, Evaluator, ExprKind, Library, Mention, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::backend::{files_near, is_variables_file};
use super::settings::body_value;

#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    pub(crate) values: FxHashMap<SmolStr, Value>,
    /// More are set somewhere unseen, so no default is sure to stand.
    pub(crate) has_others: bool,
    /// The files beside the state that only `-var-file` loads.
    pub(crate) optional_files: Vec<String>,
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

    /// Adds the files that a person would pass. Of several, only what they all agree on is known.
    pub(crate) fn add_optional(&mut self, library: &Library, directory: &str) {
        let mut files = files_near(library, directory, is_variables_file);
        files.retain(|file| !is_automatic(file) || path::parent(file) != directory);
        let choices: Vec<Value> = files.iter().map(|file| self.read(library, file)).collect();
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
        self.optional_files = files;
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
