//! The report of `check`, as text and as JSON.

use super::{Platform, Policy};
use crate::report::json::{self, Report};
use crate::report::text::{Reported, TextReport, TextStyle};

impl Platform {
    /// The environments, phases, findings, prerequisites, blind spots and assumptions, as `wavegraph check --format json` prints them.
    pub fn to_json(&self) -> String {
        wavegraph_graph::text::pretty_json(&Report {
            version: json::VERSION,
            environments: self.environments(),
            skipped: self.skipped(),
            warnings: self.warnings(),
            phases: self.phases(),
            causes: self.causes(),
            findings: &self.findings,
            prerequisites: &self.prerequisites,
            blind_spots: &self.blind_spots,
            assumptions: self.assumptions(),
        })
    }

    /// The findings as `wavegraph check` prints them. Those that fail `policy` are shown in full.
    pub fn to_text(&self, policy: &Policy, style: TextStyle) -> String {
        let summary = self.summary(policy);
        let report = TextReport {
            analyses: &self.analyses,
            names: self.names(),
            findings: self
                .faults()
                .map(|(analysis, fault, finding)| Reported {
                    analysis,
                    fault,
                    finding,
                    fails: self.is_failure(finding, policy),
                })
                .collect(),
            environments: self.environments(),
            skipped: self.skipped(),
            warnings: self.warnings(),
            prerequisites: &self.prerequisites,
            blind_spots: &self.blind_spots,
            assumptions: if style.verbose {
                self.assumptions()
            } else {
                &[]
            },
            closing: format!("{}. {}", summary.headline(), summary.coverage()),
            style,
        };
        report.render()
    }
}
