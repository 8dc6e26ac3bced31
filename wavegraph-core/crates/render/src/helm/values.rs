//! How Helm lays a release's values over its charts' defaults.
//!
//! Its counterpart is Helm's `pkg/chart/common/util/coalesce.go`.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_gotemplate::Unknowns;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Span, Value};

use super::limits::Allowance;
use super::tree::Instance;

/// What a null does to the default beneath it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    Delete,
    /// The null stays, to delete a default further down.
    Keep,
}

/// What stays the same while the values of one release are merged.
pub(super) struct Merging<'a> {
    pub(super) unknowns: &'a Unknowns,
    pub(super) steps: Allowance,
}

impl Merging<'_> {
    pub(super) fn new(unknowns: &Unknowns) -> Merging<'_> {
        Merging {
            unknowns,
            steps: Allowance::merged_values(),
        }
    }
}

/// An unknown value may turn out to be a mapping.
fn no_mapping(what: &str, value: &Node, unknowns: &Unknowns) -> Problem {
    if unknowns.is_all_of(value.str()) {
        Problem::unread(format!("{what} are not known here"), value.span)
    } else {
        Problem::refused(format!("{what} must be a mapping"), value.span)
    }
}

pub(super) fn empty() -> Node {
    Node::mapping::<&str>([], Span::NONE)
}

/// Values files as one, each beating those before it.
pub(super) fn merge_layers(layers: &[Node], unknowns: &Unknowns) -> Result<Node, Problem> {
    let mut merged = empty();
    for layer in layers.iter().filter(|layer| !layer.is_null()) {
        if !layer.is_mapping() {
            return Err(no_mapping("a chart's values", layer, unknowns));
        }
        if let Some(number) = endless_number(layer) {
            let message = "values become JSON, which has no `.inf` or `.nan`; quote it";
            return Err(Problem::refused(message, number.span));
        }
        let beneath = std::mem::replace(&mut merged, layer.clone());
        fill(&mut merged, &beneath, Nulls::Keep);
    }
    Ok(merged)
}

fn endless_number(node: &Node) -> Option<&Node> {
    match node.value {
        Value::Float(number) if !number.is_finite() => Some(node),
        _ => node.children().find_map(endless_number),
    }
}

/// Adds to `values` what it lacks of `defaults`.
pub(super) fn fill(values: &mut Node, defaults: &Node, nulls: Nulls) {
    fill_by_key(values, defaults, &|_| nulls);
}

fn fill_by_key(values: &mut Node, defaults: &Node, nulls_under: &dyn Fn(&str) -> Nulls) {
    if defaults.entries().is_empty() {
        return;
    }
    let is_shared = defaults.shared;
    let Some(entries) = values.entries_mut() else {
        return;
    };
    let positions: FxHashMap<SmolStr, usize> = entries
        .iter()
        .map(|entry| entry.key.clone())
        .zip(0..)
        .collect();
    let mut deleted = vec![false; entries.len()];
    for default in defaults.entries() {
        let beneath = Node {
            shared: is_shared || default.value.shared,
            ..default.value.clone()
        };
        match positions.get(&default.key) {
            None => entries.push(Entry {
                value: beneath,
                ..default.clone()
            }),
            Some(&at) if entries[at].value.is_null() => {
                deleted[at] = nulls_under("") == Nulls::Delete && !beneath.is_null()
            }
            Some(&at) => fill(&mut entries[at].value, &beneath, nulls_under(&default.key)),
        }
    }
    let mut deleted = deleted.into_iter();
    entries.retain(|_| deleted.next() != Some(true));
}

/// `values` over the defaults of `instance` and of its subcharts, which also get its globals.
pub(super) fn coalesce(
    instance: &Instance,
    mut values: Node,
    nulls: Nulls,
    merging: &Merging<'_>,
) -> Result<Node, Problem> {
    let steps = &merging.steps;
    steps.spend_on(&instance.defaults)?;
    let subcharts: FxHashSet<&str> = instance.children.iter().map(|child| &*child.name).collect();
    let is_subchart = |key: &str| subcharts.contains(key);
    let mut defaults = instance.defaults.clone();
    if nulls == Nulls::Delete {
        drop_nulls(&mut defaults, &|key| {
            is_subchart(key) && values.field(key).is_mapping()
        });
    }
    fill_by_key(&mut values, &defaults, &|key| {
        if is_subchart(key) { Nulls::Keep } else { nulls }
    });
    for child in &instance.children {
        let mut inner = values
            .get(&child.name)
            .filter(|inner| !inner.is_null())
            .cloned()
            .unwrap_or_else(empty);
        if !inner.is_mapping() {
            let what = format!("the values of the subchart {}", child.name);
            return Err(no_mapping(&what, &inner, merging.unknowns));
        }
        steps.spend(values.entries().len() / 16)?;
        steps.spend_on(values.field("global"))?;
        pass_globals(values.field("global"), &mut inner);
        values.set(&child.name, coalesce(child, inner, nulls, merging)?);
    }
    Ok(values)
}

/// Helm 4 takes a null among a chart's defaults as no default at all.
fn drop_nulls(defaults: &mut Node, spared: &dyn Fn(&str) -> bool) {
    fn has_null(node: &Node) -> bool {
        node.entries()
            .iter()
            .any(|entry| entry.value.is_null() || has_null(&entry.value))
    }
    if has_null(defaults)
        && let Some(entries) = defaults.entries_mut()
    {
        entries.retain(|entry| !entry.value.is_null());
        entries
            .iter_mut()
            .filter(|entry| !spared(&entry.key))
            .for_each(|entry| drop_nulls(&mut entry.value, &|_| false));
    }
}

fn pass_globals(globals: &Node, child: &mut Node) {
    let mut merged = if globals.is_mapping() {
        globals.clone()
    } else {
        empty()
    };
    fill(&mut merged, child.field("global"), Nulls::Keep);
    child.set("global", merged);
}
