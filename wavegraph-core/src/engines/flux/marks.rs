//! The annotations and labels by which an object steers kustomize-controller.

use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Object, Problem, Rendered};

use super::model::ObjectHeader;

/// Whether an annotation or label gives one of kustomize-controller's own keys this value.
pub(crate) fn is_marked(object: &Object, key: &str, value: &str) -> bool {
    marks(object, key).any(|own| own.eq_ignore_ascii_case(value))
}

fn marks<'a>(object: &'a Object, key: &'a str) -> impl Iterator<Item = &'a str> {
    let header = ObjectHeader::of(&object.node);
    let all = header
        .annotations()
        .entries()
        .iter()
        .chain(header.labels().entries());
    all.filter(move |mark| mark.key.strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(key))
        .map(|mark| mark.value.str())
}

/// Takes out what Flux is told not to apply, and what a value that is not known may tell it so.
pub(super) fn leave_out_skipped(rendered: &mut Rendered) {
    rendered.objects.retain(|object| {
        !is_marked(object, "ssa", "ignore") && !is_marked(object, "reconcile", "disabled")
    });
    let uncertain = rendered
        .objects
        .extract_if(.., |object| marks(object, "reconcile").any(is_unknown));
    if let Some(object) = uncertain.last() {
        let reason = format!(
            "a value that is not known here decides whether it applies a {}",
            object.kind()
        );
        rendered
            .problems
            .push(Problem::unread(reason, object.span()));
    }
}
