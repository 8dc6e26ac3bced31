//! Argo CD's part in runbooks: the handover, and syncs that a person starts.

mod install;
mod source;
mod teardown;

use rustc_hash::FxHashMap;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;
use wavegraph_source::path;

use super::{ArgoCd, GROUP, Origin};
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::Shell;
use crate::runbook::site::{Declaration, RunbookContext};
use crate::runbook::{
    Approval, Controller, Instruction, InstructionKind, PhaseObject, Recovery, kubectl,
};

/// Each Application or ApplicationSet that a person applies, with the index of its root.
fn applied_by_hand(argocd: &ArgoCd) -> impl Iterator<Item = (PhaseIndex, usize)> {
    let applications = argocd.applications.iter().map(|it| (it.phase, it.origin));
    let all = applications.chain(argocd.sets.iter().map(|it| (it.phase, it.origin)));
    all.filter_map(|(phase, origin)| {
        if let Origin::Root(root) = origin {
            Some((phase, root))
        } else {
            None
        }
    })
}

impl Recovery for ArgoCd {
    fn programs(&self) -> &'static [&'static str] {
        &[]
    }

    /// Each phase that a person applies, with the first one of its file.
    fn leaders(&self, _: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        let mut phases: Vec<_> = applied_by_hand(self).collect();
        phases.sort_unstable();
        let mut firsts = FxHashMap::default();
        phases
            .into_iter()
            .map(|(phase, root)| (phase, *firsts.entry(root).or_insert(phase)))
            .collect()
    }

    fn bring_up(&self, writer: &mut Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
        let first = group[0];
        let in_file = applied_by_hand(self)
            .find(|&(phase, _)| phase == first)
            .map(|(_, root)| &self.roots[root]);
        let root = in_file.or_else(|| self.roots.iter().find(|root| root.phase == Some(first)))?;
        let mut instructions = install::install_argocd(writer, root, group);
        instructions.extend(writer.restore(root.cluster));
        instructions.push(writer.apply_by_hand(
            first,
            root.cluster,
            &root.root.path,
            &root.namespace,
        ));
        instructions.extend(install::configure_after(writer.site, root));
        let title = format!(
            "Hand over to Argo CD with `{}`",
            path::shown(&root.root.path)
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
        site: &RunbookContext<'_>,
        phase: PhaseIndex,
    ) -> &'static [&'static str] {
        if is_set(site, phase) {
            return &["condition=ResourcesUpToDate"];
        }
        &[
            "jsonpath={.status.sync.status}=Synced",
            "jsonpath={.status.health.status}=Healthy",
        ]
    }

    fn another_attempt(
        &self,
        site: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Vec<Shell> {
        if is_set(site, phase) {
            Vec::new()
        } else {
            sync(declared)
        }
    }

    fn approval(
        &self,
        site: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Option<Approval> {
        if is_set(site, phase) {
            return None;
        }
        let text = format!(
            "Nothing syncs `{}` by itself, so start a sync.",
            site.name(phase)
        );
        Some(Approval {
            verb: "Sync",
            instruction: site.instruct(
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

fn is_set(site: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
    site.kind(phase) == PhaseKind::ApplicationSet
}

/// Starts an Application's sync without Argo CD's own client, which would need a login.
fn sync(application: Declaration<'_>) -> Vec<Shell> {
    // An operation inherits neither the Application's retries nor its options, such as the one that makes
    // its namespace.
    let policy = application.object.spec().field("syncPolicy");
    let options: Vec<_> = policy.field("syncOptions").strings().collect();
    let mut operation = serde_json::json!({"operation": {"sync": {"syncOptions": options}}});
    if policy.field("retry").is_mapping() {
        operation["operation"]["retry"] =
            serde_json::to_value(policy.field("retry")).unwrap_or_default();
    }
    kubectl::on_each(&kubectl::patch(&operation.to_string()), [application])
}
