//! What an AppProject permits.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::manifest::{Delivery, Object};
use wavegraph_source::{Node, Span};

use super::clusters::{Known, SECRET_TYPE, secret_field};
use super::pattern::Pattern;
use super::source::{is_placeholder, spelled};
use super::{Application, ArgoCd, GROUP, SyncStep};
use crate::engines::repositories::normalize;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// What is forbidden, as it completes "APPLICATION …", with the place and the remedy.
type Denial = (String, Span, &'static str);

pub(super) fn report_denials(context: &Context, assembly: &mut Assembly, engine: &ArgoCd) {
    let all = || {
        engine.objects_by_hand().chain(
            assembly
                .objects()
                .map(|(_, placed)| (placed.cluster, &placed.object)),
        )
    };
    let mut projects: FxHashMap<(ClusterId, &str), Vec<(&Object, Node)>> = FxHashMap::default();
    let mut scopes = FxHashMap::default();
    let mut scoped_repositories = Vec::new();
    for (cluster, object) in all() {
        if object.is(GROUP, "AppProject") {
            projects
                .entry((cluster, object.name()))
                .or_default()
                .push((object, permissions(object)));
        } else if object.is_crd() {
            let spec = object.spec();
            scopes.insert(
                (spec.field("group").str(), spec.at("names.kind").str()),
                spec.field("scope").str() != "Cluster",
            );
        } else if object.kind() == "Secret" && object.label(SECRET_TYPE).str() == "repository" {
            scoped_repositories.extend(secret_field(object, "project"));
        }
    }
    let mut checker = Checker {
        context,
        assembly,
        scopes,
        patterns: FxHashMap::default(),
    };
    let (mut diagnostics, mut without_namespace) = (Vec::new(), Vec::new());
    for application in engine
        .applications
        .iter()
        .filter(|application| !engine.settings[&application.home].has_global_projects)
    {
        let name = application.project();
        let Some(definitions) = projects.get(&(application.home, name)) else {
            continue;
        };
        let cluster = engine.clusters.find(
            context,
            application.home,
            application.object.spec().field("destination"),
        );
        let has_own_repositories = scoped_repositories.iter().any(|project| project == name);
        let namespace = application.object.spec().at("destination.namespace").str();
        if let Some(option) = application.sync_option("CreateNamespace=true")
            && !definitions.iter().any(|(_, permitted)| {
                checker.permits_kind(permitted, ("", "Namespace", namespace), false)
            })
        {
            let note = format!(
                "CreateNamespace cannot create {namespace}, since the project {name} forbids Namespaces"
            );
            diagnostics.push(Diagnostic::new(
                DiagnosticKind::Note,
                application.phase,
                note,
                option.span,
            ));
            without_namespace.push((application, Resource::namespace(namespace)));
        }
        let denials = |(_, permitted): &(_, Node)| {
            checker.denials(
                permitted,
                application,
                cluster.as_ref(),
                has_own_repositories,
            )
        };
        // A project that is defined twice forbids only what both definitions do.
        for (what, span, help) in definitions
            .iter()
            .map(denials)
            .min_by_key(Vec::len)
            .unwrap_or_default()
        {
            let message = format!(
                "{} {what}, which the project {name} forbids",
                assembly.graph.phase(application.phase).name
            );
            let place = context
                .sources()
                .locate(definitions[0].0.name_span())
                .map(|at| format!(" ({at})"))
                .unwrap_or_default();
            diagnostics.push(
                Diagnostic::new(DiagnosticKind::Denied, application.phase, message, span)
                    .help(format!("add it to the project's {help}{place}")),
            );
        }
    }
    assembly.diagnostics.extend(diagnostics);
    for (application, namespace) in without_namespace {
        let namespace = assembly.resource(application.destination, namespace);
        assembly.graph.withdraw(namespace, application.phase);
    }
}

/// Argo CD makes `default` itself, open to all, and an apply keeps the fields that it omits.
fn permissions(project: &Object) -> Node {
    let mut spec = project.spec().clone();
    if project.name() == "default" {
        let open = serde_json::json!({
            "sourceRepos": ["*"],
            "destinations": [{"server": "*", "namespace": "*"}],
            "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
        });
        let open = Node::from_json(&open, Span::NONE);
        let omitted = open
            .entries()
            .iter()
            .filter(|entry| project.spec().get(&entry.key).is_none());
        omitted.for_each(|entry| spec.set(&entry.key, entry.value.clone()));
    }
    spec
}

struct Checker<'a> {
    context: &'a Context,
    assembly: &'a Assembly,
    /// Whether each kind that a CRD here defines is namespaced.
    scopes: FxHashMap<(&'a str, &'a str), bool>,
    patterns: FxHashMap<String, Pattern>,
}

