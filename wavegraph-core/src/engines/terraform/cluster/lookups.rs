//! Data sources that read, while planning, an object that their own state has yet to make.
//!
//! The Kubernetes provider takes a missing object for an empty one (`kubernetes/data_source_*.go` in
//! hashicorp/terraform-provider-kubernetes), so the plan fails only where something reaches into it.
//! To find those places, the state is evaluated once more without these objects.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use wavegraph_hcl::{Kind, KnownAt, Value};
use wavegraph_source::Span;

use super::identity::ClusterIdentity;
use super::objects::typed_kind;
use super::{Action, Located};
use crate::engines::Context;
use crate::engines::terraform::state::{Cause, Hazard, ItemId, State};

/// The data source for objects of any kind. It fails by itself if there is none.
const ANY_KIND: &str = "kubernetes_resource";

/// A cluster, a kind, a namespace and a name.
type Address = (ClusterIdentity, String, String, String);

/// The hazards of the state with these `actions`.
pub(super) fn hazards(
    context: &Context,
    states: &[State],
    state: &State,
    actions: &[Located<ClusterIdentity>],
) -> Vec<Hazard> {
    if actions.is_empty() {
        return Vec::new();
    }
    let mut sought = sought(states, state);
    if sought.is_empty() {
        return Vec::new();
    }
    let mut makers = IndexMap::<ItemId, ItemId>::new();
    let mut missing = Vec::new();
    for Located { action, cluster } in actions {
        let instances = &state.values.instances[action.item];
        if !action.is_certain || instances.iter().any(|it| it.is_imported) {
            continue;
        }
        for address in addresses(context, action, cluster) {
            for (lookup, instance) in sought.remove(&address).unwrap_or_default() {
                makers.entry(lookup).or_insert(action.item);
                missing.push((lookup, instance));
            }
        }
    }
    if missing.is_empty() {
        return Vec::new();
    }
    let failures = state.failures_without(context.sources(), &missing);
    let hazard = |(lookup, maker)| {
        Some(Hazard {
            cause: Cause::EmptyLookup,
            makers: vec![maker],
            users: vec![lookup],
            span: failure_from(state, lookup, &failures)?,
        })
    };
    makers.into_iter().filter_map(hazard).collect()
}

/// What the plan reads, with each data source and the number of its instance.
fn sought(states: &[State], state: &State) -> FxHashMap<Address, Vec<(ItemId, usize)>> {
    let mut sought = FxHashMap::<_, Vec<_>>::default();
    for item in state.outline.of_kind(Kind::Data) {
        let type_name = &state.outline.declaration(item).type_name;
        let typed = typed_kind(type_name).map(|(_, kind)| kind);
        if typed.is_none() && type_name != ANY_KIND {
            continue;
        }
        let cluster = ClusterIdentity::of(states, state, item);
        for (number, instance) in state.values.instances[item].iter().enumerate() {
            let settings = &instance.settings;
            let namespace = match settings.at("metadata.namespace") {
                Value::Null => Some("default"),
                written => written.as_str(),
            };
            if instance.is_certain
                && instance.deferral == KnownAt::Plan
                && let Some(kind) = typed.or(settings.at("kind").as_str())
                && let Some(namespace) = namespace
                && let Some(name) = settings.at("metadata.name").as_str()
            {
                let address = (cluster.clone(), kind.into(), namespace.into(), name.into());
                sought.entry(address).or_default().push((item, number));
            }
        }
    }
    sought
}

/// The objects of `action`, and those that the catalog knows them to bring.
fn addresses(context: &Context, action: &Action, cluster: &ClusterIdentity) -> Vec<Address> {
    let default = action
        .release
        .as_ref()
        .map_or("default", |it| &it.namespace);
    let mut addresses = Vec::new();
    for object in &action.rendered.objects {
        let home = object.namespace().unwrap_or(default);
        let facts = context.catalog().facts(object, Some(home));
        for made in facts.makes.iter().chain([object]) {
            let namespace = made.namespace().unwrap_or(home);
            addresses.push((
                cluster.clone(),
                made.kind().into(),
                namespace.into(),
                made.name().into(),
            ));
        }
    }
    addresses
}

/// The first of `failures` that reads `lookup`, through locals and the like.
fn failure_from(state: &State, lookup: ItemId, failures: &[(ItemId, Span)]) -> Option<Span> {
    let outline = &state.outline;
    let declaration = outline.declaration(lookup);
    if declaration.type_name == ANY_KIND {
        return Some(declaration.header);
    }
    let reads_it = |&&(item, _): &&(ItemId, Span)| {
        outline
            .upstream(item, |it| !outline.is_managed(it))
            .any(|it| it == lookup)
    };
    let &(item, span) = failures.iter().find(reads_it)?;
    Some(span.or(outline.declaration(item).header))
}
