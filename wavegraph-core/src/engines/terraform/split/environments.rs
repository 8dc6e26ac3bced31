//! The strict edges of a state in every environment, since one copy of its code serves them all.
//!
//! Besides the environments that the repository shows, there are *trials*: analyses in which the
//! variables that switch blocks off have other values, and every block that may exist does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::UnitOrder;
use wavegraph_hcl::{Evaluator, Expr, Kind};
use wavegraph_source::{Sources, Span};

use super::needs;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::terraform::{Cause, ItemId, State, Terraform};

/// `to` needs `from`, although its code may not say so.
#[derive(Clone)]
pub(super) struct Constraint {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) order: UnitOrder,
    /// Only a trial has it, so no real environment may.
    pub(super) is_supposed: bool,
    pub(super) reason: String,
    pub(super) span: Span,
}

pub(super) struct Environments<'a> {
    shown: &'a [Analysis],
    trials: Vec<Analysis>,
}

impl<'a> Environments<'a> {
    /// Runs the trials that `states`, which are of `analysis`, call for.
    pub(super) fn new(
        shown: &'a [Analysis],
        analysis: &Analysis,
        states: &[&State],
    ) -> Result<Environments<'a>, Error> {
        let mut unknown = BTreeMap::new();
        let mut on = BTreeMap::new();
        for state in states {
            let Some(names) = switches(state) else {
                continue;
            };
            let directory = &state.outline.root().directory;
            let mut values = BTreeMap::from_iter(names.into_iter().map(|name| (name, None)));
            unknown.insert(directory.clone(), values.clone());
            // A `count` behind an unknown condition is never found to be late, so set what can be set.
            for (name, value) in &mut values {
                *value = is_false(analysis.sources(), state, name).then_some(true);
            }
            if values.values().any(Option::is_some) {
                on.insert(directory.clone(), values);
            }
        }
        let mut trials = Vec::new();
        for switches in [unknown, on].into_iter().filter(|it| !it.is_empty()) {
            let mut inputs = analysis.inputs.clone();
            Arc::make_mut(&mut inputs.config).scope.trial = switches;
            trials.push(Analysis::run(&analysis.context.shared, inputs)?);
        }
        Ok(Environments { shown, trials })
    }

    /// Each once.
    pub(super) fn constraints(&self, directory: &str) -> Vec<Constraint> {
        let shown = self.shown.iter().map(|analysis| (analysis, false));
        let trials = self.trials.iter().map(|analysis| (analysis, true));
        let mut seen = FxHashSet::default();
        let mut all = Vec::new();
        for (analysis, is_trial) in shown.chain(trials) {
            let found = constraints_in(analysis, directory, is_trial);
            let is_new =
                |it: &Constraint| seen.insert((it.from.clone(), it.to.clone(), it.order as u8));
            all.extend(found.into_iter().filter(is_new));
        }
        all
    }
}

fn constraints_in(analysis: &Analysis, directory: &str, is_trial: bool) -> Vec<Constraint> {
    let mut states = analysis.engine::<Terraform>().judged();
    let Some((phase, state)) = states.find(|(_, state)| state.directory == directory) else {
        return Vec::new();
    };
    let Some(units) = analysis.graph().units(phase) else {
        return Vec::new();
    };
    let alternatives = if is_trial {
        alternatives(state)
    } else {
        FxHashSet::default()
    };
    let condition = if is_trial {
        ", with other variables"
    } else {
        ""
    };
    let edges = units
        .strict_edges()
        .filter(|edge| !alternatives.contains(&(edge.first, edge.then)));
    let constraints = edges.map(|edge| Constraint {
        from: units.units[edge.first].address.to_string(),
        to: units.units[edge.then].address.to_string(),
        order: edge.order,
        is_supposed: is_trial,
        reason: format!("{}{condition}", edge.reason),
        span: edge.span,
    });
    let needs = needs::in_cluster(analysis, phase, state);
    constraints.chain(needs).collect()
}

/// Makers and lookups that are both optional. Such code makes a thing or else looks it up, never both.
fn alternatives(state: &State) -> FxHashSet<(ItemId, ItemId)> {
    let is_optional = |item: ItemId| {
        let call_of = |&inner: &ItemId| state.outline.module_of(inner).call;
        std::iter::successors(Some(item), call_of).any(|it| switch_of(state, it).is_some())
    };
    let mut pairs = FxHashSet::default();
    for hazard in &state.hazards {
        if matches!(hazard.cause, Cause::Lookup) {
            for &maker in hazard.makers.iter().filter(|&&it| is_optional(it)) {
                let users = hazard.users.iter().filter(|&&it| is_optional(it));
                pairs.extend(users.map(|&user| (maker, user)));
            }
        }
    }
    pairs
}

/// What decides how many instances `item` has.
fn switch_of(state: &State, item: ItemId) -> Option<&Expr> {
    let body = &state.outline.declaration(item).body;
    let mut lifecycles = body.blocks_named("lifecycle");
    body.expr("count")
        .or(body.expr("for_each"))
        .or_else(|| lifecycles.find_map(|it| it.body.expr("enabled")))
}

/// The root module's variables on which it depends that some block is off, or may be. `None` if a trial
/// would show nothing new.
fn switches(state: &State) -> Option<BTreeSet<SmolStr>> {
    let outline = &state.outline;
    let mut pending = Vec::new();
    let mut seen = FxHashSet::default();
    let mut is_open = false;
    for item in 0..outline.items.len() {
        let instances = &state.values.instances[item];
        let is_block = outline.is_managed(item) || outline.declaration(item).kind == Kind::Data;
        if !is_block || instances.iter().any(|it| it.is_certain) {
            continue;
        }
        is_open |= !instances.is_empty() || state.variables.workspace.is_some();
        let lineage = std::iter::successors(Some(item), |&it| outline.module_of(it).call);
        for holder in lineage.take_while(|&it| seen.insert(it)) {
            let Some(switch) = switch_of(state, holder).map(|it| it.span) else {
                continue;
            };
            let needs = outline.items[holder].needs.iter();
            let inside = needs.filter(|it| {
                it.span.file == switch.file && switch.range().contains(&it.span.range().start)
            });
            pending.extend(inside.map(|need| need.on));
        }
    }
    let mut names = BTreeSet::new();
    while let Some(item) = pending.pop() {
        let declaration = outline.declaration(item);
        match declaration.kind {
            Kind::Variable if outline.module_of(item).call.is_none() => {
                names.insert(declaration.name.clone());
            }
            Kind::Variable | Kind::Local | Kind::Output if seen.insert(item) => {
                pending.extend(outline.items[item].needs.iter().map(|need| need.on));
            }
            _ => {}
        }
    }
    (is_open || !names.is_empty()).then_some(names)
}

fn is_false(sources: &Sources, state: &State, name: &str) -> bool {
    let root = state.outline.root();
    let default = || {
        let variable = &root.declarations[root.find(Kind::Variable, "", name)?];
        let written = variable.body.expr("default")?;
        Some(Evaluator::new(sources, &root.directory).value(written, &()))
    };
    let value = state.variables.values.get(name).cloned().or_else(default);
    value.and_then(|it| it.to_bool()) == Some(false)
}
