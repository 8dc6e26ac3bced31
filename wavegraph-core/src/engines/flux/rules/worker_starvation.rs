//! `worker-starvation`.
//!
//! Units are taken to start as early as their gates allow. A unit ties up a worker from its own start
//! until the last unit that it waits for has started, since that one needs a worker too.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{EventGraph, GateKind, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Attempts, Outcome, PhaseKind, Resource};

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::flux::controllers::controller_of;
use crate::engines::flux::{Flux, Unit};

pub(crate) const RULE: Rule = Rule {
    id: "worker-starvation",
    summary: "Parents that wait for their children take every worker of a Flux controller",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"As many Kustomizations wait for other Kustomizations at one time as kustomize-controller has workers:
four, unless `--concurrent` or a FluxInstance's `cluster.size` says otherwise. The same goes for
HelmReleases that wait for the HelmReleases in their charts.

## Why it hurts

A health check keeps its worker until it ends. With every worker taken, no child starts, so the checks
last until their `timeout`, by default 30 seconds less than `interval`. The parents then fail, and turn
Ready at a later retry. A HelmRelease spends an attempt on it, and may have only one.

## How to mend it

Take `wait` off the parents and let what follows depend on their children, or add workers in
`flux-system/kustomization.yaml`:

```diff
 patches:
+  - target: {kind: Deployment, name: kustomize-controller}
+    patch: |
+      - op: add
+        path: /spec/template/spec/containers/0/args/-
+        value: --concurrent=10
```
"#;

/// Units with this label belong to a controller of their own.
const SHARD_LABEL: &str = "sharding.fluxcd.io/key";
/// About how many seconds a new unit takes to start, and one that waited for its `dependsOn`.
const AFTER_CREATION: u64 = 5;
const AFTER_DEPENDENCY: u64 = 30;

fn find(analysis: &Analysis) -> Vec<Fault> {
    let flux = analysis.engine::<Flux>();
    if flux.roots.is_empty() {
        return Vec::new();
    }
    let schedule = Schedule::of(analysis.graph());
    let delayed = delayed_phases(analysis);
    let mut faults = Vec::new();
    for kind in [PhaseKind::Kustomization, PhaseKind::HelmRelease] {
        let pool: Vec<&Unit> = flux
            .units
            .of_kind(kind)
            .filter(|unit| !unit.is_suspended() && unit.object.label(SHARD_LABEL).is_null())
            .collect();
        let mut by_cluster: IndexMap<_, Vec<Holder<'_>>> = IndexMap::new();
        for holder in schedule.holders(analysis.graph(), &pool) {
            let mut lineage = analysis.graph().lineage(holder.unit.phase);
            if !lineage.any(|phase| delayed.contains(&phase)) {
                by_cluster
                    .entry(holder.unit.cluster)
                    .or_default()
                    .push(holder);
            }
        }
        for holders in by_cluster.into_values() {
            let settings = flux.controllers.of(holders[0].unit);
            if let Some(workers) = settings.and_then(|settings| settings.workers) {
                faults.extend(first_to_fill(holders, workers).map(|full| fault(analysis, &full)));
            }
        }
    }
    faults
}

/// The phases that may not get as far as their health checks at the first attempt.
fn delayed_phases(analysis: &Analysis) -> FxHashSet<PhaseIndex> {
    let graph = analysis.graph();
    let units = &analysis.engine::<Flux>().units;
    let suspended = units.iter().filter(|unit| unit.is_suspended());
    let mut delayed: FxHashSet<_> = suspended.map(|unit| unit.phase).collect();
    for id in graph.need_ids() {
        let need = graph.need(id);
        let is_late = matches!(
            analysis.verdicts().status(id),
            NeedStatus::Unordered | NeedStatus::Blocked(_)
        );
        let stops_the_apply = match need.object {
            Some(object) => analysis.assembly.object(object).exists == need.holds,
            None => units
                .of(need.phase)
                .is_some_and(|unit| unit.prepared == need.holds),
        };
        if is_late && stops_the_apply {
            delayed.insert(need.phase);
        }
    }
    delayed
}

/// A unit that keeps a worker while one that it waits for has yet to get one.
struct Holder<'a> {
    unit: &'a Unit,
    from: u64,
    until: u64,
}

/// The earliest time of each event, by the gates alone.
struct Schedule {
    /// Each edge has the index of its gate.
    gates: Digraph,
    /// The events that no cycle holds, each after those that it waits for.
    order: Vec<usize>,
    seconds: Vec<u64>,
}

