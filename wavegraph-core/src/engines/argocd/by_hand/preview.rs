//! A root that has been rendered but not started, and the phase that it becomes.

use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, NewPhase, PhaseIndex};
use wavegraph_source::manifest::{Object, Problem, Rendered, install_rank};
use wavegraph_source::{Span, path};

use super::rendering::{self, RenderedRoot};
use super::{Rendering, identity};
use crate::config::Root;
use crate::engines::argocd::model::{Annotations, ApplicationSpec};
use crate::engines::argocd::sync::Sync;
use crate::engines::argocd::{
    GROUP, Settings, USUAL_NAMESPACE, assumptions, health, is_definition, source,
};
use crate::engines::{Assembly, Context, Placing, StepRules, retries};

pub(super) struct Preview {
    pub(super) root: Root,
    pub(super) rendering: Rendering,
    span: Span,
    pub(super) rendered: Rendered,
}

impl Preview {
    pub(super) fn new(context: &Context, root: Root) -> Preview {
        let RenderedRoot {
            rendering,
            span,
            mut rendered,
        } = rendering::render(context, &root);
        if rendering == Rendering::Chart
            && let Some(reason) = assumptions::lacks_all_values(context, &root)
        {
            rendered = Rendered::failed(Problem::unread(reason, span));
        }
        Preview {
            root,
            rendering,
            span,
            rendered,
        }
    }

    /// Its Applications and ApplicationSets.
    pub(super) fn definitions(&self) -> impl Iterator<Item = &Object> {
        self.rendered
            .objects
            .iter()
            .filter(|object| is_definition(object))
    }

    /// Whether it yields problems and no definition.
    pub(super) fn has_failed(&self) -> bool {
        self.definitions().next().is_none() && !self.rendered.problems.is_empty()
    }

    /// Whether it is one file of Applications, with at most the objects that configure Argo CD for them.
    pub(super) fn is_file_of_definitions(&self) -> bool {
        self.rendering == Rendering::File
            && self.definitions().next().is_some()
            && self.rendered.objects.iter().all(belongs_to_argo_cd)
            && self.rendered.problems.is_empty()
    }

    /// The name of its cluster, if it cannot share the first: its path, then its values files.
    pub(super) fn environment(&self) -> String {
        let mut name = path::labelled(&self.root.path);
        for file in &self.root.value_files {
            name = path::child(&name, file);
        }
        name
    }

    /// The identities of its definitions and of their children. Two roots that share one are
    /// alternatives for different environments, since one Argo CD cannot hold both.
    pub(super) fn identities(&self, context: &Context) -> Vec<String> {
        let mut identities = Vec::new();
        for definition in self.definitions() {
            // Its children can be rendered only once its URL is known to mean this checkout.
            source::adopt_urls(context, definition);
            identities.push(identity(definition));
            if ApplicationSpec::of_object(definition)
                .sources()
                .any(|source| !source.names_chart())
            {
                let children = source::render(context, definition).rendered.objects;
                identities.extend(
                    children
                        .iter()
                        .filter(|child| is_definition(child))
                        .map(identity),
                );
            }
        }
        identities
    }

    /// Adds a phase that applies its objects.
    pub(super) fn apply(
        self,
        context: &Context,
        assembly: &mut Assembly,
        cluster: ClusterId,
    ) -> PhaseIndex {
        let is_chart = self.rendering == Rendering::Chart;
        let (kind, name) = if is_chart {
            (
                PhaseKind::HelmRelease,
                rendering::chart_name(context.sources(), self.span),
            )
        } else {
            (PhaseKind::Manifests, path::labelled(&self.root.path))
        };
        let phase = assembly.graph.insert_phase(NewPhase {
            kind,
            name,
            cluster: Some(cluster),
            span: self.span,
            ..NewPhase::default()
        });
        let objects = assembly.accept(phase, self.rendered);
        if is_output_of_an_application(&objects) {
            place_as_sync(context, assembly, phase, cluster, objects);
        } else {
            let namespace = if is_chart { USUAL_NAMESPACE } else { "" };
            place_by_hand(assembly, phase, cluster, namespace, objects);
        }
        phase
    }
}

fn belongs_to_argo_cd(object: &Object) -> bool {
    object.group() == GROUP || matches!(object.kind(), "Secret" | "ConfigMap" | "Namespace")
}

/// Waves or hooks without any Application show that these are the objects of one.
fn is_output_of_an_application(objects: &[Object]) -> bool {
    !objects.iter().any(is_definition)
        && objects
            .iter()
            .any(|object| Annotations::of(object).is_for_argo_cd())
}

/// Places the objects as an automated sync with default settings would.
fn place_as_sync(
    context: &Context,
    assembly: &mut Assembly,
    phase: PhaseIndex,
    cluster: ClusterId,
    objects: Vec<Object>,
) {
    let sync = Sync {
        phase,
        cluster,
        start: assembly.graph.events(phase).started,
        namespace: "",
        create_namespace: None,
        skip_dry_run: false,
        retries: retries::limited(6, "Argo CD gives up after 5 retries by default"),
        self_heal: false,
    };
    let steps = sync.place(assembly, objects);
    health::await_objects(context.catalog(), assembly, &steps, &Settings::default());
}

/// Places the objects in one step that waits for none of them.
fn place_by_hand(
    assembly: &mut Assembly,
    phase: PhaseIndex,
    cluster: ClusterId,
    namespace: &str,
    mut objects: Vec<Object>,
) {
    let again = retries::in_order("a person who sees an object refused applies it again");
    let (step, events) = assembly.add_step(StepRules {
        phase,
        cluster,
        label: SmolStr::default(),
        namespace: namespace.into(),
        atomic: false,
        kind_check: None,
        on_refusal: again.clone(),
        on_unready: again.clone(),
        on_omission: again,
    });
    objects.sort_by_key(|object| install_rank(object.kind()).unwrap_or(usize::MAX));
    for object in objects {
        assembly.place(step, object, Placing::default());
    }
    let applied = assembly.graph.events(phase).applied;
    assembly.graph.follow(events.applied, applied);
}
