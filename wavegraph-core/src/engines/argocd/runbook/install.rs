//! Installing Argo CD as it will later manage itself. Its settings order the very first sync, so a plain
//! installation would not do.

use indexmap::IndexSet;
use serde_json::{Map, json};
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::Span;
use wavegraph_source::manifest::Delivery;

use super::source::{Manifests, manifests};
use crate::engines::DiagnosticKind;
use crate::engines::argocd::model::{ArgoCdConfig, Source};
use crate::engines::argocd::{Application, ArgoCd, HandRoot};
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::recovery::{Writer, default_namespace};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};

const APPLICATION_CRD: &str = "applications.argoproj.io";

/// All that comes before the root is applied. `group` holds the root's phases.
pub(super) fn install_argocd(
    writer: &mut Writer<'_>,
    root: &HandRoot,
    group: &[PhaseIndex],
) -> Vec<Instruction> {
    let context = writer.context;
    if installs_argocd(context, root) || !writer.is_first_in("install Argo CD", root.cluster) {
        return Vec::new();
    }
    writer.require(
        "Credentials in Argo CD for each private repository or registry that it reads first",
        &[],
        Span::NONE,
    );
    let manager = manager(context, root);
    let has_prestep = writer.has_forerunner(root.cluster);
    let installation = match manager {
        Some(manager) if !has_prestep => install(context, root, manager),
        _ => None,
    };
    let is_configured = installation.is_some();
    if !has_prestep && !is_configured {
        require_installation(writer, root, group, manager);
    }
    let served = sh!(
        "kubectl wait --timeout=5m --for=condition=Established customresourcedefinition/{}",
        APPLICATION_CRD
    );
    let mut instructions = Vec::from_iter(installation);
    instructions.push(context.instruct(
        root.cluster,
        InstructionKind::Await,
        "until Argo CD is installed.",
        [served],
    ));
    if !is_configured && let Some(manager) = manager {
        instructions.extend(configure(context, manager));
    }
    instructions
}

/// Leaves the installation to the reader, as a prerequisite.
fn require_installation(
    writer: &mut Writer<'_>,
    root: &HandRoot,
    group: &[PhaseIndex],
    manager: Option<&Application>,
) {
    let mut text = format!(
        "Argo CD, running in namespace `{}`, since nothing here installs it first",
        root.namespace
    );
    let mut phases = group;
    if let Some(manager) = manager {
        text += &format!(
            "; install what `{}` will later manage, with its settings",
            writer.context.name(manager.phase)
        );
        phases = std::slice::from_ref(&manager.phase);
    }
    writer.require(text, phases, Span::NONE);
}

/// What comes after a root that is itself the installation, while Argo CD's pods are still starting.
pub(super) fn configure_after(context: &RunbookContext<'_>, root: &HandRoot) -> Vec<Instruction> {
    match manager(context, root) {
        Some(manager) if installs_argocd(context, root) => configure(context, manager),
        _ => Vec::new(),
    }
}

fn installs_argocd(context: &RunbookContext<'_>, root: &HandRoot) -> bool {
    let mut applied = root.phase.iter().flat_map(|&phase| context.objects(phase));
    applied.any(|placed| placed.object.name() == APPLICATION_CRD)
}

/// The Application with which the root's Argo CD manages itself.
fn manager<'a>(context: &RunbookContext<'a>, root: &HandRoot) -> Option<&'a Application> {
    let engine = context.analysis.engine::<ArgoCd>();
    context
        .analysis
        .assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::SelfManaged)
        .filter_map(|diagnostic| engine.application(diagnostic.phase))
        .find(|application| application.home == root.cluster)
}

