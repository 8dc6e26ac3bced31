//! The causes of all analyses, ranked, and what they add up to in each environment.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Outcome;

use super::Platform;
use crate::analysis::Analysis;
use crate::check::causes::grouping::Grouping;
use crate::check::causes::held_up;
use crate::check::{Cause, Environment, Fault, PrerequisiteClass, Readiness};
use crate::report::verdict::Standing;

pub(super) struct Ranking {
    causes: Vec<Cause>,
    /// By the name of an environment.
    tolls: FxHashMap<String, Toll>,
}

/// What the causes that decide an environment's verdict do to it.
#[derive(Default)]
struct Toll {
    /// The numbers of their groups.
    causes: BTreeSet<usize>,
    /// The ids of the phases that they hold up.
    held_up: BTreeSet<String>,
}

/// A cause before it has its rank. It has the faults that `--since` leaves out too, so that its number
/// is the one that `fix` knows.
struct Group<'a> {
    first: &'a Fault,
    faults: usize,
    findings: Vec<usize>,
    /// The ids of phases.
    held_up: FxHashSet<&'a str>,
}

impl Platform {
    /// The findings, grouped by the change that would mend them. The gravest come first, and of those the
    /// ones that hold up most.
    pub fn causes(&self) -> &[Cause] {
        &self.ranking().causes
    }

    /// The figures behind the verdict of one of [`Platform::environments`], or of several with one verdict.
    pub(crate) fn standing(&self, environments: &[&Environment]) -> Standing {
        let tolls = &self.ranking().tolls;
        let tolls = Vec::from_iter(environments.iter().filter_map(|it| tolls.get(&it.name)));
        let phases: FxHashSet<&String> = environments.iter().flat_map(|it| &it.phases).collect();
        let unread = self.blind_spots.iter().map(|spot| &spot.phase);
        let suspects = self.prerequisites.iter().filter(|needed| {
            needed.class == PrerequisiteClass::Suspect
                && needed.phases.iter().any(|id| phases.contains(id))
        });
        Standing {
            verdict: environments[0].verdict,
            environments: environments.len(),
            phases: phases.len(),
            causes: distinct(tolls.iter().flat_map(|toll| &toll.causes)),
            held_up: distinct(tolls.iter().flat_map(|toll| &toll.held_up)),
            unread: distinct(unread.filter(|id| phases.contains(id))),
            suspects: suspects.count(),
        }
    }

    fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| self.rank())
    }

    fn rank(&self) -> Ranking {
        let mut grouping = Grouping::default();
        let mut groups: Vec<Group<'_>> = Vec::new();
        let mut group_of_fault = FxHashMap::default();
        let mut tolls = FxHashMap::default();
        for (number, analysis) in self.analyses.iter().enumerate() {
            let mut grave: IndexMap<usize, Vec<&Fault>> = IndexMap::new();
            for (index, fault) in analysis.own_faults() {
                let group = grouping.group_of(analysis, fault);
                groups.extend((group == groups.len()).then(|| Group::starting_with(fault)));
                groups[group].faults += 1;
                group_of_fault.insert((number, index), group);
                if fault.outcome <= Outcome::Silent {
                    grave.entry(group).or_default().push(fault);
                }
            }
            self.count_held_up(analysis, &grave, &mut groups, &mut tolls);
        }
        for (index, origin) in self.origins.iter().enumerate() {
            let group = group_of_fault[&(origin.analysis, origin.fault)];
            groups[group].findings.push(index);
        }
        groups.sort_by_key(Group::rank);
        let numbered = groups.into_iter().zip(1..);
        let causes = numbered.filter_map(|(group, id)| self.cause(id, group));
        let mut causes: Vec<Cause> = causes.collect();
        causes.sort_by_key(|cause| (cause.outcome, Reverse(cause.holds_up)));
        Ranking { causes, tolls }
    }

    /// Adds what the `grave` faults of one analysis hold up to their groups and their environments.
    fn count_held_up<'a>(
        &self,
        analysis: &'a Analysis,
        grave: &IndexMap<usize, Vec<&Fault>>,
        groups: &mut [Group<'a>],
        tolls: &mut FxHashMap<String, Toll>,
    ) {
        let faults = Vec::from_iter(grave.values().cloned());
        let held = held_up::phases(analysis, &faults);
        for part in analysis.own_environments() {
            let own = FixedBitSet::from_iter(part.phases.iter().map(|it| it.index()));
            let verdict = self.verdict_of(&part.name);
            let toll = tolls.entry(part.name.clone()).or_default();
            let mut all_held = FixedBitSet::new();
            for ((&group, faults), held) in grave.iter().zip(&held) {
                let is_here = |it: &&Fault| it.phase.is_some_and(|it| own.contains(it.index()));
                if !faults.iter().any(is_here) {
                    continue;
                }
                let outcome = faults[0].outcome;
                let is_deciding = Readiness::of(outcome) == verdict;
                toll.causes.extend(is_deciding.then_some(group));
                // What is silent reports success, so all that waits for it goes on.
                if outcome == Outcome::Silent {
                    continue;
                }
                let ids = held.intersection(&own).map(|it| &*analysis.phases[it].id);
                groups[group].held_up.extend(ids);
                if is_deciding {
                    all_held.union_with(held);
                }
            }
            let held_here = all_held.intersection(&own);
            toll.held_up
                .extend(held_here.map(|it| analysis.phases[it].id.clone()));
        }
    }

    fn verdict_of(&self, environment: &str) -> Option<Readiness> {
        let mut all = self.environments().iter();
        Some(all.find(|it| it.name == environment)?.verdict)
    }

    /// Nothing if none of the group's faults is reported.
    fn cause(&self, id: usize, group: Group<'_>) -> Option<Cause> {
        let findings = group.findings.iter().map(|&index| &self.findings[index]);
        let environments = BTreeSet::from_iter(findings.flat_map(|it| &it.environments));
        Some(Cause {
            id,
            outcome: group.first.outcome,
            summary: self.findings[*group.findings.first()?].message.clone(),
            holds_up: group.held_up.len(),
            environments: environments.into_iter().cloned().collect(),
            findings: group.findings,
        })
    }
}

impl<'a> Group<'a> {
    fn starting_with(first: &'a Fault) -> Group<'a> {
        Group {
            first,
            faults: 0,
            findings: Vec::new(),
            held_up: FxHashSet::default(),
        }
    }

    /// What only a comparison shows is numbered last, so that it shifts no other number.
    fn rank(&self) -> impl Ord + use<> {
        (
            self.first.removal.is_some(),
            self.first.outcome,
            Reverse((self.held_up.len(), self.faults)),
        )
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> usize {
    BTreeSet::from_iter(items).len()
}
