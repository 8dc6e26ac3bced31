//! The report of `check`, as text and as JSON.

use super::{Platform, Policy};
use crate::report::json::{self, Report};
use crate::report::text::{TextReport, TextStyle};

impl Platform {
    /// The environments, phases, causes, findings, prerequisites, blind spots and assumptions, as `wavegraph check --format json` prints them.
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
            since: self.since().map(|revision| json::Since {
                revision,
                new_prerequisites: self.new_prerequisites(),
                new_blind_spots: self.new_blind_spots(),
            }),
        })
    }

    /// The verdicts and their causes, as `wavegraph check` prints them. Those that fail `policy` come first.
    pub fn to_text(&self, policy: &Policy, style: TextStyle) -> String {
        let report = TextReport {
            analyses: &self.analyses,
            account: self.account(policy),
            assumptions: if style.verbose {
                self.assumptions()
            } else {
                &[]
            },
            style,
        };
        report.render()
    }
}
