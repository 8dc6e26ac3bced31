//! The directories of the new states, and of the copies of divided modules.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavegraph_hcl::{Kind, Library, is_module_file};
use wavegraph_source::{ReadError, Sources, path};

use crate::Error;
use crate::engines::terraform::split::arrange::Arrangement;
use crate::engines::terraform::split::inventory::callee;
use crate::engines::terraform::split::problem::most_common;
use crate::engines::terraform::split::projection::Projection;
use crate::engines::terraform::split::subject::Subject;

pub(in crate::engines::terraform::split) struct Places {
    /// What each level adds to the name of what it copies.
    pub(super) labels: Vec<String>,
    /// Each level's state.
    pub(in crate::engines::terraform::split) states: Vec<String>,
    /// What other states call each one in their code.
    identifiers: Vec<String>,
    /// For each scope, its module's directory at each level that holds it.
    pub(super) modules: Vec<Vec<Option<String>>>,
}

/// The directory beside `directory` that has this name. The top has no neighbours, so it holds them.
fn beside(directory: &str, name: &str) -> String {
    path::child(path::parent(directory), name)
}

fn suffixed(directory: &str, label: &str) -> String {
    if directory.is_empty() {
        label.to_owned()
    } else {
        format!("{directory}-{label}")
    }
}

fn claim(
    sources: &Sources,
    taken: &mut BTreeSet<String>,
    directory: String,
) -> Result<String, Error> {
    if sources.resolve(&directory) != Err(ReadError::Missing) || !taken.insert(directory.clone()) {
        return Err(Error::Impossible(format!(
            "{directory} exists already; give the new states other names with --name"
        )));
    }
    Ok(directory)
}

fn default_labels(arrangement: &Arrangement) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for level in 0..arrangement.count() {
        let families = arrangement
            .placed_at(level)
            .filter_map(|item| arrangement.problem.family(item));
        let label = match (
            arrangement.owners.get(level),
            most_common(families).map(|family| family.as_str()),
        ) {
            (Some(owner), _) if !owner.is_empty() => super::text::identifier(owner),
            _ if level < arrangement.home => "base".to_owned(),
            (_, Some("kubernetes")) if labels.iter().any(|label| label == "services") => {
                "config".to_owned()
            }
            _ => "services".to_owned(),
        };
        let is_repeated = labels
            .iter()
            .enumerate()
            .any(|(other, used)| *used == label && other != arrangement.home);
        labels.push(match level {
            _ if level == arrangement.home => "main".to_owned(),
            _ if is_repeated => format!("{label}-{}", level + 1),
            _ => label,
        });
    }
    labels
}

/// For each module, the directory of every call that names it.
pub(super) fn callers(library: &Library) -> FxHashMap<String, Vec<String>> {
    let files = library
        .sources
        .all_files()
        .iter()
        .filter(|file| is_module_file(path::file_name(file)));
    let directories: BTreeSet<&str> = files.map(|file| path::parent(file)).collect();
    let mut callers = FxHashMap::<_, Vec<_>>::default();
    for caller in directories
        .into_iter()
        .map(|directory| library.module(directory))
    {
        for called in caller
            .declarations
            .iter()
            .filter_map(|call| callee(library, &caller, call))
        {
            callers
                .entry(called.directory.clone())
                .or_default()
                .push(caller.directory.clone());
        }
    }
    callers
}

