//! The instances of one type that the states make, and whether one can be what is sought.

use wavegraph_hcl::Value;

use super::{Sought, is_telling};
use crate::engines::terraform::identity::cannot_be_equal;
use crate::engines::terraform::source::Absent;
use crate::engines::terraform::state::{ItemId, State, name_in_absent};

/// One instance of a resource, or of a module that is not at hand.
#[derive(Clone)]
pub(in crate::engines::terraform::links) struct Made<'a> {
    pub(in crate::engines::terraform::links) state: &'a State,
    pub(in crate::engines::terraform::links) item: ItemId,
    /// It surely exists.
    pub(in crate::engines::terraform::links) is_certain: bool,
    /// With `*` for what is unknown. None if it is given no name.
    pub(in crate::engines::terraform::links) name: Option<String>,
    /// It is a module that the catalog lacks, and only its source suggests that it makes the type.
    pub(super) is_guess: bool,
    settings: &'a Value,
}

/// A name with `*` for what is unknown. DNS zones are found with or without their last dot.
pub(in crate::engines::terraform::links) fn name_text(name: &Value) -> String {
    name.pattern().trim_end_matches('.').to_owned()
}

impl<'a> Made<'a> {
    /// The instances of a resource, whose `argument` is their name.
    pub(super) fn by_resource(state: &'a State, item: ItemId, argument: &str) -> Vec<Made<'a>> {
        let prefix_argument = format!("{argument}_prefix");
        let instances = state.values.instances[item].iter().map(|instance| {
            let settings = &instance.settings;
            let name = match (settings.at(argument), settings.at(&prefix_argument)) {
                (Value::Null, Value::Null) => None,
                (Value::Null, prefix) => Some(format!("{}*", prefix.pattern())),
                (name, _) => Some(name_text(name)),
            };
            Made {
                state,
                item,
                is_certain: instance.is_certain,
                name,
                is_guess: false,
                settings,
            }
        });
        instances.collect()
    }

    /// What the call of a module that is not at hand makes of a type.
    pub(super) fn by_module(state: &'a State, call: ItemId, sought: &Sought) -> Vec<Made<'a>> {
        let Some(absent) = state.outline.absent(call) else {
            return Vec::new();
        };
        let type_name = sought.type_name.as_str();
        let is_known = absent
            .known
            .is_some_and(|known| known.makes.contains_key(type_name));
        if !is_known && !is_called_after(absent, type_name) {
            return Vec::new();
        }
        let last_word = type_name.rsplit('_').next().unwrap_or_default();
        let usual_inputs = [&sought.argument, "name", &format!("{last_word}_name")];
        let instances = state.values.instances[call].iter().map(|instance| {
            let inputs = &instance.settings;
            let name = match is_known {
                true => name_in_absent(absent, type_name, inputs),
                false => usual_inputs.iter().find_map(|input| inputs.get(input)),
            };
            let is_on = inputs
                .get("create")
                .is_none_or(|it| it.to_bool() == Some(true));
            Made {
                state,
                item: call,
                is_certain: is_known && instance.is_certain && is_on,
                name: Some(name.map_or_else(|| "*".to_owned(), name_text)),
                is_guess: !is_known,
                settings: inputs,
            }
        });
        instances.collect()
    }

    /// Whether nothing that is known of it rules it out.
    pub(super) fn may_be(&self, sought: &Sought) -> bool {
        let name_fits = match &self.name {
            Some(name) => !cannot_be_equal(name, &sought.name),
            None => sought.name == "*",
        };
        let fits = |wanted: &str, actual: &Value| {
            !cannot_be_equal(&wanted.to_lowercase(), &actual.pattern().to_lowercase())
        };
        // A setting that is left out reads as `*`.
        let mut settings = sought.settings.iter();
        let mut tags = sought.tags.iter();
        name_fits
            && settings.all(|(key, wanted)| fits(wanted, self.settings.at(key)))
            && tags.all(|(key, wanted)| self.tag(key).is_some_and(|it| fits(wanted, &it)))
    }

    /// Whether it surely has one of the tags that are sought.
    pub(super) fn has_a_tag_of(&self, sought: &Sought) -> bool {
        sought.tags.iter().any(|(key, wanted)| {
            is_telling(wanted) && self.tag(key).is_some_and(|it| is_telling(&it.pattern()))
        })
    }

    /// Its own tag, or else its provider's default. None if it surely has none of this key.
    fn tag(&self, key: &str) -> Option<Value> {
        let provider = self.state.provider_settings(self.item);
        let holders = [self.settings.at("tags"), provider.at("default_tags.tags")];
        let written = holders.iter().find_map(|tags| tags.likeness().get(key));
        let may_have_more = self.state.outline.absent(self.item).is_some()
            || holders.iter().any(|tags| tags.as_unknown().is_some());
        written
            .cloned()
            .or_else(|| may_have_more.then(Value::opaque))
    }
}

/// Whether every word of the module's own name is one of the type's, as `key_vault` is of `azurerm_key_vault`.
fn is_called_after(absent: &Absent, type_name: &str) -> bool {
    let source = absent.source.trim_end_matches(".git").to_lowercase();
    let provider = type_name.split('_').next().unwrap_or_default();
    // A registry address ends in its provider.
    let mut parts = source.rsplit('/').filter(|part| *part != provider);
    let name = parts.next().unwrap_or_default();
    let mut words = name
        .split(['-', '_'])
        .filter(|word| !["terraform", "tf", "module", provider].contains(word))
        .peekable();
    let last_word = type_name.rsplit('_').next().unwrap_or_default();
    // A module called `eks` makes the cluster, but one called `security` does not make every security rule.
    let is_main_type = type_name.split('_').count() <= 3 || name.ends_with(last_word);
    is_main_type
        && words.peek().is_some()
        && words.all(|word| type_name.split('_').any(|it| it == word))
}
