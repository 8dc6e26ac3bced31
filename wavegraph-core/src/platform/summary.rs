//! Gathers what the reports of `check` tell.

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;
use wavegraph_source::Location;

use super::{Platform, Policy};
use crate::analysis::Analysis;
use crate::check::since::{self, Clues};
use crate::check::{Cause, Environment, Fault, Finding};
use crate::report::account::{Account, Told};
use crate::report::summary::{Entry, Level, Summary};
use crate::report::verdict::Verdict;

/// With more environments than this, those with the same verdict are told together.
const FEW_ENVIRONMENTS: usize = 8;
/// The most findings of a cause whose lines are looked for among those that a change touched.
const MOST_TRACED: usize = 200;

impl Platform {
    pub(super) fn summary(&self, policy: &Policy) -> Summary<'_> {
        let entries = self.faults().map(|(analysis, fault, finding)| Entry {
            finding,
            local: local_place(analysis, fault, finding),
            level: self.level(finding, policy),
            identity: since::identity(analysis.graph(), fault),
            related: fault.related_places(analysis),
        });
        let mut entries: Vec<Entry> = entries.collect();
        entries.sort_by_key(|entry| entry.level != Level::Error);
        Summary {
            names: self.names(),
            environments: self.environments(),
            skipped: self.skipped(),
            warnings: self.warnings(),
            entries,
            prerequisites: &self.prerequisites,
            blind_spots: &self.blind_spots,
            since: self.since(),
            directory: self.place_in_work_tree().unwrap_or_default(),
        }
    }

    pub(super) fn account(&self, policy: &Policy) -> Account<'_> {
        let told = self.causes().iter().map(|cause| self.tell(cause, policy));
        let mut causes: Vec<Told<'_>> = told.collect();
        causes.sort_by_key(|told| told.level);
        let mut account = Account {
            summary: self.summary(policy),
            verdicts: self.verdicts(),
            causes,
            prerequisites: self.new_prerequisites(),
            blind_spots: self.new_blind_spots(),
            order: &self.earlier.order,
            next: None,
        };
        self.advise(&mut account);
        account
    }

    fn level(&self, finding: &Finding, policy: &Policy) -> Level {
        match finding.outcome {
            _ if self.is_failure(finding, policy) => Level::Error,
            outcome if outcome <= Outcome::Fragile => Level::Warning,
            _ => Level::Note,
        }
    }

    fn verdicts(&self) -> Vec<Verdict<'_>> {
        let before = |it: &Environment| self.earlier.verdicts.get(&it.name).copied();
        let mut environments = Vec::from_iter(self.environments());
        environments.sort_by_key(|it| (it.verdict, before(it)));
        let are_many = environments.len() > FEW_ENVIRONMENTS;
        let go_together = |a: &&Environment, b: &&Environment| {
            are_many && (a.verdict, before(a)) == (b.verdict, before(b))
        };
        let mut verdicts = Vec::new();
        for alike in environments.chunk_by(go_together) {
            verdicts.push(Verdict {
                names: alike.iter().map(|it| it.name.as_str()).collect(),
                standing: self.standing(alike),
                before: before(alike[0]),
            });
        }
        verdicts
    }

    /// A finding that fails the check speaks for its cause.
    fn tell<'a>(&'a self, cause: &'a Cause, policy: &Policy) -> Told<'a> {
        let mut members = cause.findings.clone();
        members.sort_by_key(|&index| self.level(&self.findings[index], policy));
        let (analysis, fault, finding) = self.fault(members[0]);
        let touched = self
            .since()
            .and_then(|_| self.earlier.lines.culprit(&self.clues(&members)));
        Told {
            cause,
            analysis,
            fault,
            finding,
            others: members[1..].iter().map(|&it| &self.findings[it]).collect(),
            level: self.level(finding, policy),
            annotated_at: touched.unwrap_or_else(|| local_place(analysis, fault, finding)),
            help: finding.help.clone(),
            fix_command: None,
        }
    }

    /// Where the findings with these numbers point, and whom they concern.
    fn clues(&self, findings: &[usize]) -> Clues<'_> {
        let mut clues = Clues {
            places: Vec::new(),
            names: Vec::new(),
            removal: self.fault(findings[0]).1.removal.as_ref(),
        };
        for &index in findings.iter().take(MOST_TRACED) {
            let (analysis, fault, finding) = self.fault(index);
            clues.places.push(local_place(analysis, fault, finding));
            let related = fault.related_places(analysis).into_iter();
            clues.places.extend(related.map(|(place, _)| place));
            let need = fault.need.as_deref();
            clues
                .names
                .extend(need.and_then(|it| it.rsplit('/').next()));
            for &phase in fault.providers.iter().chain(&fault.phase) {
                clues.names.push(analysis.name(phase));
                // The order of a phase may be set where one of its creators is declared.
                let lineage = analysis.graph().lineage(phase);
                clues
                    .places
                    .extend(lineage.filter_map(|it| analysis.phases[it.index()].location.clone()));
            }
        }
        clues
    }

    /// The name of each phase, by its id.
    fn names(&self) -> FxHashMap<&str, &str> {
        let phases = self.phases().iter();
        phases
            .map(|it| (it.id.as_str(), it.name.as_str()))
            .collect()
    }

    fn place_in_work_tree(&self) -> Option<String> {
        let directory = self.loader.directory()?.canonicalize().ok()?;
        let top = directory
            .ancestors()
            .find(|top| top.join(".git").exists())?;
        Some(
            directory
                .strip_prefix(top)
                .ok()?
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }
}

/// The line of this repository that is nearest to a fault.
fn local_place(analysis: &Analysis, fault: &Fault, finding: &Finding) -> Location {
    let span = analysis.local_span(fault.span, fault.phase);
    let place = analysis.sources().locate(span);
    place.unwrap_or_else(|| finding.location.clone())
}
