//! Matches each read of a state to the state whose backend it names.

use rustc_hash::FxHashMap;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Kind, Value};
use wavegraph_source::path;

use super::state::{Backend, ItemId, State};

/// A `terraform_remote_state` or `tfe_outputs`.
#[derive(Clone, Debug)]
pub(super) struct Read {
    pub(super) item: ItemId,
    /// With `*` for what is unknown.
    pub(super) address: String,
    pub(super) target: Option<usize>,
    /// It is surely made, and the address is surely the target's.
    pub(super) is_exact: bool,
}

#[derive(Default)]
pub(super) struct Addresses {
    exact: FxHashMap<String, Vec<usize>>,
    patterns: Vec<(String, usize)>,
    directories: Vec<String>,
    organizations: Vec<Option<String>>,
}

/// Whether an address says more than which bucket, or which kind of backend, it is in.
fn is_telling(address: &str) -> bool {
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let own = if matches!(scheme, "workspace" | "file" | "consul" | "http") {
        rest
    } else {
        rest.split_once('/').unwrap_or_default().1
    };
    own.replace("terraform", "")
        .replace("tfstate", "")
        .contains(char::is_alphanumeric)
        || !address.contains('*')
}

impl Addresses {
    pub(super) fn of(states: &[State]) -> Addresses {
        let mut addresses = Addresses::default();
        for state in states {
            let backend = &state.backend;
            let mut all = vec![backend.address(&state.directory)];
            all.extend(backend.workspace_address());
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
            for address in all
                .into_iter()
                .filter(|address| is_telling(address) || address.contains("/*/"))
            {
                if address.contains('*') || is_guess {
                    addresses.patterns.push((address, state.number));
                } else {
                    addresses
                        .exact
                        .entry(address)
                        .or_default()
                        .push(state.number);
                }
            }
            addresses.directories.push(state.directory.clone());
            addresses.organizations.push(
                backend
                    .settings
                    .at("organization")
                    .as_str()
                    .map(str::to_owned),
            );
        }
        addresses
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
                    is_exact: read.is_exact && instance.is_certain,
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
        let exact = self.exact.get(&address);
        let mut found = exact.cloned().unwrap_or_else(|| self.alike(&address));
        found.retain(|&it| {
            self.organizations[it]
                .as_deref()
                .zip(organization)
                .is_none_or(|(a, b)| a == b)
        });
        if found.contains(&reader.number) {
            return None;
        }
        let target = nearest(
            &reader.directory,
            found.iter().map(|&it| (self.directories[it].as_str(), it)),
        );
        Some(Read {
            item: 0,
            address,
            target,
            is_exact: exact.is_some() && found.len() == 1,
        })
    }

    /// The states that an address could mean, given the unknown parts of it and of theirs.
    fn alike(&self, address: &str) -> Vec<usize> {
        if !is_telling(address) {
            return Vec::new();
        }
        let exact = self
            .exact
            .iter()
            .filter(|(known, _)| address.contains('*') && matches_pattern(address, known));
        let mut found: Vec<usize> = exact.flat_map(|(_, states)| states).copied().collect();
        if found.is_empty() {
            let fitting = || {
                self.patterns
                    .iter()
                    .filter(|(pattern, _)| matches_pattern(pattern, address))
            };
            let longest = fitting().map(|(pattern, _)| pattern.len()).max();
            found.extend(
                fitting()
                    .filter(|(pattern, _)| Some(pattern.len()) == longest)
                    .map(|(_, state)| state),
            );
        }
        if found.is_empty() {
            found.extend(
                self.patterns
                    .iter()
                    .filter(|(pattern, _)| matches_pattern(address, pattern))
                    .map(|(_, state)| state),
            );
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The candidate whose directory shares the most with `directory`, unless two tie.
pub(super) fn nearest<'a, T>(
    directory: &str,
    candidates: impl Iterator<Item = (&'a str, T)>,
) -> Option<T> {
    let closeness = |other: &str| {
        let leading = directory
            .split('/')
            .zip(other.split('/'))
            .take_while(|(a, b)| a == b)
            .count();
        (
            leading,
            other
                .split('/')
                .filter(|part| directory.split('/').any(|own| own == *part))
                .count(),
        )
    };
    let mut ranked: Vec<_> = candidates
        .map(|(other, candidate)| (closeness(other), candidate))
        .collect();
    ranked.sort_by_key(|(closeness, _)| *closeness);
    let (best, candidate) = ranked.pop()?;
    ranked
        .last()
        .is_none_or(|(next, _)| *next < best)
        .then_some(candidate)
}
