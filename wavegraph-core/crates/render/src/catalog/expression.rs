//! The small language of entries: paths into a value, conditions on them, and text with placeholders.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// The deepest nesting of placeholders in one another's defaults.
const PLACEHOLDER_NESTING: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Key(SmolStr),
    /// `[]`: each item of a sequence, or each value of a mapping.
    Each,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Start {
    /// The value that the rule is applied to.
    Item,
    /// `/`: the whole object or all values, even under `each`.
    Top,
    /// `@name`.
    Variable(SmolStr),
}

/// Such as `spec.volumes[].secret` or `metadata.annotations[example.com/key]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Path {
    pub(super) start: Start,
    pub(super) steps: Vec<Step>,
}

impl Path {
    pub(crate) fn of_keys(keys: &[SmolStr]) -> Path {
        Path {
            start: Start::Item,
            steps: keys.iter().cloned().map(Step::Key).collect(),
        }
    }

    fn parse(text: &str) -> Result<Path, String> {
        if let Some(name) = text.strip_prefix('@') {
            return Ok(Path {
                start: Start::Variable(name.into()),
                steps: Vec::new(),
            });
        }
        let (start, mut rest) = text
            .strip_prefix('/')
            .map_or((Start::Item, text), |rest| (Start::Top, rest));
        let mut steps = Vec::new();
        while !rest.is_empty() {
            let (key, after) = match rest.strip_prefix('[') {
                Some(inner) => inner
                    .split_once(']')
                    .ok_or_else(|| format!("`{text}` lacks a `]`"))?,
                None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
            };
            if key.is_empty() && !rest.starts_with('[') {
                return Err(format!("`{text}` has an empty key"));
            }
            steps.push(if key.is_empty() {
                Step::Each
            } else {
                Step::Key(key.into())
            });
            rest = after.strip_prefix('.').unwrap_or(after);
        }
        Ok(Path { start, steps })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Item => {}
            Start::Top => out.write_str("/")?,
            Start::Variable(name) => write!(out, "@{name}")?,
        }
        for (index, step) in self.steps.iter().enumerate() {
            match step {
                Step::Each => out.write_str("[]")?,
                Step::Key(key) if key.contains(['.', '/', '@']) => write!(out, "[{key}]")?,
                Step::Key(key) => write!(out, "{}{key}", if index == 0 { "" } else { "." })?,
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// `path`: true, as a Go template's `if` reads it.
    On,
    /// `path=false`: set, and not true.
    Off,
    /// `path=text`, where `*` stands for any run of characters.
    Is(SmolStr),
    /// `path!=text`: set to other text.
    IsNot(SmolStr),
}

/// A test that no absent value passes, so that an entry need not repeat a chart's defaults.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    pub path: Path,
    pub test: Test,
}

impl Condition {
    fn parse(text: &str) -> Result<Condition, String> {
        let (path, test) = match text.split_once('=') {
            None => (text, Test::On),
            Some((path, wanted)) => match path.strip_suffix('!') {
                Some(path) => (path, Test::IsNot(wanted.into())),
                None if wanted == "false" => (path, Test::Off),
                None => (path, Test::Is(wanted.into())),
            },
        };
        Ok(Condition {
            path: Path::parse(path)?,
            test,
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.test {
            Test::On => write!(out, "{}", self.path),
            Test::Off => write!(out, "{}=false", self.path),
            Test::Is(text) => write!(out, "{}={text}", self.path),
            Test::IsNot(text) => write!(out, "{}!={text}", self.path),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Piece {
    Text(SmolStr),
    /// `${path}` or `${path:-default}`.
    Placeholder(Path, Option<Template>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(pub(super) Vec<Piece>);

impl Template {
    pub(super) fn parse(text: &str) -> Result<Template, String> {
        let mut rest = text;
        Template::parse_from(&mut rest, 0).map_err(|cause| format!("{cause}, in `{text}`"))
    }

    /// Reads to the end of the text, or inside a default up to its closing brace.
    fn parse_from(rest: &mut &str, depth: usize) -> Result<Template, String> {
        if depth > PLACEHOLDER_NESTING {
            return Err(format!(
                "placeholders nest more than {PLACEHOLDER_NESTING} deep, the limit"
            ));
        }
        let unclosed = || "a placeholder lacks its `}`".to_owned();
        let mut pieces = Vec::new();
        loop {
            let close = rest.find('}').filter(|_| depth > 0);
            let end = [rest.find("${"), close]
                .into_iter()
                .flatten()
                .min()
                .unwrap_or(rest.len());
            if end > 0 {
                pieces.push(Piece::Text(rest[..end].into()));
            }
            *rest = &rest[end..];
            let Some(inner) = rest.strip_prefix("${") else {
                return Ok(Template(pieces));
            };
            let close = inner.find('}').ok_or_else(unclosed)?;
            let (path, after) = inner.split_at(inner[..close].find(":-").unwrap_or(close));
            *rest = after.strip_prefix(":-").unwrap_or(after);
            let default = after
                .starts_with(":-")
                .then(|| Template::parse_from(rest, depth + 1))
                .transpose()?;
            *rest = rest.strip_prefix('}').ok_or_else(unclosed)?;
            pieces.push(Piece::Placeholder(Path::parse(path)?, default));
        }
    }
}

macro_rules! read_from_text {
    ($($name:ident),*) => {$(
        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<$name, String> {
                $name::parse(&text)
            }
        }
    )*};
}

read_from_text!(Path, Condition, Template);

impl From<Path> for String {
    fn from(path: Path) -> String {
        path.to_string()
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> String {
        condition.to_string()
    }
}

#[cfg(test)]
mod tests {
    use wavegraph_graph::matches_pattern;

    use super::*;

    #[test]
    fn conditions_are_written_as_they_were_read() {
        for text in ["a.b", "a[].b=false", "/a[x.io/y]=z*", "@key!=main", "a[][]"] {
            assert_eq!(Condition::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn broken_expressions_say_what_is_wrong() {
        assert!(Path::parse("a[b").unwrap_err().contains("lacks a `]`"));
        assert!(Path::parse("a..b").unwrap_err().contains("empty key"));
        assert!(
            Template::parse("${a:-${b}")
                .unwrap_err()
                .contains("lacks its `}`")
        );
        let deep = "${a:-".repeat(100) + &"}".repeat(100);
        assert!(Template::parse(&deep).unwrap_err().contains("the limit"));
    }

    #[test]
    fn a_star_stands_for_any_run() {
        assert!(matches_pattern(
            "*/provider-aws*",
            "xpkg.io/upbound/provider-aws-s3:v1"
        ));
        assert!(matches_pattern("*", ""));
        assert!(!matches_pattern("a*a", "a"));
        assert!(!matches_pattern("*.upbound.io", "upbound.io"));
    }
}
