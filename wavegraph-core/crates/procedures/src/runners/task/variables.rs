//! Task's variables and templates.

use wavegraph_gotemplate::{HostFunction, NO_VALUE, Options};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile, Span};

use super::load::Task;
use crate::reader::Reader;
use crate::runners::{directory_of, quote};
use crate::shell::{self, Shell};
use crate::{holes, limits, manifests, paths};

/// A template may do much work of its own, so it counts as so many steps.
const TEMPLATE_STEPS: usize = 20;

#[derive(Clone)]
pub(super) struct Scope {
    pub(super) shell: Shell,
    /// A mapping. A variable that nobody has set is left out, so that its default applies.
    values: Node,
    /// The variables that the command line has set.
    fixed: Vec<String>,
}

fn text_node(text: &str) -> Node {
    Node::string(text, Span::NONE)
}

impl Scope {
    pub(super) fn new(
        reader: &Reader,
        shell: &Shell,
        file: &SourceFile,
        words: &[String],
    ) -> Scope {
        let mut scope = Scope {
            shell: shell.clone(),
            values: Node::default(),
            fixed: Vec::new(),
        };
        scope.shell.directory = directory_of(file);
        for (name, value) in shell.environment() {
            scope.set_text(name, value);
        }
        for name in ["ROOT_DIR", "TASKFILE_DIR", "TASK_DIR", "PWD"] {
            scope.set_text(name, &directory_of(file));
        }
        scope.set_text("USER_WORKING_DIR", &shell.directory);
        scope.set_text("ROOT_TASKFILE", &paths::absolute(&file.path));
        scope.set_text("TASK_EXE", "task");
        let given = reader
            .variables
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in given.chain(words.iter().filter_map(|word| word.split_once('='))) {
            scope.set_text(name, value);
            scope.fixed.push(name.to_owned());
        }
        scope
    }

    pub(super) fn set(&mut self, name: &str, value: Node) {
        match holes::name_of(value.str()) == Some(name) {
            true => _ = self.values.remove(name),
            false => self.values.set(name, value),
        }
    }

    pub(super) fn set_text(&mut self, name: &str, value: &str) {
        self.set(name, text_node(value));
    }

    /// Sets the variables of a `vars`, each of which sees those before it.
    pub(super) fn declare(&mut self, reader: &mut Reader, variables: &Node) {
        for entry in variables.entries() {
            let is_fixed = self.fixed.iter().any(|name| *name == entry.key);
            if !is_fixed && reader.spend(1 + self.values.entries().len() / 64) {
                let value = self.evaluate(reader, &entry.key, &entry.value);
                self.set(&entry.key, value);
            }
        }
    }

    /// The values of a call's `vars`.
    pub(super) fn evaluate_all(&self, reader: &mut Reader, variables: &Node) -> Node {
        let evaluated = variables.entries().iter().map(|entry| {
            (
                entry.key.clone(),
                self.evaluate(reader, &entry.key, &entry.value),
            )
        });
        Node::mapping(evaluated.collect::<Vec<_>>(), Span::NONE)
    }

    fn evaluate(&self, reader: &mut Reader, name: &str, value: &Node) -> Node {
        if let Some(command) = value.field("sh").as_str() {
            let (command, mark) = (self.render(reader, command), reader.mark());
            let output = reader.output_of(&self.shell, &command);
            reader.forget_since(mark);
            return text_node(&reader.named_value(name, output));
        }
        if let Some(reference) = value.field("ref").as_str() {
            let found = reference.strip_prefix('.').map(|keys| self.values.at(keys));
            return found
                .filter(|found| !found.is_null())
                .cloned()
                .unwrap_or_else(|| text_node(&holes::named(name)));
        }
        match value.as_str() {
            Some(template) => text_node(&self.render(reader, template)),
            None if value.is_sequence() => {
                let item = |item: &Node| {
                    item.as_str().map_or_else(
                        || item.clone(),
                        |text| text_node(&self.render(reader, text)),
                    )
                };
                Node::sequence(value.items().iter().map(item), value.span)
            }
            None => value.get("map").unwrap_or(value).clone(),
        }
    }

    /// Exports the `env` and `dotenv` of a Taskfile or a task.
    pub(super) fn set_environment(&mut self, reader: &mut Reader, holder: &Node) {
        for entry in holder.field("env").entries() {
            if !reader.variables.contains_key(entry.key.as_str()) {
                let value = self.evaluate(reader, &entry.key, &entry.value);
                self.shell
                    .export(&entry.key, value.text().unwrap_or_default().into_owned());
            }
        }
        for name in holder.field("dotenv").strings() {
            let name = self.render(reader, name);
            reader.load_dotenv(&mut self.shell, &name);
        }
    }

