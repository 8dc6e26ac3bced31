//! Ansible playbooks.

mod actions;
mod command_line;
mod filters;
mod inventory;
mod jinja;
mod kubernetes;
mod lookups;
mod loops;
mod roles;
mod tasks;
mod values;
mod variables;

use std::sync::Arc;

use wavegraph_source::{Node, SourceFile, Span, path};

use crate::reader::{Reader, Site};
use crate::shell::Shell;
use crate::{holes, paths};
use inventory::Project;
use variables::{Layer, Scope};

/// One start of `ansible-playbook`.
struct Ansible<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Its directory is the playbook's.
    shell: Shell,
    project: Project,
    scope: Scope,
    /// The directories of the running roles and task files, the innermost last.
    search_path: Vec<String>,
    /// The roles that have run in this play without parameters.
    finished_roles: Vec<String>,
    /// The file that the latest lookup has read as it stands.
    looked_up: Option<String>,
    /// The running task is under a condition that could not be decided.
    is_undecided: bool,
    /// A template loses the line break after each statement.
    trims_blocks: bool,
}

pub(crate) fn is_playbook(file: &SourceFile) -> bool {
    let is_content =
        |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("---");
    let first = file.text.lines().map(str::trim).find(is_content);
    let is_play = |play: &Node| {
        let has_work = ["tasks", "roles", "pre_tasks", "post_tasks"]
            .iter()
            .any(|key| play.get(key).is_some());
        play.get("hosts").is_some() && has_work || imported_playbook(play).is_some()
    };
    first.is_some_and(|line| line.starts_with('-'))
        && (file.text.contains("hosts:") || file.text.contains("import_playbook:"))
        && file
            .yaml()
            .documents
            .iter()
            .flat_map(Node::items)
            .any(is_play)
}

fn imported_playbook(play: &Node) -> Option<&Node> {
    play.get("import_playbook")
        .or(play.get("ansible.builtin.import_playbook"))
}

fn text_node(text: &str) -> Node {
    Node::string(text, Span::NONE)
}

fn unknown() -> Node {
    text_node(holes::UNKNOWN)
}

/// The items of a list. Any other value is a list of one, and null is none.
fn as_list(node: &Node) -> &[Node] {
    match node.is_sequence() || node.is_null() {
        true => node.items(),
        false => std::slice::from_ref(node),
    }
}

impl Reader<'_> {
    pub(crate) fn read_playbook(
        &mut self,
        shell: &Shell,
        file: &Arc<SourceFile>,
        extra: &Node,
        inventory: Option<String>,
    ) {
        let project = Project::around(self, &file.path, inventory);
        let mut ansible = Ansible::new(self, shell, project);
        ansible.scope.extra.add(extra);
        ansible.run_playbook(file);
    }

    /// What a command-line tool makes of a Jinja template, to which it gives the environment.
    pub(crate) fn render_jinja(&mut self, shell: &Shell, template: &str) -> String {
        let mut exported: Vec<_> = shell.environment().collect();
        exported.sort_unstable();
        let environment = Node::mapping(
            exported
                .into_iter()
                .map(|(name, value)| (name, text_node(value))),
            Span::NONE,
        );
        let mut ansible = Ansible::new(self, shell, Project::default());
        ansible.scope.play.add(&environment);
        ansible.scope.facts.set("ENV", environment);
        ansible.trims_blocks = false;
        ansible.render(template)
    }

    fn open_file(&self, path: &str) -> Option<Arc<SourceFile>> {
        self.sources
            .is_file(path)
            .then(|| self.sources.file(path).ok())?
    }
}

impl<'r, 'a> Ansible<'r, 'a> {
    fn new(reader: &'r mut Reader<'a>, shell: &Shell, project: Project) -> Ansible<'r, 'a> {
        let mut scope = Scope::default();
        scope.extra = Layer::resolved(
            reader
                .variables
                .iter()
                .map(|(name, value)| (name.as_str(), text_node(value))),
        );
        Ansible {
            reader,
            shell: shell.child(),
            project,
            scope,
            search_path: Vec::new(),
            finished_roles: Vec::new(),
            looked_up: None,
            is_undecided: false,
            trims_blocks: true,
        }
    }

