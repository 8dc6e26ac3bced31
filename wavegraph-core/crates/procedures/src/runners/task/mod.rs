//! Task, which reads Taskfiles.

mod load;
mod variables;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavegraph_source::{Node, SourceFile};

use super::Target;
use crate::commands::{Arguments, Flags};
use crate::reader::{Reader, Site};
use crate::shell::{Script, Shell, Status};
use crate::{ProcedureKind, holes, paths};
use load::Task;
use variables::Scope;

const TASK: Flags = Flags {
    short: &[
        ('d', "dir"),
        ('t', "taskfile"),
        ('n', "dry"),
        ('l', "list"),
        ('a', "list-all"),
    ],
    switches: &[
        "dry", "list", "list-all", "summary", "y", "yes", "f", "force", "s", "silent", "v",
        "verbose", "p", "parallel",
    ],
};

/// One start of Task.
struct Run<'a> {
    file: &'a SourceFile,
    tasks: Vec<Rc<Task>>,
    globals: Scope,
    /// The tasks with `run: once` that have run.
    done: FxHashSet<String>,
}

pub(super) fn targets(reader: &mut Reader, shell: &Shell, file: &Arc<SourceFile>) -> Vec<Target> {
    let run = Run::new(reader, shell, file, &[], String::new());
    let target = |task: &Rc<Task>| Target {
        name: task.name.clone(),
        span: task.span,
        is_private: task.is_internal,
    };
    run.tasks.iter().map(target).collect()
}

pub(super) fn call(reader: &mut Reader, shell: &Shell, words: &[String]) -> Result<(), String> {
    let (own, passed) = words.split_at(
        words
            .iter()
            .position(|word| word == "--")
            .unwrap_or(words.len()),
    );
    let arguments = Arguments::parse(own, &TASK);
    if ["dry", "list", "list-all", "summary", "version", "init"]
        .iter()
        .any(|flag| arguments.has(flag))
    {
        return Ok(());
    }
    let directory = paths::join(&shell.directory, arguments.value("dir").unwrap_or("."));
    let file = reader.runner_file(ProcedureKind::Task, &directory, arguments.value("taskfile"))?;
    let words: Vec<String> = arguments.words().into_iter().map(str::to_owned).collect();
    run(
        reader,
        &shell.child(),
        &file,
        &words,
        passed.get(1..).unwrap_or_default().join(" "),
    );
    Ok(())
}

/// `words` are tasks and assignments, and `passed` is what follows `--`.
pub(super) fn run(
    reader: &mut Reader,
    shell: &Shell,
    file: &Arc<SourceFile>,
    words: &[String],
    passed: String,
) {
    let mut run = Run::new(reader, shell, file, words, passed);
    let names: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .filter(|word| !word.contains('='))
        .collect();
    for name in if names.is_empty() {
        vec!["default"]
    } else {
        names
    } {
        run.start(reader, name, &Node::default());
    }
}

