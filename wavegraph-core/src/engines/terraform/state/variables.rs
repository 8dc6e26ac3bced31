//! The values that files give a root module's variables.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_hcl::{Evaluator, Library, Value, from_node};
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
            .for_each(|name| self.add_file(library, &path::child(directory, name)));
    }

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

    fn read(&mut self, library: &Library, file: &str) -> Value {
        let values = if file.ends_with(".json") {
            let json = library
                .sources
                .file(file)
                .map_err(|error| Problem::unreadable(file, &error, Span::NONE));
            json.and_then(|json| Ok(from_node(&json.yaml().single()?, &[])))
        } else {
            let mut evaluator = Evaluator::new(library.sources, path::parent(file));
            library
                .file(file, Span::NONE)
                .map(|body| body_value(&mut evaluator, &(), &body))
        };
        values.unwrap_or_else(|problem| {
            // Such files are often encrypted in Git.
            self.problems.push(Problem::unread(
                format!("{file} cannot be read as variables"),
                problem.span,
            ));
            self.has_others = true;
            Value::Null
        })
    }
}
