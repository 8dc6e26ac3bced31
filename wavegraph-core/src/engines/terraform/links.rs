//! Why one state comes after another.

use rustc_hash::FxHashMap;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::matches_pattern;
use wavegraph_source::Span;

use super::addresses::Addresses;
use super::knowledge::RESOURCES;
use super::nearness::Candidates;
use super::state::{ItemId, Named, Runner, State, Store};
use super::terramate::Stacks;

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) kind: LinkKind,
    /// The number of the state that comes first; none if no state here is it.
    pub(crate) target: Option<usize>,
    /// What is needed, as reports write it.
    pub(crate) subject: String,
    /// The data source that reads or looks up.
    pub(crate) reader: Option<ItemId>,
    /// The target's resource that makes what is needed.
    pub(crate) maker: Option<ItemId>,
    /// False for a match by likeness. Such a link orders the plan, but never closes a cycle.
    pub(crate) is_certain: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// Terragrunt's `dependency` and `dependencies`, or Terramate's `after` and `before`.
    Declared,
    /// `terraform_remote_state` or `tfe_outputs`.
    Read,
    /// A data source that finds something by name.
    Lookup,
    /// This setting of the backend names something that must exist.
    Backend(&'static str),
}

impl Link {
    fn new(kind: LinkKind, target: Option<usize>, subject: String, span: Span) -> Link {
        Link {
            kind,
            target,
            subject,
            reader: None,
            maker: None,
            is_certain: true,
            span,
        }
    }
}

/// Who makes each named thing: by type and name, the state and its resource.
struct Makers<'a> {
    states: &'a [State],
    by_name: FxHashMap<(&'a str, &'a str), Candidates<(usize, &'a Named)>>,
}

/// Fills in every state's `links` and `bootstrap`.
pub(super) fn link(states: &mut [State], stacks: &Stacks) {
    let made: Vec<Vec<Named>> = states.iter().map(State::made).collect();
    let makers = Makers::new(states, &made);
    let addresses = Addresses::of(states);
    let numbers: FxHashMap<&str, usize> = states
        .iter()
        .map(|it| (it.directory.as_str(), it.number))
        .collect();
    let declared = |earlier: &str, span| {
        Link::new(
            LinkKind::Declared,
            numbers.get(earlier).copied(),
            earlier.to_owned(),
            span,
        )
    };
    let mut links: Vec<Vec<Link>> = Vec::new();
    for state in states.iter() {
        let units = if let Runner::Terragrunt(unit) = &state.runner {
            unit.dependencies.as_slice()
        } else {
            &[]
        };
        let reads = addresses.reads(state).into_iter().map(|read| Link {
            reader: Some(read.item),
            is_certain: read.is_exact,
            ..Link::new(
                LinkKind::Read,
                read.target,
                read.address,
                state.outline.declaration(read.item).header,
            )
        });
        let units = units.iter().map(|it| Link {
            is_certain: it.is_certain,
            ..declared(&it.directory, it.span)
        });
        links.push(
            units
                .chain(reads)
                .chain(makers.backend_links(state))
                .chain(makers.lookup_links(state))
                .collect(),
        );
    }
    for after in stacks.order() {
        links[numbers[after.later]].push(declared(after.earlier, after.span));
    }
    states
        .iter_mut()
        .zip(links)
        .for_each(|(state, links)| state.links = links);
    bootstrap_backends(states);
    drop_doubtful_loops(states);
}

