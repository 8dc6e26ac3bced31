//! Finds the Argo CD that reads each Application and ApplicationSet.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, PhaseIndex};

use super::signs::{
    OPENSHIFT_NAMESPACE, is_customary, is_known, is_part_of_an_installation, is_suggestive,
};
use super::{Held, InstallationId, Installations, Signs};
use crate::engines::argocd::model::AppProjectSpec;
use crate::engines::argocd::project::Globs;
use crate::engines::argocd::{ArgoCd, Settings, in_force, settings};
use crate::engines::{Assembly, Context, DiagnosticKind};

/// The phase of an Application or ApplicationSet, and the namespace that it lies in.
type Resident<'a> = (PhaseIndex, &'a SmolStr);

pub(in crate::engines::argocd) fn locate(
    context: &Context,
    assembly: &Assembly,
    engine: &ArgoCd,
) -> Installations {
    let mut installations = Installations::default();
    let mut residents: BTreeMap<ClusterId, Vec<Resident<'_>>> = BTreeMap::new();
    for ((home, _, namespace, _), &phase) in &engine.phases {
        residents.entry(*home).or_default().push((phase, namespace));
    }
    if residents.is_empty() {
        return installations;
    }
    let mut objects: FxHashMap<ClusterId, Vec<Held>> = FxHashMap::default();
    for held in engine.held(assembly, settings::is_setting) {
        objects.entry(held.cluster).or_default().push(held);
    }
    let unread = Unread::find(context, assembly, engine);
    for (cluster, mut residents) in residents {
        // A parent comes before its children.
        residents.sort_unstable();
        let objects = objects.remove(&cluster).unwrap_or_default();
        let mut locator = Locator {
            context,
            assembly,
            signs: &engine.clusters.signs,
            unread: &unread,
            cluster,
            evidence: Evidence::gather(assembly, engine, &objects),
            installations: &mut installations,
            by_namespace: FxHashMap::default(),
            globs: Globs::default(),
        };
        locator.assign(&residents);
    }
    installations
}

/// What blind spots may hide.
struct Unread {
    exists: bool,
    /// The destinations of the Applications that refer to something of Argo CD's that was not read.
    installations: FxHashSet<(ClusterId, SmolStr)>,
}

impl Unread {
    fn find(context: &Context, assembly: &Assembly, engine: &ArgoCd) -> Unread {
        let mut unread = Unread {
            exists: false,
            installations: FxHashSet::default(),
        };
        for diagnostic in assembly
            .diagnostics
            .iter()
            .filter(|it| it.kind == DiagnosticKind::Unread)
        {
            unread.exists = true;
            if let Some(application) = engine.application(diagnostic.phase)
                && in_force::names_argo_cd(context.sources(), diagnostic.span)
            {
                let namespace = application.spec().destination().namespace().str();
                unread
                    .installations
                    .insert((application.destination, namespace.into()));
            }
        }
        unread
    }
}

/// One cluster's settings and projects.
#[derive(Default)]
struct Evidence<'a> {
    all: &'a [Held],
    /// Indices into `all`. Those whose namespace is not known are under the empty name.
    by_namespace: FxHashMap<&'a str, Vec<usize>>,
    /// Each entry of a project's `sourceNamespaces`, with the namespace of the first project that has it.
    invitations: FxHashMap<&'a str, &'a str>,
    /// Those entries that are patterns.
    open_invitations: Vec<&'a str>,
    /// Where Argo CD is installed before any Application runs.
    first_installed: Option<&'a str>,
    /// A customary namespace that holds a project by then.
    first_project: Option<&'a str>,
}

impl<'a> Evidence<'a> {
    fn gather(assembly: &Assembly, engine: &ArgoCd, all: &'a [Held]) -> Evidence<'a> {
        let mut evidence = Evidence {
            all,
            ..Evidence::default()
        };
        for (index, held) in all.iter().enumerate() {
            let namespace = if is_known(&held.namespace) {
                held.namespace.as_str()
            } else {
                ""
            };
            evidence
                .by_namespace
                .entry(namespace)
                .or_default()
                .push(index);
            if namespace.is_empty() {
                continue;
            }
            let comes_first = held
                .id
                .is_none_or(|id| engine.application(assembly.object(id).phase).is_none());
            if held.object.kind() == "AppProject" {
                evidence.add_invitations(AppProjectSpec::of(&held.object), namespace);
                if comes_first && is_customary(namespace) {
                    evidence.first_project.get_or_insert(namespace);
                }
            } else if comes_first && is_part_of_an_installation(&held.object) {
                evidence.first_installed.get_or_insert(namespace);
            }
        }
        evidence
    }

    fn add_invitations(&mut self, project: AppProjectSpec<'a>, namespace: &'a str) {
        for pattern in project.source_namespaces() {
            if let Entry::Vacant(entry) = self.invitations.entry(pattern) {
                entry.insert(namespace);
                self.open_invitations
                    .extend((!Globs::is_plain_name(pattern)).then_some(pattern));
            }
        }
    }

    fn within(&self, namespace: &str) -> impl Iterator<Item = usize> {
        self.by_namespace
            .get(namespace)
            .into_iter()
            .flatten()
            .copied()
    }

    fn has_project_in(&self, namespace: &str) -> bool {
        self.within(namespace)
            .any(|index| self.all[index].object.kind() == "AppProject")
    }
}

struct Locator<'a> {
    context: &'a Context,
    assembly: &'a Assembly,
    signs: &'a Signs,
    unread: &'a Unread,
    cluster: ClusterId,
    evidence: Evidence<'a>,
    installations: &'a mut Installations,
    /// The Argo CD that runs in a namespace.
    by_namespace: FxHashMap<SmolStr, InstallationId>,
    globs: Globs,
}

