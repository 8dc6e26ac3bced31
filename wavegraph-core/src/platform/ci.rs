//! Deciding whether a check fails, and reporting it to CI.

use wavegraph_graph::Outcome;

use super::Platform;
use crate::Error;
use crate::check::{Confidence, Finding, Rule};
use crate::config::RuleLevel;
use crate::report::{github, markdown, sarif, table};

/// Which findings fail a check. By default those that are blocked, or of a rule that the config denies.
///
/// ```
/// use wavegraph_core::{Loader, Outcome, Policy};
///
/// let config = "{version: 1, phases: [{name: a, after: [b]}, {name: b, after: [a]}]}";
/// let platform = Loader::from_files([("wavegraph.yaml", config)]).load()?;
/// let policy = Policy::default().fail_on(Outcome::Race).deny("default-project")?;
///
/// assert!(platform.fails(&policy));
/// assert!(platform.to_github(&policy).starts_with("::error file=wavegraph.yaml"));
/// # Ok::<(), wavegraph_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Policy {
    fail_on: Outcome,
    denied: Vec<&'static str>,
    min_confidence: Confidence,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            fail_on: Outcome::Blocked,
            denied: Vec::new(),
            min_confidence: Confidence::Likely,
        }
    }
}

impl Policy {
    /// Fails on this outcome and every graver one.
    pub fn fail_on(self, outcome: Outcome) -> Policy {
        Policy {
            fail_on: outcome,
            ..self
        }
    }

    /// Fails only on findings that are at least this sure. The others are still reported.
    pub fn min_confidence(self, min_confidence: Confidence) -> Policy {
        Policy {
            min_confidence,
            ..self
        }
    }

    /// Fails on any finding of the rule with this id.
    pub fn deny(mut self, rule: &str) -> Result<Policy, Error> {
        self.denied.push(Rule::named(rule)?.id);
        Ok(self)
    }
}

impl Platform {
    /// The revision whose findings are left out, as given to [`Loader::since`](super::Loader::since).
    pub fn since(&self) -> Option<&str> {
        self.loader.since.as_deref()
    }

    /// Whether any finding fails the check.
    pub fn fails(&self, policy: &Policy) -> bool {
        self.findings
            .iter()
            .any(|finding| self.is_failure(finding, policy))
    }

    /// The findings as a SARIF 2.1.0 log. Those that fail the check are errors.
    pub fn to_sarif(&self, policy: &Policy) -> String {
        sarif::render(&self.summary(policy))
    }

    /// An annotation for GitHub Actions for each cause. Those that fail the check are errors.
    pub fn to_github(&self, policy: &Policy) -> String {
        github::render(&self.account(policy))
    }

    /// A summary in Markdown that fits a comment on a pull request.
    pub fn to_markdown(&self, policy: &Policy) -> String {
        markdown::render(&self.account(policy))
    }

    /// The findings as an HTML table, for a notebook.
    pub fn findings_html(&self) -> String {
        table::render(&self.summary(&Policy::default()))
    }

    pub(super) fn is_failure(&self, finding: &Finding, policy: &Policy) -> bool {
        let is_grave = finding.outcome <= policy.fail_on
            || policy.denied.contains(&finding.rule.as_str())
            || self.main().config().rules.get(&finding.rule) == Some(&RuleLevel::Deny);
        is_grave && finding.confidence <= policy.min_confidence
    }
}
