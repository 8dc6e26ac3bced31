//! Whether a webhook's rules and selectors cover the creation of an object.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::ClusterId;
use wavegraph_source::Node;
use wavegraph_source::manifest::selects;

use super::gatekeepers::Gatekeeper;
use crate::engines::link::Kinds;
use crate::engines::link::model::{PodTemplate, Webhook};
use crate::engines::{Assembly, Placed};

/// Finds the gatekeepers whose rules cover a kind, without asking those of other groups and clusters.
pub(super) struct Watchers<'a, 'k> {
    /// Under each group that a rule lists, which may be `*`.
    by_group: FxHashMap<(ClusterId, &'k str), Vec<&'k Gatekeeper>>,
    by_kind: FxHashMap<(ClusterId, [&'a str; 3]), Vec<&'k Gatekeeper>>,
}

impl<'a, 'k> Watchers<'a, 'k> {
    pub(super) fn of(assembly: &Assembly, gatekeepers: &'k [Gatekeeper]) -> Self {
        let mut by_group: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for keeper in gatekeepers {
            let cluster = assembly.object(keeper.configuration).cluster;
            let rules = Webhook::of(&keeper.settings).rules().iter();
            let groups: FxHashSet<&str> = rules.flat_map(|rule| rule.groups().strings()).collect();
            for group in groups {
                by_group.entry((cluster, group)).or_default().push(keeper);
            }
        }
        Watchers {
            by_group,
            by_kind: FxHashMap::default(),
        }
    }

    /// Sorted by resource, and then in the order in which they are registered.
    pub(super) fn covering(&mut self, request: &Request<'a>, kinds: &Kinds) -> &[&'k Gatekeeper] {
        let cluster = request.placed.cluster;
        let key = (cluster, [request.group, request.version, request.kind]);
        self.by_kind.entry(key).or_insert_with(|| {
            let plural = if request.is_for_pods {
                "pods".into()
            } else {
                kinds.plural(&request.placed.object)
            };
            let mut covering = Vec::new();
            for group in [request.group, "*"] {
                let listed = self.by_group.get(&(cluster, group)).into_iter().flatten();
                covering.extend(
                    listed.filter(|keeper| request.is_covered_by(&keeper.settings, &plural)),
                );
            }
            covering.sort_by_key(|keeper: &&Gatekeeper| (&keeper.resource, keeper.configuration));
            covering
        })
    }
}

pub(super) struct Request<'a> {
    group: &'a str,
    version: &'a str,
    pub(super) kind: &'a str,
    /// It is for a workload's pods, not for the workload.
    pub(super) is_for_pods: bool,
    labels: &'a Node,
    placed: &'a Placed,
}

impl<'a> Request<'a> {
    pub(super) fn for_object(placed: &'a Placed) -> Request<'a> {
        let object = &placed.object;
        Request {
            group: object.group(),
            version: object.version(),
            kind: object.kind(),
            is_for_pods: false,
            labels: object.metadata().field("labels"),
            placed,
        }
    }

    pub(super) fn for_pods(placed: &'a Placed, template: &'a Node) -> Request<'a> {
        Request {
            group: "",
            version: "v1",
            kind: "Pod",
            is_for_pods: true,
            labels: PodTemplate::of(template).labels(),
            placed,
        }
    }

    fn is_covered_by(&self, settings: &Node, plural: &str) -> bool {
        let other_scope = if self.placed.namespace.is_empty() {
            "Namespaced"
        } else {
            "Cluster"
        };
        let webhook = Webhook::of(settings);
        let any_version = webhook.match_policy() != "Exact";
        webhook.rules().iter().any(|rule| {
            lists(rule.operations(), "CREATE")
                && lists(rule.groups(), self.group)
                && lists(rule.resources(), plural)
                && (any_version || lists(rule.versions(), self.version))
                && rule.scope() != other_scope
        })
    }

    /// A namespace selector tests a Namespace's own labels, and never exempts other cluster-scoped kinds.
    pub(super) fn is_selected_by(&self, settings: &Node, assembly: &Assembly) -> bool {
        let Placed {
            object,
            cluster,
            namespace,
            ..
        } = self.placed;
        let namespace = if object.is("", "Namespace") {
            object.name()
        } else {
            namespace
        };
        let namespace_label = |key: &str| {
            let mut declared = assembly.find(*cluster, "Namespace", None, namespace);
            let set_here =
                || declared.find_map(|id| assembly.object(id).object.label(key).as_str());
            (key == "kubernetes.io/metadata.name")
                .then_some(namespace)
                .or_else(set_here)
        };
        selects(Webhook::of(settings).object_selector(), |key| {
            self.labels.field(key).as_str()
        }) && (namespace.is_empty()
            || selects(Webhook::of(settings).namespace_selector(), namespace_label))
    }
}

fn lists(list: &Node, wanted: &str) -> bool {
    list.strings()
        .any(|listed| listed == wanted || matches!(listed, "*" | "*/*"))
}
