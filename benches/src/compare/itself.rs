//! wavegraph beside itself, and its planner beside a bare topological sort.

use std::path::Path;
use std::time::Instant;

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use wavegraph_benches::generate;

use super::{SEED, Subject, Target, print_row, require};
use crate::Result;
use crate::measure::{Job, Measured};

pub(super) fn fix(binary: &Path, subject: &Subject) -> Result<()> {
    let ours = Job::new(&subject.directory)
        .then(binary, &["fix"])
        .measure()?;
    require(
        ours.count(|line| line.starts_with('+') && line.contains("sync-wave")) > 0,
        "wavegraph's fix",
    )?;
    print_row(
        &format!("`fix` on {}", subject.name),
        &ours,
        "`check`",
        &subject.check,
        Target::AtMostSlower(5.0),
    );
    Ok(())
}

pub(super) fn planner() -> Result<()> {
    const PHASES: usize = 100_000;
    let edges = generate::edges(PHASES, 10, SEED);
    let graph = generate::graph(PHASES, &edges)?;
    let bare = DiGraph::<(), ()>::from_edges(
        edges
            .iter()
            .map(|&(first, then)| (first as u32, then as u32)),
    );
    let ours = median(|| graph.plan().waves.iter().map(Vec::len).sum::<usize>() == PHASES)?;
    let theirs = median(|| toposort(&bare, None).is_ok_and(|order| order.len() == PHASES))?;
    print_row(
        "The planner, on 100,000 phases and a million edges",
        &ours,
        "petgraph's topological sort",
        &theirs,
        Target::AtMostSlower(10.0),
    );
    Ok(())
}

fn median(orders_all: impl Fn() -> bool) -> Result<Measured> {
    let mut times = Vec::new();
    for _ in 0..7 {
        let start = Instant::now();
        require(orders_all(), "a planner")?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(Measured {
        time: times[times.len() / 2],
        ..Measured::default()
    })
}
