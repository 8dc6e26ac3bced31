//! The roots: what a person applies once Argo CD runs.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::{Assumption, ClusterId, HOME_CLUSTER, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource};
use wavegraph_render::{helm, kustomize};
use wavegraph_source::manifest::{Object, Problem, Rendered, install_rank};
use wavegraph_source::{Node, Span, Value, path};

use super::source::{self, Tool};
use super::sync::{HOOK, Sync};
use super::{
    ArgoCd, Definition, GROUP, Origin, Settings, USUAL_NAMESPACE, WAVE, doubts, health,
    is_definition,
};
use crate::config::Root;
use crate::engines::handover::{EntryPoint, GitOps};
use crate::engines::{Assembly, Context, Placing, StepRules, retries};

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
}

/// A root that has been rendered but not started.
struct Preview {
    root: Root,
    rendering: Rendering,
    span: Span,
    rendered: Rendered,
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

pub(super) fn render(context: &Context, root: &Root) -> (Rendering, Span, Rendered) {
    let sources = context.sources();
    let head = |file: &str| sources.file(file).map_or(Span::NONE, |file| file.head());
    let is_file = sources.is_file(&root.path);
    let is_index = matches!(
        path::file_name(&root.path),
        "kustomization.yaml" | "kustomization.yml" | "Chart.yaml"
    );
    if is_file && !is_index {
        return (
            Rendering::File,
            head(&root.path),
            context.renderer.manifest_file(&root.path, Span::NONE),
        );
    }
    let directory = if is_file {
        path::parent(&root.path)
    } else {
        &root.path
    };
    match source::tool_for(context, directory) {
        Tool::Kustomize => {
            let span = head(&kustomize::file_in(sources, directory).unwrap_or_default());
            (
                Rendering::Kustomization,
                span,
                kustomize::build(&context.renderer, directory, span),
            )
        }
        Tool::Helm => {
            let span = head(&path::child(directory, "Chart.yaml"));
            (
                Rendering::Chart,
                span,
                render_chart(context, directory, root, span).unwrap_or_else(Rendered::failed),
            )
        }
        _ => {
            let mut rendered = source::render_directory(context, directory, &Node::default());
            if rendered.objects.is_empty() && rendered.problems.is_empty() {
                let recurse = Node::mapping(
                    [("recurse", Node::new(Value::Bool(true), Span::NONE))],
                    Span::NONE,
                );
                rendered = source::render_directory(context, directory, &recurse);
            }
            let span = rendered
                .objects
                .iter()
                .map(Object::span)
                .chain(rendered.problems.iter().map(|problem| problem.span))
                .next();
            (Rendering::Directory, span.unwrap_or_default(), rendered)
        }
    }
}

fn chart_name(context: &Context, span: Span) -> String {
    let chart = context
        .sources()
        .file_of(span)
        .and_then(|file| file.yaml().single().ok());
    chart.unwrap_or_default().field("name").str().to_owned()
}

fn render_chart(
    context: &Context,
    directory: &str,
    root: &Root,
    span: Span,
) -> Result<Rendered, Problem> {
    let mut values = Vec::new();
    for written in &root.value_files {
        let file = path::join(directory, written).unwrap_or_default();
        values.push(
            context
                .sources()
                .file(&file)
                .map_err(|error| Problem::unreadable(written, &error, span))?
                .yaml()
                .merged()?,
        );
    }
    values.push(root.values.clone());
    values.retain(Node::is_mapping);

    let chart = helm::ChartSource::Local(directory.into());
    let release = helm::Release {
        chart,
        name: chart_name(context, span),
        namespace: USUAL_NAMESPACE.into(),
        values,
        span,
    };
    Ok(helm::render(&context.renderer, &release))
}

impl ArgoCd {
    /// The projects, Secrets and settings that root files hold beside their Applications.
    pub(super) fn objects_by_hand(&self) -> impl Iterator<Item = (ClusterId, &Object)> {
        self.roots
            .iter()
            .flat_map(|root| root.settings.iter().map(|object| (root.cluster, object)))
    }

