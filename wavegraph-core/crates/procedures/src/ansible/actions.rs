//! The modules that include, set variables, write files or run programs.

use serde_json::json;
use wavegraph_source::{Node, Span, path};

use super::jinja::printed;
use super::variables::OMIT;
use super::{Ansible, inventory, tasks, text_node};
use crate::shell::{Script, Shell, Status};
use crate::stream::{ABSENT, Piece, Stream};
use crate::{Action, Content, TerraformCall, holes, paths};

pub(super) const MODULES: [&str; 23] = [
    "command",
    "copy",
    "get_url",
    "helm",
    "helm_info",
    "helm_repository",
    "helm_template",
    "import_role",
    "import_tasks",
    "include",
    "include_role",
    "include_tasks",
    "include_vars",
    "k8s",
    "k8s_info",
    "load_vars",
    "raw",
    "script",
    "set_fact",
    "shell",
    "stat",
    "template",
    "terraform",
];

impl Ansible<'_, '_> {
    /// Gives what the module registers, if that is known.
    pub(super) fn run_module(&mut self, task: &Node, module: &str, given: &Node) -> Option<Node> {
        match module {
            "command" | "shell" | "raw" | "script" => return self.run_command(task, module, given),
            "include" | "include_tasks" | "import_tasks" => {
                self.include_tasks(given.get("file").unwrap_or(given))
            }
            "include_vars" | "load_vars" => self.include_variables(given),
            _ => {
                let written = if given.as_str().is_some() {
                    tasks::pairs(given.str())
                } else {
                    given.clone()
                };
                return self.run_with_arguments(task, module, &written);
            }
        }
        None
    }

    fn run_with_arguments(&mut self, task: &Node, module: &str, written: &Node) -> Option<Node> {
        if matches!(module, "template" | "copy" | "get_url") {
            self.write_file(module, written);
            return None;
        }
        self.looked_up = None;
        let mut arguments = self.resolve(written);
        arguments
            .entries_mut()?
            .retain(|entry| entry.value.str() != OMIT);
        match module {
            "set_fact" => arguments
                .entries()
                .iter()
                .for_each(|entry| self.set_fact(&entry.key, &entry.value)),
            "include_role" | "import_role" => {
                self.run_role(arguments.field("name").str(), &arguments)
            }
            "terraform" => self.terraform(&arguments),
            "stat" => {
                let path = self
                    .reader
                    .resolve(&self.shell.directory, arguments.field("path").str())
                    .filter(|path| !holes::has_hole(path))?;
                let found = json!({"stat": {"exists": self.reader.exists(&path), "isdir": self.reader.sources.is_directory(&path)}});
                return Some(Node::from_json(&found, Span::NONE));
            }
            _ => return self.run_cluster_module(task, module, written, &arguments),
        }
        None
    }

    fn set_fact(&mut self, name: &str, value: &Node) {
        let old = if self.is_undecided {
            self.variable(name)
        } else {
            None
        };
        // A list that may have grown is read at its longest.
        let is_in_doubt = old.is_some_and(|old| old != *value && old.text().is_some());
        let is_unknown = is_in_doubt || value.str() == holes::UNKNOWN;
        self.scope.facts.set(
            name,
            if is_unknown {
                text_node(&holes::named(name))
            } else {
                value.clone()
            },
        );
    }

    fn include_tasks(&mut self, name: &Node) {
        let name = self.text(name);
        match self.find_file("tasks", &name) {
            Some(file) => self.run_task_file(&file),
            // Tasks for one operating system set up a host, not a cluster.
            None if name.contains("${ansible_") => {}
            None if holes::has_hole(&name) => self
                .reader
                .unread(format!("the path `{}` is not known", holes::plain(&name))),
            None => self
                .reader
                .unread(format!("the tasks `{name}` are not in the repository")),
        }
    }

    fn include_variables(&mut self, given: &Node) {
        let given = self.resolve(given);
        let name = given.get("file").or(given.get("dir")).unwrap_or(&given);
        let Some(found) = self
            .find_path("vars", name.str())
            .filter(|_| name.non_empty().is_some())
        else {
            return;
        };
        for variables in inventory::variables_at(self.reader, &found) {
            match given.field("name").non_empty() {
                Some(name) => self
                    .scope
                    .facts
                    .add(&Node::mapping([(name, variables)], Span::NONE)),
                None => self.scope.facts.add(&variables),
            }
        }
    }

