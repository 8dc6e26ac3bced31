//! The things with names that a state makes, and those that its data sources look up.

use rustc_hash::FxHashSet;
use wavegraph_hcl::{Kind, KnownAt, Value};
use wavegraph_source::Span;

use super::State;
use super::outline::ItemId;
use super::settings::name_in_absent;
use crate::engines::terraform::knowledge::{PROVIDERS, RESOURCES};

/// One instance that makes or looks up something by name.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) item: ItemId,
    /// The type of the resource.
    pub(crate) type_name: &'static str,
    pub(crate) name: Value,
    /// It surely exists; a lookup is also surely made while planning.
    pub(crate) is_certain: bool,
    pub(crate) span: Span,
}

impl Named {
    /// The name, if it is known. DNS zones are found with or without their last dot.
    pub(crate) fn text(&self) -> Option<&str> {
        self.name
            .likeness()
            .as_str()
            .map(|name| name.trim_end_matches('.'))
            .filter(|name| !name.is_empty())
    }
}

impl State {
    pub(crate) fn made(&self) -> Vec<Named> {
        let mut made = Vec::new();
        for (item, instances) in self.values.instances.iter().enumerate() {
            let declaration = self.outline.declaration(item);
            let mut add = |type_name: &'static String, name: Option<&Value>, is_certain| {
                let name = name.cloned().unwrap_or_else(Value::opaque);
                made.push(Named {
                    item,
                    type_name,
                    name,
                    is_certain,
                    span: declaration.header,
                });
            };
            let resource = RESOURCES
                .types
                .get_key_value(declaration.type_name.as_str());
            for instance in instances {
                if let Some(absent) = self.outline.absent(item) {
                    for type_name in absent.known.iter().flat_map(|known| known.makes.keys()) {
                        let is_on = instance
                            .settings
                            .get("create")
                            .is_none_or(|it| it.to_bool() == Some(true));
                        add(
                            type_name,
                            name_in_absent(absent, type_name, &instance.settings),
                            instance.is_certain && is_on,
                        );
                    }
                } else if let Some((type_name, named)) =
                    resource.filter(|_| declaration.kind == Kind::Resource)
                {
                    add(
                        type_name,
                        Some(instance.settings.at(&named.name)),
                        instance.is_certain,
                    );
                }
            }
        }
        made
    }

    /// Lookups by name, deferred ones included.
    pub(crate) fn lookups(&self) -> Vec<Named> {
        let mut lookups = Vec::new();
        for item in self.outline.of_kind(Kind::Data) {
            let declaration = self.outline.declaration(item);
            let Some((type_name, argument)) = RESOURCES.lookup(&declaration.type_name) else {
                continue;
            };
            let span = declaration
                .body
                .attribute(argument)
                .map_or(declaration.header, |it| it.span);
            for instance in &self.values.instances[item] {
                let name = Some(instance.settings.at(argument)).filter(|name| !name.is_null());
                let is_certain = instance.is_certain && instance.deferral == KnownAt::Plan;
                let name = name.or_else(|| {
                    name_filter(&instance.settings).filter(|_| argument == "tags.Name")
                });
                lookups.extend(name.map(|name| Named {
                    item,
                    type_name,
                    name: name.clone(),
                    is_certain,
                    span,
                }));
            }
        }
        lookups
    }

    /// The data sources that read a secret's value which no resource here writes. A person must then
    /// supply it, and neither a reference nor a split would.
    pub(crate) fn awaiting_secret_values(&self) -> FxHashSet<ItemId> {
        let type_of = |item| self.outline.declaration(item).type_name.as_str();
        let written: FxHashSet<&str> = self.managed().map(type_of).collect();
        self.outline
            .of_kind(Kind::Data)
            .filter(|&it| {
                type_of(it).ends_with("_secret_version") && !written.contains(type_of(it))
            })
            .collect()
    }

    /// The settings of the provider that `item` uses. Null if it has no block.
    pub(crate) fn provider_settings(&self, item: ItemId) -> Value {
        let block = self.outline.items[item]
            .providers
            .first()
            .and_then(|provider| provider.block);
        let instance = block.and_then(|block| self.values.instances[block].first());
        instance
            .map(|instance| instance.settings.clone())
            .unwrap_or_default()
    }

    /// What says which account `item` is in, to compare with another state's.
    pub(crate) fn account(&self, item: ItemId) -> Value {
        let settings = self.provider_settings(item);
        Value::list(
            PROVIDERS
                .accounts
                .iter()
                .map(|setting| settings.at(setting).clone()),
        )
    }
}

fn name_filter(settings: &Value) -> Option<&Value> {
    let filter = settings
        .at("filter")
        .items()
        .iter()
        .find(|it| it.at("name").as_str() == Some("tag:Name"))?;
    filter.at("values").items().first()
}