impl<'a> Run<'a> {
    fn new(
        reader: &mut Reader,
        shell: &Shell,
        file: &'a Arc<SourceFile>,
        words: &[String],
        passed: String,
    ) -> Run<'a> {
        let mut globals = Scope::new(reader, shell, file, words);
        globals.set_text("CLI_ARGS", &passed);
        let tasks = load::tasks(reader, &mut globals, file);
        Run {
            file,
            tasks,
            globals,
            done: FxHashSet::default(),
        }
    }

    /// Runs the task called `name`, with the variables that its caller gives it.
    fn start(&mut self, reader: &mut Reader, name: &str, given: &Node) {
        reader.spend(self.tasks.len() / 32);
        let found = self
            .tasks
            .iter()
            .find(|task| task.is_called(name))
            .map(|task| (task, None));
        let found = found.or_else(|| {
            self.tasks
                .iter()
                .find_map(|task| Some((task, Some(task.wildcard(name)?))))
        });
        let Some((task, matched)) = found.map(|(task, matched)| (task.clone(), matched)) else {
            return reader.unread(format!(
                "`{}` has no task `{}`",
                self.file.path,
                holes::plain(name)
            ));
        };
        if task.runs_once && !self.done.insert(task.name.clone()) {
            return;
        }
        reader.note_call(format!("{}:{}", self.file.path, task.name));
        let outer = std::mem::replace(
            &mut reader.site,
            Site::Named(format!("task: {name}"), task.span),
        );
        reader.nested(|reader| {
            let matched = matched.unwrap_or(holes::UNKNOWN);
            let scope = self.globals.for_task(reader, &task, given, matched);
            guarded(reader, &scope, &task.node, |reader| {
                self.run_task(reader, &task, &scope)
            });
        });
        reader.site = outer;
    }

    fn run_task(&mut self, reader: &mut Reader, task: &Task, scope: &Scope) {
        for dependency in task.node.field("deps").items() {
            self.run_step(reader, task, scope, dependency, true);
        }
        let checks = task.node.field("status").items();
        if !checks.is_empty()
            && checks
                .iter()
                .all(|check| ask(reader, scope, check) == Status::Success)
        {
            return;
        }
        let steps = match task
            .node
            .get("cmds")
            .or(task.node.get("cmd"))
            .unwrap_or(&task.node)
        {
            list if list.is_sequence() => list.items(),
            one => std::slice::from_ref(one),
        };
        let deferred = steps.iter().rev().filter_map(|step| step.get("defer"));
        for step in steps.iter().chain(deferred) {
            self.run_step(reader, task, scope, step, false);
        }
    }

    fn run_step(
        &mut self,
        reader: &mut Reader,
        task: &Task,
        scope: &Scope,
        step: &Node,
        is_dependency: bool,
    ) {
        let Some(repetition) = step.get("for") else {
            return self.run_once(reader, task, scope, step, is_dependency);
        };
        let items = scope.items(reader, repetition, &task.node);
        for item in reader.bounded(items) {
            let (mark, is_unknown) = (reader.mark(), holes::is_hole(item.str()));
            let mut scope = scope.clone();
            scope.set(repetition.field("as").non_empty().unwrap_or("ITEM"), item);
            self.run_once(reader, task, &scope, step, is_dependency);
            if is_unknown {
                reader.conditional_since(mark);
            }
        }
    }

    fn run_once(
        &mut self,
        reader: &mut Reader,
        task: &Task,
        scope: &Scope,
        step: &Node,
        is_dependency: bool,
    ) {
        guarded(reader, scope, step, |reader| {
            let command = step.get("cmd").unwrap_or(step);
            if let Some(called) = step.get("task").or(is_dependency.then_some(step)) {
                let name = scope.render(reader, called.str());
                let name = name
                    .strip_prefix(':')
                    .map_or_else(|| format!("{}{name}", task.origin.namespace), str::to_owned);
                let given = scope.evaluate_all(reader, step.field("vars"));
                self.start(reader, &name, &given);
            } else if command.as_str().is_some() {
                execute(reader, scope, command);
            }
        });
    }
}

/// Does `work` as the `if` and `ignore_error` of a task or a step say.
fn guarded(reader: &mut Reader, scope: &Scope, node: &Node, work: impl FnOnce(&mut Reader)) {
    let answer = node.get("if").map_or(Some(true), |condition| {
        ask(reader, scope, condition).answer()
    });
    let mark = reader.mark();
    if answer != Some(false) && reader.spend(1) {
        work(reader);
    }
    if answer.is_none() {
        reader.conditional_since(mark);
    }
    if node.field("ignore_error").is_true() {
        reader.may_fail_since(mark);
    }
}

fn ask(reader: &mut Reader, scope: &Scope, check: &Node) -> Status {
    let mark = reader.mark();
    let (_, status) = reader.capture(|reader| execute(reader, scope, check));
    reader.forget_since(mark);
    status
}

fn execute(reader: &mut Reader, scope: &Scope, command: &Node) -> Status {
    let text = scope.render(reader, &command.text().unwrap_or_default());
    let script = Script::of_node(reader, command, &text);
    reader.run_script(&mut scope.shell.clone(), script)
}
