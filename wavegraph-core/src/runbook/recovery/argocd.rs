//! The handover to Argo CD.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::path;

use super::{Action, Writer, argocd_install};
use crate::engines::argocd::Origin;
use crate::runbook::site::Site;

/// Each Application or ApplicationSet that a person applies, with the index of its root.
fn applied_by_hand<'a>(site: &Site<'a>) -> impl Iterator<Item = (PhaseIndex, usize)> + use<'a> {
    let argocd = &site.analysis.engines.argocd;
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

/// Each of those, with the first one of its file.
pub(super) fn leaders(site: &Site<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
    let mut phases: Vec<_> = applied_by_hand(site).collect();
    phases.sort_unstable();
    let mut firsts = FxHashMap::default();
    phases
        .into_iter()
        .map(|(phase, root)| (phase, *firsts.entry(root).or_insert(phase)))
        .collect()
}

impl Writer<'_> {
    pub(super) fn start_argocd(&mut self, group: &[PhaseIndex]) -> Option<Action> {
        let (site, first) = (self.site, group[0]);
        let roots = &site.analysis.engines.argocd.roots;
        let in_file = applied_by_hand(site)
            .find(|&(phase, _)| phase == first)
            .map(|(_, root)| &roots[root]);
        let root = in_file.or_else(|| roots.iter().find(|root| root.phase == Some(first)))?;
        let mut instructions = self.install_argocd(root, group);
        instructions.extend(self.restore_state_secrets(root.cluster));
        instructions.push(self.apply_by_hand(
            first,
            root.cluster,
            &root.root.path,
            &root.namespace,
        ));
        instructions.extend(argocd_install::configure_after(site, root));
        Some((
            format!(
                "Hand over to Argo CD with `{}`",
                path::shown(&root.root.path)
            ),
            instructions,
        ))
    }
}
