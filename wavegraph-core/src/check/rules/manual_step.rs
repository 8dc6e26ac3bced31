//! `manual-step`.

use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "manual-step",
    summary: "A phase waits for a person",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A phase does not start by itself: an Application without automated sync, a suspended Flux object, or
a Terraform plan that awaits approval. What follows it is judged as if someone had acted.

## Why it hurts

It is by design, but whoever rebuilds the platform has to know. `wavegraph runbook` lists each such
step in its place.

## How to mend it

If nobody meant it to wait, automate it:

```diff
 spec:
+  syncPolicy:
+    automated: {}
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::Manual,
        Outcome::Manual,
        "act on it in its turn (`wavegraph runbook`), or automate it",
    )
}