impl Schedule {
    /// Longest paths, in Kahn's topological order.
    fn of(graph: &EventGraph) -> Schedule {
        let count = graph.event_count();
        let mut unmet = vec![0_usize; count];
        for gate in graph.gates() {
            unmet[gate.after.index()] += 1;
        }
        let edges = graph.gates().iter();
        let gates = Digraph::new(count, edges.map(|it| (it.before.index(), it.after.index())));
        let mut seconds = vec![0; count];
        let mut order = Vec::new();
        let mut open: Vec<usize> = (0..count).filter(|&event| unmet[event] == 0).collect();
        while let Some(event) = open.pop() {
            order.push(event);
            for (after, gate) in gates.edges(event) {
                let delay = match graph.gates()[gate].kind {
                    GateKind::Creates => AFTER_CREATION,
                    GateKind::Declared => AFTER_DEPENDENCY,
                    _ => 0,
                };
                seconds[after] = seconds[after].max(seconds[event] + delay);
                unmet[after] -= 1;
                if unmet[after] == 0 {
                    open.push(after);
                }
            }
        }
        Schedule {
            gates,
            order,
            seconds,
        }
    }

    /// Those of `pool` that are ready only once another of them has started later.
    fn holders<'a>(&self, graph: &EventGraph, pool: &[&'a Unit]) -> Vec<Holder<'a>> {
        let mut last_start = vec![0; self.seconds.len()];
        for unit in pool {
            let started = graph.events(unit.phase).started.index();
            last_start[started] = self.seconds[started];
        }
        let mut happens = vec![false; self.seconds.len()];
        for &event in &self.order {
            happens[event] = true;
            for (after, _) in self.gates.edges(event) {
                last_start[after] = last_start[after].max(last_start[event]);
            }
        }
        let mut holders = Vec::new();
        for &unit in pool {
            let events = graph.events(unit.phase);
            let from = self.seconds[events.started.index()];
            let until = last_start[events.ready.index()];
            // The children in another cluster have that cluster's workers.
            let mut kube_configs = unit.common().kube_config().into_iter();
            let applies_here = kube_configs.all(|field| field.node.is_null());
            if from < until && applies_here && happens[events.ready.index()] {
                holders.push(Holder { unit, from, until });
            }
        }
        holders
    }
}

/// The first units that hold all of `workers` at once, in the order in which they take them.
fn first_to_fill(mut holders: Vec<Holder<'_>>, workers: usize) -> Option<Vec<&Unit>> {
    holders.sort_by_key(|holder| holder.from);
    let mut holding: Vec<Holder<'_>> = Vec::new();
    for holder in holders {
        holding.retain(|earlier| earlier.until > holder.from);
        holding.push(holder);
        if holding.len() == workers {
            return Some(holding.into_iter().map(|holder| holder.unit).collect());
        }
    }
    None
}

/// `holders` is never empty, since a controller has at least one worker.
fn fault(analysis: &Analysis, holders: &[&Unit]) -> Fault {
    let workers = holders.len();
    let last = holders[workers - 1];
    let controller = controller_of(last);
    let message = format!(
        "{} takes the last worker of {controller}, which has {workers}, to wait for a {} that needs one",
        last.name(),
        last.kind
    );
    let wait = last.common().wait().span;
    let span = wait.or(last.span_or_name(last.kustomization().health_checks().node));
    // Its first awaited object tells what its controller does after a timeout.
    let mut objects = last.objects.iter().map(|&id| analysis.assembly.object(id));
    let policy = match objects.find(|placed| placed.placing.awaited) {
        Some(placed) => analysis.assembly.step(placed.step).rules.on_unready.clone(),
        None => last.retry_policy(),
    };
    let outcome = match policy.attempts() {
        Attempts::Limited(_) => Outcome::Race,
        _ => Outcome::Heals,
    };
    let mut fault = Fault::new(outcome, last.phase, message, span)
        .need(Resource::controller(controller))
        .label("keeps its worker while it waits");
    for other in &holders[..workers - 1] {
        let label = format!("{} waits at the same time", other.name());
        fault = fault.related(other.object.name_span(), label);
    }
    fault
        .note(format!("nothing starts until one of them times out; {policy}"))
        .help(format!(
            "give {controller} more workers with `--concurrent`, or let fewer parents wait for their children"
        ))
}
