//! The rules that concern Terraform alone.

pub(crate) mod blast_radius;
mod object_order;
pub(crate) mod own_backend;
pub(crate) mod plan_time_need;
pub(crate) mod provider_from_own_state;
pub(crate) mod run_order;
pub(crate) mod shared_state;

use indexmap::IndexMap;

use super::{ItemId, State};
use crate::check::{Fault, Rule};
use crate::runbook::shell::sh;

pub(super) const ALL: &[Rule] = &[
    provider_from_own_state::RULE,
    own_backend::RULE,
    shared_state::RULE,
    plan_time_need::RULE,
    blast_radius::RULE,
    run_order::RULE,
    object_order::RULE,
];

/// The most blocks that a note names.
const MOST_BLOCKS: usize = 2;

/// Joins the faults that one line has with one need, in several calls of its module. Each comes with
/// the block that has it.
fn one_for_each_line(state: &State, faults: impl Iterator<Item = (ItemId, Fault)>) -> Vec<Fault> {
    let mut lines = IndexMap::<_, (Fault, Vec<ItemId>)>::new();
    for (block, fault) in faults {
        let key = (fault.span, fault.outcome, fault.need.clone());
        lines
            .entry(key)
            .or_insert((fault, Vec::new()))
            .1
            .push(block);
    }
    let joined = |(fault, blocks): (Fault, Vec<ItemId>)| {
        let others = &blocks[1..];
        let named = others.iter().take(MOST_BLOCKS);
        let mut names: Vec<String> = named.map(|&it| state.outline.address(it)).collect();
        if others.len() > MOST_BLOCKS {
            names.push(format!("{} more", others.len() - MOST_BLOCKS));
        }
        match names.split_last() {
            None => fault,
            Some((only, [])) => fault.note(format!("the same line is in {only}")),
            Some((last, most)) => fault.note(format!(
                "the same line is in {} and {last}",
                most.join(", ")
            )),
        }
    };
    lines.into_values().map(joined).collect()
}

fn split_command(state: &State) -> String {
    sh!("wavegraph split {}", state.name()).to_string()
}
