//! Argo CD's part in runbooks: the handover, and syncs that a person starts.

mod install;
mod redaction;
mod source;
mod teardown;

use rustc_hash::FxHashMap;
use serde_json::json;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;
use wavegraph_source::path;

use super::model::ApplicationSpec;
use super::{ArgoCd, GROUP, Origin};
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::Shell;
use crate::runbook::{
    Approval, Controller, Instruction, InstructionKind, PhaseObject, Recovery, kubectl,
};

/// An Application or ApplicationSet that a person applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RootPhase {
    phase: PhaseIndex,
    /// Its file, as an index into `ArgoCd::roots`.
    root: usize,
}

fn root_phases(argocd: &ArgoCd) -> Vec<RootPhase> {
    let applications = argocd.applications.iter().map(|it| (it.phase, it.origin));
    let sets = argocd.sets.iter().map(|it| (it.phase, it.origin));
    let mut phases = Vec::new();
    for (phase, origin) in applications.chain(sets) {
        if let Origin::Root(root) = origin {
            phases.push(RootPhase { phase, root });
        }
    }
    phases
}

impl Recovery for ArgoCd {
    fn programs(&self) -> &'static [&'static str] {
        &[]
    }

    /// Each phase that a person applies, with the first one of its file.
    fn leaders(&self, _: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        let mut phases = root_phases(self);
        phases.sort_unstable();
        let mut firsts = FxHashMap::default();
        phases
            .into_iter()
            .map(|RootPhase { phase, root }| (phase, *firsts.entry(root).or_insert(phase)))
            .collect()
    }

    fn bring_up(&self, writer: &mut Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
        let first = group[0];
        let in_file = root_phases(self)
            .into_iter()
            .find(|it| it.phase == first)
            .map(|it| &self.roots[it.root]);
        let root = in_file.or_else(|| self.roots.iter().find(|root| root.phase == Some(first)))?;
        let mut instructions = install::install_argocd(writer, root, group);
        instructions.extend(writer.restore(root.cluster));
        instructions.push(writer.apply_by_hand(
            first,
            root.cluster,
            &root.root.path,
            &root.namespace,
        ));
        instructions.extend(install::configure_after(writer.context, root));
        let title = format!(
            "Hand over to Argo CD with `{}`",
            path::labelled(&root.root.path)
        );
        Some((title, instructions))
    }
}

impl Controller for ArgoCd {
    fn phase_objects(&self) -> Vec<PhaseObject<'_>> {
        let applications = self.applications.iter().map(|it| PhaseObject {
            phase: it.phase,
            object: &it.object,
            cluster: it.home,
        });
        let sets = self.sets.iter().map(|it| PhaseObject {
            phase: it.phase,
            object: &it.object,
            cluster: it.home,
        });
        applications.chain(sets).collect()
    }

    fn reads(&self, object: &Object) -> bool {
        object.group() == GROUP
    }

    fn installs(&self, object: &Object) -> bool {
        matches!(object.kind(), "ConfigMap" | "Secret") && object.name().starts_with("argocd-")
    }

    fn ready_conditions(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
    ) -> &'static [&'static str] {
        if is_set(context, phase) {
            return &["condition=ResourcesUpToDate"];
        }
        &[
            "jsonpath={.status.sync.status}=Synced",
            "jsonpath={.status.health.status}=Healthy",
        ]
    }

    fn another_attempt(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Vec<Shell> {
        if is_set(context, phase) {
            Vec::new()
        } else {
            sync(declared)
        }
    }

    fn approval(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Option<Approval> {
        if is_set(context, phase) {
            return None;
        }
        let text = format!(
            "Nothing syncs `{}` by itself, so start a sync.",
            context.name(phase)
        );
        Some(Approval {
            verb: "Sync",
            instruction: context.instruct(
                declared.cluster,
                InstructionKind::Apply,
                text,
                sync(declared),
            ),
        })
    }

    fn backups(&self, _: &RunbookContext<'_>) -> Vec<Instruction> {
        Vec::new()
    }

    fn restore(&self, _: &mut Writer<'_>, _: ClusterId) -> Vec<Instruction> {
        Vec::new()
    }
}

fn is_set(context: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
    context.kind(phase) == PhaseKind::ApplicationSet
}

/// Starts an Application's sync without Argo CD's own client, which would need a login.
fn sync(application: Declaration<'_>) -> Vec<Shell> {
    // An operation inherits neither the Application's retries nor its options, such as the one that makes
    // its namespace.
    let policy = ApplicationSpec::of_object(application.object).sync_policy();
    let options: Vec<_> = policy.option_texts().collect();
    let mut operation = json!({"operation": {"sync": {"syncOptions": options}}});
    if policy.retry().node.is_mapping() {
        operation["operation"]["retry"] = json!(policy.retry().node);
    }
    kubectl::on_each(&kubectl::patch(&operation.to_string()), [application])
}
