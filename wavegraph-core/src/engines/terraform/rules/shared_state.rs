//! `shared-state`.

use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::terraform::Terraform;
use crate::engines::terraform::shared::StateUse;

pub(crate) const RULE: Rule = Rule {
    id: "shared-state",
    summary: "Two Terraform directories work on one stored state",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"Two directories with different code or values name the same backend, store and key. It happens when a
directory is copied, or when Terragrunt units include a key that does not depend on their path.

## Why it hurts

Each directory takes the other's resources for its own, and finds no code for them. So whichever is
applied second destroys or replaces what the first made, and reports success.

## How to mend it

Give one of them a key of its own. If it has been applied, first see with `state list` whose resources
the state holds now: that directory keeps the key, and the other runs `init -reconfigure`.

```diff
   backend "s3" {
     bucket = "states"
-    key    = "audit.tfstate"
+    key    = "alerts.tfstate"
   }
```

## What is left alone

- A key, store or server that the code does not tell in full, or that is a placeholder.
- Backends with different endpoints, regions, profiles or roles.
- Code that uses `terraform.workspace`, and states for which a script chooses the workspace or passes
  the key or the store to `init`.
- The same code with the same values, and a directory that manages nothing.
- Folders such as `examples`, `modules`, `templates` and `tests`.
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults = Vec::new();
    for sharing in analysis.engine::<Terraform>().sharings(analysis.sources()) {
        let StateUse {
            state: first,
            identity: first_key,
        } = sharing.first;
        let StateUse {
            state: second,
            identity: key,
        } = sharing.second;
        let message = format!(
            "{} and {} both work on {}",
            second.name(),
            first.name(),
            key.shown()
        );
        let mut fault = Fault::new(Outcome::Silent, second.phase, message, key.span)
            .need(format!("TerraformState/{}", first.name()))
            .label(format!("is the key of {} too", first.name()))
            .note("whichever is applied second destroys what the first made")
            .help("give one of them a key of its own");
        if first_key.span != key.span {
            fault = fault.related(first_key.span, "has the same key");
        }
        faults.push(fault);
    }
    faults
}
