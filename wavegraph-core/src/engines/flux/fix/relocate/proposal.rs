//! The edits of a move: the new Kustomization, the waits around it, and protection from pruning.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::verdicts::NeedStatus;

use super::Move;
use crate::engines::flux::fix::companion::{Companion, Copying};
use crate::engines::flux::fix::timing::{retries_slowly, retry_sooner};
use crate::engines::flux::fix::written::{
    add_dependency, add_health_check, depends_on, is_its_own,
};
use crate::engines::flux::fix::{parent_of, unit_of};
use crate::engines::flux::{Flux, PRUNE_KEY, Unit, is_kept, is_marked};
use crate::fix::Proposal;

/// The new Kustomization takes every setting of the old but those that say what it applies and waits for.
/// Nor does it take those that change objects: a trial shows whether the moved objects come out the same.
fn is_inherited(key: &str) -> bool {
    !matches!(
        key,
        "path"
            | "dependsOn"
            | "healthChecks"
            | "patches"
            | "images"
            | "components"
            | "commonMetadata"
    )
}

impl<'a> Move<'a> {
    /// The error says why the objects cannot be moved.
    pub(super) fn proposal(
        &self,
        fault: usize,
        copying: Copying,
    ) -> Result<Proposal<'a>, &'static str> {
        self.can_be_protected()?;
        let mut companion =
            Companion::of(self.analysis, self.unit, "config", is_inherited, copying)?;
        let common = self
            .common_metadata()
            .ok_or("patches or overlays change it, and they would not move with it")?;
        if !common.is_empty() {
            companion.document["spec"]["commonMetadata"] = Json::Object(common);
        }
        companion.document["spec"]["dependsOn"] = json!([{"name": self.unit.name()}]);

        let mut proposal = Proposal::fixing([fault]);
        let files = self.move_documents(&mut proposal, &companion.directory);
        let summary = format!(
            "add the Kustomization {}, after {}",
            companion.name,
            self.unit.name()
        );
        companion.add_to(&mut proposal, summary, &files);
        self.wait_for_providers(&mut proposal);
        if retries_slowly(self.unit) {
            retry_sooner(&mut proposal, self.analysis, self.unit);
        }
        for user in self.users() {
            add_dependency(
                &mut proposal,
                self.analysis,
                user,
                &companion.name,
                &self.unit.namespace,
            );
        }
        self.protect(&mut proposal);
        Ok(proposal)
    }

    /// Flux prunes by what the live object says, so a protection helps only if Flux applies it.
    fn can_be_protected(&self) -> Result<(), &'static str> {
        if self
            .objects()
            .any(|placed| is_marked(&placed.object, "ssa", "IfNotPresent"))
        {
            return Err(
                "with `ssa: IfNotPresent` Flux never updates it, so it cannot be protected and would be deleted",
            );
        }
        if self.unit.is_suspended() {
            return Err("its Kustomization is suspended, so no protection would reach it");
        }
        Ok(())
    }

    /// Makes the old Kustomization wait for those of its children that the objects need.
    fn wait_for_providers(&self, proposal: &mut Proposal<'a>) {
        let analysis = self.analysis;
        if self.unit.common().waits() || !is_its_own(analysis, self.unit, "healthChecks") {
            return;
        }
        let mut providers = IndexSet::new();
        for &id in analysis.needs_of(self.unit.phase) {
            let need = analysis.graph().need(id);
            if self.includes(need.object) && analysis.waits().status(id) != NeedStatus::Granted {
                providers.extend(analysis.graph().providers(need.resource));
            }
        }
        let checks = self.unit.kustomization().health_checks();
        for provider in providers
            .into_iter()
            .filter_map(|phase| unit_of(analysis, phase))
        {
            let is_child =
                parent_of(analysis, provider).is_some_and(|parent| parent.phase == self.unit.phase);
            let is_checked = checks
                .iter()
                .any(|check| check.name().str() == provider.name());
            if is_child && !is_checked {
                add_health_check(
                    proposal,
                    analysis,
                    self.unit,
                    &provider.object,
                    &provider.namespace,
                );
            }
        }
    }

    /// The Kustomizations that need a moved object, and get it only because they come after the old one.
    /// They must now come after the new one too.
    fn users(&self) -> Vec<&'a Unit> {
        let graph = self.analysis.graph();
        let mut users = IndexMap::new();
        let waits = self.analysis.waits();
        let events = self
            .objects()
            .flat_map(|placed| [placed.exists, placed.ready]);
        let met: BTreeSet<_> = events.flat_map(|event| waits.needs_met_by(event)).collect();
        for id in met
            .into_iter()
            .filter(|&id| waits.status(id) == NeedStatus::Safe)
        {
            let need = graph.need(id);
            let mut provisions = graph.provisions(need.resource).iter();
            if provisions.any(|given| self.includes(given.object))
                && graph
                    .lineage(need.phase)
                    .all(|phase| phase != self.unit.phase)
                && let Some(user) = self.waiter_for(need.phase)
            {
                users.insert(user.phase, user);
            }
        }
        users
            .into_values()
            .filter(|user| is_its_own(self.analysis, user, "dependsOn"))
            .collect()
    }

    /// Of the Kustomizations at or above `phase`, the one that depends on the old Kustomization, or
    /// else the nearest.
    fn waiter_for(&self, phase: PhaseIndex) -> Option<&'a Unit> {
        let lineage = self.analysis.graph().lineage(phase);
        let above: Vec<&Unit> = lineage
            .filter_map(|phase| unit_of(self.analysis, phase))
            .filter(|unit| unit.kind == PhaseKind::Kustomization)
            .collect();
        let dependant = above.iter().find(|unit| depends_on(unit, self.unit));
        dependant.or(above.first()).copied()
    }

    /// Keeps the old Kustomization from deleting the objects once they have left its directory.
    fn protect(&self, proposal: &mut Proposal<'a>) {
        // Other clusters may share the directory, and prune where this one does not.
        let units = &self.analysis.engine::<Flux>().units;
        let directory = self.unit.directory.iter();
        let mut builders = directory.flat_map(|directory| units.building(directory));
        if !builders.any(|unit| unit.kustomization().prunes()) {
            return;
        }
        for object in self.objects().map(|placed| &placed.object) {
            if is_kept(object) {
                proposal.protected_at.push(
                    object
                        .annotation(PRUNE_KEY)
                        .span
                        .or(object.label(PRUNE_KEY).span),
                );
                continue;
            }
            let summary = format!(
                "keep {} from pruning {} {}",
                self.unit.name(),
                object.kind(),
                object.name()
            );
            proposal.protect(summary, object.span(), move |editor| {
                editor.set(
                    &object.node,
                    &["metadata", "annotations", PRUNE_KEY],
                    &json!("disabled"),
                )
            });
        }
        if self.objects().any(|placed| is_kept(&placed.object)) {
            proposal.notes.push(format!(
                "Once the move has synced, `{PRUNE_KEY}: disabled` can be removed from the moved objects."
            ));
        }
    }
}