    pub(super) fn start_roots(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        roots: Vec<Root>,
    ) {
        let preview = |root: Root| {
            let (rendering, span, mut rendered) = render(context, &root);
            if let Some(reason) =
                doubts::lacks_all_values(context, &root).filter(|_| rendering == Rendering::Chart)
            {
                rendered = Rendered::failed(Problem::unread(reason, span));
            }
            Preview {
                root,
                rendering,
                span,
                rendered,
            }
        };
        let mut previews: Vec<_> = roots.into_par_iter().map(preview).collect();
        let known = || {
            self.applications
                .iter()
                .map(|known| (known.home, &known.object))
                .chain(self.sets.iter().map(|known| (known.home, &known.object)))
        };
        if context.config.roots.is_empty() {
            // What another phase applies may be patched on its way, but is the same definition.
            let applied = self.placements.iter().map(|&(id, _)| assembly.object(id));
            let seen: FxHashSet<_> = applied
                .filter(|it| self.roots.iter().all(|root| root.phase != Some(it.phase)))
                .map(|it| it.object.span())
                .collect();
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            known().for_each(|(_, object)| by_name.entry(object.name()).or_default().push(object));
            let is_new = |object: &Object| {
                let is_same = |other: &&Object| {
                    source::sources_of(other.spec()) == source::sources_of(object.spec())
                        && other.spec().field("generators") == object.spec().field("generators")
                };
                is_definition(object)
                    && !seen.contains(&object.span())
                    && !by_name
                        .get(object.name())
                        .is_some_and(|namesakes| namesakes.iter().any(is_same))
            };
            previews.retain(|preview| {
                preview.rendered.objects.iter().any(is_new)
                    || preview.rendered.objects.is_empty() && !preview.rendered.problems.is_empty()
            });
        }
        let mut taken: FxHashMap<ClusterId, FxHashSet<String>> = FxHashMap::default();
        for (home, object) in known().filter(|_| context.config.roots.is_empty()) {
            taken.entry(home).or_default().insert(identity(object));
        }
        let is_alone = previews.len() == 1 && taken.is_empty();
        for preview in previews {
            let names = if is_alone {
                Vec::new()
            } else {
                preview.names(context)
            };
            let home = assembly.graph.cluster(HOME_CLUSTER);
            let is_free = |cluster: &ClusterId| {
                taken
                    .get(cluster)
                    .is_none_or(|taken| names.iter().all(|name| !taken.contains(name)))
            };
            let cluster = Some(home)
                .filter(is_free)
                .unwrap_or_else(|| assembly.graph.cluster(&preview.environment()));
            taken.entry(cluster).or_default().extend(names);
            self.start_root(context, assembly, preview, cluster);
        }
    }

