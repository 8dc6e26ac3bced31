//! Data sources that look up what their own state has yet to make.
//!
//! Lookups are matched with resources by a hash join on type and name.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_hcl::Value;

use super::{Cause, Hazard};
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::{ItemId, Named, State};

impl State {
    pub(super) fn lookup_hazards(&self) -> Vec<Hazard> {
        let mut lookups = self.lookups();
        let awaiting = self.awaiting_secret_values();
        lookups.retain(|lookup| lookup.is_certain && !awaiting.contains(&lookup.item));
        if lookups.is_empty() {
            return Vec::new();
        }
        let imported = self.imported_names();
        let mut by_name = FxHashMap::<_, Vec<Named>>::default();
        for made in self.made() {
            let name = made.name.pattern().into_owned();
            if made.is_certain && !imported.contains(&(made.item, name.clone())) {
                by_name
                    .entry((made.type_name, name))
                    .or_default()
                    .push(made);
            }
        }
        let mut hazards: Vec<Hazard> = Vec::new();
        for lookup in lookups {
            // The instances of one data source come together, and one hazard stands for them all.
            if hazards
                .last()
                .is_some_and(|last| last.users == [lookup.item])
            {
                continue;
            }
            let key = (lookup.type_name, lookup.name.pattern().into_owned());
            if let Some(alike) = by_name.get(&key)
                && let Some(maker) = alike.iter().find(|made| self.finds(&lookup, made))
            {
                hazards.push(Hazard {
                    cause: Cause::Lookup,
                    makers: vec![maker.item],
                    users: vec![lookup.item],
                    span: lookup.span,
                });
            }
        }
        hazards
    }

    /// The instances that exist already, by item and name.
    fn imported_names(&self) -> FxHashSet<(ItemId, String)> {
        let mut names = FxHashSet::default();
        for item in self.managed() {
            let named = RESOURCES
                .types
                .get(self.outline.declaration(item).type_name.as_str());
            for instance in self.values.instances[item]
                .iter()
                .filter(|it| it.is_imported)
            {
                let name = named.map(|named| instance.settings.at(&named.name).pattern());
                names.extend(name.map(|name| (item, name.into_owned())));
            }
        }
        names
    }

    /// Whether `lookup` can only mean `made`.
    fn finds(&self, lookup: &Named, made: &Named) -> bool {
        made.name.is_same(&lookup.name)
            && self.have_one_provider_block(made.item, lookup.item)
            && self.other_settings_agree(lookup, made)
    }

    pub(super) fn have_one_provider_block(&self, one: ItemId, other: ItemId) -> bool {
        let [one, other] = [one, other].map(|item| self.outline.items[item].providers.first());
        one.map(|it| it.block) == other.map(|it| it.block)
    }

    fn other_settings_agree(&self, lookup: &Named, made: &Named) -> bool {
        let Some(sought) = self.first_settings(lookup.item) else {
            return false;
        };
        let Some(actual) = self.first_settings(made.item) else {
            return false;
        };
        settings_agree(sought, &lookup.name, actual)
    }

    fn first_settings(&self, item: ItemId) -> Option<&Value> {
        Some(&self.values.instances[item].first()?.settings)
    }
}

/// Whether `sought` sets nothing but `name` that differs from `actual`, such as a zone's privacy.
pub(super) fn settings_agree(sought: &Value, name: &Value, actual: &Value) -> bool {
    let is_private_zone = actual.get("vpc").is_some();
    !is_private_zone
        && sought.entries().iter().all(|(key, value)| {
            value.pattern() == name.pattern()
                || actual.get(key).is_some_and(|theirs| theirs.is_same(value))
        })
}
