//! Files that could not be searched for entry points. No phase renders them, so no blind spot names them.

use rustc_hash::FxHashSet;
use wavegraph_graph::BlindSpot;
use wavegraph_graph::text::escape::one_line;
use wavegraph_source::Sources;

use crate::config::{self, Config};

/// A line for each, or else for the first. Each starts with a line break.
pub(crate) fn lines(sources: &Sources, blind_spots: &[BlindSpot], lists_all: bool) -> String {
    let words = blind_spots.iter().flat_map(|spot| spot.reason.split(' '));
    let named: FxHashSet<&str> = words.collect();
    let mut lines = Vec::new();
    for file in sources.unreadable() {
        let path = sources.shown(&file.path);
        if !named.contains(path.as_str()) {
            lines.push(format!("\nnot read: {} {}", one_line(&path), file.error));
        }
    }
    match lines.as_slice() {
        [first, rest @ ..] if !lists_all && !rest.is_empty() => {
            format!("{first} (and {} more)", rest.len())
        }
        _ => lines.concat(),
    }
}

/// A line for each file that looks like a config, where the repository's own config is read instead.
pub(crate) fn other_configs(sources: &Sources, config: &Config) -> String {
    let read = sources.file_of(config.document.span);
    let Some(own) =
        config::file_in(sources).filter(|&own| read.is_some_and(|file| file.path == own))
    else {
        return String::new();
    };
    let line = |name: String| format!("\nnot read: {}, since the config is {own}", one_line(&name));
    config::lookalikes(sources).into_iter().map(line).collect()
}
