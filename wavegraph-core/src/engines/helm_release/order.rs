//! Which part of an install each object belongs to, and in what order.
//!
//! It follows two files in Helm's `pkg/release/v1/util`: `manifest_sorter.go` tells hooks from other
//! objects and reads their weights, and `kind_sorter.go` has the order of kinds.

use wavegraph_source::manifest::{Delivery, Object, install_rank};

/// The annotation that lists the events at which an object is applied as a hook.
const HOOK: &str = "helm.sh/hook";

/// Helm 4 lists these too, so they come before every custom resource.
const ADDED_IN_HELM_4: [&str; 2] = [
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

/// A chart's objects, in the order in which Helm installs them.
#[derive(Default)]
pub(super) struct Parts {
    /// The files of `crds/`.
    pub(super) crds: Vec<Object>,
    pub(super) pre_install: Vec<Object>,
    pub(super) regular: Vec<Object>,
    pub(super) post_install: Vec<Object>,
}

impl Parts {
    /// Hooks for tests, upgrades and deletion take no part in an install.
    pub(super) fn of(mut objects: Vec<Object>, helm_4: bool) -> Parts {
        objects.sort_by_cached_key(|object| kind_rank(object.kind(), helm_4));
        let mut parts = Parts::default();
        for object in objects {
            if object.delivery == Delivery::CrdDirectory {
                parts.crds.push(object);
            } else if object.annotation(HOOK).str().is_empty() {
                parts.regular.push(object);
            } else {
                // One hook may run at both moments.
                if runs_at(&object, "pre-install") {
                    parts.pre_install.push(object.clone());
                }
                if runs_at(&object, "post-install") {
                    parts.post_install.push(object);
                }
            }
        }
        // The sort is stable, so hooks of one weight and name stay in the order of their kinds.
        for hooks in [&mut parts.pre_install, &mut parts.post_install] {
            hooks.sort_by(|a, b| (weight(a), a.name()).cmp(&(weight(b), b.name())));
        }
        parts
    }
}

/// A kind's place in the order of an install. The fields are compared in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct KindRank {
    /// Its place in the list of Helm 3, or after all of those.
    listed: usize,
    is_unlisted_in_this_version: bool,
    kind: String,
}

/// Kinds that Helm does not list follow the rest, by name.
fn kind_rank(kind: &str, helm_4: bool) -> KindRank {
    let listed = install_rank(kind);
    let is_added = helm_4 && ADDED_IN_HELM_4.contains(&kind);
    KindRank {
        listed: listed.unwrap_or(usize::MAX),
        is_unlisted_in_this_version: listed.is_none() && !is_added,
        kind: kind.to_owned(),
    }
}

pub(super) fn runs_at(hook: &Object, event: &str) -> bool {
    let mut events = hook.annotation_entries(HOOK);
    events.any(|listed| listed.eq_ignore_ascii_case(event))
}

/// Helm takes a weight that is no integer for 0.
fn weight(hook: &Object) -> i64 {
    hook.annotation("helm.sh/hook-weight")
        .text()
        .and_then(|text| text.parse().ok())
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use wavegraph_source::{Node, Span};

    use super::*;

    fn object(kind: &str, name: &str, hook: &str, weight: &str) -> Object {
        let annotations = json!({"helm.sh/hook": hook, "helm.sh/hook-weight": weight});
        let json = json!({"kind": kind, "metadata": {"name": name, "annotations": annotations}});
        Object::new(Node::from_json(&json, Span::NONE))
    }

    #[test]
    fn only_helm_4_puts_webhooks_before_custom_resources() {
        let kinds = |helm_4| {
            let objects = ["ValidatingWebhookConfiguration", "Alpha", "Secret"]
                .map(|kind| object(kind, "a", "", ""));
            Parts::of(objects.into(), helm_4)
                .regular
                .iter()
                .map(|object| object.kind().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            kinds(false),
            ["Secret", "Alpha", "ValidatingWebhookConfiguration"]
        );
        assert_eq!(
            kinds(true),
            ["Secret", "ValidatingWebhookConfiguration", "Alpha"]
        );
    }

    #[test]
    fn hooks_go_by_weight_then_name() {
        let objects = vec![
            object("Secret", "c", "pre-install", ""),
            object("Job", "b", "pre-upgrade, pre-install,post-install", "0"),
            object("Job", "z", "pre-install", "-5"),
            object("Pod", "a", "test", ""),
        ];
        let parts = Parts::of(objects, true);
        assert_eq!(
            parts
                .pre_install
                .iter()
                .map(Object::name)
                .collect::<Vec<_>>(),
            ["z", "b", "c"]
        );
        assert_eq!((parts.regular.len(), parts.post_install.len()), (0, 1));
    }
}
