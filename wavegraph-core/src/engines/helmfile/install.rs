//! A helmfile's releases as phases.

use rayon::prelude::*;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventId, NewPhase, PhaseIndex};
use wavegraph_source::manifest::{Delivery, Object, Rendered};

use super::needs::{self, start_after};
use super::release::ResolvedRelease;
use super::state::State;
use super::{Helmfile, HelmfileRelease};
use crate::config::Release;
use crate::engines::helm_release::Install;
use crate::engines::{Assembly, Context, Placing, StepRules, retries};

/// The events of hooks that run before Helm does, and after it.
const BEFORE_INSTALL: [&str; 3] = ["prepare", "preapply", "presync"];
const AFTER_INSTALL: [&str; 1] = ["postsync"];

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
        let first_release = self.releases.len();
        let mut phases = Vec::new();
        for inner in &state.nested {
            let earlier = [after, &phases].concat();
            phases.extend(self.install(context, assembly, inner, cluster, &earlier));
        }
        // A person runs the outermost helmfile, so that is the file of nested releases too.
        for nested in &mut self.releases[first_release..] {
            nested.file.clone_from(&state.file);
        }
        let earlier = [after, &phases].concat();
        let crds_only = state.is_for_crds();
        let rendered: Vec<_> = state
            .releases
            .par_iter()
            .map(|release| release.render(context))
            .collect();
        let first_own = phases.len();
        for (release, rendered) in state.releases.iter().zip(rendered) {
            let phase = add_release(context, assembly, release, rendered, cluster, crds_only);
            // A release with `needs` comes after the earlier phases by way of those.
            if release.spec().needs().is_empty() || crds_only {
                start_after(assembly, phase, &earlier);
            }
            self.releases.push(HelmfileRelease {
                phase,
                file: state.file.clone(),
                name: release.name().to_owned(),
                namespace: release.namespace().to_owned(),
                environment: state.environment.clone(),
                crds_only,
                entry: release.entry.clone(),
            });
            phases.push(phase);
        }
        if !crds_only {
            needs::add(assembly, state, &phases[first_own..], &earlier);
        }
        if !state.problems.is_empty() {
            phases.push(add_unread_part(assembly, state, cluster));
        }
        phases
    }
}

/// A phase that stands for what could not be read of a helmfile, and carries the reasons.
fn add_unread_part(assembly: &mut Assembly, state: &State, cluster: ClusterId) -> PhaseIndex {
    let phase = assembly.graph.insert_phase(NewPhase {
        name: state.file.clone(),
        cluster: Some(cluster),
        span: state.span,
        ..NewPhase::default()
    });
    let unread = Rendered {
        problems: state.problems.clone(),
        ..Rendered::default()
    };
    assembly.accept(phase, unread);
    phase
}

fn add_release(
    context: &Context,
    assembly: &mut Assembly,
    release: &ResolvedRelease,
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
    let options = release.options();
    let helm_version = context.config.versions.helm;
    let namespace_span = release.spec().namespace().span.or(release.span());
    let install = Install {
        helm_4: helm_version.is_none_or(|version| version >= Release(4, 0)),
        create_namespace: options.creates_namespace(),
        skip_crds: options.skips_crds(),
        skip_hooks: options.skips_hooks(),
        wait: options.waits(),
        wait_for_jobs: options.waits_for_jobs(),
        ..Install::once(phase, cluster, release.namespace(), namespace_span)
    };
    if crds_only {
        objects.retain(|object| object.is_crd() && object.delivery != Delivery::RunTime);
        kubectl_apply(assembly, &install, events.started, objects, events.applied);
        return phase;
    }
    let before = assembly.accept(phase, release.applied_by_hooks(context, &BEFORE_INSTALL));
    let after = assembly.accept(phase, release.applied_by_hooks(context, &AFTER_INSTALL));
    let start = assembly.graph.add_event(phase);
    kubectl_apply(assembly, &install, events.started, before, start);
    let installed = install.run_after(context.catalog(), assembly, start, objects);
    kubectl_apply(assembly, &install, installed.done, after, events.ready);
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
