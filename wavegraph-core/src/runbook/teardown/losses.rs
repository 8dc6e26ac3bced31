//! What each step destroys, and what it leaves with no owner.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_render::catalog::Content;

use super::objects::EarlyDeletions;
use super::scope::Scope;
use super::sweep::{Cause, Deletion, Sweep};
use super::volumes::Storage;
use crate::engines::DiagnosticKind;
use crate::runbook::context::RunbookContext;
use crate::runbook::{Instruction, InstructionKind, prose};

/// For a kind of which the catalog knows nothing.
const UNKNOWN_CONTENT: &str = "whatever their controllers made or stored for";

/// A sentence about a loss, without the names of the objects. Objects with the same loss are named together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Loss<'a> {
    is_destroyed: bool,
    what: &'a str,
    namespace: &'a str,
    reason: &'static str,
}

/// What becomes of one object's data, machines or cloud resources.
struct ObjectLoss<'a> {
    object: ObjectId,
    /// The phase whose step reports it.
    turn: PhaseIndex,
    loss: Loss<'a>,
}

/// The losses of each phase's step, whichever phase the objects belong to.
pub(super) struct Losses<'a> {
    context: &'a RunbookContext<'a>,
    objects: FxHashMap<PhaseIndex, Vec<ObjectLoss<'a>>>,
    namespaces: FxHashMap<PhaseIndex, Vec<&'a str>>,
    /// The phases that are deleted although not all of their content is known.
    unread: FxHashMap<PhaseIndex, Vec<PhaseIndex>>,
}

impl<'a> Losses<'a> {
    /// `order` lists every phase, as the steps do.
    pub(super) fn new(
        context: &'a RunbookContext<'a>,
        scope: &Scope<'_>,
        early_deletions: &EarlyDeletions<'_>,
        order: &[PhaseIndex],
    ) -> Losses<'a> {
        let sweep = simulate(context, scope, early_deletions, order);
        let judge = Judge {
            context,
            scope,
            sweep: &sweep,
            storage: Storage::new(context),
        };
        let mut losses = Losses {
            context,
            objects: FxHashMap::default(),
            namespaces: FxHashMap::default(),
            unread: FxHashMap::default(),
        };
        for (id, _) in context.analysis.assembly.objects() {
            if let Some(lost) = judge.loss(id) {
                losses.objects.entry(lost.turn).or_default().push(lost);
            }
        }
        for (&(_, namespace), &turn) in &sweep.namespaces {
            losses.namespaces.entry(turn).or_default().push(namespace);
        }
        let unread = partly_unknown(context);
        for (&phase, &turn) in sweep
            .emptied
            .iter()
            .filter(|(phase, _)| unread.contains(phase))
        {
            losses.unread.entry(turn).or_default().push(phase);
        }
        losses
    }

    /// Every object is named, however many there are.
    pub(super) fn of(&self, phases: &[PhaseIndex]) -> Vec<Instruction> {
        let mut sentences: IndexMap<Loss<'_>, IndexSet<String>> = IndexMap::new();
        for lost in phases
            .iter()
            .filter_map(|phase| self.objects.get(phase))
            .flatten()
        {
            let object = &self.context.analysis.assembly.object(lost.object).object;
            sentences.entry(lost.loss).or_default().insert(format!(
                "{}/{}",
                object.kind(),
                object.name()
            ));
        }
        let mut instructions: Vec<_> = sentences
            .into_iter()
            .map(|(loss, names)| loss.say(names))
            .collect();

        let namespaces: Vec<_> = phases
            .iter()
            .filter_map(|phase| self.namespaces.get(phase))
            .flatten()
            .collect();
        if !namespaces.is_empty() {
            instructions.push(InstructionKind::Destroys.says(format!(
                "everything in the namespace{} {}, with the data of any claim that a chart, an operator or a person made there.",
                if namespaces.len() == 1 { "" } else { "s" },
                prose::names(namespaces)
            )));
        }
        let unread: Vec<_> = phases
            .iter()
            .filter_map(|phase| self.unread.get(phase))
            .flatten()
            .copied()
            .collect();
        if !unread.is_empty() {
            instructions.push(InstructionKind::Destroys.says(format!(
                "any data in the parts of {} that were not read. Look for claims first.",
                self.context.names(&unread, usize::MAX)
            )));
        }
        instructions
    }
}

