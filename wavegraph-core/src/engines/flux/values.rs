//! The values of a HelmRelease, some of which may be known only in the cluster.

use wavegraph_render::helm::{self, Release};
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem, Rendered};

use super::data;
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
        let (mut unread, mut targeted, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for entry in unit.spec().field("valuesFrom").items() {
            let reference = unit.reference(entry, "ConfigMap");
            let holder = reference
                .find(assembly, unit.cluster)
                .map(|placed| &placed.object);
            let key = entry
                .field("valuesKey")
                .non_empty()
                .unwrap_or("values.yaml");
            if holder.is_some_and(|holder| data::surely_lacks(holder, key))
                && !entry.field("optional").is_true()
            {
                problems.push(Problem::refused(
                    format!("{} has no key {key}", reference.resource()),
                    reference.span,
                ));
            }
            if let Some(target) = entry.field("targetPath").non_empty() {
                let known = holder.and_then(|holder| data::value_at(holder, key));
                targeted.push((
                    target,
                    known.unwrap_or_else(|| Node::string(placeholder("value"), reference.span)),
                ));
            } else if let Some(values) =
                holder.and_then(|holder| data::values_at(context.sources(), holder, key))
            {
                layers.push(values);
            } else {
                unread.push(reference);
            }
        }
        layers.push(unit.spec().field("values").clone());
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

/// An unknown value reads as switched on. Custom kinds that are there only for that reason are left
/// out, and make a blind spot.
pub(super) fn drop_doubtful_kinds(context: &Context, release: &Release, rendered: &mut Rendered) {
    let is_custom = |object: &Object| !context.catalog().is_built_in(object.group(), object.kind());
    if !release.values.iter().any(holds_unknown) || !rendered.objects.iter().any(is_custom) {
        return;
    }
    let mut off = release.clone();
    off.values.iter_mut().for_each(switch_off_unknown);
    let without = helm::render(&context.renderer, &off);
    if without.problems.len() > rendered.problems.len() {
        return;
    }
    let is_doubtful = |object: &mut Object| {
        is_custom(object)
            && !without
                .objects
                .iter()
                .any(|other| other.is(object.group(), object.kind()))
    };
    if let Some(dropped) = rendered.objects.extract_if(.., is_doubtful).last() {
        let reason = format!(
            "a value that is not known here decides whether it has a {}",
            dropped.kind()
        );
        rendered
            .problems
            .push(Problem::unread(reason, release.span));
    }
}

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
