//! Taking down what Argo CD, Flux and tofu-controller manage, while they still run.

use serde_json::json;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};

use super::protection::{self, ARGO_FINALIZER, OPERATOR_RECONCILE};
use super::{Writer, losses};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::{Declaration, Site};
use crate::runbook::{Instruction, InstructionKind};

const RESUME: &str = r#"{"spec":{"suspend":false}}"#;

impl Writer<'_> {
    /// Removes phases whose objects are in one cluster, none of which needs another.
    pub(super) fn remove_declared(
        &self,
        cluster: ClusterId,
        group: &[PhaseIndex],
    ) -> Vec<Instruction> {
        let site = self.site;
        let (going, staying): (Vec<_>, Vec<_>) =
            group.iter().partition(|&&phase| self.scope.goes(phase));
        let (sets, going): (Vec<_>, Vec<_>) = going
            .into_iter()
            .partition(|&it| site.kind(it) == PhaseKind::ApplicationSet);
        let (spared, kept): (Vec<_>, Vec<_>) = staying
            .into_iter()
            .partition(|&it| self.scope.is_spared(it));

        let mut instructions = self.losses.of(group);
        instructions.extend(
            going
                .iter()
                .flat_map(|&phase| losses::of_terraform_object(site, phase)),
        );
        instructions.extend(self.firsts.delete(group));
        instructions.extend(
            going
                .iter()
                .flat_map(|&phase| spare_permanent_namespaces(site, phase)),
        );
        instructions.extend(delete(site, cluster, &going));

        let names = |phases: &[PhaseIndex]| site.names(phases, usize::MAX);
        if !sets.is_empty() {
            instructions
                .push(InstructionKind::Note.says(format!("Nothing is left of {}.", names(&sets))));
        }
        if !spared.is_empty() {
            instructions.push(InstructionKind::Orphans.says(format!(
                "{}, which the repository protects from deletion. To delete what is protected, remove its mark, \
                 let that sync, and make this page again.",
                names(&spared)
            )));
        }
        if !kept.is_empty() {
            let text = format!(
                "Leave the rest of {}: later deletions run on it, and it goes with the cluster.",
                names(&kept)
            );
            instructions.push(InstructionKind::Note.says(text));
        }
        instructions
    }
}

fn delete(site: &Site<'_>, cluster: ClusterId, phases: &[PhaseIndex]) -> Vec<Instruction> {
    let names = |phases: &[PhaseIndex]| site.names(phases, usize::MAX);
    let (guarded, plain): (Vec<_>, Vec<_>) = phases
        .iter()
        .partition(|&&phase| needs_confirmation(site, phase));
    let mut instructions = Vec::new();
    if !plain.is_empty() {
        let mut commands = make_cascade(site, &plain);
        let patched = match commands.is_empty() {
            true => "",
            false => {
                " As written, some would leave their objects behind, so those are patched first."
            }
        };
        commands.extend(resume_terraform_objects(site, &plain));
        commands.extend(on_each(
            &sh!("delete --ignore-not-found"),
            declarations(site, &plain),
        ));
        let text = format!(
            "Delete {}, and wait until the commands return.{patched}",
            names(&plain)
        );
        instructions.push(site.instruct(cluster, InstructionKind::Apply, text, commands));
    }
    if !guarded.is_empty() {
        let mut commands = make_cascade(site, &guarded);
        commands.extend(on_each(
            &sh!("delete --ignore-not-found --wait=false"),
            declarations(site, &guarded),
        ));
        commands.extend(declarations(site, &guarded).into_iter().filter_map(confirm));
        commands.extend(on_each(
            &sh!("delete --ignore-not-found"),
            declarations(site, &guarded),
        ));
        let text = format!(
            "Argo CD deletes objects of {} only once a person confirms it (`Delete=confirm`). If they may go, \
             this starts the deletion, confirms it and waits.",
            names(&guarded)
        );
        instructions.push(site.instruct(cluster, InstructionKind::Apply, text, commands));
    }
    instructions
}

fn declarations<'a>(site: &Site<'a>, phases: &[PhaseIndex]) -> Vec<Declaration<'a>> {
    phases
        .iter()
        .filter_map(|&phase| site.declaration(phase))
        .collect()
}

