//! Adds the namespace that a `dependsOn` entry lacks, if just one unit of another namespace has its name.

use serde_json::json;

use super::written::span_of;
use super::{all_units, unit_at_fault};
use crate::check::Fault;
use crate::check::rules::missing_provider;
use crate::engines::flux::Unit;
use crate::fix::{Proposal, Round};

pub(super) fn offer(round: &mut Round<'_, '_>, index: usize, fault: &Fault) -> bool {
    if fault.rule != missing_provider::RULE.id {
        return false;
    }
    let analysis = round.analysis;
    let Some(unit) = unit_at_fault(analysis, fault) else {
        return false;
    };
    let mut entries = unit.common().depends_on().iter();
    let Some(entry) = entries.find(|it| it.name().span == fault.span && it.namespace().is_null())
    else {
        return false;
    };
    let candidates: Vec<&Unit> = all_units(analysis)
        .filter(|other| other.cluster == unit.cluster && other.kind == unit.kind)
        .filter(|other| other.name() == entry.name().str())
        .collect();
    let [target] = candidates[..] else {
        return false;
    };
    // Then it is found, and the fault is another.
    if target.namespace == unit.namespace {
        return false;
    }
    let mut proposal = Proposal::fixing([index]);
    let summary = format!(
        "point {}'s dependsOn at {} in {}",
        unit.name(),
        target.name(),
        target.namespace
    );
    proposal.act(summary, fault.span.or(span_of(unit)), move |editor| {
        editor.set(entry.node, &["namespace"], &json!(target.namespace))
    });
    round.offer_once(proposal)
}