    /// Does `work` one level deeper, unless a limit forbids it.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.reader.enter() {
            return None;
        }
        let result = work(self);
        self.reader.leave();
        Some(result)
    }

    /// The first document of a file of plays or tasks.
    fn document(&mut self, file: &SourceFile) -> Node {
        file.yaml().single_in_any_dialect().unwrap_or_else(|error| {
            let outer = std::mem::replace(
                &mut self.reader.site,
                Site::Named(file.path.clone(), error.span),
            );
            self.reader
                .unread(format!("`{}` is not valid YAML", file.path));
            self.reader.site = outer;
            Node::default()
        })
    }

    fn run_playbook(&mut self, file: &SourceFile) {
        self.reader.note_call(file.path.clone());
        let directory = path::parent(&file.path);
        for play in self.document(file).items() {
            self.shell.directory = paths::absolute(directory);
            let outer = self.enter_site(play);
            self.nested(|ansible| match imported_playbook(play) {
                Some(name) => ansible.with_parameters(play.field("vars"), |ansible| {
                    ansible.guarded(play, |ansible| ansible.import_playbook(name));
                }),
                None => ansible.run_play(play, directory),
            });
            self.reader.site = outer;
        }
    }

    fn import_playbook(&mut self, name: &Node) {
        let name = self.text(name);
        match self
            .reader
            .resolve(&self.shell.directory, &name)
            .and_then(|path| self.reader.open_file(&path))
        {
            Some(file) => self.run_playbook(&file),
            None => self
                .reader
                .unread(format!("the playbook `{name}` is not in the repository")),
        }
    }

    fn run_play(&mut self, play: &Node, directory: &str) {
        self.search_path = vec![directory.to_owned()];
        self.finished_roles.clear();
        self.scope.start_play(
            self.project
                .variables(self.reader, directory, play.field("hosts")),
        );
        as_list(play.field("vars"))
            .iter()
            .for_each(|variables| self.scope.play.add(variables));
        for prompt in play.field("vars_prompt").items() {
            let name = prompt.field("name").str();
            let value = prompt
                .get("default")
                .cloned()
                .unwrap_or_else(|| text_node(&holes::named(name)));
            self.scope
                .play
                .add(&Node::mapping([(name, value)], Span::NONE));
        }
        for name in as_list(play.field("vars_files")).iter().flat_map(as_list) {
            let name = self.text(name);
            let variables = self
                .find_file("vars", &name)
                .map(|file| inventory::variables_in(&file));
            self.scope.play.add(&variables.unwrap_or_default());
        }
        let roles = play.field("roles").items();
        roles.iter().for_each(|role| self.expose_role(role));
        self.run_tasks(play.field("pre_tasks"));
        roles.iter().for_each(|role| self.run_listed_role(role));
        self.run_tasks(play.field("tasks"));
        self.run_tasks(play.field("post_tasks"));
    }

    /// Makes a play, a role or a task what commands are blamed on, and gives back what was.
    fn enter_site(&mut self, node: &Node) -> Site {
        let first = node.entries().first();
        let name = node
            .get("name")
            .or(first.map(|entry| &entry.value))
            .unwrap_or(node);
        let text = name
            .as_str()
            .or(first.map(|entry| entry.key.as_str()))
            .unwrap_or_default();
        std::mem::replace(
            &mut self.reader.site,
            Site::Named(text.to_owned(), name.span),
        )
    }

    /// Looks for a file as Ansible does: in each running role's `kind` directory, and beside the playbook.
    fn find_path(&self, kind: &str, name: &str) -> Option<String> {
        let mut places = self
            .search_path
            .iter()
            .rev()
            .flat_map(|directory| [path::child(directory, kind), directory.clone()]);
        places.find_map(|place| {
            self.reader
                .resolve(&paths::absolute(&place), name)
                .filter(|found| self.reader.exists(found))
        })
    }

    fn find_file(&self, kind: &str, name: &str) -> Option<Arc<SourceFile>> {
        self.reader.open_file(&self.find_path(kind, name)?)
    }

    /// The path of a file as a script sees it, whether or not it is found.
    fn script_path(&self, kind: &str, name: &str) -> String {
        self.find_path(kind, name)
            .map_or_else(|| name.to_owned(), |found| paths::absolute(&found))
    }
}
