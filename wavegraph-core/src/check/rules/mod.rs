//! The rules that no one engine owns, one file each.

use wavegraph_graph::{Error, Outcome, did_you_mean};

use super::Fault;
use crate::analysis::Analysis;

pub(crate) mod capability_order;
pub(crate) mod crd_order;
pub(crate) mod dependency_cycle;
pub(crate) mod dropped_resource;
pub(crate) mod inert_order;
pub(crate) mod manual_step;
pub(crate) mod missing_provider;
pub(crate) mod namespace_order;
pub(crate) mod object_order;
pub(crate) mod removed_provider;
pub(crate) mod render_failure;
pub(crate) mod self_hosted_source;
pub(crate) mod self_managed;
pub(crate) mod state_order;
pub(crate) mod teardown_order;
pub(crate) mod unused_suppression;
pub(crate) mod webhook_order;

/// One kind of finding.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The name used in findings, such as `crd-order`.
    pub id: &'static str,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// What it finds, why that hurts and how to mend it, in Markdown without a title.
    pub explanation: &'static str,
    pub(crate) find: fn(&Analysis) -> Vec<Fault>,
}

impl Rule {
    /// The rule with this id.
    pub fn named(id: &str) -> Result<&'static Rule, Error> {
        Rule::ALL.iter().find(|rule| rule.id == id).ok_or_else(|| {
            let nearest = did_you_mean(id, Rule::ALL.iter().map(|rule| rule.id));
            Error::UnknownName(format!("no rule is called `{id}`{nearest}"))
        })
    }
}

pub(crate) const SHARED: &[Rule] = &[
    crd_order::RULE,
    namespace_order::RULE,
    webhook_order::RULE,
    object_order::RULE,
    capability_order::RULE,
    state_order::RULE,
    dependency_cycle::RULE,
    missing_provider::RULE,
    render_failure::RULE,
    inert_order::RULE,
    dropped_resource::RULE,
    self_managed::RULE,
    manual_step::RULE,
    self_hosted_source::RULE,
    teardown_order::RULE,
    unused_suppression::RULE,
    removed_provider::RULE,
];

/// The faults of the shared rules and of every engine's own, in the order of [`Rule::ALL`].
pub(crate) fn find_all(analysis: &Analysis) -> Vec<Fault> {
    let mut rules = SHARED.to_vec();
    for engine in analysis.engines.iter() {
        rules.extend(engine.about().rules);
    }
    rules.sort_by_key(|rule| Rule::ALL.iter().position(|listed| listed.id == rule.id));
    let mut faults = Vec::new();
    for rule in rules {
        for mut fault in (rule.find)(analysis) {
            super::guesses::mark_guesses(analysis, &mut fault);
            lower_if_out_of_use(analysis, &mut fault);
            faults.push(Fault {
                rule: rule.id,
                ..fault
            });
        }
    }
    faults
}

/// A fault of what nobody runs stops nothing, but is still worth knowing.
fn lower_if_out_of_use(analysis: &Analysis, fault: &mut Fault) {
    let mut lineage = fault
        .phase
        .into_iter()
        .flat_map(|it| analysis.graph().lineage(it));
    if fault.outcome != Outcome::Advice
        && let Some(reason) = lineage.find_map(|it| analysis.assembly.out_of_use.get(&it))
    {
        fault
            .notes
            .push(format!("advice, not {}: {reason}", fault.outcome));
        fault.outcome = Outcome::Advice;
    }
}