/// Applies what `manager` renders. `None` if no command can render one of its sources.
fn install(
    context: &RunbookContext<'_>,
    root: &HandRoot,
    manager: &Application,
) -> Option<Instruction> {
    let namespace = manager
        .spec()
        .destination()
        .namespace()
        .non_empty()
        .unwrap_or(&root.namespace);
    let placed = context.objects(manager.phase);
    let (choose, option) = default_namespace(namespace, placed.iter().map(|placed| &placed.object));
    let apply = sh!("kubectl apply --server-side --force-conflicts").with(option);
    let later = custom_kinds(context, manager);

    let namespace_object =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
    let mut commands = vec![sh!(
        "kubectl apply --server-side --filename=- <<<{}",
        namespace_object.to_string()
    )];
    commands.extend(choose);
    for source in manager.spec().sources() {
        if !only_lends_values(source) {
            commands.push(apply_manifests(
                manifests(context, manager, source)?,
                &later,
                apply.clone(),
            ));
        }
    }
    let mut text = format!(
        "Install Argo CD as `{}` will later manage it, so that its settings hold from the first sync.",
        context.name(manager.phase)
    );
    if !later.is_empty() {
        text += &format!(
            " Objects of kind {} are left for Argo CD to add.",
            prose::names(&later)
        );
    }
    Some(context.instruct(root.cluster, InstructionKind::Apply, text, commands))
}

fn only_lends_values(source: Source<'_>) -> bool {
    source.has_reference() && source.path().non_empty().is_none() && !source.names_chart()
}

/// Feeds `apply` the manifests, except those of the kinds `left_out`.
fn apply_manifests(manifests: Manifests, left_out: &IndexSet<&str>, apply: Shell) -> Shell {
    match (manifests, leave_out(left_out)) {
        (Manifests::Printed(print), None) => sh!("{} | {} --filename=-", print, apply),
        (Manifests::Printed(print), Some(filter)) => {
            sh!("{} | {} | {} --filename=-", print, filter, apply)
        }
        (Manifests::Files(files), None) => apply.with(
            files
                .iter()
                .map(|file| sh!("--filename={}", Shell::path(file))),
        ),
        (Manifests::Files(files), Some(filter)) => {
            let print = filter.with(files.iter().map(|file| Shell::path(file)));
            sh!("{} | {} --filename=-", print, apply)
        }
    }
}

/// The kinds that a new cluster would refuse. Applications are among them, and must also wait for their waves.
fn custom_kinds<'a>(context: &RunbookContext<'a>, manager: &Application) -> IndexSet<&'a str> {
    let objects = context
        .objects(manager.phase)
        .iter()
        .map(|placed| &placed.object);
    let rendered =
        objects.filter(|object| !object.is_optional() && object.delivery != Delivery::RunTime);
    rendered
        .filter(|it| !context.catalog().is_built_in(it.group(), it.kind()))
        .map(|object| object.kind())
        .collect()
}

/// A filter that drops objects of these kinds, unless there are none.
fn leave_out(kinds: &IndexSet<&str>) -> Option<Shell> {
    let tests: Vec<_> = kinds
        .iter()
        .map(|kind| format!(".kind != {}", json!(kind)))
        .collect();
    (!tests.is_empty()).then(|| sh!("yq {}", format!("select({})", tests.join(" and "))))
}

/// Gives an Argo CD that something else has installed the settings that it will later give itself.
fn configure(context: &RunbookContext<'_>, manager: &Application) -> Vec<Instruction> {
    let Some(map) = context
        .objects(manager.phase)
        .iter()
        .find(|it| it.object.is("", "ConfigMap") && it.object.name() == ArgoCdConfig::NAME)
    else {
        return Vec::new();
    };
    let mut settings = Map::new();
    for (key, text) in ArgoCdConfig::of_object(&map.object).sync_settings() {
        settings.insert(key.to_owned(), json!(text));
    }
    if settings.is_empty() {
        return Vec::new();
    }
    let text = format!(
        "Give Argo CD the settings of `{}` now, so that they hold from the first sync.",
        context.name(manager.phase)
    );
    let change = on_each(
        &patch(&json!({"data": settings}).to_string()),
        [Declaration::from(*map)],
    );
    vec![context.instruct(map.cluster, InstructionKind::Apply, text, change)]
}
