//! A stack's values and the feature flags, which every file of a unit can read.

use std::sync::Arc;

use indexmap::IndexMap;
use wavegraph_hcl::{Evaluator, Library, Value};
use wavegraph_source::{Span, path};

use super::VALUES_FILE;
use super::files::{File, Reading};
use super::stack::Copied;
use crate::engines::terraform::state::body_value;

/// What a unit or a stack is given from outside its files.
#[derive(Clone, Debug, Default)]
pub(super) struct Given {
    /// Set if a stack generates it.
    pub(super) copy: Option<Arc<Copied>>,
    /// `values` and `feature`.
    pub(super) names: Vec<(&'static str, Value)>,
}

impl Given {
    pub(super) fn of(library: &Library, directory: &str, copy: Option<Arc<Copied>>) -> Given {
        let mut given = Given {
            copy,
            names: Vec::new(),
        };
        let values = given.values_in(library, directory);
        given.names.extend(values.map(|it| ("values", it)));
        given
    }

    /// What the file of values in `directory` holds, or would once it is generated.
    pub(super) fn values_in(&self, library: &Library, directory: &str) -> Option<Value> {
        if let Some(values) = self.copy.as_ref().and_then(|it| it.values_in(directory)) {
            return Some(values.clone());
        }
        let file = path::child(directory, VALUES_FILE);
        let mut evaluator = Evaluator::new(library.sources, directory);
        library
            .sources
            .is_file(&file)
            .then(|| match library.file(&file, Span::NONE) {
                Ok(body) => body_value(&mut evaluator, &(), &body),
                Err(_) => Value::opaque(),
            })
    }
}

/// What `feature` stands for, if `files` declare any: each flag's default, unless `TG_FEATURE` sets it.
pub(super) fn features(reading: &Reading, files: &[File]) -> Option<Value> {
    let mut features = IndexMap::new();
    for file in files {
        for block in file.body.blocks_named("feature") {
            features.insert(
                block.label(0),
                reading.setting(file, &block.body, "default"),
            );
        }
    }
    let exported = reading.exported.get("TG_FEATURE");
    let pairs = exported.into_iter().flat_map(|it| it.split(','));
    for (name, text) in pairs.filter_map(|it| it.split_once('=')) {
        if let Some(value) = features.get_mut(name) {
            *value = match value {
                Value::Bool(_) => parse_bool(text).map_or_else(Value::opaque, Value::Bool),
                Value::Number(_) => text.parse().map_or_else(|_| Value::opaque(), Value::Number),
                _ => Value::text(text),
            };
        }
    }
    let is_any = !features.is_empty();
    let flags = features.into_iter();
    is_any.then(|| Value::object(flags.map(|(name, it)| (name, Value::object([("value", it)])))))
}

/// As Go's `strconv.ParseBool`.
pub(super) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
