//! Reports what an Application does that its AppProject forbids.

mod denials;
mod globs;
mod inventory;
mod namespace_creation;
mod permissions;
mod urls;
mod windows;

use denials::{Check, Denial};
pub(super) use globs::Globs;
use inventory::Inventory;
pub(super) use namespace_creation::ForbiddenNamespace;
use permissions::Project;
use rustc_hash::FxHashMap;
use wavegraph_source::manifest::{Object, selects};
use wavegraph_source::{Sources, yaml};
use windows::Windows;

use super::installations::InstallationId;
use super::model::{AppProjectSpec, GlobalProject};
use super::{Application, ArgoCd, Settings};
use crate::config::Release;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// The first release whose lists of cluster-scoped kinds can name objects.
const NAMES_IN_RULES_SINCE: Release = Release(3, 3);

/// One definition of a project.
struct Definition<'a> {
    object: &'a Object,
    project: Project<'a>,
    windows: Windows<'a>,
}

/// Reports the denials, and returns those that stand only if nothing else makes a namespace.
pub(super) fn report_denials(
    context: &Context,
    assembly: &mut Assembly,
    engine: &ArgoCd,
) -> Vec<ForbiddenNamespace> {
    if engine
        .settings
        .iter()
        .all(|(_, settings)| settings.projects.is_empty())
    {
        return Vec::new();
    }
    let mut checker = Checker {
        context,
        assembly,
        engine,
        inventory: Inventory::take(assembly, engine),
        definitions: FxHashMap::default(),
        globs: Globs::default(),
        diagnostics: Vec::new(),
        forbidden: Vec::new(),
        doubted: Vec::new(),
    };
    for application in &engine.applications {
        checker.check(application);
    }
    let Checker {
        diagnostics,
        forbidden,
        doubted,
        ..
    } = checker;
    assembly.diagnostics.extend(diagnostics);
    for application in doubted {
        let reason = "a global project that is not known is taken to permit what its own does not";
        assembly.graph.doubt(
            application.phase,
            reason,
            application.spec().written_project().span,
        );
    }
    for namespace in &forbidden {
        namespace.withdraw(assembly);
    }
    forbidden
}

struct Checker<'a, 'e> {
    context: &'a Context,
    assembly: &'a Assembly,
    engine: &'e ArgoCd,
    inventory: Inventory<'a>,
    /// `None` for a project that inherits from one that is not known.
    definitions: FxHashMap<(InstallationId, &'e str), Option<Vec<Definition<'e>>>>,
    globs: Globs,
    diagnostics: Vec<Diagnostic>,
    forbidden: Vec<ForbiddenNamespace>,
    doubted: Vec<&'e Application>,
}

impl<'e> Checker<'_, 'e> {
    fn check(&mut self, application: &'e Application) {
        let Checker {
            context,
            assembly,
            engine,
            ..
        } = *self;
        let id = engine.settings.id_of(application.phase);
        let known = self
            .definitions
            .entry((id, application.project()))
            .or_insert_with(|| definitions(context, engine, &self.inventory, application));
        let Some(definitions) = known else {
            self.doubted.push(application);
            return;
        };
        let destination = application.spec().destination();
        let cluster = engine.clusters.find(
            context,
            application.home,
            &application.namespace,
            destination,
        );
        let mut outcomes = Vec::new();
        for definition in definitions {
            let mut check = Check {
                context,
                assembly,
                inventory: &self.inventory,
                settings: &engine.settings[id],
                project: &definition.project,
                application,
                cluster: cluster.as_ref(),
                globs: &mut self.globs,
            };
            outcomes.push((
                definition.object,
                check.denials(&mut definition.windows),
                check.denied_namespace_creation(),
            ));
        }
        // It is not known which definition is applied last, so the most permissive one counts. A project
        // without any is a need, which `access` adds.
        let mildest = outcomes
            .into_iter()
            .min_by_key(|(_, denials, creation)| (denials.len(), creation.is_some()));
        if let Some((project, denials, creation)) = mildest {
            for denial in denials {
                self.diagnostics
                    .push(self.diagnostic(application, project, denial));
            }
            if let Some(denial) = creation {
                let diagnostic = self.diagnostic(application, project, denial);
                self.forbidden
                    .push(ForbiddenNamespace::new(assembly, application, diagnostic));
            }
        }
        if std::mem::take(&mut self.globs.has_passed_limit) {
            let reason = format!(
                "a pattern in its project passes the limit of {} bytes",
                super::pattern::LENGTH_LIMIT
            );
            let span = application.spec().written_project().span;
            self.diagnostics.push(Diagnostic::new(
                DiagnosticKind::Unread,
                application.phase,
                reason,
                span,
            ));
        }
    }

    fn diagnostic(
        &self,
        application: &Application,
        project: &Object,
        denial: Denial,
    ) -> Diagnostic {
        let Denial {
            kind,
            text,
            span,
            remedy,
        } = denial;
        let name = &self.assembly.graph.phase(application.phase).name;
        let help = match self.context.sources().locate(project.name_span()) {
            Some(location) => format!("{remedy} ({location})"),
            None => remedy,
        };
        Diagnostic::new(kind, application.phase, format!("{name} {text}"), span).help(help)
    }
}

/// Those of `application`'s project. `None` if it inherits from a project that is not known.
fn definitions<'e>(
    context: &Context,
    engine: &'e ArgoCd,
    inventory: &Inventory<'_>,
    application: &Application,
) -> Option<Vec<Definition<'e>>> {
    let settings = engine.settings.of(application.phase);
    let name = application.project();
    let mut definitions = Vec::new();
    for held in settings.projects.get(name).into_iter().flatten() {
        let specs = with_global_projects(context.sources(), settings, &held.object)?;
        let additions = inventory.additions(engine, application.home, settings, name);
        definitions.push(Definition {
            object: &held.object,
            windows: Windows::of(&specs),
            project: Project::new(specs, additions, settings.is_at_least(NAMES_IN_RULES_SINCE)),
        });
    }
    Some(definitions)
}

/// `GetAppVirtualProject` in `util/argo/argo.go`. `None` if it is not known what the project inherits.
fn with_global_projects<'e>(
    sources: &Sources,
    settings: &'e Settings,
    project: &'e Object,
) -> Option<Vec<AppProjectSpec<'e>>> {
    let mut specs = vec![AppProjectSpec::of(project)];
    for config in settings.configs() {
        let list = yaml::parse_embedded(sources, config.global_projects())
            .single()
            .ok()?;
        if !list.is_null() && !list.is_sequence() {
            return None;
        }
        for global in list.items().iter().map(GlobalProject::of) {
            if global.name() != project.name()
                && selects(global.selector(), |key| project.label(key).as_str())
            {
                let definitions = settings.projects.get(global.name())?;
                specs.extend(
                    definitions
                        .iter()
                        .map(|held| AppProjectSpec::of(&held.object)),
                );
            }
        }
    }
    Some(specs)
}
