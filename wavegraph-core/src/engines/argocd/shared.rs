//! Objects that several Applications apply. Each writes its own tracking mark on the object, so all
//! but the last to sync are OutOfSync (`util/argo/resource_tracking.go`, `controller/state.go`).

use indexmap::IndexMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_source::manifest::Delivery;

use super::sync::HOOK;
use super::{Application, ArgoCd, HealthGate, SyncStep, in_force};
use crate::engines::{Assembly, Placed};

/// An Application that its parent waits for, and that another can put out of sync.
pub(crate) struct Sharing {
    pub(crate) application: PhaseIndex,
    /// The Application, as its parent applies it.
    pub(crate) declaration: ObjectId,
    pub(crate) object: ObjectId,
    /// The other Application's copy.
    pub(crate) rival: ObjectId,
    /// How grave it is, if it is sure to leave the parent's sync waiting.
    pub(crate) outcome: Option<Outcome>,
}

/// At most one for each Application, the gravest.
pub(super) fn find(assembly: &Assembly, engine: &ArgoCd) -> Vec<Sharing> {
    let mut copies: IndexMap<_, Vec<ObjectId>> = IndexMap::new();
    let is_tested = |application: &&Application| engine.settings[&application.home].tests_sync();
    for application in engine.applications.iter().filter(is_tested) {
        for id in application.steps.iter().flat_map(SyncStep::objects) {
            let placed = assembly.object(id);
            if is_tracked(placed) {
                let object = &placed.object;
                let name = (
                    object.group(),
                    object.kind(),
                    placed.namespace.as_str(),
                    object.name(),
                );
                copies
                    .entry((application.home, placed.cluster, name))
                    .or_default()
                    .push(id);
            }
        }
    }
    let mut found: IndexMap<PhaseIndex, Sharing> = IndexMap::new();
    for copies in copies.values().filter(|copies| copies.len() > 1) {
        for &object in copies {
            let Some(sharing) = sharing(assembly, engine, object, copies) else {
                continue;
            };
            let rank = |sharing: &Sharing| sharing.outcome.unwrap_or(Outcome::Advice);
            if found
                .get(&sharing.application)
                .is_none_or(|known| rank(&sharing) < rank(known))
            {
                found.insert(sharing.application, sharing);
            }
        }
    }
    found.into_values().collect()
}

/// CRDs get no mark, and hooks do not count for the sync status. A stand-in's name is a guess.
fn is_tracked(placed: &Placed) -> bool {
    let object = &placed.object;
    let is_hook =
        !object.annotation(HOOK).is_null() || !object.annotation("helm.sh/hook").is_null();
    !object.is_crd()
        && !is_hook
        && !object.name().is_empty()
        && object.cataloged.is_none()
        && object.delivery != Delivery::RunTime
}

fn sharing(
    assembly: &Assembly,
    engine: &ArgoCd,
    object: ObjectId,
    copies: &[ObjectId],
) -> Option<Sharing> {
    let application = engine.application(assembly.object(object).phase)?;
    // The last copy is the likeliest to be applied last, and so to keep the mark.
    let rival = *copies
        .iter()
        .rfind(|&&copy| assembly.object(copy).phase != application.phase)?;
    let declaration = assembly.creator(application.phase)?;
    let declared = assembly.object(declaration);
    let parent = engine.application(declared.phase)?;
    let settings = &engine.settings[&parent.home];
    let holds_a_wave = parent.goes_on_after(declared.step);
    let has_grandparent = assembly.creator(parent.phase).is_some();
    if in_force::gate_for(assembly, settings, declaration) == HealthGate::None
        || !(holds_a_wave || has_grandparent)
    {
        return None;
    }
    let kind = assembly.object(object).object.kind();
    let ignored = application.object.spec().field("ignoreDifferences").items();
    let stays_out_of_sync = application.is_automated()
        && !application.heals_itself()
        && !ignored
            .iter()
            .any(|entry| entry.field("kind").str() == kind || entry.field("kind").str() == "*");
    let outcome = if holds_a_wave && stays_out_of_sync && settings.insists_on_synced() {
        outcome(
            assembly,
            engine.application(assembly.object(rival).phase)?,
            declared,
        )
    } else {
        None
    };
    Some(Sharing {
        application: application.phase,
        declaration,
        object,
        rival,
        outcome,
    })
}

/// What happens to the wave of `declared` when `rival` takes the object over.
fn outcome(assembly: &Assembly, rival: &Application, declared: &Placed) -> Option<Outcome> {
    let sibling = assembly.creator(rival.phase).map(|id| assembly.object(id));
    match sibling.filter(|sibling| sibling.phase == declared.phase) {
        // The first sync has passed this wave by then. The next one will not.
        Some(sibling) if sibling.step > declared.step => Some(Outcome::Fragile),
        // The rival came first and does not take the object back, so it is the one out of sync.
        Some(sibling) if sibling.step < declared.step && !rival.heals_itself() => None,
        _ => Some(Outcome::Race),
    }
}
