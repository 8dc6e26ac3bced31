use indexmap::IndexMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::{Declaration, Kind};

use super::split_command;
use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::{Cause, Hazard, ItemId, State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "provider-from-own-state",
    summary: "A Terraform provider is configured from a resource of its own state",
    explanation: r#"A provider's settings come from a resource that the same state creates, directly or through
modules and data sources, and something uses that provider. Where only a helper such as a password is
unknown, the finding names the server that it belongs to.

## Why it hurts

Terraform configures providers while planning, when the resource does not exist yet.

- **Blocked:** `kubernetes_manifest` and the Kubernetes provider's data sources ask the API server
  during the plan, so the first plan fails. So does any resource of that provider when a known CA
  certificate or `insecure = true` stands beside the unknown host.
- **Fragile:** other Kubernetes resources and `helm_release` come up the first time. When the cluster
  is replaced, the plan refreshes against `localhost`, and fails or forgets what was installed.
  Other providers are reported as fragile too, though what they do has not been tested.
  The finding says when the first plan may fail after all, as in a module that is not at hand.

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
    let mut faults = Vec::new();
    for (phase, state) in analysis.engine::<Terraform>().judged() {
        let mut hazards: Vec<&Hazard> = state.hazards.iter().collect();
        hazards.retain(|hazard| matches!(hazard.cause, Cause::Provider { .. }));
        hazards.sort_by_key(|hazard| (hazard.blocked_users().is_empty(), !is_tested(hazard)));
        let mut by_maker = IndexMap::<ItemId, Vec<&Hazard>>::new();
        for hazard in hazards {
            by_maker.entry(hazard.makers[0]).or_default().push(hazard);
        }
        faults.extend(
            by_maker
                .values()
                .filter_map(|it| fault(analysis, phase, state, it)),
        );
    }
    faults
}

fn is_tested(hazard: &Hazard) -> bool {
    matches!(
        hazard.cause,
        Cause::Provider {
            is_tested: true,
            ..
        }
    )
}

/// `hazards` have one maker, and the gravest comes first.
fn fault(
    analysis: &Analysis,
    phase: PhaseIndex,
    state: &State,
    hazards: &[&Hazard],
) -> Option<Fault> {
    let (hazard, others) = hazards.split_first()?;
    let Cause::Provider {
        block,
        setting,
        blocked,
        ..
    } = &hazard.cause
    else {
        return None;
    };
    let outline = &state.outline;
    let maker = outline.address(hazard.makers[0]);
    let user = outline.declaration(hazard.users[0]);
    let provider = &outline.declaration(*block).type_name;
    let (outcome, note) = match blocked {
        0 => (Outcome::Fragile, fragile_note(state, hazards)),
        _ => (Outcome::Blocked, blocked_note(user).to_owned()),
    };
    let message = format!(
        "{} configures the {provider} provider from {maker}, which the same state creates",
        analysis.name(phase)
    );
    let used = match hazard.users.len() - 1 {
        0 => "uses that provider".to_owned(),
        others => format!("uses that provider, with {others} more"),
    };
    let mut fault = Fault::new(outcome, phase, message, hazard.span)
        .need(&maker)
        .label(format!("{setting} is unknown until apply"))
        .related(
            outline.declaration(hazard.makers[0]).header,
            "is created here",
        )
        .related(user.header, used)
        .note(note)
        .help(format!(
            "move the provider's users to a later state (`{}`)",
            split_command(state)
        ));
    for other in others {
        fault = fault.related(other.span, "another provider reads it here");
    }
    Some(Fault {
        providers: vec![phase],
        command: Some(split_command(state)),
        ..fault
    })
}

fn blocked_note(user: &Declaration) -> &'static str {
    match (user.kind, user.type_name.as_str()) {
        (_, "kubernetes_manifest") => {
            "kubernetes_manifest asks the API server while planning, so the first plan fails"
        }
        (Kind::Data, _) => "the data source is read while planning, so the first plan fails",
        _ => "the provider refuses TLS settings without a host, so the first plan fails",
    }
}

/// Promises a first apply only where that is known.
fn fragile_note(state: &State, hazards: &[&Hazard]) -> String {
    const LATER: &str = "a plan that replaces it fails or forgets what the provider made";
    if !is_tested(hazards[0]) {
        return "the provider gets unknown settings in the first plan and on replacement; what this one then does is untested".into();
    }
    let outline = &state.outline;
    let untested = hazards.iter().find_map(|hazard| match hazard.cause {
        Cause::Provider {
            block,
            is_tested: false,
            ..
        } => Some(&outline.declaration(block).type_name),
        _ => None,
    });
    let is_stopped_otherwise = state
        .hazards
        .iter()
        .any(|it| !it.blocked_users().is_empty());
    match (state.doubtful_user(hazards), untested) {
        (Some(call), _) if outline.absent(call).is_some() => format!(
            "{LATER}; the first plan fails too if {}, which is not at hand, has a kubernetes_manifest or reads the cluster",
            outline.address(call)
        ),
        (Some(user), _) => format!(
            "{LATER}; the first plan may fail too, since {} may need the cluster while planning",
            outline.address(user)
        ),
        (None, Some(provider)) => {
            format!("{LATER}; what the {provider} provider does in the first plan is untested")
        }
        _ if is_stopped_otherwise || !state.is_read_in_full() => LATER.into(),
        _ => format!("the first apply works with these unknown settings, but {LATER}"),
    }
}
