//! Reports what an Application does that its AppProject forbids.

mod permissions;

use permissions::{Permissions, Subject};
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::Span;
use wavegraph_source::manifest::{Delivery, Object};

use super::clusters::KnownCluster;
use super::model::{AppProjectSpec, ObjectMeta, RepositorySecret};
use super::{Application, ArgoCd, GROUP};
use crate::engines::repositories::normalize;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// Something that a project forbids.
struct Denial {
    /// The rest of a sentence that starts with the Application's name.
    action: String,
    span: Span,
    /// The key of the project's list that would have to permit it.
    list: &'static str,
}

pub(super) fn report_denials(context: &Context, assembly: &mut Assembly, engine: &ArgoCd) {
    let inventory = Inventory::take(assembly, engine);
    let mut checker = Checker {
        context,
        assembly,
        inventory: &inventory,
        permissions: Permissions::default(),
    };
    let mut diagnostics = Vec::new();
    let mut without_namespace = Vec::new();
    for application in &engine.applications {
        // A global project adds permissions to others, so their own lists do not tell what is forbidden.
        if engine.settings[&application.home].has_global_projects {
            continue;
        }
        // A project that is missing is a need, which `access` adds.
        let Some(definitions) = inventory
            .projects
            .get(&(application.home, application.project()))
        else {
            continue;
        };
        if let Some(note) = checker.forbidden_namespace_creation(application, definitions) {
            diagnostics.push(note);
            without_namespace.push(application);
        }
        let cluster =
            engine
                .clusters
                .find(context, application.home, application.spec().destination());
        diagnostics.extend(checker.check(application, definitions, cluster.as_ref()));
    }
    assembly.diagnostics.extend(diagnostics);
    for application in without_namespace {
        let name = application.spec().destination().namespace().str();
        let namespace = assembly.resource(application.destination, Resource::namespace(name));
        assembly.graph.withdraw(namespace, application.phase);
    }
}

/// The objects, of all phases, that bear on what is permitted.
#[derive(Default)]
struct Inventory<'a> {
    /// The definitions of each project, by cluster and name.
    projects: FxHashMap<(ClusterId, &'a str), Vec<&'a Object>>,
    /// For each group and kind that a CRD defines, whether it is namespaced.
    is_namespaced: FxHashMap<(&'a str, &'a str), bool>,
    /// The projects that a repository's Secret is scoped to. They may read more than they list.
    projects_with_repositories: FxHashSet<String>,
}

impl<'a> Inventory<'a> {
    fn take(assembly: &'a Assembly, engine: &'a ArgoCd) -> Inventory<'a> {
        let mut inventory = Inventory::default();
        for (cluster, object) in engine.objects_by_hand() {
            inventory.add(cluster, object);
        }
        for (_, placed) in assembly.objects() {
            inventory.add(placed.cluster, &placed.object);
        }
        inventory
    }

    fn add(&mut self, cluster: ClusterId, object: &'a Object) {
        if object.is(GROUP, "AppProject") {
            self.projects
                .entry((cluster, object.name()))
                .or_default()
                .push(object);
        } else if object.is_crd() {
            let spec = object.spec();
            let defined = (spec.field("group").str(), spec.at("names.kind").str());
            self.is_namespaced
                .insert(defined, spec.field("scope").str() != "Cluster");
        } else if let Some(repository) = RepositorySecret::of(object) {
            self.projects_with_repositories.extend(repository.project());
        }
    }
}

struct Checker<'a> {
    context: &'a Context,
    assembly: &'a Assembly,
    inventory: &'a Inventory<'a>,
    permissions: Permissions,
}