    pub(super) fn for_task(
        &self,
        reader: &mut Reader,
        task: &Task,
        given: &Node,
        matched: &str,
    ) -> Scope {
        let mut scope = self.clone();
        scope.shell.directory.clone_from(&task.origin.directory);
        for (variables, directory) in &task.origin.variables {
            scope.set_text("TASKFILE_DIR", directory);
            scope.declare(reader, variables);
        }
        for holder in &task.origin.environment {
            scope.set_environment(reader, holder);
        }
        scope.set_text("TASKFILE_DIR", &directory_of(&task.origin.file));
        scope.set_text("TASKFILE", &paths::absolute(&task.origin.file.path));
        scope.set_text("TASK", &task.name);
        scope.set("MATCH", Node::sequence([text_node(matched)], Span::NONE));
        for entry in given.entries() {
            scope.set(&entry.key, entry.value.clone());
        }
        // The directory may use the task's variables, and those may run commands in it.
        let directory = task.node.field("dir").str();
        for is_last in [false, true] {
            scope.shell.directory =
                paths::join(&task.origin.directory, &scope.render(reader, directory));
            scope.set_text("TASK_DIR", &scope.shell.directory.clone());
            if !is_last {
                scope.declare(reader, task.node.field("vars"));
            }
        }
        scope.set_environment(reader, &task.node);
        scope
    }

    /// What a `for` goes through.
    pub(super) fn items(&self, reader: &mut Reader, repetition: &Node, task: &Node) -> Vec<Node> {
        if repetition.str() == "sources" {
            let patterns: Vec<String> = task
                .field("sources")
                .strings()
                .map(|pattern| self.render(reader, pattern))
                .collect();
            let files = patterns
                .iter()
                .flat_map(|pattern| reader.glob(&self.shell.directory, pattern));
            return files.map(|file| text_node(&file)).collect();
        }
        let list = match repetition.field("var").as_str() {
            Some(name) => self.values.field(name).clone(),
            None => self.evaluate(reader, "ITEM", repetition),
        };
        match (list.as_str(), repetition.field("split").non_empty()) {
            (Some(text), Some(separator)) => text.split(separator).map(text_node).collect(),
            (Some(text), None) => text.split_whitespace().map(text_node).collect(),
            _ if list.is_null() || list.get("matrix").is_some() => vec![text_node(holes::UNKNOWN)],
            _ => list.children().cloned().collect(),
        }
    }

    pub(super) fn render(&self, reader: &mut Reader, template: &str) -> String {
        if !template.contains("{{") || !reader.spend(1) {
            return template.to_owned();
        }
        let filled = self.fill(template, true);
        if !filled.contains("{{") {
            return reader.afford(filled);
        }
        if !reader.spend(TEMPLATE_STEPS) {
            return String::new();
        }
        // Inside these blocks, a name is a field of something else.
        let moves_dot = template.contains("range ") || template.contains("with ");
        let prepared = if moves_dot {
            template.to_owned()
        } else {
            self.fill(template, false)
        };
        let text = match self.run_template(&prepared) {
            Ok(text) => text.str().replace(NO_VALUE, holes::UNKNOWN),
            Err(problem) => {
                if problem.message.contains("the limit") {
                    reader.give_up("a template in it passes what one template may do".to_owned());
                }
                manifests::template_with_holes(&filled)
            }
        };
        reader.afford(text)
    }

    /// Replaces each plain `{{.NAME}}`: by a hole if it is not set, and else by its value if that is wanted.
    fn fill(&self, template: &str, wants_values: bool) -> String {
        let mut text = String::new();
        let mut rest = template;
        while let Some((start, end)) = rest
            .find("{{")
            .and_then(|start| Some((start, start + rest[start..].find("}}")? + 2)))
        {
            let name = rest[start + 2..end - 2]
                .trim()
                .strip_prefix('.')
                .filter(|name| shell::is_name(name));
            let value = name.and_then(|name| match self.values.get(name) {
                Some(value) => value.text().filter(|_| wants_values).map(String::from),
                None => Some(
                    self.shell
                        .get(name)
                        .map_or_else(|| holes::named(name), str::to_owned),
                ),
            });
            text.push_str(&rest[..start]);
            text.push_str(value.as_deref().unwrap_or(&rest[start..end]));
            rest = &rest[end..];
            if text.len() > limits::TEXT {
                break;
            }
        }
        text + rest
    }

    fn run_template(&self, template: &str) -> Result<Node, Problem> {
        let first = |values: &[Node]| {
            values
                .first()
                .and_then(Node::text)
                .unwrap_or_default()
                .into_owned()
        };
        let join_path = |values: &[Node]| {
            Ok(text_node(
                &values.iter().map(Node::str).collect::<Vec<_>>().join("/"),
            ))
        };
        let quoted = |values: &[Node]| Ok(text_node(&quote(&first(values))));
        let same = |values: &[Node]| Ok(text_node(&first(values)));
        let functions: [(&str, HostFunction); 11] = [
            ("joinPath", &join_path),
            ("shellQuote", &quoted),
            ("q", &quoted),
            ("toSlash", &same),
            ("fromSlash", &same),
            ("exeExt", &same),
            ("OS", &|_| Ok(text_node("linux"))),
            ("ARCH", &|_| Ok(text_node("amd64"))),
            ("catLines", &|values| {
                Ok(text_node(&first(values).replace('\n', " ")))
            }),
            ("splitLines", &|values| {
                Ok(Node::sequence(
                    first(values).lines().map(text_node),
                    Span::NONE,
                ))
            }),
            ("env", &|values| {
                Ok(text_node(
                    self.shell.get(&first(values)).unwrap_or_default(),
                ))
            }),
        ];
        let options = Options {
            functions: &functions,
            ..Options::default()
        };
        wavegraph_gotemplate::render_string(&text_node(template), &self.values, &options)
    }
}
