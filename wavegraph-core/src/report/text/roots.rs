//! The lines that say what was read: each environment with its roots, and what was skipped.

use wavegraph_graph::text::escape::one_line;

use super::cause::listed;
use crate::check::{Environment, Readiness, Skipped};

/// The most skipped roots that are named by default.
const MOST_SKIPPED: usize = 5;

pub(super) fn environment_lines(environments: &[Environment], verbose: bool) -> String {
    let mut text = String::new();
    for environment in environments {
        let roots = match verbose {
            true => environment.roots.join(", "),
            false => listed(environment.roots.iter().map(String::as_str)),
        };
        let from = if roots.is_empty() {
            "the config"
        } else {
            &roots
        };
        let verdict = in_words(environment.verdict);
        text += &one_line(&format!(
            "{}: {verdict} (read from {from})",
            environment.name
        ));
        text.push('\n');
    }
    text
}

fn in_words(verdict: Readiness) -> &'static str {
    match verdict {
        Readiness::Blocked => "does not come up",
        Readiness::AtRisk => "may not come up",
        Readiness::Likely => "likely comes up",
        Readiness::ComesUp => "comes up",
    }
}

pub(super) fn skipped_lines(skipped: &[Skipped], verbose: bool) -> String {
    let shown = if verbose { usize::MAX } else { MOST_SKIPPED };
    let mut text = String::new();
    for Skipped { path, reason } in skipped.iter().take(shown) {
        text += &one_line(&format!("skipped: {path}: {reason}"));
        text.push('\n');
    }
    if skipped.len() > shown {
        text += &format!("skipped: and {} more\n", skipped.len() - shown);
    }
    text
}
