use super::Rule;
use crate::check::suppress;

/// `suppress` makes these findings itself, since they depend on those of every other rule.
pub(crate) const RULE: Rule = Rule {
    id: suppress::RULE_ID,
    summary: "A suppression that matches no finding, or is written wrongly",
    explanation: EXPLANATION,
    find: |_| Vec::new(),
};

const EXPLANATION: &str = "\
Finds an `ignore` entry of `wavegraph.yaml`, or a `wavegraph: ignore` comment, that suppresses
nothing. Either its finding is gone, or the comment lacks a known rule or a reason. Under `--root`
only the second kind is reported, since a suppression may serve an entry point that was not read.

## Why it hurts

A suppression that has outlived its finding hides the next fault in the same place. One that is
written wrongly hides nothing, while its readers believe that it does.

## How to mend it

Remove it, or complete it. Before:

```yaml
project: default # wavegraph: ignore[default-project]
```

After:

```yaml
project: default # wavegraph: ignore[default-project] it creates the other projects
```
";
