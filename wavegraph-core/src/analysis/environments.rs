//! Divides an analysis into environments: sets of roots, each with all that follows from them and all
//! that this waits for. A phase may be in several.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{ClusterId, EventGraph, PhaseIndex};

use wavegraph_source::path;

use super::Analysis;
use crate::check::Fault;
use crate::engines::entry::{ReadRoot, RootKind, names};

/// The environment of the states that are in no other, where there are others.
const SHARED: &str = "shared";

/// The most environments with inputs of their own that are discovered. Each reads the states again.
pub(crate) const MOST_DISCOVERED: usize = 40;

pub(crate) struct Part {
    pub(crate) name: String,
    /// Places among the assembly's roots.
    pub(crate) roots: Vec<usize>,
    /// In ascending order.
    pub(crate) phases: Vec<PhaseIndex>,
}

/// The phases that each environment starts from, by its name.
type Starts = IndexMap<String, Vec<PhaseIndex>>;

impl Analysis {
    /// By name.
    pub(crate) fn environments(&self) -> &[Part] {
        self.environments.get_or_init(|| divide(self))
    }

    /// Those that no other analysis judges.
    pub(crate) fn own_environments(&self) -> impl Iterator<Item = &Part> {
        let all = self.environments().iter();
        all.filter(|part| !self.left_to_others.contains(&part.name))
    }

    /// The phases of those, in ascending order.
    pub(crate) fn own_phases(&self) -> Vec<PhaseIndex> {
        let all = self.own_environments().flat_map(|part| &part.phases);
        let mut phases: Vec<PhaseIndex> = all.copied().collect();
        phases.sort_unstable();
        phases.dedup();
        phases
    }

    /// The faults of those and of the config, each with its place in `faults`.
    pub(crate) fn own_faults(&self) -> impl Iterator<Item = (usize, &Fault)> {
        let phases = self.own_phases();
        let is_own = move |phase: PhaseIndex| phases.binary_search(&phase).is_ok();
        let faults = self.faults.iter().enumerate();
        faults.filter(move |(_, fault)| fault.phase.is_none_or(&is_own))
    }

    /// The names of the own environments that have `phase`, or of all without one.
    pub(crate) fn environments_of(&self, phase: Option<PhaseIndex>) -> Vec<String> {
        let has_it = |part: &&Part| phase.is_none_or(|it| part.phases.binary_search(&it).is_ok());
        let parts = self.own_environments().filter(has_it);
        parts.map(|part| part.name.clone()).collect()
    }

    /// The environments whose variables or workspace this analysis has left open.
    pub(crate) fn undecided_environments(&self) -> Vec<String> {
        let names = &self.assembly.roots.with_own_inputs;
        match self.config().scope.environment.is_none() && names.len() <= MOST_DISCOVERED {
            true => names.iter().cloned().collect(),
            false => Vec::new(),
        }
    }

    /// What identifies each root of `part` in any analysis.
    pub(crate) fn root_keys(&self, part: &Part) -> impl Iterator<Item = (&str, &[String])> {
        let roots = part
            .roots
            .iter()
            .map(|&it| &self.assembly.roots.read[it].root);
        roots.map(|root| (root.path.as_str(), root.value_files.as_slice()))
    }
}

fn divide(analysis: &Analysis) -> Vec<Part> {
    let graph = analysis.graph();
    let roots = &analysis.assembly.roots.read;
    let scope = &analysis.config().scope;
    let closure = Closure::of(graph);
    let starts = match &scope.environment {
        Some(name) if scope.is_named_by_user() => {
            Starts::from([(name.clone(), graph.phase_ids().collect())])
        }
        Some(name) => Starts::from([(name.clone(), of_variables(analysis, &closure, name))]),
        None => discovered(analysis, &closure),
    };
    let mut root_of = vec![None; graph.phases().len()];
    for (number, root) in roots.iter().enumerate() {
        for phase in &root.phases {
            root_of[phase.index()] = Some(number);
        }
    }
    let mut parts = Vec::new();
    for (name, starts) in starts {
        let phases = closure.from(&starts);
        let own: BTreeSet<usize> = phases.iter().filter_map(|it| root_of[it.index()]).collect();
        let mut own = Vec::from_iter(own);
        // Those that say most about an environment come first.
        own.sort_by_key(|&root| roots[root].kind != RootKind::GitOps);
        parts.push(Part {
            name,
            roots: own,
            phases,
        });
    }
    parts.sort_by(|a, b| a.name.cmp(&b.name));
    parts
}

