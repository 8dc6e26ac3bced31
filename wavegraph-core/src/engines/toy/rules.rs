//! The toy's one rule, which reads the toy's own records.

use wavegraph_graph::Outcome;

use super::Toy;
use crate::analysis::Analysis;
use crate::check::{Fault, Rule};

pub(super) const IDLE_JOB: Rule = Rule {
    id: "idle-job",
    summary: "A job makes nothing",
    explanation: "No `makes` statement names the job.",
    find,
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (name, job) in &analysis.engine::<Toy>().jobs {
        if !job.makes_something {
            let span = analysis.graph().phase(job.phase).span;
            faults.push(Fault::new(
                Outcome::Advice,
                job.phase,
                format!("{name} makes nothing"),
                span,
            ));
        }
    }
    faults
}
