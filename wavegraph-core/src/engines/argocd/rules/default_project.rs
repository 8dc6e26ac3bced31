//! `default-project`.

use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::argocd::model::DEFAULT_PROJECT;
use crate::engines::argocd::{Application, ArgoCd};

pub(crate) const RULE: Rule = Rule {
    id: "default-project",
    summary: "An Application uses Argo CD's default project",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"An Application belongs to the project `default`, or names none.

## Why it hurts

As installed, that project permits any source, destination and kind, so whoever can change the
Application's source can change the whole cluster.

## How to mend it

Give the Application a project that permits only what it needs. To keep new ones out while old ones
remain, run `wavegraph check --since origin/main --deny default-project` in CI.

```diff
 spec:
-  project: default
+  project: platform
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis
        .engine::<ArgoCd>()
        .applications
        .iter()
        .filter(|application| application.project() == DEFAULT_PROJECT)
        .map(|application| fault(analysis, application))
        .collect()
}

fn fault(analysis: &Analysis, application: &Application) -> Fault {
    let message = format!(
        "{} is in the default project",
        analysis.name(application.phase)
    );
    let span = application
        .spec()
        .written_project()
        .span
        .or(application.object.name_span());
    Fault::new(Outcome::Advice, application.phase, message, span)
        .help("give it a project that permits only what it needs")
}
