//! One file per rule.

use wavegraph_graph::{Error, did_you_mean};

use super::{Analysis, Fault};

mod blast_radius;
mod crd_order;
mod default_project;
mod dependency_cycle;
mod dropped_resource;
mod inert_order;
mod manual_step;
mod missing_provider;
mod namespace_order;
mod object_order;
mod own_backend;
mod plan_time_need;
mod project_denied;
mod provider_from_own_state;
mod render_failure;
mod self_hosted_source;
mod self_managed;
mod shared_object;
mod shared_state;
mod state_in_cluster;
mod state_order;
mod teardown_order;
mod unused_suppression;
mod webhook_order;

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
    find: fn(&Analysis) -> Vec<Fault>,
}

impl Rule {
    /// Every rule.
    pub const ALL: &'static [Rule] = &[
        crd_order::RULE,
        namespace_order::RULE,
        webhook_order::RULE,
        object_order::RULE,
        state_order::RULE,
        dependency_cycle::RULE,
        missing_provider::RULE,
        render_failure::RULE,
        project_denied::RULE,
        inert_order::RULE,
        dropped_resource::RULE,
        shared_object::RULE,
        self_managed::RULE,
        default_project::RULE,
        manual_step::RULE,
        provider_from_own_state::RULE,
        own_backend::RULE,
        shared_state::RULE,
        plan_time_need::RULE,
        self_hosted_source::RULE,
        state_in_cluster::RULE,
        teardown_order::RULE,
        blast_radius::RULE,
        unused_suppression::RULE,
    ];

    /// The rule with this id.
    pub fn named(id: &str) -> Result<&'static Rule, Error> {
        Rule::ALL.iter().find(|rule| rule.id == id).ok_or_else(|| {
            let nearest = did_you_mean(id, Rule::ALL.iter().map(|rule| rule.id));
            Error::UnknownName(format!("no rule is called `{id}`{nearest}"))
        })
    }
}

pub(super) fn find_all(analysis: &Analysis) -> Vec<Fault> {
    let found_by = |rule: &'static Rule| {
        (rule.find)(analysis).into_iter().map(|fault| Fault {
            rule: rule.id,
            ..fault
        })
    };
    Rule::ALL.iter().flat_map(found_by).collect()
}
