//! Calls of one module that are divided alike, and so can share its copies.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::engines::terraform::split::inventory::passed_providers;
use crate::engines::terraform::split::layout::{Layout, Role};
use crate::engines::terraform::split::projection::Projection;

/// All that decides the text of a scope's copies.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'a> {
    directory: &'a str,
    /// For each level: whether it holds the call, each member, and each provider that is passed.
    held: Vec<Vec<bool>>,
    /// The reading level, where the mention starts, and the level that makes the value.
    crossings: BTreeSet<(usize, u32, usize)>,
    /// The shape of each member that is opened.
    inner: Vec<Option<usize>>,
}

/// For each scope, the first that has the same shape.
pub(super) fn firsts(layout: &Layout, projections: &[Projection]) -> Vec<usize> {
    let mut crossings = vec![BTreeSet::new(); layout.scopes.len()];
    for (level, projection) in projections.iter().enumerate() {
        for it in &projection.crossings {
            crossings[it.scope].insert((level, it.mention.span.start, it.from));
        }
    }
    let mut numbers = FxHashMap::default();
    let mut shapes = vec![0; layout.scopes.len()];
    for (scope, crossings) in crossings.into_iter().enumerate().rev() {
        let inner = |member: usize| match layout.items[member].role {
            Role::Opened(inner) => Some(shapes[inner]),
            _ => None,
        };
        let shape = Shape {
            directory: &layout.scopes[scope].module.directory,
            held: projections
                .iter()
                .map(|it| held(layout, scope, it))
                .collect(),
            crossings,
            inner: layout.members(scope).map(inner).collect(),
        };
        let next = numbers.len();
        shapes[scope] = *numbers.entry(shape).or_insert(next);
    }
    let mut firsts = FxHashMap::default();
    let first = |(scope, shape)| *firsts.entry(shape).or_insert(scope);
    shapes.into_iter().enumerate().map(first).collect()
}

fn held(layout: &Layout, scope: usize, projection: &Projection) -> Vec<bool> {
    let call = layout.scopes[scope].call;
    let mut passed: Vec<_> = call
        .into_iter()
        .flat_map(|call| passed_providers(layout.declaration(call)))
        .collect();
    passed.sort();
    let providers = passed
        .iter()
        .filter_map(|(inner, _)| layout.provider(scope, inner));
    let items = call
        .into_iter()
        .chain(layout.members(scope))
        .chain(providers);
    items.map(|item| projection.holds[item]).collect()
}
