//! What scripts, task runners, READMEs and playbooks would do to a cluster. Nothing is ever executed.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod ansible;
mod cache;
mod commands;
mod discovery;
mod holes;
mod limits;
mod listings;
mod manifests;
mod masking;
mod model;
mod paths;
mod pattern;
mod prefilter;
mod procedure;
mod reader;
mod readme;
mod runners;
mod shell;
mod stream;
mod talos;

use std::collections::BTreeMap;

use wavegraph_source::{Sources, Span};

use cache::Cache;
pub use discovery::{find, read};
pub use holes::has_hole;
pub use listings::{by_line, follow_a_listing};
pub use model::*;
use reader::{Reader, Site};
use shell::{Script, Shell};

/// What the user has set: environment variables, and `1`, `2` and so on for arguments. They also
/// override the variables of Make, Task, just and Ansible.
pub type Variables = BTreeMap<String, String>;

/// The commands of a script that runs in `directory`, such as a `local-exec`. It may hold holes.
/// Those that it spells out itself have `span`.
pub fn read_shell(
    sources: &Sources,
    script: &str,
    directory: &str,
    variables: &Variables,
    span: Span,
) -> Vec<Command> {
    let cache = Cache::default();
    let mut reader = Reader::new(sources, &cache, variables, span);
    let mut shell = Shell::new(paths::absolute(directory), variables);
    let script = script.trim_start_matches('\u{feff}');
    reader.run_script(&mut shell, Script::computed(&cache, script, span));
    reader.commands
}

/// As [`read_shell`], for a program and its arguments that no shell expands.
pub fn read_program(
    sources: &Sources,
    words: &[String],
    directory: &str,
    variables: &Variables,
    span: Span,
) -> Vec<Command> {
    let cache = Cache::default();
    let mut reader = Reader::new(sources, &cache, variables, span);
    reader.site = Site::Named(words.join(" "), span);
    reader.run_program(
        &mut Shell::new(paths::absolute(directory), variables),
        words,
    );
    reader.commands
}