/// All but the clusters that neither bear the environment's name nor wait for one of its states.
fn of_variables(analysis: &Analysis, closure: &Closure, name: &str) -> Vec<PhaseIndex> {
    let roots = &analysis.assembly.roots.read;
    let own = roots.iter().filter(|root| root.environment.is_some());
    let own: BTreeSet<&PhaseIndex> = own.flat_map(|root| &root.phases).collect();
    let mut starts = Vec::new();
    let mut foreign = BTreeSet::new();
    for (cluster, roots) in by_cluster(roots) {
        let phases: Vec<PhaseIndex> = roots.iter().flat_map(|it| it.phases.clone()).collect();
        let is_called = |it: &&ReadRoot| names::is_called(analysis.sources(), &it.root, name);
        if roots.iter().any(is_called) || closure.from(&phases).iter().any(|it| own.contains(it)) {
            starts.extend(phases);
        } else {
            foreign.insert(Some(cluster));
        }
    }
    let graph = analysis.graph();
    starts.extend(graph.phase_ids().filter(|&phase| {
        let phase = graph.phase(phase);
        phase.parent.is_none() && !foreign.contains(&phase.cluster)
    }));
    for root in roots.iter().filter(|root| foreign.contains(&root.cluster)) {
        starts.retain(|phase| !root.phases.contains(phase));
    }
    starts
}

/// The roots that start each cluster's engine.
fn by_cluster(roots: &[ReadRoot]) -> BTreeMap<ClusterId, Vec<&ReadRoot>> {
    let mut clusters: BTreeMap<ClusterId, Vec<&ReadRoot>> = BTreeMap::new();
    for root in roots {
        if let Some(cluster) = root.cluster {
            clusters.entry(cluster).or_default().push(root);
        }
    }
    clusters
}

/// One environment for each cluster with a GitOps engine, and for each name that states have in their
/// paths or variables.
fn discovered(analysis: &Analysis, closure: &Closure) -> Starts {
    let graph = analysis.graph();
    let roots = &analysis.assembly.roots;
    let clusters = by_cluster(&roots.read);
    let (mut namesakes, mut firsts) = (Vec::new(), Vec::new());
    for own in clusters.values() {
        let mut own = own.clone();
        if own.iter().any(|it| it.kind == RootKind::GitOps) {
            own.retain(|it| it.kind == RootKind::GitOps);
        }
        // With other clusters about, the first root is what sets this one apart.
        own.truncate(if clusters.len() > 1 { 1 } else { usize::MAX });
        namesakes.push(common_namesake(analysis, &own));
        firsts.push(&own[0].root);
    }
    names::tell_apart_by_file(analysis.sources(), &mut namesakes, &firsts);
    let mut starts = Starts::new();
    for (name, own) in names::shortest_endings(&namesakes)
        .into_iter()
        .zip(clusters.values())
    {
        let phases = own.iter().flat_map(|root| &root.phases);
        starts.entry(name).or_default().extend(phases);
    }
    for root in roots.read.iter().filter(|root| root.cluster.is_none()) {
        let in_path = names::environment_in(&root.root.path);
        if let Some(name) = root.environment.as_deref().or(in_path) {
            let phases = starts.entry(name.to_owned()).or_default();
            phases.extend(&root.phases);
        }
    }
    let all: Vec<PhaseIndex> = starts.values().flatten().copied().collect();
    let taken = closure.from(&all);
    let mut rest: Vec<PhaseIndex> = graph.phase_ids().collect();
    rest.retain(|phase| taken.binary_search(phase).is_err());
    // Where environments have analyses of their own, each of those has the remaining states.
    let has_others = !analysis.undecided_environments().is_empty();
    let states = roots
        .read
        .iter()
        .filter(|it| has_others && it.kind == RootKind::State);
    let states: BTreeSet<&PhaseIndex> = states.flat_map(|it| &it.phases).collect();
    rest.retain(|&phase| !graph.lineage(phase).any(|it| states.contains(&it)));
    for own in starts.values_mut().filter(|_| !clusters.is_empty()) {
        // What waits for an environment's own phases is a late part of it.
        if !rest.is_empty() {
            let followers = closure.followers(own);
            own.extend(rest.extract_if(.., |phase| followers[phase.index()]));
        }
    }
    let name = match starts.len() {
        _ if rest.is_empty() => return starts,
        0 if has_others => SHARED.to_owned(),
        0 => {
            let namesake = common_namesake(analysis, &Vec::from_iter(&roots.read));
            names::shortest_endings(&[namesake]).concat()
        }
        1 if !clusters.is_empty() => starts.keys().map(String::as_str).collect(),
        _ => SHARED.to_owned(),
    };
    starts.entry(name).or_default().extend(rest);
    starts
}