/// Patches the phases that would leave their objects behind without having asked for that.
fn make_cascade(site: &Site<'_>, phases: &[PhaseIndex]) -> Vec<Shell> {
    let of_kind = |kind: PhaseKind| {
        let mut chosen = phases.to_vec();
        chosen.retain(|&it| {
            site.kind(it) == kind
                && !protection::cascades(site, it)
                && !protection::leaves_all(site, it)
        });
        declarations(site, &chosen)
    };
    let mut commands: Vec<_> = of_kind(PhaseKind::Application)
        .into_iter()
        .filter_map(add_finalizer)
        .collect();
    for (kind, change) in [
        (
            PhaseKind::Kustomization,
            json!({"spec": {"prune": true, "suspend": false}}).to_string(),
        ),
        (PhaseKind::HelmRelease, RESUME.to_owned()),
        (
            PhaseKind::ResourceSet,
            json!({"metadata": {"annotations": {OPERATOR_RECONCILE: "enabled"}}}).to_string(),
        ),
    ] {
        commands.extend(on_each(&patch(&change), of_kind(kind)));
    }
    commands
}

/// A merge patch would replace the whole list, with the finalizers that Argo CD has added for delete hooks.
/// So this starts a list only where the live object has none, and otherwise appends.
fn add_finalizer(application: Declaration<'_>) -> Option<Shell> {
    let list = "/metadata/finalizers";
    let start = json!([{"op": "test", "path": list, "value": null}, {"op": "add", "path": list, "value": [ARGO_FINALIZER]}]);
    let append = json!([{"op": "add", "path": format!("{list}/-"), "value": ARGO_FINALIZER}]);
    let [start, append] = [start, append].map(|change| {
        on_each(
            &sh!("patch --type=json --patch={}", change.to_string()),
            [application],
        )
        .pop()
    });
    Some(sh!("{} 2>/dev/null || {}", start?, append?))
}

/// tofu-controller does not finish deleting a suspended object. Resuming it sooner would let it apply.
fn resume_terraform_objects(site: &Site<'_>, phases: &[PhaseIndex]) -> Vec<Shell> {
    let mut suspended = phases.to_vec();
    suspended.retain(|&phase| site.kind(phase) == PhaseKind::Terraform && site.is_suspended(phase));
    let verbs = [sh!("delete --ignore-not-found --wait=false"), patch(RESUME)];
    verbs
        .iter()
        .flat_map(|verb| on_each(verb, declarations(site, &suspended)))
        .collect()
}

fn needs_confirmation(site: &Site<'_>, phase: PhaseIndex) -> bool {
    // An Application's own option also covers the objects that were not read.
    let is_asked_of_all = protection::applications_delete_option(site, phase) == Some("confirm");
    is_asked_of_all && !protection::leaves_all(site, phase)
        || site
            .objects(phase)
            .iter()
            .any(|placed| protection::asks_confirmation(site, placed))
}

/// An approval must be no older than the deletion, so it takes the server's time and not this machine's.
fn confirm(application: Declaration<'_>) -> Option<Shell> {
    let read = on_each(
        &sh!("get --output={}", "jsonpath={.metadata.deletionTimestamp}"),
        [application],
    )
    .pop()?;
    let annotate = on_each(&sh!("annotate --overwrite"), [application]).pop()?;
    Some(sh!(
        "{} \"argocd.argoproj.io/deletion-approved=$({})\"",
        annotate,
        read
    ))
}

/// The API server refuses to delete such a namespace, and the engine would try for ever.
fn spare_permanent_namespaces(site: &Site<'_>, phase: PhaseIndex) -> Option<Instruction> {
    let mark = protection::mark(site.kind(phase))?;
    let mut namespaces = site.objects(phase).to_vec();
    namespaces.retain(|it| {
        it.object.is("", "Namespace")
            && protection::is_permanent_namespace(it.object.name())
            && protection::goes_with_its_phase(site, it)
    });
    let cluster = namespaces.first()?.cluster;
    let commands = on_each(
        &sh!("annotate --overwrite"),
        namespaces.into_iter().map(Declaration::from),
    );
    let text = format!(
        "`{}` holds a namespace that cannot be deleted, so have the engine leave that.",
        site.name(phase)
    );
    Some(site.instruct(
        cluster,
        InstructionKind::Apply,
        text,
        commands.into_iter().map(|it| sh!("{} {}", it, mark)),
    ))
}
