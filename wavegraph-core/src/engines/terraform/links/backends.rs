//! States whose bucket, lock table or storage account is made in the repository.

use wavegraph_graph::digraph::Digraph;

use super::makers::{Found, Made, Makers, Sought, known_letters};
use super::{Evidence, Link, LinkKind, edges};
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::{State, Store};

/// A state's own bucket is a finding, so a name with unknown parts must be known to this many letters and digits.
const FEWEST_LETTERS_OF_OWN: usize = 5;

pub(super) fn links(makers: &Makers, state: &State) -> Vec<Link> {
    let backend = &state.backend;
    let mut links = Vec::new();
    for (setting, name, types) in backend.stores() {
        let sought = |type_name: &String| Sought {
            type_name: type_name.clone(),
            argument: RESOURCES.types[type_name].name.clone(),
            name: name.pattern().into_owned(),
            is_name_known: true,
            ..Sought::default()
        };
        let subject = sought(&types[0]).subject();
        let span = name.span().or(backend.span);
        let prerequisite = Link::new(LinkKind::Backend(setting), None, subject, span);
        let mut answers = types.iter().map(|it| makers.find(state, &sought(it)));
        match answers.find(is_made) {
            Some(Found::Own(made, evidence)) => links.push(Link {
                target: Some(state.number),
                maker: Some(made.item),
                evidence,
                ..prerequisite
            }),
            Some(found) => links.extend(found.links(&prerequisite, |_| !backend.is_terragrunts)),
            // Terragrunt makes what is missing.
            None if backend.is_terragrunts => {}
            None => links.push(prerequisite),
        }
    }
    links
}

fn is_made(found: &Found) -> bool {
    let is_well_known =
        |made: &Made| known_letters(made.name.as_deref().unwrap_or("")) >= FEWEST_LETTERS_OF_OWN;
    match found {
        Found::Own(made, Evidence::Guess(_)) => is_well_known(made),
        Found::Own(..) | Found::Others(..) => true,
        Found::Unclear(_) | Found::Nothing => false,
    }
}

/// A state that makes its own backend starts with local state, as does the first of any that hold each other's.
pub(super) fn bootstrap(states: &mut [State]) {
    let backends = edges(states, |link| matches!(link.kind, LinkKind::Backend(_)));
    for mut group in Digraph::new(states.len(), backends).groups() {
        group.sort_unstable();
        for &member in &group {
            let is_inside = |target: usize| {
                target == member || member == group[0] && group.binary_search(&target).is_ok()
            };
            let state = &mut states[member];
            state.links.retain(|link| {
                let (LinkKind::Backend(setting), Some(target), Some(item)) =
                    (link.kind, link.target, link.maker)
                else {
                    return true;
                };
                state.bootstrap.extend(is_inside(target).then_some(Store {
                    state: target,
                    item,
                    setting,
                }));
                !is_inside(target)
            });
        }
    }
}
