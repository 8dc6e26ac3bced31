//! `kubernetes_manifest` resolves its kind while planning, so its own state cannot supply that.
//!
//! Follows `manifest/provider/plan.go` in hashicorp/terraform-provider-kubernetes.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::ClusterId;
use wavegraph_graph::{Resource, ResourceKind};
use wavegraph_source::manifest::Object;

use super::{Action, Located};
use crate::engines::terraform::model::KubernetesManifest;
use crate::engines::terraform::state::{Cause, Hazard, ItemId, State};
use crate::engines::{Context, defined_kind};

/// A resource that installs an API kind.
struct Installer {
    state: usize,
    item: ItemId,
    /// Whether the resource surely exists.
    is_certain: bool,
}

/// By cluster and kind.
type Installers = FxHashMap<(ClusterId, Resource), Vec<Installer>>;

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
        for Located { action, cluster } in actions {
            if !action.is_certain || !is_manifest(state, action) {
                continue;
            }
            for object in &action.rendered.objects {
                let kind = Resource::api(object.group(), object.kind());
                if let Some(found) = installers.get(&(*cluster, kind.clone()))
                    && let Some(makers) = makers_within(state, found)
                    && !present.iter().any(|it| it.covers(&kind))
                {
                    add_user(state, &kind, makers, action.item, object);
                }
            }
        }
    }
}

fn is_manifest(state: &State, action: &Action) -> bool {
    state.outline.declaration(action.item).type_name == KubernetesManifest::TYPE
}

/// The installers that surely exist, if there are some and no other state has any installer.
fn makers_within(state: &State, installers: &[Installer]) -> Option<Vec<ItemId>> {
    if installers.iter().any(|it| it.state != state.number) {
        return None;
    }
    let mut makers: Vec<ItemId> = installers
        .iter()
        .filter(|it| it.is_certain)
        .map(|it| it.item)
        .collect();
    makers.dedup();
    (!makers.is_empty()).then_some(makers)
}

/// Adds `user` to the state's one hazard for `kind`.
fn add_user(
    state: &mut State,
    kind: &Resource,
    makers: Vec<ItemId>,
    user: ItemId,
    object: &Object,
) {
    let kind = kind.to_string();
    let known = state
        .hazards
        .iter_mut()
        .find(|it| matches!(&it.cause, Cause::Kind(theirs) if *theirs == kind));
    match known {
        Some(hazard) if hazard.users.last() == Some(&user) => {}
        Some(hazard) => hazard.users.push(user),
        None => state.hazards.push(Hazard {
            cause: Cause::Kind(kind.into()),
            makers,
            users: vec![user],
            span: object.node.field("apiVersion").span,
        }),
    }
}

fn installers(context: &Context, by_state: &[Vec<Located>]) -> Installers {
    let mut installers = Installers::default();
    for (state, actions) in by_state.iter().enumerate() {
        for Located { action, cluster } in actions {
            let objects = action.rendered.objects.iter();
            for kind in objects.flat_map(|object| installed_kinds(context, object)) {
                let installer = Installer {
                    state,
                    item: action.item,
                    is_certain: action.is_certain,
                };
                installers
                    .entry((*cluster, kind))
                    .or_default()
                    .push(installer);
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
    pub(super) fn waits_for_kind(&self, item: ItemId) -> bool {
        self.hazards
            .iter()
            .any(|hazard| matches!(hazard.cause, Cause::Kind(_)) && hazard.users.contains(&item))
    }
}