impl<'a> Makers<'a> {
    fn new(states: &'a [State], made: &'a [Vec<Named>]) -> Makers<'a> {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (state, named) in made
            .iter()
            .enumerate()
            .flat_map(|(state, all)| all.iter().map(move |it| (state, it)))
        {
            let makers = named
                .text()
                .map(|name| by_name.entry((named.type_name, name)).or_default());
            if let Some(makers) =
                makers.filter(|makers| makers.last().is_none_or(|(last, _)| *last != state))
            {
                makers.push((state, named));
            }
        }
        let by_name = by_name.into_iter().map(|(name, makers)| {
            let located = makers
                .into_iter()
                .map(|it| (states[it.0].directory.as_str(), it));
            (name, Candidates::new(located))
        });
        Makers {
            states,
            by_name: by_name.collect(),
        }
    }

    /// The state itself if it makes the thing, else the nearest that does. Also whether it is the only one.
    fn find(&self, user: &State, type_name: &str, name: &str) -> Option<(usize, &'a Named, bool)> {
        let all = self.by_name.get(&(type_name, name))?;
        let (state, named) = all
            .at(&user.directory)
            .or_else(|| all.nearest(&user.directory))?;
        Some((*state, named, all.len() == 1))
    }

    fn backend_links(&self, state: &State) -> Vec<Link> {
        let backend = &state.backend;
        let links = backend.stores().map(|(setting, name, types)| {
            let text = name.pattern();
            let found = types
                .iter()
                .find_map(|type_name| self.find(state, type_name, &text));
            let subject = format!("{}.{text}", types[0]);
            let link = Link::new(
                LinkKind::Backend(setting),
                found.map(|it| it.0),
                subject,
                name.span().or(backend.span),
            );
            let is_certain = !backend.is_terragrunts
                && found.is_some_and(|(_, named, is_only)| named.is_certain && is_only);
            Link {
                maker: found.map(|it| it.1.item),
                is_certain,
                ..link
            }
        });
        links
            .filter(|link| link.target.is_some() || !backend.is_terragrunts)
            .collect()
    }

    fn lookup_links(&self, state: &State) -> Vec<Link> {
        let awaiting = state.awaiting_secret_values();
        let links = state.lookups().into_iter().filter_map(|lookup| {
            let name = lookup.text()?;
            let found = self.find(state, lookup.type_name, name);
            if found.is_none()
                && RESOURCES.types[lookup.type_name]
                    .given
                    .iter()
                    .any(|it| matches_pattern(it, name))
            {
                return None;
            }
            if found.is_some_and(|(maker, ..)| maker == state.number)
                && awaiting.contains(&lookup.item)
            {
                let subject = format!(
                    "{}.{name}",
                    state.outline.declaration(lookup.item).type_name
                );
                return Some(Link {
                    reader: Some(lookup.item),
                    ..Link::new(LinkKind::Lookup, None, subject, lookup.span)
                });
            }
            let is_certain = found.is_some_and(|(maker, named, is_only)| {
                let is_same_account = self.states[maker]
                    .account(named.item)
                    .equals(&state.account(lookup.item));
                is_only && named.is_certain && lookup.is_certain && is_same_account
            });
            let subject = format!("{}.{name}", lookup.type_name);
            let link = Link::new(LinkKind::Lookup, found.map(|it| it.0), subject, lookup.span);
            Some(Link {
                reader: Some(lookup.item),
                maker: found.map(|it| it.1.item),
                is_certain,
                ..link
            })
        });
        links
            .filter(|link| link.target != Some(state.number))
            .collect()
    }
}

pub(super) fn edges(states: &[State], counts: impl Fn(&Link) -> bool) -> Vec<(usize, usize)> {
    let links = states
        .iter()
        .flat_map(|state| state.links.iter().map(|link| (state.number, link)));
    links
        .filter(|(_, link)| counts(link))
        .filter_map(|(from, link)| Some((from, link.target?)))
        .collect()
}

/// A state that makes its own backend starts with local state, as does the first of any that hold each other's.
fn bootstrap_backends(states: &mut [State]) {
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

/// Lookups are dropped first, so that one doubtful name does not cost the order of every read in its cycle.
fn drop_doubtful_loops(states: &mut [State]) {
    let rounds: [fn(LinkKind) -> bool; 3] = [
        |it| it == LinkKind::Lookup,
        |it| it == LinkKind::Read,
        |_| true,
    ];
    for is_dropped in rounds {
        let groups = Digraph::new(states.len(), edges(states, |_| true)).components();
        for state in states.iter_mut() {
            let is_in_loop = |link: &Link| {
                link.target
                    .is_some_and(|target| groups[target] == groups[state.number])
            };
            state
                .links
                .retain(|link| link.is_certain || !is_dropped(link.kind) || !is_in_loop(link));
        }
    }
}
