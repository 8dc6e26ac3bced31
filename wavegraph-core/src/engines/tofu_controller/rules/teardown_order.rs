use rustc_hash::FxHashSet;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::Span;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::flux::inputs::{self, Input};
use crate::engines::flux::{Flux, Unit, is_kept};
use crate::engines::tofu_controller::outputs::outputs_secret;
use crate::engines::tofu_controller::{TofuController, dependencies_of, spec_of};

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
    let mut faults = Vec::new();
    for unit in analysis.engine::<TofuController>().units.iter() {
        if spec_of(unit).destroys_on_deletion() {
            for input in inputs::of(unit) {
                faults.extend(fault(analysis, unit, &input));
            }
        }
    }
    faults
}

fn fault(analysis: &Analysis, unit: &Unit, input: &Input) -> Option<Fault> {
    let owner = analysis
        .engine::<Flux>()
        .units
        .of(analysis.graph().phase(unit.phase).parent?)?;
    // Deleting a root ends Flux itself, and no controller is left to destroy anything.
    if input.optional
        || owner.placed.is_none()
        || !deletes_its_objects(owner)
        || is_kept(&unit.object)
    {
        return None;
    }
    let LostInput { span, help } = lost_with(analysis, owner.phase, unit, input)?;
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

/// An input that is gone before the destroy can read it.
struct LostInput {
    /// Where it is declared.
    span: Span,
    help: String,
}

/// `None` unless `owner` deletes the input without waiting for `unit`.
fn lost_with(
    analysis: &Analysis,
    owner: PhaseIndex,
    unit: &Unit,
    input: &Input,
) -> Option<LostInput> {
    if let Some(placed) = input.reference.find(&analysis.assembly, unit.cluster) {
        if placed.phase != owner || is_kept(&placed.object) {
            return None;
        }
        // `dependsOn` is no help here: the controller holds back the deletion of Terraform objects only.
        let help = "move it to another Kustomization, or annotate it `kustomize.toolkit.fluxcd.io/prune: disabled`";
        return Some(LostInput {
            span: placed.object.name_span(),
            help: help.to_owned(),
        });
    }
    let mut units = analysis.engine::<TofuController>().units.iter();
    let writer = units.find(|other| {
        let is_sibling =
            analysis.graph().phase(other.phase).parent == Some(owner) && other.phase != unit.phase;
        is_sibling && writes(other, input)
    })?;
    if is_kept(&writer.object) || depends_on(analysis, unit, writer) {
        return None;
    }
    Some(LostInput {
        span: writer.span_or_name(spec_of(writer).outputs_secret().name()),
        help: format!("add {} to its `dependsOn`", writer.name()),
    })
}

fn writes(unit: &Unit, input: &Input) -> bool {
    outputs_secret(unit).is_some_and(|secret| secret.resource() == input.reference.resource())
}

/// Whether a chain of `dependsOn` leads from `unit` to `wanted`, by a depth-first search.
fn depends_on(analysis: &Analysis, unit: &Unit, wanted: &Unit) -> bool {
    let units = &analysis.engine::<TofuController>().units;
    let mut reached = FxHashSet::from_iter([unit.phase]);
    let mut pending = vec![unit];
    while let Some(current) = pending.pop() {
        for dependency in dependencies_of(current) {
            if let Some(target) = units.named(current.cluster, &dependency)
                && reached.insert(target.phase)
            {
                pending.push(target);
            }
        }
    }
    reached.contains(&wanted.phase)
}

/// An unknown deletion policy makes no finding.
fn deletes_its_objects(owner: &Unit) -> bool {
    owner.kustomization().deletes_its_objects() == Some(true)
}
