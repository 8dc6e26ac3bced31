//! Charts with values that are encrypted, or known only in the cluster.

use wavegraph_graph::holds_ciphertext;
use wavegraph_render::helm::{self, Release};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem, Rendered};

use crate::engines::Context;

pub(crate) fn holds_unknown(node: &Node) -> bool {
    is_unknown(node.str())
        || holds_ciphertext(node.str())
        || node.items().iter().any(holds_unknown)
        || node
            .entries()
            .iter()
            .any(|entry| holds_unknown(&entry.value))
}

/// A template takes an unknown value for true, though it may be empty. So the chart is rendered again
/// with such values empty, and custom kinds that then vanish are left out and make a blind spot.
pub(crate) fn drop_uncertain_kinds(context: &Context, release: &Release, rendered: &mut Rendered) {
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

/// Whether this is a boolean that SOPS encrypted. It leaves empty strings as they are, so an encrypted
/// string is true to a template whatever it holds.
pub(crate) fn is_encrypted_switch(text: &str) -> bool {
    holds_ciphertext(text) && text.ends_with("type:bool]")
}

/// Empties each encrypted switch, and each string that is one variable and nothing else.
fn switch_off_unknown(node: &mut Node) {
    let text = node.str();
    let is_variable = text.starts_with("${") && text.find('}') == Some(text.len() - 1);
    if is_variable || is_encrypted_switch(text) {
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
