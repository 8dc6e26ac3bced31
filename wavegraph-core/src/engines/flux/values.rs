//! The values of a HelmRelease, some of which may be known only in the cluster.
//!
//! It follows `ChartValuesFromReferences`, as helm-controller's
//! `internal/controller/helmrelease_controller.go` calls it.

use wavegraph_render::helm::{self, Release};
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem, Rendered};

use super::data;
use super::model::{HelmRelease, ValuesReference};
use super::sources::Reference;
use super::units::Unit;
use crate::engines::{Assembly, Context};

pub(super) struct Values {
    pub(super) layers: Vec<Node>,
    /// The ConfigMaps and Secrets whose values are missing from the layers.
    pub(super) unread: Vec<Reference>,
    pub(super) problems: Vec<Problem>,
}

impl Values {
    /// After `layers` come `valuesFrom` in order, then `values`, then the entries with a `targetPath`.
    pub(super) fn of(
        context: &Context,
        assembly: &Assembly,
        unit: &Unit,
        mut layers: Vec<Node>,
    ) -> Values {
        let spec = HelmRelease::of(unit.spec());
        let mut unread = Vec::new();
        let mut targeted = Vec::new();
        let mut problems = Vec::new();
        for field in spec.values_from().items() {
            let entry = ValuesReference::of(field.node);
            let key = entry.values_key();
            let reference = unit.reference_in(field);
            let holder = reference
                .find(assembly, unit.cluster)
                .map(|placed| &placed.object);
            if holder.is_some_and(|holder| data::surely_lacks(holder, key))
                && !field.target().is_optional()
            {
                let message = format!("{} has no key {key}", reference.resource());
                problems.push(Problem::refused(message, reference.span));
            }
            if let Some(target) = entry.target_path() {
                let known = holder.and_then(|holder| data::value_at(holder, key));
                let value =
                    known.unwrap_or_else(|| Node::string(placeholder("value"), reference.span));
                targeted.push((target, value));
            } else if let Some(holder) = holder
                && let Some(values) = data::values_at(context.sources(), holder, key)
            {
                layers.push(values);
            } else {
                unread.push(reference);
            }
        }
        layers.push(spec.values().clone());
        layers.retain(|layer| !layer.entries().is_empty());
        for (target, value) in targeted {
            helm::set_over(&mut layers, target, &value, is_unknown(value.str()));
        }
        Values {
            layers,
            unread,
            problems,
        }
    }
}

pub(super) fn holds_unknown(node: &Node) -> bool {
    is_unknown(node.str())
        || node.items().iter().any(holds_unknown)
        || node
            .entries()
            .iter()
            .any(|entry| holds_unknown(&entry.value))
}

/// A template takes an unknown value for true, though it may be empty. So the chart is rendered again
/// with such values empty, and custom kinds that then vanish are left out and make a blind spot.
pub(super) fn drop_uncertain_kinds(context: &Context, release: &Release, rendered: &mut Rendered) {
    let mut objects = rendered.objects.iter();
    if !release.values.iter().any(holds_unknown)
        || !objects.any(|object| is_custom(context, object))
    {
        return;
    }
    let mut switched_off = release.clone();
    switched_off.values.iter_mut().for_each(switch_off_unknown);
    let without = helm::render(&context.renderer, &switched_off);
    // The chart requires those values, so they cannot be empty.
    if without.problems.len() > rendered.problems.len() {
        return;
    }
    let uncertain = rendered.objects.extract_if(.., |object| {
        is_custom(context, object) && !has_kind_of(&without, object)
    });
    if let Some(dropped) = uncertain.last() {
        let reason = format!(
            "a value that is not known here decides whether it has a {}",
            dropped.kind()
        );
        rendered
            .problems
            .push(Problem::unread(reason, release.span));
    }
}

fn is_custom(context: &Context, object: &Object) -> bool {
    !context.catalog().is_built_in(object.group(), object.kind())
}

fn has_kind_of(rendered: &Rendered, object: &Object) -> bool {
    let mut others = rendered.objects.iter();
    others.any(|other| other.is(object.group(), object.kind()))
}

/// Empties each string that is one variable and nothing else.
fn switch_off_unknown(node: &mut Node) {
    if node.str().starts_with("${") && node.str().find('}') == Some(node.str().len() - 1) {
        *node = Node::string("", node.span);
    }
    node.items_mut()
        .into_iter()
        .flatten()
        .for_each(switch_off_unknown);
    node.entries_mut()
        .into_iter()
        .flatten()
        .for_each(|entry| switch_off_unknown(&mut entry.value));
}
