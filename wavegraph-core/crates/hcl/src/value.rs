//! Terraform's values. Any part of one may be unknown.

use std::borrow::Cow;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_source::Span;

use super::{KnownAt, Sketch, Unknown};

/// How many bytes of text weigh as much as one value.
pub(super) const BYTES_PER_WEIGHT: u64 = 16;

/// How large a value is, kept with it because values share their parts.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub(super) weight: u32,
    pub(super) depth: u16,
    known: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// Text, and where it was written.
    Text(SmolStr, Span),
    List(Arc<[Value]>, Size),
    /// Sorted and distinct, as far as its elements are known.
    Set(Arc<[Value]>, Size),
    Object(Arc<Object>, Size),
    Unknown(Arc<Unknown>, Size),
}

#[derive(Debug)]
pub struct Object {
    /// By key.
    entries: Vec<(SmolStr, Value)>,
    /// In a resource, what stands for each attribute that its configuration does not set.
    pub(super) rest: Option<Arc<Unknown>>,
}

static NULL: Value = Value::Null;

impl Size {
    pub(super) fn of<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Size {
        parts.into_iter().map(Value::size).fold(
            Size {
                weight: 1,
                depth: 1,
                known: true,
            },
            |all, part| Size {
                weight: all.weight.saturating_add(part.weight),
                depth: all.depth.max(part.depth.saturating_add(1)),
                known: all.known && part.known,
            },
        )
    }
}

impl Value {
    pub fn text(text: impl Into<SmolStr>) -> Value {
        Value::Text(text.into(), Span::NONE)
    }

    /// Known to Terraform while planning, but not to wavegraph.
    pub fn opaque() -> Value {
        Unknown::default().into()
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        let items: Arc<[Value]> = items.into_iter().collect();
        let size = Size::of(items.iter());
        Value::List(items, size)
    }

    pub fn set(items: impl IntoIterator<Item = Value>) -> Value {
        let mut items: Vec<Value> = items.into_iter().collect();
        items.sort_by(Value::order);
        items.dedup_by(|a, b| a.is_known() && a.order(b).is_eq());
        let size = Size::of(&items);
        Value::Set(items.into(), size)
    }

    /// Of equal keys, the last stands.
    pub fn object<K: Into<SmolStr>>(pairs: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::open_object(
            pairs
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
            None,
        )
    }

    /// An object in which `rest` stands for every other attribute.
    pub fn open_object(mut entries: Vec<(SmolStr, Value)>, rest: Option<Arc<Unknown>>) -> Value {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        let mut size = Size::of(entries.iter().map(|(_, value)| value));
        size.known &= rest.is_none();
        Value::Object(Arc::new(Object { entries, rest }), size)
    }

    pub(super) fn size(&self) -> Size {
        match self {
            Value::List(_, size) | Value::Set(_, size) | Value::Object(_, size) => *size,
            Value::Unknown(_, size) => Size {
                known: false,
                ..*size
            },
            Value::Text(text, _) => Size {
                weight: 1 + (text.len() as u64 / BYTES_PER_WEIGHT) as u32,
                depth: 0,
                known: true,
            },
            _ => Size {
                weight: 1,
                depth: 0,
                known: true,
            },
        }
    }

