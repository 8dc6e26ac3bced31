//! What an Application needs before any sync can start: its project, its cluster and its
//! repositories' credentials. Argo CD spends no retry on these, and looks again at each refresh.

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, EventId, Need, ObjectId, PhaseIndex};
use wavegraph_source::Span;

use super::model::{DEFAULT_PROJECT, RepositorySecret};
use super::source::{argocd_spelling, is_placeholder};
use super::{Application, ArgoCd, GROUP, clusters};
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
        dependent.need_credentials(assembly, &credentials, application);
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
        if name == DEFAULT_PROJECT
            || is_placeholder(name)
            || self.root_file_has_project(engine, name)
        {
            return;
        }
        // A project lies in Argo CD's namespace, which need not be its Application's. So it is
        // looked up by name alone.
        let found = assembly.find(self.home, "AppProject", None, name).next();
        let namespace = match found.map(|id| assembly.object(id)) {
            Some(placed) if engine.is_root_phase(placed.phase) => return,
            Some(placed) => &placed.namespace,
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

    fn root_file_has_project(self, engine: &ArgoCd, name: &str) -> bool {
        engine.objects_by_hand().any(|(home, object)| {
            home == self.home && object.is(GROUP, "AppProject") && object.name() == name
        })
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
        let resource = match engine.clusters.find(context, application.home, destination) {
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
        credentials: &[Credentials],
        application: &Application,
    ) {
        if credentials.is_empty() {
            return;
        }
        for source in application.spec().sources() {
            let url = argocd_spelling(source.repo_url().str());
            if let Some(found) = credentials
                .iter()
                .find(|found| found.are_for(self.home, &url))
            {
                let secret = secret_resource(assembly, found.secret);
                self.need(assembly, secret, "its repository", source.repo_url().span);
            }
        }
    }

    fn need(self, assembly: &mut Assembly, resource: Resource, user: &'static str, span: Span) {
        let retry_policy = retries::unlimited("Argo CD looks again every 3 minutes at most")
            .every(retries::duration("3m"));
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

/// A Secret with the credentials for a repository, or for all below a URL.
struct Credentials {
    home: ClusterId,
    /// In Argo CD's spelling.
    url: String,
    is_prefix: bool,
    secret: ObjectId,
}

impl Credentials {
    /// How `util/db/repository_secrets.go` looks credentials up. `url` is in Argo CD's spelling.
    fn are_for(&self, home: ClusterId, url: &str) -> bool {
        self.home == home && (self.url == url || (self.is_prefix && url.starts_with(&self.url)))
    }
}

/// The credentials that Applications may have to wait for. Those for a repository that a root reads
/// are left out: whoever applied the root must have given Argo CD access to it already.
fn credentials(assembly: &Assembly, engine: &ArgoCd) -> Vec<Credentials> {
    let accessible = repositories_of_roots(assembly, engine);
    let mut found = Vec::new();
    for (id, placed) in assembly.objects() {
        if let Some(secret) = RepositorySecret::of(&placed.object)
            && let Some(url) = secret.url()
            && secret.has_credentials()
        {
            let prefix = normalize(&url);
            if !accessible.iter().any(|read| read.starts_with(&prefix)) {
                found.push(Credentials {
                    home: placed.cluster,
                    url: argocd_spelling(&url),
                    is_prefix: secret.is_template,
                    secret: id,
                });
            }
        }
    }
    found
}

/// The normalized URLs that are read by Applications with no Application above them.
fn repositories_of_roots(assembly: &Assembly, engine: &ArgoCd) -> FxHashSet<String> {
    let mut urls = FxHashSet::default();
    for application in &engine.applications {
        let mut ancestors = assembly.graph.lineage(application.phase).skip(1);
        if ancestors.all(|ancestor| engine.application(ancestor).is_none()) {
            let sources = application.spec().sources();
            urls.extend(sources.map(|source| normalize(source.repo_url().str())));
        }
    }
    urls
}