impl Places {
    pub(super) fn choose(
        library: &Library,
        subject: &Subject,
        arrangement: &Arrangement,
        projections: &[Projection],
        names: &[String],
    ) -> Result<Places, Error> {
        let mut taken = BTreeSet::new();
        let mut places = Places {
            labels: default_labels(arrangement),
            states: Vec::new(),
            identifiers: Vec::new(),
            modules: Vec::new(),
        };
        places.name_states(
            library.sources,
            subject,
            arrangement.home,
            names,
            &mut taken,
        )?;
        places.choose_identifiers(subject);
        let layout = arrangement.layout();
        let calls = if layout.scopes.len() > 1 {
            callers(library)
        } else {
            FxHashMap::default()
        };
        let mut is_own = Vec::new();
        for scope in &layout.scopes {
            let original = &scope.module.directory;
            if scope.call.is_none() && *original == subject.directory {
                is_own.push(true);
                places
                    .modules
                    .push(places.states.iter().cloned().map(Some).collect());
                continue;
            }
            // A module that others use is left as it is. One that they do not is changed in place.
            let others = subject.other_roots.contains(original);
            let own = !others
                && scope.call.is_none_or(|call| {
                    is_own[layout.items[call].scope]
                        && calls.get(original).is_some_and(|it| it.len() == 1)
                });
            let holds = |level: &usize| {
                scope
                    .call
                    .is_none_or(|call| projections[*level].holds[call])
            };
            let keeper = Some(arrangement.home)
                .filter(holds)
                .or_else(|| (0..arrangement.count()).find(holds));
            let mut directory = |level: usize| {
                if own && keeper == Some(level) {
                    return Ok(original.clone());
                }
                let plain = suffixed(original, &places.labels[level]);
                let qualified = suffixed(
                    &plain,
                    scope
                        .prefix
                        .trim_end_matches('.')
                        .rsplit('.')
                        .next()
                        .unwrap_or_default(),
                );
                claim(library.sources, &mut taken, plain)
                    .or_else(|_| claim(library.sources, &mut taken, qualified))
            };
            let levels = (0..arrangement.count()).map(|level| Some(level).filter(holds));
            let directories = levels
                .map(|level| level.map(&mut directory).transpose())
                .collect::<Result<_, _>>()?;
            places.modules.push(directories);
            is_own.push(own);
        }
        Ok(places)
    }

    fn name_states(
        &mut self,
        sources: &Sources,
        subject: &Subject,
        home: usize,
        names: &[String],
        taken: &mut BTreeSet<String>,
    ) -> Result<(), Error> {
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric)
                && name
                    .chars()
                    .all(|it| it.is_alphanumeric() || "-_.".contains(it))
        };
        if names.len() >= self.labels.len() || !names.iter().all(|name| is_plain(name)) {
            let wanted = format!(
                "at most {}, of letters, digits, `-`, `_` and `.`",
                self.labels.len() - 1
            );
            return Err(Error::UnknownName(format!(
                "the new states need names for their directories: {wanted}"
            )));
        }
        let mut names = names.iter();
        for (level, label) in self.labels.iter_mut().enumerate() {
            self.states.push(
                match (
                    level == home,
                    (level != home).then(|| names.next()).flatten(),
                ) {
                    (true, _) => subject.directory.clone(),
                    (_, None) => claim(sources, taken, suffixed(&subject.directory, label))?,
                    (_, Some(name)) => {
                        label.clone_from(name);
                        claim(sources, taken, beside(&subject.directory, name))?
                    }
                },
            );
        }
        Ok(())
    }

    /// Names each state after its directory, unless the code has a reader of that name already.
    fn choose_identifiers(&mut self, subject: &Subject) {
        let is_taken = |name: &str| {
            let readers = ["terraform_remote_state", "tfe_outputs"];
            let mut files = subject.unit_settings.iter().flat_map(|unit| unit.bodies());
            readers
                .iter()
                .any(|reader| subject.module.find(Kind::Data, reader, name).is_some())
                || subject
                    .module
                    .find(Kind::Local, "", &format!("from_{name}"))
                    .is_some()
                || files.any(|(_, body)| {
                    body.blocks_named("dependency")
                        .any(|it| it.label(0) == name)
                })
        };
        for state in &self.states {
            let mut name = super::text::identifier(if state.is_empty() {
                "root"
            } else {
                path::file_name(state)
            });
            while is_taken(&name) || self.identifiers.contains(&name) {
                name += "_split";
            }
            self.identifiers.push(name);
        }
    }

    /// What other states call this one in their code.
    pub(super) fn identifier(&self, level: usize) -> &str {
        &self.identifiers[level]
    }
}
