use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::{State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "own-backend",
    summary: "A Terraform state creates the backend that holds it",
    explanation: r#"A state's backend names a bucket, lock table or storage account that the same state creates, or
that is created by a state which is in turn stored in this one's.

## Why it hurts

`init` fails until the backend exists, and nothing can be applied before `init`. It takes a person to
bring the state up, and again after the loss of the account. Splitting only hands the problem on.

## How to mend it

Apply once with local state, then migrate it. `wavegraph runbook` writes these steps in their place.

```sh
printf 'terraform {\n  backend "local" {}\n}\n' > bootstrap_override.tf
tofu init && tofu apply
rm bootstrap_override.tf
tofu init -migrate-state -force-copy
```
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
    let states = &analysis.engine::<Terraform>().states;
    let first = state.bootstrap.first()?;
    let maker = &states[first.state];
    let name = state.backend.settings.at(first.setting);
    let address = maker.outline.address(first.item);
    let message = if maker.number == state.number {
        format!("{} creates its own backend, with {address}", state.name())
    } else {
        format!(
            "{} and {} create each other's backends",
            state.name(),
            maker.name()
        )
    };
    let fault = Fault::new(
        Outcome::Manual,
        phase,
        message,
        name.span().or(state.backend.span),
    )
    .need(address)
    .label("must exist before init")
    .note("init fails until the backend exists, and apply needs init")
    .help(
        "apply it once with local state, then migrate that (`wavegraph runbook` has the commands)",
    );
    let headers = state
        .bootstrap
        .iter()
        .map(|store| states[store.state].outline.declaration(store.item).header);
    let related = headers
        .map(|header| (header, "is created here".to_owned()))
        .collect();
    Some(Fault {
        providers: maker.phase.into_iter().collect(),
        related,
        ..fault
    })
}
