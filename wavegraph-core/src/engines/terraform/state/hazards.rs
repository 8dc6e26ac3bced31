//! What one state cannot do in one run: blocks that need others of the same state applied first.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_hcl::{Declaration, Kind, KnownAt, Origin, Unknown, Value};
use wavegraph_source::Span;

use super::outline::ItemId;
use super::{Named, State};
use crate::engines::terraform::knowledge::{KUBERNETES_FAMILY, PROVIDERS};

/// Words in the name of a setting that logs a provider in.
const CREDENTIAL_WORDS: [&str; 6] = [
    "token",
    "password",
    "certificate",
    "key",
    "credentials",
    "secret",
];

/// `users` cannot be planned safely until `makers` are applied: a strict edge of a split.
#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub(crate) cause: Cause,
    /// Managed items, the most telling first.
    pub(crate) makers: Vec<ItemId>,
    /// Resources, data sources or module calls, the gravest first.
    pub(crate) users: Vec<ItemId>,
    /// Where the unknown value is used.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// A provider's setting is unknown. The first `blocked` users fail the first plan; the rest are fragile.
    Provider {
        block: ItemId,
        setting: SmolStr,
        blocked: usize,
        is_tested: bool,
    },
    /// `kubernetes_manifest` needs this API kind while planning.
    Kind(SmolStr),
    /// `count`, `for_each` or `enabled` is unknown.
    Repetition(&'static str),
    /// A data source looks up, while planning, what the state has yet to make.
    Lookup,
}

impl Hazard {
    /// The users that fail the first plan.
    pub(crate) fn blocked_users(&self) -> &[ItemId] {
        if let Cause::Provider { blocked, .. } = self.cause {
            &self.users[..blocked]
        } else {
            &self.users
        }
    }
}

impl State {
    /// Every hazard but `Cause::Kind`, which takes rendering.
    pub(super) fn find_hazards(&self) -> Vec<Hazard> {
        let mut users = FxHashMap::<ItemId, Vec<ItemId>>::default();
        for (id, item) in self
            .outline
            .items
            .iter()
            .enumerate()
            .filter(|(id, _)| !self.values.instances[*id].is_empty())
        {
            item.providers
                .iter()
                .filter_map(|it| it.block)
                .for_each(|block| users.entry(block).or_default().push(id));
        }
        let providers = self.outline.of_kind(Kind::Provider);
        let mut hazards: Vec<_> = providers
            .filter_map(|block| self.provider_hazard(block, users.remove(&block)?))
            .collect();
        let mut repetitions: Vec<_> = self.values.late_repetitions.iter().collect();
        repetitions.sort_by_key(|late| late.item);
        repetitions.dedup_by_key(|late| late.item);
        hazards.extend(repetitions.into_iter().map(|late| {
            Hazard {
                cause: Cause::Repetition(late.setting),
                makers: self.makers(
                    late.origins
                        .iter()
                        .filter(|origin| origin.lateness == KnownAt::Apply),
                ),
                users: vec![late.item],
                span: late.span,
            }
        }));
        hazards.extend(self.lookup_hazards());
        hazards.retain(|hazard| !hazard.makers.is_empty());
        hazards
    }

