//! Values that wavegraph cannot compute: when Terraform would know them, and where they come from.

use std::sync::Arc;

use super::Value;

/// The most origins that one value remembers. Those that are known latest are kept.
const MOST_ORIGINS: usize = 32;

/// When Terraform knows a value, in a first run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum KnownAt {
    /// While planning: a variable, a lookup, another state's output.
    #[default]
    Plan,
    /// It depends on an input or a module that wavegraph cannot see.
    Possibly,
    /// After apply, if the provider computes the attribute and the resource exists.
    Probably,
    /// Only after apply.
    Apply,
}

/// A block that a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub state: usize,
    pub item: usize,
    /// When this block's share of the value is known.
    pub known_at: KnownAt,
}

/// What can still be said of an unknown value's form.
#[derive(Clone, Debug, Default)]
pub enum Sketch {
    #[default]
    None,
    /// Text made of these pieces, some of them unknown, written at the span of the first.
    Text(Vec<Value>),
    /// This value as YAML or JSON.
    Encoded(Value),
    /// At least this, perhaps more.
    Like(Value),
    /// A collection of any number of such elements.
    Each(Value),
}

#[derive(Clone, Debug, Default)]
pub struct Unknown {
    /// When a scalar is known, or a collection's length and keys.
    pub shape: KnownAt,
    /// When everything in it is known. Never earlier than `shape`.
    pub contents: KnownAt,
    pub origins: Vec<Origin>,
    /// Terraform knows that it is not null, so comparing it with null needs no apply.
    pub never_null: bool,
    /// Terraform knows its range or how it starts, which may settle a comparison.
    pub is_bounded: bool,
    /// Terraform knows that it is a string, so using it as anything else fails while planning.
    pub is_text: bool,
    /// As the rest of an object: the block computes every attribute that it does not set.
    pub is_whole: bool,
    /// As the rest of an object: the attributes that its type is known to compute, between spaces.
    pub computed: &'static str,
    pub sketch: Sketch,
}

impl Unknown {
    /// What a block computes.
    pub fn from_origin(origin: Origin) -> Unknown {
        let known_at = origin.known_at;
        Unknown {
            shape: known_at,
            contents: known_at,
            origins: vec![origin],
            ..Unknown::default()
        }
    }

    /// A result that is known once all of `values` are.
    pub fn needing<'a>(values: impl IntoIterator<Item = &'a Value>) -> Unknown {
        let mut unknown = Unknown::holding(values);
        unknown.shape = unknown.contents;
        unknown
    }

    /// A collection that holds parts of `values`, and whose shape is known once theirs are.
    pub fn holding<'a>(values: impl IntoIterator<Item = &'a Value>) -> Unknown {
        let mut unknown = Unknown {
            never_null: true,
            ..Unknown::default()
        };
        for value in values {
            unknown.shape = unknown.shape.max(value.shape());
            value.each_unknown(&mut |inner| unknown.absorb(inner));
        }
        unknown
    }

    pub fn holding_too(mut self, value: &Value) -> Unknown {
        value.each_unknown(&mut |inner| self.absorb(inner));
        self
    }

    /// Counts `other` among the contents.
    pub fn absorb(&mut self, other: &Unknown) {
        self.contents = self.contents.max(other.contents);
        for origin in &other.origins {
            let same = |mine: &&mut Origin| (mine.state, mine.item) == (origin.state, origin.item);
            if let Some(mine) = self.origins.iter_mut().find(same) {
                mine.known_at = mine.known_at.max(origin.known_at);
            } else if self.origins.len() < MOST_ORIGINS {
                self.origins.push(*origin);
            } else if let Some(mine) = self
                .origins
                .iter_mut()
                .find(|mine| mine.known_at < origin.known_at)
            {
                *mine = *origin;
            }
        }
    }

    /// The same, but claiming no more than `most`.
    pub fn capped(mut self, most: KnownAt) -> Unknown {
        self.shape = self.shape.min(most);
        self.contents = self.contents.min(most);
        self.origins
            .iter_mut()
            .for_each(|origin| origin.known_at = origin.known_at.min(most));
        self
    }

    pub fn sketched(self, sketch: Sketch) -> Unknown {
        Unknown { sketch, ..self }
    }

    pub(super) fn bounded(self) -> Unknown {
        Unknown {
            is_bounded: true,
            ..self
        }
    }

    pub fn nullable(self) -> Unknown {
        Unknown {
            never_null: false,
            ..self
        }
    }

    /// Some element or attribute. Where only some contents are late, this one may not be.
    pub fn part(&self) -> Unknown {
        let known_at = self.shape.max(self.contents.min(KnownAt::Possibly));
        let origins = self.origins.clone();
        Unknown {
            shape: known_at,
            contents: known_at,
            origins,
            ..Unknown::default()
        }
        .capped(known_at)
    }

    /// The values that the sketch is made of.
    pub(super) fn sketch_values(&self) -> &[Value] {
        match &self.sketch {
            Sketch::None => &[],
            Sketch::Text(pieces) => pieces,
            Sketch::Encoded(value) | Sketch::Like(value) | Sketch::Each(value) => {
                std::slice::from_ref(value)
            }
        }
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Value {
        let size = super::value::Size::of(unknown.sketch_values());
        Value::Unknown(Arc::new(unknown), size)
    }
}
