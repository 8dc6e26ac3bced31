//! `render-failure`.

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::{Diagnostic, DiagnosticKind};

pub(crate) const RULE: Rule = Rule {
    id: "render-failure",
    summary: "The engine itself would refuse a source",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"The engine could not turn a phase's files into objects: invalid YAML or HCL, a file that a
kustomization lists but that does not exist, a failing template, or an annotation that is not a string.
It also finds an object that would be refused on every attempt, such as one without a namespace.

A build that fails is one finding, which lists its other errors. The needs of its objects are judged
only once it builds. The phases that it would create are still read.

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

const HELP: &str = "mend this line; the engine applies nothing of the phase until then";

/// The most further errors of one build that its finding shows.
const ERRORS_SHOWN: usize = 10;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    let mut fault_of_build = FxHashMap::default();
    for diagnostic in analysis.diagnostics_of(DiagnosticKind::Refused) {
        if diagnostic.is_failed_build() {
            let first = *fault_of_build
                .entry(diagnostic.phase)
                .or_insert(faults.len());
            if let Some(fault) = faults.get_mut(first) {
                if fault.notes.len() < ERRORS_SHOWN {
                    fault.notes.push(further_error(analysis, diagnostic));
                }
                continue;
            }
        }
        faults.push(Fault::of_diagnostic(diagnostic, Outcome::Blocked, HELP));
    }
    faults
}

fn further_error(analysis: &Analysis, diagnostic: &Diagnostic) -> String {
    let place = analysis.location(diagnostic.span, Some(diagnostic.phase));
    format!(
        "also at {}:{}, {}",
        place.file, place.line, diagnostic.message
    )
}
