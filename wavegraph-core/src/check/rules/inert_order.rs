//! `inert-order`.

use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "inert-order",
    summary: "Order is written down, but the engine does not enforce it",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"The repository declares an order that the engine ignores:

- waves between Applications, without the Application health check in `argocd-cm`, or before it is applied;
- waves in an ApplicationSet's template, since no sync applies the generated Applications;
- a RollingSync strategy, without progressive syncs switched on;
- `dependsOn` a Kustomization that does not wait for the release that it applies.

## Why it hurts

It looks safe in review and holds nothing back. The needs that it leaves open have findings of their own.

## How to mend it

`wavegraph fix` adds the health check or the `healthChecks` entry where a need depends on it, if that is safe:

```diff
 data:
+  resource.customizations.health.argoproj.io_Application: |
+    ...
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::InertOrder,
        Outcome::Advice,
        "enforce the order, or remove it",
    )
}