impl Loss<'_> {
    fn say(self, objects: IndexSet<String>) -> Instruction {
        let kind = if self.is_destroyed {
            InstructionKind::Destroys
        } else {
            InstructionKind::Orphans
        };
        let place = match self.namespace {
            "" => String::new(),
            namespace => format!(" in namespace `{namespace}`"),
        };
        kind.says(format!(
            "{} {}{place}{}.",
            self.what,
            prose::names(objects),
            self.reason
        ))
    }
}

/// Goes through the steps in order, and records what each one deletes.
fn simulate<'a>(
    context: &'a RunbookContext<'a>,
    scope: &Scope<'_>,
    early_deletions: &EarlyDeletions<'_>,
    order: &[PhaseIndex],
) -> Sweep<'a> {
    let mut going: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &phase in order.iter().filter(|&&phase| scope.goes(phase)) {
        going
            .entry(scope.deleted_with(phase))
            .or_default()
            .push(phase);
    }
    let mut sweep = Sweep::new(context);
    for &turn in order {
        sweep.delete(early_deletions.custom_resources(turn).to_vec(), turn);
        for &phase in going.get(&turn).into_iter().flatten() {
            sweep.empty(phase, turn);
        }
    }
    sweep
}

/// Phases with a blind spot, or with a StatefulSet from the catalog, which does not list its claims.
fn partly_unknown(context: &RunbookContext<'_>) -> FxHashSet<PhaseIndex> {
    let assembly = &context.analysis.assembly;
    let blind = assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread);
    let sketched = assembly
        .objects()
        .filter(|(_, it)| it.object.cataloged.is_some() && it.object.kind() == "StatefulSet");
    let phases = blind
        .map(|diagnostic| diagnostic.phase)
        .chain(sketched.map(|(_, placed)| placed.phase));

    phases
        .filter(|&phase| !context.undoing(phase).tells_own_losses)
        .collect()
}

/// Decides whether the content of each object is destroyed or left behind.
struct Judge<'a, 'b> {
    context: &'a RunbookContext<'a>,
    scope: &'b Scope<'b>,
    sweep: &'b Sweep<'a>,
    storage: Storage<'a>,
}

impl<'a> Judge<'a, '_> {
    /// `None` for an object that holds nothing.
    fn loss(&self, id: ObjectId) -> Option<ObjectLoss<'a>> {
        let catalog = self.context.catalog();
        let placed = self.context.analysis.assembly.object(id);
        let is_unknown =
            !catalog.knows_deletion_of(&placed.object) && self.sweep.deletion(id).is_some();
        let unknown = is_unknown.then(|| Content {
            what: UNKNOWN_CONTENT,
            is_left: false,
            claims: Vec::new(),
        });
        let content = catalog.content(&placed.object).or(unknown)?;
        let is_protected = self.scope.is_protected(id);
        let end = self.end_of(id, &content);
        let is_destroyed = end.is_some() && !self.storage.retains(placed, &content.claims);
        let reason = match end {
            Some(end) if is_destroyed => reason_to_destroy(end.cause, is_protected),
            Some(_) => ": the claims go, but the reclaim policy retains the volumes",
            None if self.sweep.deletion(id).is_some() => "",
            None if is_protected => ", which the repository protects",
            None => ", which no step deletes",
        };
        Some(ObjectLoss {
            object: id,
            turn: end.map_or_else(|| self.scope.deleted_with(placed.phase), |end| end.turn),
            loss: Loss {
                is_destroyed,
                what: content.what,
                namespace: &placed.namespace,
                reason,
            },
        })
    }

    /// When the content goes. Claims that outlive their maker still go with their namespace.
    fn end_of(&self, id: ObjectId, content: &Content<'_>) -> Option<Deletion> {
        if !content.is_left {
            return self.sweep.deletion(id);
        }
        let placed = self.context.analysis.assembly.object(id);
        let turn = *self
            .sweep
            .namespaces
            .get(&(placed.cluster, placed.namespace.as_str()))?;
        (!content.claims.is_empty()).then_some(Deletion {
            turn,
            cause: Cause::Namespace,
        })
    }
}

/// The end of the sentence that says that something is destroyed.
fn reason_to_destroy(cause: Cause, is_protected: bool) -> &'static str {
    match cause {
        Cause::Namespace if is_protected => {
            ", since the namespace goes, which no protection withstands"
        }
        Cause::Namespace => ", since the namespace goes",
        Cause::Crd if is_protected => ", since the CRD goes, which no protection withstands",
        Cause::Crd => ", since the CRD goes",
        Cause::Itself if is_protected => {
            ". Protection is of no use, since the namespace or the CRD goes too"
        }
        Cause::Itself => "",
    }
}
