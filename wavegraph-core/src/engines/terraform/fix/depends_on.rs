//! `depends_on` for the races inside a state.
//!
//! It changes no resource, but it does change later plans where it reaches a data source or carries
//! `create_before_destroy` along. Those edits are left to a person.

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::Outcome;
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{ExprKind, Kind};
use wavegraph_source::Span;

use super::lists::Place;
use super::races::{self, Late};
use crate::analysis::Analysis;
use crate::engines::terraform::state::Outline;
use crate::engines::terraform::{ItemId, State, Terraform};
use crate::fix::{FaultIndex, Proposal, Round};

const SETTING: &str = "depends_on";

/// The blocks that one block is to wait for, each with the faults that this mends.
type Makers = IndexMap<ItemId, Vec<FaultIndex>>;

pub(super) fn offer_all(round: &mut Round<'_, '_>) {
    let analysis = round.analysis;
    let states = &analysis.engine::<Terraform>().states;
    let mut wanted = IndexMap::<usize, IndexMap<ItemId, Makers>>::new();
    for (index, fault) in round.faults() {
        let is_late = fault.outcome != Outcome::Blocked;
        let Some((state, all)) = races::behind(analysis, fault).filter(|_| is_late) else {
            continue;
        };
        for late in all {
            let Late { user, maker } = in_one_module(&state.outline, late);
            let makers = wanted.entry(state.number).or_default().entry(user);
            makers.or_default().entry(maker).or_default().push(index);
        }
    }
    for (number, users) in wanted {
        let blocks = Blocks::of(&states[number]);
        for (user, makers) in users {
            offer(round, &blocks, user, makers);
        }
    }
}

/// Offers all that `user` may wait for as one edit, or else one by one.
fn offer<'a>(round: &mut Round<'a, '_>, blocks: &Blocks<'a>, user: ItemId, makers: Makers) {
    let (analysis, outline) = (round.analysis, &blocks.state.outline);
    let mut safe = Vec::new();
    for (maker, faults) in makers {
        match blocks.obstacle(user, maker) {
            None => safe.push((maker, faults)),
            Some(obstacle) => {
                let span = outline.declaration(user).header;
                round.explain(faults, summary(outline, user, &[maker]), span, obstacle);
            }
        }
    }
    let mut offer = |makers: &[_]| round.offer_once(proposal(analysis, outline, user, makers));
    if !safe.is_empty() && !offer(&safe) && safe.len() > 1 {
        for one in safe.chunks(1) {
            offer(one);
        }
    }
}

/// The two blocks, or the calls that hold them, in the innermost module that holds both.
fn in_one_module(outline: &Outline, late: Late) -> Late {
    let outwards = |item| std::iter::successors(Some(item), |&it| outline.module_of(it).call);
    let module = |item: ItemId| outline.items[item].module;
    let lifted = outwards(late.user).find_map(|user| {
        let maker = outwards(late.maker).find(|&maker| module(maker) == module(user))?;
        Some(Late { user, maker })
    });
    lifted.unwrap_or(late)
}

/// It names the blocks as their own module does, since every call of that gets the same edit.
fn summary(outline: &Outline, user: ItemId, makers: &[ItemId]) -> String {
    let name = |item: &ItemId| outline.declaration(*item).address();
    let makers: Vec<String> = makers.iter().map(name).collect();
    format!(
        "add {} to the `{SETTING}` of {}",
        makers.join(", "),
        name(&user)
    )
}

fn proposal<'a>(
    analysis: &'a Analysis,
    outline: &Outline,
    user: ItemId,
    makers: &[(ItemId, Vec<FaultIndex>)],
) -> Proposal<'a> {
    let faults = makers.iter().flat_map(|(_, faults)| faults).copied();
    let mut proposal = Proposal::fixing(faults.collect::<IndexSet<_>>());
    let makers: Vec<ItemId> = makers.iter().map(|(maker, _)| *maker).collect();
    let addresses = makers.iter().map(|&it| outline.declaration(it).address());
    let addresses: Vec<String> = addresses.collect();
    let block = outline.declaration(user);
    let header = block.header;
    let place = Place::in_block(&block.body, SETTING, header, block.span);
    proposal.act(summary(outline, user, &makers), header, move |editor| {
        place.add(analysis.sources(), editor, SETTING, &addresses)
    });
    // Edits that are each harmless can close a loop together, or in another call of their module.
    let sharing = states_with(analysis, header);
    proposal.require(move |after| {
        let states = &after.engine::<Terraform>().states;
        for state in &sharing {
            let edited = states.get(state.number);
            if edited.is_some_and(|it| items_on_loops(it) > items_on_loops(state)) {
                return Err(format!("it would make a cycle in {}", state.name()));
            }
        }
        Ok(())
    });
    proposal
}

