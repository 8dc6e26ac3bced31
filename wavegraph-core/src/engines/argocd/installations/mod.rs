//! The Argo CDs in each cluster. Each reads its settings and projects from its own namespace alone.

mod locate;
mod signs;
mod watched;

use std::ops::Index;

pub(super) use locate::locate;
use rustc_hash::FxHashMap;
pub(super) use signs::{Signs, is_controller, is_known};
use smol_str::SmolStr;
pub(super) use watched::report_unwatched;
use wavegraph_graph::events::{ClusterId, ObjectId, PhaseIndex};
use wavegraph_source::manifest::{Object, ProblemKind};

use super::{ArgoCd, Settings};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// An object in a cluster.
#[derive(Clone)]
pub(super) struct Held {
    pub(super) object: Object,
    pub(super) cluster: ClusterId,
    /// Empty if it is not known.
    pub(super) namespace: SmolStr,
    /// `None` for one that a person applies with a root.
    pub(super) id: Option<ObjectId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct InstallationId(usize);

#[derive(Default)]
pub(crate) struct Installations {
    all: Vec<Settings>,
    by_phase: FxHashMap<PhaseIndex, InstallationId>,
    /// The one that reads a cluster's first Application or ApplicationSet.
    first: FxHashMap<ClusterId, InstallationId>,
}

impl Installations {
    /// The Argo CD that reads an Application or ApplicationSet.
    pub(crate) fn id_of(&self, phase: PhaseIndex) -> InstallationId {
        self.by_phase[&phase]
    }

    /// Its settings.
    pub(crate) fn of(&self, phase: PhaseIndex) -> &Settings {
        &self[self.id_of(phase)]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (InstallationId, &Settings)> {
        (0..).map(InstallationId).zip(&self.all)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (InstallationId, &mut Settings)> {
        (0..).map(InstallationId).zip(&mut self.all)
    }

    pub(super) fn get_mut(&mut self, id: InstallationId) -> &mut Settings {
        &mut self.all[id.0]
    }
}

impl Index<InstallationId> for Installations {
    type Output = Settings;

    fn index(&self, id: InstallationId) -> &Settings {
        &self.all[id.0]
    }
}

impl ArgoCd {
    /// The objects that `is_wanted` picks: those beside the roots, then those of all phases.
    pub(super) fn held(
        &self,
        assembly: &Assembly,
        is_wanted: impl Fn(&Object) -> bool,
    ) -> Vec<Held> {
        let mut found = Vec::new();
        for root in &self.roots {
            for object in root.settings.iter().filter(|object| is_wanted(object)) {
                found.push(Held {
                    object: object.clone(),
                    cluster: root.cluster,
                    namespace: object.namespace().unwrap_or(&root.namespace).into(),
                    id: None,
                });
            }
        }
        for (id, placed) in assembly
            .objects()
            .filter(|(_, placed)| is_wanted(&placed.object))
        {
            found.push(Held {
                object: placed.object.clone(),
                cluster: placed.cluster,
                namespace: placed.namespace.clone(),
                id: Some(id),
            });
        }
        found
    }
}

/// With overrides that it cannot read, Argo CD compares no Application (`CompareAppState` in
/// `controller/state.go`), and so syncs none.
pub(super) fn report_invalid_settings(assembly: &mut Assembly, engine: &ArgoCd) {
    let mut first_phases = FxHashMap::default();
    for application in &engine.applications {
        first_phases
            .entry(engine.settings.id_of(application.phase))
            .or_insert(application.phase);
    }
    for (id, settings) in engine.settings.iter() {
        let Some(&first) = first_phases.get(&id) else {
            continue;
        };
        for (problem, holder) in &settings.problems {
            let phase = holder.map_or(first, |holder| assembly.object(holder).phase);
            if problem.kind == ProblemKind::Unread {
                assembly.blind_spot(phase, problem.message.clone(), problem.span);
                continue;
            }
            let name = &assembly.graph.phase(phase).name;
            let message = format!(
                "{name} comes with settings under which Argo CD syncs nothing: {}",
                problem.message
            );
            let refusal = Diagnostic::new(DiagnosticKind::Refused, phase, message, problem.span);
            assembly.diagnostic(refusal.help("mend that key of argocd-cm, or remove it"));
        }
    }
}
