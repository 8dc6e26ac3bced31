//! Moves the objects that a stage cannot apply yet to a new, later Kustomization.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{Need, NeedId, ObjectId};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_render::kustomize;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::{Node, path};

use super::companion::{Companion, Copying};
use super::timing::{retries_slowly, retry_sooner};
use super::written::{
    add_dependency, add_health_check, agrees, depends_on, document_of, is_its_own, to_json,
};
use super::{offer_once, parent_of, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::Placed;
use crate::engines::flux::{Flux, PRUNE_KEY, Unit, is_kept, is_marked};
use crate::fix::{Proposal, Round};

/// Moves all that the fault's Kustomization applies too early for its own releases.
pub(super) fn offer<'a>(
    round: &mut Round<'a, '_>,
    blocked: &[(usize, &'a Fault)],
    index: usize,
    fault: &Fault,
) -> bool {
    let (analysis, graph) = (round.analysis, round.analysis.graph());
    let is_from_inside = |&id: &NeedId| {
        let need = graph.need(id);
        let is_inside = |provider| {
            graph
                .lineage(provider)
                .any(|ancestor| ancestor == need.phase)
        };
        is_movable(analysis, need) && graph.providers(need.resource).into_iter().any(is_inside)
    };
    let siblings = blocked
        .iter()
        .filter(|(_, other)| other.phase == fault.phase);
    let needs: Vec<_> = siblings
        .flat_map(|(_, other)| &other.need_ids)
        .copied()
        .filter(is_from_inside)
        .collect();
    fault.need_ids.iter().any(is_from_inside) && offer_move(round, index, &needs)
}

/// Breaks a longer loop at any Kustomization on it that holds a refused object.
pub(super) fn offer_elsewhere_on_loop(
    round: &mut Round<'_, '_>,
    index: usize,
    fault: &Fault,
) -> bool {
    let (analysis, graph) = (round.analysis, round.analysis.graph());
    let Some(NeedStatus::Blocked(found)) = fault
        .need_ids
        .first()
        .map(|&need| analysis.verdicts().status(need))
    else {
        return false;
    };
    let on_loop = analysis.verdicts().cycles[found]
        .needs
        .iter()
        .map(|&id| graph.need(id));
    on_loop
        .filter(|need| is_movable(analysis, need))
        .any(|need| {
            let is_alike = |&id: &NeedId| {
                (graph.need(id).phase, graph.need(id).resource) == (need.phase, need.resource)
            };
            offer_move(
                round,
                index,
                &graph.need_ids().filter(is_alike).collect::<Vec<_>>(),
            )
        })
}

/// Whether the need keeps an object of a Kustomization out of the cluster.
fn is_movable(analysis: &Analysis, need: &Need) -> bool {
    unit_of(analysis, need.phase).is_some_and(|unit| unit.kind == PhaseKind::Kustomization)
        && need
            .object
            .is_some_and(|id| analysis.assembly.object(id).exists == need.holds)
}

fn offer_move<'a>(round: &mut Round<'a, '_>, fault: usize, needs: &[NeedId]) -> bool {
    let analysis = round.analysis;
    let needs: Vec<_> = needs.iter().map(|&id| analysis.graph().need(id)).collect();
    let Some(unit) = needs.first().and_then(|need| unit_of(analysis, need.phase)) else {
        return false;
    };
    let moved: IndexSet<ObjectId> = needs.iter().filter_map(|need| need.object).collect();
    let plan = Move {
        analysis,
        unit,
        moved,
    };
    Copying::IN_TURN
        .into_iter()
        .any(|copying| match plan.proposal(fault, copying) {
            Ok(proposal) => offer_once(round, proposal),
            Err(obstacle) => {
                let summary = format!(
                    "move {} out of {}, to a Kustomization that depends on it",
                    needs[0].user,
                    unit.name()
                );
                round.explain(vec![fault], summary, needs[0].span, obstacle.to_owned());
                false
            }
        })
}

/// The new Kustomization takes every setting of the old but those that say what it applies and waits for.
/// A trial shows that the moved objects do not miss the ones that change objects.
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

struct Move<'a> {
    analysis: &'a Analysis,
    unit: &'a Unit,
    moved: IndexSet<ObjectId>,
}

