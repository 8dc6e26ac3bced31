//! JSON in which each distinct value is written once. Orders and environments have most of theirs in
//! common. `unpack` in `script/data.js` reads it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde_json::Value;

/// The place of a value in the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Packed(usize);

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Entry {
    Scalar(Value),
    List(Vec<Packed>),
    /// The list of an object's keys, and then its values.
    Record {
        r: Vec<Packed>,
    },
}

/// A table in which each entry refers only to earlier ones.
#[derive(Default)]
pub(super) struct Packer(IndexSet<Entry, FxBuildHasher>);

impl Packer {
    pub(super) fn add(&mut self, value: &impl Serialize) -> Packed {
        let value = serde_json::to_value(value);
        self.value(value.expect("the page's data holds only strings, numbers and lists"))
    }

    pub(super) fn list(&mut self, items: impl IntoIterator<Item = Packed>) -> Packed {
        self.entry(Entry::List(items.into_iter().collect()))
    }

    pub(super) fn record(&mut self, fields: &[(impl AsRef<str>, Packed)]) -> Packed {
        let keys = fields.iter().map(|(key, _)| Value::from(key.as_ref()));
        let mut r = vec![self.value(keys.collect())];
        r.extend(fields.iter().map(|&(_, value)| value));
        self.entry(Entry::Record { r })
    }

    pub(super) fn finish(self, root: Packed) -> String {
        let json = serde_json::to_string(&(root, self.0));
        json.expect("the table holds only strings, numbers and lists")
    }

    fn value(&mut self, value: Value) -> Packed {
        match value {
            Value::Array(items) => {
                let items = Vec::from_iter(items.into_iter().map(|item| self.value(item)));
                self.entry(Entry::List(items))
            }
            Value::Object(fields) => {
                let fields = fields.into_iter().map(|(key, it)| (key, self.value(it)));
                let fields = Vec::from_iter(fields);
                self.record(&fields)
            }
            scalar => self.entry(Entry::Scalar(scalar)),
        }
    }

    fn entry(&mut self, entry: Entry) -> Packed {
        Packed(self.0.insert_full(entry).0)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn equal_values_are_written_once() {
        let mut packer = Packer::default();
        let root = packer.add(&json!([{"name": "web"}, {"name": "web"}, "name"]));
        assert_eq!(
            packer.finish(root),
            r#"[4,["web","name",[1],{"r":[2,0]},[3,3,1]]]"#
        );
    }
}
