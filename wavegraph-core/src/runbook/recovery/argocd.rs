//! The handover to Argo CD.

use rustc_hash::FxHashMap;

use super::{Action, Writer};
use crate::engine::RemarkKind;
use crate::engine::argocd::{HandRoot, Origin};
use crate::graph::PhaseId;
use crate::runbook::shell::sh;
use crate::runbook::site::Site;
use crate::runbook::{Instruction, InstructionKind};
use crate::source::{Span, path};

const APPLICATION_CRD: &str = "applications.argoproj.io";

/// Each Application or ApplicationSet that a person applies, with the index of its root.
fn applied_by_hand<'a>(site: &Site<'a>) -> impl Iterator<Item = (PhaseId, usize)> + use<'a> {
    let argocd = &site.analysis.engines.argocd;
    let applications = argocd.applications.iter().map(|it| (it.phase, it.origin));
    let all = applications.chain(argocd.sets.iter().map(|it| (it.phase, it.origin)));
    all.filter_map(|(phase, origin)| if let Origin::Root(root) = origin { Some((phase, root)) } else { None })
}

/// Each of those, with the first one of its file.
pub(super) fn leaders(site: &Site<'_>) -> Vec<(PhaseId, PhaseId)> {
    let mut phases: Vec<_> = applied_by_hand(site).collect();
    phases.sort_unstable();
    let mut firsts = FxHashMap::default();
    phases.into_iter().map(|(phase, root)| (phase, *firsts.entry(root).or_insert(phase))).collect()
}

impl Writer<'_> {
    pub(super) fn start_argocd(&mut self, group: &[PhaseId]) -> Option<Action> {
        let (site, first) = (self.site, group[0]);
        let roots = &site.analysis.engines.argocd.roots;
        let in_file = applied_by_hand(site).find(|&(phase, _)| phase == first).map(|(_, root)| &roots[root]);
        let root = in_file.or_else(|| roots.iter().find(|root| root.phase == Some(first)))?;
        let mut instructions = Vec::from_iter(self.await_installation(root, group));
        instructions.extend(self.restore_state_secrets(root.cluster));
        instructions.push(self.apply_by_hand(first, root.cluster, &root.root.path, &root.namespace));
        Some((format!("Hand over to Argo CD with `{}`", path::shown(&root.root.path)), instructions))
    }

    fn await_installation(&mut self, root: &HandRoot, group: &[PhaseId]) -> Option<Instruction> {
        let site = self.site;
        let mut applied = root.phase.iter().flat_map(|&phase| site.objects(phase));
        if applied.any(|placed| placed.object.name() == APPLICATION_CRD) {
            return None;
        }
        self.require(
            "Credentials in Argo CD for each private repository or registry that it reads first",
            &[],
            Span::NONE,
        );
        if !self.has_forerunner(root.cluster) {
            let remarks =
                site.analysis.assembly.remarks.iter().filter(|remark| remark.kind == RemarkKind::SelfManaged);
            let manager =
                remarks.map(|remark| remark.phase).find(|&phase| site.cluster(phase) == Some(root.cluster));
            let hint =
                manager.map(|phase| format!("; install what `{}` will later manage", site.name(phase)));
            let text = format!(
                "Argo CD, running in namespace `{}`, since nothing here installs it first{}",
                root.namespace,
                hint.unwrap_or_default()
            );
            self.require(text, manager.as_ref().map_or(group, std::slice::from_ref), Span::NONE);
        }
        let served = sh!(
            "kubectl wait --timeout=5m --for=condition=Established customresourcedefinition/{}",
            APPLICATION_CRD
        );
        Some(site.instruct(root.cluster, InstructionKind::Await, "until Argo CD is installed.", [served]))
    }
}
