//! All that one project forbids one Application.

use rustc_hash::FxHashSet;
use wavegraph_source::Span;
use wavegraph_source::manifest::{Delivery, Object};

use super::globs::{Globs, Syntax, all};
use super::inventory::Inventory;
use super::permissions::{Project, Subject};
use super::windows::{Closure, Windows};
use crate::engines::argocd::clusters::KnownCluster;
use crate::engines::argocd::model::{AppProjectSpec, ArgoCdConfig, ObjectMeta};
use crate::engines::argocd::source::is_placeholder;
use crate::engines::argocd::{Application, Settings};
use crate::engines::repositories::normalize;
use crate::engines::{Assembly, Context, DiagnosticKind};

/// Something that a project forbids.
pub(super) struct Denial {
    pub(super) kind: DiagnosticKind,
    /// The rest of a sentence that starts with the Application's name.
    pub(super) text: String,
    pub(super) span: Span,
    /// What to change in the project.
    pub(super) remedy: String,
}

pub(super) struct Check<'a> {
    pub(super) context: &'a Context,
    pub(super) assembly: &'a Assembly,
    pub(super) inventory: &'a Inventory<'a>,
    pub(super) settings: &'a Settings,
    pub(super) project: &'a Project<'a>,
    pub(super) application: &'a Application,
    /// What is known of its destination.
    pub(super) cluster: Option<&'a KnownCluster>,
    pub(super) globs: &'a mut Globs,
}

