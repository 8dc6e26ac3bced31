//! The workspaces of HCP Terraform that one state makes for others.
//!
//! If the later state ran first, `init` would make a bare workspace, whose name is then taken.

use rustc_hash::FxHashMap;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Kind, Value};
use wavegraph_source::path;

use super::makers::is_telling;
use super::table::LINKS;
use super::{Evidence, Link, LinkKind};
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::{ItemId, State};

/// The workspaces that are made in the repository, by the number of the state that each holds.
pub(in crate::engines::terraform) struct Workspaces {
    by_state: FxHashMap<usize, Vec<Workspace>>,
}

#[derive(Clone)]
struct Workspace {
    state: usize,
    item: ItemId,
    /// With `*` for what is unknown.
    name: String,
}

impl Workspaces {
    pub(in crate::engines::terraform) fn of(states: &[State]) -> Workspaces {
        let hosted: Vec<&State> = states.iter().filter(|it| is_hosted(it)).collect();
        let by_directory: FxHashMap<&str, &State> = states
            .iter()
            .map(|it| (it.directory.as_str(), it))
            .collect();
        let mut by_state = FxHashMap::<_, Vec<_>>::default();
        for maker in states {
            for item in maker.managed().filter(|&it| makes_workspace(maker, it)) {
                for settings in maker.values.instances[item].iter().map(|it| &it.settings) {
                    let name = first_set(settings, &LINKS.workspaces.names).pattern();
                    let workspace = Workspace {
                        state: maker.number,
                        item,
                        name: name.into_owned(),
                    };
                    let held = match working_directory(settings) {
                        Some(run) if by_directory.contains_key(&*run) => vec![by_directory[&*run]],
                        _ => held_by(&workspace.name, settings, &hosted),
                    };
                    for state in held {
                        let own = by_state.entry(state.number).or_default();
                        own.push(workspace.clone());
                    }
                }
            }
        }
        Workspaces { by_state }
    }

    /// The names of the workspaces that hold `state`, as far as they are known.
    pub(in crate::engines::terraform) fn names(&self, state: &State) -> impl Iterator<Item = &str> {
        let own = self.by_state.get(&state.number).into_iter().flatten();
        own.map(|it| it.name.as_str()).filter(|it| is_telling(it))
    }

    pub(super) fn links(&self, state: &State) -> Vec<Link> {
        let own = self.by_state.get(&state.number).into_iter().flatten();
        let link = |workspace: &Workspace| {
            let subject = format!("{}.{}", LINKS.workspaces.type_name, workspace.name);
            let target = Some(workspace.state);
            Link {
                maker: Some(workspace.item),
                // People do start a state before its workspace is managed, and import that later.
                evidence: Evidence::Likely,
                ..Link::new(LinkKind::Workspace, target, subject, state.span())
            }
        };
        own.filter(|it| it.state != state.number)
            .map(link)
            .collect()
    }
}

fn is_hosted(state: &State) -> bool {
    let known = RESOURCES.backend(&state.backend.type_name);
    known.is_some_and(|backend| backend.hosted)
}

fn makes_workspace(state: &State, item: ItemId) -> bool {
    let known = &LINKS.workspaces;
    let declaration = state.outline.declaration(item);
    match state.outline.absent(item) {
        Some(absent) => {
            let mut patterns = known.modules.iter();
            patterns.any(|pattern| matches_pattern(pattern, &absent.source))
        }
        None => declaration.kind == Kind::Resource && declaration.type_name == known.type_name,
    }
}

/// The first of these arguments that is set, or null.
fn first_set<'a>(settings: &'a Value, arguments: &[String]) -> &'a Value {
    let mut values = arguments.iter().map(|it| settings.at(it));
    values.find(|it| !it.is_null()).unwrap_or(&Value::Null)
}

/// The directory that a workspace runs. The top of a repository says nothing, since every one has it.
fn working_directory(settings: &Value) -> Option<String> {
    let written = first_set(settings, &LINKS.workspaces.directories).as_str()?;
    path::join("", written.trim_matches('/')).filter(|it| !it.is_empty())
}

/// The states whose backend chooses a workspace with this name and these settings.
fn held_by<'a>(name: &str, settings: &Value, hosted: &[&'a State]) -> Vec<&'a State> {
    let tags = first_set(settings, &LINKS.workspaces.tags);
    let organization = settings.at("organization").as_str();
    let chooses_it = |state: &&State| {
        let backend = &state.backend.settings;
        let organizations = backend.at("organization").as_str().zip(organization);
        let prefix = backend.at("workspaces.prefix").as_str();
        let has_its_name = match (backend.at("workspaces.name").as_str(), prefix) {
            (Some(chosen), _) => is_telling(name) && matches_pattern(name, chosen),
            (None, Some(prefix)) => name.starts_with(prefix),
            (None, None) => has_all(tags, backend.at("workspaces.tags")),
        };
        has_its_name && organizations.is_none_or(|(one, other)| one == other)
    };
    hosted.iter().copied().filter(chooses_it).collect()
}

/// Tags are a list of names, or a map.
fn has_all(tags: &Value, wanted: &Value) -> bool {
    let has_name = |name: &Value| tags.items().iter().any(|it| it.equals(name));
    let has_entry = |key: &str, value: &Value| tags.get(key).is_some_and(|it| it.equals(value));
    let (names, entries) = (wanted.items(), wanted.entries());
    names.len() + entries.len() > 0
        && names.iter().all(has_name)
        && entries.iter().all(|(key, value)| has_entry(key, value))
}