impl Checker<'_> {
    fn denials(
        &mut self,
        project: &Node,
        application: &Application,
        cluster: Option<&Known>,
        has_own_repositories: bool,
    ) -> Vec<Denial> {
        let mut denials = Vec::new();
        for url in application
            .sources()
            .iter()
            .map(|source| source.field("repoURL"))
        {
            if !has_own_repositories && !self.permits_source(project, url.str()) {
                denials.push((
                    format!("reads from {}", normalize(url.str())),
                    url.span,
                    "sourceRepos",
                ));
            }
        }
        let destination = application.object.spec().field("destination");
        let own_namespace = destination.field("namespace");
        if !self.permits_destination(project, destination, cluster, own_namespace.str()) {
            let what = format!(
                "deploys to the namespace `{}` of {}",
                own_namespace.str(),
                self.assembly.graph.cluster_name(application.destination)
            );
            denials.push((
                what,
                own_namespace.span.or(destination.span),
                "destinations",
            ));
        }
        let mut seen = IndexSet::new();
        for placed in application
            .steps
            .iter()
            .flat_map(SyncStep::objects)
            .map(|id| self.assembly.object(id))
        {
            let object = &placed.object;
            let (group, kind) = (object.group(), object.kind());
            let is_namespaced = self
                .scopes
                .get(&(group, kind))
                .copied()
                .or_else(|| self.context.catalog().is_namespaced(group, kind));
            let is_sure =
                object.delivery != Delivery::RunTime && !object.assumed && !object.is_optional();
            let Some(is_namespaced) = is_namespaced.filter(|_| is_sure) else {
                continue;
            };
            if !self.permits_kind(project, (group, kind, object.name()), is_namespaced)
                && seen.insert(kind)
            {
                let list = if is_namespaced {
                    "namespaceResourceWhitelist"
                } else {
                    "clusterResourceWhitelist"
                };
                denials.push((format!("applies the kind {kind}"), object.span(), list));
            }
            let is_elsewhere = is_namespaced && placed.namespace != own_namespace.str();
            if is_elsewhere
                && seen.insert(&placed.namespace)
                && !self.permits_destination(project, destination, cluster, &placed.namespace)
            {
                let span = object.metadata().field("namespace").span;
                denials.push((
                    format!(
                        "puts {kind} {} in the namespace `{}`",
                        object.name(),
                        placed.namespace
                    ),
                    span,
                    "destinations",
                ));
            }
        }
        denials
    }

    /// A leading `!` negates. What holds a placeholder may be anything.
    fn matches(&mut self, pattern: &str, text: &str) -> bool {
        if let Some(denied) = pattern.strip_prefix('!') {
            return is_placeholder(text) || !self.matches(denied.trim_start_matches('!'), text);
        }
        if !self.patterns.contains_key(pattern) {
            self.patterns
                .insert(pattern.into(), Pattern::loose(pattern));
        }
        is_placeholder(pattern) || is_placeholder(text) || self.patterns[pattern].matches(text)
    }

    fn permits_source(&mut self, project: &Node, url: &str) -> bool {
        let mut is_permitted = false;
        for listed in project.field("sourceRepos").strings() {
            match listed
                .strip_prefix('!')
                .map(|denied| Pattern::by_part(&spelled(denied)))
            {
                Some(denied) if !is_placeholder(url) && denied.matches(&spelled(url)) => {
                    return false;
                }
                Some(_) => is_permitted = true,
                None => is_permitted |= self.matches(&normalize(listed), &normalize(url)),
            }
        }
        is_permitted
    }

    fn permits_destination(
        &mut self,
        project: &Node,
        destination: &Node,
        cluster: Option<&Known>,
        namespace: &str,
    ) -> bool {
        // A cluster that is scoped to a project counts among its destinations.
        if cluster.is_some_and(|cluster| !cluster.project.is_empty()) {
            return true;
        }
        // One that nothing describes may be scoped too, or go by any other name.
        let Some(cluster) = cluster.filter(|cluster| !cluster.server.is_empty()) else {
            let listed = project.field("destinations").items().iter();
            let by_same_key = |entry: &&Node| {
                ["name", "server"].iter().any(|key| {
                    entry.field(key).non_empty().is_some()
                        && entry.field(key) == destination.field(key)
                })
            };
            let named: Vec<_> = listed.clone().filter(by_same_key).collect();
            return named.is_empty()
                || listed
                    .into_iter()
                    .any(|entry| self.matches(entry.field("namespace").str(), namespace));
        };
        let mut is_permitted = false;
        for entry in project.field("destinations").items() {
            let [name, server, listed] =
                ["name", "server", "namespace"].map(|key| entry.field(key).str());
            let (by_name, by_server, by_namespace) = (
                self.matches(name, &cluster.name),
                self.matches(server, &cluster.server),
                self.matches(listed, namespace),
            );
            if (by_name || by_server) && by_namespace {
                is_permitted = true;
            } else if !by_name && name.starts_with('!')
                || !by_server && server.starts_with('!') && by_namespace
                || !by_namespace && listed.starts_with('!') && by_server
            {
                return false;
            }
        }
        is_permitted
    }

    fn permits_kind(
        &mut self,
        project: &Node,
        (group, kind, name): (&str, &str, &str),
        is_namespaced: bool,
    ) -> bool {
        let mut lists = |list: &Node| {
            list.items().iter().any(|entry| {
                self.matches(entry.field("group").str(), group)
                    && self.matches(entry.field("kind").str(), kind)
                    && entry
                        .field("name")
                        .non_empty()
                        .is_none_or(|listed| self.matches(listed, name))
            })
        };
        if is_namespaced {
            let allowed = project.field("namespaceResourceWhitelist");
            (allowed.is_null() || lists(allowed))
                && !lists(project.field("namespaceResourceBlacklist"))
        } else {
            lists(project.field("clusterResourceWhitelist"))
                && !lists(project.field("clusterResourceBlacklist"))
        }
    }
}
