//! A plan as objects that a control plane accepts.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use wavegraph_graph::events::{Need, ObjectId, PhaseIndex};
use wavegraph_graph::{Attempts, PhaseKind, Resource, ResourceKind};
use wavegraph_source::manifest::Delivery;

use crate::Platform;
use crate::analysis::Analysis;
use crate::engines::Placed;

/// The model's word that the server refuses `user` without `resource`.
pub(super) struct Claim {
    pub(super) phase: String,
    pub(super) resource: Resource,
    pub(super) user: Value,
}

impl Claim {
    /// The kind, namespace or object that is needed, as the server would name it.
    pub(super) fn needed_name(&self) -> &str {
        self.resource.name().as_str()
    }
}

#[derive(Default)]
pub(super) struct Replay {
    /// What the model takes to exist already, such as the engine's own kinds.
    pub(super) given: Vec<Value>,
    /// The objects of each phase of each wave, in the order that its engine applies them.
    pub(super) waves: Vec<Vec<Vec<Value>>>,
    pub(super) claims: Vec<Claim>,
}

impl Replay {
    pub(super) fn of(platform: &Platform) -> Replay {
        let analysis = platform.main();
        let mut replay = Replay::default();
        let mut by_phase = replay.add_needs(analysis);
        for (_, placed) in analysis
            .assembly
            .objects()
            .filter(|(_, placed)| is_replayed(analysis, placed))
        {
            by_phase
                .entry(placed.phase)
                .or_default()
                .push(manifest(placed));
        }
        let mut objects_of =
            |id: &String| by_phase.remove(&platform.main().graph().phase_with_id(id).unwrap());
        for wave in &platform.plan().waves {
            replay
                .waves
                .push(wave.iter().filter_map(&mut objects_of).collect());
        }
        assert!(by_phase.is_empty(), "the plan leaves phases out");
        replay
    }

    pub(super) fn merge(&mut self, other: Replay) {
        let new: Vec<_> = other
            .given
            .into_iter()
            .filter(|object| !self.given.contains(object))
            .collect();
        self.given.extend(new);
        self.claims.extend(other.claims);
        self.waves
            .resize(self.waves.len().max(other.waves.len()), Vec::new());
        self.waves
            .iter_mut()
            .zip(other.waves)
            .for_each(|(wave, more)| wave.extend(more));
    }

    /// Records each need that stops an apply. Returns, by phase, stand-ins for what a phase provides
    /// without a manifest here: a remote chart's CRDs, or a namespace that an option creates.
    fn add_needs(&mut self, analysis: &Analysis) -> FxHashMap<PhaseIndex, Vec<Value>> {
        let (graph, assembly) = (analysis.graph(), &analysis.assembly);
        let mut stand_ins: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut supplied = FxHashSet::default();
        for (need, user) in graph
            .needs()
            .iter()
            .filter_map(|need| Some((need, stopped_by(analysis, need)?)))
        {
            let (resource, provisions) = (
                graph.resource(need.resource),
                graph.provisions(need.resource),
            );
            let is_given = graph.is_granted(need.resource) || provisions.is_empty();
            if !is_given {
                let phase = analysis.name(need.phase).to_owned();
                self.claims.push(Claim {
                    phase,
                    resource: resource.clone(),
                    user: manifest(user),
                });
            }
            if !supplied.insert(need.resource) || is_built_in(analysis, resource, user) {
                continue;
            }
            if is_given {
                self.given.push(stand_in(resource, user));
                continue;
            }
            let has_manifest = |object: ObjectId| is_replayed(analysis, assembly.object(object));
            for provision in provisions
                .iter()
                .filter(|provision| !provision.object.is_some_and(has_manifest))
            {
                stand_ins
                    .entry(graph.phase_of(provision.event))
                    .or_default()
                    .push(stand_in(resource, user));
            }
        }
        // Namespaces come before what is given inside them.
        self.given
            .sort_by_key(|object| object["metadata"].get("namespace").is_some());
        stand_ins
    }
}

/// The object that the server would refuse without this need, by the model.
fn stopped_by<'a>(analysis: &'a Analysis, need: &Need) -> Option<&'a Placed> {
    let user = analysis.assembly.object(need.object?);
    let kind = analysis.graph().resource(need.resource).kind();
    let is_checked = matches!(
        kind,
        ResourceKind::Api | ResourceKind::Namespace | ResourceKind::Object
    );
    let stops_apply = need.holds != user.ready && need.attempts() != Attempts::GoesOn;
    (is_checked && stops_apply && is_replayed(analysis, user)).then_some(user)
}

/// Whether the repository holds the object as a whole manifest, and it can work without pods.
fn is_replayed(analysis: &Analysis, placed: &Placed) -> bool {
    let object = &placed.object;
    let calls_a_pod =
        object.kind().ends_with("WebhookConfiguration") || object.kind() == "APIService";
    let is_terraform = analysis.graph().phase(placed.phase).kind == PhaseKind::TerraformState;
    object.cataloged.is_none()
        && object.delivery != Delivery::RunTime
        && !calls_a_pod
        && !is_terraform
}

fn is_built_in(analysis: &Analysis, resource: &Resource, user: &Placed) -> bool {
    let catalog = analysis.context.catalog();
    match resource.kind() {
        ResourceKind::Api => catalog.is_built_in(user.object.group(), user.object.kind()),
        _ => catalog
            .initial_resources()
            .iter()
            .any(|initial| initial.covers(resource)),
    }
}

fn manifest(placed: &Placed) -> Value {
    let mut manifest = serde_json::to_value(&placed.object.node).unwrap();
    if !placed.namespace.is_empty() {
        manifest["metadata"]["namespace"] = placed.namespace.as_str().into();
    }
    manifest
}

/// The least object that makes `resource` exist for `user`.
fn stand_in(resource: &Resource, user: &Placed) -> Value {
    match resource.to_string().split('/').collect::<Vec<_>>()[..] {
        [group, kind] if resource.kind() == ResourceKind::Api => crd(
            group,
            kind,
            user.object.version(),
            !user.namespace.is_empty(),
        ),
        [kind, name] => json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}),
        [kind, namespace, name] => {
            json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": namespace}})
        }
        _ => panic!("no stand-in for {resource}"),
    }
}

/// A CRD that accepts any content.
pub(super) fn crd(group: &str, kind: &str, version: &str, namespaced: bool) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": format!("{plural}.{group}"),
            "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"},
        },
        "spec": {
            "group": group,
            "scope": if namespaced { "Namespaced" } else { "Cluster" },
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