/// The states that read the file of `span`.
fn states_with(analysis: &Analysis, span: Span) -> Vec<&State> {
    let has_it = |state: &&State| {
        let modules = state.outline.modules.iter();
        modules
            .flat_map(|it| &it.module.files)
            .any(|it| it.id == span.file)
    };
    let states = analysis.engine::<Terraform>().states.iter();
    states.filter(has_it).collect()
}

fn items_on_loops(state: &State) -> usize {
    let groups = state.outline.digraph().groups();
    groups.iter().map(Vec::len).filter(|&size| size > 1).sum()
}

/// A state, with edges from each block to those that wait for it.
struct Blocks<'a> {
    state: &'a State,
    followers: Digraph,
}

impl<'a> Blocks<'a> {
    fn of(state: &'a State) -> Blocks<'a> {
        let items = state.outline.items.iter().enumerate();
        let edges = items.flat_map(|(id, item)| item.needs.iter().map(move |need| (need.on, id)));
        Blocks {
            state,
            followers: Digraph::new(state.outline.items.len(), edges),
        }
    }

    /// `item`, and all that is in the module which it calls.
    fn all_in(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let callee = self.state.outline.callee(item);
        std::iter::once(item).chain(callee.map_or(0..0, |it| it.items.clone()))
    }

    /// Why it may not be safe for `user` to depend on `maker`. They are in one module.
    fn obstacle(&self, user: ItemId, maker: ItemId) -> Option<String> {
        let outline = &self.state.outline;
        let later = self.followers.reached_from([user]);
        let (user_name, maker_name) = (outline.address(user), outline.address(maker));
        let mut awaited = outline.managed_in(maker).chain([maker]);
        if awaited.any(|item| later.contains(item)) {
            return Some(format!(
                "{maker_name} waits for {user_name}, so that would be a cycle"
            ));
        }
        if outline.declaration(user).is_overridden {
            return Some(format!("an override file changes {user_name}"));
        }
        if let Some(reason) = self.all_in(user).find_map(|item| self.objection_of(item)) {
            return Some(reason);
        }
        let creator = later.ones().find(|&item| self.creates_first(item))?;
        let mut managed = outline.managed_in(maker);
        managed.any(|item| !self.creates_first(item)).then(|| {
            format!(
                "{maker_name} would inherit `create_before_destroy` from {}, and a replacement could then clash with its name",
                outline.address(creator)
            )
        })
    }

    /// Why `item` does not bear a new `depends_on`, of its own or of a call around it.
    fn objection_of(&self, item: ItemId) -> Option<String> {
        let outline = &self.state.outline;
        let block = outline.declaration(item);
        let name = || outline.address(item);
        match block.kind {
            Kind::Data => Some(format!(
                "that would put off reading {} whenever a change is planned, which can replace what uses it",
                name()
            )),
            Kind::Provider => Some(format!(
                "a module with a provider block, as in {}, cannot have `{SETTING}`",
                name()
            )),
            Kind::Module if outline.absent(item).is_some() => Some(format!(
                "{} is not at hand, and `{SETTING}` would put off reading any data source in it",
                name()
            )),
            _ => None,
        }
    }

    fn creates_first(&self, item: ItemId) -> bool {
        let body = &self.state.outline.declaration(item).body;
        let lifecycles = body.blocks_named("lifecycle");
        let mut settings = lifecycles.filter_map(|it| it.body.expr("create_before_destroy"));
        settings.any(
            |it| !matches!(&it.kind, ExprKind::Literal(value) if value.to_bool() == Some(false)),
        )
    }
}
