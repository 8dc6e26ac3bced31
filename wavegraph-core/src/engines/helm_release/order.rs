//! Which part of an install each object belongs to, and in what order.

use wavegraph_source::manifest::{Delivery, Object, install_rank};

/// Helm 4 lists these too, so they come before every custom resource.
const ADDED_IN_HELM_4: [&str; 2] = [
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

#[derive(Default)]
pub(super) struct Parts {
    pub(super) crds: Vec<Object>,
    pub(super) before: Vec<Object>,
    pub(super) regular: Vec<Object>,
    pub(super) after: Vec<Object>,
}

impl Parts {
    /// Hooks for tests, upgrades and deletion take no part in an install.
    pub(super) fn of(mut objects: Vec<Object>, helm_4: bool) -> Parts {
        objects.sort_by_cached_key(|object| kind_rank(object.kind(), helm_4));
        let mut parts = Parts::default();
        for object in objects {
            let hooks = object.annotation("helm.sh/hook").str();
            let runs_at = |event: &str| {
                hooks
                    .split(',')
                    .any(|hook| hook.trim().eq_ignore_ascii_case(event))
            };
            if object.delivery == Delivery::CrdDirectory {
                parts.crds.push(object);
            } else if hooks.is_empty() {
                parts.regular.push(object);
            } else {
                parts
                    .before
                    .extend(runs_at("pre-install").then(|| object.clone()));
                parts
                    .after
                    .extend(runs_at("post-install").then(|| object.clone()));
            }
        }
        for hooks in [&mut parts.before, &mut parts.after] {
            hooks.sort_by(|a, b| (weight(a), a.name()).cmp(&(weight(b), b.name())));
        }
        parts
    }
}

/// Kinds that Helm does not list follow the rest, by name.
fn kind_rank(kind: &str, helm_4: bool) -> (usize, bool, String) {
    let is_added = helm_4 && ADDED_IN_HELM_4.contains(&kind);
    (
        install_rank(kind).unwrap_or(usize::MAX),
        !is_added,
        kind.to_owned(),
    )
}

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
            parts.before.iter().map(Object::name).collect::<Vec<_>>(),
            ["z", "b", "c"]
        );
        assert_eq!((parts.regular.len(), parts.after.len()), (0, 1));
    }
}
