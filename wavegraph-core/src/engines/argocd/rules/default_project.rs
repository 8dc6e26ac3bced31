//! `default-project`.

use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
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
    let applications = analysis.engine::<ArgoCd>().applications.iter();
    let in_default = applications.filter(|application| application.project() == "default");
    let fault = |application: &Application| {
        let message = format!(
            "{} is in the default project",
            analysis.name(application.phase)
        );
        let span = application
            .object
            .spec()
            .field("project")
            .span
            .or(application.object.name_span());
        Fault::new(Outcome::Advice, application.phase, message, span)
            .help("give it a project that permits only what it needs")
    };
    in_default.map(fault).collect()
}
