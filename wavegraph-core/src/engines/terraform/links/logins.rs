//! Providers and backends that act as a role or service account which another state makes.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::Value;
use wavegraph_source::Span;

use super::makers::{Found, Makers, Sought, is_telling};
use super::table::{LINKS, Login};
use super::{Link, LinkKind};
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::{ItemId, State};

/// Each kind of login, with the expression that takes the name from a setting.
static LOGINS: LazyLock<Vec<(&Login, Regex)>> = LazyLock::new(|| {
    let compiled = LINKS.logins.iter().map(|login| {
        let name = Regex::new(&login.name).expect("a test uses every built-in login");
        (login, name)
    });
    compiled.collect()
});

pub(super) fn links(makers: &Makers, state: &State) -> Vec<Link> {
    let backend = &state.backend;
    let mut links = of_settings(makers, state, &backend.settings, None, backend.span);
    for block in providers_in_use(state) {
        let header = state.outline.declaration(block).header;
        for instance in &state.values.instances[block] {
            let settings = &instance.settings;
            links.extend(of_settings(makers, state, settings, Some(block), header));
        }
    }
    links
}

/// A provider that nothing uses never logs in.
fn providers_in_use(state: &State) -> BTreeSet<ItemId> {
    let items = state.outline.items.iter().zip(&state.values.instances);
    let users = items.filter(|(_, instances)| !instances.is_empty());
    users
        .flat_map(|(item, _)| &item.providers)
        .filter_map(|provider| provider.block)
        .collect()
}

fn of_settings(
    makers: &Makers,
    state: &State,
    settings: &Value,
    reader: Option<ItemId>,
    header: Span,
) -> Vec<Link> {
    let mut links = Vec::new();
    for (login, expression) in LOGINS.iter() {
        for value in login.settings.iter().map(|setting| settings.at(setting)) {
            let Some(sought) = identity_in(value, login, expression) else {
                continue;
            };
            let span = value.span().or(header);
            let template = Link {
                reader,
                ..Link::new(LinkKind::Login, None, sought.subject(), span)
            };
            let found = makers.find(state, &sought);
            // The name does not say which account the maker works in.
            links.extend(found.links(&template, |_| false));
            let is_from_outside = matches!(found, Found::Nothing | Found::Unclear(_));
            links.extend((is_from_outside && sought.is_name_known).then_some(template));
        }
    }
    links
}

fn identity_in(value: &Value, login: &Login, expression: &Regex) -> Option<Sought> {
    let text = value.pattern();
    let name = expression.captures(&text)?.get(1)?.as_str();
    let is_given = login.given.iter().any(|it| matches_pattern(it, name));
    (is_telling(name) && !is_given).then(|| Sought {
        type_name: login.type_name.clone(),
        argument: RESOURCES.types[&login.type_name].name.clone(),
        name: name.to_owned(),
        is_name_known: !name.contains('*'),
        ..Sought::default()
    })
}
