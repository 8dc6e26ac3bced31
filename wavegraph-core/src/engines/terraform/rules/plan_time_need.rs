use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;

use super::split_command;
use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::{Cause, Hazard, State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "plan-time-need",
    summary: "A Terraform plan needs something that only its own apply makes",
    explanation: r#"The first plan of a state needs something that exists only once that same state is applied:

- the kind of a `kubernetes_manifest`, whose CRD the state installs;
- a `count`, or the keys of a `for_each`, computed from a new resource;
- a resource of the state that a data source looks up by name, with nothing deferring the lookup;
- an object that the state puts into a cluster, if an expression reaches into what such a lookup returns.

## Why it hurts

The code validates, and it plans on a running platform, where those things exist. From nothing, the
plan fails. `depends_on` does not help a manifest or a `count`, since it orders only the apply.

## How to mend it

`wavegraph split STATE` moves the user to a later state. A small rewrite often does too: fixed keys
for `for_each`, `kubectl_manifest` or a chart for the custom resource, a reference for the lookup.
No split helps a resource that is made from a lookup of itself. Give that value a fallback with `try`,
or keep it with `ignore_changes`.

```hcl
# Before
for_each = toset([aws_iam_policy.reports.arn])

# After: only the keys must be known
for_each = { reports = aws_iam_policy.reports.arn }
```
"#,
    find,
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (phase, state) in analysis.engine::<Terraform>().judged() {
        let with_block =
            |hazard: &Hazard| Some((hazard.users[0], fault(analysis, phase, state, hazard)?));
        let of_state = state.hazards.iter().filter_map(with_block);
        faults.extend(super::one_for_each_line(state, of_state));
    }
    faults
}

fn fault(analysis: &Analysis, phase: PhaseIndex, state: &State, hazard: &Hazard) -> Option<Fault> {
    let outline = &state.outline;
    let maker = outline.address(hazard.makers[0]);
    let user = outline.address(hazard.users[0]);
    let (need, problem, label, note, rewrite) = match &hazard.cause {
        Cause::Provider { .. } => return None,
        Cause::Kind(kind) => (
            kind.as_str(),
            format!("{user} needs {kind}, which {maker} has yet to install"),
            "is looked up while planning",
            "the first plan fails with \"API did not recognize GroupVersionKind\"; depends_on orders only the apply".to_owned(),
            "use kubectl_manifest or a chart with depends_on",
        ),
        Cause::Repetition(setting) => (
            maker.as_str(),
            format!("the {setting} of {user} depends on {maker}, which has yet to be created"),
            "is unknown until apply",
            format!("the first plan fails with \"Invalid {setting} argument\""),
            "compute it from values that the configuration sets",
        ),
        Cause::Lookup => (
            maker.as_str(),
            format!("{user} looks up {maker}, which has yet to be created"),
            "is looked up while planning",
            "nothing defers the data source, so the first plan finds nothing and fails".to_owned(),
            "refer to the resource, or give the data source a depends_on",
        ),
        Cause::EmptyLookup => (
            maker.as_str(),
            format!("{user} reads an object of {maker}, which has yet to be created"),
            "fails while the object is missing",
            "nothing defers the data source, so the first plan gets null from it and fails".to_owned(),
            "give the data source a depends_on",
        ),
    };
    let (split, is_circular) = (split_command(state), state.is_circular(hazard));
    let help = match (is_circular, &hazard.cause) {
        (false, _) => format!("{rewrite}, or split the state (`{split}`)"),
        (true, Cause::EmptyLookup) => format!(
            "no order works, since {maker} is made from the lookup: give the value a fallback with `try`, or drop the lookup and keep the live value with `ignore_changes`"
        ),
        (true, _) => format!(
            "no order works, since {maker} waits for the lookup: drop the lookup, and keep a live value with `ignore_changes`"
        ),
    };
    let message = format!(
        "{} cannot make its first plan: {problem}",
        analysis.name(phase)
    );
    let fault = Fault::new(Outcome::Blocked, phase, message, hazard.span)
        .need(need)
        .label(label)
        .related(
            outline.declaration(hazard.makers[0]).header,
            "is applied by the same state",
        )
        .note(note)
        .help(help);
    Some(Fault {
        providers: vec![phase],
        command: (!is_circular).then_some(split),
        ..fault
    })
}
