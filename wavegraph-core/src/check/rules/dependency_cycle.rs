//! `dependency-cycle`.

use wavegraph_graph::Outcome;
use wavegraph_graph::verdicts::Cycle;
use wavegraph_graph::waits::Cause;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;

pub(crate) const RULE: Rule = Rule {
    id: "dependency-cycle",
    summary: "Declared order alone forms a loop",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"Phases wait for each other through `dependsOn`, `after`, `needs` or Terragrunt dependencies, with no
resource involved. A child that depends on a parent with `wait: true` is such a loop too, since the
parent waits for the child.

## Why it hurts

Flux does not detect it: each member reports that a dependency is not ready, for ever. On a running
cluster all of them were ready before the last edge was added.

## How to mend it

Remove the edge that no need calls for. `fix` never removes one, since it may stand for something
that no file shows:

```diff
 spec:
-  dependsOn:
-    - name: apps
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let of_gates = analysis
        .verdicts()
        .cycles
        .iter()
        .filter(|found| matches!(found.cause, Cause::Gate(_)));
    let fault = |found: &Cycle| {
        let first = &found.hops[0];
        let message = match analysis.spoken_name(first.to) {
            _ if first.to == first.from => {
                format!("{} waits for itself", analysis.spoken_name(found.phase))
            }
            other => format!(
                "{} waits for {other}, which in turn waits for it",
                analysis.spoken_name(found.phase)
            ),
        };
        let fault =
            Fault::new(Outcome::Blocked, found.phase, message, first.span).label(&first.reason);
        Fault {
            cycle: found.hops.clone(),
            providers: vec![first.to],
            ..fault.help("remove one wait of the loop")
        }
    };
    of_gates.map(fault).collect()
}
