//! `shared-object`.

use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::argocd::{ArgoCd, Sharing};

pub(crate) const RULE: Rule = Rule {
    id: "shared-object",
    summary: "A wave waits for an Application that another keeps OutOfSync",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"Two Argo CD Applications apply the same object, often a Namespace, and the health check for
Applications in `argocd-cm` holds a wave until they are Synced.

## Why it hurts

Each Application marks the object as its own. The one that synced first is then OutOfSync, and without
`selfHeal` it stays so. Its parent waits in that wave for ever, and applies no newer commit meanwhile.
If the other Application comes in a later wave, the first sync passes and the next one hangs: that is
`fragile`.

## How to mend it

Keep the object in one Application. Before you take it out of the other, give it the sync option
`Prune=false` there and let that sync, or it may be deleted:

```diff
 metadata:
   name: messaging
+  annotations:
+    argocd.argoproj.io/sync-options: Prune=false
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis
        .engine::<ArgoCd>()
        .sharings
        .iter()
        .filter_map(|sharing| fault(analysis, sharing))
        .collect()
}

fn fault(analysis: &Analysis, sharing: &Sharing) -> Option<Fault> {
    let outcome = sharing.outcome?;
    let object = &analysis.assembly.object(sharing.object).object;
    let rival = analysis.assembly.object(sharing.rival);
    let name = analysis.name(sharing.application);
    let other = analysis.name(rival.phase);
    let parent = analysis.name(analysis.assembly.object(sharing.declaration).phase);
    let message = format!(
        "{name} stays OutOfSync once {other} has applied {} {} too",
        object.kind(),
        object.name()
    );
    let sync = if outcome == Outcome::Fragile {
        "next sync"
    } else {
        "sync"
    };
    let fault = Fault::new(outcome, sharing.application, message, object.name_span())
        .related(rival.object.name_span(), format!("{other} applies it here"))
        .note(format!("the health check wants Synced, so the {sync} of {parent} then waits for ever"))
        .help("keep the object in one Application; protect it with Prune=false before you take it out");
    Some(fault)
}
