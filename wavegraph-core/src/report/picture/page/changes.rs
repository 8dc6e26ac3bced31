//! How the fixed order differs from today's.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use wavegraph_graph::drawing::{Card, Edge, EdgeKind};

use crate::check::Finding;
use crate::report::picture::Picture;

/// Phases are named by their ids.
#[derive(Default, Serialize)]
pub(super) struct Changes {
    /// The findings that are gone.
    mended: Vec<Finding>,
    /// The findings that are new, which may be milder forms of mended ones.
    arisen: Vec<Finding>,
    added: Vec<String>,
    removed: Vec<String>,
    /// The phases that declare another sync wave.
    renumbered: Vec<Shift<Option<i64>>>,
    /// The phases that start in another round.
    moved: Vec<Shift<usize>>,
    /// The order that is enforced and was not.
    new_waits: Vec<Edge>,
    /// The order that was enforced and no longer is.
    dropped_waits: Vec<Edge>,
}

#[derive(Serialize)]
struct Shift<T> {
    phase: String,
    from: T,
    to: T,
}

impl Changes {
    pub(super) fn between(today: &Picture, fixed: &Picture) -> Changes {
        let mut changes = Changes {
            mended: findings_only_in(today, fixed),
            arisen: findings_only_in(fixed, today),
            new_waits: waits_only_in(fixed, today),
            dropped_waits: waits_only_in(today, fixed),
            ..Changes::default()
        };
        let (before, after) = (cards_by_id(today), cards_by_id(fixed));
        for new in &fixed.drawing.phases {
            let Some(old) = before.get(new.id.as_str()) else {
                changes.added.push(new.id.clone());
                continue;
            };
            changes.renumbered.extend(shift(old, new, |it| it.wave));
            changes.moved.extend(shift(old, new, |it| it.column));
        }
        for old in &today.drawing.phases {
            if !after.contains_key(old.id.as_str()) {
                changes.removed.push(old.id.clone());
            }
        }
        changes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.mended.is_empty()
            && self.arisen.is_empty()
            && self.added.is_empty()
            && self.removed.is_empty()
            && self.renumbered.is_empty()
            && self.moved.is_empty()
            && self.new_waits.is_empty()
            && self.dropped_waits.is_empty()
    }
}

fn cards_by_id(picture: &Picture) -> FxHashMap<&str, &Card> {
    let cards = picture.drawing.phases.iter();
    cards.map(|card| (card.id.as_str(), card)).collect()
}

fn shift<T: PartialEq>(old: &Card, new: &Card, value: fn(&Card) -> T) -> Option<Shift<T>> {
    let (from, to) = (value(old), value(new));
    (from != to).then(|| Shift {
        phase: new.id.clone(),
        from,
        to,
    })
}

fn findings_only_in(one: &Picture, other: &Picture) -> Vec<Finding> {
    let known: FxHashSet<_> = other.findings.iter().map(identity).collect();
    let findings = one.findings.iter();
    let only = findings.filter(|finding| !known.contains(&identity(finding)));
    only.cloned().collect()
}

/// Edits shift lines and the waves that messages name, so neither tells findings apart.
fn identity(finding: &Finding) -> impl Eq + std::hash::Hash {
    (
        &finding.rule,
        finding.outcome,
        &finding.phase,
        &finding.need,
    )
}

fn waits_only_in(one: &Picture, other: &Picture) -> Vec<Edge> {
    let known: FxHashSet<_> = waits(other).map(|edge| (&edge.from, &edge.to)).collect();
    let only = waits(one).filter(|edge| !known.contains(&(&edge.from, &edge.to)));
    only.cloned().collect()
}

fn waits(picture: &Picture) -> impl Iterator<Item = &Edge> {
    let edges = picture.drawing.edges.iter();
    edges.filter(|edge| edge.kind == EdgeKind::Enforced)
}
