//! `render-failure`.

use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "render-failure",
    summary: "The engine itself would refuse a source",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"The engine could not turn a phase's files into objects: invalid YAML or HCL, a file that a
kustomization lists but that does not exist, a failing template, or an annotation that is not a string.
The rest of the phase is still judged as far as it could be read.

## Why it hurts

Nothing of the phase is applied. A running cluster keeps what it had, so the fault can go unnoticed
until that is gone.

## How to mend it

Mend the line shown. `wavegraph fix` quotes an unquoted wave:

```diff
-    argocd.argoproj.io/sync-wave: 2
+    argocd.argoproj.io/sync-wave: "2"
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::Refused,
        Outcome::Blocked,
        "mend this line; the engine applies nothing of the phase until then",
    )
}
