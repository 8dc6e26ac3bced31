use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::Span;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::flux::inputs::{self, Input};
use crate::engines::flux::{Flux, Unit, is_kept};
use crate::engines::tofu_controller::{TofuController, outputs_secret};

pub(crate) const RULE: Rule = Rule {
    id: "teardown-order",
    summary: "An input that is deleted together with the object that needs it to finish",
    explanation: r#"A tofu-controller object that destroys its infrastructure when it is deleted, and whose source or
variables are pruned in the same sweep.

## Why it hurts

A destroy is a plan like any other, and reads the source and `varsFrom` again. Flux deletes all of a
Kustomization's objects at once, so the inputs are gone first. The object then stays in Terminating,
and the infrastructure stays up.

## How to mend it

Move the input to a Kustomization that is deleted later, or keep it from being pruned:

```diff
 kind: ConfigMap
 metadata:
   name: queue-settings
+  annotations:
+    kustomize.toolkit.fluxcd.io/prune: disabled
```

If the input is another object's outputs, add that object to `dependsOn`, which holds it back until
its dependants are gone.
"#,
    find,
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    let destroyers = analysis.engine::<TofuController>().units.iter();
    let destroyers =
        destroyers.filter(|unit| unit.spec().field("destroyResourcesOnDeletion").is_true());
    destroyers
        .flat_map(|unit| {
            inputs::of(unit)
                .into_iter()
                .filter_map(|input| fault(analysis, unit, &input))
        })
        .collect()
}

fn fault(analysis: &Analysis, unit: &Unit, input: &Input) -> Option<Fault> {
    let owner = analysis
        .engine::<Flux>()
        .units
        .of(analysis.graph().phase(unit.phase).parent?)?;
    // Deleting a root ends Flux itself, and no controller is left to destroy anything.
    if input.optional || owner.placed.is_none() || !prunes(owner) || is_kept(&unit.object) {
        return None;
    }
    let (span, help) = lost_with(analysis, owner.phase, unit, input)?;
    let need = input.reference.resource();
    let message = format!(
        "{} needs {need} to destroy its resources, but {} deletes both at once",
        unit.name(),
        owner.name()
    );
    let fault = Fault::new(Outcome::Fragile, unit.phase, message, input.reference.span)
        .need(need)
        .label("read again for the destroy")
        .related(span, "deleted in the same sweep")
        .note("the object then stays in Terminating, and the infrastructure stays up");
    Some(fault.help(help))
}

/// Where the input is declared, if `owner` deletes it without waiting for `unit`, and what to do.
fn lost_with(
    analysis: &Analysis,
    owner: PhaseIndex,
    unit: &Unit,
    input: &Input,
) -> Option<(Span, String)> {
    if let Some(placed) = input.reference.find(&analysis.assembly, unit.cluster) {
        // The controller puts a finalizer on nothing but other Terraform objects.
        let help = "move it to another Kustomization, or annotate it `kustomize.toolkit.fluxcd.io/prune: disabled`";
        return (placed.phase == owner && !is_kept(&placed.object))
            .then(|| (placed.object.name_span(), help.to_owned()));
    }
    let writes_it = |other: &&Unit| {
        analysis.graph().phase(other.phase).parent == Some(owner)
            && other.phase != unit.phase
            && outputs_secret(other)
                .is_some_and(|secret| secret.resource() == input.reference.resource())
    };
    let writer = analysis
        .engine::<TofuController>()
        .units
        .iter()
        .find(writes_it)?;
    (!is_kept(&writer.object) && !depends_on(analysis, unit, writer)).then(|| {
        (
            writer.span_of("writeOutputsToSecret.name"),
            format!("add {} to its `dependsOn`", writer.name()),
        )
    })
}

fn depends_on(analysis: &Analysis, unit: &Unit, wanted: &Unit) -> bool {
    let mut reached = vec![unit];
    let mut next = 0;
    while let Some(&current) = reached.get(next) {
        next += 1;
        for entry in current.spec().field("dependsOn").items() {
            let target = analysis
                .engine::<TofuController>()
                .units
                .named(current.cluster, &current.reference(entry, "Terraform"));
            reached.extend(
                target.filter(|target| reached.iter().all(|seen| seen.phase != target.phase)),
            );
        }
    }
    reached.iter().any(|seen| seen.phase == wanted.phase)
}

fn prunes(owner: &Unit) -> bool {
    match owner.spec().field("deletionPolicy").str() {
        "Orphan" => false,
        "Delete" | "WaitForTermination" => true,
        _ => owner.spec().field("prune").is_true(),
    }
}
