//! Finds the repository's own config, and any file that was meant to be it.

use wavegraph_graph::Error;
use wavegraph_source::{ReadError, Sources};

use super::FILE_NAME;

/// The config at the top of the repository. One that is there but cannot be read counts.
pub(crate) fn file_in(sources: &Sources) -> Option<&'static str> {
    [FILE_NAME, "wavegraph.yml"]
        .into_iter()
        .find(|name| sources.resolve(name) != Err(ReadError::Missing))
}

/// The files at the top that look like a config, apart from the one that is read.
pub(crate) fn lookalikes(sources: &Sources) -> Vec<String> {
    let config = file_in(sources);
    let entries = sources.list("");
    let names = entries.iter().map(|entry| entry.name.as_str());
    names
        .filter(|&name| resembles_config(name) && Some(name) != config && sources.is_file(name))
        .map(str::to_owned)
        .collect()
}

/// Refuses to go on without a config where a file was meant to be one.
pub(crate) fn check_name(sources: &Sources) -> Result<(), Error> {
    match lookalikes(sources).first() {
        Some(name) if file_in(sources).is_none() => Err(Error::Config(format!(
            "{name} is not read, since the config is called {FILE_NAME}; rename it, or pass --config {name}"
        ))),
        _ => Ok(()),
    }
}

/// `wavegraph.json` does not, since that is what people call a saved report.
fn resembles_config(name: &str) -> bool {
    let name = name.to_lowercase();
    // Notepad adds this.
    let name = name.trim_end_matches(".txt");
    let Some((stem, "yaml" | "yml" | "toml")) = name.rsplit_once('.') else {
        return false;
    };
    matches!(
        stem.replace(['.', '-', '_'], "").as_str(),
        "wavegraph" | "wavegraphconfig" | "wavegraphrc" | "wavegraphyaml"
    )
}
