//! The outputs and variables that carry a value from the state that makes it to those that use it.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_hcl::Kind;
use wavegraph_source::Span;

use super::Writer;
use super::sensitive::is_marked;
use crate::Error;
use crate::edit::Splice;
use crate::engines::terraform::split::layout::{Layout, repetition};
use crate::engines::terraform::split::projection::{Crossing, Projection};

/// One object that a level hands on.
#[derive(Default)]
struct Export {
    /// `None` stands for the whole object.
    attributes: BTreeSet<Option<String>>,
    /// Its name as an output and as a variable: in its own scope, then in each one around that.
    names: Vec<String>,
}

/// By the item that is mentioned, and the level that makes the value.
pub(super) struct Wiring(BTreeMap<(usize, usize), Export>);

/// What one module gains in one state.
#[derive(Default)]
pub(super) struct Additions {
    pub(super) outputs: BTreeMap<String, String>,
    /// Each with the level that it comes from.
    pub(super) variables: BTreeMap<String, usize>,
    /// For each call, its new arguments.
    pub(super) arguments: BTreeMap<usize, BTreeMap<String, String>>,
    pub(super) splices: Vec<(Span, Splice)>,
}

/// `scope`, and each one around it.
fn lineage(layout: &Layout, scope: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(scope), |&inner| {
        Some(layout.items[layout.scopes[inner].call?].scope)
    })
}

/// `value` of each instance of `item`, where `value` is given an instance.
fn of_each(layout: &Layout, item: usize, value: impl Fn(&str, &str) -> String) -> String {
    let address = layout.declaration(item).address();
    match repetition(layout.declaration(item)) {
        None => value(&address, "  "),
        Some("count") => format!(
            "[\n    for one in {address} : {}\n  ]",
            value("one", "    ")
        ),
        Some(_) => format!(
            "{{\n    for key, one in {address} : key => {}\n  }}",
            value("one", "    ")
        ),
    }
}

impl Wiring {
    pub(super) fn new(layout: &Layout, projections: &[Projection]) -> Wiring {
        let mut exports: BTreeMap<(usize, usize), Export> = BTreeMap::new();
        for Crossing {
            scope,
            mention,
            from,
        } in projections.iter().flat_map(|state| &state.crossings)
        {
            if let Some((item, _)) = layout.mentioned(*scope, mention) {
                exports
                    .entry((item, *from))
                    .or_default()
                    .attributes
                    .insert(layout.attribute(*scope, mention).map(str::to_owned));
            }
        }
        let mut taken = BTreeSet::new();
        for (&(item, _), export) in &mut exports {
            for scope in lineage(layout, layout.items[item].scope) {
                let mut name =
                    layout.address(item)[layout.scopes[scope].prefix.len()..].replace('.', "_");
                let is_declared = |name: &str| {
                    [Kind::Output, Kind::Variable]
                        .iter()
                        .any(|&it| layout.find(scope, it, name).is_some())
                };
                while is_declared(&name) || !taken.insert((scope, name.clone())) {
                    name += "_shared";
                }
                export.names.push(name);
            }
        }
        Wiring(exports)
    }

    /// What each scope gains at `level`.
    pub(super) fn additions(&self, writer: &Writer, level: usize) -> Result<Vec<Additions>, Error> {
        let layout = writer.layout();
        let mut additions: Vec<Additions> =
            layout.scopes.iter().map(|_| Additions::default()).collect();
        for (&(item, _), export) in self.0.iter().filter(|((_, from), _)| *from == level) {
            export.add_outputs(layout, item, &mut additions);
        }
        let mut done = BTreeSet::new();
        for crossing @ Crossing {
            scope,
            mention,
            from,
        } in &writer.projections[level].crossings
        {
            let Some((item, taken)) = layout.mentioned(*scope, mention) else {
                continue;
            };
            require_one_source(writer, crossing, item)?;
            if !done.insert((
                *scope,
                mention.span.start,
                mention.span.end,
                writer.file_name(mention.span),
            )) {
                continue;
            }
            let read = self.0[&(item, *from)].add_inputs(writer, *scope, *from, &mut additions);
            let span = mention.span;
            let range = mention.span.range();
            // Marked values cannot decide `count` or `for_each`, so these were not marked before.
            let is_secret = !matches!(mention.setting.as_str(), "count" | "for_each")
                && is_marked(writer.library, &layout.scopes[*scope].module, mention);
            let address = range.start..mention.steps[taken - 1].end as usize;
            additions[*scope].splices.push((
                span,
                Splice::replace(
                    address,
                    if is_secret {
                        format!("sensitive({read}")
                    } else {
                        read
                    },
                ),
            ));
            additions[*scope]
                .splices
                .extend(is_secret.then(|| (span, Splice::insert(range.end, ")"))));
        }
        Ok(additions)
    }
}

/// A divided module cannot be used as one object if its outputs come from several states.
fn require_one_source(writer: &Writer, crossing: &Crossing, item: usize) -> Result<(), Error> {
    let layout = writer.layout();
    let levels: BTreeSet<usize> = layout
        .placed_in(item)
        .into_iter()
        .map(|it| writer.arrangement.levels[it])
        .collect();
    if levels.len() > 1
        && layout
            .attribute(crossing.scope, &crossing.mention)
            .is_none()
    {
        let reason = format!(
            "{} must be divided, but is used here as a whole; name its outputs one by one",
            layout.address(item)
        );
        return Err(writer.impossible(crossing.mention.span, &reason));
    }
    Ok(())
}

impl Export {
    /// Attributes travel inside an object, since an output that is null would vanish.
    fn add_outputs(&self, layout: &Layout, item: usize, additions: &mut [Additions]) {
        let projected = |one: &str, indent: &str| {
            let lines: String = self
                .attributes
                .iter()
                .flatten()
                .map(|name| format!("{indent}  {name} = {one}.{name}\n"))
                .collect();
            format!("{{\n{lines}{indent}}}")
        };
        let is_whole = self.attributes.contains(&None);
        let mut value = if is_whole {
            layout.declaration(item).address()
        } else {
            of_each(layout, item, projected)
        };
        for (scope, name) in lineage(layout, layout.items[item].scope).zip(&self.names) {
            additions[scope]
                .outputs
                .insert(name.clone(), std::mem::take(&mut value));
            if let Some(call) = layout.scopes[scope].call {
                value = of_each(layout, call, |one, _| format!("{one}.{name}"));
            }
        }
    }

    /// Passes it down to `scope`, and returns the expression that reads it there.
    fn add_inputs(
        &self,
        writer: &Writer,
        scope: usize,
        from: usize,
        additions: &mut [Additions],
    ) -> String {
        let layout = writer.layout();
        let mut read = String::new();
        for (scope, name) in lineage(layout, scope)
            .zip(&self.names)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            if let Some(call) = layout.scopes[scope].call {
                let instance = repetition(layout.declaration(call)).map_or("", |it| {
                    if it == "count" {
                        "[count.index]"
                    } else {
                        "[each.key]"
                    }
                });
                additions[layout.items[call].scope]
                    .arguments
                    .entry(call)
                    .or_default()
                    .insert(name.clone(), read + instance);
            }
            read = if scope == 0 && writer.subject.unit.is_none() {
                writer.read(from, name)
            } else {
                additions[scope].variables.insert(name.clone(), from);
                format!("var.{name}")
            };
        }
        read
    }
}
