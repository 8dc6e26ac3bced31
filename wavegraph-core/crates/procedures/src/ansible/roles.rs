//! Roles.

use wavegraph_source::{Node, path};

use super::inventory::variables_at;
use super::variables::Layer;
use super::{Ansible, text_node};
use crate::{holes, paths};

/// The keys of an entry in `roles` that are no parameters.
const KEYWORDS: [&str; 7] = [
    "role",
    "name",
    "when",
    "tags",
    "vars",
    "become",
    "delegate_to",
];
/// A role from elsewhere is worth a blind spot only if its name says that it works on a cluster.
const CLUSTER_WORDS: [&str; 9] = [
    "k8s",
    "kube",
    "k3s",
    "rke",
    "helm",
    "argo",
    "flux",
    "openshift",
    "cilium",
];

fn name_of(entry: &Node) -> &Node {
    entry.get("role").or(entry.get("name")).unwrap_or(entry)
}

impl Ansible<'_, '_> {
    fn role_directory(&self, name: &str) -> Option<String> {
        let beside = self.search_path.iter().rev().flat_map(|directory| {
            [
                path::child(directory, "roles"),
                path::parent(directory).to_owned(),
            ]
        });
        let playbook = self.search_path.first().cloned();
        let mut places = beside
            .chain(self.project.role_directories.iter().cloned())
            .chain(playbook);
        let is_role = |found: &String| {
            ["tasks", "meta", "defaults", "vars"]
                .iter()
                .any(|part| self.reader.exists(&path::child(found, part)))
        };
        places.find_map(|place| {
            self.reader
                .resolve(&paths::absolute(&place), name)
                .filter(is_role)
        })
    }

    fn load_role_variables(&mut self, directory: &str, options: &Node) {
        for kind in ["defaults", "vars"] {
            let name = options
                .field(&format!("{kind}_from"))
                .non_empty()
                .unwrap_or("main");
            for variables in variables_at(
                self.reader,
                &path::child(directory, &format!("{kind}/{name}")),
            ) {
                self.reader.spend(variables.entries().len() / 16);
                if kind == "vars" {
                    &mut self.scope.role
                } else {
                    &mut self.scope.defaults
                }
                .add(&variables);
            }
        }
    }

    /// The variables of a play's roles are there from its start.
    pub(super) fn expose_role(&mut self, entry: &Node) {
        if let Some(directory) = self.role_directory(name_of(entry).str()) {
            self.load_role_variables(&directory, &Node::default());
        }
    }

    /// Runs an entry of a play's `roles` or of a role's `dependencies`.
    pub(super) fn run_listed_role(&mut self, entry: &Node) {
        let mut parameters = entry.clone();
        KEYWORDS.iter().for_each(|key| _ = parameters.remove(key));
        entry
            .field("vars")
            .entries()
            .iter()
            .for_each(|variable| parameters.set(&variable.key, variable.value.clone()));
        let name = self.text(name_of(entry));
        let is_plain = parameters.entries().is_empty();
        if is_plain && self.finished_roles.contains(&name) {
            return;
        }
        let outer = self.enter_site(entry);
        self.with_parameters(&parameters, |ansible| {
            ansible.guarded(entry, |ansible| {
                ansible
                    .finished_roles
                    .extend(is_plain.then(|| name.clone()));
                ansible.run_role(&name, &Node::default());
            });
        });
        self.reader.site = outer;
    }

    /// `options` are those of `include_role`.
    pub(super) fn run_role(&mut self, name: &str, options: &Node) {
        let Some(directory) = self.role_directory(name) else {
            if holes::has_hole(name) || CLUSTER_WORDS.iter().any(|word| name.contains(word)) {
                self.reader.unread(format!(
                    "the role `{}` is not in the repository",
                    holes::plain(name)
                ));
            }
            return;
        };
        self.load_role_variables(&directory, options);
        let own = Layer::resolved([
            ("role_path", text_node(&paths::absolute(&directory))),
            ("role_name", text_node(name)),
        ]);
        self.search_path.push(directory.clone());
        self.nested(|ansible| {
            for meta in variables_at(ansible.reader, &path::child(&directory, "meta/main")) {
                meta.field("dependencies")
                    .items()
                    .iter()
                    .for_each(|entry| ansible.run_listed_role(entry));
            }
            // A dependency may have set variables of the same names.
            ansible.load_role_variables(&directory, options);
            let stem = path::child(
                &directory,
                &format!(
                    "tasks/{}",
                    options.field("tasks_from").non_empty().unwrap_or("main")
                ),
            );
            let file = [".yml", ".yaml", ""]
                .iter()
                .find_map(|extension| ansible.reader.open_file(&format!("{stem}{extension}")));
            match file {
                Some(file) => ansible.with_layer(own, |ansible| ansible.run_task_file(&file)),
                None if holes::has_hole(&stem) => ansible
                    .reader
                    .unread(format!("the path `{}` is not known", holes::plain(&stem))),
                None => {}
            }
        });
        self.search_path.pop();
    }
}