    /// The managed items behind `origins`, clusters first.
    fn makers<'a>(&self, origins: impl Iterator<Item = &'a Origin>) -> Vec<ItemId> {
        let own =
            origins.filter(|origin| origin.state == self.number && origin.lateness > KnownAt::Plan);
        let managed = own.flat_map(|origin| self.outline.managed_in(origin.item));
        let makers: indexmap::IndexSet<_> = managed
            .filter(|&it| !self.values.instances[it].is_empty())
            .collect();
        let mut makers: Vec<_> = makers.into_iter().collect();
        makers.sort_by_key(|&item| !self.makes_cluster(item));
        makers
    }

    fn provider_hazard(&self, block: ItemId, mut users: Vec<ItemId>) -> Option<Hazard> {
        let declaration = self.outline.declaration(block);
        let type_name = self
            .outline
            .module_of(block)
            .module
            .provider_type(&declaration.type_name);
        let settings = &self.values.instances[block].first()?.settings;
        let mut late = late_settings(settings, PROVIDERS.family(type_name)? == KUBERNETES_FAMILY);
        let is_tested =
            !late.is_empty() && PROVIDERS.tested.iter().any(|tested| tested == type_name);
        late.extend(self.written_kubeconfig(block).filter(|_| late.is_empty()));
        late.sort_by_key(|(name, _)| {
            PROVIDERS
                .addresses
                .iter()
                .position(|it| it == name)
                .unwrap_or(usize::MAX)
        });
        let (setting, first) = late.first()?;
        let makers = self.makers(late.iter().flat_map(|(_, unknown)| &unknown.origins));
        let has_no_host = (type_name, *setting) == ("kubernetes", "host")
            && first.contents >= KnownAt::Probably
            && self.values.instances[*makers.first()?]
                .iter()
                .any(|maker| maker.is_certain)
            && ["config_path", "config_paths"]
                .iter()
                .all(|name| settings.at(name).is_null());
        let is_blocked = |user: &ItemId| has_no_host && self.fails_without_host(*user, settings);
        users.sort_by_key(|user| (!is_blocked(user), !self.outline.is_managed(*user)));
        let blocked = users.iter().filter(|user| is_blocked(user)).count();
        let cause = Cause::Provider {
            block,
            setting: (*setting).into(),
            blocked,
            is_tested,
        };
        Some(Hazard {
            cause,
            makers,
            users,
            span: setting_span(declaration, setting),
        })
    }

    /// A kubeconfig that the state writes: the plan knows its name, but there is no such file yet.
    fn written_kubeconfig(&self, block: ItemId) -> Option<(&'static str, Unknown)> {
        let declaration = self.outline.declaration(block);
        let path = setting_span(declaration, "config_path");
        let mut needs = self.outline.items[block].needs.iter();
        let file = needs.find(|need| need.span == path && self.outline.is_managed(need.on))?;
        let origin = Origin {
            state: self.number,
            item: file.on,
            lateness: KnownAt::Probably,
        };
        Some(("config_path", Unknown::from_origin(origin)))
    }

    /// Whether a user of the Kubernetes provider fails a plan in which the host is unknown.
    fn fails_without_host(&self, user: ItemId, provider: &Value) -> bool {
        let declaration = self.outline.declaration(user);
        // The provider puts up with an unknown host only while it has no TLS settings either.
        let has_tls = provider.at("insecure").to_bool() == Some(true)
            || provider
                .at("cluster_ca_certificate")
                .as_str()
                .is_some_and(|text| !text.is_empty());
        self.values.instances[user]
            .iter()
            .filter(|it| it.is_certain)
            .any(|instance| match declaration.kind {
                Kind::Resource => has_tls || declaration.type_name == "kubernetes_manifest",
                Kind::Data => instance.deferral == KnownAt::Plan,
                _ => false,
            })
    }

    fn lookup_hazards(&self) -> Vec<Hazard> {
        let mut lookups = self.lookups();
        lookups.retain(|lookup| lookup.is_certain && !self.awaits_secret_value(lookup));
        if lookups.is_empty() {
            return Vec::new();
        }
        let (mut made, imported) = (FxHashMap::<_, Vec<_>>::default(), self.outline.imported());
        for maker in self
            .made()
            .into_iter()
            .filter(|maker| !imported.contains(&maker.item))
        {
            made.entry((maker.type_name, maker.name.pattern().into_owned()))
                .or_default()
                .push(maker);
        }
        let block = |item: ItemId| {
            self.outline.items[item]
                .providers
                .first()
                .map(|provider| provider.block)
        };
        let mut hazards: Vec<Hazard> = Vec::new();
        for lookup in lookups {
            let alike = made
                .get(&(lookup.type_name, lookup.name.pattern().into_owned()))
                .into_iter()
                .flatten();
            let mut same = alike.filter(|it| {
                it.is_certain
                    && it.name.is_same(&lookup.name)
                    && block(it.item) == block(lookup.item)
            });
            let is_new = hazards
                .last()
                .is_none_or(|last| last.users != [lookup.item]);
            if let Some(maker) = same.find(|maker| is_new && self.is_one_thing(maker, &lookup)) {
                let (makers, users) = (vec![maker.item], vec![lookup.item]);
                hazards.push(Hazard {
                    cause: Cause::Lookup,
                    makers,
                    users,
                    span: lookup.span,
                });
            }
        }
        hazards
    }

    /// Whether a lookup can only mean `maker`: it sets nothing else that differs, such as a zone's privacy.
    fn is_one_thing(&self, maker: &Named, lookup: &Named) -> bool {
        let first = |item: ItemId| {
            self.values.instances[item]
                .first()
                .map(|instance| &instance.settings)
        };
        let (Some(made), Some(sought)) = (first(maker.item), first(lookup.item)) else {
            return false;
        };
        let is_private_zone = made.get("vpc").is_some();

        let agrees = |(key, value): &(SmolStr, Value)| {
            value.pattern() == lookup.name.pattern()
                || made.get(key).is_some_and(|theirs| theirs.is_same(value))
        };
        !is_private_zone && sought.entries().iter().all(agrees)
    }
}

/// Where a provider's setting is written. Helm and Flux nest theirs in a block or an object.
fn setting_span(provider: &Declaration, setting: &str) -> Span {
    let in_block = provider
        .body
        .blocks_named("kubernetes")
        .find_map(|it| it.body.expr(setting));
    let object = provider.body.expr("kubernetes");
    let pair = object.and_then(|it| {
        it.pairs()
            .iter()
            .find(|(key, _)| key.as_str() == Some(setting))
    });
    let written = in_block
        .or(pair.map(|(_, value)| value))
        .or(provider.body.expr(setting))
        .or(object);
    written.map_or(provider.header, |value| value.span)
}

/// The settings that the first plan does not know, by name.
fn late_settings(settings: &Value, reaches_cluster: bool) -> Vec<(&str, Unknown)> {
    let nested = settings.at("kubernetes");
    let nested = nested.items().first().unwrap_or(nested).entries();
    let own = settings
        .entries()
        .iter()
        .filter(|(name, _)| name != "kubernetes" || nested.is_empty());
    let all = nested
        .iter()
        .chain(own)
        .filter(|(name, _)| !PROVIDERS.inert.iter().any(|it| it == name));
    let is_late = |(name, unknown): &(&str, Unknown)| {
        // An absent module may only pass a value on, unless it is the kind that a new service hands out.
        let is_handed_out = reaches_cluster
            && CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
            || PROVIDERS.addresses.iter().any(|it| it == name);
        unknown.contents
            >= if is_handed_out {
                KnownAt::Possibly
            } else {
                KnownAt::Probably
            }
    };
    all.map(|(name, value)| (name.as_str(), Unknown::needing([value])))
        .filter(is_late)
        .collect()
}