impl Locator<'_> {
    fn assign(&mut self, residents: &[Resident<'_>]) {
        let mut readers: FxHashMap<&str, InstallationId> = FxHashMap::default();
        let mut assigned: FxHashMap<PhaseIndex, InstallationId> = FxHashMap::default();
        let only = residents
            .first()
            .filter(|(_, namespace)| self.is_unclear(namespace));
        let only = only.map(|(_, namespace)| self.add_unlocated(namespace));
        for &(phase, namespace) in residents {
            let mut ancestors = self.assembly.graph.lineage(phase);
            let of_parent = ancestors.find_map(|ancestor| assigned.get(&ancestor).copied());
            let reader = *readers
                .entry(namespace)
                .or_insert_with(|| only.unwrap_or_else(|| self.reader_of(namespace, of_parent)));
            assigned.insert(phase, reader);
            self.installations
                .first
                .entry(self.cluster)
                .or_insert(reader);
        }
        self.installations.by_phase.extend(assigned);
    }

    /// Whether the files leave it open where the Argo CD runs that reads the first root. If they install it
    /// elsewhere, one of the two namespaces is likelier misread than the root never synced.
    fn is_unclear(&self, of_root: &str) -> bool {
        let is_contradicted = self.evidence.first_installed.is_some()
            && is_suggestive(of_root)
            && of_root != OPENSHIFT_NAMESPACE
            && !self.signs.is_installed(self.cluster, of_root);
        self.signs.is_unclear(self.cluster) || !is_known(of_root) || is_contradicted
    }

    /// `of_parent` reads the first Application that puts a definition in `namespace`, if any does.
    fn reader_of(&mut self, namespace: &str, of_parent: Option<InstallationId>) -> InstallationId {
        if !is_known(namespace) {
            let first = self.installations.first.get(&self.cluster).copied();
            return of_parent
                .or(first)
                .unwrap_or_else(|| self.add_unlocated(namespace));
        }
        let is_sure = self.signs.is_installed(self.cluster, namespace)
            || namespace == OPENSHIFT_NAMESPACE
            || (of_parent.is_none() && is_customary(namespace));
        if is_sure {
            return self.running_in(namespace);
        }
        if let Some(host) = self.host_of(namespace, of_parent) {
            return host;
        }
        if self.may_have_its_own(namespace) {
            return self.running_in(namespace);
        }
        let first = self
            .evidence
            .first_installed
            .or(self.evidence.first_project);
        of_parent.unwrap_or_else(|| self.running_in(first.unwrap_or(namespace)))
    }

    /// An Argo CD elsewhere whose settings or projects name `namespace`.
    fn host_of(
        &mut self,
        namespace: &str,
        of_parent: Option<InstallationId>,
    ) -> Option<InstallationId> {
        let mut candidates = Vec::from_iter(of_parent);
        for installed in self.signs.installed(self.cluster) {
            candidates.push(self.running_in(installed));
        }
        for candidate in candidates {
            let patterns = self.installations[candidate].watched.applications.iter();
            if self
                .globs
                .lists_namespace(patterns.map(String::as_str), namespace)
                != Some(false)
            {
                return Some(candidate);
            }
        }
        let invitation = std::iter::once(namespace)
            .chain(self.evidence.open_invitations.iter().copied())
            .filter(|&pattern| self.globs.lists_namespace([pattern], namespace) != Some(false))
            .find_map(|pattern| self.evidence.invitations.get(pattern).copied())?;
        Some(self.running_in(invitation))
    }

    fn may_have_its_own(&self, namespace: &str) -> bool {
        let shows_all = !self.unread.exists && self.signs.installed(self.cluster).next().is_some();
        self.evidence.has_project_in(namespace)
            || self
                .unread
                .installations
                .contains(&(self.cluster, namespace.into()))
            || (is_suggestive(namespace) && !shows_all)
    }

    fn running_in(&mut self, namespace: &str) -> InstallationId {
        if let Some(&known) = self.by_namespace.get(namespace) {
            return known;
        }
        let mut indices: Vec<_> = self
            .evidence
            .within(namespace)
            .chain(self.evidence.within(""))
            .collect();
        indices.sort_unstable();
        let objects = indices.into_iter().map(|index| &self.evidence.all[index]);
        let mut settings = Settings::read(self.context, objects);
        settings.is_located = true;
        let id = self.add(namespace, settings);
        self.by_namespace.insert(namespace.into(), id);
        id
    }

    fn add_unlocated(&mut self, namespace: &str) -> InstallationId {
        self.add(namespace, Settings::read(self.context, self.evidence.all))
    }

    fn add(&mut self, namespace: &str, settings: Settings) -> InstallationId {
        self.installations.all.push(Settings {
            cluster: Some(self.cluster),
            namespace: namespace.into(),
            ..settings
        });
        InstallationId(self.installations.all.len() - 1)
    }
}
