//! The results of several analyses as one list each. What environments have in common is told once.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxHashSet;
use wavegraph_graph::{Assumption, BlindSpot};

use crate::analysis::Analysis;
use crate::check::{Finding, Prerequisite, suppress};

/// The fault behind a finding.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) analysis: usize,
    pub(crate) fault: usize,
}

/// Gravest first.
pub(super) fn findings(analyses: &[Analysis]) -> (Vec<Finding>, Vec<Origin>) {
    let mut merged: IndexMap<_, (Finding, Origin, usize)> = IndexMap::new();
    for (number, analysis) in analyses.iter().enumerate() {
        for (index, fault) in analysis.own_faults() {
            if fault.is_old {
                continue;
            }
            let finding = analysis.finding(fault);
            let origin = Origin {
                analysis: number,
                fault: index,
            };
            // Two faults of one analysis are two findings, however alike.
            let apart = (analyses.len() == 1).then_some(index);
            let subject = (finding.phase.clone(), finding.message.clone());
            match merged.entry((
                apart,
                fault.rule,
                fault.outcome,
                subject,
                finding.location.clone(),
            )) {
                Entry::Vacant(new) => {
                    new.insert((finding, origin, 1));
                }
                Entry::Occupied(known) => {
                    let (first, _, count) = known.into_mut();
                    first.environments.extend(finding.environments);
                    first.environments.sort();
                    first.environments.dedup();
                    *count += 1;
                }
            }
        }
    }
    let mut all: Vec<_> = merged.into_values().collect();
    // A suppression that one environment needs is in use.
    all.retain(|(finding, _, count)| finding.rule != suppress::RULE_ID || *count >= analyses.len());
    all.sort_by_key(|(finding, ..)| finding.outcome);
    let pairs = all
        .into_iter()
        .map(|(finding, origin, _)| (finding, origin));
    pairs.unzip()
}

pub(super) fn prerequisites(analyses: &[Analysis]) -> Vec<Prerequisite> {
    if let [only] = analyses {
        return only.prerequisites().to_vec();
    }
    let mut merged: IndexMap<String, Prerequisite> = IndexMap::new();
    for analysis in analyses {
        let own = own_ids(analysis);
        for mut needed in analysis.prerequisites().iter().cloned() {
            needed.phases.retain(|phase| own.contains(phase.as_str()));
            match merged.entry(needed.need.clone()) {
                Entry::Vacant(_) if needed.phases.is_empty() => {}
                Entry::Vacant(new) => {
                    new.insert(needed);
                }
                Entry::Occupied(_) if needed.phases.is_empty() => {}
                Entry::Occupied(known) => absorb(known.into_mut(), needed),
            }
        }
    }
    merged.sort_keys();
    merged.into_values().collect()
}

/// The more worrying class speaks for both.
fn absorb(known: &mut Prerequisite, mut other: Prerequisite) {
    if other.class < known.class {
        (known.class, known.hint, known.location) = (other.class, other.hint, other.location);
    }
    other.phases.retain(|phase| !known.phases.contains(phase));
    known.phases.extend(other.phases);
    known.keys.extend(other.keys);
    known.keys.sort();
    known.keys.dedup();
}

/// Those of one phase lie together.
pub(super) fn blind_spots(analyses: &[Analysis]) -> Vec<BlindSpot> {
    let mut by_phase: IndexMap<String, Vec<BlindSpot>> = IndexMap::new();
    for analysis in analyses {
        let own = own_ids(analysis);
        for spot in analysis.blind_spots() {
            if own.contains(spot.phase.as_str()) {
                let spots = by_phase.entry(spot.phase.clone()).or_default();
                let is_new = analyses.len() == 1 || !spots.contains(&spot);
                spots.extend(is_new.then_some(spot));
            }
        }
    }
    by_phase.into_values().flatten().collect()
}

pub(super) fn assumptions(analyses: &[Analysis]) -> Vec<Assumption> {
    let mut merged = Vec::new();
    let mut seen = FxHashSet::default();
    for analysis in analyses {
        let own = own_ids(analysis);
        let mut all = analysis.waits().assumptions(&analysis.locator());
        if analyses.len() > 1 {
            all.retain(|it| {
                own.contains(it.phase.as_str())
                    && seen.insert((it.phase.clone(), it.need.clone(), it.reason.clone()))
            });
        }
        merged.extend(all);
    }
    merged
}

fn own_ids(analysis: &Analysis) -> FxHashSet<&str> {
    let phases = analysis.own_phases().into_iter();
    phases
        .map(|it| analysis.phases[it.index()].id.as_str())
        .collect()
}
