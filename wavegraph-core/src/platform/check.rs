//! The report of `check`, as text and as JSON.

use super::{Platform, Policy};
use crate::report::json::{self, Report};
use crate::report::text::{TextReport, TextStyle};

impl Platform {
    /// The phases, findings, prerequisites and blind spots, as `wavegraph check --format json` prints them.
    pub fn to_json(&self) -> String {
        json::pretty(&Report::new(
            self.phases(),
            &self.findings,
            &self.prerequisites,
            &self.blind_spots,
        ))
    }

    /// The findings as `wavegraph check` prints them. Those that fail `policy` are shown in full.
    pub fn to_text(&self, policy: &Policy, style: TextStyle) -> String {
        let summary = self.summary(policy);
        let report = TextReport {
            analysis: &self.analysis,
            findings: self
                .findings
                .iter()
                .map(|finding| (finding, self.is_failure(finding, policy)))
                .collect(),
            prerequisites: &self.prerequisites,
            blind_spots: &self.blind_spots,
            closing: format!("{}. {}", summary.headline(), summary.coverage()),
            style,
        };
        report.render()
    }
}
