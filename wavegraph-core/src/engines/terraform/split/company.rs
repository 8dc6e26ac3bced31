//! What belongs together although no reference says so: an object and its namespace, a server and its logins, a helper and what it
//! serves, the states and the bucket that stores them. None of this ever takes one more state.

use wavegraph_graph::UnitOrder;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::states::{Bounds, Edge};
use wavegraph_hcl::Kind;

use super::inventory::provider_of;
use super::layout::{Manner, Role};
use super::problem::Problem;
use super::subject::Subject;
use crate::engines::terraform::knowledge::PROVIDERS;

impl Problem {
    /// Adds what blocks need of each other in a cluster: all of it if that takes no more states than `bounds`
    /// has, else what its earliest assignment respects. Returns the new bounds.
    pub(super) fn add_cluster_needs(&mut self, subject: &Subject, bounds: Bounds) -> Bounds {
        let mut needs = Vec::new();
        for need in subject
            .constraints
            .iter()
            .filter(|it| it.order == UnitOrder::Weak)
        {
            let ends = [&need.from, &need.to].map(|it| self.layout.holder_of(it));
            if let [Some(from), Some(to)] = ends {
                needs.push((from, to, need));
            }
        }
        let mut with_all = self.division.clone();
        with_all
            .edges
            .extend(needs.iter().map(|&(from, to, _)| Edge {
                from,
                to,
                is_strict: false,
            }));
        let with_all = with_all
            .bounds(1)
            .ok()
            .filter(|it| it.count == bounds.count);
        let bounds = with_all.unwrap_or(bounds);
        for (from, to, need) in needs {
            if bounds.earliest[from] <= bounds.earliest[to] {
                self.add_edge(from, to, false, &need.reason, need.span);
            }
        }
        bounds
    }

    /// Adds weak edges that the assignment `earliest` respects, so that they cannot conflict.
    /// `is_chosen` tells the items that the user has placed.
    pub(super) fn add_company(
        &mut self,
        subject: &Subject,
        earliest: &[usize],
        is_chosen: impl Fn(usize) -> bool,
    ) {
        let readers = self.readers();
        // For each item that must go ahead, whether a provider is what needs it.
        let mut leads = vec![None; readers.len()];
        for edge in self.division.edges.iter().filter(|edge| edge.is_strict) {
            let is_provider = self.layout.declaration(edge.to).kind == Kind::Provider;
            *leads[edge.from].get_or_insert(false) |= is_provider;
        }
        for (leader, feeds_provider) in leads.into_iter().enumerate() {
            let Some(feeds_provider) = feeds_provider else {
                continue;
            };
            let able = readers[leader]
                .iter()
                .copied()
                .filter(|&it| earliest[it] <= earliest[leader] && !is_chosen(it));
            let (company, reason): (Vec<usize>, _) = if !self.is_helper(leader) {
                let logins = able.filter(|&it| self.is_login(it));
                (logins.collect(), "nobody can log in to it without that")
            } else if is_chosen(leader) {
                continue;
            } else {
                // Whatever else takes a provider's password or key is its server, or stores it.
                let most = if feeds_provider { usize::MAX } else { 1 };
                let served = able.filter(|&it| !self.is_helper(it)).take(most);
                (served.collect(), "it serves it")
            };
            for item in company {
                let span = self.layout.declaration(item).header;
                self.add_edge(item, leader, false, reason, span);
            }
        }
        self.add_stores(subject, earliest);
    }

    /// No state can be initialised before its bucket exists.
    fn add_stores(&mut self, subject: &Subject, earliest: &[usize]) {
        let placed: Vec<usize> = self.layout.placed().collect();
        for address in &subject.stores {
            let holder = self.layout.holder_of(address);
            let Some(store) = holder.filter(|&it| earliest[it] == 0) else {
                continue;
            };
            let span = self.layout.declaration(store).header;
            for &item in placed.iter().filter(|&&item| item != store) {
                self.add_edge(store, item, false, "its state is stored in it", span);
            }
        }
    }

    /// For each placed item, the placed items that read its values.
    fn readers(&self) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.layout.items.len()];
        for value in &self.division.values {
            readers[value.producer].extend(&value.consumers);
        }
        for list in &mut readers {
            list.sort_unstable();
            list.dedup();
        }
        readers
    }

    fn is_login(&self, item: usize) -> bool {
        let type_name = &self.layout.declaration(item).type_name;
        PROVIDERS.logins.iter().any(|login| login == type_name)
    }

    /// Whether it manages only things such as passwords, keys and pauses.
    pub(super) fn is_helper(&self, item: usize) -> bool {
        let item = &self.layout.items[item];
        let inventory = &item.inventory;
        item.role == Role::Placed
            && inventory.families.is_empty()
            && inventory.remote_calls.is_empty()
    }

    /// The helpers that go where something else goes: they serve it, or only read it. A local file that
    /// nothing uses is among them only if `with_files`, since its path changes when it moves.
    pub(super) fn followers(&self, with_files: bool) -> Vec<usize> {
        let layout = &self.layout;
        let mut uses = Vec::new();
        for (user, used) in layout.uses.iter().enumerate() {
            let ordered = used
                .iter()
                .filter(|it| !matches!(it.manner, Manner::Perhaps));
            uses.extend(ordered.map(|it| (user, it.target)));
        }
        let others = || layout.placed().filter(|&item| !self.is_helper(item));
        let count = layout.items.len();
        let serves = Digraph::new(count, uses.iter().copied()).reached_from(others());
        let reads = Digraph::new(count, uses.iter().map(|&(a, b)| (b, a))).reached_from(others());
        let may_move = |item| with_files || provider_of(layout.declaration(item)).0 != "local";
        layout
            .placed()
            .filter(|&it| self.is_helper(it) && (serves[it] || reads[it] && may_move(it)))
            .collect()
    }
}
