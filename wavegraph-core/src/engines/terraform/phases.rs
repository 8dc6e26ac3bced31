//! States as phases: what each could not read, and what it needs of the others.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{EventGraph, GateKind, Need, NewPhase, PhaseIndex, Provision};
use wavegraph_graph::{PhaseKind, Resource};
use wavegraph_hcl::Kind;
use wavegraph_source::manifest::Rendered;
use wavegraph_source::{Sources, Span};

use super::links::{Link, LinkKind};
use super::state::{ABSENT_SOURCE, Runner, State};
use super::terragrunt::STACK_FILE_NAME;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, retries};

const APPLIED_IN_ORDER: &str = "people apply states in the order of the plan";

pub(super) fn add_phase(assembly: &mut Assembly, state: &mut State) {
    let name = state.name().to_owned();
    let span = state.span();
    let new = NewPhase {
        kind: PhaseKind::TerraformState,
        name,
        span,
        ..NewPhase::default()
    };
    let phase = assembly.graph.insert_phase(new);
    state.phase = Some(phase);
    report_unread(assembly, state, phase);
}

pub(super) fn report_unread(assembly: &mut Assembly, state: &State, phase: PhaseIndex) {
    let problems = state.all_problems();
    assembly.accept(
        phase,
        Rendered {
            problems,
            ..Rendered::default()
        },
    );
    super::provisioners::report_unfollowed(assembly, state, phase);
    let mut seen = FxHashSet::default();
    for call in state.outline.of_kind(Kind::Module) {
        let Some(absent) = state
            .outline
            .absent(call)
            .filter(|it| seen.insert(&it.source))
        else {
            continue;
        };
        let declaration = state.outline.declaration(call);
        let span = declaration
            .body
            .expr("source")
            .map_or(declaration.header, |source| source.span);
        assembly.remotes.extend(absent.remote.clone());
        assembly
            .absent
            .extend(absent.remote.clone().map(|remote| (phase, remote)));
        // A unit's own files may call modules in its absent source, or those that are copied with them.
        let is_in_place = state
            .outline
            .module_of(call)
            .module
            .files
            .iter()
            .any(|it| it.id == declaration.span.file);
        if absent.is_missing
            && (state.is_read_in_full() && is_in_place || declaration.name == ABSENT_SOURCE)
        {
            let message = format!(
                "{} uses the module {}, which does not exist",
                state.name(),
                absent.source
            );
            let diagnostic =
                Diagnostic::new(DiagnosticKind::Missing, phase, message, span).need(&absent.source);
            assembly.diagnostic(diagnostic.help("correct the path, or add the module"));
        } else if !absent.is_past_limit && !state.values.instances[call].is_empty() {
            assembly.blind_spot(
                phase,
                format!("the module {} is not at hand", absent.source),
                span,
            );
        }
    }
}

pub(super) fn add_all_links(sources: &Sources, assembly: &mut Assembly, states: &[State]) {
    // A stack generates its units elsewhere, where their relative paths lead to each other.
    let has_stacks = !states.is_empty()
        && sources
            .all_files()
            .iter()
            .any(|file| file.ends_with(STACK_FILE_NAME));
    for state in states {
        add_links(sources, assembly, states, state, has_stacks);
    }
}

