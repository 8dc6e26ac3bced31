//! What a job or step runs with: inputs, the matrix, variables and conditions.

use wavegraph_procedures::{Variables, has_hole};
use wavegraph_source::{Node, Span, path};

use super::expression::{self, Condition, Named, Names, WORKSPACE};
use crate::engines::terraform::pipelines::run::Conditions;

/// GitHub's own limit on the jobs of a matrix.
const MOST_COMBINATIONS: usize = 256;
/// The most values that are kept at once. Further ones are unknown.
const MOST_NAMES: usize = 1_000;

#[derive(Clone, Default)]
pub(super) struct Scope {
    names: Names,
    /// The environment variables whose values are known.
    pub(super) variables: Variables,
    /// Where `run` steps start, unless they say otherwise.
    pub(super) directory: String,
    pub(super) conditions: Conditions,
    /// The values that callers and matrices have passed, outermost first.
    passed: Vec<(String, Span)>,
}

/// The values of one job of a matrix.
pub(super) type Combination<'a> = Vec<(&'a str, &'a Node)>;

impl Scope {
    /// The text of a scalar, with its expressions replaced.
    pub(super) fn text(&self, node: &Node) -> String {
        expression::substitute(&node.text().unwrap_or_default(), &self.names)
    }

    /// A directory as a path from the top of the repository.
    pub(super) fn path(&self, node: &Node) -> String {
        let text = self.text(node);
        let inside = text.strip_prefix(WORKSPACE);
        let inside = inside.map_or(text.as_str(), |it| it.trim_start_matches('/'));
        path::join("", inside).unwrap_or_else(|| "${?}".to_owned())
    }

    /// The scope of a workflow, job or step. `None` if its `if` keeps it from running.
    pub(super) fn inside(&self, holder: &Node) -> Option<Scope> {
        let mut inner = self.clone();
        for entry in holder.field("env").entries().iter().take(MOST_NAMES) {
            let text = self.text(&entry.value);
            if has_hole(&text.replace(WORKSPACE, "")) {
                inner.variables.remove(entry.key.as_str());
            } else {
                inner.variables.insert(entry.key.to_string(), text);
            }
            inner.set(&format!("env.{}", entry.key), &entry.value, self);
        }
        if let Some(directory) = holder.at("defaults.run").get("working-directory") {
            inner.directory = inner.path(directory);
        }
        let condition = holder.field("if").text();
        match condition.map(|text| expression::condition(&text, &inner.names)) {
            Some(Condition::Fails) if !holder.field("if").is_null() => return None,
            Some(Condition::Open(text)) => inner.conditions.push(text.into()),
            _ => {}
        }
        Some(inner)
    }

    /// Gives `name` a value that is written in `outer`. The parts of a mapping get names of their own.
    pub(super) fn set(&mut self, name: &str, value: &Node, outer: &Scope) {
        for entry in value.entries() {
            if self.names.len() < MOST_NAMES {
                self.set(&format!("{name}.{}", entry.key), &entry.value, outer);
            }
        }
        let name = name.to_lowercase();
        if value.is_mapping() || value.is_sequence() || self.names.len() >= MOST_NAMES {
            self.names.remove(&name);
            return;
        }
        let text = outer.text(value);
        let written = match has_hole(&text) {
            true => value.str().to_owned(),
            false => text.clone(),
        };
        if !name.starts_with("env.") {
            self.passed.push((text.clone(), value.span));
        }
        self.names.insert(name, Named { text, written });
    }

    pub(super) fn with_matrix(&self, combination: &Combination) -> Scope {
        let mut inner = self.clone();
        for (key, value) in combination {
            inner.set(&format!("matrix.{key}"), value, self);
        }
        inner
    }

    /// The scope of a workflow or action that declares these `inputs`, and is called `with` some. Only an
    /// action inherits the caller's variables.
    pub(super) fn of_callee(&self, inputs: &Node, with: &Node, is_action: bool) -> Scope {
        let mut inner = Scope {
            conditions: self.conditions.clone(),
            passed: self.passed.clone(),
            ..Scope::default()
        };
        if is_action {
            inner.variables.clone_from(&self.variables);
            inner.names.clone_from(&self.names);
            inner.names.retain(|name, _| !name.starts_with("inputs."));
        }
        for input in inputs.entries() {
            let default = input.value.field("default");
            inner.set(&format!("inputs.{}", input.key), default, self);
        }
        for given in with.entries() {
            inner.set(&format!("inputs.{}", given.key), &given.value, self);
        }
        inner
    }

    /// The line that first names `directory`, where a step that many share is passed it.
    pub(super) fn line_naming(&self, directory: &str) -> Option<Span> {
        let name = path::file_name(directory);
        let mut passed = self.passed.iter();
        let naming = passed.find(|(text, _)| path::file_name(text.trim_end_matches('/')) == name);
        naming.map(|(_, span)| *span).filter(|it| !it.is_none())
    }
}

/// Every way to take one value from each list, with the last list changing fastest. `None` if there are
/// more than `most`.
pub(super) fn product<'a>(
    lists: &[(&'a str, &'a [Node])],
    most: usize,
) -> Option<Vec<Combination<'a>>> {
    let mut combinations = vec![Combination::new()];
    for &(key, values) in lists {
        if combinations.len() * values.len() > most {
            return None;
        }
        let mut longer = Vec::new();
        for combination in &combinations {
            longer.extend(
                values
                    .iter()
                    .map(|it| [&combination[..], &[(key, it)]].concat()),
            );
        }
        combinations = longer;
    }
    Some(combinations)
}

/// The jobs of a matrix, in order. What is computed stays unknown, so there is always at least one.
pub(super) fn combinations(matrix: &Node) -> Vec<Combination<'_>> {
    let mut lists = Vec::new();
    for entry in matrix.entries() {
        if entry.value.is_sequence() && !matches!(entry.key.as_str(), "include" | "exclude") {
            lists.push((entry.key.as_str(), entry.value.items()));
        }
    }
    let mut all = match lists.is_empty() {
        true => Vec::new(),
        false => product(&lists, MOST_COMBINATIONS).unwrap_or_default(),
    };
    let is_listed = |key: &str| lists.iter().any(|(listed, _)| *listed == key);
    for excluded in matrix.field("exclude").items() {
        all.retain(|combination| !agrees(combination, excluded, |_| true));
    }
    let multiplied = all.len();
    for included in matrix
        .field("include")
        .items()
        .iter()
        .take(MOST_COMBINATIONS)
    {
        let entries = included.entries().iter();
        let values: Combination = entries.map(|it| (it.key.as_str(), &it.value)).collect();
        let mut is_merged = false;
        for combination in &mut all[..multiplied] {
            if agrees(combination, included, is_listed) {
                combination.extend(&values);
                is_merged = true;
            }
        }
        if !is_merged {
            all.push(values);
        }
    }
    if all.is_empty() {
        all.push(Combination::new());
    }
    all
}

/// Whether `combination` has each value of `mapping` whose key `counts`.
fn agrees(combination: &Combination, mapping: &Node, counts: impl Fn(&str) -> bool) -> bool {
    let mut counted = mapping.entries().iter().filter(|it| counts(&it.key));
    counted.all(|entry| combination.contains(&(entry.key.as_str(), &entry.value)))
}
