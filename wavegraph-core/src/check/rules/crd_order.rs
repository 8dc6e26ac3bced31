//! `crd-order`.

use wavegraph_graph::ResourceKind;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::order::{self, Wording};

pub(crate) const RULE: Rule = Rule {
    id: "crd-order",
    summary: "A custom resource can be applied before its CRD exists",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A phase applies a custom resource, and nothing makes the phase that installs its CRD come first.

## Why it hurts

The API server refuses an object of an unknown kind. On a running cluster the CRD is already there,
so the fault shows only on an empty one.

| Outcome | When |
|---|---|
| `blocked` | The CRD's phase waits for this one: a later gated wave, a `dependsOn`, or a child of its own |
| `race` | The two are unordered and attempts are bounded, as with Argo CD's five retries |
| `heals` | The two are unordered and the engine retries for ever |

## How to mend it

Run `wavegraph fix`. It moves one of the two to another wave, or adds the `dependsOn`:

```diff
 metadata:
   name: prometheus-stack
   annotations:
-    argocd.argoproj.io/sync-wave: "5"
+    argocd.argoproj.io/sync-wave: "2"
```

Where two phases need each other, no numbering works. `fix` then gives the CRDs a phase of their own,
or moves the custom resources to a later one.
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let wording = Wording {
        kinds: &[ResourceKind::Api],
        provides: "installs that CRD",
        help_inside: "move the custom resources to a later phase",
    };
    order::faults(analysis, &wording, false)
}
