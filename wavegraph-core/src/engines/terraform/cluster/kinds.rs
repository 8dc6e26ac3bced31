//! `kubernetes_manifest` resolves its kind while planning, so its own state cannot supply that.
//!
//! Follows `manifest/provider/plan.go` in hashicorp/terraform-provider-kubernetes.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::ClusterId;
use wavegraph_graph::{Resource, ResourceKind};
use wavegraph_source::manifest::Object;

use super::{Action, Located};
use crate::engines::terraform::model::KubernetesManifest;
use crate::engines::terraform::state::{Cause, Hazard, ItemId, State};
use crate::engines::{Context, defined_kind};

/// The resources that install one API kind.
struct Makers {
    /// The number of their state, if they are all in one.
    only_state: Option<usize>,
    /// Those that surely exist.
    certain: Vec<ItemId>,
}

/// By cluster and kind.
type Installers = FxHashMap<(ClusterId, Resource), Makers>;

/// Adds a hazard for each kind that only its user's own state installs.
pub(super) fn add_hazards(context: &Context, states: &mut [State], by_state: &[Vec<Located>]) {
    let has_manifests = states
        .iter()
        .zip(by_state)
        .any(|(state, actions)| actions.iter().any(|it| is_manifest(state, &it.action)));
    if !has_manifests {
        return;
    }
    let installers = installers(context, by_state);
    let present: Vec<Resource> = context
        .config
        .present
        .iter()
        .map(|it| Resource::from_text(it))
        .collect();
    for (state, actions) in states.iter_mut().zip(by_state) {
        let mut by_kind = IndexMap::<Resource, Hazard>::new();
        for Located { action, cluster } in actions {
            if !action.is_certain || !is_manifest(state, action) {
                continue;
            }
            for object in &action.rendered.objects {
                let kind = Resource::api(object.group(), object.kind());
                let Some(makers) = installers.get(&(*cluster, kind.clone())) else {
                    continue;
                };
                if makers.only_state != Some(state.number)
                    || makers.certain.is_empty()
                    || present.iter().any(|it| it.covers(&kind))
                {
                    continue;
                }
                let hazard = by_kind.entry(kind).or_insert_with_key(|kind| Hazard {
                    cause: Cause::Kind(kind.to_string().into()),
                    makers: makers.certain.clone(),
                    users: Vec::new(),
                    span: object.node.field("apiVersion").span,
                });
                if hazard.users.last() != Some(&action.item) {
                    hazard.users.push(action.item);
                }
            }
        }
        state.hazards.extend(by_kind.into_values());
    }
}

fn is_manifest(state: &State, action: &Action) -> bool {
    state.outline.declaration(action.item).type_name == KubernetesManifest::TYPE
}

fn installers(context: &Context, by_state: &[Vec<Located>]) -> Installers {
    let mut installers = Installers::default();
    for (state, actions) in by_state.iter().enumerate() {
        for Located { action, cluster } in actions {
            let objects = action.rendered.objects.iter();
            for kind in objects.flat_map(|object| installed_kinds(context, object)) {
                let makers = installers.entry((*cluster, kind)).or_insert(Makers {
                    only_state: Some(state),
                    certain: Vec::new(),
                });
                makers.only_state.take_if(|only| *only != state);
                if action.is_certain && makers.certain.last() != Some(&action.item) {
                    makers.certain.push(action.item);
                }
            }
        }
    }
    installers
}

/// The kinds that `object` defines, or that the catalog knows it to bring.
fn installed_kinds(context: &Context, object: &Object) -> Vec<Resource> {
    let facts = context.catalog().facts(object, object.namespace());
    let defined = facts
        .makes
        .iter()
        .chain([object])
        .filter(|it| it.is_crd())
        .map(defined_kind);
    let provided = facts
        .provides
        .iter()
        .map(|it| it.resource.clone())
        .filter(|it| it.kind() == ResourceKind::Api);
    defined.chain(provided).collect()
}

impl State {
    /// The items that cannot be planned for want of their kind.
    pub(super) fn waiting_for_kinds(&self) -> FxHashSet<ItemId> {
        let hazards = self
            .hazards
            .iter()
            .filter(|it| matches!(it.cause, Cause::Kind(_)));
        hazards.flat_map(|hazard| &hazard.users).copied().collect()
    }
}
