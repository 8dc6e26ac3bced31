//! `removed-provider`.

use super::Rule;

/// `since` makes these findings itself, since they take two revisions.
pub(crate) const RULE: Rule = Rule {
    id: "removed-provider",
    summary: "A change removes what something still needs",
    explanation: EXPLANATION,
    find: |_| Vec::new(),
};

const EXPLANATION: &str = r"With `--since`, finds a need that the earlier revision provides and this one does not: its
Application, release or manifest was deleted, or a chart's switch was turned off. Without `--since` the
same need is only a prerequisite, since nothing then shows that it ever came from the repository.

It is not reported if the change also adds something unread that could provide it. That is a new blind
spot and a new prerequisite instead.

## Why it hurts

The running cluster may not notice. Argo CD and Helm leave CRDs behind, and a Secret outlives the operator
that made it. On the next cold start, everything that needs it waits for ever.

## How to mend it

Put the provider back, or remove what needs it. If it now comes from outside the repository, say so in
`wavegraph.yaml`:

```yaml
version: 1
present: [external-secrets.io/*, Controller/external-secrets]
```
";
