//! `kubernetes_manifest` resolves its kind while planning, so its own state cannot supply that.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::ClusterId;
use wavegraph_graph::{Resource, ResourceKind};
use wavegraph_source::manifest::Object;

use super::Action;
use crate::engines::terraform::state::{Cause, Hazard, ItemId, State};
use crate::engines::{Context, defined_kind};

/// By cluster and kind: the states that install it, each with its resource if that surely exists.
type Installers = FxHashMap<(ClusterId, Resource), Vec<(usize, Option<ItemId>)>>;

/// Adds a hazard for each kind that only its user's own state installs. `actions` are by state.
pub(super) fn add_hazards(
    context: &Context,
    states: &mut [State],
    actions: &[Vec<(Action, ClusterId)>],
) {
    let is_manifest = |state: &State, action: &Action| {
        state.outline.declaration(action.item).type_name == "kubernetes_manifest"
    };
    if !states
        .iter()
        .zip(actions)
        .any(|(state, all)| all.iter().any(|(action, _)| is_manifest(state, action)))
    {
        return;
    }
    let installers = installers(context, actions);
    let present: Vec<Resource> = context
        .config
        .present
        .iter()
        .map(|it| Resource::from_text(it))
        .collect();
    for (state, actions) in states.iter_mut().zip(actions) {
        let manifests = actions
            .iter()
            .filter(|(action, _)| action.is_certain && is_manifest(state, action));
        let objects = manifests.flat_map(|(action, at)| {
            action
                .rendered
                .objects
                .iter()
                .map(move |it| (action.item, *at, it))
        });
        for (user, cluster, object) in objects.collect::<Vec<_>>() {
            let kind = Resource::api(object.group(), object.kind());
            let Some(found) = installers.get(&(cluster, kind.clone())) else {
                continue;
            };
            let makers: Vec<ItemId> = found.iter().filter_map(|(_, item)| *item).collect();
            let is_own = !makers.is_empty()
                && found
                    .iter()
                    .all(|(installer, _)| *installer == state.number);
            if is_own && !present.iter().any(|it| it.covers(&kind)) {
                add_user(state, kind, makers, user, object);
            }
        }
    }
}

fn add_user(
    state: &mut State,
    kind: Resource,
    mut makers: Vec<ItemId>,
    user: ItemId,
    object: &Object,
) {
    match state
        .hazards
        .iter_mut()
        .find(|it| matches!(&it.cause, Cause::Kind(theirs) if *theirs == kind.to_string()))
    {
        Some(hazard) if hazard.users.last() == Some(&user) => {}
        Some(hazard) => hazard.users.push(user),
        None => {
            makers.dedup();
            state.hazards.push(Hazard {
                cause: Cause::Kind(kind.to_string().into()),
                makers,
                users: vec![user],
                span: object.node.field("apiVersion").span,
            });
        }
    }
}

fn installers(context: &Context, actions: &[Vec<(Action, ClusterId)>]) -> Installers {
    let mut installers = Installers::default();
    for (state, (action, cluster)) in actions
        .iter()
        .enumerate()
        .flat_map(|(at, all)| all.iter().map(move |it| (at, it)))
    {
        for object in &action.rendered.objects {
            let facts = context.catalog().facts(object, object.namespace());
            let definitions = facts.makes.iter().chain([object]).filter(|it| it.is_crd());
            let defined = definitions.map(defined_kind);
            let provided = facts
                .provides
                .iter()
                .map(|it| it.resource.clone())
                .filter(|it| it.kind() == ResourceKind::Api);
            for kind in defined.chain(provided) {
                installers
                    .entry((*cluster, kind))
                    .or_default()
                    .push((state, action.is_certain.then_some(action.item)));
            }
        }
    }
    installers
}

impl State {
    pub(super) fn waits_for_kind(&self, item: ItemId) -> bool {
        self.hazards
            .iter()
            .any(|hazard| matches!(hazard.cause, Cause::Kind(_)) && hazard.users.contains(&item))
    }
}
