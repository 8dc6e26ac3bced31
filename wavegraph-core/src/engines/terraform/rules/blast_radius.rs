use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;

use super::split_command;
use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::knowledge::KUBERNETES_FAMILY;
use crate::engines::terraform::{State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "blast-radius",
    summary: "One Terraform state ties unrelated providers together",
    explanation: r#"A state manages resources of several unrelated services, such as a cloud and a DNS host. Providers
that talk to no service, such as `random` and `tls`, do not count. Nor does a cloud with only its own
cluster's contents, which `provider-from-own-state` covers.

## Why it hurts

Every plan refreshes every resource. An outage or an expired token of any one service stops changes
to all the others, including the change that would work around it.

## How to mend it

`wavegraph split STATE --by provider` gives each family of providers its own state, wherever
references allow.
"#,
    find,
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis
        .engine::<Terraform>()
        .loaded()
        .filter_map(|(phase, state)| fault(analysis, phase, state))
        .collect()
}

fn fault(analysis: &Analysis, phase: PhaseIndex, state: &State) -> Option<Fault> {
    let mut families = state.families();
    if families
        .keys()
        .filter(|family| **family != KUBERNETES_FAMILY)
        .count()
        < 2
    {
        return None;
    }
    families.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    let ((largest, most), (smallest, fewest)) = families.first().zip(families.last())?;
    let names = families.keys().copied().collect::<Vec<_>>().join(", ");
    let message = format!(
        "{} ties {} services together: {names}",
        analysis.name(phase),
        families.len()
    );
    let header = |items: &[usize]| state.outline.declaration(items[0]).header;
    let fault = Fault::new(Outcome::Advice, phase, message, header(fewest))
        .label(format!("every plan needs {smallest}"))
        .related(
            header(most),
            format!("so its outage stops changes to {largest}"),
        )
        .help(format!(
            "give each its own state (`{} --by provider`)",
            split_command(state)
        ));
    Some(fault)
}
