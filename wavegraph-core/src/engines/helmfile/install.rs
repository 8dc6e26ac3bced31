//! A helmfile's releases as phases, with `needs` between them.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ClusterId, EventId, GateKind, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Delivery, Object, Rendered};

use super::release::ReleaseSpec;
use super::state::State;
use super::{Helmfile, HelmfileRelease};
use crate::config::Release;
use crate::engines::helm_release::Install;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placing, StepRules, retries};

impl Helmfile {
    /// Adds the phases of a helmfile that starts once the phases `after` are done.
    pub(super) fn install(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        state: &State,
        cluster: ClusterId,
        after: &[PhaseIndex],
    ) -> Vec<PhaseIndex> {
        let first = self.releases.len();
        let mut phases = Vec::new();
        for inner in &state.nested {
            phases.extend(self.install(
                context,
                assembly,
                inner,
                cluster,
                &[after, &phases].concat(),
            ));
        }
        let earlier = [after, &phases].concat();
        let crds_only = state.is_for_crds();
        let rendered: Vec<_> = state
            .releases
            .par_iter()
            .map(|release| release.render(context))
            .collect();
        let own = phases.len();
        for (release, rendered) in state.releases.iter().zip(rendered) {
            let phase = add_release(context, assembly, release, rendered, cluster, crds_only);
            if release.entry.field("needs").items().is_empty() || crds_only {
                hold(assembly, phase, &earlier);
            }
            let (name, namespace) = (release.name().to_owned(), release.namespace().to_owned());
            let (environment, entry) = (state.environment.clone(), release.entry.clone());
            self.releases.push(HelmfileRelease {
                phase,
                file: String::new(),
                name,
                namespace,
                environment,
                crds_only,
                entry,
            });
            phases.push(phase);
        }
        self.releases[first..]
            .iter_mut()
            .for_each(|release| release.file.clone_from(&state.file));
        if !crds_only {
            add_needs(assembly, state, &phases[own..], &earlier);
        }
        if !state.problems.is_empty() {
            let new = NewPhase {
                name: state.file.clone(),
                cluster: Some(cluster),
                span: state.span,
                ..NewPhase::default()
            };
            let phase = assembly.graph.insert_phase(new);
            assembly.accept(
                phase,
                Rendered {
                    problems: state.problems.clone(),
                    ..Rendered::default()
                },
            );
            phases.push(phase);
        }
        phases
    }
}

fn hold(assembly: &mut Assembly, phase: PhaseIndex, earlier: &[PhaseIndex]) {
    let graph = &mut assembly.graph;
    for &before in earlier {
        let reason = format!("is installed after {}", graph.phase(before).name);
        graph.add_gate(
            graph.events(before).ready,
            graph.events(phase).started,
            GateKind::Declared,
            reason,
            graph.phase(phase).span,
        );
    }
}

fn add_release(
    context: &Context,
    assembly: &mut Assembly,
    release: &ReleaseSpec,
    rendered: Rendered,
    cluster: ClusterId,
    crds_only: bool,
) -> PhaseIndex {
    let phase = assembly.graph.insert_phase(NewPhase {
        kind: if crds_only {
            PhaseKind::CrdSet
        } else {
            PhaseKind::HelmRelease
        },
        name: release.name().to_owned(),
        namespace: Some(release.namespace().to_owned()),
        cluster: Some(cluster),
        span: release.span(),
        ..NewPhase::default()
    });
    let events = assembly.graph.events(phase);
    let mut objects = assembly.accept(phase, rendered);
    let is_on = |key| release.option(key) == Some(true);
    let install = Install {
        helm_4: context
            .config
            .versions
            .helm
            .is_none_or(|version| version >= Release(4, 0)),
        create_namespace: release.option("createNamespace").unwrap_or(true),
        skip_crds: is_on("skipCRDs") || release.has_argument("--skip-crds"),
        skip_hooks: release.has_argument("--no-hooks"),
        wait: is_on("wait") || is_on("atomic") || release.has_argument("--wait"),
        wait_for_jobs: is_on("waitForJobs"),
        ..Install::once(
            phase,
            cluster,
            release.namespace(),
            release.entry.field("namespace").span.or(release.span()),
        )
    };
    if crds_only {
        objects.retain(|object| object.is_crd() && object.delivery != Delivery::RunTime);
        kubectl_apply(assembly, &install, events.started, objects, events.applied);
        return phase;
    }
    let [before, after] = [&["prepare", "preapply", "presync"][..], &["postsync"]]
        .map(|events| assembly.accept(phase, release.applied_by_hooks(context, events)));
    let start = assembly.graph.add_event(phase);
    kubectl_apply(assembly, &install, events.started, before, start);
    let (installed, _) = install.run_after(context.catalog(), assembly, start, objects);
    kubectl_apply(assembly, &install, installed, after, events.ready);
    phase
}

