//! A chart repository's `index.yaml`.
//!
//! Its counterpart is Helm's `pkg/repo/v1/index.go`.

use std::io;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use wavegraph_gotemplate::version;
use wavegraph_source::{Node, Span, yaml};

use super::verify;

/// One version of a chart.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Listing {
    pub(super) version: String,
    digest: Option<String>,
    pub(super) urls: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct JsonIndex {
    entries: FxHashMap<String, Vec<Listing>>,
}

impl Listing {
    fn read(node: &Node) -> Listing {
        Listing {
            version: node.field("version").text().unwrap_or_default().into(),
            digest: node.field("digest").text().map(String::from),
            urls: Some(node.field("urls").strings().map(String::from).collect()),
        }
    }

    /// The archive's SHA-256 in lower case, if the index gives one.
    pub(super) fn digest(&self) -> Option<String> {
        let digest = self.digest.as_deref().filter(|digest| !digest.is_empty())?;
        Some(digest.trim_start_matches("sha256:").to_ascii_lowercase())
    }
}

/// The version that is written as `wanted`, or else the newest in that range.
pub(super) fn choose(index: &str, name: &str, wanted: &str) -> io::Result<Listing> {
    let mut listings = listings(index, name)?;
    if listings.is_empty() {
        return Err(io::Error::other(format!("the index has no chart {name}")));
    }
    if let Some(exact) = listings.iter().position(|it| it.version == wanted) {
        return Ok(listings.swap_remove(exact));
    }
    let range = if wanted.is_empty() { "*" } else { wanted };
    listings
        .into_iter()
        .filter(|listing| version::satisfies(&listing.version, range))
        .max_by_key(|listing| version::parse(&listing.version))
        .ok_or_else(|| io::Error::other(format!("the index has no version {range} of {name}")))
}

fn listings(index: &str, name: &str) -> io::Result<Vec<Listing>> {
    let no_index = |cause: &str| io::Error::other(format!("the reply is no index: {cause}"));
    verify::is_data(index.as_bytes()).map_err(no_index)?;
    if let Ok(mut json) = serde_json::from_str::<JsonIndex>(index) {
        return Ok(json.entries.remove(name).unwrap_or_default());
    }
    let parse = |text| {
        let parsed = yaml::parse(text, |_| Span::NONE).single();
        parsed.map_err(|error| io::Error::other(format!("cannot read the index: {error}")))
    };
    let entries = match section(index, name) {
        Some(section) => parse(section)?,
        None => {
            let whole = parse(index)?;
            let entries = whole.get("entries").cloned();
            entries.ok_or_else(|| no_index("it has no `entries`"))?
        }
    };
    let listed = entries.field(name).items();
    Ok(listed.iter().map(Listing::read).collect())
}

/// One chart's key and list, where the index is laid out as Helm writes it. A whole index can take
/// tens of megabytes, and hold more values than one YAML file may.
fn section<'a>(index: &'a str, name: &str) -> Option<&'a str> {
    let start = index.find(&format!("\n  {name}:\n"))? + 1;
    let is_in_list =
        |line: &&str| line.starts_with("   ") || line.starts_with("  -") || line.trim().is_empty();
    let mut lines = index[start..].split_inclusive('\n');
    let key = lines.next()?.len();
    let list: usize = lines.take_while(is_in_list).map(str::len).sum();
    Some(&index[start..start + key + list])
}

#[cfg(test)]
mod tests {
    use super::choose;

    #[test]
    fn every_layout_gives_the_same_version() {
        let versions =
            r#"[{"version": "1.2.0"}, {"version": "1.10.0"}, {"version": "2.0.0-rc.1"}]"#;
        for index in [
            "entries:\n  web:\n  - version: 1.2.0\n\n  - version: 1.10.0\n  webs:\n  - version: 3.0.0\n"
                .to_owned(),
            format!("entries:\r\n    web: {versions}\r\n"),
            format!(r#"{{"entries": {{"web": {versions}}}}}"#),
        ] {
            let chosen = |wanted| choose(&index, "web", wanted).map(|it| it.version).ok();
            assert_eq!(chosen("").as_deref(), Some("1.10.0"), "{index}");
            assert_eq!(chosen("~1.2").as_deref(), Some("1.2.0"), "{index}");
            assert_eq!(chosen("1.3.0"), None, "{index}");
        }
    }
}
