//! Tasks, blocks and their keywords.

use wavegraph_source::{Node, SourceFile, Span, path};

use super::variables::Layer;
use super::{Ansible, actions, as_list, text_node};
use crate::holes;

/// The collections whose modules are known by their short names too.
const COLLECTIONS: [&str; 9] = [
    "ansible.builtin.",
    "ansible.legacy.",
    "kubernetes.core.",
    "community.kubernetes.",
    "community.okd.",
    "redhat.openshift.",
    "community.general.",
    "cloud.terraform.",
    "community.sops.",
];

/// The arguments in `a=1 b="{{ c }}"`.
pub(super) fn pairs(text: &str) -> Node {
    let mut words = Vec::new();
    let (mut start, mut depth, mut quote) = (0, 0, None);
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            '{' => depth += 1,
            '}' => depth -= 1,
            ' ' | '\n' if depth == 0 && quote.is_none() => {
                words.push(&text[std::mem::replace(&mut start, at + 1)..at])
            }
            _ => {}
        }
    }
    words.push(&text[start..]);
    let pairs = words
        .into_iter()
        .filter_map(|word| word.split_once('='))
        .filter(|(name, _)| crate::shell::is_name(name));
    Node::mapping(
        pairs.map(|(name, value)| (name, text_node(value.trim_matches(['"', '\''])))),
        Span::NONE,
    )
}

/// The short name of a task's module, if it is one that is followed, and what it is given.
fn action_of(task: &Node) -> Option<(&str, &Node)> {
    task.entries().iter().find_map(|entry| {
        let short = COLLECTIONS
            .iter()
            .find_map(|collection| entry.key.strip_prefix(collection));
        let name = short.unwrap_or(&entry.key);
        actions::MODULES
            .contains(&name)
            .then_some((name, &entry.value))
    })
}

impl Ansible<'_, '_> {
    pub(super) fn run_task_file(&mut self, file: &SourceFile) {
        let tasks = self.document(file);
        self.search_path.push(path::parent(&file.path).to_owned());
        self.run_tasks(&tasks);
        self.search_path.pop();
    }

    pub(super) fn run_tasks(&mut self, tasks: &Node) {
        for task in tasks.items() {
            let outer = self.enter_site(task);
            self.nested(|ansible| ansible.run_task(task));
            self.reader.site = outer;
        }
    }

    fn run_task(&mut self, task: &Node) {
        let action = action_of(task);
        let mut result = None;
        if action.is_some_and(|(module, _)| {
            module.starts_with("include") || module.starts_with("import")
        }) {
            self.with_parameters(task.field("vars"), |ansible| {
                ansible.perform(task, action);
            });
            result = Some(Node::from_json(
                &serde_json::json!({"changed": false}),
                Span::NONE,
            ));
        } else if task.get("block").is_some() || action.is_some() {
            self.scope.locals.push(Layer::of(task.field("vars")));
            result = self.perform(task, action);
            self.scope.locals.pop();
        }
        if let Some(name) = task.field("register").non_empty() {
            self.scope.facts.set(
                name,
                result.unwrap_or_else(|| text_node(&holes::named(name))),
            );
        }
    }

    /// Gives what the task registers, if that is known.
    fn perform(&mut self, task: &Node, action: Option<(&str, &Node)>) -> Option<Node> {
        let mark = self.reader.mark();
        let (mut results, mut turns) = (Vec::new(), 0);
        self.repeat(task, |ansible| {
            turns += 1;
            ansible.guarded(task, |ansible| match action {
                Some((module, given)) => results.extend(ansible.run_module(task, module, given)),
                None => ansible.run_block(task),
            });
        });
        let is_retried = task.get("until").is_some() || task.get("retries").is_some();
        let never_fails = task.field("failed_when").as_bool() == Some(false);
        if never_fails || task.field("ignore_errors").is_true() {
            self.reader.may_fail_since(mark);
        } else if is_retried {
            self.reader.retried_since(mark);
        }
        let has_loop = task
            .entries()
            .iter()
            .any(|entry| entry.key == "loop" || entry.key.starts_with("with_"));
        results
            .pop()
            .filter(|_| turns == 1 && !has_loop && !is_retried)
    }

    fn run_block(&mut self, task: &Node) {
        let mark = self.reader.mark();
        self.run_tasks(task.field("block"));
        if task.get("rescue").is_some() {
            self.reader.may_fail_since(mark);
        }
        self.run_tasks(task.field("always"));
    }

    /// Does `work` as the `when` and the tags of a task, a role or an import say.
    pub(super) fn guarded(&mut self, node: &Node, work: impl FnOnce(&mut Self)) {
        if as_list(node.field("tags"))
            .iter()
            .any(|tag| tag.str() == "never")
        {
            return;
        }
        let answer = self.holds(node.field("when"));
        if answer == Some(false) {
            return;
        }
        let (mark, was_undecided) = (self.reader.mark(), self.is_undecided);
        self.is_undecided |= answer.is_none();
        work(self);
        self.is_undecided = was_undecided;
        if answer.is_none() {
            self.reader.conditional_since(mark);
        }
    }
}