fn add_links(
    sources: &Sources,
    assembly: &mut Assembly,
    states: &[State],
    state: &State,
    has_stacks: bool,
) {
    let Some(phase) = state.phase else { return };
    let mut seen = FxHashSet::default();
    for link in state
        .links
        .iter()
        .filter(|link| seen.insert((link.target, &link.subject)))
    {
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
                    !link.is_certain || has_stacks || sources.is_directory(&link.subject);
                report_missing_unit(assembly, state, phase, link, may_exist)
            }
            (LinkKind::Read, None) if link.subject.contains('*') => {
                assembly.blind_spot(
                    phase,
                    format!(
                        "the state {} cannot be told from its settings",
                        link.subject
                    ),
                    link.span,
                );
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
        Some(target) if link.kind == LinkKind::Read => format!("TerraformState/{}", target.name()),
        // Two states may make things of one name, and only the nearest is meant.
        Some(target) if !link.is_certain => format!("{} of {}", link.subject, target.name()),
        _ => link.subject.clone(),
    };
    let resource = graph.intern(None, Resource::state(&text));
    if let Some((target, earlier)) = target.and_then(|target| Some((target, target.phase?))) {
        let span = link.maker.map_or(target.span(), |maker| {
            target.outline.declaration(maker).header
        });
        graph.provide(
            resource,
            Provision {
                event: graph.events(earlier).ready,
                object: None,
                span,
            },
        );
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
        assembly.blind_spot(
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

fn report_missing_outputs(
    assembly: &mut Assembly,
    states: &[State],
    state: &State,
    phase: PhaseIndex,
) {
    let mut wanted: Vec<(usize, String, Span)> = Vec::new();
    if let Runner::Terragrunt(unit) = &state.runner {
        let targets: FxHashMap<&str, usize> = state
            .links
            .iter()
            .filter_map(|link| Some((link.subject.as_str(), link.target?)))
            .collect();
        for (dependency, mention) in unit.required_outputs() {
            let target = targets.get(dependency.directory.as_str()).copied();
            wanted.extend(target.map(|target| (target, mention.key(3).to_owned(), mention.span)));
        }
    }
    let reads = state
        .links
        .iter()
        .filter(|link| link.kind == LinkKind::Read && !state.values.failures.is_empty());
    let reads: FxHashMap<_, _> = reads
        .filter_map(|link| Some((link.reader?, link.target?)))
        .collect();
    for item in (0..state.outline.items.len()).filter(|_| !reads.is_empty()) {
        let first = state.outline.module_of(item).items.start;
        let references = state.outline.declaration(item).references.iter();
        for (data, mention) in
            references.filter(|(_, mention)| state.values.failures.contains(&mention.span))
        {
            let holder = mention.steps.iter().skip(3).position(|step| step.is_name);
            let output = holder
                .map(|at| mention.key(at + 4))
                .filter(|output| !output.is_empty());
            wanted.extend(
                reads
                    .get(&(first + data))
                    .zip(output)
                    .map(|(target, it)| (*target, it.to_owned(), mention.span)),
            );
        }
    }
    let mut seen = FxHashSet::default();
    for (target, output, span) in wanted
        .iter()
        .filter(|(target, output, _)| seen.insert((target, output)))
    {
        report_if_undefined(assembly, phase, &states[*target], output, *span);
    }
}

/// Reports that `phase` reads an output that `target` surely lacks.
pub(super) fn report_if_undefined(
    assembly: &mut Assembly,
    phase: PhaseIndex,
    target: &State,
    output: &str,
    span: Span,
) {
    let root = target.outline.root();
    if target.is_read_in_full()
        && !target.is_refused
        && root.find(Kind::Output, "", output).is_none()
    {
        let reader = &assembly.graph.phase(phase).name;
        let message = format!(
            "{reader} reads the output {output}, which {} does not define",
            target.name()
        );
        let nearest = wavegraph_graph::did_you_mean(
            output,
            root.of_kind(Kind::Output).map(|it| it.name.as_str()),
        );
        let help = format!(
            "add the output to {}, or correct the name{nearest}",
            target.name()
        );
        assembly.diagnostic(
            Diagnostic::new(DiagnosticKind::Missing, phase, message, span)
                .need(format!("output.{output}"))
                .help(help),
        );
    }
}

/// A need that only others meet is met by applying them in order, so it is no race. That does not
/// hold of an engine that the state itself starts.
pub(super) fn leave_order_to_people(graph: &mut EventGraph) {
    let handovers = graph
        .gates()
        .iter()
        .filter(|gate| gate.kind == GateKind::Handover);
    let started: FxHashSet<_> = handovers
        .map(|gate| {
            (
                state_of(graph, graph.phase_of(gate.before)),
                graph.phase_of(gate.after),
            )
        })
        .collect();
    for id in graph.need_ids() {
        let Some(state) = state_of(graph, graph.need(id).phase) else {
            continue;
        };
        let providers = graph.providers(graph.need(id).resource);
        if providers.iter().any(|&provider| {
            !graph
                .lineage(provider)
                .any(|above| above == state || started.contains(&(Some(state), above)))
        }) {
            graph.excuse(id, APPLIED_IN_ORDER, Span::NONE);
        }
    }
}

/// The state that `phase` is, or whose release it is.
pub(super) fn state_of(graph: &EventGraph, phase: PhaseIndex) -> Option<PhaseIndex> {
    let own = graph.phase(phase);
    let holder = own
        .parent
        .filter(|_| own.kind == PhaseKind::HelmRelease)
        .unwrap_or(phase);
    Some(holder).filter(|&holder| graph.phase(holder).kind == PhaseKind::TerraformState)
}
