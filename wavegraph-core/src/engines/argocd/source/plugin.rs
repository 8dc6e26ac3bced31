//! Config management plugins. They are arbitrary commands, so wavegraph runs none.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span};

/// The key of a `ConfigManagementPlugin` that holds its command.
const GENERATE: &str = "generate:";
/// How many lines from that key on are taken for the command.
const COMMAND_LINES: usize = 8;

/// The blind spot for a source that the plugin `name` renders.
pub(super) fn not_run(name: &Node, source: Span) -> Problem {
    let shown = name.non_empty().unwrap_or("that Argo CD discovers");
    let reason = format!("the plugin {shown} renders it, and wavegraph runs nothing");
    Problem::unread(reason, name.span.or(source))
}

/// Whether the repository defines this plugin as a run of `kustomize build`. This searches text,
/// because the definition is usually a string inside a ConfigMap or a chart's values.
pub(super) fn runs_kustomize(sources: &Sources, plugin: &str) -> bool {
    if plugin.is_empty() {
        return false;
    }
    for file in sources.manifests_mentioning(GENERATE).iter() {
        for (start, _) in file.text.match_indices(plugin) {
            if let Some((_, command)) = file.text[start..].split_once(GENERATE)
                && command.lines().take(COMMAND_LINES).any(calls_kustomize)
            {
                return true;
            }
        }
    }
    false
}

fn calls_kustomize(line: &str) -> bool {
    line.contains("kustomize build") || line.contains("kubectl kustomize")
}