impl Checker<'_> {
    /// A note, if the Application asks for its namespace to be created and may not create one.
    fn forbidden_namespace_creation(
        &mut self,
        application: &Application,
        definitions: &[&Object],
    ) -> Option<Diagnostic> {
        let option = application.spec().sync_policy().create_namespace()?;
        let namespace = application.spec().destination().namespace().str();
        let subject = Subject {
            group: "",
            kind: "Namespace",
            name: namespace,
            is_namespaced: false,
        };
        for definition in definitions {
            if self
                .permissions
                .permits_kind(AppProjectSpec::of(definition), subject)
            {
                return None;
            }
        }
        let project = application.project();
        let note = format!(
            "CreateNamespace cannot create {namespace}, since the project {project} forbids Namespaces"
        );
        Some(Diagnostic::new(
            DiagnosticKind::Note,
            application.phase,
            note,
            option.span,
        ))
    }

    /// Of several definitions of one project it is not known which is applied last, so the most
    /// permissive one counts.
    fn check(
        &mut self,
        application: &Application,
        definitions: &[&Object],
        cluster: Option<&KnownCluster>,
    ) -> Vec<Diagnostic> {
        let fewest = definitions
            .iter()
            .map(|definition| self.denials(AppProjectSpec::of(definition), application, cluster))
            .min_by_key(Vec::len);
        let denials = fewest.into_iter().flatten();
        denials
            .map(|denial| self.diagnostic(application, definitions[0], denial))
            .collect()
    }

    fn diagnostic(
        &self,
        application: &Application,
        project: &Object,
        denial: Denial,
    ) -> Diagnostic {
        let Denial { action, span, list } = denial;
        let name = &self.assembly.graph.phase(application.phase).name;
        let message = format!(
            "{name} {action}, which the project {} forbids",
            application.project()
        );
        let help = match self.context.sources().locate(project.name_span()) {
            Some(location) => format!("add it to the project's {list} ({location})"),
            None => format!("add it to the project's {list}"),
        };
        Diagnostic::new(DiagnosticKind::Denied, application.phase, message, span).help(help)
    }

    fn denials(
        &mut self,
        project: AppProjectSpec<'_>,
        application: &Application,
        cluster: Option<&KnownCluster>,
    ) -> Vec<Denial> {
        let mut denials = self.denied_sources(project, application);
        let destination = application.spec().destination();
        let namespace = destination.namespace();
        if !self
            .permissions
            .permits_destination(project, destination, cluster, namespace.str())
        {
            let cluster_name = self.assembly.graph.cluster_name(application.destination);
            denials.push(Denial {
                action: format!(
                    "deploys to the namespace `{}` of {cluster_name}",
                    namespace.str()
                ),
                span: namespace.span.or(destination.node.span),
                list: AppProjectSpec::DESTINATIONS,
            });
        }
        denials.extend(self.denied_objects(project, application, cluster));
        denials
    }

    fn denied_sources(
        &mut self,
        project: AppProjectSpec<'_>,
        application: &Application,
    ) -> Vec<Denial> {
        let mut denials = Vec::new();
        if self
            .inventory
            .projects_with_repositories
            .contains(application.project())
        {
            return denials;
        }
        for source in application.spec().sources() {
            let url = source.repo_url();
            if !self.permissions.permits_source(project, url.str()) {
                denials.push(Denial {
                    action: format!("reads from {}", normalize(url.str())),
                    span: url.span,
                    list: AppProjectSpec::SOURCE_REPOS,
                });
            }
        }
        denials
    }

    /// At most one denial for each kind, and one for each namespace other than the destination's.
    fn denied_objects(
        &mut self,
        project: AppProjectSpec<'_>,
        application: &Application,
        cluster: Option<&KnownCluster>,
    ) -> Vec<Denial> {
        let destination = application.spec().destination();
        let own_namespace = destination.namespace().str();
        let mut denials = Vec::new();
        let mut denied_kinds = FxHashSet::default();
        let mut checked_namespaces = FxHashSet::default();
        for id in application.object_ids() {
            let placed = self.assembly.object(id);
            let Some(subject) = self.subject(&placed.object) else {
                continue;
            };
            let Subject {
                kind,
                name,
                is_namespaced,
                ..
            } = subject;
            if !self.permissions.permits_kind(project, subject) && denied_kinds.insert(kind) {
                denials.push(Denial {
                    action: format!("applies the kind {kind}"),
                    span: placed.object.span(),
                    list: if is_namespaced {
                        AppProjectSpec::NAMESPACE_WHITELIST
                    } else {
                        AppProjectSpec::CLUSTER_WHITELIST
                    },
                });
            }
            let namespace = placed.namespace.as_str();
            if is_namespaced
                && namespace != own_namespace
                && checked_namespaces.insert(namespace)
                && !self
                    .permissions
                    .permits_destination(project, destination, cluster, namespace)
            {
                denials.push(Denial {
                    action: format!("puts {kind} {name} in the namespace `{namespace}`"),
                    span: ObjectMeta::of_object(&placed.object).namespace().span,
                    list: AppProjectSpec::DESTINATIONS,
                });
            }
        }
        denials
    }

    /// `None` if it is not certain that Argo CD applies the object, or which list governs its kind.
    fn subject<'o>(&self, object: &'o Object) -> Option<Subject<'o>> {
        if object.delivery == Delivery::RunTime || object.assumed || object.is_optional() {
            return None;
        }
        let group = object.group();
        let kind = object.kind();
        let is_namespaced = match self.inventory.is_namespaced.get(&(group, kind)) {
            Some(&defined) => defined,
            None => self.context.catalog().is_namespaced(group, kind)?,
        };
        Some(Subject {
            group,
            kind,
            name: object.name(),
            is_namespaced,
        })
    }
}
