//! Installing Argo CD as it will later manage itself. Its settings order the very first sync, so a plain
//! installation would not do.

use indexmap::IndexSet;
use serde_json::{Map, json};
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::manifest::Delivery;
use wavegraph_source::{Node, Span};

use super::source::{Manifests, manifests};
use crate::engines::DiagnosticKind;
use crate::engines::argocd::{Application, ArgoCd, HandRoot};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::recovery::{Writer, default_namespace};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::{Declaration, RunbookContext};
use crate::runbook::{Instruction, InstructionKind, prose};

const APPLICATION_CRD: &str = "applications.argoproj.io";
/// How the keys of `argocd-cm` start that change what a sync renders or waits for.
const SYNC_SETTINGS: [&str; 5] = [
    "resource.",
    "application.",
    "kustomize.",
    "helm.",
    "globalProjects",
];

/// All that comes before the root is applied. `group` holds the root's phases.
pub(super) fn install_argocd(
    writer: &mut Writer<'_>,
    root: &HandRoot,
    group: &[PhaseIndex],
) -> Vec<Instruction> {
    let site = writer.site;
    if installs_argocd(site, root) || !writer.is_first_in("install Argo CD", root.cluster) {
        return Vec::new();
    }
    writer.require(
        "Credentials in Argo CD for each private repository or registry that it reads first",
        &[],
        Span::NONE,
    );
    let manager = manager(site, root);
    let has_forerunner = writer.has_forerunner(root.cluster);
    let installation = manager
        .filter(|_| !has_forerunner)
        .and_then(|manager| install(site, root, manager));
    let is_configured = installation.is_some();
    if !has_forerunner && !is_configured {
        let hint = manager.map(|it| {
            format!(
                "; install what `{}` will later manage, with its settings",
                site.name(it.phase)
            )
        });
        let text = format!(
            "Argo CD, running in namespace `{}`, since nothing here installs it first{}",
            root.namespace,
            hint.unwrap_or_default()
        );
        writer.require(
            text,
            manager.map_or(group, |it| std::slice::from_ref(&it.phase)),
            Span::NONE,
        );
    }
    let served = sh!(
        "kubectl wait --timeout=5m --for=condition=Established customresourcedefinition/{}",
        APPLICATION_CRD
    );
    let mut instructions = Vec::from_iter(installation);
    instructions.push(site.instruct(
        root.cluster,
        InstructionKind::Await,
        "until Argo CD is installed.",
        [served],
    ));
    instructions.extend(
        manager
            .filter(|_| !is_configured)
            .into_iter()
            .flat_map(|it| configure(site, it)),
    );
    instructions
}

/// What comes after a root that is itself the installation, while Argo CD's pods are still starting.
pub(super) fn configure_after(site: &RunbookContext<'_>, root: &HandRoot) -> Vec<Instruction> {
    let manager = manager(site, root).filter(|_| installs_argocd(site, root));
    manager
        .map(|manager| configure(site, manager))
        .unwrap_or_default()
}

fn installs_argocd(site: &RunbookContext<'_>, root: &HandRoot) -> bool {
    let mut applied = root.phase.iter().flat_map(|&phase| site.objects(phase));
    applied.any(|placed| placed.object.name() == APPLICATION_CRD)
}

/// The Application with which the root's Argo CD manages itself.
fn manager<'a>(site: &RunbookContext<'a>, root: &HandRoot) -> Option<&'a Application> {
    let diagnostics = site
        .analysis
        .assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::SelfManaged);
    let mut managers = diagnostics.filter_map(|diagnostic| {
        site.analysis
            .engine::<ArgoCd>()
            .application(diagnostic.phase)
    });
    managers.find(|application| application.home == root.cluster)
}

