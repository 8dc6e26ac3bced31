//! What an AppProject's lists permit. It follows `pkg/apis/application/v1alpha1/app_project_types.go`,
//! except that whatever wavegraph cannot know is permitted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::globs::{Globs, Syntax, all, any};
use super::inventory::Additions;
use super::urls::normalize;
use crate::engines::argocd::clusters::KnownCluster;
use crate::engines::argocd::model::{AppProjectSpec, Destination, KindRule};
use crate::engines::argocd::source::is_placeholder;

/// An object, as far as a project's lists of kinds look at it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) group: &'a str,
    pub(super) kind: &'a str,
    /// `None` if it is not known.
    pub(super) name: Option<&'a str>,
    pub(super) is_namespaced: bool,
}

/// One of a project's destinations. Each field is a pattern.
#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    server: &'a str,
    namespace: &'a str,
}

/// A project as Argo CD applies it: with its global projects, and what Secrets scope to it.
pub(super) struct Project<'a> {
    /// Its own spec, then those of its global projects.
    pub(super) specs: Vec<AppProjectSpec<'a>>,
    additions: Additions,
    /// Whether rules for cluster-scoped kinds can name objects. An older CRD drops that field.
    rules_have_names: bool,
    /// Normalized. A project may list a URL or a namespace for each of thousands of Applications, so
    /// those that are no patterns are looked up.
    plain_sources: FxHashSet<String>,
    source_patterns: Vec<String>,
    denied_sources: Vec<String>,
    by_namespace: FxHashMap<&'a str, Vec<Entry<'a>>>,
    other_destinations: Vec<Entry<'a>>,
    /// The names and servers of the clusters that `destinations` has.
    listed_clusters: FxHashSet<&'a str>,
}

