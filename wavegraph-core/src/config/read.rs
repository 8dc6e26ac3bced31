//! Reads and validates a config file.

use serde::de::{self, Deserialize, Deserializer};
use wavegraph_graph::{Error, did_you_mean};
use wavegraph_source::{Node, SourceFile, Span, path};

use super::{Config, Release, VERSION};

impl Config {
    /// `name` is the file as errors should show it.
    pub(crate) fn read(file: &SourceFile, name: &str) -> Result<Config, Error> {
        let fail = |span: Span, cause: String| {
            Error::Config(format!("{name}:{}: {cause}", file.position(span.start).0))
        };
        // Our own parser goes first, since it bounds the expansion of aliases.
        let document = file
            .yaml()
            .single()
            .map_err(|error| fail(error.span, error.message))?;
        let version = document.field("version");
        match version.as_int() {
            Some(number) if number == i64::from(VERSION) => {}
            Some(number) if number > i64::from(VERSION) => {
                return Err(fail(
                    version.span,
                    format!("version {number} needs a newer wavegraph"),
                ));
            }
            _ => {
                return Err(fail(
                    version.span,
                    format!("the file needs `version: {VERSION}`"),
                ));
            }
        }
        let mut config: Config = serde_yaml::from_str(&file.text).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line());
            Error::Config(format!("{name}:{line}: {}", explain(&error)))
        })?;
        for (root, written) in config.roots.iter_mut().zip(document.field("roots").items()) {
            let outside = || {
                fail(
                    written.span,
                    format!("the root {} lies outside the repository", root.path),
                )
            };
            root.path = path::join("", &root.path).ok_or_else(outside)?;
            root.values = written.field("values").clone();
        }
        for (ignore, written) in config.ignore.iter().zip(document.field("ignore").items()) {
            if ignore.reason.trim().is_empty() {
                return Err(fail(
                    written.span,
                    "an ignored finding needs a reason".into(),
                ));
            }
        }
        Ok(Config { document, ..config })
    }
}

/// Serde's message without its position, and with the nearest key in place of a list of all.
fn explain(error: &serde_yaml::Error) -> String {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split_once("unknown field "), quoted.next()) {
        (Some((place, _)), Some(typed)) => match did_you_mean(typed, quoted) {
            nearest if nearest.is_empty() => message.replace("unknown field", "unknown key"),
            nearest => format!("{place}unknown key `{typed}`{nearest}"),
        },
        _ => message.to_owned(),
    }
}

/// Only checks the shape: `Config::read` takes the values, with spans, from the document.
pub(super) fn values_without_spans<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
    Option::<serde_yaml::Mapping>::deserialize(input).map(|_| Node::default())
}

impl<'de> Deserialize<'de> for Release {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Release, D::Error> {
        let text = String::deserialize(input)?;
        Release::parse(&text)
            .ok_or_else(|| de::Error::custom(format!("`{text}` is not a version such as \"3.4\"")))
    }
}