fn install(
    site: &RunbookContext<'_>,
    root: &HandRoot,
    manager: &Application,
) -> Option<Instruction> {
    let namespace = manager
        .object
        .spec()
        .at("destination.namespace")
        .non_empty()
        .unwrap_or(&root.namespace);
    let placed = site.objects(manager.phase);
    let (choose, option) = default_namespace(namespace, placed.iter().map(|placed| &placed.object));
    let apply = sh!("kubectl apply --server-side --force-conflicts").with(option);
    let later = custom_kinds(site, manager);

    let holder = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
    let mut commands = vec![sh!(
        "kubectl apply --server-side --filename=- <<<{}",
        holder.to_string()
    )];
    commands.extend(choose);
    let only_lends_values = |source: &&Node| {
        source.get("ref").is_some()
            && source.field("path").non_empty().is_none()
            && source.field("chart").is_null()
    };
    for source in manager
        .sources()
        .iter()
        .filter(|source| !only_lends_values(source))
    {
        commands.push(
            match (manifests(site, manager, source)?, leave_out(&later)) {
                (Manifests::Printed(print), None) => sh!("{} | {} --filename=-", print, apply),
                (Manifests::Printed(print), Some(filter)) => {
                    sh!("{} | {} | {} --filename=-", print, filter, apply)
                }
                (Manifests::Files(files), None) => apply
                    .clone()
                    .with(files.iter().map(|it| sh!("--filename={}", Shell::path(it)))),
                (Manifests::Files(files), Some(filter)) => {
                    sh!(
                        "{} | {} --filename=-",
                        filter.with(files.iter().map(|it| Shell::path(it))),
                        apply
                    )
                }
            },
        );
    }
    let mut text = format!(
        "Install Argo CD as `{}` will later manage it, so that its settings hold from the first sync.",
        site.name(manager.phase)
    );
    if !later.is_empty() {
        text += &format!(
            " Objects of kind {} are left for Argo CD to add.",
            prose::names(&later)
        );
    }
    Some(site.instruct(root.cluster, InstructionKind::Apply, text, commands))
}

/// The kinds that a new cluster would refuse. Applications are among them, and must also wait for their waves.
fn custom_kinds<'a>(site: &RunbookContext<'a>, manager: &Application) -> IndexSet<&'a str> {
    let objects = site
        .objects(manager.phase)
        .iter()
        .map(|placed| &placed.object);
    let rendered =
        objects.filter(|object| !object.is_optional() && object.delivery != Delivery::RunTime);
    rendered
        .filter(|it| !site.catalog().is_built_in(it.group(), it.kind()))
        .map(|object| object.kind())
        .collect()
}

fn leave_out(kinds: &IndexSet<&str>) -> Option<Shell> {
    let tests: Vec<_> = kinds
        .iter()
        .map(|kind| format!(".kind != {}", json!(kind)))
        .collect();
    (!tests.is_empty()).then(|| sh!("yq {}", format!("select({})", tests.join(" and "))))
}

/// Gives an Argo CD that something else has installed the settings that it will later give itself.
fn configure(site: &RunbookContext<'_>, manager: &Application) -> Vec<Instruction> {
    let Some(map) = site
        .objects(manager.phase)
        .iter()
        .find(|it| it.object.is("", "ConfigMap") && it.object.name() == "argocd-cm")
    else {
        return Vec::new();
    };
    let mut settings = Map::new();
    for entry in map.object.node.field("data").entries() {
        if let Some(text) = entry.value.text().filter(|_| {
            SYNC_SETTINGS
                .iter()
                .any(|start| entry.key.starts_with(start))
        }) {
            settings.insert(entry.key.to_string(), json!(text));
        }
    }
    if settings.is_empty() {
        return Vec::new();
    }
    let text = format!(
        "Give Argo CD the settings of `{}` now, so that they hold from the first sync.",
        site.name(manager.phase)
    );
    let change = on_each(
        &patch(&json!({"data": settings}).to_string()),
        [Declaration::from(*map)],
    );
    vec![site.instruct(map.cluster, InstructionKind::Apply, text, change)]
}
