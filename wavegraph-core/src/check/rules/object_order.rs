//! `object-order`.

use wavegraph_graph::ResourceKind;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::order::{self, Wording};

pub(crate) const RULE: Rule = Rule {
    id: "object-order",
    summary: "An object can come before another that it needs",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A phase needs a named object or a running controller, and nothing makes its provider come first: a
pod's Secret, a claim's class, an Application's project, a Kustomization's variables.

## Why it hurts

Most such needs heal, because Kubernetes keeps trying. They block when something waits for the
consumer before it creates the provider. The commonest case is a PreSync hook that reads an ordinary
ConfigMap of its own Application: hooks run before every wave, whatever its number.

A claim whose class has `volumeBindingMode: WaitForFirstConsumer` needs the first pod that mounts it,
written `Pod/NAMESPACE/CLAIM-consumer`. The two must share a wave.

In Terraform it also finds a cloud resource that names another of its state by value, such as a group
membership its IAM user, or a deferred data source that looks one up. Without a reference or
`depends_on` the two are applied side by side, and there is one attempt. The need is then the address
of the resource that is named.

## How to mend it

Run `wavegraph fix` where a change of order can help. For a hook, make what it reads an earlier hook:

```diff
 kind: ConfigMap
 metadata:
   annotations:
+    argocd.argoproj.io/hook: PreSync
     argocd.argoproj.io/sync-wave: "-5"
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let wording = Wording {
        kinds: &[ResourceKind::Object, ResourceKind::Controller],
        provides: "provides it",
        help_inside: "provide it in a step no later than the one that waits for it",
    };
    order::faults(analysis, &wording, false)
}
