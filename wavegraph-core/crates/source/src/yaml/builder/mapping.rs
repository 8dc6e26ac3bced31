//! A mapping's keys: those that repeat, those that are no strings, and `<<`.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Builder, Collection};
use crate::yaml::dialects::Oddity;
use crate::yaml::fault::Result;
use crate::yaml::stream::Origin;
use crate::{Entry, Form, Node, Value};

impl Builder<'_> {
    /// Takes the children from `first_child` on, as those of the mapping at `start`.
    pub(super) fn entries(&mut self, first_child: usize, start: usize) -> Result<Vec<Entry>> {
        /// Below this, searching the entries is quicker than hashing their keys.
        const FEW: usize = 24;
        let count = (self.children.len() - first_child) / 2;
        let mut entries: Vec<Entry> = Vec::with_capacity(count);
        let mut positions = FxHashMap::default();
        let mut merged = Vec::new();
        let mut children = self.children.drain(first_child..);
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            if is_merge_key(&key) {
                merged.push(value);
                continue;
            }
            let name = match key.value {
                Value::Str(name) => name,
                _ => key
                    .text()
                    .map_or(SmolStr::new_static("null"), SmolStr::from),
            };
            let earlier = if count < FEW {
                entries.iter().position(|entry| entry.key == name)
            } else {
                Some(*positions.entry(name.clone()).or_insert(entries.len()))
                    .filter(|&at| at < entries.len())
            };
            let entry = Entry {
                key: name,
                key_start: key.span.start,
                value,
            };
            if let Some(earlier) = earlier {
                self.parsed.duplicate_keys.push(key.span);
                entries[earlier] = entry;
            } else {
                entries.push(entry);
            }
        }
        drop(children);
        if !merged.is_empty() {
            merge_into(&mut entries, &merged);
            self.count_copied(entries.len() as u64, start)?;
        }
        Ok(entries)
    }

    /// Whether the next value is that of a `<<`.
    pub(super) fn is_merging(&self) -> bool {
        self.open.last().is_some_and(|holder| {
            holder.collection == Collection::Mapping
                && (self.children.len() - holder.first_child) % 2 == 1
                && self.children.last().is_some_and(is_merge_key)
        })
    }

    /// What is odd about `node` as the next child of the innermost collection.
    pub(super) fn oddity_of(&self, node: &Node) -> Option<Oddity> {
        let holder = self.open.last()?;
        if holder.collection == Collection::Sequence {
            return None;
        }
        if (self.children.len() - holder.first_child) % 2 == 1 {
            let is_wrong = self.is_merging() && !merge_sources(node).iter().all(Node::is_mapping);
            return is_wrong.then_some(Oddity::MergeOfNoMapping);
        }
        match node.value {
            Value::Str(_) => None,
            Value::Null => Some(Oddity::NullKey),
            Value::Map(_) | Value::Seq(_) => {
                (self.origin != Origin::Text).then_some(Oddity::Placeholder)
            }
            // An object's own keys are decoded as strings.
            _ => (self.open.len() > 1).then_some(Oddity::KeyIsNoString),
        }
    }
}

fn is_merge_key(key: &Node) -> bool {
    key.form == Form::Plain && key.as_str() == Some("<<")
}

fn merge_sources(value: &Node) -> &[Node] {
    if value.is_sequence() {
        value.items()
    } else {
        std::slice::from_ref(value)
    }
}

/// Adds what `<<` brings. A mapping's own keys win, then a later `<<`, and then the earlier in a list.
fn merge_into(entries: &mut Vec<Entry>, merged: &[Node]) {
    let mut taken: FxHashSet<SmolStr> = entries.iter().map(|entry| entry.key.clone()).collect();
    let sources = merged.iter().rev().flat_map(merge_sources);
    for entry in sources.flat_map(Node::entries) {
        if taken.insert(entry.key.clone()) {
            entries.push(Entry {
                value: Node {
                    shared: true,
                    ..entry.value.clone()
                },
                ..entry.clone()
            });
        }
    }
}
