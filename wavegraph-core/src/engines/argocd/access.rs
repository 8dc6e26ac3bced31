//! What an Application needs before any sync can start: its project, its cluster and its
//! repositories' credentials. Argo CD spends no retry on these, and looks again at each refresh.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, EventId, Need, ObjectId, PhaseIndex};
use wavegraph_source::Span;

use super::installations::Held;
use super::model::{DEFAULT_PROJECT, RepositorySecret};
use super::source::{argocd_spelling, is_placeholder};
use super::{Application, ArgoCd, clusters};
use crate::engines::repositories::normalize;
use crate::engines::{Assembly, Context, retries};

pub(super) fn add_needs(context: &Context, assembly: &mut Assembly, engine: &ArgoCd) {
    let credentials = credentials(assembly, engine);
    for application in &engine.applications {
        let dependent = Dependent {
            phase: application.phase,
            home: application.home,
            holds: application.compared,
        };
        dependent.need_project(assembly, engine, application);
        dependent.need_cluster(context, assembly, engine, application);
        dependent.need_credentials(assembly, engine, &credentials, application);
    }
}

/// An Application or ApplicationSet that needs objects in the cluster of its Argo CD.
#[derive(Clone, Copy)]
pub(super) struct Dependent {
    pub(super) phase: PhaseIndex,
    pub(super) home: ClusterId,
    /// The event that cannot happen without them.
    pub(super) holds: EventId,
}

impl Dependent {
    pub(super) fn need_project(
        self,
        assembly: &mut Assembly,
        engine: &ArgoCd,
        application: &Application,
    ) {
        let name = application.project();
        if name == DEFAULT_PROJECT || is_placeholder(name) {
            return;
        }
        let settings = engine.settings.of(application.phase);
        let definitions = settings.projects.get(name).map_or(&[][..], Vec::as_slice);
        let is_by_hand = |held: &Held| {
            held.id
                .is_none_or(|id| engine.is_root_phase(assembly.object(id).phase))
        };
        let namespace = match definitions.first() {
            Some(held) if is_by_hand(held) => return,
            Some(held) => &held.namespace,
            None if settings.is_located => &settings.namespace,
            None => &application.namespace,
        };
        let project = object_in("AppProject", namespace, name);
        self.need(
            assembly,
            project,
            "its project",
            application.spec().written_project().span,
        );
    }

    fn need_cluster(
        self,
        context: &Context,
        assembly: &mut Assembly,
        engine: &ArgoCd,
        application: &Application,
    ) {
        if application.destination == application.home {
            return;
        }
        let destination = application.spec().destination();
        let resource = match engine.clusters.find(
            context,
            application.home,
            &application.namespace,
            destination,
        ) {
            Some(known) => match known.secret {
                Some(secret) => secret_resource(assembly, secret),
                // It is registered from the start.
                None => return,
            },
            None => Resource::object("Cluster", None, clusters::fallback_name(destination)),
        };
        self.need(assembly, resource, "its destination", destination.node.span);
    }

    /// A repository for which no Secret has credentials is taken to be public.
    fn need_credentials(
        self,
        assembly: &mut Assembly,
        engine: &ArgoCd,
        credentials: &Credentials,
        application: &Application,
    ) {
        let own_namespace = &engine.settings.of(application.phase).namespace;
        for source in application.spec().sources() {
            let url = source.repo_url();
            let found = credentials.for_url(url.str()).find(|&secret| {
                let placed = assembly.object(secret);
                placed.cluster == self.home
                    && !engine
                        .clusters
                        .signs
                        .are_apart(self.home, own_namespace, &placed.namespace)
            });
            if let Some(secret) = found {
                let secret = secret_resource(assembly, secret);
                self.need(assembly, secret, "its repository", url.span);
            }
        }
    }

    fn need(self, assembly: &mut Assembly, resource: Resource, user: &'static str, span: Span) {
        let retry_policy = retries::every("Argo CD looks again at least", "3m");
        let resource = assembly.resource(self.home, resource);
        let attempt = assembly.graph.events(self.phase).started;
        let need = Need::new(
            self.phase,
            resource,
            attempt,
            self.holds,
            retry_policy,
            span,
        );
        assembly.graph.insert_need(need.by(user));
    }
}

fn secret_resource(assembly: &Assembly, secret: ObjectId) -> Resource {
    let placed = assembly.object(secret);
    object_in("Secret", &placed.namespace, placed.object.name())
}

/// `namespace` is empty if it is not known.
fn object_in(kind: &str, namespace: &str, name: &str) -> Resource {
    Resource::object(kind, (!namespace.is_empty()).then_some(namespace), name)
}

/// The Secrets with credentials, by URL in Argo CD's spelling.
#[derive(Default)]
struct Credentials {
    for_one: FxHashMap<String, Vec<ObjectId>>,
    /// Those for every repository below a URL, the longest first.
    templates: Vec<(String, ObjectId)>,
}

impl Credentials {
    /// In the order in which `util/db/repository_secrets.go` looks them up.
    fn for_url(&self, url: &str) -> impl Iterator<Item = ObjectId> {
        let url = argocd_spelling(url);
        let own = self.for_one.get(&url).into_iter().flatten().copied();
        let templates = self
            .templates
            .iter()
            .filter(move |(prefix, _)| url.starts_with(prefix));
        own.chain(templates.map(|&(_, secret)| secret))
    }
}

/// The credentials that Applications may have to wait for. Those for a repository that a root reads
/// are left out: whoever applied the root must have given Argo CD access to it already.
fn credentials(assembly: &Assembly, engine: &ArgoCd) -> Credentials {
    let accessible = repositories_of_roots(assembly, engine);
    let mut found = Credentials::default();
    for (id, placed) in assembly.objects() {
        if let Some(secret) = RepositorySecret::of(&placed.object)
            && let Some(url) = secret.url()
            && secret.has_credentials()
        {
            let prefix = normalize(&url);
            let next = accessible.range(prefix.clone()..).next();
            if next.is_some_and(|read| read.starts_with(&prefix)) {
                continue;
            }
            if secret.is_template {
                found.templates.push((argocd_spelling(&url), id));
            } else {
                found
                    .for_one
                    .entry(argocd_spelling(&url))
                    .or_default()
                    .push(id);
            }
        }
    }
    found
        .templates
        .sort_by_key(|(prefix, _)| Reverse(prefix.len()));
    found
}

/// The normalized URLs that are read by Applications with no Application above them.
fn repositories_of_roots(assembly: &Assembly, engine: &ArgoCd) -> BTreeSet<String> {
    let mut urls = BTreeSet::new();
    for application in &engine.applications {
        let mut ancestors = assembly.graph.lineage(application.phase).skip(1);
        if ancestors.all(|ancestor| engine.application(ancestor).is_none()) {
            let sources = application.spec().sources();
            urls.extend(sources.map(|source| normalize(source.repo_url().str())));
        }
    }
    urls
}
