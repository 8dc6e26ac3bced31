//! `self-managed`.

use wavegraph_graph::Outcome;

use super::Rule;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::DiagnosticKind;

pub(crate) const RULE: Rule = Rule {
    id: "self-managed",
    summary: "An engine manages its own installation",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A phase applies the engine that applies it.

## Why it hurts

On a cold start it does not: someone installs the engine first, and the phase adopts it. But a bad
upgrade can break the very controller that would roll it back, and the first sync restarts it.

## How to mend it

Nothing needs mending. Keep the command that installs the engine by hand working and at the same
version, and watch this phase after upgrades. To silence it:

```yaml
rules: {self-managed: ignore}
```
"#;

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis.faults_of(
        DiagnosticKind::SelfManaged,
        Outcome::Advice,
        "keep the installation by hand working, and watch this phase after upgrades",
    )
}