    /// Whether wavegraph knows all of it.
    pub fn is_known(&self) -> bool {
        self.size().known
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Value::Object(..))
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Value::Unknown(unknown, _) = self {
            Some(unknown)
        } else {
            None
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text, _) = self {
            Some(text)
        } else {
            None
        }
    }

    /// A known scalar, converted as Terraform converts it.
    pub fn to_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Value::Text(text, _) => Some(Cow::Borrowed(text)),
            Value::Bool(flag) => Some(flag.to_string().into()),
            Value::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    pub fn to_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self {
            Some(*flag)
        } else {
            self.as_str()?.parse().ok()
        }
    }

    pub fn to_number(&self) -> Option<f64> {
        if let Value::Number(number) = self {
            Some(*number)
        } else {
            self.as_str()?.parse().ok()
        }
    }

    pub fn as_items(&self) -> Option<&[Value]> {
        if let Value::List(items, _) | Value::Set(items, _) = self {
            Some(items)
        } else {
            None
        }
    }

    /// The elements of a list or set. Anything else has none.
    pub fn items(&self) -> &[Value] {
        self.as_items().unwrap_or_default()
    }

    /// An object's entries, by key. Anything else has none.
    pub fn entries(&self) -> &[(SmolStr, Value)] {
        if let Value::Object(object, _) = self {
            &object.entries
        } else {
            &[]
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let entries = self.entries();
        entries
            .binary_search_by(|(name, _)| name.as_str().cmp(key))
            .ok()
            .map(|at| &entries[at].1)
    }

    /// The setting at a dotted path, or null. A nested block stands for its first occurrence, and an
    /// unknown on the way for all that it holds.
    pub fn at(&self, dotted: &str) -> &Value {
        dotted.split('.').fold(self, |value, key| {
            match value.items().first().unwrap_or(value) {
                unknown @ Value::Unknown(..) => unknown.likeness().get(key).unwrap_or(unknown),
                holder => holder.get(key).unwrap_or(&NULL),
            }
        })
    }

    /// The known part of a value that may have more.
    pub fn likeness(&self) -> &Value {
        match self.as_unknown().map(|unknown| &unknown.sketch) {
            Some(Sketch::Like(like)) => like.likeness(),
            _ => self,
        }
    }

    /// Where the text was written.
    pub fn span(&self) -> Span {
        match self {
            Value::Text(_, span) => *span,
            Value::Unknown(unknown, _) => unknown
                .sketch_values()
                .first()
                .map_or(Span::NONE, Value::span),
            _ => Span::NONE,
        }
    }

    /// When Terraform knows a scalar, or the length and keys of a collection.
    pub fn shape(&self) -> KnownAt {
        self.as_unknown()
            .map_or(KnownAt::Plan, |unknown| unknown.shape)
    }

    pub(super) fn each_unknown(&self, visit: &mut impl FnMut(&Unknown)) {
        match self {
            _ if self.is_known() => {}
            Value::Unknown(unknown, _) => visit(unknown),
            Value::Object(object, _) => {
                object
                    .entries
                    .iter()
                    .for_each(|(_, value)| value.each_unknown(visit));
                object.rest.iter().for_each(|rest| visit(rest));
            }
            _ => self
                .items()
                .iter()
                .for_each(|item| item.each_unknown(visit)),
        }
    }

    /// The same value, with no part of it claimed to be later than `most`.
    pub fn capped(&self, most: KnownAt) -> Value {
        match self {
            _ if self.is_known() || most == KnownAt::Apply => self.clone(),
            Value::Set(items, _) => Value::set(all_capped(items, most)),
            Value::Object(object, _) => Value::open_object(
                object
                    .entries
                    .iter()
                    .map(|(key, value)| (key.clone(), value.capped(most)))
                    .collect(),
                object
                    .rest
                    .as_deref()
                    .map(|rest| Arc::new(rest.clone().capped(most))),
            ),
            Value::Unknown(unknown, _) => {
                let sketch = match &unknown.sketch {
                    Sketch::None => Sketch::None,
                    Sketch::Text(pieces) => Sketch::Text(all_capped(pieces, most)),
                    Sketch::Encoded(value) => Sketch::Encoded(value.capped(most)),
                    Sketch::Like(value) => Sketch::Like(value.capped(most)),
                    Sketch::Each(value) => Sketch::Each(value.capped(most)),
                };
                Unknown::clone(unknown).capped(most).sketched(sketch).into()
            }
            _ => Value::list(all_capped(self.items(), most)),
        }
    }

    /// Text with `*` for each unknown part.
    pub fn pattern(&self) -> Cow<'_, str> {
        match self.as_unknown().map(|unknown| &unknown.sketch) {
            Some(Sketch::Text(pieces)) => {
                pieces.iter().map(Value::pattern).collect::<String>().into()
            }
            _ => self.likeness().to_text().unwrap_or(Cow::Borrowed("*")),
        }
    }

    /// How many items or entries it has. Anything but a collection has none.
    pub(super) fn member_count(&self) -> usize {
        self.items().len() + self.entries().len()
    }

    /// Whether all that was written of it is known, leaving aside attributes that a resource computes.
    pub fn is_readable(&self) -> bool {
        match self.as_unknown().map(|unknown| &unknown.sketch) {
            Some(Sketch::Encoded(value)) => value.is_readable(),
            Some(_) => false,
            None => {
                self.is_known()
                    || self
                        .items()
                        .iter()
                        .chain(self.entries().iter().map(|it| &it.1))
                        .all(Value::is_readable)
            }
        }
    }

    /// This object, but with every other attribute unknown instead of absent.
    pub fn opened(&self) -> Value {
        match self {
            Value::Object(object, _) if object.rest.is_some() => self.clone(),
            _ => Value::open_object(self.entries().to_vec(), Some(Arc::default())),
        }
    }
}

fn all_capped(values: &[Value], most: KnownAt) -> Vec<Value> {
    values.iter().map(|value| value.capped(most)).collect()
}
