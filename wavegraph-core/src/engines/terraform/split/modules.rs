//! Which local modules stay whole. Dividing one means copying it, so it is done only where that pays.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use wavegraph_graph::states::{Bounds, STATE_PRICE};
use wavegraph_hcl::Library;

use super::SplitOptions;
use super::code::callers;
use super::layout::Layout;
use super::problem::Problem;
use super::subject::Subject;
use crate::Error;

/// A problem that has a solution, with the range of states that each item can be in.
pub(super) struct Candidate {
    pub(super) problem: Problem,
    pub(super) bounds: Bounds,
}

impl Candidate {
    /// `closed` holds the addresses of the calls of local modules that must stay whole.
    pub(super) fn new(
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
        closed: &BTreeSet<String>,
    ) -> Result<Candidate, Error> {
        let problem = Problem::new(library, subject, options, closed)?;
        let bounds = problem.bounds(library.sources, 1)?;
        Ok(Candidate { problem, bounds })
    }

    /// Starts with every module open, and closes all that it can but the calls in `open`. This is greedy.
    pub(super) fn least_divided(
        self,
        library: &Library,
        subject: &Subject,
        options: &SplitOptions,
        open: &BTreeSet<String>,
    ) -> Candidate {
        let layout = &self.problem.layout;
        let calls = layout.scopes.iter().filter_map(|scope| scope.call);
        let mut all: BTreeSet<String> = calls.map(|call| layout.address(call)).collect();
        all.retain(|call| !open.contains(call));
        if all.is_empty() {
            return self;
        }
        // From here on, an error only means that these modules cannot all stay whole.
        if let Ok(all_whole) = Candidate::new(library, subject, options, &all)
            && all_whole.bounds.count == self.bounds.count
        {
            return all_whole;
        }
        let costs = copying_costs(library, subject, layout);
        let mut best = self;
        let mut closed = BTreeSet::new();
        for (call, cost) in costs {
            if !all.contains(&call) || !best.divides(&call) {
                continue;
            }
            let most = best.bounds.count + cost.div_ceil(STATE_PRICE as usize);
            closed.insert(call.clone());
            match Candidate::new(library, subject, options, &closed) {
                Ok(whole) if whole.bounds.count <= most => best = whole,
                _ => _ = closed.remove(&call),
            }
        }
        best
    }

    /// Whether the blocks of the module that `call` calls are placed one by one.
    fn divides(&self, call: &str) -> bool {
        let mut scopes = self.problem.layout.scopes.iter();
        scopes.any(|scope| scope.prefix.strip_suffix('.') == Some(call))
    }
}

/// Each call, costliest and then largest first, with the blocks that would exist twice if its module were divided. A module
/// that has other callers stays as it is beside its copies. The blocks of any other only move.
fn copying_costs(library: &Library, subject: &Subject, layout: &Layout) -> Vec<(String, usize)> {
    let callers = callers(library);
    let mut is_shared = Vec::new();
    let mut costs = Vec::new();
    for scope in &layout.scopes {
        let directory = &scope.module.directory;
        let has_other_users = subject.other_roots.contains(directory)
            || scope.call.is_some_and(|call| {
                is_shared[layout.items[call].scope]
                    || callers.get(directory).is_some_and(|all| all.len() > 1)
            });
        is_shared.push(has_other_users);
        let cost = scope.module.declarations.len() * usize::from(has_other_users);
        costs.extend(scope.call.map(|call| (call, cost)));
    }
    costs.sort_by_key(|&(call, cost)| Reverse((cost, layout.items[call].inventory.weight())));
    let addressed = |(call, cost)| (layout.address(call), cost);
    costs.into_iter().map(addressed).collect()
}
