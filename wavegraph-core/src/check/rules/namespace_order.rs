//! `namespace-order`.

use wavegraph_graph::ResourceKind;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::order::{self, Wording};

pub(crate) const RULE: Rule = Rule {
    id: "namespace-order",
    summary: "An object can be applied before its namespace exists",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A phase puts an object in a namespace, and nothing makes the phase that creates it come first.

## Why it hurts

The API server refuses the object. Argo CD's `CreateNamespace=true` covers only the Application's own
destination, and a HelmRelease's `createNamespace` only its `targetNamespace`. A HelmRelease has one
attempt by default, so it stalls if it loses the race.

## How to mend it

Run `wavegraph fix` to order the two phases, or create the namespace in a phase that comes before both:

```diff
 resources:
+  - namespaces/monitoring.yaml
   - apps
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let wording = Wording {
        kinds: &[ResourceKind::Namespace],
        provides: "creates that namespace",
        help_inside: "create the namespace in an earlier phase",
    };
    order::faults(analysis, &wording, false)
}
