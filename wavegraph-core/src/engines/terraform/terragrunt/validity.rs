//! What Terragrunt refuses in one of its files, whatever its version.
//!
//! Follows `terragruntConfigFile` in `config/config.go`, and `config/include.go`, of gruntwork-io/terragrunt.

use rustc_hash::FxHashSet;
use wavegraph_hcl::{Body, misspelt};
use wavegraph_source::manifest::Problem;

/// The blocks of which a file has at most one.
const SINGLE_BLOCKS: [&str; 8] = [
    "catalog",
    "dependencies",
    "engine",
    "errors",
    "exclude",
    "locals",
    "remote_state",
    "terraform",
];

/// Releases differ in what else a file may hold, so only a slip in one of these is surely a fault.
const COMMON_NAMES: [&str; 8] = [
    "dependencies",
    "dependency",
    "generate",
    "include",
    "inputs",
    "locals",
    "remote_state",
    "terraform",
];

pub(super) fn fault_in(body: &Body, is_included: bool) -> Option<Problem> {
    let attributes = body.attributes.iter().map(|it| (&it.name, it.span));
    for (name, span) in attributes.chain(body.blocks.iter().map(|it| (&it.keyword, it.header))) {
        if let Some(meant) = misspelt(name, &COMMON_NAMES) {
            return Some(Problem::refused(
                format!("Terragrunt has no `{name}`; did you mean `{meant}`?"),
                span,
            ));
        }
    }
    let mut seen = FxHashSet::default();
    for block in &body.blocks {
        let (keyword, label) = (block.keyword.as_str(), block.label(0));
        let is_repeated = !seen.insert((keyword, label));
        let message = match keyword {
            "inputs" => "`inputs` needs an `=`".to_owned(),
            "include" if is_included => "an included file cannot include another".to_owned(),
            "include" if is_repeated && label.is_empty() => {
                "only one `include` may go without a name".to_owned()
            }
            "generate" if is_repeated => format!("two `generate` blocks are called {label}"),
            _ if is_repeated && SINGLE_BLOCKS.contains(&keyword) => {
                format!("a Terragrunt file has only one `{keyword}` block")
            }
            _ => continue,
        };
        return Some(Problem::refused(message, block.header));
    }
    None
}
