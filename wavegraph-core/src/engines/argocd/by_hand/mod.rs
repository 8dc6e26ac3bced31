//! The roots: what a person applies once Argo CD runs.

mod preview;
mod rendering;

use preview::Preview;
use rayon::prelude::*;
pub(super) use rendering::render;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{Assumption, ClusterId, HOME_CLUSTER, PhaseIndex};
use wavegraph_source::Span;
use wavegraph_source::manifest::Object;

use super::model::{ApplicationSetSpec, ApplicationSpec};
use super::{ArgoCd, Definition, GROUP, Origin, USUAL_NAMESPACE, is_definition};
use crate::config::Root;
use crate::engines::entry::{ReadRoot, RootKind, SkippedRoot};
use crate::engines::handover::{EntryPoint, GitOps};
use crate::engines::{Assembly, Context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rendering {
    File,
    Directory,
    Kustomization,
    Chart,
}

pub(crate) struct HandRoot {
    pub(crate) root: Root,
    pub(crate) rendering: Rendering,
    pub(crate) cluster: ClusterId,
    /// Where its Applications go, and a chart's release.
    pub(crate) namespace: String,
    /// `None` for a file of Applications and their settings: those are the root phases themselves.
    pub(crate) phase: Option<PhaseIndex>,
    /// What such a file holds besides. It is there before anything runs.
    pub(crate) settings: Vec<Object>,
    /// Its place among the assembly's roots.
    pub(super) record: usize,
}

/// Tells Terraform and helmfile which cluster Argo CD starts in.
pub(super) fn announce(assembly: &mut Assembly, roots: &[Root]) {
    for root in roots {
        let cluster = assembly.graph.cluster(HOME_CLUSTER);
        assembly.handovers.entry_points.push(EntryPoint {
            engine: GitOps::ArgoCd,
            path: root.path.clone(),
            cluster,
        });
    }
}

impl ArgoCd {
    /// Whether a person applies `phase` as a root.
    pub(super) fn is_root_phase(&self, phase: PhaseIndex) -> bool {
        self.roots.iter().any(|root| root.phase == Some(phase))
    }

    /// Starts each root in the home cluster, or in a cluster of its own if its Applications would
    /// collide with those that are there.
    pub(super) fn start_roots(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        roots: Vec<Root>,
    ) {
        let mut previews: Vec<_> = roots
            .into_par_iter()
            .map(|root| Preview::new(context, root))
            .collect();
        let mut taken: FxHashMap<ClusterId, FxHashSet<String>> = FxHashMap::default();
        // Roots from the config are started as they are. Discovered ones are only candidates.
        if context.config.roots.is_empty() {
            self.drop_already_applied(assembly, &mut previews);
            for (home, definition) in self.started_definitions() {
                taken.entry(home).or_default().insert(identity(definition));
            }
        }
        // Finding identities takes a render, which is wasted if there is nothing to collide with.
        let is_alone = previews.len() == 1 && taken.is_empty();
        for preview in previews {
            let identities = if is_alone {
                Vec::new()
            } else {
                preview.identities(context)
            };
            let home = assembly.graph.cluster(HOME_CLUSTER);
            let collides = taken.get(&home).is_some_and(|at_home| {
                identities.iter().any(|identity| at_home.contains(identity))
            });
            let cluster = if collides {
                assembly.graph.cluster(&preview.environment())
            } else {
                home
            };
            taken.entry(cluster).or_default().extend(identities);
            self.start_root(context, assembly, preview, cluster);
        }
    }

    /// The Applications and ApplicationSets that have a phase, each with the cluster of its Argo CD.
    fn started_definitions(&self) -> impl Iterator<Item = (ClusterId, &Object)> {
        let applications = self
            .applications
            .iter()
            .map(|known| (known.home, &known.object));
        applications.chain(self.sets.iter().map(|known| (known.home, &known.object)))
    }

    /// Drops the candidates that define nothing new. One that failed to render stays, to be reported.
    fn drop_already_applied(&self, assembly: &mut Assembly, previews: &mut Vec<Preview>) {
        // A definition may be patched or renamed on its way, but it keeps its place in its file.
        let mut applied_spans = FxHashSet::default();
        for &(id, _) in &self.placements {
            let placed = assembly.object(id);
            if !self.is_root_phase(placed.phase) {
                applied_spans.insert(placed.object.span());
            }
        }
        let mut by_name: FxHashMap<&str, Vec<&Object>> = FxHashMap::default();
        for (_, definition) in self.started_definitions() {
            by_name
                .entry(definition.name())
                .or_default()
                .push(definition);
        }
        let is_new = |definition: &Object| {
            !applied_spans.contains(&definition.span()) && !is_copy(definition, &by_name)
        };
        let adds_nothing = |it: &mut Preview| !it.has_failed() && !it.definitions().any(is_new);
        for dropped in previews.extract_if(.., adds_nothing) {
            assembly.roots.skipped.push(SkippedRoot {
                path: dropped.root.path,
                reason: "it defines no Application that is not applied already".into(),
            });
        }
    }

    fn start_root(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        preview: Preview,
        cluster: ClusterId,
    ) {
        let first = preview.definitions().next();
        let namespace = first
            .and_then(Object::namespace)
            .unwrap_or(USUAL_NAMESPACE)
            .to_owned();
        if let Some(first) = first {
            grant_installation(assembly, cluster, &namespace, first.name_span());
            // A chart may put its Applications wherever its release goes.
            if first.namespace().is_none()
                || (preview.rendering == Rendering::Chart && namespace == USUAL_NAMESPACE)
            {
                self.clusters.signs.assume_usual_namespace(cluster);
            }
        }
        let mut root = HandRoot {
            root: preview.root.clone(),
            rendering: preview.rendering,
            cluster,
            namespace,
            phase: None,
            settings: Vec::new(),
            record: assembly.roots.read.len(),
        };
        self.learn_own_names(context, cluster, &preview.rendered.objects);
        if preview.is_file_of_definitions() {
            for object in preview.rendered.objects {
                self.take_from_root_file(assembly, &mut root, object);
            }
        } else if !preview.rendered.objects.is_empty() || preview.has_failed() {
            root.phase = Some(preview.apply(context, assembly, cluster));
        }
        assembly.roots.read.push(ReadRoot {
            root: root.root.clone(),
            cluster: Some(cluster),
            ..ReadRoot::new(RootKind::GitOps, "", Vec::from_iter(root.phase))
        });
        self.roots.push(root);
    }

    /// Holds each root until what runs before it.
    pub(super) fn hold_roots(&self, assembly: &mut Assembly) {
        for root in &self.roots {
            for &phase in &assembly.roots.read[root.record].phases {
                let handovers = &assembly.handovers;
                handovers.hold_root(&mut assembly.graph, root.cluster, phase);
            }
        }
    }

    /// Queues a definition as a root phase, or grants any other object. `root` is the next of `self.roots`.
    fn take_from_root_file(
        &mut self,
        assembly: &mut Assembly,
        root: &mut HandRoot,
        object: Object,
    ) {
        let namespace = SmolStr::from(object.namespace().unwrap_or(&root.namespace));
        if is_definition(&object) {
            self.waiting.push(Definition {
                object,
                home: root.cluster,
                namespace,
                origin: Origin::Root(self.roots.len()),
            });
            return;
        }
        let scope = (!object.is("", "Namespace")).then_some(namespace.as_str());
        assembly.grant(
            root.cluster,
            Resource::object(object.kind(), scope, object.name()),
            Assumption::granted(
                "a person applies it together with the root Application",
                object.name_span(),
            ),
        );
        self.clusters
            .notice(root.cluster, &namespace, &object, None);
        root.settings.push(object);
    }
}

/// What must be unique among the definitions of one Argo CD.
fn identity(definition: &Object) -> String {
    format!("{}/{}", definition.kind(), definition.name())
}

/// Whether a started definition has the same name, and the same sources or generators.
fn is_copy(definition: &Object, started_by_name: &FxHashMap<&str, Vec<&Object>>) -> bool {
    let sources = ApplicationSpec::of_object(definition).source_nodes();
    let generators = ApplicationSetSpec::of_object(definition).written_generators();
    let mut namesakes = started_by_name.get(definition.name()).into_iter().flatten();
    namesakes.any(|other| {
        ApplicationSpec::of_object(other).source_nodes() == sources
            && ApplicationSetSpec::of_object(other).written_generators() == generators
    })
}

/// Argo CD is running, so what its installation makes is there.
fn grant_installation(assembly: &mut Assembly, cluster: ClusterId, namespace: &str, root: Span) {
    let kinds =
        ["Application", "ApplicationSet", "AppProject"].map(|kind| Resource::api(GROUP, kind));
    let objects = ["ConfigMap", "Secret", "ServiceAccount"]
        .map(|kind| Resource::object(kind, Some(namespace), "argocd-*"));
    for resource in kinds
        .into_iter()
        .chain(objects)
        .chain([Resource::namespace(namespace)])
    {
        let assumption =
            Assumption::granted("Argo CD is installed before its root is applied", root);
        assembly.grant(cluster, resource, assumption);
    }
}
