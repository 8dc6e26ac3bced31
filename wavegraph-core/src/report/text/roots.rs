//! The lines that say what was read: each environment with its roots, and what was skipped.

use wavegraph_graph::text::escape::one_line;

use wavegraph_graph::text::listed;

use crate::check::{Environment, Skipped};

/// The most skipped roots that are named by default.
const MOST_SKIPPED: usize = 5;

pub(super) fn environment_lines(environments: &[Environment], verbose: bool) -> String {
    let line = |whose: &str, roots: String| {
        let from = if roots.is_empty() {
            "the config"
        } else {
            &roots
        };
        one_line(&format!("Entry points{whose}: {from}.")) + "\n"
    };
    if !verbose {
        return line("", listed(environments.iter().flat_map(|it| &it.roots)));
    }
    let own = |it: &Environment| line(&format!(" of {}", it.name), it.roots.join(", "));
    environments.iter().map(own).collect()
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
