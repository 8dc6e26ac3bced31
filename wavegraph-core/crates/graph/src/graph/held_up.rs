//! The answer of `impact` in brief, for asking it of every phase.

use super::{Graph, PhaseId};
use crate::Error;

/// The place in [`Graph::phases`] of each phase that [`Graph::impact`] lists, and the reason if it
/// waits for `phase` itself. Wording every wait would take most of the time.
pub fn held_up_by(graph: &Graph, phase: PhaseId) -> Result<Vec<(usize, Option<String>)>, Error> {
    let lost = graph.index_of(phase)?;
    let mut held = Vec::new();
    for (stuck, link) in graph.stuck_without(lost) {
        let is_direct = link.first == lost.index();
        held.push((stuck, is_direct.then(|| link.reason(graph.waits().graph))));
    }
    Ok(held)
}
