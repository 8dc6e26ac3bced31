//! Links as the gates, needs and blind spots of the graph.

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{EventGraph, GateKind, Need, PhaseIndex, Provision};
use wavegraph_graph::text::counted;
use wavegraph_source::Sources;

use super::outputs::report_missing_outputs;
use super::{Evidence, Link, LinkKind};
use crate::engines::terraform::phases::APPLIED_IN_ORDER;
use crate::engines::terraform::state::{Runner, State};
use crate::engines::terraform::terragrunt::STACK_FILE_NAME;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, retries};

/// How many of the states that a link may lead to are named.
const NAMED_CANDIDATES: usize = 3;

pub(in crate::engines::terraform) fn add_all(
    sources: &Sources,
    assembly: &mut Assembly,
    states: &[State],
) {
    // A unit may be a template that no stack here uses, whose paths lead somewhere only from a copy.
    let has_stacks = !states.is_empty()
        && sources
            .all_files()
            .iter()
            .any(|file| file.ends_with(STACK_FILE_NAME));
    for state in states {
        let may_be_template = has_stacks
            && !matches!(&state.runner, Runner::Terragrunt(unit) if unit.generated_by.is_some());
        add_links(sources, assembly, states, state, may_be_template);
    }
}

fn add_links(
    sources: &Sources,
    assembly: &mut Assembly,
    states: &[State],
    state: &State,
    may_be_template: bool,
) {
    let Some(phase) = state.phase else { return };
    let mut seen = FxHashSet::default();
    for link in &state.links {
        if let Some(reason) = why_unresolved(states, link) {
            assembly.unresolved_order(phase, reason, link.span);
            continue;
        }
        // The config's order is the same for every kind of phase, and is added for them all.
        if link.kind == LinkKind::Configured || !seen.insert((link.target, &link.subject)) {
            continue;
        }
        let target = link.target.map(|target| &states[target]);
        match (link.kind, target.and_then(|target| target.phase)) {
            (LinkKind::Declared, Some(earlier)) => {
                let graph = &mut assembly.graph;
                let reason = format!("depends on {}", graph.phase(earlier).name);
                graph.add_gate(
                    graph.events(earlier).ready,
                    graph.events(phase).started,
                    GateKind::Declared,
                    reason,
                    link.span,
                );
            }
            (LinkKind::Declared, None) => {
                let may_exist =
                    !link.is_certain() || may_be_template || sources.is_directory(&link.subject);
                report_missing_unit(assembly, state, phase, link, may_exist)
            }
            _ => add_need(&mut assembly.graph, state, phase, link, target),
        }
    }
    if !state.is_refused {
        report_missing_outputs(assembly, states, state, phase);
    }
}

/// People apply states in the order of the plan, so only a cycle of these needs is a fault.
fn add_need(
    graph: &mut EventGraph,
    state: &State,
    phase: PhaseIndex,
    link: &Link,
    target: Option<&State>,
) {
    let text = match target {
        // A guess is recorded with the resource, which sure readers of that state must not share.
        Some(target) if link.kind == LinkKind::Read && link.is_by_name() => {
            format!("TerraformState/{}", target.name())
        }
        // Two states may make things of one name, and only the nearest is meant.
        Some(target) if !link.is_certain() => format!("{} of {}", link.subject, target.name()),
        _ => link.subject.clone(),
    };
    let resource = graph.intern(None, Resource::state(&text));
    if let Some((target, earlier)) = target.and_then(|target| Some((target, target.phase?))) {
        let span = link.maker.map_or(target.span(), |maker| {
            target.outline.declaration(maker).header
        });
        let event = graph.events(earlier).ready;
        if let Evidence::Guess(why) = link.evidence {
            let reason = format!("it is taken to come after {}, since {why}", target.name());
            graph.guess_provider(resource, event, reason, span);
        } else {
            let object = None;
            graph.provide(
                resource,
                Provision {
                    event,
                    object,
                    span,
                },
            );
        }
    }
    let started = graph.events(phase).started;
    let user = link.reader.map_or_else(
        || "its backend".to_owned(),
        |reader| state.outline.address(reader),
    );
    graph.insert_need(
        Need::new(
            phase,
            resource,
            started,
            started,
            retries::in_order(APPLIED_IN_ORDER),
            link.span,
        )
        .by(user),
    );
}

fn report_missing_unit(
    assembly: &mut Assembly,
    state: &State,
    phase: PhaseIndex,
    link: &Link,
    may_exist: bool,
) {
    if may_exist {
        assembly.unresolved_order(
            phase,
            format!(
                "the dependency {} is not a unit that was read",
                link.subject
            ),
            link.span,
        );
    } else {
        let message = format!(
            "{} depends on {}, which does not exist",
            state.name(),
            link.subject
        );
        let diagnostic =
            Diagnostic::new(DiagnosticKind::Missing, phase, message, link.span).need(&link.subject);
        assembly.diagnostic(diagnostic.help("correct the path, or remove the dependency"));
    }
}

/// Why a link orders nothing, if it should.
fn why_unresolved(states: &[State], link: &Link) -> Option<String> {
    let subject = &link.subject;
    match &link.evidence {
        Evidence::Contradicted(other) => Some(format!(
            "it seems to need {subject} from {}, which seems to need it in turn",
            states[*other].name()
        )),
        Evidence::Unresolved(candidates) if candidates.is_empty() => Some(format!(
            "the state {subject} cannot be told from its settings"
        )),
        Evidence::Unresolved(candidates) => {
            let named = candidates.iter().take(NAMED_CANDIDATES);
            let mut names: Vec<String> = named.map(|&it| states[it].name().to_owned()).collect();
            if candidates.len() > names.len() {
                names.push(counted(candidates.len() - names.len(), "other state"));
            }
            Some(format!(
                "it cannot be told whether {subject} comes from {}",
                names.join(" or ")
            ))
        }
        _ => None,
    }
}
