//! Matches each read of a state to the state whose backend it names.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use wavegraph_hcl::{Kind, Value};
use wavegraph_source::path;

use super::links::Workspaces;
use super::nearness::Candidates;
use super::state::{Backend, ItemId, State};
use super::wildcards::Wildcards;

/// A `terraform_remote_state` or `tfe_outputs`.
#[derive(Clone, Debug)]
pub(super) struct Read {
    pub(super) item: ItemId,
    /// With `*` for what is unknown.
    pub(super) address: String,
    /// The nearest states that it can mean: several if they are equally near.
    pub(super) targets: Vec<usize>,
    /// So many are equally near that none is a target.
    pub(super) has_too_many: bool,
    /// The address is surely the target's.
    pub(super) is_exact: bool,
    /// It is made whatever the unknown inputs are.
    pub(super) is_certain: bool,
}

impl Read {
    /// The state whose outputs it gets, if only one is meant.
    pub(super) fn target(&self) -> Option<usize> {
        match self.targets[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

pub(super) struct Addresses {
    exact: FxHashMap<String, Vec<usize>>,
    /// The same addresses, for reads with unknown parts.
    known: Wildcards,
    /// The addresses that have unknown parts themselves.
    patterns: Wildcards,
    directories: Vec<String>,
    organizations: Vec<Option<String>>,
    /// The states that each read so far could mean.
    candidates: Mutex<FxHashMap<Sought, Arc<Candidates<usize>>>>,
}

/// An address, and the organization that it is in.
type Sought = (String, Option<String>);

/// Whether an address says more than which bucket, or which kind of backend, it is in.
pub(super) fn is_telling(address: &str) -> bool {
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let parts_of_store = match scheme {
        "workspace" | "file" | "consul" | "http" => 0,
        "azurerm" => 2,
        _ => 1,
    };
    let mut parts = rest.splitn(parts_of_store + 1, '/');
    let own = parts.nth(parts_of_store).unwrap_or_default();
    own.replace("terraform", "")
        .replace("tfstate", "")
        .contains(char::is_alphanumeric)
        || !address.contains('*')
}

impl Addresses {
    pub(super) fn of(states: &[State]) -> Addresses {
        let mut exact = FxHashMap::<String, Vec<usize>>::default();
        let mut known = Vec::new();
        let mut patterns = Vec::new();
        let workspaces = Workspaces::of(states);
        for state in states {
            let made = workspaces.names(state);
            known.extend(made.map(|name| (format!("workspace://{name}"), state.number)));
            let backend = &state.backend;
            let mut all = vec![backend.address(&state.directory)];
            if all[0] == "workspace://*" {
                // Workspaces chosen by tags are commonly named after the directory and an environment.
                let name = path::file_name(&state.directory);
                all = vec![
                    format!("workspace://{name}-*"),
                    format!("workspace://{name}"),
                ];
            }
            let is_guess = backend.settings.at("workspaces.name").is_null()
                && all[0].starts_with("workspace:");
            all.retain(|address| is_telling(address));
            all.extend(backend.workspace_address());
            for address in all {
                if address.contains('*') || is_guess {
                    patterns.push((address, state.number));
                } else {
                    known.push((address.clone(), state.number));
                    exact.entry(address).or_default().push(state.number);
                }
            }
        }
        let organization = |state: &State| {
            state
                .backend
                .settings
                .at("organization")
                .as_str()
                .map(str::to_owned)
        };
        Addresses {
            exact,
            known: Wildcards::new(known),
            patterns: Wildcards::new(patterns),
            directories: states.iter().map(|it| it.directory.clone()).collect(),
            organizations: states.iter().map(organization).collect(),
            candidates: Mutex::default(),
        }
    }

    pub(super) fn reads(&self, state: &State) -> Vec<Read> {
        let mut reads = Vec::new();
        for item in state.outline.of_kind(Kind::Data) {
            for instance in &state.values.instances[item] {
                let read = self.read(
                    state,
                    &state.outline.declaration(item).type_name,
                    &instance.settings,
                );
                reads.extend(read.map(|read| Read {
                    item,
                    is_certain: instance.is_certain,
                    ..read
                }));
            }
        }
        reads
    }

    /// `None` for another kind of data source, and for a state that reads itself.
    pub(super) fn read(&self, reader: &State, data_type: &str, settings: &Value) -> Option<Read> {
        let backend = Backend::read_by(data_type, settings)?;
        let address = backend.address(&reader.outline.root().directory);
        let organization = backend.settings.at("organization").as_str();
        let found = self.candidates(&address, organization);
        if found.at(&reader.directory).is_some() {
            return None;
        }
        let targets: Vec<usize> = found.meant_by(reader).into_iter().copied().collect();
        Some(Read {
            item: 0,
            is_certain: true,
            has_too_many: targets.is_empty() && found.len() > 0,
            targets,
            is_exact: self.exact.contains_key(&address) && found.len() == 1,
            address,
        })
    }

    fn candidates(&self, address: &str, organization: Option<&str>) -> Arc<Candidates<usize>> {
        let mut cache = self
            .candidates
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let sought = (address.to_owned(), organization.map(str::to_owned));
        let find = || {
            let mut found = self
                .exact
                .get(address)
                .cloned()
                .unwrap_or_else(|| self.alike(address));
            found.retain(|&it| {
                self.organizations[it]
                    .as_deref()
                    .zip(organization)
                    .is_none_or(|(a, b)| a == b)
            });
            Arc::new(Candidates::new(
                found
                    .into_iter()
                    .map(|it| (self.directories[it].as_str(), it)),
            ))
        };
        cache.entry(sought).or_insert_with(find).clone()
    }

    /// The states that an address could mean, given the unknown parts of it and of theirs.
    fn alike(&self, address: &str) -> Vec<usize> {
        if !is_telling(address) {
            return Vec::new();
        }
        let mut found = self.known.fitting(address);
        if found.is_empty() {
            found = self.patterns.covering(address);
        }
        if found.is_empty() {
            found = self.patterns.fitting(address);
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
