//! What an AppProject's lists permit. It follows `pkg/apis/application/v1alpha1/app_project_types.go`,
//! except that whatever wavegraph cannot know is permitted.

use rustc_hash::FxHashMap;

use crate::engines::argocd::clusters::KnownCluster;
use crate::engines::argocd::model::{AppProjectSpec, Destination, KindRule};
use crate::engines::argocd::pattern::Pattern;
use crate::engines::argocd::source::{argocd_spelling, is_placeholder};
use crate::engines::repositories::normalize;
use crate::engines::view::List;

/// An object, as far as a project's lists of kinds look at it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) group: &'a str,
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) is_namespaced: bool,
}

#[derive(Default)]
pub(super) struct Permissions {
    /// Every object is matched against the same few patterns, so each is compiled once.
    compiled: FxHashMap<String, Pattern>,
}

impl Permissions {
    /// `IsSourcePermitted`. An entry with `!` forbids what it matches, and permits all else.
    pub(super) fn permits_source(&mut self, project: AppProjectSpec<'_>, url: &str) -> bool {
        let mut is_permitted = false;
        for listed in project.source_repos() {
            // The wider `normalize` permits and the exact spelling forbids, so that a doubt about
            // whether two URLs are the same never makes a finding.
            let Some(denied) = listed.strip_prefix('!') else {
                is_permitted |= self.matches(&normalize(listed), &normalize(url));
                continue;
            };
            if !is_placeholder(url)
                && Pattern::by_part(&argocd_spelling(denied)).matches(&argocd_spelling(url))
            {
                return false;
            }
            is_permitted = true;
        }
        is_permitted
    }

    /// `IsDestinationPermitted`. `cluster` is what is known of the cluster that `destination` names.
    pub(super) fn permits_destination(
        &mut self,
        project: AppProjectSpec<'_>,
        destination: Destination<'_>,
        cluster: Option<&KnownCluster>,
        namespace: &str,
    ) -> bool {
        match cluster {
            // A cluster that is scoped to a project counts among its destinations.
            Some(cluster) if !cluster.project.is_empty() => true,
            Some(cluster) if !cluster.server.is_empty() => {
                self.permits_known_cluster(project, cluster, namespace)
            }
            _ => self.may_permit_unknown_cluster(project, destination, namespace),
        }
    }

    /// `isDestinationMatched`.
    fn permits_known_cluster(
        &mut self,
        project: AppProjectSpec<'_>,
        cluster: &KnownCluster,
        namespace: &str,
    ) -> bool {
        let mut is_permitted = false;
        for entry in project.destinations().iter() {
            let name_matches = self.matches(entry.name(), &cluster.name);
            let server_matches = self.matches(entry.server(), &cluster.server);
            let namespace_matches = self.matches(entry.namespace().str(), namespace);
            // A negated pattern fails to match exactly what it forbids.
            let denies_name = !name_matches && entry.name().starts_with('!');
            let denies_server = !server_matches && entry.server().starts_with('!');
            let denies_namespace = !namespace_matches && entry.namespace().str().starts_with('!');
            if (name_matches || server_matches) && namespace_matches {
                is_permitted = true;
            } else if denies_name
                || (denies_server && namespace_matches)
                || (denies_namespace && server_matches)
            {
                return false;
            }
        }
        is_permitted
    }

    /// A cluster that no file describes may be scoped to the project, or be listed by its other
    /// identifier. So only its namespace is checked, and only if the project names it the same way.
    fn may_permit_unknown_cluster(
        &mut self,
        project: AppProjectSpec<'_>,
        destination: Destination<'_>,
        namespace: &str,
    ) -> bool {
        let is_listed = project
            .destinations()
            .iter()
            .any(|entry| names_same_cluster(entry, destination));
        !is_listed
            || project
                .destinations()
                .iter()
                .any(|entry| self.matches(entry.namespace().str(), namespace))
    }

    /// `IsGroupKindNamePermitted`.
    pub(super) fn permits_kind(
        &mut self,
        project: AppProjectSpec<'_>,
        subject: Subject<'_>,
    ) -> bool {
        if subject.is_namespaced {
            let whitelist = project.namespace_resource_whitelist();
            whitelist.is_none_or(|rules| self.is_listed(rules, subject))
                && !self.is_listed(project.namespace_resource_blacklist(), subject)
        } else {
            self.is_listed(project.cluster_resource_whitelist(), subject)
                && !self.is_listed(project.cluster_resource_blacklist(), subject)
        }
    }

    fn is_listed<'a>(&mut self, rules: List<'a, KindRule<'a>>, subject: Subject<'_>) -> bool {
        rules.iter().any(|rule| {
            self.matches(rule.group(), subject.group)
                && self.matches(rule.kind(), subject.kind)
                && rule
                    .name()
                    .is_none_or(|name| self.matches(name, subject.name))
        })
    }

    /// `globMatch`, in which a leading `!` negates. What holds a placeholder may be anything.
    fn matches(&mut self, pattern: &str, text: &str) -> bool {
        if let Some(denied) = pattern.strip_prefix('!') {
            return is_placeholder(text) || !self.matches(denied.trim_start_matches('!'), text);
        }
        if is_placeholder(pattern) || is_placeholder(text) {
            return true;
        }
        // `entry` would allocate the key on every call.
        if !self.compiled.contains_key(pattern) {
            self.compiled
                .insert(pattern.into(), Pattern::loose(pattern));
        }
        self.compiled[pattern].matches(text)
    }
}

fn names_same_cluster(one: Destination<'_>, other: Destination<'_>) -> bool {
    (!one.name().is_empty() && one.name() == other.name())
        || (!one.server().is_empty() && one.server() == other.server())
}