impl Check<'_> {
    pub(super) fn denials(&mut self, windows: &mut Windows<'_>) -> Vec<Denial> {
        let mut denials = self.denied_sources();
        denials.extend(self.denied_destination());
        denials.extend(self.denied_objects());
        denials.extend(self.closed_windows(windows));
        denials.extend(self.missing_account());
        denials
    }

    /// If `CreateNamespace` asks for what the project forbids.
    pub(super) fn denied_namespace_creation(&mut self) -> Option<Denial> {
        let spec = self.application.spec();
        let option = spec.sync_policy().create_namespace()?;
        let namespace = spec.destination().namespace().non_empty()?;
        let subject = Subject {
            group: "",
            kind: "Namespace",
            name: Some(namespace),
            is_namespaced: false,
        };
        let list = self.project.list_against(self.globs, subject)?;
        let mut denial = self.forbidden(
            &format!("has CreateNamespace apply the Namespace `{namespace}`"),
            option.span,
            list,
        );
        denial.remedy = denial.remedy.replacen(" it ", " the kind Namespace ", 1);
        Some(denial)
    }

    fn forbidden(&self, action: &str, span: Span, list: &str) -> Denial {
        let change = if list.ends_with("Blacklist") {
            "take it off"
        } else {
            "add it to"
        };
        Denial {
            kind: DiagnosticKind::Denied,
            text: format!(
                "{action}, which the project {} forbids",
                self.application.project()
            ),
            span,
            remedy: format!("{change} the project's {list}"),
        }
    }

    fn denied_sources(&mut self) -> Vec<Denial> {
        let mut denials = Vec::new();
        for source in self.application.spec().sources() {
            let url = source.repo_url();
            if self.project.permits_source(self.globs, url.str()) {
                continue;
            }
            let action = format!("reads from {}", normalize(url.str()));
            let mut denial = self.forbidden(&action, url.span, AppProjectSpec::SOURCE_REPOS);
            if self.project.stops_at_a_slash(self.globs, url.str()) {
                denial.remedy =
                    "a `*` stops at a `/`, so write `**` in the project's sourceRepos".into();
            }
            denials.push(denial);
        }
        denials
    }

    fn denied_destination(&mut self) -> Option<Denial> {
        let destination = self.application.spec().destination();
        let namespace = destination.namespace();
        let cluster_name = self
            .assembly
            .graph
            .cluster_name(self.application.destination);
        if !self
            .project
            .permits_destination(self.globs, destination, self.cluster, namespace.str())
        {
            let action = format!(
                "deploys to the namespace `{}` of {cluster_name}",
                namespace.str()
            );
            let span = namespace.span.or(destination.node.span);
            return Some(self.forbidden(&action, span, AppProjectSpec::DESTINATIONS));
        }
        self.project.is_closed_to(self.cluster?).then(|| Denial {
            remedy: "name the project in the cluster's Secret, or turn off permitOnlyProjectScopedClusters in the project".into(),
            ..self.forbidden(&format!("deploys to the unscoped cluster {cluster_name}"), destination.node.span, "")
        })
    }

    /// At most one denial for each kind, and one for each namespace other than the destination's.
    fn denied_objects(&mut self) -> Vec<Denial> {
        let destination = self.application.spec().destination();
        let mut denials = Vec::new();
        let mut denied_kinds = FxHashSet::default();
        let mut checked_namespaces = FxHashSet::from_iter([destination.namespace().str()]);
        for id in self.application.object_ids() {
            let placed = self.assembly.object(id);
            let Some(subject) = self.subject(&placed.object) else {
                continue;
            };
            let kind = subject.kind;
            if let Some(list) = self.project.list_against(self.globs, subject)
                && denied_kinds.insert(kind)
            {
                denials.push(self.forbidden(
                    &format!("applies the kind {kind}"),
                    placed.object.span(),
                    list,
                ));
            }
            let namespace = placed.namespace.as_str();
            if subject.is_namespaced
                && checked_namespaces.insert(namespace)
                && !self.project.permits_destination(
                    self.globs,
                    destination,
                    self.cluster,
                    namespace,
                )
            {
                let action = format!(
                    "puts {kind} {} in the namespace `{namespace}`",
                    placed.object.name()
                );
                let span = ObjectMeta::of_object(&placed.object).namespace().span;
                denials.push(self.forbidden(&action, span, AppProjectSpec::DESTINATIONS));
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
        // The catalog guesses the names of a chart's objects.
        let name = object.cataloged.is_none().then(|| object.name());
        Some(Subject {
            group,
            kind,
            name,
            is_namespaced,
        })
    }

    fn closed_windows(&mut self, windows: &mut Windows<'_>) -> Option<Denial> {
        let (kind, text, span, remedy) = match windows.closure(self.globs, self.application)? {
            Closure::Invalid(span) => (
                DiagnosticKind::Denied,
                "is in a sync window that Argo CD cannot read, so it never syncs",
                span,
                "write a schedule of five fields and a duration in h, m or s in the project's syncWindows",
            ),
            Closure::Always(span) => (
                DiagnosticKind::Denied,
                "is in a sync window that denies every sync at all times",
                span,
                "shorten or narrow the window, or set manualSync, in the project's syncWindows",
            ),
            Closure::ToAutomation(_) if !self.application.is_automated() => return None,
            Closure::ToAutomation(span) => (
                DiagnosticKind::Manual,
                "is in a sync window that always denies automated syncs, so it waits for a person",
                span,
                "sync it by hand, or shorten the window in the project's syncWindows",
            ),
        };
        Some(Denial {
            kind,
            text: text.into(),
            span,
            remedy: remedy.into(),
        })
    }

    /// `DeriveServiceAccountToImpersonate` in `util/settings/impersonation.go`.
    fn missing_account(&mut self) -> Option<Denial> {
        if self.settings.configs.is_empty()
            || !self.settings.configs().all(ArgoCdConfig::impersonates)
        {
            return None;
        }
        let destination = self.application.spec().destination();
        let server = self
            .cluster
            .map_or(destination.server(), |cluster| &cluster.server);
        let project = self.application.project();
        for entry in self
            .project
            .specs
            .iter()
            .flat_map(|spec| spec.destination_accounts().iter())
        {
            let is_for_server = match server {
                "" => None,
                server => self.globs.matches(Syntax::Name, entry.server(), server),
            };
            let is_for_namespace = self.globs.matches(
                Syntax::Name,
                entry.namespace(),
                destination.namespace().str(),
            );
            if all([is_for_server, is_for_namespace])? {
                return is_invalid_account(entry.account().str()).then(|| Denial {
                    kind: DiagnosticKind::Denied,
                    text: format!("cannot sync, since the project {project} gives it no valid name of a service account"),
                    span: entry.account().span.or(entry.node.span),
                    remedy: "name one account, without wildcards, in the project's destinationServiceAccounts".into(),
                });
            }
        }
        self.settings.configs().all(ArgoCdConfig::enforces_impersonation).then(|| Denial {
            kind: DiagnosticKind::Denied,
            text: format!("cannot sync, since Argo CD impersonates and the project {project} has no service account for its destination"),
            span: destination.node.span,
            remedy: "add one to the project's destinationServiceAccounts".into(),
        })
    }
}

fn is_invalid_account(name: &str) -> bool {
    !is_placeholder(name)
        && (name.trim().is_empty() || name.contains(['!', '*', '[', ']', '{', '}', '\\', '/']))
}