/// Hooks do their own waiting, in ways that no file shows, so lateness is not held against them.
fn kubectl_apply(
    assembly: &mut Assembly,
    install: &Install,
    start: EventId,
    objects: Vec<Object>,
    end: EventId,
) {
    let own_waiting = retries::in_order("helmfile's hooks do their own waiting");
    let (step, events) = assembly.add_step(StepRules {
        phase: install.phase,
        cluster: install.cluster,
        label: "kubectl apply".into(),
        namespace: install.namespace.clone(),
        atomic: false,
        kind_check: None,
        on_refusal: own_waiting.clone(),
        on_unready: own_waiting.clone(),
        on_omission: own_waiting,
    });
    assembly.graph.follow(start, events.started);
    assembly.graph.follow(events.applied, end);
    for object in objects {
        assembly.place(step, object, Placing::default());
    }
}

/// An entry of `needs` is `[[CONTEXT/]NAMESPACE/]NAME`.
fn add_needs(
    assembly: &mut Assembly,
    state: &State,
    phases: &[PhaseIndex],
    earlier: &[PhaseIndex],
) {
    let mut needed: FxHashMap<PhaseIndex, Vec<Option<PhaseIndex>>> = FxHashMap::default();
    for (release, &phase) in state.releases.iter().zip(phases) {
        for need in release.entry.field("needs").items() {
            let mut parts = need.str().rsplit('/');
            let (name, namespace) = (
                parts.next().unwrap_or_default(),
                parts.next().unwrap_or(release.namespace()),
            );
            let namesakes = || {
                state
                    .releases
                    .iter()
                    .zip(phases)
                    .filter(|(other, _)| other.name() == name)
            };
            let target = namesakes()
                .find(|(other, _)| other.namespace() == namespace)
                .or(namesakes().next());
            needed
                .entry(phase)
                .or_default()
                .push(target.map(|(_, &target)| target));
            if let Some((_, &target)) = target {
                let (ready, started) = (
                    assembly.graph.events(target).ready,
                    assembly.graph.events(phase).started,
                );
                assembly.graph.add_gate(
                    ready,
                    started,
                    GateKind::Declared,
                    format!("needs {name}"),
                    need.span,
                );
                continue;
            }
            hold(assembly, phase, earlier);
            let mut written = state
                .settings
                .field("releases")
                .items()
                .iter()
                .map(|entry| entry.field("name").str());
            if state.problems.is_empty()
                && !is_unknown(name)
                && written.all(|other| other != name && !other.contains("{{"))
            {
                let message = format!(
                    "{} needs {}, which this helmfile does not define",
                    release.name(),
                    need.str()
                );
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, phase, message, need.span)
                        .need(Resource::object("HelmRelease", Some(namespace), name));
                assembly.diagnostic(
                    diagnostic.help("helmfile refuses to run; correct or remove the entry"),
                );
            }
        }
    }
    hold_groups(assembly, phases, &needed);
}

/// helmfile finishes each layer of its graph before the next. A release whose layer is not known,
/// since it needs one that was not read, is held by its `needs` alone.
fn hold_groups(
    assembly: &mut Assembly,
    phases: &[PhaseIndex],
    needed: &FxHashMap<PhaseIndex, Vec<Option<PhaseIndex>>>,
) {
    let (graph, mut waiting, mut done) =
        (&mut assembly.graph, phases.to_vec(), FxHashSet::default());
    let mut previous = None;
    loop {
        let is_due = |phase: &mut PhaseIndex| {
            needed
                .get(phase)
                .into_iter()
                .flatten()
                .all(|target| target.is_some_and(|it| done.contains(&it)))
        };
        let group: Vec<_> = waiting.extract_if(.., is_due).collect();
        let Some(&first) = group.first() else { return };
        let finished = graph.add_event(first);
        for &phase in &group {
            let (events, span) = (graph.events(phase), graph.phase(phase).span);
            if let Some(previous) = previous {
                graph.add_gate(
                    previous,
                    events.started,
                    GateKind::Awaits,
                    "is in a later group of its helmfile",
                    span,
                );
            }
            let reason = format!("is in one group with {}", graph.phase(phase).name);
            graph.add_gate(events.ready, finished, GateKind::Awaits, reason, span);
        }
        done.extend(group);
        previous = Some(finished);
    }
}
