//! Platforms of any size. The same size and seed give the same files.

mod gitops;
mod shapes;
mod terraform;

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
pub use gitops::{argocd, flux};
pub use shapes::{SHAPES, Shape};
pub use terraform::{root_module, terragrunt};
use wavegraph_core::{Error, Graph, PhaseKind};

/// Paths with their contents.
pub type Files = Vec<(String, String)>;

/// Writes files below a directory.
pub fn write(directory: &Path, files: &Files) -> io::Result<()> {
    for (path, text) in files {
        let file = directory.join(path);
        fs::create_dir_all(file.parent().unwrap_or(directory))?;
        fs::write(file, text)?;
    }
    Ok(())
}

/// Up to `count` distinct numbers below `own`.
fn earlier(rng: &mut Rng, own: usize, count: usize) -> Vec<usize> {
    let mut chosen: Vec<_> = (0..count.min(own)).map(|_| rng.usize(..own)).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

/// The edges of an acyclic graph, about `each` into every node.
pub fn edges(nodes: usize, each: usize, seed: u64) -> Vec<(usize, usize)> {
    let mut rng = Rng::with_seed(seed);
    (0..nodes)
        .flat_map(|then| {
            earlier(&mut rng, then, each)
                .into_iter()
                .map(move |first| (first, then))
        })
        .collect()
}

/// A graph of declared order with these edges.
pub fn graph(nodes: usize, edges: &[(usize, usize)]) -> Result<Graph, Error> {
    let mut graph = Graph::new();
    let phases: Vec<_> = (0..nodes)
        .map(|number| graph.add_phase(format!("phase-{number}"), PhaseKind::Manual))
        .collect();
    edges
        .iter()
        .try_for_each(|&(first, then)| graph.add_order(phases[first], phases[then]))?;
    Ok(graph)
}
