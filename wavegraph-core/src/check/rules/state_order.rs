//! `state-order`.

use wavegraph_graph::ResourceKind;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::order::{self, Wording};

pub(crate) const RULE: Rule = Rule {
    id: "state-order",
    summary: "Terraform states need each other",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A state reads an output, a backend or a named resource that another state makes, and that state in
turn waits for this one. People apply states in the planned order, so only a loop is a finding.

## Why it hurts

Each state was first applied when the other already existed. From nothing, neither can plan.

## How to mend it

Move what one of them reads into a third state that comes before both, or pass a value that is known
in advance:

```diff
-  zone = data.terraform_remote_state.dns.outputs.zone_name
+  zone = var.zone_name
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let wording = Wording {
        kinds: &[ResourceKind::State],
        provides: "makes it",
        help_inside: "move it to a state that comes before both, or apply it first with -target",
    };
    order::faults(analysis, &wording, false)
}
