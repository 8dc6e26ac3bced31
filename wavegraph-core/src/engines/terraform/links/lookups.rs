//! Data sources that find what another state makes.

use rustc_hash::FxHashSet;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Kind, KnownAt, Unknown, Value};

use super::makers::{Found, Made, Makers, Sought, is_telling, name_text};
use super::table::LINKS;
use super::{Evidence, Link, LinkKind};
use crate::engines::terraform::knowledge::{PROVIDERS, RESOURCES};
use crate::engines::terraform::state::{Instance, ItemId, State};

/// One instance of a data source that finds something.
struct Lookup<'a> {
    item: ItemId,
    instance: &'a Instance,
    sought: Sought,
    /// The data source's argument that holds the name.
    argument: &'static str,
    /// The catalog says that it fails if it finds nothing.
    is_listed: bool,
}

pub(super) fn links(makers: &Makers, state: &State) -> Vec<Link> {
    let awaiting = state.awaiting_secret_values();
    let mut links = Vec::new();
    let mut seen = FxHashSet::default();
    for item in state.outline.of_kind(Kind::Data) {
        for instance in &state.values.instances[item] {
            if let Some(lookup) = Lookup::of(makers, state, item, instance)
                && seen.insert((item, lookup.sought.clone()))
            {
                let found = lookup.links(makers, state, awaiting.contains(&item));
                links.extend(
                    found
                        .into_iter()
                        .map(|it| it.of_block_that(instance.is_certain)),
                );
            }
        }
    }
    links
}

impl<'a> Lookup<'a> {
    fn of(makers: &Makers, state: &State, item: ItemId, instance: &'a Instance) -> Option<Self> {
        let settings = &instance.settings;
        let data_type = state.outline.declaration(item).type_name.as_str();
        let listed = RESOURCES.lookup(data_type);
        let (type_name, argument, resource_argument) = match listed {
            Some((found, argument)) => (found, argument, RESOURCES.types[found].name.as_str()),
            None => {
                PROVIDERS.family(data_type.split('_').next()?)?;
                let is_set = |argument: &&String| !settings.at(argument).is_null();
                let argument = LINKS.names.iter().find(is_set).map_or("name", |it| it);
                (found_type(makers, data_type), argument, argument)
            }
        };
        let mut tags = tags_sought(settings);
        let mut name = Some(settings.at(argument)).filter(|name| !name.is_null());
        if argument == "tags.Name" {
            let position = tags.iter().position(|(key, _)| key == "Name");
            name = position.map(|at| tags.remove(at).1);
        }
        let text = name.map_or_else(|| "*".to_owned(), name_text);
        let has_name_or_id = name.or_else(|| id_sought(settings));
        // What another block gives comes in time for that reason, and the link is that block's.
        let is_own_word =
            has_name_or_id.is_some_and(|it| Unknown::holding([it]).origins.is_empty());
        if text.is_empty() || !is_telling(&text) && tags.is_empty() && !is_own_word {
            return None;
        }
        let sought = Sought {
            type_name: type_name.to_owned(),
            argument: resource_argument.to_owned(),
            name: text,
            is_name_known: name.is_some_and(|it| it.likeness().is_known()),
            settings: other_settings(settings, argument),
            tags: Vec::from_iter(tags.into_iter().map(|(key, it)| (key, name_text(it)))),
        };
        Some(Lookup {
            item,
            instance,
            sought,
            argument,
            is_listed: listed.is_some(),
        })
    }

    /// `awaits_value` says that it reads the value of a secret, which nothing in its state writes.
    fn links(&self, makers: &Makers, state: &State, awaits_value: bool) -> Vec<Link> {
        let declaration = state.outline.declaration(self.item);
        let written = declaration.body.attribute(self.argument);
        let span = written.map_or(declaration.header, |it| it.span);
        let name = &self.sought.name;
        let prerequisite = Link {
            reader: Some(self.item),
            ..Link::new(LinkKind::Lookup, None, self.sought.subject(), span)
        };
        let is_sure = |made: &Made| {
            let account = made.state.account(made.item);
            self.is_listed
                && self.instance.deferral == KnownAt::Plan
                && account.equals(&state.account(self.item))
        };
        let found = makers.find(state, &self.sought);
        let is_named = self.is_listed && self.sought.is_name_known;
        match found {
            Found::Own(..) if awaits_value && is_named => vec![Link {
                subject: format!("{}.{name}", declaration.type_name),
                ..prerequisite
            }],
            Found::Others(_, Evidence::Certain | Evidence::Likely) => {
                found.links(&prerequisite, is_sure)
            }
            _ if self.is_given() => Vec::new(),
            // A state seldom looks up what it makes, so a name that only may be its own is not taken for it.
            Found::Own(_, Evidence::Guess(_)) | Found::Unclear(_) | Found::Nothing => {
                let mut links = found.links(&prerequisite, is_sure);
                links.extend(is_named.then_some(prerequisite));
                links
            }
            Found::Own(..) | Found::Others(..) => found.links(&prerequisite, is_sure),
        }
    }

    /// Whether the cloud itself supplies what it seeks.
    fn is_given(&self) -> bool {
        let listed = RESOURCES.types.get(&self.sought.type_name);
        let mut given = listed.iter().flat_map(|it| &it.given);
        given.any(|pattern| matches_pattern(pattern, &self.sought.name))
    }
}

/// The type of the resources that a data source finds.
fn found_type<'a>(makers: &Makers, data_type: &'a str) -> &'a str {
    let singular = data_type.strip_suffix('s');
    match (LINKS.finds.get(data_type), singular) {
        (Some(other), _) => other,
        (None, Some(singular)) if makers.has_resources(singular) => singular,
        _ => data_type,
    }
}

/// The tags that a data source asks for, as a map or as filters of one value.
fn tags_sought(settings: &Value) -> Vec<(String, &Value)> {
    let written = settings.at("tags").likeness().entries().iter();
    let mut tags: Vec<_> = written.map(|(key, it)| (key.to_string(), it)).collect();
    for filter in settings.at("filter").items() {
        let key = filter.at("name").as_str();
        if let Some(key) = key.and_then(|it| it.strip_prefix("tag:"))
            && let [value] = filter.at("values").items()
        {
            tags.push((key.to_owned(), value));
        }
    }
    tags
}

fn id_sought(settings: &Value) -> Option<&Value> {
    let is_id = |key: &str| LINKS.ids.iter().any(|it| matches_pattern(it, key));
    let mut entries = settings.entries().iter();
    entries
        .find(|(key, value)| is_id(key) && !value.is_null())
        .map(|(_, value)| value)
}

/// The arguments besides the name of which some text is known.
fn other_settings(settings: &Value, name_argument: &str) -> Vec<(String, String)> {
    let keys = settings.entries().iter().map(|(key, _)| key.as_str());
    let mut others = Vec::new();
    for key in keys.chain(["metadata.namespace"]) {
        let text = settings.at(key).pattern();
        if key != name_argument && text != "*" {
            others.push((key.to_owned(), text.into_owned()));
        }
    }
    others
}
