//! Reads and validates a config file.

use schemars::generate::SchemaSettings;
use serde::de::{self, Deserialize, Deserializer};
use serde_json::Value as Json;
use wavegraph_graph::{Error, LoadError, Location, did_you_mean};
use wavegraph_source::{Node, SourceFile};

use super::{Config, Release, Root, VERSION};

impl Config {
    /// `name` is the file as errors should show it.
    pub(crate) fn read(file: &SourceFile, name: &str) -> Result<Config, LoadError> {
        let reader = Reader { file, name };
        // Our own parser goes first, since it bounds the expansion of aliases.
        let document = file.yaml().single_in_any_dialect().map_err(|error| {
            reader
                .error(error.span.start, &error.message)
                .caused_by(error)
        })?;
        // Before the keys, since a newer version may have keys that this one lacks.
        reader.check_version(document.field("version"))?;
        let mut config: Config = serde_yaml::from_str(&file.text)
            .map_err(|error| reader.explain(&document, &error).caused_by(error))?;
        add_values(&mut config.roots, &document);
        for (name, own) in &mut config.environments {
            add_values(&mut own.roots, document.field("environments").field(name));
        }
        for (ignore, written) in config.ignore.iter().zip(document.field("ignore").items()) {
            if ignore.reason.trim().is_empty() {
                return Err(reader.error(written.span.start, "an ignored finding needs a reason"));
            }
        }
        Ok(Config { document, ..config })
    }
}

/// Gives each root its values, with their spans, from the `roots` in `holder`.
fn add_values(roots: &mut [Root], holder: &Node) {
    for (root, written) in roots.iter_mut().zip(holder.field("roots").items()) {
        root.values = written.field("values").clone();
        root.span = written.span;
    }
}

struct Reader<'a> {
    file: &'a SourceFile,
    name: &'a str,
}

impl Reader<'_> {
    fn error(&self, offset: u32, cause: &str) -> LoadError {
        let (line, column) = self.file.position(offset);
        LoadError::from(Error::Config(format!("{}:{line}: {cause}", self.name))).at(Location::new(
            self.name.to_owned(),
            line,
            column,
        ))
    }

    fn check_version(&self, version: &Node) -> Result<(), LoadError> {
        let cause = match version.as_int() {
            Some(number) if number == i64::from(VERSION) => return Ok(()),
            Some(number) if number > i64::from(VERSION) => {
                format!("version {number} needs a newer wavegraph")
            }
            _ => format!("the file needs `version: {VERSION}`"),
        };
        Err(self.error(version.span.start, &cause))
    }

    /// Why the document is no config. Serde's error does not offer the keys that it knows, so a
    /// misspelt one is looked for with the schema.
    fn explain(&self, document: &Node, error: &serde_yaml::Error) -> LoadError {
        let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<Config>();
        if let Err(unknown_key) = self.check_keys(document, schema.as_value(), "") {
            return unknown_key;
        }
        let message = error.to_string();
        let Some(place) = error.location() else {
            return self.error(0, &message);
        };
        // The position starts our message, and need not end it too.
        let position = format!(" at line {} column {}", place.line(), place.column());
        self.error(place.index() as u32, message.trim_end_matches(&position))
    }

    /// Fails at the first key in or below `node` that `schema` lacks. `route` leads to `node`, as in
    /// `roots[0]`.
    fn check_keys(&self, node: &Node, schema: &Json, route: &str) -> Result<(), LoadError> {
        if let Some(item_schema) = schema.get("items") {
            for (index, item) in node.items().iter().enumerate() {
                self.check_keys(item, item_schema, &format!("{route}[{index}]"))?;
            }
        }
        if schema["additionalProperties"].is_object() {
            for entry in node.entries() {
                let inner = format!("{route}.{}", entry.key);
                self.check_keys(&entry.value, &schema["additionalProperties"], &inner)?;
            }
        }
        let Some(known) = schema["properties"].as_object() else {
            return Ok(());
        };
        for entry in node.entries() {
            let Some(value_schema) = known.get(entry.key.as_str()) else {
                let known: Vec<&str> = known.keys().map(String::as_str).collect();
                return Err(self.error(entry.key_start, &unknown_key(route, &entry.key, &known)));
            };
            let inner = format!("{route}.{}", entry.key);
            self.check_keys(&entry.value, value_schema, inner.trim_start_matches('.'))?;
        }
        Ok(())
    }
}

fn unknown_key(route: &str, key: &str, known: &[&str]) -> String {
    let mut advice = did_you_mean(key, known.iter().copied());
    if advice.is_empty() {
        advice = format!(", expected one of `{}`", known.join("`, `"));
    }
    let separator = if route.is_empty() { "" } else { ": " };
    format!("{route}{separator}unknown key `{key}`{advice}")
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
