//! What an Application needs before any sync can start: its project, its cluster and its
//! repositories' credentials. Argo CD spends no retry on these, and looks again at each refresh.

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, EventId, Need, ObjectId, PhaseIndex};
use wavegraph_source::Span;

use super::clusters::{self, SECRET_TYPE, secret_field};
use super::source::spelled;
use super::{Application, ArgoCd, GROUP};
use crate::engines::repositories::normalize;
use crate::engines::{Assembly, Context, retries};

/// A Secret with the credentials for the repositories at or below a URL.
struct Credentials {
    home: ClusterId,
    url: String,
    is_prefix: bool,
    secret: ObjectId,
}

/// A phase that waits, with the event that it cannot reach.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub(super) phase: PhaseIndex,
    pub(super) home: ClusterId,
    pub(super) holds: EventId,
}

impl Waiting {
    fn need(self, assembly: &mut Assembly, resource: Resource, user: &'static str, span: Span) {
        let retry_policy = retries::unlimited("Argo CD looks again every 3 minutes at most")
            .every(retries::duration("3m"));
        let (resource, attempt) = (
            assembly.resource(self.home, resource),
            assembly.graph.events(self.phase).started,
        );
        assembly.graph.insert_need(
            Need::new(
                self.phase,
                resource,
                attempt,
                self.holds,
                retry_policy,
                span,
            )
            .by(user),
        );
    }

    fn need_secret(
        self,
        assembly: &mut Assembly,
        secret: ObjectId,
        user: &'static str,
        span: Span,
    ) {
        let placed = assembly.object(secret);
        let resource = Resource::object(
            "Secret",
            Some(placed.namespace.as_str()).filter(|name| !name.is_empty()),
            placed.object.name(),
        );
        self.need(assembly, resource, user, span);
    }

    pub(super) fn need_project(
        self,
        assembly: &mut Assembly,
        engine: &ArgoCd,
        application: &Application,
    ) {
        let name = application.project();
        let is_there = |(home, object): (ClusterId, &wavegraph_source::manifest::Object)| {
            home == self.home && object.is(GROUP, "AppProject") && object.name() == name
        };
        if name == "default"
            || super::source::is_placeholder(name)
            || engine.objects_by_hand().any(is_there)
        {
            return;
        }
        // Projects live with Argo CD, wherever their Applications do.
        let placed = assembly.find(self.home, "AppProject", None, name).next();
        if placed.is_some_and(|id| {
            engine
                .roots
                .iter()
                .any(|root| root.phase == Some(assembly.object(id).phase))
        }) {
            return;
        }
        let namespace = placed.map_or(&application.namespace, |id| &assembly.object(id).namespace);
        let resource = Resource::object(
            "AppProject",
            Some(namespace.as_str()).filter(|name| !name.is_empty()),
            name,
        );
        self.need(
            assembly,
            resource,
            "its project",
            application.object.spec().field("project").span,
        );
    }
}

pub(super) fn add_needs(context: &Context, assembly: &mut Assembly, engine: &ArgoCd) {
    let credentials = credentials(assembly, engine);
    for application in &engine.applications {
        let waiting = Waiting {
            phase: application.phase,
            home: application.home,
            holds: application.compared,
        };
        waiting.need_project(assembly, engine, application);
        let destination = application.object.spec().field("destination");
        if application.destination != application.home {
            match engine
                .clusters
                .find(context, application.home, destination)
                .map(|known| known.secret)
            {
                Some(Some(secret)) => {
                    waiting.need_secret(assembly, secret, "its destination", destination.span)
                }
                Some(None) => {}
                None => waiting.need(
                    assembly,
                    Resource::object("Cluster", None, clusters::label(destination)),
                    "its destination",
                    destination.span,
                ),
            }
        }
        for url in application
            .sources()
            .iter()
            .map(|source| source.field("repoURL"))
            .filter(|_| !credentials.is_empty())
        {
            let normal = spelled(url.str());
            let opens = |found: &&Credentials| {
                found.home == application.home
                    && (found.url == normal || found.is_prefix && normal.starts_with(&found.url))
            };
            if let Some(found) = credentials.iter().find(opens) {
                waiting.need_secret(assembly, found.secret, "its repository", url.span);
            }
        }
    }
}

/// Without those for what a root reads: whoever applied the root gave Argo CD access to that.
fn credentials(assembly: &Assembly, engine: &ArgoCd) -> Vec<Credentials> {
    let is_root = |application: &&Application| {
        assembly
            .graph
            .lineage(application.phase)
            .skip(1)
            .all(|ancestor| engine.application(ancestor).is_none())
    };
    let root_sources = engine
        .applications
        .iter()
        .filter(is_root)
        .flat_map(Application::sources);
    let open: FxHashSet<_> = root_sources
        .map(|source| normalize(source.field("repoURL").str()))
        .collect();
    let mut found = Vec::new();
    for (secret, placed) in assembly
        .objects()
        .filter(|(_, placed)| placed.object.kind() == "Secret")
    {
        let kind = placed.object.label(SECRET_TYPE).str();
        let has = |key| secret_field(&placed.object, key).is_some_and(|value| !value.is_empty());
        if matches!(kind, "repository" | "repo-creds")
            && has("url")
            && ["password", "sshPrivateKey", "githubAppPrivateKey"]
                .into_iter()
                .any(has)
        {
            let url = secret_field(&placed.object, "url").unwrap_or_default();
            if !open.iter().any(|read| read.starts_with(&normalize(&url))) {
                found.push(Credentials {
                    home: placed.cluster,
                    url: spelled(&url),
                    is_prefix: kind == "repo-creds",
                    secret,
                });
            }
        }
    }
    found
}
