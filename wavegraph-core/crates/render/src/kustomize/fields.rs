//! Field specs: the places in objects that a transformer changes.
//!
//! Its counterpart is kustomize's `api/filters/fieldspec/fieldspec.go`.

use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Node, Span, Value};

use super::limits::{Budget, Cost};

/// A group, version and kind, where an empty part matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct KindFilter {
    pub(super) group: SmolStr,
    pub(super) version: SmolStr,
    pub(super) kind: SmolStr,
}

impl KindFilter {
    pub(super) fn read(node: &Node) -> KindFilter {
        let part = |key| node.field(key).str().into();
        KindFilter {
            group: part("group"),
            version: part("version"),
            kind: part("kind"),
        }
    }

    pub(super) fn matches(&self, object: &Object) -> bool {
        self.matches_as(object, object.kind())
    }

    /// Whether it would match `object` if that were of this kind.
    pub(super) fn matches_as(&self, object: &Object, kind: &str) -> bool {
        (self.kind.is_empty() || self.kind == kind)
            && (self.group.is_empty() || self.group == object.group())
            && (self.version.is_empty() || self.version == object.version())
    }

    fn is_within(&self, wider: &KindFilter) -> bool {
        [
            (&self.group, &wider.group),
            (&self.version, &wider.version),
            (&self.kind, &wider.kind),
        ]
        .iter()
        .all(|(own, wide)| wide.is_empty() || own == wide)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct FieldSpec {
    pub(super) kinds: KindFilter,
    pub(super) path: Vec<SmolStr>,
    pub(super) create: bool,
}

impl FieldSpec {
    pub(super) fn new(kinds: KindFilter, path: &str, create: bool) -> FieldSpec {
        FieldSpec {
            kinds,
            path: split_path(path, '/'),
            create,
        }
    }

    pub(super) fn read_all(list: &Node) -> Vec<FieldSpec> {
        let read = |node: &Node| {
            FieldSpec::new(
                KindFilter::read(node),
                node.field("path").str(),
                node.field("create").is_true(),
            )
        };
        list.items().iter().map(read).collect()
    }

    pub(super) fn is_at(&self, path: &[&str]) -> bool {
        self.path == path
    }

    /// Calls `change` on each field of `object` that this names. A field that is created starts as null.
    /// The way there is copied, which the text at `span` pays for.
    pub(super) fn visit(
        &self,
        object: &mut Object,
        budget: &mut Budget,
        span: Span,
        change: &mut dyn FnMut(&mut Node, &mut Budget) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut result = Ok(());
        if self.kinds.matches(object) {
            descend(&mut object.node, &self.path, self.create, &mut |field| {
                if result.is_ok() {
                    result = budget
                        .spend(Cost::Written, self.path.len(), span)
                        .and_then(|()| change(field, budget));
                }
            });
        }
        result
    }

    /// As `visit`, but never creates a field.
    pub(super) fn visit_existing(&self, object: &mut Object, change: &mut dyn FnMut(&mut Node)) {
        if self.kinds.matches(object) {
            descend(&mut object.node, &self.path, false, change);
        }
    }
}

/// Adds those of `more` that name a new place, so that no field is changed twice.
pub(super) fn extend_specs(specs: &mut Vec<FieldSpec>, more: &[FieldSpec]) {
    for spec in more {
        if !specs
            .iter()
            .any(|known| known.path == spec.path && known.kinds.is_within(&spec.kinds))
        {
            specs.push(spec.clone());
        }
    }
}

fn descend(node: &mut Node, path: &[SmolStr], create: bool, change: &mut dyn FnMut(&mut Node)) {
    let Some((first, rest)) = path.split_first() else {
        return change(node);
    };
    if let Some(items) = node.items_mut() {
        return items
            .iter_mut()
            .for_each(|item| descend(item, path, create, change));
    }
    let list = first.strip_suffix("[]");
    if create && list.is_none() && node.is_mapping() {
        let field = node.slot(first);
        if field.is_null() && !rest.is_empty() {
            *field = Node::new(Value::Map(Default::default()), field.span);
        }
        descend(field, rest, create, change);
    } else if let Some(field) = node.get_mut(list.unwrap_or(first)) {
        descend(field, rest, create, change);
    }
}

/// The parts of a path, where `\` keeps a separator inside a part.
pub(super) fn split_path(path: &str, separator: char) -> Vec<SmolStr> {
    let mut parts: Vec<String> = Vec::new();
    for piece in path
        .strip_prefix(separator)
        .unwrap_or(path)
        .split(separator)
    {
        match parts.last_mut() {
            Some(last) if last.ends_with('\\') => {
                last.pop();
                last.push(separator);
                last.push_str(piece);
            }
            _ => parts.push(piece.to_owned()),
        }
    }
    parts.into_iter().map(SmolStr::from).collect()
}
