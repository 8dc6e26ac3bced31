//! `ansible.cfg`, and the variables of an inventory.

use wavegraph_source::{EntryKind, Node, SourceFile, Span, path};

use super::variables::Layer;
use super::{as_list, text_node};
use crate::reader::Reader;
use crate::{holes, paths};

const INVENTORIES: [&str; 2] = ["inventory", "inventories"];

#[derive(Default)]
pub(super) struct Project {
    config: Option<String>,
    pub(super) role_directories: Vec<String>,
    /// A file or a directory.
    inventory: Option<String>,
}

/// The variables in a file. Those that are encrypted are holes.
pub(super) fn variables_in(file: &SourceFile) -> Node {
    let mut variables = file.yaml().documents.first().cloned().unwrap_or_default();
    if file.text.contains("ENC[") || file.text.contains("$ANSIBLE_VAULT") {
        for entry in variables.entries_mut().into_iter().flatten() {
            let is_encrypted =
                |text: &&str| text.starts_with("ENC[") || text.starts_with("$ANSIBLE_VAULT");
            if entry.value.strings_within().iter().any(is_encrypted) {
                entry.value = text_node(&holes::named(&entry.key));
            }
        }
    }
    variables
}

/// The variables of `stem.yml`, or of the files in the directory `stem`.
pub(super) fn variables_at(reader: &mut Reader, stem: &str) -> Vec<Node> {
    let mut files =
        Vec::from(["yml", "yaml", "json"].map(|extension| format!("{stem}.{extension}")));
    match reader.sources.is_directory(stem) {
        true => files.extend(reader.sources.walk(stem)),
        false => files.push(stem.to_owned()),
    }
    reader.spend(files.len() / 4);
    files
        .iter()
        .filter_map(|file| reader.open_file(file))
        .map(|file| variables_in(&file))
        .collect()
}

impl Project {
    pub(super) fn around(reader: &Reader, playbook: &str, inventory: Option<String>) -> Project {
        let above = || path::ancestors(path::parent(playbook));
        let config =
            above().find_map(|directory| reader.open_file(&path::child(directory, "ansible.cfg")));
        let listed = |key: &str| -> Vec<String> {
            let Some(config) = &config else {
                return Vec::new();
            };
            let mut settings = config.text.lines().filter_map(|line| line.split_once('='));
            let (_, value) = settings
                .find(|(name, _)| name.trim() == key)
                .unwrap_or_default();
            let names = value
                .split([':', ','])
                .map(str::trim)
                .filter(|name| !name.is_empty() && !name.starts_with(['/', '~']));
            names
                .filter_map(|name| path::join(path::parent(&config.path), name))
                .collect()
        };
        let mut role_directories = listed("roles_path");
        role_directories.extend(above().map(|directory| path::child(directory, "roles")));
        let mut usual =
            above().flat_map(|directory| INVENTORIES.map(|name| path::child(directory, name)));
        let inventory = (inventory.or_else(|| listed("inventory").into_iter().next()))
            .or_else(|| usual.find(|candidate| reader.exists(candidate)));
        Project {
            config: config.map(|config| config.path.clone()),
            role_directories,
            inventory,
        }
    }

    /// The variables that a play has before it sets any. Which groups its hosts are in is not worked
    /// out: those that it names win over `all`, and the others only fill gaps where they agree.
    pub(super) fn variables(
        &self,
        reader: &mut Reader,
        playbook_directory: &str,
        hosts: &Node,
    ) -> Layer {
        let inventory = self.inventory.as_deref();
        let directory = inventory.map(|found| {
            if reader.sources.is_directory(found) {
                found
            } else {
                path::parent(found)
            }
        });
        let mut places = Vec::from_iter(directory);
        places.extend(Some(playbook_directory).filter(|own| directory != Some(own)));
        let named = as_list(hosts)
            .iter()
            .flat_map(|hosts| hosts.str().split([':', ',', ' ']));
        let groups: Vec<&str> = std::iter::once("all")
            .chain(named.filter(|name| !name.is_empty() && *name != "all"))
            .collect();

        let mut layer = Layer::default();
        for place in &places {
            let parent = path::child(place, "group_vars");
            for entry in reader.sources.list(&parent).iter() {
                let name = match entry.kind {
                    EntryKind::Directory => entry.name.as_str(),
                    _ => entry.name.split('.').next().unwrap_or_default(),
                };
                if !groups.contains(&name) {
                    variables_at(reader, &path::child(&parent, name))
                        .iter()
                        .for_each(|found| layer.add_agreed(found));
                }
            }
        }
        let listing = inventory
            .filter(|file| matches!(path::extension(file), "yml" | "yaml"))
            .and_then(|file| reader.open_file(file));
        for group in groups {
            layer.add(
                listing
                    .as_ref()
                    .map(|file| variables_in(file))
                    .unwrap_or_default()
                    .field(group)
                    .field("vars"),
            );
            for (place, kind) in places
                .iter()
                .flat_map(|place| [(place, "group_vars"), (place, "host_vars")])
            {
                variables_at(reader, &path::child(place, &format!("{kind}/{group}")))
                    .iter()
                    .for_each(|found| layer.add(found));
            }
        }
        let known = [
            ("playbook_dir", Some(playbook_directory)),
            ("inventory_dir", directory),
            ("ansible_config_file", self.config.as_deref()),
        ];
        let known = known
            .into_iter()
            .filter_map(|(name, found)| Some((name, text_node(&paths::absolute(found?)))));
        layer.add(&Node::mapping(known, Span::NONE));
        layer
    }
}
