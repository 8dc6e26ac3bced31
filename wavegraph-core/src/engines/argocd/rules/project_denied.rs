//! `project-denied`.

use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "project-denied",
    summary: "An Application does what its AppProject forbids",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"An Application's destination, source or objects are not permitted by its AppProject.

## Why it hurts

Argo CD refuses the whole sync before the first wave. A project without a `clusterResourceWhitelist`
forbids every cluster-scoped kind, also the Namespace that `CreateNamespace=true` would make.

In `sourceRepos` a `*` stops at a `/`, which `**` does not, and the ssh and https URLs of one repository
differ. A sync window that always denies has the same effect, as has a destination without a service
account if Argo CD impersonates.

An Application outside Argo CD's own namespace is never synced unless both `application.namespaces` and
its project's `sourceNamespaces` list the namespace that it lies in.

## How to mend it

Widen the project, or move the Application to one that permits it. `fix` never does this, since it is
a decision about security:

```diff
   clusterResourceWhitelist:
     - {group: "", kind: Namespace}
+    - {group: rbac.authorization.k8s.io, kind: ClusterRole}
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::Denied,
        Outcome::Blocked,
        "permit it in the project, or use another project",
    )
}
