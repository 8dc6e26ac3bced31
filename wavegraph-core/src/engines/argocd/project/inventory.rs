//! What bears on a project's permissions from outside it.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::ClusterId;
use wavegraph_source::manifest::Object;

use crate::engines::Assembly;
use crate::engines::argocd::model::{ClusterSecret, ScopedRepository};
use crate::engines::argocd::{ArgoCd, Settings};

/// A cluster that a Secret scopes to a project.
#[derive(Clone)]
pub(super) struct ScopedCluster {
    pub(super) name: String,
    pub(super) server: String,
    /// Empty for all.
    pub(super) namespaces: Vec<String>,
}

/// A project's name in a cluster. The name is `None` if a Secret hides it.
type Scope = (ClusterId, Option<String>);

/// Something that is scoped to a project, and the namespace of its Secret.
type Scoped<T> = FxHashMap<Scope, Vec<(String, T)>>;

#[derive(Default)]
pub(super) struct Inventory<'a> {
    /// For each group and kind that a CRD defines, whether it is namespaced.
    pub(super) is_namespaced: FxHashMap<(&'a str, &'a str), bool>,
    /// URLs, or `None` for one that is not known.
    repositories: Scoped<Option<String>>,
    clusters: Scoped<ScopedCluster>,
    /// Where something makes a cluster's Secret whose content is not known.
    with_hidden_clusters: FxHashSet<ClusterId>,
}

/// What Secrets add to one project (`GetAppProjectByName` in `util/argo/argo.go`).
pub(super) struct Additions {
    pub(super) repositories: Vec<Option<String>>,
    pub(super) clusters: Vec<ScopedCluster>,
    pub(super) may_have_more_clusters: bool,
}

impl<'a> Inventory<'a> {
    pub(super) fn take(assembly: &'a Assembly, engine: &'a ArgoCd) -> Inventory<'a> {
        let mut inventory = Inventory::default();
        for root in &engine.roots {
            for object in &root.settings {
                inventory.add(
                    root.cluster,
                    object.namespace().unwrap_or(&root.namespace),
                    object,
                );
            }
        }
        for (_, placed) in assembly.objects() {
            inventory.add(placed.cluster, &placed.namespace, &placed.object);
        }
        inventory
    }

    fn add(&mut self, cluster: ClusterId, namespace: &str, object: &'a Object) {
        if object.is_crd() {
            let spec = object.spec();
            let defined = (spec.field("group").str(), spec.at("names.kind").str());
            self.is_namespaced
                .insert(defined, spec.field("scope").str() != "Cluster");
            return;
        }
        for ScopedRepository { project, url } in ScopedRepository::all_in(object) {
            self.repositories
                .entry((cluster, project))
                .or_default()
                .push((namespace.into(), url));
        }
        if ClusterSecret::may_hide_a_project(object) {
            self.with_hidden_clusters.insert(cluster);
        } else if let Some(secret) = ClusterSecret::of(object)
            && !secret.project().is_empty()
        {
            let scoped = ScopedCluster {
                name: secret.name(),
                server: secret.server(),
                namespaces: secret.namespaces(),
            };
            self.clusters
                .entry((cluster, Some(secret.project())))
                .or_default()
                .push((namespace.into(), scoped));
        }
    }

    pub(super) fn additions(
        &self,
        engine: &ArgoCd,
        home: ClusterId,
        settings: &Settings,
        project: &str,
    ) -> Additions {
        let is_read = |namespace: &str| {
            !engine
                .clusters
                .signs
                .are_apart(home, &settings.namespace, namespace)
        };
        let scopes = [(home, Some(project.to_owned())), (home, None)];
        Additions {
            repositories: within(&self.repositories, &scopes, is_read),
            clusters: within(&self.clusters, &scopes, is_read),
            may_have_more_clusters: self.with_hidden_clusters.contains(&home),
        }
    }
}

fn within<T: Clone>(all: &Scoped<T>, scopes: &[Scope], is_read: impl Fn(&str) -> bool) -> Vec<T> {
    let scoped = scopes.iter().filter_map(|scope| all.get(scope)).flatten();
    scoped
        .filter(|(namespace, _)| is_read(namespace))
        .map(|(_, item)| item.clone())
        .collect()
}
