//! The directories of the new states, and of the copies of divided modules.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_hcl::{Kind, Library, is_module_file};
use wavegraph_source::{ReadError, Sources, path};

use super::labels::{default_labels, is_named};
use super::twins;
use crate::Error;
use crate::engines::terraform::split::arrange::Arrangement;
use crate::engines::terraform::split::inventory::callee;
use crate::engines::terraform::split::layout::{Layout, Scope};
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
    pub(in crate::engines::terraform::split) modules: Vec<Vec<Option<String>>>,
    /// For each scope, the first that is divided alike. That one's copies serve it too.
    pub(in crate::engines::terraform::split) first_twins: Vec<usize>,
    /// The scopes whose copies exist already, from the split of another caller.
    pub(in crate::engines::terraform::split) reused: BTreeSet<usize>,
    /// For each scope, whether nothing else uses its module.
    pub(super) is_own: Vec<bool>,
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

/// For each module, the directory of every call that names it.
pub(in crate::engines::terraform::split) fn callers(
    library: &Library,
) -> FxHashMap<String, Vec<String>> {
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

/// For each scope, whether its module can be changed in place: nothing uses it but the scope and its twins.
fn own_scopes(
    library: &Library,
    subject: &Subject,
    layout: &Layout,
    firsts: &[usize],
) -> Vec<bool> {
    let calls = if layout.scopes.len() > 1 {
        callers(library)
    } else {
        FxHashMap::default()
    };
    let mut blocks = vec![FxHashSet::default(); firsts.len()];
    for (scope, &first) in layout.scopes.iter().zip(firsts) {
        blocks[first].extend(scope.call.map(|call| layout.declaration(call).span));
    }
    let is_alone = |(scope, &first): (&Scope, &usize)| {
        let directory = &scope.module.directory;
        let is_shared = subject.other_roots.contains(directory);
        match scope.call {
            None => !is_shared || *directory == subject.directory,
            Some(_) => {
                !is_shared && calls.get(directory).map(Vec::len) == Some(blocks[first].len())
            }
        }
    };
    let mut is_own: Vec<bool> = layout.scopes.iter().zip(firsts).map(is_alone).collect();
    // What a module that must stay as it is calls must stay too, and so must its twins.
    while let Some(scope) = (1..firsts.len()).find(|&scope| {
        let caller = layout.scopes[scope]
            .call
            .map(|call| layout.items[call].scope);
        is_own[firsts[scope]] && caller.is_some_and(|it| !is_own[firsts[it]])
    }) {
        is_own[firsts[scope]] = false;
    }
    is_own
}

impl Places {
    /// With `may_reuse`, a module whose copies all seem to exist gets those.
    pub(super) fn choose(
        library: &Library,
        subject: &Subject,
        arrangement: &Arrangement,
        projections: &[Projection],
        names: &[String],
        may_reuse: bool,
    ) -> Result<Places, Error> {
        let mut taken = BTreeSet::new();
        let mut places = Places {
            labels: default_labels(arrangement),
            states: Vec::new(),
            identifiers: Vec::new(),
            modules: Vec::new(),
            reused: BTreeSet::new(),
            is_own: Vec::new(),
            first_twins: twins::firsts(arrangement.layout(), projections),
        };
        places.name_states(library.sources, subject, arrangement, names, &mut taken)?;
        places.choose_identifiers(subject);
        let layout = arrangement.layout();
        places.is_own = own_scopes(library, subject, layout, &places.first_twins);
        for (index, scope) in layout.scopes.iter().enumerate() {
            let original = &scope.module.directory;
            if scope.call.is_none() && *original == subject.directory {
                places
                    .modules
                    .push(places.states.iter().cloned().map(Some).collect());
                continue;
            }
            if let Some(shared) = places.modules.get(places.first_twins[index]) {
                places.modules.push(shared.clone());
                continue;
            }
            let own = places.is_own[index];
            let holds = |level: &usize| {
                scope
                    .call
                    .is_none_or(|call| projections[*level].holds[call])
            };
            let levels = (0..arrangement.count()).map(|level| Some(level).filter(holds));
            let plain = |level: usize| suffixed(original, &places.labels[level]);
            let exists = |level: usize| library.sources.resolve(&plain(level)).is_ok();
            if may_reuse && scope.call.is_some() && levels.clone().flatten().all(exists) {
                let directories = levels.map(|level| level.map(plain)).collect();
                places.modules.push(directories);
                places.reused.insert(index);
                continue;
            }
            let keeper = Some(arrangement.home)
                .filter(holds)
                .or_else(|| (0..arrangement.count()).find(holds));
            let mut directory = |level: usize| {
                if own && keeper == Some(level) {
                    return Ok(original.clone());
                }
                let plain = plain(level);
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
            let directories = levels
                .map(|level| level.map(&mut directory).transpose())
                .collect::<Result<_, _>>()?;
            places.modules.push(directories);
        }
        Ok(places)
    }

    fn name_states(
        &mut self,
        sources: &Sources,
        subject: &Subject,
        arrangement: &Arrangement,
        names: &[String],
        taken: &mut BTreeSet<String>,
    ) -> Result<(), Error> {
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric)
                && name
                    .chars()
                    .all(|it| it.is_alphanumeric() || "-_.".contains(it))
        };
        let is_named = |level: &usize| is_named(arrangement, *level);
        let (named, unnamed): (Vec<_>, Vec<_>) = (0..self.labels.len())
            .filter(|&level| level != arrangement.home)
            .partition(is_named);
        let mut given = names.iter().chain(named.iter().map(|&it| &self.labels[it]));
        if names.len() > unnamed.len() || !given.all(|name| is_plain(name)) {
            return Err(Error::UnknownName(format!(
                "the new states need names for their directories of letters, digits, `-`, `_` and `.`, \
                 and at most {} from --name",
                unnamed.len()
            )));
        }
        let mut names = names.iter();
        for (level, label) in self.labels.iter_mut().enumerate() {
            let old = &subject.directory;
            self.states.push(if level == arrangement.home {
                old.clone()
            } else if is_named(&level) {
                let directory = claim(sources, taken, beside(old, label))?;
                // `prod-dns` beside `prod` adds just `dns` to keys and copies.
                let own = label.strip_prefix(&format!("{}-", path::file_name(old)));
                *label = own.filter(|it| !it.is_empty()).unwrap_or(label).to_owned();
                directory
            } else if let Some(name) = names.next() {
                label.clone_from(name);
                claim(sources, taken, beside(old, name))?
            } else {
                claim(sources, taken, suffixed(old, label))?
            });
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