impl<'a> Move<'a> {
    fn objects(&self) -> impl Iterator<Item = &'a Placed> {
        self.moved
            .iter()
            .map(|&id| self.analysis.assembly.object(id))
    }

    fn proposal(&self, fault: usize, copying: Copying) -> Result<Proposal<'a>, &'static str> {
        self.can_be_protected()?;
        let mut proposal = Proposal::mending([fault]);
        let mut companion =
            Companion::of(self.analysis, self.unit, "config", is_inherited, copying)?;
        let mut overlays = self.objects().map(|placed| overlay(self.analysis, placed));
        let first = overlays
            .next()
            .flatten()
            .filter(|first| overlays.all(|other| other.as_ref() == Some(first)));
        let common =
            first.ok_or("patches or overlays change it, and they would not move with it")?;
        if !common.is_empty() {
            companion.document["spec"]["commonMetadata"] = Json::Object(common);
        }
        companion.document["spec"]["dependsOn"] = json!([{"name": self.unit.name()}]);
        self.wait_for_providers(&mut proposal);
        if retries_slowly(self.unit) {
            retry_sooner(&mut proposal, self.analysis, self.unit);
        }
        let files = self.move_documents(&mut proposal, &companion.directory);
        companion.add_to(
            &mut proposal,
            format!(
                "add the Kustomization {}, after {}",
                companion.name,
                self.unit.name()
            ),
            &files,
        );
        for user in self.users() {
            add_dependency(&mut proposal, user, &companion.name, &self.unit.namespace);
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
        if self.unit.spec().field("suspend").is_true() {
            return Err("its Kustomization is suspended, so no protection would reach it");
        }
        Ok(())
    }

    /// Makes the old Kustomization wait for those of its children that the objects need.
    fn wait_for_providers(&self, proposal: &mut Proposal<'a>) {
        let (analysis, graph) = (self.analysis, self.analysis.graph());
        let needs = graph
            .need_ids()
            .filter(|&id| analysis.verdicts().status(id) != NeedStatus::Granted)
            .map(|id| graph.need(id));
        let needs = needs.filter(|need| need.object.is_some_and(|id| self.moved.contains(&id)));
        let providers: IndexSet<_> = needs
            .flat_map(|need| graph.providers(need.resource))
            .collect();
        let children = providers
            .into_iter()
            .filter_map(|phase| unit_of(analysis, phase));
        let checks = self.unit.spec().field("healthChecks").items();
        for child in children.filter(|child| {
            parent_of(analysis, child).is_some_and(|parent| parent.phase == self.unit.phase)
        }) {
            let is_checked = checks
                .iter()
                .any(|check| check.field("name").str() == child.name());
            if !self.unit.spec().field("wait").is_true()
                && !is_checked
                && is_its_own(analysis, self.unit, "healthChecks")
            {
                add_health_check(
                    proposal,
                    analysis,
                    self.unit,
                    &child.object,
                    &child.namespace,
                );
            }
        }
    }

    /// Returns the names of the new files.
    fn move_documents(&self, proposal: &mut Proposal<'a>, directory: &str) -> Vec<String> {
        let sources = self.analysis.sources();
        let mut by_file: IndexMap<String, Vec<&'a Placed>> = IndexMap::new();
        for placed in self.objects() {
            let file = sources
                .file_of(placed.object.node.span)
                .map(|file| file.path.clone());
            by_file
                .entry(file.unwrap_or_default())
                .or_default()
                .push(placed);
        }
        let mut names = IndexSet::new();
        for (file, objects) in by_file {
            let target = path::child(directory, path::file_name(&file));
            names.insert(path::file_name(&file).to_owned());
            let is_scanned = self.is_scanned(&file);
            let listing = listing_of(self.analysis, &file);
            let lacking: Vec<_> = objects
                .iter()
                .map(|placed| lacks_its_namespace(self.analysis, placed))
                .collect();
            let first = &objects[0].object;
            let others = if objects.len() > 1 {
                format!(" and {} more", objects.len() - 1)
            } else {
                String::new()
            };
            proposal.act(
                format!("move {} {}{others} to {target}", first.kind(), first.name()),
                first.span(),
                move |editor| {
                    for (placed, lacking) in objects.iter().zip(&lacking) {
                        if let Some(document) = lacking {
                            editor.set(
                                document,
                                &["metadata", "namespace"],
                                &json!(placed.namespace),
                            )?;
                        }
                        let text = editor.take_document(&placed.object.node)?;
                        editor.add_document(&target, &text)?;
                    }
                    // A file that is listed from elsewhere has to stay, even if it is empty.
                    let is_removed =
                        (is_scanned || listing.is_some()) && editor.remove_if_empty(&file);
                    listing
                        .iter()
                        .filter(|_| is_removed)
                        .try_for_each(|entry| editor.remove(entry))
                },
            );
        }
        names.into_iter().collect()
    }

    /// Whether the file is applied only because it lies in a directory that has no kustomization.
    fn is_scanned(&self, file: &str) -> bool {
        let top = self.unit.directory.as_deref().unwrap_or_default();
        let mut around = path::ancestors(file)
            .skip(1)
            .take_while(|outer| path::within(top, outer).is_some());
        path::within(top, file).is_some()
            && around.all(|outer| kustomize::file_in(self.analysis.sources(), outer).is_none())
    }

    /// The Kustomizations that could count on the moved objects, because they come after the old one.
    fn users(&self) -> Vec<&'a Unit> {
        let (analysis, graph) = (self.analysis, self.analysis.graph());
        let is_moved = |need: &&Need| {
            graph
                .provisions(need.resource)
                .iter()
                .any(|given| given.object.is_some_and(|id| self.moved.contains(&id)))
        };
        let safe = graph
            .need_ids()
            .filter(|&id| analysis.verdicts().status(id) == NeedStatus::Safe)
            .map(|id| graph.need(id));
        let mut users = IndexMap::new();
        for need in safe.filter(is_moved).filter(|need| {
            graph
                .lineage(need.phase)
                .all(|phase| phase != self.unit.phase)
        }) {
            let around = || {
                graph
                    .lineage(need.phase)
                    .filter_map(|phase| unit_of(analysis, phase))
                    .filter(|unit| unit.kind == PhaseKind::Kustomization)
            };
            users.extend(
                around()
                    .find(|unit| depends_on(unit, self.unit))
                    .or(around().next())
                    .map(|unit| (unit.phase, unit)),
            );
        }
        users
            .into_values()
            .filter(|user| is_its_own(analysis, user, "dependsOn"))
            .collect()
    }

    fn protect(&self, proposal: &mut Proposal<'a>) {
        // Other clusters may share the directory, and prune where this one does not.
        let mut units = self.analysis.engine::<Flux>().units.iter();
        if !units.any(|unit| {
            unit.directory == self.unit.directory && unit.spec().field("prune").is_true()
        }) {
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

/// The entry for `file` in the kustomization beside it, unless it is the only one.
fn listing_of(analysis: &Analysis, file: &str) -> Option<Node> {
    let directory = path::parent(file);
    let index = analysis
        .sources()
        .file(&kustomize::file_in(analysis.sources(), directory)?)
        .ok()?
        .yaml()
        .single()
        .ok()?;
    let entries = index.field("resources").items();
    entries
        .iter()
        .find(|entry| {
            entries.len() > 1 && path::join(directory, entry.str()).as_deref() == Some(file)
        })
        .cloned()
}

/// The object's document, if an overlay gives the object its namespace.
fn lacks_its_namespace(analysis: &Analysis, placed: &Placed) -> Option<Node> {
    let lacks_it = |written: &Node| {
        !agrees(
            written.at("metadata.namespace"),
            placed.object.metadata().field("namespace"),
        )
    };
    document_of(analysis, &placed.object)
        .filter(|written| !placed.namespace.is_empty() && lacks_it(written))
}

/// The `commonMetadata` that turns the object's document into the object, if that and a namespace
/// are all that it takes.
fn overlay(analysis: &Analysis, placed: &Placed) -> Option<Map<String, Json>> {
    let (mut written, rendered) = (document_of(analysis, &placed.object)?, &placed.object.node);
    if let Some(namespace) = rendered.field("metadata").get("namespace") {
        written.slot("metadata").set("namespace", namespace.clone());
    }
    let mut common = Map::new();
    for key in ["labels", "annotations"] {
        for entry in rendered.field("metadata").field(key).entries() {
            if !agrees(
                written.field("metadata").field(key).field(&entry.key),
                &entry.value,
            ) {
                common.entry(key).or_insert(json!({}))[entry.key.as_str()] = to_json(&entry.value);
                written
                    .slot("metadata")
                    .slot(key)
                    .set(&entry.key, entry.value.clone());
            }
        }
    }
    (agrees(&written, rendered) && !is_unknown(&placed.namespace)).then_some(common)
}