/// The innermost path that holds the namesakes of all `roots`.
fn common_namesake(analysis: &Analysis, roots: &[&ReadRoot]) -> String {
    let namesake = |it: &&ReadRoot| names::namesake(analysis.sources(), &it.root);
    let all: Vec<String> = roots.iter().map(namesake).collect();
    let first = all.first().map_or("", String::as_str);
    let holds_all = |outer: &&str| all.iter().all(|it| path::within(outer, it).is_some());
    let common = path::ancestors(first).find(holds_all);
    common.unwrap_or_default().to_owned()
}

struct Closure {
    phases: usize,
    /// From each phase to those that it creates.
    creates: Digraph,
    /// From each phase to those that it waits for. Resources follow the phases as nodes, so that many
    /// needs and many providers make few edges.
    waits_for: Digraph,
    awaited_by: Digraph,
}

impl Closure {
    fn of(graph: &EventGraph) -> Closure {
        let phases = graph.phases().len();
        let children = graph.phase_ids();
        let creates = children.filter_map(|it| Some((graph.phase(it).parent?.index(), it.index())));
        let mut waits = Vec::new();
        for gate in graph.gates() {
            let (then, first) = (graph.phase_of(gate.after), graph.phase_of(gate.before));
            if then != first {
                waits.push((then.index(), first.index()));
            }
        }
        for need in graph.needs() {
            waits.push((need.phase.index(), phases + need.resource.index()));
        }
        for resource in graph.resource_ids() {
            for given in graph.provisions(resource) {
                waits.push((
                    phases + resource.index(),
                    graph.phase_of(given.event).index(),
                ));
            }
        }
        waits.dedup();
        let nodes = phases + graph.resource_ids().len();
        Closure {
            phases,
            creates: Digraph::new(phases, creates),
            awaited_by: Digraph::new(nodes, waits.iter().map(|&(then, first)| (first, then))),
            waits_for: Digraph::new(nodes, waits),
        }
    }

    /// The phases that wait for `starts` or for what those create.
    fn followers(&self, starts: &[PhaseIndex]) -> FixedBitSet {
        let created = self
            .creates
            .reached_from(starts.iter().map(|it| it.index()));
        self.awaited_by.reached_from(created.ones())
    }

    /// In ascending order.
    fn from(&self, starts: &[PhaseIndex]) -> Vec<PhaseIndex> {
        let created = self
            .creates
            .reached_from(starts.iter().map(|it| it.index()));
        let awaited = self.waits_for.reached_from(created.ones());
        let phases = awaited.ones().take_while(|&node| node < self.phases);
        phases.map(PhaseIndex::new).collect()
    }
}
