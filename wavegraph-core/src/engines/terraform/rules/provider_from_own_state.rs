use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::Kind;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::{Cause, Hazard, State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "provider-from-own-state",
    summary: "A Terraform provider is configured from a resource of its own state",
    explanation: r#"A provider's settings come from a resource that the same state creates, directly or through
modules and data sources, and something uses that provider.

## Why it hurts

Terraform configures providers while planning, when the resource does not exist yet.

- **Blocked:** `kubernetes_manifest` and the Kubernetes provider's data sources ask the API server
  during the plan, so the first plan fails. So does any resource of that provider when a known CA
  certificate or `insecure = true` stands beside the unknown host.
- **Fragile:** other Kubernetes resources and `helm_release` come up the first time. When the cluster
  is replaced, the plan refreshes against `localhost`, and fails or forgets what was installed.
  Other providers are reported as fragile too, though what they do has not been tested.

## How to mend it

Keep the cluster in one state and its contents in another. `wavegraph split STATE` finds the smallest
such split and writes it.

```hcl
# Before
provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}

# After, in a state of its own
provider "kubernetes" {
  host = data.terraform_remote_state.cluster.outputs.endpoint
}
```
"#,
    find,
};

/// One finding for each state and resource, however many providers read it.
fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    for (phase, state) in analysis.engine::<Terraform>().judged() {
        let mut hazards: Vec<&Hazard> = state.hazards.iter().collect();
        hazards.sort_by_key(|hazard| {
            (
                hazard.blocked_users().is_empty(),
                !matches!(
                    hazard.cause,
                    Cause::Provider {
                        is_tested: true,
                        ..
                    }
                ),
            )
        });
        let mut by_maker = FxHashMap::default();
        for fault in hazards
            .into_iter()
            .filter_map(|hazard| fault(analysis, phase, state, hazard))
        {
            let first = *by_maker.entry(fault.need.clone()).or_insert(faults.len());
            match faults.get_mut(first) {
                Some(earlier) => earlier
                    .related
                    .push((fault.span, "another provider reads it here".into())),
                None => faults.push(fault),
            }
        }
    }
    faults
}

fn fault(analysis: &Analysis, phase: PhaseIndex, state: &State, hazard: &Hazard) -> Option<Fault> {
    let Cause::Provider {
        block,
        setting,
        blocked,
        is_tested,
    } = &hazard.cause
    else {
        return None;
    };
    let outline = &state.outline;
    let maker = outline.address(hazard.makers[0]);
    let user = outline.declaration(hazard.users[0]);
    let provider = &outline.declaration(*block).type_name;
    let (outcome, note) = match (*blocked > 0, user.kind, user.type_name.as_str()) {
        (true, _, "kubernetes_manifest") => (
            Outcome::Blocked,
            "kubernetes_manifest asks the API server while planning, so the first plan fails",
        ),
        (true, Kind::Data, _) => (
            Outcome::Blocked,
            "the data source is read while planning, so the first plan fails",
        ),
        (true, ..) => (
            Outcome::Blocked,
            "the provider refuses TLS settings without a host, so the first plan fails",
        ),
        _ if *is_tested => (
            Outcome::Fragile,
            "the first apply works, but a plan that replaces it fails or forgets what the provider made",
        ),
        _ => (
            Outcome::Fragile,
            "the provider gets unknown settings in the first plan and on replacement; what this one then does is untested",
        ),
    };
    let message = format!(
        "{} configures the {provider} provider from {maker}, which the same state creates",
        analysis.name(phase)
    );
    let used = match hazard.users.len() - 1 {
        0 => "uses that provider".to_owned(),
        others => format!("uses that provider, with {others} more"),
    };
    let fault = Fault::new(outcome, phase, message, hazard.span)
        .need(&maker)
        .label(format!("{setting} is unknown until apply"))
        .related(
            outline.declaration(hazard.makers[0]).header,
            "is created here",
        )
        .related(user.header, used)
        .note(note)
        .help(format!(
            "move the provider's users to a later state (`wavegraph split {}`)",
            state.name()
        ));
    Some(Fault {
        providers: vec![phase],
        ..fault
    })
}