impl<'a> Project<'a> {
    pub(super) fn new(
        specs: Vec<AppProjectSpec<'a>>,
        additions: Additions,
        rules_have_names: bool,
    ) -> Project<'a> {
        let mut project = Project {
            specs: specs.clone(),
            rules_have_names,
            plain_sources: FxHashSet::default(),
            source_patterns: Vec::new(),
            denied_sources: Vec::new(),
            by_namespace: FxHashMap::default(),
            other_destinations: Vec::new(),
            listed_clusters: FxHashSet::default(),
            additions,
        };
        for url in std::mem::take(&mut project.additions.repositories) {
            project.add_source(url.as_deref().unwrap_or("*"));
        }
        for spec in specs {
            spec.source_repos().for_each(|url| project.add_source(url));
            spec.destinations()
                .iter()
                .for_each(|entry| project.add_destination(entry));
        }
        project
    }

    fn add_source(&mut self, listed: &str) {
        if let Some(denied) = listed.strip_prefix('!') {
            self.denied_sources.push(normalize(denied));
        } else if Globs::is_plain_name(listed) {
            self.plain_sources.insert(normalize(listed));
        } else {
            self.source_patterns.push(normalize(listed));
        }
    }

    fn add_destination(&mut self, destination: Destination<'a>) {
        let entry = Entry {
            name: destination.name(),
            server: destination.server(),
            namespace: destination.namespace().str(),
        };
        self.listed_clusters.extend([entry.name, entry.server]);
        if Globs::is_plain_name(entry.namespace) && !entry.name.starts_with('!') {
            self.by_namespace
                .entry(entry.namespace)
                .or_default()
                .push(entry);
        } else {
            self.other_destinations.push(entry);
        }
    }

    /// `IsSourcePermitted`. An entry with `!` forbids what it matches, and permits all else.
    pub(super) fn permits_source(&self, globs: &mut Globs, url: &str) -> bool {
        let url = normalize(url);
        if is_placeholder(&url) {
            return true;
        }
        if !self.denied_sources.is_empty() {
            let mut denied = self.denied_sources.iter();
            return !denied.any(|pattern| globs.matches(Syntax::Url, pattern, &url) == Some(true));
        }
        self.plain_sources.contains(&url)
            || self.source_patterns.iter().any(|pattern| {
                pattern == "*" || globs.matches(Syntax::Url, pattern, &url) != Some(false)
            })
    }

    /// Whether a pattern fails to permit `url` only because its `*` does not cross a `/`.
    pub(super) fn stops_at_a_slash(&self, globs: &mut Globs, url: &str) -> bool {
        let url = normalize(url);
        let mut patterns = self.source_patterns.iter();
        self.denied_sources.is_empty()
            && patterns.any(|pattern| globs.matches(Syntax::Name, pattern, &url) == Some(true))
    }

    /// `IsDestinationPermitted`, without `permitOnlyProjectScopedClusters`. `cluster` is what is known of
    /// the cluster that `destination` names.
    pub(super) fn permits_destination(
        &self,
        globs: &mut Globs,
        destination: Destination<'_>,
        cluster: Option<&KnownCluster>,
        namespace: &str,
    ) -> bool {
        match cluster {
            _ if is_placeholder(namespace) => true,
            Some(cluster) if !cluster.server.is_empty() => {
                self.permits_known_cluster(globs, cluster, namespace)
            }
            _ => self.may_permit_unknown_cluster(globs, destination, namespace),
        }
    }

    /// Whether `permitOnlyProjectScopedClusters` is sure to rule `cluster` out.
    pub(super) fn is_closed_to(&self, cluster: &KnownCluster) -> bool {
        let mut scoped = self.additions.clusters.iter();
        self.specs[0].permits_only_scoped_clusters()
            && !self.may_be_scoped(cluster)
            && !scoped.any(|scoped| scoped.name == cluster.name || scoped.server == cluster.server)
    }

    fn may_be_scoped(&self, cluster: &KnownCluster) -> bool {
        self.additions.may_have_more_clusters || cluster.is_from_config
    }

    /// The entries that may permit or forbid `namespace`.
    fn entries_for(&self, namespace: &str) -> impl Iterator<Item = &Entry<'a>> {
        self.by_namespace
            .get(namespace)
            .into_iter()
            .flatten()
            .chain(&self.other_destinations)
    }

    /// `isDestinationMatched`.
    fn permits_known_cluster(
        &self,
        globs: &mut Globs,
        cluster: &KnownCluster,
        namespace: &str,
    ) -> bool {
        let mut is_permitted = self.additions.may_have_more_clusters
            || self.additions.clusters.iter().any(|scoped| {
                let listed = scoped.namespaces.iter().map(String::as_str);
                scoped.server == cluster.server
                    && (scoped.namespaces.is_empty()
                        || globs.lists_namespace(listed, namespace) != Some(false))
            });
        for entry in self.entries_for(namespace) {
            let name = match (entry.name, cluster.name.as_str()) {
                ("", _) => Some(false),
                (_, "") => None,
                (pattern, name) => globs.matches_negatable(pattern, name),
            };
            let server = globs.matches_negatable(entry.server, &cluster.server);
            let space = globs.matches_negatable(entry.namespace, namespace);
            // A negated pattern fails to match exactly what it forbids.
            let denies =
                |pattern: &str, matches| pattern.starts_with('!') && matches == Some(false);
            if all([any([name, server]), space]) != Some(false) {
                is_permitted = true;
            } else if denies(entry.name, name)
                || (denies(entry.server, server) && space == Some(true))
                || (denies(entry.namespace, space) && server == Some(true))
            {
                return false;
            }
        }
        is_permitted
    }

    /// A cluster that no file describes may be scoped to the project, or be listed by its other
    /// identifier. So only its namespace is checked, and only if the project names it the same way.
    fn may_permit_unknown_cluster(
        &self,
        globs: &mut Globs,
        destination: Destination<'_>,
        namespace: &str,
    ) -> bool {
        let is_listed = [destination.name(), destination.server()]
            .iter()
            .any(|name| !name.is_empty() && self.listed_clusters.contains(name));
        let mut entries = self.entries_for(namespace);
        !is_listed
            || entries
                .any(|entry| globs.matches_negatable(entry.namespace, namespace) != Some(false))
    }

    /// `IsGroupKindNamePermitted`. If it is not, the key of the list that is in the way.
    pub(super) fn list_against(
        &self,
        globs: &mut Globs,
        subject: Subject<'_>,
    ) -> Option<&'static str> {
        let (whitelist, blacklist) = if subject.is_namespaced {
            (
                AppProjectSpec::NAMESPACE_WHITELIST,
                AppProjectSpec::NAMESPACE_BLACKLIST,
            )
        } else {
            (
                AppProjectSpec::CLUSTER_WHITELIST,
                AppProjectSpec::CLUSTER_BLACKLIST,
            )
        };
        // Without a list every namespaced kind is permitted, and with an empty one none.
        let permits_all = subject.is_namespaced
            && !self.specs[0].has_list(whitelist)
            && self.rules(whitelist).next().is_none();
        if self.is_listed(globs, blacklist, subject) == Some(true) {
            Some(blacklist)
        } else if !permits_all && self.is_listed(globs, whitelist, subject) == Some(false) {
            Some(whitelist)
        } else {
            None
        }
    }

    fn rules(&self, list: &'static str) -> impl Iterator<Item = KindRule<'a>> {
        self.specs
            .iter()
            .flat_map(move |spec| spec.kind_rules(list).iter())
    }

    fn is_listed(
        &self,
        globs: &mut Globs,
        list: &'static str,
        subject: Subject<'_>,
    ) -> Option<bool> {
        let reads_names = self.rules_have_names && !subject.is_namespaced;
        any(self.rules(list).map(|rule| {
            let name = match rule.name().filter(|_| reads_names) {
                Some(pattern) => subject
                    .name
                    .and_then(|name| globs.matches(Syntax::Kind, pattern, name)),
                None => Some(true),
            };
            all([
                globs.matches(Syntax::Kind, rule.kind(), subject.kind),
                globs.matches(Syntax::Kind, rule.group(), subject.group),
                name,
            ])
        }))
    }
}
