//! Providers whose settings come from resources of their own state.
//!
//! What the Kubernetes provider does with unknown settings follows `kubernetes/provider.go` and
//! `manifest/provider/configure.go` in hashicorp/terraform-provider-kubernetes.

use rustc_hash::FxHashMap;
use wavegraph_hcl::{Declaration, Kind, KnownAt, Origin, Unknown, Value};
use wavegraph_source::Span;

use super::{Cause, Hazard};
use crate::engines::terraform::knowledge::{KUBERNETES_FAMILY, PROVIDERS};
use crate::engines::terraform::model::{KubernetesManifest, KubernetesProvider};
use crate::engines::terraform::state::{ItemId, State};

/// Words in the name of a setting that logs a provider in.
const CREDENTIAL_WORDS: [&str; 6] = [
    "token",
    "password",
    "certificate",
    "key",
    "credentials",
    "secret",
];

/// A provider's setting that the first plan does not know.
struct LateSetting<'a> {
    name: &'a str,
    value: Unknown,
}

impl State {
    pub(super) fn provider_hazards(&self) -> Vec<Hazard> {
        let mut users = FxHashMap::<ItemId, Vec<ItemId>>::default();
        for (id, item) in self.outline.items.iter().enumerate() {
            if self.values.instances[id].is_empty() {
                continue;
            }
            for block in item.providers.iter().filter_map(|it| it.block) {
                users.entry(block).or_default().push(id);
            }
        }
        self.outline
            .of_kind(Kind::Provider)
            .filter_map(|block| self.provider_hazard(block, users.remove(&block)?))
            .collect()
    }

    fn provider_hazard(&self, block: ItemId, mut users: Vec<ItemId>) -> Option<Hazard> {
        let declaration = self.outline.declaration(block);
        let type_name = self.provider_type(block);
        let settings = &self.values.instances[block].first()?.settings;
        let mut late = late_settings(settings, PROVIDERS.family(type_name)? == KUBERNETES_FAMILY);
        let is_tested =
            !late.is_empty() && PROVIDERS.tested.iter().any(|tested| tested == type_name);
        if late.is_empty() {
            late.extend(self.written_kubeconfig(block));
        }
        // The first setting is the one reported, and an address says the most.
        late.sort_by_key(|setting| address_rank(setting.name).unwrap_or(usize::MAX));
        let first = late.first()?;
        let mut makers = self.makers(late.iter().flat_map(|setting| &setting.value.origins));

        let provider = KubernetesProvider(settings);
        let has_no_host = type_name == "kubernetes"
            && first.name == KubernetesProvider::HOST
            && first.value.contents >= KnownAt::Probably
            && self.values.instances[*makers.first()?]
                .iter()
                .any(|maker| maker.is_certain)
            && !provider.has_kubeconfig();
        let is_blocked = |user: ItemId| has_no_host && self.fails_without_host(user, provider);
        users.sort_by_key(|&user| (!is_blocked(user), !self.outline.is_managed(user)));
        let blocked = users.partition_point(|&user| is_blocked(user));
        // What never changes delays only the first plan, and harms none that gets through that.
        if makers.iter().all(|&maker| self.is_idle(maker)) {
            users.truncate(blocked);
        } else {
            makers.retain(|&maker| blocked > 0 || !self.is_idle(maker));
        }
        if users.is_empty() {
            return None;
        }
        Some(Hazard {
            cause: Cause::Provider {
                block,
                setting: first.name.into(),
                blocked,
                is_tested,
            },
            makers: self.with_servers(block, makers),
            users,
            span: setting_span(declaration, first.name),
        })
    }

    pub(super) fn provider_type(&self, block: ItemId) -> &str {
        let module = &self.outline.module_of(block).module;
        module.provider_type(&self.outline.declaration(block).type_name)
    }

    /// A kubeconfig that the state writes: the plan knows its name, but there is no such file yet.
    fn written_kubeconfig(&self, block: ItemId) -> Option<LateSetting<'static>> {
        let name = KubernetesProvider::CONFIG_PATH;
        let span = setting_span(self.outline.declaration(block), name);
        let needs = &self.outline.items[block].needs;
        let file = needs
            .iter()
            .find(|need| need.span == span && self.outline.is_managed(need.on))?;
        let value = Unknown::from_origin(Origin {
            state: self.number,
            item: file.on,
            known_at: KnownAt::Probably,
        });
        Some(LateSetting { name, value })
    }

    /// Whether a user of the Kubernetes provider fails a plan in which the host is unknown.
    fn fails_without_host(&self, user: ItemId, provider: KubernetesProvider) -> bool {
        let declaration = self.outline.declaration(user);
        self.values.instances[user]
            .iter()
            .filter(|it| it.is_certain)
            .any(|instance| match declaration.kind {
                Kind::Resource => {
                    provider.has_tls() || declaration.type_name == KubernetesManifest::TYPE
                }
                Kind::Data => instance.deferral == KnownAt::Plan,
                _ => false,
            })
    }
}

/// Where a provider's setting is written. Helm and Flux nest theirs in a block or an object.
fn setting_span(provider: &Declaration, setting: &str) -> Span {
    let body = &provider.body;
    let in_block = body
        .blocks_named(KubernetesProvider::NESTED)
        .find_map(|block| block.body.expr(setting));
    let object = body.expr(KubernetesProvider::NESTED);
    let in_object = object
        .iter()
        .flat_map(|object| object.pairs())
        .find(|(key, _)| key.as_str() == Some(setting))
        .map(|(_, value)| value);
    let written = in_block.or(in_object).or(body.expr(setting)).or(object);
    written.map_or(provider.header, |value| value.span)
}

fn late_settings(settings: &Value, reaches_cluster: bool) -> Vec<LateSetting<'_>> {
    let nested = settings.at(KubernetesProvider::NESTED);
    let nested = nested.items().first().unwrap_or(nested).entries();
    let own = settings
        .entries()
        .iter()
        .filter(|(name, _)| name != KubernetesProvider::NESTED || nested.is_empty());
    let mut late = Vec::new();
    for (name, value) in nested.iter().chain(own) {
        if PROVIDERS.inert.iter().any(|inert| inert == name) {
            continue;
        }
        let value = Unknown::needing([value]);
        if value.contents >= late_from(name, reaches_cluster) {
            late.push(LateSetting { name, value });
        }
    }
    late
}

/// The earliest value that counts as late for a setting.
///
/// An absent module's output is only possibly late, since it may repeat an input. That is enough for
/// an address or a cluster's credential, which a new service normally generates.
fn late_from(setting: &str, reaches_cluster: bool) -> KnownAt {
    let is_credential = CREDENTIAL_WORDS.iter().any(|word| setting.contains(word));
    if reaches_cluster && is_credential || address_rank(setting).is_some() {
        KnownAt::Possibly
    } else {
        KnownAt::Probably
    }
}

/// The place of `setting` among those that say where a provider connects.
fn address_rank(setting: &str) -> Option<usize> {
    PROVIDERS.addresses.iter().position(|it| it == setting)
}