    /// Remembers a file that a later task may apply.
    fn write_file(&mut self, module: &str, written: &Node) {
        let mut target = self.text(written.field("dest"));
        let source = self.text(written.get("src").unwrap_or(written.field("url")));
        if target.ends_with('/') {
            target.push_str(path::file_name(&source));
        }
        // A file that is generated and then committed is read as it was committed.
        let is_committed = self
            .reader
            .resolve_file(&self.shell.directory, &target)
            .is_some();
        if is_committed || !matches!(path::extension(&target), "yaml" | "yml" | "json" | "sh") {
            return;
        }
        let stream: Stream = match (module, written.get("content")) {
            ("get_url", _) => vec![Piece::manifests(Content::Url(holes::plain(&source)))],
            ("template", _) => self.template(&source),
            (_, Some(content)) => vec![Piece::Text(self.text(content))],
            _ => self
                .reader
                .open(&self.shell.directory, &self.script_path("files", &source)),
        };
        self.reader
            .write_file(&self.shell.directory, &target, stream);
    }

    fn terraform(&mut self, arguments: &Node) {
        if !matches!(arguments.field("state").str(), "" | "present") {
            return;
        }
        match self
            .reader
            .locate(&self.shell.directory, arguments.field("project_path").str())
        {
            Ok(directory) => {
                let is_partial = !arguments.field("targets").items().is_empty();
                self.reader.emit(
                    Action::Terraform(TerraformCall {
                        directory,
                        is_recursive: false,
                        is_partial,
                    }),
                    None,
                );
            }
            Err(reason) => self.reader.unread(reason),
        }
    }

    fn run_command(&mut self, task: &Node, module: &str, given: &Node) -> Option<Node> {
        let option = |name| given.get(name).or(task.field("args").get(name));
        let command = option("cmd").or(option("argv")).unwrap_or(given);
        let mut text = match self.resolve(command) {
            words if words.is_sequence() => {
                let quoted: Vec<String> = words
                    .items()
                    .iter()
                    .map(|word| crate::runners::quote(&printed(word)))
                    .collect();
                quoted.join(" ")
            }
            text => printed(&text),
        };
        if module == "script" {
            let (name, arguments) = text.split_once(' ').unwrap_or((&text, ""));
            text = format!("{} {arguments}", self.script_path("files", name));
        } else if module == "command" {
            text = text.trim_end().replace("\\\n", " ").replace('\n', " ");
        }
        // What sets up a host is none of the cluster's business, however it is written.
        let names_tool = text
            .split(|next: char| !next.is_ascii_alphanumeric() && next != '-')
            .any(crate::commands::is_known_program);
        if !names_tool
            && !text.contains(paths::TOP)
            && !text.contains("./")
            && !text.starts_with("make")
            && !text.contains("git rev-parse")
        {
            return None;
        }
        let mut shell = self.command_shell(task, option("chdir"));
        let input = option("stdin").map(|input| vec![Piece::Text(self.text(input))]);
        let outer = (
            std::mem::replace(&mut self.reader.input, input),
            self.reader.is_polling,
        );
        self.reader.is_polling = task.get("until").is_some();
        let script = Script::of_node(self.reader, command, &text);
        let (output, status) = self
            .reader
            .capture(|reader| reader.run_script(&mut shell, script));
        (self.reader.input, self.reader.is_polling) = outer;
        let output = self.reader.substituted(output).replace(ABSENT, "");
        Some(command_result(&output, status))
    }

    fn command_shell(&mut self, task: &Node, directory: Option<&Node>) -> Shell {
        let mut shell = self.shell.clone();
        if let Some(directory) = directory {
            shell.directory = paths::join(&shell.directory, &self.text(directory));
        }
        for entry in self.resolve(task.field("environment")).entries() {
            shell.export(&entry.key, printed(&entry.value));
        }
        shell
    }
}

fn command_result(output: &str, status: Status) -> Node {
    let unknown = || json!(holes::UNKNOWN);
    let lines = if holes::has_hole(output) {
        unknown()
    } else {
        output.lines().collect()
    };
    let result = json!({
        "stdout": output,
        "stdout_lines": lines,
        "stderr": unknown(),
        "changed": true,
        "rc": status.answer().map_or_else(unknown, |is_success| json!(i32::from(!is_success))),
        "failed": status.answer().map_or_else(unknown, |is_success| json!(!is_success)),
    });
    Node::from_json(&result, Span::NONE)
}