    fn start_root(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        preview: Preview,
        cluster: ClusterId,
    ) {
        let objects = &preview.rendered.objects;
        let first = objects.iter().find(|object| is_definition(object));
        let namespace = first
            .and_then(Object::namespace)
            .unwrap_or(USUAL_NAMESPACE)
            .to_owned();
        if let Some(first) = first {
            grant_installation(assembly, cluster, &namespace, first.name_span());
        }
        let is_setting = |object: &Object| {
            object.group() == GROUP || matches!(object.kind(), "Secret" | "ConfigMap" | "Namespace")
        };
        let is_its_own_phase = preview.rendering == Rendering::File
            && first.is_some()
            && objects.iter().all(is_setting)
            && preview.rendered.problems.is_empty();
        let mut root = HandRoot {
            root: preview.root.clone(),
            rendering: preview.rendering,
            cluster,
            namespace,
            phase: None,
            settings: Vec::new(),
        };
        if is_its_own_phase {
            for object in preview.rendered.objects {
                let namespace = SmolStr::from(object.namespace().unwrap_or(&root.namespace));
                if is_definition(&object) {
                    self.waiting.push(Definition {
                        object,
                        home: cluster,
                        namespace,
                        origin: Origin::Root(self.roots.len()),
                    });
                } else {
                    let scope = Some(namespace.as_str()).filter(|_| !object.is("", "Namespace"));
                    assembly.grant(
                        cluster,
                        Resource::object(object.kind(), scope, object.name()),
                        Assumption::granted(
                            "a person applies it together with the root Application",
                            object.name_span(),
                        ),
                    );
                    self.clusters.notice(cluster, &object, None);
                    root.settings.push(object);
                }
            }
        } else if !objects.is_empty() || !preview.rendered.problems.is_empty() {
            root.phase = Some(preview.apply(context, assembly, cluster));
        }
        self.roots.push(root);
    }
}

fn identity(definition: &Object) -> String {
    format!("{}/{}", definition.kind(), definition.name())
}

/// Argo CD is running, so what its installation makes is there.
fn grant_installation(assembly: &mut Assembly, cluster: ClusterId, namespace: &str, root: Span) {
    let kinds =
        ["Application", "ApplicationSet", "AppProject"].map(|kind| Resource::api(GROUP, kind));
    let own = ["ConfigMap", "Secret", "ServiceAccount"]
        .map(|kind| Resource::object(kind, Some(namespace), "argocd-*"));
    for resource in kinds
        .into_iter()
        .chain(own)
        .chain([Resource::namespace(namespace)])
    {
        assembly.grant(
            cluster,
            resource,
            Assumption::granted("Argo CD is installed before its root is applied", root),
        );
    }
}

impl Preview {
    /// The name of its cluster, if it cannot share the first.
    fn environment(&self) -> String {
        self.root
            .value_files
            .iter()
            .fold(path::shown(&self.root.path).to_owned(), |name, file| {
                path::child(&name, file)
            })
    }

    /// The Applications that it defines, and those that they define. Environments repeat these.
    fn names(&self, context: &Context) -> Vec<String> {
        let mut names = Vec::new();
        for definition in self
            .rendered
            .objects
            .iter()
            .filter(|object| is_definition(object))
        {
            source::adopt_urls(context, definition);
            names.push(identity(definition));
            let is_local = |source: &Node| source.field("chart").is_null();
            if source::sources_of(definition.spec()).iter().any(is_local) {
                let children = source::render(context, definition).rendered.objects;
                names.extend(
                    children
                        .iter()
                        .filter(|object| is_definition(object))
                        .map(identity),
                );
            }
        }
        names
    }

    fn apply(self, context: &Context, assembly: &mut Assembly, cluster: ClusterId) -> PhaseIndex {
        let (kind, name, namespace) = match self.rendering {
            Rendering::Chart => (
                PhaseKind::HelmRelease,
                chart_name(context, self.span),
                USUAL_NAMESPACE,
            ),
            _ => (
                PhaseKind::Manifests,
                path::shown(&self.root.path).to_owned(),
                "",
            ),
        };
        let phase = assembly.graph.insert_phase(NewPhase {
            kind,
            name,
            cluster: Some(cluster),
            span: self.span,
            ..NewPhase::default()
        });
        assembly
            .handovers
            .hold_root(&mut assembly.graph, cluster, phase);
        let whole = assembly.graph.events(phase);
        let mut objects = assembly.accept(phase, self.rendered);
        let is_for_argo_cd = |object: &Object| {
            !object.annotation(WAVE).is_null() || !object.annotation(HOOK).is_null()
        };
        if !objects.iter().any(is_definition) && objects.iter().any(is_for_argo_cd) {
            // This is one Application's rendered output, so it is judged as a sync.
            let retries = retries::limited(6, "Argo CD gives up after 5 retries by default");
            let sync = Sync {
                phase,
                cluster,
                start: whole.started,
                namespace: &Node::default(),
                create_namespace: None,
                skip_dry_run: false,
                retries,
                self_heal: false,
            };
            let steps = sync.place(assembly, objects);
            health::await_objects(context.catalog(), assembly, &steps, &Settings::default());
            return phase;
        }
        let again = retries::in_order("a person who sees an object refused applies it again");
        let (step, events) = assembly.add_step(StepRules {
            phase,
            cluster,
            label: Default::default(),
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
        assembly.graph.follow(events.applied, whole.applied);
        phase
    }
}
