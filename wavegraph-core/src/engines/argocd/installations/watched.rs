//! Applications and ApplicationSets outside the namespace of their Argo CD. It ignores them unless it is
//! told to watch theirs (`canProcessApp` in `controller/appcontroller.go`), and refuses an Application
//! whose project does not name it too (`IsAppNamespacePermitted`).

use rustc_hash::FxHashSet;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::manifest::Object;

use super::is_known;
use crate::engines::argocd::model::{AppProjectSpec, CommandParameters, ObjectMeta};
use crate::engines::argocd::project::Globs;
use crate::engines::argocd::{Application, ArgoCd, Origin, Settings};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

pub(in crate::engines::argocd) fn report_unwatched(assembly: &mut Assembly, engine: &ArgoCd) {
    let blind_spots = assembly
        .diagnostics
        .iter()
        .filter(|it| it.kind == DiagnosticKind::Unread);
    let mut reporter = Reporter {
        partly_read: blind_spots.map(|blind_spot| blind_spot.phase).collect(),
        assembly,
        globs: Globs::default(),
    };
    let mut ignored_sets = FxHashSet::default();
    for set in &engine.sets {
        if let Some(guest) = Guest::of(reporter.assembly, engine, set.phase, &set.object)
            && !reporter.check_watched(
                &guest,
                &guest.settings.watched.sets,
                CommandParameters::SET_NAMESPACES,
            )
        {
            ignored_sets.insert(set.phase);
        }
    }
    for application in &engine.applications {
        if matches!(application.origin, Origin::Generated(set) if ignored_sets.contains(&set)) {
            continue;
        }
        if let Some(guest) = Guest::of(
            reporter.assembly,
            engine,
            application.phase,
            &application.object,
        ) && reporter.check_project(&guest, application)
        {
            let patterns = &guest.settings.watched.applications;
            reporter.check_watched(&guest, patterns, CommandParameters::APPLICATION_NAMESPACES);
        }
    }
}

/// An Application or ApplicationSet in another namespace than its Argo CD's.
struct Guest<'a> {
    phase: PhaseIndex,
    object: &'a Object,
    namespace: String,
    settings: &'a Settings,
}

impl<'a> Guest<'a> {
    fn of(
        assembly: &Assembly,
        engine: &'a ArgoCd,
        phase: PhaseIndex,
        object: &'a Object,
    ) -> Option<Guest<'a>> {
        let settings = engine.settings.of(phase);
        let namespace = assembly.graph.phase(phase).namespace.as_ref()?;
        let is_guest =
            settings.is_located && is_known(namespace) && *namespace != settings.namespace;
        is_guest.then(|| Guest {
            phase,
            object,
            namespace: namespace.clone(),
            settings,
        })
    }
}

struct Reporter<'a> {
    assembly: &'a mut Assembly,
    globs: Globs,
    /// The phases with a blind spot.
    partly_read: FxHashSet<PhaseIndex>,
}

impl Reporter<'_> {
    /// Whether Argo CD may be watching. `patterns` are those of the parameter `key`.
    fn check_watched(&mut self, guest: &Guest<'_>, patterns: &[String], key: &str) -> bool {
        let Guest {
            namespace,
            settings,
            ..
        } = guest;
        let is_listed = self
            .globs
            .lists_namespace(patterns.iter().map(String::as_str), namespace);
        if is_listed == Some(false) && self.knows_parameters(settings) {
            let what = format!(
                "which the Argo CD in `{}` does not watch",
                settings.namespace
            );
            self.deny(
                guest,
                &what,
                &format!("add `{namespace}` to {key} in argocd-cmd-params-cm"),
            );
            return false;
        }
        if is_listed != Some(true) {
            self.doubt(
                guest,
                format!("Argo CD's {key} is taken to list `{namespace}`"),
            );
        }
        true
    }

    fn knows_parameters(&self, settings: &Settings) -> bool {
        let holders = &settings.watched.holders;
        let mut phases = holders
            .iter()
            .flatten()
            .map(|&id| self.assembly.object(id).phase);
        !holders.is_empty() && !phases.any(|phase| self.partly_read.contains(&phase))
    }

    /// Whether its project may take it.
    fn check_project(&mut self, guest: &Guest<'_>, application: &Application) -> bool {
        let Guest {
            namespace,
            settings,
            ..
        } = guest;
        let project = application.project();
        let is_listed = settings.projects.get(project).and_then(|definitions| {
            let specs = definitions
                .iter()
                .map(|held| AppProjectSpec::of(&held.object));
            self.globs
                .lists_namespace(specs.flat_map(AppProjectSpec::source_namespaces), namespace)
        });
        match is_listed {
            Some(true) => {}
            Some(false) => {
                let what = format!("from which the project {project} takes no Applications");
                let remedy = format!(
                    "add `{namespace}` to the project's sourceNamespaces and to {} in argocd-cmd-params-cm",
                    CommandParameters::APPLICATION_NAMESPACES
                );
                self.deny(guest, &what, &remedy);
            }
            None => self.doubt(
                guest,
                format!(
                    "the sourceNamespaces of the project {project} are taken to list `{namespace}`"
                ),
            ),
        }
        is_listed != Some(false)
    }

    fn deny(&mut self, guest: &Guest<'_>, what: &str, remedy: &str) {
        let name = &self.assembly.graph.phase(guest.phase).name;
        let message = format!("{name} lies in the namespace `{}`, {what}", guest.namespace);
        let help = format!(
            "set its metadata.namespace to `{}`, or {remedy}",
            guest.settings.namespace
        );
        let span = ObjectMeta::of_object(guest.object)
            .namespace()
            .span
            .or(guest.object.name_span());
        self.assembly.diagnostic(
            Diagnostic::new(DiagnosticKind::Denied, guest.phase, message, span).help(help),
        );
    }

    fn doubt(&mut self, guest: &Guest<'_>, reason: String) {
        self.assembly
            .graph
            .doubt(guest.phase, reason, guest.object.name_span());
    }
}
