//! A made-up engine, compiled only in tests. It shows all that a new engine takes.
//!
//! `jobs.toy` has one statement on each line: `JOB needs RESOURCE`, `JOB makes RESOURCE` or
//! `JOB after JOB`. A person runs each job once, with `toy run JOB`.

mod deletion;
mod rules;
mod runbook;
mod tests;

use indexmap::IndexMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{EventGraph, GateKind, Need, NewPhase, PhaseIndex, Provision};
use wavegraph_source::Span;

use super::entry::{ReadRoot, RootKind};
use super::{About, Assembly, Context, Engine, Reader, Sourcing, retries};
use crate::fix::Fixes;
use crate::runbook::Controller;

const FILE: &str = "jobs.toy";

#[derive(Default)]
pub(crate) struct Toy {
    is_found: bool,
    jobs: IndexMap<String, Job>,
}

struct Job {
    phase: PhaseIndex,
    makes_something: bool,
}

impl Toy {
    /// The job of this name. The first mention makes it.
    fn job(&mut self, graph: &mut EventGraph, name: &str, span: Span) -> &mut Job {
        self.jobs.entry(name.to_owned()).or_insert_with(|| Job {
            phase: graph.insert_phase(NewPhase {
                name: name.to_owned(),
                span,
                ..NewPhase::default()
            }),
            makes_something: false,
        })
    }

    fn read_line(&mut self, assembly: &mut Assembly, line: &str, span: Span) {
        let words: Vec<_> = line.split_whitespace().collect();
        let Some((name, statement)) = words.split_first() else {
            return;
        };
        let graph = &mut assembly.graph;
        let job = self.job(graph, name, span);
        let (phase, events) = (job.phase, graph.events(job.phase));
        match *statement {
            ["needs", resource] => {
                let resource = graph.intern(None, Resource::from_text(resource));
                let policy = retries::limited(1, "a job runs once");
                graph.insert_need(Need::new(
                    phase,
                    resource,
                    events.started,
                    events.applied,
                    policy,
                    span,
                ));
            }
            ["makes", resource] => {
                job.makes_something = true;
                let resource = graph.intern(None, Resource::from_text(resource));
                graph.provide(
                    resource,
                    Provision {
                        event: events.ready,
                        object: None,
                        span,
                    },
                );
            }
            ["after", other] => {
                let first = self.job(graph, other, span).phase;
                let reason = format!("runs after {other}");
                graph.add_gate(
                    graph.events(first).ready,
                    events.started,
                    GateKind::Declared,
                    reason,
                    span,
                );
            }
            _ => assembly.blind_spot(phase, "this is no statement", span),
        }
    }
}

impl Engine for Toy {
    fn about(&self) -> About {
        About {
            name: "toy",
            entry_point: Some(FILE),
            rules: &[rules::IDLE_JOB],
            order_help: None,
            race_help: None,
            config_keys: &[],
        }
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        None
    }

    fn controller(&self) -> Option<&dyn Controller> {
        None
    }
}

impl Reader for Toy {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        let is_named = !assembly.claim_roots(|root| root.path == FILE).is_empty();
        self.is_found =
            (is_named || context.config.roots.is_empty()) && context.sources().is_file(FILE);
    }

    fn start(&mut self, context: &Context, assembly: &mut Assembly) {
        if self.is_found {
            let first = assembly.graph.phases().len();
            let file = context.sources().file(FILE).expect("tests write text");
            for line in file.text.lines() {
                self.read_line(assembly, line, file.span_of(line));
            }
            let phases = assembly.graph.phase_ids().skip(first).collect();
            let root = ReadRoot::new(RootKind::State, FILE, phases);
            assembly.roots.read.push(root);
        }
    }

    fn advance(&mut self, _: &Context, _: &mut Assembly, _stalled: bool) -> bool {
        false
    }

    fn finish(&mut self, _: &Context, _: &mut Assembly) {}

    fn linked(&mut self, _: &Context, _: &mut Assembly) {}
}
