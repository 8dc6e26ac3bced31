//! Objects that several Applications apply. Each writes its own tracking mark on the object, so all
//! but the last to sync are OutOfSync (`util/argo/resource_tracking.go`, `controller/state.go`).

use indexmap::IndexMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::{ClusterId, ObjectId, PhaseIndex};
use wavegraph_source::manifest::Delivery;

use super::model::Annotations;
use super::{Application, ArgoCd, in_force};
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

impl Sharing {
    /// The graver, the smaller.
    fn rank(&self) -> Outcome {
        self.outcome.unwrap_or(Outcome::Advice)
    }
}

/// What makes two manifests the same live object to one Argo CD.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    home: ClusterId,
    cluster: ClusterId,
    group: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
}

/// At most one for each Application, the gravest.
pub(super) fn find(assembly: &Assembly, engine: &ArgoCd) -> Vec<Sharing> {
    let copies = copies_of_objects(assembly, engine);
    let mut found: IndexMap<PhaseIndex, Sharing> = IndexMap::new();
    for copies in copies.values().filter(|copies| copies.len() > 1) {
        for &object in copies {
            let Some(sharing) = sharing(assembly, engine, object, copies) else {
                continue;
            };
            if found
                .get(&sharing.application)
                .is_none_or(|known| sharing.rank() < known.rank())
            {
                found.insert(sharing.application, sharing);
            }
        }
    }
    found.into_values().collect()
}

/// Each tracked object's copies, where there is a health check for Applications.
fn copies_of_objects<'a>(
    assembly: &'a Assembly,
    engine: &ArgoCd,
) -> IndexMap<Identity<'a>, Vec<ObjectId>> {
    let mut copies: IndexMap<_, Vec<ObjectId>> = IndexMap::new();
    for application in &engine.applications {
        if engine.settings.of(application.phase).script.is_null() {
            continue;
        }
        for id in application.object_ids() {
            let placed = assembly.object(id);
            if is_tracked(placed) {
                let identity = Identity {
                    home: application.home,
                    cluster: placed.cluster,
                    group: placed.object.group(),
                    kind: placed.object.kind(),
                    namespace: &placed.namespace,
                    name: placed.object.name(),
                };
                copies.entry(identity).or_default().push(id);
            }
        }
    }
    copies
}

/// CRDs get no mark, and hooks do not count for the sync status. An object from the catalog is left
/// out because its name is a guess.
fn is_tracked(placed: &Placed) -> bool {
    let object = &placed.object;
    !object.is_crd()
        && !Annotations::of(object).is_hook()
        && !object.name().is_empty()
        && object.cataloged.is_none()
        && object.delivery != Delivery::RunTime
}

/// `None` if no other Application has a copy, or nothing waits for the one that applies `object`.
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
    let gate = in_force::gate_for(assembly, engine.settings.of(parent.phase), declaration);
    let holds_a_wave = parent.goes_on_after(declared.step);
    let has_grandparent = assembly.creator(parent.phase).is_some();
    if !gate.tests_sync || !(holds_a_wave || has_grandparent) {
        return None;
    }
    let kind = assembly.object(object).object.kind();
    let mut ignored = application.spec().ignore_differences().iter();
    let ignores_kind = ignored.any(|entry| entry.kind() == kind || entry.kind() == "*");
    let stays_out_of_sync =
        application.is_automated() && !application.heals_itself() && !ignores_kind;
    let outcome = if holds_a_wave && stays_out_of_sync && gate.insists_on_synced {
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
