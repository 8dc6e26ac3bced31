//! `dropped-resource`.

use wavegraph_graph::{Outcome, ResourceKind};

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::order::{self, Wording};
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "dropped-resource",
    summary: "Success is reported, but something is left out",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A chart renders an object only if an API is served, and nothing makes that API come first. The same
goes for optional values and variables that are read before they exist.

## Why it hurts

The install succeeds without the object, and nothing says so. Flux does not upgrade a release when a
new API appears. Argo CD renders again, but applies the difference only with `selfHeal`.

## How to mend it

Run `wavegraph fix` to put the provider first, or let Argo CD catch up by itself:

```diff
   syncPolicy:
     automated:
+      selfHeal: true
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let wording = Wording {
        kinds: &[
            ResourceKind::Api,
            ResourceKind::Namespace,
            ResourceKind::Object,
            ResourceKind::State,
        ],
        provides: "provides it",
        help_inside: "provide it in an earlier phase",
    };
    let mut faults = order::faults(analysis, &wording, true);
    faults.extend(analysis.faults_of(
        DiagnosticKind::Dropped,
        Outcome::Silent,
        "provide what is missing",
    ));
    faults
}
