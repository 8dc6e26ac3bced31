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

/// Refuses a file that looks like a config and would not be read.
pub(crate) fn check_name(sources: &Sources) -> Result<(), Error> {
    let config = file_in(sources);
    for entry in sources.list("").iter() {
        let name = entry.name.as_str();
        if !resembles_config(name) || Some(name) == config || !sources.is_file(name) {
            continue;
        }
        return Err(Error::Config(match config {
            Some(config) => format!(
                "both {config} and {name} exist, and only one config is read; remove one, or choose with --config"
            ),
            None => format!(
                "{name} is not read, since the config is called {FILE_NAME}; rename it, or pass --config {name}"
            ),
        }));
    }
    Ok(())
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
