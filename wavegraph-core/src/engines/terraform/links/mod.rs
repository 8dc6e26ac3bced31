//! Why one state comes after another.

mod backends;
mod logins;
mod lookups;
mod makers;
mod needs;
mod outputs;
mod reads;
mod settle;
mod table;
mod workspaces;

pub(super) use needs::add_all;
pub(super) use outputs::report_if_undefined;
use rustc_hash::FxHashMap;
use wavegraph_source::Span;
pub(super) use workspaces::Workspaces;

use self::makers::Makers;
use self::reads::Reads;
use super::state::{ItemId, State};
use super::terramate::Stacks;
use crate::engines::{Context, declared};

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) kind: LinkKind,
    /// The number of the state that comes first; none if no state here is known to be it.
    pub(crate) target: Option<usize>,
    /// What is needed, as reports write it.
    pub(crate) subject: String,
    /// The data source that reads or looks up, or the provider that logs in.
    pub(crate) reader: Option<ItemId>,
    /// The target's resource that makes what is needed.
    pub(crate) maker: Option<ItemId>,
    pub(crate) evidence: Evidence,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// Terragrunt's `dependency` and `dependencies`, Terramate's `after` and `before`, or an Atmos stack.
    Declared,
    /// `order` in the config.
    Configured,
    /// `terraform_remote_state` or `tfe_outputs`.
    Read,
    /// A data source that finds something by name.
    Lookup,
    /// A provider or the backend acts as a role or service account.
    Login,
    /// This setting of the backend names something that must exist.
    Backend(&'static str),
    /// The workspace of HCP Terraform that holds the state.
    Workspace,
}

/// How sure a link is. Only a certain one can close a loop.
#[derive(Clone, Debug)]
pub(crate) enum Evidence {
    Certain,
    /// The name is known and fits, but another thing of that name may be meant.
    Likely,
    /// The name fits, but the block that needs it exists only for some input that is not known.
    Conditional,
    /// The target fits as far as anything is known, in the way that this says.
    Guess(&'static str),
    /// It may lead to any of these states, or to none. It has no target, and is a blind spot.
    Unresolved(Vec<usize>),
    /// It seems to lead to this state, which better evidence puts later. It has no target, and is a blind spot.
    Contradicted(usize),
}

impl Evidence {
    pub(super) fn certain_if(is_certain: bool) -> Evidence {
        if is_certain {
            Evidence::Certain
        } else {
            Evidence::Likely
        }
    }
}

impl Link {
    /// A certain link.
    pub(super) fn new(kind: LinkKind, target: Option<usize>, subject: String, span: Span) -> Link {
        Link {
            kind,
            target,
            subject,
            reader: None,
            maker: None,
            evidence: Evidence::Certain,
            span,
        }
    }

    /// The same link from a block that may not exist, unless `exists`.
    fn of_block_that(mut self, exists: bool) -> Link {
        if !exists && self.is_by_name() {
            self.evidence = Evidence::Conditional;
        }
        self
    }

    pub(crate) fn is_certain(&self) -> bool {
        matches!(self.evidence, Evidence::Certain)
    }

    /// Whether it rests on a name or address that is known in full.
    pub(crate) fn is_by_name(&self) -> bool {
        matches!(
            self.evidence,
            Evidence::Certain | Evidence::Likely | Evidence::Conditional
        )
    }
}

/// Fills in every state's `links` and `bootstrap`.
pub(super) fn link(context: &Context, states: &mut [State], stacks: &Stacks) {
    let mut links = declared_links(context, states, stacks);
    let makers = Makers::new(states);
    let workspaces = Workspaces::of(states);
    let reads = Reads::new(states);
    for (state, own) in states.iter().zip(&mut links) {
        own.extend(reads.links(state));
        own.extend(backends::links(&makers, state));
        own.extend(workspaces.links(state));
        own.extend(lookups::links(&makers, state));
        own.extend(logins::links(&makers, state));
    }
    for (state, own) in states.iter_mut().zip(links) {
        state.links = own;
    }
    backends::bootstrap(states);
    settle::settle(context, states);
}

/// The order that is written down, by state.
fn declared_links(context: &Context, states: &[State], stacks: &Stacks) -> Vec<Vec<Link>> {
    let numbers: FxHashMap<&str, usize> = states
        .iter()
        .map(|it| (it.directory.as_str(), it.number))
        .collect();
    let declared = |earlier: &str, span| {
        let target = numbers.get(earlier).copied();
        Link::new(LinkKind::Declared, target, earlier.to_owned(), span)
    };
    let mut links = vec![Vec::new(); states.len()];
    for state in states {
        let dependencies = state.runner.dependencies().iter();
        links[state.number].extend(dependencies.map(|it| Link {
            evidence: Evidence::certain_if(it.is_certain),
            ..declared(&it.directory, it.span)
        }));
    }
    for after in stacks.order() {
        links[numbers[after.later]].push(declared(after.earlier, after.span));
    }
    let by_name = numbers_by_name(states);
    for entry in declared::order(context) {
        let Some(&later) = by_name.get(state_name(&entry.phase)) else {
            continue;
        };
        for (name, span) in entry.after {
            if let Some(&earlier) = by_name.get(state_name(&name)) {
                links[later].push(Link::new(LinkKind::Configured, Some(earlier), name, span));
            }
        }
    }
    links
}

fn numbers_by_name(states: &[State]) -> FxHashMap<&str, usize> {
    states.iter().map(|it| (it.name(), it.number)).collect()
}

/// The name of the state that a phase's name or id stands for.
fn state_name(phase: &str) -> &str {
    phase.strip_prefix("TerraformState/").unwrap_or(phase)
}

/// Each state with each that it comes after, by the links that count.
pub(super) fn edges(states: &[State], counts: impl Fn(&Link) -> bool) -> Vec<(usize, usize)> {
    let links = states
        .iter()
        .flat_map(|state| state.links.iter().map(|link| (state.number, link)));
    links
        .filter(|(_, link)| counts(link))
        .filter_map(|(from, link)| Some((from, link.target?)))
        .collect()
}
