//! `missing-provider`.

use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "missing-provider",
    summary: "A path, dependency or API version that is named does not exist",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"Something is named that nothing outside the repository could supply: a source path of this repository,
a `dependsOn` target, an output that no state defines, or an API version that its CRD does not serve.

## Why it hurts

The engine waits or retries for ever, and so does everything behind the phase. Flux reports a missing
`dependsOn` target only as "not ready". `dependsOn` names objects of its own kind, by default in its
own namespace.

## How to mend it

Correct the name, or remove the reference:

```diff
   source:
-    path: manifests/mail
+    path: manifests/mailer
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::Missing,
        Outcome::Blocked,
        "correct the name, or remove the reference",
    )
}
